//! The pack `creatures` against a public damage calculator's results, kept outside the project.

use serde_json::Value;

use crate::project::Project;

const LOWEST_ROLL: usize = 85;

#[test]
#[ignore = "needs TURNWRIGHT_DATA, the folder of the damage cases"]
fn creatures_reproduce_every_case_on_both_engines() {
    let folder = std::env::var_os("TURNWRIGHT_DATA").expect("TURNWRIGHT_DATA is set");
    let read = |name| std::fs::read_to_string(std::path::Path::new(&folder).join(name)).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&read("damage_cases.json")).unwrap();
    // A JSON map of maps is also RON.
    let mut project = Project::empty()
        .file("rules/test/pack.ron", r#"Pack(version: "1.0.0", requires: {"creatures": "*"})"#)
        .rule("types.ron", read("type_chart.json"))
        .effect("idle", "fn can_act(unit) { false }");
    let mut checked = 0;
    for case in &cases {
        let expected: Vec<f64> = case["rolls"].as_array().unwrap().iter().map(|roll| roll.as_f64().unwrap()).collect();
        // One attacker for each roll, each striking once. An immune defender draws no dice.
        let effects = if case["burned"] == true { "[burned]" } else { "[]" };
        let (level, attack, types) = (&case["level"], &case["attack"], &case["attacker_types"]);
        let attacker = |roll| {
            format!(
                "(name: A{roll}, level: {level}, hp: 99, attack: {attack}, defense: 1, speed: 1, type: {types}, moves: [probe], effects: {effects})"
            )
        };
        let attackers: Vec<String> = (0..expected.len()).map(attacker).collect();
        let dice: String = (0..expected.len())
            .filter(|_| expected[0] > 0.0)
            .map(|roll| format!("{}, {},", case["crit"], LOWEST_ROLL + roll))
            .collect();
        let defender = format!(
            "(name: D, level: 1, hp: 1e9, attack: 1, defense: {}, speed: 0, type: {}, effects: [idle])",
            case["defense"], case["defender_types"]
        );
        let teams = format!("(name: A, active: 99, units: [{}]), (name: D, units: [{defender}])", attackers.join(", "));
        project = project
            .rule("moves.ron", format!("{{\"probe\": (type: {}, power: {})}}", case["move_type"], case["power"]))
            .battle(&format!("max_rounds: 1, dice: [{dice}], teams: [{teams}]"));
        // A simulation keeps no log, so the formula runs as machine code although it has a `say`.
        let found: Vec<f64> =
            project.simulate(1).units.iter().filter_map(|unit| Some(unit.damage_per_hit.as_ref()?.mean)).collect();
        assert_eq!(found, expected, "{case}");
        checked += expected.len();
    }
    assert!(checked > 0);
    println!("{} cases, {checked} rolls: all reproduced", cases.len());
}
