//! Curves, formulas and derived values over a range, with no battle.

use serde::Serialize;

use super::{Basis, Lab, Settings, settings};
use crate::battle::{BattlePlan, Possibility};
use crate::content::Setting;
use crate::content::node::{Name, unknown};
use crate::diagnostic::{Error, Located, Result};
use crate::odds::Chances;
use crate::scenario::{Axis, Grid, Values, Variant, Variants, enlist};
use crate::text::same_name;

/// What `plot` calls.
pub(crate) enum Plotted {
    /// A function of numbers, and the values of each.
    Curve(Name, Vec<Located<Values>>),
    /// A formula, and its units.
    Formula(Name, Vec<Name>),
    /// A unit, and one of its stats after `setup`.
    Stat(Name, Name),
}

#[derive(Debug, Serialize)]
pub(crate) struct Point {
    pub values: Settings,
    /// The mean, if it rolls dice.
    pub value: f64,
    pub min: f64,
    pub max: f64,
    pub variance: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Plot {
    #[serde(flatten)]
    pub basis: Basis,
    pub name: String,
    /// The key of `values` that the curve runs along.
    pub along: String,
    pub points: Vec<Point>,
}

impl Plotted {
    pub fn parse(name: &Name, arguments: &[Name]) -> Result<Self> {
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
    pub fn prepare(&self, battle: &mut BattlePlan) {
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

impl Lab<'_> {
    pub fn plot(&self, variants: &Variants, plotted: &Plotted, axes: &[Axis]) -> Result<Plot> {
        let (content, mut battle) = (&variants.loaded.content, variants.battle().clone());
        match plotted {
            Plotted::Curve(..) => {}
            Plotted::Formula(_, units) => enlist(&mut battle, &content.units, units)?,
            Plotted::Stat(unit, _) => enlist(&mut battle, &content.units, std::slice::from_ref(unit))?,
        }
        let grid = Grid::new(axes, content)?;
        let lists = argument_lists(plotted, &variants.loaded.rules.curve_parameters, &grid)?;
        self.progress.plan(grid.len() as u64);
        let points = |cell: usize, lab: Lab<'_>| {
            let variant = variants.of(battle.clone(), grid.changes(cell))?;
            let point = |list: &Settings| {
                let arguments: Vec<f64> = list.values().filter_map(Setting::number).collect();
                let outcomes = plotted.outcomes(&variant, &arguments).map_err(|error| {
                    list.iter()
                        .fold(lab.blame(error, &variant), |error, (name, x)| error.note(format!("with {name}={x}")))
                })?;
                let (min, max) = (outcomes[0].0, outcomes[outcomes.len() - 1].0);
                let Chances { mean, variance, .. } = Chances::new(outcomes);
                let values = list.clone().into_iter().chain(settings(&variant.changes, grid.cell(cell))).collect();
                Ok(Point { values, value: mean, min, max, variance })
            };
            lab.progress.advance(1);
            lists.iter().take_while(|_| !lab.progress.is_stopped()).map(point).collect::<Result<Vec<Point>>>()
        };
        let points: Vec<Point> = self.each_alone(grid.len(), points)?.into_iter().flatten().collect();
        let varies = |(key, first): &(&String, &Setting)| {
            first.number().is_some() && points.iter().any(|point| point.values[*key] != **first)
        };
        let along = points.iter().take(1).flat_map(|first| &first.values).find(varies).map(|(key, _)| key.clone());
        let flat =
            || Error::new("no number varies").help("give a range such as 1..50, as an argument or with `--vary`");
        let along = along.or(self.progress.is_stopped().then(String::new)).ok_or_else(flat)?;
        Ok(Plot { basis: self.basis(variants), name: plotted.name(), along, points })
    }
}
