//! The text that the interpreter runs, and the way back to the text that the user wrote.
//!
//! Functions get names that are unique across packs, calls go through the host so that it can
//! count them, each loop's body starts by counting a step, and `say` is skipped when no log is
//! kept. For `explain`, each variable is also shown as it is set. Nothing else changes.

use std::ops::Range;
use std::sync::Arc;

use rhai::Position;

use crate::script::api::Declarations;
use crate::script::library::{FunctionId, Library};
use crate::script::parse;
use crate::script::syntax::{Setting, Style};
use crate::source::Source;

pub(super) const PREFIX: &str = "tw__";
pub(super) const STEP: &str = "tw__step";
/// Is given the name and the value of a variable that has just been set.
pub(super) const SHOW: &str = "tw__show";
pub(super) const POINTER: &str = "tw__pointer";
/// Gives whether a log is kept. If it is, the line is worked out and passed to [`END_LINE`].
pub(super) const BEGIN_LINE: &str = "tw__begin_line";
pub(super) const END_LINE: &str = "tw__end_line";
pub(super) const GLOBAL_PREFIX: &str = "tw__global_";

/// The name that a function is defined under.
pub(super) fn body_name(id: FunctionId) -> String {
    format!("{PREFIX}b{}_{}", id.file, id.index)
}

/// The name that a function is called by.
pub(super) fn call_name(id: FunctionId, as_method: bool) -> String {
    format!("{PREFIX}{}{}_{}", if as_method { 'm' } else { 'f' }, id.file, id.index)
}

struct Edit {
    /// What it replaces in the original.
    replaced: Range<usize>,
    text: String,
    /// The offset in the original that any position in `text` stands for.
    origin: usize,
}

pub(super) struct Rewritten {
    pub source: Arc<Source>,
    /// In order, each with its offset in the new text.
    edits: Vec<(usize, Edit)>,
}

impl Rewritten {
    pub fn new(library: &Library, file: usize, host: &Declarations, traces: bool) -> Self {
        let original = &library.files[file].script.source;
        let mut text = String::new();
        let mut copied = 0;
        let mut placed = Vec::new();
        for edit in edits(library, file, host, traces) {
            text += &original.text[copied..edit.replaced.start];
            copied = edit.replaced.end;
            let start = text.len();
            text += &edit.text;
            placed.push((start, edit));
        }
        text += &original.text[copied..];
        Self { source: Source::new(original.name.clone(), text), edits: placed }
    }

    /// The offset in the original file of a position in the new text.
    pub fn original_offset(&self, position: Position) -> usize {
        let offset = parse::offset(&self.source, position);
        match self.edits[..self.edits.partition_point(|(start, _)| *start <= offset)].last() {
            Some((start, edit)) if offset < start + edit.text.len() => edit.origin,
            Some((start, edit)) => edit.replaced.end + (offset - start - edit.text.len()),
            None => offset,
        }
    }
}

fn edits(library: &Library, file: usize, host: &Declarations, traces: bool) -> Vec<Edit> {
    let script = &library.files[file].script;
    let rename =
        |start: usize, at: usize, name: &str, text| Edit { replaced: start..at + name.len(), text, origin: at };
    let mut edits = Vec::new();
    for (index, function) in script.functions.iter().enumerate().filter(|(_, function)| !function.is_closure) {
        edits.push(rename(function.at, function.at, &function.name, body_name(FunctionId { file, index })));
    }
    for call in &script.calls {
        let start = if let Style::Previous(start) = call.style { start } else { call.at };
        let name = match library.resolve(file, call, host) {
            Some(id) => call_name(id, call.style == Style::Method),
            None if call.is_say() => format!("{BEGIN_LINE}() && {END_LINE}"),
            None if call.name == "Fn" => POINTER.to_owned(),
            // Unresolved, and reported by the checks. A plain name fails in the same way.
            None if start != call.at => call.name.clone(),
            None => continue,
        };
        edits.push(rename(start, call.at, &call.name, name));
    }
    for &(start, at) in &script.globals {
        edits.push(Edit { replaced: start..at, text: GLOBAL_PREFIX.to_owned(), origin: at });
    }
    for &(origin, brace) in &script.loops {
        edits.push(Edit { replaced: brace + 1..brace + 1, text: format!("{STEP}();"), origin });
    }
    for Setting { label, name, at, end } in script.settings.iter().filter(|_| traces) {
        edits.push(Edit { replaced: *end..*end, text: format!("{SHOW}(\"{label}\", {name});"), origin: *at });
    }
    edits.sort_by_key(|edit| (edit.replaced.start, edit.replaced.end));
    edits
}
