//! Names and lists on their way from a script to the host, or to another script.

use super::Runtime;
use super::heap::{Slot, length, tag};
use super::memory::Memory;
use crate::script::types::{Kind, NameArg, Type};

/// The word of a list that is not in the game's memory.
const RETURNED: u64 = u64::MAX;

impl Runtime {
    pub fn name_text(&self, name: NameArg) -> &str {
        self.text_of(name.0)
    }

    /// Its number in the vocabulary, if it has one.
    #[inline]
    pub fn known_name(&self, name: NameArg) -> Option<u64> {
        Some(name.0).filter(|&word| !super::heap::is_made(word))
    }

    /// How many handles are in the list that a hook has returned. This and the next hold until another is called.
    #[inline]
    pub fn returned_length(&self, word: u64) -> usize {
        if word == RETURNED { self.returned.len() } else { length(word) }
    }

    /// Copies them to a place in the game's memory.
    #[inline]
    pub fn copy_returned(&mut self, word: u64, to: usize) {
        if word == RETURNED {
            self.memory[to..].iter_mut().zip(&self.returned).for_each(|(place, &handle)| *place = handle);
        } else {
            self.memory.copy_within(Memory::start(word)..Memory::start(word) + length(word), to);
        }
    }

    /// Keeps an array of handles past the end of its hook.
    #[inline]
    pub(in crate::script) fn return_array(&mut self, array: u64) -> u64 {
        self.returned.clear();
        self.heap.slots(array).for_each(|slot| self.returned.push(slot.word));
        RETURNED
    }

    pub(in crate::script) fn return_handles(&mut self, handles: Vec<u64>) -> u64 {
        self.returned = handles;
        RETURNED
    }

    pub(in crate::script) fn kind_of(&self, slot: Slot) -> Option<Kind> {
        (slot.family() == tag::HANDLE).then(|| self.vocabulary.kinds[((slot.tag & tag::MASK) >> tag::BITS) as usize])
    }

    pub(in crate::script) fn holds_only(&self, array: u64, wanted: Kind) -> bool {
        self.heap.slots(array).all(|slot| self.kind_of(slot).is_some_and(|kind| kind.is_a(wanted)))
    }

    /// The type of a value that can be passed to a pack's own hook. An empty list counts as one of `usual`.
    pub(in crate::script) fn passed_type(&self, slot: Slot, usual: Kind) -> Option<Type> {
        Some(match slot.family() {
            tag::UNIT => Type::Nothing,
            tag::BOOL => Type::Bool,
            tag::INT => Type::Int,
            tag::FLOAT => Type::Float,
            tag::TEXT => Type::Name,
            tag::ARRAY if length(slot.word) == 0 => Type::List(usual),
            tag::ARRAY => {
                let first = self.heap.slot(slot.word, 0);
                let is_uniform = self.heap.slots(slot.word).all(|item| item.tag == first.tag);
                Type::List(self.kind_of(first).filter(|_| is_uniform)?)
            }
            _ => Type::Handle(self.kind_of(slot)?),
        })
    }
}
