//! Finds the value that gives a target win rate or fight length.
//!
//! A scan finds values on each side of the target, and bisection closes in. Each value gets only
//! the trials that it takes to tell on which side it lies.

use serde::Serialize;

use super::measure::{Estimate, Measure};
use super::{Basis, Settings, Workers, settings};
use crate::content::{Override, Setting};
use crate::diagnostic::Result;
use crate::scenario::{Grid, Interval, TunePlan, Variants};
use crate::sim::Tally;

/// Of a 99.9% interval, because a search looks many times.
const Z: f64 = 3.3;
/// Of a 95% interval from trials that stopped when they were clear, as Pocock gives it for six looks.
const Z_SHOWN: f64 = 2.45;
const SCANNED_STEPS: u32 = 8;
const FIRST_TRIALS: u64 = 1000;
/// A value this near the target, as a share of the tolerance, is played until it is proved good or not.
const PROMISING: f64 = 0.5;
/// A value this near the edge of the tolerance, as a share of it, is judged by its estimate.
const TOO_CLOSE: f64 = 0.25;
/// A change between values this close, as a share of the range, is a jump.
const RESOLUTION: f64 = 1e-6;

/// What one value gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The value that was tried.
    pub value: f64,
    /// The team's win rate with it.
    pub win_rate: f64,
    /// The 95% interval of that.
    pub interval: [f64; 2],
    /// The mean length.
    pub rounds: Estimate,
    /// `None` for exact odds.
    pub trials: Option<u64>,
    /// The seed of its trials.
    pub seed: u64,
}

/// Why no value meets a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Miss {
    /// Every value falls on one side of it.
    OutOfReach,
    /// Two neighbouring values fall on either side.
    InsideJump,
}

/// The search for one target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// Where along the sweep it is.
    pub values: Settings,
    /// The win rate or the rounds that were aimed for.
    pub target: f64,
    /// The answer, as fresh seeds confirmed it.
    #[serde(flatten)]
    pub found: Option<Reading>,
    /// Why there is no answer, unless it was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub miss: Option<Miss>,
    /// For a miss: the values on each side of the jump, or the ends of the range and the best.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<Reading>,
}

/// What is tuned for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// A team's win rate.
    WinRate,
    /// The mean length of a fight.
    Rounds,
}

/// The value that gives a target, or one for each point along a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// What was varied, joined by commas.
    pub paths: String,
    /// The same, one by one.
    #[serde(skip)]
    pub each_path: Vec<String>,
    /// The team whose win rate is given.
    pub team: String,
    /// What the targets are of.
    pub measure: Aim,
    /// How far the true figure may be from a target.
    pub tolerance: f64,
    /// Of the only fit, or else null.
    pub value: Option<f64>,
    /// What that value gives.
    pub win_rate: Option<f64>,
    /// One for each point.
    pub fits: Vec<Fit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Below,
    Within,
    Above,
}

/// The value that was found, or why none was and the nearest.
type SearchResult = Result<Reading, (Miss, Vec<Reading>)>;

struct Search<'a> {
    workers: Workers<'a>,
    variants: &'a Variants,
    plan: &'a TunePlan,
    team: usize,
    target: f64,
    /// What the sweep sets.
    changes: Vec<Override>,
}

/// The number with the fewest digits in the middle half of a range.
fn round_middle(low: f64, high: f64) -> f64 {
    let (middle, reach) = (low.midpoint(high), (high - low) / 4.0);
    let mut rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    rounded.find(|number| (number - middle).abs() <= reach).unwrap_or(middle)
}

fn scanned(range: &Interval) -> Vec<f64> {
    let value = |place: u32| {
        let (share, reach) =
            (f64::from(place) / f64::from(SCANNED_STEPS), (range.high - range.low) / f64::from(SCANNED_STEPS));
        match (range.step, place) {
            (Some(_), _) => range.after((range.steps() * share).round()),
            (None, 0) => range.low,
            (None, SCANNED_STEPS) => range.high,
            (None, _) => {
                round_middle(range.low + reach * f64::from(place - 1), range.low + reach * f64::from(place + 1))
            }
        }
    };
    let mut values: Vec<f64> = (0..=SCANNED_STEPS).map(value).collect();
    values.dedup();
    values
}

/// A value between two others, unless they are neighbours.
fn between(range: &Interval, low: f64, high: f64) -> Option<f64> {
    let middle = match range.step {
        Some(step) => range.after(((low.midpoint(high) - range.low) / step).round()),
        None if high - low < RESOLUTION * (range.high - range.low) => low,
        None => round_middle(low, high),
    };
    (low < middle && middle < high).then_some(middle)
}

impl Search<'_> {
    fn aim(&self, reading: &Reading) -> f64 {
        if self.plan.target.team.is_some() { reading.win_rate } else { reading.rounds.value }
    }

    /// Plays more and more trials of a value, until `judge` can tell something from its interval.
    fn read<T>(
        &self,
        value: f64,
        seed: u64,
        judge: impl Fn(f64, [f64; 2]) -> Option<T>,
    ) -> Result<Option<(T, Reading)>> {
        let changes = [&self.changes[..], &[self.plan.paths.with(&Setting::Number(value))]].concat();
        let mut variant = self.variants.with(changes)?;
        // A replay would have the wrong seed.
        let workers =
            Workers { replay: self.workers.replay.filter(|_| seed == variant.scenario.seed()), ..self.workers };
        variant.scenario = variant.scenario.with_seed(seed);
        let mut tally = Tally::new(&variant.scenario.prepared);
        while !workers.progress.is_stopped() {
            let (done, more) = (tally.trials(), tally.trials().max(FIRST_TRIALS));
            workers.progress.plan_more(if self.plan.is_exact { 1 } else { more });
            let measure = if self.plan.is_exact {
                workers.measure(&variant, None)?
            } else {
                tally.merge(&workers.play(&variant, done + 1..done + more + 1)?);
                Measure::sampled(&variant.scenario, &tally, &Vec::new())
            };
            let (rounds, trials) = (&measure.rounds, measure.trials);
            let rounds_at = |z| trials.map_or(rounds.interval, |_| tally.rounds.moments().mean_interval(z));
            let reading = Reading {
                value,
                win_rate: measure.teams[self.team].win_rate,
                interval: measure.win_rate_at(Z_SHOWN, self.team),
                rounds: Estimate { value: rounds.mean, interval: rounds_at(Z_SHOWN) },
                trials,
                seed,
            };
            let bounds = if self.plan.target.team.is_some() { measure.win_rate_at(Z, self.team) } else { rounds_at(Z) };
            let judged = judge(self.aim(&reading) - self.target, bounds.map(|end| end - self.target));
            if let Some(judged) = judged.filter(|_| !workers.progress.is_stopped()) {
                return Ok(Some((judged, reading)));
            }
        }
        Ok(None)
    }

    fn side(&self, value: f64) -> Result<Option<(Side, Reading)>> {
        let tolerance = self.plan.tolerance;
        self.read(value, self.variants.loaded.seed(), |error, [low, high]| {
            let is_far = error.abs() > PROMISING * tolerance;
            let tests = [
                (-tolerance <= low && high <= tolerance, Side::Within),
                (is_far && high < 0.0, Side::Below),
                (is_far && low > 0.0, Side::Above),
            ];
            tests.into_iter().find_map(|(holds, side)| holds.then_some(side))
        })
    }

    /// Whether a value is within the tolerance, on seeds that the search has not seen.
    fn confirm(&self, value: f64) -> Result<Option<(bool, Reading)>> {
        let tolerance = self.plan.tolerance;
        self.read(value, self.variants.loaded.seed().wrapping_add(1), |error, [low, high]| {
            let is_clear = (-tolerance <= low && high <= tolerance) || high < -tolerance || tolerance < low;
            (is_clear || high - low < 2.0 * TOO_CLOSE * tolerance).then_some(error.abs() <= tolerance)
        })
    }

    /// The first of some values that is confirmed, or else what each gave.
    fn first_confirmed(&self, mut candidates: Vec<Reading>) -> Result<Option<Result<Reading, Vec<Reading>>>> {
        candidates.sort_by(|a, b| (self.aim(a) - self.target).abs().total_cmp(&(self.aim(b) - self.target).abs()));
        let mut missed = Vec::new();
        for candidate in candidates {
            match self.confirm(candidate.value)? {
                Some((true, reading)) => return Ok(Some(Ok(reading))),
                Some((false, reading)) => missed.push(reading),
                None => return Ok(None),
            }
        }
        missed.sort_by(|a, b| a.value.total_cmp(&b.value));
        Ok(Some(Err(missed)))
    }

    /// Closes in from two values on opposite sides: to one within the tolerance, or to a jump.
    fn bisect(&self, (first_side, mut low): (Side, Reading), mut high: Reading) -> Result<Option<Vec<Reading>>> {
        while let Some(middle) = between(&self.plan.range, low.value, high.value) {
            match self.side(middle)? {
                Some((Side::Within, reading)) => return Ok(Some(vec![reading])),
                Some((side, reading)) if side == first_side => low = reading,
                Some((_, reading)) => high = reading,
                None => return Ok(None),
            }
        }
        Ok(Some(vec![low, high]))
    }

    /// `None` if it was stopped.
    fn run(&self) -> Result<Option<SearchResult>> {
        let (mut seen, mut jump) = (Vec::<(Side, Reading)>::new(), None);
        for value in scanned(&self.plan.range) {
            let Some((side, reading)) = self.side(value)? else { return Ok(None) };
            let candidates = match seen.last() {
                _ if side == Side::Within => Some(vec![reading.clone()]),
                Some(last) if last.0 != side => self.bisect(last.clone(), reading.clone())?,
                _ => Some(Vec::new()),
            };
            match candidates.map(|candidates| self.first_confirmed(candidates)).transpose()?.flatten() {
                Some(Ok(found)) => return Ok(Some(Ok(found))),
                Some(Err(missed)) => jump = jump.or(Some(missed).filter(|missed| !missed.is_empty())),
                None => return Ok(None),
            }
            seen.push((side, reading));
        }
        if let Some(sides) = jump {
            return Ok(Some(Err((Miss::InsideJump, sides))));
        }
        let error = |place: &usize| (self.aim(&seen[*place].1) - self.target).abs();
        let best = (0..seen.len()).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or_default();
        let shown = seen.iter().enumerate().filter(|(place, _)| [0, best, seen.len() - 1].contains(place));
        let confirmed = self.first_confirmed(shown.map(|(_, (_, reading))| reading.clone()).collect())?;
        Ok(confirmed.map(|confirmed| confirmed.map_err(|nearest| (Miss::OutOfReach, nearest))))
    }
}

impl Workers<'_> {
    pub fn tune(&self, variants: &Variants, plan: &TunePlan) -> Result<Tuning> {
        let (content, team) = (&variants.loaded.content, variants.team(plan.target.team.as_ref())?);
        let along = Grid::new(&plan.along, content)?;
        let fit = |cell: usize, workers: Workers<'_>| {
            // The target moves with the first axis.
            let steps = along.axes.first().map_or(1, |(_, values)| values.len());
            let share = (cell / (along.len() / steps)) as f64 / (steps - 1).max(1) as f64;
            let target = plan.target.ends[0] * (1.0 - share) + plan.target.ends[1] * share;
            let search = Search { workers, variants, plan, team, target, changes: along.changes(cell) };
            let (found, miss, nearest) = match search.run()? {
                Some(Ok(found)) => (Some(found), None, Vec::new()),
                Some(Err((miss, nearest))) => (None, Some(miss), nearest),
                None => (None, None, Vec::new()),
            };
            Ok(Fit { values: settings(&search.changes, along.cell(cell)), target, found, miss, nearest })
        };
        let fits = if plan.is_exact { self.each_alone(along.len(), &fit) } else { self.each(along.len(), &fit) }?;
        let only = fits.first().filter(|_| plan.along.is_empty()).and_then(|fit| fit.found.as_ref());
        Ok(Tuning {
            basis: self.basis(variants),
            paths: plan.paths.paths().into(),
            each_path: plan.paths.each_path().to_vec(),
            team: variants.battle().teams[team].name.value.clone(),
            measure: if plan.target.team.is_some() { Aim::WinRate } else { Aim::Rounds },
            tolerance: plan.tolerance,
            value: only.map(|found| found.value),
            win_rate: only.map(|found| found.win_rate),
            fits,
        })
    }
}
