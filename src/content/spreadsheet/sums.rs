//! Tells the rows that sum up others from those that only have such a name.

use std::collections::HashMap;

use super::columns::{Column, Columns};
use super::grid::{Cell, Row};
use super::numbers::Notation;
use super::{Reader, Shape};
use crate::diagnostic::Result;
use crate::text::{name_key, same_name};

const TOTALS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "subtotals", "sum"];
const MEANS: [&str; 4] = ["average", "averages", "avg", "mean"];
/// Rows of these names are left out unless they are plainly data. Any other needs its numbers to show that it is a sum.
const PRESUMED: [&str; 2] = ["total", "average"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Data,
    LikelyData,
    LikelySum,
    Sum,
}

/// The numbers of some rows, by column.
#[derive(Default)]
struct Tally {
    rows: usize,
    columns: HashMap<usize, ColumnTally>,
}

#[derive(Default)]
struct ColumnTally {
    filled: usize,
    sum: f64,
    most: f64,
}

/// A row's cells that are read, by their place, each with its number if it is one.
type Cells = Vec<(usize, Option<f64>)>;

impl Tally {
    fn add(&mut self, cells: &Cells) {
        self.rows += 1;
        for &(place, number) in cells {
            let (column, number) = (self.columns.entry(place).or_default(), number.unwrap_or_default());
            (column.filled, column.sum, column.most) =
                (column.filled + 1, column.sum + number, column.most.max(number));
        }
    }

    /// Whether a number is its column's sum, or else its mean, to as many decimals as it has.
    fn gives(&self, place: usize, number: f64, or_mean: bool) -> bool {
        let decimals = number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len().min(6));
        let is_near = |figure: f64| (figure - number).abs() <= 0.501 / 10f64.powi(decimals as i32);
        self.columns.get(&place).is_some_and(|it| is_near(it.sum) || (or_mean && is_near(it.sum / it.filled as f64)))
    }
}

/// A row's name, as the lists above have them.
fn name_of(cell: &Cell) -> String {
    name_key(cell.text.trim_end_matches([':', '.']))
}

/// Also `Fire total`, where `Average Joe` is a unit.
fn is_total(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| TOTALS.contains(&word))
}

/// One for each row.
pub(super) fn judge(reader: &Reader, columns: &Columns, rows: &[&Row], separator: Option<u8>) -> Result<Vec<Verdict>> {
    let suspect = |row: &Row| {
        let name = row.filled(columns.key).filter(|name| !reader.layout.keeps(name)).map(name_of);
        name.is_some_and(|name| is_total(&name) || MEANS.contains(&name.as_str()))
    };
    let mut verdicts = vec![Verdict::Data; rows.len()];
    if !rows.iter().any(|row| suspect(row)) {
        return Ok(verdicts);
    }
    let ordinary = || rows.iter().filter(|row| !suspect(row));
    // Mixed marks are reported once the unknown columns are known.
    let notation = Notation::of(separator, ordinary().flat_map(|row| columns.numbers(row)).map(|(_, cell)| cell))
        .or_else(|_| Notation::of(separator, std::iter::empty()))?;
    let cells = |row: &Row| -> Cells {
        let number = |column: &Column, cell| matches!(column, Column::Numbers(_)).then(|| notation.number(cell).ok());
        columns.data(row).map(|(place, column, cell)| (place, number(column, cell).flatten())).collect()
    };
    let [mut all, mut above, mut section] = <[Tally; 3]>::default();
    ordinary().map(|row| cells(row)).filter(|cells| !cells.is_empty()).for_each(|cells| all.add(&cells));
    for (row, verdict) in rows.iter().zip(&mut verdicts) {
        let cells = cells(row);
        if suspect(row) {
            // Sums may also head a table.
            let others = if above.rows == 0 { [&all, &all] } else { [&above, &section] };
            let suspect = Suspect { reader, columns, row, cells: &cells, all: &all, is_last: above.rows == all.rows };
            *verdict = suspect.verdict(others);
        } else if cells.is_empty() {
            section = Tally::default();
        } else {
            above.add(&cells);
            section.add(&cells);
        }
        if matches!(verdict, Verdict::Sum | Verdict::LikelySum) && is_total(&name_of(&row.cells[columns.key])) {
            section = Tally::default();
        }
    }
    Ok(verdicts)
}

/// A row whose name is that of a sum.
struct Suspect<'a> {
    reader: &'a Reader,
    columns: &'a Columns,
    row: &'a Row,
    cells: &'a Cells,
    all: &'a Tally,
    is_last: bool,
}

impl Suspect<'_> {
    /// `others` are the groups of rows that it may sum up.
    fn verdict(&self, others: [&Tally; 2]) -> Verdict {
        let name = name_of(&self.row.cells[self.columns.key]);
        let numbers: Vec<(usize, f64)> = self.cells.iter().filter_map(|&(at, number)| Some((at, number?))).collect();
        let is_plain_total = TOTALS.contains(&name.as_str());
        let or_mean = is_plain_total || !is_total(&name);
        let groups = others.into_iter().filter(|tally| tally.rows >= if is_plain_total { 1 } else { 2 });
        let given =
            |tally: &Tally| numbers.iter().filter(|&&(place, number)| tally.gives(place, number, or_mean)).count();
        let matching = groups.map(given).max().unwrap_or_default();
        let has_names = self
            .columns
            .data(self.row)
            .any(|(_, it, cell)| matches!(it, Column::Names(..)) && cell.is_word() && !cell.text.starts_with('#'));
        let is_presumed = PRESUMED.contains(&name_key(&self.row.cells[self.columns.key].text).as_str());
        let most = |place: &usize| self.all.columns.get(place).map_or(0.0, |column| column.most);
        // A total that was not brought up to date is still above every row.
        let towers = is_plain_total
            && self.all.rows > 1
            && numbers.iter().all(|(place, number)| *number >= most(place))
            && numbers.iter().any(|(place, number)| *number > most(place));
        match matching {
            _ if has_names && !is_total(&name) && self.is_complete() => Verdict::Data,
            _ if !is_presumed && self.is_also_a_column() => Verdict::Data,
            2.. if matching == numbers.len() && !has_names => Verdict::Sum,
            // One number can match by chance, as the power of a move called `Total Recall` may.
            1 if numbers.len() == 1 && !has_names && or_mean => Verdict::LikelySum,
            1.. if matching == numbers.len() && is_presumed => Verdict::LikelySum,
            _ if !has_names && (towers || (is_presumed || is_plain_total) && matching * 2 > numbers.len()) => {
                Verdict::LikelySum
            }
            _ if !is_presumed => Verdict::Data,
            _ if !self.is_complete() => Verdict::LikelySum,
            _ if self.is_last && !has_names && self.all.rows > 0 => Verdict::LikelyData,
            _ => Verdict::Data,
        }
    }

    /// In a chart, that is what a type is.
    fn is_also_a_column(&self) -> bool {
        let name = &self.row.cells[self.columns.key].text;
        self.reader.shape == Shape::Chart && self.columns.fields().any(|(_, it)| same_name(&it.value, name))
    }

    /// Whether it has all that each other row has, and a number wherever one belongs.
    fn is_complete(&self) -> bool {
        let all = self.all;
        let numbers = self.cells.iter().filter(|(_, number)| number.is_some()).count();
        numbers == self.columns.numbers(self.row).count()
            && !self.cells.is_empty()
            && !self.columns.data(self.row).any(|(_, column, _)| matches!(column, Column::Unheaded))
            && all.columns.iter().all(|(&place, it)| it.filled < all.rows || self.row.filled(place).is_some())
            && (self.reader.shape == Shape::Items || (!self.is_last && self.is_also_a_column()))
    }
}
