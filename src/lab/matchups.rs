//! A round robin: who beats whom.

use std::collections::VecDeque;

use serde::Serialize;

use super::measure::Estimate;
use super::{Basis, Workers};
use crate::battle::{BattlePlan, TeamPlan, TeamPlayer};
use crate::diagnostic::{Error, Result};
use crate::scenario::{MAX_CELLS, MatchupsPlan, Variants, enlist};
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
}

fn entrants(variants: &Variants, plan: &MatchupsPlan) -> Result<Vec<TeamPlan>> {
    let (mut battle, templates) = (variants.battle().clone(), &variants.loaded.content.units);
    let wants_all = plan.templates.iter().any(|name| name.value == "*");
    if wants_all || (battle.teams.is_empty() && plan.templates.is_empty()) {
        battle.teams = variants.loaded.content.templates().map(TeamPlan::of_template).collect();
    } else if !plan.templates.is_empty() {
        battle.teams.clear();
        enlist(&mut battle, templates, &plan.templates)?;
    }
    match battle.teams.len() {
        ..2 => Err(Error::new("a round robin needs two entrants").help("name a scenario, or two or more templates")),
        many if many * (many - 1) > MAX_CELLS => {
            Err(Error::new(format!("{many} entrants are too many for a round robin"))
                .help("choose some with `--templates`"))
        }
        _ => Ok(battle.teams),
    }
}

impl Workers<'_> {
    pub fn matchups(&self, variants: &Variants, plan: &MatchupsPlan) -> Result<Matchups> {
        let (teams, with) = (entrants(variants, plan)?, plan.with.clone()?);
        let players = &variants.battle().players;
        players.iter().try_for_each(|given| given.check(teams.iter().map(|team| team.name.value.as_str())))?;
        let pairs: Vec<[usize; 2]> = (0..teams.len()).flat_map(|a| (a + 1..teams.len()).map(move |b| [a, b])).collect();
        let half = plan.trials.div_ceil(2);
        self.progress.plan(pairs.len() as u64 * 2 * half);
        let play = |job: usize, workers: Workers<'_>| {
            let ([a, b], mut wins) = (pairs[job], [0; 2]);
            for (order, listed) in [[a, b], [b, a]].into_iter().enumerate() {
                let teams: Vec<TeamPlan> = listed.map(|place| teams[place].clone()).into();
                let (units, between) = (teams.iter().flat_map(|team| &team.units), versus(&teams));
                let changes = units.flat_map(|(unit, _)| with.iter().map(|value| value.for_unit(unit))).collect();
                let effects = variants.battle().effects.clone();
                let is_here = |given: &&TeamPlayer| teams.iter().any(|team| given.is_for(&team.name.value));
                let players = players.iter().filter(is_here).cloned().collect();
                let battle = BattlePlan {
                    teams,
                    fights: Vec::new(),
                    effects,
                    players,
                    dice: None,
                    curve: None,
                    ..*variants.battle()
                };
                // Every battle has trials of its own, so that the errors of a mean are independent.
                let first = (2 * job + order) as u64 * half + 1;
                let tally =
                    Workers { replay: None, ..workers }.play(&variants.of(battle, changes)?, first..first + half);
                let tally = tally.map_err(|error| error.note(&between))?;
                wins = [wins[0] + tally.wins[order].battles, wins[1] + tally.wins[1 - order].battles];
            }
            Ok(wins)
        };
        let (results, z) = (self.each(pairs.len(), &play)?, z_among(pairs.len()));
        let mut matrix = vec![vec![None; teams.len()]; teams.len()];
        for (&[a, b], &[first, second]) in pairs.iter().zip(&results) {
            for (own, other, wins) in [(a, b, first), (b, a, second)] {
                let (undecided, beats) = (2 * half - first - second, wilson_at(z, wins, first + second)[0] > 0.5);
                matrix[own][other] = Some(Matchup { wins, win_rate: Estimate::rate(wins, 2 * half), undecided, beats });
            }
        }
        let entrants: Vec<String> = teams.into_iter().map(|team| team.name.value).collect();
        let beats = |a: usize, b: usize| matrix[a][b].as_ref().is_some_and(|matchup: &Matchup| matchup.beats);
        let names = |places: &mut dyn Iterator<Item = usize>| places.map(|place| entrants[place].clone()).collect();
        let z_for_ranking = z_for_ranking(entrants.len());
        let standing = |place: usize| {
            let rates = matrix[place]
                .iter()
                .flatten()
                .map(|matchup| (matchup.win_rate.value, wilson_at(z_for_ranking, matchup.wins, 2 * half)));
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
        Ok(Matchups { basis: self.basis(variants), trials: 2 * half, entrants, matrix, ranking, cycles })
    }
}

fn versus(teams: &[TeamPlan]) -> String {
    format!("in the battle of {} and {}", teams[0].name.value, teams[1].name.value)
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
