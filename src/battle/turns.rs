//! The turn loop: the one path that every battle takes, a step at a time.

use super::data::PRIORITY;
use super::event::{Event, Outcome};
use super::fight::{Actor, World};
use super::hooks::{EffectHook, Formula};
use super::state::{BATTLE, Effect, Move, Phase, Record, Team, Unit, Whole};
use crate::script::{Flow, Word};

impl World {
    /// Plays the set-up, a round's start, a turn or a round's end. Gives whether there is more.
    #[inline]
    pub(super) fn step(&mut self) -> Flow<bool> {
        match self.get(BATTLE, Whole::PHASE) {
            Phase::TURN => self.next_turn()?,
            Phase::ROUND_START => self.start_round()?,
            Phase::ROUND_END => self.end_round()?,
            Phase::SETUP => self.set_up()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline]
    fn start_round(&mut self) -> Flow<()> {
        let round = self.add(BATTLE, Whole::ROUND, 1);
        self.log(|_| Event::Round { round: round.cast_unsigned() });
        self.reclaim_lists();
        if self.get(BATTLE, Whole::HAS_VACANCY) {
            self.send_in_reserves()?;
        }
        if self.game.rules.has_hook(EffectHook::RoundStart) {
            self.trigger_for_all(EffectHook::RoundStart)?;
        }
        if self.ends_here() {
            return Ok(());
        }
        if !self.get(BATTLE, Whole::ORDER_HOLDS) {
            self.set_order()?;
        }
        self.set(BATTLE, Whole::CURSOR, 0);
        self.set(BATTLE, Whole::PHASE, Phase::TURN);
        Ok(())
    }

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
        let order = &mut self.runtime.memory[self.game.encounter.order..];
        order.iter_mut().zip(&self.game.ranking).for_each(|(word, (.., unit))| *word = unit.word());
        self.set(BATTLE, Whole::ORDER_LENGTH, self.game.ranking.len() as i64);
        self.set(BATTLE, Whole::ORDER_HOLDS, self.game.reusable.order.is_some());
        Ok(())
    }

    /// Has a unit choose at the start of the round, and gives its move's priority.
    fn choose_early(&mut self, unit: Unit) -> Flow<f64> {
        let (used, target) = if self.has_enemy(unit) { self.choose(unit)? } else { (Move::NONE, Unit::NONE) };
        self.set(unit, Unit::INTENDED_MOVE, used);
        self.set(unit, Unit::INTENDED_TARGET, target);
        Ok(if used == Move::NONE { 0.0 } else { self.get(used, Move::stat(PRIORITY)) })
    }

    #[inline]
    fn next_turn(&mut self) -> Flow<()> {
        let (cursor, length) = (self.get(BATTLE, Whole::CURSOR), self.get(BATTLE, Whole::ORDER_LENGTH));
        self.set(BATTLE, Whole::CURSOR, cursor + 1);
        if cursor < length {
            let unit = Unit::from_word(self.runtime.memory[self.game.encounter.order + cursor as usize]);
            if self.is_on_field(unit) && self.get(unit, Unit::LATE_IN) != self.get(BATTLE, Whole::ROUND) {
                self.play_turn(unit)?;
                if self.get(BATTLE, Whole::PHASE) == Phase::OVER {
                    return Ok(());
                }
            }
        }
        if cursor + 1 >= length {
            self.set(BATTLE, Whole::PHASE, Phase::ROUND_END);
        }
        Ok(())
    }

    #[inline]
    fn play_turn(&mut self, unit: Unit) -> Flow<()> {
        let turn = self.add(BATTLE, Whole::TURNS, 1);
        self.log(|world| Event::Turn { turn: turn.cast_unsigned(), unit: world.name(unit) });
        let gates = EffectHook::TurnStart.bit() | EffectHook::CanAct.bit();
        if self.hooks(unit) & gates == 0 || self.may_act(unit)? {
            if self.has_enemy(unit) {
                let (used, target) = self.choice_for_turn(unit)?;
                self.act(unit, used, target)?;
            } else {
                self.log(|world| Event::Pass { unit: world.name(unit), effect: None });
            }
        }
        if !self.ends_here() && self.has_hook(unit, EffectHook::TurnEnd) && self.is_on_field(unit) {
            self.runtime.refill();
            self.trigger(unit, EffectHook::TurnEnd)?;
            self.ends_here();
        }
        Ok(())
    }

    fn may_act(&mut self, unit: Unit) -> Flow<bool> {
        self.runtime.refill();
        self.trigger(unit, EffectHook::TurnStart)?;
        let mut stopper = Effect::NONE;
        if self.is_on_field(unit) && self.has_hook(unit, EffectHook::CanAct) {
            self.each_effect(unit, EffectHook::CanAct, |world, effect, entry| {
                let allowed: bool = world.call_for(entry, [unit, Unit::NONE], [effect.word(), unit.word(), 0])?;
                stopper = if allowed { Effect::NONE } else { effect };
                Ok(allowed)
            })?;
        }
        if stopper != Effect::NONE {
            self.log(|world| Event::Pass { unit: world.name(unit), effect: Some(world.effect_name(stopper)) });
        }
        Ok(stopper == Effect::NONE && self.is_on_field(unit))
    }

    #[inline]
    fn act(&mut self, unit: Unit, used: Move, target: Unit) -> Flow<()> {
        self.runtime.refill();
        let Some(on_use) = self.game.rules.move_scripts[used.index()] else {
            return self.strike(unit, target, used).map(drop);
        };
        self.log(|world| Event::Use {
            unit: world.name(unit),
            r#move: world.move_name(used),
            target: world.name(target),
        });
        let args = [unit.word(), target.word(), used.word()];
        self.acting(Actor { unit, effect: Effect::NONE, used }, |world| world.call_for(on_use, [unit, target], args))
    }

    #[inline]
    fn end_round(&mut self) -> Flow<()> {
        self.tick_effects()?;
        if self.get(BATTLE, Whole::TIMED_EFFECTS) > 0 {
            self.count_down()?;
        }
        if self.ends_here() {
            return Ok(());
        }
        match self.get(BATTLE, Whole::ROUND) >= self.game.encounter.max_rounds {
            true => self.end(),
            false => self.set(BATTLE, Whole::PHASE, Phase::ROUND_START),
        }
        Ok(())
    }

    /// Ends the battle if at most one team is left.
    #[inline]
    pub(super) fn ends_here(&mut self) -> bool {
        let is_decided = self.get(BATTLE, Whole::TEAMS_LEFT) <= 1;
        if is_decided {
            self.end();
        }
        is_decided
    }

    #[inline]
    fn end(&mut self) {
        self.set(BATTLE, Whole::PHASE, Phase::OVER);
        self.log(|world| {
            let (outcome, winner) = world.outcome();
            Event::End {
                outcome,
                winner: winner.map(|team| world.game.encounter.sides[team].name.clone()),
                rounds: world.get(BATTLE, Whole::ROUND).cast_unsigned(),
                turns: world.get(BATTLE, Whole::TURNS).cast_unsigned(),
            }
        });
    }

    /// How a battle that is over ended, and the place of the team that won.
    #[inline]
    pub(super) fn outcome(&self) -> (Outcome, Option<usize>) {
        match self.get(BATTLE, Whole::TEAMS_LEFT) {
            0 => (Outcome::Draw, None),
            1 => (
                Outcome::Win,
                self.game.encounter.sides.iter().position(|side| self.get(side.record, Team::LIVING) > 0),
            ),
            _ => (Outcome::Timeout, None),
        }
    }
}
