//! Answers one question: can these words be told apart at no more than this cost?

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Objective;
use super::census::{Branch, Census, Key, by_letter};
use super::hitting::{LetterSet, bit};
use super::meter::{Halt, Meter};
use super::templates::{Live, Templates};
use crate::words::lexicon::{LetterId, Lexicon, WordId};

/// The memo is emptied at this size, which keeps it to about 200 MB.
const MAX_REMEMBERED: usize = 7_000_000;

/// A position in the search.
pub(super) struct Node<'a> {
    pub words: &'a [WordId],
    /// The letters guessed since the root.
    pub guessed: LetterSet,
    pub templates: &'a mut [Live],
}

pub(super) struct Search<'a> {
    pub lexicon: &'a Lexicon,
    pub objective: Objective,
    pub census: Census<'a>,
    pub templates: Templates<'a>,
    pub meter: Meter<'a>,
    /// The least and the most that each set of words is known to cost.
    pub memo: FxHashMap<Key, [u32; 2]>,
}

impl Search<'_> {
    /// What is left of `limit` after an answer, unless the answer costs more.
    fn left(&self, limit: u32, branch: &Branch) -> Option<u32> {
        limit.checked_sub(self.objective.cost(branch.placing.is_some()))
    }

    /// Whether a family can be finished within `limit`, if that is known without a search.
    fn verdict(&self, branch: &Branch, limit: u32) -> Option<bool> {
        let Some(left) = self.left(limit, branch) else { return Some(false) };
        // Any useful guess rules out a word.
        if branch.size <= left + 1 {
            return Some(true);
        }
        if left == 0 && self.objective == Objective::Guesses {
            return Some(false);
        }
        let &[least, most] = self.memo.get(&branch.key)?;
        (left < least || left >= most).then_some(left >= most)
    }

    /// The letters that split the words, each as its families, the most promising first.
    pub fn ordered<'b>(&self, branches: &'b [Branch]) -> Vec<&'b [Branch]> {
        let mut letters: Vec<&[Branch]> = by_letter(branches).filter(|families| families.len() > 1).collect();
        let missing =
            |families: &[Branch]| families.last().filter(|last| last.placing.is_none()).map_or(0, |miss| miss.size);
        let spread = |families: &[Branch]| families.iter().map(|family| u64::from(family.size).pow(2)).sum::<u64>();
        match self.objective {
            Objective::Guesses => letters.sort_by_cached_key(|families| spread(families)),
            Objective::Misses => {
                letters.sort_by_cached_key(|families| (missing(families), spread(families)));
                // A letter that cannot miss is free, and fewer words are never harder.
                if letters.first().is_some_and(|families| missing(families) == 0) {
                    letters.truncate(1);
                }
            }
        }
        letters
    }

    /// A guess that finishes within `limit` whatever the keeper answers, if there is one.
    pub fn winning_letter(&mut self, node: &mut Node<'_>, limit: u32) -> Result<Option<LetterId>, Halt> {
        self.meter.tick()?;
        let branches = self.census.count(node.words);
        for families in self.ordered(&branches) {
            if self.wins(node, families, limit)? {
                return Ok(Some(families[0].letter));
            }
        }
        Ok(None)
    }

    fn wins(&mut self, node: &mut Node<'_>, families: &[Branch], limit: u32) -> Result<bool, Halt> {
        let mut open = Vec::new();
        for family in families {
            match self.verdict(family, limit) {
                Some(false) => return Ok(false),
                Some(true) => {}
                None => open.push((family, 0)),
            }
        }
        if open.is_empty() {
            return Ok(true);
        }
        // Every cheap way to refute the letter comes before any search of its families.
        for place in 0..node.templates.len() {
            let live = &mut node.templates[place];
            if self.templates.ceiling(*live, node.guessed) + 2 < limit {
                continue;
            }
            let answer = self.templates.answer(*live, families[0].letter);
            let Some((family, danger)) = open.iter_mut().find(|(family, _)| family.placing == answer) else { continue };
            let (guessed, left) = (node.guessed | bit(family.letter), self.left(limit, family).unwrap_or_default());
            let mut tried = *live;
            if self.templates.exceeds(&mut tried, guessed, left, &mut self.meter)? {
                self.remember(family, left, false);
                // What refutes one letter tends to refute the next.
                node.templates[..=place].rotate_right(1);
                return Ok(false);
            }
            if self.templates.ceiling(tried, node.guessed) <= self.templates.ceiling(*live, node.guessed) {
                *live = tried;
            }
            *danger = (self.templates.ceiling(tried, guessed) + limit - left).max(*danger);
        }
        // The family that is likeliest to refute the letter goes first.
        open.sort_by_key(|&(family, danger)| Reverse((self.left(limit, family) < Some(limit), danger, family.size)));
        for (family, _) in open {
            if !self.finishes(node, family, limit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn finishes(&mut self, node: &Node<'_>, family: &Branch, limit: u32) -> Result<bool, Halt> {
        let (guessed, left) = (node.guessed | bit(family.letter), self.left(limit, family).unwrap_or_default());
        let mut words = Vec::with_capacity(family.size as usize);
        words.extend(node.words.iter().filter(|&&word| self.lexicon.placing(word, family.letter) == family.placing));
        let templates = &mut self.templates.after(node.templates, family, guessed);
        // A game is as deep as its alphabet is large.
        let search = || self.winning_letter(&mut Node { words: &words, guessed, templates }, left);
        let finishes = stacker::maybe_grow(64 << 10, 1 << 20, search)?.is_some();
        self.remember(family, left, finishes);
        Ok(finishes)
    }

    fn remember(&mut self, family: &Branch, limit: u32, finishes: bool) {
        if self.memo.len() >= MAX_REMEMBERED {
            self.memo.clear();
        }
        let [least, most] = self.memo.entry(family.key).or_insert([0, u32::MAX]);
        if finishes { *most = limit.min(*most) } else { *least = (limit + 1).max(*least) }
    }
}
