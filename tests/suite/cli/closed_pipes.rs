//! A reader that goes away changes neither the work nor the status.

use std::fs;
use std::process::Stdio;

use crate::project::{A, B, Project, assert_mentions, unit};

fn status_unread(project: &Project, line: &str, input: Stdio) -> Option<i32> {
    let closed = std::io::pipe().unwrap().1;
    project.command(line).stdin(input).stdout(closed).stderr(Stdio::null()).status().unwrap().code()
}

fn four_scenarios() -> Project {
    let scenario = format!("Battle(rules: [\"test\"], units: [{A}, {B}])");
    (1..=4).fold(Project::new(), |project, number| project.file(&format!("scenarios/{number}.ron"), &scenario))
}

#[test]
fn every_failed_check_still_fails() {
    let endless = [unit("A", 1e6, 1.0, 2, ""), unit("B", 1e6, 1.0, 1, "")];
    let late_error = Project::new().units(&endless).damage("if battle.round > 3000 { -1 } else { 1 }");
    let warned = Project::new().damage("7 / 2");
    for (project, line) in [
        (&four_scenarios(), "test"),
        (&four_scenarios(), "test --json"),
        (&four_scenarios(), "test --watch"),
        (&warned, "check --strict"),
        (&Project::new().damage("attacker.atkk"), "check --json"),
        (&Project::new(), "diff fight.ron --set units.A.hp=1 --trials 99 --fail-over 2%"),
        (&Project::new(), "tune fight.ron --vary units.A.hp=30..40 --target A=50% --exact"),
        (&Project::new().damage("-1"), "explain fight.ron"),
        (&late_error, "run fight.ron"),
    ] {
        assert_eq!(status_unread(project, line, Stdio::null()), Some(1), "{line}");
    }
}

#[test]
fn every_file_is_still_written() {
    let project = four_scenarios();
    assert_eq!(status_unread(&project, "test --bless", Stdio::null()), Some(0));
    assert_mentions(&project.stdout("test"), &["4 passed, 0 failed"]);

    // B lands four blows of 1.5, so 7 is the least HP with which A wins.
    let tune = "tune fight.ron --vary units.A.hp=6..7:1 --target A=100% --exact --write --save study.ron";
    assert_eq!(status_unread(&project, tune, Stdio::null()), Some(0));
    assert_mentions(&fs::read_to_string(project.scenario_path()).unwrap(), &["hp: 7,"]);
    assert!(project.root().join("study.ron").is_file());

    let project = project.file("choices.txt", "attack\n".repeat(5));
    let choices = fs::File::open(project.root().join("choices.txt")).unwrap();
    assert_eq!(status_unread(&project, "play fight.ron --save game.ron", choices.into()), Some(0));
    assert_eq!(fs::read_to_string(project.root().join("game.ron")).unwrap().matches("attack").count(), 5);
}

#[test]
fn a_watch_ends_when_nothing_reads_it() {
    for line in ["run fight.ron --watch", "sim fight.ron --trials 1e14 --threads 1 --watch", "check --watch"] {
        assert_eq!(status_unread(&Project::new(), line, Stdio::null()), Some(0), "{line}");
    }
}
