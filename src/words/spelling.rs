//! What counts as a letter and as a word, and the one form in which they are compared.

use std::fmt;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::diagnostic::Error;

/// Places in a word, as bits from the lowest.
pub(crate) type Places = u64;

pub(crate) const MAX_LETTERS: usize = Places::BITS as usize;

/// A word in small letters, with its accents composed. A letter is a base with its marks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spelling(String);

/// Lower case, as far as that keeps one letter one letter.
fn folded(c: char) -> impl Iterator<Item = char> {
    let plain = match c {
        // Both small sigmas have one capital.
        'ς' => 'σ',
        // Its lower case is an `i` with a second dot.
        'İ' => 'i',
        other => other,
    };
    plain.to_lowercase()
}

impl Spelling {
    /// Reads a word, without the space around it. The error says why it is none.
    pub fn new(text: &str) -> Result<Self, String> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        let word = Self(match text.is_ascii() {
            true => text.to_ascii_lowercase(),
            false => text.nfc().flat_map(folded).nfc().collect(),
        });
        let is_stray = |&(at, c): &(usize, char)| if is_combining_mark(c) { at == 0 } else { !c.is_alphabetic() };
        match (word.0.char_indices().find(is_stray), word.len()) {
            (Some((_, ' ')), _) => Err("it has a space in it".into()),
            (Some((_, stray)), _) => Err(format!("`{stray}` is not a letter")),
            (None, 0) => Err("it is empty".into()),
            (None, 1..=MAX_LETTERS) => Ok(word),
            (None, _) => Err(format!("it has more than {MAX_LETTERS} letters")),
        }
    }

    pub fn read(text: &str) -> Result<Self, Error> {
        Self::new(text)
            .map_err(|reason| Error::new(format!("`{text}` is not a word: {reason}")).help("use letters alone"))
    }

    pub fn read_letter(text: &str) -> Result<String, Error> {
        let letter = Self::new(text).ok().filter(|word| word.len() == 1).map(|word| word.0);
        letter.ok_or_else(|| Error::new(format!("`{text}` is not one letter")).help("guess one letter at a time"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn letters(&self) -> impl Iterator<Item = &str> {
        let mut rest = self.as_str();
        std::iter::from_fn(move || {
            let next = rest.char_indices().skip(1).find(|&(_, c)| c.is_ascii() || !is_combining_mark(c));
            let (letter, after) = rest.split_at(next.map_or(rest.len(), |(at, _)| at));
            rest = after;
            Some(letter).filter(|letter| !letter.is_empty())
        })
    }

    pub fn len(&self) -> usize {
        self.letters().count()
    }

    pub(super) fn places(&self, letter: &str) -> Places {
        self.letters().enumerate().filter(|(_, own)| *own == letter).map(|(place, _)| 1 << place).sum()
    }

    /// Each of its letters once, with its places.
    pub(super) fn placings(&self) -> Vec<(&str, Places)> {
        let mut placings: Vec<(&str, Places)> = Vec::new();
        for (place, letter) in self.letters().enumerate() {
            match placings.iter_mut().find(|(known, _)| *known == letter) {
                Some((_, places)) => *places |= 1 << place,
                None => placings.push((letter, 1 << place)),
            }
        }
        placings
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
