//! One trial with its log, played a step at a time. Replays, `play` and games all go through this.
//!
//! A step stops where it needs a choice. Given one, it is played again from its start with the
//! same dice, so the turn loop never has to pause in the middle of a turn.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::encounter::Encounter;
use super::event::{Event, Outcome};
use super::fight::World;
use super::player::{Choice, Player};
use super::runner::State;
use super::state::{Phase, Unit};
use super::view::{Effect, Prompt, UnitView};
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::script::{Flow, Word};

/// The end of a step, in the game's own terms. Later ones compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position {
    round: u64,
    turns: u64,
    /// For round 0, whether the set-up is.
    round_is_over: bool,
}

/// Why no step can be played.
#[derive(Clone)]
pub(crate) enum Standing {
    Choosing(Prompt),
    Over,
    Failed(Error),
}

/// All that it takes to play a step again.
struct Checkpoint {
    state: State,
    dice: Dice,
    fixed_dice_left: usize,
    choices_used: usize,
}

pub(crate) struct Stepper {
    world: World,
    position: Position,
    standing: Option<Standing>,
    /// The start of the last step that could have needed a choice.
    checkpoint: Option<Checkpoint>,
    /// How many events of an unfinished step have been given out.
    told: usize,
}

impl Stepper {
    /// The units of `teams` take their `choices` in order, and ask when those run out.
    pub fn new(encounter: &Arc<Encounter>, seed: u64, trial: u64, teams: &[usize], choices: &[Choice]) -> Self {
        let mut world = World::logging(encounter, seed, trial);
        world.game.player = (!teams.is_empty()).then(|| Player::new(encounter, teams, choices));
        Self { world, position: Position::default(), standing: None, checkpoint: None, told: 0 }
    }

    /// The end of the last step that finished.
    pub fn position(&self) -> Position {
        self.position
    }

    pub fn standing(&self) -> Option<&Standing> {
        self.standing.as_ref()
    }

    /// Plays a step or as much of it as can be, unless there is a [`Standing`], and gives the events.
    pub fn step(&mut self) -> Vec<Event> {
        if self.standing.is_some() {
            return Vec::new();
        }
        let played = self.play_step();
        let events = std::mem::take(&mut self.world.game.log);
        let told = std::mem::take(&mut self.told);
        match (played, self.world.game.player.as_mut().and_then(Player::take_asked)) {
            (Ok(()), _) => {
                self.position = self.reached();
                self.standing = (self.world.game.clock.phase == Phase::Over).then_some(Standing::Over);
            }
            (Err(_), Some(unit)) => {
                self.told = events.len();
                self.standing = Some(Standing::Choosing(self.world.prompt(unit)));
            }
            (Err(stop), None) => self.standing = Some(Standing::Failed(self.world.explain(stop))),
        }
        events.into_iter().skip(told).collect()
    }

    fn play_step(&mut self) -> Flow<()> {
        // The place in the order of a unit that has left the field is no step.
        while self.reached() == self.position {
            if self.may_ask() {
                self.checkpoint = Some(Checkpoint {
                    state: self.world.save(),
                    dice: self.world.runtime.dice.clone(),
                    fixed_dice_left: self.world.game.fixed_dice_left,
                    choices_used: self.choices().len(),
                });
            }
            self.world.step()?;
        }
        if self.world.game.clock.phase == Phase::Over { self.world.check_dice_used() } else { Ok(()) }
    }

    fn reached(&self) -> Position {
        let clock = &self.world.game.clock;
        Position {
            round: clock.round.cast_unsigned(),
            turns: clock.turns.cast_unsigned(),
            round_is_over: matches!(clock.phase, Phase::RoundStart | Phase::Over),
        }
    }

    /// Whether the next step may stop for a choice. Only such a step pays for a checkpoint.
    fn may_ask(&self) -> bool {
        let (world, clock) = (&self.world, &self.world.game.clock);
        match clock.phase {
            Phase::RoundStart => world.game.player.is_some() && world.game.rules.data.chooses_at_round_start,
            _ => {
                clock.cursor < clock.order_end && world.is_players(Unit::from_word(world.runtime.memory[clock.cursor]))
            }
        }
    }

    /// Answers the prompt, in place of any choices still waiting. The next step goes on from there.
    pub fn answer(&mut self, choice: Choice) {
        let (Some(Standing::Choosing(_)), Some(start), Some(player)) =
            (&self.standing, &self.checkpoint, &mut self.world.game.player)
        else {
            return;
        };
        player.rewind(&self.world.game.encounter, start.choices_used, choice);
        self.world.start_from(start.state.clock, &start.state.words, start.dice.clone());
        self.world.game.fixed_dice_left = start.fixed_dice_left;
        self.standing = None;
    }

    /// The choices that the fight has got as far as, in order.
    pub fn choices(&self) -> &[Choice] {
        self.world.game.player.as_ref().map_or(&[], Player::used)
    }

    /// Makes every unit ask from here on.
    pub fn forget_unused_choices(&mut self) {
        self.world.game.player.iter_mut().for_each(Player::forget_waiting);
    }

    /// How the battle ended, and the name of the team that won.
    pub fn outcome(&self) -> Option<(Outcome, Option<&str>)> {
        let (outcome, winner) = matches!(self.standing, Some(Standing::Over)).then(|| self.world.outcome())?;
        Some((outcome, winner.map(|team| self.world.game.encounter.sides[team].name.as_str())))
    }

    pub fn units(&self) -> Vec<UnitView> {
        self.world.unit_views()
    }

    pub fn battle_effects(&self) -> Vec<Effect> {
        self.world.effect_views(Unit::NONE)
    }
}

/// One trial, played as its events are asked for. After an error there are no more.
pub struct Replay {
    stepper: Stepper,
    ready: std::vec::IntoIter<Event>,
}

impl Replay {
    pub(crate) fn new(encounter: &Arc<Encounter>, seed: u64, trial: u64) -> Self {
        Self { stepper: Stepper::new(encounter, seed, trial, &[], &[]), ready: Vec::new().into_iter() }
    }
}

impl Iterator for Replay {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 && self.stepper.standing.is_none() {
            self.ready = self.stepper.step().into_iter();
        }
        self.ready.next().map(Ok).or_else(|| match self.stepper.standing.replace(Standing::Over) {
            Some(Standing::Failed(error)) => Some(Err(error)),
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
}

impl Encounter {
    /// Plays the first trial with a person's choices for a team.
    pub(crate) fn play(self: &Arc<Self>, seed: u64, team: usize, choices: &[Choice]) -> Played {
        let (mut stepper, mut events) = (Stepper::new(self, seed, 1, &[team], choices), Vec::new());
        loop {
            events.extend(stepper.step());
            if let Some(standing) = stepper.standing.take() {
                return Played { events, used: stepper.choices().to_vec(), standing };
            }
        }
    }
}
