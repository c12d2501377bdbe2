//! What compiled code does to arrays. Each function gives a new array, and leaves the old one be.

use super::{SPARE, Slot, length, start, tag};
use crate::script::runtime::memory::{Memory, list_word};
use crate::script::runtime::sorter::{self, Sortable, Sorter};
use crate::script::runtime::{Flow, Runtime};

/// The place of an item, where a negative index counts from the end.
fn place_of(list: u64, index: i64) -> Option<usize> {
    let length = length(list) as i64;
    let place = if index < 0 { index + length } else { index };
    (0..length).contains(&place).then_some(place as usize)
}

/// The same for where a part starts, which Rhai keeps within the array.
fn boundary(list: u64, index: i64) -> usize {
    let length = length(list) as i64;
    (if index < 0 { index + length } else { index }).clamp(0, length) as usize
}

impl Runtime {
    /// Arrays that share their items can differ in length, so the slot after one is free to take
    /// until another has taken it. `room` is how many more are likely to follow.
    #[inline]
    pub(in crate::script) fn push(&mut self, list: u64, item: Slot, room: usize) -> Flow<u64> {
        let (old, end) = (length(list), start(list) + length(list) * Slot::WORDS);
        if end < self.heap.top && self.heap.words[end] == SPARE {
            self.heap.set_slot(list, old, item);
            return Ok(list_word(start(list), old + 1));
        }
        self.push_to_copy(list, item, room)
    }

    #[inline(never)]
    fn push_to_copy(&mut self, list: u64, item: Slot, room: usize) -> Flow<u64> {
        let (old, spare) = (length(list), room.max(length(list)));
        let grown = self.copy_of(list, 1 + spare)?;
        let added = self.heap.words[start(grown) + old * Slot::WORDS..][..(1 + spare) * Slot::WORDS].as_chunks_mut().0;
        added[0] = [item.tag, item.word];
        added[1..].iter_mut().for_each(|slot| *slot = [SPARE, 0]);
        Ok(list_word(start(grown), old + 1))
    }

    /// One of the game's lists, whose handles have this tag.
    pub(in crate::script) fn array_of_handles(&mut self, list: u64, tag: u64) -> Flow<u64> {
        let first = self.allocate(length(list) * Slot::WORDS)?;
        let handles = &self.memory[Memory::start(list)..][..length(list)];
        self.heap.words[first..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(handles)
            .for_each(|(slot, &word)| *slot = [tag, word]);
        Ok(list_word(first, length(list)))
    }

    /// A new array with the items of a list, and then `more` slots that the caller must fill.
    #[inline(always)]
    fn copy_of(&mut self, list: u64, more: usize) -> Flow<u64> {
        let (first, words) = (self.allocate((length(list) + more) * Slot::WORDS)?, length(list) * Slot::WORDS);
        if words > 0 {
            self.heap.words.copy_within(start(list)..start(list) + words, first);
        }
        Ok(list_word(first, length(list) + more))
    }

    pub(in crate::script) fn concatenate(&mut self, first: u64, second: u64) -> Flow<u64> {
        self.new_list(length(first) + length(second), |runtime, index| match index.checked_sub(length(first)) {
            None => runtime.heap.slot(first, index),
            Some(index) => runtime.heap.slot(second, index),
        })
    }

    /// The list with `removed` slots taken out at `place`, and `added` put there.
    pub(super) fn splice(&mut self, list: u64, place: usize, removed: usize, added: Option<Slot>) -> Flow<u64> {
        let more = usize::from(added.is_some());
        self.new_list(length(list) + more - removed, |runtime, index| match added {
            _ if index < place => runtime.heap.slot(list, index),
            Some(added) if index == place => added,
            _ => runtime.heap.slot(list, index + removed - more),
        })
    }

    /// An index that is out of range changes nothing.
    pub(in crate::script) fn set_item(&mut self, list: u64, index: i64, item: Slot) -> Flow<u64> {
        let Some(place) = place_of(list, index) else { return Ok(list) };
        let changed = self.copy_of(list, 0)?;
        self.heap.set_slot(changed, place, item);
        Ok(changed)
    }

    pub(in crate::script) fn insert_item(&mut self, list: u64, index: i64, item: Slot) -> Flow<u64> {
        self.splice(list, boundary(list, index), 0, Some(item))
    }

    pub(in crate::script) fn remove_item(&mut self, list: u64, index: i64) -> Flow<u64> {
        match place_of(list, index) {
            None => Ok(list),
            Some(0) => Ok(self.extract(list, 1, i64::MAX)),
            Some(last) if last + 1 == length(list) => Ok(list_word(start(list), last)),
            Some(place) => self.splice(list, place, 1, None),
        }
    }

    /// Where the slot is that Rhai's `get` reads: an item's, or else the one that holds `()`.
    pub(in crate::script) fn find_item(&self, list: u64, index: i64, keeps_within: bool) -> u64 {
        let index = if keeps_within { boundary(list, index) as i64 } else { index };
        place_of(list, index).map_or(0, |place| (start(list) + place * Slot::WORDS) as u64)
    }

    pub(in crate::script) fn extract(&self, list: u64, from: i64, count: i64) -> u64 {
        let first = boundary(list, from);
        list_word(start(list) + first * Slot::WORDS, count.clamp(0, (length(list) - first) as i64) as usize)
    }

    pub(in crate::script) fn reverse(&mut self, list: u64) -> Flow<u64> {
        self.new_list(length(list), |runtime, index| runtime.heap.slot(list, length(list) - 1 - index))
    }

    /// Starts a sort that compiled code answers for, through [`Self::sorter`].
    pub(in crate::script) fn begin_sort(&mut self, length: usize) {
        let heap = &mut self.heap;
        heap.sorting += 1;
        heap.sorters.resize_with(heap.sorters.len().max(heap.sorting), Sorter::default);
        self.sorter().begin(length);
    }

    pub(in crate::script) fn sorter(&mut self) -> &mut Sorter {
        &mut self.heap.sorters[self.heap.sorting - 1]
    }

    pub(in crate::script) fn end_sort(&mut self, list: u64) -> Flow<u64> {
        self.heap.sorting -= 1;
        self.new_list(length(list), |Self { heap, .. }, index| {
            heap.slot(list, heap.sorters[heap.sorting].order()[index])
        })
    }

    /// Sorts with no comparer.
    pub(in crate::script) fn sort(&mut self, list: u64, descending: bool) -> Flow<u64> {
        self.begin_sort(0);
        let mut sorter = std::mem::take(self.sorter());
        let item = |index| match self.heap.slot(list, index) {
            Slot { tag: tag::INT, word } => Sortable::Int(word.cast_signed()),
            Slot { tag: tag::FLOAT, word } => Sortable::Float(f64::from_bits(word)),
            Slot { tag: tag::TEXT, word } => Sortable::Text(self.text_of(word)),
            Slot { tag: tag @ (tag::UNIT | tag::BOOL | tag::CHAR), word } => Sortable::Ordinal(tag, word),
            _ => Sortable::Other,
        };
        let is_sorted = sorter.sort(length(list), descending, item);
        *self.sorter() = sorter;
        if is_sorted { self.end_sort(list) } else { Err(self.fail(sorter::UNSORTABLE)) }
    }
}
