//! Each of the lab's answers as a document: what it found, in words, and the figures that show it.

mod balance;
mod builds;
mod diff;
mod inspect;
mod matchups;
mod move_weights;
mod odds;
mod picks;
mod plot;
mod sim;
mod sweep;
mod tune;
mod units;
mod weights;

#[cfg(feature = "cli")]
pub(crate) use tune::describe_miss;

use indexmap::IndexMap;

use super::document::{Cell, Document, Scale};
use crate::content::Setting;
use crate::lab::{Basis, Estimate, Settings, StudyAnswer};
use crate::text::count;

/// A result that can be printed in every format.
pub(crate) trait Reportable {
    fn document(&self) -> Document;

    /// Its document, which says so if a stop left nothing to show.
    fn finished_document(&self) -> Document {
        let mut document = self.document();
        if document.partial && (document.data.rows.is_empty() || document.findings.is_empty()) {
            document.findings = vec!["Stopped before any part was finished. Fewer --trials would be quicker.".into()];
        }
        document
    }

    /// For a terminal.
    fn text(&self, coloured: bool) -> String {
        self.finished_document().to_terminal(coloured)
    }
}

impl Reportable for StudyAnswer {
    fn document(&self) -> Document {
        match self {
            Self::Sweep(answer) => answer.document(),
            Self::Matchups(answer) => answer.document(),
            Self::Builds(answer) => answer.document(),
            Self::Weights(answer) => answer.document(),
            Self::Moves(answer) => answer.document(),
            Self::Tune(answer) => answer.document(),
            Self::Picks(answer) => answer.document(),
            Self::Balance(answer) => answer.document(),
        }
    }
}

fn rate(estimate: Estimate) -> Cell {
    Cell::Estimate(estimate, Scale::Rate)
}

fn plain(estimate: Estimate) -> Cell {
    Cell::Estimate(estimate, Scale::Plain)
}

fn setting(value: &Setting) -> Cell {
    value.number().map_or_else(|| Cell::text(value), Cell::Number)
}

/// A short name for paths that move together.
fn label(paths: &[impl AsRef<str>]) -> String {
    let paths: Vec<&str> = paths.iter().map(AsRef::as_ref).collect();
    let field = |path: &&'_ str| path.rsplit('.').next().map(str::to_owned);
    let short = |path: &&str| {
        path.trim_start_matches("units.")
            .trim_start_matches("params.")
            .trim_start_matches("teams.")
            .trim_end_matches(".from")
            .to_owned()
    };
    match field(&paths[0])
        .filter(|first| paths.len() > 1 && paths.iter().all(|path| field(path).as_ref() == Some(first)))
    {
        Some(shared) => shared,
        None => paths.iter().map(short).collect::<Vec<_>>().join(", "),
    }
}

/// A name speaks for itself, and a number needs its path.
fn describe(values: &Settings) -> String {
    let values: Vec<(&String, &Setting)> = values.iter().collect();
    let field = |path: &str| path.rsplit('.').next().map(str::to_owned);
    let together = values.chunk_by(|a, b| a.1 == b.1 && field(a.0) == field(b.0)).map(|part| match part[0].1 {
        Setting::Name(name) => name.clone(),
        number => {
            format!("{} {number}", label(&part.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>()))
        }
    });
    together.collect::<Vec<_>>().join(", ")
}

/// "A", "A and B", or "A, B and C".
pub(super) fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The same, cut short if there are many.
fn some_of(items: &[String]) -> String {
    const MOST: usize = 8;
    match items.len() {
        all if all > MOST + 1 => format!("{} and {} others", items[..MOST].join(", "), count((all - MOST) as u64)),
        _ => listed(items),
    }
}

fn rules(packs: &[String], hash: &str) -> (&'static str, String) {
    ("Rules", format!("{} ({hash})", packs.join(" + ")))
}

fn players(players: &IndexMap<String, String>) -> Option<(&'static str, String)> {
    (!players.is_empty()).then(|| ("Players", super::sim::players(players)))
}

/// How the figures were come by: so many `trials` for each `what`, or exact odds.
fn method(trials: Option<u64>, what: &str) -> (&'static str, String) {
    trials.map_or(("Odds", "exact".into()), |trials| ("Trials", format!("{} for each {what}", count(trials))))
}

impl Basis {
    fn document(&self, title: String, method: Option<(&'static str, String)>) -> Document {
        let sources = [rules(&self.packs, &self.rules_hash), ("Seed", self.seed.to_string())];
        Document {
            title,
            sources: sources.into_iter().chain(players(&self.players)).chain(method).collect(),
            partial: self.partial,
            ..Document::default()
        }
    }
}
