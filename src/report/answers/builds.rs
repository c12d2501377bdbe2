//! The best builds, and the traps.

use super::{Reportable, describe, rate};
use crate::lab::{Build, Builds, PODIUM, Points};
use crate::report::document::{Cell, Document, Figure, Heat, Scale, Table};
use crate::text::{count, plural};

/// A heat map of more builds than this would have cells too small to see.
const MOST_MAPPED: usize = 6000;

fn spelt(points: &Points) -> String {
    points.iter().map(|(stat, value)| format!("{stat} {value}")).collect::<Vec<_>>().join(", ")
}

impl Reportable for Builds {
    fn document(&self) -> Document {
        let title = format!("Ways for {} to spend {} points", self.unit, self.budget);
        let effort = format!("{}, of {} without racing", count(self.battles), count(self.battles_without_racing));
        let mut document = self.basis.document(title, Some(("Battles", effort)));
        let (Some(best), Some(worst)) = (self.builds.first(), self.builds.last()) else { return document };
        let (top, rest) = self.builds.split_at(PODIUM.min(self.builds.len()));
        let bottom = &rest[rest.len().saturating_sub(PODIUM)..];
        let bars = top.iter().chain(bottom).map(|build| (spelt(&build.points), build.win_rate)).collect();
        document.page.push(("The best and the worst".into(), Figure::Bars { scale: Scale::Rate, bars }));
        document.page.extend(self.map().map(|map| ("The win rate of each build".into(), Figure::Heat(map))));
        for (title, builds) in
            [("The best", top), ("The worst", bottom)].into_iter().filter(|(_, some)| !some.is_empty())
        {
            document.show(title, Figure::Table(self.table(builds)));
        }
        document.data = self.table(&self.builds);
        document.data.columns.extend(["loses to all", "beaten everywhere by"].map(String::from));
        for (row, build) in document.data.rows.iter_mut().zip(&self.builds) {
            row.extend([
                Cell::text(build.loses_to_all),
                build.beaten_by.as_ref().map_or(Cell::Empty, |other| Cell::Text(spelt(other))),
            ]);
        }

        let how_many =
            |test: &dyn Fn(&Build) -> bool| count(self.builds.iter().filter(|build| test(build)).count() as u64);
        let all = plural(self.builds.len() as u64, "build");
        let all = if self.searched { format!("the {all} tried") } else { all };
        let end = |build: &Build| {
            let basis = if build.confirmed { "on fresh trials" } else { "on the trials that ranked it" };
            format!("{}, which wins {} {basis}", spelt(&build.points), Scale::Rate.with_reach(build.win_rate))
        };
        document.findings = vec![
            format!("The best of {all} is {}.", end(best)),
            format!(
                "Others within noise of it: {}.",
                how_many(&|build| !std::ptr::eq(build, best) && build.win_rate.interval[1] >= best.win_rate.interval[0])
            ),
            format!("The worst is {}.", end(worst)),
            format!(
                "Beaten everywhere, by one build that does better against every enemy: {}.",
                how_many(&|build| build.beaten_by.is_some())
            ),
            format!("Traps, which lose more often than not to every enemy: {}.", how_many(&|build| build.loses_to_all)),
        ];
        if self.searched {
            document
                .findings
                .insert(1, "This was a search, so a better build may have been missed, and a worse one.".into());
        }
        document
    }
}

impl Builds {
    fn table(&self, builds: &[Build]) -> Table {
        let shown = if self.enemies.len() > 1 { self.enemies.len() } else { 0 };
        let enemies = self.enemies[..shown].iter().map(describe);
        let columns =
            builds[0].points.keys().cloned().chain(["win rate".into()]).chain(enemies).chain(["trials".into()]);
        let row = |build: &Build| {
            let rates = [&build.win_rate].into_iter().chain(&build.against[..shown]).copied().map(rate);
            build.points.values().copied().map(Cell::Number).chain(rates).chain([Cell::Count(build.trials)]).collect()
        };
        Table::new(columns, builds.iter().map(row))
    }

    /// With three stats, the first two tell the third.
    fn map(&self) -> Option<Heat> {
        let stats =
            &self.builds.first().filter(|first| first.points.len() <= 3 && self.builds.len() <= MOST_MAPPED)?.points;
        let [across, down] = [0, 1].map(|stat| {
            let mut values: Vec<f64> = self.builds.iter().map(|build| build.points[stat]).collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            values
        });
        if across.len() * down.len() > 3 * MOST_MAPPED {
            return None;
        }
        let mut cells = vec![vec![None; across.len()]; down.len()];
        for build in &self.builds {
            let place = |values: &[f64], stat: usize| values.partition_point(|value| *value < build.points[stat]);
            cells[place(&down, 1)][place(&across, 0)] = Some(build.win_rate);
        }
        let [columns, rows] = [across, down].map(|values| values.iter().map(f64::to_string).collect());
        Some(Heat { x: stats.get_index(0)?.0.clone(), y: stats.get_index(1)?.0.clone(), columns, rows, cells })
    }
}
