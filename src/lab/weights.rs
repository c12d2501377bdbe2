//! What a point of each stat is worth.

use serde::Serialize;

use super::measure::Estimate;
use super::stats_of::StatsOf;
use super::{Basis, Workers};
use crate::diagnostic::Result;
use crate::scenario::{Variants, WeightsPlan};

/// What one stat is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Weight {
    /// Its name.
    pub stat: String,
    /// The first of the two values that were compared.
    pub from: f64,
    /// The second.
    pub to: f64,
    /// A point or, for a stat whose limits leave no room for one, a hundredth of its range.
    pub per: f64,
    /// The change in the team's win rate, for each `per` added.
    pub win_rate: Estimate,
    /// The same for the fight's length.
    pub rounds: Estimate,
}

/// What a point of each stat is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Weights {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// The unit whose stats were changed.
    pub unit: String,
    /// Its team.
    pub team: String,
    /// The pairs of battles for each stat.
    pub trials: u64,
    /// As the scenario stands.
    pub win_rate: Estimate,
    /// The most valuable first.
    pub weights: Vec<Weight>,
}

impl Workers<'_> {
    pub fn weights(&self, variants: &Variants, plan: &WeightsPlan) -> Result<Weights> {
        let unit = StatsOf::new(variants, plan.unit.as_ref())?;
        let mut stats = unit.choose(&plan.stats)?;
        stats.retain(|stat| stat.limits[0] < stat.limits[1]);
        self.progress.plan((stats.len() as u64 + 1) * plan.trials);
        let win_rate = self.measure(&variants.with(Vec::new())?, Some(plan.trials))?.teams[unit.team].estimate();
        let weigh = |job: usize, workers: Workers<'_>| {
            let (stat, from) = (stats[job], unit.value(stats[job]));
            let [least, most] = stat.limits;
            let is_narrow = most - least < 2.0 * plan.step;
            let (per, step) =
                if is_narrow { ((most - least) / 100.0, (most - least) / 100.0) } else { (1.0, plan.step) };
            // At the stat's limit, the last step stands for the next.
            let step = if from + step > most { -step } else { step };
            let [before, after] = [from, from + step].map(|value| variants.with(unit.set(&[stat], &[value])));
            let compared = workers.compare([&before?, &after?], Some(plan.trials))?;
            let [win_rate, rounds] =
                [compared.teams[unit.team].win_rate, compared.rounds].map(|shift| shift.change.scaled(per / step));
            Ok(Weight { stat: stat.name.clone(), from, to: from + step, per, win_rate, rounds })
        };
        let mut weights = self.each(stats.len(), &weigh)?;
        weights.sort_by(|a, b| b.win_rate.value.total_cmp(&a.win_rate.value));
        let team = variants.battle().teams[unit.team].name.value.clone();
        Ok(Weights { basis: self.basis(variants), unit: unit.unit.value, team, trials: plan.trials, win_rate, weights })
    }
}
