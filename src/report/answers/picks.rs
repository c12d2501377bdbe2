//! The best party, moves or effects, and who and what makes it so.

use super::{Reportable, describe, listed, rate, some_of};
use crate::lab::{Candidate, Estimate, Member, Opposition, PODIUM, Pairing, Pickable, Picks, Presence};
use crate::report::document::{Cell, Document, Figure, Scale, Table};
use crate::text::count;

const MOST_MEMBERS: usize = 20;
/// Of those that gain from each other, and again of those that lose.
const MOST_PAIRS: usize = 3;

fn spelt(candidate: &Candidate) -> String {
    candidate.picked.names().join(", ")
}

impl Reportable for Picks {
    fn document(&self) -> Document {
        let kept = if self.kept.is_empty() { String::new() } else { format!(", beside {}", listed(&self.kept)) };
        let title = format!("The best {} of {} {} for {}{kept}", self.pick, self.members.len(), self.of, self.picker);
        let mut document = self.basis.document(title, Some(("Battles", count(self.battles))));
        document.data = self.table(&self.ranking);
        let Some(best) = &self.best else { return document };
        let podium = &self.ranking[..PODIUM.min(self.ranking.len())];
        let bars = podium.iter().map(|candidate| (spelt(candidate), candidate.estimate())).collect();
        document.page.push(("The best".into(), Figure::Bars { scale: Scale::Rate, bars }));
        document.brief.push(("The best".into(), Figure::Table(self.table(podium))));

        let ([one, many], tried) = (self.nouns(), count(self.ranking.len() as u64));
        let basis = if best.confirmed { "on fresh trials" } else { "on the trials that ranked it" };
        let tried = format!("{tried} {}", if self.ranking.len() == 1 { one } else { many });
        let best_of = if self.searched || self.basis.partial { format!("the {tried} tried") } else { tried };
        let (names, wins) = (listed(best.picked.names()), Scale::Rate.with_reach(best.estimate()));
        document.findings.push(format!("The best of {best_of} is {names}, which wins {wins} {basis}."));
        if self.searched {
            let all = if self.possible == u64::MAX { "very many".into() } else { count(self.possible) };
            document
                .findings
                .push(format!("This was a search among {all} {many}, so a better one may have been missed."));
        }
        let close = self.ranking[1..].iter().filter(|other| other.interval[1] >= best.interval[0]).count();
        document.findings.push(format!("Others within noise of it: {}.", count(close as u64)));
        if self.good == 0 {
            document
                .findings
                .push(format!("No {one} won a battle of the race, so they are ranked by the HP left on each side."));
        } else if self.ranking.len() > 1 && !self.basis.partial {
            self.tell_of_members(&mut document);
        }
        self.tell_of_pairs(&mut document);
        document
    }
}

impl Picks {
    fn nouns(&self) -> [&'static str; 2] {
        if self.of == Pickable::Units { ["party", "parties"] } else { ["set", "sets"] }
    }

    fn table(&self, candidates: &[Candidate]) -> Table {
        let shown = if self.fights.len() > 1 { self.fights.len() } else { 0 };
        let has_several = self.fights.iter().any(|fight| fight.scenario != self.fights[0].scenario);
        let heading = |fight: &Opposition| {
            let scenario = if has_several { fight.scenario.as_str() } else { "" };
            format!("{scenario} {}", describe(&fight.values)).trim().to_owned()
        };
        let columns = ["rank".into(), self.of.to_string(), "win rate".into()].into_iter();
        let columns = columns.chain(self.fights[..shown].iter().map(heading)).chain(["trials".into()]);
        let row = |(rank, candidate): (u64, &Candidate)| {
            let start = [Cell::Count(rank), Cell::Text(spelt(candidate)), rate(candidate.estimate())].into_iter();
            start
                .chain(candidate.against[..shown].iter().copied().map(rate))
                .chain([Cell::Count(candidate.trials)])
                .collect()
        };
        Table::new(columns, (1..).zip(candidates).map(row))
    }

    fn tell_of_members(&self, document: &mut Document) {
        let ([one, many], good) = (self.nouns(), count(self.good as u64));
        let title = format!("The share of the {good} good {} that have each", if self.good == 1 { one } else { many });
        let bar = |member: &Member| (member.name.clone(), Estimate::exact(member.share));
        let bars =
            |most: usize| Figure::Bars { scale: Scale::Rate, bars: self.members.iter().take(most).map(bar).collect() };
        document.brief.push((title.clone(), bars(MOST_MEMBERS)));
        document.page.push((title, bars(usize::MAX)));
        for (presence, words) in [(Presence::NearlyAlways, "In nearly every"), (Presence::Never, "In no")] {
            let names = self.members.iter().filter(|member| member.presence == presence && member.best_rank.is_some());
            let names: Vec<String> = names.map(|member| member.name.clone()).collect();
            if !names.is_empty() {
                document.findings.push(format!("{words} good {one}: {}.", some_of(&names)));
            }
        }
    }

    fn tell_of_pairs(&self, document: &mut Document) {
        // Two weak members gain from each other only in that the first has already lost the fight.
        let is_named = |pair: &Pairing, sign: f64| {
            pair.clear && pair.gain.value * sign > 0.0 && (pair.together - pair.apart) * sign > 0.0
        };
        let clear = |sign: f64| self.pairs.iter().filter(move |pair| is_named(pair, sign));
        let (better, worse): (Vec<_>, Vec<_>) =
            (clear(1.0).take(MOST_PAIRS).collect(), clear(-1.0).rev().take(MOST_PAIRS).collect());
        let bars: Vec<_> =
            better.iter().chain(worse.iter().rev()).map(|pair| (listed(&pair.members), pair.gain)).collect();
        if !bars.is_empty() {
            document
                .show("What a pair gains from being together, in points", Figure::Bars { scale: Scale::Points, bars });
        }
        let names = |pairs: &[&Pairing]| pairs.iter().map(|pair| listed(&pair.members)).collect::<Vec<_>>().join("; ");
        if !better.is_empty() {
            document.findings.push(format!("Better together than apart: {}.", names(&better)));
        } else if !self.pairs.is_empty() {
            let pair = if self.searched { "None of the commonest pairs" } else { "No pair" };
            document.findings.push(format!("{pair} does clearly better together than apart."));
        }
        if !worse.is_empty() {
            document.findings.push(format!("Worse together than apart: {}.", names(&worse)));
        }
    }
}
