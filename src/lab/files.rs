//! Writes the files that answers change.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::diagnostic::{Error, Result};

/// Writes a file whole or not at all, and makes its folder if need be. A file that is there keeps
/// its permissions, and a link stays one.
pub(crate) fn write_atomically(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    write_bytes(path, contents.as_ref())
}

fn write_bytes(path: &Path, contents: &[u8]) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let temporary = real.with_file_name(format!(".{name}.{}", std::process::id()));
    let write = || {
        let old = fs::metadata(&real).ok();
        // A device or a pipe is written to, not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(&real, contents);
        }
        real.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create(&temporary)?;
        file.write_all(contents)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()?;
        fs::rename(&temporary, &real)
    };
    write().map_err(|error| {
        // It may never have been made.
        let _ = fs::remove_file(&temporary);
        Error::new(format!("cannot write {}: {error}", path.display()))
    })
}
