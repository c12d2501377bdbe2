//! Stat weights.

use super::{Reportable, listed, method};
use crate::lab::{Weight, Weights};
use crate::report::document::{Cell, Document, Figure, Scale, Table};
use crate::text::number;

fn name(weight: &Weight) -> String {
    if weight.per == 1.0 { weight.stat.clone() } else { format!("{} (per {})", weight.stat, number(weight.per, 9)) }
}

impl Reportable for Weights {
    fn document(&self) -> Document {
        let title = format!("What a point of each stat is worth to {}", self.unit);
        let mut document = self.basis.document(title, Some(method(Some(self.trials), "stat")));
        let row = |weight: &Weight| {
            let changes =
                [Cell::Estimate(weight.win_rate, Scale::Points), Cell::Estimate(weight.rounds, Scale::Change)];
            [Cell::Text(name(weight)), Cell::Number(weight.from), Cell::Number(weight.to)]
                .into_iter()
                .chain(changes)
                .collect()
        };
        document.data = Table::new(["stat", "from", "to", "win rate", "rounds"], self.weights.iter().map(row));
        document.brief.push(("The change for each point".into(), Figure::Table(document.data.clone())));
        let bars = self.weights.iter().map(|weight| (name(weight), weight.win_rate)).collect();
        document.show("Percentage points of win rate, for each point", Figure::Bars { scale: Scale::Points, bars });

        let (idle, clear): (Vec<&Weight>, Vec<&Weight>) =
            self.weights.iter().partition(|weight| weight.win_rate.is_noise());
        document.findings.push(format!("{} wins {} as it stands.", self.team, Scale::Rate.with_reach(self.win_rate)));
        let worth = |weight: &&Weight| {
            let amount = if weight.per == 1.0 { "A point".into() } else { number(weight.per, 9) };
            format!(
                "{amount} of {} is worth {} percentage points.",
                weight.stat,
                Scale::Points.with_reach(weight.win_rate)
            )
        };
        document.findings.extend(clear.iter().map(worth));
        if !idle.is_empty() {
            let names: Vec<String> = idle.iter().map(|weight| weight.stat.clone()).collect();
            document
                .findings
                .push(format!("No effect beyond noise: {}. A larger --step may show one.", listed(&names)));
        }
        document
    }
}
