//! How well `search` plays, and that it is the same battle wherever it is played.

use turnwright::{Battle, BattleScenario, Event, Hint, Lineup, Options, Player, QuietBattle, Rulebook, Team, Unit};

use super::duel::{Duel, EVERYTHING, GAMBLES, POTIONS, SET_UP, State};
use super::game;
use crate::project::{assert_mentions, replay, simulate};

/// The share of the gap from random to perfect play that search closes. Each of its choices is charged
/// what the solver says that it loses, which is far steadier than a count of wins.
fn gap_closed(duel: Duel, player: &str, trials: u64) -> f64 {
    let (scenario, mut solver, mut lost) = (duel.project().played_by(player).loaded(), duel.solver(true), 0.0);
    for trial in 1..=trials {
        let mut battle = Battle::new(&scenario, trial, &[]).unwrap();
        while battle.outcome().is_none() {
            let (units, events) = (battle.units(), battle.step().unwrap());
            let stat = |name: &str| units[0].stats[name];
            for event in events {
                if let Event::Use { unit, r#move, .. } = event
                    && unit == "Hero"
                {
                    let (hp, potions) = ([0, 1].map(|place| units[place].hp as i32), stat("potions") as i32);
                    let state = State { hp, potions, is_focused: stat("focus") > 0.0, rounds_left: duel.max_rounds };
                    lost += solver.value(state) - solver.value_of(state, &r#move);
                }
            }
        }
    }
    let gap = duel.chance(true) - duel.chance(false);
    assert!(gap > 0.15, "{duel:?}");
    1.0 - lost / trials as f64 / gap
}

#[test]
#[ignore = "slow"]
fn it_closes_nine_tenths_of_the_gap_to_perfect_play() {
    for duel in [POTIONS, GAMBLES, SET_UP, EVERYTHING] {
        let [script, search] = ["Hero=script", "Hero=search"].map(|player| gap_closed(duel, player, 12));
        println!("{:?}: the script closes {script:.3}, and search {search:.3}", duel.moves);
        assert!(script < 0.5 && search > 0.9);
    }
}

fn shipped(name: &str, players: &[&str]) -> BattleScenario {
    let mut options = Options::default();
    options.players = players.iter().map(|player| player.parse().unwrap()).collect();
    BattleScenario::load(name, &options).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn it_finds_a_plan_whose_first_steps_pay_nothing() {
    // Only two winds and then a blow can win in time.
    let rules = r#"
        fn damage(a, d, move) { if a.note == 2 { 9 } else { 0 } }
        fn use_move(user, target, move) { if move.name == "wind" { user.note += 1; } else { user.strike(target, move); user.note = 0; } }"#;
    let project = game("", "{hit: (), wind: (target: User)}", rules)
        .battle("max_rounds: 3, units: [(name: A, hp: 9, moves: [hit, wind]), (name: B, hp: 9, moves: [hit])]");
    assert_eq!(project.wins(0, 2), 0);
    assert_eq!(project.played_by("A=search:400").wins(0, 4), 4);
}

#[test]
fn it_picks_targets_and_replacements() {
    // A falls at once. Only C can strike, and must fell the archer first.
    let bench = "(name: A, hp: 1, moves: [idle]), (name: B, hp: 1, moves: [idle]), (name: C, hp: 1, moves: [hit])";
    let foes = "(name: Wall, hp: 1, moves: [idle]), (name: Archer, hp: 1, moves: [hit])";
    let project = game(
        "",
        "{hit: (power: 1), idle: (target: User)}",
        "fn use_move(u, t, move) { if move.power > 0 { u.strike(t, move); } }",
    )
    .battle(&format!("max_rounds: 3, teams: [(name: Us, active: 1, units: [{bench}]), (name: Foes, units: [{foes}])]"))
    .played_by("Us=search:400");
    assert_eq!(project.play().story(&["enter", "faint"]), "faint(A) enter(C) faint(Archer) faint(Wall)");
}

#[test]
fn a_seed_gives_one_battle_on_any_threads_and_engine_and_however_it_is_stepped() {
    let project = GAMBLES.project().played_by("Hero=search:6");
    let summary = project.simulate(3);
    let scenario = project.loaded();
    assert_eq!(summary, simulate(&scenario, 3, 3).unwrap());
    let (mut wins, mut turns) = (0, 0.0);
    for trial in 1..=3 {
        let (log, mut quiet) = (replay(&scenario, trial).0, QuietBattle::new(&scenario, trial, &[]).unwrap());
        quiet.play_out().unwrap();
        assert_eq!(log.hp("Foe").last(), Some(&quiet.hp()[1]));
        wins += u64::from(log.end()["winner"] == "Hero");
        turns += log.end()["turns"].as_f64().unwrap();
    }
    assert_eq!((wins, turns), (summary.teams[0].wins, (3.0 * summary.turns.mean).round()));
}

#[test]
fn one_playout_is_the_scripts_own_choice() {
    let [script, search] = ["Hero=script", "Hero=search:1"].map(|player| GAMBLES.project().played_by(player).play());
    assert_eq!(script, search);
}

#[test]
fn it_plays_every_genre() {
    for (name, player) in
        [("party", "Party=search:3"), ("league_hazard", "*=search:3"), ("warband_chain", "*=search:3")]
    {
        let scenario = shipped(name, &[player]);
        let ((log, error), summary) = (replay(&scenario, 1), simulate(&scenario, 1, 1).unwrap());
        assert_eq!((error, log.end()["turns"].as_f64()), (None, Some(summary.turns.mean)), "{name}");
    }
}

#[test]
fn an_error_in_looking_ahead_is_not_hidden() {
    let project = game(
        "",
        "{hit: (power: 1), bad: ()}",
        "fn damage(a, d, move) {\nif move.name == \"bad\" { throw \"boom\"; } 1 }",
    )
    .battle("units: [(name: A, hp: 2, moves: [hit, bad]), (name: B, hp: 2)]");
    assert_mentions(&project.played_by("A=search:4").failure(), &["boom", "rules.rhai:2", "in looking ahead"]);
}

#[test]
fn a_game_can_face_it_ask_it_for_a_hint_and_save() {
    let project = game("choose_at: RoundStart,", "{tap: (power: 1), smash: (power: 2)}", "");
    let mut options = Options::default();
    options.rules.push(project.root().join("rules"));
    let team = |name: &str, hp| Team::new(name, [Unit::new(name).stat("hp", hp).moves(["tap", "smash"])]);
    let lineup = Lineup::new([team("Us", 4.0), team("Them", 4.0)]).player("Them", Player::SearchWith(20));
    let scenario = Rulebook::load(&["test"], &options).unwrap().scenario(&lineup).unwrap();
    let mut battle = Battle::new(&scenario, 1, &["Us"]).unwrap();
    assert_eq!(battle.hint().unwrap(), None);
    while battle.prompt().is_none() {
        battle.step().unwrap();
    }
    battle.choose("smash", None).unwrap();
    while battle.prompt().is_none() {
        battle.step().unwrap();
    }
    // Its script would only tap.
    assert_eq!(battle.units()[0].hp, 2.0);
    let saved = battle.save();
    assert!(
        matches!(battle.hint().unwrap(), Some(Hint::Use { r#move, target }) if r#move == "smash" && target.as_deref() == Some("Them"))
    );
    assert_eq!((battle.save(), Battle::restore(&scenario, &saved).unwrap().units()), (saved, battle.units()));
}

#[test]
fn in_a_campaign_it_saves_for_the_next_fight_what_this_one_does_not_need() {
    // The script throws its one bomb at a rat, and then has none for the ogre.
    let rules = r#"
        fn can_use(unit, move) { move.name != "bomb" || unit.note == 0 }
        fn use_move(user, target, move) { if move.name == "bomb" { user.note = 1; } user.strike(target, move); }"#;
    let fights = "(units: [(name: Rat, hp: 1, moves: [hit])]), (units: [(name: Ogre, hp: 9, moves: [bomb])])";
    let party = "(name: Us, units: [(name: A, hp: 1, moves: [bomb, hit])])";
    let project = game("", "{hit: (power: 1), bomb: (power: 9)}", rules)
        .file("fight.ron", format!("Campaign(rules: [test], party: {party}, fights: [{fights}])"));
    assert_eq!(project.wins(0, 2), 0);
    let project = project.played_by("Us=search:8");
    assert_eq!(project.wins(0, 2), 2);
    assert_eq!(project.played_by("Us=optimal").chance(0), 1.0);
}
