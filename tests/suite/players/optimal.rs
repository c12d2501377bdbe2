//! `optimal`, against dynamic programming and values worked out by hand.

use turnwright::Engine;

use super::duel::{Duel, EVERYTHING};
use super::{assert_close, game};
use crate::project::{assert_mentions, simulate};
use crate::random::{Random, cases};

#[test]
fn it_and_random_play_agree_with_dynamic_programming() {
    let mut gaps = 0.0;
    for seed in 0..cases(3) {
        let mut random = Random::new(seed);
        let mut from = |low: i32, high: i32| low + random.below((high - low + 1) as usize) as i32;
        let duel = Duel {
            hp: [from(7, 10), from(9, 14)],
            slash: [[1, from(2, 4)], [from(1, 2), 3]],
            potions: from(0, 2),
            heal: from(3, 6),
            gamble: from(4, 7),
            // A limit that matters makes the best choice depend on the round.
            max_rounds: [100, 4, 3][seed as usize % 3],
            ..EVERYTHING
        };
        let [random, perfect] = [false, true].map(|is_perfect| duel.chance(is_perfect));
        assert_close(duel.project().played_by("Hero=random").chance(0), random);
        assert_close(duel.project().played_by("Hero=optimal").chance(0), perfect);
        gaps += perfect - random;
    }
    assert!(gaps > 0.3, "the choices hardly matter");
}

#[test]
fn it_does_not_wait_for_ever_when_waiting_costs_nothing() {
    // Every poke hits half of the time, and the foe is harmless: two rounds on average.
    let project = game("", "{wait: (), poke: (power: 1)}", "fn damage(a, d, move) { move.power * roll(0, 1) }")
        .battle("units: [(name: A, hp: 1, moves: [wait, poke]), (name: B, hp: 1, moves: [wait])]")
        .played_by("A=optimal");
    let odds = project.on_both(|scenario| scenario.odds().unwrap());
    assert_close(odds.teams[0].probability, 1.0);
    assert_close(odds.rounds.mean, 2.0);
}

#[test]
fn it_follows_rules_that_read_the_round() {
    // Each move works in one round only, and the foe wins in the third.
    let damage = "fn damage(a, d, move) { if move.power == battle.round && chance(0.5) { 1 } else { 0 } }";
    let project = game("", "{late: (power: 2), early: (power: 1), doom: (power: 3)}", damage)
        .battle("max_rounds: 3, units: [(name: A, hp: 1, moves: [late, early]), (name: B, hp: 1, moves: [doom])]");
    assert_close(project.chance(0), 0.5);
    assert_close(project.played_by("A=optimal").chance(0), 0.75);
}

#[test]
fn it_picks_targets_and_replacements() {
    // A must fell the archer, who would end it, before the wall.
    let moves = "{hit: (power: 1), idle: ()}";
    let foes = "(name: Foes, units: [(name: Wall, hp: 1, moves: [idle]), (name: Archer, hp: 1, moves: [hit])])";
    let aimed =
        game("", moves, "").battle(&format!("teams: [(name: Us, units: [(name: A, hp: 1, moves: [hit])]), {foes}]"));
    assert_close(aimed.chance(0), 0.0);
    assert_close(aimed.played_by("Us=optimal").chance(0), 1.0);

    // There is time for one replacement, and only the last can strike.
    let bench = "(name: A, hp: 1, moves: [idle]), (name: B, hp: 1, moves: [idle]), (name: C, hp: 1, moves: [hit])";
    let replaced = game("active: 1,", moves, "").battle(&format!(
        "max_rounds: 2, teams: [(name: Us, units: [{bench}]), (name: Foes, units: [(name: F, hp: 1, moves: [hit])])]"
    ));
    let replaced = replaced.played_by("Us=random");
    assert_close(replaced.chance(0), 0.5);
    assert_close(replaced.played_by("Us=optimal").chance(0), 1.0);
}

#[test]
fn what_cannot_be_worked_out_is_refused_with_what_to_use() {
    let project = |player| EVERYTHING.project().played_by(player).load(Engine::Auto).unwrap();
    assert_mentions(&project("*=optimal").odds().unwrap_err().to_string(), &["only one team", "*=optimal"]);
    assert_mentions(&project("Foe=search").odds().unwrap_err().to_string(), &["cannot follow `search`", "Foe=search"]);
    let sampled = simulate(&project("Hero=optimal"), 1, 1).unwrap_err().to_string();
    assert_mentions(&sampled, &["only exact odds", "Hero=optimal", "use `search`"]);
}
