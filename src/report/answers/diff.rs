//! The impact of a change.

use serde_json::Value as Json;

use super::{Reportable, listed, method, rate};
use crate::lab::{Diff, Impact, Verdict};
use crate::report::document::{Cell, Document, Figure, Scale, Table};
use crate::report::shown;
use crate::text::plural;

const MOST_FINDINGS: usize = 5;

fn value(json: &Json) -> Cell {
    Cell::Text(if json.is_null() { "(none)".into() } else { shown(json) })
}

fn row(impact: &Impact) -> Vec<Cell> {
    let (team, found) = (Impact::most_moved(&impact.comparison), &impact.comparison);
    let verdict = match impact.verdict {
        Verdict::Moved => "moved",
        Verdict::Length => "length only",
        Verdict::Noise => "noise",
        Verdict::Unchanged => "unchanged",
    };
    vec![
        Cell::text(&impact.scenario),
        Cell::text(&team.name),
        rate(team.win_rate.before),
        rate(team.win_rate.after),
        Cell::Estimate(team.win_rate.change, Scale::Points),
        Cell::Estimate(found.rounds.change, Scale::Change),
        Cell::text(verdict),
        found.flipped_trial.map_or(Cell::Empty, |trial| Cell::Number(trial as f64)),
    ]
}

fn sentence(impact: &Impact) -> String {
    let team = Impact::most_moved(&impact.comparison);
    let [before, after] = [team.win_rate.before, team.win_rate.after].map(|rate| Scale::Rate.write(rate.value));
    let flipped =
        impact.comparison.flipped_trial.map(|trial| format!(" Trial {trial} ends otherwise.")).unwrap_or_default();
    let change = Scale::Points.with_reach(team.win_rate.change);
    format!("In {}, {} goes from {before} to {after} ({change} points).{flipped}", impact.scenario, team.name)
}

impl Reportable for Diff {
    fn document(&self) -> Document {
        let mut document = Document { title: "Balance impact".into(), partial: self.partial, ..Document::default() };
        document.sources.push(method(self.trials, "scenario"));
        let distinct = |text: &dyn Fn(&Impact) -> String| {
            let texts: indexmap::IndexSet<String> = self.scenarios.iter().map(text).collect();
            let more = if texts.len() > 1 { ", and others" } else { "" };
            texts.first().cloned().unwrap_or_default() + more
        };
        document.sources.push(("Seed", distinct(&|impact| impact.seed.to_string())));
        document.sources.push(("Rules", distinct(&|impact| impact.rules_hashes.join(" → "))));
        let columns = ["scenario", "team", "before", "after", "change", "rounds", "verdict", "flipped trial"];
        document.data = Table::new(columns, self.scenarios.iter().map(row));
        let with = |verdict: Verdict| self.scenarios.iter().filter(move |impact| impact.verdict == verdict);
        let changed = || self.scenarios.iter().filter(|impact| impact.verdict != Verdict::Unchanged);
        if changed().next().is_some() {
            let bar = |impact: &Impact| {
                let team = Impact::most_moved(&impact.comparison);
                (format!("{}: {}", impact.scenario, team.name), team.win_rate.change)
            };
            let bars = Figure::Bars { scale: Scale::Points, bars: changed().map(bar).collect() };
            document.page.push(("Change in win rate".into(), bars));
            document.show("Scenarios, by how far they moved", Figure::Table(Table::new(columns, changed().map(row))));
        }
        if !self.values.is_empty() {
            let rows = self
                .values
                .iter()
                .map(|change| vec![Cell::text(&change.path), value(&change.before), value(&change.after)]);
            document.show("Values that differ", Figure::Table(Table::new(["path", "before", "after"], rows)));
        }
        for script in &self.scripts {
            let functions =
                if script.functions.is_empty() { String::new() } else { format!(": {}", listed(&script.functions)) };
            document.show(format!("{}{functions}", script.file), Figure::Patch(script.diff.clone()));
        }

        let all = plural(self.scenarios.len() as u64, "scenario");
        document.findings.push(match (changed().count(), with(Verdict::Moved).count()) {
            (0, _) if self.values.is_empty() && self.scripts.is_empty() => {
                format!("The rules are the same: no change in {all}.")
            }
            (0, _) => format!("No change in {all}."),
            (_, moved) => format!("A win rate moved by more than noise in {moved} of {all}."),
        });
        document.findings.extend(with(Verdict::Moved).take(MOST_FINDINGS).map(sentence));
        for (verdict, words) in [(Verdict::Length, "Only the length moved"), (Verdict::Noise, "Only noise")] {
            let names: Vec<String> = with(verdict).map(|impact| impact.scenario.clone()).collect();
            document.findings.extend((!names.is_empty()).then(|| format!("{words}: {}.", listed(&names))));
        }
        document
    }
}
