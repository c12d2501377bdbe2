//! The turn loop: the one path that every battle takes, a step at a time.

use super::calls::begin_action;
use super::ending::{ends_here, ends_or_replaces, ends_or_replaces_if};
use super::event::Event;
use super::faints::settle_faints;
use super::live::LiveBattle;
use super::round_end::{count_down, tick_effects};
use super::staging::{BattleStage, slot};
use super::state::Phase;
use super::strike::strike;
use super::triggers::{each_effect, trigger, trigger_on_field};
use crate::battle::rules::data::Replace;
use crate::battle::rules::handles::{Effect, Move, Unit};
use crate::battle::rules::hooks::{COUNTS_TURNS, EffectHook, Formula};
use crate::script::{Flow, Space, Val, plain};

/// With more units than this, a copy of the turn for each costs more in jumps than it saves.
const DUEL: usize = 2;

/// Plays to the end of the battle, or of its `last_round` for now. Gives false, as there is no more to do.
#[inline(never)]
pub(super) fn play_rounds<S: BattleStage>(stage: &mut S, last_round: Val<S, i64>) -> Flow<Val<S, bool>> {
    let play_round = |stage: &mut S, _| {
        let is_starting = stage.read(slot::CurrentPhase).is(Phase::RoundStart);
        stage.when(is_starting, start_round)?;
        stage.repeat_while(|stage| Ok(is_turn_due(stage)), next_turn)?;
        after_turns(stage, last_round)
    };
    stage.repeat(true.into(), |_, more| Ok(more), play_round)
}

/// Plays one step: the set-up, a round's start, a turn or a round's end. Gives whether there may be more.
#[inline(never)]
pub(super) fn step<S: BattleStage>(stage: &mut S, last_round: Val<S, i64>) -> Flow<Val<S, bool>> {
    let (is_starting, is_due) = (stage.read(slot::CurrentPhase).is(Phase::RoundStart), is_turn_due(stage));
    let go_on = |stage: &mut S| {
        stage.either(is_due, |stage| next_turn(stage).map(|()| true.into()), |stage| after_turns(stage, last_round))
    };
    stage.either(is_starting, |stage| start_round(stage).map(|()| true.into()), go_on)
}

#[inline(always)]
fn is_turn_due<S: BattleStage>(stage: &S) -> Val<S, bool> {
    stage.read(slot::Cursor).cast::<u64>().is_below(stage.read(slot::OrderEnd).cast())
}

/// Gives whether there was anything to do.
#[inline]
fn after_turns<S: BattleStage>(stage: &mut S, last_round: Val<S, i64>) -> Flow<Val<S, bool>> {
    let phase = stage.read(slot::CurrentPhase);
    let outside_rounds = |stage: &mut S| {
        stage.seldom();
        stage.only_if(phase.is_not(Phase::Over), |stage| {
            plain!(stage, |live: LiveBattle| -> Flow<bool> { live.step_outside_rounds() })
        })
    };
    stage.either(phase.is(Phase::Turn), |stage| end_round(stage, last_round).map(|()| true.into()), outside_rounds)
}

#[inline]
fn start_round<S: BattleStage>(stage: &mut S) -> Flow<()> {
    let round = stage.read(slot::Round) + 1;
    stage.write(slot::Round, round);
    if stage.shape().is_observed {
        plain!(stage, |live: LiveBattle| -> () { live.report_round() })?;
    }
    let has_hooks = stage.shape().has_hook(EffectHook::RoundStart);
    let has_vacancy = stage.read(slot::HasVacancy);
    let is_over = stage.only_if(has_vacancy | has_hooks, |stage| {
        if !has_hooks {
            stage.seldom();
        }
        plain!(stage, |live: LiveBattle| -> Flow<()> { live.send_in_reserves() })?;
        if has_hooks {
            stage.each_unit(|stage, unit| trigger_on_field(stage, unit, EffectHook::RoundStart))?;
        }
        ends_or_replaces(stage, Replace::AtOnce)
    })?;
    stage.when(!is_over, |stage| {
        let length = stage.read(slot::OrderEnd).cast::<i64>() - stage.read(slot::Order).cast();
        let is_stale = !stage.read(slot::OrderHolds) | length.is_not(stage.read(slot::Fielded));
        stage.if_ever(is_stale, |stage| plain!(stage, |live: LiveBattle| -> Flow<()> { live.renew_order() }))?;
        let first = stage.read(slot::Order);
        stage.write(slot::Cursor, first);
        stage.write(slot::CurrentPhase, Phase::Turn.into());
        Ok(())
    })
}

#[inline]
fn next_turn<S: BattleStage>(stage: &mut S) -> Flow<()> {
    let unit = if stage.shape().asks_next_actor {
        plain!(stage, |live: LiveBattle| -> Flow<Unit> { live.ask_next_actor() })?
    } else {
        let cursor = stage.read(slot::Cursor).cast::<u64>();
        stage.write(slot::Cursor, (cursor + 1).cast());
        stage.load(Space::Memory, cursor, 0)
    };
    stage.for_one_of(&stage.members(DUEL), unit, |stage, unit| {
        stage.when(stage.is_on_field(unit), |stage| play_turn(stage, unit))
    })
}

#[inline]
fn play_turn<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>) -> Flow<()> {
    let turns = stage.read(slot::Turns) + 1;
    stage.write(slot::Turns, turns);
    if stage.shape().is_observed {
        plain!(stage, |live: LiveBattle, unit: Unit| -> () { live.report_turn(unit) })?;
    }
    let has_gates = stage.has_any_hook(unit, EffectHook::TurnStart.bit() | EffectHook::CanAct.bit());
    let acts = stage.either(has_gates, |stage| may_act(stage, unit), |_| Ok(true.into()))?;
    stage.when(acts, |stage| act(stage, unit))?;
    let has_hooks = stage.has_any_hook(unit, EffectHook::TurnEnd.bit() | COUNTS_TURNS);
    let has_more = stage.read(slot::HasNews) | has_hooks;
    if has_hooks.known() == Some(false) && S::SPECIALISES {
        return ends_or_replaces_if(stage, has_more, Replace::AtOnce).map(drop);
    }
    stage.when(has_more, |stage| end_turn(stage, unit))
}

fn may_act<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>) -> Flow<Val<S, bool>> {
    begin_action(stage)?;
    trigger(stage, unit, EffectHook::TurnStart)?;
    settle_faints(stage)?;
    let is_there = stage.is_on_field(unit);
    stage.only_if(is_there, |stage| {
        let stopper = each_effect(stage, unit, EffectHook::CanAct, 0.into(), Unit::NONE.into())?;
        if let Some(live) = stage.logged() {
            live.report_stop(unit.now(), stopper.now());
        }
        Ok(stopper.is(Effect::NONE) & stage.is_on_field(unit))
    })
}

#[inline]
fn act<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>) -> Flow<()> {
    let choose =
        |stage: &mut S| plain!(stage, |live: LiveBattle, unit: Unit| -> Flow<Move> { live.choose_and_play(unit) });
    if stage.shape().asks_use_move {
        return choose(stage).map(drop);
    }
    let keep_on = |stage: &mut S| {
        stage.write(slot::AimedAt, stage.get(unit, Unit::KNOWN_TARGET));
        Ok(stage.get(unit, Unit::KNOWN_MOVE))
    };
    let used = stage.either(stage.get(unit, Unit::IS_ROUTINE), keep_on, |stage| {
        stage.seldom();
        choose(stage)
    })?;
    stage.when(used.is_not(Move::NONE), |stage| {
        begin_action(stage)?;
        let target = stage.read(slot::AimedAt);
        let Some(&other) = stage.members(DUEL).iter().find(|&&other| unit.known().is_some_and(|unit| unit != other))
        else {
            return strike(stage, unit, target, used).map(drop);
        };
        // In a duel the target is all but sure.
        let at_itself = |stage: &mut S| {
            stage.seldom();
            plain!(stage, |live: LiveBattle, unit: Unit, used: Move| -> Flow<i64> {
                strike(live, unit.into(), unit.into(), used.into()).map(Val::now)
            })
        };
        stage.either(target.is(other), |stage| strike(stage, unit, other.into(), used), at_itself).map(drop)
    })
}

fn end_turn<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>) -> Flow<()> {
    let is_over = ends_here(stage)?;
    stage.when(!is_over, |stage| {
        trigger_on_field(stage, unit, EffectHook::TurnEnd)?;
        let counts = stage.has_any_hook(unit, COUNTS_TURNS);
        stage.when(counts, |stage| {
            plain!(stage, |live: LiveBattle, unit: Unit| -> Flow<()> { live.count_down_turn(unit) }).map(drop)
        })?;
        ends_or_replaces(stage, Replace::AtOnce).map(drop)
    })
}

#[inline]
fn end_round<S: BattleStage>(stage: &mut S, last_round: Val<S, i64>) -> Flow<()> {
    stage.write(slot::CurrentPhase, Phase::RoundEnd.into());
    if stage.shape().asks_round_end {
        plain!(stage, |live: LiveBattle| -> Flow<()> { live.ask(Formula::RoundEnd, Unit::NONE, 0) })?;
    } else {
        tick_effects(stage)?;
    }
    let has_durations = stage.read(slot::TimedEffects).is_above(0);
    stage.when(has_durations, count_down)?;
    let is_over = ends_or_replaces(stage, Replace::RoundEnd)?;
    stage.when(!is_over, |stage| {
        stage.write(slot::CurrentPhase, Phase::RoundStart.into());
        let is_last = !stage.read(slot::Round).is_below(last_round);
        stage.if_ever(is_last, |stage| plain!(stage, |live: LiveBattle| -> () { live.stop_after_round() }))
    })
}

impl LiveBattle {
    fn step_outside_rounds(&mut self) -> Flow<bool> {
        match self.game.clock.phase {
            Phase::Setup => self.set_up().map(|()| true),
            Phase::Rest => self.rest_and_go_on().map(|()| true),
            _ => Ok(false),
        }
    }

    fn report_round(&mut self) {
        self.count_hp(self.game.clock.round - 1, false);
        self.log(|live| Event::Round { round: live.round_of_fight().cast_unsigned() });
    }

    fn report_turn(&mut self, unit: Unit) {
        self.count_turn(unit);
        self.log(|live| Event::Turn { turn: live.turn_of_fight().cast_unsigned(), unit: live.name(unit) });
    }

    #[cold]
    fn report_stop(&mut self, unit: Unit, stopper: Effect) {
        if stopper != Effect::NONE {
            self.log(|live| Event::Pass {
                unit: live.name(unit),
                effect: Some(live.effect_name(stopper)),
                has_no_move: false,
            });
        }
    }
}
