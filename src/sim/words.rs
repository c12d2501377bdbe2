//! Many word games, one answer. Serialises to the output of `sim --json`.

use std::ops::Range;

use serde::Serialize;

use super::Simulation;
use super::threads::{self, TrialWorker};
use crate::diagnostic::{Error, Result};
use crate::progress::Progress;
use crate::scenario::WordScenario;
use crate::stats::{Distribution, ONE, Samples};
use crate::words::{Objective, Opening, WordSetup, WordTally, WordTrials};

const HARDEST_WORDS: usize = 10;

/// The result of a simulation of a word game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WordSummary {
    /// The scenario.
    #[serde(flatten)]
    pub setup: WordSetup,
    /// The games played.
    pub trials: u64,
    /// Whether the run was stopped early. Such a result cannot be reproduced.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The games that ended with no blank left.
    pub revealed: u64,
    /// Those that ended with one word left.
    pub determined: u64,
    /// Those that reached the limit on misses.
    pub lost: u64,
    /// Those in which the listed guesses ran out.
    pub unfinished: u64,
    /// The games, of any outcome, in which the solver ran out of nodes.
    pub unproven: u64,
    /// The guesses in a game.
    pub guesses: Distribution,
    /// The misses in a game.
    pub misses: Distribution,
    /// The words whose games cost the most by the scenario's objective, the hardest first.
    pub hardest: Vec<HardWord>,
}

/// How the games that ended on one word went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HardWord {
    /// The word.
    pub word: String,
    /// How many games ended on it.
    pub games: u64,
    /// Their mean guesses.
    pub guesses: f64,
    /// Their mean misses.
    pub misses: f64,
    /// The first of them.
    pub sample_trial: u64,
}

impl Simulation {
    /// Plays a word game's trials. If it starts with every word, there is by default one for each.
    pub fn run_words(&self, scenario: &WordScenario, progress: &Progress) -> Result<WordSummary> {
        let trials = self.word_trials(scenario)?;
        progress.plan(trials);
        let tally = play_words(scenario, 1..trials + 1, self.thread_count(), progress)?;
        WordSummary::new(&scenario.contest.setup, &tally, tally.trials() < trials)
    }

    pub(crate) fn word_trials(&self, scenario: &WordScenario) -> Result<u64> {
        if self.margin.is_some() {
            return Err(Error::new("a word game has no win rate to narrow").help("give a number of trials instead"));
        }
        let every_word = match &scenario.contest.opening {
            Opening::EveryWord(dictionary) => Some(dictionary.words().len() as u64),
            _ => None,
        };
        Self { trials: self.trials.or(every_word), ..Self::default() }.most_trials()
    }
}

impl TrialWorker for WordTrials<'_> {
    type Tally = WordTally;

    fn play(&mut self, trial: u64) -> Result<()> {
        WordTrials::play(self, trial)
    }

    fn into_tally(self) -> WordTally {
        self.tally
    }
}

/// Plays some of a word game's trials into one tally.
pub(crate) fn play_words(
    scenario: &WordScenario,
    trials: Range<u64>,
    threads: usize,
    progress: &Progress,
) -> Result<WordTally> {
    scenario.check_has_guesser()?;
    let mut total = WordTally::default();
    threads::play(|| WordTrials::new(&scenario.contest), trials, threads, progress)?
        .iter()
        .for_each(|tally| total.merge(tally));
    Ok(total)
}

impl WordSummary {
    pub(crate) fn new(setup: &WordSetup, tally: &WordTally, partial: bool) -> Result<Self> {
        let describe = |histogram: &[u64]| {
            let mut samples = Samples::default();
            (0..).zip(histogram).for_each(|(cost, &games)| samples.record_many(cost * ONE, games));
            samples.summary().ok_or_else(|| Error::new("no game was played"))
        };
        let [revealed, determined, lost, unfinished] = tally.outcomes;
        Ok(Self {
            setup: setup.clone(),
            trials: tally.trials(),
            partial,
            revealed,
            determined,
            lost,
            unfinished,
            unproven: tally.unproven,
            guesses: describe(&tally.guesses)?,
            misses: describe(&tally.misses)?,
            hardest: hardest(tally, setup.objective),
        })
    }
}

/// A tie goes to the other cost, and then to the word that comes first.
fn hardest(tally: &WordTally, objective: Objective) -> Vec<HardWord> {
    let words = tally.words.iter().map(|(word, record)| {
        let [guesses, misses] = [record.guesses, record.misses].map(|sum| sum as f64 / record.games as f64);
        HardWord { word: word.clone(), games: record.games, guesses, misses, sample_trial: record.first_trial }
    });
    let mut words: Vec<HardWord> = words.collect();
    words.sort_by(|a, b| {
        let (guesses, misses) = (b.guesses.total_cmp(&a.guesses), b.misses.total_cmp(&a.misses));
        if objective == Objective::Guesses { guesses.then(misses) } else { misses.then(guesses) }
    });
    words.truncate(HARDEST_WORDS);
    words
}
