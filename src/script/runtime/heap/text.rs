//! Text in compiled code: one word, which is a name's number whenever the text is a name.

use std::fmt::Write;

use rhai::Dynamic;

use super::{Heap, Slot, tag};
use crate::script::limits::MAX_WORK;
use crate::script::runtime::{Flow, Runtime};

/// Set in the word of text that is not in the vocabulary.
const MADE: u64 = 1 << 31;

pub(in crate::script::runtime) fn is_made(word: u64) -> bool {
    word & MADE != 0
}

impl Heap {
    pub(super) fn forget_dead_texts(&mut self) {
        let alive = self.texts.partition_point(|(place, _)| *place < self.top);
        self.texts.truncate(alive);
    }
}

impl Runtime {
    #[inline]
    pub(in crate::script) fn text_of(&self, word: u64) -> &str {
        if is_made(word) { &self.heap.texts[(word ^ MADE) as usize].1 } else { self.vocabulary.name(word) }
    }

    #[inline]
    pub(in crate::script) fn is_same_text(&self, a: u64, b: u64) -> bool {
        a == b || (is_made(a & b) && self.text_of(a) == self.text_of(b))
    }

    pub(in crate::script) fn make_text(&mut self, text: &str) -> Flow<u64> {
        if let Some(number) = self.vocabulary.number(text) {
            return Ok(number);
        }
        if text.len() > MAX_WORK as usize {
            return Err(self.too_large());
        }
        self.heap.forget_dead_texts();
        // It takes room in the heap, so that a loop that makes text comes to collect it.
        let place = self.allocate(4 + text.len() / 8)?;
        self.heap.words[place] = 0;
        self.heap.texts.push((place, text.to_owned()));
        Ok(MADE | (self.heap.texts.len() as u64 - 1))
    }

    /// Adds a number, a truth, a character or text to the text that is being put together.
    pub(in crate::script) fn write(&mut self, Slot { tag, word }: Slot) {
        let mut text = std::mem::take(&mut self.text);
        // Writing to a string cannot fail.
        let _ = match tag {
            tag::TEXT => text.write_str(self.text_of(word)),
            tag::BOOL => write!(text, "{}", word != 0),
            tag::INT => write!(text, "{}", word.cast_signed()),
            tag::FLOAT => write!(text, "{}", Dynamic::from_float(f64::from_bits(word))),
            tag::CHAR => text.write_char(char::from_u32(word as u32).unwrap_or_default()),
            _ => Ok(()),
        };
        self.text = text;
    }

    pub(in crate::script) fn finish_text(&mut self) -> Flow<u64> {
        let mut text = std::mem::take(&mut self.text);
        let word = self.make_text(&text);
        text.clear();
        self.text = text;
        word
    }

    /// The place of some text in a domain.
    #[inline]
    pub(in crate::script) fn key_of_text(&mut self, domain: usize, word: u64) -> Flow<u64> {
        let (known_domain, known_word, place) = self.recent_keys[word as usize % self.recent_keys.len()];
        if (known_domain, known_word) == (domain, word) {
            return Ok(place);
        }
        let place = self.vocabulary.domains[domain].find(self.text_of(word));
        let place = place.map_err(|(message, help)| self.fail_with(message, help))? as u64;
        if !is_made(word) {
            self.recent_keys[word as usize % self.recent_keys.len()] = (domain, word, place);
        }
        Ok(place)
    }
}
