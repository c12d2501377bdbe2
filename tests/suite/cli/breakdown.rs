//! `sim --breakdown`, `--csv` and `--report`.

use std::fs;

use serde_json::json;

use crate::format2::game::game;
use crate::project::{Project, assert_mentions, unit};
use crate::session::Session;

#[test]
fn a_breakdown_only_adds_to_the_json() {
    let (project, line) = (Project::new(), "sim fight.ron --error 5% --json");
    let mut with = project.json(&format!("{line} --breakdown"));
    let [rows, uptime, tallies, hp] =
        ["breakdown", "uptime", "tallies", "hp_by_round"].map(|key| with.as_object_mut().unwrap().remove(key).unwrap());
    assert_eq!(with, project.json(line));
    let first = json!({
        "unit": "A", "team": "A", "cause": "attack", "kind": "move",
        "uses": 5.0, "damage": 20.0, "friendly_damage": 0.0, "healing": 0.0, "overhealing": 0.0,
    });
    assert_eq!([&rows[0], &uptime, &tallies], [&first, &json!([]), &json!([])]);
    assert_eq!(hp["teams"][1], json!({"name": "B", "hp": [20.0, 15.5, 11.0, 6.5, 2.0, 0.0]}));

    let project = game("").damage("tally(\"blows\", 1); 5").duel(9, "", "");
    let printed = project.stdout("sim fight.ron --trials 1 --json --breakdown");
    assert_eq!(printed.matches("\"tallies\"").count(), 1);
    assert_mentions(&printed, &[r#""tallies":[{"name":"blows","mean":3.0}]"#]);
}

#[test]
fn shards_with_a_breakdown_merge_to_the_bytes_of_one_run_and_not_with_others() {
    let project = Project::empty();
    // With two trials, the first shard has none.
    for (trials, formats) in [(2, &["--json"][..]), (200, &["", "--json", "--csv"])] {
        let line = format!("sim poison --trials {trials} --breakdown");
        let files = project.shards(&line, 3);
        for format in formats {
            assert_eq!(project.stdout(&format!("merge {files} {format}")), project.stdout(&format!("{line} {format}")));
        }
    }
    project.stdout("merge 1.json 2.json 3.json --report merged.html");
    assert_mentions(&fs::read_to_string(project.root().join("merged.html")).unwrap(), &["poison on Cindercub"]);

    project.shards("sim poison --trials 200", 1);
    assert_mentions(&project.run("merge 1.json --report a.html").stderr, &["these shards have none", "`--breakdown`"]);
    let plain = project.stdout("sim poison --trials 200 --shard 1/3");
    let mixed = project.file("1.json", plain).run("merge 1.json 2.json 3.json");
    assert_eq!(mixed.status, 1);
    assert_mentions(&mixed.stderr, &["1.json and 2.json differ in their use of `--breakdown`"]);
}

#[test]
fn names_stay_text_in_the_csv_the_page_and_the_terminal() {
    let project = Project::new().units(&[unit("=1+1", 10.0, 5.0, 2, ""), unit("<b>\u{1b}[1m", 10.0, 1.0, 1, "")]);
    let csv = project.stdout("sim fight.ron --trials 2 --csv --report out.html");
    let head = "team,unit,is_summon,cause,kind,uses,damage,friendly_damage,healing,overhealing\n";
    assert!(csv.starts_with(&format!("{head}'=1+1,'=1+1,false,attack,move,2,10,0,0,0\n")), "{csv}");
    let page = fs::read_to_string(project.root().join("out.html")).unwrap();
    assert_mentions(&page, &["&lt;b&gt;", "mean HP after each round", "damage per battle"]);
    let text = project.stdout("sim fight.ron --trials 2 --breakdown");
    assert!(!page.contains("<b>\\u") && [csv, page, text].iter().all(|output| !output.contains('\u{1b}')));
}

#[test]
fn without_a_breakdown_the_csv_has_the_rates_and_the_spreads() {
    let csv = Project::new().stdout("sim fight.ron --trials 4 --csv");
    let head = "team,unit,quantity,mean,low,high,variance,min,p5,p50,p95,max\nA,,win_rate,1,0.51";
    assert_mentions(&csv, &[head, "\n,,rounds,5,,,0,5,5,5,5,5\n", "\nA,A,damage_per_battle,20,,,0,20,20,20,20,20\n"]);
}

#[test]
fn a_save_brings_new_rows_and_a_new_page() {
    let mut project = Project::new().damage("10");
    let mut session = Session::piped(project.command("sim fight.ron --trials 20 --watch --csv --report out.html"));
    assert_mentions(&session.until("Watching for a save"), &["A,A,false,attack,move,2,20,0,0,0"]);
    project = project.damage("5");
    assert_mentions(&session.until("Watching for a save"), &["A,A,false,attack,move,4,20,0,0,0"]);
    assert_mentions(&fs::read_to_string(project.root().join("out.html")).unwrap(), &["A fight lasts 4 rounds"]);
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let project = Project::empty();
    for flag in ["--breakdown", "--csv", "--report out.html"] {
        let output = project.run(&format!("sim hangman {flag}"));
        assert_eq!(output.status, 1);
        assert_mentions(&output.stderr, &[flag.split(' ').next().unwrap(), "is only for battles"]);
    }
    for flags in ["--csv --json", "--shard 1/2 --csv", "--shard 1/2 --report out.html"] {
        assert_eq!(project.run(&format!("sim duel {flags}")).status, 2, "{flags}");
    }
}
