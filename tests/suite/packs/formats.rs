//! Files that earlier builds wrote. Nothing in `tests/fixtures` may ever change: a new version of a
//! format adds a folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use turnwright::{Battle, BattleScenario, Outcome, SavedBattle};

use crate::embedding::saves::play_on;
use crate::project::{ENGINES, Project, assert_mentions, files_in};

fn format_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1")
}

pub(super) fn copy(project: Project, root: &Path, folder: &Path) -> Project {
    files_in(folder.to_str().unwrap()).iter().fold(project, |project, path| match fs::read(path) {
        Ok(contents) => project.file(path.strip_prefix(root).unwrap().to_str().unwrap(), contents),
        Err(_) => copy(project, root, path),
    })
}

/// A copy of the fixtures of format 1, with their scenario as the project's.
pub fn gate() -> Project {
    copy(Project::empty(), &format_1(), &format_1()).file("fight.ron", text("scenarios/gate.ron"))
}

pub fn text(path: &str) -> String {
    fs::read_to_string(format_1().join(path)).unwrap()
}

/// A later build may add keys, and nothing else.
pub(super) fn assert_keeps(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().for_each(|(key, old)| assert_keeps(old, &new[key], &format!("{path}/{key}")))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(old, new, path));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn there_is_a_folder_for_every_version() {
    let is_read = |format| Project::new().pack("test", &format!("format: {format}")).load(ENGINES[0]).is_ok();
    let newest = (1..).take_while(|&format| is_read(format)).last().unwrap();
    let expected: Vec<_> = (1..=newest).map(|version| format_1().with_file_name(format!("format-{version}"))).collect();
    assert_eq!(files_in("tests/fixtures"), expected);
}

#[test]
fn format_1_plays_the_same_events_and_the_same_simulation() {
    let (project, parse) = (gate(), |text: &str| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(project.warnings(), "");
    assert_keeps(&text("events.jsonl").lines().map(parse).collect(), &json!(project.play().0), "events");
    assert_keeps(&parse(&text("sim.json")), &json!(project.simulate(200)), "sim");
}

#[test]
fn a_saved_battle_of_format_1_goes_on() {
    let saved: SavedBattle = serde_json::from_str(&text("saved.json")).unwrap();
    let finish = |scenario: &BattleScenario| {
        let mut battle = Battle::restore(scenario, &saved).unwrap();
        let asked = battle.prompt().map(|prompt| (prompt.unit.clone(), prompt.units[1].hp));
        while battle.outcome().is_none() {
            play_on(&mut battle).unwrap();
        }
        (asked, battle.outcome().map(|(outcome, winner)| (outcome, winner.map(str::to_owned))))
    };
    assert_eq!(gate().on_both(finish), (Some(("Guard".into(), 22.1)), Some((Outcome::Win, Some("Wild".into())))));
}

#[cfg(feature = "cli")]
#[test]
fn a_snapshot_of_format_1_still_matches_however_it_is_saved() {
    let snapshot = text("snapshots/gate.snap");
    for variant in [snapshot.clone(), format!("\u{FEFF}{}", snapshot.replace('\n', " \r\n"))] {
        assert_mentions(&gate().file("snapshots/gate.snap", variant).stdout("test"), &["1 passed, 0 failed"]);
    }
}

#[test]
fn a_newer_format_is_refused_by_name_whatever_else_has_changed() {
    const REASON: &str = "has format 3, and this build reads up to 2";
    for (file, place) in [("fight.ron", "fight.ron:2"), ("rules/keep/pack.ron", "pack.ron:2")] {
        let refusal = gate().file(file, "Future(version: [3],\nformat: 3)").refusal();
        assert_mentions(&refusal, &[place, REASON, "install a newer"]);
    }
    let saved = serde_json::from_str::<SavedBattle>(r#"{"added": [], "format": 3, "seed": "reshaped"}"#);
    assert_mentions(&saved.unwrap_err().to_string(), &["saved battle", REASON]);
}

#[cfg(feature = "cli")]
#[test]
fn a_snapshot_of_a_newer_format_is_neither_compared_nor_blessed() {
    const NEWER: &str = "---\nformat: 3\n---\n";
    let project = gate().file("snapshots/gate.snap", NEWER);
    let output = project.run("test --bless");
    assert_mentions(&output.stderr, &["gate.snap:2", "snapshot has format 3, and this build reads up to 2"]);
    let kept = fs::read_to_string(project.root().join("snapshots/gate.snap")).unwrap();
    assert_eq!((output.status, kept.as_str()), (1, NEWER));
}

#[cfg(feature = "cli")]
#[test]
fn shards_of_format_1_still_merge() {
    for kind in ["sim", "sweep", "words"] {
        let merged = gate().json(&format!("merge shards/{kind}-1.json shards/{kind}-2.json --json"));
        assert_keeps(&serde_json::from_str(&text(&format!("shards/{kind}.json"))).unwrap(), &merged, kind);
    }
}
