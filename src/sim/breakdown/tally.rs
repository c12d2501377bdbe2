//! What is kept of a breakdown: whole numbers by name, and only those that came up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::CauseKind;
use crate::battle::engine::accounts::{Cause, Entry};
use crate::battle::engine::credit::BreakdownLedger;
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::timeline::Timeline;

/// One unit's totals for a name, which a move and an effect may share. Amounts are in scaled HP.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Totals {
    /// If it is a move of the unit's, the turns spent on it.
    turns_spent: Option<u64>,
    /// The times that an effect or a formula struck, hurt or healed.
    deeds: u64,
    /// Damage, friendly damage, healing and overhealing.
    pub amounts: [u128; 4],
    pub turns_under: u64,
}

impl Totals {
    fn of(cause: Cause, entry: &Entry) -> Self {
        let is_move = matches!(cause, Cause::Move(_));
        Self {
            turns_spent: is_move.then_some(entry.uses),
            deeds: if is_move { 0 } else { entry.uses },
            amounts: [entry.damage, entry.friendly_damage, entry.healing, entry.overhealing],
            turns_under: entry.turns_under,
        }
    }

    fn add(&mut self, other: &Self, times: u64) {
        if let Some(turns) = other.turns_spent {
            *self.turns_spent.get_or_insert(0) += turns * times;
        }
        self.deeds += other.deeds * times;
        self.turns_under += other.turns_under * times;
        self.amounts.iter_mut().zip(other.amounts).for_each(|(own, other)| *own += other * u128::from(times));
    }

    /// What it is, and its uses. `None` for an effect that the unit only bore.
    pub fn kind_and_uses(&self, name: &str) -> Option<(CauseKind, u64)> {
        let other = if name.is_empty() { CauseKind::Formula } else { CauseKind::Effect };
        self.turns_spent.map(|turns| (CauseKind::Move, turns)).or((self.deeds > 0).then_some((other, self.deeds)))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct UnitTotals {
    pub turns: u64,
    /// A formula's name is empty.
    pub causes: BTreeMap<String, Totals>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BreakdownTally {
    /// The scaled HP in a whole point.
    pub(super) hp_scale: u64,
    /// By row of the statistics. The row past the last is for what no unit is credited with.
    pub(super) units: BTreeMap<usize, UnitTotals>,
    pub(super) timeline: Timeline,
}

impl BreakdownTally {
    pub fn new(prepared: &PreparedBattle) -> Self {
        Self {
            hp_scale: prepared.rules.data.hp_scale as u64,
            units: BTreeMap::new(),
            timeline: Timeline::new(prepared),
        }
    }

    /// Adds what a ledger has counted, so many `times` over.
    pub(super) fn add(&mut self, prepared: &PreparedBattle, ledger: &BreakdownLedger, times: u64) {
        for (row, turns, entries) in ledger.accounts.opened() {
            let unit = self.units.entry(row).or_default();
            unit.turns += turns * times;
            for (cause, entry) in entries {
                let name = match cause {
                    Cause::Move(used) => prepared.rules.data.moves[used].0.value.clone(),
                    Cause::Effect(effect) => prepared.rules.effects[effect].0.value.clone(),
                    Cause::Formula => String::new(),
                };
                unit.causes.entry(name).or_default().add(&Totals::of(cause, entry), times);
            }
        }
        self.timeline.add(&ledger.timeline, times);
    }

    pub fn merge(&mut self, other: &Self) {
        for (&row, other) in &other.units {
            let unit = self.units.entry(row).or_default();
            unit.turns += other.turns;
            other.causes.iter().for_each(|(name, totals)| unit.causes.entry(name.clone()).or_default().add(totals, 1));
        }
        self.timeline.add(&other.timeline, 1);
    }
}
