//! What `test --bless` writes, `test` and insta both accept.

use std::fs;

use turnwright::{BattleScenario, Options};

use crate::project::{A, B, Project, assert_mentions, unit};

fn scenario(extra: &str) -> String {
    format!("Battle(rules: [\"test\"], {extra} units: [{A}, {B}])")
}

#[test]
fn a_fresh_snapshot_passes_whatever_ends_its_lines_or_names_its_file() {
    let talk =
        r#"fn on_hit(unit, hit) { for end in ["\u3000", "\u00a0", "\u2003 ", "\u2028", "\t"] { say(`so${end}`); } }"#;
    let project = Project::new().effect("talk", talk);
    let names = ["cafe\u{301}", "a\u{200b}b", "it's #1"];
    let project = names.iter().fold(project, |project, name| {
        project.file(&format!("scenarios/{name}.ron"), scenario("effects: [\"talk\"],"))
    });
    assert_mentions(&project.stdout("test --bless"), &["wrote"]);
    assert_mentions(&project.stdout("test"), &["3 passed, 0 failed"]);
    for name in names {
        let file = project.root().join(format!("snapshots/{name}.snap"));
        let read = insta::Snapshot::from_file(&file).unwrap_or_else(|error| panic!("{name}: {error}"));
        let played = BattleScenario::load(project.root().join(format!("scenarios/{name}.ron")), &Options::default());
        let insta::internals::SnapshotContents::Text(body) = read.contents() else { panic!("{name} is not text") };
        assert_eq!(body.to_string(), played.unwrap().replay(1).log().unwrap().trim_end());
    }
}

#[test]
fn a_header_with_no_line_end_is_kept_apart_from_the_log() {
    let project = Project::new().file("scenarios/a.ron", scenario("")).file("snapshots/a.snap", "---\nsource: x\n---");
    project.stdout("test --bless");
    assert!(fs::read_to_string(project.root().join("snapshots/a.snap")).unwrap().starts_with("---\nsource: x\n---\n"));
    assert_mentions(&project.stdout("test"), &["1 passed"]);
}

#[test]
fn two_scenarios_cannot_share_a_snapshot() {
    let project =
        Project::new().file("scenarios/a/b.ron", scenario("")).file("scenarios/a__b.ron", scenario("seed: 2,"));
    for line in ["test --bless", "test scenarios/a__b.ron --bless"] {
        let output = project.run(line);
        assert_mentions(&output.stderr, &["a__b.ron", "would both have", "rename one"]);
        assert_eq!((output.status, project.root().join("snapshots").exists()), (1, false));
    }
}

#[test]
fn a_log_too_long_to_read_back_is_refused_as_it_grows() {
    let units = [unit("A", 1e9, 1.0, 2, "effects: [drone]"), unit("B", 1e9, 1.0, 1, "")];
    let drone = format!("fn on_hit(unit, hit) {{ for line in 0..20 {{ say({:?}); }} }}", "z".repeat(500));
    let output = Project::new().effect("drone", &drone).rounds(10_000_000, &units).run("test fight.ron --bless");
    assert_mentions(&output.stderr, &["the log passes 16 MB in round 1", "lower `max_rounds`"]);
    assert_eq!(output.status, 1);
}
