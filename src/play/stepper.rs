//! One trial with its log, and choices by name. Replays, `play` and games all go through this.
//!
//! With the seed, the choices are the whole of a game in progress, which can therefore be undone,
//! saved, or tried on new rules.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::asking::{Position, players_for};
use super::quiet::QuietBattle;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Action, Decision};
use crate::battle::engine::state::Phase;
use crate::battle::engine::trial::Checkpoint;
use crate::battle::rules::handles::{Record, Unit};
use crate::battle::{Choice, Effect, Event, Outcome, PreparedBattle, Prompt, UnitView};
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;

/// Why no step can be played.
#[derive(Clone)]
pub(crate) enum Standing {
    Choosing(Prompt),
    Over,
    Failed(Error),
}

pub(crate) struct Stepper {
    live: LiveBattle,
    place: Place,
}

/// What a stepper knows besides the battle's state.
#[derive(Clone)]
struct Place {
    position: Position,
    standing: Option<Standing>,
    /// The start of the last step that could have needed a choice.
    start: Checkpoint,
    /// The unit that the prompt is for.
    asked: Unit,
    /// How many events of an unfinished step have been given out.
    told: usize,
    /// The choices still to be used, by the place of their unit, and those that have been.
    waiting: HashMap<usize, VecDeque<Choice>>,
    used: Vec<Choice>,
}

impl Clone for Stepper {
    fn clone(&self) -> Self {
        let mut live = self.live.fork(true);
        live.game.log.clone_from(&self.live.game.log);
        Self { live, place: self.place.clone() }
    }
}

impl Stepper {
    /// The units of `teams` take their `choices` in order, and ask when those run out.
    pub fn new(prepared: &Arc<PreparedBattle>, seed: u64, trial: u64, teams: &[usize], choices: &[Choice]) -> Self {
        let mut live = LiveBattle::logging(prepared, seed, trial);
        live.game.players = players_for(prepared, teams);
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (place, choice) in choices.iter().filter_map(|choice| Some((prepared.specs.place(&choice.unit)?, choice))) {
            waiting.entry(place).or_default().push_back(choice.clone());
        }
        let (position, start) = (Position::default(), Checkpoint::at_start(prepared, Dice::new(seed, trial)));
        let place = Place { position, standing: None, start, asked: Unit::NONE, told: 0, waiting, used: Vec::new() };
        Self { live, place }
    }

    /// The end of the last step that finished.
    pub fn position(&self) -> Position {
        self.place.position
    }

    pub fn standing(&self) -> Option<&Standing> {
        self.place.standing.as_ref()
    }

    /// Plays a step or as much of it as can be, unless there is a [`Standing`], and gives the events.
    pub fn step(&mut self) -> Vec<Event> {
        if self.place.standing.is_some() {
            return Vec::new();
        }
        let played = self.play_with_waiting_choices();
        let (events, place) = (std::mem::take(&mut self.live.game.log), &mut self.place);
        let told = std::mem::take(&mut place.told);
        match played {
            Ok(None) => {
                place.position = self.live.position();
                place.standing = (self.live.game.clock.phase == Phase::Over).then_some(Standing::Over);
            }
            Ok(Some(unit)) => {
                (place.told, place.asked) = (events.len(), unit);
                place.standing = Some(Standing::Choosing(self.live.prompt(unit)));
            }
            Err(error) => place.standing = Some(Standing::Failed(error)),
        }
        events.into_iter().skip(told).collect()
    }

    /// Gives the unit that has no choice waiting, or none that it can still make.
    fn play_with_waiting_choices(&mut self) -> Result<Option<Unit>> {
        while let Some(unit) = self.live.step_or_ask(&mut self.place.start)? {
            let next = self.place.waiting.get_mut(&unit.index()).and_then(VecDeque::pop_front);
            if !next.is_some_and(|choice| self.decide(unit, choice)) {
                return Ok(Some(unit));
            }
        }
        Ok(None)
    }

    /// Readies the step to be played again with one more choice, if that can be made.
    fn decide(&mut self, unit: Unit, choice: Choice) -> bool {
        let Some(action) = self.action(unit, &choice) else { return false };
        self.place.used.push(choice);
        let decision = || Decision { action: Some(action), dice: None };
        self.live.game.players.iter_mut().for_each(|players| players.decisions.push(decision()));
        self.live.game.log.clear();
        self.live.rewind(&self.place.start);
        true
    }

    fn action(&self, unit: Unit, choice: &Choice) -> Option<Action> {
        let slot = self.live.own_moves(unit).position(|own| self.live.move_name(own) == choice.used)?;
        let target = match &choice.target {
            Some(name) => Some(self.live.game.prepared.specs.place(name)?),
            None => None,
        };
        Some(Action::new(slot, target)).filter(|&action| self.live.allows(unit, action))
    }

    /// Answers the prompt, in place of any choices still waiting. The next step goes on from there.
    pub fn answer(&mut self, choice: Choice) {
        if matches!(self.place.standing, Some(Standing::Choosing(_))) && self.decide(self.place.asked, choice) {
            self.forget_unused_choices();
            self.place.standing = None;
        }
    }

    /// The choices that the fight has got as far as, in order.
    pub fn choices(&self) -> &[Choice] {
        &self.place.used
    }

    /// Makes every unit ask from here on.
    pub fn forget_unused_choices(&mut self) {
        self.place.waiting.clear();
    }

    /// The same battle from here on, with no log.
    pub fn quiet(&self) -> Result<QuietBattle> {
        let mut live = self.live.fork(false);
        match &self.place.standing {
            Some(Standing::Failed(error)) => Err(error.clone()),
            Some(Standing::Choosing(_)) => {
                live.rewind(&self.place.start);
                let mut quiet = QuietBattle::from_live(live);
                quiet.step().map(|()| quiet)
            }
            Some(Standing::Over) | None => Ok(QuietBattle::from_live(live)),
        }
    }

    /// How the battle ended, and the name of the team that won.
    pub fn outcome(&self) -> Option<(Outcome, Option<&str>)> {
        let (outcome, winner) = matches!(self.place.standing, Some(Standing::Over)).then(|| self.live.outcome())?;
        Some((outcome, winner.map(|team| self.live.game.prepared.sides[team].name.as_str())))
    }

    pub fn units(&self) -> Vec<UnitView> {
        self.live.unit_views()
    }

    pub fn battle_effects(&self) -> Vec<Effect> {
        self.live.effect_views(Unit::NONE)
    }
}
