//! The lab's speed, as ratios in one run. See `docs/performance.md`.
//!
//! `cargo bench --bench lab -- --check` only checks that icepool gives the same odds, and nashpy the same pick rates.

#[path = "../figures.rs"]
mod figures;
mod growth;
mod rosters;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use figures::{median, peak_memory};
use turnwright::{BattleScenario, Options, Simulation};

const REPEATS: usize = 7;
const CELLS: u32 = 250;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/lab").join(name)
}

fn turnwright(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
    command.args(line.split(' ')).current_dir(folder);
    command
}

fn python() -> String {
    std::env::var("PYTHON").unwrap_or("python3".into())
}

/// The whole life of a process, in seconds.
fn seconds(folder: &Path, line: &str) -> f64 {
    let start = Instant::now();
    let output = turnwright(folder, line).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    start.elapsed().as_secs_f64()
}

/// The first team's chance, and the seconds that it took, with loading and compiling.
fn own_odds() -> [f64; 2] {
    let start = Instant::now();
    let odds = BattleScenario::load(file("known.ron"), &Options::default()).unwrap().odds().unwrap();
    [odds.teams[0].probability, start.elapsed().as_secs_f64()]
}

/// The same without Python's start and the import, and then the seconds of the whole process.
fn icepool_odds() -> [f64; 3] {
    let start = Instant::now();
    let output =
        Command::new(python()).arg(file("known.py")).output().expect("the benchmark needs Python, with icepool");
    let numbers: Vec<f64> =
        String::from_utf8_lossy(&output.stdout).split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let numbers: Vec<f64> = numbers.into_iter().chain([start.elapsed().as_secs_f64()]).collect();
    numbers.try_into().unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// The seconds that `sim` takes for each cell in turn on one thread, without its start.
fn same_sims() -> f64 {
    let (scenario, mut simulation) =
        (BattleScenario::load("arena", &Options::default()).unwrap(), Simulation::default());
    (simulation.trials, simulation.threads) = (Some(10_000), 1.try_into().ok());
    let start = Instant::now();
    (0..CELLS).for_each(|_| drop(simulation.run(&scenario).unwrap()));
    start.elapsed().as_secs_f64()
}

fn main() {
    let (own, theirs) = (own_odds()[0], icepool_odds()[0]);
    assert!((own - theirs).abs() < 1e-14, "{own}, and icepool has {theirs}");
    println!("A wins with probability {own}, and icepool agrees");
    rosters::check_pick_rates();
    if std::env::args().any(|argument| argument == "--check") {
        return;
    }
    let here = &file("");
    let seconds = |line: &str| seconds(here, line);
    let round = |_| {
        // Every cell of this sweep is the same battle.
        let same = format!("sweep arena --json --vary units.Hero.level={}", ["20"; CELLS as usize].join(","));
        let (cells, sim) = (seconds(&same), seconds(&format!("sim arena --json --trials {}", CELLS * 10_000)));
        let (own, whole, [_, theirs, their_whole]) = (own_odds()[1], seconds("odds known.ron --json"), icepool_odds());
        [
            ("50 levels × 5 archetypes × 10,000 trials, s", 2, seconds("study arena --json")),
            ("A cell, against the same `sim`, on one thread", 2, seconds(&format!("{same} --threads 1")) / same_sims()),
            ("250 cells, against one `sim` of as many trials", 2, cells / sim),
            ("Exact odds of the known answer, ms", 1, own * 1000.0),
            ("icepool, ms", 0, theirs * 1000.0),
            ("Against icepool", 0, theirs / own),
            ("Against icepool, each as a whole process", 0, their_whole / whole),
            ("Exact odds of `arena` at level 20, s", 2, seconds("odds arena --json")),
        ]
    };
    let rounds: Vec<_> = (0..REPEATS).map(round).collect();
    println!("\n| | |\n|---|--:|");
    for (row, (name, decimals, _)) in rounds[0].iter().enumerate() {
        println!("| {name} | {:.decimals$} |", median(rounds.iter().map(|round| round[row].2)));
    }
    growth::print_rows();
    rosters::print_rows();
    let start = Instant::now();
    let (status, peak) = peak_memory(turnwright(here, "odds ../battles/teams.ron"));
    assert_eq!(status.code(), Some(1));
    println!(
        "| Refusing exact odds of five against five: s, and peak MB | {:.1}, {peak} |",
        start.elapsed().as_secs_f64()
    );
}
