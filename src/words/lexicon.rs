//! The words of one length, indexed so that they can be counted and split quickly.

use std::collections::{BTreeMap, HashMap};

use super::spelling::{Places, Spelling};

/// A word, by its place in alphabetical order.
pub(crate) type WordId = u32;
/// A letter, by its place in the alphabet.
pub(super) type LetterId = u32;
/// A [`Placing`], by its place in order of letter and then of places.
pub(super) type PlacingId = u32;

/// A letter with all its places in some word: one answer that a guess can get.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placing {
    pub letter: LetterId,
    pub places: Places,
}

/// The words that would give one answer to a guess.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    /// Empty for a miss.
    pub places: Places,
    pub words: Vec<WordId>,
}

#[derive(Debug)]
pub(crate) struct Lexicon {
    pub length: usize,
    words: Vec<Spelling>,
    pub(super) alphabet: Vec<String>,
    pub(super) placings: Vec<Placing>,
    /// The placings of every word in turn, and where those of each word start.
    word_placings: Vec<PlacingId>,
    starts: Vec<u32>,
}

impl Lexicon {
    /// `words` all have `length` letters.
    pub fn new(length: usize, mut words: Vec<Spelling>) -> Self {
        words.sort_unstable();
        words.dedup();
        let mut ids: HashMap<(&str, Places), PlacingId> = HashMap::new();
        let (mut word_placings, mut starts) = (Vec::new(), vec![0]);
        for word in &words {
            for placing in word.placings() {
                let next = ids.len() as PlacingId;
                word_placings.push(*ids.entry(placing).or_insert(next));
            }
            starts.push(word_placings.len() as u32);
        }
        let (mut alphabet, mut placings) = (Vec::<String>::new(), Vec::new());
        let mut sorted_ids = vec![0; ids.len()];
        for ((letter, places), id) in ids.into_iter().collect::<BTreeMap<_, _>>() {
            if alphabet.last().is_none_or(|last| last != letter) {
                alphabet.push(letter.to_owned());
            }
            sorted_ids[id as usize] = placings.len() as PlacingId;
            placings.push(Placing { letter: alphabet.len() as LetterId - 1, places });
        }
        word_placings.iter_mut().for_each(|id| *id = sorted_ids[*id as usize]);
        Self { length, words, alphabet, placings, word_placings, starts }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn word(&self, word: WordId) -> &Spelling {
        &self.words[word as usize]
    }

    pub fn find(&self, word: &Spelling) -> Option<WordId> {
        self.words.binary_search(word).ok().map(|place| place as WordId)
    }

    pub(super) fn letter(&self, letter: &str) -> Option<LetterId> {
        self.alphabet.binary_search_by(|known| known.as_str().cmp(letter)).ok().map(|place| place as LetterId)
    }

    #[inline]
    pub(super) fn placings_of(&self, word: WordId) -> &[PlacingId] {
        &self.word_placings[self.starts[word as usize] as usize..self.starts[word as usize + 1] as usize]
    }

    #[inline]
    pub(super) fn letter_of(&self, placing: PlacingId) -> LetterId {
        self.placings[placing as usize].letter
    }

    /// Where a word has a letter, if it does.
    #[inline]
    pub(super) fn placing(&self, word: WordId, letter: LetterId) -> Option<PlacingId> {
        self.placings_of(word).iter().copied().find(|&placing| self.letter_of(placing) == letter)
    }

    /// The same as places, for a letter that no word may have.
    pub(super) fn places(&self, word: WordId, letter: Option<LetterId>) -> Places {
        letter.and_then(|letter| self.placing(word, letter)).map_or(0, |id| self.placings[id as usize].places)
    }

    pub(super) fn all(&self) -> Vec<WordId> {
        (0..self.len() as WordId).collect()
    }

    /// Splits words by the places of a letter. The miss comes first, and then the hits from left to right.
    pub(super) fn families(&self, words: &[WordId], letter: &str) -> Vec<Family> {
        let (letter, mut families) = (self.letter(letter), BTreeMap::<Places, Vec<WordId>>::new());
        for &word in words {
            families.entry(self.places(word, letter)).or_default().push(word);
        }
        families.into_iter().map(|(places, words)| Family { places, words }).collect()
    }
}
