//! Names with commas in them, in paths and in lists that commas also join.

use serde_json::json;

use crate::project::{Project, assert_mentions, unit};

fn project() -> Project {
    let templates = "name,from,atk\n\"Rat, giant\",Ashwing,50\nRat,Ashwing,1\n";
    Project::new()
        .rule("units.csv", templates)
        .units(&[unit("Dr. Vex, the Bold", 10.0, 1.0, 2, ""), "(name: \"Guard, unit\", from: \"Rat, giant\")".into()])
}

#[test]
fn a_unit_can_be_set() {
    let both = project().set("units.Dr. Vex, the Bold.hp,units.Guard, unit.hp=77").set("templates.Rat, giant.atk=6");
    let log = both.play();
    assert_eq!((log.hp("Dr. Vex, the Bold")[0], log.hp("Guard, unit")[0]), (74.0, 76.0));
    let misspelt = "units.A.hp,unit.B.hp=1".parse::<turnwright::Override>().unwrap_err();
    assert_mentions(&misspelt.to_string(), &["cannot start with `unit`"]);
}

#[test]
fn a_unit_can_be_varied_and_a_template_can_be_listed() {
    let line = "sweep fight.ron --trials 2 --vary 'units.Dr. Vex, the Bold.atk,units.Dr. Vex, the Bold.hp=20,200' \
                --vary 'units.Guard, unit.from=Rat, giant,Rat'";
    let cells = project().json(&format!("{line} --json"))["cells"].clone();
    let first = json!({"units.Dr. Vex, the Bold.atk": 20.0, "units.Dr. Vex, the Bold.hp": 20.0, "units.Guard, unit.from": "Rat, giant"});
    assert_eq!(cells[0]["values"], first);
    let wins: Vec<_> = cells.as_array().unwrap().iter().map(|cell| cell["teams"][0]["wins"].clone()).collect();
    assert_eq!(wins, [0, 2, 2, 2]);
    assert_mentions(&project().stdout(line), &["Rat, giant"]);
}
