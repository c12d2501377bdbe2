//! Text on its way in from a file and out to a person.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// A file's text with its own line ends, and how it was saved.
pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    encoding: &'static Encoding,
    byte_order_mark: &'a [u8],
    has_errors: bool,
}

impl<'a> Decoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let unmarked = match bytes {
            [1..=0x7F, 0, ..] => UTF_16LE,
            [0, 1..=0x7F, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let (text, encoding, has_errors) = unmarked.decode(bytes);
        let byte_order_mark = &bytes[..Encoding::for_bom(bytes).map_or(0, |(_, length)| length)];
        Self { text, encoding, byte_order_mark, has_errors }
    }

    /// Another text, saved in the same way.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark.to_vec();
        // `encoding_rs` does not write UTF-16.
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(text.bytes());
        }
        bytes
    }
}

/// Decodes a file as editors save it: UTF-8 or UTF-16, with any line ends.
///
/// On failure, returns the text up to the first byte that could not be decoded.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, String> {
    let Decoded { text, has_errors, .. } = Decoded::new(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    if has_errors { Err(text.split('\u{FFFD}').next().unwrap_or_default().to_owned()) } else { Ok(text) }
}

/// Spells out control characters, so that users' text cannot drive the terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if is_control(c) { c.escape_default().collect() } else { String::from(c) };
    Cow::Owned(text.chars().map(spell).collect())
}

/// Whether a character moves the cursor or changes the direction of text.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Writes a number with at most `decimals` places and no trailing zeros.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e15 {
        return format!("{value:.decimals$e}");
    }
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

/// Writes a count with thousands separators.
pub(crate) fn count(value: u64) -> String {
    let digits = value.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes "1 round" or "3 rounds".
pub(crate) fn plural(value: u64, noun: &str) -> String {
    let ending = if noun.ends_with("ss") { "es" } else { "s" };
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { ending })
}

/// Whether two names differ only in letter case, or in how their accents are stored.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    // Scripts ask this as they run, and most names differ at once.
    if let (Some(x), Some(y)) = (a.bytes().next(), b.bytes().next())
        && (x | y).is_ascii()
        && !x.eq_ignore_ascii_case(&y)
    {
        return false;
    }
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_lowercase).nfd().eq(b.chars().flat_map(char::to_lowercase).nfd())
}

/// What a name is looked up by: in small letters, with its accents composed.
pub(crate) fn name_key(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// Whether two texts differ only in how their accents are stored: `é` is one character or two.
pub(crate) fn look_the_same(a: &str, b: &str) -> bool {
    a == b || a.nfd().eq(b.nfd())
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name_key(name);
    let allowed = name.chars().count().div_ceil(3).min(3);
    let distance = |candidate: &str| {
        let candidate = name_key(candidate);
        let comparable = candidate.len().abs_diff(name.len()) <= 4 * allowed;
        if comparable { strsim::osa_distance(&name, &candidate) } else { usize::MAX }
    };
    let scored = known.into_iter().map(|candidate| (distance(candidate), candidate));
    scored.filter(|(distance, _)| *distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// A fix for an unknown name: the likely spelling, or else what there is to choose from.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 20;
    let mut known: Vec<&str> = known.into_iter().filter(|name| !name.is_empty()).collect();
    known.sort_unstable();
    known.dedup();
    match nearest(name, known.iter().copied()) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None if known.is_empty() => "none is defined".to_owned(),
        None if known.len() > LISTED => format!("choose from: {}, …", known[..LISTED].join(", ")),
        None => format!("choose from: {}", known.join(", ")),
    }
}

/// Explains a character that word processors put in place of the one a parser expects.
pub(crate) fn typographic_hint(line: &str) -> Option<&'static str> {
    line.chars().find_map(|c| match c {
        '“' | '”' | '‘' | '’' | '„' | '«' | '»' => Some("replace the curly quotes with plain ones: \""),
        '\u{A0}' | '\u{202F}' | '\u{2009}' | '\u{200B}' | '\u{FEFF}' => {
            Some("this line has a no-break or invisible space: retype it as a plain one")
        }
        '−' | '–' | '—' => Some("replace the dash with a plain minus: -"),
        '×' => Some("replace × with *"),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_decodes_to_the_same_text() {
        let units = || "é\r\nb".encode_utf16();
        let little: Vec<u8> = [0xFF, 0xFE].into_iter().chain(units().flat_map(u16::to_le_bytes)).collect();
        let big: Vec<u8> = [0xFE, 0xFF].into_iter().chain(units().flat_map(u16::to_be_bytes)).collect();
        for bytes in [&little, &big, "\u{FEFF}é\r\nb".as_bytes(), "é\rb".as_bytes()] {
            assert_eq!(decode(bytes).as_deref(), Ok("é\nb"));
        }
    }

    #[test]
    fn undecodable_text_says_how_far_it_got() {
        assert_eq!(decode(b"ab\ncaf\xE9"), Err("ab\ncaf".to_owned()));
    }

    #[test]
    fn numbers_are_short() {
        assert_eq!(number(4.5, 2), "4.5");
        assert_eq!(number(20.0, 2), "20");
        assert_eq!(number(100.0, 0), "100");
        assert_eq!(number(-0.001, 2), "0");
        assert_eq!(count(1_234_567), "1,234,567");
        assert_eq!(count(999), "999");
    }

    #[test]
    fn suggestions_prefer_a_near_miss() {
        assert_eq!(suggest("lcuk", ["luck", "wit"]), "did you mean `luck`?");
        assert_eq!(suggest("wisdom", ["wit", "luck"]), "choose from: luck, wit");
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("a\u{1b}[2J"), "a\\u{1b}[2J");
    }
}
