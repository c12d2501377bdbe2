//! Counts the families of every letter in one pass over a set of words.

use crate::dice::scramble;
use crate::words::lexicon::{LetterId, Lexicon, PlacingId, WordId};

/// Stands for a set of words: the sum of a 128-bit hash of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::words) struct Key([u64; 2]);

impl Key {
    #[inline]
    fn of(word: WordId) -> Self {
        Self([1, 2].map(|half| scramble(scramble(u64::from(word) << 2 | half))))
    }

    pub fn of_all(words: &[WordId]) -> Self {
        words.iter().fold(Self::default(), |key, &word| key.join(Self::of(word), u64::wrapping_add))
    }

    #[inline]
    fn join(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self([join(self.0[0], other.0[0]), join(self.0[1], other.0[1])])
    }
}

impl std::hash::Hash for Key {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.0[0]);
    }
}

/// A family, without its words.
#[derive(Clone, Copy, Debug)]
pub(in crate::words) struct Branch {
    pub letter: LetterId,
    /// `None` for a miss.
    pub placing: Option<PlacingId>,
    pub size: u32,
    pub(super) key: Key,
}

pub(in crate::words) struct Census<'a> {
    lexicon: &'a Lexicon,
    /// By placing. All zero between counts.
    totals: Vec<(u32, Key)>,
    seen: Vec<PlacingId>,
}

impl<'a> Census<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        Self { lexicon, totals: vec![Default::default(); lexicon.placings.len()], seen: Vec::new() }
    }

    /// The families of each letter that some word has, letter by letter.
    pub fn count(&mut self, words: &[WordId]) -> Vec<Branch> {
        let mut whole = Key::default();
        for &word in words {
            let key = Key::of(word);
            whole = whole.join(key, u64::wrapping_add);
            for &placing in self.lexicon.placings_of(word) {
                let total = &mut self.totals[placing as usize];
                if total.0 == 0 {
                    self.seen.push(placing);
                }
                *total = (total.0 + 1, total.1.join(key, u64::wrapping_add));
            }
        }
        self.seen.sort_unstable();
        let (lexicon, mut branches) = (self.lexicon, Vec::with_capacity(2 * self.seen.len()));
        for hits in self.seen.chunk_by(|&a, &b| lexicon.letter_of(a) == lexicon.letter_of(b)) {
            let letter = lexicon.letter_of(hits[0]);
            let mut miss = Branch { letter, placing: None, size: words.len() as u32, key: whole };
            for &placing in hits {
                let (size, key) = std::mem::take(&mut self.totals[placing as usize]);
                (miss.size, miss.key) = (miss.size - size, miss.key.join(key, u64::wrapping_sub));
                branches.push(Branch { letter, placing: Some(placing), size, key });
            }
            branches.extend((miss.size > 0).then_some(miss));
        }
        self.seen.clear();
        branches
    }
}

/// The families of one letter at a time.
pub(in crate::words) fn by_letter(branches: &[Branch]) -> impl Iterator<Item = &[Branch]> {
    branches.chunk_by(|a, b| a.letter == b.letter)
}
