//! What people and games are offered, and how that is saved.

use turnwright::{Action, Battle, BattleScenario, Chooser, Engine, Event, QuietBattle, SavedBattle};

use super::game::game;
use crate::project::{Project, assert_mentions};

/// B fells any of Red with each blow. A can drink once, and can retreat.
fn project() -> Project {
    game("replace: AtOnce, team_stats: {potions: (default: 0)}")
        .rule("moves.csv", "name,target\nhit,Enemy\ndrink,Ally\nretreat,User")
        .on_use("drink", "user.team.potions -= 1;")
        .on_use("retreat", "user.hurt(roll(1, 2)); user.swap_out();")
        .formulas(r#"fn can_use(unit, move) { move.name != "drink" || unit.team.potions > 0 }"#)
        .teams(
            9,
            "potions: 1, active: 1, units: [(name: A, hp: 15, moves: [hit, drink, retreat]), (name: P), (name: Q)]",
            "units: [(name: B, hp: 99, atk: 10)]",
        )
}

fn scenario() -> BattleScenario {
    project().load(Engine::Auto).unwrap()
}

fn until_asked(battle: &mut Battle) -> Vec<Event> {
    let mut events = Vec::new();
    while battle.prompt().is_none() && battle.vacancy().is_none() && battle.outcome().is_none() {
        events.extend(battle.step().unwrap());
    }
    events
}

fn offered(battle: &Battle) -> Vec<String> {
    battle.prompt().unwrap().moves.iter().map(|used| format!("{}>{}", used.name, used.targets.join("+"))).collect()
}

fn on_field(battle: &Battle) -> String {
    battle.units().into_iter().find(|unit| unit.is_on_field).unwrap().name
}

#[test]
fn a_game_is_offered_only_legal_choices_and_is_not_asked_for_replacements_unless_it_opts_in() {
    let mut battle = Battle::new(&scenario(), 1, &["Red"]).unwrap();
    until_asked(&mut battle);
    assert_eq!(offered(&battle), ["hit>B", "drink>A", "retreat>A"]);
    assert_mentions(&battle.choose("drink", Some("B")).unwrap_err().to_string(), &["cannot be aimed at B", "are: A"]);
    battle.choose("drink", None).unwrap();
    until_asked(&mut battle);
    assert_eq!(offered(&battle), ["hit>B", "retreat>A"]);
    assert_mentions(&battle.choose("drink", None).unwrap_err().to_string(), &["no move `drink` that it can use"]);
    battle.choose("hit", None).unwrap();
    until_asked(&mut battle);
    assert_eq!(battle.prompt().unwrap().unit, "P");
}

#[test]
fn a_replacement_is_asked_for_in_the_middle_of_a_move_and_after_a_faint_and_is_saved() {
    let scenario = scenario();
    let mut battle = Battle::new(&scenario, 1, &["Red"]).unwrap().asking_for_replacements();
    let restored = |battle: &Battle| {
        let saved: SavedBattle = serde_json::from_str(&serde_json::to_string(&battle.save()).unwrap()).unwrap();
        Battle::restore(&scenario, &saved).unwrap()
    };
    let mut events = until_asked(&mut battle);
    events.extend(battle.choose("retreat", None).unwrap());
    battle = restored(&battle);
    assert_eq!(battle.vacancy().unwrap().reserves, ["P", "Q"]);
    assert_mentions(&battle.step().unwrap_err().to_string(), &["Red has still to choose"]);
    assert_mentions(&battle.send_in("B").unwrap_err().to_string(), &["no reserve `B`"]);
    events.extend(battle.send_in("Q").unwrap());
    events.extend(until_asked(&mut battle));
    assert_eq!(battle.vacancy().unwrap().reserves, ["A", "P"]);
    events.extend(battle.send_in("p").unwrap());
    assert_eq!(on_field(&restored(&battle)), "P");
    // No event is lost or told twice.
    assert_eq!(Battle::rerun(&scenario, &battle.save()).unwrap().1, events);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Damage { .. })).count(), 2);
}

#[test]
fn a_quiet_battle_lists_targets_and_reserves() {
    let mut battle = QuietBattle::new(&scenario(), 1, &["Red"]).unwrap();
    battle.advance().unwrap();
    let on = |slot, target| Action::Use { r#move: slot, target: Some(target) };
    assert_eq!(battle.actions(), [on(0, 3), on(1, 0), on(2, 0)]);
    battle.apply(on(2, 0)).unwrap();
    assert_eq!(
        (battle.chooser(), battle.actions()),
        (Some(Chooser::Team(0)), &[Action::SendIn(1), Action::SendIn(2)][..])
    );
    battle.apply(Action::SendIn(2)).unwrap();
    assert_eq!((battle.hp()[2], battle.actions()), (0.0, &[Action::SendIn(0), Action::SendIn(1)][..]));
}
