//! A round robin.

use super::{Reportable, listed, method};
use crate::lab::{Matchup, Matchups, Standing};
use crate::report::document::{Document, Figure, Heat, Scale};

const MOST_CYCLES: usize = 8;

impl Reportable for Matchups {
    fn document(&self) -> Document {
        let mut document = self.basis.document("Who beats whom".into(), Some(method(Some(self.trials), "pair")));
        let rates =
            |row: &Vec<Option<Matchup>>| row.iter().map(|cell| cell.as_ref().map(|cell| cell.win_rate)).collect();
        let (names, cells) = (&self.entrants, self.matrix.iter().map(rates).collect());
        let heat = Heat { x: "opponent".into(), y: String::new(), columns: names.clone(), rows: names.clone(), cells };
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
        let undecided =
            self.matrix.iter().flatten().flatten().map(|matchup| matchup.undecided).max().unwrap_or_default();
        if undecided > 0 {
            let share = Scale::Rate.write(undecided as f64 / self.trials as f64);
            document
                .findings
                .push(format!("Up to {share} of a pair's battles are draws or timeouts, which count as no win."));
        }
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
        document
    }
}
