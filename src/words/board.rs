//! The answers so far, which both sides can see.

use super::spelling::{MAX_LETTERS, Places, Spelling};

/// What people type for a place that is still hidden.
const BLANKS: [char; 5] = ['_', '.', '?', '*', '-'];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub length: usize,
    /// Each letter guessed, in order, with its places.
    pub(super) answers: Vec<(String, Places)>,
}

impl Board {
    pub fn new(length: usize) -> Self {
        Self { length, answers: Vec::new() }
    }

    /// Reads a pattern such as `_a_es` or `_ a _ e s`. The error says why it is none.
    pub fn from_pattern(pattern: &str) -> Result<Self, String> {
        let pattern: String = pattern.split_whitespace().collect();
        let mut board = Self::new(0);
        for (index, run) in pattern.split(BLANKS).enumerate() {
            board.length += usize::from(index > 0);
            let run = Some(run).filter(|run| !run.is_empty()).map(Spelling::new).transpose()?;
            for letter in run.iter().flat_map(Spelling::letters) {
                let place = 1u64.unbounded_shl(board.length as u32);
                match board.answers.iter_mut().find(|(known, _)| known == letter) {
                    Some((_, places)) => *places |= place,
                    None => board.answers.push((letter.to_owned(), place)),
                }
                board.length += 1;
            }
        }
        match board.length {
            1..=MAX_LETTERS => Ok(board),
            _ => Err(format!("it must have from 1 to {MAX_LETTERS} places")),
        }
    }

    /// Adds misses, written as `xyz`, `x y z` or `x,y,z`.
    pub fn add_misses(&mut self, misses: &str) -> Result<(), String> {
        for run in misses.split(|c: char| c.is_whitespace() || c == ',').filter(|run| !run.is_empty()) {
            for letter in Spelling::new(run)?.letters() {
                match self.places(letter) {
                    None => self.answers.push((letter.to_owned(), 0)),
                    Some(0) => {}
                    Some(_) => return Err(format!("`{letter}` is in the pattern")),
                }
            }
        }
        Ok(())
    }

    /// The answer that a letter got, if it has been guessed.
    pub(super) fn places(&self, letter: &str) -> Option<Places> {
        self.answers.iter().find(|(known, _)| known == letter).map(|&(_, places)| places)
    }

    pub fn guesses(&self) -> impl Iterator<Item = &str> {
        self.answers.iter().map(|(letter, _)| letter.as_str())
    }

    pub fn misses(&self) -> impl Iterator<Item = &str> {
        self.answers.iter().filter(|(_, places)| *places == 0).map(|(letter, _)| letter.as_str())
    }

    pub fn pattern(&self) -> String {
        self.pattern_after("", 0)
    }

    /// The pattern that one more answer would leave.
    pub(super) fn pattern_after(&self, letter: &str, places: Places) -> String {
        let answers =
            || self.answers.iter().map(|(letter, places)| (letter.as_str(), *places)).chain([(letter, places)]);
        let shown = |place| answers().find(|(_, places)| places >> place & 1 == 1).map_or("_", |(letter, _)| letter);
        (0..self.length).map(shown).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_revealed(&self) -> bool {
        self.answers.iter().map(|(_, places)| places.count_ones() as usize).sum::<usize>() == self.length
    }

    /// The first letter of a word that has not been guessed.
    pub(super) fn next_hidden<'a>(&self, word: &'a Spelling) -> Option<&'a str> {
        word.letters().find(|letter| self.places(letter).is_none())
    }

    /// Says which answer a word of the right length contradicts, if any.
    pub(super) fn contradiction(&self, word: &Spelling) -> Option<String> {
        let (number, (letter, places)) =
            (1..).zip(&self.answers).find(|(_, (letter, places))| word.places(letter) != *places)?;
        let answer = match places {
            0 => "was a miss".to_owned(),
            _ => format!("was a hit at exactly `{}`", Self::new(self.length).pattern_after(letter, *places)),
        };
        Some(format!("`{word}` contradicts guess {number}: `{letter}` {answer}"))
    }
}
