//! One measure for each cell of a grid.

use serde::{Deserialize, Serialize};

use super::breakpoints::{self, Breakpoint};
use super::measure::Measure;
use super::{Basis, Settings, Workers, settings};
use crate::battle::HitsToWin;
use crate::content::{Setting, split_paths};
use crate::diagnostic::{Error, Result};
use crate::scenario::{Grid, SweepPlan, Variants};
use crate::text::count;

/// Each cell keeps figures for each unit.
const MAX_UNIT_CELLS: usize = 500_000;

/// One axis of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredAxis")]
#[non_exhaustive]
pub struct SweptAxis {
    /// Joined by commas, if several move together.
    pub paths: String,
    /// The same, one by one.
    #[serde(skip)]
    pub each_path: Vec<String>,
    /// What it was set to, in order.
    pub values: Vec<Setting>,
}

/// A shard has only the joined paths.
#[derive(Deserialize)]
struct StoredAxis {
    paths: String,
    values: Vec<Setting>,
}

impl From<StoredAxis> for SweptAxis {
    fn from(StoredAxis { paths, values }: StoredAxis) -> Self {
        Self { each_path: split_paths(&paths).iter().map(|path| path.trim().to_owned()).collect(), paths, values }
    }
}

/// One combination of a sweep's values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// The value of each path.
    pub values: Settings,
    /// How the battle goes with them.
    #[serde(flatten)]
    pub measure: Measure,
    /// For the first unit of each team.
    pub hits_to_win: Vec<HitsToWin>,
}

/// What a sweep is of, which all of its shards have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// The first changes slowest.
    pub axes: Vec<SweptAxis>,
    /// For each cell, or `None` for exact odds.
    pub trials: Option<u64>,
    /// The team whose win rate is followed.
    pub team: String,
    /// The win rates whose crossings were looked for.
    pub thresholds: Vec<f64>,
}

/// A battle over ranges or lists of values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// What it is of.
    #[serde(flatten)]
    pub outline: Outline,
    /// Where its curves break.
    pub breakpoints: Vec<Breakpoint>,
    /// In the order of the axes. A stop leaves out the last.
    pub cells: Vec<Cell>,
}

/// The cells that differ only along one axis, in its order.
pub(crate) struct Strand<'a> {
    /// The values of the other axes.
    pub others: Settings,
    pub cells: Vec<(&'a Setting, &'a Cell)>,
}

impl Outline {
    /// The axis that curves run along: the first that has several numbers, or else the first.
    pub(crate) fn main_axis(&self) -> usize {
        let is_range = |axis: &SweptAxis| axis.values.len() > 1 && axis.values[0].number().is_some();
        self.axes.iter().position(is_range).unwrap_or_default()
    }
}

impl Sweep {
    /// `cells` are in the grid's order, and may stop short.
    pub(crate) fn new(outline: Outline, cells: Vec<Cell>) -> Self {
        let mut sweep = Self { outline, breakpoints: Vec::new(), cells };
        sweep.breakpoints = breakpoints::find(&sweep);
        sweep
    }

    /// The place of the team that is followed.
    pub(crate) fn team(&self) -> usize {
        let mut teams = self.cells.iter().take(1).flat_map(|cell| &cell.measure.teams);
        teams.position(|team| team.name == self.outline.team).unwrap_or_default()
    }

    pub(crate) fn strands(&self) -> Vec<Strand<'_>> {
        let (axes, main) = (&self.outline.axes, self.outline.main_axis());
        let stride: usize = axes[main + 1..].iter().map(|axis| axis.values.len()).product();
        let is_first = |(index, _): &(usize, &Cell)| (index / stride).is_multiple_of(axes[main].values.len());
        let strand = |(index, first): (usize, &Cell)| {
            let mut others = first.values.clone();
            others.retain(|path, _| !axes[main].each_path.contains(path));
            let mut cells: Vec<_> = axes[main].values.iter().zip(self.cells[index..].iter().step_by(stride)).collect();
            cells.sort_by(|a, b| a.0.number().partial_cmp(&b.0.number()).unwrap_or(std::cmp::Ordering::Equal));
            Strand { others, cells }
        };
        self.cells.iter().enumerate().filter(is_first).map(strand).collect()
    }
}

impl Workers<'_> {
    pub fn sweep(&self, variants: &Variants, plan: &SweepPlan) -> Result<Sweep> {
        self.sweep_some(variants, plan, &|_| true).map(|(outline, cells)| Sweep::new(outline, cells))
    }

    /// Measures the cells whose places in the grid are `wanted`.
    pub fn sweep_some(
        &self,
        variants: &Variants,
        plan: &SweepPlan,
        wanted: &dyn Fn(&usize) -> bool,
    ) -> Result<(Outline, Vec<Cell>)> {
        let (grid, team) = (Grid::new(&plan.axes, &variants.loaded.content)?, variants.team(plan.team.as_ref())?);
        let units: usize = variants.battle().teams.iter().map(|team| team.units.len()).sum();
        if grid.len() * units > MAX_UNIT_CELLS {
            let message = format!("a sweep's cells times its units may be at most {}", count(MAX_UNIT_CELLS as u64));
            return Err(Error::new(message).help("take a larger step, or use fewer units"));
        }
        let places: Vec<usize> = (0..grid.len()).filter(wanted).collect();
        self.progress.plan(places.len() as u64 * plan.trials.unwrap_or(1));
        let cell = |job: usize, workers: Workers<'_>| {
            let variant = variants.with(grid.changes(places[job]))?;
            Ok(Cell {
                values: settings(&variant.changes, grid.cell(places[job])),
                measure: workers.measure(&variant, plan.trials)?,
                hits_to_win: variant.scenario.prepared.hits_to_win(variant.scenario.seed()),
            })
        };
        let cells =
            if plan.trials.is_some() { self.each(places.len(), &cell) } else { self.each_alone(places.len(), &cell) }?;
        let axes = grid.axes.into_iter().map(|(change, values)| SweptAxis {
            paths: change.paths().into(),
            each_path: change.each_path().to_vec(),
            values,
        });
        let outline = Outline {
            basis: self.basis(variants),
            axes: axes.collect(),
            trials: plan.trials,
            team: variants.battle().teams[team].name.value.clone(),
            thresholds: plan.thresholds.clone(),
        };
        Ok((outline, cells))
    }
}
