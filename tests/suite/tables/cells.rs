//! The ways in which a cell gives a number.

use super::{UNITS, eel_and_newt};
use crate::project::assert_mentions;

#[test]
fn fractions_percentages_and_multipliers_are_numbers_in_every_table() {
    let forms = [
        ("3/4", 0.75),
        (" 1 1/2", 1.5),
        ("¾", 0.75),
        ("2½", 2.5),
        ("⅛", 0.125),
        ("1⁄4", 0.25),
        ("1/3", 1.0 / 3.0),
        ("12.3%", 0.123),
        ("\"12,5 %\"", 0.125),
        ("250%", 2.5),
        ("3x", 3.0),
        ("×1.25", 1.25),
        ("1/4×", 0.25),
    ];
    for (form, number) in forms {
        let in_chart = eel_and_newt("").rule("units.csv", UNITS).rule("types.csv", format!(",Fire\nWater,{form}"));
        assert_eq!(in_chart.play().numbers("damage", "Newt", "amount"), [4.0 * number], "{form}");
        let in_units = eel_and_newt("").rule("units.csv", UNITS.replace("80,6", &format!("80,{form}")));
        assert_eq!(in_units.play().numbers("damage", "Eel", "amount"), [number], "{form}");
    }
}

#[test]
fn what_only_looks_like_a_fraction_is_refused() {
    for (form, reason) in [
        ("1/0", "not a number"),
        ("1/2/2025", "into a date"),
        ("01/02", "into a date"),
        ("1/2025", "into a date"),
        ("Feb-01", "into a date"),
        ("%", "not a number"),
        ("x", "not a number"),
        ("1e999%", "not a number"),
    ] {
        let project = eel_and_newt("").rule("units.csv", UNITS.replace("80,6", &format!("80,{form}")));
        assert_mentions(&project.refusal(), &["units.csv:3", reason]);
    }
}

#[test]
fn a_percentage_for_a_stat_that_goes_up_to_100_is_pointed_out() {
    let with_most = |most: u32| {
        let project = eel_and_newt(&format!("stats: {{\"aim\": (default: 0, max: {most})}}"));
        project.rule("units.csv", "name,from,aim\nEel,Ashwing,95%\nNewt,Ashwing,").warnings()
    };
    assert_mentions(&with_most(100), &["units.csv:2", "`95%` is read as a share of 1"]);
    assert_eq!(with_most(1), "");
}

#[test]
fn a_table_in_an_old_encoding_is_told_what_a_spreadsheet_calls_the_right_one() {
    let project = eel_and_newt("").rule("units.csv", b"name,hp\nEel,1\nNa\xEFade,2\n");
    assert_mentions(&project.refusal(), &["units.csv:3", "\"CSV UTF-8\"", "workbook"]);
}

#[test]
fn a_row_that_is_short_of_cells_is_pointed_out() {
    let with_units = |units: &str| eel_and_newt("").rule("units.csv", units);
    let chart = with_units(UNITS).rule("types.csv", ";Grass;Fire;Water\nGrass;1;2;\nWater;3;2\n");
    assert_mentions(&chart.warnings(), &["types.csv:3", "1 cell short", "`Water`"]);
    assert!(!chart.warnings().contains("types.csv:2"));
    assert_eq!(chart.blows(), "Eel>Newt:8 Newt>Eel:6");
    assert_mentions(&with_units(&UNITS.replace(",Fire", "")).warnings(), &["units.csv:3", "nothing for `type`"]);
    assert_eq!(with_units(&UNITS.replace("type", "type,notes")).warnings(), "");
}
