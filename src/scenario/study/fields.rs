//! The fields of a study, each given or not. Every kind has some of the same ones.

use super::saved::ron_text;
use super::{Further, Goal, Pickable, Rate, Tolerance, UnitValue};
use crate::content::node::Name;
use crate::diagnostic::{Located, Result, Span};
use crate::scenario::Axis;
use crate::text::same_name;

/// Each value knows its place, in a file or after a flag. An empty list is not given.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields {
    pub called: Option<Name>,
    pub scenarios: Vec<Further>,
    pub pick: Option<Located<u64>>,
    pub from: Vec<Name>,
    pub of: Option<Located<Pickable>>,
    pub keep: Vec<Name>,
    pub limit: Option<Located<u64>>,
    pub even: Option<Tolerance>,
    /// Whether even one number is to be tuned as several are.
    pub is_asked_jointly: bool,
    pub templates: Vec<Name>,
    /// A bad one in a file is refused only when the question is asked.
    pub with: Vec<Result<UnitValue>>,
    pub unit: Option<Name>,
    pub stats: Vec<Name>,
    pub step: Option<Located<f64>>,
    pub budget: Option<Located<f64>>,
    pub against: Vec<Name>,
    pub vary: Vec<Axis>,
    pub targets: Vec<Goal>,
    pub tolerance: Option<Tolerance>,
    pub along: Vec<Axis>,
    pub trials: Option<Located<u64>>,
    pub exact: Option<bool>,
    pub team: Option<Name>,
    pub thresholds: Vec<Rate>,
    /// Whether any of its battles has a team that searches, which changes the defaults.
    pub has_search: bool,
    /// The whole study, if it is in a file.
    pub place: Option<Span>,
    /// The keys and values that came from a file, as it spelt and ordered them, to be saved the same way.
    pub spellings: Vec<(String, String)>,
}

fn or_saved<T: Clone>(own: Vec<T>, saved: &[T]) -> Vec<T> {
    if own.is_empty() { saved.to_vec() } else { own }
}

impl Fields {
    /// For changing one field, whose spelling in a file then no longer holds.
    pub fn changing(&mut self, key: &str) -> &mut Self {
        self.spellings.retain(|(spelt, _)| !same_name(spelt, key));
        self
    }

    /// Whether it is another use of the same command than `saved`, whose fields would not go with its own.
    pub fn asks_otherwise(&self, saved: &Self) -> bool {
        (self.is_of_picks() && !saved.is_of_picks())
            || (self.is_of_points() && saved.is_of_picks())
            || (self.even.is_some() && saved.even.is_none())
            || (!self.targets.is_empty() && saved.even.is_some())
    }

    /// Takes what this lacks from `saved`.
    pub fn over(mut self, saved: &Self) -> Self {
        let own = self.entries();
        let lacked = saved.spellings.iter().filter(|(key, _)| own.iter().all(|(own, _)| !same_name(own, key)));
        self.spellings.extend(lacked.cloned());
        Self {
            called: self.called.or(saved.called.clone()),
            scenarios: or_saved(self.scenarios, &saved.scenarios),
            pick: self.pick.or(saved.pick.clone()),
            from: or_saved(self.from, &saved.from),
            of: self.of.or(saved.of.clone()),
            keep: or_saved(self.keep, &saved.keep),
            limit: self.limit.or(saved.limit.clone()),
            even: self.even.or(saved.even.clone()),
            is_asked_jointly: self.is_asked_jointly,
            templates: or_saved(self.templates, &saved.templates),
            with: or_saved(self.with, &saved.with),
            unit: self.unit.or(saved.unit.clone()),
            stats: or_saved(self.stats, &saved.stats),
            step: self.step.or(saved.step.clone()),
            budget: self.budget.or(saved.budget.clone()),
            against: or_saved(self.against, &saved.against),
            vary: or_saved(self.vary, &saved.vary),
            targets: or_saved(self.targets, &saved.targets),
            tolerance: self.tolerance.or(saved.tolerance.clone()),
            along: or_saved(self.along, &saved.along),
            trials: self.trials.or(saved.trials.clone()),
            exact: self.exact.or(saved.exact),
            team: self.team.or(saved.team.clone()),
            thresholds: or_saved(self.thresholds, &saved.thresholds),
            has_search: self.has_search,
            place: self.place,
            spellings: self.spellings,
        }
    }

    /// Each key that is given, and its value in RON. Those that came from a file are last.
    fn entries(&self) -> Vec<(String, String)> {
        let quoted = |place: &Span| ron_text(place.text());
        let names = |names: &[Name]| names.iter().map(|name| quoted(&name.span)).collect();
        let axes = |axes: &[Axis]| axes.iter().map(|axis| quoted(&axis.span)).collect();
        let number = |number: &Option<Located<f64>>| number.iter().map(|number| number.value.to_string()).collect();
        let whole = |number: &Option<Located<u64>>| number.iter().map(|number| number.value.to_string()).collect();
        let fields: [(&str, Vec<String>); 23] = [
            ("called", names(self.called.as_slice())),
            ("scenarios", self.scenarios.iter().map(Further::to_ron).collect()),
            ("pick", whole(&self.pick)),
            ("from", names(&self.from)),
            ("of", self.of.iter().map(|of| ron_text(&of.value.to_string())).collect()),
            ("keep", names(&self.keep)),
            ("limit", whole(&self.limit)),
            ("even", self.even.iter().map(|even| quoted(&even.0.span)).collect()),
            ("templates", names(&self.templates)),
            ("with", self.with.iter().flatten().map(|value| quoted(&value.stat.span)).collect()),
            ("unit", names(self.unit.as_slice())),
            ("stats", names(&self.stats)),
            ("step", number(&self.step)),
            ("budget", number(&self.budget)),
            ("against", names(&self.against)),
            ("vary", axes(&self.vary)),
            ("target", self.targets.iter().map(|goal| quoted(&goal.span)).collect()),
            ("tolerance", self.tolerance.iter().map(|tolerance| quoted(&tolerance.0.span)).collect()),
            ("along", axes(&self.along)),
            ("trials", whole(&self.trials)),
            ("exact", self.exact.iter().map(bool::to_string).collect()),
            ("team", names(self.team.as_slice())),
            ("threshold", self.thresholds.iter().map(|rate| quoted(&rate.0.span)).collect()),
        ];
        let mut entries = Vec::new();
        for (key, values) in fields {
            match &values[..] {
                [] => {}
                _ if self.spellings.iter().any(|(spelt, _)| same_name(spelt, key)) => {}
                [only] => entries.push((key.to_owned(), only.clone())),
                many => entries.push((key.to_owned(), format!("[{}]", many.join(", ")))),
            }
        }
        entries.extend_from_slice(&self.spellings);
        entries
    }

    /// A line for each.
    pub fn to_ron(&self) -> String {
        self.entries().iter().map(|(key, value)| format!("        {key}: {value},\n")).collect()
    }
}
