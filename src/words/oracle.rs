//! The solver's results, shared by every game and thread. They depend on nothing but the question,
//! so sharing them changes only the time taken.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::lexicon::{Lexicon, WordId};
use super::solver::census::Key;
use super::solver::{self, Objective, Solution};

const MAX_REMEMBERED: usize = 400_000;

/// By the set of words and the budget.
type Known = FxHashMap<(Key, u64), Arc<OnceLock<Solution>>>;

/// Serves one dictionary and one objective.
#[derive(Default)]
pub(super) struct Oracle(Mutex<Known>);

impl Oracle {
    pub fn solve(&self, lexicon: &Lexicon, words: &[WordId], objective: Objective, nodes: u64) -> Solution {
        let question = (Key::of_all(words), nodes);
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        let answer = Arc::clone(known.entry(question).or_default());
        drop(known);
        answer.get_or_init(|| solver::solve(lexicon, words, objective, nodes, &mut |_| true)).clone()
    }
}
