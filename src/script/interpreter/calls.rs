//! What the rewritten text calls, and what Rhai calls back.

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Dynamic, Engine, EvalAltResult, FnPtr, Module, Position};

use super::{Scripts, Trace, bindings, errors, guard, rewrite, with_frame};
use crate::script::limits::MAX_VARIABLES;
use crate::script::syntax::parser::BANNED_WORDS;

/// What a line in the log costs, on top of its bytes.
const LINE_WORK: i64 = 32;

/// Adds the functions that the rewritten text calls.
pub(super) fn register(module: &mut Module, scripts: &Arc<Scripts>) {
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::STEP, &[], false, move |context, _| {
        let stepped = with_frame(|frame| frame.host.runtime().step());
        stepped.map(Dynamic::from).map_err(|_| shared.halt_at(context.call_position()))
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::POINTER, &[TypeId::of::<rhai::ImmutableString>()], false, move |_, args| {
        let name = args[0].to_string();
        shared.pointer(with_frame(|frame| frame.site.file()), &name).unwrap_or_else(|| {
            match name.starts_with(rewrite::PREFIX) || BANNED_WORDS.contains(&name.as_str()) {
                true => Err(EvalAltResult::ErrorFunctionNotFound(name, Position::NONE).into()),
                false => FnPtr::new(name).map(Dynamic::from),
            }
        })
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::GLOBAL, &[TypeId::of::<rhai::ImmutableString>()], false, move |_, args| {
        let name = args[0].to_string();
        shared.variable(&name)?.ok_or_else(|| EvalAltResult::ErrorVariableNotFound(name, Position::NONE).into())
    });
    bindings::add_raw(module, rewrite::CAUGHT, &[TypeId::of::<Dynamic>()], true, |_, args| {
        args[0].as_map_mut().into_iter().for_each(|mut error| errors::forget_boundaries(&mut error));
        Ok(Dynamic::UNIT)
    });
    bindings::add_raw(module, rewrite::BEGIN_LINE, &[], false, |_, _| {
        with_frame(|frame| {
            frame.open_lines += usize::from(frame.host.keeps_log());
            Ok(frame.host.keeps_log().into())
        })
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::END_LINE, &[TypeId::of::<Dynamic>()], false, move |context, args| {
        let line = match args[0].is_string() {
            true => args[0].to_string(),
            false => context.call_native_fn::<rhai::ImmutableString>("to_string", (args[0].take(),))?.into(),
        };
        let written = with_frame(|frame| {
            frame.open_lines = frame.open_lines.saturating_sub(1);
            frame.host.runtime().work(line.len() as i64 + LINE_WORK).map(|()| frame.host.say(line))
        });
        written.map(|()| Dynamic::TRUE).map_err(|_| shared.halt_at(context.call_position()))
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::SHOW, &[TypeId::of::<Dynamic>(); 2], false, move |context, args| {
        let step = || Some(Trace::Variable { name: args[0].to_string(), value: shared.shown(args[1]) });
        shared.trace(|file| shared.site(file, context.call_position()), step);
        Ok(Dynamic::UNIT)
    });
    for id in scripts.library.named_functions() {
        let definition = scripts.library.definition(id);
        for as_method in [false, true].into_iter().filter(|&as_method| !as_method || definition.uses_this) {
            let types = vec![TypeId::of::<Dynamic>(); definition.params.len() + usize::from(as_method)];
            let scripts = Arc::clone(scripts);
            bindings::add_raw(module, &rewrite::call_name(id, as_method), &types, as_method, move |context, args| {
                with_frame(|frame| frame.host.runtime().enter())
                    .map_err(|_| scripts.halt_at(context.call_position()))?;
                let (this, args) = args.split_at_mut(usize::from(as_method));
                // `this` is no variable, so its uses are charged for in advance.
                this.iter().try_for_each(|this| {
                    guard::weigh(this).and(guard::weigh_if_interpreted(this, MAX_VARIABLES - 1))
                })?;
                let args = args.iter_mut().map(|arg| arg.take()).collect();
                let outer = with_frame(|frame| {
                    let (outer, position) = (frame.caller, context.call_position());
                    if scripts.library.is_built_in(id.file) {
                        let site =
                            if position.is_none() { frame.site } else { scripts.site(frame.site.file(), position) };
                        let site = scripts.library.blamed(site, outer);
                        frame.caller = Some(site).filter(|site| !scripts.library.is_built_in(site.file()));
                    }
                    outer
                });
                let result = scripts.call(context.engine(), id, this.first_mut().map(|this| &mut **this), args);
                with_frame(|frame| {
                    frame.caller = outer;
                    frame.host.runtime().leave();
                });
                result.and_then(|value| guard::weigh_result(&value).map(|()| value))
            });
        }
    }
}

#[expect(deprecated, reason = "marked as volatile, and the version of Rhai is pinned")]
pub(super) fn register_callbacks(engine: &mut Engine, scripts: &Arc<Scripts>) {
    let scripts = Arc::clone(scripts);
    engine.on_progress(|_| guard::before_operation());
    engine.on_var(move |name, index, context| match index {
        // Rhai marks what it is given here as constant, through and through, and that mark would
        // follow the value into parameters and loop variables. It does not reach into a shared cell.
        0 if !context.scope().contains(name) => Ok(scripts.variable(name)?.map(Dynamic::into_shared)),
        _ => guard::before_variable(name, &context).map(|()| None),
    });
    engine.on_def_var(|_, _, context| {
        context.this_ptr().map_or(Ok(()), |this| guard::weigh_if_interpreted(this, 1)).map(|()| true)
    });
}
