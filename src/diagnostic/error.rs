//! Errors and warnings that quote the line they are about.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::source::{Provenance, Span};
use crate::text::{is_control, printable};

/// Of one load. A generated file can have a mistake in each of its rows.
const MAX_DIAGNOSTICS: usize = 100;
/// The bytes of a line that are quoted on each side of a mistake's start.
const MAX_QUOTED: usize = 1000;

/// The result of anything that reads users' files or runs their scripts.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One error or warning: what is wrong, where, and how to fix it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    is_error: bool,
    /// Whether something is named that is not there.
    is_unknown_name: bool,
    message: String,
    span: Option<Span>,
    related: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Diagnostic {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether it stops the rules from running, which a warning does not.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// How to fix it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name of the file and the line, counted from 1.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.span.as_ref().map(|span| (span.source.name.as_str(), span.line()))
    }

    /// The text that `Display` gives, with terminal colours.
    #[cfg(feature = "cli")]
    pub(crate) fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        if let Some(span) = &self.span {
            group = quote(group, span, AnnotationKind::Primary, None);
        }
        for (span, label) in &self.related {
            group = quote(group, span, AnnotationKind::Context, Some(label));
        }
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(printable(help))));
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(printable(note))));
        renderer.render(&[group])
    }

    fn identity(&self) -> (Option<(&str, usize)>, &str) {
        let place = self.span.as_ref().map(|span| (span.source.name.as_str(), span.range.start));
        (place, &self.message)
    }
}

/// Quotes the first line of a span.
fn quote<'a>(group: Group<'a>, span: &'a Span, kind: AnnotationKind, label: Option<&'a str>) -> Group<'a> {
    if matches!(span.source.provenance, Provenance::Code) {
        let field = if span.text().is_empty() { String::new() } else { format!(", field `{}`", span.text()) };
        return group.element(Origin::path(printable(&(span.source.name.clone() + field.as_str())).into_owned()));
    }
    let (file, line, at) = (&span.source.text, span.whole_line().range, span.range.start);
    let start = line.start.max(file.floor_char_boundary(at.saturating_sub(MAX_QUOTED)));
    let end = line.end.min(file.floor_char_boundary(at + MAX_QUOTED));
    // Byte for byte, so that the offsets still hold.
    let mask = |c: char| if c != '\t' && is_control(c) { "?".repeat(c.len_utf8()) } else { c.into() };
    let snippet = Snippet::source(file[start..end].chars().map(mask).collect::<String>())
        .line_start(span.line())
        .annotation(kind.span(at - start..span.range.end.min(end) - start).label(label.map(printable)));
    let path = printable(&span.source.name);
    if start == line.start {
        return group.element(snippet.path(path));
    }
    // The snippet would count the column from where it was cut.
    let column = file[line.start..at].chars().count() + 1;
    group.element(Origin::path(path).line(span.line()).char_column(column)).element(snippet)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Why something could not be loaded or run: one or more [`Diagnostic`]s.
#[derive(Clone, Debug)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    trial: Option<u64>,
    /// Whether the command line is wrong, though only the rules could show it.
    is_usage: bool,
}

impl Error {
    /// Each mistake that was found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// If a simulation failed: the first trial that does.
    pub fn trial(&self) -> Option<u64> {
        self.trial
    }

    /// If it came from a trial, adds the command that replays that one.
    pub(crate) fn with_replay(self, command: impl FnOnce(u64) -> String) -> Self {
        match self.trial() {
            Some(trial) => self.note(format!("replay it: {}", command(trial))),
            None => self,
        }
    }

    pub(crate) fn of_unknown_name(self) -> Self {
        self.each(|diagnostic| diagnostic.is_unknown_name = true)
    }

    /// Whether the first mistake is a name for something that is not there.
    pub(crate) fn is_unknown_name(&self) -> bool {
        self.diagnostics.first().is_some_and(|first| first.is_unknown_name)
    }

    pub(crate) fn in_trial(self, trial: u64) -> Self {
        Self { trial: Some(trial), ..self }
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        let (message, related, notes) = (message.into(), Vec::new(), Vec::new());
        Self {
            diagnostics: vec![Diagnostic {
                is_error: true,
                is_unknown_name: false,
                message,
                span: None,
                related,
                notes,
                help: None,
            }],
            trial: None,
            is_usage: false,
        }
    }

    fn each(mut self, change: impl FnMut(&mut Diagnostic)) -> Self {
        self.diagnostics.iter_mut().for_each(change);
        self
    }

    pub(crate) fn at(self, span: &Span) -> Self {
        self.each(|diagnostic| {
            let old = diagnostic.span.replace(span.clone()).map(|old| old.cell_suffix()).unwrap_or_default();
            diagnostic.message.replace_range(diagnostic.message.len() - old.len().., &span.cell_suffix());
        })
    }

    /// Quotes a second place that bears on the mistake.
    pub(crate) fn also(self, span: &Span, label: &str) -> Self {
        self.each(|diagnostic| diagnostic.related.push((span.clone(), label.to_owned() + span.cell_suffix().as_str())))
    }

    pub(crate) fn note(self, note: impl AsRef<str>) -> Self {
        self.each(|diagnostic| diagnostic.notes.push(note.as_ref().to_owned()))
    }

    pub(crate) fn help(self, help: impl AsRef<str>) -> Self {
        self.each(|diagnostic| diagnostic.help = Some(help.as_ref().to_owned()))
    }

    pub(crate) fn help_if(self, help: Option<impl AsRef<str>>) -> Self {
        match help {
            Some(help) => self.help(help),
            None => self,
        }
    }

    pub(crate) fn of_usage_if(self, is_usage: bool) -> Self {
        Self { is_usage, ..self }
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn is_usage(&self) -> bool {
        self.is_usage
    }

    pub(crate) fn into_warnings(self) -> Vec<Diagnostic> {
        self.each(|diagnostic| diagnostic.is_error = false).diagnostics
    }
}

impl Span {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Error {}

/// Collects errors and warnings, so that one run reports them all.
#[derive(Clone, Default)]
pub(crate) struct Problems {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Whether what cannot be compiled counts among the warnings.
    pub wants_fallbacks: bool,
    /// Whether mistakes are being looked for, so that those which rules can load with are errors too.
    pub is_checking: bool,
}

impl Problems {
    pub fn error(&mut self, error: Error) {
        add_up_to_limit(&mut self.errors, error.diagnostics);
    }

    pub fn warn(&mut self, warning: Error) {
        add_up_to_limit(&mut self.warnings, warning.into_warnings());
    }

    /// Keeps the error, if there is one, for later.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    /// Every value, or else every error. It stops once there are more errors than are shown.
    pub fn all<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut problems = Self::default();
        let kept = results.map_while(|result| (problems.errors.len() < MAX_DIAGNOSTICS).then(|| problems.keep(result)));
        let values = kept.flatten().collect();
        problems.check().map(|()| values)
    }

    /// Fails with every error so far.
    pub fn check(&mut self) -> Result<()> {
        if self.errors.is_empty() { Ok(()) } else { Err(self.failure()) }
    }

    /// Every error so far, when there is known to be one.
    pub fn failure(&mut self) -> Error {
        Error { diagnostics: in_order(std::mem::take(&mut self.errors)), trial: None, is_usage: false }
    }

    /// Does some work, and also gives what it alone found, for whoever uses its result again.
    pub fn recording<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Self)> {
        let mut own = Self { errors: Vec::new(), warnings: Vec::new(), ..*self };
        let result = work(&mut own);
        self.take_all(own.clone());
        Ok((result?, own))
    }

    pub fn take_all(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// The errors and the warnings together.
    pub fn into_findings(self) -> Vec<Diagnostic> {
        in_order([self.errors, self.warnings].concat())
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        in_order(self.warnings)
    }
}

fn add_up_to_limit(kept: &mut Vec<Diagnostic>, more: Vec<Diagnostic>) {
    const LAST: &str = "there may be more: no others were looked for";
    for mut diagnostic in more.into_iter().take(MAX_DIAGNOSTICS.saturating_sub(kept.len())) {
        if kept.len() + 1 == MAX_DIAGNOSTICS && !diagnostic.notes.iter().any(|note| note == LAST) {
            diagnostic.notes.push(LAST.to_owned());
        }
        kept.push(diagnostic);
    }
}

/// Sorts by file and place, and drops repeats.
fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|a, b| a.identity().cmp(&b.identity()));
    diagnostics.dedup_by(|a, b| a.identity() == b.identity());
    diagnostics
}
