//! What `run`, `sim` and `play` do with a word scenario, and the flags that only those take.

mod play;
mod run;
mod sim;

use std::path::PathBuf;

use clap::Args;
pub(super) use sim::print;

use super::output::{Done, Failure, shell_word};
use super::scenario::ScenarioFlags;
use super::watch::{Pass, repeat};
use crate::scenario::is_word_game;
use crate::words::MAX_LETTERS;
use crate::{Error, Options, Result, WordOptions, WordScenario};

#[derive(Args)]
#[command(next_help_heading = "Word games")]
pub(super) struct WordFlags {
    /// Use this word list
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Use the words of this many letters
    #[arg(long, value_name = "N", value_parser = parse_length)]
    length: Option<usize>,
    /// Use this keeper's script
    #[arg(long, value_name = "NAME")]
    keeper: Option<String>,
    /// Use this guesser's script
    #[arg(long, value_name = "NAME")]
    guesser: Option<String>,
    /// Start the keeper with this word
    #[arg(long, value_name = "WORD")]
    secret: Option<String>,
    /// Start trial K with the K-th word, so that `sim` plays each word once
    #[arg(long, conflicts_with = "secret")]
    every_word: bool,
}

pub(super) fn parse_length(text: &str) -> Result<usize, String> {
    let length = text.parse().ok().filter(|length| (1..=MAX_LETTERS).contains(length));
    length.ok_or_else(|| format!("give a whole number from 1 to {MAX_LETTERS}"))
}

/// A word scenario, with all the flags that say how to load it.
pub(super) struct WordCommand<'a> {
    scenario: &'a ScenarioFlags,
    flags: &'a WordFlags,
}

impl WordFlags {
    /// Gives nothing for a battle, which takes none of these flags.
    pub fn command<'a>(&'a self, scenario: &'a ScenarioFlags) -> Result<Option<WordCommand<'a>>> {
        match (is_word_game(scenario.path()), self.given().first()) {
            (Ok(true), _) if !scenario.options().players.is_empty() => {
                Err(only_for("--player", "battles").help("use `--keeper` or `--guesser`"))
            }
            (Ok(true), _) => Ok(Some(WordCommand { scenario, flags: self })),
            (Ok(false), Some(given)) => Err(only_for(given, "word games")),
            (Err(error), Some(_)) => Err(error),
            (_, None) => Ok(None),
        }
    }

    /// The words of the command line that gave these flags.
    fn given(&self) -> Vec<String> {
        let values = [
            ("--dictionary", self.dictionary.as_ref().map(|file| file.display().to_string())),
            ("--length", self.length.map(|length| length.to_string())),
            ("--keeper", self.keeper.clone()),
            ("--guesser", self.guesser.clone()),
            ("--secret", self.secret.clone()),
        ];
        let pairs = values.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        pairs.flatten().chain(self.every_word.then(|| "--every-word".to_owned())).collect()
    }
}

pub(super) fn only_for(flag: &str, games: &str) -> Error {
    Error::new(format!("`{flag}` is only for {games}")).help("leave it out, or give another scenario")
}

impl WordCommand<'_> {
    fn options(&self) -> Options {
        let WordFlags { dictionary, length, keeper, guesser, secret, every_word } = self.flags;
        let (dictionary, keeper, guesser, secret) =
            (dictionary.clone(), keeper.clone(), guesser.clone(), secret.clone());
        let words =
            WordOptions { dictionary, length: *length, keeper, guesser, secret, every_word: *every_word, person: None };
        Options { words, ..self.scenario.options() }
    }

    fn load(&self) -> Result<WordScenario> {
        WordScenario::load(self.scenario.path(), &self.options())
    }

    /// Runs a command once or, with `--watch`, after every save.
    fn repeat(&self, command: impl FnMut(&Pass<'_>) -> Result<Option<String>, Failure>) -> Done {
        repeat(self.scenario.watches(), &[self.scenario.path().into()], &self.options(), command)
    }

    fn replay_command(&self, trial: u64) -> String {
        let [before, after] = self.replay_around();
        format!("{before}{trial}{after}")
    }

    /// That command, before and after the trial's number.
    fn replay_around(&self) -> [String; 2] {
        let [before, mut after] = self.scenario.replay_around(&[]);
        after.extend(self.flags.given().into_iter().map(|word| format!(" {}", shell_word(&word))));
        [before, after]
    }
}
