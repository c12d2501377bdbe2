//! The files of format 1, as people and spreadsheets save and type them.

use super::formats::{gate, text};
use crate::project::{Project, assert_mentions};

const FILES: [&str; 9] = [
    "scenarios/gate.ron",
    "rules/keep/pack.ron",
    "rules/keep/types.ron",
    "rules/keep/units.ron",
    "rules/keep/formulas.rhai",
    "rules/keep/effects/bleeding.rhai",
    "rules/keep_extra/units.csv",
    "rules/keep_extra/types.csv",
    "rules/keep_extra/moves.csv",
];
const SCENARIO: &str = FILES[0];
const PACK: &str = FILES[1];
const UNITS: &str = FILES[6];
const CHART: &str = FILES[7];

fn with(project: Project, file: &str, contents: impl AsRef<[u8]>) -> Project {
    project.file(if file == SCENARIO { "fight.ron" } else { file }, contents)
}

fn edited(file: &str, from: &str, to: &str) -> Project {
    assert!(text(file).contains(from), "{file} has no `{from}`");
    with(gate(), file, text(file).replace(from, to))
}

#[test]
fn every_encoding_and_line_end_gives_the_same_battle_and_the_same_hash() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{FEFF}{}\r\n\r\n", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let expected = gate().play();
    for save in ways {
        assert_eq!(FILES.iter().fold(gate(), |project, file| with(project, file, save(&text(file)))).play(), expected);
    }
}

#[test]
fn other_ways_of_typing_give_the_same_battle() {
    let expected = gate().play();
    for (file, from, to) in [
        (SCENARIO, "Battle(\n    format: 1,\n    rules:", "battle(Format: 1.0, RULES:"),
        (SCENARIO, "units:", "Units:"),
        (SCENARIO, "(name: \"bleeding\", rounds: 2,", "(Name: Bleeding, Rounds: 2.0,"),
        (SCENARIO, "might: 8", "Might: +8e0"),
        (SCENARIO, "seed: 11", "seed: 011"),
        (PACK, "Pack(", "PACK("),
        (PACK, "hp_decimals: 1", "HP_Decimals: 1.0"),
        (PACK, "(default: 1)", "(Default: 1.)"),
        (PACK, "0.25", ".25"),
        (UNITS, "62.5", "６２．５"),
        (UNITS, "\n", &format!("{}\n", ",".repeat(16_000))),
        (UNITS, "moves\nBoar,62.5,9,1,Hide,gore", "moves,Remarks\nBoar,62.5,9,1,Hide,gore,checked"),
        (CHART, "Shade\nSteel,1,,0.75", "Shade,Description\nSteel,1,,0.75,\"cuts, mostly\""),
    ] {
        assert_eq!(edited(file, from, to).play(), expected, "{file}: {from}");
    }
}

#[test]
fn what_is_unclear_has_its_line_and_its_cause() {
    for (file, from, to, parts) in [
        (SCENARIO, "seed: 11,", "seed: 11, Seed: 12,", ["fight.ron:4", "`Seed` is given twice"]),
        (SCENARIO, "might: 8", "might = 8", ["fight.ron:15", "(name: value"]),
        (SCENARIO, "might: 8", "might: 1,000", ["fight.ron:15", "no thousands separators"]),
        (SCENARIO, "\"Wisp\"", "'Wisp'", ["fight.ron:16", "double quotes"]),
        (SCENARIO, "seed: 11,", "seed: 11, # lucky", ["fight.ron:4", "starts with //"]),
        (SCENARIO, "seed: 11,", "seed: 11;", ["fight.ron:4", "put a comma"]),
        (UNITS, "Boar", "Boar\0", ["units.csv:2", "control character"]),
        (
            UNITS,
            "moves\nBoar,62.5,9,1,Hide,gore",
            "moves,Owner\nBoar,62.5,9,1,Hide,gore,Ann",
            ["units.csv:1", "ignore: [\"Owner\"]"],
        ),
        (CHART, "\nSteel", "\n\"Steel\nplate\"", ["types.csv:2", "line break"]),
        (CHART, "\nSteel,1,,0.75\nShade", "\n,1,,0.75\n", ["types.csv:2", "where an attacker's name should be"]),
    ] {
        assert_mentions(&edited(file, from, to).refusal(), &parts);
    }
}

#[test]
fn a_mistake_far_along_a_line_is_quoted_in_part_with_its_true_column() {
    let refusal = edited(SCENARIO, "    seed: 11,", &format!("/*{}*/sede: 11,", "é".repeat(50_000))).refusal();
    assert_mentions(&refusal, &["fight.ron:4:50005", "*/sede: 11,", "did you mean `seed`?"]);
    assert!(refusal.len() < 1000, "{refusal}");
}
