//! Sums and headings among a table's rows, and units that are only called so.

use super::{UNITS, eel_and_newt};
use crate::project::{Project, assert_mentions};

fn with_rows(manifest: &str, rows: &str) -> Project {
    eel_and_newt(manifest).rule("units.csv", format!("{UNITS}{rows}"))
}

#[test]
fn a_row_that_sums_up_others_is_skipped() {
    let expected = with_rows("", "").rules_hash();
    for rows in [
        "Total,170,10,1,3,",
        "GRAND TOTAL:,170,10,1,3,",
        "Sum,170,10,,,",
        "Pond total,170,10,1,3,",
        "Average,85,5,0.5,1.5,#DIV/0!",
        "Mean,85,5,1,2,",
        "Subtotal,170,10,1,3,\nTotal,170,10,1,3,\nAvg,85,5,0.5,1.5,",
        "name,hp,atk,def,spd,type",
    ] {
        let project = with_rows("", rows);
        assert_eq!((project.rules_hash(), project.warnings()), (expected.clone(), String::new()), "{rows}");
    }
    for stale in ["Grand Total,200,30,4,9,", "Average,70,3,9,9,", "Sum,170,,,,"] {
        assert_eq!(with_rows("", stale).rules_hash(), expected);
        assert_mentions(&with_rows("", stale).warnings(), &["units.csv:4", "is skipped", "keep: ["]);
    }
}

#[test]
fn a_unit_may_have_the_name_of_a_sum() {
    for (manifest, name, rest) in [
        ("", "Average", "85,5,0.5,1.5,Fire"),
        ("", "Total", "33,5,7,9,Grass"),
        ("", "Average Joe", "85,5,0.5,1.5,"),
        ("", "Total War", "400,5,1,3,"),
        ("", "Mean", "12,5,1,7,"),
        (r#"tables: {"units": (keep: ["average"])}"#, "Average", "85,5,0.5,1.5,"),
    ] {
        let units = [format!("(from: {name:?}, spd: 99, type: Water)"), "(from: Eel)".into()];
        let project = with_rows(manifest, &format!("{name},{rest}")).rounds(1, &units);
        assert_eq!((project.play().hp("Eel"), project.warnings()), (vec![85.0], String::new()), "{name}");
    }
    let untyped = "name,hp,atk,def,spd\nEel,10,1,1,1\nAverage,20,2,2,2\nNewt,30,3,3,3\n";
    let between =
        eel_and_newt("").rule("units.csv", untyped).rounds(1, &["(from: Average)".into(), "(from: Eel)".into()]);
    assert_eq!(between.blows(), "Average>Eel:2 Eel>Average:1");
}

#[test]
fn a_move_or_a_type_may_have_one_too() {
    let units = ["(from: Eel, moves: [\"Total Recall\"], type: Mean)".into(), "(from: Newt)".into()];
    let project = with_rows("", "")
        .rule("moves.csv", "name,power\nJab,1\nHook,2\nTotal Recall,3")
        .rule("types.csv", ",Fire,Mean\nWater,2,1\nGrass,2,1\nMean,2,1")
        .rounds(1, &units);
    assert_eq!((project.play().hp("Newt"), project.warnings()), (vec![69.0], String::new()));
}

#[test]
fn a_pack_can_skip_any_row() {
    let project = with_rows(r#"tables: {"units": (skip: ["Draft"])}"#, "Draft,?,?,?,?,?");
    assert_eq!(project.rules_hash(), with_rows("", "").rules_hash());
}

#[test]
fn a_row_with_only_a_name_can_still_be_built_on() {
    let units = ["(from: Blank, hp: 9, atk: 7, def: 0, spd: 9)".into(), "(from: Eel)".into()];
    assert_eq!(with_rows("", "Blank,,,,,").rounds(1, &units).blows(), "Blank>Eel:7 Eel>Blank:4");
}

#[cfg(feature = "cli")]
#[test]
fn headings_and_sums_are_no_entrants_and_check_names_them() {
    let table = "name,hp,atk\nRiver,,\nEel,9,4\nPike,7,5\nSubtotal,16,9\nPond,,\nNewt,8,3\nSubtotal,8,3\nTotal,24,12\n";
    let project = Project::empty()
        .rule("pack.ron", r#"Pack(version: "1.0.0", stats: {"hp": (), "atk": ()})"#)
        .damage("attacker.atk")
        .rule("units.csv", table)
        .battle("units: [(name: A, from: Eel), (name: B, from: Newt)]");
    assert_eq!(project.json("matchups test --trials 2 --json")["entrants"], serde_json::json!(["Eel", "Pike", "Newt"]));
    let swept = project.json("sweep fight.ron --vary units.A.from=* --trials 2 --json");
    assert_eq!(swept["cells"].as_array().unwrap().len(), 3);
    let checked = project.json("check --json");
    let findings = checked["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["message"].as_str().unwrap().contains("is skipped")));
    assert_eq!(findings.iter().map(|finding| finding["line"].as_u64().unwrap()).collect::<Vec<_>>(), [2, 5, 6, 8, 9]);
    assert_eq!(project.run("run fight.ron").stderr, "");
}
