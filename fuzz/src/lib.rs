//! What the fuzz targets share: a small project on disk, one file of which is replaced at a time.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;
use turnwright::{BattleScenario, Engine, Options};

/// Of a battle that the fuzzer has made long.
const MAX_EVENTS: usize = 300;

const SCENARIO: &str = r#"Battle(rules: ["test"], max_rounds: 2, units: [
    (name: "A", from: "Cindercub", effects: ["subject"], moves: ["subject"]),
    (name: "B", from: "Nettlefang", hp: 500, type: ["Grass", "Water"], effects: ["subject"]),
    (name: "C", from: "Shellback", hp: 500, moves: ["vine", "ember"]),
])"#;
const FILES: [(&str, &str); 4] = [
    ("fight.ron", SCENARIO),
    ("rules/test/pack.ron", r#"Pack(version: "1.0.0", requires: {"monsters": "*"}, stats: {"probe": (default: 0)})"#),
    ("rules/test/effects/subject.rhai", ""),
    ("rules/test/moves/subject.rhai", "fn on_use(user, target, move) { user.strike(target, move); }"),
];

static PROJECT: LazyLock<TempDir> = LazyLock::new(|| {
    let project = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(path, text)| write(&project.path().join(path), text.as_bytes()));
    project
});

fn write(path: &Path, contents: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// What each engine makes of the project when `path` holds `contents`.
fn play_with<const N: usize>(path: &str, contents: &[u8], engines: [Engine; N]) -> [Vec<String>; N] {
    let file = PROJECT.path().join(path);
    write(&file, contents);
    let played = engines.map(play);
    match FILES.iter().find(|(usual, _)| *usual == path) {
        Some((_, text)) => write(&file, text.as_bytes()),
        None => fs::remove_file(file).unwrap(),
    }
    played
}

/// The warnings, the first events and any error, as text, because writing them must not panic either.
fn play(engine: Engine) -> Vec<String> {
    let mut options = Options::default();
    options.engine = engine;
    let scenario = match BattleScenario::load(PROJECT.path().join("fight.ron"), &options) {
        Ok(scenario) => scenario,
        Err(error) => return vec![error.to_string()],
    };
    let events = scenario.replay(1).take(MAX_EVENTS);
    let events = events.map(|event| event.map_or_else(|error| error.to_string(), |event| format!("{event:?}")));
    scenario.warnings().iter().map(ToString::to_string).chain(events).collect()
}

/// A data file is played or refused, and what is said of it cannot drive a terminal.
pub fn read_as(path: &str, contents: &[u8]) {
    let [said] = play_with(path, contents, [Engine::Interpreter]);
    for text in said {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{path}: {text:?}");
    }
}

/// A script gives the same events, warnings and error on both engines.
pub fn compare_engines(path: &str, contents: &[u8]) {
    let [compiled, interpreted] = play_with(path, contents, [Engine::Auto, Engine::Interpreter]);
    assert_eq!(compiled, interpreted, "{path}:\n{}", String::from_utf8_lossy(contents));
}
