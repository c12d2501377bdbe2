//! Many trials, and their summary.

use std::num::NonZeroUsize;

use serde_json::json;
use turnwright::{
    Bar, BattleScenario, Distribution, Percentiles, Progress, Result, Simulation, Summary, Survival, TeamSummary,
    UnitSummary,
};

use crate::support::{assert_json, assert_near, built_in};

fn of_trials(trials: u64) -> Simulation {
    let mut simulation = Simulation::default();
    simulation.trials = Some(trials);
    simulation
}

#[test]
fn signatures() {
    let _: fn(&Simulation, &BattleScenario) -> Result<Summary> = Simulation::run;
    let _: fn(&Simulation, &BattleScenario, &Progress) -> Result<Summary> = Simulation::run_with;
    let _: fn(&Summary) -> f64 = Summary::margin;
    let _: [fn(&Progress) -> u64; 2] = [Progress::done, Progress::planned];
    let _: fn(&Progress) = Progress::stop;
    let _: fn(&Progress) -> bool = Progress::is_stopped;
    let simulation = Simulation::default();
    fields!(simulation => trials: Option<u64>, margin: Option<f64>, threads: Option<NonZeroUsize>);
    assert_eq!((simulation.trials, simulation.margin, simulation.threads), (None, None, None));
}

#[test]
fn the_fields_of_a_summary_are_its_json() {
    let summary = of_trials(2).run(&built_in("duel")).unwrap();
    json_fields!(summary => format: u64, packs: Vec<String>, rules_hash: String, seed: u64, trials: u64);
    json_fields!(summary => draws: u64, draw_trial: Option<u64>, timeouts: u64, timeout_trial: Option<u64>);
    json_fields!(summary => teams: Vec<TeamSummary>, units: Vec<UnitSummary>, rounds: Distribution, turns: Distribution);
    fields!(summary => partial: bool);
    assert!(summary.format >= 1 && !summary.partial);

    let (team, unit, rounds) = (&summary.teams[0], &summary.units[0], &summary.rounds);
    json_fields!(team => name: String, wins: u64, win_rate: f64, interval: [f64; 2], sample_trial: Option<u64>);
    json_fields!(unit => name: String, team: String, survival: Survival, damage_per_battle: Distribution);
    json_fields!(unit => damage_per_hit: Option<Distribution>, hp_left: Option<Distribution>);
    json_fields!(unit => time_to_defeat: Option<Distribution>);
    json_fields!(unit.survival => interval: [f64; 2]);
    fields!(unit.survival => distribution: Distribution);
    assert_json(&unit.survival, json!(unit.survival.distribution));
    json_fields!(rounds => count: u64, mean: f64, variance: f64, min: f64, max: f64);
    json_fields!(rounds => percentiles: Percentiles, histogram: Vec<Bar>);
    json_fields!(rounds.percentiles => p5: f64, p25: f64, p50: f64, p75: f64, p95: f64, p99: f64);
    json_fields!(rounds.histogram[0] => low: f64, high: f64, count: u64);
}

#[test]
fn a_duel_without_dice_goes_the_same_way_every_time() {
    let summary = of_trials(20).run(&built_in("duel")).unwrap();
    // A strikes first, 5 times for 4.5, and takes 4 blows of 1.5.
    let expected = json!({
        "packs": ["monsters"], "seed": 1, "trials": 20, "draws": 0, "timeouts": 0,
        "teams": [
            {"name": "A", "wins": 20, "win_rate": 1, "sample_trial": 1},
            {"name": "B", "wins": 0, "win_rate": 0, "sample_trial": null},
        ],
        "rounds": {"count": 20, "mean": 5, "variance": 0, "min": 5, "max": 5, "percentiles": {"p5": 5, "p99": 5}},
        "turns": {"mean": 9},
        "units": [
            {"damage_per_hit": {"count": 100, "mean": 4.5}, "damage_per_battle": {"mean": 20},
                "survival": {"mean": 1}, "hp_left": {"mean": 14}, "time_to_defeat": null},
            {"damage_per_hit": {"count": 80, "mean": 1.5}, "damage_per_battle": {"mean": 6},
                "survival": {"mean": 0}, "hp_left": null, "time_to_defeat": {"mean": 5}},
        ],
    });
    assert_json(&summary, expected);
    let bar = summary.rounds.histogram.iter().find(|bar| (bar.low..bar.high).contains(&5.0));
    assert_eq!(bar.unwrap().count, 20);
    // Wilson's interval for n of n starts at n / (n + 1.96²).
    assert_near(summary.teams[0].interval[0], 20.0 / 23.8416);
    assert_near(summary.margin(), 3.8416 / 23.8416);
    assert!(summary.to_string().contains("20"));
}

#[test]
fn draws_and_timeouts_are_counted() {
    let [drawn, timed_out] = ["draw", "timeout"].map(|name| of_trials(3).run(&built_in(name)).unwrap());
    assert_eq!((drawn.draws, drawn.draw_trial, drawn.timeout_trial), (3, Some(1), None));
    assert_eq!((timed_out.timeouts, timed_out.timeout_trial, timed_out.draw_trial), (3, Some(1), None));
}

#[test]
fn a_margin_ends_the_run_and_threads_change_nothing() {
    let (scenario, mut simulation) = (built_in("poison"), of_trials(50));
    let [alone, shared] = [1, 2].map(|threads| {
        simulation.threads = NonZeroUsize::new(threads);
        simulation.run(&scenario).unwrap()
    });
    assert_eq!(alone, shared);

    (simulation.trials, simulation.margin) = (Some(100_000), Some(0.1));
    let summary = simulation.run(&scenario).unwrap();
    assert!(summary.margin() <= 0.1 && summary.trials < 100_000);
}

#[test]
fn progress_counts_a_run_and_another_thread_can_stop_one() {
    let (scenario, progress) = (built_in("duel"), Progress::default());
    assert_eq!((progress.done(), progress.is_stopped()), (0, false));
    of_trials(10).run_with(&scenario, &progress).unwrap();
    assert_eq!((progress.done(), progress.planned()), (10, 10));

    let progress = Progress::default();
    let summary = std::thread::scope(|scope| {
        let run = scope.spawn(|| of_trials(1_000_000_000_000).run_with(&scenario, &progress));
        while progress.done() == 0 && !run.is_finished() {
            std::thread::yield_now();
        }
        progress.stop();
        run.join().unwrap().unwrap()
    });
    assert!(progress.is_stopped() && summary.partial);
    assert_json(&summary, json!({"partial": true}));
}
