//! Shares a range of trials among threads. The tally does not depend on how they were shared.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

use crate::battle::{Tally, Trials};
use crate::diagnostic::{Error, Result};
use crate::scenario::BattleScenario;

/// Enough for the interpreter never to have to borrow more. Pages that go unused cost nothing.
const STACK_BYTES: usize = 16 << 20;
/// A thread takes more trials at a time until they last about this long.
const BATCH_TIME: Duration = Duration::from_millis(1);

/// Lets another thread watch a simulation, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    planned: AtomicU64,
    stopped: Flag,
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

    /// Makes the simulation return what it has, marked as partial.
    pub fn stop(&self) {
        self.stopped.0.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.0.load(Relaxed)
    }

    pub(super) fn plan(&self, trials: u64) {
        self.planned.store(trials, Relaxed);
    }
}

struct Queue<'a> {
    next: AtomicU64,
    /// Falls to the first trial that fails, so that every trial before that one is still played.
    end: AtomicU64,
    progress: &'a Progress,
}

/// Plays the trials, or at least one of them if stopped. The error is that of the first to fail.
pub(super) fn play(
    scenario: &BattleScenario,
    trials: Range<u64>,
    threads: usize,
    progress: &Progress,
) -> Result<Tally> {
    let queue = Queue { next: trials.start.into(), end: trials.end.into(), progress };
    let results = thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(scenario, &queue)).ok();
        let workers: Vec<_> = (1..(threads as u64).min(trials.end - trials.start)).map_while(spawn).collect();
        let own = work(scenario, &queue);
        let joined =
            workers.into_iter().map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([own]).collect::<Vec<_>>()
    });
    if let Some(error) = results.iter().filter_map(|result| result.as_ref().err()).min_by_key(|error| error.trial()) {
        return Err(error.clone());
    }
    let mut total = Tally::new(&scenario.encounter);
    results.iter().flatten().flatten().for_each(|tally| total.merge(tally));
    Ok(total)
}

fn work(scenario: &BattleScenario, queue: &Queue<'_>) -> Result<Option<Tally>, Error> {
    let mut trials = Trials::new(&scenario.encounter, scenario.seed());
    let mut batch = 1;
    loop {
        let (start, began) = (queue.next.fetch_add(batch, Relaxed), Instant::now());
        let end = queue.end.load(Relaxed).min(start + batch);
        if start >= end {
            return Ok(trials.into_tally());
        }
        for trial in start..end {
            if let Err(error) = trials.play(trial) {
                queue.end.fetch_min(trial, Relaxed);
                return Err(error.in_trial(trial));
            }
            if queue.progress.is_stopped() {
                return Ok(trials.into_tally());
            }
        }
        queue.progress.done.fetch_add(end - start, Relaxed);
        batch = if began.elapsed() < BATCH_TIME { batch * 2 } else { batch.div_ceil(2) };
    }
}
