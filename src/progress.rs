//! How far a long piece of work has got, and the means to stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::diagnostic::Error;
use crate::text::count;

/// A battle of this many rounds is long. Timeouts are reported once they add up to as many, so
/// that short ones do not have every thread write to one place.
const MANY_ROUNDS: u64 = 1000;
/// Timeouts are what a run spends its time on if they add this many rounds to the mean battle.
const DRAG: u64 = 100;

/// Lets another thread watch a simulation or a question of the lab, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    planned: AtomicU64,
    stopped: Flag,
    stalls: Stalls,
}

/// On a cache line of its own, because it is read after every trial.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Flag(AtomicBool);

impl Progress {
    /// The trials played so far.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// The trials that the simulation now expects to play in all.
    pub fn planned(&self) -> u64 {
        self.planned.load(Relaxed)
    }

    /// Makes the simulation return what it has, marked as partial. A long battle is given up, so
    /// if none has ended the simulation returns an error.
    pub fn stop(&self) {
        self.stopped.0.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.0.load(Relaxed)
    }

    pub(crate) fn plan(&self, trials: u64) {
        self.planned.store(trials, Relaxed);
    }

    pub(crate) fn plan_more(&self, trials: u64) {
        self.planned.fetch_add(trials, Relaxed);
    }

    pub(crate) fn advance(&self, trials: u64) {
        self.done.fetch_add(trials, Relaxed);
    }

    /// A warning, if the run is slow because its battles do not end.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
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

    /// Notes how far a long battle has got, for as long as none has ended.
    pub(crate) fn note_round(&self, trial: u64, round: u64, max_rounds: u64) {
        if self.done() == 0 && self.stalls.furthest_round.fetch_max(round, Relaxed) < round {
            self.stalls.name(trial, max_rounds);
        }
    }

    /// Takes a thread's `timeouts`, the last in `trial`, once they add up to enough rounds.
    pub(crate) fn note_timeouts(&self, trial: u64, timeouts: &mut u64, max_rounds: u64) {
        let rounds = *timeouts * max_rounds;
        if rounds >= MANY_ROUNDS {
            self.stalls.name(trial, max_rounds);
            self.stalls.rounds.fetch_add(rounds, Relaxed);
            self.stalls.timeouts.fetch_add(std::mem::take(timeouts), Relaxed);
        }
    }
}

/// What is known so far of the battles that do not end.
#[derive(Debug, Default)]
struct Stalls {
    timeouts: AtomicU64,
    rounds: AtomicU64,
    /// Of the latest to be reported.
    trial: AtomicU64,
    max_rounds: AtomicU64,
    furthest_round: AtomicU64,
}

impl Stalls {
    fn name(&self, trial: u64, max_rounds: u64) {
        self.trial.store(trial, Relaxed);
        self.max_rounds.store(max_rounds, Relaxed);
    }
}
