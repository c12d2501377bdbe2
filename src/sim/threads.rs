//! Shares trials, or whole jobs, among threads. The result does not depend on how they were shared.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::diagnostic::{Error, Result};
use crate::progress::Progress;

/// Enough for the interpreter never to have to borrow more. Pages that go unused cost nothing.
const STACK_BYTES: usize = 16 << 20;
/// A thread takes more trials at a time until they last about this long.
const BATCH_TIME: Duration = Duration::from_millis(1);
/// With fewer jobs than this for each thread, the threads share each job.
const JOBS_PER_THREAD: usize = 4;

/// One thread's means of playing the trials of some game.
pub(crate) trait TrialWorker {
    /// Of integers, so that those of several threads merge to the same result in any order.
    type Tally: Send;

    fn play(&mut self, trial: u64) -> Result<()>;
    fn into_tally(self) -> Self::Tally;
}

/// The threads that were asked for, or else one for each core.
pub(crate) fn thread_count(threads: Option<NonZeroUsize>) -> usize {
    threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// Runs `work` on this thread and on others, as many as can be had up to `threads` in all.
fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let workers: Vec<_> = (1..threads).map_while(spawn).collect();
        work();
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Queue<'a> {
    next: AtomicU64,
    /// Falls to the first trial that fails, so that every trial before that one is still played.
    end: AtomicU64,
    progress: &'a Progress,
}

/// Plays the trials, or begins at least one of them if stopped, and gives each thread's tally. The error
/// is that of the first trial to fail.
pub(crate) fn play<P: TrialWorker>(
    new_worker: impl Fn() -> P + Sync,
    trials: Range<u64>,
    threads: usize,
    progress: &Progress,
) -> Result<Vec<P::Tally>> {
    let tallies = Mutex::new(Vec::new());
    let play = |queue: &Queue<'_>| work(new_worker(), queue).map(|tally| locked(&tallies).push(tally));
    share_trials(trials, threads, progress, &play)?;
    Ok(std::mem::take(&mut locked(&tallies)))
}

fn share_trials(
    trials: Range<u64>,
    threads: usize,
    progress: &Progress,
    play: &(dyn Fn(&Queue<'_>) -> Result<()> + Sync),
) -> Result<()> {
    let queue = Queue { next: trials.start.into(), end: trials.end.into(), progress };
    let (threads, errors) = ((threads as u64).min(trials.end - trials.start) as usize, Mutex::new(Vec::new()));
    on_threads(threads, &|| play(&queue).unwrap_or_else(|error| locked(&errors).push(error)));
    locked(&errors).drain(..).min_by_key(Error::trial).map_or(Ok(()), Err)
}

fn work<P: TrialWorker>(mut worker: P, queue: &Queue<'_>) -> Result<P::Tally> {
    let mut batch = 1;
    loop {
        let (start, began) = (queue.next.fetch_add(batch, Relaxed), Instant::now());
        let end = queue.end.load(Relaxed).min(start + batch);
        if start >= end {
            return Ok(worker.into_tally());
        }
        for trial in start..end {
            if let Err(error) = worker.play(trial) {
                queue.end.fetch_min(trial, Relaxed);
                return Err(error.in_trial(trial));
            }
            if queue.progress.is_stopped() {
                return Ok(worker.into_tally());
            }
        }
        queue.progress.advance(end - start);
        batch = if began.elapsed() < BATCH_TIME { batch * 2 } else { batch.div_ceil(2) };
    }
}

/// How many of so many jobs to do at once, and how many threads each may then use.
pub(crate) fn share_threads(jobs: usize, threads: usize) -> (usize, usize) {
    if jobs / JOBS_PER_THREAD >= threads { (threads, 1) } else { (1, threads) }
}

/// Does the jobs `0..jobs`, one to a thread. Gives their results in order, up to the first that a
/// stop cut short. The error is that of the first job to fail.
pub(crate) fn each<T: Send>(
    jobs: usize,
    threads: usize,
    progress: &Progress,
    job: &(dyn Fn(usize) -> Result<T> + Sync),
) -> Result<Vec<T>> {
    let results = Mutex::new(Vec::from_iter((0..jobs).map(|_| None)));
    let keep = |index: usize| job(index).map(|result| locked(&results)[index] = Some(result));
    let finished = share_jobs(jobs, threads, progress, &keep)?;
    Ok(locked(&results).drain(..finished).flatten().collect())
}

/// Gives how many were finished, from the first on.
fn share_jobs(
    jobs: usize,
    threads: usize,
    progress: &Progress,
    job: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<usize> {
    let (next, end, outcomes) = (AtomicUsize::new(0), AtomicUsize::new(jobs), Mutex::new(vec![None; jobs]));
    on_threads(threads.min(jobs), &|| {
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) || progress.is_stopped() {
                return;
            }
            let outcome = job(index);
            if outcome.is_err() {
                end.fetch_min(index, Relaxed);
            }
            locked(&outcomes)[index] = (!progress.is_stopped()).then_some(outcome);
        }
    });
    locked(&outcomes).drain(..).map_while(|outcome| outcome).try_fold(0, |done, outcome| outcome.map(|()| done + 1))
}
