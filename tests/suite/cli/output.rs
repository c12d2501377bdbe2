//! Every command, with nowhere to write, and with names that would drive a terminal.

use std::fs;
use std::process::Stdio;

use crate::packs::formats::gate;
use crate::project::{Project, assert_mentions};

const COMMANDS: [&str; 16] = [
    "",
    "run fight",
    "run fight --json",
    "sim fight --trials 9",
    "sim fight --trials 9 --json",
    "sweep fight --vary units.Wolf.hp=9..10 --trials 9",
    "weights fight --unit Wolf --trials 9",
    "units fight",
    "matchups fight --trials 9",
    "explain fight --turn 1",
    "eval fight initiative Wolf",
    "play fight",
    "test",
    "check",
    "rules fight",
    "reference",
];

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn full_disk() -> Stdio {
    fs::File::options().write(true).open("/dev/full").unwrap().into()
}

#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_is_one() {
    let project = gate();
    for line in COMMANDS {
        let status = |stdout, stderr| project.command(line).stdin(Stdio::null()).stdout(stdout).stderr(stderr).status();
        assert_eq!(status(closed_pipe(), closed_pipe()).unwrap().code(), Some(0), "{line}");
        assert_eq!(status(full_disk(), full_disk()).unwrap().code(), Some(1), "{line}");
        let output = project.command(line).stdout(full_disk()).output().unwrap();
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write the output", "No space left"]);
    }
}

/// The name and the contents of each file in a folder, hidden ones included.
fn contents(project: &Project, folder: &str) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let files = fs::read_dir(project.root().join(folder)).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

#[test]
fn a_write_that_fails_half_way_leaves_the_folder_as_it_was() {
    let project = gate().file("snapshots/gate.snap", "the old log");
    for (line, folder) in [("test --bless", "snapshots"), ("play fight --save scenarios/game.ron", "scenarios")] {
        let before = contents(&project, folder);
        // Files take one block and no more.
        let output = project.capped("trap '' XFSZ; ulimit -f 1;", line);
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write", folder]);
        assert_eq!((output.status.code(), contents(&project, folder)), (Some(1), before), "{line}");
    }
}

#[test]
fn a_process_that_is_killed_in_mid_write_leaves_the_old_file_whole() {
    let project = gate().file("snapshots/gate.snap", "the old log");
    // The signal for a file that is too large ends it as Ctrl-C would, and at the worst moment.
    assert_eq!(project.capped("ulimit -c 0; ulimit -f 1;", "test --bless").status.code(), None);
    assert_eq!(fs::read_to_string(project.root().join("snapshots/gate.snap")).unwrap(), "the old log");
    assert_mentions(&project.stdout("test --bless"), &["1 passed"]);
}

#[test]
fn no_name_of_any_kind_reaches_the_terminal_raw() {
    let [raw, escaped] = ["\u{1b}]0;x\u{7}\u{9b}\u{202e}", "\\u{1b}]0;x\\u{7}\\u{9b}\\u{202e}"];
    let scenario = r#"Battle(rules: ["p@"], effects: ["e@"], expect: (winner: "u@"), teams: [
        (name: "t@", units: [(name: "Wolf", from: "f@"), (name: "v@", from: Ashwing)]),
        (name: "u@", units: [(name: "u@", from: "f@")])])"#;
    let files = [
        ("fight.ron", scenario),
        ("scenarios/s@.ron", scenario),
        ("snapshots/s@.snap", "@"),
        ("snapshots/orphan@.snap", ""),
        ("rules/p@/pack.ron", r#"Pack(version: "1.0.0", description: "@", requires: {"monsters": "*"})"#),
        ("rules/p@/types.ron", r#"{"k@": {"k@": 2}}"#),
        ("rules/p@/units.ron", r#"{"f@": (from: Ashwing, type: "k@", moves: ["m@"], effects: ["e@"])}"#),
        ("rules/p@/unused@.ron", ""),
        ("rules/p@/moves/m@.rhai", "fn on_use(user, target, move) { say(\"@\"); user.strike(target, move); }"),
        ("rules/p@/effects/e@.rhai", "fn on_round_end(unit) { unit.hurt(1); } // @"),
    ];
    let project = files.iter().fold(Project::empty(), |project, (path, text)| {
        project.file(&path.replace('@', raw), text.replace('@', if path.ends_with(".ron") { escaped } else { raw }))
    });
    for line in COMMANDS.iter().filter(|line| !["", "reference"].contains(line)).chain(&["test --bless"]) {
        let output = project.command(line).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("]0;x"), "{line}: {text}");
        assert!(!text.contains("\u{1b}]") && !text.contains(['\u{7}', '\u{9b}', '\u{202e}']), "{line}: {text:?}");
    }
}

#[test]
fn a_new_pack_that_does_not_fit_leaves_nothing_in_the_way() {
    let project = Project::empty();
    assert_eq!(project.capped("trap '' XFSZ; ulimit -f 1;", "new --copy tactics").status.code(), Some(1));
    assert_eq!(contents(&project, "rules"), []);
    assert_mentions(&project.stdout("new --copy tactics"), &["wrote "]);
}
