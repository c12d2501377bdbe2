//! A curve over a range.

use indexmap::IndexMap;

use super::{Reportable, describe, label, setting};
use crate::lab::{Estimate, Plot, Point};
use crate::report::document::{Cell, Curves, Document, Figure, Scale, Series, Table};

const MOST_FINDINGS: usize = 8;

impl Reportable for Plot {
    fn document(&self) -> Document {
        let x = label(&[&self.along]);
        let mut document = self.basis.document(format!("{} by {x}", self.name), None);
        let Some(first) = self.points.first().filter(|first| first.values.contains_key(&self.along)) else {
            return document;
        };
        let has_dice = self.points.iter().any(|point| point.min < point.max);
        let own = if has_dice { &["mean", "min", "max", "variance"][..] } else { &["value"] };
        let row = |point: &Point| {
            let figures = [point.value, point.min, point.max, point.variance].map(Cell::Number);
            point.values.values().map(setting).chain(figures.into_iter().take(own.len())).collect()
        };
        let columns = first.values.keys().map(|path| label(&[path])).chain(own.iter().map(|name| name.to_string()));
        document.data = Table::new(columns, self.points.iter().map(row));
        document.brief.push(("Values".into(), Figure::Table(document.data.clone())));

        let moves_along =
            |path: &&String| self.points.iter().all(|point| point.values[*path] == point.values[&self.along]);
        let along: Vec<&String> = first.values.keys().filter(moves_along).collect();
        let mut curves = IndexMap::<String, Vec<(f64, Estimate)>>::new();
        for point in &self.points {
            let (mut others, y) =
                (point.values.clone(), Estimate { value: point.value, interval: [point.min, point.max] });
            others.retain(|path, _| !along.contains(&path));
            let name = if others.is_empty() { self.name.clone() } else { describe(&others) };
            curves.entry(name).or_default().extend(point.values[&self.along].number().map(|x| (x, y)));
        }
        curves.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        for (name, points) in curves.iter().take(MOST_FINDINGS) {
            let [start, end] = [points[0], points[points.len() - 1]]
                .map(|(at, y)| format!("{} at {x} {at}", Scale::Plain.write(y.value)));
            let is_monotonic = points.is_sorted_by_key(|(_, y)| y.value) || points.is_sorted_by_key(|(_, y)| -y.value);
            let turns = if is_monotonic { "" } else { ", and turns on the way" };
            document.findings.push(format!("{name} goes from {start} to {end}{turns}."));
        }
        let series = curves.into_iter().map(|(name, points)| Series { name, points }).collect();
        let band = if has_dice { "least to most" } else { "" };
        document.show(&self.name, Figure::Curves(Curves { x, scale: Scale::Plain, band, marks: Vec::new(), series }));
        document
    }
}
