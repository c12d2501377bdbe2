//! What a script works out, step by step, for `explain`.

use rhai::Dynamic;

use super::{Handle, Scripts, bindings, with_frame};
use crate::script::api::{Body, Form, Function, Type};
use crate::script::runtime::Site;

#[derive(Clone, Debug)]
pub(crate) enum Trace {
    /// A script's function starts.
    Enter {
        name: String,
        args: Vec<String>,
    },
    /// It ends, with a value unless that is nothing.
    Leave(Option<String>),
    Variable {
        name: String,
        value: String,
    },
    /// A property of `owner` is read. A param has no owner.
    Read {
        owner: Option<String>,
        name: String,
        value: String,
    },
    /// A function of the game's has given a value.
    Call {
        name: String,
        args: Vec<String>,
        value: String,
    },
}

impl Scripts {
    /// Hands a step to the game, if it wants them now.
    pub(super) fn trace(&self, site: impl FnOnce(usize) -> Site, step: impl FnOnce() -> Option<Trace>) {
        if self.traces
            && let Some(file) =
                with_frame(|frame| (frame.open_lines == 0 && frame.host.is_tracing()).then(|| frame.site.file()))
            && let Some(step) = step()
        {
            with_frame(|frame| frame.host.trace(site(file), step));
        }
    }

    /// A value as a designer would write it: a unit by its name, and a number without noise.
    pub(super) fn shown(&self, value: &Dynamic) -> String {
        if let Some(handle) = value.read_lock::<Handle>() {
            return self.name_of(*handle);
        }
        if let Ok(items) = value.as_array_ref() {
            return format!("[{}]", items.iter().map(|item| self.shown(item)).collect::<Vec<_>>().join(", "));
        }
        if value.as_immutable_string_ref().is_ok_and(|text| text.is_empty()) {
            return "\"\"".to_owned();
        }
        value.as_float().map_or_else(|_| value.to_string(), |number| crate::text::number(number, 9))
    }

    pub(super) fn name_of(&self, handle: Handle) -> String {
        let getter = self.host.named(Form::Getter, "name").find(|getter| getter.belongs_to(handle.kind));
        let name = getter.and_then(|getter| {
            with_frame(|frame| bindings::call(frame.host, getter, &[&mut Dynamic::from(handle)])).ok()
        });
        name.map_or_else(|| handle.kind.noun.to_owned(), |name| name.to_string())
    }

    /// The step that a call to the host is, unless it is only maths or gives nothing of interest.
    pub(super) fn step_of(&self, function: &Function, args: &[&mut Dynamic], value: &Dynamic) -> Option<Trace> {
        if matches!(function.body, Body::Builtin { .. })
            || !matches!(function.returns, Type::Float | Type::Int | Type::Bool)
        {
            return None;
        }
        let (name, value) = (function.name.clone(), self.shown(value));
        let mut args: Vec<String> = args.iter().map(|arg| self.shown(arg)).collect();
        Some(match function.form {
            Form::Getter => {
                Trace::Read { owner: args.pop().filter(|_| !matches!(function.body, Body::Constant(_))), name, value }
            }
            _ => Trace::Call { name, args, value },
        })
    }
}
