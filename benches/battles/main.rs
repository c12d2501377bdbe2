//! Turnwright against its peers, on the same battles in the same run. See `docs/performance.md`.
//!
//! `cargo bench` measures. `cargo bench -- --check` only checks that the peers play the same battles.
//! `-- --scripts` measures only what the way that a pack is written costs.

mod by_hand;
#[path = "../figures.rs"]
mod figures;
mod reloads;
mod scripts;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Instant;

use figures::{median, peak_memory};
use turnwright::{BattleScenario, Engine, Options, Simulation};

const REPEATS: usize = 9;
const CHECKED_TRIALS: u64 = 2000;
/// The interpreter plays this many times fewer.
const INTERPRETER_SHARE: u64 = 400;
const STARTS: usize = 41;
const MEMORY_TRIALS: &str = "100000000";

/// The first team's wins, and the rounds in all.
type Totals = (u64, u64);

struct Workload {
    name: &'static str,
    trials: u64,
    by_hand: by_hand::Battle,
}

const WORKLOADS: [Workload; 2] = [
    Workload { name: "duel", trials: 1_000_000, by_hand: by_hand::duel },
    Workload { name: "teams", trials: 100_000, by_hand: by_hand::teams },
];

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/battles").join(name)
}

fn timed(play: impl FnOnce() -> Totals) -> (Totals, f64) {
    let start = Instant::now();
    (play(), start.elapsed().as_secs_f64())
}

fn simulate(scenario: &Path, engine: Engine, trials: u64, threads: usize) -> (Totals, f64) {
    let (mut options, mut simulation) = (Options::default(), Simulation::default());
    options.engine = engine;
    (simulation.trials, simulation.threads) = (Some(trials), threads.try_into().ok());
    let scenario = BattleScenario::load(scenario, &options).unwrap_or_else(|error| panic!("{error}"));
    timed(|| {
        let summary = simulation.run(&scenario).unwrap_or_else(|error| panic!("{error}"));
        (summary.teams[0].wins, (summary.rounds.mean * trials as f64).round() as u64)
    })
}

impl Workload {
    fn scenario(&self) -> PathBuf {
        file(&format!("{}.ron", self.name))
    }

    fn turnwright(&self, engine: Engine, trials: u64, threads: usize) -> (Totals, f64) {
        simulate(&self.scenario(), engine, trials, threads)
    }

    fn rust(&self, trials: u64, threads: u64) -> (Totals, f64) {
        let add = |a: Totals, b: Totals| (a.0 + b.0, a.1 + b.1);
        let share = |thread: u64| {
            let own = thread * trials / threads + 1..=(thread + 1) * trials / threads;
            own.map(self.by_hand).map(|(won, rounds)| (won.into(), rounds)).fold((0, 0), add)
        };
        timed(|| {
            thread::scope(|scope| {
                let workers: Vec<_> = (1..threads).map(|thread| scope.spawn(move || share(thread))).collect();
                let own = share(0);
                workers.into_iter().map(|worker| worker.join().unwrap()).fold(own, add)
            })
        })
    }

    fn luajit(&self, trials: u64, dice: &str) -> (Totals, f64) {
        let output =
            Command::new("luajit").arg(file("battles.lua")).args([self.name, &trials.to_string(), dice]).output();
        let output = output.expect("the benchmark needs `luajit` on the PATH");
        let numbers: Vec<f64> =
            String::from_utf8_lossy(&output.stdout).split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let [wins, rounds, seconds] = numbers[..] else { panic!("{}", String::from_utf8_lossy(&output.stderr)) };
        ((wins as u64, rounds as u64), seconds)
    }

    fn check(&self) {
        let expected = self.turnwright(Engine::Interpreter, CHECKED_TRIALS, 1).0;
        assert_eq!(self.turnwright(Engine::Native, CHECKED_TRIALS, 2).0, expected, "compiled rules");
        assert_eq!(self.rust(CHECKED_TRIALS, 2).0, expected, "Rust");
        assert_eq!(self.luajit(CHECKED_TRIALS, "same").0, expected, "LuaJIT");
        println!(
            "{}: every peer has {} wins and {} rounds in {CHECKED_TRIALS} battles",
            self.name, expected.0, expected.1
        );
    }

    /// Each figure, with its name and its decimals.
    fn measure(&self) -> Vec<(&'static str, usize, f64)> {
        let (trials, few) = (self.trials, self.trials / INTERPRETER_SHARE);
        let rate = |trials: u64, (_, seconds): (Totals, f64)| trials as f64 / seconds;
        // The peers take turns, so that a slow spell of the machine falls on all of them.
        let round = |_| {
            let native = rate(trials, self.turnwright(Engine::Native, trials, 1));
            let native_pair = rate(trials, self.turnwright(Engine::Native, trials, 2));
            let [rust, rust_pair] = [1, 2].map(|threads| rate(3 * trials, self.rust(3 * trials, threads)));
            let [lua_same, lua_own] = ["same", "own"].map(|dice| rate(trials, self.luajit(trials, dice)));
            let interpreter = rate(few, self.turnwright(Engine::Interpreter, few, 1));
            [
                ("Turnwright, battles a second", 0, native),
                ("Turnwright, two threads", 0, native_pair),
                ("The interpreter", 0, interpreter),
                ("LuaJIT, the same dice", 0, lua_same),
                ("LuaJIT, its own dice", 0, lua_own),
                ("Rust for this battle", 0, rust),
                ("Rust for this battle, two threads", 0, rust_pair),
                ("Against the interpreter", 0, native / interpreter),
                ("Against LuaJIT, the same dice", 2, native / lua_same),
                ("Against LuaJIT, its own dice", 2, native / lua_own),
                ("Against Rust for this battle", 2, native / rust),
                ("Gain from a second thread, against Rust's", 2, (native_pair / native) / (rust_pair / rust)),
            ]
        };
        let rounds: Vec<_> = (0..REPEATS).map(round).collect();
        let figure = |(row, &(name, decimals, _)): (usize, &_)| {
            (name, decimals, median(rounds.iter().map(|round| round[row].2)))
        };
        let start = ("Start to first battle, ms", 1, median((0..STARTS).map(|_| self.start_to_first_battle())));
        rounds[0].iter().enumerate().map(figure).chain([start]).collect()
    }

    fn sim(&self, trials: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
        command.arg("sim").arg(self.scenario()).args(["--trials", trials, "--engine", "native"]);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// The whole life of a process that simulates one battle, in milliseconds.
    fn start_to_first_battle(&self) -> f64 {
        let start = Instant::now();
        assert!(self.sim("1").status().unwrap().success());
        start.elapsed().as_secs_f64() * 1000.0
    }
}

fn main() {
    if std::env::args().any(|argument| argument == "--scripts") {
        return scripts::measure();
    }
    WORKLOADS.iter().for_each(Workload::check);
    if std::env::args().any(|argument| argument == "--check") {
        return;
    }
    let [duel, teams] = WORKLOADS.each_ref().map(Workload::measure);
    println!("\n| | Duel | Five against five |\n|---|--:|--:|");
    for ((name, decimals, duel), (.., teams)) in duel.into_iter().zip(teams) {
        println!("| {name} | {duel:.decimals$} | {teams:.decimals$} |");
    }
    for trials in ["1000000", MEMORY_TRIALS] {
        let (status, peak) = peak_memory(WORKLOADS[0].sim(trials));
        assert!(status.success());
        println!("| Peak memory at {trials} trials, MB | {peak} | |");
    }
    scripts::measure();
    reloads::measure();
}
