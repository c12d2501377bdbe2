//! The numbers that a joint tuning may turn.

use super::{Axis, Interval, Scenarios};
use crate::content::{Override, Section, Setting, Target};
use crate::diagnostic::Result;
use crate::text::same_name;

/// One number, which several paths may share.
pub(crate) struct Knob {
    pub paths: Override,
    /// The one scenario that it is for.
    scope: Option<usize>,
    pub range: Interval,
    start: f64,
}

impl Knob {
    /// One for a range or, if that has a `*`, one for each of the `names` of its section.
    pub(super) fn all_of(
        (axis, range): &(Axis, Interval),
        scenarios: &Scenarios<'_>,
        names: &dyn Fn(Section) -> Vec<String>,
    ) -> Result<Vec<Self>> {
        let scope = axis.scenario.as_ref().map(|name| scenarios.find(name)).transpose()?;
        if scope.is_some() && axis.paths.targets.iter().any(|it| !matches!(it.section, Section::Units | Section::Teams))
        {
            let error = axis.span.error("only a unit or a team belongs to one scenario");
            return Err(error.help("leave out the scenario's name"));
        }
        let each_paths = match axis.paths.targets.iter().find(|target| target.row.value == "*") {
            Some(every) => names(every.section).iter().map(|name| axis.paths.naming("*", name)).collect(),
            None => vec![axis.paths.clone()],
        };
        if each_paths.is_empty() {
            let error = axis.span.error("`*` stands for nothing here");
            return Err(error.help("it can be every template in play, every unit or every move"));
        }
        let knob = |paths: Override| {
            let mut knob = Self { paths, scope, range: *range, start: 0.0 };
            for target in &knob.paths.targets {
                let mut owners = knob.homes(scenarios).map(|home| scenarios.get(home).loaded.owners(target).map(drop));
                owners.clone().find(Result::is_ok).or_else(|| owners.next()).unwrap_or(Ok(()))?;
            }
            let today = knob.number_at(&knob.paths.targets[0], scenarios);
            knob.start = knob.snapped(today.unwrap_or(range.low.midpoint(range.high)));
            Ok(knob)
        };
        each_paths.into_iter().map(knob).collect()
    }

    fn homes(&self, scenarios: &Scenarios<'_>) -> std::ops::Range<usize> {
        self.scope.map_or(0..scenarios.names.len(), |scope| scope..scope + 1)
    }

    /// What one of its paths holds now, in the first scenario that has it.
    pub fn number_at(&self, target: &Target, scenarios: &Scenarios<'_>) -> Option<f64> {
        self.homes(scenarios).find_map(|home| scenarios.get(home).number_at(target))
    }

    /// Those of its paths that a scenario has.
    pub fn paths_in(&self, scenarios: &Scenarios<'_>, place: usize) -> Option<Override> {
        let has = |target: &Target| scenarios.get(place).loaded.owners(target).is_ok();
        self.paths.only(has).filter(|_| self.homes(scenarios).contains(&place))
    }

    /// One of its paths, as an answer gives it.
    pub fn label(&self, path: &str, scenarios: &Scenarios<'_>) -> String {
        self.scope.map_or_else(|| path.to_owned(), |scope| format!("{}:{path}", scenarios.names[scope]))
    }

    pub(super) fn shares_a_path_with(&self, other: &Self) -> bool {
        let is_shared = |target: &Target| other.paths.targets.iter().any(|other| other.has_path_of(target));
        self.scope.zip(other.scope).is_none_or(|(own, other)| own == other) && self.paths.targets.iter().any(is_shared)
    }

    pub fn width(&self) -> f64 {
        self.range.high - self.range.low
    }

    /// The nearest value that it may take.
    pub fn snapped(&self, value: f64) -> f64 {
        let Interval { low, high, step } = self.range;
        match step {
            Some(step) => self.range.after(((value - low) / step).round().clamp(0.0, self.range.steps())),
            None => value.clamp(low, high),
        }
    }

    /// The same with no digit that is worth less than `grain`, or today's value if that is as near.
    pub fn rounded(&self, value: f64, grain: f64) -> f64 {
        if self.range.step.is_some() || grain <= 0.0 {
            return self.snapped(value);
        }
        if (value - self.start()).abs() < grain / 2.0 {
            return self.start();
        }
        let digit = libm::log10(grain).floor();
        let text = format!("{}e{digit}", (value / libm::exp10(digit)).round());
        self.snapped(text.parse().unwrap_or(value) + 0.0)
    }

    /// A distance, as a share of its range.
    pub fn share_of(&self, distance: f64) -> f64 {
        if self.width() > 0.0 { distance / self.width() } else { 0.0 }
    }

    /// Where a search begins: as near to today's value as it may be or, with none, in the middle.
    pub fn start(&self) -> f64 {
        self.start
    }

    pub fn set(paths: &Override, value: f64) -> Override {
        paths.with(&Setting::Number(value))
    }
}

impl Axis {
    pub(super) fn has_wildcard(&self) -> bool {
        self.paths.targets.iter().any(|target| same_name(&target.row.value, "*"))
    }
}
