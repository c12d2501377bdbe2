//! Several numbers are written where they came from, all or none.

use std::fs;

use turnwright::Options;
use turnwright::lab::{Lab, Replaced};

use super::coin;
use crate::project::{Project, assert_mentions};

fn write(project: &Project, values: &[(&str, f64)]) -> turnwright::Result<Vec<Replaced>> {
    Lab::open(project.scenario_path(), &Options::default())?.write_values(values.iter().copied())
}

fn read(project: &Project, file: &str) -> String {
    fs::read_to_string(project.root().join(file)).unwrap()
}

#[test]
fn each_number_goes_to_its_own_file_and_is_reported() {
    let project = coin("from: T, charm: 1").rule("units.csv", "name,aim\r\nT,10\r\nU,20\r\n");
    let values = [("templates.U.aim", 7.5), ("units.A.charm", 3.0), ("params.bonus", 2.0), ("templates.T.aim", 100.0)];
    let replaced = write(&project, &values).unwrap();
    let told: Vec<_> = replaced.iter().map(|it| (it.path.as_str(), it.line, it.before.as_str(), it.after)).collect();
    let expected = [
        ("units.A.charm", 1, "1", 3.0),
        ("params.bonus", 1, "0", 2.0),
        ("templates.T.aim", 2, "10", 100.0),
        ("templates.U.aim", 3, "20", 7.5),
    ];
    assert_eq!(told, expected);
    assert_eq!(read(&project, "rules/test/units.csv"), "name,aim\r\nT,100\r\nU,7.5\r\n");
    assert_mentions(&read(&project, "fight.ron"), &["charm: 3)"]);
    assert_mentions(&read(&project, "rules/test/pack.ron"), &["\"bonus\": 2}"]);
}

#[test]
fn a_number_that_is_written_nowhere_is_added_to_its_own_row() {
    for (file, before, after) in [
        ("units.ron", "{B: (aim: 1), T: (from: B)}", "{B: (aim: 1), T: (from: B, aim: 2.5, focus: 4)}"),
        ("units.ron", "{T: ()}", "{T: (aim: 2.5, focus: 4)}"),
        ("units.ron", "{T: {\"hp\": 1,}}", "{T: {\"hp\": 1, \"aim\": 2.5, \"focus\": 4,}}"),
        ("units.ron", "{T: (aim: None, hp: Some(1))}", "{T: (focus: 4, aim: 2.5, hp: Some(1))}"),
        ("units.ron", "{T: (\r\n  hp: 1, // x\r\n)}", "{T: (\r\n  hp: 1, // x\r\n  aim: 2.5,\r\n  focus: 4,\r\n)}"),
        ("units.csv", "name,aim,focus,hp\nT,,\"\",1\n", "name,aim,focus,hp\nT,2.5,\"4\",1\n"),
        ("units.csv", "name;hp;aim;focus\nT;\"1\";;\nU;1;1;1", "name;hp;aim;focus\nT;\"1\";2,5;4\nU;1;1;1"),
        ("units.csv", "name,hp,aim,focus\nT,1", "name,hp,aim,focus\nT,1,2.5,4"),
    ] {
        let project = coin("from: T").rule(file, before);
        let replaced = write(&project, &[("templates.T.aim", 2.5), ("templates.T.focus", 4.0)]).unwrap();
        assert_eq!(read(&project, &format!("rules/test/{file}")), after);
        assert!(replaced.iter().all(|it| it.before.is_empty()));
    }
    let project = coin("from: T").rule("units.ron", "{T: (aim: 1)}");
    write(&project, &[("units.A.aim", 9.0)]).unwrap();
    assert_mentions(&read(&project, "fight.ron"), &["from: T, aim: 9)"]);
}

#[test]
fn one_number_that_cannot_be_written_stops_them_all() {
    let project = coin("from: T, charm: 1").rule("units.csv", "name,aim\nT,10\n");
    let before = read(&project, "fight.ron");
    for (path, value, message) in [
        ("templates.T.focus", 1.0, "give the table a column `focus`"),
        ("templates.T.aim", 101.0, "100"),
        ("templates.T.aim", f64::NAN, "not a finite number"),
        ("templates.X.aim", 1.0, "unknown template `X`"),
        ("units.A.amm", 1.0, "`amm`"),
        ("units.A.from", 1.0, "only a number"),
        ("units.a.CHARM", 5.0, "both 2 and 5"),
    ] {
        let error = write(&project, &[("units.A.charm", 2.0), (path, value)]).unwrap_err();
        assert_mentions(&error.to_string(), &[message]);
        assert_eq!(read(&project, "fight.ron"), before);
    }
    let lab = Lab::open(project.scenario_path(), &Options::default()).unwrap();
    let project = project.rule("units.csv", "name,aim\nT,11\n");
    let error = lab.write_values([("units.A.charm", 2.0), ("templates.T.aim", 5.0)]).unwrap_err();
    assert_mentions(&error.to_string(), &["has changed since"]);
    assert_eq!(read(&project, "fight.ron"), before);
}

#[test]
fn a_pack_can_be_written_to_with_no_scenario() {
    let project = coin("").rule("units.ron", "{T: (aim: 1)}");
    let lab = Lab::open(project.root().join("rules/test"), &Options::default()).unwrap();
    assert_mentions(&lab.write_values([("templates.T.aim", 101.0)]).unwrap_err().to_string(), &["100"]);
    lab.write_values([("templates.T.aim", 3.0)]).unwrap();
    assert_eq!(read(&project, "rules/test/units.ron"), "{T: (aim: 3)}");
}
