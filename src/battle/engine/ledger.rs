//! What a simulation counts while its battles go on.

use super::prepared::PreparedBattle;
use super::state::Blow;
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::stats::{self, ONE, Samples, Sums};

/// Amounts about 1% apart have different slots, over a range of four to one.
const SLOTS: usize = 256;
const SLOT_SHIFT: u32 = 52 - 7;

#[derive(Clone, Default)]
pub(crate) struct UnitLedger {
    /// The scaled HP that it has taken from others in this battle.
    pub dealt: u64,
    pub last_faint: u64,
    /// The strikes whose slot held another amount.
    odd_hits: Samples,
}

impl UnitLedger {
    #[inline(never)]
    fn record_odd_hit(&mut self, amount: f64) {
        self.odd_hits.record(stats::sample(amount));
    }
}

pub(crate) struct Ledger {
    pub units: Vec<UnitLedger>,
    /// For each unit, the first amount to come up in each slot, as bits, and its strikes of that amount.
    usual_hits: Vec<[[u64; 2]; SLOTS]>,
    /// Turns scaled HP into a sample.
    pub sample_scale: u64,
}

impl Ledger {
    pub fn new(prepared: &PreparedBattle) -> Self {
        let (units, sample_scale) = (prepared.units.len(), ONE / prepared.rules.data.hp_scale as u64);
        Self { units: vec![UnitLedger::default(); units], usual_hits: vec![[[0; 2]; SLOTS]; units], sample_scale }
    }

    #[inline(always)]
    pub fn blow(&mut self, blow: &Blow) {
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
                attacker.record_odd_hit(blow.amount);
            }
        }
        if blow.attacker != blow.target {
            attacker.dealt = attacker.dealt.saturating_add(blow.lost.cast_unsigned());
        }
    }

    #[inline]
    pub fn faint(&mut self, unit: Unit, round: i64) {
        self.units[unit.index()].last_faint = round.cast_unsigned();
    }

    /// A unit's usual amounts as samples, each with its strikes.
    fn usual(&self, unit: usize) -> impl Iterator<Item = (u64, u64)> {
        let used = self.usual_hits[unit].iter().filter(|[_, strikes]| *strikes > 0);
        used.map(|&[amount, strikes]| (stats::sample(f64::from_bits(amount)), strikes))
    }

    /// For each unit, its strikes in every battle so far.
    pub fn hits(&self) -> impl Iterator<Item = Samples> {
        self.units.iter().enumerate().map(|(unit, own)| {
            let mut hits = own.odd_hits.clone();
            self.usual(unit).for_each(|(amount, strikes)| hits.record_many(amount, strikes));
            hits
        })
    }

    /// Their sums alone, which are quicker to find.
    pub fn hit_sums(&self) -> impl Iterator<Item = Sums> {
        self.units.iter().enumerate().map(|(unit, own)| {
            let mut sums = own.odd_hits.sums();
            self.usual(unit).for_each(|(amount, strikes)| sums.record_many(amount, strikes));
            sums
        })
    }
}
