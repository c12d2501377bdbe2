//! Changes numbers in a data file, and leaves every other byte as it is.

use crate::diagnostic::{Error, Result};
use crate::source::Span;
use crate::text::Encoding;

/// Whether a spreadsheet's numbers have decimal commas. With nothing to tell by, semicolons between the cells do.
fn has_decimal_commas(text: &str) -> bool {
    let has = |mark: u8| {
        text.as_bytes().windows(3).any(|part| part[0].is_ascii_digit() && part[1] == mark && part[2].is_ascii_digit())
    };
    let is_comma_separated = !text.contains([';', '\t']);
    if is_comma_separated {
        text.split('"').skip(1).step_by(2).any(has_decimal_commas_in_quotes)
    } else {
        has(b',') || (!has(b'.') && text.contains(';'))
    }
}

fn has_decimal_commas_in_quotes(cell: &str) -> bool {
    cell.contains(',') && !cell.contains('.') && cell.replace(',', ".").trim().parse::<f64>().is_ok()
}

/// The number as the file that holds `span` writes them.
fn spelt(span: &Span, value: f64) -> String {
    let (text, mut number) = (&span.source.text, value.to_string());
    if !span.source.name.to_ascii_lowercase().ends_with(".csv") {
        return number;
    }
    // Three decimals could be read as thousands.
    if number.split_once('.').is_some_and(|(whole, fraction)| fraction.len() == 3 && whole != "0") {
        number.push('0');
    }
    if !has_decimal_commas(text) || !number.contains('.') {
        return number;
    }
    let needs_quotes = !text.contains([';', '\t']) && !text[..span.range.start].ends_with('"');
    if needs_quotes { format!("\"{}\"", number.replace('.', ",")) } else { number.replace('.', ",") }
}

/// The bytes of a file with a new number at each of some places in it.
pub(crate) fn with_numbers(bytes: &[u8], mut places: Vec<&Span>, value: f64) -> Result<Vec<u8>> {
    let (encoding, mut rest) = Encoding::of(bytes);
    let encode = |text: &str| encoding.encode(text);
    let line_ends = ["\r\n", "\r", "\n"].map(encode);
    places.sort_by_key(|span| span.range.start);
    let (mut written, mut read) = (bytes[..bytes.len() - rest.len()].to_vec(), 0);
    for span in places {
        let moved = || Error::new(format!("{} has changed since it was read", span.source.name)).help("run it again");
        // The loaded text has only \n at the end of a line.
        for line in span.source.text[read..span.range.start].split_inclusive('\n') {
            let words = encode(line.trim_end_matches('\n'));
            let after = rest.strip_prefix(&words[..]).ok_or_else(moved)?;
            let end = line_ends.iter().find(|end| line.ends_with('\n') && after.starts_with(end));
            let (kept, later) = rest.split_at(words.len() + end.map_or(0, Vec::len));
            written.extend(kept);
            rest = later;
        }
        rest = rest.strip_prefix(&encode(span.text())[..]).ok_or_else(moved)?;
        written.extend(encode(&spelt(span, value)));
        read = span.range.end;
    }
    Ok([&written, rest].concat())
}
