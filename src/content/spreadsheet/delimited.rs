//! CSV and TSV. Each cell keeps the very stretch of the file that it was read from.

use std::ops::Range;
use std::sync::Arc;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::grid::{Budget, Cell, Grid, Kind, Row, no_header};
use super::{Reader, Shape};
use crate::content::rewrite::Edit;
use crate::diagnostic::{Result, Source};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

impl Reader {
    /// Under the separator that gives the fullest header.
    pub fn grid_of_text(&self, source: &Arc<Source>) -> Result<Grid> {
        // Excel reads a first line such as `sep=;`.
        let declared = source.text.strip_prefix("sep=").or(source.text.strip_prefix("\"sep="));
        let declared = declared.and_then(|rest| rest.bytes().next());
        let mut grids = Vec::new();
        for separator in SEPARATORS.into_iter().filter(|&separator| declared.is_none_or(|only| only == separator)) {
            grids.extend(Grid::find(source, Some(separator), rows(source, separator)?, self.shape, &self.layout));
        }
        // Any row could head a lookup table, so there the rows that are as wide as it count first.
        let even_rows = |grid: &Grid| {
            grid.body.iter().filter(|row| self.shape == Shape::Lookup && row.width == grid.header.width).count()
        };
        let grid = grids.into_iter().max_by_key(|grid| (even_rows(grid), grid.header.all_filled().count()));
        let grid = grid.ok_or_else(|| no_header(source, &self.table, self.shape))?;
        if let Some(cell) = grid.cells().find(|cell| cell.kind == Kind::RunsOn) {
            let error = cell.span.error("this quote is never closed, and takes in the rows below");
            return Err(error.help("close it, or remove it"));
        }
        Ok(grid)
    }
}

/// Where a cell is in the file, with any quotes, and where its text is in a buffer.
struct Field {
    written: Range<usize>,
    unquoted: Range<usize>,
}

fn rows(source: &Arc<Source>, separator: u8) -> Result<Vec<Row>> {
    let (file, mut reader) = (source.text.as_bytes(), ReaderBuilder::new().delimiter(separator).build());
    // Taking quotes away never makes text longer, so this is never full.
    let mut buffer = vec![0; file.len() + 1];
    let (mut rows, mut budget, mut fields) = (Vec::new(), Budget::default(), Vec::new());
    let (mut field, mut width) = (Field { written: 0..0, unquoted: 0..0 }, 0);
    loop {
        let (result, read, written) = reader.read_field(&file[field.written.end..], &mut buffer[field.unquoted.end..]);
        field.written.end += read;
        field.unquoted.end += written;
        let ends_row = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::OutputFull | ReadFieldResult::End => return Ok(rows),
        };
        let (next, buffered) = (field.written.end, field.unquoted.end);
        // A separator or a line end was read with it, unless the file has ended.
        field.written.end -= usize::from(read > 0);
        if width == 0 {
            field.written.start += file[field.written.clone()].iter().take_while(|&&byte| byte == b'\n').count();
        }
        let ended = std::mem::replace(&mut field, Field { written: next..next, unquoted: buffered..buffered });
        // One cell past the limit is enough to refuse the row.
        if fields.len() < Budget::MAX_COLUMNS
            || (fields.len() == Budget::MAX_COLUMNS && !text(&buffer, &ended).trim().is_empty())
        {
            fields.push(ended);
        }
        width += 1;
        if !ends_row {
            continue;
        }
        let line = source.span(fields[0].written.start..next);
        let length =
            fields.iter().rposition(|field| !text(&buffer, field).trim().is_empty()).map_or(0, |last| last + 1);
        // Whichever separator it has, for this one may be the wrong guess.
        if length > 0 && !line.text().chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) {
            budget.spend(fields[..length].iter().map(|field| text(&buffer, field)), || line.clone())?;
            let cells = fields[..length].iter().map(|field| cell(source, field, text(&buffer, field))).collect();
            rows.push(Row { cells, width });
        }
        fields.clear();
        width = 0;
    }
}

fn text<'a>(buffer: &'a [u8], field: &Field) -> &'a str {
    // Only ASCII is taken out of text that was valid.
    str::from_utf8(&buffer[field.unquoted.clone()]).unwrap_or_default()
}

fn cell(source: &Arc<Source>, field: &Field, text: &str) -> Cell {
    let written = &source.text[field.written.clone()];
    let inside = written.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let kind = match inside {
        _ if text.contains('\n') && !written.contains(&format!("\"{}\"", text.replace('"', "\"\""))) => Kind::RunsOn,
        Some(_) => Kind::Quoted,
        None => Kind::Text,
    };
    let own = inside.unwrap_or(written).trim();
    let start = own.as_ptr().addr() - source.text.as_ptr().addr();
    Cell { text: text.trim().to_owned(), span: source.span(start..start + own.len()), kind }
}

/// Gives a cell another text, in quotes if it needs them and has none.
pub(super) fn edit(cell: &Cell, text: String, separator: u8) -> Edit {
    let (file, own) = (&cell.span.source.text, cell.span.range.clone());
    if cell.kind == Kind::Quoted || !text.contains(char::from(separator)) {
        return Edit { range: own, text };
    }
    // A quote opens a cell only as its first character, so any padding goes inside.
    let is_padding = |c: char| c.is_whitespace() && c != '\n' && c != char::from(separator);
    let start = file[..own.start].trim_end_matches(is_padding).len();
    let end = file.len() - file[own.end..].trim_start_matches(is_padding).len();
    Edit { range: start..end, text: format!("\"{}{text}{}\"", &file[start..own.start], &file[own.end..end]) }
}

/// Gives a text to an empty cell, which may lie past the last that its row has.
pub(super) fn fill(row: &Row, column: usize, text: String, separator: u8) -> Edit {
    if let Some(cell) = row.cells.get(column) {
        return edit(cell, text, separator);
    }
    let (last, separator) = (&row.cells[row.cells.len() - 1].span, char::from(separator));
    let (rest, wanted) =
        (last.source.text[last.range.end..].lines().next().unwrap_or_default(), column + 1 - row.cells.len());
    let text = if text.contains(separator) { format!("\"{text}\"") } else { text };
    let (within, text) = match rest.match_indices(separator).nth(wanted - 1) {
        Some((at, _)) => (at + 1..rest[at + 1..].find(separator).map_or(rest.len(), |length| at + 1 + length), text),
        None => {
            let missing = separator.to_string().repeat(wanted - rest.matches(separator).count());
            (rest.len()..rest.len(), format!("{missing}{text}"))
        }
    };
    Edit { range: last.range.end + within.start..last.range.end + within.end, text }
}
