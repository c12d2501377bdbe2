//! Reads a table as a spreadsheet saves it, into the [`Node`]s that its RON would give.

use std::sync::Arc;

use super::node::{Entry, MAX_VALUES, Name, Node, Value, given_twice, too_many_values};
use crate::diagnostic::{Error, Problems, Result};
use crate::source::{Source, Span};
use crate::text::{count, is_control, same_name};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const MAX_COLUMNS: usize = 1000;
/// Columns that are there for people.
const COMMENTS: [&str; 7] = ["notes", "note", "comment", "comments", "remarks", "remark", "description"];
/// Rows that are.
const FOOTERS: [&str; 2] = ["total", "average"];
/// Columns of names, with what each may also be called. Every other column is of numbers.
const NAME_COLUMNS: [(&str, &str); 4] =
    [("type", "types"), ("moves", "move"), ("effects", "effect"), ("from", "template")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A row for each item, under a header that has a column `name`.
    Items,
    /// Attackers down the side, and defenders along the top.
    Chart,
}

struct Cell {
    text: String,
    span: Span,
    /// Whether it opens a quote that takes in the rows after it.
    runs_on: bool,
}

impl Cell {
    fn name(&self) -> Result<Name> {
        // Nobody would see why it differs from the same name in another cell.
        if self.text.contains(is_control) {
            let error = self.span.error(format!("`{}` has a line break or a control character in it", self.text));
            return Err(error.help("retype the name"));
        }
        self.node(Value::Text(self.text.clone())).name()
    }

    fn node(&self, value: Value) -> Node {
        Node { span: self.span.clone(), value }
    }
}

/// A row that has something in it.
struct Row {
    /// Up to the last that is filled in.
    cells: Vec<Cell>,
    /// With the empty cells after that, of which a spreadsheet may write thousands.
    width: usize,
}

impl std::ops::Deref for Row {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

fn filled(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

pub(super) fn parse(source: &Arc<Source>, shape: Shape) -> Result<Node> {
    let (separator, header, mut rows) = find_table(source, shape)?;
    if let Some(cell) = header.iter().chain(rows.iter().flat_map(|row| row.iter())).find(|cell| cell.runs_on) {
        return Err(cell
            .span
            .error("this quote is never closed, and takes in the rows below")
            .help("close it, or remove it"));
    }
    let key = match shape {
        Shape::Items => header.iter().position(|cell| same_name(&cell.text, "name")).unwrap_or_default(),
        Shape::Chart => {
            rows.iter().filter_map(|row| row.iter().position(|cell| !cell.text.is_empty())).min().unwrap_or_default()
        }
    };
    rows.retain(|row| !row.get(key).is_some_and(|name| FOOTERS.iter().any(|footer| same_name(footer, &name.text))));
    let is_comment =
        |cell: &Cell| cell.text.starts_with('#') || COMMENTS.iter().any(|name| same_name(name, &cell.text));
    let is_ignored: Vec<bool> = header.iter().map(is_comment).collect();
    let is_data = |column: usize| column != key && is_ignored.get(column) != Some(&true);
    let field_of_names = |cell: &Cell| {
        let called = |(name, other): &&(&str, &str)| same_name(name, &cell.text) || same_name(other, &cell.text);
        NAME_COLUMNS.iter().find(called).map(|(name, _)| *name).filter(|_| shape == Shape::Items)
    };
    let fields_of_names: Vec<_> = header.iter().map(field_of_names).collect();
    let names_of = |column: usize| fields_of_names.get(column).copied().flatten();
    for (column, cell) in header.iter().enumerate().filter(|(column, cell)| *column != key && !cell.text.is_empty()) {
        if let Some(first) = header[..column].iter().find(|earlier| same_name(&earlier.text, &cell.text)) {
            return Err(given_twice(&cell.name()?, &first.span));
        }
    }
    let numbers = rows
        .iter()
        .flat_map(|row| row.iter().enumerate())
        .filter(|(column, _)| is_data(*column) && names_of(*column).is_none());
    let notation = Notation::of(separator, numbers.map(|(_, cell)| cell))?;
    let (mut items, mut problems) = (Vec::new(), Problems::default());
    for row in &rows {
        let mut fields: Vec<Entry> = Vec::new();
        if row.width > header.width && separator == b',' {
            let error = row[header.width.min(row.len() - 1)].span.error("this row has more cells than the header");
            return Err(error.help("a decimal comma splits a cell here: write 21.5, or put \"21,5\" in quotes"));
        }
        for (column, cell) in row.iter().enumerate().filter(|(column, cell)| is_data(*column) && !cell.text.is_empty())
        {
            let heading = header.get(column).filter(|heading| !heading.text.is_empty());
            let heading = heading.ok_or_else(|| {
                cell.span.error("this column has no heading").help("name it, or call it `notes` to have it ignored")
            })?;
            fields.push(match names_of(column) {
                Some(name) => (heading.node(Value::Absent).located(name.to_owned()), names(cell)),
                None => (
                    heading.name()?,
                    cell.node(Value::Number(problems.keep(notation.number(cell, shape)).unwrap_or_default())),
                ),
            });
        }
        let unnamed = || row[0].span.whole_line().error("this row has no name").help("name it, or delete the row");
        let name = row.get(key).filter(|cell| !cell.text.is_empty()).ok_or_else(unnamed)?;
        if shape == Shape::Chart && notation.number(name, shape).is_ok() {
            let error = name.span.error(format!("`{}` is a number, where an attacker's name should be", name.text));
            return Err(error.help("start each row under the header with its attacker"));
        }
        items.push((name.name()?, Node::record(name.span.clone(), None, fields)?));
    }
    problems.check()?;
    if shape == Shape::Chart {
        // A defender exists even if no cell of its column is filled in.
        for defender in header
            .iter()
            .enumerate()
            .filter(|(column, cell)| is_data(*column) && !cell.text.is_empty())
            .map(|(_, cell)| cell)
        {
            if items.iter().all(|(attacker, _)| !same_name(&attacker.value, &defender.text)) {
                items.push((defender.name()?, Node::record(defender.span.clone(), None, Vec::new())?));
            }
        }
    }
    Node::record(source.whole(), None, items)
}

/// The separator, the header, and the rows under it that have anything in them.
fn find_table(source: &Arc<Source>, shape: Shape) -> Result<(u8, Row, Vec<Row>)> {
    // Excel reads a first line such as `sep=;`.
    let declared =
        source.text.strip_prefix("sep=").or(source.text.strip_prefix("\"sep=")).and_then(|rest| rest.bytes().next());
    let table_in = |separator: u8, mut rows: Vec<Row>| {
        rows.retain(|row| !row[0].text.starts_with("sep=") && !row[0].text.starts_with("# "));
        let header = match shape {
            Shape::Items => {
                rows.iter().position(|row| row.width > 1 && row.iter().any(|cell| same_name(&cell.text, "name")))?
            }
            // The first of the rows that name the most defenders.
            Shape::Chart => (0..rows.len())
                .rev()
                .max_by_key(|&place| words(&rows[place]))
                .filter(|&place| words(&rows[place]) > 0)?,
        };
        let body = rows.split_off(header + 1);
        Some((separator, rows.pop()?, body))
    };
    let candidates = SEPARATORS.into_iter().filter(|&separator| declared.is_none_or(|declared| declared == separator));
    let mut tables = Vec::new();
    for separator in candidates {
        tables.extend(table_in(separator, read_rows(source, separator)?));
    }
    tables.into_iter().max_by_key(|(_, header, _)| filled(header)).ok_or_else(|| {
        let help = match shape {
            Shape::Items => {
                "one column must be called `name`, as in `name,hp,type`, with commas, semicolons or tabs between the cells"
            }
            Shape::Chart => "list the defenders along the top row, and start each other row with its attacker",
        };
        source.token_at(0).whole_line().error("no header was found in this file").help(help)
    })
}

/// How many cells after the first are words. A multiplier such as `2x` is not one.
fn words(row: &Row) -> usize {
    let is_word = |text: &str| text.trim_matches(['x', 'X']).contains(char::is_alphabetic);
    row.iter().skip(1).filter(|cell| is_word(&cell.text)).count()
}

fn read_rows(source: &Arc<Source>, separator: u8) -> Result<Vec<Row>> {
    let mut reader = ::csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.text.as_bytes());
    let (mut rows, mut record, mut values) = (Vec::new(), ::csv::StringRecord::new(), 0);
    // The text is valid and rows may differ in length, so reading cannot fail.
    while reader.read_record(&mut record).unwrap_or_default() {
        let blank = record.iter().rev().take_while(|text| text.trim().is_empty()).count();
        let (start, end) = (record.position().map_or(0, ::csv::Position::byte), reader.position().byte());
        let text = source.text[start as usize..end as usize].trim_start_matches('\n');
        // Whichever separator it has, for this one may be the wrong guess.
        if blank == record.len() || text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) {
            continue;
        }
        let (place, length) = (source.span(end as usize - text.len()..end as usize), record.len() - blank);
        values += record.iter().take(length).map(|text| parts(text).count().max(1)).sum::<usize>();
        if length > MAX_COLUMNS {
            let error = place.error(format!("a table may have at most {} columns", count(MAX_COLUMNS as u64)));
            return Err(error.help("delete the columns that are not needed"));
        } else if values > MAX_VALUES {
            return Err(too_many_values(&place));
        }
        rows.push(Row { cells: find_cells(&place, record.iter().take(length)), width: record.len() });
    }
    Ok(rows)
}

/// The reader gives only where a row is, so each cell is looked for there.
fn find_cells<'a>(row: &Span, texts: impl Iterator<Item = &'a str>) -> Vec<Cell> {
    let (file, mut searched) = (&row.source.text[..row.range.end], row.range.start);
    let cell = |text: &str| {
        let runs_on = text.contains('\n') && !row.text().contains(&format!("\"{}\"", text.replace('"', "\"\"")));
        let text = text.trim();
        let found = file[searched..].find(text.split('"').next().unwrap_or_default());
        let start = searched + found.unwrap_or_default();
        searched = file.floor_char_boundary(start + text.len());
        Cell { text: text.to_owned(), span: row.source.span(start..searched), runs_on }
    };
    texts.map(cell).collect()
}

/// What is between commas, slashes, semicolons or bars.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '/', ';', '|']).map(str::trim).filter(|part| !part.is_empty())
}

/// One name, or several.
fn names(cell: &Cell) -> Node {
    let mut nodes: Vec<Node> = parts(&cell.text).map(|part| cell.node(Value::Text(part.to_owned()))).collect();
    if nodes.len() == 1 { nodes.remove(0) } else { cell.node(Value::List(nodes)) }
}

/// How a file writes its numbers.
struct Notation {
    /// The decimal mark, if anything in the file shows it.
    mark: Option<char>,
    separator: u8,
}

/// Without the typeset minus, and the full-width forms that East Asian keyboards type.
fn plain_digits(text: &str) -> String {
    let plain = |c: char| match c {
        '−' => '-',
        '＋'..='９' => char::from((u32::from(c) - u32::from('＋')) as u8 + b'+'),
        _ => c,
    };
    text.chars().map(plain).collect()
}

/// Whether the only mark in a number could as well be between thousands, as in `1,250`.
fn could_be_grouped(text: &str, mark: char) -> bool {
    let text = text.trim_start_matches(['-', '+']);
    text.split_once(mark).is_some_and(|(whole, rest)| {
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}

/// The decimal mark that a number can only be using.
fn shown_mark(text: &str) -> Option<char> {
    let last =
        text.chars().rfind(|c| matches!(c, '.' | ',')).filter(|_| text.contains(|c: char| c.is_ascii_digit()))?;
    match text.matches(last).count() {
        1 => (!could_be_grouped(text, last)).then_some(last),
        _ => Some(if last == '.' { ',' } else { '.' }),
    }
}

impl Notation {
    fn of<'a>(separator: u8, cells: impl Iterator<Item = &'a Cell>) -> Result<Self> {
        let mut marks = cells.filter_map(|cell| Some((shown_mark(&plain_digits(&cell.text))?, cell)));
        let first = marks.next();
        if let Some((mark, first)) = first
            && let Some((_, other)) = marks.find(|(other, _)| *other != mark)
        {
            let error = other.span.error("this file has both decimal points and decimal commas");
            return Err(error.also(&first.span, "this one has the other").help("use one of them throughout"));
        }
        Ok(Self { mark: first.map(|(mark, _)| mark), separator })
    }

    fn number(&self, cell: &Cell, shape: Shape) -> Result<f64> {
        let text = if shape == Shape::Chart { cell.text.trim_matches(['x', 'X', '×']).trim() } else { &cell.text };
        let text = match text {
            "½" => return Ok(0.5),
            "¼" => return Ok(0.25),
            _ => plain_digits(text),
        };
        // Where commas are between the cells, a point is a decimal point.
        let mark = self.mark.or((self.separator == b',' && !text.contains(',')).then_some('.'));
        if let (None, Some(found)) = (mark, ['.', ','].into_iter().find(|&mark| could_be_grouped(&text, mark))) {
            let (whole, fraction) = (text.replace(found, ""), text.replace(found, "."));
            let error = cell
                .span
                .error(format!("`{text}` could be {whole} or {fraction}, and no other number in the file shows which"));
            return Err(error.help(format!("write {whole} with no separator, or {text}0 with one more decimal")));
        }
        let (whole, fraction) = mark.and_then(|mark| text.split_once(mark)).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’', '\u{A0}', '\u{202F}']).collect();
        let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        let number = plain
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite() && groups[1..].iter().all(|group| group.len() == 3));
        number.ok_or_else(|| not_a_number(cell))
    }
}

fn not_a_number(cell: &Cell) -> Error {
    let help = match &cell.text {
        text if text.ends_with('%') => "a percentage could mean 50 or 0.5: format the cell as a number",
        text if text.starts_with(['=', '#']) => "save the values of formulas, and mend any that show an error",
        _ => {
            "write a number or nothing. Only type, moves, effects and from take names, and a column whose heading starts with # is ignored"
        }
    };
    cell.span.error(format!("`{}` is not a number", cell.text.lines().next().unwrap_or_default())).help(help)
}
