//! The least change to several numbers that meets several targets, or that makes a roster even.

mod judge;
mod ladders;
mod obstacles;
mod rivals;
mod search;
mod slopes;
mod surface;

use indexmap::IndexMap;
use judge::outside;
use obstacles::Obstacles;
use search::Search;
use serde::Serialize;
use surface::{Going, Halt, Outcome, Surface};

use super::{Aim, Basis, Estimate, Matchups, Miss, Workers};
use crate::diagnostic::Result;
use crate::scenario::{BalancePlan, Gauge, Joint, Variants};

/// An answer that fresh trials only just fail is corrected and played again, on so many seeds at most.
const FRESH_SEEDS: u64 = 3;
/// Just failing is by no more than this many standard errors.
const NEAR: f64 = 3.0;

/// One target, and what came of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TargetResult {
    /// The team, the entrant or `rounds`, after its scenario if there are several.
    pub name: String,
    /// What it is of.
    pub measure: Aim,
    /// The least and the most that meet it.
    pub band: [f64; 2],
    /// With today's values, if the scenario can be played with them.
    pub before: Option<Estimate>,
    /// With the new values. There is none if the work was stopped at once.
    pub after: Option<Estimate>,
    /// The battles behind that, or `None` for exact odds.
    pub trials: Option<u64>,
    /// Whether that is within the band.
    pub met: bool,
    /// Why not, unless it is in one of the [`Balance::conflicts`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub miss: Option<Miss>,
}

/// Two targets that pull against each other.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// Their names.
    pub targets: [String; 2],
    /// The values that help one only by harming the other.
    pub paths: Vec<String>,
}

/// The least change that was found to meet every target or, if none does, the nearest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// The value of each path that was varied, changed or not.
    pub values: IndexMap<String, f64>,
    /// What each has today, if it has anything.
    pub today: IndexMap<String, Option<f64>>,
    /// The sum of each value's move, as a share of its range.
    pub change: f64,
    /// Whether the search ran to its end, and every target is met.
    pub met: bool,
    /// The seed that the new values were confirmed on. There is none for exact odds, or after a stop.
    pub fresh_seed: Option<u64>,
    /// How many were played.
    pub battles: u64,
    /// Each target. For an even roster, each entrant.
    pub targets: Vec<TargetResult>,
    /// What keeps the missed targets from being met.
    pub conflicts: Vec<Conflict>,
    /// For an even roster, the round robin with today's values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Matchups>,
    /// The same with the new values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Matchups>,
}

impl Balance {
    /// The values that differ from today's.
    pub fn changed(&self) -> impl Iterator<Item = (&str, f64)> {
        let changed = self.values.iter().filter(|(path, value)| self.today[*path] != Some(**value));
        changed.map(|(path, value)| (path.as_str(), *value))
    }
}

/// As much as has been found.
#[derive(Default)]
struct Findings {
    before: Option<Vec<Outcome>>,
    /// The values, what they give, and how many seeds after the scenario's that was on.
    confirmed: Option<(Vec<f64>, Vec<Outcome>, u64)>,
    obstacles: Obstacles,
}

impl Search<'_> {
    fn as_things_stand(&mut self, level: u32) -> Going<Option<Vec<Outcome>>> {
        match self.surface.outcomes(&[], level) {
            // A scenario may be whole only with the values that are tuned.
            Err(Halt::Failed(_)) => Ok(None),
            played => played.map(Some),
        }
    }

    fn find(&mut self, found: &mut Findings) -> Going<()> {
        let (start, gauges) = (self.start()?, &self.joint.gauges);
        found.before = self.as_things_stand(self.surface.coarsest())?;
        let mut here = self.run(start)?;
        self.best = Some(here.clone());
        found.before = self.as_things_stand(self.surface.coarsest().min(1))?;
        for later in 1..=FRESH_SEEDS {
            let outcomes = self.surface.fresh_outcomes(&here.values, later)?;
            let misses: Vec<f64> =
                gauges.iter().map(|gauge| outside(gauge.band, gauge.estimate(&outcomes).value)).collect();
            let is_near = misses.iter().zip(&here.figures).all(|(miss, figure)| *miss <= NEAR * figure.error);
            if misses.iter().any(|miss| *miss > 0.0) {
                if is_near && later < FRESH_SEEDS {
                    here = self.think_again(here.values)?;
                    continue;
                }
                here.figures
                    .iter_mut()
                    .zip(gauges)
                    .for_each(|(figure, gauge)| figure.value = gauge.estimate(&outcomes).value);
                let missed = (0..gauges.len()).filter(|&place| misses[place] > 0.0);
                found.obstacles = Obstacles::at(self.joint, &here, &self.slopes(&here)?, missed);
            }
            found.confirmed = Some((here.values, outcomes, later));
            break;
        }
        Ok(())
    }
}

impl Workers<'_> {
    pub fn balance(&self, variants: &Variants, plan: &BalancePlan) -> Result<Balance> {
        let (joint, mut found) = (Joint::new(variants, plan)?, Findings::default());
        let mut search = Search::new(Surface::new(*self, &joint, plan), &joint, plan);
        if let Err(Halt::Failed(error)) = search.find(&mut found) {
            return Err(error);
        }
        let (values, after, later) = match (found.confirmed, &search.best) {
            (Some((values, outcomes, later)), _) => (values, Some(outcomes), Some(later)),
            (None, Some(best)) => (best.values.clone(), search.surface.recalled(&best.values, best.level), None),
            (None, None) => (joint.knobs.iter().map(|knob| knob.start()).collect(), None, None),
        };
        let target = |(place, gauge): (usize, &Gauge)| {
            let estimate = after.as_ref().map(|outcomes| gauge.estimate(outcomes));
            let trials =
                |outcomes: &Vec<Outcome>| gauge.terms.iter().map(|(contest, _)| outcomes[*contest].trials).sum();
            TargetResult {
                name: gauge.name.clone(),
                measure: if gauge.is_rate() { Aim::WinRate } else { Aim::Rounds },
                band: gauge.band,
                before: found.before.as_ref().map(|outcomes| gauge.estimate(outcomes)),
                after: estimate,
                trials: plan.trials.and(after.as_ref().map(trials)),
                met: estimate.is_some_and(|estimate| outside(gauge.band, estimate.value) == 0.0),
                miss: found.obstacles.alone.get(&place).copied(),
            }
        };
        let targets: Vec<TargetResult> = joint.gauges.iter().enumerate().map(target).collect();
        let conflict = |(pair, knobs): (&[usize; 2], &Vec<usize>)| Conflict {
            targets: pair.map(|place| targets[place].name.clone()),
            paths: knobs.iter().flat_map(|&knob| joint.paths_of(knob)).map(|(label, _)| label).collect(),
        };
        let seed_after = |later: u64| variants.loaded.seed().wrapping_add(later);
        let round_robin = |outcomes: &Option<Vec<Outcome>>, seed: u64| {
            let outcomes = outcomes.as_ref().filter(|_| joint.is_round_robin)?;
            let wins = |both: &[Outcome]| [0, 1].map(|side| both[0].wins[side] + both[1].wins[1 - side]);
            let (names, results) =
                (targets.iter().map(|it| it.name.clone()), Vec::from_iter(outcomes.chunks(2).map(wins)));
            let matchups = Matchups::new(
                Basis { seed, ..self.basis(variants) },
                names.collect(),
                &results,
                2 * outcomes[0].trials,
            );
            Some(self.with_pick_rates(matchups))
        };
        let paths =
            || (0..values.len()).flat_map(|knob| joint.paths_of(knob).map(move |(label, it)| (knob, label, it)));
        Ok(Balance {
            values: paths().map(|(knob, label, _)| (label, values[knob])).collect(),
            today: paths()
                .map(|(knob, label, it)| (label, joint.knobs[knob].number_at(it, &joint.scenarios)))
                .collect(),
            change: search.judge.change(&values),
            fresh_seed: plan.trials.and(later).map(seed_after),
            battles: search.surface.battles,
            conflicts: found.obstacles.conflicts.iter().map(conflict).collect(),
            before: round_robin(&found.before, seed_after(0)).transpose()?,
            after: round_robin(&after, seed_after(later.unwrap_or(0))).transpose()?,
            met: later.is_some() && targets.iter().all(|target| target.met),
            basis: self.basis(variants),
            targets,
        })
    }
}
