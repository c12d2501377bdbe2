//! Where compiled scripts keep arrays, maps and text that they put together.
//!
//! It is one run of words: the rules' constants, and then scratch space that each hook gives back
//! as it returns. Nothing in it changes once a value can see it, so copying a value is copying a
//! word. Compiled code reads it directly, and writes only through the functions here.

mod arrays;
mod maps;
mod text;

pub(super) use text::is_made;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::memory::list_word;
use super::sorter::Sorter;
use super::{Flow, Runtime};
use crate::script::limits::{MAX_HEAP_WORDS, Size};

/// What kind of value a word is.
pub(crate) mod tag {
    pub const UNIT: u64 = 0;
    pub const BOOL: u64 = 1;
    pub const INT: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const CHAR: u64 = 4;
    /// The word is a name's number in the vocabulary, or stands for text that a script made.
    pub const TEXT: u64 = 5;
    /// The word is a list of slots.
    pub const ARRAY: u64 = 6;
    /// The same, in the order of their keys.
    pub const MAP: u64 = 7;
    /// These two have a number above [`BITS`]: that of the kind, or of the closure.
    pub const HANDLE: u64 = 8;
    /// The word is an array of the values that it holds.
    pub const CLOSURE: u64 = 9;

    pub const BITS: u64 = 4;
    /// The part of a slot's first word that is its tag. The rest is its key, in a map.
    pub const MASK: u64 = u32::MAX as u64;
}

/// One item of an array or a map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub tag: u64,
    pub word: u64,
}

impl Slot {
    pub const WORDS: usize = 2;
    pub const UNIT: Self = Self { tag: tag::UNIT, word: 0 };

    pub fn family(self) -> u64 {
        self.tag & ((1 << tag::BITS) - 1)
    }

    pub fn key(self) -> u64 {
        self.tag >> 32
    }

    pub fn with_key(self, key: u64) -> Self {
        Self { tag: key << 32 | self.tag & tag::MASK, ..self }
    }
}

/// Marks a slot after the end of an array that the first to push onto it may take.
const SPARE: u64 = u64::MAX;
/// The words that a loop may leave behind before they are collected.
pub(crate) const GARBAGE_WORDS: i64 = 1 << 15;

pub(crate) fn length(list: u64) -> usize {
    (list >> 32) as usize
}

fn start(list: u64) -> usize {
    list as u32 as usize
}

pub(crate) struct Heap {
    /// A power of two long, so that compiled code stays inside by masking an index.
    words: Vec<u64>,
    pub address: usize,
    pub mask: usize,
    pub top: usize,
    /// Where the constants end.
    floor: usize,
    /// The text that scripts have made, each after the place that pays for it. It is dead once
    /// `top` has fallen to there.
    texts: Vec<(usize, String)>,
    /// Those below `sorting` are at work, the innermost last.
    sorters: Vec<Sorter>,
    sorting: usize,
}

impl Heap {
    /// The constants start with a slot that holds `()`, which is what a missing item reads as.
    pub fn new(constants: &[u64]) -> Self {
        let (words, floor) = (constants.to_vec(), constants.len());
        let mut heap =
            Self { words, address: 0, mask: 0, top: floor, floor, texts: Vec::new(), sorters: Vec::new(), sorting: 0 };
        heap.grow(floor);
        heap
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.words.resize(words.next_power_of_two(), 0);
        (self.address, self.mask) = (self.words.as_ptr().expose_provenance(), self.words.len() - 1);
    }

    /// Drops what a script that failed left behind.
    pub fn clear(&mut self) {
        (self.top, self.sorting) = (self.floor, 0);
    }

    #[inline]
    pub fn slot(&self, list: u64, index: usize) -> Slot {
        let place = start(list) + index * Slot::WORDS;
        Slot { tag: self.words[place], word: self.words[place + 1] }
    }

    #[inline]
    pub fn slots(&self, list: u64) -> impl Iterator<Item = Slot> + Clone {
        let words = &self.words[start(list)..][..length(list) * Slot::WORDS];
        words.as_chunks().0.iter().map(|&[tag, word]| Slot { tag, word })
    }

    #[inline]
    fn set_slot(&mut self, list: u64, index: usize, slot: Slot) {
        let place = start(list) + index * Slot::WORDS;
        [self.words[place], self.words[place + 1]] = [slot.tag, slot.word];
    }
}

impl Runtime {
    /// Takes some words, which the caller must fill.
    #[inline]
    fn allocate(&mut self, words: usize) -> Flow<usize> {
        let (start, end) = (self.heap.top, self.heap.top + words);
        if end > self.heap.words.len() {
            if end > MAX_HEAP_WORDS {
                return Err(self.too_large());
            }
            self.heap.grow(end);
        }
        self.heap.top = end;
        Ok(start)
    }

    /// A new list, with the slot that `fill` gives for each index.
    #[inline]
    pub(crate) fn new_list(&mut self, length: usize, fill: impl Fn(&Self, usize) -> Slot) -> Flow<u64> {
        let list = list_word(self.allocate(length * Slot::WORDS)?, length);
        for index in 0..length {
            let slot = fill(self, index);
            self.heap.set_slot(list, index, slot);
        }
        Ok(list)
    }

    /// Adds what a value holds to `size`, as the interpreter measures it.
    pub(crate) fn measure(&self, value: Slot, size: &mut Size) {
        match value.family() {
            tag::TEXT => size.bytes += self.text_of(value.word).len(),
            tag::ARRAY => size.items += length(value.word),
            tag::MAP => size.entries += length(value.word),
            _ => {}
        }
        if matches!(value.family(), tag::ARRAY | tag::MAP) && size.is_allowed() {
            for inner in self.heap.slots(value.word) {
                if value.family() == tag::MAP {
                    size.key_bytes += self.text_of(inner.key()).len();
                }
                if inner.family() >= tag::TEXT {
                    self.measure(inner, size);
                }
            }
        }
    }

    /// Frees all that was made since the top was at `mark`, but for the array `kept`, and gives
    /// that array's new word.
    pub(crate) fn collect(&mut self, mark: usize, kept: u64) -> Flow<u64> {
        let mut copy = Copy { base: mark, ..Copy::default() };
        let kept = copy.list(self, kept, false).ok_or_else(|| self.too_large())?;
        self.heap.top = mark;
        self.heap.forget_dead_texts();
        let start = self.allocate(copy.words.len())?;
        self.heap.words[start..start + copy.words.len()].copy_from_slice(&copy.words);
        for (text, places) in copy.texts.into_values() {
            let word = self.make_text(&text)?;
            places.into_iter().for_each(|(place, shift)| self.heap.words[place] |= word << shift);
        }
        Ok(kept)
    }
}

/// Values on their way to a lower place in the heap.
#[derive(Default)]
struct Copy {
    base: usize,
    words: Vec<u64>,
    /// The new word of each list, so that one which many values share is copied once.
    moved: FxHashMap<u64, u64>,
    /// By its old word, each with the words that are to hold it, and how far up in those.
    texts: BTreeMap<u64, (String, Vec<(usize, u32)>)>,
}

impl Copy {
    /// `None` if the copy would not fit.
    fn list(&mut self, from: &Runtime, list: u64, is_map: bool) -> Option<u64> {
        if start(list) < from.heap.floor {
            return Some(list);
        } else if let Some(&moved) = self.moved.get(&list) {
            return Some(moved);
        }
        let first = self.words.len();
        self.words.resize(first + length(list) * Slot::WORDS, 0);
        for (index, mut slot) in from.heap.slots(list).enumerate() {
            let place = first + index * Slot::WORDS;
            if is_map {
                slot = slot.with_key(self.text(from, slot.key(), place, 32));
            }
            self.words[place + 1] = match slot.family() {
                tag::ARRAY | tag::MAP | tag::CLOSURE => self.list(from, slot.word, slot.family() == tag::MAP)?,
                tag::TEXT => self.text(from, slot.word, place + 1, 0),
                _ => slot.word,
            };
            self.words[place] = slot.tag;
        }
        let moved = list_word(self.base + first, length(list));
        self.moved.insert(list, moved);
        (self.words.len() < MAX_HEAP_WORDS).then_some(moved)
    }

    fn text(&mut self, from: &Runtime, word: u64, place: usize, shift: u32) -> u64 {
        if !text::is_made(word) {
            return word;
        }
        let (_, places) = self.texts.entry(word).or_insert_with(|| (from.text_of(word).to_owned(), Vec::new()));
        places.push((self.base + place, shift));
        0
    }
}
