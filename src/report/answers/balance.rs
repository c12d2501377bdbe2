//! Several tuned values, and what they do to each target or to a roster.

use super::{Reportable, listed, some_of};
use crate::lab::{Aim, Balance, Conflict, Estimate, Matchup, Matchups, Miss, TargetResult};
use crate::report::document::{Cell, Document, Figure, Scale, Table};
use crate::text::{count, number, plural};

const MOST_CONFLICTS: usize = 5;
/// A terminal gets the matrices of no more entrants than this in full, and those of more as whole percentages.
const MOST_IN_FULL: usize = 6;

impl TargetResult {
    fn scale(&self) -> Scale {
        if self.measure == Aim::Rounds { Scale::Plain } else { Scale::Rate }
    }

    fn figure(&self, estimate: Option<Estimate>) -> Cell {
        estimate.map_or(Cell::Empty, |estimate| Cell::Estimate(estimate, self.scale()))
    }

    fn band_in_words(&self) -> String {
        let [low, high] = self.band.map(|end| match self.measure {
            Aim::Rounds => number(end.max(0.0), 6),
            _ => number(end.clamp(0.0, 1.0) * 100.0, 6) + "%",
        });
        format!("{low} to {high}")
    }

    fn result(&self) -> Cell {
        self.after.map_or(Cell::Empty, |_| Cell::text(if self.met { "met" } else { "missed" }))
    }
}

impl Reportable for Balance {
    fn document(&self) -> Document {
        let values = plural(self.values.len() as u64, "value");
        let title = match self.after.as_ref().or(self.before.as_ref()) {
            Some(roster) => format!("Tuning {values} to even out {} entrants", roster.entrants.len()),
            None => format!("Tuning {values} for {}", plural(self.targets.len() as u64, "target")),
        };
        let effort = if self.is_exact() { ("Odds", "exact".into()) } else { ("Battles", count(self.battles)) };
        let mut document = self.basis.document(title, Some(effort));
        document.data = self.data();
        for (when, matchups) in [("Before", &self.before), ("After", &self.after)] {
            let Some(matchups) = matchups else { continue };
            let title = format!("{when}: the win rate of each row against each column");
            let is_small = matchups.entrants.len() <= MOST_IN_FULL;
            let brief = if is_small { Figure::Heat(matchups.heat()) } else { Figure::Table(compact(matchups)) };
            document.brief.push((if is_small { title.clone() } else { format!("{title}, in %") }, brief));
            document.page.push((title, Figure::Heat(matchups.heat())));
        }
        let row = |target: &TargetResult| {
            let (name, band) = (Cell::text(&target.name), Cell::Text(target.band_in_words()));
            vec![name, band, target.figure(target.before), target.figure(target.after), target.result()]
        };
        let targets = Table::new(["", "target", "before", "after", "result"], self.targets.iter().map(row));
        document.show(if self.after.is_some() { "Mean win rates" } else { "Targets" }, Figure::Table(targets));
        let row = |(path, &value): (&String, &f64)| {
            let today = self.today[path];
            let change = today.filter(|today| *today != value).map_or(Cell::Empty, |today| Cell::Number(value - today));
            vec![Cell::text(path), today.map_or(Cell::Empty, Cell::Number), Cell::Number(value), change]
        };
        document
            .show("Values", Figure::Table(Table::new(["path", "today", "new", "change"], self.values.iter().map(row))));
        if self.targets.iter().all(|target| target.after.is_some()) {
            document.findings = self.findings();
        }
        document
    }
}

/// Columns go by the numbers of the rows.
fn compact(matchups: &Matchups) -> Table {
    let row = |(place, (name, cells)): (u64, (&String, &Vec<Option<Matchup>>))| {
        let rates = cells
            .iter()
            .map(|cell| cell.as_ref().map_or(Cell::Empty, |it| Cell::Number((it.win_rate.value * 100.0).round())));
        [Cell::Count(place), Cell::text(name)].into_iter().chain(rates).collect()
    };
    let columns =
        [String::new(), String::new()].into_iter().chain((1..=matchups.entrants.len()).map(|place| place.to_string()));
    Table::new(columns, (1..).zip(matchups.entrants.iter().zip(&matchups.matrix)).map(row))
}

impl Balance {
    fn is_exact(&self) -> bool {
        self.targets.iter().all(|target| target.after.is_some() && target.trials.is_none())
    }

    /// One table for a spreadsheet: the values, and then the targets.
    fn data(&self) -> Table {
        let exact = |value: Option<f64>| value.map_or(Cell::Empty, Cell::Number);
        let value = |(path, &value): (&String, &f64)| {
            let start = [Cell::text("value"), Cell::text(path), exact(self.today[path]), Cell::Number(value)];
            start.into_iter().chain([Cell::Empty, Cell::Empty, Cell::Empty]).collect()
        };
        let target = |target: &TargetResult| {
            let kind = Cell::text(if target.measure == Aim::Rounds { "rounds" } else { "win rate" });
            let start = [kind, Cell::text(&target.name), target.figure(target.before), target.figure(target.after)];
            start.into_iter().chain(target.band.map(Cell::Number)).chain([target.result()]).collect()
        };
        let columns = ["kind", "name", "before", "after", "least", "most", "result"];
        Table::new(columns, self.values.iter().map(value).chain(self.targets.iter().map(target)))
    }

    fn names(&self, test: impl Fn(&TargetResult) -> bool) -> Vec<String> {
        self.targets.iter().filter(|target| test(target)).map(|target| target.name.clone()).collect()
    }

    fn findings(&self) -> Vec<String> {
        let (changed, missed) = (self.changed().count(), self.names(|target| !target.met));
        let all = match (&self.after, self.targets.len()) {
            (Some(_), _) => format!("every mean win rate is from {}", self.targets[0].band_in_words()),
            (None, 1) => "the target is met".into(),
            (None, _) => "every target is met".into(),
        };
        let how = self.fresh_seed.map_or("exactly".into(), |seed| format!("on fresh trials of seed {seed}"));
        let values = format!("{changed} of {} changed", plural(self.values.len() as u64, "value"));
        let mut findings = vec![match (self.basis.partial, &missed[..]) {
            (true, []) => format!("Stopped: the best values so far, with {values}, are not confirmed."),
            (true, _) => format!("Stopped: the best values so far still miss {}.", some_of(&missed)),
            (false, []) if changed == 0 => format!("Nothing needs to change: {all}, {how}."),
            (false, []) => format!("With {values}, {all}, {how}."),
            (false, _) => format!("The nearest values that were found miss {}.", some_of(&missed)),
        }];
        let conflict = |Conflict { targets, paths }: &Conflict| {
            format!("{} pull against each other, through {}.", listed(targets), some_of(paths))
        };
        findings.extend(self.conflicts.iter().take(MOST_CONFLICTS).map(conflict));
        if self.conflicts.len() > MOST_CONFLICTS {
            findings.push(format!("--json lists all {} conflicts.", self.conflicts.len()));
        }
        for (miss, words) in [
            (Miss::OutOfReach, "Out of reach within the ranges"),
            (Miss::InsideJump, "Inside a jump, which the values step over"),
        ] {
            let names = self.names(|target| target.miss == Some(miss));
            findings.extend((!names.is_empty()).then(|| format!("{words}: {}.", some_of(&names))));
        }
        let is_vague = |target: &TargetResult| {
            target.after.is_some_and(|it| it.interval[1] - it.interval[0] > 1.1 * (target.band[1] - target.band[0]))
        };
        let vague = if self.basis.partial { Vec::new() } else { self.names(is_vague) };
        findings.extend((!vague.is_empty()).then(|| format!("Too few --trials to be sure of {}.", some_of(&vague))));
        if let Some(after) = self.after.as_ref().filter(|_| !self.basis.partial) {
            findings.extend(after.undecided_in_words().into_iter().chain(after.never_picked_in_words()));
        }
        findings
    }
}
