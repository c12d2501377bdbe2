//! Looks through an OpenDocument spreadsheet before `calamine` does.
//!
//! A few bytes there can repeat a cell a billion times, and `calamine` sets out every sheet in full as it opens one.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};

use crate::diagnostic::{Error, MAX_FILE_BYTES, column_letters};
use crate::text::count;

/// In all the sheets, from A1 to the last row and column that have something in them.
const MAX_AREA: u64 = 1_000_000;

/// A cell's sheet, by its place, and its row and column, all counted from 0.
pub(super) type Address = (usize, u64, u64);

pub(super) enum Refusal {
    Damaged(String),
    TooLarge(Error),
}

#[derive(Default)]
struct Survey {
    sheets: usize,
    sheet_name: String,
    /// Where the present row and cell start, and how often each is repeated.
    row: (u64, u64),
    column: (u64, u64),
    /// Whether the present cell has a value or a formula.
    is_filled: bool,
    is_uncalculated: bool,
    /// The columns of the present sheet, and its area, so far.
    width: u64,
    area: u64,
    earlier_area: u64,
    text_bytes: u64,
    uncalculated: Vec<Address>,
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

fn times(element: &BytesStart<'_>, name: &str) -> u64 {
    // `calamine` sets out a row that is repeated 0 times too, and refuses what is not a number.
    attribute(element, name).and_then(|times| times.parse::<u32>().ok()).map_or(1, |times| times.max(1).into())
}

impl Survey {
    fn start(&mut self, element: &BytesStart<'_>) {
        match element.name().0 {
            "table:table" => {
                (self.sheets, self.sheet_name) =
                    (self.sheets + 1, attribute(element, "table:name").unwrap_or_default());
                self.earlier_area += std::mem::take(&mut self.area);
                (self.row, self.width) = ((0, 0), 0);
            }
            "table:table-row" => {
                self.row = (self.row.0 + self.row.1, times(element, "table:number-rows-repeated"));
                self.column = (0, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.column = (self.column.0 + self.column.1, times(element, "table:number-columns-repeated"));
                let has_value = element.attributes().flatten().any(|it| it.key.0.starts_with("office:"));
                let texts = ["table:formula", "office:string-value"].map(|name| attribute(element, name));
                (self.is_filled, self.is_uncalculated) =
                    (has_value || texts[0].is_some(), !has_value && texts[0].is_some());
                self.add_text(texts.iter().flatten().map(|text| text.len() as u64).sum());
                if self.is_filled {
                    self.width = self.width.max(self.column.0 + self.column.1);
                    self.area = self.width.saturating_mul(self.row.0 + self.row.1);
                }
            }
            // A formula that gives "" has an empty paragraph, and no value.
            "text:p" => self.is_uncalculated = false,
            "text:s" => self.add_text(times(element, "text:c")),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if name.ends_with("table-cell") {
            self.uncalculated.extend(self.is_uncalculated.then_some((
                self.sheets.saturating_sub(1),
                self.row.0,
                self.column.0,
            )));
            (self.is_filled, self.is_uncalculated) = (false, false);
        }
    }

    fn add_text(&mut self, bytes: u64) {
        let copies = if self.is_filled { self.row.1.saturating_mul(self.column.1) } else { 0 };
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
    }

    fn check(&self, file: &str) -> Result<(), Refusal> {
        let limit = match self {
            _ if self.area.saturating_add(self.earlier_area) > MAX_AREA => {
                format!("{} cells, empty ones included", count(MAX_AREA))
            }
            _ if self.text_bytes > MAX_FILE_BYTES => format!("{} MB of text", MAX_FILE_BYTES >> 20),
            _ => return Ok(()),
        };
        let (column, row) = (column_letters(self.column.0 as usize), self.row.0 + 1);
        let error =
            Error::new(format!("{file} passes the limit of {limit} (sheet `{}`, cell {column}{row})", self.sheet_name));
        Err(Refusal::TooLarge(error.help("delete the cells and the sheets that are not needed")))
    }
}

/// Holds a `content.xml` to the limits, and gives the formulas that have no saved value.
pub(super) fn survey(content: impl Read, file: &str) -> Result<Vec<Address>, Refusal> {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    xml.config_mut().expand_empty_elements = true;
    let mut survey = Survey::default();
    loop {
        match xml.read_event_into(&mut buffer).map_err(|error| Refusal::Damaged(error.to_string()))? {
            Event::Start(element) => survey.start(&element),
            Event::End(element) => survey.end(element.name().0),
            Event::Text(text) => survey.add_text(text.len() as u64),
            Event::GeneralRef(_) => survey.add_text(1),
            Event::Eof => return Ok(survey.uncalculated),
            _ => {}
        }
        survey.check(file)?;
        buffer.clear();
    }
}
