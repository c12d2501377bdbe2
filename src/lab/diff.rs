//! What a change to the rules does to a set of scenarios.

use serde::Serialize;

use super::Lab;
use super::changes::{self, ScriptChange, ValueChange};
use super::measure::Estimate;
use super::paired::{Comparison, TeamShift};
use crate::content::node::FORMAT;
use crate::diagnostic::{Error, Result};
use crate::scenario::Variants;

/// One scenario, before and after.
pub(crate) struct Versions {
    pub name: String,
    pub versions: [Variants; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// A win rate has moved by more than noise.
    Moved,
    /// Only the length of the fight has.
    Length,
    Noise,
    /// No battle ends otherwise, or takes longer.
    Unchanged,
}

#[derive(Debug, Serialize)]
pub(crate) struct Impact {
    pub scenario: String,
    pub seed: u64,
    /// Before and after.
    pub rules_hashes: [String; 2],
    pub verdict: Verdict,
    /// The largest change in a win rate.
    pub change: f64,
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Impact {
    /// The first of the teams whose win rate moved most.
    pub fn most_moved(comparison: &Comparison) -> &TeamShift {
        let size = |team: &TeamShift| team.win_rate.change.value.abs();
        let further = |most: &'_ TeamShift, team: &'_ TeamShift| size(team) > size(most) + 1e-9;
        comparison.teams.iter().fold(&comparison.teams[0], |most, team| if further(most, team) { team } else { most })
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Diff {
    pub format: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// For each scenario, or `None` for exact odds.
    pub trials: Option<u64>,
    pub values: Vec<ValueChange>,
    pub scripts: Vec<ScriptChange>,
    /// The furthest moved first.
    pub scenarios: Vec<Impact>,
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    let new: Vec<T> = more.into_iter().filter(|item| !list.contains(item)).collect();
    list.extend(new);
}

impl Lab<'_> {
    pub fn diff(&self, scenarios: &[Versions], trials: Option<u64>) -> Result<Diff> {
        let (mut values, mut scripts) = (Vec::new(), Vec::new());
        for Versions { versions, .. } in scenarios {
            let loaded = versions.each_ref().map(|version| &version.loaded);
            add_new(&mut values, changes::values(loaded));
            add_new(&mut scripts, changes::scripts(loaded));
        }
        self.progress.plan(scenarios.len() as u64 * trials.unwrap_or(2));
        let impact = |job: usize, lab: Lab<'_>| {
            lab.impact(&scenarios[job], trials).map_err(|error| error.note(format!("in {}", scenarios[job].name)))
        };
        let jobs = scenarios.len();
        let mut scenarios = if trials.is_some() { self.each(jobs, impact) } else { self.each_alone(jobs, impact) }?;
        scenarios.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(b.change.abs().total_cmp(&a.change.abs())));
        Ok(Diff { format: FORMAT, partial: self.progress.is_stopped(), trials, values, scripts, scenarios })
    }

    fn impact(&self, Versions { name, versions }: &Versions, trials: Option<u64>) -> Result<Impact> {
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
            rules_hashes: loaded.map(|loaded| loaded.rules.hash.clone()),
            verdict: tests.into_iter().find_map(|(holds, verdict)| holds.then_some(verdict)).unwrap_or(Verdict::Noise),
            change: change.value,
            comparison,
        })
    }
}
