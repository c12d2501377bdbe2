//! `turnwright test`

use std::fs;

use crate::project::{A, B, Project, assert_mentions};

/// A project whose scenario is in `scenarios/`. `extra` adds fields to it.
fn project(extra: &str) -> Project {
    Project::new().file("scenarios/worked.ron", format!("Battle(rules: [test], units: [{A}, {B}],\n{extra})"))
}

#[test]
#[ignore = "slow"]
fn it_passes_on_the_very_files_that_insta_reads() {
    let output = Project::empty().command("test").current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let (stdout, scenarios) = (String::from_utf8_lossy(&output.stdout), crate::project::files_in("scenarios").len());
    assert!(
        output.status.success()
            && output.stderr.is_empty()
            && stdout.ends_with(&format!("ron\n{scenarios} passed, 0 failed\n")),
        "{stdout}"
    );
}

#[test]
fn a_missing_snapshot_fails_until_it_is_blessed_in_a_form_that_insta_reads() {
    let project = project("").file("scenarios/deep/one.ron", format!("Battle(rules: [test], units: [{B}, {A}])"));
    let missing = project.run("test");
    assert!(
        missing.status == 1
            && missing.stdout.contains("There is no snapshots")
            && !project.root().join("snapshots").exists()
    );
    project.stdout("test --bless");
    assert_mentions(&project.stdout("test"), &["2 passed, 0 failed"]);
    let mut files: Vec<_> =
        fs::read_dir(project.root().join("snapshots")).unwrap().map(|file| file.unwrap().file_name()).collect();
    files.sort();
    assert_eq!(files, ["deep__one.snap", "worked.snap"]);
    let snapshot = insta::Snapshot::from_file(&project.root().join("snapshots/worked.snap")).unwrap();
    assert_eq!(snapshot.as_text().unwrap().to_string().trim_end(), project.stdout("run worked").trim_end());
}

#[test]
fn a_failure_shows_the_diff_from_the_first_turn_that_differs() {
    let project = project("");
    project.stdout("test --bless");
    let project = project.damage("previous::damage(attacker, defender, move) + if battle.turn == 6 { 1 } else { 0 }");
    let output = project.run("test");
    assert_eq!(output.status, 1);
    assert_mentions(
        &output.stdout,
        &["in round 3, turn 6", "\n-   B hits A for 1.5", "\n+   B hits A for 2.5", "--bless"],
    );
    assert!(!output.stdout.contains("Round 1") && !output.stdout.contains('\x1b'));
    let coloured = project.command("test").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&coloured.stdout), &["\x1b[31m-", "\x1b[32m+"]);
}

#[test]
fn line_ends_make_no_difference_and_blessing_keeps_the_header() {
    let project = project("");
    let file = format!("---\nsource: elsewhere.rs\n---\n{}\n\n", project.stdout("run worked"))
        .replace('\n', "  \r\n")
        .replace("---  ", "---");
    let project = project.file("snapshots/worked.snap", &file);
    project.stdout("test --bless");
    assert_eq!(fs::read_to_string(project.root().join("snapshots/worked.snap")).unwrap(), file);
    let project = project.damage("7");
    project.stdout("test --bless");
    assert!(
        fs::read_to_string(project.root().join("snapshots/worked.snap"))
            .unwrap()
            .starts_with("---\nsource: elsewhere.rs")
    );
}

#[test]
fn an_orphan_is_reported_and_kept_and_a_broken_scenario_is_never_blessed() {
    let project = project("").file("snapshots/gone.snap", "---\n---\nold");
    assert_eq!(project.json("test --bless --json")["orphaned"].as_array().unwrap().len(), 1);
    assert_mentions(&project.stdout("test worked"), &["orphaned", "gone.snap"]);
    let (project, good) = (project.damage("throw 1"), |project: &Project| {
        fs::read(project.root().join("snapshots/worked.snap")).unwrap()
    });
    let before = good(&project);
    assert!(
        project.run("test --bless").status == 1
            && good(&project) == before
            && project.root().join("snapshots/gone.snap").exists()
    );
}

#[test]
fn expectations_are_judged_with_sampling_error_in_mind() {
    // A wins 4 times in 7, which is 0.5714, in 16/7 rounds, which is 2.286.
    for (expect, status, message) in [
        ("win_rate: {\"A\": [0.5, 0.65]}, rounds: [2, 2.6]", 0, ""),
        ("win_rate: {\"A\": [0.5714, 0.9]}, trials: 4000", 0, "too near an end"),
        ("win_rate: {\"A\": [0.6, 0.9]}", 1, "the win rate of A is 0.5"),
        ("rounds: [1, 2]", 1, "the mean length is 2."),
        ("win_rate: {\"A\": [55, 65]}", 1, "from 0 to 1"),
        ("win_rate: {\"Z\": [0, 1]}", 1, "unknown team"),
    ] {
        let output =
            project(&format!("expect: ({expect})")).damage("if chance(0.25) { 99 } else { 0 }").run("test --bless");
        assert_eq!(
            (output.status, output.stderr.is_empty()),
            (status, message.is_empty()),
            "{expect}: {}",
            output.stderr
        );
        assert!(
            message.is_empty() || (output.stderr.contains(message) && output.stderr.contains("worked.ron:2")),
            "{}",
            output.stderr
        );
    }
    for (expect, message) in [
        ("winner: a, outcome: Win, win_rate: {\"A\": [1, 1]}, rounds: [5, 5], trials: 100", ""),
        ("winner: B", "expected B, but A wins"),
        ("outcome: Draw", "expected Draw"),
    ] {
        let output = project(&format!("expect: ({expect})")).run("test --bless");
        assert!(
            (output.status == 0) == message.is_empty()
                && output.stderr.is_empty() == message.is_empty()
                && output.stderr.contains(message),
            "{}",
            output.stderr
        );
    }
}
