//! A variant shares its scenario's compiled scripts, and must play as if it had been loaded alone.

use serde_json::Value;

use super::{coin, list, number};
use crate::project::{Project, assert_mentions};

/// Each cell of a sweep of `path`, held to the simulation with that value set.
#[track_caller]
fn cells(project: &Project, scenario: &str, path: &str, values: &[&str]) -> Vec<Value> {
    let sweep = project.json(&format!("sweep {scenario} --vary {path}={} --trials 40 --json", values.join(",")));
    for (cell, value) in list(&sweep["cells"]).iter().zip(values) {
        let sim = project.json(&format!("sim {scenario} --set {path}={value} --trials 40 --json"));
        assert_eq!(
            (&cell["teams"], &cell["rounds"]["mean"]),
            (&sim["teams"], &sim["rounds"]["mean"]),
            "{path}={value}"
        );
    }
    list(&sweep["cells"]).to_vec()
}

/// A needs `120 / damage` blows to fell B, who never hurts it.
fn sparring(more: &str) -> Project {
    let pack = r#"Pack(format: 2, version: "1.0.0", params: {"bonus": 0, "other": 0}, stats: {"hp": (), "atk": (default: 0)})"#;
    let damage = format!(
        r#"{more}
        fn damage(a, d, move) {{
            if a.name != "A" {{ return 0; }}
            let grade = lookup("grades", "top", "gives");
            let given = if grade == "much" {{ 9 }} else {{ grade }};
            (a.atk + move.power + bonus() + params.other + given) * effectiveness(move.type, d)
        }}"#
    );
    (Project::empty().rule("pack.ron", pack).rule("damage.rhai", damage))
        .rule("types.ron", r#"{"Sharp": {"Soft": 1}}"#)
        .rule("units.ron", r#"{"Base": (hp: 1, atk: 0), "Fencer": (from: Base, moves: [cut], effects: [keen])}"#)
        .rule("moves.ron", r#"{"cut": (type: Sharp, power: 0)}"#)
        .rule("effects.csv", "name,atk\nkeen,0\n")
        .rule("effects/keen.rhai", "const ADD_STATS = #{ atk: 1 };")
        .rule("tables/grades.csv", "grade,gives\ntop,0\n")
        .battle(r#"max_rounds: 200, units: [(name: "A", from: Fencer), (name: "B", hp: 120, type: Soft)]"#)
}

const READS_PARAM: &str = "fn bonus() { params.bonus }";

fn rounds(cells: &[Value]) -> Vec<f64> {
    cells.iter().map(|cell| number(&cell["rounds"]["mean"])).collect()
}

#[test]
fn every_kind_of_number_can_be_varied() {
    let project = sparring(READS_PARAM);
    for path in ["params.bonus", "moves.cut.power", "templates.Base.atk", "effects.keen.atk", "tables.grades.top.gives"]
    {
        assert_eq!(rounds(&cells(&project, "fight.ron", path, &["3", "0", "5"])), [30.0, 120.0, 20.0], "{path}");
    }
    assert_eq!(rounds(&cells(&project, "fight.ron", "types.Sharp.Soft", &["2", "4"])), [60.0, 30.0]);
    assert_eq!(rounds(&cells(&project, "fight.ron", "params.other,params.bonus", &["1", "2"])), [40.0, 24.0]);
}

#[test]
fn so_can_what_scripts_are_compiled_with() {
    let constant = sparring("const BONUS = params.bonus;\nfn bonus() { BONUS }");
    assert_eq!(rounds(&cells(&constant, "fight.ron", "params.bonus", &["3", "0", "5"])), [30.0, 120.0, 20.0]);
    let caught = sparring("const BONUS = { let b = 0.0; try { b = params.bonus; } catch {} b };\nfn bonus() { BONUS }");
    assert_eq!(rounds(&cells(&caught, "fight.ron", "params.bonus", &["3", "5"])), [30.0, 20.0]);
    let worded = sparring(READS_PARAM).rule("tables/grades.csv", "grade,gives\ntop,little\n");
    assert_eq!(rounds(&cells(&worded, "fight.ron", "tables.grades.top.gives", &["much", "2"])), [12.0, 40.0]);
}

#[test]
fn a_varied_value_is_checked_as_a_written_one_is() {
    let project = coin("aim: 30").rule("units.ron", r#"{"Spare": (aim: 5)}"#);
    assert_mentions(&project.fails("sweep fight.ron --vary templates.Spare.aim=50,101", 1), &["aim", "100"]);
    assert_mentions(&sparring(READS_PARAM).fails("sweep fight.ron --vary types.Sharp.Soft=1,-1", 1), &["negative"]);
}

#[test]
#[ignore = "slow"]
fn the_shipped_games_vary_as_they_load() {
    for (scenario, path, values) in [
        ("poison", "params.venom_chance", ["0", "0.9"]),
        ("party", "moves.backstab.power", ["0.5", "6"]),
        ("dungeon", "templates.Knight.hp", ["40", "900"]),
    ] {
        let cells = cells(&Project::empty(), scenario, path, &values);
        assert_ne!(cells[0]["teams"], cells[1]["teams"], "{path}");
    }
}
