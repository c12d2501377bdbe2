//! `tune --write` changes one number and no other byte, or else changes nothing.

use std::fs;

use super::workbook_files::xlsx;
use crate::project::{Project, assert_mentions};
use crate::random::{Random, cases};

const PACK: &str = r#"Pack(version: "1.0.0", hp_decimals: 0, stats: {
    "hp": (default: 1), "aim": (default: 100), "luck": (default: 0),
})"#;
/// Stands for the number that is tuned.
const AIM: char = '@';

/// A has one shot before B fells it, and so wins `aim` times in a hundred.
fn one_shot() -> Project {
    let project = Project::empty().rule("pack.ron", PACK).damage("if chance(attacker.aim / 100.0) { 1 } else { 0 }");
    project.battle("units: [(name: A, from: T), (name: B)]")
}

/// The command that finds `aim`, which is a multiple of 1/8 from 1 to 99.
fn tune(aim: f64) -> String {
    let range = format!("{}..{}:0.125", aim - 1.0, aim + 1.0);
    format!("tune fight.ron --vary templates.T.aim={range} --target A={aim}% --exact --tolerance 0.01% --write")
}

#[track_caller]
fn assert_writes(file: &str, before: &[u8], aim: f64, after: &[u8]) {
    let (project, shown) = (one_shot().rule(file, before), String::from_utf8_lossy(before));
    let output = project.run(&tune(aim));
    assert_eq!(output.status, 0, "{shown}\n{}", output.stderr);
    let written = fs::read(project.root().join("rules/test").join(file)).unwrap();
    assert!(written == after, "{shown}\nbecame\n{}", String::from_utf8_lossy(&written));
}

/// Line ends and an encoding.
fn way_to_save(random: &mut Random) -> impl Fn(&str) -> Vec<u8> + use<> {
    let ends = random.pick(&[["\n", "\n"], ["\r\n", "\r\n"], ["\r", "\r"], ["\r\n", "\n"]]);
    let encoding = random.below(5);
    move |text| {
        let lines = text.split('\n').enumerate();
        let text: String =
            lines.flat_map(|(place, line)| [if place > 0 { ends[place % 2] } else { "" }, line]).collect();
        let marked = format!("\u{FEFF}{text}");
        match encoding {
            0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            2 => marked.into(),
            _ => text.into(),
        }
    }
}

/// A table whose other cells have the old number, separators, quotes and line ends in them.
fn table(random: &mut Random, separator: char, mark: &str) -> String {
    let notes = ["", "10", "level 10; 1,5", "the \"big\" one, 10", "10\t10", "é 🐟\n10,10", "\"10\"", "2.5"];
    let mut columns = ["name", "aim", "luck", "notes", "#"];
    (0..4).for_each(|place| columns.swap(place, place + random.below(5 - place)));
    let mut names = vec!["U", "V 10"];
    names.insert(random.below(3), "T");
    let mut text =
        random.pick(&["", "Draft 10\n\n", "# 10;10,10\n"]).to_owned() + columns.join(&separator.to_string()).as_str();
    for name in names {
        text += random.pick(&["\n", "\n\n"]);
        for (place, column) in columns.iter().enumerate() {
            let cell = match *column {
                "name" => name.to_owned(),
                "aim" if name == "T" => AIM.into(),
                "aim" => "10".to_owned(),
                "luck" => format!("10{mark}5"),
                _ => random.pick(&notes).to_owned(),
            };
            let pad = random.pick(&["", "", " "]);
            text.extend((place > 0).then_some(separator));
            text += &match cell.contains([separator, '"', '\n']) || random.one_in(4) {
                true => format!("\"{pad}{}\"", cell.replace('"', "\"\"")),
                false => format!("{pad}{cell}{pad}"),
            };
        }
    }
    text + random.pick(&["", "\n"])
}

fn any_aim(random: &mut Random) -> f64 {
    (16 + random.below(760)) as f64 / 8.0
}

#[test]
fn in_any_table_only_the_number_changes_and_it_is_spelt_as_the_others_are() {
    for seed in 0..cases(8) {
        let mut random = Random::new(seed);
        let (separator, mark, aim) = (random.pick(&[',', ';', '\t']), random.pick(&[".", ","]), any_aim(&mut random));
        let (text, save) = (table(&mut random, separator, mark), way_to_save(&mut random));
        // Three decimals could be taken for thousands.
        let number = if (aim * 4.0).fract() == 0.0 { aim.to_string() } else { format!("{aim:.4}") }.replace('.', mark);
        let needs_quotes = number.contains(separator) && !text.contains("@\"");
        let cell = if text.contains(" @ ") { " @ " } else { "@" };
        let after = if needs_quotes { text.replace(cell, &format!("\"{cell}\"")) } else { text.clone() };
        let after = after.replace(AIM, &number);
        let file = if separator == '\t' && random.one_in(2) { "units.tsv" } else { "units.csv" };
        assert_writes(file, &save(&text.replace(AIM, "10")), aim, &save(&after));
    }
}

#[test]
fn in_any_ron_file_only_the_number_changes() {
    for seed in 0..cases(5) {
        let mut random = Random::new(seed);
        let field = random.pick(&["aim:~@", "Aim~:~Some(~@~)", "r#aim: @"]);
        let fields = random.pick(&["(luck:~10,~FIELD)", "Unit(~FIELD~,luck: 10,)"]).replace("FIELD", field);
        let entries = random.pick(&[r#"{~"T":~FIELDS,~"aim: 10": (aim: 10)}"#, r##"(U: {"aim":~10},~T: FIELDS~)"##]);
        let gaps = ["", " ", "\n", "\t", "/* aim: 10, é */", " // = 10 🐟\n", "/* /* 10 */ */"];
        let text = entries.replace("FIELDS", &fields);
        let text: String = text.split('~').flat_map(|part| [part, random.pick(&gaps)]).collect();
        let (old, aim) = (random.pick(&["10", "10.0", "1e1", "+10.", "0xA", "1_0"]), any_aim(&mut random));
        let save = way_to_save(&mut random);
        assert_writes("units.ron", &save(&text.replace(AIM, old)), aim, &save(&text.replace(AIM, &aim.to_string())));
    }
}

#[test]
fn a_cell_keeps_its_form_and_the_mark_that_others_rest_on() {
    for (text, old, aim, new) in [
        ("name,aim,notes\nT,@,a; b", "10", 12.5, "12.5"),
        ("name;aim;notes\nT;@;v1.5", "10", 12.5, "12,5"),
        ("name;aim;luck\nT;@;1.250", "10,5", 12.0, "12,0"),
        ("name,aim\nT,@", "1000 %", 12.5, "1250 %"),
        ("name,aim\nT,@", "×10", 12.5, "×12.5"),
        ("name,aim\nT,@", "1/2", 12.5, "12.5"),
    ] {
        assert_writes("units.csv", text.replace(AIM, old).as_bytes(), aim, text.replace(AIM, new).as_bytes());
    }
}

#[test]
fn nothing_is_written_if_more_than_the_number_would_change() {
    // The last row would no longer be a sum, and would become a unit.
    let text = "name,aim,luck\nT,10,1\nU,20,2\nBoth in total,30,3\n";
    let project = one_shot().rule("units.csv", text);
    let output = project.run(&tune(50.0));
    assert_mentions(&output.stderr, &["units.csv:2", "writing 50 here would change", "nothing was written"]);
    assert_eq!(
        (output.status, fs::read_to_string(project.root().join("rules/test/units.csv")).unwrap()),
        (1, text.into())
    );
}

#[test]
fn a_number_that_two_paths_lead_to_is_written_once() {
    let project = one_shot().rule("units.csv", "name,aim\nT,10\n");
    project.stdout(&tune(12.5).replace("templates.T.aim", "templates.T.aim,units.T.aim"));
    assert_eq!(fs::read_to_string(project.root().join("rules/test/units.csv")).unwrap(), "name,aim\nT,12.5\n");
}

#[test]
fn a_file_is_the_users_own_whatever_it_is_called() {
    let scenario = |aim: &str| format!("Battle(rules: [test], units: [(name: A, aim: {aim}), (name: B)])");
    for file in ["built-in.ron", "built-in/fight.ron", "--set.ron"] {
        let project = one_shot().file(file, scenario("10"));
        let line = tune(12.5).replace("fight.ron", "").replace("templates.T", "units.A");
        project.stdout(&format!("{line} -- {file}"));
        assert_eq!(fs::read_to_string(project.root().join(file)).unwrap(), scenario("12.5"));
    }
    let overridden = one_shot().rule("units.csv", "name,aim\nT,10");
    let overridden = overridden.battle(r#"set: ["templates.T.aim=5"], units: [(name: A, from: T), (name: B)]"#);
    assert_mentions(&overridden.run(&tune(12.5)).stderr, &["set by an override"]);
}

#[test]
fn a_workbook_is_left_alone_and_its_cell_is_named() {
    let bytes = xlsx(&[("Heroes", "Title\nname,luck,aim\nU,1,1\nT,10,10")]);
    let project = one_shot().rule("units.xlsx", &bytes);
    let output = project.run(&tune(12.5));
    assert_mentions(&output.stderr, &["put 12.5 in sheet `Heroes`, cell C4 of", "units.xlsx"]);
    assert_eq!((output.status, fs::read(project.root().join("rules/test/units.xlsx")).unwrap()), (1, bytes));
}
