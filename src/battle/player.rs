//! The choices that people make for their teams.
//!
//! With the seed, they are the whole of a game in progress, which can therefore be undone, saved,
//! or tried on new rules.

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::encounter::Encounter;
use super::fight::World;
use super::state::{Move, Record, Unit};
use crate::script::{Flow, Stop};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub unit: String,
    #[serde(rename = "move")]
    pub used: String,
    /// With none, `choose_target` picks.
    pub target: Option<String>,
}

pub(super) struct Player {
    /// For each team, whether its units ask.
    controls: Vec<bool>,
    /// Those still to be used, by the place of their unit, and those that have been.
    waiting: HashMap<usize, VecDeque<Choice>>,
    used: Vec<Choice>,
    /// The unit that the battle has stopped for.
    asked: Option<Unit>,
}

impl Player {
    pub fn new(encounter: &Encounter, teams: &[usize], choices: &[Choice]) -> Self {
        let mut controls = vec![false; encounter.sides.len()];
        teams.iter().for_each(|&team| controls[team] = true);
        Self { controls, waiting: by_unit(encounter, choices), used: Vec::new(), asked: None }
    }

    pub fn used(&self) -> &[Choice] {
        &self.used
    }

    pub fn take_asked(&mut self) -> Option<Unit> {
        self.asked.take()
    }

    pub fn forget_waiting(&mut self) {
        self.waiting.clear();
    }

    /// Makes all but the first `kept` choices wait again, with `next` after them and no other.
    pub fn rewind(&mut self, encounter: &Encounter, kept: usize, next: Choice) {
        self.used.push(next);
        self.waiting = by_unit(encounter, &self.used.split_off(kept));
    }
}

fn by_unit(encounter: &Encounter, choices: &[Choice]) -> HashMap<usize, VecDeque<Choice>> {
    let mut queues = HashMap::<_, VecDeque<_>>::new();
    for choice in choices {
        if let Some(place) = encounter.sheets.place(&choice.unit) {
            queues.entry(place).or_default().push_back(choice.clone());
        }
    }
    queues
}

impl World {
    #[inline]
    pub(super) fn is_players(&self, unit: Unit) -> bool {
        self.game.player.as_ref().is_some_and(|player| player.controls[self.get(unit, Unit::TEAM).index()])
    }

    pub(super) fn own_moves(&self, unit: Unit) -> impl Iterator<Item = Move> {
        (0..self.game.encounter.sheets[unit.index()].1.moves.len()).map(move |slot| self.move_of(unit, slot))
    }

    /// The unit's next choice. Stops the battle if there is none, or it can no longer be made.
    #[cold]
    pub(super) fn players_choice(&mut self, unit: Unit) -> Flow<(Move, Option<Unit>)> {
        let next = self.game.player.as_mut().and_then(|player| player.waiting.get_mut(&unit.index())?.pop_front());
        let found = next.as_ref().and_then(|choice| {
            let used = self.own_moves(unit).find(|&own| self.move_name(own) == choice.used)?;
            let Some(target) = &choice.target else { return Some((used, None)) };
            let target = self.unit(self.game.encounter.sheets.place(target)?);
            (self.is_on_field(target) || self.has_script(used)).then_some((used, Some(target)))
        });
        let player = self.game.player.as_mut().ok_or(Stop)?;
        match found {
            Some(_) => player.used.extend(next),
            None => player.asked = Some(unit),
        }
        found.ok_or(Stop)
    }
}
