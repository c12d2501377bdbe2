//! Checks that the peers play the same battles, and tabulates how fast.

use std::time::Instant;

use turnwright::Engine;

use crate::figures::{median, peak_memory};
use crate::timing::{REPEATS, Totals};
use crate::workloads::{DUEL, WORKLOADS, Workload};

const CHECKED_TRIALS: u64 = 2000;
const STARTS: usize = 41;

/// A row's name, its decimals, and its value if the workload has the peer for it.
type Figure = (&'static str, usize, Option<f64>);

/// Panics on a difference, and gives a line for each workload.
pub fn check() -> String {
    WORKLOADS.each_ref().map(check_totals).join("\n")
}

fn check_totals(workload: &Workload) -> String {
    let Workload { title, interpreted_trials, .. } = *workload;
    let totals = |engine, trials| workload.turnwright(engine, trials, 2).0;
    // The interpreter is too slow to play them all in the larger games.
    let few = CHECKED_TRIALS.min(5 * interpreted_trials);
    assert_eq!(totals(Engine::Interpreter, few), totals(Engine::Native, few), "{title}: the interpreter");
    let expected @ (wins, rounds) = totals(Engine::Native, CHECKED_TRIALS);
    let mut agreed = format!("the interpreter agrees on {few}");
    let peers = [("Rust", workload.rust(CHECKED_TRIALS, 2)), ("LuaJIT", workload.luajit(CHECKED_TRIALS, "same"))];
    for (peer, played) in peers {
        if let Some((totals, _)) = played {
            assert_eq!(totals, expected, "{title}: {peer}");
            agreed += &format!(", {peer} on all");
        }
    }
    format!("{title}: {wins} wins and {rounds} rounds in {CHECKED_TRIALS} battles; {agreed}")
}

/// The peers take turns, so that a slow spell of the machine falls on all of them.
fn take_turns(workload: &Workload) -> [Figure; 12] {
    let (trials, few) = (workload.trials, workload.interpreted_trials);
    let rate = |trials: u64| move |(_, seconds): (Totals, f64)| trials as f64 / seconds;
    let [native, native_pair] =
        [1, 2].map(|threads| workload.turnwright(Engine::Native, trials, threads)).map(rate(trials));
    let [rust, rust_pair] = [1, 2].map(|threads| workload.rust(3 * trials, threads).map(rate(3 * trials)));
    let [lua_same, lua_own] = ["same", "own"].map(|dice| workload.luajit(trials, dice).map(rate(trials)));
    let interpreter = rate(few)(workload.turnwright(Engine::Interpreter, few, 1));
    let against = |peer: Option<f64>| peer.map(|peer| native / peer);
    let thread_gain = rust.zip(rust_pair).map(|(rust, rust_pair)| (native_pair / native) / (rust_pair / rust));
    [
        ("Turnwright, battles a second", 0, Some(native)),
        ("Turnwright, two threads", 0, Some(native_pair)),
        ("The interpreter", 0, Some(interpreter)),
        ("LuaJIT, the same dice", 0, lua_same),
        ("LuaJIT, its own dice", 0, lua_own),
        ("Rust for this battle", 0, rust),
        ("Rust for this battle, two threads", 0, rust_pair),
        ("Against the interpreter", 0, Some(native / interpreter)),
        ("Against LuaJIT, the same dice", 2, against(lua_same)),
        ("Against LuaJIT, its own dice", 2, against(lua_own)),
        ("Against Rust for this battle", 2, against(rust)),
        ("Gain from a second thread, against Rust's", 2, thread_gain),
    ]
}

/// The whole life of a process that simulates one battle, in milliseconds.
fn start_to_first_battle(workload: &Workload) -> f64 {
    let start = Instant::now();
    assert!(workload.sim("1").status().unwrap().success());
    start.elapsed().as_secs_f64() * 1000.0
}

fn column(workload: &Workload) -> Vec<Figure> {
    let rounds: Vec<_> = (0..REPEATS).map(|_| take_turns(workload)).collect();
    let figure = |(row, &(name, decimals, first)): (usize, &Figure)| {
        (name, decimals, first.map(|_| median(rounds.iter().filter_map(|round| round[row].2))))
    };
    let start = median((0..STARTS).map(|_| start_to_first_battle(workload)));
    rounds[0].iter().enumerate().map(figure).chain([("Start to first battle, ms", 1, Some(start))]).collect()
}

pub fn measure() {
    let columns = WORKLOADS.each_ref().map(column);
    println!("| | {} |", WORKLOADS.map(|workload| workload.title).join(" | "));
    println!("|---|{}", "--:|".repeat(WORKLOADS.len()));
    for (row, &(name, decimals, _)) in columns[0].iter().enumerate() {
        let cell = |column: &Vec<Figure>| column[row].2.map_or(String::new(), |value| format!("{value:.decimals$}"));
        println!("| {name} | {} |", columns.each_ref().map(cell).join(" | "));
    }
}

pub fn measure_memory() {
    for trials in ["1000000", "100000000"] {
        let (status, peak) = peak_memory(DUEL.sim(trials));
        assert!(status.success());
        println!("| The duel's peak memory at {trials} trials, MB | {peak} | |");
    }
}
