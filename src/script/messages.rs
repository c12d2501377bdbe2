//! The wording of run-time errors that both engines must give alike.

pub(super) const EMPTY_THROW: &str = "the script threw an error";

pub(super) fn out_of_bounds(index: i64, length: usize) -> String {
    format!("there is no item {index} in a list of {length}")
}

pub(super) const BOUNDS_HELP: &str = "items count from 0: test `len()` or `is_empty()` first";

pub(super) const SAY_ACTS: &str = "a line for the log may not roll dice or change anything";
pub(super) const SAY_HELP: &str =
    "`sim` skips it, and would play another battle: do that first, and keep the result with `let`";
