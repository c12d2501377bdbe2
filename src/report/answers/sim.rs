//! A simulation as a document. A terminal has a layout of its own for it.

use super::{Reportable, plain, players, rate, rules};
use crate::lab::Estimate;
use crate::report::document::{Cell, Document, Figure, Scale, Table};
use crate::report::sim::{figure, summary_text};
use crate::report::{breakdown, campaign};
use crate::sim::Summary;
use crate::stats::Distribution;
use crate::text::{count, plural};

impl Reportable for Summary {
    fn document(&self) -> Document {
        let mut sources =
            vec![rules(&self.packs, &self.rules_hash), ("Seed", self.seed.to_string()), ("Trials", count(self.trials))];
        sources.extend(players(&self.players));
        let title = match &self.teams[..] {
            [party, ..] if !self.fights.is_empty() => format!("The campaign of {}", party.name),
            [first, second] => format!("{} against {}", first.name, second.name),
            teams => format!("A battle of {}", plural(teams.len() as u64, "team")),
        };
        let mut document = Document { title, sources, partial: self.partial, ..Document::default() };
        let wins = self.teams.iter().map(|team| (format!("{} wins", team.name), team.wins));
        let others = [("Draw".into(), self.draws), ("Timeout".into(), self.timeouts)];
        let outcomes: Vec<(String, Estimate)> = wins
            .chain(others.into_iter().filter(|(_, battles)| *battles > 0))
            .map(|(name, battles)| (name, Estimate::rate(battles, self.trials)))
            .collect();
        let likeliest = outcomes.iter().rev().max_by(|a, b| a.1.value.total_cmp(&b.1.value));
        if let Some((name, share)) = likeliest.filter(|_| self.fights.is_empty()) {
            let (share, rounds) = (Scale::Rate.with_reach(*share), figure(self.rounds.mean));
            document.findings.push(format!("{name}: {share}. A fight lasts {rounds} rounds on average."));
        }
        let rows = outcomes.iter().map(|(name, share)| vec![Cell::text(name), rate(*share)]);
        document.brief.push(("Outcomes".into(), Figure::Table(Table::new(["", "rate"], rows))));
        document.page.push(("Outcomes".into(), Figure::Bars { scale: Scale::Rate, bars: outcomes }));
        campaign::add_fights(&mut document, self);
        match &self.breakdown {
            Some(found) => breakdown::add_to(&mut document, self, found),
            None => document.data = quantities(self),
        }
        if !self.tallies.is_empty() {
            let rows = self.tallies.iter().map(|own| vec![Cell::text(&own.name), plain(Estimate::exact(own.mean))]);
            document.show("Tallies", Figure::Table(Table::new(["name", "mean"], rows)));
        }
        document
    }

    fn text(&self, coloured: bool) -> String {
        summary_text(self, coloured)
    }
}

/// A row for each figure that the terminal shows. A rate has an interval, and a quantity a spread.
fn quantities(summary: &Summary) -> Table {
    const COLUMNS: [&str; 12] =
        ["team", "unit", "quantity", "mean", "low", "high", "variance", "min", "p5", "p50", "p95", "max"];
    let mut rows = Vec::new();
    let mut add = |[team, unit]: [&str; 2], quantity: &str, figures: Vec<Cell>| {
        let cells = [team, unit, quantity].map(Cell::text).into_iter().chain(figures);
        rows.push(cells.chain(std::iter::repeat(Cell::Empty)).take(COLUMNS.len()).collect());
    };
    let within = |mean: f64, [low, high]: [f64; 2]| [mean, low, high].map(Cell::Number).to_vec();
    let spread = |Distribution { mean, variance, min, max, percentiles: at, .. }: &Distribution| {
        let spread = [*variance, *min, at.p5, at.p50, at.p95, *max].map(Cell::Number);
        [Cell::Number(*mean), Cell::Empty, Cell::Empty].into_iter().chain(spread).collect()
    };
    summary.teams.iter().for_each(|team| add([&team.name, ""], "win_rate", within(team.win_rate, team.interval)));
    for (quantity, battles) in [("draw_rate", summary.draws), ("timeout_rate", summary.timeouts)] {
        let share = Estimate::rate(battles, summary.trials);
        add([""; 2], quantity, within(share.value, share.interval));
    }
    add([""; 2], "rounds", spread(&summary.rounds));
    add([""; 2], "turns", spread(&summary.turns));
    for unit in &summary.units {
        let names = [unit.team.as_str(), unit.name.as_str()];
        unit.summoned.into_iter().for_each(|mean| add(names, "summoned", vec![Cell::Number(mean)]));
        add(names, "survival", within(unit.survival.distribution.mean, unit.survival.interval));
        for (quantity, found) in [
            ("damage_per_hit", unit.damage_per_hit.as_ref()),
            ("damage_per_battle", Some(&unit.damage_per_battle)),
            ("hp_left", unit.hp_left.as_ref()),
            ("time_to_defeat", unit.time_to_defeat.as_ref()),
        ] {
            found.into_iter().for_each(|found| add(names, quantity, spread(found)));
        }
    }
    for fight in summary.fights.iter().flat_map(|fight| [fight].into_iter().chain(&fight.options)) {
        let entering = fight.party.iter().flat_map(|left| {
            let own = [("hp", left.total.hp), ("hp_share", left.total.hp_share), ("standing", left.total.standing)];
            let stats = left.team_stats.iter().chain(&left.total.stats).map(|(name, value)| (name.as_str(), *value));
            own.into_iter().chain(stats).map(|(name, value)| (format!("party {name}"), value))
        });
        let counts = [("reached".to_owned(), fight.reached as f64), ("won".to_owned(), fight.won as f64)];
        counts
            .into_iter()
            .chain(entering)
            .for_each(|(name, value)| add([&fight.name, ""], &name, vec![Cell::Number(value)]));
    }
    summary.tallies.iter().for_each(|own| add([""; 2], &format!("tally {}", own.name), vec![Cell::Number(own.mean)]));
    Table::new(COLUMNS, rows)
}
