//! The moves that a unit may use, and whom it may use them on.

use super::live::LiveBattle;
use super::state::Status;
use super::triggers::each_effect;
use crate::battle::rules::data::{Aim, MoveData};
use crate::battle::rules::handles::{Effect, List, Move, Record, Unit, Units};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::script::{Flow, Word};

/// Who has picked a target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aimer {
    Formula,
    /// A player, or the scenario's `plays`.
    Person,
}

impl LiveBattle {
    #[inline]
    pub(crate) fn move_data(&self, used: Move) -> &MoveData {
        &self.game.rules.data.moves[used.index()].1
    }

    /// A move with a script may be aimed at a reserve or a fainted unit.
    #[inline]
    pub(crate) fn has_script(&self, used: Move) -> bool {
        self.game.rules.move_scripts[used.index()].is_some()
    }

    /// Whether using it runs no script before `damage`.
    #[inline]
    pub(super) fn is_plain_strike(&self, used: Move) -> bool {
        !self.has_script(used) && !self.game.rules.is_defined(Formula::UseMove)
    }

    #[inline]
    pub(crate) fn move_of(&self, unit: Unit, slot: usize) -> Move {
        self.get(unit, Unit::MOVES).get(&self.runtime.memory, slot)
    }

    pub(crate) fn own_moves(&self, unit: Unit) -> impl Iterator<Item = Move> {
        self.get(unit, Unit::MOVES).items(&self.runtime.memory)
    }

    /// Those of the move's `target`.
    #[inline]
    pub(crate) fn default_targets(&mut self, unit: Unit, used: Move) -> Flow<Units> {
        let team = self.get(unit, Unit::TEAM);
        match self.move_data(used).aim.unwrap_or(Aim::Enemy) {
            Aim::Enemy => self.enemies(unit),
            Aim::Ally => self.party(team),
            Aim::User => self.list_of(unit),
            Aim::Fallen => self.teammates(team, Status::FAINTED),
            Aim::Reserve => self.teammates(team, Status::RESERVE),
        }
    }

    pub(crate) fn legal_targets(&mut self, unit: Unit, used: Move) -> Flow<Units> {
        if !self.game.rules.is_defined(Formula::Targets) {
            return self.default_targets(unit, used);
        }
        let returned = self.call_for(Formula::Targets.entry(), [unit, Unit::NONE], [unit.word(), used.word(), 0])?;
        let length = self.runtime.returned_length(returned);
        let start = self.reserve_list::<Unit>(length)?.start();
        self.runtime.copy_returned(returned, start);
        Ok(List::new(start, length))
    }

    /// Whether the formula `can_use` and every effect's agree to it.
    #[inline]
    pub(crate) fn is_allowed(&mut self, unit: Unit, used: Move) -> Flow<bool> {
        let units = [unit, Unit::NONE];
        if self.game.rules.is_defined(Formula::CanUse)
            && !self.call_for::<bool>(Formula::CanUse.entry(), units, [unit.word(), used.word(), 0])?
        {
            return Ok(false);
        }
        Ok(each_effect(self, unit.into(), EffectHook::CanUse, used.word().into(), Unit::NONE.into())?.now()
            == Effect::NONE)
    }

    #[inline]
    pub(crate) fn has_target(&mut self, unit: Unit, used: Move) -> Flow<bool> {
        let needs_enemy = self.move_data(used).is_format_1;
        Ok((!needs_enemy || self.has_enemy(unit)) && self.legal_targets(unit, used)?.len() > 0)
    }

    #[inline]
    pub(crate) fn is_usable(&mut self, unit: Unit, used: Move) -> Flow<bool> {
        if self.is_forbidden(unit, used) {
            return Ok(false);
        }
        if !self.game.prepared.in_play.restricts_moves {
            return Ok(self.has_enemy(unit));
        }
        Ok(self.is_allowed(unit, used)? && self.has_target(unit, used)?)
    }

    /// The first `most` of them.
    pub(crate) fn usable_moves(&mut self, unit: Unit, most: usize) -> Flow<List<Move>> {
        let own = self.get(unit, Unit::MOVES);
        let mut usable = self.reserve_list(own.len().min(most))?;
        for slot in 0..own.len() {
            let used = own.get(&self.runtime.memory, slot);
            if usable.len() < most && self.is_usable(unit, used)? {
                self.push_to(&mut usable, used);
            }
        }
        Ok(usable)
    }

    /// All that a person may aim it at, its legal targets first.
    pub(crate) fn aimable(&mut self, unit: Unit, used: Move) -> Flow<Vec<Unit>> {
        let mut targets: Vec<Unit> = self.legal_targets(unit, used)?.items(&self.runtime.memory).collect();
        if self.move_data(used).is_format_1 {
            let is_free =
                |&target: &Unit| !self.is_enemy(unit, target) && (self.is_on_field(target) || self.has_script(used));
            let is_new = |target: &Unit| !self.game.rules.is_defined(Formula::Targets) || !targets.contains(target);
            let others: Vec<Unit> = self.game.units.iter().copied().filter(is_free).filter(is_new).collect();
            targets.extend(others);
        }
        Ok(targets)
    }

    fn is_enemy(&self, unit: Unit, other: Unit) -> bool {
        self.is_on_field(other) && self.get(other, Unit::TEAM) != self.get(unit, Unit::TEAM)
    }

    /// A move of format 1 may be aimed at anyone on the field, and with a script at anyone at all. So
    /// may any move with no `target`, by `choose_target`. `targets` then decides only among enemies.
    pub(crate) fn may_aim(&mut self, unit: Unit, used: Move, target: Unit, aimer: Aimer) -> Flow<bool> {
        let data = self.move_data(used);
        let is_free = data.is_format_1 || (aimer == Aimer::Formula && data.aim.is_none());
        let is_enemy = self.is_enemy(unit, target);
        if is_free && (self.is_on_field(target) || self.has_script(used)) {
            if !is_enemy || !self.game.rules.is_defined(Formula::Targets) {
                return Ok(true);
            }
        } else if !self.game.prepared.in_play.restricts_moves {
            return Ok(is_enemy);
        }
        Ok(self.legal_targets(unit, used)?.items(&self.runtime.memory).any(|legal| legal == target))
    }
}
