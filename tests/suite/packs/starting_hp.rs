//! `check` refuses every unit that could not start a battle.

use crate::project::{B, Project, assert_mentions};

fn project(fields: &str) -> Project {
    let halved = "fn setup(unit) { unit.hp = unit.hp / 2; }";
    Project::new()
        .rule("setup.rhai", halved)
        .units(&[format!("\n(name: A, atk: 1, def: 1, spd: 1, {fields})"), B.into()])
}

#[test]
fn a_start_outside_the_units_hp_is_found_at_its_line() {
    for start in ["0", "-3", "0.001", "6.5"] {
        let output = project(&format!("hp: 12, start_hp: {start}")).run("check");
        assert_mentions(&output.stderr, &["`start_hp` must be above 0", "fight.ron:2", "leave it out"]);
        assert_eq!(output.status, 1);
    }
    assert_mentions(&project("hp: 12, start_hp: 6").stdout("check"), &["0 errors"]);
}

#[test]
fn so_is_a_unit_that_setup_leaves_with_no_hp() {
    assert_mentions(&project("hp: 0.004").run("check").stderr, &["A would have a maximum of 0 HP"]);
}
