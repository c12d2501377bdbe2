//! The turn loop: the one path that every battle takes, a step at a time.

use super::event::{Event, Outcome};
use super::live::{Actor, LiveBattle};
use super::state::Phase;
use crate::battle::rules::data::{PLAIN_ATTACK, Replace};
use crate::battle::rules::handles::{Effect, Move, Record, Team, Unit};
use crate::battle::rules::hooks::{COUNTS_TURNS, EffectHook, Formula};
use crate::script::{EntryId, Flow, Word};

impl LiveBattle {
    /// Plays to the end or, if it `PAUSES`, one step: the set-up, a round's start, a turn or a
    /// round's end. Gives whether there may be more.
    ///
    /// If `last_round` is short of [`Self::last_round`], the battle is left in that round's end.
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
                Phase::Rest => self.rest_and_go_on()?,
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
        self.count_and_log(
            |live| live.count_hp(live.game.clock.round - 1, false),
            |live| Event::Round { round: live.round_of_fight().cast_unsigned() },
        );
        if self.game.clock.has_vacancy || self.game.prepared.in_play.has_hook(EffectHook::RoundStart) {
            self.send_in_reserves()?;
            self.trigger_for_all(EffectHook::RoundStart)?;
            if self.ends_here()? || self.ends_after_replacing(Replace::AtOnce)? {
                return Ok(());
            }
        }
        if !self.game.clock.order_holds {
            self.set_order()?;
        }
        self.game.clock.cursor = self.game.clock.order;
        self.game.clock.phase = Phase::Turn;
        Ok(())
    }

    #[inline(always)]
    fn next_turn(&mut self) -> Flow<()> {
        let unit = if self.game.asks_next_actor { self.ask_next_actor()? } else { self.next_in_order() };
        if !self.is_on_field(unit) {
            return Ok(());
        }
        self.game.clock.turns += 1;
        self.count_and_log(
            move |live| live.count_turn(unit),
            move |live| Event::Turn { turn: live.turn_of_fight().cast_unsigned(), unit: live.name(unit) },
        );
        let gates = EffectHook::TurnStart.bit() | EffectHook::CanAct.bit();
        if self.hooks(unit) & gates == 0 || self.may_act(unit)? {
            self.act(unit)?;
        }
        if self.game.clock.has_news || self.hooks(unit) & (EffectHook::TurnEnd.bit() | COUNTS_TURNS) != 0 {
            self.end_turn(unit)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn end_turn(&mut self, unit: Unit) -> Flow<()> {
        if self.ends_here()? {
            return Ok(());
        }
        self.trigger_on_field(unit, EffectHook::TurnEnd)?;
        if self.hooks(unit) & COUNTS_TURNS != 0 {
            self.count_down_turn(unit)?;
        }
        if !self.ends_here()? {
            self.ends_after_replacing(Replace::AtOnce)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn may_act(&mut self, unit: Unit) -> Flow<bool> {
        self.begin_action();
        self.trigger(unit, EffectHook::TurnStart)?;
        self.settle_faints()?;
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
            self.log(|live| Event::Pass {
                unit: live.name(unit),
                effect: Some(live.effect_name(stopper)),
                has_no_move: false,
            });
        }
        Ok(stopper == Effect::NONE && self.is_on_field(unit))
    }

    #[inline(always)]
    fn act(&mut self, unit: Unit) -> Flow<()> {
        let (used, target) = if self.get(unit, Unit::IS_ROUTINE) {
            (self.get(unit, Unit::KNOWN_MOVE), self.get(unit, Unit::KNOWN_TARGET))
        } else {
            let (used, target) = self.choice_for_turn(unit)?;
            if used == Move::NONE {
                return Ok(());
            }
            if !self.is_plain_strike(used) || !self.is_on_field(target) {
                return self.use_move(unit, used, target);
            }
            (used, target)
        };
        self.begin_action();
        self.strike(unit, target, used).map(drop)
    }

    #[inline(never)]
    fn use_move(&mut self, unit: Unit, used: Move, target: Unit) -> Flow<()> {
        self.begin_action();
        if self.game.is_observed {
            self.report_use(unit, used, target);
        }
        let formula = self.game.rules.is_defined(Formula::UseMove).then_some(Formula::UseMove.entry());
        let entry = formula.or(self.game.rules.move_scripts[used.index()]);
        entry.map_or(Ok(()), |entry| self.call_as_move(entry, unit, target, used))
    }

    #[cold]
    fn report_use(&mut self, unit: Unit, used: Move, target: Unit) {
        self.count_use(unit, used);
        if self.game.keeps_log && (self.has_script(used) || self.move_name(used) != PLAIN_ATTACK) {
            self.log(|live| Event::Use {
                unit: live.name(unit),
                r#move: live.move_name(used),
                target: live.name(target),
            });
        }
    }

    /// What `use_move` does by default.
    pub(crate) fn run_move(&mut self, unit: Unit, target: Unit, used: Move) -> Flow<()> {
        self.after_setup("use_move")?;
        match self.game.rules.move_scripts[used.index()] {
            Some(on_use) => self.nested(|live| live.call_as_move(on_use, unit, target, used)),
            None => self.scripted_strike(unit, target, used).map(drop),
        }
    }

    fn call_as_move(&mut self, entry: EntryId, unit: Unit, target: Unit, used: Move) -> Flow<()> {
        let (args, outer) =
            ([unit.word(), target.word(), used.word()], std::mem::replace(&mut self.game.move_in_use, used));
        self.acting(Actor { unit, effect: Effect::NONE }, |live| live.call_for::<()>(entry, [unit, target], args))?;
        self.game.move_in_use = outer;
        Ok(())
    }

    #[inline(always)]
    fn end_round(&mut self, last_round: i64) -> Flow<()> {
        self.game.clock.phase = Phase::RoundEnd;
        if self.game.rules.is_defined(Formula::RoundEnd) {
            self.ask::<()>(Formula::RoundEnd, Unit::NONE, 0)?;
        } else {
            self.tick_effects()?;
        }
        if self.game.clock.timed_effects > 0 {
            self.count_down()?;
        }
        if self.ends_here()? || self.ends_after_replacing(Replace::RoundEnd)? {
            return Ok(());
        }
        if self.game.clock.round < last_round {
            self.game.clock.phase = Phase::RoundStart;
        } else if self.game.clock.round >= self.last_round() {
            self.end();
        }
        Ok(())
    }

    /// Fills empty places, if the rules do so at this `moment` or sooner. Gives whether that ended the battle.
    #[inline(always)]
    fn ends_after_replacing(&mut self, moment: Replace) -> Flow<bool> {
        if !self.game.clock.has_vacancy || ![Replace::AtOnce, moment].contains(&self.game.rules.data.replace) {
            return Ok(false);
        }
        self.send_in_reserves()?;
        self.ends_here()
    }

    /// Lets the units at 0 HP leave, and ends the battle if that or anything else has decided it.
    #[inline(always)]
    pub(crate) fn ends_here(&mut self) -> Flow<bool> {
        if self.game.clock.has_news { self.take_stock() } else { Ok(false) }
    }

    #[inline(never)]
    fn take_stock(&mut self) -> Flow<bool> {
        self.settle_faints()?;
        self.game.clock.has_news = false;
        if self.is_decided() {
            self.end();
        }
        Ok(self.is_decided())
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.game.clock.teams_left <= 1 || self.game.clock.winner.is_some()
    }

    /// `battle.win(team)`. The first call stands.
    pub(crate) fn declare_winner(&mut self, team: Team) {
        self.game.clock.winner.get_or_insert(team.index() as u32);
        self.game.clock.has_news = true;
    }

    #[inline]
    fn end(&mut self) {
        self.game.clock.end();
        if self.is_campaign() && self.end_fight() {
            return;
        }
        let count = |live: &mut Self| live.count_hp(live.game.clock.round, true);
        self.count_and_log(count, |live| {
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
            _ if let Some(team) = self.game.clock.winner => (Outcome::Win, Some(team as usize)),
            0 => (Outcome::Draw, None),
            1 => {
                (Outcome::Win, self.game.prepared.sides.iter().position(|side| self.get(side.record, Team::LIVING) > 0))
            }
            _ => (Outcome::Timeout, None),
        }
    }
}
