//! A battle in which a person chooses for one team.
//!
//! The battle is played afresh from the choices so far, and stops where it needs another. So a
//! game in progress is only a list of choices, which can be undone, saved, or tried on new rules.

use std::sync::Arc;

use super::encounter::Encounter;
use super::event::Event;
use super::fight::World;
use super::state::{Effect, Move, Record, Status, Unit};
use crate::diagnostic::Error;
use crate::script::{Flow, Stop};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub unit: String,
    pub used: String,
    /// With none, `choose_target` picks.
    pub target: Option<String>,
}

pub(super) struct Player {
    team: usize,
    /// Those still to be used, and those that have been.
    waiting: Vec<Choice>,
    used: Vec<Choice>,
    /// The unit that the battle has stopped for.
    asked: Unit,
}

pub(crate) struct UnitView {
    pub name: String,
    pub team: usize,
    pub hp: f64,
    pub max_hp: f64,
    pub is_on_field: bool,
    pub effects: Vec<String>,
}

pub(crate) struct MoveView {
    pub name: String,
    pub kind: String,
    /// Whether it may be aimed at a unit that is off the field.
    pub has_script: bool,
}

/// What the player sees when a unit has to choose.
pub(crate) struct Prompt {
    pub unit: String,
    pub moves: Vec<MoveView>,
    pub units: Vec<UnitView>,
    pub battle_effects: Vec<String>,
}

pub(crate) enum Standing {
    Choosing(Prompt),
    Over,
    Failed(Error),
}

pub(crate) struct Played {
    pub events: Vec<Event>,
    /// The choices that the fight got as far as, in order.
    pub used: Vec<Choice>,
    pub standing: Standing,
}

impl Encounter {
    /// Plays the first trial with a person's choices for a team. Each unit takes its own in order.
    pub(crate) fn play(self: &Arc<Self>, seed: u64, team: usize, choices: &[Choice]) -> Played {
        let mut world = World::logging(self, seed, 1);
        world.game.player = Some(Player { team, waiting: choices.to_vec(), used: Vec::new(), asked: Unit::NONE });
        let result = world.play_out();
        let (used, asked) =
            world.game.player.take().map_or((Vec::new(), Unit::NONE), |player| (player.used, player.asked));
        let standing = match result {
            Ok(()) => Standing::Over,
            Err(_) if asked != Unit::NONE => Standing::Choosing(world.prompt(asked)),
            Err(stop) => Standing::Failed(world.explain(stop)),
        };
        Played { events: world.game.log, used, standing }
    }
}

impl World {
    #[inline]
    pub(super) fn is_players(&self, unit: Unit) -> bool {
        self.game.player.as_ref().is_some_and(|player| player.team == self.get(unit, Unit::TEAM).index())
    }

    fn own_moves(&self, unit: Unit) -> impl Iterator<Item = Move> {
        (0..self.game.encounter.sheets[unit.index()].1.moves.len()).map(move |slot| self.move_of(unit, slot))
    }

    /// The unit's next choice. Stops the battle if there is none, or it can no longer be made.
    #[cold]
    pub(super) fn players_choice(&mut self, unit: Unit) -> Flow<(Move, Option<Unit>)> {
        let name = self.name(unit);
        let next = self
            .game
            .player
            .iter()
            .flat_map(|player| player.waiting.iter().enumerate())
            .find(|(_, choice)| choice.unit == name);
        let found = next.and_then(|(place, choice)| {
            let used = self.own_moves(unit).find(|&own| self.move_name(own) == choice.used)?;
            let Some(target) = &choice.target else { return Some((place, used, None)) };
            let target = self.unit(self.game.encounter.sheets.place(target)?);
            (self.is_on_field(target) || self.has_script(used)).then_some((place, used, Some(target)))
        });
        let player = self.game.player.as_mut().ok_or(Stop)?;
        let Some((place, used, target)) = found else {
            player.asked = unit;
            return Err(Stop);
        };
        player.used.push(player.waiting.remove(place));
        Ok((used, target))
    }

    fn effects_in_words(&self, holder: Unit) -> Vec<String> {
        let describe = |effect: Effect| {
            let (stacks, rounds) = (self.get(effect, Effect::STACKS), self.get(effect, Effect::ROUNDS_LEFT));
            let stacks = if stacks > 1 { format!(" ×{stacks}") } else { String::new() };
            let rounds = if rounds == Effect::FOREVER { String::new() } else { format!(" ({rounds} left)") };
            format!("{}{stacks}{rounds}", self.effect_name(effect))
        };
        self.effects_on(holder).map(describe).collect()
    }

    fn prompt(&self, asked: Unit) -> Prompt {
        let kind = |used: Move| self.game.rules.data.chart[self.get(used, Move::ATTACK_TYPE).0].0.value.clone();
        let view = |&unit: &Unit| UnitView {
            name: self.name(unit),
            team: self.get(unit, Unit::TEAM).index(),
            hp: self.hp(unit),
            max_hp: self.get(unit, Unit::MAX_HP),
            is_on_field: self.get(unit, Unit::STATUS) == Status::FIELD,
            effects: self.effects_in_words(unit),
        };
        Prompt {
            unit: self.name(asked),
            moves: self
                .own_moves(asked)
                .map(|used| MoveView {
                    name: self.move_name(used),
                    kind: kind(used),
                    has_script: self.has_script(used),
                })
                .collect(),
            units: self.game.units.iter().map(view).collect(),
            battle_effects: self.effects_in_words(Unit::NONE),
        }
    }
}
