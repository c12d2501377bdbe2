//! What a script works out, step by step, for `explain`.

use rhai::Dynamic;

use super::{Handle, Scripts, bindings, with_frame};
use crate::script::host::functions::{Body, Form, Function};
use crate::script::site::Site;
use crate::script::types::Type;
use crate::text::number;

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
    /// A function has rounded a number that lies a hair from `nearly`, which would have given another value.
    CloseRounding {
        name: String,
        args: Vec<String>,
        value: String,
        nearly: String,
    },
}

/// Enough to hide the noise of floats.
const DECIMALS: usize = 9;

fn without_noise(value: f64) -> f64 {
    number(value, DECIMALS).parse().unwrap_or(value)
}

impl Trace {
    /// A number without noise, unless it would then pass for a whole or a half that it is not:
    /// those are where rounding turns.
    pub fn number(value: f64) -> String {
        let tidy = without_noise(value);
        if tidy != value && (tidy * 2.0).fract() == 0.0 { format!("{value:?}") } else { number(value, DECIMALS) }
    }
}

/// The step that a call to a maths function is, if it rounds and noise has decided which way.
fn close_rounding(name: &str, args: &[&mut Dynamic]) -> Option<Trace> {
    let decimals = args.get(1).and_then(|arg| arg.as_float().or_else(|_| arg.as_int().map(|int| int as f64)).ok());
    let round: fn(f64) -> f64 = match name {
        "floor" => f64::floor,
        "ceiling" | "ceil" => f64::ceil,
        "round" => f64::round,
        "int" | "to_int" => f64::trunc,
        _ => return None,
    };
    let (given, scale) = (args.first()?.as_float().ok()?, libm::pow(10.0, decimals.unwrap_or_default()));
    let (tidy, tidy_scaled) = (without_noise(given), without_noise(given * scale));
    let value = round(given * scale) / scale;
    (value.is_finite() && value != round(tidy_scaled) / scale).then(|| Trace::CloseRounding {
        name: name.to_owned(),
        args: [format!("{given:?}")].into_iter().chain(decimals.map(Trace::number)).collect(),
        value: Trace::number(value),
        nearly: number(tidy, DECIMALS),
    })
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
        if let Ok(map) = value.as_map_ref() {
            let entries: Vec<String> = map.iter().map(|(key, item)| format!("{key}: {}", self.shown(item))).collect();
            return format!("#{{{}}}", entries.join(", "));
        }
        if let Some(pointer) = value.read_lock::<rhai::FnPtr>() {
            return super::with_written_names(pointer.fn_name(), &self.library);
        }
        if value.as_immutable_string_ref().is_ok_and(|text| text.is_empty()) {
            return "\"\"".to_owned();
        }
        value.as_float().map_or_else(|_| super::with_written_names(&value.to_string(), &self.library), Trace::number)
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
        if matches!(function.body, Body::Builtin { .. }) {
            return close_rounding(&function.name, args);
        }
        let is_shown = match function.returns {
            Type::Float | Type::Int | Type::Bool | Type::Maybe(_) | Type::Datum | Type::Any => true,
            // A thing is already shown by its name.
            Type::Name => function.name != "name",
            _ => false,
        };
        if !is_shown {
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
