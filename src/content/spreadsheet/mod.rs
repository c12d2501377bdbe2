//! Reads a table as a spreadsheet saves it, into the [`Node`]s that its RON would give.
//!
//! `delimited` and `workbook` each turn a file into a [`Grid`]. The rest is the same for both.

mod chart;
mod columns;
mod delimited;
mod grid;
mod layout;
mod lookup;
mod numbers;
mod ods;
mod sums;
mod workbook;

pub(super) use columns::Holds;
pub(super) use grid::Grid;
pub(super) use layout::{Layout, Layouts};
pub(super) use workbook::Workbook;

use super::node::{Entry, Name, Node, Value};
use super::rewrite::Edit;
use super::table::Named;
use crate::diagnostic::{Error, Problems, Result, Span};
use crate::text::{plural, same_name};
use columns::{Column, Columns};
use grid::{Cell, Row};
use layout::{Side, advice};
use numbers::Notation;
use sums::Verdict;

pub(super) const TABLES: [(&str, Shape); 4] =
    [("types", Shape::Chart), ("units", Shape::Items), ("moves", Shape::Items), ("effects", Shape::Items)];

/// The names of those [`TABLES`] that a pack of some format has. Newer ones come last.
pub(super) fn tables_of(format: u64) -> Vec<&'static str> {
    TABLES.iter().map(|(name, _)| *name).filter(|name| format >= 2 || *name != "effects").collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A row for each item, under a header that has a column `name`.
    Items,
    /// Attackers down the side, and defenders along the top.
    Chart,
    /// A key at the start of each row, and anything in the other cells.
    Lookup,
}

/// All that it takes to read one table of one pack, now or again.
pub(crate) struct Reader {
    pub(super) table: String,
    pub(super) shape: Shape,
    pub(super) layout: Layout,
    /// What an item may give, each with the most that it may be.
    pub(super) fields: Named<Option<f64>>,
    /// What those hold that are not numbers, where the format or a stat's `kind` says so.
    pub(super) holds: Named<Holds>,
    /// The fields that it could give, if its pack had format 2.
    pub(super) withheld: Vec<&'static str>,
    /// Whether a column that is none of them is an error.
    pub(super) checks_columns: bool,
}

/// A table, and what else was found in it.
pub(super) struct Reading {
    pub rows: Node,
    /// A remark on each row that is surely a sum, and was skipped.
    pub skipped: Vec<Error>,
    /// The rows that have nothing but a name, where others have more.
    pub bare: Vec<Name>,
    /// The field of each column that is read.
    pub columns: Vec<Name>,
    /// Of a chart: the types that are down its side.
    pub row_names: Named<()>,
    notation: Notation,
}

impl Reading {
    /// What to write, and over which stretch of the file, so that the number at `place` reads as `value`.
    pub fn edit(&self, grid: &Grid, place: &Span, value: f64, shows_mark: bool) -> Option<Edit> {
        let cell = grid.cells().find(|cell| cell.span.range == place.range)?;
        Some(delimited::edit(cell, self.notation.spell(&cell.text, value, shows_mark), grid.separator?))
    }

    /// The same for the empty cell under `field`, in the row that has its name at `name`.
    pub fn fill(&self, grid: &Grid, name: &Span, field: &str, value: f64, shows_mark: bool) -> Option<Edit> {
        let heading = self.columns.iter().find(|column| same_name(&column.value, field))?;
        let column = grid.header.cells.iter().position(|cell| cell.span.range == heading.span.range)?;
        let row = grid.body.iter().find(|row| row.cells.iter().any(|cell| cell.span.range == name.range))?;
        Some(delimited::fill(row, column, self.notation.spell("", value, shows_mark), grid.separator?))
    }
}

/// How pack.ron settles whether a row is data.
pub(super) fn advice_on_row(table: &str, name: &str, is_read: bool) -> String {
    let (when, setting, other) =
        if is_read { ("to skip it", "skip", "keep") } else { ("if it is data after all", "keep", "skip") };
    format!("{}; `{other}` there ends this warning", advice(when, table, &format!("{setting}: [{name:?}]")))
}

impl Reader {
    /// Warnings go to `warnings`.
    pub(super) fn read(&self, grid: &Grid, warnings: &mut Problems) -> Result<Reading> {
        let (key, labels) = match self.shape {
            Shape::Items => (grid::name_column(&grid.header, &self.layout).unwrap_or_default(), 0),
            Shape::Chart => chart::name_column(grid),
            Shape::Lookup => (lookup::key_column(grid, &self.layout)?, 0),
        };
        let (mut columns, mut problems) = (Columns::of(self, &grid.header, key, labels)?, Problems::default());
        self.layout.warn_of_missing_columns(&grid.header, warnings);
        let (rows, skipped) = self.data_rows(grid, &columns, warnings)?;
        if self.shape == Shape::Items && self.checks_columns {
            columns.set_aside_unknown(self, grid, &rows, &mut problems);
        }
        let numbers = rows.iter().flat_map(|row| columns.numbers(row)).map(|(_, cell)| cell);
        let any_cells = rows.iter().filter(|_| self.shape == Shape::Lookup);
        let numbers = numbers.chain(any_cells.flat_map(|row| lookup::numbers(row, &columns)));
        let Some(notation) = problems.keep(Notation::of(grid.separator, numbers)) else {
            return Err(problems.failure());
        };
        let (mut items, mut bare) = (Vec::new(), Vec::new());
        for row in &rows {
            let item = check_width(row, grid, &columns, warnings)
                .and_then(|()| self.item(row, &columns, &notation, &mut problems));
            let Some((name, fields)) = problems.keep(item) else { return Err(problems.failure()) };
            self.doubt_percentages(row, &columns, warnings);
            if fields.is_empty() && !self.layout.keeps(&row.cells[key]) {
                bare.push(name.clone());
            }
            items.push((name.clone(), Node::record(name.span, None, fields)?));
        }
        problems.check()?;
        if bare.len() == items.len() {
            bare.clear();
        }
        if self.shape == Shape::Lookup {
            lookup::doubt_stray_text(&rows, &columns, warnings);
        }
        let mut row_names = Named::default();
        if self.shape == Shape::Chart {
            items.iter().for_each(|(name, _)| *row_names.entry(name) = ());
            let sides = chart::doubt_of_sides(grid, key).filter(|_| self.layout.rows.is_none());
            let strays = chart::doubts_of_strays(std::mem::take(&mut bare), &columns);
            sides.into_iter().chain(strays).for_each(|doubt| warnings.warn(doubt));
            items = chart::by_attacker(items, &columns, self.layout.rows.unwrap_or(Side::Attackers))?;
        }
        let columns = columns.fields().map(|(_, name)| name.clone()).collect();
        Ok(Reading {
            rows: Node::record(grid.source.whole(), None, items)?,
            skipped,
            bare,
            columns,
            row_names,
            notation,
        })
    }

    /// The rows that are not there only for people, and a remark on each sum among the others.
    fn data_rows<'a>(
        &self,
        grid: &'a Grid,
        columns: &Columns,
        warnings: &mut Problems,
    ) -> Result<(Vec<&'a Row>, Vec<Error>)> {
        let repeats_header = |row: &Row| {
            let is_heading = |(place, cell): (usize, &Cell)| {
                grid.header.filled(place).is_some_and(|it| same_name(&it.text, &cell.text))
            };
            columns.data(row).any(|(_, column, _)| matches!(column, Column::Numbers(_) | Column::Values(..)))
                && row.all_filled().all(is_heading)
        };
        let is_wanted = |row: &&Row| match row.filled(columns.key) {
            Some(name) => !self.layout.skips(name) && !repeats_header(row),
            None => columns.data(row).next().is_some() && !repeats_header(row),
        };
        let candidates: Vec<&Row> = grid.body.iter().filter(is_wanted).collect();
        // Any word may be a key, and a row that nothing looks up does no harm.
        if self.shape == Shape::Lookup {
            return Ok((candidates, Vec::new()));
        }
        let (mut rows, mut skipped) = (Vec::new(), Vec::new());
        for (&row, verdict) in candidates.iter().zip(sums::judge(self, columns, &candidates, grid.separator)?) {
            let is_read = matches!(verdict, Verdict::Data | Verdict::LikelyData);
            let remark = |what: &str| {
                let Cell { text, span, .. } = &row.cells[columns.key];
                span.error(format!("the row `{text}` {what}")).help(advice_on_row(&self.table, text, is_read))
            };
            match verdict {
                Verdict::Data => {}
                Verdict::LikelyData => warnings.warn(remark("is read as data, because it does not sum up the others")),
                Verdict::LikelySum => warnings.warn(remark("is skipped, because it looks like a sum of the others")),
                Verdict::Sum => skipped.push(remark("is skipped, because it sums up the others")),
            }
            rows.extend(is_read.then_some(row));
        }
        Ok((rows, skipped))
    }

    /// A row's name and its fields. A cell that cannot be read goes to `problems`, so that all are reported.
    fn item(
        &self,
        row: &Row,
        columns: &Columns,
        notation: &Notation,
        problems: &mut Problems,
    ) -> Result<(Name, Vec<Entry>)> {
        let (mut fields, mut lists) = (Vec::new(), Named::<Vec<(u32, &Cell)>>::default());
        for (_, column, cell) in columns.data(row) {
            match column {
                Column::Numbers(field) => {
                    let number = problems.keep(notation.number(cell)).unwrap_or_default();
                    fields.push((field.clone(), cell.node(Value::Number(number))));
                }
                Column::Values(field, holds) => {
                    let value = problems.keep(holds.value(cell, notation));
                    fields.extend(value.map(|value| (field.clone(), cell.node(value))));
                }
                Column::Names(field, order) => {
                    problems.keep(cell.check());
                    lists.entry(field).push((*order, cell));
                }
                Column::Aside | Column::Unheaded => {
                    let error = cell.span.error("this column has no heading");
                    return Err(error.help("name it, or call it `notes` to have it ignored"));
                }
            }
        }
        fields.extend(lists.iter().map(|(field, cells)| (field.clone(), names(cells.clone()))));
        fields.sort_by_key(|(field, _)| field.span.range.start);
        let unnamed = || row.line().error("this row has no name").help("name it, or delete the row");
        let name = row.filled(columns.key).ok_or_else(unnamed)?;
        if self.shape == Shape::Chart && !name.text.contains(['%', '/']) && notation.number(name).is_ok() {
            let error = name.span.error(format!("`{}` is a number, where an attacker's name should be", name.text));
            return Err(error.help("start each row under the header with its attacker"));
        }
        Ok((if self.shape == Shape::Lookup { lookup::key(name, notation)? } else { name.name()? }, fields))
    }

    /// `95%` is 0.95, which is hardly meant for a stat that counts in percent.
    fn doubt_percentages(&self, row: &Row, columns: &Columns, warnings: &mut Problems) {
        for (_, column, cell) in columns.data(row).filter(|(_, _, cell)| numbers::is_percentage(cell)) {
            if let Column::Numbers(field) = column
                && self.fields.get(&field.value) == Some(&Some(100.0))
            {
                let message = format!("`{}` is read as a share of 1, but `{}` goes up to 100", cell.text, field.value);
                warnings.warn(cell.span.error(message).help("leave out the %, or write the share as a decimal"));
            }
        }
    }
}

/// A cell too many or too few moves the rest of its row into other columns.
fn check_width(row: &Row, grid: &Grid, columns: &Columns, warnings: &mut Problems) -> Result<()> {
    let Row { cells, width } = row;
    if *width > grid.header.width && grid.separator == Some(b',') {
        let error = cells[grid.header.width.min(cells.len() - 1)].span.error("this row has more cells than the header");
        return Err(error.help("a decimal comma splits a cell here: write 21.5, or put \"21,5\" in quotes"));
    }
    if let Some((last, field)) = columns.fields().last()
        && *width <= last
        && columns.data(row).next().is_some()
    {
        let short = plural((last + 1 - width) as u64, "cell");
        let warning = row.line().error(format!("this row is {short} short, and gives nothing for `{}`", field.value));
        warnings
            .warn(warning.help("check that each value is under its heading, and keep the separator of an empty cell"));
    }
    Ok(())
}

/// One name, or several. Each cell comes with the number in its heading.
fn names(mut cells: Vec<(u32, &Cell)>) -> Node {
    cells.sort_by_key(|(order, _)| *order);
    let parts =
        cells.iter().flat_map(|(_, cell)| grid::parts(&cell.text).map(|it| cell.node(Value::Text(it.to_owned()))));
    let mut nodes: Vec<Node> = parts.collect();
    if nodes.len() == 1 { nodes.remove(0) } else { cells[0].1.node(Value::List(nodes)) }
}
