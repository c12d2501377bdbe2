//! Calls to and from the packs' own hooks. Their arguments cross in the heap, as compiled code's do.

use rhai::Dynamic;

use super::borrowed::{from_heap, to_heap};
use super::{Handle, Host, Interpreter, bindings};
use crate::script::host::own::{OwnHooks, Signature};
use crate::script::limits::Metering;
use crate::script::linking::entry::Entry;
use crate::script::runtime::heap::{Slot, tag};
use crate::script::runtime::{Flow, Runtime};
use crate::script::types::{Args, Type};

/// Does an `emit` or a `fold`, through the game's `code`.
pub(super) fn call(
    host: &mut dyn Host,
    own: &OwnHooks,
    code: usize,
    is_fold: bool,
    args: &[&mut Dynamic],
) -> Flow<Dynamic> {
    let runtime = host.runtime();
    let mark = runtime.heap.top;
    let receiver = args[0].read_lock::<Handle>().map_or(0, |handle| handle.word);
    let hook = own.find(&args[1].to_string()).map_err(|(message, help)| runtime.fail_with(message, help))?;
    let slots = args[2..].iter().map(|arg| passed(runtime, arg)).collect::<Flow<Vec<Slot>>>()?;
    let array = runtime.new_list(slots.len(), |_, index| slots[index])?;
    let word = host.run(code, [receiver, hook as u64, array, is_fold.into()]);
    let runtime = host.runtime();
    runtime.status()?;
    let folds =
        slots.first().filter(|_| is_fold).and_then(|&first| own.folded(runtime.passed_type(first, own.receiver)?));
    let value = folds.map_or(Dynamic::UNIT, |folds| folded(runtime, word, folds));
    runtime.heap.top = mark;
    Ok(value)
}

/// What no hook can take becomes a closure, which the call then refuses.
fn passed(runtime: &mut Runtime, value: &Dynamic) -> Flow<Slot> {
    let is_flat = value.as_array_ref().map_or(!value.is_map(), |items| items.iter().all(Dynamic::is::<Handle>));
    let slot = if is_flat { to_heap(runtime, value)? } else { Slot::UNIT };
    Ok(if slot.tag == tag::UNIT && !value.is_unit() { Slot { tag: tag::CLOSURE, word: 0 } } else { slot })
}

fn folded(runtime: &Runtime, word: u64, folds: Type) -> Dynamic {
    match folds {
        Type::List(_) => from_heap(runtime, Slot { tag: tag::ARRAY, word }),
        _ => bindings::from_word(runtime, word, folds),
    }
}

impl Interpreter {
    /// Runs an own hook, on the same words as its compiled code takes.
    pub fn run_own(
        &self,
        host: &mut dyn Host,
        entry: &Entry,
        metering: Metering,
        signature: &Signature,
        [this, receiver, array, value]: Args,
    ) -> Flow<u64> {
        let runtime = host.runtime();
        let kinds = entry.this.into_iter().chain(self.scripts.host.own.as_ref().map(|own| own.receiver));
        let mut args: Vec<Dynamic> =
            kinds.zip([this, receiver]).map(|(kind, word)| Dynamic::from(Handle { kind, word })).collect();
        args.extend(signature.folds.map(|folds| folded(runtime, value, folds)));
        let passed = runtime.heap.slots(array).skip(usize::from(signature.folds.is_some()));
        args.extend(passed.map(|slot| from_heap(runtime, slot)));
        let value = self.run_with(host, entry, metering, args)?;
        self.result(host.runtime(), entry, &value, signature.folds.unwrap_or(Type::Nothing))
    }
}
