//! What each move is worth, found by forbidding it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::measure::Estimate;
use super::{Basis, Workers};
use crate::battle::BattlePlan;
use crate::diagnostic::Result;
use crate::scenario::{MovesPlan, Variant, Variants};
use crate::sim::{Battles, TrialWorker, play_with, stopped_too_soon};
use crate::stats::paired_interval;

/// What happens when a team may not use one move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveWeight {
    /// Its name.
    pub r#move: String,
    /// In the team's win rate, on the same dice. It is below 0 for a move that helps.
    pub change: f64,
    /// The 95% interval of that change.
    pub interval: [f64; 2],
    /// The team's win rate without it.
    pub win_rate: Estimate,
    /// The trials that the team wins in only one of the two versions.
    pub flipped: u64,
}

/// What each of a team's moves is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveWeights {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// The team whose moves were forbidden.
    pub team: String,
    /// The battles without each move.
    pub trials: u64,
    /// With every move.
    pub win_rate: Estimate,
    /// The most missed first.
    pub moves: Vec<MoveWeight>,
}

/// The trials, those that the team wins with every move, and for each move those that it loses and gains without.
#[derive(Default)]
struct Counts {
    trials: u64,
    wins: u64,
    flips: Vec<[u64; 2]>,
}

/// Plays each trial once with every move, and once without each.
struct Versions<'a> {
    workers: Workers<'a>,
    team: usize,
    /// Each with the move that it lacks. The first lacks none.
    battles: Vec<(&'a Variant, Option<&'a str>, Battles<'a>)>,
    has_won: Vec<bool>,
    counts: Counts,
}

impl TrialWorker for Versions<'_> {
    type Tally = Counts;

    fn play(&mut self, trial: u64) -> Result<()> {
        self.has_won.clear();
        for (variant, lacked, battles) in &mut self.battles {
            let ending = battles.fight(trial).map_err(|error| match lacked {
                Some(name) => error.note(format!("in trial {trial}, with {name} forbidden")),
                None => self.workers.blame(error.in_trial(trial), variant),
            })?;
            let Some((_, winner)) = ending else { return Ok(()) };
            self.has_won.push(winner == Some(self.team));
        }
        let (with_all, counts) = (self.has_won[0], &mut self.counts);
        (counts.trials, counts.wins) = (counts.trials + 1, counts.wins + u64::from(with_all));
        for (flips, &without) in counts.flips.iter_mut().zip(&self.has_won[1..]) {
            flips[usize::from(without)] += u64::from(without != with_all);
        }
        Ok(())
    }

    fn into_tally(self) -> Counts {
        self.counts
    }
}

impl Workers<'_> {
    pub fn move_weights(&self, variants: &Variants, plan: &MovesPlan) -> Result<MoveWeights> {
        let (team, whole) = (variants.team(plan.team.as_ref())?, variants.with(Vec::new())?);
        let (prepared, side) = (&whole.scenario.prepared, &whole.scenario.prepared.sides[team]);
        let own = prepared.specs[side.units.clone()].iter().flat_map(|(_, spec)| &spec.moves);
        let forbid = |used: usize| {
            let battle = BattlePlan { forbidden: Some((team, used)), ..variants.battle().clone() };
            Ok((prepared.rules.data.moves[used].0.value.as_str(), variants.of(battle, Vec::new())?))
        };
        let lacking: Vec<(&str, Variant)> =
            BTreeSet::from_iter(own.map(|used| used.0)).into_iter().map(forbid).collect::<Result<_>>()?;
        let new_worker = || {
            let all = [(&whole, None)].into_iter().chain(lacking.iter().map(|(name, variant)| (variant, Some(*name))));
            let battles = all.map(|(variant, name)| (variant, name, Battles::new(&variant.scenario, self.progress)));
            let counts = Counts { flips: vec![[0; 2]; lacking.len()], ..Counts::default() };
            Versions { workers: *self, team, battles: battles.collect(), has_won: Vec::new(), counts }
        };
        self.progress.plan(plan.trials);
        let counts = play_with(new_worker, 1..plan.trials + 1, self.threads, self.progress)?;
        let total = |count: &dyn Fn(&Counts) -> u64| counts.iter().map(count).sum::<u64>();
        let (trials, wins) = (total(&|own| own.trials), total(&|own| own.wins));
        if trials == 0 {
            return Err(stopped_too_soon());
        }
        let weigh = |(place, (name, _)): (usize, &(&str, Variant))| {
            let [lost, gained] = [0, 1].map(|way| total(&|own| own.flips[place][way]));
            MoveWeight {
                r#move: (*name).to_owned(),
                change: (gained as f64 - lost as f64) / trials as f64,
                interval: paired_interval(gained, lost, trials),
                win_rate: Estimate::rate(wins + gained - lost, trials),
                flipped: lost + gained,
            }
        };
        let mut moves: Vec<MoveWeight> = lacking.iter().enumerate().map(weigh).collect();
        moves.sort_by(|a, b| a.change.total_cmp(&b.change));
        let (basis, win_rate) = (self.basis(variants), Estimate::rate(wins, trials));
        Ok(MoveWeights { basis, team: side.name.clone(), trials, win_rate, moves })
    }
}
