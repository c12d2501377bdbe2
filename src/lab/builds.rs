//! Every way to spend a budget of points, raced against a set of enemies.

use std::ops::Range;

use indexmap::IndexMap;
use serde::Serialize;

use super::measure::Estimate;
use super::stats_of::StatsOf;
use super::{Basis, Settings, Workers, settings};
use crate::battle::UnitStat;
use crate::content::{Override, Setting};
use crate::diagnostic::{Error, Located, Result};
use crate::scenario::{Axis, BuildsPlan, Grid, Interval, MAX_CELLS, Values, Variants};
use crate::stats::{Z95, mean_of_rates, wilson_at};

/// How many builds at each end of the ranking are worth being sure of.
pub(crate) const PODIUM: usize = 5;
const FIRST_TRIALS: u64 = 200;
const GROWTH: u64 = 3;
/// A build leaves the race, or counts as beaten, on intervals of this many standard deviations.
const Z: f64 = 3.0;
/// An interval this narrow leaves no doubt worth more trials.
const NARROW: f64 = 0.005;
/// Whatever beats a build everywhere ranks above it, so only so many of the best are tried.
const CHALLENGERS: usize = 500;

/// The value of each stat in a build.
pub type Points = IndexMap<String, f64>;

/// One way to spend the points.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Build {
    /// How they are spent.
    pub points: Points,
    /// The mean over the enemies.
    pub win_rate: Estimate,
    /// Against each enemy.
    pub trials: u64,
    /// Whether its rates are from fresh trials, and not from those that ranked it.
    pub confirmed: bool,
    /// Its win rate against each enemy.
    pub against: Vec<Estimate>,
    /// Whether it clearly wins less than half of the time against every enemy.
    pub loses_to_all: bool,
    /// A build that does clearly better against every enemy, except where both always win or lose.
    pub beaten_by: Option<Points>,
}

/// Every way to spend a budget of points, ranked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Builds {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// The unit that spends them.
    pub unit: String,
    /// The points.
    pub budget: f64,
    /// What makes each enemy.
    pub enemies: Vec<Settings>,
    /// How many were played.
    pub battles: u64,
    /// What it would have taken to give every build the most trials, and to confirm as many.
    pub battles_without_racing: u64,
    /// The best first, as the race ranked them.
    pub builds: Vec<Build>,
}

struct Runner {
    values: Vec<f64>,
    trials: u64,
    /// Against each enemy.
    wins: Vec<u64>,
}

impl Runner {
    fn against(&self, z: f64) -> impl Iterator<Item = (f64, [f64; 2])> {
        self.wins.iter().map(move |&wins| (wins as f64 / self.trials as f64, wilson_at(z, wins, self.trials)))
    }

    /// Its mean win rate, and that against each enemy.
    fn estimates(&self) -> (Estimate, Vec<Estimate>) {
        let estimate = |(value, interval)| Estimate { value, interval };
        (estimate(mean_of_rates(self.against(Z95))), self.against(Z95).map(estimate).collect())
    }
}

/// Every way to give each stat a multiple of `step` within its limits, adding up to `budget`.
fn spendings(stats: &[&UnitStat], budget: f64, step: f64) -> Result<Vec<Vec<f64>>> {
    const SLACK: f64 = 1e-9;
    let steps = (budget / step).round();
    let limits = |stat: &&UnitStat| {
        let least = (stat.limits[0].max(0.0) / step).ceil().max(f64::from(stat.limits[0] > 0.0));
        [least, (stat.limits[1] / step + SLACK).floor().min(steps)]
    };
    let limits: Vec<[f64; 2]> = stats.iter().map(limits).collect();
    let mut ways: Vec<Vec<f64>> = if (budget / step - steps).abs() < SLACK { vec![Vec::new()] } else { Vec::new() };
    for (place, [least, most]) in limits.iter().enumerate() {
        let [rest_least, rest_most] = [0, 1].map(|end| limits[place + 1..].iter().map(|rest| rest[end]).sum::<f64>());
        let longer = ways.iter().flat_map(|way| {
            let left = steps - way.iter().sum::<f64>();
            let (first, last) = (least.max(left - rest_most), most.min(left - rest_least));
            (first as i64..=last as i64).map(move |own| [&way[..], &[own as f64]].concat())
        });
        ways = longer.take(MAX_CELLS + 1).collect();
    }
    if ways.is_empty() {
        let names: Vec<&str> = stats.iter().map(|stat| stat.name.as_str()).collect();
        let error = Error::new(format!("{budget} points cannot be spent on {} in steps of {step}", names.join(", ")));
        return Err(error.help("give a `--budget` that is a multiple of `--step`, and within the stats' limits"));
    }
    let scale = Interval { low: 0.0, high: budget, step: Some(step) };
    Ok(ways.into_iter().map(|way| way.into_iter().map(|steps| scale.after(steps)).collect()).collect())
}

fn enemies(variants: &Variants, plan: &BuildsPlan, own_team: usize) -> Result<Grid> {
    let (enemy, _) = &variants.battle().teams[usize::from(own_team == 0)].units[0];
    let templates = plan.against.first().map(|first| Axis {
        paths: Override::of_unit(
            &Located { value: enemy.value.clone(), span: first.span.clone() },
            "from",
            &Setting::Number(0.0),
        ),
        values: match first.value.as_str() {
            "*" => Values::All,
            _ => Values::List(plan.against.iter().map(|name| Setting::Name(name.value.clone())).collect()),
        },
        span: first.span.clone(),
    });
    Grid::new(&templates.into_iter().chain(plan.axes.iter().cloned()).collect::<Vec<_>>(), &variants.loaded.content)
}

/// The runners that could still be among the best or the worst, and are not yet told apart.
fn in_doubt(runners: &[Runner], most: u64) -> Vec<usize> {
    let bounds: Vec<[f64; 2]> = runners.iter().map(|runner| mean_of_rates(runner.against(Z)).1).collect();
    let [lows, highs] = [0, 1].map(|end| {
        let mut ends: Vec<f64> = bounds.iter().map(|bounds| bounds[end]).collect();
        ends.sort_by(f64::total_cmp);
        ends
    });
    let podium = PODIUM.min(runners.len());
    let is_in_doubt = |&place: &usize| {
        let [low, high] = bounds[place];
        let overlaps = lows.partition_point(|&other| other <= high) - highs.partition_point(|&other| other < low);
        let contends = high >= lows[lows.len() - podium] || low <= highs[podium - 1];
        contends && overlaps > 1 && high - low > NARROW && runners[place].trials < most
    };
    (0..runners.len()).filter(is_in_doubt).collect()
}

impl Workers<'_> {
    pub fn builds(&self, variants: &Variants, plan: &BuildsPlan) -> Result<Builds> {
        let unit = StatsOf::new(variants, plan.unit.as_ref())?;
        let mut stats = unit.choose(&plan.stats)?;
        stats.retain(|stat| !plan.stats.is_empty() || !unit.is_stand_in(stat));
        if stats.len() < 2 {
            return Err(Error::new("a budget needs two stats to be spent on").help("name them, as in `--stats hp,atk`"));
        }
        let spent = || (stats.iter().map(|stat| unit.value(stat)).sum::<f64>() / plan.step).round() * plan.step;
        let budget = plan.budget.unwrap_or_else(spent);
        let (ways, enemies) = (spendings(&stats, budget, plan.step)?, enemies(variants, plan, unit.team)?);
        enemies
            .check_size(ways.len())
            .map_err(|error| error.help("take a larger `--step`, or fewer stats or enemies"))?;
        let runner = |values| Runner { values, trials: 0, wins: vec![0; enemies.len()] };
        let mut runners: Vec<Runner> = ways.into_iter().map(runner).collect();
        let contests = ((runners.len() + runners.len().min(2 * PODIUM)) * enemies.len()) as u64;
        let battles_without_racing = contests.saturating_mul(plan.trials);
        // Each enemy has trials of its own, so that the errors of the mean are independent.
        let play = |workers: Workers<'_>, runner: &Runner, trials: Range<u64>| {
            let against = |enemy: usize| {
                let variant = variants.with([enemies.changes(enemy), unit.set(&stats, &runner.values)].concat())?;
                let first = enemy as u64 * plan.trials + 1;
                Ok(workers.play(&variant, first + trials.start..first + trials.end)?.wins[unit.team].battles)
            };
            (0..enemies.len()).map(against).collect::<Result<Vec<u64>>>()
        };
        let mut racing: Vec<usize> = (0..runners.len()).collect();
        while !racing.is_empty() && !self.progress.is_stopped() {
            let next = |runner: &Runner| (runner.trials * GROWTH).max(FIRST_TRIALS).min(plan.trials);
            let due: u64 = racing.iter().map(|&place| next(&runners[place]) - runners[place].trials).sum();
            self.progress.plan_more(due * enemies.len() as u64);
            let race = |job: usize, workers: Workers<'_>| {
                let runner = &runners[racing[job]];
                play(workers, runner, runner.trials..next(runner))
            };
            for (more, &place) in self.each(racing.len(), &race)?.into_iter().zip(&racing) {
                runners[place].trials = next(&runners[place]);
                runners[place].wins.iter_mut().zip(more).for_each(|(wins, more)| *wins += more);
            }
            runners.retain(|runner| runner.trials > 0);
            racing = in_doubt(&runners, plan.trials);
        }
        runners.retain(|runner| runner.trials > 0);
        runners.sort_by(|a, b| mean_of_rates(b.against(Z95)).0.total_cmp(&mean_of_rates(a.against(Z95)).0));
        let mut builds = judged(&runners, &stats);

        // The trials that chose the ends of the ranking flatter the best, and wrong the worst.
        let ends: Vec<usize> =
            (0..runners.len()).filter(|&place| place < PODIUM || place + PODIUM >= runners.len()).collect();
        self.progress.plan_more(ends.iter().map(|&place| runners[place].trials * enemies.len() as u64).sum());
        let fresh = enemies.len() as u64 * plan.trials;
        let confirm = |job: usize, workers: Workers<'_>| {
            play(workers, &runners[ends[job]], fresh..fresh + runners[ends[job]].trials)
        };
        for (wins, &place) in self.each(ends.len(), &confirm)?.into_iter().zip(&ends) {
            runners[place].wins = wins;
            (builds[place].win_rate, builds[place].against) = runners[place].estimates();
            builds[place].confirmed = true;
        }
        let played = |build: &Build| build.trials * (1 + u64::from(build.confirmed)) * enemies.len() as u64;
        Ok(Builds {
            basis: self.basis(variants),
            unit: unit.unit.value.clone(),
            budget,
            enemies: (0..enemies.len()).map(|enemy| settings(&enemies.changes(enemy), enemies.cell(enemy))).collect(),
            battles: builds.iter().map(played).sum(),
            battles_without_racing,
            builds,
        })
    }
}

/// The runners are in order, the best first.
fn judged(runners: &[Runner], stats: &[&UnitStat]) -> Vec<Build> {
    let points = |runner: &Runner| stats.iter().map(|stat| stat.name.clone()).zip(runner.values.clone()).collect();
    let sure: Vec<Vec<_>> = runners.iter().map(|runner| runner.against(Z).collect()).collect();
    let beats = |better: usize, worse: usize| {
        let is_clear = |enemy: usize| sure[better][enemy].1[0] > sure[worse][enemy].1[1];
        let is_foregone = |enemy: usize| [[0.0; 2], [1.0; 2]].contains(&[sure[better][enemy].0, sure[worse][enemy].0]);
        let enemies = || 0..sure[better].len();
        enemies().all(|enemy| is_clear(enemy) || is_foregone(enemy)) && enemies().any(is_clear)
    };
    let build = |(place, runner): (usize, &Runner)| {
        let (win_rate, against) = runner.estimates();
        Build {
            points: points(runner),
            win_rate,
            trials: runner.trials,
            confirmed: false,
            against,
            loses_to_all: sure[place].iter().all(|(_, [_, high])| *high < 0.5),
            beaten_by: (0..place.min(CHALLENGERS))
                .find(|&other| beats(other, place))
                .map(|other| points(&runners[other])),
        }
    };
    runners.iter().enumerate().map(build).collect()
}
