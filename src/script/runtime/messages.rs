//! The wording of run-time errors that both engines must give alike.

use crate::script::limits::{MAX_ARRAY_ITEMS, MAX_MAP_ITEMS, MAX_STRING_BYTES};
use crate::script::types::Type;

pub(crate) const EMPTY_THROW: &str = "the script threw an error";

pub(crate) fn out_of_bounds(index: i64, length: usize) -> String {
    format!("there is no item {index} in a list of {length}")
}

pub(crate) const BOUNDS_HELP: &str = "items count from 0: test `len()` or `is_empty()` first";

pub(crate) const SAY_ACTS: &str = "a line for the log may not roll dice or change anything";
pub(crate) const SAY_HELP: &str =
    "`sim` skips it, and would play another battle: do that first, and keep the result with `let`";

pub(crate) const TOO_LARGE: &str = "the script built a value that is too large";

pub(crate) fn too_large_help() -> String {
    format!(
        "the limits are {MAX_STRING_BYTES} bytes of text, {MAX_ARRAY_ITEMS} items in arrays and {MAX_MAP_ITEMS} in maps"
    )
}

pub(crate) fn wrong_return(hook: &str, wanted: Type, found: &str) -> String {
    format!("`{hook}` must return {}, but returned {found}", wanted.describe())
}

pub(crate) const OTHER_LIST: &str = "a list with something else in it";

pub(crate) const PASSING_HELP: &str = "pass a number, true or false, a name, `()`, one of the game's things, or a list of those things that are all of one kind";

pub(crate) fn cannot_pass(hook: &str) -> String {
    format!("`{hook}` is given a value that no hook can take")
}

pub(crate) fn cannot_fold(hook: &str, lists: Type) -> String {
    format!("the only list that can be folded through `{hook}` is {}", lists.describe())
}

pub(crate) const BAD_ORDER: &str = "the comparer must return a number, or true or false";
pub(crate) const BAD_SAMENESS: &str = "the comparer must return true or false";

pub(crate) fn needs_numbers(method: &str) -> String {
    format!("`{method}` needs a number for each item")
}

/// The message that Rhai gives when an operation on two integers fails.
pub(crate) fn int_failure(x: i64, y: i64, symbol: char) -> String {
    let what = match symbol {
        '+' => "Addition overflow",
        '-' => "Subtraction overflow",
        '*' => "Multiplication overflow",
        '/' if y == 0 => "Division by zero",
        '/' => "Division overflow",
        _ => "Modulo division by zero or overflow",
    };
    format!("{what}: {x} {symbol} {y}")
}
