//! A position to solve, as a person gives it: a pattern, and the letters that have missed.

use super::Board;
use crate::diagnostic::{Error, Result, Source};

fn refusal(flag: &str, text: &str, message: String, help: &str) -> Error {
    Source::new(flag, text).whole().error(message).help(help)
}

impl Board {
    /// It must have `length` places, if that is given.
    pub fn of_pattern(text: &str, length: Option<usize>) -> Result<Self> {
        let invalid = |message: String, help: &str| refusal("--pattern", text, message, help);
        let board = Self::from_pattern(text)
            .map_err(|reason| invalid(format!("this is not a pattern: {reason}"), "write it as in _a_es"))?;
        match length.filter(|&length| length != board.length) {
            Some(length) => Err(invalid(format!("this does not have {length} places"), "leave out `--length`")),
            None => Ok(board),
        }
    }

    pub fn of_position(pattern: Option<&str>, misses: Option<&str>, length: usize) -> Result<Self> {
        pattern.map_or_else(|| Ok(Self::new(length)), |text| Self::of_pattern(text, Some(length)))?.with_misses(misses)
    }

    pub fn with_misses(mut self, misses: Option<&str>) -> Result<Self> {
        let Some(misses) = misses else { return Ok(self) };
        let help = "list the letters that are not in the word, as in `xyz`";
        let invalid = |reason| refusal("--misses", misses, format!("these cannot be the misses: {reason}"), help);
        self.add_misses(misses).map_err(invalid).map(|()| self)
    }

    /// In words.
    pub fn position(&self) -> String {
        let missed: String = self.misses().map(|letter| format!(" {letter}")).collect();
        format!("`{}`{}{missed}", self.pattern(), if missed.is_empty() { "" } else { " without" })
    }
}
