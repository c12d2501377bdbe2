//! Plays a scenario against the clock.

use std::path::{Path, PathBuf};
use std::time::Instant;

use turnwright::{BattleScenario, Engine, Options, Simulation};

pub const REPEATS: usize = 9;

/// The first team's wins, and the rounds in all.
pub type Totals = (u64, u64);

pub fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/battles").join(name)
}

pub fn timed(play: impl FnOnce() -> Totals) -> (Totals, f64) {
    let start = Instant::now();
    (play(), start.elapsed().as_secs_f64())
}

pub fn simulate(scenario: &Path, engine: Engine, trials: u64, threads: usize) -> (Totals, f64) {
    let (mut options, mut simulation) = (Options::default(), Simulation::default());
    options.engine = engine;
    (simulation.trials, simulation.threads) = (Some(trials), threads.try_into().ok());
    let scenario = BattleScenario::load(scenario, &options).unwrap_or_else(|error| panic!("{error}"));
    // The first battle compiles the turn loop, which counts towards the start instead.
    let mut first = Simulation::default();
    first.trials = Some(1);
    first.run(&scenario).unwrap_or_else(|error| panic!("{error}"));
    timed(|| {
        let summary = simulation.run(&scenario).unwrap_or_else(|error| panic!("{error}"));
        (summary.teams[0].wins, (summary.rounds.mean * trials as f64).round() as u64)
    })
}
