//! A round robin.

use super::{Reportable, listed, method, rate, some_of};
use crate::lab::{Estimate, Matchup, Matchups, PickRate, Standing};
use crate::report::document::{Document, Figure, Heat, Scale};

const MOST_CYCLES: usize = 8;

impl Reportable for Matchups {
    fn document(&self) -> Document {
        let mut document = self.basis.document("Who beats whom".into(), Some(method(Some(self.trials), "pair")));
        let (names, heat) = (&self.entrants, self.heat());
        document.data = heat.table();
        document.show("The win rate of each row against each column", Figure::Heat(heat));
        let bars = self.ranking.iter().map(|standing| (standing.name.clone(), standing.win_rate)).collect();
        document.show("Ranking, by mean win rate", Figure::Bars { scale: Scale::Rate, bars });

        let end = |standing: &Standing, place: &str, others: &[String], verb: &str| {
            let all = if others.len() + 1 == names.len() { format!(", and {verb} every other") } else { String::new() };
            format!("{} ranks {place}: it wins {}{all}.", standing.name, Scale::Rate.with_reach(standing.win_rate))
        };
        document.findings.extend(self.ranking.first().map(|best| end(best, "first", &best.beats, "beats")));
        document.findings.extend(self.ranking.last().map(|worst| end(worst, "last", &worst.loses_to, "loses to")));
        if let [.., above, last] = &self.ranking[..]
            && above.win_rate.interval[0] <= last.win_rate.interval[1]
        {
            document.findings.push(format!("{} is within noise of {}.", last.name, above.name));
        }
        document.findings.extend(self.undecided_in_words());
        let cycle = |cycle: &Vec<String>| {
            let steps =
                cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(winner, loser)| format!("{winner} beats {loser}"));
            format!("A cycle: {}.", listed(&steps.collect::<Vec<_>>()))
        };
        document.findings.extend(self.cycles.iter().take(MOST_CYCLES).map(cycle));
        match self.cycles.len() {
            0 if self.basis.partial => {}
            0 => document.findings.push("There is no cycle.".into()),
            1..=MOST_CYCLES => {}
            all => document.findings.push(format!("--json lists all {all} cycles.")),
        }
        self.tell_of_pick_rates(&mut document);
        document
    }
}

impl Matchups {
    pub(super) fn heat(&self) -> Heat {
        let rates =
            |row: &Vec<Option<Matchup>>| row.iter().map(|cell| cell.as_ref().map(|cell| cell.win_rate)).collect();
        let (names, cells) = (&self.entrants, self.matrix.iter().map(rates).collect());
        Heat { x: "opponent".into(), y: String::new(), columns: names.clone(), rows: names.clone(), cells }
    }

    pub(super) fn undecided_in_words(&self) -> Option<String> {
        let most =
            self.matrix.iter().flatten().flatten().map(|matchup| matchup.undecided).max().filter(|most| *most > 0)?;
        let share = Scale::Rate.write(most as f64 / self.trials as f64);
        Some(format!("Up to {share} of a pair's battles are draws or timeouts, which count as no win."))
    }

    fn picked(&self, test: impl Fn(&PickRate) -> bool) -> Option<String> {
        let names: Vec<String> =
            self.equilibrium.iter().filter(|rate| test(rate)).map(|rate| rate.name.clone()).collect();
        (!names.is_empty()).then(|| some_of(&names))
    }

    pub(super) fn never_picked_in_words(&self) -> Option<String> {
        self.picked(|rate| rate.never_picked).map(|names| format!("No sensible player would pick {names}."))
    }

    fn tell_of_pick_rates(&self, document: &mut Document) {
        if self.equilibrium.is_empty() {
            return;
        }
        let share = |rate: &PickRate| Estimate { value: rate.share, interval: rate.interval };
        document.data.columns.push("pick rate".into());
        document.data.rows.iter_mut().zip(&self.equilibrium).for_each(|(row, own)| row.push(rate(share(own))));
        let mut bars: Vec<_> = self.equilibrium.iter().map(|rate| (rate.name.clone(), share(rate))).collect();
        bars.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        document
            .show("Pick rates, when both sides pick as well as they can", Figure::Bars { scale: Scale::Rate, bars });

        let loses_most =
            |name: &String| self.ranking.iter().any(|it| it.name == *name && it.win_rate.interval[1] < 0.5);
        let counters = self.picked(|rate| rate.interval[0] > 0.0 && rate.share < 1.0 && loses_most(&rate.name));
        let unsteady = self.picked(|rate| !rate.steady);
        let doubtful = self.picked(|rate| rate.share == 0.0 && rate.steady && !rate.never_picked);
        let findings = [
            counters.map(|names| format!("Worth picking as a counter, despite a mean win rate under 50%: {names}.")),
            self.never_picked_in_words(),
            doubtful.map(|names| format!("Not picked, but within noise of being worth it: {names}.")),
            unsteady.map(|names| {
                format!("Noise leaves the pick rates unsteady for {names}: more --trials may settle them.")
            }),
        ];
        document.findings.extend(findings.into_iter().flatten());
    }
}
