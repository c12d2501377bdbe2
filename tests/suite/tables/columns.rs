//! Columns that are not called what the pack calls them.

use turnwright::Engine;

use super::{UNITS, eel_and_newt};
use crate::project::assert_mentions;

const PUBLISHED: &str = "No.,Monster,Type 2,Type 1,HP,Attack,Defence,Speed,Habitat,Move1,Move2\n\
                         7,Eel,Grass,Water,90,4,0,2,River,splash,vine\n\
                         8,Newt,,Fire,80,6,1,1,Pond,,\n";

#[test]
fn a_published_table_loads_unedited() {
    let manifest = r#"tables: {"units": (
        rename: {"Monster": "name", "attack": "atk", "Defence": "def", "Speed": "spd"}, ignore: ["No.", "Habitat"],
    )}"#;
    let plain = "name,type,hp,atk,def,spd,moves\nEel,Water/Grass,90,4,0,2,splash/vine\nNewt,Fire,80,6,1,1,\n";
    let project = eel_and_newt(manifest).rule("units.csv", PUBLISHED);
    assert_eq!(project.rules_hash(), eel_and_newt("").rule("units.csv", plain).rules_hash());
    assert_eq!(project.warnings(), "");
}

#[test]
fn each_unknown_column_gets_one_error_however_many_rows_there_are() {
    let rows: String = (0..300).map(|row| format!("9,U{row},,Fire,1,1,1,1,Cave,,\n")).collect();
    let project = eel_and_newt("").rule("units.csv", PUBLISHED.replace("Monster", "Name") + rows.as_str());
    let error = project.load(Engine::Interpreter).err().unwrap();
    let messages: Vec<&str> = error.diagnostics().iter().map(|found| found.message()).collect();
    assert_eq!(messages, ["No.", "Attack", "Defence", "Speed", "Habitat"].map(|it| format!("unknown column `{it}`")));
    let advice = [r#"(rename: {"Attack": "atk"})"#, r#"{"Speed": "spd"}"#, r#"(ignore: ["Habitat"])"#, "pack.ron"];
    assert_mentions(&error.to_string(), &advice);
}

#[test]
fn a_column_may_be_empty_or_be_for_a_later_packs_stat_and_a_stat_keeps_its_numbered_name() {
    let units = "name,from,move2,luck,spare\nEel,Ashwing,3,5,\nNewt,Ashwing,4,6,\n";
    let project = eel_and_newt(r#"stats: {"move2": (default: 0)}"#)
        .rule("units.csv", units)
        .damage("attacker.move2 + attacker.luck")
        .pack("later", r#"stats: {"luck": (default: 0)}"#)
        .with_mod("later");
    assert_eq!(project.play().numbers("damage", "Newt", "amount"), [8.0]);
}

#[test]
fn a_mistake_in_what_the_pack_says_of_a_table_is_shown_there() {
    let with = |tables: &str| eel_and_newt(&format!("tables: {{{tables}}}")).rule("units.csv", UNITS);
    assert_mentions(&with(r#""unit": ()"#).refusal(), &["pack.ron:1", "did you mean `units`?"]);
    assert_mentions(&with(r#""units": (rows: Defenders)"#).refusal(), &["pack.ron:1", "unknown field `rows`"]);
    assert_mentions(&with(r#""units": (rename: {"def": "deff"})"#).refusal(), &["pack.ron:1", "did you mean `def`?"]);
    assert_mentions(&with(r#""units": (rename: {"def": "atk"})"#).refusal(), &["units.csv:1", "given twice"]);
    assert_mentions(&with(r#""units": (ignore: ["tpye"])"#).warnings(), &["pack.ron:1", "did you mean `type`?"]);
    assert_mentions(&with(r#""moves": (ignore: ["x"])"#).warnings(), &["pack.ron:1", "no effect"]);
}
