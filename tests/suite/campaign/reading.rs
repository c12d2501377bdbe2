//! The names in a campaign's file, the paths to them, and its mistakes.

use super::{HERO, RAT, dungeon};
use crate::project::assert_mentions;

#[test]
fn fights_and_units_that_share_a_name_are_numbered_through_the_run() {
    let cave = "(name: Cave, units: [(name: Bat, hp: 1), (from: Rat)])";
    let project =
        dungeon("").campaign("", &format!("units: [({HERO}, hp: 99)]").replace("hp: 20,", ""), &[cave, RAT, cave]);
    let summary = project.simulate(1);
    assert_eq!(summary.fights.iter().map(|fight| &fight.name).collect::<Vec<_>>(), ["Cave 1", "Fight 2", "Cave 2"]);
    let units: Vec<_> = summary.units.iter().map(|unit| &unit.name).collect();
    assert_eq!(units, ["A", "Bat 1", "Rat 1", "Rat 2", "Bat 2", "Rat 3"]);
}

#[test]
fn paths_reach_a_unit_a_fight_and_a_template() {
    let blows = |change: &str| dungeon("").rats("", 2).set(change).play().numbers("damage", "A", "amount");
    assert_eq!(blows("units.Rat 2.atk=7"), [3.0, 7.0]);
    assert_eq!(blows("teams.Fight 1.units.atk=4"), [4.0, 3.0]);
    assert_eq!(blows("units.Rat.atk=1"), [1.0, 1.0]);
    let project = dungeon("").campaign("set: [\"teams.Us.potions=4\"],", &format!("units: [({HERO})]"), &[RAT]);
    assert_eq!(project.simulate(1).fights[0].party.as_ref().unwrap().team_stats["potions"], 4.0);
}

#[test]
fn a_mistake_in_a_fight_is_refused_with_its_line_and_a_fix() {
    let drawn = |option: &str| format!("(name: Road, one_of: [({option}, units: [(from: Rat)])])");
    let cases: [(String, &[&str]); 13] = [
        (drawn("weight: 0"), &["`weight` must be above 0", "three times as often"]),
        (drawn("weight: -1"), &["`weight` must be above 0"]),
        (drawn("weight: heavy"), &["number"]),
        (drawn("wieght: 2"), &["wieght", "`weight`"]),
        (drawn("one_of: []"), &["cannot be drawn again"]),
        ("(name: Road, one_of: [])".into(), &["at least one option", "add one"]),
        ("(name: Road, oneof: [])".into(), &["oneof", "`one_of`"]),
        ("(one_of: [], units: [])".into(), &["`units` or `one_of`, not both"]),
        ("(weight: 2, units: [(from: Rat)])".into(), &["weight"]),
        ("(units: [])".into(), &["at least one unit"]),
        ("(units: [(from: Ratt)])".into(), &["Ratt", "`Rat`"]),
        ("(name: Us, units: [(from: Rat)])".into(), &["Us", "twice"]),
        ("(units: [(name: A)])".into(), &["`A`", "twice"]),
    ];
    for (fight, parts) in cases {
        let refusal = dungeon("").campaign("", &format!("units: [({HERO})]"), &[RAT, &fight]).refusal();
        assert_mentions(&refusal, &[parts, &["fight.ron:5"]].concat());
    }
    let refusal = |extra: &str| dungeon("").campaign(extra, &format!("units: [({HERO})]"), &[]).refusal();
    assert_mentions(&refusal(""), &["fight.ron:3", "at least one fight"]);
    assert_mentions(&refusal("teams: [],"), &["fight.ron:1", "teams"]);
    let mislabelled = dungeon("").file("fight.ron", "Campain(rules: [test], party: (), fights: [])");
    assert_mentions(&mislabelled.refusal(), &["expected `Campaign(…)`"]);
}
