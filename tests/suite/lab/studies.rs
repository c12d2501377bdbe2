use serde_json::json;

use super::{assert_near, coin, covers, list, number};
use crate::project::{Project, assert_mentions, unit};

#[test]
fn three_types_make_a_cycle_and_a_weakling_ranks_last() {
    let template =
        |name: &str, kind: &str, hp: u32| format!("\"{name}\": (hp: {hp}, atk: 8, def: 0, spd: 1, type: {kind}),");
    let templates = [
        template("F", "Fire", 24),
        template("W", "Water", 24),
        template("G", "Grass", 24),
        template("Weak", "Fire", 1),
    ];
    let project = Project::new().rule("units.ron", format!("{{{}}}", templates.concat()));
    let found = project.json("matchups test --templates F,W,G,Weak --trials 100 --json");
    assert_eq!(found["cycles"], json!([["F", "G", "W"]]));
    assert_eq!([&found["matrix"][0][2]["win_rate"]["value"], &found["matrix"][2][0]["win_rate"]["value"]], [1.0, 0.0]);
    assert_eq!(
        (&found["ranking"][3]["name"], &found["ranking"][3]["loses_to"]),
        (&json!("Weak"), &json!(["F", "W", "G"]))
    );
    assert_near(&found["ranking"][0]["win_rate"]["value"], 2.0 / 3.0, 1e-12);
    assert_mentions(&project.fails("matchups test --templates F", 1), &["two entrants"]);
}

#[test]
fn going_first_is_shared_out() {
    let found = coin("").json("matchups fight.ron --trials 100 --json");
    assert_eq!(
        (&found["matrix"][0][1]["win_rate"]["value"], &found["matrix"][0][1]["beats"]),
        (&json!(0.5), &json!(false))
    );
    // Each now hits half of the time, so the first to act wins 2 in 3.
    let found = coin("").json("matchups fight.ron --with aim=50 --json");
    assert_near(&found["matrix"][0][1]["win_rate"]["value"], 0.5, 0.02);
}

#[test]
fn weights_are_the_slopes_of_the_formula() {
    let found = coin("aim: 30, focus: 5, charm: 9").json("weights fight.ron --trials 20000 --json");
    let weights = list(&found["weights"]);
    assert_eq!(weights.iter().map(|weight| &weight["stat"]).collect::<Vec<_>>(), ["focus", "aim", "charm"]);
    for (weight, truth) in weights.iter().zip([0.02, 0.01, 0.0]) {
        assert_near(&weight["win_rate"]["value"], truth, truth / 4.0);
    }
    // Runs on other seeds would need an interval of ±0.0096.
    assert!(number(&weights[1]["win_rate"]["interval"][1]) - number(&weights[1]["win_rate"]["interval"][0]) < 0.004);
    let capped = &coin("aim: 100").json("weights fight.ron --step 10 --trials 20000 --json")["weights"][0];
    assert_eq!(capped["to"], 90.0);
    assert_near(&capped["win_rate"]["value"], 0.01, 0.001);
}

#[test]
fn a_chance_is_weighed_per_hundredth() {
    let pack = super::COIN_PACK.replace(r#""charm": (default: 0, min: 0)"#, r#""charm": (default: 1, min: 0, max: 1)"#);
    let project = coin("charm: 0.8").rule("pack.ron", pack).damage("if chance(attacker.charm) { 1 } else { 0 }");
    let weight = &project.json("weights fight.ron --trials 20000 --json")["weights"][0];
    assert_eq!(weight["per"], 0.01);
    assert_near(&weight["win_rate"]["value"], 0.01, 0.003);
}

#[test]
fn the_points_behind_a_level_can_be_weighed() {
    let found = Project::empty().json("weights arena --trials 2000 --json");
    let stats = |found: &serde_json::Value| {
        let mut names: Vec<_> = list(&found["weights"]).iter().map(|weight| weight["stat"].to_string()).collect();
        names.sort();
        names.join(" ").replace('"', "")
    };
    assert_eq!(stats(&found), "accuracy damage health");
    assert_eq!(stats(&Project::empty().json("weights arena --stats level --trials 9 --json")), "level");
    assert!(
        list(&found["weights"])
            .iter()
            .all(|weight| weight["from"] == 20.0 && number(&weight["win_rate"]["interval"][0]) > 0.0)
    );
}

#[test]
fn builds_are_ranked_and_trials_go_where_there_is_doubt() {
    let line =
        "builds fight.ron --stats aim,focus,charm --budget 40 --step 4 --vary units.B.charm=1..2 --trials 5000 --json";
    let found = coin("").json(line);
    let builds = list(&found["builds"]);
    // Ten steps among three stats: 12 choose 2.
    assert_eq!(builds.len(), 66);
    assert_eq!(builds[0]["points"], json!({"aim": 0.0, "focus": 40.0, "charm": 0.0}));
    assert_eq!(builds[65]["points"], json!({"aim": 0.0, "focus": 0.0, "charm": 40.0}));
    assert_eq!((&builds[65]["loses_to_all"], &builds[65]["beaten_by"]), (&json!(true), &builds[0]["points"]));
    assert_eq!((&builds[0]["loses_to_all"], &builds[0]["beaten_by"]), (&json!(false), &json!(null)));
    let truth =
        |build: &serde_json::Value| (number(&build["points"]["aim"]) + 2.0 * number(&build["points"]["focus"])) / 100.0;
    builds.iter().for_each(|build| assert_near(&build["win_rate"]["value"], truth(build), 0.1));
    assert!(builds[..5].iter().any(|build| covers(&build["win_rate"]["interval"], truth(build))));
    assert!(number(&builds[3]["trials"]) > number(&builds[33]["trials"]));
    assert!(number(&found["battles"]) < number(&found["battles_without_racing"]) / 2.5);
    let confirmed: Vec<usize> = (0..66).filter(|&place| builds[place]["confirmed"] == true).collect();
    assert_eq!(confirmed, [0, 1, 2, 3, 4, 61, 62, 63, 64, 65]);
    assert_eq!(coin("").json(&format!("{line} --threads 5")), found);
}

#[test]
fn budgets_that_cannot_be_spent_are_refused() {
    for (flags, message) in [
        ("--stats aim,focus --budget 7 --step 2", "cannot be spent"),
        ("--stats aim,aim", "named twice"),
        ("--stats aim", "two stats"),
        ("--stats aim,focus,charm,skip --budget 1e19", "at most 1,000,000,000 steps"),
    ] {
        assert_mentions(&coin("").fails(&format!("builds fight.ron {flags}"), 1), &[message]);
    }
}

#[test]
fn a_plot_calls_any_function_with_no_battle() {
    let project = coin("aim: 25")
        .rule("curves.rhai", "fn scaled(x, y) { x * y + params.bonus }\nfn die(sides) { roll(1, sides) }");
    let plot = project.json("plot test scaled 1..3 10 --vary params.bonus=0,5 --json");
    assert_eq!(
        list(&plot["points"]).iter().map(|point| number(&point["value"])).collect::<Vec<_>>(),
        [10.0, 20.0, 30.0, 15.0, 25.0, 35.0]
    );
    let six = &project.json("plot test die 5..6 --json")["points"][1];
    assert_near(&six["variance"], 35.0 / 12.0, 1e-12);
    assert_near(
        &project.json("plot fight.ron damage A B --vary units.A.focus=0..5:5 --json")["points"][1]["value"],
        0.35,
        1e-12,
    );
    assert_eq!(project.json("plot fight.ron A.max_hp --vary units.A.hp=3..4 --json")["points"][1]["value"], 4.0);
    assert_mentions(&project.fails("plot test scaled 1..3", 1), &["curves.rhai:1", "has 2 parameters"]);
    assert_mentions(&project.fails("plot test scald 1..3", 1), &["did you mean `scaled`"]);
    assert_mentions(&project.fails("plot test die 0..3", 1), &["curves.rhai:2", "with sides=0"]);
    assert_mentions(&project.fails("plot test die 3", 1), &["no number varies"]);
}

#[test]
fn units_shows_the_stats_that_a_unit_fights_with() {
    let units = [unit("A", 30.0, 5.0, 2, "effects: [axe, (name: rage, stacks: 1)]"), unit("B", 30.0, 1.0, 1, "")];
    let project = Project::new()
        .effect("axe", "const ADD_STATS = #{ atk: 6 };")
        .effect("rage", "const MULTIPLY_STATS = #{ atk: 1.5 }; fn on_enter(unit) { unit.enemies[0].max_hp = 24; }")
        .units(&units);
    let found = project.json("units fight.ron --json");
    assert_eq!(found["units"][0]["stats"]["atk"], 10.0);
    // (10 + 6) × 1.5, which hits for 12.
    assert_eq!(found["units"][0]["with_effects"], json!({"atk": 24.0}));
    assert_eq!(found["units"][1]["with_effects"], json!({"hp": 24.0}));
    assert_mentions(&project.stdout("units fight.ron"), &["With starting effects", "A fells B in 2 hits"]);
    assert_mentions(&project.stdout("units fight.ron --csv"), &["hp with effects,atk with effects\n", ",30,24\n"]);
}
