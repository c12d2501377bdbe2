//! One thread's battles, which heed a stop in mid-battle and let it be known if they drag on.

use super::threads::TrialWorker;
use super::{Tally, Trials};
use crate::battle::{Ending, Outcome};
use crate::diagnostic::{Error, Result};
use crate::progress::Progress;
use crate::scenario::BattleScenario;
use crate::stats::Sums;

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
        let (trials, max_rounds) = (Trials::new(&scenario.prepared, scenario.seed()), scenario.prepared.max_rounds());
        Self { trials, progress, max_rounds, unreported_timeouts: 0 }
    }

    pub fn with_breakdown(mut self, is_wanted: bool) -> Self {
        if is_wanted {
            self.trials.keep_breakdown();
        }
        self
    }

    /// `None` if it was stopped before its end.
    #[inline(always)]
    pub fn fight(&mut self, trial: u64) -> Result<Option<Ending>> {
        let (progress, max_rounds) = (self.progress, self.max_rounds);
        let ending = self.trials.play(trial, &|round| {
            progress.note_round(trial, round, max_rounds);
            !progress.is_stopped()
        })?;
        if matches!(ending, Some((Outcome::Timeout, _))) {
            self.unreported_timeouts += 1;
            progress.note_timeouts(trial, &mut self.unreported_timeouts, max_rounds);
        }
        Ok(ending)
    }

    /// The length of the battle last fought.
    pub fn rounds(&self) -> u64 {
        self.trials.rounds()
    }

    pub fn hit_sums(&mut self) -> impl Iterator<Item = Sums> {
        self.trials.hit_sums()
    }
}

impl TrialWorker for Battles<'_> {
    type Tally = Tally;

    #[inline]
    fn play(&mut self, trial: u64) -> Result<()> {
        self.fight(trial).map(drop)
    }

    fn into_tally(self) -> Self::Tally {
        self.trials.into_tally()
    }
}
