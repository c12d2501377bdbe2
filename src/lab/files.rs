//! Writes the files that answers change.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::content::rewrite::Rewritten;
use crate::diagnostic::{Error, Result};

/// Bytes that lie on the disk beside a file, ready to take its place. They are removed if they never do.
struct Staged {
    temporary: PathBuf,
    real: PathBuf,
}

impl Staged {
    /// `role` tells apart those for one file.
    fn new(path: &Path, role: &str, contents: &[u8]) -> io::Result<Self> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let staged = Self { temporary: real.with_file_name(format!(".{name}.{}{role}", std::process::id())), real };
        staged.real.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create(&staged.temporary)?;
        file.write_all(contents)?;
        fs::metadata(&staged.real).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all().map(|()| staged)
    }

    fn commit(&self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.real)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // It may never have been made, or have taken its place.
        let _ = fs::remove_file(&self.temporary);
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot write {}: {error}", path.display()))
}

/// Writes a file whole or not at all, and makes its folder if need be. A file that is there keeps
/// its permissions, and a link stays one.
pub(crate) fn write_atomically(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    // A device or a pipe is written to, not replaced.
    let written = match fs::metadata(path) {
        Ok(old) if !old.is_file() => fs::write(path, contents),
        _ => Staged::new(path, "", contents.as_ref()).and_then(|staged| staged.commit()),
    };
    written.map_err(|error| unwritable(path, &error))
}

/// Replaces all the files or none. The old bytes are staged too, so that going back needs no room on the disk.
pub(super) fn replace_together(files: &[(&Path, Rewritten)]) -> Result<()> {
    let stage = |(path, Rewritten { before, after }): &(&Path, Rewritten)| {
        let both = Staged::new(path, "", after).and_then(|new| Ok((new, Staged::new(path, ".old", before)?)));
        both.map_err(|error| unwritable(path, &error).note("nothing was written"))
    };
    commit_together(&files.iter().map(stage).collect::<Result<Vec<_>>>()?)
}

fn commit_together(staged: &[(Staged, Staged)]) -> Result<()> {
    for (done, (new, _)) in staged.iter().enumerate() {
        let Err(error) = new.commit() else { continue };
        let stuck = staged[..done].iter().filter(|(_, old)| old.commit().is_err());
        let stuck: Vec<String> = stuck.map(|(_, old)| old.real.display().to_string()).collect();
        return Err(unwritable(&new.real, &error).note(match stuck.is_empty() {
            true => "nothing was written".to_owned(),
            false => format!("these were changed, and could not be put back: {}", stuck.join(", ")),
        }));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_were_replaced_are_put_back_when_a_later_one_fails() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        let staged = paths.each_ref().map(|path| {
            fs::write(path, "old").unwrap();
            (Staged::new(path, "", b"new").unwrap(), Staged::new(path, ".old", b"old").unwrap())
        });
        fs::remove_file(&staged[1].0.temporary).unwrap();
        assert!(commit_together(&staged).unwrap_err().to_string().contains("nothing was written"));
        drop(staged);
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["old", "old"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
