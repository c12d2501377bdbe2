//! Starts a trial, plays it on, and saves and restores it.

use std::sync::Arc;

use super::event::{Event, Outcome};
use super::live::LiveBattle;
use super::prepared::PreparedBattle;
use super::state::{Clock, Phase};
use crate::battle::rules::handles::Units;
use crate::diagnostic::Error;
use crate::dice::Dice;
use crate::script::{Flow, Stop};

/// How a battle ended, and the place of the team that won.
pub(crate) type Ending = (Outcome, Option<usize>);

/// A battle between two steps, without its dice.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct State {
    pub clock: Clock,
    pub words: Vec<u64>,
}

/// All that it takes to play on from between two steps.
pub(crate) struct Checkpoint {
    state: State,
    pub dice: Dice,
    fixed_dice_left: usize,
    /// How many the log had.
    pub events: usize,
}

impl Checkpoint {
    /// A trial before its set-up.
    pub fn at_start(prepared: &PreparedBattle, dice: Dice) -> Self {
        let state = State { clock: prepared.clock, words: prepared.words.clone() };
        Self { state, dice, fixed_dice_left: prepared.fixed_dice.len(), events: 0 }
    }
}

impl Clone for Checkpoint {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), dice: self.dice.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.events = other.events;
        self.state.words.clone_from(&other.state.words);
        (self.state.clock, self.dice, self.fixed_dice_left) =
            (other.state.clock, other.dice.clone(), other.fixed_dice_left);
    }
}

impl LiveBattle {
    /// Allocates nothing, unless the state has grown.
    pub(crate) fn save_to(&mut self, checkpoint: &mut Checkpoint) {
        self.forget_lists();
        let Checkpoint { state, dice, fixed_dice_left, .. } = checkpoint;
        self.runtime.memory[..self.game.clock.size].clone_into(&mut state.words);
        (state.clock, *dice, *fixed_dice_left) =
            (self.game.clock, self.runtime.dice.clone(), self.runtime.fixed_dice_left);
    }

    /// Another battle in the same state, with no log so far and no ledger.
    pub(crate) fn fork(&self, keeps_log: bool) -> Self {
        let mut twin = Self::create(&self.game.prepared, keeps_log);
        let words = &self.runtime.memory[..self.game.clock.size];
        twin.start_from(self.game.clock, words, self.runtime.dice.clone());
        twin.forget_lists();
        (twin.runtime.fixed_dice_left, twin.game.players) = (self.runtime.fixed_dice_left, self.game.players.clone());
        twin
    }

    pub(crate) fn restore(&mut self, Checkpoint { state, dice, fixed_dice_left, .. }: &Checkpoint) {
        self.start_from(state.clock, &state.words, dice.clone());
        self.runtime.fixed_dice_left = *fixed_dice_left;
    }

    /// A trial at its very start, with a log.
    pub(crate) fn logging(prepared: &Arc<PreparedBattle>, seed: u64, trial: u64) -> Self {
        let mut live = Self::create(prepared, true);
        live.start_from(prepared.clock, &prepared.words, Dice::new(seed, trial));
        live.log(|_| Event::Start {
            format: prepared.rules.data.format,
            packs: prepared.rules.packs.clone(),
            rules_hash: prepared.rules.hash().to_owned(),
            seed,
            trial,
            units: Vec::new(),
            fights: prepared.campaign.as_ref().map(|campaign| campaign.fights.len() as u64),
        });
        live
    }

    pub(crate) fn save(&mut self) -> State {
        // Lists lie outside the state.
        self.forget_lists();
        State { clock: self.game.clock, words: self.runtime.memory[..self.game.clock.size].to_vec() }
    }

    #[inline(always)]
    pub(crate) fn start_from(&mut self, clock: Clock, words: &[u64], dice: Dice) {
        self.game.clock = clock;
        self.runtime.memory[..words.len()].copy_from_slice(words);
        if clock.last_summon != 0 || self.game.units.len() != self.game.prepared.units.len() || self.is_campaign() {
            self.list_units();
        }
        (self.game.lists_top, self.game.has_many_lists, self.game.front) = (self.game.lists_floor, false, [0; 2]);
        (self.game.everyone, self.runtime.dice) = (Units::STALE, dice);
        self.runtime.fixed_dice_left = self.game.prepared.fixed_dice.len();
    }

    /// Plays to the end, so many `rounds` at a time or with 0 a step at a time, for as long as it
    /// `goes_on` from the round that it has reached. Gives whether it got there.
    #[inline(always)]
    pub(crate) fn play_out(&mut self, rounds: i64, goes_on: &dyn Fn(u64) -> bool) -> Flow<bool> {
        let rounds = if self.looks_ahead() { 0 } else { rounds };
        if rounds > 0 {
            self.play_until(rounds)?;
        }
        if self.game.clock.phase != Phase::Over && !self.play_on(rounds, goes_on)? {
            return Ok(false);
        }
        self.check_dice_used().map(|()| true)
    }

    #[cold]
    fn play_on(&mut self, rounds: i64, goes_on: &dyn Fn(u64) -> bool) -> Flow<bool> {
        while self.game.clock.phase != Phase::Over && goes_on(self.round_of_fight().cast_unsigned()) {
            if rounds == 0 {
                self.step()?;
            } else {
                self.game.clock.phase = Phase::RoundStart;
                self.play_until(self.last_round().min(self.game.clock.round + rounds))?;
            }
        }
        Ok(self.game.clock.phase == Phase::Over)
    }

    /// The error of a failed step, with when it happened and to whom.
    #[cold]
    pub(crate) fn explain(&mut self, stop: Stop) -> Error {
        let mut error = self.error(stop);
        if let Some(failure) = self.game.computers.as_mut().and_then(|computers| computers.failure.take()) {
            self.abandon_step();
            return failure;
        }
        if let Some(span) = self.game.scenario_fault.take() {
            error = error.at(&span);
        }
        let round = self.round_of_fight();
        let when = match self.game.clock.phase {
            Phase::Rest => "during the rest".to_owned(),
            _ if round == 0 => "during set-up".to_owned(),
            Phase::RoundStart => format!("at the start of round {round}"),
            Phase::Turn => format!("in round {round}, turn {}", self.turn_of_fight()),
            _ => format!("at the end of round {round}"),
        };
        let link = if self.game.clock.phase == Phase::Rest { "after" } else { "of" };
        let when = self.fight_in_words().map(|fight| format!("{when} {link} {fight}")).unwrap_or(when);
        let names: Vec<String> = self.game.involved.iter().map(|&unit| self.name(unit)).collect();
        self.abandon_step();
        error.note(if names.is_empty() { when } else { format!("{when}, with {}", names.join(" and ")) })
    }
}
