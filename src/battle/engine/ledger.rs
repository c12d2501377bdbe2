//! What a simulation counts while its battles go on.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::credit::BreakdownLedger;
use super::live::LiveBattle;
use super::prepared::PreparedBattle;
use super::state::Blow;
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::script::{Flow, NameArg};
use crate::stats::{self, ONE, Samples, Sums};

/// Amounts about 1% apart have different slots, over a range of four to one.
const SLOTS: usize = 256;
const SLOT_SHIFT: u32 = 52 - 7;

/// Far past any figure of a game, and small enough for no number of trials to overflow their sum.
const MAX_AMOUNT: f64 = 1e12;

#[derive(Clone, Default)]
pub(crate) struct UnitLedger {
    /// The scaled HP that it has taken from others in this battle.
    pub dealt: u64,
    /// The last trial for which that has been counted, which several summons may share.
    pub last_counted: u64,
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
    usual_hits: Vec<[u64; 2]>,
    /// What scripts have passed to `tally`, in millionths.
    pub figures: IndexMap<String, i128, FxBuildHasher>,
    /// Turns scaled HP into a sample.
    pub sample_scale: u64,
    /// It is counted only while the battle `is_observed`.
    pub breakdown: Option<Box<BreakdownLedger>>,
}

impl Ledger {
    pub fn new(prepared: &PreparedBattle) -> Self {
        let (units, sample_scale) = (prepared.rows(), ONE / prepared.rules.data.hp_scale as u64);
        Self {
            units: vec![UnitLedger::default(); units],
            usual_hits: vec![[0; 2]; units * SLOTS],
            figures: IndexMap::default(),
            sample_scale,
            breakdown: None,
        }
    }

    #[inline(always)]
    pub fn blow(&mut self, blow: &Blow) {
        if blow.attacker == Unit::NONE {
            return;
        }
        let attacker = &mut self.units[blow.attacker.index()];
        if blow.used != Move::NONE {
            let bits = blow.amount.to_bits();
            let [amount, strikes] =
                &mut self.usual_hits[blow.attacker.index() * SLOTS + (bits >> SLOT_SHIFT) as usize % SLOTS];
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

    /// A unit's usual amounts as samples, each with its strikes.
    fn usual(&self, unit: usize) -> impl Iterator<Item = (u64, u64)> {
        let used = self.usual_hits[unit * SLOTS..][..SLOTS].iter().filter(|[_, strikes]| *strikes > 0);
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

impl LiveBattle {
    /// `tally(name, amount)`. It is checked with no ledger too, so that a replay fails as its trial did.
    pub(crate) fn tally(&mut self, name: NameArg, amount: f64) -> Flow<()> {
        if self.finite("what `tally` is given", amount)?.abs() > MAX_AMOUNT {
            return Err(self.runtime.fail_with(format!("`tally` cannot count {amount:e}"), "it takes up to 1e12"));
        }
        // Names that are made up as it goes could swell the statistics without limit.
        if self.runtime.known_name(name).is_none()
            && self.runtime.name_text(name).contains(|c: char| c.is_ascii_digit())
        {
            let message = format!("`{}` cannot name a figure", self.runtime.name_text(name));
            return Err(self.runtime.fail_with(message, "a name that is put together may have no number in it"));
        }
        self.game.has_tallied = true;
        if let Some(ledger) = &mut self.game.ledger {
            let name = self.runtime.name_text(name);
            let place =
                ledger.figures.get_index_of(name).unwrap_or_else(|| ledger.figures.insert_full(name.into(), 0).0);
            ledger.figures[place] += (amount * ONE as f64).round() as i128;
        }
        Ok(())
    }
}
