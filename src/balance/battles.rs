//! One thread's battles, which heed a stop in mid-battle and let it be known if they drag on.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::runner::{Player, Progress};
use crate::battle::{Ending, Outcome, Tally, Trials};
use crate::diagnostic::{Error, Result};
use crate::scenario::BattleScenario;
use crate::text::count;

/// A battle of this many rounds is long. Timeouts are reported once they add up to as many, so
/// that short ones do not have every thread write to one place.
const MANY_ROUNDS: u64 = 1000;
/// Timeouts are what a run spends its time on if they add this many rounds to the mean battle.
const DRAG: u64 = 100;

/// What is known so far of the battles that do not end.
#[derive(Debug, Default)]
pub(super) struct Stalls {
    timeouts: AtomicU64,
    rounds: AtomicU64,
    /// Of the latest to be reported.
    trial: AtomicU64,
    max_rounds: AtomicU64,
    furthest_round: AtomicU64,
}

impl Progress {
    /// A warning, if the run is slow because its battles do not end.
    pub(crate) fn stalemate(&self) -> Option<Error> {
        let Stalls { timeouts, rounds, trial, max_rounds, furthest_round } = &self.stalls;
        let [timeouts, rounds, trial, max_rounds, furthest] =
            [timeouts, rounds, trial, max_rounds, furthest_round].map(|figure| figure.load(Relaxed));
        let (done, limit) = (self.done(), count(max_rounds));
        let what = if timeouts > 0 && (2 * timeouts >= done || rounds / DRAG >= done) {
            format!("battles are running to `max_rounds` ({limit}) with no winner, which is slow")
        } else if done == 0 && furthest >= MANY_ROUNDS {
            format!(
                "no battle has ended after {} rounds: they may be running to `max_rounds` ({limit})",
                count(furthest)
            )
        } else {
            return None;
        };
        let look = format!("`turnwright run` with `--trial {trial}` shows why");
        Some(Error::new(what).help(format!("lower `max_rounds` in the scenario, or play fewer trials; {look}")))
    }
}

/// The error of a run that was stopped with nothing to show.
pub(crate) fn stopped_too_soon() -> Error {
    Error::new("stopped before any battle had ended").help("let it run for longer, or use fewer units or rounds")
}

pub(crate) struct Battles<'a> {
    trials: Trials,
    progress: &'a Progress,
    max_rounds: u64,
    unreported_timeouts: u64,
}

impl<'a> Battles<'a> {
    pub fn new(scenario: &BattleScenario, progress: &'a Progress) -> Self {
        let (trials, max_rounds) = (Trials::new(&scenario.encounter, scenario.seed()), scenario.encounter.max_rounds());
        Self { trials, progress, max_rounds, unreported_timeouts: 0 }
    }

    /// `None` if it was stopped before its end.
    #[inline]
    pub fn fight(&mut self, trial: u64) -> Result<Option<Ending>> {
        let (progress, max_rounds) = (self.progress, self.max_rounds);
        let ending = self.trials.play(trial, &|round| {
            if progress.done() == 0 && progress.stalls.furthest_round.fetch_max(round, Relaxed) < round {
                progress.stalls.name(trial, max_rounds);
            }
            !progress.is_stopped()
        })?;
        if matches!(ending, Some((Outcome::Timeout, _))) {
            self.count_timeout(trial);
        }
        Ok(ending)
    }

    #[cold]
    fn count_timeout(&mut self, trial: u64) {
        self.unreported_timeouts += 1;
        let (stalls, rounds) = (&self.progress.stalls, self.unreported_timeouts * self.max_rounds);
        if rounds >= MANY_ROUNDS {
            stalls.name(trial, self.max_rounds);
            stalls.rounds.fetch_add(rounds, Relaxed);
            stalls.timeouts.fetch_add(std::mem::take(&mut self.unreported_timeouts), Relaxed);
        }
    }

    /// The length of the battle last fought.
    pub fn rounds(&self) -> u64 {
        self.trials.rounds()
    }

    pub fn tally(&self) -> Option<&Tally> {
        self.trials.tally()
    }
}

impl Stalls {
    fn name(&self, trial: u64, max_rounds: u64) {
        self.trial.store(trial, Relaxed);
        self.max_rounds.store(max_rounds, Relaxed);
    }
}

impl Player for Battles<'_> {
    type Tally = Option<Tally>;

    #[inline]
    fn play(&mut self, trial: u64) -> Result<()> {
        self.fight(trial).map(drop)
    }

    fn into_tally(self) -> Self::Tally {
        self.trials.into_tally()
    }
}
