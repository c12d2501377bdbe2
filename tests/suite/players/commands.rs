//! `--player` and `weights --moves` on the command line.

use serde_json::{Value, json};

use super::duel::{Duel, GAMBLES};
use super::{assert_close, game};
use crate::project::{Project, assert_mentions};
use crate::session::Session;

const SMALL: Duel = Duel { hp: [9, 12], slash: [[2, 3], [2, 3]], heal: 6, gamble: 6, ..GAMBLES };

#[test]
fn one_table_has_every_kind_of_player() {
    let rates = |sweep: Value| -> Vec<f64> {
        sweep["cells"].as_array().unwrap().iter().map(|cell| cell["teams"][0]["win_rate"].as_f64().unwrap()).collect()
    };
    let project = SMALL.project();
    let exact = rates(project.json("sweep fight.ron --vary teams.Hero.player=* --exact --json"));
    assert_close(exact[0], SMALL.chance(false));
    assert_close(exact[2], SMALL.chance(true));
    let sampled = project.stdout("sweep fight.ron --vary teams.Hero.player=* --trials 1 --set units.Foe.hp=1");
    assert_mentions(&sampled, &["random", "script", "search"]);
}

#[test]
fn a_sample_replays_with_its_players_and_is_explained_as_it_was_played() {
    let (project, flags) = (SMALL.project(), "--player Hero=search:8 --player Foe=random");
    assert_mentions(
        &project.stdout(&format!("sim fight.ron --trials 2 {flags}")),
        &["Hero=search:8, Foe=random", "--player Foe=random"],
    );
    let log = project.stdout(&format!("run fight.ron --trial 2 {flags}"));
    let explained = project.stdout(&format!("explain fight.ron --trial 2 --round 2 {flags}"));
    let round = log.split("Round ").nth(2).unwrap();
    assert_mentions(
        &explained,
        &round.lines().filter(|line| line.contains(" uses ")).map(str::trim).collect::<Vec<_>>(),
    );
}

#[test]
fn shards_merge_only_under_the_same_players() {
    let mut project = SMALL.project();
    for (file, share, kind) in [("a", 1, "search:4"), ("b", 2, "search:4"), ("c", 2, "random")] {
        let shard = project.stdout(&format!("sim fight.ron --trials 6 --shard {share}/2 --player Hero={kind}"));
        project = project.file(file, shard);
    }
    let whole = project.stdout("sim fight.ron --trials 6 --player Hero=search:4 --json");
    assert_eq!(project.stdout("merge a b --json"), whole);
    assert_mentions(&project.run("merge a c").stderr, &["differ in their players", "random"]);
}

#[test]
fn a_round_robin_takes_players_by_its_entrants() {
    let project =
        game("", "{idle: (), hit: (power: 1)}", "").rule("units.ron", "{X: (hp: 1, moves: [idle, hit]), Y: (hp: 2)}");
    let project = project.battle("max_rounds: 2, units: [(name: A, hp: 1), (name: B, hp: 1)]");
    let wins = |flags: &str| {
        project.json(&format!("matchups fight.ron --templates X,Y --trials 4 --json{flags}"))["matrix"][0][1]["wins"]
            .clone()
    };
    assert_eq!([wins(""), wins(" --player X=search:8")], [json!(0), json!(4)]);
    assert_mentions(&project.run("sim fight.ron --player X=search").stderr, &["unknown team `X`"]);
}

/// One try: `sure` always wins, `coin` half of the time, and `dud` never.
fn one_try(moves: &str, formulas: &str) -> Project {
    let damage = "fn damage(a, d, move) { if chance(move.power) { 1 } else { 0 } }";
    game("", "{sure: (power: 1), coin: (power: 0.5), dud: ()}", &format!("{damage} {formulas}"))
        .battle(&format!("max_rounds: 1, units: [(name: A, hp: 1, moves: [{moves}]), (name: B, hp: 1, moves: [dud])]"))
}

/// Each move's change, to the nearest quarter.
fn changes(project: &Project, flags: &str) -> Value {
    let weights = project.json(&format!("weights fight.ron --moves --trials 200 --json{flags}"));
    let change = |weight: &Value| {
        let quarters = (weight["change"].as_f64().unwrap() * 4.0).round() / 4.0 + 0.0;
        assert!(weight["interval"][0].as_f64() <= weight["change"].as_f64());
        (weight["move"].as_str().unwrap().to_owned(), json!(quarters))
    };
    Value::Object(weights["moves"].as_array().unwrap().iter().map(change).collect())
}

#[test]
fn a_move_is_worth_what_is_lost_without_it_under_any_player() {
    let project = one_try("coin, sure, dud", "");
    assert_eq!(changes(&project, ""), json!({"coin": 0.5, "sure": 0.0, "dud": 0.0}));
    assert_eq!(changes(&project, " --player A=random"), json!({"coin": 0.0, "sure": -0.25, "dud": 0.25}));
    assert_eq!(changes(&project, " --player A=search:30"), json!({"coin": 0.0, "sure": -0.5, "dud": 0.0}));
    assert_eq!(changes(&project, " --team B"), json!({"dud": 0.0}));
    assert_mentions(
        &project.stdout("weights fight.ron --moves --trials 200"),
        &["better without coin", "another way without sure and dud"],
    );
}

#[test]
fn a_script_that_picks_a_forbidden_move_gets_its_first_usable_one() {
    let project = one_try("dud, coin, sure", "fn choose_move(unit) { unit.moves[-1] }");
    assert_eq!(changes(&project, ""), json!({"coin": 0.0, "sure": -1.0, "dud": 0.0}));
    // With no other move, a unit of format 1 passes.
    assert_eq!(changes(&Project::new(), ""), json!({"attack": -1.0}));
}

#[test]
fn a_saved_study_keeps_its_players() {
    let project = one_try("coin, sure, dud", "");
    let asked = project.json("weights fight.ron --moves --trials 50 --player A=random --save saved.ron --json");
    assert_eq!((&asked, &asked["players"]), (&project.json("study saved.ron --json"), &json!({"A": "random"})));
}

#[test]
fn a_person_can_face_search_ask_for_a_hint_and_save_the_game() {
    let project = game("choose_at: RoundStart,", "{tap: (power: 1), smash: (power: 2)}", "")
        .battle("units: [(name: A, hp: 2, moves: [tap, smash]), (name: B, hp: 3, moves: [tap, smash])]");
    let mut session = Session::piped(project.command("play fight.ron --player B=search:20 --save game.ron"));
    session.until("A can use");
    session.type_line("tap");
    assert_mentions(&session.until("wins"), &["B hits A with smash for 2"]);
    assert_eq!(session.status(), Some(0));
    assert_mentions(&project.stdout("run game.ron"), &["B hits A with smash for 2"]);

    let mut session = Session::piped(project.command("play fight.ron --set units.B.hp=2 --set units.A.hp=1"));
    session.until("A can use");
    session.type_line("hint");
    session.until("suggests: smash B");
}
