//! A simulation's breakdown for people: a table for each team, charts, and what stands out.

mod charts;
mod findings;
mod sheet;
mod terminal;

pub(super) use charts::add_to;
pub(super) use terminal::sections;

use crate::sim::{Breakdown, BreakdownRow, Summary};

/// The heading of the rows that no unit is credited with.
const NOBODY: &str = "Credited to no unit";

/// The rows of one team, or those with no unit.
#[derive(Clone, Copy)]
struct Side<'a> {
    team: Option<&'a str>,
    rows: &'a [BreakdownRow],
}

fn sides(breakdown: &Breakdown) -> impl Iterator<Item = Side<'_>> {
    breakdown.rows.chunk_by(|a, b| a.team == b.team).map(|rows| Side { team: rows[0].team.as_deref(), rows })
}

/// What each figure is the mean for. A fight that a run does not reach adds 0 to it.
fn trial(summary: &Summary) -> &'static str {
    if summary.fights.is_empty() { "battle" } else { "run" }
}

impl<'a> Side<'a> {
    fn title(self) -> &'a str {
        self.team.unwrap_or(NOBODY)
    }

    /// Whether the team goes by the name of its only unit, which then need not be named again.
    fn is_one_unit(self) -> bool {
        // Summons come last.
        [self.rows.first(), self.rows.last()].iter().flatten().all(|row| row.unit == row.team && !row.is_summon)
    }

    /// One of its rows, among the others.
    fn label(self, row: &BreakdownRow) -> String {
        if self.is_one_unit() { cause_of(row).to_owned() } else { deed(row) }
    }

    fn units(self) -> impl Iterator<Item = &'a [BreakdownRow]> {
        self.rows.chunk_by(|a, b| (&a.unit, a.is_summon) == (&b.unit, b.is_summon))
    }
}

fn total(rows: &[BreakdownRow], figure: impl Fn(&BreakdownRow) -> f64) -> f64 {
    rows.iter().map(figure).sum()
}

fn unit_label(name: &str, is_summon: bool) -> String {
    if is_summon { format!("{name} (summoned)") } else { name.to_owned() }
}

fn unit_of(row: &BreakdownRow) -> Option<String> {
    row.unit.as_deref().map(|name| unit_label(name, row.is_summon))
}

fn cause_of(row: &BreakdownRow) -> &str {
    row.cause.as_deref().unwrap_or("a formula")
}

/// As in "Mage's fire".
fn deed(row: &BreakdownRow) -> String {
    let owner = row.unit.as_ref().map(|name| format!("{}{name}'s ", if row.is_summon { "summoned " } else { "" }));
    owner.unwrap_or_default() + cause_of(row)
}
