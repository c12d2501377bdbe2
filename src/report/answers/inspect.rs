//! The answers that are lists: each has a text of its own, and a table for the other formats.

use super::Reportable;
use crate::diagnostic::Diagnostic;
use crate::lab::{Checked, Evaluated, Explained, Possibility, RuleValue, RuleValues, Step, TestResults, Tested};
use crate::report::document::{Cell, Document, Figure, Table};
use crate::report::eval::{evaluation_text, headline, value_text};
use crate::report::explain::steps_text;
use crate::report::testing::{tested_lines, total_lines, totals};
use crate::report::{BOLD, DIM, Line, render, shown, table};
use crate::text::plural;

fn listing(title: String, finding: String, columns: &[&str], rows: Vec<Vec<Cell>>) -> Document {
    let mut document =
        Document { title, findings: vec![finding], data: Table::new(columns, rows), ..Document::default() };
    document.brief.push(("In full".into(), Figure::Table(document.data.clone())));
    document
}

fn place(file_and_line: Option<(&str, usize)>) -> Cell {
    file_and_line.map_or(Cell::Empty, |(file, line)| Cell::Text(format!("{file}:{line}")))
}

impl Reportable for Evaluated {
    fn document(&self) -> Document {
        let found = &self.evaluation;
        let row = |outcome: &Possibility| {
            let value = outcome.number().map_or_else(|| Cell::Text(value_text(&outcome.value)), Cell::Number);
            vec![value, Cell::Number(outcome.probability)]
        };
        let title = format!("{}({})", found.formula, found.arguments.join(", "));
        listing(
            title,
            format!("It gives {}.", headline(found)),
            &["value", "probability"],
            found.outcomes.iter().map(row).collect(),
        )
    }

    fn text(&self, coloured: bool) -> String {
        evaluation_text(&self.evaluation, coloured)
    }
}

impl Reportable for Explained {
    fn document(&self) -> Document {
        let row = |step: &Step| {
            let value = step.value.as_ref().map_or(Cell::Empty, Cell::text);
            vec![
                Cell::Count(step.depth as u64),
                Cell::text(&step.text),
                value,
                place(step.file.as_deref().zip(step.line)),
            ]
        };
        let (title, steps) =
            (format!("Trial {}, round {}", self.trial, self.round), plural(self.steps.len() as u64, "step"));
        listing(
            title,
            format!("It took {steps}."),
            &["depth", "step", "value", "place"],
            self.steps.iter().map(row).collect(),
        )
    }

    fn text(&self, coloured: bool) -> String {
        steps_text(&self.steps, coloured)
    }
}

fn origin(RuleValue { file, line, cell, .. }: &RuleValue) -> String {
    format!("{file}:{line}{}", cell.as_ref().map(|cell| format!(" ({cell})")).unwrap_or_default())
}

impl Reportable for RuleValues {
    fn document(&self) -> Document {
        let row = |value: &RuleValue| {
            vec![Cell::text(&value.path), Cell::Text(shown(&value.value)), Cell::Text(origin(value))]
        };
        let finding = format!("{}.", plural(self.values.len() as u64, "value"));
        listing(
            format!("Rules {}", self.rules_hash),
            finding,
            &["path", "value", "place"],
            self.values.iter().map(row).collect(),
        )
    }

    fn text(&self, coloured: bool) -> String {
        let row = |value: &RuleValue| {
            vec![Line::from(&value.path), Line::styled(BOLD, shown(&value.value)), Line::styled(DIM, origin(value))]
        };
        let sections = self.values.chunk_by(|a, b| a.path.split('.').next() == b.path.split('.').next());
        let tables = sections.map(|part| table("<<<", part.iter().map(row).collect()));
        let heading = vec![Line::styled(BOLD, format!("Rules {}", self.rules_hash))];
        render(&[heading].into_iter().chain(tables).collect::<Vec<_>>().join(&Line::default()), coloured)
    }
}

fn check_totals(checked: &Checked) -> String {
    let counts = [
        (checked.packs, "pack"),
        (checked.scenarios, "scenario"),
        (checked.errors(), "error"),
        (checked.warnings(), "warning"),
    ];
    let [packs, scenarios, errors, warnings] = counts.map(|(count, noun)| plural(count, noun));
    format!("Checked {packs} and {scenarios}: {errors}, {warnings}.")
}

impl Reportable for Checked {
    fn document(&self) -> Document {
        let row = |finding: &Diagnostic| {
            let severity = if finding.is_error() { "error" } else { "warning" };
            vec![Cell::text(severity), place(finding.location()), Cell::text(finding.message())]
        };
        let rows = self.findings.iter().map(row).collect();
        Document {
            partial: self.partial,
            ..listing("Check".into(), check_totals(self), &["severity", "place", "message"], rows)
        }
    }

    /// The findings print themselves.
    fn text(&self, _: bool) -> String {
        check_totals(self) + "\n"
    }
}

impl Reportable for TestResults {
    fn document(&self) -> Document {
        let row = |test: &Tested| {
            vec![Cell::text(test.scenario.display()), Cell::text(if test.passed() { "ok" } else { "failed" })]
        };
        let rows = self.tests.iter().map(row).collect();
        Document { partial: self.partial, ..listing("Tests".into(), totals(self) + ".", &["scenario", "result"], rows) }
    }

    fn text(&self, coloured: bool) -> String {
        render(&self.tests.iter().flat_map(tested_lines).chain(total_lines(self)).collect::<Vec<_>>(), coloured)
    }
}
