//! One trial with its log, and choices by name. Replays, `play` and games all go through this.
//!
//! With the seed, the choices are the whole of a game in progress, which can therefore be undone,
//! saved, or tried on new rules.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::asking::{Position, players_for};
use super::quiet::QuietBattle;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::players::{Action, Chooser, Decision};
use crate::battle::engine::state::Phase;
use crate::battle::engine::trial::Checkpoint;
use crate::battle::rules::handles::{Record, Unit};
use crate::battle::{Choice, Effect, Event, Outcome, PreparedBattle, Prompt, TeamView, UnitView, Vacancy};
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::text::name_key;

/// Why no step can be played.
#[derive(Clone)]
pub(crate) enum Standing {
    Choosing(Prompt),
    Replacing(Vacancy),
    Over,
    Failed(Error),
}

impl Standing {
    pub fn is_asking(&self) -> bool {
        matches!(self, Self::Choosing(_) | Self::Replacing(_))
    }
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
    /// Who the battle has stopped for.
    asked: Option<Chooser>,
    /// The log of a step that has stopped, for when it is played again.
    unfinished: Vec<Event>,
    /// How many of its events have been given out.
    told: usize,
    /// The choices still to be used: moves by the key of their unit's name, and replacements.
    waiting: HashMap<String, VecDeque<Choice>>,
    replacements: Vec<Choice>,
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
        live.game.players = players_for(prepared, teams, false);
        let (replacements, moves): (Vec<Choice>, Vec<Choice>) =
            choices.iter().cloned().partition(Choice::is_replacement);
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        moves.into_iter().for_each(|choice| waiting.entry(name_key(&choice.unit)).or_default().push_back(choice));
        let place = Place {
            position: Position::default(),
            standing: None,
            start: Checkpoint::at_start(prepared, Dice::new(seed, trial)),
            asked: None,
            unfinished: Vec::new(),
            told: 0,
            waiting,
            replacements,
            used: Vec::new(),
        };
        Self { live, place }
    }

    /// From the next step on, the players' teams also ask whom to send in.
    pub fn ask_for_replacements(&mut self) {
        self.live.game.players.iter_mut().for_each(|players| players.asks_for_replacements = true);
    }

    pub fn asks_for_replacements(&self) -> bool {
        self.live.game.players.as_ref().is_some_and(|players| players.asks_for_replacements)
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
        let (mut events, told) = (std::mem::take(&mut self.live.game.log), std::mem::take(&mut self.place.told));
        self.place.asked = played.as_ref().ok().copied().flatten();
        let standing = match played {
            Ok(None) => {
                self.place.position = self.live.position_in_time();
                Ok((self.live.game.clock.phase == Phase::Over).then_some(Standing::Over))
            }
            Ok(Some(chooser)) => {
                (self.place.told, self.place.unfinished) = (events.len(), events.clone());
                self.question_for(chooser).map(Some)
            }
            Err(error) => Err(error),
        };
        self.place.standing = standing.unwrap_or_else(|error| Some(Standing::Failed(error)));
        events.split_off(told.min(events.len()))
    }

    fn question_for(&mut self, chooser: Chooser) -> Result<Standing> {
        match chooser {
            Chooser::Team(team) => Ok(Standing::Replacing(self.live.vacancy(team))),
            Chooser::Unit(place) => {
                let prompt = self.live.prompt(self.live.unit(place));
                prompt.map(Standing::Choosing).map_err(|stop| self.live.explain(stop))
            }
        }
    }

    /// Gives who has no choice waiting, or none that they can still make.
    fn play_with_waiting_choices(&mut self) -> Result<Option<Chooser>> {
        while let Some(chooser) = self.live.step_or_ask(&mut self.place.start)? {
            let events = self.live.game.log.len();
            if !self.next_waiting(chooser).map_or(Ok(false), |choice| self.decide(chooser, choice))? {
                // `can_use` may have said something as it was asked.
                self.live.game.log.truncate(events);
                return Ok(Some(chooser));
            }
        }
        Ok(None)
    }

    fn next_waiting(&mut self, chooser: Chooser) -> Option<Choice> {
        let (live, place) = (&self.live, &mut self.place);
        match chooser {
            Chooser::Unit(unit) => place.waiting.get_mut(&name_key(&live.name(live.unit(unit))))?.pop_front(),
            Chooser::Team(team) => {
                let is_own = |unit: Unit| live.get(unit, Unit::TEAM).index() == team;
                let first =
                    place.replacements.iter().position(|choice| live.unit_named(&choice.unit).is_some_and(is_own));
                Some(place.replacements.remove(first?))
            }
        }
    }

    /// Readies the step to be played again with one more choice, if that can be made.
    fn decide(&mut self, chooser: Chooser, choice: Choice) -> Result<bool> {
        let Some(action) = self.action(chooser, &choice) else { return Ok(false) };
        if !self.live.allows(chooser, action).map_err(|stop| self.live.explain(stop))? {
            return Ok(false);
        }
        self.place.used.push(choice);
        let decision = || Decision { action: Some(action), dice: None };
        self.live.game.players.iter_mut().for_each(|players| players.decisions.push(decision()));
        self.live.rewind(&self.place.start);
        Ok(true)
    }

    fn action(&self, chooser: Chooser, choice: &Choice) -> Option<Action> {
        let live = &self.live;
        let place_of = |name: &String| live.unit_named(name).map(|unit| live.place(unit));
        let Chooser::Unit(unit) = chooser else { return place_of(&choice.unit).map(Action::SendIn) };
        let slot = live.own_moves(live.unit(unit)).position(|own| live.move_name(own) == choice.used)?;
        let target = choice.target.as_ref().map_or(Some(None), |name| place_of(name).map(Some))?;
        Some(Action::Use { r#move: slot, target })
    }

    /// Answers what is asked, in place of any choices still waiting. The next step goes on from there.
    pub fn answer(&mut self, choice: Choice) {
        let Some(chooser) = self.place.asked else { return };
        self.live.game.log.clone_from(&self.place.unfinished);
        match self.decide(chooser, choice) {
            Ok(true) => {
                self.forget_unused_choices();
                (self.place.standing, self.place.asked) = (None, None);
            }
            Ok(false) => {}
            Err(error) => self.place.standing = Some(Standing::Failed(error)),
        }
    }

    /// The choices that the fight has got as far as, in order.
    pub fn choices(&self) -> &[Choice] {
        &self.place.used
    }

    /// Makes every unit ask from here on.
    pub fn forget_unused_choices(&mut self) {
        self.place.waiting.clear();
        self.place.replacements.clear();
    }

    /// The same battle from here on, with no log.
    pub fn quiet(&self) -> Result<QuietBattle> {
        let mut live = self.live.fork(false);
        match &self.place.standing {
            Some(Standing::Failed(error)) => Err(error.clone()),
            Some(Standing::Choosing(_) | Standing::Replacing(_)) => {
                live.rewind(&self.place.start);
                let mut quiet = QuietBattle::from_live(live);
                quiet.step().map(|()| quiet)
            }
            Some(Standing::Over) | None => Ok(QuietBattle::from_live(live)),
        }
    }

    /// What search would answer, if anyone is being asked. It changes nothing.
    pub fn hint(&self) -> Result<Option<Choice>> {
        let Some(chooser) = self.place.asked else { return Ok(None) };
        let mut live = self.live.fork(false);
        live.rewind(&self.place.start);
        live.prepare_to_advise();
        live.step_or_ask(&mut self.place.start.clone())?;
        let action = live.advice(chooser).map_err(|stop| live.explain(stop))?;
        let name = |place: usize| live.name(live.unit(place));
        Ok(match (chooser, action) {
            (Chooser::Unit(place), Action::Use { r#move: slot, target }) => {
                let used = live.move_name(live.move_of(live.unit(place), slot));
                Some(Choice { unit: name(place), used, target: target.map(name) })
            }
            (_, Action::SendIn(place)) => Some(Choice { unit: name(place), used: String::new(), target: None }),
            _ => None,
        })
    }

    /// How the battle ended, and the name of the team that won.
    pub fn outcome(&self) -> Option<(Outcome, Option<&str>)> {
        let (outcome, winner) = matches!(self.place.standing, Some(Standing::Over)).then(|| self.live.outcome())?;
        Some((outcome, winner.map(|team| self.live.game.prepared.sides[team].name.as_str())))
    }

    pub fn units(&self) -> Vec<UnitView> {
        self.live.unit_views()
    }

    pub fn teams(&self) -> Vec<TeamView> {
        self.live.team_views()
    }

    pub fn battle_effects(&self) -> Vec<Effect> {
        self.live.effect_views(Unit::NONE)
    }
}
