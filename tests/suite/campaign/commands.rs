//! Each command, given a campaign.

use std::fs;

use serde_json::json;

use super::figures::forked;
use super::{HERO, RAT, dungeon};
use crate::project::{Project, assert_mentions};
use crate::session::Session;

/// Two rats take 6 HP, so the run is cleared with 7 or more.
fn two_rats(extra: &str) -> Project {
    dungeon("").campaign(extra, "units: [(name: A, hp: 6, atk: 5, spd: 9)]", &[RAT; 2])
}

#[test]
fn run_and_explain_go_by_fight() {
    let project = dungeon("").rats("", 2);
    let parts =
        ["Campaign  test", "Fight 2 of 2: Fight 2", "17/20 HP", "\nRest\n", "Us clears the run, after 4 rounds"];
    assert_mentions(&project.stdout("run fight.ron"), &parts);
    assert_mentions(
        &two_rats("").stdout("run fight.ron"),
        &["The run ends at fight 2 of 2, after 3 rounds and 5 turns"],
    );
    let turn = project.stdout("explain fight.ron --fight 2 --turn 2");
    assert_mentions(&turn, &["Turn 2, in round 1 of Fight 2: Rat 2", "leaving 14/20"]);
    assert_eq!(project.stdout("explain fight.ron --turn 5"), turn);
    assert_mentions(&project.stdout("explain fight.ron --fight 2 --round 0"), &["Rest", "Fight 2 of 2"]);
    assert_mentions(
        &project.run("explain fight.ron --fight 1 --turn 4").stderr,
        &["fight 1 of trial 1 has only 3 turns"],
    );
    assert_mentions(&project.run("explain fight.ron --fight 3").stderr, &["no fight 3", "from 1 to 2"]);
}

#[test]
fn check_finds_a_campaign_and_a_mistake_in_a_fight_that_no_run_reaches() {
    let project = dungeon("").rats("", 1);
    assert_eq!(project.json("check --json")["scenarios"], 1);
    let fights = ["(units: [(name: Wall, hp: 999, atk: 99)])", "(units: [(from: Rat, start_hp: 11)])"];
    let output = project.campaign("", &format!("units: [({HERO})]"), &fights).run("check");
    assert_eq!(output.status, 1);
    assert_mentions(&(output.stdout + output.stderr.as_str()), &["fight.ron:5", "`start_hp`", "the fight `Fight 2`"]);
}

#[test]
fn test_holds_a_run_to_its_snapshot_and_its_expectations() {
    let project = two_rats("expect: (winner: \"Fight 2\", win_rate: {\"Us\": [0, 0]}, rounds: [3, 3], trials: 100),");
    project.stdout("test fight.ron --bless");
    project.stdout("test fight.ron");
    let project = project.formulas("fn rest(unit) { unit.heal(1); }");
    let output = project.run("test fight.ron");
    assert_mentions(&(output.stdout + output.stderr.as_str()), &["in the rest after fight 1", "but Us wins"]);
}

#[test]
fn the_studies_measure_the_clear_rate() {
    let project = two_rats("");
    let sweep = project.json("sweep fight.ron --vary units.A.hp=6,7 --trials 10 --json");
    assert_eq!([0, 1].map(|cell| sweep["cells"][cell]["teams"][0]["wins"].clone()), [0, 10]);
    let weights = project.json("weights fight.ron --stats hp,spd --trials 10 --json");
    assert_eq!(
        json!([weights["team"], weights["weights"][0]["stat"], weights["weights"][0]["win_rate"]["value"]]),
        json!(["Us", "hp", 1.0])
    );
    let builds = project.stdout("builds fight.ron --stats atk,spd --budget 10 --trials 10");
    assert_mentions(&builds, &["is atk 10, spd 0, which wins 100.0%", "to every enemy: 10"]);
    assert_eq!(
        project
            .json("diff fight.ron --set units.A.hp=7 --trials 10 --json")
            .to_string()
            .matches("\"flipped\":10")
            .count(),
        1
    );
    assert_mentions(&project.stdout("units fight.ron"), &["Rat 2"]);
    assert_eq!(project.json("eval fight.ron damage 'Rat 2' A --json")["value"], 3.0);

    // Each rat's one blow is fatal if it lands, so a chance of 20% lets 64% through.
    let project =
        dungeon("params: {aim: 0.5}").damage("if attacker.spd > 0 { 5 } else if chance(params.aim) { 99 } else { 0 }");
    let tuned = project.rats("", 2).json("tune fight.ron --vary params.aim=0..1 --target Us=64% --exact --json");
    assert!((tuned["value"].as_f64().unwrap() - 0.2).abs() < 0.005, "{tuned}");
}

#[test]
fn merged_shards_are_the_bytes_of_one_run() {
    let (project, line) = (forked().damage("uniform(1, 6)"), "sim fight.ron --trials 101");
    for shard in [1, 2] {
        fs::write(project.root().join(format!("{shard}.json")), project.stdout(&format!("{line} --shard {shard}/2")))
            .unwrap();
    }
    for format in ["", "--json"] {
        assert_eq!(
            project.stdout(&format!("merge 2.json 1.json {format}")),
            project.stdout(&format!("{line} {format}"))
        );
    }
}

#[test]
fn a_played_run_is_saved_as_a_campaign() {
    let project = forked();
    let mut play = project.command("play fight.ron");
    fs::write(project.root().join("keys"), "attack\nattack\nsave saved.ron\nquit\n").unwrap();
    let output = play.stdin(fs::File::open(project.root().join("keys")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let saved = fs::read_to_string(project.root().join("saved.ron")).unwrap();
    assert_mentions(&saved, &["Campaign(", "plays: [\"attack\", \"attack\"]"]);
    assert_eq!(project.json("sim saved.ron --trials 50 --json"), project.json("sim fight.ron --trials 50 --json"));
}

#[test]
fn watch_follows_a_change_to_the_rest() {
    let project = two_rats("");
    let mut session = Session::piped(project.command("sim fight.ron --trials 10 --json --watch"));
    assert_mentions(&session.until("Watching for a save"), &["\"name\":\"Us\",\"wins\":0,"]);
    let _project = project.formulas("fn rest(unit) { unit.heal(1); }");
    assert_mentions(&session.until("Watching for a save"), &["\"name\":\"Us\",\"wins\":10,"]);
}
