//! What a simulation reports, against logs and against known answers.

use turnwright::{BattleScenario, Engine, Options, Progress, Simulation};

use crate::project::{Project, assert_mentions, replay, simulate, unit};

fn shipped(name: &str) -> BattleScenario {
    BattleScenario::load(name, &Options::default()).unwrap()
}

/// Each strike kills with probability `p`, so A, who is first, wins with 1 / (2 - p).
fn sudden_death(p: f64) -> Project {
    Project::new().damage(&format!("if chance({p:?}) {{ 99 }} else {{ 0 }}"))
}

#[test]
fn the_worked_case_has_no_spread() {
    let summary = Project::new().simulate(50);
    let [a, b] = &summary.units[..] else { panic!() };
    assert_eq!(
        (summary.teams[0].wins, summary.teams[0].sample_trial, summary.teams[1].sample_trial),
        (50, Some(1), None)
    );
    assert_eq!((summary.rounds.mean, summary.rounds.variance, summary.turns.mean), (5.0, 0.0, 9.0));
    let hits = a.damage_per_hit.as_ref().unwrap();
    assert_eq!((hits.count, hits.mean, hits.variance, hits.percentiles.p99), (250, 4.5, 0.0, 4.5));
    // Five blows of 4.5 take only the 20 HP that there are.
    assert_eq!((a.damage_per_battle.mean, b.damage_per_battle.mean), (20.0, 6.0));
    assert_eq!((a.survival.distribution.mean, b.survival.distribution.mean), (1.0, 0.0));
    assert_eq!((a.hp_left.as_ref().unwrap().mean, b.time_to_defeat.as_ref().unwrap().mean), (14.0, 5.0));
    assert!(a.time_to_defeat.is_none() && b.hp_left.is_none());
}

#[test]
fn a_known_win_rate_and_length_are_found() {
    let summary = simulate(&sudden_death(0.25).load(Engine::Auto).unwrap(), 20_000, 2).unwrap();
    assert!((summary.teams[0].win_rate - 4.0 / 7.0).abs() < 0.012, "{summary}");
    // Rounds are geometric, with a chance of 7/16 that each is the last.
    assert!(
        (summary.rounds.mean - 16.0 / 7.0).abs() < 0.05 && (summary.rounds.variance - 144.0 / 49.0).abs() < 0.25,
        "{summary}"
    );
}

#[test]
fn the_tally_is_what_the_logs_add_up_to() {
    const TRIALS: u64 = 200;
    let scenario = shipped("free_for_all");
    let summary = simulate(&scenario, TRIALS, 3).unwrap();
    let logs: Vec<_> = (1..=TRIALS).map(|trial| replay(&scenario, trial).0).collect();
    for (team, unit) in summary.teams.iter().zip(&summary.units) {
        let won = |log: &&crate::project::Log| log.end()["winner"] == team.name;
        assert_eq!(team.wins, logs.iter().filter(won).count() as u64);
        assert_eq!(team.sample_trial, logs.iter().position(|log| won(&log)).map(|index| index as u64 + 1));
        let blows = || logs.iter().flat_map(|log| log.of("damage"));
        let hits: Vec<f64> =
            blows().filter(|blow| blow["source"] == unit.name).map(|blow| blow["amount"].as_f64().unwrap()).collect();
        let dealt: f64 = blows()
            .filter(|blow| blow["source"] == unit.name || blow["by"] == unit.name)
            .map(|blow| blow["lost"].as_f64().unwrap())
            .sum();
        let per_hit = unit.damage_per_hit.as_ref().unwrap();
        assert_eq!([per_hit.count, per_hit.histogram.iter().map(|bar| bar.count).sum()], [hits.len() as u64; 2]);
        assert!((per_hit.mean - hits.iter().sum::<f64>() / hits.len() as f64).abs() < 1e-6);
        assert!((unit.damage_per_battle.mean - dealt / TRIALS as f64).abs() < 1e-9);
    }
}

#[test]
fn threads_make_no_difference_and_the_seed_does() {
    let scenario = shipped("critical");
    let alone = simulate(&scenario, 3001, 1).unwrap();
    for threads in [2, 7] {
        assert_eq!(simulate(&scenario, 3001, threads).unwrap(), alone);
    }
    let mut options = Options::default();
    options.seed = Some(2);
    assert_ne!(simulate(&BattleScenario::load("critical", &options).unwrap(), 3001, 1).unwrap().units, alone.units);
}

#[test]
fn draws_and_timeouts_are_counted_apart() {
    let [draw, timeout] = ["draw", "timeout"].map(|name| simulate(&shipped(name), 5, 1).unwrap());
    assert_eq!((draw.draws, draw.draw_trial, draw.timeouts, draw.timeout_trial), (5, Some(1), 0, None));
    assert_eq!((timeout.draws, timeout.draw_trial, timeout.timeouts, timeout.timeout_trial), (0, None, 5, Some(1)));
}

#[test]
fn a_set_up_that_rolls_dice_or_hurts_is_played_in_every_trial() {
    let rolled =
        Project::new().rule("setup.rhai", "fn setup(unit) { unit.spd = roll(1, 1000); }").damage("99").simulate(400);
    assert!((150..250).contains(&rolled.teams[0].wins));
    let ambush = Project::new().effect("ambush", "fn on_enter(unit) { unit.enemies[0].hurt(3); }");
    let summary =
        ambush.rounds(1, &[unit("A", 9.0, 1.0, 2, "effects: [ambush]"), unit("B", 9.0, 1.0, 1, "")]).simulate(3);
    assert_eq!((summary.units[0].damage_per_battle.mean, summary.units[0].damage_per_battle.variance), (4.0, 0.0));
}

#[test]
fn a_margin_is_reached_without_much_waste_on_any_number_of_threads() {
    let scenario = sudden_death(0.25).load(Engine::Auto).unwrap();
    let run = |threads: usize, trials| {
        let mut simulation = Simulation::default();
        (simulation.margin, simulation.trials, simulation.threads) = (Some(0.01), trials, threads.try_into().ok());
        simulation.run(&scenario).unwrap()
    };
    let summary = run(1, None);
    // 1.96² × (4/7) × (3/7) / 0.01² is 9,408.
    assert!(summary.margin() <= 0.01 && (9000..=11_000).contains(&summary.trials), "{summary}");
    assert_eq!(run(3, None), summary);
    assert_eq!(run(2, Some(1500)).trials, 1500);
}

#[test]
fn the_error_is_that_of_the_first_trial_to_fail() {
    let scenario = Project::new().damage("if chance(0.002) { throw \"unlucky\"; }\n9").load(Engine::Auto).unwrap();
    let (first, expected) = (1..).find_map(|trial| Some((trial, replay(&scenario, trial).1?))).unwrap();
    for threads in [1, 4] {
        let error = simulate(&scenario, 100_000, threads).unwrap_err();
        assert_eq!((error.trial(), error.to_string()), (Some(first), expected.clone()));
    }
    assert_mentions(&expected, &["unlucky", "damage.rhai:2"]);
}

#[test]
fn a_stopped_run_is_marked_partial() {
    let progress = Progress::default();
    progress.stop();
    let summary = Simulation::default().run_with(&shipped("poison"), &progress).unwrap();
    assert!(summary.partial && (1..1000).contains(&summary.trials));
    assert_eq!(summary.trials, summary.teams.iter().map(|team| team.wins).sum::<u64>() + summary.draws);
}
