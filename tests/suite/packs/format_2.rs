//! The files of format 2, as the build that first read it wrote them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use turnwright::{Battle, BattleScenario, Options};

use super::formats::{assert_keeps, copy};
use crate::project::{Project, assert_mentions, replay};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-2")
}

fn text(path: &str) -> String {
    std::fs::read_to_string(folder().join(path)).unwrap()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn load(name: &str) -> BattleScenario {
    BattleScenario::load(folder().join("scenarios").join(name), &Options::default()).unwrap()
}

#[test]
fn its_battle_and_its_campaign_with_a_search_play_as_they_did() {
    let project = copy(Project::empty(), &folder(), &folder());
    assert_mentions(&project.stdout("test"), &["2 passed, 0 failed"]);
    let events = text("events.jsonl").lines().map(parse).collect();
    assert_keeps(&events, &json!(replay(&load("night.ron"), 1).0.0), "events");
    let stored = parse(&text("sim.json"));
    assert_keeps(&stored, &project.json("sim night --trials 6 --breakdown --json"), "sim");
    assert_keeps(&stored, &project.json("merge shards/sim-1.json shards/sim-2.json --json"), "shards");
}

#[test]
fn its_saved_battle_goes_on() {
    let mut battle = Battle::restore(&load("wall.ron"), &serde_json::from_str(&text("saved.json")).unwrap()).unwrap();
    assert_eq!(battle.vacancy().unwrap().reserves, ["Medic", "Page"]);
    battle.send_in("Page").unwrap();
    assert!(battle.units()[2].is_on_field);
}

#[test]
fn a_format_1_packs_own_functions_stay_its_helpers_and_check_says_what_format_2_would_do() {
    let project = Project::new()
        .rule("own.rhai", "fn can_use(unit, move) { false }\nfn next_actor(waiting) { waiting }")
        .damage("if can_use(attacker, move) { 0 } else { next_actor(7) }");
    assert_eq!(project.play().hp("B"), [13.0, 6.0, 0.0]);
    let checked = project.run("check");
    let said = checked.stdout + checked.stderr.as_str();
    assert_mentions(&said, &["`can_use` is only this pack's helper", "`next_actor`", "own.rhai:2"]);
    assert_eq!(checked.status, 0);
}
