//! What a hook can bring into play, so that a game need make room only for what it can meet.

use std::collections::{BTreeMap, BTreeSet};

use crate::script::runtime::vocabulary::{Domain, Vocabulary};

/// What numbers and truths are spelt with.
const NUMERALS: [&str; 17] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "-", "e", "inf", "nan", "true", "false"];

/// What a hook passes to functions that activate, in one domain.
#[derive(Clone, Debug, Default)]
pub(super) struct Passed {
    /// By their places.
    pub named: BTreeSet<usize>,
    /// Whether it passes a name that is not known until it runs, but that it has not put together.
    pub is_chosen: bool,
    /// Whether it passes text that it may have put together.
    pub is_spelt: bool,
}

/// What a [`Reach`] is made from.
#[derive(Default)]
pub(super) struct Reaching {
    pub domains: BTreeMap<usize, Passed>,
    /// All the text that the hook is written with, by number.
    pub written: BTreeSet<u64>,
    /// Whether it gets text in other ways than by joining that, or changing its case.
    pub reshapes_text: bool,
}

impl Reaching {
    pub fn finish(self, vocabulary: &Vocabulary) -> Reach {
        let Self { domains, written, reshapes_text } = self;
        let is_open = domains.values().any(|passed| passed.is_chosen || passed.is_spelt);
        let written = written.into_iter().filter(|_| is_open).map(|number| vocabulary.name(number).to_owned());
        Reach { domains: Some(domains), written: written.collect(), reshapes_text }
    }
}

/// The names that a hook may pass to a function that activates them. It errs towards too many.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    /// `None` if it may pass anything.
    domains: Option<BTreeMap<usize, Passed>>,
    written: Vec<String>,
    reshapes_text: bool,
}

impl Reach {
    pub(in crate::script) const ANYTHING: Self = Self { domains: None, written: Vec::new(), reshapes_text: true };

    /// The places in `domain`, whose number is `index`. `known` is all the text that the game can
    /// hand to a script.
    pub fn within(&self, index: usize, domain: &Domain, known: &[&str]) -> Vec<usize> {
        let all = 0..domain.names.len();
        let Some(domains) = &self.domains else { return all.collect() };
        let Some(Passed { named, is_chosen, is_spelt }) = domains.get(&index) else { return Vec::new() };
        let texts = || self.written.iter().map(String::as_str).chain(known.iter().copied());
        let mut places = named.clone();
        if *is_chosen || *is_spelt {
            places.extend(texts().filter_map(|text| domain.place(text)));
        }
        if *is_spelt {
            let parts: BTreeSet<String> = texts().chain(NUMERALS).map(caseless).collect();
            places
                .extend(all.filter(|&place| self.reshapes_text || is_made_of(&caseless(&domain.names[place]), &parts)));
        }
        places.into_iter().collect()
    }
}

/// The same whatever `to_upper` and `to_lower` have done to the text, and however it is cut up.
fn caseless(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    text.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase).nfd().collect()
}

fn is_made_of(name: &str, parts: &BTreeSet<String>) -> bool {
    // The lengths of the starts of the name that can be put together.
    let mut made = vec![0];
    for end in (1..=name.len()).filter(|&end| name.is_char_boundary(end)) {
        if made.iter().any(|&start| parts.contains(&name[start..end])) {
            made.push(end);
        }
    }
    made.last() == Some(&name.len())
}
