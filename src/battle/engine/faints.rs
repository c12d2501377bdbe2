//! What follows a unit's last HP: at once, or in a wave when the action is over.

use super::event::Event;
use super::live::LiveBattle;
use super::staging::{BattleStage, slot};
use super::state::{Blow, Status};
use super::strike::with_hit;
use super::triggers::each_effect;
use crate::battle::rules::handles::{Hit, Move, Unit};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::script::{Flow, plain};

/// Runs `on_faint` for the units that have fallen, unless that has to wait.
#[inline(always)]
pub(super) fn resolve_faints<S: BattleStage>(stage: &mut S) -> Flow<()> {
    let has_news = stage.read(slot::HasNews);
    stage.if_ever(has_news, |stage| plain!(stage, |live: LiveBattle| -> Flow<()> { live.resolve_faints() }))
}

#[inline(always)]
pub(super) fn settle_faints<S: BattleStage>(stage: &mut S) -> Flow<()> {
    let has_news = stage.read(slot::HasNews);
    stage.if_ever(has_news, |stage| plain!(stage, |live: LiveBattle| -> Flow<()> { live.settle_faints() }))
}

impl LiveBattle {
    /// The blow is about to take its target's last HP.
    #[inline]
    pub(super) fn fell(&mut self, blow: Blow) {
        if self.game.rules.data.faints_after_action {
            self.game.doomed.push(blow);
            self.game.clock.has_news = true;
        } else {
            self.note_position(blow.target);
            self.change_status(blow.target, Status::FALLING);
            self.game.falling.push(blow);
        }
    }

    #[inline]
    fn note_position(&mut self, unit: Unit) {
        if self.game.rules.data.reads_position {
            self.set(unit, Unit::POSITION_AT_FAINT, self.position(unit));
        }
    }

    #[inline]
    fn faint(&mut self, unit: Unit) {
        self.set(unit, Unit::STATUS, Status::FAINTED);
        self.set(unit, Unit::FELL_IN, self.game.clock.round.cast_unsigned());
        self.log(|live| Event::Faint { unit: live.name(unit) });
    }

    #[inline(always)]
    pub(super) fn resolve_faints(&mut self) -> Flow<()> {
        if self.game.falling.is_empty() || self.game.faints_wait > 0 { Ok(()) } else { self.run_faints() }
    }

    /// Faints that these set off join the same queue, so a long chain of them does not nest.
    #[inline(never)]
    fn run_faints(&mut self) -> Flow<()> {
        self.game.faints_wait += 1;
        let mut next = 0;
        while let Some(&blow) = self.game.falling.get(next) {
            next += 1;
            self.faint(blow.target);
            if self.game.rules.is_defined(Formula::FaintWave) {
                let wave = self.list_of(blow.target)?;
                self.nested(|live| live.call_for_wave(Formula::FaintWave, wave))?;
            } else {
                self.react_to_faint(blow)?;
            }
        }
        self.game.falling.clear();
        self.game.faints_wait -= 1;
        Ok(())
    }

    /// Lets the units that have kept their places at 0 HP leave, unless a strike or a wave is under way.
    #[inline]
    pub(crate) fn settle_faints(&mut self) -> Flow<()> {
        if self.game.doomed.is_empty() || self.game.faints_wait > 0 { Ok(()) } else { self.run_waves() }
    }

    #[inline(never)]
    fn run_waves(&mut self) -> Flow<()> {
        self.begin_action_unless_nested();
        self.game.faints_wait += 1;
        while !self.game.doomed.is_empty() {
            let (words, context) = (&self.runtime.memory[..], &mut self.game);
            context.doomed.sort_unstable_by_key(|blow| Unit::PLACE.get(words, blow.target));
            context.falling.append(&mut context.doomed);
            let mut wave = self.reserve_list(self.game.falling.len())?;
            for place in 0..self.game.falling.len() {
                self.push_to(&mut wave, self.game.falling[place].target);
                self.note_position(self.game.falling[place].target);
            }
            for place in 0..wave.len() {
                self.change_status(self.game.falling[place].target, Status::FALLING);
                self.faint(self.game.falling[place].target);
            }
            if self.game.rules.is_defined(Formula::FaintWave) {
                self.nested(|live| live.call_for_wave(Formula::FaintWave, wave))?;
            } else {
                (0..wave.len()).try_for_each(|place| self.react_to_faint(self.game.falling[place]))?;
            }
            self.game.falling.clear();
        }
        self.game.faints_wait -= 1;
        Ok(())
    }

    /// What `faint_wave` does for each unit by default.
    pub(crate) fn run_on_faint(&mut self, unit: Unit) -> Flow<()> {
        let blow = self.game.falling.iter().rfind(|blow| blow.target == unit).copied();
        let message = |live: &Self| format!("{} has not fainted in this wave", live.name(unit));
        match blow.filter(|_| self.get(unit, Unit::STATUS) != Status::FALLING) {
            Some(blow) => self.react_to_faint(blow),
            None => Err(self.runtime.fail_with(message(self), "pass on only the units that `faint_wave` was given")),
        }
    }

    #[inline]
    fn react_to_faint(&mut self, blow: Blow) -> Flow<()> {
        if !self.has_hook(blow.target, EffectHook::Faint) {
            return Ok(());
        }
        with_hit(self, blow.into(), |live, hit| {
            // A direct loss has no move, and perhaps no attacker.
            if blow.used == Move::NONE {
                let attacker = if blow.attacker == Unit::NONE { blow.target } else { blow.attacker };
                live.set(hit.now(), Hit::ATTACKER, attacker);
                live.set(hit.now(), Hit::MOVE, live.game.prepared.no_move);
                live.set(hit.now(), Hit::IS_STRIKE, false);
            }
            let (target, attacker) = (blow.target.into(), blow.attacker.into());
            live.nested(|live| each_effect(live, target, EffectHook::Faint, hit.cast(), attacker).map(drop))
        })
    }
}
