//! Turns Rhai's errors into faults that point at the user's text.

use rhai::{Dynamic, EvalAltResult, Position};

use super::{RhaiResult, Scripts, halted, with_frame};
use crate::script::limits::{MAX_ARRAY_ITEMS, MAX_CLOSURE_DEPTH, MAX_MAP_ITEMS, MAX_STRING_BYTES};
use crate::script::messages;
use crate::script::runtime::{Fault, Site};

/// Marks the layer of an error that says which function it came out of.
const BOUNDARY: &str = "tw__boundary";

/// Passes on the result of the function at `site`. The script's own errors stay catchable;
/// reaching a limit ends it.
pub(super) fn leave_function(scripts: &Scripts, site: Site, result: RhaiResult<Dynamic>) -> RhaiResult<Dynamic> {
    with_frame(|frame| {
        let runtime = frame.host.runtime();
        if let Err(error) = &result
            && error.unwrap_inner().is_system_exception()
        {
            runtime.raise(fault(scripts, site, error));
        }
        runtime.status().map_err(|_| runtime.locate(site))
    })
    .map_err(|_| halted())?;
    result.map_err(|error| {
        EvalAltResult::ErrorInFunctionCall(BOUNDARY.into(), site.0.to_string(), error, Position::NONE).into()
    })
}

/// The fault for an error that came out of the function at `site`.
pub(super) fn fault(scripts: &Scripts, mut site: Site, mut error: &EvalAltResult) -> Fault {
    loop {
        if !error.position().is_none() {
            site = scripts.site(site.file(), error.position());
        }
        let EvalAltResult::ErrorInFunctionCall(name, function, inner, _) = error else { break };
        if name == BOUNDARY {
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
        EvalAltResult::ErrorDataTooLarge(..) => (
            "the script built a value that is too large".to_owned(),
            Some(format!(
                "the limits are {MAX_STRING_BYTES} bytes of text, {MAX_ARRAY_ITEMS} items in arrays and {MAX_MAP_ITEMS} in maps"
            )),
        ),
        other => {
            let text = other.to_string();
            (text.rsplit_once(" (line ").map_or(text.as_str(), |(message, _)| message).to_owned(), None)
        }
    };
    Fault { message, help, site: Some(site) }
}
