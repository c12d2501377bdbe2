use std::fs;

use serde_json::{Value, json};

use super::{assert_near, coin, list, number};
use crate::project::{Project, assert_mentions};

#[test]
#[ignore = "slow"]
fn the_true_rate_is_within_half_a_point_and_fresh_seeds_confirm_it() {
    let found = coin("").json("tune fight.ron --vary units.A.aim=0..100 --target A=0.613 --json");
    assert_near(&found["value"], 61.3, 0.5);
    assert_near(&found["win_rate"], 0.613, 0.005);
    assert_eq!((&found["seed"], &found["fits"][0]["seed"]), (&json!(1), &json!(2)));
    for seed in 1..=crate::random::cases(1) {
        let line =
            format!("tune fight.ron --vary units.A.aim=0..100 --target B=27% --tolerance 2% --seed {seed} --json");
        assert_near(&coin("").json(&line)["value"], 73.0, 2.0);
    }
}

#[test]
fn a_step_is_kept_to() {
    let found = coin("").json("tune fight.ron --vary units.A.aim=1..100:3 --target A=42.8% --exact --json");
    assert_eq!(found["value"], 43.0);
    assert_near(&found["win_rate"], 0.43, 1e-12);
}

#[test]
fn a_length_can_be_the_target() {
    // Both hit with the same p, so a fight lasts 1 / (1 − (1 − p)²) rounds: 2 at p = 1 − √½.
    let line = "tune fight.ron --vary units.A.aim,units.B.aim=5..100 --target rounds=2 --json";
    assert_near(&coin("").json(&format!("{line} --exact --tolerance 0.0001"))["value"], 29.2893, 0.002);
    assert_near(&coin("").json(line)["value"], 29.29, 0.95);
}

fn missed(project: &Project, flags: &str) -> (Value, Vec<f64>, String) {
    let output = project.run(&format!("tune fight.ron {flags} --json"));
    let found: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((output.status, &found["value"]), (1, &Value::Null));
    let nearest = list(&found["fits"][0]["nearest"]).iter().map(|reading| number(&reading["value"])).collect();
    (found["fits"][0]["miss"].clone(), nearest, output.stderr)
}

#[test]
fn a_target_out_of_reach_or_in_a_jump_fails_with_the_nearest_values() {
    let (miss, nearest, said) = missed(&coin(""), "--vary units.A.aim=10..30 --target A=60%");
    assert_eq!((miss, nearest), (json!("out_of_reach"), vec![10.0, 30.0]));
    assert_mentions(&said, &["out of reach", "30 gives"]);
    let (miss, nearest, said) = missed(&Project::new(), "--vary units.A.hp=1..20:1 --target A=60%");
    assert_eq!((miss, nearest), (json!("inside_jump"), vec![6.0, 7.0]));
    assert_mentions(&said, &["6 gives 0.0%", "7 gives 100.0%"]);
    let (_, nearest, _) = missed(&Project::new(), "--vary units.A.hp=1..20 --target A=60% --exact");
    assert!(nearest[0] < 6.005 && 6.004 < nearest[0] && nearest[1] - nearest[0] < 1e-4, "{nearest:?}");
    assert_mentions(&coin("").fails("tune fight.ron --vary units.A.aim=1..9 --target A=60", 2), &["60%"]);
    assert_mentions(
        &coin("").fails("tune fight.ron --vary units.A.aim=1..9 --target A=6% --tolerance 1", 1),
        &["as 1%"],
    );
}

#[test]
fn a_curve_is_fitted_along_a_sweep() {
    let line =
        "tune fight.ron --vary units.A.aim=0..100:1 --along units.A.focus=0..10:5 --target A=90%..50% --exact --json";
    let fits = coin("").json(line)["fits"].clone();
    assert_eq!(list(&fits).iter().map(|fit| number(&fit["value"])).collect::<Vec<_>>(), [90.0, 60.0, 30.0]);
}

#[test]
fn writing_changes_only_the_number() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let scenario = "// é 10\r\nBattle(rules: [\"test\"],\r\n  units: [(name: \"A\", aim:   AIM /* 10 */), (name: \"B\", hp: 1)])\r\n";
    let by_template = |file: &str, text: &str| (file.to_owned(), text.to_owned(), "templates.T.aim");
    let files = [
        ("fight.ron".to_owned(), scenario.to_owned(), "units.A.aim"),
        by_template("rules/test/units.ron", "\u{FEFF}{\n\t\"T\": (aim: AIM), // 10\n}"),
        by_template("rules/test/units.csv", "name,aim,charm\r\nT,AIM,10\r\n"),
        by_template("rules/test/units.csv", "Title\nname;charm;aim\nT;10,5;AIM"),
    ];
    for (file, text, path) in files {
        for encode in [&(|text: &str| text.as_bytes().to_vec()) as &dyn Fn(&str) -> Vec<u8>, &|text| {
            utf16(text.trim_start_matches('\u{FEFF}'))
        }] {
            let project = coin("from: \"T\"").file(&file, encode(&text.replace("AIM", "10")));
            project.stdout(&format!("tune fight.ron --vary {path}=0..100:12.5 --target A=62.5% --exact --write"));
            let expected = text.replace("AIM", if text.contains(';') { "62,5" } else { "62.5" });
            assert_eq!(fs::read(project.root().join(&file)).unwrap(), encode(&expected), "{text}");
            assert_near(&project.json("odds fight.ron --json")["teams"][0]["probability"], 0.625, 1e-12);
        }
    }
}

#[test]
fn a_value_that_is_in_no_file_of_the_user_is_not_written() {
    for (line, message) in [
        ("fight.ron --vary units.A.focus=0..50 --target A=50%", "no `focus` of its own"),
        ("fight.ron --vary units.A.aim=0..99 --set units.A.aim=3 --target A=50%", "set by an override"),
        ("poison --vary params.venom_chance=0..1 --target Nettlefang=50%", "built in"),
        ("fight.ron --vary units.A.aim=0..9 --target A=50%", "out of reach"),
    ] {
        let project = coin("aim: 1");
        let before = fs::read(project.scenario_path()).unwrap();
        assert_mentions(&project.fails(&format!("tune {line} --write"), 1), &[message]);
        assert_eq!(fs::read(project.scenario_path()).unwrap(), before);
    }
}
