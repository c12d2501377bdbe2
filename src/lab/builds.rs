//! The ways to spend a budget of points, raced against a set of enemies.

use indexmap::IndexMap;
use serde::Serialize;

use super::measure::Estimate;
use super::race::{FIRST_TRIALS, PODIUM, Race, Runner, Stakes, Z};
use super::spendings::Spendings;
use super::stats_of::StatsOf;
use super::{Basis, Settings, Workers, settings};
use crate::diagnostic::{Error, Result};
use crate::scenario::{BuildsPlan, DEFAULT_LIMIT, MAX_CELLS, Variants};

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
    /// Whether there were too many ways to try, so that only some were.
    pub searched: bool,
    /// What makes each enemy.
    pub enemies: Vec<Settings>,
    /// How many were played.
    pub battles: u64,
    /// What it would have taken to give every build the most trials, and to confirm as many.
    pub battles_without_racing: u64,
    /// The best first, as the race ranked them.
    pub builds: Vec<Build>,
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
        let ways = Spendings::new(&stats, budget, plan.step)?;
        let enemies = variants.enemies(&plan.against, &plan.axes, unit.team)?;
        let stage = |entry: &[usize], enemy: usize| {
            Ok((variants.with([enemies.changes(enemy), unit.set(&stats, &ways.values(entry))].concat())?, unit.team))
        };
        let room = MAX_CELLS / enemies.len();
        let all = ways.all(plan.limit.unwrap_or(room).min(room));
        let searched = all.is_none();
        let mut race = Race {
            workers: *self,
            stage: &stage,
            stakes: if searched { Stakes::TheBest } else { Stakes::BothEnds },
            fights: enemies.len(),
            trials: [FIRST_TRIALS, plan.trials],
            runners: Vec::new(),
            battles: 0,
        };
        let planned = all.as_ref().map(Vec::len);
        match all {
            Some(all) => race.enter(all)?,
            None => race.search(&ways, plan.limit.unwrap_or(DEFAULT_LIMIT).min(room), variants.loaded.seed())?,
        }
        race.settle()?;
        let points =
            |runner: &Runner| stats.iter().map(|stat| stat.name.clone()).zip(ways.values(&runner.entry)).collect();
        let mut builds = judged(&race.runners, &points);

        let ends: Vec<usize> = (0..builds.len()).filter(|&at| at < PODIUM || at + PODIUM >= builds.len()).collect();
        race.confirm(&ends)?;
        for place in ends {
            let (build, runner) = (&mut builds[place], &race.runners[place]);
            (build.win_rate, build.against) = runner.estimates();
            (build.trials, build.confirmed) = (runner.trials, runner.is_confirmed);
        }
        let entered = planned.unwrap_or(builds.len());
        Ok(Builds {
            basis: self.basis(variants),
            unit: unit.unit.value.clone(),
            budget,
            searched,
            enemies: (0..enemies.len()).map(|enemy| settings(&enemies.changes(enemy), enemies.cell(enemy))).collect(),
            battles: race.battles,
            battles_without_racing: (((entered + entered.min(2 * PODIUM)) * enemies.len()) as u64)
                .saturating_mul(plan.trials),
            builds,
        })
    }
}

/// The runners are in order, the best first.
fn judged(runners: &[Runner], points: &dyn Fn(&Runner) -> Points) -> Vec<Build> {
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
