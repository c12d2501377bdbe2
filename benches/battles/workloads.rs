//! The battles that are measured, and how Turnwright and each peer plays them.

use std::process::{Command, Stdio};
use std::thread;

use turnwright::Engine;

use crate::by_hand;
use crate::timing::{Totals, file, simulate, timed};

pub struct Workload {
    pub title: &'static str,
    /// From the benchmark's folder.
    scenario: &'static str,
    pub trials: u64,
    pub interpreted_trials: u64,
    /// The script, and the arguments that come before the trials.
    lua: Option<&'static [&'static str]>,
    by_hand: Option<by_hand::Battle>,
}

pub const DUEL: Workload = Workload {
    title: "Duel",
    scenario: "duel.ron",
    trials: 500_000,
    interpreted_trials: 1000,
    lua: Some(&["battles.lua", "duel"]),
    by_hand: Some(by_hand::duel),
};

pub const WORKLOADS: [Workload; 4] = [
    DUEL,
    Workload {
        title: "Five against five",
        scenario: "teams.ron",
        trials: 50_000,
        interpreted_trials: 150,
        lua: Some(&["battles.lua", "teams"]),
        by_hand: Some(by_hand::teams),
    },
    Workload {
        title: "`party` boss fight",
        scenario: "../../scenarios/party.ron",
        trials: 10_000,
        interpreted_trials: 10,
        lua: Some(&["party.lua"]),
        by_hand: None,
    },
    Workload {
        title: "`league`, six against six",
        scenario: "../../scenarios/league.ron",
        trials: 5000,
        interpreted_trials: 20,
        lua: None,
        by_hand: None,
    },
];

impl Workload {
    pub fn turnwright(&self, engine: Engine, trials: u64, threads: usize) -> (Totals, f64) {
        simulate(&file(self.scenario), engine, trials, threads)
    }

    /// Nothing, if the battle has no such peer.
    pub fn rust(&self, trials: u64, threads: u64) -> Option<(Totals, f64)> {
        let battle = self.by_hand?;
        let add = |a: Totals, b: Totals| (a.0 + b.0, a.1 + b.1);
        let share = |thread: u64| {
            let own = thread * trials / threads + 1..=(thread + 1) * trials / threads;
            own.map(battle).map(|(won, rounds)| (won.into(), rounds)).fold((0, 0), add)
        };
        Some(timed(|| {
            thread::scope(|scope| {
                let workers: Vec<_> = (1..threads).map(|thread| scope.spawn(move || share(thread))).collect();
                let own = share(0);
                workers.into_iter().map(|worker| worker.join().unwrap()).fold(own, add)
            })
        }))
    }

    /// Nothing, if the battle has no such peer.
    pub fn luajit(&self, trials: u64, dice: &str) -> Option<(Totals, f64)> {
        let mut command = Command::new("luajit");
        command.current_dir(file("")).args(self.lua?).args([&trials.to_string(), dice]);
        let output = command.output().expect("the benchmark needs `luajit` on the PATH");
        let numbers: Vec<f64> =
            String::from_utf8_lossy(&output.stdout).split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let [wins, rounds, seconds] = numbers[..] else { panic!("{}", String::from_utf8_lossy(&output.stderr)) };
        Some(((wins as u64, rounds as u64), seconds))
    }

    pub fn sim(&self, trials: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwright"));
        command.arg("sim").arg(file(self.scenario)).args(["--trials", trials, "--engine", "native"]);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}
