//! What effects do as time passes: tick, count down and run out.

use super::faints::settle_faints;
use super::live::LiveBattle;
use super::staging::{BattleStage, slot};
use super::state::{Field, Phase};
use super::triggers::trigger;
use crate::battle::rules::handles::{Effect, Record, Unit};
use crate::battle::rules::hooks::{COUNTS_TURNS, EffectHook};
use crate::script::{Flow, Val, plain};

/// Runs `on_round_end` for every unit on the field.
#[inline]
pub(super) fn tick_effects<S: BattleStage>(stage: &mut S) -> Flow<()> {
    if !stage.shape().has_hook(EffectHook::RoundEnd) {
        return Ok(());
    }
    let size = stage.read(slot::Size);
    stage.write(slot::TickingSize, size);
    stage.each_unit(|stage, unit| {
        let has_hook = stage.has_any_hook(unit, EffectHook::RoundEnd.bit());
        stage.when(has_hook, |stage| {
            let is_there = stage.is_on_field(unit);
            let tick = |stage: &mut S| trigger(stage, unit, EffectHook::RoundEnd);
            stage.when(is_there, |stage| stage.setting(slot::TickingUnit, unit, tick))
        })
    })?;
    let has_more = stage.read(slot::HasLateTicks);
    stage.if_ever(has_more, |stage| plain!(stage, |live: LiveBattle| -> Flow<()> { live.run_late_ticks() }))
}

/// Takes a round from each duration in rounds on the field, and then removes what has run out.
#[inline]
pub(super) fn count_down<S: BattleStage>(stage: &mut S) -> Flow<()> {
    settle_faints(stage)?;
    stage.each_unit(|stage, unit| {
        let count = |stage: &mut S| stage.when(stage.is_on_field(unit), |stage| count_down_on(stage, unit, None));
        stage.when(may_have_duration(stage, unit), count)
    })?;
    if stage.shape().teams_carry_effects {
        plain!(stage, |live: LiveBattle| -> Flow<()> { live.count_down_on_teams() })?;
    }
    let battle = Unit::NONE.into();
    stage.when(may_have_duration(stage, battle), |stage| count_down_on(stage, battle, None))?;
    let has_run_out = stage.read(slot::HasRunOut);
    stage.if_ever(has_run_out, |stage| plain!(stage, |live: LiveBattle| -> Flow<()> { live.remove_run_out() }))
}

#[inline(always)]
fn may_have_duration<S: BattleStage>(stage: &S, holder: Val<S, Unit>) -> Val<S, bool> {
    let Some(timed) = stage.shape().timed.as_ref().filter(|_| S::SPECIALISES) else { return true.into() };
    let is_present = |&start: &u64| stage.get(holder, Field::at(start as usize + Effect::IS_PRESENT.offset));
    timed.iter().map(is_present).fold(false.into(), |any: Val<S, bool>, own: Val<S, bool>| any | own)
}

/// Counts the `turn` that has ended, unless the effect landed in it, or with none the round.
#[inline(always)]
fn count_down_on<S: BattleStage>(stage: &mut S, holder: Val<S, Unit>, turn: Option<Val<S, i64>>) -> Flow<()> {
    let count = |stage: &mut S, effect: Val<S, Effect>| {
        let rounds = stage.get(effect, Effect::ROUNDS_LEFT);
        stage.when(rounds.is_not(Effect::FOREVER), |stage| {
            let in_turns = stage.get(effect, Effect::HOOKS).cast::<u64>().has_any(stage.shape().among(COUNTS_TURNS));
            let counts = turn.map_or(!in_turns, |turn| in_turns & stage.get(effect, Effect::LANDED_IN).is_not(turn));
            stage.when(counts, |stage| {
                stage.set(effect, Effect::ROUNDS_LEFT, rounds - 1);
                stage.if_ever(rounds.is(1), |stage| {
                    plain!(stage, |live: LiveBattle, effect: Effect| -> () { live.note_run_out(effect) })
                })
            })
        })?;
        Ok(stage.get(effect, Effect::NEXT))
    };
    let first = stage.get(holder, Unit::FIRST_EFFECT);
    stage.repeat(first, |_, effect| Ok(effect.is_not(Effect::NONE)), count).map(drop)
}

impl LiveBattle {
    /// What `round_end` does by default.
    #[inline(never)]
    pub(crate) fn run_on_round_end(&mut self) -> Flow<()> {
        if self.game.clock.phase != Phase::RoundEnd || self.game.ticking_unit != Unit::NONE {
            return Err(self.runtime.fail_with("`round_end` can run only at a round's end", "leave it to the host"));
        }
        self.nested(tick_effects)
    }

    /// An effect that lands during the round's end, on a unit that has had its ticks, still ticks
    /// in that round: once, after the rest.
    #[cold]
    pub(crate) fn tick_late(&mut self, holder: Unit, effect: Effect) {
        if self.get(effect, Effect::TICKED_IN) == self.game.clock.round {
            return;
        }
        let last = self.place(self.game.ticking_unit);
        for &unit in self.members(holder).take_while(|&place| place <= last).map(|place| &self.game.units[place]) {
            if unit.start() < self.game.ticking_size && !self.game.late_ticks.contains(&(unit, effect)) {
                self.game.late_ticks.push((unit, effect));
                self.game.has_late_ticks = true;
            }
        }
    }

    #[cold]
    fn run_late_ticks(&mut self) -> Flow<()> {
        self.game.ticking_unit = self.unit(self.unit_count() - 1);
        let mut next = 0;
        while let Some(&(unit, effect)) = self.game.late_ticks.get(next) {
            next += 1;
            let has_ticked = self.get(effect, Effect::HOLDER) == unit
                && self.get(effect, Effect::TICKED_IN) == self.game.clock.round;
            if !has_ticked && self.is_on_field(unit) && self.get(effect, Effect::STACKS) > 0 {
                self.run_hook(unit, effect, EffectHook::RoundEnd, 0, Unit::NONE)?;
            }
        }
        self.game.late_ticks.clear();
        (self.game.has_late_ticks, self.game.ticking_unit) = (false, Unit::NONE);
        Ok(())
    }

    fn count_down_on_teams(&mut self) -> Flow<()> {
        // The last is the battle.
        let teams = self.game.prepared.groups.len() - 1;
        (0..teams).try_for_each(|team| count_down_on(self, self.game.prepared.groups[team].into(), None))
    }

    /// Takes a turn from the durations in turns that a unit's turn counts for, and removes what has run out.
    pub(super) fn count_down_turn(&mut self, unit: Unit) -> Flow<()> {
        for holder in self.holders_for(unit).skip(usize::from(!self.is_alive(unit))) {
            count_down_on(self, holder.into(), Some(self.game.clock.turns.into()))?;
        }
        self.remove_run_out()
    }

    fn note_run_out(&mut self, effect: Effect) {
        self.game.due.push(effect);
        self.game.has_run_out = true;
    }

    fn remove_run_out(&mut self) -> Flow<()> {
        for place in 0..self.game.due.len() {
            let effect = self.game.due[place];
            // Another's `on_removed` may have renewed it.
            if self.get(effect, Effect::ROUNDS_LEFT) == 0 {
                self.begin_action();
                self.remove_effect(effect)?;
            }
        }
        self.game.due.clear();
        self.game.has_run_out = false;
        Ok(())
    }
}
