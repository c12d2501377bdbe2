//! What compiled code does to maps. Each function gives a new map, and leaves the old one be.

use super::{Slot, length, start, tag};
use crate::script::runtime::{Flow, Runtime};

impl Runtime {
    #[inline]
    fn place_of_key(&self, map: u64, key: u64) -> Option<usize> {
        self.heap.slots(map).position(|slot| self.is_same_text(slot.key(), key))
    }

    /// Where a key's slot is, or else 0, where the one that holds `()` is.
    #[inline]
    pub(in crate::script) fn find_entry(&self, map: u64, key: u64) -> u64 {
        self.place_of_key(map, key).map_or(0, |place| (start(map) + place * Slot::WORDS) as u64)
    }

    pub(in crate::script) fn set_entry(&mut self, map: u64, key: u64, value: Slot) -> Flow<u64> {
        let (place, removed) = self.place_of_key(map, key).map_or_else(
            || (self.heap.slots(map).take_while(|slot| self.text_of(slot.key()) < self.text_of(key)).count(), 0),
            |place| (place, 1),
        );
        self.splice(map, place, removed, Some(value.with_key(key)))
    }

    /// The same, but a missing key stays missing.
    pub(in crate::script) fn replace_entry(&mut self, map: u64, key: u64, value: Slot) -> Flow<u64> {
        self.place_of_key(map, key).map_or(Ok(map), |place| self.splice(map, place, 1, Some(value.with_key(key))))
    }

    pub(in crate::script) fn remove_entry(&mut self, map: u64, key: u64) -> Flow<u64> {
        self.place_of_key(map, key).map_or(Ok(map), |place| self.splice(map, place, 1, None))
    }

    /// The entries of both, and those of `over` where they share a key.
    pub(in crate::script) fn merge(&mut self, under: u64, over: u64) -> Flow<u64> {
        let mut entries: Vec<Slot> = self.heap.slots(over).chain(self.heap.slots(under)).collect();
        entries.sort_by_key(|slot| self.text_of(slot.key()));
        entries.dedup_by(|a, b| self.is_same_text(a.key(), b.key()));
        self.new_list(entries.len(), |_, index| entries[index])
    }

    pub(in crate::script) fn keys(&mut self, map: u64) -> Flow<u64> {
        self.new_list(length(map), |runtime, index| Slot { tag: tag::TEXT, word: runtime.heap.slot(map, index).key() })
    }

    pub(in crate::script) fn values(&mut self, map: u64) -> Flow<u64> {
        self.new_list(length(map), |runtime, index| runtime.heap.slot(map, index).with_key(0))
    }
}
