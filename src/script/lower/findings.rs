//! Mistakes, warnings, and what keeps a hook from being compiled.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::diagnostic::{Error, Problems};
use crate::script::site::Site;

pub(super) const UNCOMPILED_HELP: &str =
    "the script reference lists what compiles. Loop with `while`, or over `to_chars()` of text";
/// The most reasons that are given for one hook.
const MAX_OBSTACLES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    Error,
    /// An error to `check`, but the rules still load. Earlier releases could not see into closures,
    /// maps and arrays, so a pack that plays may have one on a path that it never takes.
    Latent,
    Warning,
}

/// Why something cannot be compiled.
pub(in crate::script) struct Obstacle {
    pub site: Site,
    pub what: String,
    pub fix: &'static str,
}

impl Obstacle {
    const MISTAKE: &str = "a mistake";

    /// Whether it has been reported already.
    pub fn is_mistake(&self) -> bool {
        self.what == Self::MISTAKE
    }
}

impl Lowerer<'_> {
    pub(super) fn report(&mut self, problems: &mut Problems) {
        for (severity, finding) in self.findings.drain(..) {
            let is_error = severity == Severity::Error || (severity == Severity::Latent && problems.is_checking);
            if is_error { problems.error(finding) } else { problems.warn(finding) }
        }
    }

    fn finding(&self, at: usize, message: impl Into<String>, help: impl AsRef<str>) -> Error {
        self.scripts.library.span(self.site(at)).error(message).help(help)
    }

    pub(super) fn warn(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) {
        self.findings.push((Severity::Warning, self.finding(at, message, help)));
    }

    /// Reports something that is wrong whatever the types of the values.
    pub(super) fn mistake(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) -> Value {
        self.findings.push((Severity::Error, self.finding(at, message, help)));
        self.after_mistake(at)
    }

    pub(super) fn after_mistake(&mut self, at: usize) -> Value {
        self.interpret(at, Obstacle::MISTAKE, "correct it")
    }

    /// Reports a name that nothing defines, unless a file that did not parse may define it.
    pub(super) fn undefined(
        &mut self,
        name: &str,
        at: usize,
        message: impl Into<String>,
        help: impl AsRef<str>,
    ) -> Value {
        if self.scripts.library.is_in_doubt(name) { self.after_mistake(at) } else { self.mistake(at, message, help) }
    }

    /// Reports something that would fail, or silently go wrong, whenever it ran with these types.
    pub(super) fn slip(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) {
        self.report_slip(self.finding(at, message, help));
    }

    fn report_slip(&mut self, finding: Error) {
        self.findings.push((if self.uses_data { Severity::Latent } else { Severity::Error }, finding));
    }

    /// The same, unless the script may have ruled these types out.
    pub(super) fn wrong_type(&mut self, at: usize, message: impl Into<String>, help: impl AsRef<str>) {
        self.doubt(self.finding(at, message, help));
    }

    pub(super) fn doubt(&mut self, finding: Error) {
        let inspects_types = self.inlining.iter().any(|&id| self.scripts.library.definition(id).inspects_types);
        self.uses_data |= inspects_types || self.doubts.is_some();
        match &mut self.doubts {
            _ if inspects_types => {}
            Some(doubts) => doubts.push(finding),
            None => self.report_slip(finding),
        }
    }

    /// Whether a failure may be put down to a `()` that the script tests for elsewhere.
    pub(super) fn is_excused(&self, operands: &[Value]) -> bool {
        operands.iter().any(|value| value.ty == Ty::Unit || (value.ty == Ty::Nothing && !self.code.is_live))
    }

    /// Leaves the hook to the interpreter, on account of `what`.
    pub(super) fn interpret(&mut self, at: usize, what: impl Into<String>, fix: &'static str) -> Value {
        let (site, what) = (self.site(at), what.into());
        self.uses_data |= what != Obstacle::MISTAKE;
        let is_new = self.obstacles.iter().all(|known| known.site != site) && self.obstacles.len() < MAX_OBSTACLES;
        if self.code.is_live && is_new && (self.nodes_left >= 0 || self.obstacles.is_empty()) {
            self.obstacles.push(Obstacle { site, what, fix });
        }
        Value::UNKNOWN
    }

    /// A value that is about to be used: of a type that compiles, or else unknown.
    pub(super) fn usable(&mut self, value: Value, at: usize) -> Value {
        match value.ty {
            Ty::Unknown | Ty::Mixed { .. } if !self.obstacles.is_empty() => Value::UNKNOWN,
            Ty::Unknown => self.interpret(at, "a value whose type is not known", "give it one type"),
            Ty::Mixed { .. } => self.interpret(
                at,
                "a value that nests without end, or that mixes a range with other things",
                "keep data a few levels deep, and a range in a variable of its own",
            ),
            _ => value,
        }
    }
}
