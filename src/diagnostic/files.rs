//! Reads files, within a limit, and decodes them.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{Error, Result};
use super::source::{Provenance, Source};
use crate::text;

pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;
const SPLIT: &str = "split it into several packs";

impl Source {
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        Self::read_up_to(path, MAX_FILE_BYTES, SPLIT)
    }

    /// `fix` is the help for a file of more than `limit` bytes.
    pub fn read_up_to(path: &Path, limit: u64, fix: &str) -> Result<Arc<Self>> {
        Self::decode_from(path.display().to_string(), &read_bytes(path, limit, fix)?, Provenance::File(path.to_owned()))
    }

    /// A file that is inside the binary.
    pub fn built_in(path: &str, bytes: &[u8]) -> Result<Arc<Self>> {
        Self::decode_from(format!("built-in/{path}"), bytes, Provenance::BuiltIn)
    }

    pub fn in_memory(name: String, bytes: &[u8], provenance: Provenance) -> Result<Arc<Self>> {
        check_size(&name, bytes, MAX_FILE_BYTES, SPLIT)?;
        Self::decode_from(name, bytes, provenance)
    }

    pub fn decode(name: String, bytes: &[u8]) -> Result<Arc<Self>> {
        Self::decode_from(name, bytes, Provenance::Given)
    }

    fn decode_from(name: String, bytes: &[u8], provenance: Provenance) -> Result<Arc<Self>> {
        match text::decode(bytes) {
            Ok(text) => Ok(Self::with_provenance(name, text, provenance)),
            Err(readable) => {
                let is_table = [".csv", ".tsv"].iter().any(|extension| name.to_ascii_lowercase().ends_with(extension));
                let help = if is_table {
                    "save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\", or put the workbook (.xlsx or .ods) in its place"
                } else {
                    "save the file as UTF-8"
                };
                let span = Self::new(name, format!("{readable}\u{FFFD}")).token_at(readable.len());
                Err(span.error("this character is not UTF-8").help(help))
            }
        }
    }
}

/// `fix` is the help for a file of more than `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64, fix: &str) -> Result<Vec<u8>> {
    let unreadable = |error| Error::new(format!("cannot read {}: {error}", path.display()));
    let mut bytes = Vec::new();
    let file = fs::File::open(path).map_err(unreadable)?;
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(&path.display().to_string(), &bytes, limit, fix).map(|()| bytes)
}

pub(crate) fn check_size(name: &str, bytes: &[u8], limit: u64, fix: &str) -> Result<()> {
    if bytes.len() as u64 > limit {
        return Err(Error::new(format!("{name} is larger than the limit of {} MB", limit >> 20)).help(fix));
    }
    Ok(())
}

/// `folder.join(path)`, however the disk stores the accents in `path`.
pub(crate) fn join_as_stored(folder: &Path, path: &str) -> PathBuf {
    let join = |folder: PathBuf, part: &OsStr| {
        let (exact, part) = (folder.join(part), part.to_string_lossy());
        if part.is_ascii() || exact.exists() {
            return exact;
        }
        let names = fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten().map(|it| it.file_name());
        names
            .filter(|name| text::look_the_same(&name.to_string_lossy(), &part))
            .min()
            .map_or(exact, |name| folder.join(name))
    };
    Path::new(path).iter().fold(folder.to_owned(), join)
}
