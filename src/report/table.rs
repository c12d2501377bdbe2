//! Columns of text.

use super::Line;

const GAP: usize = 2;

/// Lines up rows. `alignment` has a `<` or a `>` for each column.
pub(crate) fn table(alignment: &str, rows: Vec<Vec<Line>>) -> Vec<Line> {
    // A row's last cell does not widen its column unless the row is full: it may be a heading.
    let counts = |row: &&Vec<Line>, column: usize| column + 1 < row.len() || row.len() == alignment.len();
    let width = |column: usize| rows.iter().filter(|row| counts(row, column)).map(|row| row[column].width()).max();
    let widths: Vec<usize> = (0..alignment.len()).map(|column| width(column).unwrap_or_default()).collect();
    let line = |row: Vec<Line>| {
        row.into_iter().zip(alignment.chars().zip(&widths)).fold(Line::default(), |line, (cell, (align, &width))| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            (if align == '>' { line + padding + cell } else { line + cell + padding }) + " ".repeat(GAP)
        })
    };
    rows.into_iter().map(line).collect()
}
