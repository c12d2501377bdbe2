//! How many trials a simulation plays.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::battles::{Battles, stopped_too_soon};
use super::breakdown::BreakdownTally;
use super::summary::{Summary, SummaryHeader};
use super::{Tally, threads};
use crate::diagnostic::{Error, Result};
use crate::progress::Progress;
use crate::scenario::BattleScenario;
use crate::stats;
use crate::text::count;

const DEFAULT_TRIALS: u64 = 100_000;
/// A battle with a search in it costs as much as thousands without.
const SEARCH_TRIALS: u64 = 1000;
const MAX_TRIALS: u64 = 1_000_000_000_000_000;
/// A run to a margin of error stops only at a multiple of this.
const BATCH: u64 = 1000;
/// Until the rates are roughly known, so is the number of trials needed.
const MAX_GROWTH: u64 = 8;
const FIRST_ESTIMATE: Duration = Duration::from_millis(20);

/// Plays a scenario many times. The default is 100,000 trials on all cores, or 1,000 if a team searches.
///
/// The result depends on the scenario and on `trials`, `margin` and `breakdown`, and on nothing else.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// How many trials to play. With a `margin`, the most to play.
    pub trials: Option<u64>,
    /// Plays until each team's 95% interval reaches no further than this from its win rate.
    pub margin: Option<f64>,
    /// How many threads to use.
    pub threads: Option<NonZeroUsize>,
    /// Whether a battle's summary has a [`Breakdown`](super::Breakdown). A word game has none.
    pub breakdown: bool,
}

impl Simulation {
    /// Plays the trials.
    pub fn run(&self, scenario: &BattleScenario) -> Result<Summary> {
        self.run_with(scenario, &Progress::default())
    }

    /// Plays the trials, keeping `progress` up to date and stopping when it says so.
    pub fn run_with(&self, scenario: &BattleScenario, progress: &Progress) -> Result<Summary> {
        self.run_in_stages(scenario, progress, None)
    }

    /// The same, and gives `estimate` partial results on the way: soon, and then less and less often.
    pub fn run_estimating(
        &self,
        scenario: &BattleScenario,
        progress: &Progress,
        estimate: &mut dyn FnMut(Summary),
    ) -> Result<Summary> {
        self.run_in_stages(scenario, progress, Some(estimate))
    }

    fn run_in_stages(
        &self,
        scenario: &BattleScenario,
        progress: &Progress,
        mut estimate: Option<&mut dyn FnMut(Summary)>,
    ) -> Result<Summary> {
        let (began, mut next_estimate) = (Instant::now(), FIRST_ESTIMATE);
        let most = self.most_trials_of(scenario)?;
        if self.margin.is_some_and(|margin| !(margin > 0.0 && margin < 1.0)) {
            return Err(Error::new("the margin of error must be above 0 and below 1"));
        }
        let threads = self.thread_count();
        let mut tally = Tally::new(&scenario.prepared);
        let mut target = if self.margin.is_some() { BATCH.min(most) } else { most };
        progress.plan(target);
        while tally.trials() < target && (tally.trials() == 0 || !progress.is_stopped()) {
            let end = if estimate.is_some() { target.min(2 * tally.trials() + threads as u64) } else { target };
            tally.merge(&self.play(scenario, tally.trials() + 1..end + 1, progress)?);
            if tally.trials() == 0 {
                return Err(stopped_too_soon());
            }
            if let Some(margin) = self.margin.filter(|_| tally.trials() == target) {
                let needed = trials_needed(&tally, margin).min(most);
                progress.plan(needed);
                target = needed.min(target * MAX_GROWTH);
            }
            if let Some(estimate) = estimate
                .as_mut()
                .filter(|_| began.elapsed() >= next_estimate && tally.trials() < target && !progress.is_stopped())
            {
                next_estimate = 3 * began.elapsed();
                estimate(Summary::new(&SummaryHeader::of(scenario), &tally, true));
            }
        }
        Ok(Summary::new(&SummaryHeader::of(scenario), &tally, tally.trials() < target))
    }

    /// Plays some of a battle's trials into one tally, which a stop may leave empty.
    pub(crate) fn play(&self, scenario: &BattleScenario, trials: Range<u64>, progress: &Progress) -> Result<Tally> {
        let battles = || Battles::new(scenario, progress).with_breakdown(self.breakdown);
        let tallies = threads::play(battles, trials, self.thread_count(), progress)?;
        let mut total = Tally::new(&scenario.prepared);
        total.breakdown = self.breakdown.then(|| BreakdownTally::new(&scenario.prepared));
        tallies.iter().for_each(|tally| total.merge(tally));
        Ok(total)
    }

    pub(crate) fn most_trials_of(&self, scenario: &BattleScenario) -> Result<u64> {
        let is_default = self.trials.is_none() && self.margin.is_none();
        if is_default && scenario.prepared.has_search() { Ok(SEARCH_TRIALS) } else { self.most_trials() }
    }

    pub(crate) fn most_trials(&self) -> Result<u64> {
        let most = self.trials.unwrap_or(if self.margin.is_some() { MAX_TRIALS } else { DEFAULT_TRIALS });
        let error = || Error::new(format!("the number of trials must be from 1 to {}", count(MAX_TRIALS)));
        Some(most).filter(|most| (1..=MAX_TRIALS).contains(most)).ok_or_else(error)
    }

    pub(crate) fn thread_count(&self) -> usize {
        threads::thread_count(self.threads)
    }
}

/// The same as [`Simulation::play`], with no breakdown.
pub(crate) fn play(
    scenario: &BattleScenario,
    trials: Range<u64>,
    threads: usize,
    progress: &Progress,
) -> Result<Tally> {
    Simulation { threads: NonZeroUsize::new(threads), ..Simulation::default() }.play(scenario, trials, progress)
}

/// The trials in all that should bring every interval within the margin.
fn trials_needed(tally: &Tally, margin: f64) -> u64 {
    let trials = tally.trials();
    let needed = |wins: u64| {
        let excess = stats::margin(wins, trials) / margin;
        // An interval narrows with the root of the trials, but at a rate of 0 or 1 with the trials.
        let growth = if wins == 0 || wins == trials { excess } else { excess * excess };
        if excess <= 1.0 {
            trials
        } else {
            ((trials as f64 * growth) as u64).clamp(trials + 1, MAX_TRIALS).next_multiple_of(BATCH)
        }
    };
    tally.wins.iter().map(|count| needed(count.battles)).max().unwrap_or(trials)
}
