use std::process::Command;

use serde_json::json;

use super::{COIN_DAMAGE, COIN_PACK, assert_near, coin, covers, list};
use crate::project::{Project, assert_mentions};

fn three_scenarios() -> Project {
    let scenario = |fields: &str| format!("Battle(rules: [\"test\"], units: [(name: \"A\", {fields}), (name: \"B\")])");
    let project = coin("aim: 30").file("scenarios/sure.ron", scenario("aim: 100"));
    project
        .file("scenarios/small.ron", scenario("aim: 30, focus: 1"))
        .file("scenarios/wide.ron", scenario("aim: 30, focus: 10"))
}

#[test]
fn a_change_is_measured_in_pairs_and_names_a_trial_that_flipped() {
    let project = coin("aim: 30");
    let found = project.json("diff fight.ron --set params.bonus=5 --trials 20000 --json");
    assert_eq!(found["values"], json!([{"path": "params.bonus", "before": 0.0, "after": 5.0}]));
    let impact = &found["scenarios"][0];
    assert!(impact["verdict"] == "moved" && covers(&impact["teams"][0]["change"]["interval"], 0.05), "{impact}");
    let winner = |flags: &str| project.stdout(&format!("run fight.ron --trial {} {flags}", impact["flipped_trial"]));
    assert!(winner("").contains("B wins") && winner("--set params.bonus=5").contains("A wins"));
    assert_near(
        &project.json("diff fight.ron --set params.bonus=5 --exact --json")["scenarios"][0]["change"],
        0.05,
        1e-12,
    );
    assert_mentions(
        &project.fails("diff fight.ron --set params.bonus=5 --trials 20000 --fail-over 2%", 1),
        &["past the limit"],
    );
    project.stdout("diff fight.ron --set params.bonus=5 --trials 20000 --fail-over 8%");
}

#[test]
fn other_dice_with_the_same_odds_are_only_noise() {
    let project = coin("aim: 30");
    let found = project.json("diff fight.ron --set units.A.skip=1 --trials 5000 --fail-over 0 --json");
    assert_eq!(found["scenarios"][0]["verdict"], "noise");
    assert_eq!(
        project.json("diff fight.ron --set units.A.skip=1 --exact --json")["scenarios"][0]["verdict"],
        "unchanged"
    );
}

#[test]
fn two_folders_are_compared_and_the_same_rules_show_exactly_nothing() {
    let project = three_scenarios()
        .file("old/test/pack.ron", COIN_PACK)
        .file("old/test/damage.rhai", COIN_DAMAGE.replace('\n', "\r\n"));
    let found = project.json("diff --before old --trials 500 --json");
    assert_eq!((&found["values"], &found["scripts"], list(&found["scenarios"]).len()), (&json!([]), &json!([]), 3));
    let nothing = json!({"value": 0.0, "interval": [0.0, 0.0]});
    assert!(
        list(&found["scenarios"])
            .iter()
            .all(|impact| impact["flipped"] == 0 && impact["teams"][0]["change"] == nothing)
    );
    assert_mentions(&project.fails("diff --before scenarios", 1), &["no pack in"]);
    let project = project.file("other/renamed/pack.ron", COIN_PACK);
    assert_mentions(&project.fails("diff --before other", 1), &["no scenario uses a pack in other"]);
    assert_mentions(&project.fails("diff", 1), &["only one version"]);
}

#[test]
#[ignore = "needs git"]
fn a_git_revision_is_compared_with_the_working_tree() {
    let project = three_scenarios();
    let git = |line: &str| Command::new("git").args(line.split(' ')).current_dir(project.root()).output();
    git("init").expect("git is installed");
    git("add .").unwrap();
    assert!(
        git("-c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -m first")
            .unwrap()
            .status
            .success()
    );
    std::fs::write(project.root().join("rules/test/damage.rhai"), COIN_DAMAGE.replace("2 * attacker", "3 * attacker"))
        .unwrap();
    let status = || git("status --porcelain").unwrap().stdout;
    let (before, found) = (status(), project.json("diff --git HEAD --exact --json"));
    let ranked: Vec<_> = list(&found["scenarios"]).iter().map(|impact| &impact["scenario"]).collect();
    assert_eq!(ranked, ["scenarios/wide", "scenarios/small", "scenarios/sure"]);
    assert_near(&found["scenarios"][0]["change"], 0.1, 1e-12);
    assert_eq!(
        (&found["scripts"][0]["file"], &found["scripts"][0]["functions"]),
        (&json!("test/damage.rhai"), &json!(["damage"]))
    );
    let markdown = project.stdout("diff --git HEAD --exact --markdown");
    assert_mentions(
        &markdown,
        &["| scenarios/wide | A | 50.0% | 60.0% | +10.00 |", "```diff\n@@", "\n+    if chance("],
    );
    assert_mentions(&project.fails("diff --git nowhere", 1), &["git says"]);
    assert_eq!(status(), before);
}

#[test]
fn scenarios_that_a_change_cannot_touch_are_left_out() {
    let project =
        three_scenarios().file("scenarios/word.ron", r#"Words(rules: ["hangman"], secret: "ab", guesses: ["a"])"#);
    let project =
        project.file("scenarios/other.ron", r#"Battle(rules: "d20", units: [(from: Goblin), (from: Fighter)])"#);
    let output = project.run("diff --set params.bonus=1 --trials 99 --csv");
    assert_eq!((output.status, output.stdout.lines().count()), (0, 4));
    assert_mentions(&output.stderr, &["scenarios/other is left out: unknown param `bonus`"]);
    assert_mentions(&project.fails("diff --set params.bonnus=1", 1), &["error: unknown param"]);
}
