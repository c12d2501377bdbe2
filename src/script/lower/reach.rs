//! What a hook can bring into play, so that a game need make room only for what it can meet.

use std::collections::BTreeSet;

use crate::script::runtime::vocabulary::Domain;

/// What numbers and truths are spelt with.
const NUMERALS: [&str; 17] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "-", "e", "inf", "nan", "true", "false"];

/// The names that a hook may pass to a function that activates them. It errs towards too many.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    /// By their places in their domain.
    Named(BTreeSet<usize>),
    /// Those, and any that can be put together from these parts and the game's own names.
    Spelt(BTreeSet<usize>, BTreeSet<String>),
    Anything,
}

impl Reach {
    /// `known` is all the text that the game can hand to a script.
    pub fn within(&self, domain: &Domain, known: &[&str]) -> Vec<usize> {
        let (named, parts) = match self {
            Self::Named(named) => return named.iter().copied().collect(),
            Self::Spelt(named, parts) => (named, parts),
            Self::Anything => return (0..domain.names.len()).collect(),
        };
        let parts = parts.iter().map(String::as_str).chain(known.iter().copied()).chain(NUMERALS);
        let parts: BTreeSet<String> = parts.map(caseless).collect();
        let is_reached = |place: &usize| named.contains(place) || is_made_of(&caseless(&domain.names[*place]), &parts);
        (0..domain.names.len()).filter(is_reached).collect()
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
