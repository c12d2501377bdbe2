//! Parses a file with Rhai, and explains what does not parse.

use std::sync::Arc;

use rhai::Position;

use super::parser::{BANNED_WORDS, parser};
use super::tokens::{self, FUNCTION_MARK, TOO_MANY_FUNCTIONS};
use super::tree::Script;
use crate::diagnostic::{Error, Problems, Result, Source};
use crate::script::limits::{MAX_LINE_BYTES, MAX_LINES};
use crate::text::{count, typographic_hint};

/// A file that does not parse is reported, and gives an empty script, so that the rest is checked.
pub(crate) fn parse(source: &Arc<Source>, problems: &mut Problems) -> Script {
    let read = || {
        check_size(source)?;
        let (ast, tokens) = tokens::compile(source).map_err(|error| syntax_error(source, &error))?;
        super::from_rhai::read(source, &ast, tokens)
    };
    let unparsed =
        || Script { unparsed: Some(Arc::clone(source)), ..Script::empty(Source::new(source.name.clone(), "")) };
    problems.keep(crate::script::limits::with_stack(read)).unwrap_or_else(unparsed)
}

/// Whether scripts can write `x.name`.
pub(crate) fn is_property_name(name: &str) -> bool {
    rhai::is_valid_identifier(name) && parser().compile_expression(format!("x.{name}")).is_ok()
}

fn check_size(source: &Arc<Source>) -> Result<()> {
    for (index, line) in source.text.lines().enumerate() {
        let too_long = if index >= MAX_LINES {
            format!("a script may have at most {} lines", count(MAX_LINES as u64))
        } else if line.len() > MAX_LINE_BYTES {
            format!("a line may have at most {} characters", count(MAX_LINE_BYTES as u64))
        } else {
            continue;
        };
        return Err(source.token_at(source.offset(index + 1, 1)).error(too_long).help("split it up"));
    }
    Ok(())
}

pub(crate) fn offset(source: &Source, position: Position) -> usize {
    source.offset(position.line().unwrap_or(1), position.position().unwrap_or(1))
}

fn syntax_error(source: &Arc<Source>, error: &rhai::ParseError) -> Error {
    let last = source.text.trim_end().len().saturating_sub(1);
    let span = source.token_at(offset(source, error.position()).min(last));
    let help = match error.err_type() {
        other if other.to_string().contains(TOO_MANY_FUNCTIONS) => "split it into several files",
        _ if let Some(hint) = typographic_hint(span.whole_line().text()) => hint,
        _ if BANNED_WORDS.contains(&span.text()) => {
            let error = span.error(format!("`{}` is not available to rules", span.text()));
            if ["print", "debug"].contains(&span.text()) {
                return error.help("`say(…);` adds a line to the log");
            }
            if span.text() == "curry" {
                return error.help("write a closure, as in `|x| f.call(2, x)`");
            }
            return error
                .help("a pack's scripts see each other's functions, the battle and the dice, and nothing else");
        }
        _ if let Some(hint) = super::other_languages::syntax_hint(span.whole_line().text()) => hint,
        rhai::ParseErrorType::MissingToken(token, _) if token == ";" => "look at the end of the line before, too",
        rhai::ParseErrorType::FnDuplicatedDefinition(..) => "it is defined twice: remove or rename one",
        rhai::ParseErrorType::Reserved(_) => "Rhai keeps this word for itself: choose another",
        rhai::ParseErrorType::AssignmentToInvalidLHS(_) => {
            "only a variable, or a part of one, can be assigned to: keep a result with `let` first"
        }
        rhai::ParseErrorType::ExprTooDeep => "break it up with `let` or a helper function",
        _ => "this is not valid Rhai: look for a missing bracket, quote, comma or semicolon",
    };
    span.error(error.err_type().to_string().replace(FUNCTION_MARK, "")).help(help)
}
