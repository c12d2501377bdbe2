//! The questions that a scenario can save. A field that is not set comes from the scenario's own
//! study, if that is of the same kind, and otherwise has its default. Errors name a field as its flag.
//!
//! Where a team searches, every default number of trials is 400, and a default tolerance is eight times as wide.

use std::path::Path;

use super::values::after_flag;
use super::{Fields, Further, Goal, Pickable, Rate, Tolerance, UnitValue};
use crate::content::node::Name;
use crate::scenario::{Axis, argument};

fn arguments(flag: &str, names: &[&str]) -> Vec<Name> {
    names.iter().map(|name| argument(flag, name)).collect()
}

fn further(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<Further> {
    paths.into_iter().map(|path| Further::given(path.as_ref())).collect()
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

/// Ranks the ways to spend a budget of points or, with [`pick`](Self::pick), to choose a party, moves or effects.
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

    /// Picks so many of these templates, moves or effects, or of `*`, in place of spending points.
    pub fn pick(self, count: u64, from: &[&str]) -> Self {
        self.count(count).among(from)
    }

    pub(crate) fn count(mut self, count: u64) -> Self {
        self.0.changing("pick").pick = Some(after_flag("--pick", count));
        self
    }

    pub(crate) fn among(mut self, names: &[&str]) -> Self {
        self.0.changing("from").from = arguments("--from", names);
        self
    }

    /// What is picked. The default is what most of the names are.
    pub fn of(mut self, kind: Pickable) -> Self {
        self.0.changing("of").of = Some(after_flag("--of", kind));
        self
    }

    /// What every candidate has beside its picks.
    pub fn keep(mut self, names: &[&str]) -> Self {
        self.0.changing("keep").keep = arguments("--keep", names);
        self
    }

    /// The team that picks. The default is the first.
    pub fn team(mut self, name: &str) -> Self {
        self.0.changing("team").team = Some(argument("--team", name));
        self
    }

    /// Gives these values to each unit that is picked, or to the one whose moves or effects are.
    pub fn with(mut self, values: impl IntoIterator<Item = UnitValue>) -> Self {
        self.0.changing("with").with = values.into_iter().map(Ok).collect();
        self
    }

    /// Plays each pick in these scenarios too. They are loaded with the lab's options.
    pub fn scenarios(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0.changing("scenarios").scenarios = further(paths);
        self
    }

    /// With more candidates than this it searches, and tries at most so many. The default is 5,000, but ways to spend
    /// points are all tried up to 100,000 cells.
    pub fn limit(mut self, candidates: u64) -> Self {
        self.0.changing("limit").limit = Some(after_flag("--limit", candidates));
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

/// Finds the value that gives a target win rate or fight length, or the least change to several that meets several.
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

    /// Several ranges to search at once. In a path, `*` stands for each template in play, each unit or each move.
    pub fn vary_all(mut self, ranges: impl IntoIterator<Item = Axis>) -> Self {
        self.0.changing("vary").vary = ranges.into_iter().collect();
        self
    }

    /// What to aim for.
    pub fn target(self, goal: Goal) -> Self {
        self.targets([goal])
    }

    /// Several things to aim for at once.
    pub fn targets(mut self, goals: impl IntoIterator<Item = Goal>) -> Self {
        self.0.changing("target").targets = goals.into_iter().collect();
        self
    }

    /// More scenarios for the targets to be of. They are loaded with the lab's options.
    pub fn scenarios(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0.changing("scenarios").scenarios = further(paths);
        self
    }

    /// In place of targets: that every mean win rate of a round robin is within this of a half.
    pub fn even(mut self, margin: impl Into<Tolerance>) -> Self {
        let Tolerance(mut margin) = margin.into();
        margin.span = argument("--even", margin.span.text()).span;
        self.0.changing("even").even = Some(Tolerance(margin));
        self
    }

    /// The templates of that round robin, or `*`.
    pub fn templates(mut self, names: &[&str]) -> Self {
        self.0.changing("templates").templates = arguments("--templates", names);
        self
    }

    /// Gives every unit of that round robin these values.
    pub fn with(mut self, values: impl IntoIterator<Item = UnitValue>) -> Self {
        self.0.changing("with").with = values.into_iter().map(Ok).collect();
        self
    }

    /// Among several numbers or targets, the most battles of one scenario or pair for one set of values. The default is
    /// as many as the tolerance needs.
    pub fn trials(mut self, trials: u64) -> Self {
        self.0.changing("trials").trials = Some(after_flag("--trials", trials));
        self.0.changing("exact").exact = Some(false);
        self
    }

    pub(crate) fn jointly(mut self) -> Self {
        self.0.is_asked_jointly = true;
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
