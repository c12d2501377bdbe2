//! What `builds --pick` and a `tune` of several numbers ask, checked as far as that needs no rules.

use super::plans::{
    DEFAULT_RATE_TOLERANCE, DEFAULT_ROUNDS_TOLERANCE, DEFAULT_TRIALS, SEARCH_TOLERANCE_FACTOR, name, names, positive,
};
use super::{Fields, Further, Goal, MatchupsPlan, Pickable, UnitValue};
use crate::battle::TeamPlan;
use crate::content::node::Name;
use crate::diagnostic::{Located, Result, Span};
use crate::scenario::{Axis, Interval, MAX_CELLS, Values};
use crate::text::{count, same_name};

/// The most candidates that a search tries, and the most that `--pick` tries all of.
pub(crate) const DEFAULT_LIMIT: usize = 5000;
/// Of one battle at one set of values.
pub(crate) const MOST_TUNING_TRIALS: u64 = 100_000_000;

pub(crate) struct PicksPlan {
    pub scenarios: Vec<Further>,
    pub count: Located<u64>,
    pub from: Vec<Name>,
    pub of: Option<Pickable>,
    pub keep: Vec<Name>,
    pub team: Option<Name>,
    pub unit: Option<Name>,
    pub with: Vec<UnitValue>,
    pub against: Vec<Name>,
    pub axes: Vec<Axis>,
    pub trials: u64,
    pub limit: usize,
    pub has_search: bool,
}

/// What several numbers are tuned for.
pub(crate) enum Aims {
    /// Each with the least and the most that meet it.
    Targets(Vec<(Goal, [f64; 2])>),
    /// Every mean win rate of a round robin, within this of a half.
    Even(f64, MatchupsPlan),
}

pub(crate) struct BalancePlan {
    pub scenarios: Vec<Further>,
    /// What targets call the study's own scenario, if not by its file.
    pub called: Option<Name>,
    pub ranges: Vec<(Axis, Interval)>,
    pub aims: Aims,
    /// The most, or `None` for exact odds.
    pub trials: Option<u64>,
    pub has_search: bool,
}

/// Refuses the first of some fields that is given.
pub(super) fn refuse(fields: &[(&str, Option<&Span>)], why: &str) -> Result<()> {
    match fields.iter().find_map(|(key, place)| Some((key, (*place)?))) {
        Some((key, place)) => Err(place.error(format!("`{key}` {why}")).help("leave it out")),
        None => Ok(()),
    }
}

fn place<T>(given: Option<&Located<T>>) -> Option<&Span> {
    given.map(|given| &given.span)
}

impl Fields {
    pub(super) fn is_of_picks(&self) -> bool {
        self.pick.is_some() || !self.from.is_empty()
    }

    pub(super) fn is_of_points(&self) -> bool {
        !self.stats.is_empty() || self.budget.is_some() || self.step.is_some()
    }

    fn first_with(&self) -> Option<&Span> {
        self.with.iter().flatten().next().map(|value| &value.stat.span)
    }

    pub(super) fn limit(&self) -> Result<Option<usize>> {
        match &self.limit {
            Some(Located { value, span }) if !(2..=MAX_CELLS as u64).contains(value) => {
                Err(span.error(format!("`limit` must be a whole number from 2 to {}", count(MAX_CELLS as u64))))
            }
            limit => Ok(limit.as_ref().map(|limit| limit.value as usize)),
        }
    }

    pub(super) fn refuse_fields_of_picks(&self) -> Result<()> {
        let fields = [
            ("scenarios", place(self.scenarios.first().map(|further| &further.written))),
            ("of", place(self.of.as_ref())),
            ("keep", place(self.keep.first())),
            ("team", place(self.team.as_ref())),
            ("with", self.first_with()),
        ];
        refuse(&fields, "is only for a study that has `pick` and `from`")
    }

    pub(super) fn picks(self) -> Result<PicksPlan> {
        let of_points = [
            ("stats", place(self.stats.first())),
            ("budget", place(self.budget.as_ref())),
            ("step", place(self.step.as_ref())),
        ];
        refuse(&of_points, "is for spending points, and does not go with `pick`")?;
        let count = match (&self.pick, &self.from[..]) {
            (Some(count), [_, ..]) => count.clone(),
            _ => {
                let error = self.whole("builds").error("`pick` and `from` go together");
                return Err(error.help("give both, as in `--pick 2 --from Knight,Mage,Rogue`"));
            }
        };
        Ok(PicksPlan {
            count,
            from: names(&self.from)?,
            of: self.of.as_ref().map(|of| of.value),
            keep: names(&self.keep)?,
            team: self.team.as_ref().map(name).transpose()?,
            unit: self.unit.as_ref().map(name).transpose()?,
            against: names(&self.against)?,
            trials: self.trials_or(DEFAULT_TRIALS)?,
            limit: self.limit()?.unwrap_or(DEFAULT_LIMIT),
            has_search: self.has_search,
            with: self.with.into_iter().collect::<Result<_>>()?,
            scenarios: self.scenarios,
            axes: self.vary,
        })
    }

    /// Whether a tuning is of more than one number for one figure of one scenario, which has these `teams`.
    pub(super) fn is_joint(&self, teams: &[TeamPlan]) -> bool {
        let is_team = |name: &Name| teams.iter().any(|team| same_name(&team.name.value, &name.value));
        let names_scenario = |goal: &Goal| {
            goal.scenario.is_some() || goal.team.as_ref().is_some_and(|team| team.value.contains(':') && !is_team(team))
        };
        self.is_asked_jointly
            || self.even.is_some()
            || !self.scenarios.is_empty()
            || self.vary.len().max(self.targets.len()) > 1
            || self.vary.iter().any(|axis| axis.scenario.is_some() || axis.has_wildcard())
            || (self.along.is_empty() && self.targets.iter().any(names_scenario))
    }

    pub(super) fn refuse_fields_of_even(&self) -> Result<()> {
        let fields = [("templates", place(self.templates.first())), ("with", self.first_with())];
        refuse(&fields, "is only for a study that has `even`")
    }

    pub(super) fn balance(self) -> Result<BalancePlan> {
        let along = [("along", self.along.first().map(|axis| &axis.span))];
        refuse(&along, "fits one number to one target of one scenario")?;
        let range = |axis: &Axis| match axis.values {
            Values::Range(range) => Ok((axis.clone(), range)),
            _ => Err(axis.span.error("`tune` searches ranges of numbers").help("write PATH=LO..HI, or LO..HI:1")),
        };
        let most = self.trials.as_ref().map(|_| self.trials_or(1)).transpose()?.unwrap_or(u64::MAX);
        Ok(BalancePlan {
            ranges: self.varied("tune")?.iter().map(range).collect::<Result<_>>()?,
            aims: match &self.even {
                Some(even) => self.even_within(&even.0)?,
                None => self.refuse_fields_of_even().and_then(|()| self.bands())?,
            },
            trials: (self.exact != Some(true)).then_some(most.min(MOST_TUNING_TRIALS)),
            has_search: self.has_search,
            called: self.called,
            scenarios: self.scenarios,
        })
    }

    fn even_within(&self, reach: &Located<f64>) -> Result<Aims> {
        let others = [
            ("target", self.targets.first().map(|goal| &goal.span)),
            ("tolerance", place(self.tolerance.as_ref().map(|tolerance| &tolerance.0))),
            ("scenarios", place(self.scenarios.first().map(|further| &further.written))),
        ];
        refuse(&others, "does not go with `even`")?;
        if self.exact == Some(true) {
            return Err(reach.span.error("a round robin is sampled, and has no exact odds").help("leave out `exact`"));
        }
        if positive("even", Some(reach), 0.0)? >= 0.5 {
            return Err(reach.span.error("this would let any roster pass").help("write five points as 5% or 0.05"));
        }
        Ok(Aims::Even(reach.value, self.clone().matchups()?))
    }

    fn bands(&self) -> Result<Aims> {
        self.first_target()?;
        let has_rate = self.targets.iter().any(|goal| goal.team.is_some());
        let tolerance = self.tolerance_of(has_rate)?;
        let band = |goal: &Goal| {
            goal.check()?;
            let [low, high] = goal.ends;
            if low > high {
                return Err(goal.span.error("this range runs backwards").help("put the lower end first"));
            }
            // Beside a rate, a length's tolerance keeps the ratio that the defaults have.
            let scale =
                if has_rate && goal.team.is_none() { DEFAULT_ROUNDS_TOLERANCE / DEFAULT_RATE_TOLERANCE } else { 1.0 };
            Ok((goal.clone(), if low < high { goal.ends } else { [low - tolerance * scale, low + tolerance * scale] }))
        };
        self.targets.iter().map(band).collect::<Result<_>>().map(Aims::Targets)
    }

    pub(super) fn first_target(&self) -> Result<&Goal> {
        let help = "give `--target TEAM=60%`, `--target rounds=8` or `--even 5%`";
        self.targets.first().ok_or_else(|| self.whole("tune").error("there is no target").help(help))
    }

    pub(super) fn tolerance_of(&self, is_rate: bool) -> Result<f64> {
        let default = if is_rate { DEFAULT_RATE_TOLERANCE } else { DEFAULT_ROUNDS_TOLERANCE };
        let default = if self.has_search { default * SEARCH_TOLERANCE_FACTOR } else { default };
        let given = self.tolerance.as_ref().map(|tolerance| &tolerance.0);
        let tolerance = positive("tolerance", given, default)?;
        match given.filter(|_| is_rate && tolerance >= 0.5) {
            Some(given) => {
                Err(given.span.error("this tolerance would let any rate pass").help("write one point as 1% or 0.01"))
            }
            None => Ok(tolerance),
        }
    }
}
