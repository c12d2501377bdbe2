//! A document for a terminal. The findings come last, where a long table leaves them in view.

use super::{Cell, Document, Figure, Heat, Scale, Table, chart};
use crate::lab::{Estimate, Histogram};
use crate::report::sim::{bar, percent};
use crate::report::{BAD, BOLD, DIM, GOOD, Line, render, table};
use crate::text::number;

const MAX_ROWS: usize = 300;

impl Document {
    pub fn to_terminal(&self, coloured: bool) -> String {
        let sources = self.sources.iter().filter(|(label, _)| *label != "Command");
        let sources: Vec<String> = sources.map(|(label, text)| format!("{} {text}", label.to_lowercase())).collect();
        let mut sections = vec![vec![Line::styled(BOLD, self.heading()), Line::styled(DIM, sources.join("; "))]];
        for (title, figure) in &self.brief {
            let lines = match figure {
                Figure::Curves(curves) => chart::draw(curves),
                Figure::Heat(heat) => columns(&heat.table()),
                Figure::Bars { scale, bars: list } => bars(*scale, list),
                Figure::Histograms { series, .. } => series.iter().flat_map(|(_, one)| histogram(one)).collect(),
                Figure::Table(table) => columns(table),
                Figure::Patch(text) => text.lines().map(patch_line).collect(),
            };
            sections.push([vec![Line::styled(BOLD, title)], lines].concat());
        }
        sections.push(self.findings.iter().map(Line::from).collect());
        sections.retain(|section| !section.is_empty());
        render(&sections.join(&Line::default()), coloured)
    }
}

impl Heat {
    pub(crate) fn table(&self) -> Table {
        let cell = |cell: &Option<Estimate>| cell.map_or(Cell::Empty, |rate| Cell::Estimate(rate, Scale::Rate));
        let row =
            |(name, cells): (&String, &Vec<_>)| [Cell::text(name)].into_iter().chain(cells.iter().map(cell)).collect();
        Table::new([&self.y].into_iter().chain(&self.columns), self.rows.iter().zip(&self.cells).map(row))
    }
}

fn patch_line(line: &str) -> Line {
    let text = line.replace('\t', "    ");
    match line.chars().next() {
        Some('+') => Line::styled(GOOD, text),
        Some('-') => Line::styled(BAD, text),
        _ => Line::styled(DIM, text),
    }
}

fn columns(data: &Table) -> Vec<Line> {
    let (rows, note) = data.head(MAX_ROWS);
    let places = 0..data.columns.len();
    let alignment: String = places.clone().map(|column| if data.is_text(column) { '<' } else { '>' }).collect();
    let reach = |cell: &Cell| {
        if let Cell::Estimate(estimate, scale) = cell { scale.parts(*estimate)[1].clone() } else { String::new() }
    };
    let widest = |column: usize| rows.iter().map(|row| reach(&row[column]).chars().count()).max().unwrap_or_default();
    let widths: Vec<usize> = places.map(widest).collect();
    let line = |(cell, &width): (&Cell, &usize)| match cell {
        Cell::Estimate(estimate, scale) if width > 0 => {
            Line::from(&scale.parts(*estimate)[0]) + Line::styled(DIM, format!(" {:width$}", reach(cell)))
        }
        _ => cell.shown().into(),
    };
    let heading = data.columns.iter().map(|name| Line::styled(DIM, name)).collect();
    let body = rows.iter().map(|row| row.iter().zip(&widths).map(line).collect());
    table(&alignment, [heading].into_iter().chain(body).collect()).into_iter().chain(note.map(Line::from)).collect()
}

fn bars(scale: Scale, list: &[(String, Estimate)]) -> Vec<Line> {
    let least = if scale == Scale::Rate { 1.0 } else { f64::MIN_POSITIVE };
    let longest = list.iter().map(|(_, estimate)| estimate.value.abs()).fold(least, f64::max);
    let row = |(name, estimate): &(String, Estimate)| {
        let drawn = Line::styled(if estimate.value < 0.0 { BAD } else { GOOD }, bar(estimate.value.abs() / longest));
        let [figure, reach] = scale.parts(*estimate);
        vec![name.into(), figure.into(), Line::styled(DIM, reach), drawn]
    };
    table("<><<", list.iter().map(row).collect())
}

fn histogram(Histogram { low, width, weights }: &Histogram) -> Vec<Line> {
    let (total, tallest) = (weights.iter().sum::<f64>(), weights.iter().copied().fold(0.0, f64::max));
    let row = |(place, weight): (usize, &f64)| {
        let start = low + place as f64 * width;
        let end = if *width > 1.0 { format!("–{}", number(start + width - 1.0, 6)) } else { String::new() };
        vec![
            Line::default(),
            (number(start, 6) + end.as_str()).into(),
            percent(weight / total).into(),
            bar(weight / tallest).into(),
        ]
    };
    table("<>><", weights.iter().enumerate().map(row).collect())
}
