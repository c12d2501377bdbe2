//! What each set of values gives, as roughly or as finely as is asked. A battle is played again only if a value that
//! bears on it has changed.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::lab::{Estimate, Workers};
use crate::scenario::{BalancePlan, Gauge, Joint, MOST_TUNING_TRIALS};
use crate::stats::{Z95, mean_of_rates};

/// Each level has this many times fewer trials than the one below. Level 0 is the finest.
const COARSENING: u64 = 4;
/// The trials behind a figure at the coarsest level: usually, and where a team searches.
const FEWEST_TRIALS: [u64; 2] = [256, 24];
/// At the finest level, a tolerance is this many standard errors: usually, and where a team searches.
const ERRORS_IN_TOLERANCE: [f64; 2] = [4.0, 2.0];
/// A wide band is read more finely, so that little of it is lost as a margin for noise: within these factors, and by
/// less the more figures there are.
const REFINEMENTS: [f64; 2] = [2.0, 4.0];
const SHARED_REFINEMENT: f64 = 14.0;
/// But not to a smaller standard error than this, of a rate and of a length.
const FINE_ERRORS: [f64; 2] = [0.0025, 0.025];
/// Making a battle ready costs as much as playing so many short ones, and one of those as much as so many look-ups.
const WORK_OF_STAGING: u64 = 50;
const LOOK_UPS_IN_A_BATTLE: usize = 4;
const MOST_KEPT: usize = 400_000;

/// Why a search ends early.
pub(super) enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Going<T> = Result<T, Halt>;

/// What one gauge shows.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub value: f64,
    /// Its standard error.
    pub error: f64,
    /// What that would be at the finest level.
    pub finest_error: f64,
}

/// A value for each knob, and what they give.
#[derive(Clone)]
pub(super) struct Point {
    pub values: Vec<f64>,
    pub figures: Vec<Figure>,
    pub level: u32,
}

impl Point {
    /// Its values, with one changed.
    pub fn with(&self, knob: usize, value: f64) -> Vec<f64> {
        let mut values = self.values.clone();
        values[knob] = value;
        values
    }

    /// Whether any figure would be other on another seed.
    pub fn has_dice(&self) -> bool {
        self.figures.iter().any(|figure| figure.finest_error > 0.0)
    }
}

/// How one contest went.
#[derive(Clone)]
pub(super) struct Outcome {
    /// 0 for exact odds.
    pub trials: u64,
    pub wins: Vec<u64>,
    /// Each team's win rate and then the length, each with the variance of one battle.
    figures: Vec<(Estimate, f64)>,
}

impl Outcome {
    fn of(&self, side: Option<usize>) -> (Estimate, f64) {
        self.figures[side.unwrap_or(self.figures.len() - 1)]
    }
}

/// A contest, its trials, and the bits of the values that bear on it.
type Key = (usize, u64, Vec<u64>);

pub(super) struct Surface<'a> {
    workers: Workers<'a>,
    joint: &'a Joint<'a>,
    plan: &'a BalancePlan,
    /// The trials of each contest: at the coarsest level, and at the finest.
    trials: Vec<[u64; 2]>,
    /// Multiplies those of the finest level.
    pub boost: u64,
    kept: FxHashMap<Key, Outcome>,
    /// What it has all cost, in battles and their like.
    pub work: u64,
    pub battles: u64,
}

impl Gauge {
    /// With its 95% interval, from the outcome of each contest.
    pub(super) fn estimate(&self, outcomes: &[Outcome]) -> Estimate {
        let each = self.terms.iter().map(|&(contest, side)| outcomes[contest].of(side).0);
        if self.terms.len() == 1 {
            return outcomes[self.terms[0].0].of(self.terms[0].1).0;
        }
        let (value, interval) = mean_of_rates(each.map(|rate| (rate.value, rate.interval)));
        Estimate { value, interval }
    }
}

impl<'a> Surface<'a> {
    pub fn new(workers: Workers<'a>, joint: &'a Joint<'a>, plan: &'a BalancePlan) -> Self {
        let mut surface = Self {
            workers,
            joint,
            plan,
            trials: Vec::new(),
            boost: 1,
            kept: FxHashMap::default(),
            work: 0,
            battles: 0,
        };
        surface.share_out(&|_| 0.0);
        surface
    }

    /// Gives each contest the trials that its gauges need. A length needs more the more that it varies.
    fn share_out(&mut self, variance_of_length: &dyn Fn(usize) -> f64) {
        self.trials = vec![[0; 2]; self.joint.contests.len()];
        let (Some(most), searches) = (self.plan.trials, usize::from(self.plan.has_search)) else { return };
        let refinement = SHARED_REFINEMENT / (self.joint.gauges.len() as f64).sqrt();
        let refinement = refinement.clamp(REFINEMENTS[0], REFINEMENTS[1]);
        for gauge in &self.joint.gauges {
            let rough = gauge.tolerance() / ERRORS_IN_TOLERANCE[searches];
            let fine = FINE_ERRORS[usize::from(!gauge.is_rate())].clamp(rough / refinement, rough);
            let (error, rate) =
                (if self.plan.has_search { rough } else { fine }, 0.5_f64.clamp(gauge.band[0], gauge.band[1]));
            for &(contest, _) in &gauge.terms {
                let variance = if gauge.is_rate() { rate * (1.0 - rate) } else { variance_of_length(contest) };
                let needed =
                    [FEWEST_TRIALS[searches], ((variance / (error * error)) as u64).max(FEWEST_TRIALS[searches])];
                for (trials, needed) in self.trials[contest].iter_mut().zip(needed) {
                    *trials = needed.div_ceil(gauge.terms.len() as u64).min(most).max(*trials);
                }
            }
        }
    }

    /// Suits the trials to how much the lengths vary around a point.
    pub fn fit_trials(&mut self, point: &Point) -> Going<()> {
        if self.joint.gauges.iter().any(|gauge| !gauge.is_rate()) {
            let outcomes = self.outcomes(&point.values, point.level)?;
            self.share_out(&|contest| outcomes[contest].of(None).1);
        }
        Ok(())
    }

    pub fn coarsest(&self) -> u32 {
        let levels = |[fewest, finest]: &[u64; 2]| (finest / fewest.max(&1)).max(1).ilog(COARSENING);
        self.trials.iter().map(levels).max().unwrap_or_default()
    }

    /// Of reading a new set of values at the coarsest level.
    pub fn work_of_a_reading(&self) -> u64 {
        let coarsest = self.coarsest();
        (0..self.trials.len()).map(|contest| self.key(contest, &[], coarsest).1 + WORK_OF_STAGING).sum()
    }

    fn key(&self, contest: usize, values: &[f64], level: u32) -> Key {
        let [fewest, finest] = self.trials[contest];
        let trials = match level {
            0 => (finest * self.boost).min(self.plan.trials.unwrap_or_default()),
            _ => (finest / COARSENING.pow(level)).max(fewest),
        };
        let knobs = self.joint.contests[contest].knobs.iter();
        (contest, trials, knobs.filter_map(|(knob, _)| Some(values.get(*knob)?.to_bits())).collect())
    }

    /// `later` is how many seeds after the scenario's own to take.
    fn play(&mut self, jobs: &[(&Key, &[f64])], later: u64) -> Going<Vec<Outcome>> {
        let (joint, is_exact) = (self.joint, self.plan.trials.is_none());
        let battles: u64 = jobs.iter().map(|((_, trials, _), _)| trials).sum();
        self.workers.progress.plan_more(if is_exact { jobs.len() as u64 } else { battles });
        let play = |job: usize, workers: Workers<'_>| {
            let (&(contest, trials, _), values) = jobs[job];
            let mut variant = joint.variant(contest, values)?;
            if is_exact {
                let odds = workers.odds(&variant)?;
                let figures = odds.teams.iter().map(|team| team.probability).chain([odds.rounds.mean]);
                let figures = figures.map(|figure| (Estimate::exact(figure), 0.0)).collect();
                return Ok(Outcome { trials, wins: Vec::new(), figures });
            }
            let seed = variant.scenario.seed().wrapping_add(later);
            variant.scenario = variant.scenario.with_seed(seed);
            // A replay would have the wrong seed.
            let workers = Workers { replay: workers.replay.filter(|_| later == 0), ..workers };
            // The battles of a round robin have trials of their own, so that the errors of a mean are independent.
            let first = if joint.is_round_robin { contest as u64 * MOST_TUNING_TRIALS + 1 } else { 1 };
            let tally = workers.play(&variant, first..first + trials)?;
            let (wins, rounds): (Vec<u64>, _) =
                (tally.wins.iter().map(|it| it.battles).collect(), tally.rounds.moments());
            let rates =
                wins.iter().map(|&wins| Estimate::rate(wins, trials)).map(|it| (it, it.value * (1.0 - it.value)));
            let length = (Estimate { value: rounds.mean(), interval: rounds.mean_interval(Z95) }, rounds.variance());
            Ok(Outcome { trials, figures: rates.chain([length]).collect(), wins })
        };
        let outcomes =
            if is_exact { self.workers.each_alone(jobs.len(), &play) } else { self.workers.each(jobs.len(), &play) };
        if self.workers.progress.is_stopped() {
            return Err(Halt::Stopped);
        }
        (self.work, self.battles) = (self.work + jobs.len() as u64 * WORK_OF_STAGING + battles, self.battles + battles);
        Ok(outcomes?)
    }

    /// Plays what has not been played of these sets of values.
    fn fill(&mut self, all: &[Vec<f64>], level: u32) -> Going<()> {
        if self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
        self.work += (all.len() * self.trials.len()).div_ceil(LOOK_UPS_IN_A_BATTLE) as u64;
        let (mut keys, mut owners) = (IndexSet::new(), Vec::new());
        for values in all {
            for key in (0..self.trials.len()).map(|contest| self.key(contest, values, level)) {
                if !self.kept.contains_key(&key) && keys.insert(key) {
                    owners.push(&values[..]);
                }
            }
        }
        let outcomes = self.play(&Vec::from_iter(keys.iter().zip(owners)), 0)?;
        self.kept.extend(keys.into_iter().zip(outcomes));
        Ok(())
    }

    /// Of each contest. With no values, as things stand.
    pub fn outcomes(&mut self, values: &[f64], level: u32) -> Going<Vec<Outcome>> {
        self.fill(&[values.to_vec()], level)?;
        Ok(self.recalled(values, level).expect("they have just been played"))
    }

    /// The same, if all are still kept.
    pub fn recalled(&self, values: &[f64], level: u32) -> Option<Vec<Outcome>> {
        (0..self.trials.len()).map(|contest| self.kept.get(&self.key(contest, values, level)).cloned()).collect()
    }

    /// The same at the finest level, on a `later` seed that no search has seen.
    pub fn fresh_outcomes(&mut self, values: &[f64], later: u64) -> Going<Vec<Outcome>> {
        if self.plan.trials.is_none() {
            return self.outcomes(values, 0);
        }
        let keys: Vec<Key> = (0..self.trials.len()).map(|contest| self.key(contest, values, 0)).collect();
        self.play(&Vec::from_iter(keys.iter().map(|key| (key, values))), later)
    }

    pub fn read_all(&mut self, all: Vec<Vec<f64>>, level: u32) -> Going<Vec<Point>> {
        self.fill(&all, level)?;
        let point = |values: Vec<f64>| {
            let contests = 0..self.trials.len();
            let outcomes: Vec<&Outcome> =
                contests.map(|contest| &self.kept[&self.key(contest, &values, level)]).collect();
            Point {
                figures: self.joint.gauges.iter().map(|gauge| self.figure(gauge, &outcomes)).collect(),
                values,
                level,
            }
        };
        Ok(all.into_iter().map(point).collect())
    }

    pub fn read(&mut self, values: Vec<f64>, level: u32) -> Going<Point> {
        Ok(self.read_all(vec![values], level)?.remove(0))
    }

    fn figure(&self, gauge: &Gauge, outcomes: &[&Outcome]) -> Figure {
        let (mut sum, mut variances, mut trials) = (0.0, [0.0; 2], 0);
        for &(contest, side) in &gauge.terms {
            let ((estimate, variance), played) = (outcomes[contest].of(side), outcomes[contest].trials);
            (sum, trials) = (sum + estimate.value, trials + played);
            variances[0] += variance / played.max(1) as f64;
            variances[1] += variance / self.trials[contest][1].max(1) as f64;
        }
        let terms = gauge.terms.len() as f64;
        let [error, finest_error] = variances.map(|variance| variance.sqrt() / terms);
        // What no trial has shown may still happen once in as many.
        let unseen = if trials == 0 { 0.0 } else { 1.0 / trials as f64 };
        Figure { value: sum / terms, error: error.max(unseen), finest_error }
    }
}
