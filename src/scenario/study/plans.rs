//! What each kind of study asks, with its defaults, checked as far as that needs no rules.

use super::roster_plans::refuse;
use super::values::not_positive;
use super::{BalancePlan, Fields, Goal, PicksPlan, Rate, UnitValue};
use crate::content::node::{Name, Node, Value};
use crate::content::{Override, Setting};
use crate::diagnostic::{Located, Result, Span};
use crate::scenario::{Axis, Interval, Values, argument};
use crate::text::count;

pub(super) const DEFAULT_TRIALS: u64 = 10_000;
/// A weight is a small difference, and needs more.
const DEFAULT_PAIRS: u64 = 100_000;
/// A battle with a search in it costs as much as thousands without.
pub(crate) const SEARCH_TRIALS: u64 = 400;
pub(super) const SEARCH_TOLERANCE_FACTOR: f64 = 8.0;
pub(super) const MAX_TRIALS: u64 = 1_000_000_000_000;
pub(super) const DEFAULT_RATE_TOLERANCE: f64 = 0.005;
pub(super) const DEFAULT_ROUNDS_TOLERANCE: f64 = 0.05;

pub(crate) enum StudyPlan {
    Sweep(SweepPlan),
    Matchups(MatchupsPlan),
    Builds(BuildsPlan),
    Weights(WeightsPlan),
    Moves(MovesPlan),
    Tune(TunePlan),
    Picks(PicksPlan),
    Balance(BalancePlan),
}

pub(crate) struct SweepPlan {
    pub axes: Vec<Axis>,
    /// `None` for exact odds.
    pub trials: Option<u64>,
    pub team: Option<Name>,
    pub thresholds: Vec<f64>,
}

pub(crate) struct MatchupsPlan {
    /// With none, the scenario's teams take part.
    pub templates: Vec<Name>,
    /// For every unit. A bad one in a file is refused only when the question is asked.
    pub with: Result<Vec<UnitValue>>,
    pub trials: u64,
}

pub(crate) struct BuildsPlan {
    pub unit: Option<Name>,
    pub stats: Vec<Name>,
    pub budget: Option<f64>,
    pub step: f64,
    /// Templates for the first enemy.
    pub against: Vec<Name>,
    /// Each cell of these is one more kind of enemy.
    pub axes: Vec<Axis>,
    pub trials: u64,
    /// With more builds than this, it searches.
    pub limit: Option<usize>,
}

pub(crate) struct WeightsPlan {
    pub unit: Option<Name>,
    pub stats: Vec<Name>,
    pub step: f64,
    pub trials: u64,
}

pub(crate) struct MovesPlan {
    pub team: Option<Name>,
    pub trials: u64,
}

pub(crate) struct TunePlan {
    pub paths: Override,
    pub range: Interval,
    pub target: Goal,
    pub tolerance: f64,
    pub along: Vec<Axis>,
    pub is_exact: bool,
}

impl TunePlan {
    /// The two ends of the range.
    pub fn ends(&self) -> Axis {
        let values = Values::List([self.range.low, self.range.high].map(Setting::Number).into());
        Axis { paths: self.paths.clone(), values, span: self.paths.targets[0].row.span.clone(), scenario: None }
    }
}

impl StudyPlan {
    /// Those that it steps along.
    pub fn axes(&self) -> &[Axis] {
        match self {
            Self::Sweep(SweepPlan { axes, .. })
            | Self::Builds(BuildsPlan { axes, .. })
            | Self::Picks(PicksPlan { axes, .. })
            | Self::Tune(TunePlan { along: axes, .. }) => axes,
            Self::Matchups(_) | Self::Weights(_) | Self::Moves(_) | Self::Balance(_) => &[],
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(
            self,
            Self::Sweep(SweepPlan { trials: None, .. })
                | Self::Tune(TunePlan { is_exact: true, .. })
                | Self::Balance(BalancePlan { trials: None, .. })
        )
    }

    #[cfg(feature = "cli")]
    pub fn is_round_robin(&self) -> bool {
        matches!(self, Self::Matchups(_) | Self::Balance(BalancePlan { aims: super::Aims::Even(..), .. }))
    }

    /// The same plan with at most so many trials, if it samples more and may be cut short.
    pub fn roughly(mut self, most: u64) -> Option<Self> {
        let trials = match &mut self {
            Self::Sweep(plan) => plan.trials.as_mut()?,
            Self::Matchups(MatchupsPlan { trials, .. })
            | Self::Builds(BuildsPlan { trials, .. })
            | Self::Picks(PicksPlan { trials, .. })
            | Self::Moves(MovesPlan { trials, .. })
            | Self::Weights(WeightsPlan { trials, .. }) => trials,
            Self::Tune(_) | Self::Balance(_) => return None,
        };
        (std::mem::replace(trials, most) > most).then_some(self)
    }
}

/// Holds a name to what a file's must be.
pub(super) fn name(given: &Name) -> Result<Name> {
    Node { span: given.span.clone(), value: Value::Text(given.value.clone()) }.name()
}

pub(super) fn names(given: &[Name]) -> Result<Vec<Name>> {
    given.iter().map(name).collect()
}

pub(super) fn positive(key: &str, number: Option<&Located<f64>>, default: f64) -> Result<f64> {
    match number {
        Some(Located { value, span }) if !(value.is_finite() && *value > 0.0) => Err(not_positive(key, span)),
        _ => Ok(number.map_or(default, |number| number.value)),
    }
}

impl Fields {
    /// The place to blame for what is missing.
    pub(super) fn whole(&self, command: &str) -> Span {
        self.place.clone().unwrap_or_else(|| argument("command", command).span)
    }

    pub(super) fn trials_or(&self, default: u64) -> Result<u64> {
        let default = if self.has_search { SEARCH_TRIALS } else { default };
        match &self.trials {
            Some(Located { value, span }) if !(1..=MAX_TRIALS).contains(value) => {
                Err(span.error(format!("`trials` must be a whole number from 1 to {}", count(MAX_TRIALS))))
            }
            trials => Ok(trials.as_ref().map_or(default, |trials| trials.value)),
        }
    }

    pub(super) fn varied(&self, command: &str) -> Result<&[Axis]> {
        let help = "give `--vary units.A.hp=10..20`, or `vary: [\"units.A.hp=10..20\"]` in the scenario's `study`";
        if self.vary.is_empty() {
            Err(self.whole(command).error("nothing is varied").help(help))
        } else {
            Ok(&self.vary)
        }
    }

    pub(super) fn sweep(self) -> Result<SweepPlan> {
        let thresholds: Vec<f64> = self.thresholds.iter().map(Rate::checked).collect::<Result<_>>()?;
        Ok(SweepPlan {
            axes: self.varied("sweep")?.to_vec(),
            trials: (self.exact != Some(true)).then_some(self.trials_or(DEFAULT_TRIALS)?),
            team: self.team.as_ref().map(name).transpose()?,
            thresholds: if thresholds.is_empty() { vec![0.5] } else { thresholds },
        })
    }

    pub(super) fn matchups(self) -> Result<MatchupsPlan> {
        Ok(MatchupsPlan {
            templates: names(&self.templates)?,
            trials: self.trials_or(DEFAULT_TRIALS)?,
            with: self.with.into_iter().collect(),
        })
    }

    pub(super) fn builds(self) -> Result<BuildsPlan> {
        self.refuse_fields_of_picks()?;
        Ok(BuildsPlan {
            limit: self.limit()?,
            unit: self.unit.as_ref().map(name).transpose()?,
            stats: names(&self.stats)?,
            budget: self.budget.as_ref().map(|budget| budget.value),
            step: positive("step", self.step.as_ref(), 1.0)?,
            against: names(&self.against)?,
            trials: self.trials_or(DEFAULT_TRIALS)?,
            axes: self.vary,
        })
    }

    pub(super) fn weights(self) -> Result<WeightsPlan> {
        Ok(WeightsPlan {
            unit: self.unit.as_ref().map(name).transpose()?,
            stats: names(&self.stats)?,
            step: positive("step", self.step.as_ref(), 1.0)?,
            trials: self.trials_or(DEFAULT_PAIRS)?,
        })
    }

    pub(super) fn moves(self) -> Result<MovesPlan> {
        Ok(MovesPlan { team: self.team.as_ref().map(name).transpose()?, trials: self.trials_or(DEFAULT_TRIALS)? })
    }

    pub(super) fn tune(self) -> Result<TunePlan> {
        let axes = self.varied("tune")?;
        let [Axis { paths, values: Values::Range(range), .. }] = axes else {
            let error = axes[axes.len() - 1].span.error("`tune` searches one range of numbers");
            return Err(error.help("write PATH=LO..HI, and join paths that move together with commas"));
        };
        self.refuse_fields_of_even()?;
        let trials = [("trials", self.trials.as_ref().map(|trials| &trials.span))];
        refuse(&trials, "is only for several numbers or targets: for one, `tolerance` decides how many are played")?;
        let target = self.first_target()?.clone();
        target.check()?;
        if self.along.is_empty() && target.ends[0] != target.ends[1] {
            return Err(target.span.error("a target can change only along a sweep").help("add `--along PATH=LO..HI`"));
        }
        let tolerance = self.tolerance_of(target.team.is_some())?;
        let (along, is_exact) = (self.along.clone(), self.exact == Some(true));
        Ok(TunePlan { paths: paths.clone(), range: *range, target, tolerance, along, is_exact })
    }
}
