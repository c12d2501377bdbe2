//! The worked case, and the library's two-monster function.

use serde_json::json;
use turnwright::{Monster, Verdict, duel};

use crate::project::{Project, assert_mentions};

fn monster(name: &str, [hp, atk, def, spd]: [f64; 4], kind: &str) -> Monster {
    Monster { name: name.into(), hp, atk, def, spd, r#type: kind.into() }
}

fn winner(name: &str) -> Verdict {
    Verdict::Winner(name.into())
}

#[test]
fn the_worked_case() {
    let log = Project::new().play_compiled();
    // (10 - 4) × 0.5 × 1.5, and (8 - 5) × 0.5.
    assert_eq!(log.numbers("damage", "B", "amount"), [4.5; 5]);
    assert_eq!(log.hp("B"), [15.5, 11.0, 6.5, 2.0, 0.0]);
    assert_eq!(log.hp("A"), [18.5, 17.0, 15.5, 14.0]);
    assert_eq!(log.story(&["faint"]), "faint(B)");
    assert_eq!(*log.end(), json!({"event": "end", "outcome": "win", "winner": "A", "rounds": 5, "turns": 9}));
}

#[test]
fn the_chart_has_three_advantages_and_no_penalty() {
    for attacker in ["Fire", "Water", "Grass"] {
        for defender in ["Fire", "Water", "Grass"] {
            let unit = |name, kind| format!("(name: {name}, hp: 9, atk: 0, def: 50, spd: 0, type: {kind})");
            let log = Project::new().rounds(1, &[unit("A", attacker), unit("B", defender)]).play();
            let beats = [("Fire", "Grass"), ("Grass", "Water"), ("Water", "Fire")].contains(&(attacker, defender));
            // The multiplier applies after the floor of 1.
            assert_eq!(log.numbers("damage", "B", "amount"), [if beats { 1.5 } else { 1.0 }]);
        }
    }
}

#[test]
fn a_duel_names_its_winner_in_either_order() {
    let (a, b) =
        (monster("A", [20.0, 10.0, 5.0, 10.0], "Fire"), monster("B \"the\\ second\"", [20.0, 8.0, 4.0, 8.0], "grass"));
    assert_eq!(duel(&a, &b).unwrap(), winner("A"));
    assert_eq!(duel(&b, &a).unwrap(), winner("A"));
    assert_eq!(duel(&b, &b).unwrap(), winner(&b.name));
}

#[test]
fn between_equals_the_first_wins_however_long_it_takes() {
    let wall = |name| monster(name, [20_000.0, 0.0, 0.0, 1.0], "Water");
    assert_eq!(duel(&wall("one"), &wall("two")).unwrap(), winner("one"));
}

#[test]
fn a_duel_refuses_what_the_pack_does_not_allow() {
    let fine = monster("A", [20.0, 10.0, 5.0, 10.0], "Fire");
    for (bad, reason) in [
        (monster("B", [0.0, 1.0, 1.0, 1.0], "Fire"), "`hp` must be above 0"),
        (monster("B", [1.0, -1.0, 1.0, 1.0], "Fire"), "`atk` must be at least 0"),
        (monster("B", [1.0, 1.0, f64::NAN, 1.0], "Fire"), "not a finite number"),
        (monster("B", [1.0; 4], "Fier"), "did you mean `Fire`?"),
    ] {
        assert_mentions(&duel(&fine, &bad).unwrap_err().to_string(), &[reason]);
    }
}
