//! A round robin: who beats whom.

use std::collections::VecDeque;

use serde::Serialize;

use super::measure::Estimate;
use super::{Basis, PickRate, Workers};
use crate::diagnostic::Result;
use crate::scenario::{MatchupsPlan, RoundRobin, Variant, Variants};
use crate::stats::{mean_of_rates, wilson_at, z_among, z_for_ranking};

/// One entrant against another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matchup {
    /// The battles that it won.
    pub wins: u64,
    /// Their share of all the battles.
    pub win_rate: Estimate,
    /// Draws and timeouts.
    pub undecided: u64,
    /// Whether it wins more often than it loses, by more than noise.
    pub beats: bool,
}

/// One entrant's place in a round robin.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// The mean over its opponents. Its interval allows for its rank having come from the same trials.
    pub win_rate: Estimate,
    /// Those that it beats by more than noise.
    pub beats: Vec<String>,
    /// Those that beat it so.
    pub loses_to: Vec<String>,
}

/// Who beats whom.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matchups {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// For each pair. Each is listed first in half of them.
    pub trials: u64,
    /// Their names, in the order of the matrix.
    pub entrants: Vec<String>,
    /// Each entrant against each other.
    pub matrix: Vec<Vec<Option<Matchup>>>,
    /// The best first.
    pub ranking: Vec<Standing>,
    /// Each beats the next, and the last beats the first.
    pub cycles: Vec<Vec<String>>,
    /// How often each is picked when both sides pick as well as they can. It is empty until every pair is played.
    pub equilibrium: Vec<PickRate>,
}

impl Workers<'_> {
    pub fn matchups(&self, variants: &Variants, plan: &MatchupsPlan) -> Result<Matchups> {
        self.with_pick_rates(self.round_robin(variants, plan)?)
    }

    /// All but the pick rates.
    pub(super) fn round_robin(&self, variants: &Variants, plan: &MatchupsPlan) -> Result<Matchups> {
        let round_robin = RoundRobin::new(variants, plan, false)?;
        let (pairs, half) = (RoundRobin::pairs(round_robin.entrants.len()), plan.trials.div_ceil(2));
        self.progress.plan(pairs.len() as u64 * 2 * half);
        let play = |job: usize, workers: Workers<'_>| {
            let ([a, b], mut wins) = (pairs[job], [0; 2]);
            for (order, listed) in [[a, b], [b, a]].into_iter().enumerate() {
                let (battle, changes) = round_robin.battle(variants, listed);
                let variant = Variant { note: Some(round_robin.describe(listed)), ..variants.of(battle, changes)? };
                // Every battle has trials of its own, so that the errors of a mean are independent.
                let first = (2 * job + order) as u64 * half + 1;
                let tally = workers.play(&variant, first..first + half)?;
                wins = [wins[0] + tally.wins[order].battles, wins[1] + tally.wins[1 - order].battles];
            }
            Ok(wins)
        };
        let results = self.each(pairs.len(), &play)?;
        Ok(Matchups::new(self.basis(variants), round_robin.names(), &results, 2 * half))
    }

    /// Adds them, if every pair has been played.
    pub(super) fn with_pick_rates(&self, mut matchups: Matchups) -> Result<Matchups> {
        let Matchups { entrants, matrix, trials, basis, .. } = &matchups;
        if matrix.iter().all(|row| row.iter().flatten().count() + 1 == row.len()) {
            let wins =
                |row: &Vec<Option<Matchup>>| row.iter().map(|cell| cell.as_ref().map_or(0, |it| it.wins)).collect();
            matchups.equilibrium =
                self.pick_rates(entrants, &Vec::from_iter(matrix.iter().map(wins)), *trials, basis.seed)?;
        }
        matchups.basis.partial = self.progress.is_stopped();
        Ok(matchups)
    }
}

impl Matchups {
    /// From the wins on each side of the first so many of [`RoundRobin::pairs`].
    pub(super) fn new(basis: Basis, entrants: Vec<String>, results: &[[u64; 2]], trials: u64) -> Self {
        let pairs = RoundRobin::pairs(entrants.len());
        let (mut matrix, z) = (vec![vec![None; entrants.len()]; entrants.len()], z_among(pairs.len()));
        for (&[a, b], &[first, second]) in pairs.iter().zip(results) {
            for (own, other, wins) in [(a, b, first), (b, a, second)] {
                let (undecided, beats) = (trials - first - second, wilson_at(z, wins, first + second)[0] > 0.5);
                matrix[own][other] = Some(Matchup { wins, win_rate: Estimate::rate(wins, trials), undecided, beats });
            }
        }
        let beats = |a: usize, b: usize| matrix[a][b].as_ref().is_some_and(|matchup: &Matchup| matchup.beats);
        let names = |places: &mut dyn Iterator<Item = usize>| places.map(|place| entrants[place].clone()).collect();
        let z_for_ranking = z_for_ranking(entrants.len());
        let standing = |place: usize| {
            let rates = matrix[place]
                .iter()
                .flatten()
                .map(|matchup| (matchup.win_rate.value, wilson_at(z_for_ranking, matchup.wins, trials)));
            let (value, interval) = mean_of_rates(rates);
            value.is_finite().then(|| Standing {
                name: entrants[place].clone(),
                win_rate: Estimate { value, interval },
                beats: names(&mut (0..entrants.len()).filter(|&other| beats(place, other))),
                loses_to: names(&mut (0..entrants.len()).filter(|&other| beats(other, place))),
            })
        };
        let mut ranking: Vec<Standing> = (0..entrants.len()).filter_map(standing).collect();
        ranking.sort_by(|a, b| b.win_rate.value.total_cmp(&a.win_rate.value));
        let cycles = cycles(entrants.len(), beats).into_iter().map(|cycle| names(&mut cycle.into_iter())).collect();
        Self { basis, trials, entrants, matrix, ranking, cycles, equilibrium: Vec::new() }
    }
}

/// A shortest cycle through each entrant that is on one, without repeats.
fn cycles(entrants: usize, beats: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let through = |start: usize| {
        let (mut came_from, mut queue) = (vec![None; entrants], VecDeque::from([start]));
        while let Some(winner) = queue.pop_front() {
            if beats(winner, start) {
                let mut cycle: Vec<usize> = std::iter::successors(Some(winner), |&place| came_from[place]).collect();
                cycle.reverse();
                let lowest = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or_default();
                cycle.rotate_left(lowest);
                return Some(cycle);
            }
            for loser in (0..entrants).filter(|&loser| beats(winner, loser)) {
                if came_from[loser].is_none() {
                    came_from[loser] = Some(winner);
                    queue.push_back(loser);
                }
            }
        }
        None
    };
    let mut cycles: Vec<Vec<usize>> = (0..entrants).filter_map(through).collect();
    cycles.sort();
    cycles.dedup();
    cycles
}

#[cfg(test)]
mod tests {
    use super::cycles;

    #[test]
    fn cycles_by_hand() {
        assert_eq!(cycles(4, |a, b| a < b), Vec::<Vec<usize>>::new());
        assert_eq!(cycles(4, |a, b| (a + 1) % 4 == b), [[0, 1, 2, 3]]);
        assert_eq!(cycles(4, |a, b| [(0, 2), (2, 1), (1, 0), (3, 0)].contains(&(a, b))), [[0, 2, 1]]);
    }
}
