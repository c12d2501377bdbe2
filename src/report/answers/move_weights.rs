//! What each move is worth.

use super::{Reportable, listed, method, rate};
use crate::lab::{Estimate, MoveWeight, MoveWeights};
use crate::report::document::{Cell, Document, Figure, Scale, Table};

fn change(weight: &MoveWeight) -> Estimate {
    Estimate { value: weight.change, interval: weight.interval }
}

impl Reportable for MoveWeights {
    fn document(&self) -> Document {
        let title = format!("What each move is worth to {}", self.team);
        let mut document = self.basis.document(title, Some(method(Some(self.trials), "move")));
        let row = |weight: &MoveWeight| {
            vec![Cell::text(&weight.r#move), rate(weight.win_rate), Cell::Estimate(change(weight), Scale::Points)]
        };
        document.data = Table::new(["without", "win rate", "change"], self.moves.iter().map(row));
        document.brief.push(("With one move forbidden".into(), Figure::Table(document.data.clone())));
        let bars = self.moves.iter().map(|weight| (weight.r#move.clone(), change(weight))).collect();
        document.show("Percentage points of win rate, without each move", Figure::Bars { scale: Scale::Points, bars });

        let findings = &mut document.findings;
        findings.push(format!("{} wins {} with every move.", self.team, Scale::Rate.with_reach(self.win_rate)));
        let those = |holds: &dyn Fn(&MoveWeight) -> bool| -> Option<String> {
            let names: Vec<String> = self.moves.iter().filter(|own| holds(own)).map(|own| own.r#move.clone()).collect();
            (!names.is_empty()).then(|| listed(&names))
        };
        if let Some(most) = self.moves.first().filter(|most| most.interval[1] < 0.0) {
            let points = Scale::Points.with_reach(change(most));
            findings.push(format!("It misses {} most: {points} percentage points.", most.r#move));
        }
        let traps = those(&|own| own.interval[0] > 0.0);
        findings.extend(traps.map(|names| format!("It does better without {names}: a trap, as this player uses it.")));
        let unclear = those(&|own| change(own).is_noise() && own.flipped > 0);
        findings.extend(unclear.map(|names| format!("No effect beyond noise: {names}.")));
        let idle = those(&|own| own.flipped == 0);
        findings.extend(idle.map(|names| format!("No battle ended another way without {names}.")));
        document
    }
}
