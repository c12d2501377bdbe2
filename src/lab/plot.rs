//! Curves, formulas and derived values over a range, with no battle.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Basis, Lab, Settings, Workers, settings};
use crate::battle::{BattlePlan, Possibility};
use crate::content::Setting;
use crate::content::node::{Name, unknown};
use crate::diagnostic::{Diagnostic, Error, Located, Result};
use crate::odds::Chances;
use crate::progress::Progress;
use crate::scenario::{Axis, Grid, Interval, Values, Variant, Variants, argument, enlist};
use crate::text::same_name;

/// What `plot` calls.
#[derive(Clone, Debug)]
enum Plotted {
    /// A function of numbers, and the values of each.
    Curve(Name, Vec<Located<Values>>),
    /// A formula, and its units.
    Formula(Name, Vec<Name>),
    /// A unit, and one of its stats after `setup`.
    Stat(Name, Name),
}

/// One point of a plot.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The value of each argument and path.
    pub values: Settings,
    /// The mean, if it rolls dice.
    pub value: f64,
    /// The least that it can be.
    pub min: f64,
    /// The most.
    pub max: f64,
    /// 0, unless it rolls dice.
    pub variance: f64,
}

/// A curve over a range.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plot {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// What was plotted.
    pub name: String,
    /// The key of `values` that the curve runs along.
    pub along: String,
    /// One for each combination of values.
    pub points: Vec<Point>,
    /// Why the curve could not be compiled, if it was left to the interpreter.
    #[serde(skip)]
    pub fallbacks: Vec<Diagnostic>,
}

/// What to plot, and over which values.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct PlotQuestion {
    plotted: Plotted,
    axes: Vec<Axis>,
}

impl PlotQuestion {
    /// A function of the packs, with a range and a step for each of its parameters.
    pub fn curve(function: &str, arguments: &[(RangeInclusive<f64>, f64)]) -> Result<Self> {
        let values = |(range, step): &(RangeInclusive<f64>, f64)| {
            let range = Interval { low: *range.start(), high: *range.end(), step: Some(*step) };
            let span = word(&range.to_string()).span;
            Ok(Located { value: Values::range(range, &span)?, span })
        };
        Ok(Self::of(Plotted::Curve(word(function), arguments.iter().map(values).collect::<Result<_>>()?)))
    }

    /// A formula such as `damage`, of some units or templates.
    pub fn formula(name: &str, units: &[&str]) -> Self {
        Self::of(Plotted::Formula(word(name), units.iter().copied().map(word).collect()))
    }

    /// One of a unit's stats, after `setup`.
    pub fn stat(unit: &str, stat: &str) -> Self {
        Self::of(Plotted::Stat(word(unit), word(stat)))
    }

    /// Any of those, from the words that `turnwright plot` takes.
    pub fn parse(what: &str, arguments: &[&str]) -> Result<Self> {
        Plotted::parse(&word(what), &arguments.iter().copied().map(word).collect::<Vec<_>>()).map(Self::of)
    }

    /// Plots it at each combination of these values.
    pub fn vary(self, axes: impl IntoIterator<Item = Axis>) -> Self {
        Self { axes: axes.into_iter().collect(), ..self }
    }

    /// One for each range whose steps miss its upper end.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        super::study::short_ranges(&self.axes)
    }

    fn of(plotted: Plotted) -> Self {
        Self { plotted, axes: Vec::new() }
    }
}

fn word(text: &str) -> Name {
    argument("plot", text)
}

impl Lab {
    /// Plots a curve, a formula or a stat, with no battle. `progress` counts cells.
    pub fn plot(&self, question: &PlotQuestion, progress: &Progress) -> Result<Plot> {
        let (PlotQuestion { plotted, axes }, mut battle) = (question, self.variants.battle().clone());
        plotted.prepare(&mut battle);
        let variants = self.variants.recompiled(battle, &self.options)?;
        let plot = Workers { replay: None, ..self.workers(progress) }.plot(&variants, plotted, axes)?;
        let is_new = |new: &&Diagnostic| self.fallbacks().iter().all(|old| old.location() != new.location());
        let fallbacks = variants.loaded.rules.fallbacks().iter().filter(is_new).cloned();
        Ok(Plot { fallbacks: fallbacks.collect(), ..plot })
    }
}

impl Plotted {
    fn parse(name: &Name, arguments: &[Name]) -> Result<Self> {
        let is_number =
            |word: &Name| word.value.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
        let part = |text: &str| Located { value: text.to_owned(), span: name.span.clone() };
        match name.value.rsplit_once('.') {
            Some((unit, stat)) if arguments.is_empty() => Ok(Self::Stat(part(unit), part(stat))),
            _ if arguments.iter().all(is_number) => {
                let values = |word: &Name| {
                    Ok(Located { value: Values::numbers(&word.value, &word.span)?, span: word.span.clone() })
                };
                Ok(Self::Curve(name.clone(), arguments.iter().map(values).collect::<Result<_>>()?))
            }
            _ => Ok(Self::Formula(name.clone(), arguments.to_vec())),
        }
    }

    /// Readies a battle for it, before the rules are loaded.
    fn prepare(&self, battle: &mut BattlePlan) {
        battle.dice = None;
        if let Self::Curve(name, arguments) = self {
            battle.curve = Some((name.clone(), arguments.len()));
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Curve(name, _) => name.value.clone(),
            Self::Formula(name, units) => {
                format!(
                    "{}({})",
                    name.value,
                    units.iter().map(|unit| unit.value.as_str()).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Stat(unit, stat) => format!("{}.{}", unit.value, stat.value),
        }
    }

    /// Each value that it can have, and its probability.
    fn outcomes(&self, Variant { scenario, .. }: &Variant, arguments: &[f64]) -> Result<Vec<(f64, f64)>> {
        let (prepared, seed) = (&scenario.prepared, scenario.seed());
        let outcomes = match self {
            Self::Curve(..) => prepared.curve(arguments, seed)?,
            Self::Formula(name, units) => prepared.evaluate(name, units, seed)?.outcomes,
            Self::Stat(unit, stat) => {
                let profiles = prepared.profiles(seed)?;
                let own = profiles.iter().filter(|profile| same_name(&profile.name, &unit.value));
                let (stats, name) = (own.flat_map(|profile| &profile.stats), stat.value.replace("max_hp", "hp"));
                let found = stats.clone().find(|own| same_name(&own.name, &name));
                let found = found.ok_or_else(|| unknown("stat", stat, stats.map(|own| own.name.as_str())))?;
                return Ok(vec![(found.value, 1.0)]);
            }
        };
        let numbers = outcomes.iter().map(|outcome: &Possibility| Some((outcome.number()?, outcome.probability)));
        numbers.collect::<Option<_>>().ok_or_else(|| Error::new(format!("{} gives a name, not a number", self.name())))
    }
}

/// Every combination of a curve's arguments, each under its name.
fn argument_lists(plotted: &Plotted, names: &[String], grid: &Grid) -> Result<Vec<Settings>> {
    let mut lists = vec![Settings::new()];
    let Plotted::Curve(_, arguments) = plotted else { return Ok(lists) };
    for (name, argument) in names.iter().zip(arguments) {
        let values = argument.value.list(std::iter::empty(), &argument.span)?;
        grid.check_size(lists.len().saturating_mul(values.len()))?;
        let longer = |list: &Settings, value: &Setting| {
            list.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
        };
        lists =
            lists.iter().flat_map(|list| values.iter().map(|value| longer(list, value)).collect::<Vec<_>>()).collect();
    }
    Ok(lists)
}

impl Workers<'_> {
    fn plot(&self, variants: &Variants, plotted: &Plotted, axes: &[Axis]) -> Result<Plot> {
        let (content, mut battle) = (&variants.loaded.content, variants.battle().clone());
        match plotted {
            Plotted::Curve(..) => {}
            Plotted::Formula(_, units) => enlist(&mut battle, &content.units, units)?,
            Plotted::Stat(unit, _) => enlist(&mut battle, &content.units, std::slice::from_ref(unit))?,
        }
        let grid = Grid::new(axes, content)?;
        let lists = argument_lists(plotted, &variants.loaded.rules.curve_parameters, &grid)?;
        self.progress.plan(grid.len() as u64);
        let points = |cell: usize, workers: Workers<'_>| {
            let variant = variants.of(battle.clone(), grid.changes(cell))?;
            let point = |list: &Settings| {
                let arguments: Vec<f64> = list.values().filter_map(Setting::number).collect();
                let outcomes = plotted.outcomes(&variant, &arguments).map_err(|error| {
                    list.iter()
                        .fold(workers.blame(error, &variant), |error, (name, x)| error.note(format!("with {name}={x}")))
                })?;
                let (min, max) = (outcomes[0].0, outcomes[outcomes.len() - 1].0);
                let Chances { mean, variance, .. } = Chances::new(outcomes);
                let values = list.clone().into_iter().chain(settings(&variant.changes, grid.cell(cell))).collect();
                Ok(Point { values, value: mean, min, max, variance })
            };
            workers.progress.advance(1);
            lists.iter().take_while(|_| !workers.progress.is_stopped()).map(point).collect::<Result<Vec<Point>>>()
        };
        let points: Vec<Point> = self.each_alone(grid.len(), &points)?.into_iter().flatten().collect();
        let varies = |(key, first): &(&String, &Setting)| {
            first.number().is_some() && points.iter().any(|point| point.values[*key] != **first)
        };
        let along = points.iter().take(1).flat_map(|first| &first.values).find(varies).map(|(key, _)| key.clone());
        let flat =
            || Error::new("no number varies").help("give a range such as 1..50, as an argument or with `--vary`");
        let along = along.or(self.progress.is_stopped().then(String::new)).ok_or_else(flat)?;
        Ok(Plot { basis: self.basis(variants), name: plotted.name(), along, points, fallbacks: Vec::new() })
    }
}
