//! CSV as spreadsheets save it.

use crate::project::{Project, assert_mentions};

fn project() -> Project {
    Project::new()
        .damage("attacker.atk * effectiveness(move.type, defender) + move.power")
        .rounds(1, &["(from: Eel)".into(), "(from: Newt)".into()])
}

fn with_units(csv: impl AsRef<[u8]>) -> Project {
    project().rule("units.csv", csv)
}

const UNITS: &str = "name,hp,atk,def,spd,type,moves\nEel,1250,2.5,0,2,Water,splash/vine\nNewt,30,4,1,1,Fire/Grass,\n";

#[test]
fn every_way_of_saving_units_gives_the_rules_that_ron_does() {
    let ron = r#"{"Eel": (hp: 1250, atk: 2.5, def: 0, spd: 2, type: "Water", moves: ["splash", "vine"]), "Newt": (hp: 30, atk: 4, def: 1, spd: 1, type: ["Fire", "Grass"])}"#;
    let expected = project().rule("units.ron", ron).play();
    assert_eq!(expected.story(&["damage"]), "Eel>Newt:3.75 Newt>Eel:4");
    let european = UNITS.replace(',', ";").replace("2.5", "2,5");
    let utf16 =
        "\u{FEFF}".encode_utf16().chain(UNITS.replace(',', "\t").encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants = [
        UNITS.to_owned(),
        format!("\u{FEFF}{}", european.replace('\n', "\r\n")),
        format!("sep=;\n{}", european.replace("1250", "1.250")),
        format!("Monsters, spring balance,,,,,\n,,,,,,\n\n{}\n,,,,,,\n", UNITS.replace("\nNewt", "\n,,,,,,\nNewt")),
        UNITS.replace("name,hp,atk,def,spd,type,moves", " Name , HP,Atk,DEF,Spd,Types,\"Moves\""),
        UNITS.replace("1250", "\"1,250\"").replace("Fire/Grass", "\"Fire, Grass\""),
        UNITS.replace("2.5", "\"2,5\""),
        format!("{UNITS}Total,-1,,,,,"),
        UNITS
            .lines()
            .map(|line| {
                format!(",{line},{}\n", if line.starts_with("name") { "Notes" } else { "\"see 1,5; or\n2.5\"" })
            })
            .collect(),
    ];
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(with_units(&variant).play(), expected, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn a_chart_and_moves_load_too() {
    for chart in [
        ",Fire,Grass\nWater,2,0.25\n",
        "Type chart;;\n;;\nAtt \\ Def;FIRE;grass\nwater;2x;0,25\n",
        "Chart,v2,\nattacker,Fire,Grass\nWater,×2,¼\n",
    ] {
        let project = with_units(UNITS).rule("types.csv", chart).rule("moves.csv", "NAME;Power\nsplash;0,5\n");
        assert_eq!(project.play().numbers("damage", "Newt", "amount"), [2.5 * 2.0 * 0.25 + 0.5], "{chart}");
    }
}

#[test]
fn what_is_unclear_says_why_and_where() {
    for (csv, line, reason) in [
        ("name;hp\nEel;1,250", 2, "could be 1250 or 1.250"),
        ("name;hp\nEel;1.250", 2, "could be 1250 or 1.250"),
        ("name;hp;atk\nEel;1.5;1\n\nNewt;2;2,5", 4, "both decimal points and decimal commas"),
        ("name,hp,atk\nEel,21,5,3", 2, "a decimal comma splits a cell"),
        ("name,hp\nEel,2-Jan", 2, "into a date"),
        ("name,hp\nEel,#REF!", 2, "mend any that show an error"),
        ("name,hp\nEel,NaN", 2, "not a number"),
        ("name,hp\nEel,1 2", 2, "not a number"),
        ("name,hp,HP\nEel,1,2", 1, "given twice"),
        ("name,hp\nEel,1\nEEL,2", 3, "given twice"),
        ("name,hp\n,1", 2, "has no name"),
        ("name,hp,\nEel,1,2", 2, "has no heading"),
        ("name,akt\nEel,1", 1, "did you mean `atk`?"),
        ("title\nname,hp\n\nEel,-1", 4, "must be above 0"),
        ("name,hp,notes\nEel,1,\"big\nNewt,2,x\n", 2, "never closed"),
        ("name,hp,notes\nEel,1,\"big\nNewt,2,\"x\n", 2, "never closed"),
        ("name,hp\nEel,x\nNewt,y", 3, "`y` is not a number"),
        ("unit,hp\nEel,1", 1, "no header was found"),
    ] {
        assert_mentions(&with_units(csv).refusal(), &[&format!("units.csv:{line}"), reason]);
    }
}

#[test]
fn a_value_cannot_be_in_both_files_of_a_pack() {
    assert_mentions(
        &with_units(UNITS).rule("units.ron", r#"{"Eel": (hp: 3)}"#).refusal(),
        &["given twice", "units.csv:2", "units.ron:1"],
    );
}

#[test]
fn a_word_in_a_charts_first_row_is_not_taken_for_its_header() {
    let error = with_units(UNITS).rule("types.csv", ",Fire,Grass\nFire,n/a,2\nWater,2,1\n").refusal();
    assert_mentions(&error, &["types.csv:2", "`n/a` is not a number"]);
}
