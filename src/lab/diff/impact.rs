//! What a change to the rules does to a set of scenarios.

use std::path::PathBuf;

use serde::Serialize;

use super::changes::{self, ScriptChange, ValueChange};
use crate::content::node::FORMAT;
use crate::diagnostic::{Error, Result};
use crate::lab::{Comparison, Estimate, TeamShift, Workers};
use crate::scenario::Variants;

/// One scenario, before and after.
pub(super) struct ScenarioPair {
    pub name: String,
    pub versions: [Variants; 2],
}

/// What a change does to one scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// A win rate has moved by more than noise.
    Moved,
    /// Only the length of the fight has.
    Length,
    /// Some battles end otherwise, by no more than chance could explain.
    Noise,
    /// No battle ends otherwise, or takes longer.
    Unchanged,
}

/// One scenario, compared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// Its path, with no extension.
    pub scenario: String,
    /// The seed of both versions.
    pub seed: u64,
    /// Before and after.
    pub rules_hashes: [String; 2],
    /// In short.
    pub verdict: Verdict,
    /// The largest change in a win rate.
    pub change: f64,
    /// In full.
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Impact {
    /// The first of the teams whose win rate moved most.
    pub(crate) fn most_moved(comparison: &Comparison) -> &TeamShift {
        let size = |team: &TeamShift| team.win_rate.change.value.abs();
        let further = |most: &'_ TeamShift, team: &'_ TeamShift| size(team) > size(most) + 1e-9;
        comparison.teams.iter().fold(&comparison.teams[0], |most, team| if further(most, team) { team } else { most })
    }
}

/// What a change to the rules does to some scenarios.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The version of this format.
    pub format: u64,
    /// Whether the work was stopped early.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// For each scenario, or `None` for exact odds.
    pub trials: Option<u64>,
    /// The values that differ.
    pub values: Vec<ValueChange>,
    /// The scripts that differ.
    pub scripts: Vec<ScriptChange>,
    /// The furthest moved first.
    pub scenarios: Vec<Impact>,
    /// The scenarios that could not be compared.
    #[serde(skip)]
    pub left_out: Vec<LeftOut>,
    /// The packs outside the repository, which a git revision was given as they are now.
    #[serde(skip)]
    pub outside_packs: Vec<PathBuf>,
    /// With [`DiffQuestion::fail_over`](super::DiffQuestion::fail_over), why the change does not pass.
    #[serde(skip)]
    pub objection: Option<Objection>,
}

/// A scenario that is not in a diff.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its path, with no extension.
    pub scenario: String,
    /// Why not, in words.
    pub reason: String,
}

/// Why a change does not pass a limit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Objection {
    /// A win rate moved by more than the limit, and by more than noise.
    Moved {
        /// Where it moved furthest.
        scenario: String,
        /// By how much.
        change: f64,
    },
    /// The work was stopped before every scenario was compared.
    Unfinished,
}

impl Diff {
    pub(super) fn objection_to(&self, limit: f64) -> Option<Objection> {
        let moved =
            self.scenarios.iter().find(|impact| impact.verdict == Verdict::Moved && impact.change.abs() > limit);
        let moved = moved.map(|impact| Objection::Moved { scenario: impact.scenario.clone(), change: impact.change });
        moved.or(self.partial.then_some(Objection::Unfinished))
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    let new: Vec<T> = more.into_iter().filter(|item| !list.contains(item)).collect();
    list.extend(new);
}

impl Workers<'_> {
    pub(super) fn diff(&self, scenarios: &[ScenarioPair], trials: Option<u64>) -> Result<Diff> {
        let (mut values, mut scripts) = (Vec::new(), Vec::new());
        for ScenarioPair { versions, .. } in scenarios {
            let loaded = versions.each_ref().map(|version| &version.loaded);
            add_new(&mut values, changes::values(loaded));
            add_new(&mut scripts, changes::scripts(loaded));
        }
        self.progress.plan(scenarios.len() as u64 * trials.unwrap_or(2));
        let impact = |job: usize, workers: Workers<'_>| {
            workers.impact(&scenarios[job], trials).map_err(|error| error.note(format!("in {}", scenarios[job].name)))
        };
        let jobs = scenarios.len();
        let mut scenarios = if trials.is_some() { self.each(jobs, &impact) } else { self.each_alone(jobs, &impact) }?;
        scenarios.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(b.change.abs().total_cmp(&a.change.abs())));
        Ok(Diff {
            format: FORMAT,
            partial: self.progress.is_stopped(),
            trials,
            values,
            scripts,
            scenarios,
            left_out: Vec::new(),
            outside_packs: Vec::new(),
            objection: None,
        })
    }

    fn impact(&self, ScenarioPair { name, versions }: &ScenarioPair, trials: Option<u64>) -> Result<Impact> {
        let [before, after] = versions.each_ref().map(|version| version.with(Vec::new()));
        let (mut before, after) = (before?, after?);
        if !before.scenario.prepared.team_names().eq(after.scenario.prepared.team_names()) {
            let error = Error::new("the two versions list other teams, or in another order, and cannot be compared");
            return Err(error.help("name the scenarios to compare, and leave this one out"));
        }
        before.scenario = before.scenario.with_seed(after.scenario.seed());
        let mut comparison = self.compare([&before, &after], trials)?;
        let is_same = comparison.flipped.unwrap_or_default() == 0
            && comparison.rounds.change == Estimate::exact(0.0)
            && comparison.teams.iter().all(|team| team.win_rate.change.value == 0.0);
        let loaded = versions.each_ref().map(|version| &version.loaded);
        if is_same && changes::values(loaded).is_empty() && changes::scripts(loaded).is_empty() {
            // The same rules play the same battles, so there is nothing to be unsure of.
            comparison.teams.iter_mut().for_each(|team| team.win_rate.change = Estimate::exact(0.0));
        }
        let change = Impact::most_moved(&comparison).win_rate.change;
        let tests = [
            (is_same, Verdict::Unchanged),
            (!change.is_noise(), Verdict::Moved),
            (!comparison.rounds.change.is_noise(), Verdict::Length),
        ];
        Ok(Impact {
            scenario: name.clone(),
            seed: after.scenario.seed(),
            rules_hashes: loaded.map(|loaded| loaded.rules.hash().to_owned()),
            verdict: tests.into_iter().find_map(|(holds, verdict)| holds.then_some(verdict)).unwrap_or(Verdict::Noise),
            change: change.value,
            comparison,
        })
    }
}
