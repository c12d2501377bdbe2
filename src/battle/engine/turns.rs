//! The turn loop: the one path that every battle takes, a step at a time.

use super::event::{Event, Outcome};
use super::live::{Actor, LiveBattle};
use super::state::Phase;
use crate::battle::rules::data::PRIORITY;
use crate::battle::rules::handles::{Effect, Move, Record, Team, Unit};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::script::{EntryId, Flow, Word};

impl LiveBattle {
    /// Plays to the end or, if it `PAUSES`, one step: the set-up, a round's start, a turn or a
    /// round's end. Gives whether there may be more.
    ///
    /// If `last_round` is short of `max_rounds`, the battle is left in that round's end.
    #[inline(always)]
    pub(crate) fn advance<const PAUSES: bool>(&mut self, last_round: i64) -> Flow<bool> {
        loop {
            if self.game.clock.phase == Phase::RoundStart {
                self.start_round()?;
                if PAUSES {
                    return Ok(true);
                }
            }
            while self.game.clock.cursor < self.game.clock.order_end {
                self.next_turn()?;
                if PAUSES {
                    return Ok(true);
                }
            }
            match self.game.clock.phase {
                Phase::Turn => self.end_round(last_round)?,
                Phase::Setup => self.set_up()?,
                _ => return Ok(false),
            }
            if PAUSES {
                return Ok(true);
            }
        }
    }

    #[inline(always)]
    fn start_round(&mut self) -> Flow<()> {
        self.game.clock.round += 1;
        self.log(|live| Event::Round { round: live.game.clock.round.cast_unsigned() });
        if self.game.clock.has_vacancy || self.game.prepared.in_play.has_hook(EffectHook::RoundStart) {
            self.send_in_reserves()?;
            self.trigger_for_all(EffectHook::RoundStart)?;
            if self.ends_here() {
                return Ok(());
            }
        }
        if !self.game.clock.order_holds {
            self.set_order()?;
        }
        self.game.clock.cursor = self.game.prepared.order;
        self.game.clock.phase = Phase::Turn;
        Ok(())
    }

    #[inline(never)]
    fn set_order(&mut self) -> Flow<()> {
        self.game.ranking.clear();
        for index in 0..self.unit_count() {
            let unit = self.unit(index);
            if !self.is_on_field(unit) {
                continue;
            }
            let priority = if self.game.rules.data.chooses_at_round_start { self.choose_early(unit)? } else { 0.0 };
            let initiative = self.ask(Formula::Initiative, unit, 0)?;
            let checked = self.finite("initiative", initiative);
            checked.map_err(|_| self.failed_in(Formula::Initiative.entry(), [unit, Unit::NONE]))?;
            // Adding 0 turns -0 into 0, so that they tie.
            self.game.ranking.push((priority + 0.0, initiative + 0.0, unit));
        }
        // Stable, so a tie goes to the unit listed first.
        self.game.ranking.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let order = &mut self.runtime.memory[self.game.prepared.order..];
        order.iter_mut().zip(&self.game.ranking).for_each(|(word, (.., unit))| *word = unit.word());
        self.game.clock.order_end = self.game.prepared.order + self.game.ranking.len();
        self.game.clock.order_holds = self.game.reusable.order.is_some();
        Ok(())
    }

    /// Has a unit choose at the start of the round, and gives its move's priority.
    fn choose_early(&mut self, unit: Unit) -> Flow<f64> {
        let (used, target) = if self.has_enemy(unit) { self.choose(unit)? } else { (Move::NONE, Unit::NONE) };
        self.set(unit, Unit::INTENDED_MOVE, used);
        self.set(unit, Unit::INTENDED_TARGET, target);
        Ok(if used == Move::NONE { 0.0 } else { self.get(used, Move::stat(PRIORITY)) })
    }

    #[inline(always)]
    fn next_turn(&mut self) -> Flow<()> {
        let cursor = self.game.clock.cursor;
        self.game.clock.cursor += 1;
        let unit = Unit::from_word(self.runtime.memory[cursor]);
        if !self.is_on_field(unit) || self.get(unit, Unit::LATE_IN) == self.game.clock.round {
            return Ok(());
        }
        self.game.clock.turns += 1;
        self.log(move |live| Event::Turn { turn: live.game.clock.turns.cast_unsigned(), unit: live.name(unit) });
        let gates = EffectHook::TurnStart.bit() | EffectHook::CanAct.bit();
        if self.hooks(unit) & gates == 0 || self.may_act(unit)? {
            self.act(unit)?;
        }
        if !self.ends_here() && self.has_hook(unit, EffectHook::TurnEnd) {
            self.trigger_on_field(unit, EffectHook::TurnEnd)?;
            self.ends_here();
        }
        Ok(())
    }

    #[inline(never)]
    fn may_act(&mut self, unit: Unit) -> Flow<bool> {
        self.begin_action();
        self.trigger(unit, EffectHook::TurnStart)?;
        let stopper = std::cell::Cell::new(Effect::NONE);
        if self.is_on_field(unit) && self.has_hook(unit, EffectHook::CanAct) {
            self.each_effect(unit, EffectHook::CanAct, |live, effect, entry| {
                let allowed: bool = live.call_for(entry, [unit, Unit::NONE], [effect.word(), unit.word(), 0])?;
                stopper.set(if allowed { Effect::NONE } else { effect });
                Ok(allowed)
            })?;
        }
        let stopper = stopper.get();
        if stopper != Effect::NONE {
            self.log(|live| Event::Pass { unit: live.name(unit), effect: Some(live.effect_name(stopper)) });
        }
        Ok(stopper == Effect::NONE && self.is_on_field(unit))
    }

    #[inline(always)]
    fn act(&mut self, unit: Unit) -> Flow<()> {
        let (used, target) = if self.get(unit, Unit::IS_ROUTINE) {
            (self.get(unit, Unit::KNOWN_MOVE), self.get(unit, Unit::KNOWN_TARGET))
        } else if self.has_enemy(unit) {
            let (used, target) = self.choice_for_turn(unit)?;
            // A formula that chooses may also hurt.
            if !self.is_on_field(unit) {
                return Ok(());
            }
            if let Some(on_use) = self.game.rules.move_scripts[used.index()] {
                return self.use_move(unit, used, target, on_use);
            }
            (used, target)
        } else {
            self.log(move |live| Event::Pass { unit: live.name(unit), effect: None });
            return Ok(());
        };
        self.begin_action();
        self.strike(unit, target, used).map(drop)
    }

    #[inline(never)]
    fn use_move(&mut self, unit: Unit, used: Move, target: Unit, on_use: EntryId) -> Flow<()> {
        self.begin_action();
        self.log(|live| Event::Use { unit: live.name(unit), r#move: live.move_name(used), target: live.name(target) });
        let args = [unit.word(), target.word(), used.word()];
        self.game.move_in_use = used;
        self.acting(Actor { unit, effect: Effect::NONE }, |live| live.call_for::<()>(on_use, [unit, target], args))?;
        self.game.move_in_use = Move::NONE;
        Ok(())
    }

    #[inline(always)]
    fn end_round(&mut self, last_round: i64) -> Flow<()> {
        self.game.clock.phase = Phase::RoundEnd;
        self.tick_effects()?;
        if self.game.clock.timed_effects > 0 {
            self.count_down()?;
        }
        if self.ends_here() {
            return Ok(());
        }
        if self.game.clock.round < last_round {
            self.game.clock.phase = Phase::RoundStart;
        } else if self.game.clock.round >= self.game.prepared.max_rounds {
            self.end();
        }
        Ok(())
    }

    /// Ends the battle if at most one team is left.
    #[inline]
    pub(crate) fn ends_here(&mut self) -> bool {
        let is_decided = self.game.clock.teams_left <= 1;
        if is_decided {
            self.end();
        }
        is_decided
    }

    #[inline]
    fn end(&mut self) {
        self.game.clock.end();
        self.log(|live| {
            let (outcome, winner) = live.outcome();
            Event::End {
                outcome,
                winner: winner.map(|team| live.game.prepared.sides[team].name.clone()),
                rounds: live.game.clock.round.cast_unsigned(),
                turns: live.game.clock.turns.cast_unsigned(),
            }
        });
    }

    /// How a battle that is over ended, and the place of the team that won.
    #[inline]
    pub(crate) fn outcome(&self) -> (Outcome, Option<usize>) {
        match self.game.clock.teams_left {
            0 => (Outcome::Draw, None),
            1 => {
                (Outcome::Win, self.game.prepared.sides.iter().position(|side| self.get(side.record, Team::LIVING) > 0))
            }
            _ => (Outcome::Timeout, None),
        }
    }
}
