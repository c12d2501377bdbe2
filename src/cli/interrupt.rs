//! Ctrl-C. It stops a run, which prints what it has, or else ends the process and leaves nothing behind.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use super::output;
use crate::Progress;
use crate::lab::clean_up_and_exit;

/// The status of a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// A run that takes longer than this to stop says how else to end it.
const SLOW_STOP: Duration = Duration::from_secs(2);

/// The run that Ctrl-C would stop. Asking for it sets the handler.
fn latest_run() -> MutexGuard<'static, Option<Arc<Progress>>> {
    static RUN: Mutex<Option<Arc<Progress>>> = Mutex::new(None);
    listen();
    RUN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, Ctrl-C removes the lab's temporary folders before it ends the process.
pub(super) fn listen() {
    static HANDLER: Once = Once::new();
    // If no handler can be set, Ctrl-C ends the process as usual.
    HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
}

fn interrupt() {
    let latest = latest_run();
    let Some(run) = latest.as_ref().filter(|run| !run.is_stopped()) else { clean_up_and_exit(INTERRUPTED) };
    run.stop();
    let _ = std::thread::Builder::new().spawn(|| {
        std::thread::sleep(SLOW_STOP);
        output::message("Stopping after the step in hand. Ctrl-C again ends at once.");
    });
}

/// The first Ctrl-C stops the run that has this. A second ends the process.
pub(super) fn stop_on_interrupt() -> Arc<Progress> {
    let progress = Arc::new(Progress::default());
    *latest_run() = Some(Arc::clone(&progress));
    progress
}

/// Whether Ctrl-C has stopped the latest run.
pub(super) fn was_interrupted() -> bool {
    latest_run().as_ref().is_some_and(|run| run.is_stopped())
}
