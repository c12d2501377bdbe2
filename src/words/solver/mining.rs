//! Finds the templates that look hardest to guess against. A poor choice costs time, never truth.

use std::cmp::Reverse;

use super::Objective;
use super::hitting::{self, LetterSet, bit};
use crate::words::lexicon::{Lexicon, PlacingId, WordId};

/// The words that may be looked at in listing templates, and then in widening them.
const MAX_VISITS: usize = 4_000_000;
const MAX_WIDENING_VISITS: usize = 12_000_000;
const MAX_TEMPLATES: usize = 1000;
/// A template with fewer words, or a smaller cover, is settled as quickly by the search itself.
const MIN_WORDS: usize = 5;
const MIN_COVER: u32 = 3;
/// The words that a widened template keeps.
const MAX_NEIGHBOURS: usize = 200;

pub(super) struct Template {
    pub placings: Vec<PlacingId>,
    /// For each of some words, the letters that rule it out.
    pub words: Vec<LetterSet>,
    /// All those letters, and some that are enough.
    pub letters: LetterSet,
    pub cover: LetterSet,
}

/// The words that a cover may leave out.
pub(super) fn spared(objective: Objective) -> usize {
    (objective == Objective::Guesses).into()
}

impl Template {
    fn new(placings: Vec<PlacingId>, words: Vec<LetterSet>, spare: usize) -> Self {
        let letters = words.iter().fold(0, |all, word| all | word);
        Self { placings, cover: hitting::greedy(&words, spare), letters, words }
    }
}

/// The hardest come first.
pub(super) fn hardest_templates(lexicon: &Lexicon, words: &[WordId], objective: Objective) -> Vec<Template> {
    let mut miner = Miner { lexicon, spare: spared(objective), found: Vec::new(), visits_left: MAX_VISITS };
    miner.visit(words, &[], None);
    let mut found = miner.found;
    if objective == Objective::Guesses {
        // About half of a template's own letters turn out to be needed too.
        found.sort_by_key(|template| Reverse(2 * template.cover.count_ones() as usize + template.placings.len()));
        found.truncate(MAX_TEMPLATES.min(MAX_WIDENING_VISITS / words.len()));
        widen(lexicon, words, &mut found);
    }
    found.sort_by_key(|template| Reverse(template.cover.count_ones()));
    found.truncate(MAX_TEMPLATES);
    found
}

fn letters_of<'a>(lexicon: &Lexicon, placings: impl IntoIterator<Item = &'a PlacingId>) -> LetterSet {
    placings.into_iter().fold(0, |letters, &placing| letters | bit(lexicon.letter_of(placing)))
}

/// Adds the words that nearly fit each template. When hits cost too, those are not ruled out for free.
fn widen(lexicon: &Lexicon, words: &[WordId], templates: &mut [Template]) {
    // Where letters share bits, one that agrees would hide one that does not.
    if templates.is_empty() || lexicon.alphabet.len() > LetterSet::BITS as usize {
        return;
    }
    let letters: Vec<LetterSet> = words.iter().map(|&word| letters_of(lexicon, lexicon.placings_of(word))).collect();
    let mut holders = vec![Vec::new(); lexicon.placings.len()];
    for (place, &word) in words.iter().enumerate() {
        lexicon.placings_of(word).iter().for_each(|&placing| holders[placing as usize].push(place));
    }
    for template in templates {
        let own = letters_of(lexicon, &template.placings);
        let mut differences: Vec<LetterSet> = letters.iter().map(|word| word | own).collect();
        for &placing in &template.placings {
            let agreed = bit(lexicon.letter_of(placing));
            holders[placing as usize].iter().for_each(|&place| differences[place] &= !agreed);
        }
        *template = Template::new(std::mem::take(&mut template.placings), nearest(&differences, lexicon.length), 1);
    }
}

/// The smallest sets. One with two others inside it is left out: whichever is spared, it is hit.
fn nearest(sets: &[LetterSet], length: usize) -> Vec<LetterSet> {
    let mut kept: Vec<LetterSet> = Vec::new();
    for &set in (0..=length as u32 + 2).flat_map(|size| sets.iter().filter(move |set| set.count_ones() == size)) {
        if kept.iter().filter(|&&smaller| smaller & !set == 0).nth(1).is_none() {
            kept.push(set);
        }
        if kept.len() == MAX_NEIGHBOURS {
            break;
        }
    }
    kept
}

/// Lists each set of placings that several words share, once.
struct Miner<'a> {
    lexicon: &'a Lexicon,
    spare: usize,
    found: Vec<Template>,
    visits_left: usize,
}

impl Miner<'_> {
    /// `words` are those that have the placings of `outer`, and `added`.
    fn visit(&mut self, words: &[WordId], outer: &[PlacingId], added: Option<PlacingId>) {
        let Some(visits_left) = self.visits_left.checked_sub(words.len()) else { return };
        self.visits_left = visits_left;
        let lexicon = self.lexicon;
        let is_shared = |placing: &PlacingId| words.iter().all(|&word| lexicon.placings_of(word).contains(placing));
        let placings: Vec<PlacingId> = lexicon.placings_of(words[0]).iter().copied().filter(is_shared).collect();
        // The same words are reached by way of the earlier placing.
        if placings.iter().any(|placing| Some(*placing) < added && !outer.contains(placing)) {
            return;
        }
        let (mut blanks, mut later) = (Vec::with_capacity(words.len()), Vec::new());
        for &word in words {
            let open = lexicon.placings_of(word).iter().filter(|placing| !placings.contains(placing));
            blanks.push(letters_of(lexicon, open.clone()));
            later.extend(open.filter(|&&placing| Some(placing) > added).map(|&placing| (placing, word)));
        }
        later.sort_unstable();
        for group in later.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() >= MIN_WORDS) {
            self.visit(&group.iter().map(|&(_, word)| word).collect::<Vec<_>>(), &placings, Some(group[0].0));
        }
        let template = Template::new(placings, blanks, self.spare);
        self.found.extend((template.cover.count_ones() >= MIN_COVER).then_some(template));
    }
}
