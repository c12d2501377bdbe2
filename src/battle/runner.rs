//! Starts an encounter's trials, and plays many of them into a tally.

use std::sync::Arc;

use super::encounter::Encounter;
use super::event::{Event, Outcome};
use super::fight::World;
use super::state::{Clock, Phase};
use super::tally::Tally;
use crate::content::node::FORMAT;
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::script::{Flow, Stop};

/// A long battle asks whether to go on after about this many turns. Most end before they first ask.
const TURNS_AT_ONCE: usize = 1024;

/// How a battle ended, and the place of the team that won.
pub(crate) type Ending = (Outcome, Option<usize>);

/// A battle between two steps, without its dice.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(super) struct State {
    pub clock: Clock,
    pub words: Vec<u64>,
}

impl World {
    /// A trial at its very start, with a log.
    pub(super) fn logging(encounter: &Arc<Encounter>, seed: u64, trial: u64) -> Self {
        let mut world = Self::create(encounter, true);
        world.start_from(encounter.clock, &encounter.words, Dice::new(seed, trial));
        world.log(|_| Event::Start {
            format: FORMAT,
            packs: encounter.rules.packs.clone(),
            rules_hash: encounter.rules.hash.clone(),
            seed,
            trial,
            units: Vec::new(),
        });
        world
    }

    pub(super) fn save(&mut self) -> State {
        // Lists lie outside the state.
        self.forget_lists();
        State { clock: self.game.clock, words: self.runtime.memory[..self.game.encounter.words.len()].to_vec() }
    }

    #[inline]
    pub(super) fn start_from(&mut self, clock: Clock, words: &[u64], dice: Dice) {
        self.game.clock = clock;
        self.runtime.memory[..words.len()].copy_from_slice(words);
        self.game.lists_top = self.game.lists_floor;
        self.runtime.dice = dice;
        self.game.fixed_dice_left = self.game.encounter.fixed_dice.len();
    }

    pub(super) fn step(&mut self) -> Flow<bool> {
        self.advance::<true>(self.game.encounter.max_rounds)
    }

    #[inline(never)]
    fn play_until(&mut self, last_round: i64) -> Flow<()> {
        self.advance::<false>(last_round).map(drop)
    }

    /// Plays to the end, so many `rounds` at a time or with 0 a step at a time, for as long as it
    /// `goes_on` from the round that it has reached. Gives whether it got there.
    #[inline(always)]
    fn play_out(&mut self, rounds: i64, goes_on: &dyn Fn(u64) -> bool) -> Flow<bool> {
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
        while self.game.clock.phase != Phase::Over && goes_on(self.game.clock.round.cast_unsigned()) {
            if rounds == 0 {
                self.step()?;
            } else {
                self.game.clock.phase = Phase::RoundStart;
                self.play_until(self.game.encounter.max_rounds.min(self.game.clock.round + rounds))?;
            }
        }
        Ok(self.game.clock.phase == Phase::Over)
    }

    /// The error of a failed step, with when it happened and to whom.
    #[cold]
    pub(super) fn explain(&mut self, stop: Stop) -> Error {
        let mut error = self.error(stop);
        if let Some(span) = self.game.scenario_fault.take() {
            error = error.at(&span);
        }
        let round = self.game.clock.round;
        let when = match self.game.clock.phase {
            _ if round == 0 => "during set-up".to_owned(),
            Phase::RoundStart => format!("at the start of round {round}"),
            Phase::Turn => format!("in round {round}, turn {}", self.game.clock.turns),
            _ => format!("at the end of round {round}"),
        };
        let names: Vec<String> = self.game.involved.iter().map(|&unit| self.name(unit)).collect();
        self.abandon_step();
        error.note(if names.is_empty() { when } else { format!("{when}, with {}", names.join(" and ")) })
    }
}

/// Plays trials into a tally, on one thread.
pub(crate) struct Trials {
    world: World,
    /// As far as every trial gets before the first die is rolled or the first blow lands.
    opening: State,
    seed: u64,
    rounds_at_once: i64,
}

impl Trials {
    pub fn new(encounter: &Arc<Encounter>, seed: u64) -> Self {
        let mut world = World::create(encounter, false);
        let opening = common_opening(&mut world, encounter);
        world.game.tally = Some(Tally::for_playing(encounter));
        let rounds_at_once = encounter.max_rounds.min((TURNS_AT_ONCE / encounter.units.len().max(1)) as i64);
        Self { world, opening, seed, rounds_at_once }
    }

    /// A long battle asks now and then whether it `goes_on` from some round, and if not has no ending.
    #[inline]
    pub fn play(&mut self, trial: u64, goes_on: &dyn Fn(u64) -> bool) -> Result<Option<Ending>> {
        let world = &mut self.world;
        world.start_from(self.opening.clock, &self.opening.words, Dice::new(self.seed, trial));
        if !world.play_out(self.rounds_at_once, goes_on).map_err(|stop| world.explain(stop))? {
            return Ok(None);
        }
        let outcome = world.outcome();
        if let Some(tally) = &mut world.game.tally {
            tally.finish(trial, outcome, &world.game.clock, &world.runtime.memory, &world.game.units);
        }
        Ok(Some(outcome))
    }

    /// The length of the trial last played.
    pub fn rounds(&self) -> u64 {
        self.world.game.clock.round.cast_unsigned()
    }

    pub fn tally(&self) -> Option<&Tally> {
        self.world.game.tally.as_ref()
    }

    pub fn into_tally(self) -> Option<Tally> {
        self.world.game.tally
    }
}

/// Plays the steps before the first turn for as long as they are the same in every trial.
fn common_opening(world: &mut World, encounter: &Encounter) -> State {
    let untouched = Dice::new(0, 0);
    let mut opening = State { clock: encounter.clock, words: encounter.words.clone() };
    world.start_from(opening.clock, &opening.words, untouched.clone());
    world.game.keeps_log = true;
    while matches!(world.game.clock.phase, Phase::Setup | Phase::RoundStart) {
        let stepped = world.step().map_err(|stop| world.explain(stop));
        let drew = world.runtime.dice != untouched || world.game.fixed_dice_left < encounter.fixed_dice.len();
        if stepped.is_err() || drew || world.game.log.iter().any(|event| matches!(event, Event::Damage { .. })) {
            break;
        }
        world.choose_ahead();
        opening = world.save();
    }
    world.game.keeps_log = false;
    opening
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BattleScenario, Options};

    fn events(world: &mut World) -> Vec<Event> {
        world.play_out(0, &|_| true).unwrap();
        std::mem::take(&mut world.game.log)
    }

    #[test]
    fn a_battle_is_the_same_however_often_it_asks_to_go_on() {
        for (name, _) in crate::scenario::shipped().filter(|(_, text)| text.contains("Battle(")) {
            let encounter = BattleScenario::load(name, &Options::default()).unwrap().encounter;
            let logs = [0, 1, 2, encounter.max_rounds].map(|rounds| {
                let mut world = World::logging(&encounter, 1, 1);
                assert!(world.play_out(rounds.min(encounter.max_rounds), &|_| true).unwrap());
                world.game.log
            });
            assert!(logs.iter().all(|log| *log == logs[0]), "{name}");
        }
    }

    #[test]
    fn a_battle_saved_after_any_step_goes_on_as_it_would_have() {
        for (name, _) in crate::scenario::shipped().filter(|(_, text)| text.contains("Battle(")) {
            let encounter = BattleScenario::load(name, &Options::default()).unwrap().encounter;
            let mut world = World::create(&encounter, true);
            world.start_from(encounter.clock, &encounter.words, Dice::new(1, 1));
            let whole = events(&mut world);
            world.start_from(encounter.clock, &encounter.words, Dice::new(1, 1));
            while world.step().unwrap() {
                let State { clock, words } =
                    serde_json::from_str(&serde_json::to_string(&world.save()).unwrap()).unwrap();
                let mut resumed = World::create(&encounter, true);
                resumed.start_from(clock, &words, world.runtime.dice.clone());
                resumed.game.fixed_dice_left = world.game.fixed_dice_left;
                assert_eq!([world.game.log.clone(), events(&mut resumed)].concat(), whole, "{name}");
            }
        }
    }
}
