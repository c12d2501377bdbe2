//! Runs one line of Rhai for compiled code: a rare operation, or one that is bound to fail, so that
//! its result or its error is the interpreter's own.

use std::sync::Arc;

use rhai::{Array, Dynamic, Map, Scope};

use super::{Handle, Host, Interpreter, errors, rewrite};
use crate::script::limits::Metering;
use crate::script::runtime::heap::{Slot, tag};
use crate::script::runtime::{Flow, Runtime};
use crate::script::site::Site;

impl Interpreter {
    /// `line` is a name in which `$0`, `$1` and so on stand for the items of the array `operands`.
    /// Gives an array of the line's value, and of what has become of `$0`.
    pub fn borrow(&self, host: &mut dyn Host, line: u64, operands: u64) -> Flow<u64> {
        let runtime = host.runtime();
        let variable = |place: usize| format!("{}{place}", rewrite::HIDDEN);
        let mut scope = Scope::new();
        for (place, slot) in runtime.heap.slots(operands).enumerate() {
            scope.push_dynamic(variable(place), from_heap(runtime, slot));
        }
        if !runtime.borrowed.contains_key(&line) {
            let tree = self.counted.compile(runtime.text_of(line).replace('$', rewrite::HIDDEN));
            let tree = tree.map_err(|error| runtime.fail(error.to_string()))?;
            runtime.borrowed.insert(line, Arc::new(tree));
        }
        let (tree, nowhere) = (Arc::clone(&runtime.borrowed[&line]), Site::new(0, 0));
        let result = self.in_frame(host, nowhere, Metering::Data, || {
            errors::leave_function(&self.scripts, nowhere, self.counted.eval_ast_with_scope(&mut scope, &tree))
        });
        let runtime = host.runtime();
        let value = result.inspect_err(|_| runtime.forget_site())?;
        let first = scope.remove::<Dynamic>(&variable(0)).unwrap_or_default();
        Ok(to_heap(runtime, &Dynamic::from_array(vec![value, first]))?.word)
    }
}

pub(super) fn from_heap(runtime: &Runtime, slot: Slot) -> Dynamic {
    let Slot { word, .. } = slot;
    match slot.family() {
        tag::BOOL => (word != 0).into(),
        tag::INT => word.cast_signed().into(),
        tag::FLOAT => f64::from_bits(word).into(),
        tag::CHAR => char::from_u32(word as u32).unwrap_or_default().into(),
        tag::TEXT => runtime.text_of(word).into(),
        tag::ARRAY => runtime.heap.slots(word).map(|item| from_heap(runtime, item)).collect::<Array>().into(),
        tag::MAP => {
            let entry = |entry: Slot| (runtime.text_of(entry.key()).into(), from_heap(runtime, entry));
            runtime.heap.slots(word).map(entry).collect::<Map>().into()
        }
        tag::HANDLE => {
            let kind = runtime.vocabulary.kinds[((slot.tag & tag::MASK) >> tag::BITS) as usize];
            Dynamic::from(Handle { kind, word })
        }
        // A closure is only ever passed to a line that fails, which needs no more than its type.
        tag::CLOSURE => rhai::FnPtr::new("closure").map(Dynamic::from).unwrap_or_default(),
        _ => Dynamic::UNIT,
    }
}

pub(super) fn to_heap(runtime: &mut Runtime, value: &Dynamic) -> Flow<Slot> {
    let mut slots = Vec::new();
    let (tag, word) = match value {
        _ if let Ok(truth) = value.as_bool() => (tag::BOOL, truth.into()),
        _ if let Ok(int) = value.as_int() => (tag::INT, int.cast_unsigned()),
        _ if let Ok(float) = value.as_float() => (tag::FLOAT, float.to_bits()),
        _ if let Ok(character) = value.as_char() => (tag::CHAR, character.into()),
        _ if let Ok(text) = value.as_immutable_string_ref() => (tag::TEXT, runtime.make_text(&text)?),
        _ if let Ok(items) = value.as_array_ref() => {
            for item in items.iter() {
                slots.push(to_heap(runtime, item)?);
            }
            (tag::ARRAY, runtime.new_list(slots.len(), |_, index| slots[index])?)
        }
        _ if let Ok(map) = value.as_map_ref() => {
            for (key, item) in map.iter() {
                slots.push(to_heap(runtime, item)?.with_key(runtime.make_text(key)?));
            }
            (tag::MAP, runtime.new_list(slots.len(), |_, index| slots[index])?)
        }
        _ if let Some(handle) = value.read_lock::<Handle>() => {
            let kind = runtime.vocabulary.kinds.get_index_of(&handle.kind).unwrap_or_default();
            (tag::HANDLE | (kind as u64) << tag::BITS, handle.word)
        }
        _ => return Ok(Slot::UNIT),
    };
    Ok(Slot { tag, word })
}
