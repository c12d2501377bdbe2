//! A whole trial as its events, with or without choices made for one team.

use std::sync::Arc;

use super::stepper::{Standing, Stepper};
use crate::battle::{Choice, Event, PreparedBattle};
use crate::diagnostic::Result;
use crate::scenario::BattleScenario;

/// One trial, played as its events are asked for. After an error there are no more.
pub struct Replay {
    stepper: Stepper,
    ready: std::vec::IntoIter<Event>,
    has_failed: bool,
}

impl BattleScenario {
    /// Plays one trial, counted from 1. It is the same battle as that trial of a simulation.
    pub fn replay(&self, trial: u64) -> Replay {
        let stepper = Stepper::new(&self.prepared, self.seed(), trial, &[], &[]);
        Replay { stepper, ready: Vec::new().into_iter(), has_failed: false }
    }
}

impl Iterator for Replay {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 && self.stepper.standing().is_none() {
            self.ready = self.stepper.step().into_iter();
        }
        self.ready.next().map(Ok).or_else(|| match self.stepper.standing() {
            Some(Standing::Failed(error)) if !std::mem::replace(&mut self.has_failed, true) => Some(Err(error.clone())),
            _ => None,
        })
    }
}

/// A battle as far as some choices take it.
pub(crate) struct Played {
    pub events: Vec<Event>,
    /// The choices that the fight got as far as, in order.
    pub used: Vec<Choice>,
    pub standing: Standing,
    stepper: Stepper,
}

impl Played {
    pub fn hint(&self) -> Result<Option<Choice>> {
        self.stepper.hint()
    }

    /// Goes on with one more choice, without playing the earlier ones again.
    pub fn add(&mut self, choice: Choice) {
        self.stepper.answer(choice);
        self.standing = play_on(&mut self.stepper, &mut self.events);
        self.used = self.stepper.choices().to_vec();
    }
}

fn play_on(stepper: &mut Stepper, events: &mut Vec<Event>) -> Standing {
    loop {
        events.extend(stepper.step());
        if let Some(standing) = stepper.standing() {
            return standing.clone();
        }
    }
}

impl PreparedBattle {
    /// Plays the first trial with a person's choices for a team.
    pub(crate) fn play(self: &Arc<Self>, seed: u64, team: usize, choices: &[Choice]) -> Played {
        let (mut stepper, mut events) = (Stepper::new(self, seed, 1, &[team], choices), Vec::new());
        if self.rules.data.format >= 2 {
            stepper.ask_for_replacements();
        }
        let standing = play_on(&mut stepper, &mut events);
        Played { events, used: stepper.choices().to_vec(), standing, stepper }
    }
}
