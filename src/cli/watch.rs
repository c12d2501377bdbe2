//! `--watch`: runs a command again each time that its files change.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::output::{self, Done, Failure};
use super::stand_ins::OwnPacks;
use crate::report::{BOLD, DIM, Line, render};
use crate::scenario::watch::Watch;
use crate::{Diagnostic, Options, Progress};

pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// One run of a command.
pub(super) struct Pass<'a> {
    /// Stopped by a newer save.
    pub progress: &'a Progress,
    watch: Option<&'a Mutex<Watch>>,
    /// Shown above every result.
    warnings: &'a [Diagnostic],
}

impl Pass<'_> {
    pub fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    /// Passes on what was loaded, unless a save has come meanwhile and may have mixed two versions.
    pub fn settled<T>(&self, loaded: crate::Result<T>) -> Result<T, Failure> {
        let is_stale = self.watch.is_some_and(|watch| watch.lock().unwrap_or_else(PoisonError::into_inner).is_stale());
        if self.is_watched() && (is_stale || self.progress.is_stopped()) {
            Err(Failure::Superseded)
        } else {
            Ok(loaded?)
        }
    }

    /// Makes room for a new result. An error leaves the last one on the screen.
    pub fn clear(&self, json: bool) -> Done {
        match self.is_watched() && !json {
            true if stdout().is_terminal() => output::print_controls(CLEAR_SCREEN)?,
            true => output::print("\n")?,
            false => {}
        }
        output::diagnostics(self.warnings);
        Ok(())
    }
}

/// Runs `command` once or, if `watches`, for as long as anything reads the output. It gives its
/// result in a few words, if it can, to be shown beside the last.
pub(super) fn repeat(
    watches: bool,
    subjects: &[PathBuf],
    options: &Options,
    mut command: impl FnMut(&Pass<'_>) -> Result<Option<String>, Failure>,
) -> Done {
    run_passes(watches, subjects, options, &mut command)
}

type Command<'a> = &'a mut dyn FnMut(&Pass<'_>) -> Result<Option<String>, Failure>;

fn run_passes(watches: bool, subjects: &[PathBuf], options: &Options, command: Command<'_>) -> Done {
    if !watches {
        return command(&Pass { progress: &Progress::default(), watch: None, warnings: &[] }).map(drop);
    }
    let watch = Watch::new(subjects, options);
    let (mut own_packs, watch) = (OwnPacks::of(&watch), Arc::new(Mutex::new(watch)));
    let (mut progress, (sender, changes)) = (Arc::new(Progress::default()), mpsc::channel());
    let (polled, mut running) = (Arc::clone(&watch), Arc::clone(&progress));
    std::thread::spawn(move || {
        loop {
            let began = Instant::now();
            let mut watch = polled.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(change) = watch.change() {
                // An emptied file is no newer version, so the run goes on.
                if change.is_ok() {
                    std::mem::take(&mut running).stop();
                }
                if sender.send((change, Arc::clone(&running), own_packs.stand_ins(&watch))).is_err() {
                    return;
                }
            }
            drop(watch);
            // However many files there are, looking at them takes a small share of one core.
            std::thread::sleep(POLL_INTERVAL.max(began.elapsed() * 10));
        }
    });
    let (mut change, mut warnings, mut last) = (Ok(()), Vec::new(), None);
    loop {
        let pass = Pass { progress: &progress, watch: Some(&watch), warnings: &warnings };
        match change.map_err(Failure::from).and_then(|()| command(&pass)) {
            Ok(_) | Err(Failure::Superseded) if output::is_unread() => return Ok(()),
            Err(failure) if output::is_unread() => return Err(failure),
            Ok(Some(headline)) => {
                if let Some(before) = last.replace(headline.clone()) {
                    let line =
                        if before == headline { Line::from("Unchanged: ") } else { Line::from(before) + " → " }
                            + Line::styled(BOLD, headline);
                    output::message(render(&[Line::default(), line], true).trim_end());
                }
            }
            Err(Failure::Input(error)) => {
                output::diagnostics(error.diagnostics());
                output::message("Any result above is from the last rules that worked.");
            }
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Ok(None) | Err(Failure::Reported | Failure::Superseded) => {}
        }
        if !progress.is_stopped() {
            output::message(&format!("{DIM}Watching for a save. Ctrl-C ends.{DIM:#}"));
        }
        let Ok(next) = changes.recv() else { return Ok(()) };
        (change, progress, warnings) = next;
    }
}
