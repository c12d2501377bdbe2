//! What each column of a table is for.

use super::grid::{Cell, Grid, Row};
use super::layout::{advice, on_one_line};
use super::numbers::Notation;
use super::{Reader, Shape, lookup};
use crate::content::node::{Name, Value, given_twice, needs_format_2};
use crate::content::table::Named;
use crate::diagnostic::{Error, Located, Problems, Result};
use crate::text::{name_key, nearest, same_name, suggest};

/// Columns that are there for people.
const COMMENTS: [&str; 7] = ["notes", "note", "comment", "comments", "remarks", "remark", "description"];
/// Columns of names, with what each may also be called. Every other column is of numbers.
const NAME_COLUMNS: [(&str, &str); 4] =
    [("type", "types"), ("moves", "move"), ("effects", "effect"), ("from", "template")];

/// What the cells of a column hold, other than numbers alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    Flag,
    Text,
    Names,
    /// Numbers, text or flags.
    Anything,
}

impl Holds {
    pub(super) fn value(self, cell: &Cell, notation: &Notation) -> Result<Value> {
        cell.check()?;
        let is_among = |words: [&str; 3]| words.iter().any(|word| same_name(word, &cell.text));
        match self {
            Self::Anything => lookup::value(cell, notation),
            Self::Text | Self::Names => Ok(Value::Text(cell.text.clone())),
            Self::Flag if is_among(["true", "yes", "1"]) => Ok(Value::Text(true.to_string())),
            Self::Flag if is_among(["false", "no", "0"]) => Ok(Value::Text(false.to_string())),
            Self::Flag => {
                let error = cell.span.error(format!("`{}` is neither true nor false", on_one_line(cell)));
                Err(error.help("write TRUE or FALSE, yes or no, 1 or 0, or nothing"))
            }
        }
    }
}

pub(super) enum Column {
    /// The rows' names, or something that is not read.
    Aside,
    Unheaded,
    Numbers(Name),
    Values(Name, Holds),
    /// Several may add to one field, in the order of their numbers: `Type 1`, `Type 2`.
    Names(Name, u32),
}

pub(super) struct Columns {
    /// The column of the rows' names.
    pub key: usize,
    all: Vec<Column>,
}

impl Columns {
    /// The first `labels` columns are not read.
    pub fn of(reader: &Reader, header: &Row, key: usize, labels: usize) -> Result<Self> {
        let (mut all, mut seen) = (Vec::new(), Named::<&Cell>::default());
        for (place, cell) in header.cells.iter().enumerate() {
            let column = if place == key || place < labels { Column::Aside } else { Column::of(reader, cell)? };
            if let Column::Numbers(name) | Column::Values(name, _) = &column
                && let Some(first) = seen.insert(name, cell)
            {
                return Err(given_twice(name, &first.span));
            }
            all.push(column);
        }
        Ok(Self { key, all })
    }

    pub fn get(&self, column: usize) -> &Column {
        self.all.get(column).unwrap_or(if column == self.key { &Column::Aside } else { &Column::Unheaded })
    }

    /// The cells of a row that are filled in and are read, each with its place and its column.
    pub fn data<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (usize, &'a Column, &'a Cell)> {
        let cells = row.all_filled().map(|(place, cell)| (place, self.get(place), cell));
        cells.filter(|(_, column, _)| !matches!(column, Column::Aside))
    }

    pub fn numbers<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (usize, &'a Cell)> {
        let numbers = self.data(row).filter(|(_, column, _)| matches!(column, Column::Numbers(_)));
        numbers.map(|(place, _, cell)| (place, cell))
    }

    /// The field of each column that has one, with the column's place.
    pub fn fields(&self) -> impl Iterator<Item = (usize, &Name)> {
        self.all.iter().enumerate().filter_map(|(place, column)| match column {
            Column::Numbers(name) | Column::Values(name, _) | Column::Names(name, _) => Some((place, name)),
            Column::Aside | Column::Unheaded => None,
        })
    }

    /// Gives one error for each column that has something in it, and is no field. It is not read after that.
    pub fn set_aside_unknown(&mut self, reader: &Reader, grid: &Grid, rows: &[&Row], problems: &mut Problems) {
        let is_given = |field: &str| self.fields().any(|(_, name)| same_name(&name.value, field));
        let spare: Vec<&str> = reader.fields.names().filter(|field| !is_given(field)).collect();
        let mut unknown = Vec::new();
        for (place, name) in self.fields().filter(|(_, name)| reader.fields.get(&name.value).is_none()) {
            if rows.iter().any(|row| row.filled(place).is_some()) {
                problems.error(unknown_column(reader, &grid.header.cells[place], name, &spare));
                unknown.push(place);
            }
        }
        unknown.into_iter().for_each(|place| self.all[place] = Column::Aside);
    }
}

impl Column {
    fn of(reader: &Reader, cell: &Cell) -> Result<Self> {
        let Some(heading) = reader.layout.heading(cell) else { return Ok(Self::Aside) };
        if heading.is_empty() {
            return Ok(Self::Unheaded);
        }
        let is_renamed = reader.layout.new_name(cell).is_some();
        let holds =
            if reader.shape == Shape::Lookup { Some(Holds::Anything) } else { reader.holds.get(heading).copied() };
        if !is_renamed {
            cell.check()?;
            if heading.starts_with('#') || (holds.is_none() && COMMENTS.iter().any(|name| same_name(name, heading))) {
                return Ok(Self::Aside);
            }
        }
        let located = |name: &str| Located { value: name.to_owned(), span: cell.span.clone() };
        if reader.shape == Shape::Chart {
            return Ok(Self::Numbers(if is_renamed { located(heading) } else { cell.name()? }));
        }
        if let Some(holds) = holds.filter(|holds| *holds != Holds::Names) {
            return Ok(Self::Values(if is_renamed { located(heading) } else { cell.name()? }, holds));
        }
        // A pack may have a stat called `move2`.
        let is_field = reader.fields.get(heading).is_some();
        let stem = if is_field { heading } else { heading.trim_end_matches(|c: char| c.is_ascii_digit()) };
        let order = heading[stem.len()..].parse().unwrap_or_default();
        let stem = if stem.len() < heading.len() { stem.trim_end_matches([' ', '_', '-', '#']) } else { stem };
        let has_tags = reader.holds.get("tags") == Some(&Holds::Names) && (holds.is_some() || !is_field);
        let mut name_columns = NAME_COLUMNS.iter().chain(has_tags.then_some(&("tags", "tag")));
        Ok(match name_columns.find(|(name, other)| same_name(name, stem) || same_name(other, stem)) {
            Some((field, _)) => Self::Names(located(field), order),
            None => Self::Numbers(located(heading)),
        })
    }
}

/// Whether `short` could stand for `long`, as `atk` does for `Attack`.
fn abbreviates(short: &str, long: &str) -> bool {
    let (short, long) = (name_key(short), name_key(long));
    let mut letters = long.chars();
    short.chars().next() == long.chars().next() && short.chars().all(|letter| letters.any(|other| other == letter))
}

/// `spare` are the fields that no column gives.
fn unknown_column(reader: &Reader, cell: &Cell, name: &Name, spare: &[&str]) -> Error {
    if let Some(new_name) = reader.layout.new_name(cell) {
        return crate::content::node::unknown("field", new_name, reader.fields.names()).also(&cell.span, "its column");
    }
    let heading = on_one_line(cell);
    let alike = spare.iter().copied().find(|field| abbreviates(field, &heading) || abbreviates(&heading, field));
    let likely = nearest(&name.value, spare.iter().copied()).or(alike);
    let [rename, ignore] = [
        ("to read it as a field", format!("rename: {{{heading:?}: {:?}}}", likely.unwrap_or("FIELD"))),
        ("to leave it out", format!("ignore: [{heading:?}]")),
    ]
    .map(|(when, setting)| advice(when, &reader.table, &setting));
    let error = cell.span.error(format!("unknown column `{heading}`"));
    match likely {
        _ if reader.withheld.iter().any(|field| same_name(field, &name.value)) => {
            error.help(needs_format_2(&heading)).note(ignore)
        }
        _ if reader.table == "effects" && same_name(&name.value, "hp") => {
            error.help("an effect adds to the maximum: write `max_hp`")
        }
        Some(field) => error.help(format!("did you mean `{field}`? Then {rename}")).note(ignore),
        None => error.help(ignore).note(format!("{rename}, and {}", suggest("", reader.fields.names()))),
    }
}
