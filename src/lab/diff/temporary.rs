//! Temporary folders, which are removed even if a signal ends the process.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, io};

/// Ending the process waits for as long as this is held.
fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every copy of a git revision that is still open, and ends the process. It is for a handler of Ctrl-C.
pub fn clean_up_and_exit(status: i32) -> ! {
    let folders = folders();
    folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    std::process::exit(status)
}

/// The end of the process waits for `write`, which could otherwise make a folder again as it is removed.
pub(super) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _waits = folders();
    write()
}

/// A new folder that only this user can read.
pub(super) struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn new() -> io::Result<Self> {
        let name = format!("turnwright-{:016x}", RandomState::new().hash_one(std::process::id()));
        let (path, mut folders) = (std::path::absolute(env::temp_dir().join(name))?, folders());
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&path)?;
        folders.push(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let mut folders = folders();
        // What cannot be removed is left for the system to clear.
        let _ = fs::remove_dir_all(&self.0);
        folders.retain(|folder| *folder != self.0);
    }
}
