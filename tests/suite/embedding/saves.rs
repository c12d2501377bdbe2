//! Battles saved in mid-fight, and saves that are not what they should be.

use serde_json::{Value, json};
use turnwright::{Battle, BattleScenario, Engine, Event, Options, SavedBattle};

use super::stepping::{log, shipped_battles, until_asked};
use crate::project::{A, B, Project, assert_mentions};

/// A step, or a choice that depends on the state.
pub fn play_on(battle: &mut Battle) -> turnwright::Result<Vec<Event>> {
    let Some(prompt) = battle.prompt() else { return battle.step() };
    let hp: f64 = prompt.units.iter().map(|unit| unit.hp).sum();
    let used = prompt.moves[hp as usize % prompt.moves.len()].name.clone();
    battle.choose(&used, None)
}

fn restored(scenario: &BattleScenario, saved: &Value) -> Result<Battle, String> {
    let saved: SavedBattle = serde_json::from_value(saved.clone()).map_err(|error| error.to_string())?;
    Battle::restore(scenario, &saved).map_err(|error| error.to_string())
}

#[test]
fn a_battle_restored_at_every_moment_goes_as_one_that_never_was() {
    for (path, scenario) in shipped_battles() {
        let team = log(&[scenario.replay(1).next().unwrap().unwrap()]).0[0]["units"][0]["team"].clone();
        let [mut straight, mut broken] = [0; 2].map(|_| Battle::new(&scenario, 3, &[team.as_str().unwrap()]).unwrap());
        for _ in 0..60 {
            broken = restored(&scenario, &json!(broken.save())).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            assert_eq!((broken.prompt(), broken.units()), (straight.prompt(), straight.units()));
            let [expected, events] =
                [&mut straight, &mut broken].map(|battle| play_on(battle).map_err(|e| e.to_string()));
            assert_eq!((events, broken.outcome()), (expected, straight.outcome()), "{path:?}");
        }
    }
}

/// The scenario `creatures`, and a save at its fourth prompt.
fn saved_game() -> (BattleScenario, Value) {
    let scenario = BattleScenario::load("creatures", &Options::default()).unwrap();
    let mut battle = Battle::new(&scenario, 1, &["Red"]).unwrap();
    for _ in 0..3 {
        until_asked(&mut battle);
        play_on(&mut battle).unwrap();
    }
    until_asked(&mut battle);
    (scenario, json!(battle.save()))
}

#[test]
fn a_save_has_its_own_dice_and_needs_no_particular_engine() {
    let (scenario, saved) = saved_game();
    let mut options = Options::default();
    (options.seed, options.engine) = (Some(99), Engine::Interpreter);
    let [mut here, mut there] = [scenario, BattleScenario::load("creatures", &options).unwrap()]
        .map(|scenario| restored(&scenario, &saved).unwrap());
    assert_eq!(here.prompt(), there.prompt());
    assert!((0..9).all(|_| play_on(&mut here).unwrap() == play_on(&mut there).unwrap()));
}

#[test]
fn a_save_of_another_battle_is_refused() {
    let saved = json!(Battle::new(&Project::new().load(Engine::Auto).unwrap(), 1, &[]).unwrap().save());
    for (project, reason) in [
        (Project::new().damage("2"), "under other rules"),
        (Project::new().set("params.venom_chance=1"), "under other rules"),
        (Project::new().set("units.B.def=5"), "with another line-up"),
        (Project::new().units(&[B.into(), A.into()]), "with another line-up"),
        (Project::new().rounds(9, &[A.into(), B.into()]), "with another line-up"),
    ] {
        assert_mentions(&restored(&project.load(Engine::Auto).unwrap(), &saved).err().unwrap(), &[reason, "rerun"]);
    }
}

#[test]
fn an_edited_save_is_refused() {
    let (scenario, saved) = saved_game();
    let first = &saved["choices"][0];
    for (pointer, value, reason) in [
        ("/seed", json!(2), "damaged"),
        ("/trial", json!(0), "no trial 0"),
        ("/players", json!(["Green"]), "unknown team `Green`"),
        ("/players", json!([]), "damaged"),
        ("/choices", json!([]), "damaged"),
        ("/choices", json!(vec![first; 10_000]), "damaged"),
        ("/choices/0/move", json!("lash"), "damaged"),
        ("/choices/0/unit", json!("Fernox"), "damaged"),
        ("/choices/1/target", json!("nobody"), "damaged"),
        ("/position/round", json!(u64::MAX), "damaged"),
        ("/position/turns", json!(0), "damaged"),
        ("/position/turns", json!(-1), "expected u64"),
        ("/state_hash", json!(""), "damaged"),
        ("/rules_hash", json!("\u{1b}[2J"), "\\u{1b}[2J"),
    ] {
        let mut edited = saved.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        assert_mentions(&restored(&scenario, &edited).err().unwrap_or_else(|| panic!("{pointer}")), &[reason]);
    }
}

#[test]
fn a_rerun_asks_again_where_a_choice_no_longer_fits_and_forgets_the_rest() {
    let with_moves = |moves: &str| {
        let project = Project::new().units(&[A.replace("type:", &format!("moves: [{moves}], type:")), B.into()]);
        project.load(Engine::Auto).unwrap()
    };
    let mut battle = Battle::new(&with_moves("ember, vine"), 1, &["A"]).unwrap();
    for used in ["ember", "vine", "ember"] {
        until_asked(&mut battle);
        battle.choose(used, None).unwrap();
    }
    let (mut battle, events) = Battle::rerun(&with_moves("ember, splash"), &battle.save()).unwrap();
    assert_eq!(log(&events).story(&["turn", "damage"]), "A A>B:4.5 B B>A:1.5 A");
    let events = [battle.choose("splash", None).unwrap(), until_asked(&mut battle)].concat();
    assert_eq!(log(&events).story(&["turn", "damage"]), "A>B:3 B B>A:1.5 A");
}
