//! What is particular to a lookup table: its header, its keys, and cells that may hold anything.

use super::columns::Columns;
use super::grid::{Cell, Grid, Row};
use super::layout::on_one_line;
use super::numbers::Notation;
use super::{Layout, Reader, Shape};
use crate::content::lookups::number_key;
use crate::content::node::{Name, Value};
use crate::diagnostic::{Located, Problems, Result};
use crate::text::same_name;

pub(super) const HEADER_HELP: &str =
    "name the columns in a first row, as in `level,cost`, and start each other row with its key";
/// What a spreadsheet saves in a CSV for a formula that failed.
const FAILURES: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

impl Reader {
    pub fn of_lookup(table: String, layout: Layout) -> Self {
        let (fields, holds, withheld) = Default::default();
        Self { table, shape: Shape::Lookup, layout, fields, holds, withheld, checks_columns: false }
    }
}

fn first_filled(row: &Row) -> usize {
    row.all_filled().next().map_or(0, |(place, _)| place)
}

/// The first row that is no title: it has two cells, or one beside an empty corner.
pub(super) fn header_among(rows: &[Row]) -> Option<usize> {
    (0..rows.len()).find(|&place| {
        let row = &rows[place];
        let heads = |next: &Row| first_filled(next) < first_filled(row) && next.cells.len() <= row.cells.len();
        row.all_filled().count() > 1 || rows.get(place + 1).is_some_and(heads)
    })
}

/// The first column that has anything in it, and is not ignored.
pub(super) fn key_column(grid: &Grid, layout: &Layout) -> Result<usize> {
    let is_ignored = |place: usize| grid.header.filled(place).is_some_and(|cell| layout.heading(cell).is_none());
    let first = |row: &Row| row.all_filled().map(|(place, _)| place).find(|&place| !is_ignored(place));
    let key = grid.body.iter().chain([&grid.header]).filter_map(first).min().unwrap_or_default();
    match grid.header.filled(key).filter(|corner| is_numeric_key(corner)) {
        Some(corner) => {
            let error = corner.span.error(format!("`{}` is a number, where the keys' heading should be", corner.text));
            Err(error.help(HEADER_HELP))
        }
        None => Ok(key),
    }
}

/// `x1` and `1/2` are names here, though other cells read them as numbers.
fn is_numeric_key(cell: &Cell) -> bool {
    Notation::could_read(cell) && !cell.text.contains(['x', 'X', '×', '/'])
}

/// The cells of a row that are numbers, its key among them.
pub(super) fn numbers<'a>(row: &'a Row, columns: &'a Columns) -> impl Iterator<Item = &'a Cell> {
    let values = columns.data(row).map(|(_, _, cell)| cell).filter(|cell| Notation::could_read(cell));
    row.filled(columns.key).filter(|key| is_numeric_key(key)).into_iter().chain(values)
}

pub(super) fn key(cell: &Cell, notation: &Notation) -> Result<Name> {
    if is_numeric_key(cell) {
        return Ok(Located { value: number_key(notation.number(cell)?), span: cell.span.clone() });
    }
    refuse_failure(cell).and_then(|()| cell.name())
}

pub(super) fn value(cell: &Cell, notation: &Notation) -> Result<Value> {
    if Notation::could_read(cell) {
        return notation.number(cell).map(Value::Number);
    }
    refuse_failure(cell)?;
    let flag = ["true", "false"].into_iter().find(|flag| same_name(flag, &cell.text));
    Ok(Value::Text(flag.unwrap_or(&cell.text).to_owned()))
}

/// Text in a column that is mostly numbers is more likely a slip than meant.
pub(super) fn doubt_stray_text(rows: &[&Row], columns: &Columns, warnings: &mut Problems) {
    for (place, name) in columns.fields() {
        let (numbers, texts): (Vec<&Cell>, Vec<&Cell>) =
            rows.iter().filter_map(|row| row.filled(place)).partition(|cell| Notation::could_read(cell));
        if let Some(text) = texts.first().filter(|_| numbers.len() > texts.len()) {
            let message = format!("`{}` is read as text, but most of `{}` is numbers", on_one_line(text), name.value);
            warnings.warn(text.span.error(message).help("write a number, or leave the cell empty"));
        }
    }
}

fn refuse_failure(cell: &Cell) -> Result<()> {
    if FAILURES.contains(&cell.text.as_str()) {
        return Err(cell.span.error(format!("this cell shows the error {}", cell.text)).help("mend its formula"));
    }
    Ok(())
}
