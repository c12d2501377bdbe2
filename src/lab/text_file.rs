//! A file of rules for an editor: plain text to work on, and saved as it was found.

use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::files::write_atomically;
use crate::diagnostic::{Error, MAX_FILE_BYTES, Result, read_bytes};
use crate::text::{Decoded, decode};

/// A text file, with its encoding, its byte order mark and its line ends.
#[derive(Clone, Debug)]
pub struct TextFile {
    path: PathBuf,
    bytes: Vec<u8>,
    /// With its own line ends.
    saved: String,
    is_windows_1252: bool,
}

impl TextFile {
    /// Reads a file that is in UTF-8 or UTF-16, or else in Windows-1252.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let bytes = read_bytes(&path, MAX_FILE_BYTES, "split it into several files")?;
        let is_windows_1252 = decode(&bytes).is_err();
        if is_windows_1252 && (bytes.contains(&0) || encoding_rs::Encoding::for_bom(&bytes).is_some()) {
            return Err(Error::new(format!("{} is damaged, or is not text", path.display())).help("save it as UTF-8"));
        }
        let saved =
            if is_windows_1252 { WINDOWS_1252.decode(&bytes).0 } else { Decoded::new(&bytes).text }.into_owned();
        Ok(Self { path, bytes, saved, is_windows_1252 })
    }

    /// An empty file in UTF-8, which is not made until it is written.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), bytes: Vec::new(), saved: String::new(), is_windows_1252: false }
    }

    /// Its text, in which every line ends in `\n`.
    pub fn text(&self) -> String {
        self.saved.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Whether it is in Windows-1252, which packs and scenarios cannot be loaded from.
    pub fn is_windows_1252(&self) -> bool {
        self.is_windows_1252
    }

    /// Makes a file in Windows-1252 be written as UTF-8.
    #[must_use]
    pub fn in_unicode(self) -> Self {
        Self { is_windows_1252: false, ..self }
    }

    /// Replaces the file, whole or not at all. A line that has not changed keeps its end, and a new one gets the first
    /// line's. A file in Windows-1252 becomes UTF-8 if that is the only way to hold the text.
    pub fn write(&self, text: &str) -> Result<()> {
        let text = self.with_line_ends(text);
        match WINDOWS_1252.encode(&text) {
            (bytes, _, false) if self.is_windows_1252 => write_atomically(&self.path, &bytes),
            _ => write_atomically(&self.path, &Decoded::new(&self.bytes).encode(&text)),
        }
    }

    fn with_line_ends(&self, text: &str) -> String {
        let (old, new) = (lines(&self.saved), lines(text));
        let usual = old.first().map(|(_, end)| *end).filter(|end| !end.is_empty()).unwrap_or("\n");
        let mut ends = vec![usual; new.len()];
        let [before, after] = [&old, &new].map(|lines| lines.iter().map(|(line, _)| *line).collect::<Vec<_>>());
        if old.iter().any(|(_, end)| !["", usual].contains(end)) {
            for change in capture_diff_slices(Algorithm::Patience, &before, &after) {
                if let DiffOp::Equal { old_index, new_index, len } = change {
                    let kept = old[old_index..][..len].iter().zip(&mut ends[new_index..]);
                    kept.filter(|((_, own), _)| !own.is_empty()).for_each(|((_, own), end)| *end = own);
                }
            }
        }
        new.iter().zip(ends).flat_map(|(&(line, own), end)| [line, if own.is_empty() { own } else { end }]).collect()
    }
}

/// Each line, and its end. Only the last may have none.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        lines.push((line, end));
        text = rest;
    }
    lines
}
