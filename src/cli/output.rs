//! Results go to stdout, and messages to stderr. Neither panics when it cannot be written to.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Diagnostic, Error};
pub(super) use crate::lab::write_atomically;
use crate::report::{Format, Line, Report, render};
pub(super) use crate::workbench::shell_word;

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

pub(super) enum Failure {
    Input(Error),
    Output(io::Error),
    /// The command has said why.
    Reported,
    /// A newer save has made the run pointless.
    Superseded,
}

pub(super) type Done = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let error = match self {
            Self::Output(error) => Error::new(format!("cannot write the output: {error}")),
            Self::Input(error) => error,
            Self::Reported | Self::Superseded => return ExitCode::FAILURE,
        };
        diagnostics(error.diagnostics());
        // As when the flags cannot be parsed.
        if error.is_usage() { ExitCode::from(2) } else { ExitCode::FAILURE }
    }
}

/// Whether stdout should get colour, which follows `NO_COLOR` and whether it is a terminal.
pub(super) fn is_coloured() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// An answer as one line of JSON, or else as text.
pub(super) fn print_answer(answer: &(impl Report + serde::Serialize), json: bool) -> Done {
    let format = if is_coloured() { Format::ColouredText } else { Format::Text };
    print(&if json { json_line(answer)? } else { answer.render(format) })
}

/// A reader that has closed the pipe has what it wanted, as `head` does. That is no failure, and
/// must not hide one either: the text is dropped, and the command goes on.
pub(super) fn print(text: &str) -> Done {
    write_to(anstream::stdout().lock(), text)
}

/// The same for a terminal's controls, which are sent even when colour is off.
pub(super) fn print_controls(text: &str) -> Done {
    write_to(io::stdout().lock(), text)
}

fn write_to(mut stdout: impl Write, text: &str) -> Done {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => READER_HAS_GONE.store(true, Ordering::Relaxed),
        written => written?,
    }
    Ok(())
}

/// Whether stdout has been found closed. What would otherwise go on for ever ends on this.
pub(super) fn is_unread() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// One line of JSON. The controls that JSON allows in a string are escaped too.
pub(super) fn json_line(value: &impl serde::Serialize) -> io::Result<String> {
    let escape = |c: char| if crate::text::is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    let text = serde_json::to_string(value)?;
    Ok(if text.contains(crate::text::is_control) { text.chars().map(escape).collect() } else { text } + "\n")
}

/// Prints the events that have not been `shown`, or all of them if the past has changed.
pub(super) fn catch_up<E: Clone + PartialEq + serde::Serialize>(
    events: &[E],
    shown: &mut Vec<E>,
    json: bool,
    mut tell: impl FnMut(&E) -> Vec<Line>,
) -> Done {
    let (known, mut text) = (if events.starts_with(shown) { shown.len() } else { 0 }, String::new());
    for (place, event) in events.iter().enumerate() {
        let lines = tell(event);
        if place >= known {
            text += &if json { json_line(event)? } else { render(&lines, is_coloured()) };
        }
    }
    *shown = events.to_vec();
    print(&text)
}

pub(super) fn message(text: &str) {
    // With stderr gone, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub(super) fn diagnostics(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| message(&(diagnostic.styled() + "\n")));
}

pub(super) fn refuse_existing(file: &Path) -> crate::Result<()> {
    if file.symlink_metadata().is_ok() {
        Err(Error::new(format!("{} is already there", file.display())).help("choose another name"))
    } else {
        Ok(())
    }
}
