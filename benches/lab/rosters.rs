//! Whole rosters: the pick rates against nashpy's, and what the best party and an even roster take.

use std::fs;
use std::path::Path;
use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use super::figures::median;
use super::{file, python, seconds, turnwright};

const REPEATS: usize = 3;
const HEROES: &str = "Knight,Cleric,Mage,Rogue,Berserker,Ranger,Bard,Paladin";

/// A pack in which each pair's odds are drawn at random, so that many are worth picking. Gives its name.
fn write_tournament(folder: &Path, entrants: u64) -> String {
    let (name, mut random) = (format!("drawn{entrants}"), Xoshiro256PlusPlus::seed_from_u64(entrants));
    let mut row =
        |_| Vec::from_iter((0..entrants).map(|other| format!("T{other}: {}", random.next_u64() % 100))).join(",");
    let types: String = (0..entrants).map(|own| format!("T{own}: {{{}}},", row(own))).collect();
    let units: String = (0..entrants).map(|own| format!("T{own}: (hp: 1, type: T{own}),")).collect();
    let blow = "if chance(effectiveness(move.type, defender) / 100) { 1 } else { attacker.hurt(1); 0 }";
    let pack = folder.join("rules").join(&name);
    fs::create_dir_all(&pack).unwrap();
    for (file, text) in [
        ("pack.ron", r#"Pack(version: "1.0.0", stats: {"hp": ()})"#.to_owned()),
        ("damage.rhai", format!("fn damage(attacker, defender, move) {{ {blow} }}")),
        ("types.ron", format!("{{{types}}}")),
        ("units.ron", format!("{{{units}}}")),
    ] {
        fs::write(pack.join(file), text).unwrap();
    }
    name
}

pub fn check_pick_rates() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("matchups.json");
    let drawn = [5, 6, 15, 40].map(|entrants| write_tournament(folder.path(), entrants));
    for subject in ["monsters", "league --templates *"].map(String::from).into_iter().chain(drawn) {
        let json =
            turnwright(folder.path(), &format!("matchups {subject} --trials 200 --json")).output().unwrap().stdout;
        fs::write(&saved, &json).unwrap();
        let output = Command::new(python()).arg(file("equilibrium.py")).stdin(fs::File::open(&saved).unwrap()).output();
        let output = output.expect("the benchmark needs Python, with nashpy");
        assert!(output.status.success(), "{subject}: {}", String::from_utf8_lossy(&output.stderr));
        let theirs = String::from_utf8(output.stdout).unwrap();
        let theirs: Vec<f64> = theirs.split_whitespace().map(|share| share.parse().unwrap()).collect();
        let found: Value = serde_json::from_slice(&json).unwrap();
        let own: Vec<f64> =
            found["equilibrium"].as_array().unwrap().iter().filter_map(|it| it["share"].as_f64()).collect();
        let agree = own.len() == theirs.len() && own.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(agree, "{subject}: {own:?}, and nashpy has {theirs:?}");
        let picked = own.iter().filter(|share| **share > 0.0).count();
        println!("{subject}: {picked} of {} are picked, and nashpy agrees on how often", own.len());
    }
}

pub fn print_rows() {
    for (name, line) in [
        ("The best 4 of 8 for `party`", format!("builds party --pick 4 --from {HEROES}")),
        ("20 templates evened out", "tune twenty --even 5% --vary templates.*.atk=5..40".into()),
        ("The same in whole numbers", "tune twenty --even 5% --vary templates.*.atk=5..40:1".into()),
    ] {
        println!("| {name}, s | {:.1} |", median((0..REPEATS).map(|_| seconds(&file(""), &line))));
    }
}
