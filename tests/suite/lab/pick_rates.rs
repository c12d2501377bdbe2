//! The equilibrium of a round robin, held to algebra.

use serde_json::{Value, json};

use super::{assert_near, covers, list};
use crate::project::{Project, assert_mentions};

const PACK: &str = r#"Pack(version: "1.0.0", hp_decimals: 0, stats: {"hp": (default: 1)})"#;

/// Each template is of its own type, and beats another as often as the chart says, whoever goes first.
fn tournament(names: &[&str], rates: &[(&str, &str, f64)]) -> Project {
    let rate = |own: &str, other: &str| {
        let given = |a: &str, b: &str| rates.iter().find(|it| (it.0, it.1) == (a, b)).map(|it| it.2);
        format!("{other}: {}", given(own, other).or(given(other, own).map(|rate| 1.0 - rate)).unwrap_or(0.5))
    };
    let row = |own: &&str| {
        format!("{own}: {{{}}},", names.iter().map(|other| rate(own, other)).collect::<Vec<_>>().join(", "))
    };
    let units: String = names.iter().map(|name| format!("{name}: (type: {name}),")).collect();
    let project = Project::empty().rule("pack.ron", PACK).rule("units.ron", format!("{{{units}}}"));
    let project = project.rule("types.ron", format!("{{{}}}", names.iter().map(row).collect::<String>()));
    project.damage("if chance(effectiveness(move.type, defender)) { 1 } else { attacker.hurt(1); 0 }")
}

fn each(found: &Value, key: &str) -> Value {
    list(&found["equilibrium"]).iter().map(|rate| rate[key].clone()).collect()
}

#[test]
fn a_counter_is_picked_whatever_its_mean_and_a_good_mean_may_not_be() {
    // In a cycle of three, each share is as the margin between the other two: 0.8, 0.4 and 0.4.
    let cycle = [("Star", "Wall", 0.7), ("Wall", "Foil", 0.9), ("Foil", "Star", 0.7)];
    let rest = [("Star", "Also", 0.8), ("Wall", "Also", 0.5), ("Also", "Foil", 0.95)];
    let project = tournament(&["Star", "Wall", "Foil", "Also"], &[&cycle[..], &rest].concat());
    let found = project.json("matchups test --trials 4000 --json --threads 1");
    assert_eq!(each(&found, "name"), found["entrants"]);
    for (rate, share) in list(&found["equilibrium"]).iter().zip([0.5, 0.25, 0.25, 0.0]) {
        assert_near(&rate["share"], share, 0.03);
    }
    assert_near(&found["equilibrium"][3]["shortfall"], 0.5 * 0.6 - 0.25 * 0.9, 0.04);
    assert_eq!(
        (each(&found, "never_picked"), each(&found, "steady")),
        (json!([false, false, false, true]), json!(vec![true; 4]))
    );
    assert_eq!(project.json("matchups test --trials 4000 --json --threads 3"), found);
    let findings = ["as a counter, despite a mean win rate under 50%: Foil.", "No sensible player would pick Also."];
    assert_mentions(&project.stdout("matchups test --trials 4000"), &findings);
    assert_mentions(&project.stdout("matchups test --trials 10 --csv"), &["Also high,pick rate,pick rate low"]);
}

#[test]
fn among_equals_the_answer_is_called_unsteady_and_none_is_ruled_out() {
    let project = tournament(&["A", "B", "C", "D"], &[]);
    let found = project.json("matchups test --trials 200 --json");
    assert_eq!(each(&found, "never_picked"), json!(vec![false; 4]));
    assert!(list(&found["equilibrium"]).iter().any(|rate| rate["steady"] == false && covers(&rate["interval"], 0.25)));
    assert_mentions(&project.stdout("matchups test --trials 200"), &["Noise leaves the pick rates unsteady"]);
}

#[test]
fn a_draw_is_half_a_win() {
    // Neither can hurt the other, so neither ever wins, and each is as good a pick.
    let project = tournament(&["A", "B"], &[]).damage("0").battle("max_rounds: 1, units: [(from: A), (from: B)]");
    assert_eq!(each(&project.json("matchups fight.ron --trials 50 --json"), "share"), json!([0.5, 0.5]));
}
