//! A breakdown in a document: its charts, its tables and its data.

use super::findings::findings;
use super::sheet::Sheet;
use super::{Side, sides, trial, unit_label};
use crate::lab::Estimate;
use crate::report::document::{Cell, Curves, Document, Figure, Scale, Series, Table};
use crate::sim::{Breakdown, BreakdownRow, CauseKind, HpByRound, HpCurve, Summary, Uptime};

/// The data has every team and every row.
const MOST_TEAMS: usize = 12;
const MOST_BARS: usize = 30;
/// Curves stop once fewer battles than this go on, so that a rare long one does not flatten them.
const FEW_GOING: f64 = 0.005;

pub(in crate::report) fn add_to(document: &mut Document, summary: &Summary, breakdown: &Breakdown) {
    document.findings.extend(findings(summary, breakdown));
    if sides(breakdown).nth(MOST_TEAMS).is_some() {
        document.findings.push(format!("The first {MOST_TEAMS} teams are shown here, and --csv has every row."));
    }
    add_curves(document, summary, &breakdown.hp_by_round);
    let trial = trial(summary);
    for side in sides(breakdown).take(MOST_TEAMS) {
        add_bars(document, side, &format!("damage per {trial}"), |row| row.damage);
        add_bars(document, side, &format!("healing per {trial}"), |row| row.healing);
        document
            .show(format!("{}: moves and effects, per {trial}", side.title()), Figure::Table(Sheet::of(side).table()));
    }
    add_uptime(document, &breakdown.uptime);
    let columns = ["team", "unit", "is_summon", "cause", "kind"];
    let figures = ["uses", "damage", "friendly_damage", "healing", "overhealing"];
    document.data = Table::new(columns.into_iter().chain(figures), breakdown.rows.iter().map(data_row));
}

fn data_row(row: &BreakdownRow) -> Vec<Cell> {
    let name = |name: &Option<String>| name.as_ref().map_or(Cell::Empty, Cell::text);
    let kind = match row.kind {
        CauseKind::Move => "move",
        CauseKind::Effect => "effect",
        CauseKind::Formula => "formula",
    };
    let figures = [row.uses, row.damage, row.friendly_damage, row.healing, row.overhealing].map(Cell::Number);
    let names = [name(&row.team), name(&row.unit), Cell::text(row.is_summon), name(&row.cause), Cell::text(kind)];
    names.into_iter().chain(figures).collect()
}

/// The largest first.
fn add_ranked(document: &mut Document, title: String, scale: Scale, mut bars: Vec<(String, f64)>) {
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    let title = if bars.len() > MOST_BARS { format!("{title} (the largest {MOST_BARS})") } else { title };
    let bars: Vec<_> = bars.into_iter().take(MOST_BARS).map(|(name, value)| (name, Estimate::exact(value))).collect();
    if !bars.is_empty() {
        document.page.push((title, Figure::Bars { scale, bars }));
    }
}

fn add_bars(document: &mut Document, side: Side<'_>, what: &str, amount: fn(&BreakdownRow) -> f64) {
    let bars = side.rows.iter().filter(|row| amount(row) > 0.0).map(|row| (side.label(row), amount(row)));
    add_ranked(document, format!("{}: {what}", side.title()), Scale::Plain, bars.collect());
}

fn add_uptime(document: &mut Document, uptime: &[Uptime]) {
    let unit = |row: &Uptime| unit_label(&row.unit, row.is_summon);
    let passing = uptime.iter().filter(|row| row.share < 1.0);
    let bars = passing.map(|row| (format!("{} on {}", row.effect, unit(row)), row.share)).collect();
    add_ranked(document, "Uptime of the effects that come and go".into(), Scale::Rate, bars);
    let row = |row: &Uptime| {
        let share = Cell::Estimate(Estimate::exact(row.share), Scale::Rate);
        vec![Cell::text(&row.team), Cell::Text(unit(row)), Cell::text(&row.effect), share]
    };
    if !uptime.is_empty() {
        let table = Table::new(["team", "unit", "effect", "share of its turns"], uptime.iter().map(row));
        document.show("Uptime", Figure::Table(table));
    }
}

fn add_curves(document: &mut Document, summary: &Summary, hp: &HpByRound) {
    let rounds = &hp.rounds[..hp.rounds.len().min(1 + hp.going.partition_point(|&share| share >= FEW_GOING))];
    let series = |name: &str, values: &[f64]| Series {
        name: name.to_owned(),
        points: rounds.iter().zip(values).map(|(&round, &value)| (round as f64, Estimate::exact(value))).collect(),
    };
    let mut add = |title: String, scale: Scale, series: Vec<Series>| {
        let curves = Curves { x: "round".into(), scale, band: "", marks: vec![0.0], series };
        document.page.push((title, Figure::Curves(curves)));
    };
    let of = |curve: &HpCurve| series(&curve.name, &curve.hp);
    // A fight's HP over the rounds of a whole run would show when it is met, and not how it goes.
    let teams = if summary.fights.is_empty() { MOST_TEAMS } else { 1 };
    let title = "Each team's mean HP after each round (a battle that is over counts as it ended)";
    add(title.into(), Scale::Plain, hp.teams.iter().take(teams).map(of).collect());
    for team in summary.teams.iter().take(teams) {
        let own = hp.units.iter().zip(&summary.units).filter(|(_, unit)| unit.team == team.name);
        let units: Vec<Series> = own.map(|(curve, _)| of(curve)).collect();
        if units.len() > 1 {
            add(format!("{}: each unit's mean HP after each round", team.name), Scale::Plain, units);
        }
    }
    add("The battles that go on after each round".into(), Scale::Rate, vec![series("going on", &hp.going)]);
}
