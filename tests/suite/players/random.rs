//! `random`, and how players are given.

use super::{assert_close, game};
use crate::project::{Project, assert_mentions, team, unit};

#[test]
fn it_draws_a_usable_move_evenly_and_then_one_of_its_targets() {
    // Of two usable moves, one has three targets, and the third of those wins.
    let formulas = r#"
        fn can_use(unit, move) { move.name != "locked" }
        fn use_move(user, target, move) { if move.name == "hit" && target.name == "Z" { battle.win(user.team); } }"#;
    let foes = ["X", "Y", "Z"].map(|name| format!("(name: {name}, hp: 1, moves: [idle])")).join(", ");
    let project = game("", "{idle: (target: User), hit: (), locked: ()}", formulas).battle(&format!(
        "max_rounds: 1, players: [\"Us=random\"],
        teams: [(name: Us, units: [(name: A, hp: 1, moves: [idle, locked, hit])]), (name: Them, units: [{foes}])]"
    ));
    assert_close(project.chance(0), 1.0 / 6.0);
    // 100 are expected, give or take 9.
    assert!((70..130).contains(&project.wins(0, 600)));
    assert_eq!(project.simulate(1).players["Us"], "random");
    assert_close(project.played_by("*=script").chance(0), 0.0);
}

#[test]
fn a_move_of_format_1_is_aimed_by_the_formula() {
    let foes = team("Them", 2, &[unit("X", 99.0, 1.0, 1, ""), unit("Y", 99.0, 1.0, 1, "")]);
    let mut project = Project::new()
        .rule("aim.rhai", "fn choose_target(unit, move) { unit.enemies[-1] }")
        .battle(&format!("max_rounds: 4, teams: [{}, {foes}]", team("Us", 1, &[unit("A", 99.0, 1.0, 2, "")])));
    for player in ["Us=random", "Us=search:8"] {
        project = project.played_by(player);
        assert_eq!(project.play().hp("Y"), [98.0, 97.0, 96.0, 95.0]);
    }
}

#[test]
fn a_mistake_in_a_player_is_pointed_at() {
    for (given, parts) in [
        ("C=search", ["unknown team `C`", "A"]),
        ("A=serch", ["kind of player", "`search`"]),
        ("A=search:0", ["from 1 to", "search:200"]),
        ("A=random:5", ["only `search`", "`random`"]),
        ("A=random,B=random", ["several players", "each by itself"]),
        ("search", ["TEAM=KIND", "Red=search"]),
    ] {
        let units = [unit("A", 1.0, 1.0, 2, ""), unit("B", 1.0, 1.0, 1, "")].join(", ");
        let refusal = Project::new().battle(&format!("units: [{units}],\nplayers: [{given:?}]")).refusal();
        assert_mentions(&refusal, &[parts[0], parts[1], "fight.ron:2"]);
    }
}
