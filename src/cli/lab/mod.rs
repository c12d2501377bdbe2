//! The lab's commands, and what they share: formats, threads, progress and watching.

mod diff;
mod inspect;
mod studies;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::interrupt::stop_on_interrupt;
use super::output::{self, Done, Failure};
use super::progress::with_progress_bar;
use super::watch::Pass;
use crate::lab::Lab;
use crate::report::answers::Reportable;
use crate::report::document::Document;
use crate::text::printable;
use crate::{Error, Progress, Result};

#[derive(Subcommand)]
pub(super) enum Command {
    Odds(inspect::Odds),
    Sweep(studies::Sweep),
    Matchups(studies::Matchups),
    Builds(studies::Builds),
    Weights(studies::Weights),
    Tune(studies::Tune),
    Study(studies::Saved),
    Diff(diff::Diff),
    Units(inspect::Units),
    Plot(inspect::Plot),
}

impl Command {
    pub fn execute(&self) -> Done {
        match self {
            Self::Odds(command) => command.execute(),
            Self::Sweep(command) => command.execute(),
            Self::Matchups(command) => command.execute(),
            Self::Builds(command) => command.execute(),
            Self::Weights(command) => command.execute(),
            Self::Tune(command) => command.execute(),
            Self::Study(command) => command.execute(),
            Self::Diff(command) => command.execute(),
            Self::Units(command) => command.execute(),
            Self::Plot(command) => command.execute(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = None)]
pub(super) struct LabFlags {
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Also write a page with charts, which needs no network
    #[arg(long, value_name = "FILE.html", value_parser = parse_page)]
    pub report: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

/// A page replaces an older page, and nothing else.
fn parse_page(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_page =
        path.extension().is_some_and(|extension| ["html", "htm"].iter().any(|own| extension.eq_ignore_ascii_case(own)));
    if is_page || !path.is_file() {
        Ok(path)
    } else {
        Err("that file is already there, and is not a page: end the name in .html")
    }
}

/// Reads a flag's value, so that one of the wrong shape is a wrong command line.
pub(super) fn parsed<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Error| {
        let first = &error.diagnostics()[0];
        [first.message()].into_iter().chain(first.help()).collect::<Vec<_>>().join(": ")
    })
}

/// Sets a field of a question, if its flag was given.
pub(super) fn given<Q, T>(question: Q, flag: Option<T>, set: fn(Q, T) -> Q) -> Q {
    flag.into_iter().fold(question, set)
}

pub(super) fn words(flag: &[String]) -> Vec<&str> {
    flag.iter().map(String::as_str).collect()
}

/// The command as it was typed.
fn command_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| output::shell_word(&word.to_string_lossy()));
    ["turnwright".to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

/// Does some work under a progress bar that counts `noun`. Ctrl-C or a newer save stops it.
fn work<T>(pass: &Pass<'_>, noun: &str, work: impl FnOnce(&Progress) -> Result<T>) -> Result<T, Failure> {
    let own = (!pass.is_watched()).then(stop_on_interrupt);
    let progress = own.as_deref().unwrap_or(pass.progress);
    let answer = with_progress_bar(progress, noun, || work(progress));
    if pass.progress.is_stopped() { Err(Failure::Superseded) } else { Ok(answer?) }
}

/// An answer's first finding.
type Headline = Result<Option<String>, Failure>;

impl LabFlags {
    pub fn wants_a_document(&self) -> bool {
        self.csv || self.report.is_some()
    }

    /// Gives a lab its threads, and prints its warnings.
    fn ready(&self, lab: Lab) -> Lab {
        output::diagnostics(&[lab.warnings(), lab.fallbacks()].concat());
        lab.with_threads(self.threads)
    }

    /// Prints an answer, and writes its page.
    pub fn show(&self, answer: &(impl Reportable + Serialize), json: bool, pass: &Pass<'_>) -> Headline {
        self.show_as(answer, json, false, pass)
    }

    fn show_as(&self, answer: &(impl Reportable + Serialize), json: bool, markdown: bool, pass: &Pass<'_>) -> Headline {
        let json = json.then(|| output::json_line(answer)).transpose()?;
        self.show_document(answer.finished_document(), json, markdown, pass)
    }

    fn show_document(&self, document: Document, json: Option<String>, markdown: bool, pass: &Pass<'_>) -> Headline {
        self.print_with_page(document, pass.is_watched(), |document| {
            pass.clear(json.is_some() || self.csv)?;
            output::print(&match json {
                Some(json) => json,
                None if self.csv => document.to_csv()?,
                None if markdown => document.to_markdown(),
                None => document.to_terminal(output::is_coloured()),
            })
        })
    }

    /// Writes a document's page, and has `print` show the answer even if that fails.
    pub fn print_with_page(
        &self,
        mut document: Document,
        is_watched: bool,
        print: impl FnOnce(&Document) -> Done,
    ) -> Headline {
        document.sources.push(("Command", command_line()));
        // An early look is soon replaced, and not worth a page.
        let page = self.report.as_ref().filter(|_| !(document.partial && is_watched));
        let kept = page.filter(|page| document.partial && page.is_file());
        let page = page.filter(|_| kept.is_none());
        let written = page.map(|page| Ok::<_, Failure>(output::write_atomically(page, &document.to_html()?)?));
        print(&document)?;
        written.transpose()?;
        if let Some(page) = kept.map(|page| page.to_string_lossy()) {
            output::message(&format!("note: {} is left as it was, because this result is partial", printable(&page)));
        }
        if document.partial && self.csv {
            output::message("note: this is a partial result");
        }
        Ok(document.findings.into_iter().next())
    }
}
