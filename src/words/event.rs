//! What happens in a word game. Each event serialises to one line of `run --json`.

use serde::{Deserialize, Serialize};

use super::game::Answer;
use super::solver::Objective;

/// How a word game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WordOutcome {
    /// No blank is left.
    Revealed,
    /// One word is left.
    Determined,
    /// The misses reached their limit.
    Lost,
    /// The listed guesses ran out.
    Unfinished,
}

/// What every trial of a word scenario shares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WordSetup {
    /// The version of this format.
    pub format: u64,
    /// The packs, in load order.
    pub packs: Vec<String>,
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// The seed of the dice.
    pub seed: u64,
    /// The letters in the word.
    pub length: usize,
    /// The words of that length in the dictionary, if there is one.
    pub words: Option<usize>,
    /// The entries of the list that were not words.
    pub skipped: u64,
    /// The keeper's script. With none, the secret stays as it is.
    pub keeper: Option<String>,
    /// The guesser's script, which takes over when the listed guesses run out.
    pub guesser: Option<String>,
    /// What the solver counts for the scripts.
    pub objective: Objective,
    /// The miss at which the guesser loses.
    pub max_misses: Option<u32>,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum WordEvent {
    /// Always first.
    Start {
        /// The scenario.
        #[serde(flatten)]
        setup: WordSetup,
        /// Counted from 1.
        trial: u64,
    },
    /// A letter was answered.
    Guess(Answer),
    /// A guess was not one letter, and cost nothing.
    Refused {
        /// What was guessed.
        guess: String,
        /// Why it was refused.
        message: String,
    },
    /// The solver ran out of nodes for a script, whose next move is then not proven to be the best.
    Unproven {
        /// `keeper` or `guesser`.
        side: &'static str,
        /// The budget that ran out.
        nodes: u64,
    },
    /// A script wrote a line.
    Say {
        /// The line.
        text: String,
    },
    /// Always last.
    End {
        /// How it ended.
        outcome: WordOutcome,
        /// The word that the keeper held, which fits every answer.
        word: String,
        /// The letters guessed, without repeats.
        guesses: u32,
        /// How many of them missed.
        misses: u32,
    },
}
