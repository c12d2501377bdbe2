//! Each answer is that of the command which comes with it.

use serde_json::{Value, json};

use super::Served;
use crate::project::{Project, assert_mentions};

fn by_command(served: &Served, answer: &Value) -> Value {
    served.project.json(&format!("{} --json", answer["command"].as_str().unwrap().strip_prefix("turnwright ").unwrap()))
}

fn each(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_figures_are_those_of_their_commands() {
    let served = Served::new(Project::empty());
    let set = ["params.venom_chance=0.2", "templates.Cindercub.atk=14", "types.Grass.Fire=1.1"];
    let setup = json!({"scenario": "poison", "set": set, "players": ["Cindercub=random"]});

    let sim = served.ask(json!({"sim": {"setup": setup, "trials": 300}}));
    assert_eq!(sim["summary"], by_command(&served, &sim));

    let range = json!({"path": "units.Nettlefang.hp", "low": 30, "high": 50, "step": 10});
    let curve = served.ask(json!({"curve": {"setup": setup, "range": range, "team": "Nettlefang", "trials": 50}}));
    assert_eq!(each(&curve["points"], "value"), [30.0, 40.0, 50.0]);
    assert_eq!(each(&curve["points"], "teams"), each(&by_command(&served, &curve)["cells"], "teams"));

    let roster = json!({"templates": ["Cindercub", "Nettlefang", "Mossling"], "with": ["hp=35"]});
    let matchups = served.ask(json!({"matchups": {"setup": setup, "roster": roster, "trials": 50}}));
    assert_eq!(matchups["matchups"], by_command(&served, &matchups));

    let working = served.ask(json!({"explain": {"setup": setup, "trial": 3, "moment": {"round": 1, "turn": 2}}}));
    assert_eq!(working["steps"], by_command(&served, &working)["steps"]);

    let words = served.ask(json!({"word_sim": {"scenario": "banana", "trials": 5}}));
    assert_eq!(words["summary"], by_command(&served, &words));
}

#[test]
fn a_replay_has_every_event_of_its_trial_and_the_board_after_each_step() {
    let served = Served::new(Project::empty());
    let replay = served.ask(json!({"fight": {"setup": {"scenario": "poison"}, "trial": 3}}));
    let scenes = replay["scenes"].as_array().unwrap();
    let events = scenes.iter().flat_map(|scene| scene["events"].as_array().unwrap()).map(|told| told[0].clone());
    let logged = served.project.stdout("run poison --trial 3 --json");
    assert!(events.eq(logged.lines().map(|line| serde_json::from_str::<Value>(line).unwrap())));
    let first_turn = scenes.iter().find(|scene| scene["moment"]["turn"] == 1).unwrap();
    assert_eq!(each(&first_turn["units"], "hp"), [40.0, 27.0]);
    assert_eq!(first_turn["units"][1]["effects"], json!(["poison (3 left)"]));
}

#[test]
fn a_cell_of_the_grid_is_a_fight_of_its_two_templates() {
    let served = Served::new(Project::empty());
    let roster = json!({"templates": ["Ashwing", "Mossling", "Shellback"], "with": ["hp=50"]});
    let set = ["templates.Ashwing.atk=26", "units.Nettlefang.hp=1"];
    let setup = json!({"scenario": "poison", "set": set, "pair": [["Ashwing", "Mossling"], roster]});
    let replay = served.ask(json!({"fight": {"setup": setup, "trial": 1}}));
    assert_mentions(&replay["scenes"].to_string(), &["Ashwing hits Mossling for 15 (advantage ×1.5), leaving 35/50"]);
}

#[test]
fn the_knobs_are_the_numbers_in_play_each_at_its_source() {
    let served = Served::new(Project::empty());
    let knobs = served.ask(json!({"outline": {"scenario": "poison"}}))["knobs"].take();
    let knob = |path: &str| {
        let found = knobs["numbers"].as_array().unwrap().iter().find(|knob| knob["path"] == path).unwrap();
        json!([found["value"], found["is_in_play"], found["file"]])
    };
    assert_eq!(knob("units.Nettlefang.hp"), json!([40.0, true, "built-in/poison.ron"]));
    assert_eq!(knob("templates.Nettlefang.atk"), json!([11.0, true, "built-in/monsters/units.ron"]));
    assert_eq!(knob("templates.Nettlefang.hp"), json!([26.0, false, "built-in/monsters/units.ron"]));
    assert_eq!(knob("types.Grass.Fire"), json!([1.0, true, null]));
    assert_eq!(knobs["players"], json!([["Nettlefang", "script"], ["Cindercub", "script"]]));
}

#[test]
fn a_saved_study_gives_the_cells_of_its_command() {
    let fields =
        r#"units: [(from: "Mossling"), (from: "Ashwing")], study: Sweep(vary: ["units.Mossling.hp=1,900"], trials: 5)"#;
    let served = Served::new(Project::new().battle(fields));
    assert_eq!(served.ask(json!({"outline": {"scenario": "fight.ron"}}))["has_study"], true);
    let study = served.ask(json!({"study": {"setup": {"scenario": "fight.ron"}}}));
    assert_eq!(study["sweep"]["cells"].as_array().unwrap()[..], each(&by_command(&served, &study)["cells"], "teams"));
}

#[test]
fn a_save_from_elsewhere_ends_a_watch_and_its_mistake_has_a_line() {
    let served = Served::new(Project::new().damage("1"));
    let stamp = served.ask(json!({"project": {}}))["stamp"].take();
    let sim = json!({"sim": {"setup": {"scenario": "fight.ron"}, "trials": 1}});
    assert_eq!(served.ask(sim.clone())["summary"]["rounds"]["mean"], 20.0);

    let broken = "fn damage(attacker, defender, move) {\nattacker.atak\n}";
    std::fs::write(served.project.root().join("rules/test/damage.rhai"), broken).unwrap();
    assert_ne!(served.call(&json!({"watch": stamp})), stamp);
    assert_mentions(&served.refusal(sim), &["atak", "rules/test/damage.rhai", r#""line":2"#]);
    let findings = served.ask(json!({"check": {"scenario": "fight.ron"}}))["findings"].take();
    assert_eq!(
        each(&findings, "message"),
        each(&served.project.run("check --json").stdout.parse::<Value>().unwrap()["findings"], "message")
    );
}
