//! A long run's progress bar, and Ctrl-C.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;

/// A run shorter than this shows no progress bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
const BAR_REFRESH: Duration = Duration::from_millis(100);
/// The status of a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The first Ctrl-C stops the run, which prints what it has. A second ends the process.
pub(super) fn stop_on_interrupt() -> Arc<Progress> {
    let progress = Arc::new(Progress::default());
    let shared = Arc::clone(&progress);
    // If no handler can be set, Ctrl-C ends the process as usual.
    let _ =
        ctrlc::set_handler(move || if shared.is_stopped() { std::process::exit(INTERRUPTED) } else { shared.stop() });
    progress
}

/// Draws on stderr while `work` runs, if that is a terminal.
pub(super) fn with_progress_bar<T>(progress: &Progress, noun: &str, work: impl FnOnce() -> T) -> T {
    let (running, finished) = mpsc::channel::<()>();
    let draw = move || {
        let is_running = |wait| finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
        if !is_running(BAR_DELAY) {
            return;
        }
        let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {noun}, {{eta}} left (Ctrl-C stops)");
        let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(progress.planned()).with_style(style).with_position(progress.done());
        bar.reset_eta();
        while is_running(BAR_REFRESH) {
            bar.set_length(progress.planned());
            bar.set_position(progress.done());
        }
        bar.finish_and_clear();
    };
    std::thread::scope(|scope| {
        // Without a thread to spare, the run goes on with no bar.
        let _ = std::thread::Builder::new().spawn_scoped(scope, draw);
        let result = work();
        drop(running);
        result
    })
}
