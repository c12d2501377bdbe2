//! The rules of the game, with no scripts: every answer comes from a secret that fits all the others.

use serde::Serialize;

use super::board::Board;
use super::event::WordOutcome;
use super::lexicon::{Family, WordId};
use super::list::Dictionary;
use super::solver::{self, Objective, Solution};
use super::spelling::Spelling;
use crate::diagnostic::{Error, Result};
use crate::text::plural;

/// When the guesser has won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Until {
    /// No blank is left.
    #[default]
    Revealed,
    /// One word of the dictionary is left.
    Determined,
}

/// Whether a letter is in the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// It is.
    Hit,
    /// It is not.
    Miss,
}

/// What a guess gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The letter, small and with its accents composed.
    pub letter: String,
    /// Whether it is in the word.
    pub result: Reply,
    /// What is known of the word, as in `_ a _ a _ a`.
    pub pattern: String,
    /// The letters that have missed, in the order guessed.
    pub misses: Vec<String>,
    /// Whether the letter had been guessed before, in which case nothing has changed.
    pub repeat: bool,
    /// With a dictionary, how many of its words still fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words_left: Option<usize>,
}

/// One word game, with a program or a person on each side.
#[derive(Clone, Debug)]
pub struct WordGame {
    pub(crate) board: Board,
    secret: Spelling,
    pub(super) dictionary: Option<Dictionary>,
    /// The words of the dictionary that fit every answer, in order.
    pub(super) candidates: Vec<WordId>,
    until: Until,
    max_misses: Option<u32>,
}

impl WordGame {
    /// Starts a game in which the secret may be any word.
    pub fn new(secret: &str) -> Result<Self> {
        Ok(Self::start(Spelling::read(secret)?, None))
    }

    /// Starts a game in which the secret must be one of a dictionary's words.
    pub fn with_dictionary(secret: &str, dictionary: &Dictionary) -> Result<Self> {
        let secret = Spelling::read(secret)?;
        dictionary.place(&secret)?;
        Ok(Self::start(secret, Some(dictionary)))
    }

    pub(crate) fn start(secret: Spelling, dictionary: Option<&Dictionary>) -> Self {
        let candidates = dictionary.map(|dictionary| dictionary.0.all()).unwrap_or_default();
        let (board, dictionary) = (Board::new(secret.len()), dictionary.cloned());
        Self { board, secret, dictionary, candidates, until: Until::default(), max_misses: None }
    }

    /// Sets when the guesser has won. With no dictionary, a word is determined once it is revealed.
    #[must_use]
    pub fn until(self, until: Until) -> Self {
        Self { until, ..self }
    }

    /// Sets the miss at which the guesser loses.
    #[must_use]
    pub fn max_misses(self, limit: Option<u32>) -> Self {
        Self { max_misses: limit, ..self }
    }

    /// Answers a guess. Anything but one letter, and any guess after the end, is refused and costs nothing.
    pub fn guess(&mut self, letter: &str) -> Result<Answer> {
        let letter = self.read_guess(letter)?;
        let earlier = self.board.places(&letter);
        if earlier.is_none() {
            self.record(&letter);
        }
        Ok(self.answer(letter, earlier.is_some()))
    }

    pub(super) fn read_guess(&self, text: &str) -> Result<String> {
        match self.outcome() {
            Some(_) => Err(Error::new("the game is over").help("start another")),
            None => Spelling::read_letter(text),
        }
    }

    /// Answers a letter that has not been guessed.
    pub(super) fn record(&mut self, letter: &str) {
        let places = self.secret.places(letter);
        if let Some(Dictionary(lexicon)) = &self.dictionary {
            let letter = lexicon.letter(letter);
            self.candidates.retain(|&word| lexicon.places(word, letter) == places);
        }
        self.board.answers.push((letter.to_owned(), places));
    }

    pub(super) fn answer(&self, letter: String, repeat: bool) -> Answer {
        let result = if self.board.places(&letter) == Some(0) { Reply::Miss } else { Reply::Hit };
        let (misses, words_left) = (self.misses().map(str::to_owned).collect(), self.words_left());
        Answer { letter, result, pattern: self.pattern(), misses, repeat, words_left }
    }

    /// Changes the secret to another word that fits every answer so far. The error for one that does
    /// not names the guess that it contradicts.
    pub fn change_secret(&mut self, word: &str) -> Result<()> {
        let word = Spelling::read(word)?;
        if word.len() != self.board.length {
            let letters = plural(self.board.length as u64, "letter");
            return Err(Error::new(format!("`{word}` does not have {letters}")).help("the length cannot change"));
        }
        if let Some(contradiction) = self.board.contradiction(&word) {
            return Err(Error::new(contradiction).help("choose a word that fits every answer so far"));
        }
        self.dictionary.as_ref().map(|dictionary| dictionary.place(&word)).transpose()?;
        self.secret = word;
        Ok(())
    }

    /// The answers that a letter could get, each with the words that would give it.
    pub(super) fn families(&self, letter: &str) -> Vec<Family> {
        self.dictionary.as_ref().map(|words| words.0.families(&self.candidates, letter)).unwrap_or_default()
    }

    /// The secret if it is in a family, and otherwise a word of the family that follows from it.
    pub(super) fn secret_within(&self, family: &Family) -> Spelling {
        let Some(Dictionary(lexicon)) = &self.dictionary else { return self.secret.clone() };
        let old = lexicon.find(&self.secret).unwrap_or_default();
        let moved = || family.words[(crate::dice::scramble(old.into()) % family.words.len() as u64) as usize];
        lexicon.word(if family.words.binary_search(&old).is_ok() { old } else { moved() }).clone()
    }

    pub(super) fn move_secret_into(&mut self, family: &Family) {
        self.secret = self.secret_within(family);
    }

    /// The word that the keeper holds now.
    pub fn secret(&self) -> &str {
        self.secret.as_str()
    }

    /// What is known of the word, as in `_ a _ a _ a`.
    pub fn pattern(&self) -> String {
        self.board.pattern()
    }

    /// The letters that have missed, in the order guessed.
    pub fn misses(&self) -> impl Iterator<Item = &str> {
        self.board.misses()
    }

    /// The words of the dictionary that fit every answer so far.
    pub fn candidates(&self) -> impl Iterator<Item = &str> {
        let lexicon = self.dictionary.iter().map(|dictionary| &dictionary.0);
        lexicon.flat_map(|lexicon| self.candidates.iter().map(|&word| lexicon.word(word).as_str()))
    }

    pub(crate) fn words_left(&self) -> Option<usize> {
        self.dictionary.as_ref().map(|_| self.candidates.len())
    }

    /// How the game has ended, if it has. A miss that determines the word wins, even the last one allowed.
    pub fn outcome(&self) -> Option<WordOutcome> {
        match self.until {
            Until::Revealed if self.board.is_revealed() => Some(WordOutcome::Revealed),
            Until::Determined if self.board.is_revealed() || self.candidates.len() == 1 => {
                Some(WordOutcome::Determined)
            }
            _ => self.max_misses.filter(|&limit| self.misses().count() >= limit as usize).map(|_| WordOutcome::Lost),
        }
    }

    /// The least cost at which the word can be determined from here, searching at most `nodes`
    /// nodes. It needs a dictionary.
    pub fn solve(&self, objective: Objective, nodes: u64) -> Option<Solution> {
        Some(solver::solve(&self.dictionary.as_ref()?.0, &self.candidates, objective, nodes, &mut |_| true))
    }
}
