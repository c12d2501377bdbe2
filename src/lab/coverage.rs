//! How often each 95% interval that the lab prints holds a truth worked out by hand, over many seeds.
//!
//! `cargo test --lib coverage -- --ignored --nocapture` prints the figures.

use std::fs;

use indexmap::IndexMap;

use super::Workers;
use super::measure::{Measure, Spread};
use crate::progress::Progress;
use crate::scenario::{Loaded, Options, StudyPlan, Subject, Variants};
use crate::sim::Simulation;

/// Unless `TURNWRIGHT_CASES` multiplies them.
const SEEDS: u64 = 400;
/// 95%, less the 2.7 standard errors of so many seeds.
const LEAST: f64 = 0.92;

const PACK: &str = r#"Pack(version: "1.0.0", hp_decimals: 0, stats: {
    "hp": (default: 1), "aim": (default: 0), "mood": (default: 0), "skip": (default: 0, min: 0), "spare": (default: 0, min: 0),
})"#;
/// Skipping draws gives a battle other dice, and the same odds.
const SHOT: &str =
    "for draw in 0..attacker.skip.to_int() { roll(1, 2); } if chance(attacker.aim / 100) { 1 } else { 0 }";
/// A has one shot before B fells it, so it wins `aim` times in a hundred.
const ONE_SHOT: &str = "units: [(name: A, aim: 30), (name: B, aim: 100)]";

const TEMPLATES: &str = "name,aim\nP,20\nQ,20\nR,20\nS,20\n";

/// Each figure's name, its interval and its truth.
type Claims = Vec<(&'static str, [f64; 2], f64)>;

/// Asks a scenario's study on every seed, and holds each kind of claim to its 95%.
fn assert_covers(
    case: &str,
    damage: &str,
    scenario: &str,
    claims: impl Fn(Workers<'_>, &Variants, &StudyPlan) -> Claims,
) {
    assert_covers_on(SEEDS, case, damage, scenario, claims);
}

/// A case that makes several claims of a kind on each seed needs fewer seeds.
fn assert_covers_on(
    seeds: u64,
    case: &str,
    damage: &str,
    scenario: &str,
    claims: impl Fn(Workers<'_>, &Variants, &StudyPlan) -> Claims,
) {
    let folder = tempfile::tempdir().unwrap();
    let setup = if damage.contains("mood") { "fn setup(unit) { unit.mood = roll(1, 6); }" } else { "" };
    fs::create_dir_all(folder.path().join("rules/dice")).unwrap();
    for (file, text) in [
        ("rules/dice/pack.ron", PACK.to_owned()),
        ("rules/dice/rules.rhai", format!("{setup}\nfn damage(attacker, defender, move) {{ {damage} }}")),
        ("rules/dice/units.csv", TEMPLATES.to_owned()),
        ("fight.ron", format!("Battle(rules: [dice], {scenario})")),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let (subject, options) = (Subject::read(&folder.path().join("fight.ron")).unwrap(), Options::default());
    let question = subject.study().unwrap().plan(None, false, &[]).unwrap();
    let mut variants = Variants::new(Loaded::new(subject, &options).unwrap(), &options);
    let mut counts = IndexMap::<_, [f64; 2]>::new();
    let times = std::env::var("TURNWRIGHT_CASES").map_or(1, |times| times.parse().unwrap());
    for seed in 0..seeds * times {
        // `tune` also uses the seeds after its own.
        variants.loaded.reseed(10 * seed);
        let workers = Workers { threads: 1, progress: &Progress::default(), replay: None };
        for (name, [low, high], truth) in claims(workers, &variants, &question) {
            let [held, all] = counts.entry(name).or_default();
            (*held, *all) = (*held + f64::from((low..=high).contains(&truth)), *all + 1.0);
        }
    }
    counts.iter().for_each(|(name, [held, all])| println!("{case}: {name}: {:.1}%", 100.0 * held / all));
    assert!(!counts.is_empty() && counts.values().all(|[held, all]| held / all >= LEAST), "{case}: {counts:?}");
}

fn only_cell(workers: Workers<'_>, variants: &Variants, question: &StudyPlan) -> Measure {
    let StudyPlan::Sweep(plan) = question else { unreachable!() };
    workers.sweep(variants, plan).unwrap().cells.remove(0).measure
}

/// A strikes B, who does no harm. Each truth is a mean and a variance.
fn assert_spreads(case: &str, blow: &str, fields: &str, damage: [f64; 2], rounds: Option<[f64; 2]>) {
    let scenario = format!("{fields}, study: Sweep(vary: \"units.A.spare=0..0\", trials: 200)");
    let formula = format!("if attacker.name == \"A\" {{ {blow} }} else {{ 0 }}");
    assert_covers(case, &formula, &scenario, |workers, variants, question| {
        let measure = only_cell(workers, variants, question);
        let both = |names: [&'static str; 2], spread: &Spread, [mean, variance]: [f64; 2]| {
            [(names[0], spread.interval, mean), (names[1], spread.variance_interval, variance)]
        };
        let hits = both(["damage", "its variance"], measure.units[0].damage_per_hit.as_ref().unwrap(), damage);
        let length = rounds.map(|rounds| both(["rounds", "their variance"], &measure.rounds, rounds));
        hits.into_iter().chain(length.into_iter().flatten()).collect()
    });
}

#[test]
#[ignore = "slow"]
fn two_values_that_are_equally_likely() {
    let fields = "units: [(name: A), (name: B, hp: 4)]";
    assert_spreads("a coin", "2 * roll(1, 2)", fields, [3.0, 1.0], Some([1.5, 0.25]));
}

#[test]
#[ignore = "slow"]
fn a_length_with_a_long_tail() {
    let (blow, fields) = ("if chance(0.4) { 1 } else { 0 }", "units: [(name: A), (name: B)]");
    assert_spreads("a long tail", blow, fields, [0.4, 0.24], Some([2.5, 0.6 / 0.16]));
}

#[test]
#[ignore = "slow"]
fn a_rare_large_blow() {
    // One blow in 50 is 30 in place of 10, and ends the fight a round early.
    let (blow, fields) = ("if chance(0.02) { 30 } else { 10 }", "units: [(name: A), (name: B, hp: 20)]");
    assert_spreads("a rare blow", blow, fields, [10.4, 400.0 * 0.0196], Some([1.98, 0.0196]));
}

#[test]
#[ignore = "slow"]
fn blows_that_differ_little_beside_their_size() {
    let fields = "max_rounds: 1, units: [(name: A), (name: B, hp: 1e6)]";
    assert_spreads("large blows", "1000 + roll(1, 6)", fields, [1003.5, 35.0 / 12.0], None);
}

#[test]
#[ignore = "slow"]
fn blows_that_share_a_roll_of_their_battle() {
    let fields = "max_rounds: 4, units: [(name: A), (name: B, hp: 1e6)]";
    assert_spreads("a shared roll", "attacker.mood", fields, [3.5, 35.0 / 12.0], None);
}

#[test]
#[ignore = "slow"]
fn rates_of_a_cell_and_of_a_run_to_a_margin() {
    let fields = "max_rounds: 1, units: [(name: A, aim: 30), (name: B, aim: 90)]";
    let scenario = format!("{fields}, study: Sweep(vary: \"units.A.spare=0..0\", trials: 200)");
    assert_covers("rates", SHOT, &scenario, |workers, variants, question| {
        let measure = only_cell(workers, variants, question);
        // About half of the runs stop at their first 1,000 trials.
        let to_margin = Simulation { margin: Some(0.0303), threads: 1.try_into().ok(), ..Simulation::default() };
        let summary = to_margin.run(&variants.with(Vec::new()).unwrap().scenario).unwrap();
        vec![
            ("win rate", measure.teams[0].interval, 0.3),
            ("timeout rate", measure.timeout_rate.interval, 0.07),
            ("win rate to a margin", summary.teams[1].interval, 0.63),
            ("survival to a margin", summary.units[0].survival.interval, 0.37),
        ]
    });
}

#[test]
#[ignore = "slow"]
fn paired_changes() {
    // A shoots until it hits, for two rounds at most.
    let fields = "max_rounds: 2, units: [(name: A, aim: 30), (name: B)]";
    let scenario = format!("{fields}, study: Weights(stats: [aim], step: 2, trials: 200)");
    assert_covers("weights and diff", SHOT, &scenario, |workers, variants, question| {
        let StudyPlan::Weights(plan) = question else { unreachable!() };
        let found = workers.weights(variants, plan).unwrap();
        vec![
            ("win rate", found.win_rate.interval, 0.51),
            ("its change", found.weights[0].win_rate.interval, (0.49 - 0.68 * 0.68) / 2.0),
            ("change in rounds", found.weights[0].rounds.interval, -0.01),
        ]
    });
}

#[test]
#[ignore = "slow"]
fn the_first_and_last_of_equal_entrants() {
    let units: Vec<String> = (0..6).map(|place| format!("(name: U{place}, aim: 70)")).collect();
    let scenario = format!("units: [{}], study: Matchups(trials: 30)", units.join(", "));
    let coin = "if chance(0.5) { 1 } else { attacker.hurt(1); 0 }";
    assert_covers("matchups", coin, &scenario, |workers, variants, question| {
        let StudyPlan::Matchups(plan) = question else { unreachable!() };
        let found = workers.round_robin(variants, plan).unwrap();
        let pairs = found.matrix[0].iter().flatten().map(|pair| ("a pair", pair.win_rate.interval, 0.5));
        let ends =
            [("the first", 0), ("the last", 5)].map(|(name, at)| (name, found.ranking[at].win_rate.interval, 0.5));
        pairs.chain(ends).collect()
    });
}

#[test]
#[ignore = "slow"]
fn the_best_and_worst_of_equal_builds() {
    let scenario = format!("{ONE_SHOT}, study: Builds(stats: [skip, spare], budget: 11, trials: 50)");
    assert_covers("builds", SHOT, &scenario, |workers, variants, question| {
        let StudyPlan::Builds(plan) = question else { unreachable!() };
        let builds = workers.builds(variants, plan).unwrap().builds;
        let places = [("the best", 0), ("the worst", 11)].into_iter().chain((0..12).map(|place| ("any", place)));
        places.map(|(name, place)| (name, builds[place].win_rate.interval, 0.3)).collect()
    });
}

#[test]
#[ignore = "slow"]
fn a_tuned_value_near_the_edge_of_its_tolerance() {
    let study = r#"Tune(vary: "units.A.aim=30..90:60", target: "A=36%", tolerance: "7%")"#;
    assert_covers("tune", SHOT, &format!("{ONE_SHOT}, study: {study}"), |workers, variants, question| {
        let StudyPlan::Tune(plan) = question else { unreachable!() };
        let fit = workers.tune(variants, plan).unwrap().fits.remove(0);
        fit.found.iter().chain(&fit.nearest).map(|found| ("win rate", found.interval, found.value / 100.0)).collect()
    });
}

#[test]
#[ignore = "slow"]
fn the_best_of_equal_parties_and_what_pairs_gain() {
    let teams = "teams: [(name: Us, units: [(from: P)]), (name: Them, units: [(name: B)])]";
    for (seeds, limit, names) in [(SEEDS, 6, ["the best", "a pair"]), (SEEDS / 16, 5, ["", "a pair, after a search"])] {
        let study = format!(r#"Builds(pick: 2, from: "*", trials: 30, limit: {limit})"#);
        assert_covers_on(
            seeds,
            "picks",
            SHOT,
            &format!("max_rounds: 1, {teams}, study: {study}"),
            |workers, variants, question| {
                let StudyPlan::Picks(plan) = question else { unreachable!() };
                let found = workers.picks(variants, plan).unwrap();
                let best =
                    found.best.filter(|_| !found.searched).map(|best| (names[0], best.interval, 1.0 - 0.8 * 0.8));
                found.pairs.iter().map(|pair| (names[1], pair.gain.interval, 0.0)).chain(best).collect()
            },
        );
    }
}

#[test]
#[ignore = "slow"]
fn pick_rates_in_a_cycle() {
    // Each beats the next as often as its aim says. Each share is as the margin between the other two.
    let units = "units: [(name: A, aim: 60), (name: B, aim: 90, spare: 1), (name: C, aim: 80, spare: 2)]";
    let blow = "let hits = if (attacker.spare + 1) % 3 == defender.spare { attacker.aim } else { 100 - defender.aim };
        if chance(hits / 100) { 1 } else { attacker.hurt(1); 0 }";
    assert_covers_on(
        SEEDS / 2,
        "pick rates",
        blow,
        &format!("{units}, study: Matchups(trials: 200)"),
        |workers, variants, question| {
            let StudyPlan::Matchups(plan) = question else { unreachable!() };
            let rates = workers.matchups(variants, plan).unwrap().equilibrium;
            rates.iter().zip([0.5, 0.375, 0.125]).map(|(rate, share)| ("a share", rate.interval, share)).collect()
        },
    );
}

#[test]
#[ignore = "slow"]
fn an_evened_roster() {
    let blow = "if chance(attacker.aim / (attacker.aim + defender.aim)) { 1 } else { attacker.hurt(1); 0 }";
    let units = "units: [(name: A, aim: 4), (name: B, aim: 20), (name: C, aim: 60)]";
    let scenario =
        format!(r#"{units}, study: Tune(vary: ["units.A.aim=1..99", "units.C.aim=1..99"], even: "20%", trials: 50)"#);
    assert_covers_on(SEEDS / 4, "an even roster", blow, &scenario, |workers, variants, question| {
        let StudyPlan::Balance(plan) = question else { unreachable!() };
        let found = workers.balance(variants, plan).unwrap();
        let aims = [found.values[0], 20.0, found.values[1]];
        let truths = aims.map(|own| (aims.iter().map(|other| own / (own + other)).sum::<f64>() - 0.5) / 2.0);
        let claims = found.targets.iter().zip(truths).map(|(target, truth)| {
            [("a mean win rate", target.after.unwrap().interval, truth), ("its band", target.band, truth)]
        });
        claims.flatten().collect()
    });
}
