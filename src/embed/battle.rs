//! A battle that a game steps through.

use std::sync::Arc;

use crate::battle::{Choice, Effect, Event, Outcome, PreparedBattle, Prompt, TeamView, UnitView, Vacancy};
use crate::diagnostic::{Error, Result};
use crate::play::{QuietBattle, Standing, Stepper, places_of_teams};
use crate::scenario::BattleScenario;

/// What [`Player::Search`](crate::Player::Search) would choose in a player's place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// For [`Battle::choose`].
    Use {
        /// Its name.
        r#move: String,
        /// With none, the rules pick one.
        target: Option<String>,
    },
    /// For [`Battle::send_in`].
    SendIn(String),
}

/// One trial of a scenario, played a step at a time, with players choosing for some teams.
///
/// With no players, it is the same battle as that trial of a simulation.
#[derive(Clone)]
pub struct Battle {
    pub(super) stepper: Stepper,
    pub(super) prepared: Arc<PreparedBattle>,
    pub(super) seed: u64,
    pub(super) trial: u64,
    pub(super) players: Vec<String>,
}

impl Battle {
    /// A trial, counted from 1, before its first step. `players` names the teams whose units ask
    /// what to do. The rules choose for the others.
    pub fn new(scenario: &BattleScenario, trial: u64, players: &[&str]) -> Result<Self> {
        let players = players.iter().map(|&team| team.to_owned()).collect();
        Self::start(&scenario.prepared, scenario.seed(), trial, players, &[])
    }

    /// Has the players also choose whom their teams send in, in place of `choose_replacement`. The
    /// battle then stops at each [`Self::vacancy`] as it does at a prompt. Call it before the first step.
    #[must_use]
    pub fn asking_for_replacements(mut self) -> Self {
        self.stepper.ask_for_replacements();
        self
    }

    pub(super) fn start(
        prepared: &Arc<PreparedBattle>,
        seed: u64,
        trial: u64,
        players: Vec<String>,
        choices: &[Choice],
    ) -> Result<Self> {
        let stepper = Stepper::new(prepared, seed, trial, &places_of_teams(prepared, trial, &players)?, choices);
        Ok(Self { stepper, prepared: Arc::clone(prepared), seed, trial, players })
    }

    /// Plays the set-up, a round's start, a turn or a round's end, and gives its events. It stops
    /// short if a unit has to choose, and there is then a [`Self::prompt`].
    ///
    /// Fails if a prompt is waiting. A script's error ends the battle, and every later step gives it again.
    pub fn step(&mut self) -> Result<Vec<Event>> {
        if let Some(prompt) = self.prompt() {
            return Err(Error::new(format!("{} has still to choose", prompt.unit)).help("call `choose`"));
        }
        if let Some(vacancy) = self.vacancy() {
            return Err(Error::new(format!("{} has still to choose", vacancy.team)).help("call `send_in`"));
        }
        let events = self.stepper.step();
        match self.stepper.standing() {
            Some(Standing::Failed(error)) => Err(error.clone()),
            _ => Ok(events),
        }
    }

    /// The choice that the battle is waiting for.
    pub fn prompt(&self) -> Option<&Prompt> {
        match self.stepper.standing()? {
            Standing::Choosing(prompt) => Some(prompt),
            _ => None,
        }
    }

    /// Answers the prompt, and plays on with the step as [`Self::step`] does. With no `target`, the
    /// rules pick one.
    ///
    /// A choice that cannot be made is an error that changes nothing.
    pub fn choose(&mut self, r#move: &str, target: Option<&str>) -> Result<Vec<Event>> {
        let unasked = || Error::new("no unit is choosing").help("call `step` until there is a `prompt`");
        let choice = self.prompt().ok_or_else(unasked)?.choice(r#move, target)?;
        self.stepper.answer(choice);
        self.step()
    }

    /// The replacement that the battle is waiting for, if it is [`Self::asking_for_replacements`].
    pub fn vacancy(&self) -> Option<&Vacancy> {
        match self.stepper.standing()? {
            Standing::Replacing(vacancy) => Some(vacancy),
            _ => None,
        }
    }

    /// Fills the vacancy with one of its reserves, and plays on as [`Self::choose`] does.
    pub fn send_in(&mut self, reserve: &str) -> Result<Vec<Event>> {
        let unasked = || Error::new("no team is choosing").help("call `step` until there is a `vacancy`");
        let choice = self.vacancy().ok_or_else(unasked)?.choice(reserve)?;
        self.stepper.answer(choice);
        self.step()
    }

    /// Looks ahead for an answer to the prompt or the vacancy, if there is one. It changes nothing, and knows
    /// neither the dice to come nor a hidden choice.
    pub fn hint(&self) -> Result<Option<Hint>> {
        Ok(self.stepper.hint()?.map(|choice| match choice.is_replacement() {
            true => Hint::SendIn(choice.unit),
            false => Hint::Use { r#move: choice.used, target: choice.target },
        }))
    }

    /// The same battle from here on, with no log, for a computer player to look ahead in. It has
    /// the same dice to come, until [`QuietBattle::reseed`].
    pub fn quiet(&self) -> Result<QuietBattle> {
        self.stepper.quiet()
    }

    /// Once the battle has ended: how, and the team that won.
    pub fn outcome(&self) -> Option<(Outcome, Option<&str>)> {
        self.stepper.outcome()
    }

    /// Every unit, in listed order. Units have no HP until the first step has set them up.
    pub fn units(&self) -> Vec<UnitView> {
        self.stepper.units()
    }

    /// Every team, in listed order.
    pub fn teams(&self) -> Vec<TeamView> {
        self.stepper.teams()
    }

    /// The effects on the whole battle.
    pub fn effects(&self) -> Vec<Effect> {
        self.stepper.battle_effects()
    }
}
