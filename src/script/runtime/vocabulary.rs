//! The names and the constants that compiled code refers to by number.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::numbered::{Family, Numbered};
use crate::content::node::Name;
use crate::script::types::Kind;
use crate::text::{name_key, suggest};

/// A closed set of names, such as the types or the effects. Case is ignored.
#[derive(Clone, Debug)]
pub(crate) struct Domain {
    pub noun: &'static str,
    pub names: Vec<String>,
    places: HashMap<String, usize>,
    /// Each name that a pack has removed, and that pack.
    removed: Vec<(String, String)>,
}

impl Domain {
    pub fn new<'a>(noun: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.map(str::to_owned).collect();
        let spellings = |(place, name): (usize, &String)| [(name.clone(), place), (name_key(name), place)];
        Self { noun, places: names.iter().enumerate().flat_map(spellings).collect(), names, removed: Vec::new() }
    }

    pub fn without(self, removed: &[(Name, String)]) -> Self {
        Self { removed: removed.iter().map(|(name, pack)| (name_key(&name.value), pack.clone())).collect(), ..self }
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).or_else(|| self.places.get(&name_key(name))).copied()
    }

    /// The name's place, or else a message and a fix.
    pub fn find(&self, name: &str) -> Result<usize, (String, String)> {
        let unknown = || match self.removed.iter().find(|(removed, _)| *removed == name_key(name)) {
            Some((_, pack)) => (
                format!("the {} `{name}` was removed by the pack `{pack}`", self.noun),
                "leave it out, or define it afresh in a later pack".to_owned(),
            ),
            None => (format!("unknown {} `{name}`", self.noun), suggest(name, self.names.iter().map(String::as_str))),
        };
        self.place(name).ok_or_else(unknown)
    }
}

/// What the words of compiled code refer to: its strings, its kinds of handle and its constants.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    pub domains: Arc<[Domain]>,
    names: IndexSet<Arc<str>>,
    numbered: Numbered,
    pub(crate) kinds: IndexSet<Kind>,
    /// The words that a heap starts with.
    pub(crate) constants: Arc<[u64]>,
}

impl Vocabulary {
    pub(crate) fn new(domains: Arc<[Domain]>) -> Self {
        let (names, numbered, kinds, constants) = Default::default();
        Self { domains, names, numbered, kinds, constants }
    }

    pub fn intern(&mut self, name: &str) -> u64 {
        self.number(name).unwrap_or_else(|| {
            let number = self.names.insert_full(name.into()).0 as u64;
            self.numbered.note_written(name, number);
            number
        })
    }

    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        self.names.get_index_of(name).map(|number| number as u64).or_else(|| self.numbered.number(name))
    }

    pub fn name(&self, number: u64) -> &str {
        match self.names.get_index(number as usize) {
            Some(name) => name,
            None => self.numbered.name(number),
        }
    }

    /// In order of number, without the numbered ones.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// Gives numbers to the names from "`base` 0" to "`base` `most`". There is room for 2³⁰ in all.
    pub fn add_numbered(&mut self, base: &str, most: usize) -> Family {
        self.numbered.add(base, most)
    }

    /// The number of a family's name with this count, or of its last.
    pub fn numbered(&self, family: Family, count: usize) -> u64 {
        self.numbered.member(family, count)
    }
}
