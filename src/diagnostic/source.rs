//! Loaded files, and places in them.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// Where a text came from.
#[derive(Clone)]
pub(crate) enum Provenance {
    /// A flag, or a program's text.
    Given,
    /// A value that a program gave. The text is only the name of its field.
    Code,
    /// A file that a program holds.
    Memory,
    BuiltIn,
    File(PathBuf),
    /// A sheet of a workbook, set out with a line for each of its rows.
    Sheet {
        name: String,
        /// Where each cell starts in the text, in order, and its column, counted from 0.
        cells: Vec<(usize, usize)>,
    },
}

/// The text of one file, under the name that messages use for it.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    pub provenance: Provenance,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::with_provenance(name.into(), text.into(), Provenance::Given)
    }

    pub fn with_provenance(name: String, text: String, provenance: Provenance) -> Arc<Self> {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Arc::new(Self { name, text, provenance, line_starts })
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
        let end = self.line_starts.get(line.max(1)).map_or(self.text.len(), |next| next - 1);
        let line = &self.text[start..end];
        if line.is_ascii() {
            return start + column.saturating_sub(1).min(line.len());
        }
        let within = line.char_indices().nth(column.saturating_sub(1));
        start + within.map_or(line.len(), |(offset, _)| offset)
    }
}

/// A column as a spreadsheet heads it: 0 is A, and 26 is AA.
pub(crate) fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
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

    /// In a workbook: the sheet, and the cell that the span starts in.
    pub fn cell(&self) -> Option<String> {
        let Provenance::Sheet { name, cells } = &self.source.provenance else { return None };
        let reached = cells.partition_point(|&(start, _)| start <= self.range.start);
        let column = cells[..reached].last().map_or(0, |&(_, column)| column);
        Some(format!("sheet `{name}`, cell {}{}", column_letters(column), self.line()))
    }

    /// The same in brackets, to follow a message. In any other file it is empty.
    pub fn cell_suffix(&self) -> String {
        self.cell().map(|cell| format!(" ({cell})")).unwrap_or_default()
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}{}", self.source.name, self.line(), self.cell_suffix())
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
