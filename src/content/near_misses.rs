//! Names that bring something new into being, where a misspelling was more likely meant.

use super::Content;
use super::node::Name;
use crate::diagnostic::Problems;
use crate::text::name_key;

/// Comparing every pair is not worth it in a generated pack.
const MAX_NAMES: usize = 300;

/// One slip apart, but not in the first letter or a digit, which tell real names apart.
fn is_slip(a: &Name, b: &Name) -> bool {
    let [a, b] = [a, b].map(|name| name_key(&name.value));
    let is_wordlike = |name: &str| name.chars().count() >= 4 && !name.contains(|c: char| c.is_ascii_digit());
    is_wordlike(&a) && is_wordlike(&b) && a.chars().next() == b.chars().next() && strsim::osa_distance(&a, &b) == 1
}

impl Content {
    pub(super) fn warn_of_near_misses(&self, problems: &mut Problems) {
        let mut warn = |name: &Name, what: &str, others: &[&Name]| {
            if let Some(near) = others.iter().filter(|_| others.len() <= MAX_NAMES).find(|other| is_slip(name, other)) {
                let error = name.span.error(format!("`{}` makes a new {what}", name.value));
                problems.warn(error.help(format!("did you mean `{}`?", near.value)));
            }
        };
        // A type that both attacks and is attacked is surely meant.
        let types: Vec<&Name> = self.types.iter().map(|(name, _)| name).collect();
        for (place, (name, row)) in self.types.iter().enumerate().take(MAX_NAMES) {
            if row.is_empty() || self.types.iter().all(|(_, other)| other.get(&name.value).is_none()) {
                warn(name, "type", &types[..place]);
            }
        }
        let scripted =
            || self.scripts.iter().filter(|script| script.folder == Some("moves")).map(|script| &script.name);
        let places: Vec<usize> = scripted().filter_map(|name| self.moves.place(&name.value)).collect();
        let plain: Vec<&Name> = self
            .moves
            .iter()
            .enumerate()
            .filter(|(place, _)| !places.contains(place))
            .map(|(_, (name, _))| name)
            .collect();
        for name in scripted().filter(|name| self.moves.get(&name.value).is_some_and(|row| row.is_empty())) {
            warn(name, "move", &plain);
        }
    }
}
