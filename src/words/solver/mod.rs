//! The exact minimax cost of determining a word, or proven bounds on it.

pub(super) mod census;
mod hitting;
mod meter;
mod mining;
mod search;
mod templates;

use census::{Census, by_letter};
use meter::{Halt, Meter};
use search::{Node, Search};
use serde::{Deserialize, Serialize};
use templates::Templates;

use super::lexicon::{LetterId, Lexicon, WordId};

/// The nodes that each bound gets at first, before the other has a turn.
const FIRST_SHARE: u64 = 200;

/// What the guesser wants few of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    /// Every guess counts.
    #[default]
    Guesses,
    /// Only those that miss count.
    Misses,
}

impl Objective {
    /// What one answer costs the guesser.
    pub(crate) fn cost(self, is_hit: bool) -> u32 {
        (self == Self::Guesses || !is_hit).into()
    }

    pub(crate) fn noun(self) -> &'static str {
        if self == Self::Guesses { "guess" } else { "miss" }
    }
}

/// What a search has proven so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub at_least: u32,
    pub at_most: u32,
    pub nodes: u64,
}

/// What it costs to determine the word against the best keeper.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The cost that `first_guess` is proven to keep within.
    pub value: u32,
    /// Whether no guess does better.
    pub proven: bool,
    /// The cost that the keeper is proven to force.
    pub at_least: u32,
    /// The best letter found. There is none once the word is determined.
    pub first_guess: Option<String>,
    /// How much searching it took.
    pub nodes: u64,
}

/// Searches until the bounds meet, `budget` nodes are spent, or `observer` gives false.
///
/// It keeps nothing from one call to the next, so the result depends on its arguments alone.
pub(super) fn solve(
    lexicon: &Lexicon,
    words: &[WordId],
    objective: Objective,
    budget: u64,
    observer: &mut dyn FnMut(&Bounds) -> bool,
) -> Solution {
    if words.len() < 2 {
        return Solution { value: 0, proven: true, at_least: 0, first_guess: None, nodes: 0 };
    }
    let mut census = Census::new(lexicon);
    let branches = census.count(words);
    // Each useful guess rules out a word, and uses up a letter.
    let at_most = by_letter(&branches).filter(|families| families.len() > 1).count().min(words.len() - 1) as u32;
    let bounds = Bounds { at_least: (objective == Objective::Guesses).into(), at_most, nodes: 0 };
    let (templates, mut live) = Templates::new(lexicon, words, objective);
    let meter = Meter::new(bounds, budget, observer);
    let mut search = Search { lexicon, objective, census, templates, meter, memo: Default::default() };
    let mut best = search.ordered(&branches)[0][0].letter;
    let mut root = Node { words, guessed: 0, templates: &mut live };
    let mut share = FIRST_SHARE;
    // Either bound may be the hard one, so they take turns. The memo keeps the work of each turn.
    while search.is_open() && search.meter.bounds.nodes < budget && !search.meter.is_stopped {
        for from_above in [false, true] {
            search.meter.limit = budget.min(search.meter.bounds.nodes.saturating_add(share));
            while search.is_open() && search.narrow(&mut root, from_above, &mut best).is_ok() {}
        }
        share = share.saturating_mul(2);
    }
    let Bounds { at_least, at_most, nodes } = search.meter.bounds;
    let first_guess = Some(lexicon.alphabet[best as usize].clone());
    Solution { value: at_most, proven: at_least == at_most, at_least, first_guess, nodes }
}

impl Search<'_> {
    fn is_open(&self) -> bool {
        self.meter.bounds.at_least < self.meter.bounds.at_most
    }

    /// Tries a cost just inside one of the bounds, and moves whichever bound that disproves.
    fn narrow(&mut self, root: &mut Node<'_>, from_above: bool, best: &mut LetterId) -> Result<(), Halt> {
        let Bounds { at_least, at_most, .. } = self.meter.bounds;
        let limit = if from_above { at_most - 1 } else { at_least };
        let mut is_refuted = false;
        for live in root.templates.iter_mut() {
            is_refuted = is_refuted || self.templates.exceeds(live, 0, limit, &mut self.meter)?;
        }
        match if is_refuted { None } else { self.winning_letter(root, limit)? } {
            Some(letter) => (*best, self.meter.bounds.at_most) = (letter, limit),
            None => self.meter.bounds.at_least = limit + 1,
        }
        Ok(())
    }
}
