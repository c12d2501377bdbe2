//! Keeps a running script within its limits, where Rhai's own checks can be escaped.

use rhai::{Dynamic, EvalContext, FnPtr};

use super::{RhaiResult, halted, with_frame};
use crate::script::limits::MAX_WORK;

/// The interpreter stops with an error when less stack than this is left.
const STACK_RESERVE: usize = 256 << 10;

/// Called before every operation. A failure ends the script for good: neither `try` nor a
/// callback that swallows errors gets past it.
pub(super) fn before_operation() -> Option<Dynamic> {
    let status = with_frame(|frame| {
        let runtime = frame.host.runtime();
        runtime.status()?;
        if stacker::remaining_stack().is_some_and(|left| left < STACK_RESERVE) {
            return Err(runtime.too_deep());
        }
        if frame.metered { runtime.work(1) } else { Ok(()) }
    });
    status.err().map(|_| Dynamic::UNIT)
}

/// Counts data that a script reads or builds.
pub(super) fn charge(size: usize) -> RhaiResult<()> {
    let size = size.min(MAX_WORK as usize + 1) as i64;
    with_frame(|frame| if frame.metered { frame.host.runtime().work(size) } else { Ok(()) }).map_err(|_| halted())
}

/// Called as a local variable is used. Whatever a script keeps has passed through a variable, so
/// charging for each use bounds its memory.
pub(super) fn before_variable(name: &str, context: &EvalContext<'_, '_, '_, '_, '_, '_>) -> RhaiResult<()> {
    if !with_frame(|frame| frame.metered) {
        return Ok(());
    }
    let Some(value) = context.scope().get(name) else { return Ok(()) };
    if value.is_shared() {
        with_frame(|frame| frame.captured.push(value.clone()));
    }
    charge(size(value))
}

/// Empties the variables that closures captured. A closure can capture itself, and would leak.
pub(super) fn release(captured: Vec<Dynamic>) {
    for mut variable in captured {
        let contents = variable.write_lock::<Dynamic>().map(|mut contents| contents.take());
        drop(contents);
    }
}

/// The items and bytes in a value, with the keys of maps and what closures captured.
pub(super) fn size(value: &Dynamic) -> usize {
    let mut total = 0;
    measure(value, 0, &mut total);
    total
}

fn measure(value: &Dynamic, depth: usize, total: &mut usize) {
    const MAX_DATA_NESTING: usize = 100;
    if depth > MAX_DATA_NESTING {
        *total = MAX_WORK as usize + 1;
    }
    if *total > MAX_WORK as usize || value.is_locked() {
        return;
    }
    let inner = |value: &Dynamic, total: &mut usize| {
        *total += 1;
        measure(value, depth + 1, total);
    };
    if let Ok(text) = value.as_immutable_string_ref() {
        *total += text.len();
    } else if let Ok(bytes) = value.as_blob_ref() {
        *total += bytes.len();
    } else if let Ok(items) = value.as_array_ref() {
        items.iter().for_each(|item| inner(item, total));
    } else if let Ok(map) = value.as_map_ref() {
        for (key, item) in map.iter() {
            *total += key.len();
            inner(item, total);
        }
    } else if let Some(closure) = value.read_lock::<FnPtr>() {
        closure.curry().iter().for_each(|item| inner(item, total));
    }
}
