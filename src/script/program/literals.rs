//! All the text that scripts are written with, for a game that keeps names in its state.

use std::collections::BTreeSet;

use rhai::Dynamic;

use crate::script::interpreter::Scripts;
use crate::script::runtime::vocabulary::Vocabulary;

pub(super) fn intern(scripts: &Scripts, vocabulary: &mut Vocabulary) {
    for (number, file) in scripts.library.files.iter().enumerate() {
        let keys: BTreeSet<&String> = file.script.keys.iter().collect();
        for text in file.script.literals.iter().chain(keys) {
            vocabulary.intern(text);
        }
        let constants = (0..file.script.top_level.len()).filter_map(|index| scripts.constants.value((number, index)));
        constants.for_each(|value| intern_within(value, vocabulary));
    }
}

fn intern_within(value: &Dynamic, vocabulary: &mut Vocabulary) {
    if let Ok(text) = value.as_immutable_string_ref() {
        vocabulary.intern(&text);
    } else if let Ok(items) = value.as_array_ref() {
        items.iter().for_each(|item| intern_within(item, vocabulary));
    } else if let Ok(map) = value.as_map_ref() {
        for (key, item) in map.iter() {
            vocabulary.intern(key);
            intern_within(item, vocabulary);
        }
    }
}
