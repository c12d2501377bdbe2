//! What a simulation counts while its battles go on.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::credit::BreakdownLedger;
use super::live::LiveBattle;
use super::staging::{BattleStage, index, slot};
use super::strike::StagedBlow;
use crate::battle::rules::handles::{Record, Unit};
use crate::script::{Counts, Flow, NameArg, Space, Val, Word, plain};
use crate::stats::{self, ONE, Samples, Sums};

/// Amounts about 1% apart have different slots, over a range of four to one.
const SLOTS: usize = 256;
const SLOT_SHIFT: u32 = 52 - 7;
/// The machine's counts start with the latest strikes, each as its attacker and its amount. They are sorted into
/// slots in bulk, as a battle would have to wait for each amount to know its slot.
const RECENT_WORDS: usize = 512;
/// Then for each unit: the scaled HP that it has taken from others in this battle.
const DEALT: usize = RECENT_WORDS;

/// No sample is larger, and no blow can make it overflow.
const MOST_DEALT: i64 = 1 << 62;

/// Far past any figure of a game, and small enough for no number of trials to overflow their sum.
const MAX_AMOUNT: f64 = 1e12;

#[derive(Clone, Default)]
pub(crate) struct UnitLedger {
    /// The last trial for which what it dealt has been counted, which several summons may share.
    pub last_counted: u64,
    /// The strikes whose slot held another amount.
    odd_hits: Samples,
}

pub(crate) struct Ledger {
    pub units: Vec<UnitLedger>,
    /// For each unit, the first amount to come up in each slot, as bits, and its strikes of that amount.
    usual_hits: Vec<[u64; 2]>,
    /// Room to list the units of a campaign's run, each with its scaled HP.
    pub met: Vec<(Unit, i64)>,
    /// What scripts have passed to `tally`, in millionths.
    pub figures: IndexMap<String, i128, FxBuildHasher>,
    /// Turns scaled HP into a sample.
    pub sample_scale: u64,
    /// It is counted only while the battle `is_observed`.
    pub breakdown: Option<Box<BreakdownLedger>>,
}

/// Counts a blow that has landed.
#[inline(always)]
pub(super) fn count_in_ledger<S: BattleStage>(stage: &mut S, blow: StagedBlow<S>, is_strike: bool) -> Flow<()> {
    let StagedBlow { attacker, target, amount, lost, .. } = blow;
    if is_strike {
        let next = stage.read(slot::RecentWords).cast::<u64>();
        stage.store(Space::Counts, next, 0, attacker);
        stage.store(Space::Counts, next, 1, amount);
        stage.write(slot::RecentWords, (next + 2).cast());
        let is_full = next.is(RECENT_WORDS as u64 - 2);
        stage.if_ever(is_full, |stage| plain!(stage, |live: LiveBattle| -> () { live.settle_ledger() }))?;
    }
    let row = index(attacker);
    stage.when(attacker.is_not(target) & (attacker.is_not(Unit::NONE) | is_strike), |stage| {
        let dealt: Val<S, i64> = stage.load(Space::Counts, row, DEALT);
        stage.store(Space::Counts, row, DEALT, (dealt + lost).min(MOST_DEALT));
        Ok(())
    })
}

/// Gives what the unit of a row has dealt in this battle, and starts it afresh.
#[inline(always)]
pub(crate) fn take_dealt(counts: &mut [u64], row: usize) -> u64 {
    std::mem::take(&mut counts[DEALT + row])
}

impl Ledger {
    /// A unit's usual amounts as samples, each with its strikes.
    fn usual(&self, unit: usize) -> impl Iterator<Item = (u64, u64)> {
        let used = self.usual_hits[unit * SLOTS..][..SLOTS].iter().filter(|[_, strikes]| *strikes > 0);
        used.map(|&[amount, strikes]| (stats::sample(f64::from_bits(amount)), strikes))
    }

    #[inline(always)]
    fn count_strike(&mut self, unit: usize, bits: u64) {
        match &mut self.usual_hits[unit * SLOTS + (bits >> SLOT_SHIFT) as usize % SLOTS] {
            [amount, strikes] if *amount == bits => *strikes += 1,
            free @ [_, 0] => *free = [bits, 1],
            _ => self.units[unit].odd_hits.record(stats::sample(f64::from_bits(bits))),
        }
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
    pub(crate) fn keep_ledger(&mut self) {
        let (rows, sample_scale) = (self.game.prepared.rows(), ONE / self.game.hp_scale as u64);
        let units = vec![UnitLedger::default(); rows];
        self.game.ledger = Some(Ledger {
            units,
            usual_hits: vec![[0; 2]; rows * SLOTS],
            met: Vec::new(),
            figures: IndexMap::default(),
            sample_scale,
            breakdown: None,
        });
        (self.runtime.counts, self.game.shape.has_ledger) = (Counts::zeros(DEALT + rows), true);
        self.forget_specialised();
    }

    /// Takes in the latest strikes, which the ledger lacks until then.
    pub(crate) fn settle_ledger(&mut self) {
        let recent = self.runtime.counts[..std::mem::take(&mut self.game.recent_words)].as_chunks().0;
        if let Some(ledger) = &mut self.game.ledger {
            recent.iter().for_each(|&[attacker, bits]| ledger.count_strike(Unit::from_word(attacker).index(), bits));
        }
    }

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
