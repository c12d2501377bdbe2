//! One model of an answer, and one renderer for each format.

mod chart;
mod csv;
mod html;
mod markdown;
mod terminal;

use serde::Serialize;

use super::sim::{figure, percent};
use crate::lab::{Estimate, Histogram};
use crate::text::{count, number};

/// What a figure measures, which decides how it is written.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scale {
    Plain,
    Rate,
    /// A change in a rate, written in percentage points.
    Points,
    /// A change in anything else.
    Change,
}

impl Scale {
    pub fn write(self, value: f64) -> String {
        let sign = if value > 0.0 { "+" } else { "" };
        match self {
            Self::Plain if is_tiny(value) => format!("{value:.2e}"),
            Self::Plain => figure(value),
            Self::Rate if (0.001..=0.999).contains(&value) || value.fract() == 0.0 => format!("{:.1}%", value * 100.0),
            Self::Rate => percent(value),
            Self::Points => format!("{sign}{:.2}", value * 100.0),
            Self::Change => format!("{sign}{}", figure(value)),
        }
    }

    /// The figure with no more decimals than it is sure of, and how far its interval reaches.
    fn parts(self, Estimate { value, interval: [low, high] }: Estimate) -> [String; 2] {
        let is_share = matches!(self, Self::Rate | Self::Points);
        let reach = (value - low).max(high - value) * if is_share { 100.0 } else { 1.0 };
        let decimals = [9.95, 0.095, 0.0095, 0.00095].iter().filter(|&&limit| reach < limit).count();
        let figure = match self {
            Self::Plain if reach > 0.0 => format!("{value:.decimals$}"),
            Self::Change if reach > 0.0 => format!("{value:+.decimals$}"),
            _ => self.write(value),
        };
        [figure, if reach > 0.0 { format!("±{reach:.decimals$}") } else { String::new() }]
    }

    pub fn with_reach(self, estimate: Estimate) -> String {
        self.parts(estimate).join(" ").trim_end().to_owned()
    }
}

fn is_tiny(value: f64) -> bool {
    value != 0.0 && value.abs() < 1e-3
}

/// To six decimals, or six digits of a number that would lose them.
fn precise(value: f64) -> String {
    if is_tiny(value) { format!("{:?}", format!("{value:.5e}").parse().unwrap_or(value)) } else { number(value, 6) }
}

#[derive(Clone)]
pub(crate) enum Cell {
    Empty,
    Text(String),
    Number(f64),
    Count(u64),
    Estimate(Estimate, Scale),
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    fn shown(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Number(value) => precise(*value),
            Self::Count(value) => count(*value),
            Self::Estimate(estimate, scale) => scale.with_reach(*estimate),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<T: ToString>(columns: impl IntoIterator<Item = T>, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { columns: columns.into_iter().map(|name| name.to_string()).collect(), rows: rows.into_iter().collect() }
    }

    fn any_in(&self, column: usize, test: impl Fn(&Cell) -> bool) -> bool {
        self.rows.iter().any(|row| test(&row[column]))
    }

    fn is_text(&self, column: usize) -> bool {
        self.any_in(column, |cell| matches!(cell, Cell::Text(_)))
    }

    /// The first so many rows, and a sentence about any others.
    fn head(&self, most: usize) -> (&[Vec<Cell>], Option<String>) {
        let left_out = self.rows.len().saturating_sub(most);
        let note = (left_out > 0).then(|| format!("… and {} more rows, which --csv has.", count(left_out as u64)));
        (&self.rows[..self.rows.len() - left_out], note)
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Series {
    pub name: String,
    /// Each has its x, and a y with the band around it.
    pub points: Vec<(f64, Estimate)>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Curves {
    pub x: String,
    pub scale: Scale,
    /// What the bands show.
    pub band: &'static str,
    /// Heights to rule a line at.
    pub marks: Vec<f64>,
    pub series: Vec<Series>,
}

/// Win rates, by row and column.
#[derive(Clone, Serialize)]
pub(crate) struct Heat {
    pub x: String,
    pub y: String,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub cells: Vec<Vec<Option<Estimate>>>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Figure {
    Curves(Curves),
    Heat(Heat),
    Bars {
        scale: Scale,
        bars: Vec<(String, Estimate)>,
    },
    Histograms {
        x: &'static str,
        series: Vec<(String, Histogram)>,
    },
    #[serde(skip)]
    Table(Table),
    /// A unified diff.
    #[serde(skip)]
    Patch(String),
}

/// A figure under its title.
pub(crate) type Block = (String, Figure);

#[derive(Default)]
pub(crate) struct Document {
    pub title: String,
    /// Whole sentences, the most important first.
    pub findings: Vec<String>,
    /// For a terminal or a pull request.
    pub brief: Vec<Block>,
    /// For the page, which also has the data.
    pub page: Vec<Block>,
    pub data: Table,
    /// What made it: each a label and its text.
    pub sources: Vec<(&'static str, String)>,
    pub partial: bool,
}

impl Document {
    /// Adds a figure to every format.
    pub fn show(&mut self, title: impl Into<String>, figure: Figure) {
        self.brief.push((title.into(), figure));
        self.page.extend(self.brief.last().cloned());
    }

    fn heading(&self) -> String {
        format!("{}{}", self.title, if self.partial { " (partial)" } else { "" })
    }
}
