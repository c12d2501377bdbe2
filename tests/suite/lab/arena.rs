use serde_json::Value;

use super::{assert_near, list, number};
use crate::project::{Project, assert_mentions};

const HERO: &str = r#"(name: "Hero", health: 20, damage: 20, accuracy: 20)"#;
const OGRE: &str = r#"(name: "Ogre", from: "Tank", power: 60)"#;

fn arena(units: &str) -> Project {
    let manifest = r#"Pack(version: "1.0.0", requires: {"arena": "*"})"#;
    Project::empty().rule("pack.ron", manifest).battle(&format!("units: [{units}]"))
}

fn stats(project: &Project, flags: &str, unit: usize) -> Value {
    project.json(&format!("units fight.ron --json {flags}"))["units"][unit]["stats"].clone()
}

#[test]
fn power_is_split_by_the_archetype_and_scaled() {
    let project = arena(&format!("{HERO}, {OGRE}"));
    let archetypes = [
        ("Balanced", [33.0, 33.0, 34.0]),
        ("Tank", [55.0, 30.0, 15.0]),
        ("Bruiser", [45.0, 40.0, 15.0]),
        ("Sniper", [25.0, 35.0, 40.0]),
        ("Glass Cannon", [20.0, 50.0, 30.0]),
    ];
    for (name, points) in archetypes {
        let ogre = stats(&project, &format!("--set units.Ogre.power=100 --set 'units.Ogre.from={name}'"), 1);
        ["health", "damage", "accuracy"]
            .iter()
            .zip(points)
            .for_each(|(stat, points)| assert_near(&ogre[stat], points, 1e-9));
    }
    // 110 + 340 × (20 / 99)^0.8 = 204.6, 22 + 62 × the same = 39.2, and 1 − 0.6 × (0.08 / 0.6)^(20 / 99) = 0.6006.
    let hero = stats(&project, "", 0);
    assert_eq!([&hero["hp"], &hero["max_damage"], &hero["combat_level"]], [205.0, 40.0, 20.0]);
    assert_near(&hero["reliability"], 0.6006, 1e-4);
}

#[test]
fn a_level_stands_for_points_and_the_later_of_the_two_wins() {
    let project = arena(&format!("{HERO}, {OGRE}"));
    let rates = |flags: &str| project.json(&format!("sim fight.ron --trials 300 --json {flags}"))["teams"].clone();
    assert_eq!(rates("--set units.Hero.level,units.Ogre.level=20"), rates(""));
    assert_eq!(rates("--set units.Ogre.level=5 --set units.Ogre.power=60"), rates(""));
    let hero = stats(&project, "--set units.Hero.level=20 --set params.health_share=2", 0);
    assert_eq!([&hero["health"], &hero["damage"], &hero["accuracy"], &hero["combat_level"]], [30.0, 15.0, 15.0, 20.0]);
}

#[test]
fn the_player_acts_first_wherever_it_is_listed() {
    assert!(arena(&format!("{OGRE}, {HERO}")).play_compiled().turns().starts_with("Hero Ogre |"));
}

#[test]
fn no_attack_misses_and_accuracy_raises_the_mean_and_lowers_the_variance() {
    let project = arena(&format!("{HERO}, {OGRE}"));
    for (damage, most) in [(1, 24.0), (20, 40.0), (99, 84.0)] {
        let flags = format!("--set units.Hero.damage={damage} --vary units.Hero.accuracy=1..99 --json");
        let plot = project.json(&format!("plot fight.ron damage Hero Ogre {flags}"));
        let points = list(&plot["points"]);
        assert!(points.len() == 99 && points.iter().all(|point| point["min"] == 1.0 && point["max"] == most));
        for pair in points.windows(2) {
            assert!(number(&pair[0]["value"]) < number(&pair[1]["value"]), "{pair:?}");
            assert!(number(&pair[0]["variance"]) > number(&pair[1]["variance"]), "{pair:?}");
        }
        assert!(number(&points[98]["value"]) > 0.85 * most);
    }
}

#[test]
fn every_curve_has_diminishing_returns() {
    for curve in ["health_curve", "damage_curve", "accuracy_curve"] {
        let plot = Project::empty().json(&format!("plot arena {curve} 1..99 --json"));
        let values: Vec<f64> = list(&plot["points"]).iter().map(|point| number(&point["value"])).collect();
        assert!(
            values.len() == 99
                && values.windows(3).all(|run| 0.0 < run[2] - run[1] && run[2] - run[1] < run[1] - run[0])
        );
    }
}

#[test]
fn fights_last_from_5_to_15_rounds_at_every_level() {
    let sweep = Project::empty().json("sweep arena --trials 100 --engine native --json");
    assert_eq!(list(&sweep["cells"]).len(), 250);
    assert!(list(&sweep["cells"]).iter().all(|cell| (5.0..=15.0).contains(&number(&cell["rounds"]["mean"]))));
}

#[test]
fn a_sixth_archetype_is_one_line_and_a_mod_replaces_a_curve() {
    let project = arena(&format!("{HERO}, (from: \"Wall\", power: 50)"))
        .rule("units.ron", r#"{"Wall": (health_weight: 0.8, damage_weight: 0.1, accuracy_weight: 0.1)}"#)
        .rule("curves.rhai", "fn health_curve(points) { points * 10 }");
    assert_eq!(stats(&project, "", 1)["hp"], 400.0);
}

#[test]
fn mistakes_name_their_line() {
    let lopsided = "{\n\"Odd\": (health_weight: 0.5, damage_weight: 0.3, accuracy_weight: 0.3)}";
    let refusal = arena(&format!("{HERO}, {OGRE}")).rule("units.ron", lopsided).refusal();
    assert_mentions(&refusal, &["units.ron:2", "must add up to 1, but add up to 1.1"]);
    for (unit, message) in [
        ("(name: \"X\", health: 100, damage: 1, accuracy: 1)", "at most 99"),
        ("(name: \"X\", level: 5, health: 3)", "in place of `health`"),
        ("(name: \"X\", level: 5, hp: 300)", "`setup` works it out"),
    ] {
        assert_mentions(&arena(&format!("{OGRE},\n{unit}")).refusal(), &["fight.ron:2", message]);
    }
    assert_mentions(&arena(&format!("{OGRE}, (name: \"X\", health: 3)")).failure(), &["a player needs", "with X"]);
    assert_mentions(&arena(&format!("{HERO}, (from: \"Tank\")")).failure(), &["needs `power`", "with Tank"]);
}
