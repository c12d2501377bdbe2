//! Excel and OpenDocument workbooks. A sheet is set out as text, a line for each row, for messages to quote.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{Data, Ods, Reader as _, SheetType, SheetVisible, Sheets, Xlsx};
use zip::ZipArchive;

use super::Reader;
use super::grid::{Budget, Cell, Grid, Kind, Row, no_header};
use super::layout::advice;
use super::ods::{self, Address, Refusal};
use crate::content::folder::Spreadsheet;
use crate::content::node::{MAX_VALUES, unknown};
use crate::diagnostic::{Error, MAX_FILE_BYTES, Problems, Provenance, Result, Source};
use crate::text::{count, same_name};

/// What a spreadsheet program allows.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;
/// Of a cell, in a quoted row.
const MAX_SHOWN: usize = 60;
const SMALLER: &str = "delete the sheets and the pictures that are not needed, or split it into several packs";

/// The cells that have something in them, by row and then by column, both counted from 0.
type Filled = BTreeMap<u32, BTreeMap<u32, (String, Kind)>>;

pub(crate) struct Workbook {
    name: String,
    sheets: Sheets<Cursor<Vec<u8>>>,
    /// Of an OpenDocument file: the formulas that have no saved value.
    uncalculated: Vec<Address>,
}

fn damaged(name: &str, why: impl Display) -> Error {
    Error::new(format!("{name} cannot be read as a workbook"))
        .help("open it in a spreadsheet, and save it as .xlsx or .ods, with no password")
        .note(why.to_string())
}

impl Workbook {
    pub(in crate::content) fn open(file: &Spreadsheet) -> Result<Self> {
        let (name, bytes) = (file.name(), file.bytes(SMALLER)?);
        let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(|why| damaged(&name, why))?;
        let mut room = MAX_FILE_BYTES;
        for index in 0..archive.len() {
            // The size that a part declares may not be its true one.
            let part = archive.by_index(index).map_err(|why| damaged(&name, why))?;
            let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(|why| damaged(&name, why))?;
            room = room.checked_sub(size).ok_or_else(|| {
                Error::new(format!("{name} unpacks to more than the limit of {} MB", MAX_FILE_BYTES >> 20))
                    .help(SMALLER)
            })?;
        }
        let uncalculated = archive.by_name("content.xml").ok().map(|content| ods::survey(content, &name)).transpose();
        let uncalculated = uncalculated.map_err(|refusal| match refusal {
            Refusal::Damaged(why) => damaged(&name, why),
            Refusal::TooLarge(error) => error,
        })?;
        let sheets = match uncalculated {
            Some(_) => Sheets::Ods(Ods::new(Cursor::new(bytes)).map_err(|why| damaged(&name, why))?),
            None => Sheets::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(|why| damaged(&name, why))?),
        };
        Ok(Self { name, sheets, uncalculated: uncalculated.unwrap_or_default() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the sheets that have cells, in order.
    pub fn sheets(&self) -> Vec<String> {
        let sheets = self.sheets.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.map(|sheet| sheet.name.clone()).collect()
    }

    fn is_hidden(&self, name: &str) -> bool {
        self.sheets.sheets_metadata().iter().any(|sheet| sheet.name == name && sheet.visible != SheetVisible::Visible)
    }

    fn filled(&mut self, sheet: &str) -> Result<Filled> {
        let (name, mut filled) = (self.name.clone(), Filled::new());
        let (mut cells, mut text_bytes) = (0, 0);
        let mut add = |(row, column): (u32, u32), (text, kind): (String, Kind)| {
            if text.is_empty() {
                return Ok(());
            }
            (cells, text_bytes) = (cells + 1, text_bytes + text.len() as u64);
            if row >= MAX_ROWS || column >= MAX_COLUMNS {
                return Err(damaged(&name, "a cell is off its sheet"));
            }
            // Many cells can share one long text.
            if cells > MAX_VALUES || text_bytes > MAX_FILE_BYTES {
                let limits = format!("{} values or {} MB of text", count(MAX_VALUES as u64), MAX_FILE_BYTES >> 20);
                let error = Error::new(format!("the sheet `{sheet}` of {name} has more than {limits}"));
                return Err(error.help("split it among several packs"));
            }
            filled.entry(row).or_default().insert(column, (text, kind));
            Ok(())
        };
        let uncalculated = || ("=…".to_owned(), Kind::Uncalculated);
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            // Cell by cell, because one stray cell makes the rectangle around them all vast.
            let mut reader = workbook.worksheet_cells_reader(sheet).map_err(|why| damaged(&name, why))?;
            while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(|why| damaged(&name, why))? {
                let value = Data::from(cell.value);
                add(
                    cell.pos,
                    if value == Data::Empty && cell.formula.is_some() { uncalculated() } else { content(&value) },
                )?;
            }
        } else {
            let range = self.sheets.worksheet_range(sheet).map_err(|why| damaged(&name, why))?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                add((top + row as u32, left + column as u32), content(value))?;
            }
            let place = self.sheets.sheet_names().iter().position(|other| other == sheet);
            for &(_, row, column) in self.uncalculated.iter().filter(|(its, ..)| Some(*its) == place) {
                add((row as u32, column as u32), uncalculated())?;
            }
        }
        Ok(filled)
    }

    /// The rows that have something in them, and the text that their spans are in.
    fn rows(&mut self, sheet: &str) -> Result<(Arc<Source>, Vec<Row>)> {
        let (mut text, mut starts, mut rows) = (String::new(), Vec::new(), Vec::new());
        let (mut budget, mut line) = (Budget::default(), 0);
        let source_of = |name: &str, text, cells| {
            Source::with_provenance(name.to_owned(), text, Provenance::Sheet { name: sheet.to_owned(), cells })
        };
        for (row, mut filled) in self.filled(sheet)? {
            text.extend(std::iter::repeat_n('\n', (row - std::mem::replace(&mut line, row)) as usize));
            let (mut cells, last) = (Vec::new(), filled.last_key_value().map_or(0, |(column, _)| *column));
            for column in 0..=last {
                let (content, kind) = filled.remove(&column).unwrap_or((String::new(), Kind::Text));
                text += if column > 0 { " | " } else { "" };
                let start = text.len();
                text.extend(content.chars().take(MAX_SHOWN).map(|c| if c == '\n' { ' ' } else { c }));
                starts.push((start, column as usize));
                cells.push((content, kind, start..text.len()));
            }
            let last_cell = || source_of(&self.name, text.clone(), starts.clone()).span(cells[last as usize].2.clone());
            budget.spend(cells.iter().map(|(content, ..)| content.as_str()), last_cell)?;
            rows.push(cells);
        }
        let (source, width) =
            (source_of(&self.name, text, starts), rows.iter().map(Vec::len).max().unwrap_or_default());
        let cell = |(text, kind, range)| Cell { text, kind, span: source.span(range) };
        let rows = rows.into_iter().map(|cells| Row { cells: cells.into_iter().map(cell).collect(), width }).collect();
        Ok((source, rows))
    }
}

fn content(value: &Data) -> (String, Kind) {
    let kind = match value {
        Data::Float(number) => Kind::Number(*number),
        Data::Int(number) => Kind::Number(*number as f64),
        // Its own text would be a count of days, which looks like any number.
        Data::DateTime(_) => return ("(a date)".to_owned(), Kind::Date),
        Data::DateTimeIso(_) | Data::DurationIso(_) => Kind::Date,
        Data::Error(error) if error.to_string().trim().is_empty() => return ("#N/A".to_owned(), Kind::Failed),
        Data::Error(_) => Kind::Failed,
        Data::String(_) | Data::Bool(_) | Data::Empty => Kind::Text,
    };
    (value.to_string().trim().replace("\r\n", "\n").replace('\r', "\n"), kind)
}

impl Reader {
    /// The sheet that pack.ron gives for the table, or else any of its name.
    pub fn sheet_in(&self, workbook: &Workbook) -> Result<Option<String>> {
        let (sheets, chosen) = (workbook.sheets(), self.layout.sheet.as_ref());
        let own = self.table.rsplit('/').next().unwrap_or_default();
        let found = sheets.iter().find(|sheet| same_name(sheet.trim(), chosen.map_or(own, |name| &name.value)));
        match (found, chosen) {
            (None, Some(name)) => Err(unknown("sheet", name, sheets.iter().map(String::as_str))),
            _ => Ok(found.cloned()),
        }
    }

    /// Gives nothing for an empty sheet.
    pub fn grid_of_sheet(&self, workbook: &mut Workbook, sheet: &str) -> Result<Option<Grid>> {
        let (source, rows) = workbook.rows(sheet)?;
        if rows.is_empty() {
            return Ok(None);
        }
        let grid = Grid::find(&source, None, rows, self.shape, &self.layout);
        grid.map(Some).ok_or_else(|| no_header(&source, &self.table, self.shape))
    }

    /// Of a workbook that is named after the table. With no sheet of that name, the first that could be it is.
    pub fn grid_of_workbook(&self, workbook: &mut Workbook, warnings: &mut Problems) -> Result<Grid> {
        let named = self.sheet_in(workbook)?;
        let visible = || workbook.sheets().into_iter().filter(|sheet| !workbook.is_hidden(sheet)).collect();
        let (mut found, mut failure) = (None::<(String, Grid)>, None);
        for sheet in named.map_or_else(visible, |sheet| vec![sheet]) {
            // Only a sheet with no header is passed over: one that is damaged may be the table.
            let (source, rows) = match workbook.rows(&sheet) {
                Err(_) if found.is_some() => continue,
                read => read?,
            };
            let is_empty = rows.is_empty();
            match (Grid::find(&source, None, rows, self.shape, &self.layout), &found) {
                (Some(grid), None) => found = Some((sheet, grid)),
                (Some(_), Some((first, _))) => {
                    let message = format!("the sheet `{first}` of {} is read, and `{sheet}` is not", workbook.name);
                    let help = advice("to choose", &self.table, &format!("sheet: {first:?}"));
                    warnings.warn(Error::new(message).help(help));
                    break;
                }
                (None, _) if !is_empty && failure.is_none() => {
                    failure = Some(no_header(&source, &self.table, self.shape))
                }
                (None, _) => {}
            }
        }
        let empty = || Error::new(format!("{} has no table in it", workbook.name)).help("fill it in, or delete it");
        found.map(|(_, grid)| grid).ok_or_else(|| failure.unwrap_or_else(empty))
    }
}
