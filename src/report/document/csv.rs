//! A document's data as CSV. An estimate takes three columns: its value, and its interval's ends.

use super::{Cell, Document};
use crate::text::printable;

/// A spreadsheet would run text that starts as a formula does.
fn inert(text: &str) -> String {
    let is_risky = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    // Where the separator is a semicolon, what follows one starts a cell too.
    let text = ['=', '+', '-', '@']
        .iter()
        .fold(printable(text).into_owned(), |text, c| text.replace(&format!(";{c}"), &format!(";'{c}")));
    if is_risky { format!("'{text}") } else { text }
}

impl Document {
    pub fn to_csv(&self) -> std::io::Result<String> {
        let data = &self.data;
        let has_interval = |column: usize| data.any_in(column, |cell| matches!(cell, Cell::Estimate(..)));
        let widths: Vec<usize> =
            (0..data.columns.len()).map(|column| if has_interval(column) { 3 } else { 1 }).collect();
        let mut writer = ::csv::Writer::from_writer(Vec::new());
        let headings = |(name, &width): (&String, &usize)| {
            ["", " low", " high"].map(|end| inert(name) + end).into_iter().take(width)
        };
        writer.write_record(data.columns.iter().zip(&widths).flat_map(headings))?;
        for row in &data.rows {
            let fields = |(cell, &width): (&Cell, &usize)| {
                let fields = match cell {
                    Cell::Empty => Vec::new(),
                    Cell::Text(text) => vec![inert(text)],
                    Cell::Number(value) => vec![value.to_string()],
                    Cell::Count(value) => vec![value.to_string()],
                    Cell::Estimate(found, _) => {
                        [found.value, found.interval[0], found.interval[1]].map(|value| value.to_string()).into()
                    }
                };
                fields.into_iter().chain(std::iter::repeat(String::new())).take(width)
            };
            writer.write_record(row.iter().zip(&widths).flat_map(fields))?;
        }
        let bytes = writer.into_inner().map_err(::csv::IntoInnerError::into_error)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
