//! A battle a step at a time, each with its lines of the log and the board that it leaves.

use super::{Line, Narrator};
use crate::battle::{Effect, Event, TeamView, UnitView};
use crate::diagnostic::Result;
use crate::play::{Standing, Stepper};
use crate::scenario::BattleScenario;

/// One step of a battle: its set-up, a round's start, a turn or a round's end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// In a campaign, the fight that it is in, counted from 1. A rest is in the fight that follows it.
    pub fight: Option<u64>,
    /// The round of that fight. The set-up is round 0.
    pub round: u64,
    /// If it is a turn: which, counted across the rounds of that fight.
    pub turn: Option<u64>,
    /// What happened, each with its line of the log, if it has one, as [`Lab::explain`](crate::lab::Lab::explain) words it.
    pub events: Vec<(Event, Option<String>)>,
    /// Every unit, after it.
    pub units: Vec<UnitView>,
    /// Every team, after it.
    pub teams: Vec<TeamView>,
    /// The effects on the whole battle, after it.
    pub battle_effects: Vec<Effect>,
}

impl Scene {
    fn follow(&mut self, event: &Event) {
        match *event {
            Event::FightStart { fight, .. } => (self.fight, self.round) = (Some(fight), 0),
            Event::Rest { after } => (self.fight, self.round) = (Some(after + 1), 0),
            Event::Round { round } => self.round = round,
            Event::Turn { turn, .. } => self.turn = Some(turn),
            _ => {}
        }
    }
}

impl BattleScenario {
    /// Plays one trial, counted from 1, as its scenes are asked for. After an error there are no more.
    pub fn scenes(&self, trial: u64) -> impl Iterator<Item = Result<Scene>> + use<> {
        let mut stepper = Stepper::new(&self.prepared, self.seed(), trial, &[], &[]);
        let (mut narrator, mut scene, mut has_ended) = (Narrator::default(), Scene::default(), false);
        narrator.spells_out_hp = true;
        std::iter::from_fn(move || {
            if let Some(standing) = stepper.standing() {
                let Standing::Failed(error) = standing else { return None };
                return (!std::mem::replace(&mut has_ended, true)).then(|| Err(error.clone()));
            }
            (scene.turn, scene.events) = (None, Vec::new());
            for event in stepper.step() {
                let line = narrator.tell(&event).iter().map(Line::words).find(|words| !words.is_empty());
                scene.follow(&event);
                scene.events.push((event, line));
            }
            // A step that failed has left the board half changed.
            if !matches!(stepper.standing(), Some(Standing::Failed(_))) {
                (scene.units, scene.teams) = (stepper.units(), stepper.teams());
                scene.battle_effects = stepper.battle_effects();
            }
            Some(Ok(scene.clone()))
        })
    }
}
