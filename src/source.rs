//! Loaded files, and places in them.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use crate::diagnostic::{Error, Result};
use crate::text;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// The text of one file, under the name that messages use for it.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let text = text.into();
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Arc::new(Self { name: name.into(), text, line_starts })
    }

    pub fn read(path: &Path) -> Result<Arc<Self>> {
        Self::read_up_to(path, MAX_FILE_BYTES, "split it into several packs")
    }

    /// `fix` is the help for a file of more than `limit` bytes.
    pub fn read_up_to(path: &Path, limit: u64, fix: &str) -> Result<Arc<Self>> {
        let name = path.display().to_string();
        let unreadable = |error| Error::new(format!("cannot read {name}: {error}"));
        let mut bytes = Vec::new();
        let file = fs::File::open(path).map_err(unreadable)?;
        file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > limit {
            let message = format!("{name} is larger than the limit of {} MB", limit >> 20);
            return Err(Error::new(message).help(fix));
        }
        Self::decode(name, &bytes)
    }

    pub fn decode(name: String, bytes: &[u8]) -> Result<Arc<Self>> {
        match text::decode(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(readable) => {
                let span = Self::new(name, format!("{readable}\u{FFFD}")).token_at(readable.len());
                Err(span.error("this character is not UTF-8").help("save the file as UTF-8"))
            }
        }
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { source: Arc::clone(self), range }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }

    /// The word, or else the single character, that starts at `offset`.
    pub fn token_at(self: &Arc<Self>, offset: usize) -> Span {
        let offset = self.text.floor_char_boundary(offset);
        let rest = &self.text[offset..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let quoted =
            rest.strip_prefix('"').and_then(|rest| rest.find(['"', '\n']).filter(|&end| rest[end..].starts_with('"')));
        let first = rest.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
        self.span(offset..offset + quoted.map_or(word.max(first), |inside| inside + 2))
    }

    /// The byte offset of a line and a column, both counted from 1, the column in characters.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let Some(&start) = self.line_starts.get(line.saturating_sub(1)) else {
            return self.text.len();
        };
        let line = self.text[start..].split('\n').next().unwrap_or_default();
        let within = line.char_indices().nth(column.saturating_sub(1));
        start + within.map_or(line.len(), |(offset, _)| offset)
    }
}

/// A stretch of a file.
#[derive(Clone)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The number of the line that the span starts on, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts.partition_point(|&start| start <= self.range.start)
    }

    /// The whole of the line that the span starts on.
    pub fn whole_line(&self) -> Span {
        let Source { text, line_starts, .. } = &*self.source;
        let end = line_starts.get(self.line()).map_or(text.len(), |next| next - 1);
        self.source.span(line_starts[self.line() - 1]..end)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A value and the place it was written.
#[derive(Clone, Debug)]
pub(crate) struct Located<T> {
    pub value: T,
    pub span: Span,
}
