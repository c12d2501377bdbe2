//! Questions in progress. Each has a lane, where a newer one stops an older.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::locked;
use super::problem::{Problem, Result};
use crate::Progress;

/// Enough for the interpreter never to have to borrow more.
const STACK_BYTES: usize = 16 << 20;
/// A call for news waits no longer than this, so that it frees its connection, and renews the lease.
const NEWS_WAIT: Duration = Duration::from_millis(250);
/// A job that no page has asked after for this long is stopped, because its page has gone.
const LEASE: Duration = Duration::from_secs(5);
/// What it came to is kept this much longer, for a page that was only slow.
const KEEPING: Duration = Duration::from_secs(60);

/// An answer that comes sooner than this is bettered before the page could draw it.
const TOO_SOON: Duration = Duration::from_millis(2);
/// Work pauses this long after its first answer, which leaves the processor to the browser. In a drag, a newer
/// question has come by then.
const DRAWING_TIME: Duration = Duration::from_millis(40);
/// Work that takes longer than this is not done again with ten times the trials, unless that is asked for.
const LONG_ENOUGH: Duration = Duration::from_secs(1);

/// A page's name for a question: its lane, and a number that grows.
#[derive(Clone, Deserialize)]
pub(super) struct Ticket(String, u64);

type Work = Box<dyn FnOnce(&Job) -> Result<()> + Send>;

/// One question's work.
pub(super) struct Job {
    pub progress: Progress,
    serial: u64,
    state: Mutex<State>,
    changed: Condvar,
    first_estimate: Once,
}

struct State {
    /// The latest, until the page has it.
    answer: Option<Json>,
    problem: Option<Problem>,
    is_done: bool,
    is_forgotten: bool,
    last_asked: Instant,
}

impl Job {
    /// Gives the page an answer, which a better one may follow.
    pub fn show(&self, answer: Json) {
        self.change(|state| state.answer = Some(answer));
    }

    /// The same, for an answer that is known to be rough.
    pub fn show_estimate(&self, answer: Json) {
        self.show(answer);
        self.first_estimate.call_once(|| thread::sleep(DRAWING_TIME));
    }

    /// Shows what `measure` gives for `first` trials, and then for ten times as many while that is quick, up to `most`.
    pub fn sharpen(&self, [first, most]: [u64; 2], measure: &mut dyn FnMut(u64) -> Result<Json>) -> Result<()> {
        let (mut trials, asked) = (first, Instant::now());
        loop {
            let began = Instant::now();
            let answer = measure(trials)?;
            // The first answer is too rough to be left at.
            let long_enough = if trials == first { 5 * LONG_ENOUGH } else { LONG_ENOUGH };
            if trials >= most || began.elapsed() > long_enough || self.progress.is_stopped() {
                self.show(answer);
                return Ok(());
            }
            if asked.elapsed() > TOO_SOON {
                self.show_estimate(answer);
            }
            trials *= 10;
        }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut locked(&self.state));
        self.changed.notify_all();
    }

    fn finish(&self, result: Result<()>) {
        self.change(|state| (state.problem, state.is_done) = (result.err(), true));
    }

    fn forget(&self) {
        self.progress.stop();
        self.change(|state| state.is_forgotten = true);
    }

    /// Returns once the job is forgotten, or its page has long been silent.
    fn hold_lease(&self) {
        let mut state = locked(&self.state);
        while !state.is_forgotten && state.last_asked.elapsed() < LEASE + KEEPING {
            if state.last_asked.elapsed() >= LEASE && !state.is_done {
                self.progress.stop();
            }
            state = self.changed.wait_timeout(state, LEASE / 5).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

#[derive(Default)]
pub(super) struct Jobs(Mutex<HashMap<String, Arc<Job>>>);

impl Jobs {
    pub fn start(self: &Arc<Self>, ticket: &Ticket, work: Work) {
        let state =
            State { answer: None, problem: None, is_done: false, is_forgotten: false, last_asked: Instant::now() };
        let (progress, changed) = Default::default();
        let job =
            Arc::new(Job { progress, serial: ticket.1, state: state.into(), changed, first_estimate: Once::new() });
        {
            let mut lanes = locked(&self.0);
            // Requests may overtake each other.
            if lanes.get(&ticket.0).is_some_and(|other| other.serial >= job.serial) {
                return;
            }
            lanes.insert(ticket.0.clone(), Arc::clone(&job)).inspect(|older| older.forget());
        }
        let (worked, leased, jobs, ticket) = (Arc::clone(&job), Arc::clone(&job), Arc::clone(self), ticket.clone());
        let lease = thread::Builder::new().spawn(move || {
            leased.hold_lease();
            jobs.stop(&ticket);
        });
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        if let Err(error) = lease.and_then(|_| worker.spawn(move || worked.finish(work(&worked)))) {
            job.finish(Err(Problem::new(format!("cannot start a thread: {error}"), "")));
        }
    }

    fn find(&self, ticket: &Ticket) -> Option<Arc<Job>> {
        locked(&self.0).get(&ticket.0).filter(|job| job.serial == ticket.1).cloned()
    }

    /// Waits a moment for an answer. A job that `is_stopped` has not come to its end, and may be asked for again.
    pub fn news(&self, ticket: &Ticket) -> Json {
        let stopped = || json!({"is_done": true, "is_stopped": true});
        let Some(job) = self.find(ticket) else { return stopped() };
        let is_quiet = |state: &mut State| state.answer.is_none() && !state.is_done && !state.is_forgotten;
        let waited = job.changed.wait_timeout_while(locked(&job.state), NEWS_WAIT, is_quiet);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state.last_asked = Instant::now();
        let (answer, problem, is_done) = (state.answer.take(), state.problem.take(), state.is_done);
        drop(state);
        let is_stopped = job.progress.is_stopped();
        if is_done || is_stopped {
            self.stop(ticket);
        }
        if is_stopped {
            return stopped();
        }
        let mut news = json!({"problem": problem, "is_done": is_done});
        news["answer"] = answer.unwrap_or_default();
        news
    }

    pub fn stop(&self, ticket: &Ticket) {
        let mut lanes = locked(&self.0);
        if lanes.get(&ticket.0).is_some_and(|job| job.serial == ticket.1) {
            lanes.remove(&ticket.0).inspect(|job| job.forget());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_newer_question_stops_the_older_in_its_lane_and_a_late_one_never_starts() {
        let (jobs, (ended, endings)) = (Arc::new(Jobs::default()), mpsc::channel());
        let start = |lane: &str, serial: u64| {
            let (ticket, ended) = (Ticket(lane.into(), serial), ended.clone());
            let work = move |job: &Job| {
                while !job.progress.is_stopped() {
                    thread::sleep(Duration::from_millis(1));
                }
                let _ = ended.send(serial);
                Ok(())
            };
            jobs.start(&ticket, Box::new(work));
            ticket
        };
        let [older, other, newer, late] = [start("a", 2), start("b", 3), start("a", 4), start("a", 1)];
        assert_eq!(endings.recv(), Ok(2));
        assert_eq!([&older, &other, &newer, &late].map(|it| jobs.find(it).is_some()), [false, true, true, false]);
        assert_eq!(jobs.news(&older)["is_stopped"], true);
        [other, newer].iter().for_each(|ticket| jobs.stop(ticket));
    }
}
