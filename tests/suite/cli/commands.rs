//! `check`, `eval`, `rules` and `new`.

use serde_json::{Value, json};

use crate::project::{A, B, Project, assert_mentions};

#[test]
fn check_reports_every_mistake_in_one_go() {
    let project = Project::new()
        .damage("let x = attacker.akt;\nlet y = params.venom_chanse;\nrol(1, 2) + 7 / 2")
        .effect("broken", "fn on_hit(unit, hit) {")
        .effect("slow", "fn on_hit(unit, hit) { try { unit.heal(1); } catch {} }\nfn on_round_ned(unit) {}")
        .rule("units.ron", "{\"X\": (akt: 1,\ntype: Fier)}")
        .units(&[A.replace(')', ", moves: [embr],\neffects: [broken, posion])"), B.into()]);
    let output = project.run("check --json");
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let place = |finding: &Value| {
        format!("{}:{}", finding["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap(), finding["line"])
    };
    let places = |severity: &str| {
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["severity"] == severity)
            .map(place)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        places("error"),
        "fight.ron:1 fight.ron:2 damage.rhai:2 damage.rhai:3 damage.rhai:4 broken.rhai:1 slow.rhai:2 units.ron:1 units.ron:2"
    );
    assert_eq!((output.status, places("warning").as_str()), (1, "damage.rhai:4 slow.rhai:1"));
    assert_eq!(project.run("run fight").stderr.matches("error: ").count(), 9);
}

#[test]
fn check_takes_a_scenario_a_pack_a_file_in_one_or_a_folder() {
    let project = Project::new().damage("attacker.akt").file("assets/level.ron", "Level(size: 3)");
    for path in ["", ".", "fight.ron", "rules", "rules/test", "rules/test/", "rules/test/damage.rhai", "test"] {
        let output = project.run(&format!("check {path}"));
        assert_eq!((output.status, output.stderr.matches("error: ").count()), (1, 1), "{path}: {}", output.stderr);
        assert_mentions(&output.stderr, &["damage.rhai:2"]);
    }
    assert_eq!([Project::empty().run("check").status, project.run("check missing.ron").status], [1, 1]);
}

#[test]
fn check_passes_warnings_unless_strict_and_runs_nothing() {
    let project =
        Project::new().damage("if 7 / 2 > 0 { throw 1; } 1").file("rules/data/pack.ron", "Pack(version: \"1.0.0\")");
    assert_eq!(project.stdout("check"), "Checked 2 packs and 1 scenario: 0 errors, 1 warning.\n");
    assert_eq!([project.run("check --strict").status, project.run("run duel --rules rules --mod data").status], [1, 0]);
    assert_mentions(&project.run("eval data damage A B").stderr, &["unknown unit"]);
    assert_mentions(
        &project.file("fight.ron", "Battle(rules: [data], units: [(name: A, hp: 1), (name: B, hp: 1)])").refusal(),
        &["no pack defines the formula `damage`"],
    );
}

#[cfg(feature = "native")]
#[test]
#[ignore = "slow"]
fn everything_shipped_passes_a_strict_check() {
    let output = Project::empty().command("check --strict").current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn eval_gives_exact_odds_on_both_engines() {
    let project = Project::new().damage("if chance(0.25) { 0 } else { roll(1, 2) + roll_best(1, 2, 2) }");
    for engine in ["auto", "interpreter"] {
        let found = project.json(&format!("eval fight damage A B --json --engine {engine}"));
        // The better of two is 2 three times in four.
        let expected = [(0.0, 0.25), (2.0, 0.09375), (3.0, 0.375), (4.0, 0.28125)]
            .map(|(value, probability)| json!({"value": value, "probability": probability}));
        assert_eq!(
            [&found["outcomes"], &found["mean"], &found["samples"]],
            [&json!(expected), &json!(2.4375), &Value::Null]
        );
    }
}

#[test]
fn eval_takes_templates_moves_overrides_and_other_formulas() {
    let project = Project::new();
    for (line, value) in [
        ("fight damage A B", json!(4.5)),
        ("fight damage a Puddlefin --move vine --set units.A.atk=14", json!(6.0)),
        ("monsters initiative Ashwing", json!(15.0)),
        ("monsters choose_target Ashwing Mossling", json!("Mossling")),
        ("fight choose_target B", json!("A")),
        ("cooldown choose_move Mage", json!("fireball")),
    ] {
        assert_eq!(project.json(&format!("eval {line} --json"))["value"], value, "{line}");
    }
    for (line, fix) in [
        ("damge A B", "did you mean `damage`?"),
        ("damage A", "takes 2 units"),
        ("damage A Mosling", "did you mean `Mossling`?"),
        ("damage A B --move vien", "did you mean `vine`?"),
    ] {
        assert_mentions(&project.run(&format!("eval fight {line}")).stderr, &[fix]);
    }
}

#[test]
fn eval_samples_a_continuous_draw_and_says_so() {
    let project = Project::new().damage("uniform(2, 4)");
    let found = project.json("eval fight damage A B --json");
    assert!((found["mean"].as_f64().unwrap() - 3.0).abs() < 0.01 && found["samples"] == 100_000);
    assert_mentions(&project.stdout("eval fight damage A B"), &["From 100,000 samples"]);
}

#[test]
fn rules_shows_where_each_value_came_from() {
    let project = Project::new().rule("units.csv", "name,atk\n\nAshwing,20").effect("poison", "");
    let found = project.json("rules fight --set params.venom_chance=0.5 --json");
    let origin = |path: &str| {
        let entry = found["values"].as_array().unwrap().iter().find(|entry| entry["path"] == path).unwrap();
        format!("{} {}:{}", entry["value"], entry["file"].as_str().unwrap().replace('\\', "/"), entry["line"])
    };
    assert_eq!(origin("units.Ashwing.atk"), "20.0 rules/test/units.csv:3");
    assert_eq!(origin("units.Ashwing.hp"), "22.0 built-in/monsters/units.ron:4");
    assert_eq!(origin("params.venom_chance"), "0.5 --set:1");
    assert_eq!(origin("effects.poison"), "\"\" rules/test/effects/poison.rhai:1");
}

#[test]
fn what_new_writes_works_and_its_next_step_does() {
    for line in ["new 'my game'", "new .", "new extra --mod", "new --copy d20", "new mine --copy monsters"] {
        let project = Project::empty();
        let report = project.stdout(line);
        project.stdout(report.split_once("Next: turnwright ").unwrap().1);
        project.stdout("check --strict");
    }
}

#[test]
fn a_copied_pack_takes_the_built_in_ones_place() {
    let project = Project::empty();
    let hash = |project: &Project| project.json("sim duel --trials 1 --json")["rules_hash"].clone();
    let built_in = hash(&project);
    project.stdout("new --copy monsters");
    assert_eq!(hash(&project), built_in);
    let project = project.file("rules/monsters/damage.rhai", "fn damage(a, d, m) { 7 }");
    assert_eq!(project.json("eval duel damage A B --json")["value"], 7.0);
}

#[test]
fn new_overwrites_nothing() {
    let project = Project::empty().file("scenarios/extra.ron", "mine");
    for line in ["new extra --mod", "new ../out --mod", "new --copy nothing"] {
        assert_eq!(project.run(line).status, 1, "{line}");
    }
    assert!(
        !project.root().join("rules").exists()
            && std::fs::read_to_string(project.root().join("scenarios/extra.ron")).unwrap() == "mine"
    );
}
