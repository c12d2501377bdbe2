//! The teams that something other than the rules chooses for.
//!
//! A step stops where it needs a choice that it was not given. With one more, it is played again
//! from its start with the same dice, so the turn loop never has to pause in the middle of a turn.

use super::legal::Aimer;
use super::live::LiveBattle;
use super::state::{Phase, Status};
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::dice::Dice;
use crate::script::{Flow, Word};

/// A choice, with everything by its place from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// A unit uses a move.
    Use {
        /// Among the unit's own.
        r#move: usize,
        /// Among the battle's units, as they are now listed. With none, the rules pick one.
        target: Option<usize>,
    },
    /// A team sends in the reserve that has this place among the battle's units.
    SendIn(usize),
}

/// Who has to choose, by their place from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Chooser {
    /// For its move.
    Unit(usize),
    /// For a replacement.
    Team(usize),
}

#[derive(Clone)]
pub(crate) struct Decision {
    /// With none, the rules choose.
    pub action: Option<Action>,
    /// The dice from here on, in place of those that were to come.
    pub dice: Option<Dice>,
}

#[derive(Clone, Default)]
pub(crate) struct Players {
    /// For each team, whether its units ask.
    pub asks: Vec<bool>,
    /// For the step in hand, in the order in which they are asked for.
    pub decisions: Vec<Decision>,
    pub taken: usize,
    /// Whether the rules choose once those run out.
    pub has_left: bool,
    pub asks_for_replacements: bool,
    /// Who the step has stopped for.
    pub asked: Option<Chooser>,
}

impl LiveBattle {
    #[inline]
    pub(crate) fn is_players(&self, unit: Unit) -> bool {
        self.game.players.as_ref().is_some_and(|players| players.asks[self.get(unit, Unit::TEAM).index()])
    }

    /// Whether the next step may stop for a choice.
    pub(crate) fn may_ask(&self) -> bool {
        let (Some(players), clock) = (&self.game.players, &self.game.clock) else { return false };
        match clock.phase {
            _ if players.asks_for_replacements || self.game.shape.asks_next_actor => true,
            Phase::RoundStart => self.game.rules.data.chooses_at_round_start,
            _ => clock.cursor < clock.order_end && self.is_players(Unit::from_word(self.runtime.memory[clock.cursor])),
        }
    }

    /// Adds all that may be chosen. A move of format 1 is left for the rules to aim.
    pub(crate) fn list_actions(&mut self, chooser: Chooser, actions: &mut Vec<Action>) -> Flow<()> {
        self.begin_action_unless_nested();
        let unit = match chooser {
            Chooser::Unit(place) => self.unit(place),
            Chooser::Team(team) => {
                let reserves = self.teammates(self.game.prepared.sides[team].record, Status::RESERVE)?;
                actions.extend(reserves.items(&self.runtime.memory).map(|unit| Action::SendIn(self.place(unit))));
                return Ok(());
            }
        };
        for slot in 0..self.get(unit, Unit::MOVES).len() {
            let (used, aimed_at) = (self.move_of(unit, slot), |target| Action::Use { r#move: slot, target });
            if !self.is_usable(unit, used)? {
                continue;
            }
            if self.move_data(used).is_format_1 {
                actions.push(aimed_at(None));
            } else {
                let targets = self.legal_targets(unit, used)?;
                actions.extend(targets.items(&self.runtime.memory).map(|target| aimed_at(Some(self.place(target)))));
            }
        }
        Ok(())
    }

    pub(crate) fn allows(&mut self, chooser: Chooser, action: Action) -> Flow<bool> {
        self.begin_action();
        match (chooser, action) {
            (Chooser::Unit(place), Action::Use { r#move: slot, target }) => {
                let unit = self.unit(place);
                let Some(used) = self.own_moves(unit).nth(slot) else { return Ok(false) };
                Ok(self.is_usable(unit, used)?
                    && match target.map(|place| self.game.units.get(place).copied()) {
                        Some(Some(target)) => self.may_aim(unit, used, target, Aimer::Person)?,
                        Some(None) => false,
                        None => true,
                    })
            }
            (Chooser::Team(team), Action::SendIn(place)) => {
                Ok(self.game.units.get(place).is_some_and(|&unit| self.is_reserve_of(unit, team)))
            }
            _ => Ok(false),
        }
    }

    /// `None` leaves the choice to the formulas. Stops the step if it has to ask.
    #[cold]
    pub(super) fn take_decision(&mut self, chooser: Chooser) -> Flow<Option<Action>> {
        let team = self.team_of(chooser);
        let is_asked = |players: &&mut Players| {
            players.asks[team] && (players.asks_for_replacements || matches!(chooser, Chooser::Unit(_)))
        };
        let Some(players) = self.game.players.as_mut().filter(is_asked) else { return self.unasked_choice(chooser) };
        let Some(decision) = players.decisions.get(players.taken).cloned() else {
            players.asked = (!players.has_left).then_some(chooser);
            // Any script that is running unwinds as it would from an error.
            return if players.has_left { self.unasked_choice(chooser) } else { Err(self.runtime.fail("")) };
        };
        players.taken += 1;
        decision.dice.iter().for_each(|dice| self.runtime.dice.clone_from(dice));
        self.note_decision(chooser, &decision);
        Ok(decision.action)
    }

    fn unasked_choice(&mut self, chooser: Chooser) -> Flow<Option<Action>> {
        if self.game.computers.is_some() { self.computers_choice(chooser) } else { Ok(None) }
    }

    #[cold]
    pub(super) fn players_move(&mut self, unit: Unit) -> Flow<Option<(Move, Unit)>> {
        let Some(Action::Use { r#move: slot, target }) = self.take_decision(Chooser::Unit(self.place(unit)))? else {
            return Ok(None);
        };
        let used = self.move_of(unit, slot);
        let target = target.map(|place| self.unit(place));
        Ok(Some((used, target.map_or_else(|| self.aim(unit, used), Ok)?)))
    }
}
