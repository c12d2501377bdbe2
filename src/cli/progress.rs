//! What is shown while a long run goes on.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::output;
use crate::Progress;

/// A run shorter than this shows no progress bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
const BAR_REFRESH: Duration = Duration::from_millis(100);
/// A wait is worth explaining after this long.
const PATIENCE: Duration = Duration::from_secs(1);

/// Draws on stderr while `work` runs, if that is a terminal, and says why if it is slow.
pub(super) fn with_progress_bar<T>(progress: &Progress, noun: &str, work: impl FnOnce() -> T) -> T {
    attend(progress, Some(noun), work)
}

/// The same with no bar.
pub(super) fn with_hints<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    attend(progress, None, work)
}

fn attend<T>(progress: &Progress, noun: Option<&str>, work: impl FnOnce() -> T) -> T {
    let (mut work, mut result) = (Some(work), None);
    draw_during(progress, noun, &mut || result = work.take().map(|work| work()));
    result.expect("the work is done once")
}

fn bar(progress: &Progress, noun: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {noun}{{left}} (Ctrl-C stops)");
    let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let style = style.with_key("left", left);
    ProgressBar::new(progress.planned()).with_style(style).with_position(progress.done())
}

fn draw_during(progress: &Progress, noun: Option<&str>, work: &mut dyn FnMut()) {
    let (running, finished) = mpsc::channel::<()>();
    let draw = move || {
        let is_running = |wait| finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
        let began = Instant::now();
        if !is_running(BAR_DELAY) {
            return;
        }
        let (bar, mut has_warned) = (noun.map_or_else(ProgressBar::hidden, |noun| bar(progress, noun)), false);
        bar.reset_eta();
        while is_running(BAR_REFRESH) {
            bar.set_length(progress.planned());
            bar.set_position(progress.done());
            if let Some(warning) = progress.stalemate().filter(|_| !has_warned && began.elapsed() >= PATIENCE) {
                bar.suspend(|| output::diagnostics(&warning.into_warnings()));
                has_warned = true;
            }
        }
        bar.finish_and_clear();
    };
    std::thread::scope(|scope| {
        // Without a thread to spare, the run goes on with no bar.
        let _ = std::thread::Builder::new().spawn_scoped(scope, draw);
        work();
        drop(running);
    });
}
