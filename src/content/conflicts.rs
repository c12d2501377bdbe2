//! Two mods that know nothing of each other, and set the same thing.

use super::Pack;
use super::node::{Node, Value};
use super::table::{Field, Layer};
use crate::diagnostic::{Problems, Span};
use crate::text::same_name;

/// Whether only the load order says which of two packs should win. The first pack is the game
/// itself, which every mod is there to change.
pub(crate) fn are_unrelated(packs: &[Pack], earlier: usize, later: usize) -> bool {
    earlier > 0 && earlier != later && !packs[later].builds_on.contains(&earlier)
}

/// Warns if one unrelated mod has replaced what another defines. Each comes with its pack.
pub(crate) fn warn(packs: &[Pack], what: &str, old: (usize, &Span), new: (usize, &Span), problems: &mut Problems) {
    if are_unrelated(packs, old.0, new.0) {
        let (loser, winner) = (&packs[old.0].name, &packs[new.0].name);
        let error =
            new.1.error(format!("`{loser}` and `{winner}` both set {what}, and `{winner}` wins by loading later"));
        problems.warn(
            error
                .also(old.1, "this is replaced")
                .help(format!("if that is meant, add `{loser}` to the `requires` of `{winner}`")),
        );
    }
}

/// The same for a value, unless both mods give the same one.
pub(super) fn warn_of_field(packs: &[Pack], prefix: &str, old: &Field, new: &Field, problems: &mut Problems) {
    let layers: [Layer; 2] = [old.layer, new.layer];
    if let [Some(earlier), Some(later)] = layers
        && !is_same(&old.node, &new.node)
    {
        warn(
            packs,
            &format!("`{prefix}{}`", old.key.value),
            (earlier, &old.node.span),
            (later, &new.node.span),
            problems,
        );
    }
}

fn is_same(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Number(a), Value::Number(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => same_name(a, b),
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        _ => a.span.text() == b.span.text(),
    }
}
