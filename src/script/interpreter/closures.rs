//! Calls to closures and to functions held as values. Every such call comes through here, so that
//! an error in a closure points at the closure's own file, wherever it was passed.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, FnPtr, Module, NativeCallContext};

use super::{RhaiResult, Scripts, bindings, errors, guard, rewrite, with_frame};
use crate::script::linking::library::FunctionId;
use crate::script::linking::methods::{self, CALL, Passing};

/// A function value, ready to be called.
pub(super) struct Callable<'a> {
    scripts: &'a Scripts,
    context: &'a NativeCallContext<'a>,
    pointer: FnPtr,
    /// `None` for one of the host's or of Rhai's.
    function: Option<FunctionId>,
}

impl<'a> Callable<'a> {
    pub fn new(scripts: &'a Scripts, context: &'a NativeCallContext<'a>, pointer: FnPtr) -> Self {
        Self { scripts, context, function: scripts.function_behind(&pointer), pointer }
    }

    /// `method` is what calls it, for an error.
    pub fn call(&self, method: &str, mut this: Option<&mut Dynamic>, mut args: Vec<Dynamic>) -> RhaiResult<Dynamic> {
        let Some(id) = self.function else { return self.pointer.call_raw(self.context, this, args) };
        let definition = self.scripts.library.definition(id);
        let params = definition.params.len() - definition.captures;
        if !definition.is_closure && !definition.uses_this && args.len() + 1 == params {
            args.splice(..0, this.take().cloned());
        }
        if args.len() != params {
            return Err(methods::wrong_parameters(method, params).into());
        }
        let mut this = this.filter(|_| definition.uses_this);
        if !definition.is_closure {
            let name = rewrite::call_name(id, this.is_some());
            let is_method = this.is_some();
            let mut args: Vec<&mut Dynamic> = this.into_iter().chain(&mut args).collect();
            return self.context.call_native_fn_raw(name, is_method, &mut args);
        }
        let site = self.scripts.library.site(id);
        let outer = with_frame(|frame| std::mem::replace(&mut frame.site, site));
        // The first parameter only tells which closure it is.
        args.insert(0, Dynamic::UNIT);
        let result = self.pointer.call_raw(self.context, this.as_deref_mut(), args).map_err(|error| match *error {
            // The position of these is in the caller's file.
            EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => inner,
            mut other => {
                other.clear_position();
                other.into()
            }
        });
        with_frame(|frame| frame.site = outer);
        let value = errors::leave_function(self.scripts, site, result)?.flatten();
        this.map_or(Ok(()), |this| guard::weigh(this)).map(|()| value)
    }

    /// Calls it for an item of an array, or of a map if there is no `index`.
    pub fn call_for(
        &self,
        method: &str,
        mut args: Vec<Dynamic>,
        item: &mut Dynamic,
        index: Option<usize>,
    ) -> RhaiResult<Dynamic> {
        let index = index.map(|index| Dynamic::from_int(index as i64));
        let Some(definition) = self.function.map(|id| self.scripts.library.definition(id)) else {
            return self.pointer.call_raw(self.context, (method != "zip").then_some(item), args);
        };
        let params = definition.params.len() - definition.captures;
        let is_plain_helper = !definition.is_closure && !definition.uses_this;
        let passing = Passing::choose(method, params.checked_sub(args.len()), is_plain_helper)
            .filter(|passing| !passing.index || index.is_some())
            .ok_or_else(|| methods::wrong_parameters(method, params))?;
        args.extend(passing.item.then(|| item.clone()));
        args.extend(index.filter(|_| passing.index));
        self.call(method, (!passing.item && method != "zip").then_some(item), args)
    }
}

/// Adds what stands in for `call`, and for each method that may be a function in a map.
pub(super) fn register(module: &mut Module, scripts: &Arc<Scripts>) {
    let library = &scripts.library;
    let calls = library.files.iter().enumerate().flat_map(|(file, contents)| {
        contents
            .script
            .calls
            .iter()
            .filter(move |call| call.name == CALL || library.is_member_call(file, call, &scripts.host))
    });
    let signatures: BTreeSet<(&str, usize)> = calls.map(|call| (call.name.as_str(), call.arity)).collect();
    for (name, arity) in signatures {
        // `call` is also written as a function, with one argument fewer.
        for count in (arity + usize::from(name != CALL)).max(1)..=arity + 1 {
            let (scripts, own_name) = (Arc::clone(scripts), name.to_owned());
            let types = vec![TypeId::of::<Dynamic>(); count];
            bindings::add_raw(module, &rewrite::member_name(name), &types, true, move |context, args| {
                call_member(&scripts, context, &own_name, args)
            });
        }
    }
    // Rhai's name for a closure differs from run to run.
    for (name, [before, after]) in
        [("to_string", ["Fn(", ")"]), ("to_debug", ["Fn(", ")"]), ("name", [""; 2]), ("get$name", [""; 2])]
    {
        let scripts = Arc::clone(scripts);
        bindings::add_raw(module, name, &[TypeId::of::<FnPtr>()], false, move |_, args| {
            let name = rewrite::with_written_names(args[0].take().cast::<FnPtr>().fn_name(), &scripts.library);
            Ok(format!("{before}{name}{after}").into())
        });
    }
    bindings::add_raw(module, rewrite::REPLACE, &[TypeId::of::<Dynamic>(); 2], true, |_, args| {
        *args[0] = args[1].take();
        Ok(Dynamic::UNIT)
    });
}

fn call_member(
    scripts: &Scripts,
    context: &NativeCallContext<'_>,
    name: &str,
    args: &mut [&mut Dynamic],
) -> RhaiResult<Dynamic> {
    let pointer = |value: &Dynamic| value.read_lock::<FnPtr>().map(|pointer| pointer.clone());
    let member = args[0].as_map_ref().ok().and_then(|map| pointer(map.get(name)?));
    let (pointer, binds_this, skipped) = match (member, name) {
        (_, CALL) if let Some(own) = pointer(args[0]) => (own, false, 1),
        (_, CALL) => (args.get(1).and_then(|arg| pointer(arg)).ok_or(methods::NOT_CALLABLE)?, true, 2),
        (Some(member), _) => (member, true, 1),
        (None, _) => return context.call_native_fn_raw(name, true, args),
    };
    let values = args[skipped..].iter_mut().map(|arg| arg.take()).collect();
    Callable::new(scripts, context, pointer).call(name, binds_this.then_some(&mut *args[0]), values)
}
