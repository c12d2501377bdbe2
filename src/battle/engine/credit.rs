//! Counts a battle for a breakdown: who is credited with each change of HP, and through what.
//!
//! The turn loop comes here only where it would log an event, behind the one test of `is_observed`.

use super::accounts::{Accounts, Column, Entry};
use super::live::{BattleContext, LiveBattle};
use super::prepared::PreparedBattle;
use super::timeline::Timeline;
use crate::battle::rules::handles::{Effect, Move, Team, Unit};

pub(crate) struct BreakdownLedger {
    pub accounts: Accounts,
    pub timeline: Timeline,
}

impl BreakdownLedger {
    pub fn new(prepared: &PreparedBattle) -> Box<Self> {
        Box::new(Self { accounts: Accounts::new(prepared), timeline: Timeline::new(prepared) })
    }
}

impl BattleContext {
    #[inline(always)]
    fn breakdown(&mut self) -> Option<&mut BreakdownLedger> {
        self.ledger.as_mut()?.breakdown.as_deref_mut()
    }

    /// The entry for a blow or a heal: that of the effect whose hook is running, or else of the move.
    #[inline(always)]
    fn entry_for_deed(&mut self, unit: Unit, used: Move) -> Option<&mut Entry> {
        let effect = self.actor.effect;
        let accounts = &mut self.breakdown()?.accounts;
        if effect == Effect::NONE && used != Move::NONE {
            return Some(accounts.entry(unit, accounts.move_column(used)));
        }
        let column = if effect == Effect::NONE { Column::FORMULA } else { accounts.effect_column(effect) };
        let entry = accounts.entry(unit, column);
        entry.uses += 1;
        Some(entry)
    }
}

impl LiveBattle {
    /// Gives each of a unit's moves an entry, so that one which it never uses is seen.
    pub(super) fn count_moves(&mut self, unit: Unit) {
        let (words, Some(breakdown)) = (&self.runtime.memory[..], self.game.breakdown()) else { return };
        for used in Unit::MOVES.get(words, unit).items(words) {
            breakdown.accounts.entry(unit, breakdown.accounts.move_column(used));
        }
    }

    /// Counts everyone's HP after a `round`, or as the battle `is_over` in it.
    #[inline(always)]
    pub(super) fn count_hp(&mut self, round: i64, is_over: bool) {
        if let Some(breakdown) = self.game.ledger.as_mut().and_then(|ledger| ledger.breakdown.as_mut()) {
            breakdown.timeline.record(round.cast_unsigned(), is_over, &self.game.units, &self.runtime.memory[..]);
        }
    }

    #[inline(always)]
    pub(super) fn count_turn(&mut self, unit: Unit) {
        let has_effects = !self.game.prepared.in_play.effects.is_empty();
        let (words, Some(breakdown)) = (&self.runtime.memory[..], self.game.breakdown()) else { return };
        breakdown.accounts.begin_turn(unit);
        if !has_effects {
            return;
        }
        // A team with no holder gives the battle's twice, and an effect counts once however often it is met.
        for holder in [unit, Team::HOLDER.get(words, Unit::TEAM.get(words, unit)), Unit::NONE] {
            let mut effect = Unit::FIRST_EFFECT.get(words, holder);
            while effect != Effect::NONE {
                breakdown.accounts.note_effect(unit, effect);
                effect = Effect::NEXT.get(words, effect);
            }
        }
    }

    /// The unit spends its turn on the move.
    pub(super) fn count_use(&mut self, unit: Unit, used: Move) {
        if let Some(BreakdownLedger { accounts, .. }) = self.game.breakdown() {
            accounts.entry(unit, accounts.move_column(used)).uses += 1;
        }
    }

    #[inline(always)]
    pub(super) fn count_blow(&mut self, attacker: Unit, target: Unit, used: Move, lost: i64) {
        // A turn that is a plain strike is counted here, where it costs nothing when off. No script
        // asked for such a strike, so it alone is not nested.
        let is_turn = used != Move::NONE && !self.runtime.is_nested();
        let used = if used == Move::NONE { self.game.move_in_use } else { used };
        let is_friendly = attacker != Unit::NONE && self.get(attacker, Unit::TEAM) == self.get(target, Unit::TEAM);
        let Some(entry) = self.game.entry_for_deed(attacker, used) else { return };
        entry.uses += u64::from(is_turn);
        *if is_friendly { &mut entry.friendly_damage } else { &mut entry.damage } += u128::from(lost.cast_unsigned());
    }

    /// A blow on a unit that is at 0 HP already has no event, but may still be someone's turn.
    #[cold]
    pub(super) fn count_idle_blow(&mut self, attacker: Unit, used: Move) {
        if used != Move::NONE && !self.runtime.is_nested() {
            self.count_use(attacker, used);
        }
    }

    /// Of the scaled HP that a heal or a revival `offered`, the target `gained` so much.
    pub(super) fn count_healing(&mut self, target: Unit, offered: i64, gained: i64) {
        let healer = self.healer(target);
        if let Some(entry) = self.game.entry_for_deed(healer, self.game.move_in_use) {
            entry.healing += u128::from(gained.cast_unsigned());
            entry.overhealing += u128::from((offered - gained).cast_unsigned());
        }
    }

    /// As for a loss, but an effect that nobody added, such as equipment, heals for the unit that carries it.
    fn healer(&self, target: Unit) -> Unit {
        let (unit, effect) = (self.responsible(target), self.game.actor.effect);
        if unit == Unit::NONE && effect != Effect::NONE && self.get(effect, Effect::HOLDER) == target {
            target
        } else {
            unit
        }
    }
}
