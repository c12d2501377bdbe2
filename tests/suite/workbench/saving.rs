//! Drafts and edits reach their files, and nothing else there is lost.

use serde_json::{Value, json};

use super::Served;
use crate::project::{Project, assert_mentions};

const UNITS: &str = "\u{feff}name;hp;ATK;def;spd\r\nRat;20;7,5;1;3\r\nBat;10;9;0;8\r\n";
const FIGHT: &str = "// Vermin.\r\nBattle(\r\n    rules: [\"test\"],\r\n    units: [(from: \"Rat\", hp: 25), (from: \"Bat\")],\r\n)\r\n";

fn vermin() -> Served {
    Served::new(Project::new().rule("units.csv", UNITS).file("fight.ron", FIGHT))
}

fn save(scenario: &str, numbers: &[(&str, f64, f64)], players: &[&str], is_local: bool) -> Value {
    let numbers: Value =
        numbers.iter().map(|(path, was, value)| json!({"path": path, "was": was, "value": value})).collect();
    json!({"save": {"scenario": scenario, "numbers": numbers, "players": players, "is_local": is_local}})
}

#[test]
fn each_change_goes_to_the_file_that_it_came_from() {
    let served = vermin();
    let numbers = [("templates.Rat.atk", 7.5, 8.25), ("units.Rat.hp", 25.0, 30.0)];
    assert_eq!(
        served.ask(save("fight.ron", &numbers, &["Bat=random"], false)),
        json!(["fight.ron", "rules/test/units.csv"])
    );
    assert_eq!(served.read("rules/test/units.csv"), UNITS.replace("7,5", "8,25"));
    let with_player = FIGHT.replace("    rules", "    players: [\"Bat=random\"],\r\n    rules");
    assert_eq!(served.read("fight.ron"), with_player.replace("25", "30"));
}

#[test]
fn a_draft_can_stay_in_its_scenario_and_is_changed_there_afterwards() {
    let served = vermin();
    served.ask(save("fight.ron", &[("params.venom_chance", 0.3, 0.5)], &[], true));
    served.ask(save("fight.ron", &[("params.venom_chance", 0.5, 0.6)], &[], false));
    assert_eq!(
        served.read("fight.ron"),
        FIGHT.replace("    rules", "    set: [\"params.venom_chance=0.6\"],\r\n    rules")
    );
}

#[test]
fn a_draft_that_cannot_be_saved_whole_writes_nothing() {
    let served = vermin();
    for (other, why) in [
        (("units.Rat.hp", 24.0, 30.0), "has changed in its file"),
        (("units.Rat.hp", 25.0, -1.0), "above 0"),
        (("params.venom_chance", 0.3, 0.5), "built in"),
    ] {
        let draft = save("fight.ron", &[("templates.Bat.atk", 9.0, 5.0), other], &["Bat=random"], false);
        assert_mentions(&served.refusal(draft), &[why]);
        assert_eq!([served.read("rules/test/units.csv"), served.read("fight.ron")], [UNITS, FIGHT]);
    }
}

#[test]
fn a_built_in_game_is_copied_out_once_and_plays_the_same() {
    let served = Served::new(Project::empty());
    let before = served.project.stdout("run critical");
    assert_eq!(served.ask(json!({"copy_out": {"scenario": "critical"}}))["scenario"], "scenarios/critical.ron");
    assert_eq!(served.project.stdout("run critical"), before);
    served.ask(save("scenarios/critical.ron", &[("params.venom_chance", 0.3, 0.5)], &[], false));
    // Another game on the same pack leaves that as it is.
    assert_eq!(served.ask(json!({"copy_out": {"scenario": "poison"}}))["files"], json!(["scenarios/poison.ron"]));
    assert_mentions(&served.read("rules/monsters/pack.ron"), &[r#""venom_chance": 0.5,"#]);
}

#[test]
fn a_scenario_that_was_saved_with_a_slip_can_be_mended() {
    let (served, good) = (vermin(), FIGHT.replace('\r', ""));
    let bad = good.replace("Battle", "Batle");
    served.ask(json!({"write": {"file": "fight.ron", "base": good, "text": bad}}));
    served.ask(json!({"write": {"file": "fight.ron", "base": bad, "text": good}}));
    assert_eq!(served.read("fight.ron"), FIGHT);
}

#[test]
fn a_number_in_a_workbook_is_left_to_be_typed_there() {
    let manifest =
        r#"workbook: "game.xlsx", tables: {"units": (sheet: "Monsters")}, move_stats: {"power": (default: 1)}"#;
    let project = Project::new().pack("test", manifest).rule("game.xlsx", include_bytes!("../../workbooks/game.xlsx"));
    let served = Served::new(project.units(&[r#"(from: "Eel")"#.into(), r#"(from: "Ashwing")"#.into()]));
    let refusal = served.refusal(save("fight.ron", &[("templates.Eel.atk", 4.5, 6.0)], &[], false));
    assert_mentions(&refusal, &["put 6 in sheet `Monsters`, cell C4 of rules/test/game.xlsx"]);
}

#[test]
fn two_edits_of_one_file_are_both_kept() {
    let (served, file) = (vermin(), "rules/test/units.csv");
    let base = served.ask(json!({"read": {"file": file}}))["text"].as_str().unwrap().to_owned();
    assert_eq!(base, UNITS[3..].replace('\r', ""));
    let write = |text: String| served.ask(json!({"write": {"file": file, "base": base, "text": text}}));

    std::fs::write(served.project.root().join(file), UNITS.replace("Bat;10", "Bat;11")).unwrap();
    assert_eq!(write(base.replace("name;", "Name;"))["is_written"], true);
    let merged = UNITS.replace("Bat;10", "Bat;11").replace("name;", "Name;");
    assert_eq!(served.read(file), merged);

    let clash = write(base.replace("Bat;10", "Bat;12"));
    assert_eq!((&clash["is_written"], served.read(file)), (&json!(false), merged));
    assert_mentions(
        clash["text"].as_str().unwrap(),
        &["<<<<<<< ours\nBat;12;9;0;8\n=======\nBat;11;9;0;8\n>>>>>>> theirs"],
    );
}
