//! Keeps a running script within its limits, where Rhai's own checks can be escaped.

use rhai::{Dynamic, EvalContext, FnPtr};

use super::{RhaiResult, rewrite, with_frame};
use crate::script::limits::{MAX_WORK, Metering, Size};
use crate::script::runtime::{Flow, Runtime};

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
        if frame.metering == Metering::Everything { runtime.work(1) } else { Ok(()) }
    });
    status.err().map(|_| Dynamic::UNIT)
}

fn metering() -> Metering {
    with_frame(|frame| frame.metering)
}

/// The reason for a failure is left in the runtime. The error only finds out its position.
fn spend(spend: impl FnOnce(&mut Runtime) -> Flow<()>) -> RhaiResult<()> {
    with_frame(|frame| spend(frame.host.runtime())).map_err(|_| "a limit was reached".into())
}

/// Counts items that a script visits or builds.
pub(super) fn charge(amount: usize) -> RhaiResult<()> {
    let amount = amount.min(MAX_WORK as usize + 1) as i64;
    if metering() == Metering::Off { Ok(()) } else { spend(|runtime| runtime.work(amount)) }
}

/// Counts one use of a value.
pub(super) fn weigh(value: &Dynamic) -> RhaiResult<()> {
    match metering() {
        Metering::Off => Ok(()),
        Metering::Data => spend(|runtime| runtime.weigh(size(value, false))),
        Metering::Everything => charge(size(value, true).total()),
    }
}

/// Counts what a helper returns, which Rhai's own limits bound in a hook that cannot be compiled.
pub(super) fn weigh_result(value: &Dynamic) -> RhaiResult<()> {
    if metering() == Metering::Data { weigh(value) } else { Ok(()) }
}

pub(super) fn refuse_too_large() -> RhaiResult<()> {
    spend(|runtime| Err(runtime.too_large()))
}

/// Counts uses that compiled code has no need to.
pub(super) fn weigh_if_interpreted(value: &Dynamic, uses: usize) -> RhaiResult<()> {
    if metering() == Metering::Everything { charge(size(value, true).total() * uses) } else { Ok(()) }
}

/// Called as a local variable is used. Whatever a script keeps has passed through a variable, so
/// charging for each use bounds its memory.
pub(super) fn before_variable(name: &str, context: &EvalContext<'_, '_, '_, '_, '_, '_>) -> RhaiResult<()> {
    let metering = metering();
    let value = match name {
        _ if metering == Metering::Off => None,
        rewrite::THIS => context.this_ptr().filter(|_| metering == Metering::Data),
        _ if name.starts_with(rewrite::HIDDEN) => None,
        _ => context.scope().get(name),
    };
    let Some(value) = value else { return Ok(()) };
    if value.is_shared() && metering == Metering::Everything {
        with_frame(|frame| frame.captured.push(value.clone()));
    }
    weigh(value)
}

/// Empties the variables that closures captured. A closure can capture itself, and would leak.
pub(super) fn release(captured: Vec<Dynamic>) {
    for mut variable in captured {
        let contents = variable.write_lock::<Dynamic>().map(|mut contents| contents.take());
        drop(contents);
    }
}

/// In a hook that compiles, what closures hold cannot grow, and need not be counted.
pub(in crate::script) fn size(value: &Dynamic, enters_closures: bool) -> Size {
    let mut size = Size::default();
    measure(value, 0, enters_closures, &mut size);
    size
}

fn measure(value: &Dynamic, depth: usize, enters_closures: bool, size: &mut Size) {
    const MAX_DATA_NESTING: usize = 100;
    if depth > MAX_DATA_NESTING {
        size.items = MAX_WORK as usize + 1;
    }
    if size.total() > MAX_WORK as usize || (value.is_shared() && value.is_locked()) {
        return;
    }
    let inner = |value: &Dynamic, size: &mut Size| measure(value, depth + 1, enters_closures, size);
    if let Ok(text) = value.as_immutable_string_ref() {
        size.bytes += text.len();
    } else if let Ok(bytes) = value.as_blob_ref() {
        size.items += bytes.len();
    } else if let Ok(items) = value.as_array_ref() {
        size.items += items.len();
        items.iter().for_each(|item| inner(item, size));
    } else if let Ok(map) = value.as_map_ref() {
        size.entries += map.len();
        for (key, item) in map.iter() {
            size.key_bytes += key.len();
            inner(item, size);
        }
    } else if let Some(closure) = value.read_lock::<FnPtr>().filter(|_| enters_closures) {
        size.items += closure.curry().len();
        closure.curry().iter().for_each(|item| inner(item, size));
    }
}
