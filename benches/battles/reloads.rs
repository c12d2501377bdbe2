//! How soon `sim --watch` answers a save, and what a thousand saves do to its memory.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::figures::{median, memory};

const SAVES: usize = 1000;
/// The allocator has settled by then.
const WARM_UP: usize = 100;

pub fn measure() {
    let folder = tempfile::tempdir().unwrap();
    let turnwright = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
        command.args(line.split(' ')).current_dir(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    };
    assert!(turnwright("new --copy lucky").output().unwrap().status.success());
    let script = folder.path().join("rules/lucky/damage.rhai");
    let original = fs::read_to_string(&script).unwrap();
    // It would never finish, so each save has to cancel a run that is using every core.
    let mut child = turnwright("sim critical --trials 1e14 --json --watch").spawn().unwrap();
    let results = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut hashes =
        results.map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap()["rules_hash"].clone());
    let (mut hash, mut delays, mut early) = (hashes.next().unwrap(), Vec::new(), None);
    for save in 1..=SAVES {
        let start = Instant::now();
        fs::write(&script, format!("{original}// {save}\n")).unwrap();
        hash = hashes.find(|next| *next != hash).unwrap();
        delays.push(start.elapsed().as_secs_f64() * 1000.0);
        early = if save == WARM_UP { memory(child.id()) } else { early };
    }
    let [early, late] =
        [early, memory(child.id())].map(|peak| peak.map_or("not measured".into(), |peak| format!("{peak:.1}")));
    child.kill().unwrap();
    child.wait().unwrap();
    let slowest = delays.iter().copied().fold(0.0, f64::max);
    println!("| Save to first estimate, ms: median and slowest | {:.0}, {slowest:.0} | |", median(delays.into_iter()));
    println!("| Peak memory after {WARM_UP} and {SAVES} reloads, MB | {early}, {late} | |");
}
