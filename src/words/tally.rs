//! Many word games as counts, which merge to the same result in any order.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::event::WordOutcome;
use super::referee::Referee;
use super::spelling::Spelling;
use crate::diagnostic::Result;

/// The games that ended on one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub games: u64,
    pub guesses: u64,
    pub misses: u64,
    pub first_trial: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WordTally {
    /// By [`WordOutcome`].
    pub outcomes: [u64; 4],
    /// The games in which the solver ran out of nodes.
    pub unproven: u64,
    /// At each place, the games that took that many.
    pub guesses: Vec<u64>,
    pub misses: Vec<u64>,
    pub words: BTreeMap<String, Record>,
}

fn add(histogram: &mut Vec<u64>, place: usize, games: u64) {
    histogram.resize(histogram.len().max(place + 1), 0);
    histogram[place] += games;
}

impl WordTally {
    pub fn trials(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    fn add_word(&mut self, word: &str, more: Record) {
        match self.words.get_mut(word) {
            Some(record) => {
                record.games += more.games;
                record.guesses += more.guesses;
                record.misses += more.misses;
                record.first_trial = record.first_trial.min(more.first_trial);
            }
            None => drop(self.words.insert(word.to_owned(), more)),
        }
    }

    fn record(&mut self, trial: u64, Finish { outcome, word, costs: [guesses, misses], ran_out }: &Finish) {
        self.outcomes[*outcome as usize] += 1;
        self.unproven += u64::from(*ran_out);
        add(&mut self.guesses, *guesses as usize, 1);
        add(&mut self.misses, *misses as usize, 1);
        self.add_word(
            word,
            Record { games: 1, guesses: (*guesses).into(), misses: (*misses).into(), first_trial: trial },
        );
    }

    pub fn merge(&mut self, other: &Self) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(games, more)| *games += more);
        self.unproven += other.unproven;
        for (own, theirs) in [(&mut self.guesses, &other.guesses), (&mut self.misses, &other.misses)] {
            theirs.iter().enumerate().for_each(|(place, &games)| add(own, place, games));
        }
        other.words.iter().for_each(|(word, &record)| self.add_word(word, record));
    }
}

struct Finish {
    outcome: WordOutcome,
    word: String,
    costs: [u32; 2],
    ran_out: bool,
}

/// Plays trials into a tally, on one thread.
pub(crate) struct WordTrials<'a> {
    contest: &'a Contest,
    referee: Referee,
    /// A game whose scripts roll no dice follows from its first secret, and need be played only once.
    /// Under `None` is one that does not depend even on that.
    known: FxHashMap<Option<&'a Spelling>, Finish>,
    pub tally: WordTally,
}

impl<'a> WordTrials<'a> {
    pub fn new(contest: &'a Arc<Contest>) -> Self {
        let referee = Referee::new(contest, 1, false);
        Self { contest, referee, known: FxHashMap::default(), tally: WordTally::default() }
    }

    pub fn play(&mut self, trial: u64) -> Result<()> {
        let (secret, dice) = self.contest.deal(trial);
        if let Some(finish) = self.known.get(&None).or_else(|| self.known.get(&Some(secret))) {
            self.tally.record(trial, finish);
            return Ok(());
        }
        let referee = &mut self.referee;
        referee.restart(trial);
        referee.play_out()?;
        let (word, ran_out) = (referee.game().secret().to_owned(), referee.ran_out);
        let finish = Finish { outcome: referee.outcome(), word, costs: referee.costs(), ran_out };
        self.tally.record(trial, &finish);
        if referee.world.runtime.dice == dice {
            let depends_on_secret = referee.world.game.has_read_secret || referee.game().words_left() != Some(1);
            self.known.insert(depends_on_secret.then_some(secret), finish);
        }
        Ok(())
    }
}
