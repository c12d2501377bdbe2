//! The paths of format 2, in `--set`, `--vary`, `tune --write` and `diff`.

use std::fs;

use serde_json::json;

use super::{newer, shown, with_teams};
use crate::project::{Project, assert_mentions};

fn game() -> Project {
    let project = newer("").rule("effects.csv", "name,atk\nsword,3").rule("moves.csv", "name,status\nsting,none");
    with_teams(project.rule("tables/growth.csv", "level;hp;title\n1,5;20;Page\n12;64,5;Knight\n"), "potions: 3,")
}

#[test]
fn each_new_path_can_be_set() {
    let project = game();
    for (change, path, value) in [
        ("teams.red.potions=5", "teams.Red.potions", json!(5.0)),
        ("teams.Red.banner=lion", "teams.Red.banner", json!("lion")),
        ("teams.Red.units.atk=9", "units.C.atk", json!(9.0)),
        ("teams.Red.units.atk=9", "units.B.atk", json!(2.0)),
        ("teams.Red.units.type=Fire", "units.A.type", json!("Fire")),
        ("tables.growth.12.0.hp=70", "tables.growth.12.hp", json!(70.0)),
        ("tables.growth.1.5.title=Squire", "tables.growth.1.5.title", json!("Squire")),
        ("effects.sword.max_hp=4", "effects.sword.max_hp", json!(4.0)),
        ("units.A.flying=true", "units.A.flying", json!("true")),
        ("units.A.stance=3", "units.A.stance", json!("3")),
        ("moves.sting.status=poison", "moves.sting.status", json!("poison")),
        ("moves.sting.target=Ally", "moves.sting.target", json!("Ally")),
    ] {
        assert_eq!(shown(&project, &format!("--set {change}"), path), value, "{change}");
    }
}

#[test]
fn a_wrong_path_or_value_is_refused() {
    let project = game();
    for (change, status, reason) in [
        ("teams.Rde.potions=1", 1, "did you mean `Red`?"),
        ("teams.Red.potion=1", 1, "did you mean `potions`?"),
        ("tables.growht.12.hp=1", 1, "did you mean `growth`?"),
        ("tables.growth.99.hp=1", 1, "unknown row `99`"),
        ("tables.growth.12.mp=1", 1, "unknown column `mp`"),
        ("effects.swrod.atk=1", 1, "did you mean `sword`?"),
        ("effects.sword.hp=1", 1, "write `max_hp`"),
        ("units.A.flying=maybe", 1, "false, true"),
        ("units.A.hp=lots", 2, "not a number"),
        ("units.A.atk=lots", 2, "not a number"),
        ("teams.Red.potions=lots", 2, "not a number"),
        ("tables.growth.12.hp=lots", 2, "not a number"),
    ] {
        let output = project.run(&format!("run fight.ron --set {change}"));
        assert_mentions(&output.stderr, &[reason]);
        assert_eq!(output.status, status, "{change}");
    }
    assert_mentions(&Project::new().set("teams.A.units.hp=1").refusal(), &["`format: 2`"]);
}

#[test]
fn a_sweep_varies_words() {
    let output =
        game().run("sweep fight.ron --trials 2 --vary units.A.stance=calm,angry --vary units.A.flying=true,false");
    assert_mentions(&output.stdout, &["calm", "angry", "false"]);
}

#[test]
fn tune_writes_to_every_unit_of_a_team() {
    let project = game().damage("attacker.atk * uniform(0.0, 1.0)");
    let output =
        project.run("tune fight.ron --vary teams.Red.units.atk=0.1..4 --target Red=50% --tolerance 10% --write");
    let written = fs::read_to_string(project.scenario_path()).unwrap();
    assert_eq!(written.matches("atk: 2,").count(), 1, "{written}{}", output.stderr);
}

#[test]
fn diff_shows_rows_of_effects_and_of_tables() {
    let project = game().pack("later", "format: 2").file("rules/later/effects.csv", "name,atk\nsword,4");
    let project = project.file("rules/later/tables/growth.csv", "level,hp\n12,1");
    let output = project.run("diff fight.ron --mod later --trials 2");
    assert_mentions(&output.stdout, &["effects.sword.atk", "tables.growth.12.hp"]);
}

#[test]
fn tune_writes_a_cell_as_its_table_writes_numbers() {
    let project = game().damage("attacker.atk * uniform(0.0, 1.0)");
    let paths = "teams.Red.units.atk,tables.growth.12.hp,effects.sword.atk";
    project.stdout(&format!("tune fight.ron --vary {paths}=0.1..4 --target Red=50% --tolerance 10% --write"));
    let value = shown(&project, "", "units.A.atk");
    let table = fs::read_to_string(project.root().join("rules/test/tables/growth.csv")).unwrap();
    assert_mentions(&table, &[&format!("12;{}", value.to_string().replace('.', ","))]);
    assert_eq!(shown(&project, "", "effects.sword.atk"), value);
}

#[test]
fn a_saved_study_keeps_what_the_scenario_says_of_its_teams() {
    let project = with_teams(newer(""), "potions: 3, banner: lion, replacements: [C],");
    let scenario = fs::read_to_string(project.scenario_path()).unwrap().replace("teams:", "ties: Random, teams:");
    for (project, parts) in [
        (
            project.file("fight.ron", scenario),
            &["potions: 3, banner: lion", "replacements: [\"C\"]", "ties: Random"][..],
        ),
        (newer(""), &["(name: \"A\", potions: 0, units: ["]),
    ] {
        project.stdout("sweep fight.ron --trials 2 --vary units.A.hp=1,2 --save saved.ron");
        assert_mentions(&fs::read_to_string(project.root().join("saved.ron")).unwrap(), parts);
        project.stdout("run saved.ron");
    }
}
