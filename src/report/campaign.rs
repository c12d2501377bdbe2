//! A campaign fight by fight: where its runs end, and what the party has left on the way.

use super::document::{Cell, Curves, Document, Figure, Scale, Series, Table};
use crate::lab::Estimate;
use crate::sim::{FightSummary, PartyLeft, Summary};

/// Adds the findings, tables and chart of a campaign's simulation. That of a plain battle has none.
pub(super) fn add_fights(document: &mut Document, summary: &Summary) {
    if summary.fights.is_empty() {
        return;
    }
    document.findings.extend(findings(summary));
    document.show("Where runs end", Figure::Table(endings(summary)));
    document.show("What the party has as it enters each fight", Figure::Table(supplies(summary)));
    if entered(summary).count() > 1 {
        document.show("What is left, fight by fight", Figure::Curves(curves(summary)));
    }
}

/// The same by themselves, for a terminal.
pub(super) fn fights_text(summary: &Summary, coloured: bool) -> String {
    if summary.fights.is_empty() {
        return String::new();
    }
    let sources = vec![("Supplies", "are means over the runs that got there, after any rest".into())];
    let mut document = Document { title: "Fight by fight".into(), sources, ..Document::default() };
    add_fights(&mut document, summary);
    format!("\n{}", document.to_terminal(coloured))
}

fn lost(fight: &FightSummary) -> u64 {
    fight.reached - fight.won
}

/// The fights that some run reached, each with its number.
fn entered(summary: &Summary) -> impl Iterator<Item = (u32, &FightSummary, &PartyLeft)> {
    (1..).zip(&summary.fights).filter_map(|(number, fight)| Some((number, fight, fight.party.as_ref()?)))
}

fn findings(summary: &Summary) -> Vec<String> {
    let share = |part: u64, whole: u64| Scale::Rate.write(part as f64 / whole as f64);
    let (party, trials) = (&summary.teams[0], summary.trials);
    let rate = Scale::Rate.with_reach(Estimate::rate(party.wins, trials));
    let mut findings = vec![format!("{} clears {rate} of runs.", party.name)];
    let worst = entered(summary).filter(|(_, fight, _)| lost(fight) > 0).max_by_key(|(_, fight, _)| lost(fight));
    findings.extend(worst.map(|(_, fight, left)| {
        format!(
            "The most runs end at {}: {} of all, and {} of those that get there, with {} of their HP.",
            fight.name,
            share(lost(fight), trials),
            share(lost(fight), fight.reached),
            Scale::Rate.write(left.total.hp_share),
        )
    }));
    let unreached = summary.fights.iter().find(|fight| fight.reached == 0);
    findings.extend(unreached.map(|fight| format!("No run gets as far as {}.", fight.name)));
    findings
}

fn endings(summary: &Summary) -> Table {
    let rate =
        |part, whole| if whole == 0 { Cell::Empty } else { Cell::Estimate(Estimate::rate(part, whole), Scale::Rate) };
    let row = |name: String, fight: &FightSummary| {
        let [reached, won] = [fight.reached, fight.won].map(Cell::Count);
        vec![Cell::Text(name), reached, won, rate(fight.won, fight.reached), rate(lost(fight), summary.trials)]
    };
    let rows = (1..).zip(&summary.fights).flat_map(|(number, fight)| {
        let options =
            fight.options.iter().map(move |option| row(format!("{number} {}: {}", fight.name, option.name), option));
        [row(format!("{number} {}", fight.name), fight)].into_iter().chain(options)
    });
    Table::new(["fight", "reached", "won", "win rate", "runs that end here"], rows)
}

/// The team's stats, and then those of the units that change, added together.
fn stats(left: &PartyLeft) -> impl Iterator<Item = (String, f64)> {
    let own = left.total.stats.iter().map(|(name, value)| (format!("total {name}"), *value));
    left.team_stats.iter().map(|(name, value)| (name.clone(), *value)).chain(own)
}

fn supplies(summary: &Summary) -> Table {
    let mean = |value, scale| Cell::Estimate(Estimate::exact(value), scale);
    let rows = entered(summary).map(|(number, fight, left)| {
        let total = &left.total;
        let health = [(total.hp, Scale::Plain), (total.hp_share, Scale::Rate), (total.standing, Scale::Plain)];
        let figures = health.into_iter().chain(stats(left).map(|(_, value)| (value, Scale::Plain)));
        let name = Cell::Text(format!("{number} {}", fight.name));
        [name].into_iter().chain(figures.map(|(value, scale)| mean(value, scale))).collect()
    });
    let names = entered(summary).take(1).flat_map(|(.., left)| stats(left)).map(|(name, _)| name);
    Table::new(["fight", "HP", "of maximum", "standing"].map(String::from).into_iter().chain(names), rows)
}

/// Each stat is drawn as a share of its highest mean, so that all fit one scale.
fn curves(summary: &Summary) -> Curves {
    let series = |name: &str, point: &dyn Fn(&FightSummary, &PartyLeft) -> Estimate| Series {
        name: name.to_owned(),
        points: entered(summary).map(|(number, fight, left)| (f64::from(number), point(fight, left))).collect(),
    };
    let mut all = vec![
        series("HP", &|_, left| Estimate::exact(left.total.hp_share)),
        series("runs", &|fight, _| Estimate::rate(fight.reached, summary.trials)),
    ];
    for (place, (name, _)) in entered(summary).take(1).flat_map(|(.., left)| stats(left)).enumerate() {
        let value = |left: &PartyLeft| stats(left).nth(place).map_or(0.0, |(_, value)| value);
        let values = || entered(summary).map(|(.., left)| value(left));
        let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(0.0, f64::max));
        if (0.0..most).contains(&least) {
            all.push(series(&name, &|_, left| Estimate::exact(value(left) / most)));
        }
    }
    Curves { x: "fight".into(), scale: Scale::Rate, band: "95% interval", marks: Vec::new(), series: all }
}
