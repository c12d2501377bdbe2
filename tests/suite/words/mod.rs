//! The word game.

#[cfg(feature = "cli")]
mod commands;
mod english;
mod game;
mod lists;
#[cfg(feature = "cli")]
mod playing;
mod policies;
mod scenarios;
mod solver;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use turnwright::{Answer, Error, Progress, Simulation, WordEvent, WordScenario, WordSummary};

use crate::project::Project;

/// Where keeping the largest family is not enough, and where guessing greedily is not.
const KEEPERS_CASE: [&str; 7] = ["baa", "bay", "lap", "pal", "spa", "spy", "way"];
const GUESSERS_CASE: [&str; 6] = ["dip", "few", "for", "pep", "pot", "sir"];

impl Project {
    /// A project with a mod `test` over `hangman`, and a scenario with these fields besides `rules`.
    pub fn word_game(fields: &str) -> Self {
        let manifest = r#"Pack(version: "1.0.0", requires: {"hangman": "*"})"#;
        Self::empty().rule("pack.ron", manifest).words(fields)
    }

    fn words(self, fields: &str) -> Self {
        self.file("fight.ron", format!("Words(rules: [\"test\"],\n{fields})"))
    }

    fn load_words(&self) -> Result<WordScenario, Error> {
        WordScenario::load(self.scenario_path(), &self.options)
    }

    pub fn word_scenario(&self) -> WordScenario {
        self.load_words().unwrap_or_else(|error| panic!("{error}"))
    }

    /// The error that loading, or else the first trial, ends in.
    fn word_error(&self) -> String {
        self.load_words().and_then(|scenario| scenario.log(1)).expect_err("it should fail").to_string()
    }
}

struct Played {
    answers: Vec<Answer>,
    word: String,
}

impl Played {
    fn new(scenario: &WordScenario, trial: u64) -> Self {
        let mut played = Self { answers: Vec::new(), word: String::new() };
        for event in scenario.replay(trial) {
            match event.unwrap_or_else(|error| panic!("{error}")) {
                WordEvent::Guess(answer) => played.answers.push(answer),
                WordEvent::End { word, .. } => played.word = word,
                _ => {}
            }
        }
        played
    }

    fn letters(&self) -> String {
        self.answers.iter().map(|answer| answer.letter.as_str()).collect()
    }
}

fn simulate(scenario: &WordScenario, trials: Option<u64>, threads: usize) -> WordSummary {
    let mut simulation = Simulation::default();
    (simulation.trials, simulation.threads) = (trials, threads.try_into().ok());
    simulation.run_words(scenario, &Progress::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Up to `count` words. Most are one or two letters off an earlier one, as real words rhyme.
fn random_words(seed: u64, count: usize, length: usize, alphabet: &[char]) -> Vec<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = |limit: usize| random.random_range(0..limit);
    let mut words: Vec<Vec<char>> = Vec::new();
    let varied_places = 1 + below(length);
    for made in 0..count {
        let mut word: Vec<char> = (0..length).map(|_| alphabet[below(alphabet.len())]).collect();
        if made > 0 && below(5) > 0 {
            word[varied_places..].copy_from_slice(&words[below(made)][varied_places..]);
        }
        words.push(word);
    }
    let mut words: Vec<String> = words.into_iter().map(String::from_iter).collect();
    words.sort();
    words.dedup();
    words
}

fn letters(count: usize) -> Vec<char> {
    ('a'..='z').take(count).collect()
}
