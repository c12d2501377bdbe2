//! The text that the interpreter runs, and the way back to the text that the user wrote.
//!
//! Functions get names that are unique across packs, calls go through the host so that it can
//! count them, each loop's body starts by counting a step, and `say` is skipped when no log is
//! kept. A closure gets a first parameter that names it, and a chain that may run one works on a
//! copy of its variable. For `explain`, each variable is also shown as it is set.

use std::any::type_name;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rhai::Position;

use crate::diagnostic::Source;
use crate::script::host::functions::Declarations;
use crate::script::linking::library::{FunctionId, Library};
use crate::script::linking::methods::{CALL, Lending};
use crate::script::syntax::parse;
use crate::script::syntax::tree::{GlobalSite, LoopSite, Setting, Style};

pub(super) const PREFIX: &str = "tw__";
pub(super) const STEP: &str = "tw__step";
/// Is given the name and the value of a variable that has just been set.
pub(super) const SHOW: &str = "tw__show";
pub(super) const POINTER: &str = "tw__pointer";
/// Gives whether a log is kept. If it is, the line is worked out and passed to [`END_LINE`].
pub(super) const BEGIN_LINE: &str = "tw__begin_line";
pub(super) const END_LINE: &str = "tw__end_line";
pub(super) const GLOBAL_PREFIX: &str = "tw__global_";
/// Reads a constant in a closure, which would capture a variable that stood for it.
pub(super) const GLOBAL: &str = "tw__global";
/// Starts the names of variables whose use is not counted.
pub(super) const HIDDEN: &str = "tw__v";
/// Using this variable counts as using `this`.
pub(super) const THIS: &str = "tw__this";
/// Sets the variable that it is called on, whether or not that is a constant.
pub(super) const REPLACE: &str = "tw__replace";

/// Is called on an error as it is caught.
pub(super) const CAUGHT: &str = "tw__caught";

/// What `call`, or a method that may be a function in a map, is called by.
pub(super) fn member_name(name: &str) -> String {
    format!("{PREFIX}k_{name}")
}

/// The function that one of the names made here stands for.
pub(super) fn function_in(name: &str) -> Option<FunctionId> {
    let (file, index) = name.strip_prefix(PREFIX)?.get(1..)?.split_once('_')?;
    Some(FunctionId { file: file.parse().ok()?, index: index.parse().ok()? })
}

/// A message with the names that the user wrote, in place of those made here and by Rhai.
pub(in crate::script) fn with_written_names(message: &str, library: &Library) -> String {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_$".contains(c);
    let written = |piece: &str| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|c| !is_in_name(c)).len());
        let function = function_in(word).and_then(|id| library.files.get(id.file)?.script.functions.get(id.index));
        let name = match function {
            Some(function) if !function.is_closure => &function.name,
            _ if function.is_some() || word.starts_with("anon$") => "closure",
            _ => [GLOBAL_PREFIX, &member_name("")].iter().find_map(|made| word.strip_prefix(made)).unwrap_or(word),
        };
        format!("{name}{rest}")
    };
    let types = [
        (type_name::<super::Handle>(), "handle"),
        (type_name::<Range<i64>>(), "range"),
        (type_name::<RangeInclusive<i64>>(), "range"),
        ("rhai::packages::iter_basic::StepRange<i64>", "range"),
    ];
    let message = types.iter().fold(message.to_owned(), |message, (rust, plain)| message.replace(rust, plain));
    message.split_inclusive(|c| !is_in_name(c)).map(written).collect()
}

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
            None if call.name == CALL || library.is_member_call(file, call, host) => member_name(&call.name),
            None if call.name == "Fn" => POINTER.to_owned(),
            // Unresolved, and reported by the checks. A plain name fails in the same way.
            None if start != call.at => call.name.clone(),
            None => continue,
        };
        edits.push(rename(start, call.at, &call.name, name));
    }
    for GlobalSite { start, name, is_in_closure } in &script.globals {
        let written = &script.source.text[name.clone()];
        let text =
            if *is_in_closure { format!("{GLOBAL}(\"{written}\")") } else { format!("{GLOBAL_PREFIX}{written}") };
        edits.push(rename(*start, name.start, written, text));
    }
    for &LoopSite { at, brace, ref with_this } in &script.loops {
        // A hook's own `this` is a handle, which weighs nothing.
        let weighs_this = with_this.as_ref().is_some_and(|function| !library.is_hook(file, function));
        let text = if weighs_this { format!("{STEP}();{{let {THIS}=();{THIS}}};") } else { format!("{STEP}();") };
        edits.push(Edit { replaced: brace + 1..brace + 1, text, origin: at });
    }
    for (error, brace) in &script.catches {
        edits.push(Edit { replaced: brace + 1..brace + 1, text: format!("{error}.{CAUGHT}();"), origin: *brace });
    }
    for closure in &script.closures {
        let marker = body_name(FunctionId { file, index: closure.function });
        edits.push(match script.source.text[closure.at..].starts_with("||") {
            true => rename(closure.at, closure.at, "||", format!("|{marker}|")),
            false => rename(closure.at, closure.at, "|", format!("|{marker},")),
        });
    }
    for (&at, chain) in &script.chains {
        let variable = &chain.variable;
        match (library.lending(file, at, host), chain.end) {
            (Lending::Copy, _) => edits.push(rename(at, at, variable, format!("({{{variable}}})"))),
            (Lending::CopyBack, Some(end)) => {
                let (copy, value) = (format!("{HIDDEN}0"), format!("{HIDDEN}1"));
                edits.push(rename(at, at, variable, format!("({{let {copy}={variable};let {value}={copy}")));
                let text = format!(";{variable}.{REPLACE}({copy});{value}}})");
                edits.push(Edit { replaced: end..end, text, origin: at });
            }
            _ => {}
        }
    }
    for Setting { label, name, at, end } in script.settings.iter().filter(|_| traces) {
        edits.push(Edit { replaced: *end..*end, text: format!("{SHOW}(\"{label}\", {name});"), origin: *at });
    }
    edits.sort_by_key(|edit| (edit.replaced.start, edit.replaced.end));
    edits
}
