//! The lab's commands, and what they share: formats, threads, progress and watching.

mod diff;
mod git;
mod inspect;
mod revision;
mod studies;
mod write;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::interrupt::stop_on_interrupt;
use super::output::{self, Done, Failure};
use super::progress::with_progress_bar;
use super::scenario::ScenarioFlags;
use super::watch::Pass;
use crate::lab::{Lab, Replayer};
use crate::report::answers::Reportable;
use crate::report::document::Document;
use crate::scenario::{Axis, Loaded, Subject, Variants};
use crate::sim::thread_count;
use crate::text::printable;
use crate::{Options, Result};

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
    csv: bool,
    /// Also write a page with charts, which needs no network
    #[arg(long, value_name = "FILE.html", value_parser = parse_page)]
    report: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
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

/// Says of each range whose steps miss its upper end that they do.
fn warn_of_short_ranges(axes: &[Axis]) {
    axes.iter().filter_map(Axis::shortfall).for_each(|warning| output::diagnostics(&warning.into_warnings()));
}

/// The command as it was typed.
fn command_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| output::shell_word(&word.to_string_lossy()));
    ["turnwright".to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

fn document(answer: &impl Reportable) -> Document {
    let mut document = answer.document();
    if document.partial && (document.data.rows.is_empty() || document.findings.is_empty()) {
        document.findings = vec!["Stopped before any part was finished. Fewer --trials would be quicker.".into()];
    }
    document.sources.push(("Command", command_line()));
    document
}

/// Loads a subject, and prints its warnings.
fn load(subject: Subject, options: &Options) -> Result<Variants> {
    let mut loaded = Loaded::new(subject, options)?;
    output::diagnostics(&[&std::mem::take(&mut loaded.problems).into_warnings(), loaded.rules.fallbacks()].concat());
    Ok(Variants::new(loaded, options))
}

impl LabFlags {
    pub fn wants_a_document(&self) -> bool {
        self.csv || self.report.is_some()
    }

    /// Does some work under a progress bar that counts `noun`. Ctrl-C or a newer save stops it.
    fn work<T>(
        &self,
        pass: &Pass<'_>,
        noun: &str,
        replay: Option<Replayer<'_>>,
        work: impl FnOnce(Lab<'_>) -> Result<T>,
    ) -> Result<T, Failure> {
        let own = (!pass.is_watched()).then(stop_on_interrupt);
        let progress = own.as_deref().unwrap_or(pass.progress);
        let lab = Lab { threads: thread_count(self.threads), progress, replay };
        let answer = with_progress_bar(progress, noun, || work(lab));
        if pass.progress.is_stopped() { Err(Failure::Superseded) } else { Ok(answer?) }
    }

    /// The same, where an error can say how to replay its trial.
    fn work_on<T>(
        &self,
        scenario: &ScenarioFlags,
        pass: &Pass<'_>,
        noun: &str,
        work: impl FnOnce(Lab<'_>) -> Result<T>,
    ) -> Result<T, Failure> {
        self.work(pass, noun, Some(&|trial, changes| scenario.replay_changed(trial, changes)), work)
    }

    /// Prints an answer, writes its page, and gives its first finding.
    pub fn show(&self, answer: &impl Reportable, json: bool, pass: &Pass<'_>) -> Result<Option<String>, Failure> {
        self.show_with(answer, json, pass, |document| document.to_terminal(output::is_coloured()))
    }

    fn show_with(
        &self,
        answer: &impl Reportable,
        json: bool,
        pass: &Pass<'_>,
        as_text: impl FnOnce(&Document) -> String,
    ) -> Result<Option<String>, Failure> {
        let document = document(answer);
        // An early look is soon replaced, and not worth a page.
        let page = self.report.as_ref().filter(|_| !(document.partial && pass.is_watched()));
        let kept = page.filter(|page| document.partial && page.is_file());
        let page = page.filter(|_| kept.is_none());
        let written = page.map(|page| Ok::<_, Failure>(output::write_atomically(page, &document.to_html()?)?));
        pass.clear(json || self.csv)?;
        output::print(&match (json, self.csv) {
            (true, _) => output::json_line(answer)?,
            (_, true) => document.to_csv()?,
            _ => as_text(&document),
        })?;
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
