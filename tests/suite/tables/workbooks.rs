//! Tables in workbooks and in TSV. LibreOffice saved the files in `tests/workbooks`.

use std::fs;
use std::path::Path;

use turnwright::{Engine, Options, Reloader};

use super::workbook_files::{ods, xlsx, xlsx_of_xml, xlsx_rows, zipped};
use super::{UNITS, eel_and_newt};
use crate::project::{Project, assert_mentions};
use crate::random::{Random, cases};

fn saved(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/workbooks").join(name)).unwrap()
}

fn in_csv() -> Project {
    eel_and_newt("").rule("units.csv", UNITS)
}

#[test]
fn every_kind_of_file_gives_the_rules_that_csv_does() {
    let titled = format!("Spring balance\n\n{UNITS}");
    for (file, bytes) in [
        ("units.tsv", UNITS.replace(',', "\t").into()),
        ("units.xlsx", xlsx(&[("Sheet1", &titled)])),
        ("Units.XLSX", xlsx(&[("Cover", "Our game"), ("Empty", ""), ("Monsters", UNITS)])),
        ("units.xlsx", xlsx(&[("Old", "name,hp\nEel,1"), (" UNITS", UNITS)])),
        ("units.ods", ods(&titled, "")),
    ] {
        let project = eel_and_newt("").rule(file, bytes);
        assert_eq!((project.rules_hash(), project.warnings()), (in_csv().rules_hash(), String::new()), "{file}");
    }
}

/// `game` has a cover sheet, formulas across sheets, comments, merged labels, formats and a row of sums.
#[test]
fn one_workbook_holds_all_of_a_packs_tables_and_a_formula_gives_its_saved_value() {
    let newt = ["(from: Eel)".into(), "(from: Newt, def: 0)".into()];
    let exported = eel_and_newt("")
        .rounds(1, &newt)
        .rule("types.csv", ",Fire,Water\nFire,0.5,0.25\nWater,2,\n")
        .rule("units.csv", "name,hp,atk,def,spd,type,moves\nEel,1250,4.5,0,2,Water,jet\nNewt,80,6,,1,Fire/Grass,\n")
        .rule("moves.csv", "name,type,power\njet,Water,0.125\n");
    for file in ["game.xlsx", "game.ods"] {
        let manifest = format!(r#"workbook: "data/{file}", tables: {{"units": (sheet: "Monsters")}}"#);
        let project = eel_and_newt(&manifest).rule(&format!("data/{file}"), saved(file)).rounds(1, &newt);
        assert_eq!(project.blows(), "Eel>Newt:9.125 Newt>Eel:1.5");
        assert_eq!((project.rules_hash(), project.warnings()), (exported.rules_hash(), String::new()));
    }
}

#[test]
fn an_error_names_the_sheet_and_the_cell() {
    for kind in ["xlsx", "ods"] {
        let project = eel_and_newt("").rule(&format!("units.{kind}"), saved(&format!("mistakes.{kind}")));
        let error = project.load(Engine::Interpreter).err().unwrap();
        let found: Vec<_> = error.diagnostics().iter().map(|it| (it.location().unwrap().1, it.message())).collect();
        let expected = [
            (4, "this cell shows the error #DIV/0! (sheet `Draft 2`, cell C4)"),
            (4, "this cell holds a date or a time (sheet `Draft 2`, cell D4)"),
            (6, "`lots` is not a number (sheet `Draft 2`, cell C6)"),
            (6, "this cell shows the error #N/A (sheet `Draft 2`, cell E6)"),
        ];
        assert_eq!(found, expected, "{kind}");
    }
    let wide = format!("{}name,hp\n{0}Eel,-1", ",".repeat(26));
    assert_mentions(&eel_and_newt("").rule("units.xlsx", xlsx(&[("S", &wide)])).refusal(), &["above 0", "cell AB2"]);
    let unsaved = UNITS.replace("80", "=B2-10");
    for (file, bytes) in [("units.xlsx", xlsx(&[("Data", &unsaved)])), ("units.ods", ods(&unsaved, ""))] {
        assert_mentions(&eel_and_newt("").rule(file, bytes).refusal(), &["no saved value (sheet `Data`, cell B3)"]);
    }
}

#[test]
fn a_file_beside_a_csv_or_a_ron_is_not_even_opened() {
    for (file, warning) in [
        ("units.xlsx", "units.xlsx is ignored, because"),
        ("units.ods", "units.ods is ignored, because"),
        ("units.tsv", "units.tsv is ignored, because"),
        ("unit.xlsx", "did you mean `units.xlsx`?"),
        ("moves.xls", "save it as .xlsx"),
        ("design.ods", "workbook: \"design.ods\""),
    ] {
        let project = in_csv().rule(file, b"\xFF not a table");
        assert_eq!(project.rules_hash(), in_csv().rules_hash());
        assert_mentions(&project.warnings(), &[warning]);
    }
    let in_ron = Project::new().rule("types.ron", "{}").rule("types.xlsx", xlsx(&[("S", ",Grass\nFire,9")]));
    assert_eq!(in_ron.play(), Project::new().play());
    let named = in_csv().pack("test", "workbook: \"all.xlsx\"").rule("all.xlsx", xlsx(&[("units", "name,hp\nEel,1")]));
    assert_eq!(named.rules_hash(), in_csv().rules_hash());
    assert_mentions(&named.warnings(), &["the sheet `units` of", "is ignored"]);
}

#[test]
fn a_workbook_or_a_sheet_that_is_in_doubt_is_pointed_out() {
    let with = |manifest: &str, sheets: &[(&str, &str)]| eel_and_newt(manifest).rule("all.xlsx", xlsx(sheets));
    assert_mentions(&with("workbook: \"al.xlsx\"", &[]).refusal(), &["pack.ron:1", "did you mean `all.xlsx`?"]);
    assert_mentions(&with("workbook: \"../all.xlsx\"", &[]).refusal(), &["inside the pack's folder"]);
    let named = "workbook: \"all.xlsx\"";
    assert_mentions(&with(named, &[("Beasts", UNITS)]).refusal(), &["pack.ron:1", "(sheet: \"Beasts\")"]);
    assert_mentions(&with(named, &[("Units", UNITS), ("Move", "")]).warnings(), &["`Move` is not used"]);
    let chosen = format!("{named}, tables: {{\"units\": (sheet: \"Beast\")}}");
    assert_mentions(&with(&chosen, &[("Beasts", UNITS)]).refusal(), &["did you mean `Beasts`?"]);
    let two = eel_and_newt("").rule("units.xlsx", xlsx(&[("New", UNITS), ("Old", "name,hp\nEel,1")]));
    assert_mentions(&two.warnings(), &["`New`", "`Old` is not"]);
}

#[test]
fn a_damaged_workbook_is_refused_or_read_and_never_crashes() {
    for bytes in [Vec::new(), UNITS.into(), zipped(&[("a.txt".into(), "a".into())]), saved("game.xlsx")[..900].into()] {
        assert_mentions(&eel_and_newt("").rule("units.xlsx", bytes).refusal(), &["cannot be read as a workbook"]);
    }
    for seed in 0..cases(10) {
        let mut random = Random::new(seed);
        let mut archive =
            zip::ZipArchive::new(std::io::Cursor::new(saved(random.pick(&["game.xlsx", "game.ods"])))).unwrap();
        let mut parts = Vec::new();
        for index in 0..archive.len() {
            let mut part = archive.by_index(index).unwrap();
            let (name, text) =
                (part.name().unwrap().to_string(), std::io::read_to_string(&mut part).unwrap_or_default());
            let mut pieces: Vec<&str> = text.split('"').collect();
            for _ in 0..random.below(4) {
                let place = random.below(pieces.len()) | 1;
                let value = random.pick(&["", "0", "-1", "4294967295", "XFD1048576", "A0", "e", "s", "<"]);
                pieces.get_mut(place).into_iter().for_each(|piece| *piece = value);
            }
            parts.push((name, pieces.join("\"")));
        }
        let project = Project::new().pack("test", "workbook: \"a.xlsx\"").rule("a.xlsx", zipped(&parts));
        if let Err(error) = project.load(Engine::Interpreter) {
            assert_mentions(&error.to_string(), &["a.xlsx"]);
        }
    }
}

#[cfg(all(feature = "cli", target_os = "linux"))]
#[test]
#[ignore = "slow"]
fn limits_apply_to_what_a_small_file_unpacks_to() {
    let repeated = |rows: u32, columns: u32, text: &str| {
        let cell =
            format!(r#"table:number-columns-repeated="{columns}" office:value-type="string"><text:p>{text}</text:p>"#);
        let row = format!(r#"table:number-rows-repeated="{rows}"><table:table-cell {cell}</table:table-cell>"#);
        ods(UNITS, &format!("<table:table-row {row}</table:table-row>"))
    };
    let with_rows = |rows: &str, shared: &str| xlsx_of_xml(&[("S", xlsx_rows(UNITS) + rows)], shared);
    let long = format!("<si><t>{}</t></si>", "a".repeat(30_000));
    for (file, bytes, reason) in [
        ("units.xlsx", with_rows(&" ".repeat(17 << 20), ""), "unpacks to more than the limit of 16 MB"),
        ("units.xlsx", with_rows(&r#"<row><c t="s"><v>0</v></c></row>"#.repeat(40_000), &long), "16 MB of text"),
        ("units.xlsx", with_rows(r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#, ""), "cell XFD1048576"),
        ("units.ods", repeated(1_000_000, 16_000, "a"), "1,000,000 cells"),
        ("units.ods", repeated(900, 900, &"a".repeat(30_000)), "16 MB of text"),
        ("units.ods", repeated(900, 900, "a"), "500,000 values"),
    ] {
        assert!(bytes.len() < 1 << 20);
        let output = eel_and_newt("").rule(file, bytes).capped("", "run fight.ron");
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[file, reason]);
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn a_saved_workbook_is_reloaded_and_its_lock_files_are_not() {
    let with_atk = |atk: &str| xlsx(&[("S", &UNITS.replace("90,4", &format!("90,{atk}")))]);
    let project = eel_and_newt("").rule("units.xlsx", with_atk("4"));
    let mut reloader = Reloader::new(project.scenario_path(), &Options::default()).unwrap();
    // Long enough, many times over, for a change to settle.
    let mut reloads = || {
        (0..10).any(|_| reloader.poll().inspect(|_| std::thread::sleep(std::time::Duration::from_millis(20))).unwrap())
    };
    let project = project.rule("~$units.xlsx", "locked").rule(".~lock.units.xlsx#", "locked").rule("lu4711.tmp", "PK");
    assert!(!reloads());
    assert_eq!(project.warnings(), "");
    let _project = project.rule("units.xlsx", with_atk("11.125"));
    assert!(reloads());
    assert_eq!(crate::project::replay(reloader.current(), 1).0.hp("Newt"), [63.31]);
}

#[cfg(feature = "cli")]
#[test]
#[ignore = "needs git"]
fn a_git_revision_has_its_own_workbooks_and_tsv() {
    let project = eel_and_newt("")
        .rule("units.xlsx", xlsx(&[("S", UNITS)]))
        .rule("types.ods", ods("Attacker,Fire\nWater,3", ""))
        .rule("moves.tsv", "name\tpower\nember\t2");
    for line in ["init", "add .", "-c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -m first"]
    {
        let output = std::process::Command::new("git").args(line.split(' ')).current_dir(project.root()).output();
        assert!(output.expect("git is installed").status.success(), "git {line}");
    }
    let project = project.rule("units.xlsx", xlsx(&[("S", &UNITS.replace("90", "91"))]));
    let said = project.stdout("diff fight.ron --git HEAD --trials 10");
    assert_mentions(&said, &["units.Eel.hp  90      91"]);
    assert!(!said.contains("types.Water") && !said.contains("moves.ember"), "{said}");
}
