//! Sorting with a script's comparer. Rhai's own swallows the comparer's errors, and silently
//! leaves the order alone when it returns a float.

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::{RhaiResult, guard};

pub(super) fn register(engine: &mut Engine) {
    for name in ["sort", "sort_by"] {
        engine.register_fn(
            name,
            |context: NativeCallContext<'_>, array: &mut Array, comparer: FnPtr| -> RhaiResult<()> {
                *array = sorted(&context, array, &comparer)?;
                Ok(())
            },
        );
    }
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext<'_>, array: Array, comparer: FnPtr| {
            sorted(&context, &array, &comparer)
        });
    }
    engine.register_fn(
        "dedup",
        |context: NativeCallContext<'_>, array: &mut Array, is_same: FnPtr| -> RhaiResult<()> {
            let mut kept = Array::new();
            for item in array.iter() {
                let repeats = kept.last().map(|last| compare(&context, &is_same, last, item)).transpose()?;
                if !repeats
                    .map_or(Ok(false), |repeats| repeats.as_bool())
                    .map_err(|_| "the comparer must return true or false")?
                {
                    kept.push(item.clone());
                }
            }
            *array = kept;
            Ok(())
        },
    );
}

fn compare(context: &NativeCallContext<'_>, comparer: &FnPtr, a: &Dynamic, b: &Dynamic) -> RhaiResult<Dynamic> {
    guard::charge(guard::size(a) + guard::size(b))?;
    comparer.call_raw(context, None, [a.clone(), b.clone()])
}

/// A stable merge sort. The standard library's cannot stop at an error, and may panic on a
/// comparer that contradicts itself.
fn sorted(context: &NativeCallContext<'_>, items: &[Dynamic], comparer: &FnPtr) -> RhaiResult<Array> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (early, late) = items.split_at(items.len() / 2);
    let mut early = sorted(context, early, comparer)?.into_iter().peekable();
    let mut late = sorted(context, late, comparer)?.into_iter().peekable();
    let mut merged = Array::new();
    while let Some((first, second)) = early.peek().zip(late.peek()) {
        let order = compare(context, comparer, second, first)?;
        let overtakes = order
            .as_bool()
            .or_else(|_| order.as_int().map(|order| order < 0))
            .or_else(|_| order.as_float().map(|order| order < 0.0));
        let overtakes = overtakes.map_err(|_| "the comparer must return a number, or true or false")?;
        merged.extend(if overtakes { late.next() } else { early.next() });
    }
    merged.extend(early.chain(late));
    Ok(merged)
}
