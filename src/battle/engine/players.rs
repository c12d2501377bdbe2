//! The teams that something other than the rules chooses for.
//!
//! A step stops where it needs a choice that it was not given. With one more, it is played again
//! from its start with the same dice, so the turn loop never has to pause in the middle of a turn.

use super::live::LiveBattle;
use super::state::Phase;
use crate::battle::rules::handles::{Move, Record, Unit};
use crate::dice::Dice;
use crate::script::{Flow, Stop, Word};

/// What a unit does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Action {
    /// The place of the move among the unit's own, from 0.
    pub r#move: usize,
    /// The place of the target among the battle's units. With none, the rules pick one.
    pub target: Option<usize>,
}

impl Action {
    /// A move on a target, each by its place.
    pub fn new(r#move: usize, target: Option<usize>) -> Self {
        Self { r#move, target }
    }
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
    /// The unit that the step has stopped for.
    pub asked: Option<Unit>,
}

impl LiveBattle {
    #[inline]
    pub(crate) fn is_players(&self, unit: Unit) -> bool {
        self.game.players.as_ref().is_some_and(|players| players.asks[self.get(unit, Unit::TEAM).index()])
    }

    /// Whether the next step may stop for a choice.
    pub(crate) fn may_ask(&self) -> bool {
        let clock = &self.game.clock;
        match clock.phase {
            Phase::RoundStart => self.game.players.is_some() && self.game.rules.data.chooses_at_round_start,
            _ => clock.cursor < clock.order_end && self.is_players(Unit::from_word(self.runtime.memory[clock.cursor])),
        }
    }

    /// Those that differ by more than a target which the rules can pick.
    pub(crate) fn legal_actions(&self, unit: Unit) -> impl Iterator<Item = Action> {
        self.own_moves(unit).enumerate().map(|(slot, _)| Action::new(slot, None))
    }

    pub(crate) fn own_moves(&self, unit: Unit) -> impl Iterator<Item = Move> {
        (0..self.game.prepared.specs[unit.index()].1.moves.len()).map(move |slot| self.move_of(unit, slot))
    }

    pub(crate) fn allows(&self, unit: Unit, action: Action) -> bool {
        let Some(used) = self.own_moves(unit).nth(action.r#move) else { return false };
        let can_be_aimed_at = |target: &Unit| self.is_on_field(*target) || self.has_script(used);
        action.target.is_none_or(|target| self.game.units.get(target).is_some_and(can_be_aimed_at))
    }

    /// The unit's move and target, unless that is left to the rules. Stops the step if it has to ask.
    #[cold]
    pub(crate) fn players_choice(&mut self, unit: Unit) -> Flow<Option<(Move, Option<Unit>)>> {
        let players = self.game.players.as_mut().ok_or(Stop)?;
        let Some(Decision { action, dice }) = players.decisions.get(players.taken).cloned() else {
            players.asked = (!players.has_left).then_some(unit);
            return if players.has_left { Ok(None) } else { Err(Stop) };
        };
        players.taken += 1;
        dice.into_iter().for_each(|dice| self.runtime.dice = dice);
        Ok(action.map(|action| (self.move_of(unit, action.r#move), action.target.map(|target| self.unit(target)))))
    }
}
