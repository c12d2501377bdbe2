//! `turnwright explain`

use serde_json::Value;

use crate::project::{Project, assert_mentions, some_shipped_battles, stem, unit};

/// The steps of some kinds, each as `text = value @file:line`.
fn steps(project: &Project, line: &str, kinds: &[&str]) -> Vec<String> {
    let tell = |step: &Value| {
        let value = step["value"].as_str().map(|value| format!(" = {value}")).unwrap_or_default();
        let place = step["file"]
            .as_str()
            .map(|file| format!(" @{}:{}", file.rsplit(['/', '\\']).next().unwrap(), step["line"]))
            .unwrap_or_default();
        format!("{}{value}{place}", step["text"].as_str().unwrap())
    };
    let explanation = project.json(&format!("explain {line} --json"));
    explanation["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| kinds.iter().any(|kind| step["kind"] == *kind))
        .map(tell)
        .collect()
}

#[test]
fn why_four_and_a_half() {
    let expected = [
        "A.atk = 10 @damage.rhai:2",
        "B.def = 4 @damage.rhai:2",
        "let base = 3 @damage.rhai:2",
        "effectiveness(Fire, B) = 1.5 @damage.rhai:3",
        "Fire against Grass = 1.5 @types.ron:3",
        "A hits B for 4.5 (advantage ×1.5), leaving 15.5/20",
    ];
    assert_eq!(steps(&Project::empty(), "duel", &["read", "variable", "call", "chart", "event"]), expected);
    assert_mentions(
        &Project::empty().stdout("explain duel"),
        &["damage(A, B, attack) = 4.5", "monsters/damage.rhai:1 (monsters)"],
    );
}

#[test]
fn each_mod_each_draw_and_each_param_has_its_place() {
    let found = steps(
        &Project::empty(),
        "reported_fight --set params.crit_multiplier=2 --round 1",
        &["function", "variable", "call", "param"],
    )
    .join("\n");
    let expected = [
        "damage(Ivy, Ash, splash) = 12 @damage.rhai:1\ndamage(Ivy, Ash, splash) = 6 ",
        "roll(85, 100) = 100 @damage.rhai:2",
        "chance(0.0625) = true @damage.rhai:3",
        "params.crit_multiplier = 2 @--set:1\namount = 12 @damage.rhai:5",
        "on_round_end(Ash) @poison.rhai:1",
    ];
    assert_mentions(&found, &expected);
}

#[test]
fn only_the_effects_that_changed_the_amount_say_so() {
    let project = Project::new()
        .effect("idle", "fn damage_dealt(unit, hit) { hit.amount }")
        .effect("tough", "\nfn damage_taken(unit, hit) { hit.amount - 1 }");
    let project =
        project.units(&[unit("A", 9.0, 4.0, 2, "effects: [idle]"), unit("B", 9.0, 1.0, 1, "effects: [tough]")]);
    assert_eq!(
        steps(&project, "fight --turn 3", &["turn", "effect"]),
        ["Turn 3, in round 2: A", "tough changes the amount from 4 to 3 @tough.rhai:2"]
    );
}

#[test]
fn variables_are_shown_wherever_they_are_set_and_nothing_else_changes() {
    let body = "let a = { let b = [1, 2]; b[1] };\nfor i in 0..2 { a += i; }\nswitch a { 3 => a = 5, _ => { a = 0; } }\nlet t = `${{ let c = a; c }};`;\n[a].map(|x| { let y = x + 1; y })[0]";
    let found = steps(&Project::new().damage(body), "fight", &["variable", "event"]);
    let values: Vec<&str> = found.iter().map(|step| step.split(" @").next().unwrap()).collect();
    assert_eq!(
        values,
        [
            "let b = [1, 2]",
            "let a = 2",
            "a = 2",
            "a = 3",
            "let c = 5",
            "let t = 5;",
            "let y = 6",
            "A hits B for 6 (advantage ×1.5), leaving 14/20"
        ]
    );
}

#[test]
fn it_explains_the_battle_that_run_plays() {
    let nowhere = Project::empty();
    for path in some_shipped_battles() {
        let name = stem(&path);
        let log = nowhere.stdout(&format!("run {name} --trial 5")).split_whitespace().collect::<Vec<_>>().join(" ");
        let round = log.split_once("Round 1").unwrap().1;
        for event in steps(&nowhere, &format!("{name} --trial 5 --round 1"), &["event"]).iter().skip(1) {
            assert_mentions(round, &[event.split(", leaving").next().unwrap()]);
        }
    }
}

#[test]
fn a_turn_that_fails_shows_its_working_and_one_that_never_comes_says_so() {
    let failed = Project::new().damage("let x = 2;\nx - 3").run("explain fight");
    assert!(failed.status == 1 && failed.stdout.contains("let x = 2") && failed.stderr.contains("cannot be negative"));
    for flag in ["--turn 10", "--round 6"] {
        assert_mentions(&Project::new().run(&format!("explain fight {flag}")).stderr, &["only 9 turns, in 5 rounds"]);
    }
}
