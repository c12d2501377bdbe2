//! HP as the rounds go by, summed over battles, in room that hardly grows with their length.

use serde::{Deserialize, Serialize};

use super::prepared::PreparedBattle;
use crate::battle::rules::handles::{Record, Unit};

/// There is a reading after each round up to this, and then [`READINGS_PER_DOUBLING`]. They fall on
/// the same rounds in every battle, so that timelines merge in any order.
const EVERY_ROUND_UNTIL: u64 = 64;
const READINGS_PER_DOUBLING: u64 = 16;
/// In a larger battle, only the teams are followed.
const MOST_UNITS_FOLLOWED: usize = 64;

/// The first reading at or after the end of a round, and whether it is at that very round.
#[inline(always)]
fn reading_for(round: u64) -> (usize, bool) {
    if round <= EVERY_ROUND_UNTIL {
        return (round as usize, true);
    }
    let doublings = (round / EVERY_ROUND_UNTIL).ilog2();
    let start = EVERY_ROUND_UNTIL << doublings;
    let step = start / READINGS_PER_DOUBLING;
    let reading = EVERY_ROUND_UNTIL + u64::from(doublings) * READINGS_PER_DOUBLING + (round - start).div_ceil(step);
    (reading as usize, round.is_multiple_of(step))
}

/// The round after which a reading is taken.
pub(crate) fn round_of(reading: usize) -> u64 {
    let Some(further) = (reading as u64).checked_sub(EVERY_ROUND_UNTIL) else { return reading as u64 };
    let start = EVERY_ROUND_UNTIL << (further / READINGS_PER_DOUBLING);
    start + further % READINGS_PER_DOUBLING * (start / READINGS_PER_DOUBLING)
}

/// For each reading, a number of battles, and then their total scaled HP in each of a timeline's columns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Readings(Vec<u128>);

impl Readings {
    #[inline(always)]
    fn at(&mut self, reading: usize, width: usize) -> &mut [u128] {
        #[cold]
        fn lengthen(sums: &mut Vec<u128>, length: usize) {
            sums.resize(length, 0);
        }
        let end = (reading + 1) * width;
        if self.0.len() < end {
            lengthen(&mut self.0, end);
        }
        &mut self.0[end - width..end]
    }

    fn add(&mut self, other: &Self, times: u64) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += other * u128::from(times));
    }
}

/// Its columns are the units that it follows, and then the rest of each team.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timeline {
    /// How many of the scenario's units have a column: all, or none.
    pub followed: usize,
    teams: usize,
    /// Of the battles that went on past the reading.
    going: Readings,
    /// Of those that had ended since the reading before, as they ended.
    ended: Readings,
}

/// All battles at one reading. One that has ended counts as it ended.
pub(crate) struct Reading {
    pub going: u128,
    pub battles: u128,
    /// For each column.
    pub hp: Vec<u128>,
}

impl Timeline {
    pub fn new(prepared: &PreparedBattle) -> Self {
        let followed = Some(prepared.specs.len()).filter(|&units| units <= MOST_UNITS_FOLLOWED).unwrap_or(0);
        Self { followed, teams: prepared.sides.len(), going: Readings::default(), ended: Readings::default() }
    }

    #[inline(always)]
    fn width(&self) -> usize {
        1 + self.followed + self.teams
    }

    /// A battle goes on after `round`, or `is_over` in it.
    #[inline(always)]
    pub(super) fn record(&mut self, round: u64, is_over: bool, units: &[Unit], words: &[u64]) {
        let ((reading, is_due), width) = (reading_for(round), self.width());
        if !is_due && !is_over {
            return;
        }
        let sums = if is_over { &mut self.ended } else { &mut self.going }.at(reading, width);
        sums[0] += 1;
        for &unit in units {
            let column = match unit.index() {
                own if own < self.followed => own,
                _ => self.followed + Unit::TEAM.get(words, unit).index(),
            };
            sums[1 + column] += u128::from(Unit::SCALED_HP.get(words, unit).cast_unsigned());
        }
    }

    /// Adds another's battles, so many `times` over.
    pub fn add(&mut self, other: &Self, times: u64) {
        self.going.add(&other.going, times);
        self.ended.add(&other.ended, times);
    }

    /// From the set-up until every battle has ended.
    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        let (width, mut over) = (self.width(), vec![0; self.width()]);
        self.ended.0.chunks(width).enumerate().map(move |(reading, ended)| {
            over.iter_mut().zip(ended).for_each(|(sum, more)| *sum += more);
            let going = |column: usize| self.going.0.get(reading * width + column).copied().unwrap_or(0);
            let hp = (1..width).map(|column| going(column) + over[column]).collect();
            Reading { going: going(0), battles: going(0) + over[0], hp }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::MAX_ROUNDS;

    #[test]
    fn every_round_has_the_next_reading_and_there_are_few() {
        for round in (1..3000).chain([MAX_ROUNDS]) {
            let (reading, is_due) = reading_for(round);
            assert!(round_of(reading - 1) < round && round <= round_of(reading), "{round}");
            assert_eq!(is_due, round == round_of(reading), "{round}");
        }
        assert_eq!(reading_for(MAX_ROUNDS).0, 340);
    }
}
