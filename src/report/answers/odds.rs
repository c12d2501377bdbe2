//! Exact odds.

use super::{Reportable, plain, players, rate, rules};
use crate::lab::{Estimate, Histogram};
use crate::odds::{Chances, Odds, UnitOdds};
use crate::report::document::{Cell, Document, Figure, Scale, Table};
use crate::report::sim::{bar, figure, percent};
use crate::text::count;

/// The units whose HP is drawn on the page.
const MOST_UNITS: usize = 10;

impl Reportable for Odds {
    fn document(&self) -> Document {
        let mut sources = vec![rules(&self.packs, &self.rules_hash), ("States", count(self.states))];
        sources.extend(players(&self.players));
        let mut document =
            Document { title: "Exact odds".into(), sources, partial: self.partial, ..Document::default() };
        let wins = self.teams.iter().map(|team| (format!("{} wins", team.name), team.probability));
        let outcomes: Vec<(String, f64)> =
            wins.chain([("Draw".into(), self.draw), ("Timeout".into(), self.timeout)]).collect();
        let row = |(name, share): &(String, f64)| {
            vec![Cell::text(name), Cell::Text(format!("{share:.12}")), Cell::Text(bar(*share))]
        };
        document
            .brief
            .push(("Outcomes".into(), Figure::Table(Table::new(["", "probability", ""], outcomes.iter().map(row)))));
        let bars = outcomes.iter().map(|(name, share)| (name.clone(), Estimate::exact(*share))).collect();
        document.page.push(("Outcomes".into(), Figure::Bars { scale: Scale::Rate, bars }));
        let drawn = |x, name: &str, chances: &Chances| Figure::Histograms {
            x,
            series: Histogram::of(chances).map(|bars| (name.to_owned(), bars)).into_iter().collect(),
        };
        document.show("Length in rounds", drawn("rounds", "rounds", &self.rounds));
        let row = |unit: &UnitOdds| {
            let figures =
                [Some(unit.hp_left.mean), Some(unit.hp_left.variance), unit.damage_mean, unit.damage_variance];
            let figures = figures.map(|value| value.map_or(Cell::Empty, |value| plain(Estimate::exact(value))));
            [Cell::text(&unit.name), rate(Estimate::exact(unit.survival))].into_iter().chain(figures).collect()
        };
        let columns = ["", "survives", "HP left (0 if fallen)", "variance", "damage per hit", "variance"];
        document.show("Units", Figure::Table(Table::new(columns, self.units.iter().map(row))));
        for unit in self.units.iter().take(MOST_UNITS).filter(|unit| unit.survival > 0.0) {
            let alive = Chances::new(unit.hp_left.outcomes.iter().copied().filter(|(hp, _)| *hp > 0.0).collect());
            document.page.push((format!("{}'s HP, if it survives", unit.name), drawn("HP", &unit.name, &alive)));
        }

        let possible = outcomes.iter().filter(|(_, share)| *share > 0.0);
        document.findings.extend(possible.map(|(name, share)| format!("{name}: {}.", percent(*share))));
        let [mean, variance] = [self.rounds.mean, self.rounds.variance].map(figure);
        document.findings.push(format!("A fight lasts {mean} rounds on average, with a variance of {variance}."));
        if self.unresolved > 0.0 {
            document
                .findings
                .push(format!("Fights with a probability of {:.1e} in all are unresolved.", self.unresolved));
        }

        let line = |what: &str, value: Cell, share: f64| vec![Cell::text(what), value, Cell::Number(share)];
        let ends = outcomes.iter().cloned().chain([("Unresolved".into(), self.unresolved)]);
        let mut rows: Vec<_> = ends.map(|(name, share)| line(&name, Cell::Empty, share)).collect();
        let hp = self.units.iter().map(|unit| (format!("{} HP left", unit.name), &unit.hp_left));
        for (what, chances) in [("rounds".into(), &self.rounds)].into_iter().chain(hp) {
            rows.extend(chances.outcomes.iter().map(|&(value, share)| line(&what, Cell::Number(value), share)));
        }
        document.data = Table::new(["quantity", "value", "probability"], rows);
        document
    }
}
