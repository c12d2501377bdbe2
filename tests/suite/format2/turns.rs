//! Whose turn it is, and how long effects last.

use super::game::{game, game_with};
use crate::project::assert_mentions;

const GAUGES: &str = "fn next_actor(waiting) {
    if battle.turn >= 8 * battle.round { return (); }
    let next = battle.units.min_by(|unit| (100 - unit.gauge) / unit.spd);
    let wait = (100 - next.gauge) / next.spd;
    for unit in battle.units { unit.gauge += unit.spd * wait; }
    next.gauge = 0;
    next
}";

#[test]
fn a_gauge_gives_the_faster_unit_more_turns() {
    // A is due at 4, 8, 12, 16, 20 and 24, and B at 10 and 20.
    let project = game_with("", "gauge: (default: 0, logged: false)").formulas(GAUGES).duel(1, "spd: 25", "spd: 10");
    let log = project.play_compiled();
    assert_eq!((log.turns().as_str(), log.of("stat").count()), ("A A B A A A B A", 0));
}

#[test]
fn waiting_leaves_out_those_that_have_acted_fallen_or_just_entered() {
    let project = game("replace: AtOnce")
        .formulas("fn next_actor(waiting) { say(`${waiting.map(|it| it.name)}`); previous::next_actor(waiting) }")
        .teams(
            1,
            "units: [(name: A, spd: 1, atk: 10), (name: P, spd: 2, atk: 0)]",
            "active: 1, units: [(name: B), (name: C)]",
        );
    assert_eq!(project.told(&["say", "enter"]), r#"["P", "A", "B"] ["A", "B"] enter(C) []"#);
}

#[test]
fn a_round_without_end_and_an_absent_actor_are_errors() {
    let endless = game("").formulas("\nfn next_actor(waiting) { battle.units[0] }").duel(1, "atk: 0", "");
    let error = crate::project::simulate(&endless.load(Default::default()).unwrap(), 1, 1).unwrap_err();
    assert_mentions(&error.to_string(), &["formulas.rhai:2", "`next_actor` gave over 100,000 turns"]);
    let absent = game("").formulas("fn next_actor(waiting) { waiting[0].reserves[0] }");
    let absent = absent.teams(1, "active: 1, units: [(name: A), (name: R)]", "units: [(name: B)]");
    assert_mentions(&absent.failure(), &["formulas.rhai:1", "R, who is not on the field"]);
}

#[test]
fn random_ties_are_even_and_drawn_afresh_each_round() {
    // Each fells the other with its second blow, so the second round's tie decides.
    let project = game("ties: Random").duel(9, "atk: 5", "atk: 5");
    assert_eq!(project.on_both(|scenario| scenario.odds().unwrap().teams[0].probability), 0.5);
    let orders = project.on_both(|scenario| {
        (1..=40)
            .map(|trial| crate::project::replay(scenario, trial).0.turns())
            .collect::<std::collections::BTreeSet<_>>()
    });
    assert_eq!(orders, ["A B | A", "A B | B", "B A | A", "B A | B"].map(String::from).into());
    let three =
        game("").battle("ties: Random, units: [(name: A, atk: 99), (name: B, atk: 99), (name: C, atk: 99, spd: -1)]");
    // Whoever goes first fells the other, and is felled by C.
    assert_eq!(three.on_both(|scenario| scenario.odds().unwrap().teams[2].probability), 1.0);
}

#[test]
fn round_end_can_order_the_ticks_and_durations_count_down_after_it() {
    let project = game("hooks: [on_tick]")
        .formulas(r#"fn round_end() { for unit in battle.units.order(|a, b| a.spd > b.spd) { unit.emit("on_tick"); } previous::round_end(); }"#)
        .effect("both", "fn on_tick(unit) { say(`tick ${unit.name}`); } fn on_round_end(unit) { say(`end ${unit.name}`); }")
        .duel(2, "effects: [(name: both, rounds: 1)]", "spd: 1, effects: [(name: both, rounds: 1)]");
    assert_eq!(project.told(&["say", "round"]), "| tick B tick A end A end B |");
}

#[test]
fn a_duration_in_turns_skips_the_turn_that_it_lands_in() {
    let project = game("")
        .effect("focus", r#"const DURATION_IN = "turns";"#)
        .on_use("share", r#"if battle.round == 1 { user.add_effect("focus", 2); target.add_effect("focus", 2); }"#)
        .duel(4, "moves: [share]", "");
    assert_eq!(project.told(&["turn", "effect_end"]), "A B A B effect_end(B, focus) A effect_end(A, focus) B A B");
}

#[test]
fn a_stopped_turn_counts_and_a_round_does_not() {
    let project = game_with("", "gauge: (default: 0)")
        .formulas(GAUGES)
        .effect("stun", r#"const DURATION_IN = "turns"; fn can_act(unit) { false }"#)
        .duel(2, "spd: 25, hp: 99", "spd: 10, hp: 99, effects: [(name: stun, rounds: 3)]");
    assert_eq!(project.told(&["round", "pass", "effect_end"]), "| pass(B) pass(B) | pass(B) effect_end(B, stun)");
}
