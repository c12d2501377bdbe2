//! A breakdown for a terminal.

use std::collections::HashMap;

use anstyle::Style;

use super::findings::findings;
use super::sheet::{Sheet, SheetRow};
use super::{Side, sides, trial, unit_label};
use crate::report::document::Scale;
use crate::report::sim::{bar, headings};
use crate::report::{BOLD, DIM, Line, table, team_style};
use crate::sim::{Summary, Uptime};

/// The tables, and the findings, each as paragraphs. There are none without a breakdown.
pub(in crate::report) fn sections(summary: &Summary) -> [Vec<Vec<Line>>; 2] {
    let Some(breakdown) = &summary.breakdown else { return Default::default() };
    let styles: HashMap<&str, Style> =
        summary.teams.iter().enumerate().map(|(place, team)| (team.name.as_str(), team_style(place))).collect();
    let style = |team: Option<&str>| team.and_then(|team| styles.get(team)).copied().unwrap_or(BOLD);
    let teams = sides(breakdown).map(|side| abilities(side, style(side.team), summary));
    let uptime = (!breakdown.uptime.is_empty()).then(|| uptime(&breakdown.uptime, &|team| style(Some(team))));
    let findings: Vec<Line> = findings(summary, breakdown).into_iter().map(Line::from).collect();
    [teams.chain(uptime).collect(), Vec::from_iter((!findings.is_empty()).then_some(findings))]
}

/// Enough for three digits of the largest figure in a column, so that the points line up.
fn decimals(sheet: &Sheet, column: usize) -> usize {
    let largest = sheet.rows.iter().filter_map(|row| row.figures[column]).fold(0.0, f64::max);
    1 + [30.0, 1.0].iter().filter(|&&limit| largest < limit).count()
}

fn written(value: f64, scale: Scale, decimals: usize) -> String {
    let least = 0.1f64.powi(decimals as i32);
    match scale {
        Scale::Rate => scale.write(value),
        // What is rare must not read as what never happens.
        _ if value > 0.0 && value < least / 2.0 => format!("<{least:.decimals$}"),
        _ => format!("{value:.decimals$}"),
    }
}

fn abilities(side: Side<'_>, style: Style, summary: &Summary) -> Vec<Line> {
    let is_fight = !summary.fights.is_empty() && side.team.is_some_and(|team| team != summary.teams[0].name);
    let basis = format!(", per {}{}", trial(summary), if is_fight { ", met or not" } else { "" });
    let sheet = Sheet::of(side);
    let decimals: Vec<usize> = (0..sheet.columns.len()).map(|column| decimals(&sheet, column)).collect();
    let line = |row: &SheetRow| {
        let (indent, weight) = if row.is_unit { ("  ", BOLD) } else { ("    ", Style::new()) };
        let figures = row.figures.iter().zip(&sheet.columns).zip(&decimals).map(|((figure, (_, scale)), &decimals)| {
            figure.map(|value| Line::styled(weight, written(value, *scale, decimals))).unwrap_or_default()
        });
        let drawn = if row.is_unit { Line::default() } else { Line::styled(style, bar(row.share)) };
        [Line::from(indent) + Line::styled(weight, &row.label)].into_iter().chain(figures).chain([drawn]).collect()
    };
    let names: Vec<&str> = sheet.columns.iter().map(|(name, _)| *name).chain([""]).collect();
    let heading = [vec![Line::styled(style, side.title()) + Line::styled(DIM, basis)], headings(&names)];
    let rows = [heading.concat()].into_iter().chain(sheet.rows.iter().map(line));
    table(&format!("<{}<", ">".repeat(sheet.columns.len())), rows.collect())
}

/// What a unit always has, such as its equipment, takes one line.
fn uptime(all: &[Uptime], style: &dyn Fn(&str) -> Style) -> Vec<Line> {
    let mut rows = Vec::new();
    for own in all.chunk_by(|a, b| (&a.unit, &a.team, a.is_summon) == (&b.unit, &b.team, b.is_summon)) {
        let (always, sometimes) = own.split_at(own.partition_point(|row| row.share == 1.0));
        let (style, names) = (style(&own[0].team), Vec::from_iter(always.iter().map(|row| row.effect.as_str())));
        let always = (!always.is_empty()).then(|| vec!["always".into(), names.join(", ").into()]);
        let line = |row: &Uptime| {
            vec![Scale::Rate.write(row.share).into(), (&row.effect).into(), Line::styled(style, bar(row.share))]
        };
        let mut name = Line::from("  ") + Line::styled(style, unit_label(&own[0].unit, own[0].is_summon));
        for cells in always.into_iter().chain(sometimes.iter().map(line)) {
            rows.push([vec![std::mem::take(&mut name)], cells].concat());
        }
    }
    let heading = Line::styled(BOLD, "Uptime") + Line::styled(DIM, ", as a share of the unit's turns");
    [vec![heading], table("<><<", rows)].concat()
}
