//! A word scenario that is ready to play: the words, the two sides and the limits.

use super::event::WordSetup;
use super::game::{Until, WordGame};
use super::lexicon::WordId;
use super::list::Dictionary;
use super::oracle::Oracle;
use super::policies::{Policies, Side};
use super::solver::Solution;
use super::spelling::Spelling;
use crate::content::Hasher;
use crate::dice::Dice;
use crate::script::EntryId;

/// The word that the keeper starts a trial with.
pub(crate) enum Opening {
    Fixed(Spelling, Option<Dictionary>),
    Random(Dictionary),
    /// Trial K has the K-th word.
    EveryWord(Dictionary),
}

pub(crate) struct Contest {
    pub setup: WordSetup,
    pub opening: Opening,
    pub until: Until,
    /// The guesses that come before the guesser's own.
    pub listed: Vec<String>,
    pub(super) policies: Policies,
    pub(super) keeper: Option<EntryId>,
    pub(super) guesser: Option<EntryId>,
    oracle: Oracle,
}

impl Opening {
    pub fn length(&self) -> usize {
        match self {
            Self::Fixed(secret, _) => secret.len(),
            Self::Random(dictionary) | Self::EveryWord(dictionary) => dictionary.length(),
        }
    }

    pub fn dictionary(&self) -> Option<&Dictionary> {
        match self {
            Self::Fixed(_, dictionary) => dictionary.as_ref(),
            Self::Random(dictionary) | Self::EveryWord(dictionary) => Some(dictionary),
        }
    }
}

impl Contest {
    /// The keeper and the guesser of `setup` are among the `policies`.
    pub fn new(setup: WordSetup, opening: Opening, until: Until, listed: Vec<String>, policies: Policies) -> Self {
        let [keeper, guesser] = policies.entries([&setup.keeper, &setup.guesser]);
        Self { setup, opening, until, listed, policies, keeper, guesser, oracle: Oracle::default() }
    }

    /// Differs whenever the words or the guesses do.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Hasher::default();
        hasher.text(&format!("{:?} {:?}", self.until, self.listed));
        hasher.text(&match &self.opening {
            Opening::Fixed(secret, _) => secret.to_string(),
            Opening::Random(_) => "at random".into(),
            Opening::EveryWord(_) => "in turn".into(),
        });
        self.opening.dictionary().into_iter().flat_map(Dictionary::words).for_each(|word| hasher.text(word));
        hasher.finish()
    }

    pub fn policy_names(&self, side: Side) -> Vec<&str> {
        self.policies.names(side).collect()
    }

    /// The first secret of a trial, and the dice that are left for its scripts.
    pub(super) fn deal(&self, trial: u64) -> (&Spelling, Dice) {
        let mut dice = Dice::new(self.setup.seed, trial);
        let words = self.setup.words.unwrap_or(1) as u64;
        // Always drawn, so that the scripts get the same dice however the word is chosen.
        let drawn = dice.roll(words);
        let secret = match &self.opening {
            Opening::Fixed(secret, _) => secret,
            Opening::Random(dictionary) => dictionary.0.word(drawn as WordId),
            Opening::EveryWord(dictionary) => dictionary.0.word((trial.wrapping_sub(1) % words) as WordId),
        };
        (secret, dice)
    }

    pub(super) fn new_game(&self, secret: &Spelling) -> WordGame {
        WordGame::start(secret.clone(), self.opening.dictionary()).until(self.until).max_misses(self.setup.max_misses)
    }

    /// Once the word is determined, the best guess is its next hidden letter.
    pub(super) fn solve(&self, game: &WordGame, words: &[WordId], nodes: u64) -> Option<Solution> {
        let lexicon = &self.opening.dictionary()?.0;
        let mut solution = self.oracle.solve(lexicon, words, self.setup.objective, nodes);
        if let [word] = *words {
            solution.first_guess = game.board.next_hidden(lexicon.word(word)).map(str::to_owned);
        }
        Some(solution)
    }
}
