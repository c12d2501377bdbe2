//! How a unit comes by its move and its target.
//!
//! A formula that rolls no dice, changes nothing and reads only what seldom changes gives the
//! same result until that does change. Its result is kept until then.

use super::event::Event;
use super::legal::Aimer;
use super::live::LiveBattle;
use super::players::Chooser;
use super::state::{Status, reads};
use crate::battle::rules::data::Aim;
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::battle::rules::hooks::Formula;
use crate::script::{Flow, Footprint, Stop, Word};

const NO_CHOICE: (Move, Unit) = (Move::NONE, Unit::NONE);

impl LiveBattle {
    /// Gives no move if the unit does nothing.
    #[inline(always)]
    pub(super) fn choice_for_turn(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        let (used, target) = match self.get(unit, Unit::INTENDED_MOVE) {
            Move::NONE => self.choose(unit)?,
            used => self.keep_to_intent(unit, used)?,
        };
        if used == Move::NONE {
            self.log(|live| Event::Pass { unit: live.name(unit), effect: None, has_no_move: live.has_enemy(unit) });
            return Ok(NO_CHOICE);
        }
        self.note_routine(unit);
        // A formula that chooses may also hurt.
        if !self.is_on_field(unit) {
            return Ok(NO_CHOICE);
        }
        if self.game.rules.data.reads_last_move {
            self.set(unit, Unit::LAST_MOVE, used);
        }
        Ok((used, target))
    }

    /// Lets the unit's next turns skip choosing, if they would only find what is already known.
    #[inline(always)]
    fn note_routine(&mut self, unit: Unit) {
        let used = self.get(unit, Unit::KNOWN_MOVE);
        let is_known = used != Move::NONE && self.get(unit, Unit::KNOWN_TARGET_FOR) == used;
        let is_free = self.get(unit, Unit::PLAYS_LEFT) == 0
            && !self.game.rules.data.chooses_at_round_start
            && self.game.computers.is_none();
        self.set(
            unit,
            Unit::IS_ROUTINE,
            is_known && is_free && self.is_plain_strike(used) && !self.game.rules.data.reads_last_move,
        );
    }

    /// The move chosen at the start of the round, on a new target if the old one has gone, unless
    /// it can no longer be used.
    fn keep_to_intent(&mut self, unit: Unit, used: Move) -> Flow<(Move, Unit)> {
        self.begin_action();
        let (target, is_usable) = (self.get(unit, Unit::INTENDED_TARGET), self.is_usable(unit, used)?);
        if is_usable || self.game.rules.data.format >= 2 {
            self.set(unit, Unit::INTENDED_MOVE, Move::NONE);
            self.set(unit, Unit::INTENDED_TARGET, Unit::NONE);
        }
        if !is_usable {
            return Ok(NO_CHOICE);
        }
        let is_ally = self.get(target, Unit::TEAM) == self.get(unit, Unit::TEAM);
        let stands = (self.is_on_field(target) || is_ally || self.move_data(used).aim.is_some())
            && self.may_aim(unit, used, target, Aimer::Formula)?;
        Ok((used, if stands { target } else { self.choose_target(unit, used)? }))
    }

    /// Gives no move if the unit has none that it can use.
    #[inline(always)]
    pub(super) fn choose(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        let is_restricted = self.game.prepared.in_play.restricts_moves;
        let has_computers = self.game.computers.is_some();
        if !(if is_restricted || has_computers {
            self.first_usable_move(unit)?.is_some()
        } else {
            self.has_enemy(unit)
        }) {
            return Ok(NO_CHOICE);
        }
        if has_computers {
            self.approach(Chooser::Unit(self.place(unit)));
        }
        if self.get(unit, Unit::PLAYS_LEFT) > 0 {
            return self.play_fixed(unit);
        }
        if (has_computers || self.is_players(unit))
            && let Some(chosen) = self.players_move(unit)?
        {
            return Ok(chosen);
        }
        self.choose_by_formulas(unit)
    }

    #[inline(always)]
    pub(super) fn choose_by_formulas(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        let mut used = self.choose_move(unit)?;
        if self.is_forbidden(unit, used) {
            let Some(first) = self.first_usable_move(unit)? else { return Ok(NO_CHOICE) };
            used = first;
        } else if self.game.prepared.in_play.restricts_moves && !self.vet_move(unit, used)? {
            return Ok(NO_CHOICE);
        }
        Ok((used, self.choose_target(unit, used)?))
    }

    /// Has the formulas aim a move that something else has chosen.
    #[cold]
    pub(super) fn aim(&mut self, unit: Unit, used: Move) -> Flow<Unit> {
        self.choose_target(unit, used)
    }

    #[inline(never)]
    fn first_usable_move(&mut self, unit: Unit) -> Flow<Option<Move>> {
        self.begin_action();
        Ok(self.usable_moves(unit, 1)?.items(&self.runtime.memory).next())
    }

    /// Refuses what `choose_move` returned if that is forbidden, and gives whether it has a target.
    #[inline(never)]
    fn vet_move(&mut self, unit: Unit, used: Move) -> Flow<bool> {
        if !self.game.rules.is_defined(Formula::ChooseMove) {
            return Ok(true);
        }
        if self.is_allowed(unit, used)? {
            return self.has_target(unit, used);
        }
        let message = format!("`choose_move` returned {}, which `can_use` forbids", self.move_name(used));
        self.runtime.fail_with(message, "choose from `unit.usable_moves`");
        Err(self.failed_in(Formula::ChooseMove.entry(), [unit, Unit::NONE]))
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
        let is_restricted = self.game.prepared.in_play.restricts_moves;
        if is_restricted && self.move_data(used).aim == Some(Aim::User) && !self.game.rules.is_defined(Formula::Targets)
        {
            return Ok(unit);
        }
        let target = match self.game.aims_at_front.then(|| self.first_enemy(unit)).flatten() {
            Some(first) => first,
            None => self.ask(Formula::ChooseTarget, unit, used.word())?,
        };
        let is_legal = match is_restricted {
            true => {
                !self.game.rules.is_defined(Formula::ChooseTarget)
                    || self.may_aim(unit, used, target, Aimer::Formula)?
            }
            false => self.is_on_field(target) || self.has_script(used),
        };
        // A formula of format 1 knows nothing of what is legal now.
        if !is_legal && is_restricted && self.game.rules.format_of(Formula::ChooseTarget) < 2 {
            let first = self.legal_targets(unit, used)?.items(&self.runtime.memory).next();
            if let Some(first) = first {
                return Ok(first);
            }
        }
        if !is_legal {
            let help = if is_restricted { "choose from `targets(unit, move)`" } else { "choose from `unit.enemies`" };
            return Err(self.bad_target([unit, target], used, "`choose_target` returned", help));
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

    #[cold]
    fn bad_target(&mut self, [unit, target]: [Unit; 2], used: Move, chooser: &str, help: &str) -> Stop {
        let why = match self.get(target, Unit::STATUS) {
            _ if self.is_on_field(target) || self.has_script(used) || self.move_data(used).aim.is_some() => {
                format!("is not among the targets of {}", self.move_name(used))
            }
            Status::RESERVE => "is in reserve and cannot be attacked".to_owned(),
            _ => "has fainted and cannot be attacked".to_owned(),
        };
        self.runtime.fail_with(format!("{chooser} {}, who {why}", self.name(target)), help);
        self.failed_in(Formula::ChooseTarget.entry(), [unit, target])
    }

    /// The next of the choices that the scenario fixes for the unit.
    #[cold]
    fn play_fixed(&mut self, unit: Unit) -> Flow<(Move, Unit)> {
        const HELP: &str = "the fight has gone another way: change the play or the dice";
        let prepared = std::sync::Arc::clone(&self.game.prepared);
        let plays = prepared.plays(unit, self.get(unit, Unit::TEAM), self.get(unit, Unit::NAME).cast_unsigned());
        let play = &plays[plays.len() - 1 - self.add(unit, Unit::PLAYS_LEFT, -1) as usize];
        let own = self.own_moves(unit).find(|own| own.index() == play.used.value.0);
        let used = match own {
            Some(used) if self.is_forbidden(unit, used) => {
                let Some(first) = self.first_usable_move(unit)? else { return Ok(NO_CHOICE) };
                return Ok((first, self.aim(unit, first)?));
            }
            Some(used) if self.is_usable(unit, used)? => used,
            _ => {
                let (name, used) = (self.name(unit), &prepared.rules.data.moves[play.used.value.0].0.value);
                self.game.scenario_fault = Some(play.used.span.clone());
                return Err(self.runtime.fail_with(format!("{name} cannot use {used} now"), HELP));
            }
        };
        let Some(name) = &play.target else { return Ok((used, self.choose_target(unit, used)?)) };
        let stop = match self.unit_named(&name.value) {
            Some(target) if self.may_aim(unit, used, target, Aimer::Person)? => return Ok((used, target)),
            Some(target) => self.bad_target([unit, target], used, "this play aims at", HELP),
            None if self.is_campaign() => self.runtime.fail_with(format!("{} is not in this fight", name.value), HELP),
            None => self.runtime.fail_with(format!("{} has not been summoned", name.value), HELP),
        };
        self.game.scenario_fault = Some(name.span.clone());
        Err(stop)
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
