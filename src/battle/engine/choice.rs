//! How a unit comes by its move and its target.
//!
//! A formula that rolls no dice, changes nothing and reads only what seldom changes gives the
//! same result until that does change. Its result is kept until then.

use super::live::{LiveBattle, reads};
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::battle::rules::hooks::Formula;
use crate::script::{Flow, Footprint, Stop, Word};

impl LiveBattle {
    #[inline(never)]
    pub(crate) fn choice_for_turn(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        let choice = match self.get(unit, Unit::INTENDED_MOVE) {
            Move::NONE => self.choose(unit)?,
            used => self.keep_to_intent(unit, used)?,
        };
        self.note_routine(unit);
        Ok(choice)
    }

    /// Lets the unit's next turns skip choosing, if they would only find what is already known.
    #[inline]
    fn note_routine(&mut self, unit: Unit) {
        let used = self.get(unit, Unit::KNOWN_MOVE);
        let is_known = used != Move::NONE && self.get(unit, Unit::KNOWN_TARGET_FOR) == used;
        let is_free = self.get(unit, Unit::PLAYS_LEFT) == 0 && !self.game.rules.data.chooses_at_round_start;
        self.set(unit, Unit::IS_ROUTINE, is_known && is_free && !self.has_script(used));
    }

    /// The move chosen at the start of the round, on a new target if the old one has gone.
    fn keep_to_intent(&mut self, unit: Unit, used: Move) -> Flow<(Move, Unit)> {
        let target = self.get(unit, Unit::INTENDED_TARGET);
        self.set(unit, Unit::INTENDED_MOVE, Move::NONE);
        self.set(unit, Unit::INTENDED_TARGET, Unit::NONE);
        let is_ally = self.get(target, Unit::TEAM) == self.get(unit, Unit::TEAM);
        let stands = self.is_on_field(target) || (is_ally && self.has_script(used));
        Ok((used, if stands { target } else { self.choose_target(unit, used)? }))
    }

    #[inline]
    pub(crate) fn choose(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        if self.get(unit, Unit::PLAYS_LEFT) > 0 {
            return self.play_fixed(unit);
        }
        let chosen = if self.is_players(unit) { self.players_choice(unit)? } else { None };
        let (used, target) = match chosen {
            Some(chosen) => chosen,
            None => (self.choose_move(unit)?, None),
        };
        Ok((used, target.map_or_else(|| self.choose_target(unit, used), Ok)?))
    }

    #[inline(always)]
    fn choose_move(&mut self, unit: Unit) -> Flow<Move> {
        let known = self.get(unit, Unit::KNOWN_MOVE);
        if known != Move::NONE {
            return Ok(known);
        }
        let used = self.ask(Formula::ChooseMove, unit, 0)?;
        if self.game.reusable.moves.is_some() {
            self.set(unit, Unit::KNOWN_MOVE, used);
        }
        Ok(used)
    }

    #[inline(always)]
    fn choose_target(&mut self, unit: Unit, used: Move) -> Flow<Unit> {
        if self.get(unit, Unit::KNOWN_TARGET_FOR) == used {
            return Ok(self.get(unit, Unit::KNOWN_TARGET));
        }
        let target = self.ask(Formula::ChooseTarget, unit, used.word())?;
        if !self.is_on_field(target) && !self.has_script(used) {
            return Err(self.absent_target(unit, target, "`choose_target` returned", "choose from `unit.enemies`"));
        }
        if self.game.reusable.targets.is_some() {
            if self.get(unit, Unit::KNOWN_TARGET_FOR) == Move::NONE {
                let next = std::mem::replace(&mut self.game.clock.first_aiming, unit.word());
                self.set(unit, Unit::NEXT_AIMING, Unit::from_word(next));
            }
            self.set(unit, Unit::KNOWN_TARGET, target);
            self.set(unit, Unit::KNOWN_TARGET_FOR, used);
        }
        Ok(target)
    }

    /// A move with a script may be aimed at a reserve or a fainted unit.
    pub(crate) fn has_script(&self, used: Move) -> bool {
        self.game.rules.move_scripts[used.index()].is_some()
    }

    #[cold]
    fn absent_target(&mut self, unit: Unit, target: Unit, chooser: &str, help: &str) -> Stop {
        let state = if self.is_alive(target) { "is in reserve" } else { "has fainted" };
        self.runtime.fail_with(format!("{chooser} {}, who {state} and cannot be attacked", self.name(target)), help);
        self.failed_in(Formula::ChooseTarget.entry(), [unit, target])
    }

    /// The next of the choices that the scenario fixes for the unit.
    #[cold]
    fn play_fixed(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        let prepared = std::sync::Arc::clone(&self.game.prepared);
        let plays = &prepared.specs[unit.index()].1.plays;
        let play = &plays[plays.len() - 1 - self.add(unit, Unit::PLAYS_LEFT, -1) as usize];
        let used = self.move_of(unit, play.slot);
        let Some((name, index)) =
            play.target.as_ref().and_then(|name| Some((name, prepared.specs.place(&name.value)?)))
        else {
            return Ok((used, self.choose_target(unit, used)?));
        };
        let target = self.unit(index);
        if !self.is_on_field(target) && !self.has_script(used) {
            self.game.scenario_fault = Some(name.span.clone());
            return Err(self.absent_target(
                unit,
                target,
                "this play aims at",
                "the fight has gone another way: change the play or the dice",
            ));
        }
        Ok((used, target))
    }

    pub(crate) fn move_of(&self, unit: Unit, slot: usize) -> Move {
        Move::from_word(self.runtime.memory[self.get(unit, Unit::MOVES) as u32 as usize + slot])
    }

    /// Drops the kept results of the formulas that read what has `changed`.
    #[inline]
    pub(crate) fn forget_results(&mut self, changed: Footprint) {
        let reusable = self.game.reusable;
        let is_stale = |footprint: Option<Footprint>| footprint.is_some_and(|footprint| footprint.overlaps(changed));
        if is_stale(reusable.order) {
            self.game.clock.order_holds = false;
        }
        let words = &mut self.runtime.memory[..];
        if is_stale(reusable.moves) {
            for &unit in &self.game.units {
                Unit::IS_ROUTINE.set(words, unit, false);
                Unit::KNOWN_MOVE.set(words, unit, Move::NONE);
            }
        }
        // A target has to be on the field, whatever its formula reads.
        if is_stale(reusable.targets.map(|own| own.with(reads::ROSTER))) {
            let mut unit = Unit::from_word(std::mem::take(&mut self.game.clock.first_aiming));
            while unit != Unit::NONE {
                Unit::IS_ROUTINE.set(words, unit, false);
                Unit::KNOWN_TARGET_FOR.set(words, unit, Move::NONE);
                unit = Unit::NEXT_AIMING.get(words, unit);
            }
        }
    }

    /// Works out ahead the choices that can be kept. Any error is left for the battle to meet.
    pub(crate) fn choose_ahead(&mut self) {
        for unit in self.game.units.clone() {
            if self.game.reusable.moves.is_none() || !self.is_on_field(unit) || !self.has_enemy(unit) {
                continue;
            }
            let chosen = self.choose_move(unit).and_then(|used| match self.game.reusable.targets {
                Some(_) => self.choose_target(unit, used).map(drop),
                None => Ok(()),
            });
            if let Err(stop) = chosen {
                self.error(stop);
                self.game.involved.clear();
            }
            self.note_routine(unit);
        }
    }
}
