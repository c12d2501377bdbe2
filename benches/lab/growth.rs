//! What it costs to vary a number of the rules, and to go through many scenarios that share them.

use std::fs;
use std::path::Path;

use super::figures::{median, peak_memory};
use super::{REPEATS, seconds, turnwright};

const SCENARIOS: usize = 500;
const TEMPLATES: usize = 20_000;
const VALUES: usize = 250;

fn megabytes(folder: &Path, line: &str) -> String {
    let (status, peak) = peak_memory(turnwright(folder, line));
    assert!(status.success(), "{line}");
    peak
}

/// Every cell has the value that the files give, so all sweeps of a scenario play the same battles.
fn sweep(scenario: &str, (path, value): (&str, &str), trials: u64) -> String {
    format!("sweep {scenario} --json --threads 1 --trials {trials} --vary {path}={}", [value; VALUES].join(","))
}

fn write_project(folder: &Path) {
    let write = |path: &str, text: &str| {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    };
    (0..SCENARIOS).for_each(|number| write(&format!("many/{number}.ron"), include_str!("../../scenarios/party.ron")));
    let rows: String = (0..TEMPLATES).map(|number| format!("t{number},20,10,5,1.5,Fire\n")).collect();
    write("rules/big/pack.ron", r#"Pack(version: "1.0.0", requires: {"monsters": "*"})"#);
    write("rules/big/units.csv", &format!("name,hp,atk,def,spd,type\n{rows}"));
    write("big.ron", "Battle(rules: [big], units: [(from: Nettlefang), (from: Cindercub)])");
}

pub fn print_rows() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    let (stat, param) = (("units.Cindercub.hp", "30"), ("params.poison_share", "0.125"));
    let (knight, backstab) = (("units.Knight.level", "12"), ("moves.backstab.power", "1.8"));
    for (name, scenario, trials, stat, other) in [
        ("a param", "poison", 10_000, stat, param),
        ("the type chart", "poison", 10_000, stat, ("types.Fire.Grass", "1.5")),
        ("a move of `party`", "party", 100, knight, backstab),
        ("a param, among 20,000 templates", "big.ron", 10_000, stat, param),
        ("a template, among 20,000", "big.ron", 10_000, stat, ("templates.Cindercub.hp", "30")),
    ] {
        let ratio =
            |_| seconds(folder, &sweep(scenario, other, trials)) / seconds(folder, &sweep(scenario, stat, trials));
        let added = |_| seconds(folder, &sweep(scenario, other, 1)) - seconds(folder, &sweep(scenario, stat, 1));
        let (ratio, added) = (median((0..REPEATS).map(ratio)), median((0..REPEATS).map(added)) * 1e3 / VALUES as f64);
        let peak = megabytes(folder, &sweep(scenario, other, 1));
        println!("| A sweep of {name}, against a stat's; ms added a value; peak MB | {ratio:.2}, {added:.2}, {peak} |");
    }
    let ratio = |_| seconds(folder, "check many") / seconds(folder, "check many/0.ron");
    println!("| `check` of 500 `party` scenarios, against one | {:.1} |", median((0..REPEATS).map(ratio)));
    let peak = megabytes(folder, "diff many --set moves.backstab.power=3 --trials 10");
    println!("| `diff` of them, peak MB | {peak} |");
}
