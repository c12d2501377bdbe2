//! What a script may take. Limits count work, never time, so they fall the same everywhere.

use crate::text::count;

/// Loop rounds and calls, in one formula or one action with all that it sets off.
pub(crate) const MAX_STEPS: i64 = 1_000_000;
/// Calls and hooks inside one another.
pub(crate) const MAX_DEPTH: i64 = 64;
/// What a hook that uses data may read, over the same span. See [`Metering`].
pub(crate) const MAX_WORK: i64 = 5_000_000;
/// Closures inside one another, in a hook that cannot be compiled. In any other, they cannot recur.
pub(crate) const MAX_CLOSURE_DEPTH: usize = 24;
/// Expressions and blocks inside one another.
pub(crate) const MAX_NESTING: usize = 128;
pub(crate) const MAX_VARIABLES: usize = 200;
pub(crate) const MAX_PARAMS: usize = 12;
pub(crate) const MAX_STRING_BYTES: usize = 50_000;
pub(crate) const MAX_ARRAY_ITEMS: usize = 10_000;
pub(crate) const MAX_MAP_ITEMS: usize = 1_000;
/// A last guard, far past what the limit on work lets a script keep.
pub(crate) const MAX_HEAP_WORDS: usize = 1 << 25;
/// The names in a file, times the functions and closures before each. Parsing takes time for each.
pub(crate) const MAX_NAME_COMPARISONS: u64 = 1_000_000_000;
/// Rhai keeps lines and columns in 16 bits.
pub(crate) const MAX_LINES: usize = 60_000;
pub(crate) const MAX_LINE_BYTES: usize = 8_000;

/// What counts as a hook's work. It follows from the hook alone, and never from the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Metering {
    /// Nothing: the hook can build no data, so its steps bound its time.
    Off,
    /// The [`Size`] of a variable at each use, and the items that a closure is called for.
    Data,
    /// That, and every operation of the interpreter, which alone can run the hook.
    Everything,
}

/// All that a value holds, however deep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub items: usize,
    pub entries: usize,
    pub bytes: usize,
    pub key_bytes: usize,
}

impl Size {
    pub fn total(self) -> usize {
        self.items + self.entries + self.bytes + self.key_bytes
    }

    pub fn is_allowed(self) -> bool {
        self.items <= MAX_ARRAY_ITEMS && self.entries <= MAX_MAP_ITEMS && self.bytes <= MAX_STRING_BYTES
    }
}

/// The limits in words, for the reference.
pub(crate) fn described() -> Vec<String> {
    let [steps, work] = [MAX_STEPS, MAX_WORK].map(|limit| count(limit.cast_unsigned()));
    let [string, array, map, lines, line] =
        [MAX_STRING_BYTES, MAX_ARRAY_ITEMS, MAX_MAP_ITEMS, MAX_LINES, MAX_LINE_BYTES].map(|limit| count(limit as u64));
    vec![
        format!("**Steps:** {steps} loop rounds and calls, in one formula or one action with all that it sets off."),
        format!(
            "**Depth:** {MAX_DEPTH} calls and hooks inside one another, and {MAX_CLOSURE_DEPTH} closures in a hook that cannot be compiled."
        ),
        format!(
            "**Work:** {work} over the same span, in hooks that use closures or maps or build arrays or text. Each use of a variable or a constant costs the items and bytes in it, as does a helper's result, and a method that takes a closure costs its items and its comparisons. This bounds a script's memory. A hook that cannot be compiled also pays 1 for each operation."
        ),
        format!("**One value:** {string} bytes of text, {array} items of arrays, {map} of maps."),
        format!(
            "**One function:** {MAX_PARAMS} parameters, {MAX_VARIABLES} variables, and expressions nested {MAX_NESTING} deep."
        ),
        format!("**One file:** {lines} lines, of {line} bytes each."),
    ]
}

/// Runs something that recurses over a script, whatever the stack of the calling thread.
pub(super) fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(6 << 20, 32 << 20, run)
}
