//! What a simulation keeps of its battles. Its size does not depend on their number.

use serde::{Deserialize, Serialize};

use super::encounter::Encounter;
use super::event::Outcome;
use super::state::{Clock, Move, Record, Unit};
use super::strike::Blow;
use crate::stats::{self, MAX_SAMPLE, ONE, Samples, Sums};

/// How often one outcome came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub battles: u64,
    first_trial: u64,
}

impl Count {
    const NONE: Self = Self { battles: 0, first_trial: u64::MAX };

    #[inline]
    fn merge(&mut self, other: Self) {
        self.battles += other.battles;
        self.first_trial = self.first_trial.min(other.first_trial);
    }

    pub fn first_trial(self) -> Option<u64> {
        (self.battles > 0).then_some(self.first_trial)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct UnitTally {
    /// The amount of each of its strikes.
    pub hits: Samples,
    /// For each battle, the HP that it took from others.
    pub dealt: Samples,
    /// For each battle that it survived, its HP.
    pub hp_left: Samples,
    /// For each battle that it did not, the round in which it fell.
    pub fell_in: Samples,
    /// Of the battle in progress.
    #[serde(skip)]
    ticks_dealt: u64,
    #[serde(skip)]
    last_faint: u64,
}

impl UnitTally {
    #[inline(never)]
    fn record_hit(&mut self, amount: f64) {
        self.hits.record(stats::sample(amount));
    }
}

/// Amounts about 1% apart have different slots, over a range of four to one.
const SLOTS: usize = 256;
const SLOT_SHIFT: u32 = 52 - 7;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// For each team.
    pub wins: Vec<Count>,
    pub draws: Count,
    pub timeouts: Count,
    pub rounds: Samples,
    pub turns: Samples,
    pub units: Vec<UnitTally>,
    /// For each unit, the first amount to come up in each slot, as bits, and its strikes of that
    /// amount. They reach `hits` when the tally is merged into another.
    #[serde(skip)]
    usual_hits: Vec<[[u64; 2]; SLOTS]>,
    /// A tick of HP as a sample.
    #[serde(skip)]
    tick: u64,
}

impl Tally {
    pub fn new(encounter: &Encounter) -> Self {
        Self {
            wins: vec![Count::NONE; encounter.sides.len()],
            draws: Count::NONE,
            timeouts: Count::NONE,
            rounds: Samples::default(),
            turns: Samples::default(),
            units: vec![UnitTally::default(); encounter.units.len()],
            usual_hits: Vec::new(),
            tick: ONE / encounter.rules.data.hp_scale as u64,
        }
    }

    /// A tally that battles can be played into. It must be merged into a new one to be read.
    pub(super) fn for_playing(encounter: &Encounter) -> Self {
        Self { usual_hits: vec![[[0; 2]; SLOTS]; encounter.units.len()], ..Self::new(encounter) }
    }

    pub fn trials(&self) -> u64 {
        self.wins.iter().chain([&self.draws, &self.timeouts]).map(|count| count.battles).sum()
    }

    /// For each unit, the sums of its strikes so far.
    pub fn hit_sums(&self) -> impl Iterator<Item = Sums> {
        self.units.iter().zip(&self.usual_hits).map(|(unit, slots)| {
            let mut sums = unit.hits.sums();
            for &[amount, strikes] in slots.iter().filter(|[_, strikes]| *strikes > 0) {
                sums.record_many(stats::sample(f64::from_bits(amount)), strikes);
            }
            sums
        })
    }

    #[inline(always)]
    pub(super) fn blow(&mut self, blow: &Blow) {
        if blow.attacker == Unit::NONE {
            return;
        }
        let attacker = &mut self.units[blow.attacker.index()];
        if blow.used != Move::NONE {
            let bits = blow.amount.to_bits();
            let [amount, strikes] = &mut self.usual_hits[blow.attacker.index()][(bits >> SLOT_SHIFT) as usize % SLOTS];
            if *amount == bits {
                *strikes += 1;
            } else if *strikes == 0 {
                (*amount, *strikes) = (bits, 1);
            } else {
                attacker.record_hit(blow.amount);
            }
        }
        if blow.attacker != blow.target {
            attacker.ticks_dealt = attacker.ticks_dealt.saturating_add(blow.lost.cast_unsigned());
        }
    }

    #[inline]
    pub(super) fn faint(&mut self, unit: Unit, round: i64) {
        self.units[unit.index()].last_faint = round.cast_unsigned();
    }

    /// Counts a battle that has ended in the state `words`.
    #[inline]
    pub(super) fn finish(
        &mut self,
        trial: u64,
        (outcome, winner): (Outcome, Option<usize>),
        clock: &Clock,
        words: &[u64],
        units: &[Unit],
    ) {
        let count = match (winner, outcome) {
            (Some(team), _) => &mut self.wins[team],
            (None, Outcome::Draw) => &mut self.draws,
            (None, _) => &mut self.timeouts,
        };
        count.merge(Count { battles: 1, first_trial: trial });
        self.rounds.record(clock.round.cast_unsigned() * ONE);
        self.turns.record(clock.turns.cast_unsigned() * ONE);
        for (tally, &unit) in self.units.iter_mut().zip(units) {
            tally.dealt.record(std::mem::take(&mut tally.ticks_dealt).saturating_mul(self.tick).min(MAX_SAMPLE));
            let ticks = Unit::TICKS.get(words, unit).cast_unsigned();
            let (samples, sample) = if ticks > 0 {
                (&mut tally.hp_left, ticks * self.tick)
            } else {
                (&mut tally.fell_in, tally.last_faint * ONE)
            };
            samples.record(sample);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.wins.iter_mut().zip(&other.wins).for_each(|(own, other)| own.merge(*other));
        self.draws.merge(other.draws);
        self.timeouts.merge(other.timeouts);
        self.rounds.merge(&other.rounds);
        self.turns.merge(&other.turns);
        for (own, slots) in self.units.iter_mut().zip(&other.usual_hits) {
            slots
                .iter()
                .for_each(|&[amount, strikes]| own.hits.record_many(stats::sample(f64::from_bits(amount)), strikes));
        }
        for (own, other) in self.units.iter_mut().zip(&other.units) {
            own.hits.merge(&other.hits);
            own.dealt.merge(&other.dealt);
            own.hp_left.merge(&other.hp_left);
            own.fell_in.merge(&other.fell_in);
        }
    }
}
