//! The questions that a scenario can save. A field that is not set comes from the scenario's own
//! study, if that is of the same kind, and otherwise has its default. Errors name a field as its flag.
//!
//! Where a team searches, every default number of trials is 400, and a default tolerance is eight times as wide.

use super::values::after_flag;
use super::{Fields, Goal, Rate, Tolerance, UnitValue};
use crate::content::node::Name;
use crate::scenario::{Axis, argument};

fn arguments(flag: &str, names: &[&str]) -> Vec<Name> {
    names.iter().map(|name| argument(flag, name)).collect()
}

/// Simulates over ranges or lists of values, and finds the breakpoints.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct SweepQuestion(pub(super) Fields);

impl SweepQuestion {
    /// The values to try, in every combination.
    pub fn vary(mut self, axes: impl IntoIterator<Item = Axis>) -> Self {
        self.0.changing("vary").vary = axes.into_iter().collect();
        self
    }

    /// Samples so many battles for each cell. The default is 10,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.0.changing("trials").trials = Some(after_flag("--trials", trials));
        self.0.changing("exact").exact = Some(false);
        self
    }

    /// Uses exact odds in place of sampling, or not.
    pub fn exact(mut self, exact: bool) -> Self {
        self.0.changing("exact").exact = Some(exact);
        self
    }

    /// The team whose win rate is followed. The default is the first.
    pub fn team(mut self, name: &str) -> Self {
        self.0.changing("team").team = Some(argument("--team", name));
        self
    }

    /// The win rates whose crossings are breakpoints. The default is a half.
    pub fn thresholds(mut self, rates: impl IntoIterator<Item = impl Into<Rate>>) -> Self {
        self.0.changing("threshold").thresholds = rates.into_iter().map(Into::into).collect();
        self
    }
}

/// Plays a round robin of teams or templates.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct MatchupsQuestion(pub(super) Fields);

impl MatchupsQuestion {
    /// The templates that take part, or `*`. The default is a scenario's teams, or all of a pack's templates.
    pub fn templates(mut self, names: &[&str]) -> Self {
        self.0.changing("templates").templates = arguments("--templates", names);
        self
    }

    /// Gives every unit these values.
    pub fn with(mut self, values: impl IntoIterator<Item = UnitValue>) -> Self {
        self.0.changing("with").with = values.into_iter().map(Ok).collect();
        self
    }

    /// The battles for each pair. The default is 10,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.0.changing("trials").trials = Some(after_flag("--trials", trials));
        self
    }
}

/// Tries every way to spend a budget of points.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct BuildsQuestion(pub(super) Fields);

impl BuildsQuestion {
    /// The unit whose stats change. The default is the first.
    pub fn unit(mut self, name: &str) -> Self {
        self.0.changing("unit").unit = Some(argument("--unit", name));
        self
    }

    /// The stats that change. The default is those that the unit gives.
    pub fn stats(mut self, names: &[&str]) -> Self {
        self.0.changing("stats").stats = arguments("--stats", names);
        self
    }

    /// How many points they change by at a time. The default is 1.
    pub fn step(mut self, points: f64) -> Self {
        self.0.changing("step").step = Some(after_flag("--step", points));
        self
    }

    /// The points to spend. The default is what the unit has in those stats.
    pub fn budget(mut self, points: f64) -> Self {
        self.0.changing("budget").budget = Some(after_flag("--budget", points));
        self
    }

    /// Templates to make the first enemy from, or `*`. The default is the scenario's enemies.
    pub fn against(mut self, names: &[&str]) -> Self {
        self.0.changing("against").against = arguments("--against", names);
        self
    }

    /// Makes an enemy of each combination of these values.
    pub fn vary(mut self, axes: impl IntoIterator<Item = Axis>) -> Self {
        self.0.changing("vary").vary = axes.into_iter().collect();
        self
    }

    /// The most battles for one build against one enemy. The default is 10,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.0.changing("trials").trials = Some(after_flag("--trials", trials));
        self
    }
}

/// Measures what a point of each stat is worth, on the same seeds.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct WeightsQuestion(pub(super) Fields);

impl WeightsQuestion {
    /// The unit whose stats change. The default is the first.
    pub fn unit(mut self, name: &str) -> Self {
        self.0.changing("unit").unit = Some(argument("--unit", name));
        self
    }

    /// The stats that change. The default is those that the unit gives.
    pub fn stats(mut self, names: &[&str]) -> Self {
        self.0.changing("stats").stats = arguments("--stats", names);
        self
    }

    /// How many points they change by at a time. The default is 1.
    pub fn step(mut self, points: f64) -> Self {
        self.0.changing("step").step = Some(after_flag("--step", points));
        self
    }

    /// The pairs of battles for each stat. The default is 100,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.0.changing("trials").trials = Some(after_flag("--trials", trials));
        self
    }
}

/// Measures what each of a team's moves is worth, by forbidding it on the same seeds.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct MovesQuestion(pub(super) Fields);

impl MovesQuestion {
    /// The team whose moves are forbidden. The default is the first.
    pub fn team(mut self, name: &str) -> Self {
        self.0.changing("team").team = Some(argument("--team", name));
        self
    }

    /// The battles without each move. The default is 10,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.0.changing("trials").trials = Some(after_flag("--trials", trials));
        self
    }
}

/// Finds the value that gives a target win rate or fight length.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct TuneQuestion(pub(super) Fields);

impl TuneQuestion {
    /// The range to search. If it has a step, the answer keeps to it.
    pub fn vary(mut self, range: Axis) -> Self {
        self.0.changing("vary").vary = vec![range];
        self
    }

    /// What to aim for.
    pub fn target(mut self, goal: Goal) -> Self {
        self.0.changing("target").target = Some(goal);
        self
    }

    /// How far the true figure may be from the target. The default is 0.005 of a rate, or 0.05 rounds.
    pub fn tolerance(mut self, margin: impl Into<Tolerance>) -> Self {
        self.0.changing("tolerance").tolerance = Some(margin.into());
        self
    }

    /// Tunes at each combination of these values, to fit a curve.
    pub fn along(mut self, axes: impl IntoIterator<Item = Axis>) -> Self {
        self.0.changing("along").along = axes.into_iter().map(|axis| axis.after_flag("--along")).collect();
        self
    }

    /// Uses exact odds in place of sampling, or not.
    pub fn exact(mut self, exact: bool) -> Self {
        self.0.changing("exact").exact = Some(exact);
        self
    }
}
