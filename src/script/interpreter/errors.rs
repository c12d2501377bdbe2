//! Turns Rhai's errors into faults that point at the user's text.

use rhai::{Dynamic, EvalAltResult, Position};

use super::{RhaiResult, Scripts, halted, with_frame};
use crate::diagnostic::Error;
use crate::script::limits::MAX_CLOSURE_DEPTH;
use crate::script::linking::library::Library;
use crate::script::runtime::{Fault, messages};
use crate::script::site::Site;

/// Marks the layer of an error that says which function it came out of.
const BOUNDARY: &str = "tw__boundary";

/// Passes on the result of the function at `site`. The script's own errors stay catchable;
/// reaching a limit ends it.
pub(super) fn leave_function(scripts: &Scripts, site: Site, result: RhaiResult<Dynamic>) -> RhaiResult<Dynamic> {
    with_frame(|frame| {
        let (caller, runtime) = (frame.caller, frame.host.runtime());
        let mut blamed = scripts.library.blamed(site, caller);
        if let Err(error) = &result
            && (runtime.status().is_err() || error.unwrap_inner().is_system_exception())
        {
            let fault = fault(scripts, site, error);
            blamed = scripts.library.blamed(fault.site.unwrap_or(site), caller);
            runtime.raise(Fault { site: Some(blamed), ..fault });
        }
        runtime.status().map_err(|_| runtime.locate(blamed))
    })
    .map_err(|_| halted())?;
    result.map_err(|error| {
        EvalAltResult::ErrorInFunctionCall(BOUNDARY.into(), site.0.to_string(), error, Position::NONE).into()
    })
}

/// Takes what [`leave_function`] added out of the map that `catch` makes of an error.
pub(super) fn forget_boundaries(error: &mut rhai::Map) {
    if error.get("function").is_some_and(|function| function.to_string() == BOUNDARY) {
        error.retain(|key, _| !matches!(key.as_str(), "function" | "source"));
        if let Some(message) = error.get_mut("message") {
            *message = message.to_string().split(" @ '").next().unwrap_or_default().into();
        }
    }
}

/// The fault for an error that came out of the function at `site`.
pub(super) fn fault(scripts: &Scripts, mut site: Site, mut error: &EvalAltResult) -> Fault {
    let mut caller = None;
    loop {
        if !error.position().is_none() {
            site = scripts.site(site.file(), error.position());
        }
        let EvalAltResult::ErrorInFunctionCall(name, function, inner, _) = error else { break };
        if name == BOUNDARY {
            caller = Some(site).filter(|site| !scripts.library.is_built_in(site.file())).or(caller);
            site = function.parse().map_or(site, Site);
        }
        error = inner;
    }
    let (message, help) = match error {
        EvalAltResult::ErrorRuntime(value, _) if value.is_unit() => (messages::EMPTY_THROW.to_owned(), None),
        EvalAltResult::ErrorRuntime(value, _) => (value.to_string(), None),
        EvalAltResult::ErrorArithmetic(message, _) => (message.clone(), None),
        EvalAltResult::ErrorArrayBounds(length, index, _) => {
            (messages::out_of_bounds(*index, *length), Some(messages::BOUNDS_HELP.to_owned()))
        }
        EvalAltResult::ErrorStackOverflow(_) => (
            format!("closures are nested more than {MAX_CLOSURE_DEPTH} deep"),
            Some("look for a closure that calls itself".to_owned()),
        ),
        EvalAltResult::ErrorDataTooLarge(..) => (messages::TOO_LARGE.to_owned(), Some(messages::too_large_help())),
        // Rhai would name the type of a captured variable's cell, and not of its value.
        EvalAltResult::ErrorMismatchDataType(wanted, ..) if wanted == "bool" => {
            ("this must be true or false".to_owned(), Some("compare it, as in `x > 0` or `x != ()`".to_owned()))
        }
        EvalAltResult::ErrorDataRace(..) => (
            "a closure cannot use a variable while that is being changed".to_owned(),
            Some("copy the variable with `let`, and use the copy in the closure".to_owned()),
        ),
        other => {
            let text = other.to_string();
            explained(other, text.rsplit_once(" (line ").map_or(text.as_str(), |(message, _)| message))
        }
    };
    Fault { message, help, site: Some(scripts.library.blamed(site, caller)) }
}

/// Rhai's message, in plainer words or with a fix if it is about `()`.
fn explained(error: &EvalAltResult, message: &str) -> (String, Option<String>) {
    let is_about_nothing = ["'()'", "((), ", ", ()", "(())", ": () "].iter().any(|sign| message.contains(sign));
    let help = "`find`, `min_by`, `pop` and a missing key give `()`: test for it with `== ()`, or use `??` or `?.`";
    let message = match (error, message.split('\'').nth(1)) {
        (EvalAltResult::ErrorDotExpr(..), Some(name)) if message.contains("type '()'") => {
            format!("this is `()`, which has no `{name}`")
        }
        _ => message.to_owned(),
    };
    (message, is_about_nothing.then(|| help.to_owned()))
}

impl Fault {
    pub fn into_error(self, library: &Library) -> Error {
        let error = Error::new(super::with_written_names(&self.message, library)).help_if(self.help);
        match self.site {
            Some(site) => error.at(&library.span(site)),
            None => error,
        }
    }
}
