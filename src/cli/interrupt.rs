//! Ctrl-C. It stops a run, which prints what it has, or else ends the process and leaves nothing behind.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use super::output;
use crate::Progress;

/// The status of a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// A run that takes longer than this to stop says how else to end it.
const SLOW_STOP: Duration = Duration::from_secs(2);

struct AtStake {
    run: Option<Arc<Progress>>,
    temporary_folders: Vec<PathBuf>,
}

static AT_STAKE: Mutex<AtStake> = Mutex::new(AtStake { run: None, temporary_folders: Vec::new() });

/// Ctrl-C waits for as long as this is held.
fn at_stake() -> MutexGuard<'static, AtStake> {
    static HANDLER: Once = Once::new();
    // If no handler can be set, Ctrl-C ends the process as usual.
    HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
    AT_STAKE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn interrupt() {
    let at_stake = at_stake();
    let Some(run) = at_stake.run.as_ref().filter(|run| !run.is_stopped()) else {
        at_stake.temporary_folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        std::process::exit(INTERRUPTED);
    };
    run.stop();
    let _ = std::thread::Builder::new().spawn(|| {
        std::thread::sleep(SLOW_STOP);
        output::message("Stopping after the step in hand. Ctrl-C again ends at once.");
    });
}

/// The first Ctrl-C stops the run that has this. A second ends the process.
pub(super) fn stop_on_interrupt() -> Arc<Progress> {
    let progress = Arc::new(Progress::default());
    at_stake().run = Some(Arc::clone(&progress));
    progress
}

/// Whether Ctrl-C has stopped the latest run.
pub(super) fn was_interrupted() -> bool {
    at_stake().run.as_ref().is_some_and(|run| run.is_stopped())
}

/// A folder that is removed when this is dropped, or when Ctrl-C ends the process.
pub(super) struct TemporaryFolder(tempfile::TempDir);

impl TemporaryFolder {
    pub fn new() -> std::io::Result<Self> {
        let mut at_stake = at_stake();
        let folder = tempfile::tempdir()?;
        at_stake.temporary_folders.push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Ctrl-C waits for `write`, which could otherwise make a temporary folder again as it is removed.
pub(super) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _waits = at_stake();
    write()
}
