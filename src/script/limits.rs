//! What a script may take. Limits count work, never time, so they fall the same everywhere.

use crate::text::count;

/// Loop rounds and calls, in one formula or one action with all that it sets off.
pub(crate) const MAX_STEPS: i64 = 1_000_000;
/// Calls and hooks inside one another.
pub(crate) const MAX_DEPTH: i64 = 64;
/// Operations, plus items and bytes read, in hooks that cannot be compiled. Only those can use
/// closures or build data, which takes time and memory without taking steps.
pub(crate) const MAX_WORK: i64 = 5_000_000;
/// Closures inside one another.
pub(crate) const MAX_CLOSURE_DEPTH: usize = 24;
/// Expressions and blocks inside one another.
pub(crate) const MAX_NESTING: usize = 128;
pub(crate) const MAX_VARIABLES: usize = 200;
pub(crate) const MAX_PARAMS: usize = 12;
pub(crate) const MAX_STRING_BYTES: usize = 50_000;
pub(crate) const MAX_ARRAY_ITEMS: usize = 10_000;
pub(crate) const MAX_MAP_ITEMS: usize = 1_000;
/// Rhai keeps lines and columns in 16 bits.
pub(crate) const MAX_LINES: usize = 60_000;
pub(crate) const MAX_LINE_BYTES: usize = 8_000;

/// The limits in words, for the reference.
pub(crate) fn described() -> Vec<String> {
    let [steps, work] = [MAX_STEPS, MAX_WORK].map(|limit| count(limit.cast_unsigned()));
    let [string, array, map, lines, line] =
        [MAX_STRING_BYTES, MAX_ARRAY_ITEMS, MAX_MAP_ITEMS, MAX_LINES, MAX_LINE_BYTES].map(|limit| count(limit as u64));
    vec![
        format!("**Steps:** {steps} loop rounds and calls, in one formula or one action with all that it sets off."),
        format!("**Depth:** {MAX_DEPTH} calls and hooks inside one another, and {MAX_CLOSURE_DEPTH} closures."),
        format!(
            "**Work:** {work} operations, plus items and bytes read, over the same span, in hooks that cannot be compiled. Only those can build data, so this bounds a script's memory."
        ),
        format!("**One value:** {string} bytes of text, {array} items of arrays, {map} of maps."),
        format!(
            "**One function:** {MAX_PARAMS} parameters, {MAX_VARIABLES} variables, and expressions nested {MAX_NESTING} deep."
        ),
        format!("**One file:** {lines} lines, of {line} bytes each."),
    ]
}
