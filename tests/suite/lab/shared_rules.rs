//! `check`, `test` and `diff` read packs once, and must find in each scenario what they would in it alone.

use serde_json::Value;

use super::{coin, list, number};
use crate::project::Project;

fn with_scenarios(project: Project, scenarios: &[(&str, &str)]) -> Project {
    scenarios.iter().fold(project, |project, (path, fields)| {
        project.file(&format!("{path}.ron"), format!("Battle(rules: [test], {fields})"))
    })
}

fn findings(project: &Project, paths: &str) -> Vec<Value> {
    let checked: Value = serde_json::from_str(&project.run(&format!("check {paths} --json")).stdout).unwrap();
    list(&checked["findings"]).to_vec()
}

#[test]
fn each_mistake_is_found_in_its_own_scenario() {
    let project = with_scenarios(
        coin("aim: 30").rule("units.ron", r#"{"Spare": (aim: 5)}"#).rule("stray.ron", ""),
        &[
            ("scenarios/a", "units: [(name: A, aim: 101), (name: B)]"),
            ("scenarios/b", "units: [(name: A), (name: B)]"),
            ("scenarios/c", "units: [(name: A, ami: 1), (name: B)], effects: [fog]"),
            ("scenarios/d", r#"units: [(name: A), (name: B)], set: ["templates.Spare.aim=200"]"#),
            ("scenarios/e", r#"units: [(name: A), (name: B)], set: ["templates.Spare.aim=200"]"#),
        ],
    );
    let mut alone: Vec<Value> = Vec::new();
    for finding in "abcde".chars().flat_map(|name| findings(&project, &format!("scenarios/{name}.ron"))) {
        if !alone.contains(&finding) {
            alone.push(finding);
        }
    }
    let together = findings(&project, "scenarios");
    assert!(together.len() == 6 && alone.len() == 6, "{together:#?}");
    assert!(alone.iter().all(|finding| together.contains(finding)), "{together:#?}");
}

#[test]
fn scenarios_share_only_the_rules_that_they_have_in_common() {
    const FIGHT: &str = "units: [(name: A, aim: 0), (name: B)]";
    let boosted = format!(r#"{FIGHT}, set: ["params.bonus=100"]"#);
    // `units.A` is a template here, so what is set for it changes the rules.
    let templated = "units: [(name: C, from: A), (name: B)]";
    let project = with_scenarios(
        coin("aim: 0").rule("units.ron", r#"{"A": (aim: 0)}"#),
        &[("all/a", FIGHT), ("all/b", &boosted), ("all/c", templated), ("all/d", FIGHT), ("all/own/e", FIGHT)],
    )
    .file("all/own/rules/test/pack.ron", super::COIN_PACK)
    .file("all/own/rules/test/damage.rhai", "fn damage(a, d, move) { if a.name == \"B\" { 1 } else { 0 } }");
    let diff = project.json("diff all --set units.A.aim=100 --trials 20 --json");
    let mut changes: Vec<(&str, f64)> = list(&diff["scenarios"])
        .iter()
        .map(|one| (one["scenario"].as_str().unwrap(), number(&one["change"])))
        .collect();
    changes.sort_by_key(|(name, _)| *name);
    assert_eq!(changes, [("all/a", 1.0), ("all/b", 0.0), ("all/c", 1.0), ("all/d", 1.0), ("all/own/e", 0.0)]);
}
