//! A table's cells, whichever kind of file they came from, and where its header is.

use std::collections::HashSet;
use std::sync::Arc;

use super::Shape;
use super::layout::Layout;
use crate::content::node::{MAX_VALUES, Name, Node, Value, too_many_values};
use crate::diagnostic::{Error, Result, Source, Span};
use crate::text::{count, is_control, name_key, same_name};

/// What a file says of a cell, beyond its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Text,
    /// Between quotes, which its span leaves out.
    Quoted,
    /// It opens a quote that takes in the rows after it.
    RunsOn,
    Number(f64),
    Date,
    /// A formula that failed, such as `#DIV/0!`.
    Failed,
    /// A formula whose value was not saved.
    Uncalculated,
}

pub(super) struct Cell {
    /// Without the space around it.
    pub text: String,
    pub span: Span,
    pub kind: Kind,
}

impl Cell {
    pub fn is_filled(&self) -> bool {
        !self.text.is_empty()
    }

    /// Refuses what a spreadsheet has put in place of what was typed or worked out.
    pub fn check(&self) -> Result<()> {
        let (message, help) = match self.kind {
            Kind::Date => (
                "this cell holds a date or a time".to_owned(),
                "a spreadsheet turns 1/2 into a date: format the cell as a number, and type 0.5 or =1/2",
            ),
            Kind::Failed => (format!("this cell shows the error {}", self.text), "mend its formula"),
            Kind::Uncalculated => {
                ("this formula has no saved value".to_owned(), "open the workbook in a spreadsheet, and save it")
            }
            _ => return Ok(()),
        };
        Err(self.span.error(message).help(help))
    }

    pub fn name(&self) -> Result<Name> {
        self.check()?;
        // Nobody would see why it differs from the same name in another cell.
        if self.text.contains(is_control) {
            let error = self.span.error(format!("`{}` has a line break or a control character in it", self.text));
            return Err(error.help("retype the name"));
        }
        self.node(Value::Text(self.text.clone())).name()
    }

    pub fn node(&self, value: Value) -> Node {
        Node { span: self.span.clone(), value }
    }

    /// A multiplier such as `2x` is not a word.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Quoted | Kind::RunsOn)
            && self.text.trim_matches(['x', 'X']).contains(char::is_alphabetic)
    }
}

/// What is between commas, slashes, semicolons or bars.
pub(super) fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '/', ';', '|']).map(str::trim).filter(|part| !part.is_empty())
}

/// A row that has something in it.
pub(super) struct Row {
    /// Up to the last that is filled in.
    pub cells: Vec<Cell>,
    /// With the empty cells after that, of which a spreadsheet may write thousands.
    pub width: usize,
}

impl Row {
    pub fn filled(&self, column: usize) -> Option<&Cell> {
        self.cells.get(column).filter(|cell| cell.is_filled())
    }

    /// Each cell that is filled in, with its column.
    pub fn all_filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_filled())
    }

    pub fn line(&self) -> Span {
        self.cells[0].span.whole_line()
    }

    /// How many different words come after its first cell. A label may be repeated over every column.
    fn words(&self) -> usize {
        let words = self.cells.iter().skip(1).filter(|cell| cell.is_word());
        words.map(|cell| name_key(&cell.text)).collect::<HashSet<_>>().len()
    }
}

/// Holds one table to the limits, as its rows are read.
#[derive(Default)]
pub(super) struct Budget {
    values: usize,
}

impl Budget {
    pub const MAX_COLUMNS: usize = 1000;

    /// `place` is called only for an error.
    pub fn spend<'a>(&mut self, row: impl ExactSizeIterator<Item = &'a str>, place: impl Fn() -> Span) -> Result<()> {
        if row.len() > Self::MAX_COLUMNS {
            let error = place().error(format!("a table may have at most {} columns", count(Self::MAX_COLUMNS as u64)));
            return Err(error.help("delete the columns that are not needed"));
        }
        self.values += row.map(|text| parts(text).count().max(1)).sum::<usize>();
        if self.values > MAX_VALUES { Err(too_many_values(&place())) } else { Ok(()) }
    }
}

pub(crate) struct Grid {
    pub(super) source: Arc<Source>,
    /// What is between the cells. A workbook has nothing.
    pub(super) separator: Option<u8>,
    /// The row just above the header.
    pub(super) title: Option<Row>,
    pub(super) header: Row,
    pub(super) body: Vec<Row>,
}

impl Grid {
    /// Gives nothing if no row can be the header.
    pub(super) fn find(
        source: &Arc<Source>,
        separator: Option<u8>,
        mut rows: Vec<Row>,
        shape: Shape,
        layout: &Layout,
    ) -> Option<Self> {
        rows.retain(|row| !row.cells[0].text.starts_with("sep=") && !row.cells[0].text.starts_with("# "));
        let header = match shape {
            Shape::Items => rows.iter().position(|row| row.width > 1 && name_column(row, layout).is_some())?,
            Shape::Lookup => super::lookup::header_among(&rows)?,
            // The first of the rows that name the most defenders.
            Shape::Chart => {
                (0..rows.len()).rev().max_by_key(|&place| rows[place].words()).filter(|&it| rows[it].words() > 0)?
            }
        };
        let body = rows.split_off(header + 1);
        Some(Self { source: Arc::clone(source), separator, header: rows.pop()?, title: rows.pop(), body })
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &Cell> {
        [&self.header].into_iter().chain(&self.body).flat_map(|row| &row.cells)
    }
}

pub(super) fn name_column(header: &Row, layout: &Layout) -> Option<usize> {
    header.cells.iter().position(|cell| layout.heading(cell).is_some_and(|heading| same_name(heading, "name")))
}

pub(super) fn no_header(source: &Arc<Source>, table: &str, shape: Shape) -> Error {
    let error = source.token_at(0).whole_line().error("no header was found in this file");
    match shape {
        Shape::Items => error
            .help("one column must be called `name`, as in `name,hp,type`, with commas, semicolons or tabs between the cells")
            .note(super::layout::advice("if it is called something else", table, "rename: {\"HEADING\": \"name\"}")),
        Shape::Lookup => error.help(super::lookup::HEADER_HELP),
        Shape::Chart => error.help("list the defenders along the top row, and start each other row with its attacker"),
    }
}
