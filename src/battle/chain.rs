//! A battle as a Markov chain: its distinct states, and where each leads with what probability.
//!
//! A state's moves are found by playing on from it once for every way that the dice can fall.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::branches::Halt;
use super::encounter::Encounter;
use super::event::Outcome;
use super::fight::{Reusable, World};
use super::state::{Clock, Effect, Key, Phase, Unit};
use crate::diagnostic::{Error, Result};
use crate::script::Flow;
use crate::text::count;

pub(crate) const MAX_STATES: usize = 2_000_000;
pub(crate) const MAX_MEGABYTES: usize = 512;
const MAX_WAYS_OF_A_TURN: u64 = 2_000_000;
const MAX_WAYS: u64 = 100_000_000;
/// What a state or a set of weights takes besides its words, with room for the tables to grow.
const OVERHEAD_BYTES: usize = 130;
const CLOCK_WORDS: usize = 5;
const PHASES: [Phase; 5] = [Phase::Setup, Phase::RoundStart, Phase::Turn, Phase::RoundEnd, Phase::Over];

pub(crate) type StateId = u32;
type Table = IndexSet<Box<[u64]>, FxBuildHasher>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    InRound,
    BetweenRounds,
    Over,
    /// Stands for every way that was too unlikely to play on.
    Dropped,
}

/// For one unit: the expected number of its strikes, of their amounts and of their squares.
pub(crate) type Strikes = (usize, [f64; 3]);

#[derive(Clone)]
struct Exits {
    first_target: u32,
    weights: u32,
    strikes: Range<u32>,
}

pub(crate) struct Chain {
    world: World,
    /// Whether states keep the round and the turn, which they need only if a script reads them.
    is_timed: bool,
    /// A state is its clock, a bit for each word that differs from these, and those words.
    base: Vec<u64>,
    states: Table,
    stages: Vec<Stage>,
    exits: Vec<Option<Exits>>,
    targets: Vec<StateId>,
    /// Most states share their list of probabilities with many others.
    weights: Table,
    strikes: Vec<Strikes>,
    table_bytes: usize,
    ways: u64,
    key: Vec<u64>,
}

pub(crate) fn too_large(what: &str) -> Error {
    Error::new(format!("this battle is too large for exact odds: {what}"))
        .help("sample it with `turnwright sim`, whose `--error 0.1%` sets the precision")
}

impl Chain {
    /// Gives the chain, and its state before set-up.
    pub fn new(encounter: &Arc<Encounter>, is_timed: bool) -> (Self, StateId) {
        let mut world = World::create(encounter, false);
        // Kept results would make equal states differ.
        world.game.reusable = Reusable { order: None, moves: None, targets: None };
        world.branch_from(encounter.clock, &encounter.words, encounter.fixed_dice.len());
        let mut chain = Self {
            world,
            is_timed,
            base: encounter.words.clone(),
            states: Table::default(),
            stages: Vec::new(),
            exits: Vec::new(),
            targets: Vec::new(),
            weights: Table::default(),
            strikes: Vec::new(),
            table_bytes: 0,
            ways: 0,
            key: Vec::new(),
        };
        // States differ least from one just after set-up. Any error there is met again later.
        match chain.world.step() {
            Ok(_) => chain.base = chain.world.save().words,
            Err(stop) => chain.world.drop_way(stop),
        }
        chain.world.game.branches = None;
        chain.world.branch_from(encounter.clock, &encounter.words, encounter.fixed_dice.len());
        let start = chain.intern_current();
        (chain, start)
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn stage(&self, state: StateId) -> Stage {
        self.stages[state as usize]
    }

    /// Whether a script has read a clock that these states do not keep.
    pub fn needs_timing(&mut self) -> bool {
        !self.is_timed && self.world.branches().read_clock
    }

    /// Forgets every state but these, and numbers them again. A timed state is never met twice.
    pub fn keep_only<'a>(&mut self, kept: impl Iterator<Item = &'a mut StateId>) {
        let (states, stages) = (std::mem::take(&mut self.states), std::mem::take(&mut self.stages));
        (self.exits, self.targets, self.strikes) = (Vec::new(), Vec::new(), Vec::new());
        (self.weights, self.table_bytes) = (Table::default(), 0);
        for state in kept {
            self.key.clear();
            self.key.extend(&states[*state as usize]);
            *state = self.intern_key(stages[*state as usize]);
        }
    }

    /// The place of the team that has won, if one has, and each unit's HP.
    pub fn standing(&mut self, state: StateId) -> (Outcome, Option<usize>, impl Iterator<Item = f64>) {
        let mut words = self.base.clone();
        let (clock, fixed_dice) = self.unpack(state, &mut words);
        self.world.branch_from(clock, &words, fixed_dice);
        let ((outcome, winner), world) = (self.world.outcome(), &self.world);
        (outcome, winner, world.game.units.iter().map(|&unit| world.hp(unit)))
    }

    /// The states that come next with their probabilities, and the strikes on the way.
    pub fn exits(&mut self, state: StateId) -> Result<(impl ExactSizeIterator<Item = (StateId, f64)>, &[Strikes])> {
        let exits = match self.exits[state as usize].clone() {
            Some(exits) => exits,
            None => self.explore(state)?,
        };
        let weights = self.weights[exits.weights as usize].iter().map(|&bits| f64::from_bits(bits));
        let targets = self.targets[exits.first_target as usize..].iter().copied();
        Ok((targets.zip(weights), &self.strikes[exits.strikes.start as usize..exits.strikes.end as usize]))
    }

    fn explore(&mut self, state: StateId) -> Result<Exits> {
        let mut words = self.base.clone();
        let (clock, fixed_dice) = self.unpack(state, &mut words);
        let mut found = IndexMap::<StateId, f64, FxBuildHasher>::with_capacity_and_hasher(32, FxBuildHasher);
        let (first_strike, first_way) = (self.strikes.len(), self.ways);
        loop {
            self.world.branch_from(clock, &words, fixed_dice);
            let target = match (self.play_to_next_state(), self.world.branches().halt) {
                (Ok(()), _) => self.intern_current(),
                (Err(stop), Some(Halt::Negligible)) => {
                    self.world.drop_way(stop);
                    self.key.clear();
                    self.intern_key(Stage::Dropped)
                }
                (Err(stop), _) => return Err(self.world.explain_untimed(stop)),
            };
            let branches = self.world.branches();
            *found.entry(target).or_default() += branches.probability;
            for &(unit, amount) in &branches.strikes {
                add_strike(&mut self.strikes, first_strike, unit, amount, branches.probability);
            }
            self.ways += 1;
            let ways_of_turn = branches.widest().max(self.ways - first_way);
            self.check_size(ways_of_turn)?;
            if !self.world.branches().advance() {
                break;
            }
        }
        let (weights, is_new) = self.weights.insert_full(found.values().map(|weight| weight.to_bits()).collect());
        self.table_bytes += if is_new { 8 * found.len() + OVERHEAD_BYTES } else { 0 };
        let strikes = first_strike as u32..self.strikes.len() as u32;
        let exits = Exits { first_target: self.targets.len() as u32, weights: weights as u32, strikes };
        self.targets.extend(found.keys());
        self.exits[state as usize] = Some(exits.clone());
        Ok(exits)
    }

    /// Plays to the end of a step that rolls dice, of the round or of the battle.
    fn play_to_next_state(&mut self) -> Flow<()> {
        let world = &mut self.world;
        loop {
            world.step()?;
            if world.game.clock.phase == Phase::Over {
                return world.check_dice_used();
            }
            if world.game.clock.phase == Phase::RoundStart || world.branches().drawn > 0 {
                return Ok(());
            }
        }
    }

    fn check_size(&self, ways_of_turn: u64) -> Result<()> {
        let bytes = self.table_bytes + size_of_val(&self.targets[..]) + size_of_val(&self.strikes[..]);
        let what = if self.states.len() > MAX_STATES {
            format!("it has over {} states", count(MAX_STATES as u64))
        } else if bytes > MAX_MEGABYTES << 20 {
            format!("its states take over {MAX_MEGABYTES} MB")
        } else if ways_of_turn > MAX_WAYS_OF_A_TURN {
            format!("the dice of one turn can fall in over {} ways", count(MAX_WAYS_OF_A_TURN))
        } else if self.ways > MAX_WAYS {
            format!("its dice can fall in over {} ways", count(MAX_WAYS))
        } else {
            return Ok(());
        };
        Err(too_large(&what))
    }

    fn intern_current(&mut self) -> StateId {
        self.world.forget_the_past(self.is_timed);
        let Clock { phase, round, turns, cursor, order_end, teams_left, fielded, has_vacancy, timed_effects, .. } =
            self.world.game.clock;
        let pair = |low: u64, high: u64| low | high << 32;
        self.key.clear();
        self.key.extend([
            pair(phase as u64 | u64::from(has_vacancy) << 8, round as u64),
            turns as u64,
            pair(cursor as u64, order_end as u64),
            pair(teams_left as u64, fielded as u64),
            pair(timed_effects as u64, self.world.fixed_dice_to_come() as u64),
        ]);
        for (words, base) in self.world.runtime.memory[..self.base.len()].chunks(64).zip(self.base.chunks(64)) {
            let mask = self.key.len();
            self.key.push(0);
            for (bit, (&word, _)) in words.iter().zip(base).enumerate().filter(|(_, (word, base))| word != base) {
                self.key[mask] |= 1 << bit;
                self.key.push(word);
            }
        }
        self.intern_key(match phase {
            Phase::RoundStart => Stage::BetweenRounds,
            Phase::Over => Stage::Over,
            _ => Stage::InRound,
        })
    }

    fn intern_key(&mut self, stage: Stage) -> StateId {
        self.states.get_index_of(&self.key[..]).unwrap_or_else(|| {
            self.table_bytes += 8 * self.key.len() + OVERHEAD_BYTES;
            self.stages.push(stage);
            self.exits.push(None);
            self.states.insert_full(self.key[..].into()).0
        }) as StateId
    }

    /// Changes a copy of the base into a state, and gives its clock and its fixed dice to come.
    fn unpack(&self, state: StateId, words: &mut [u64]) -> (Clock, usize) {
        let (head, rest) = self.states[state as usize].split_at(CLOCK_WORDS);
        let mut rest = rest.iter().copied();
        for chunk in words.chunks_mut(64) {
            let mut mask = rest.next().unwrap_or_default();
            while mask != 0 {
                chunk[mask.trailing_zeros() as usize] = rest.next().unwrap_or_default();
                mask &= mask - 1;
            }
        }
        let [low, high] = [0, 32].map(|shift| move |word: usize| i64::from((head[word] >> shift) as u32));
        let clock = Clock {
            phase: PHASES[low(0) as u8 as usize],
            has_vacancy: low(0) >> 8 != 0,
            round: high(0),
            turns: head[1] as i64,
            cursor: low(2) as usize,
            order_end: high(2) as usize,
            teams_left: low(3),
            fielded: high(3),
            timed_effects: low(4),
            order_holds: false,
            has_ally_lists: false,
            first_aiming: 0,
        };
        (clock, high(4) as usize)
    }
}

fn add_strike(strikes: &mut Vec<Strikes>, first: usize, unit: usize, amount: f64, probability: f64) {
    let moments = [probability, probability * amount, probability * amount * amount];
    match strikes[first..].iter_mut().find(|(striker, _)| *striker == unit) {
        Some((_, sums)) => sums.iter_mut().zip(moments).for_each(|(sum, more)| *sum += more),
        None => strikes.push((unit, moments)),
    }
}

impl World {
    /// Clears what tells how the battle came here but has no bearing on how it goes on.
    fn forget_the_past(&mut self, is_timed: bool) {
        self.forget_lists();
        let (clock, words, encounter) = (&mut self.game.clock, &mut self.runtime.memory[..], &self.game.encounter);
        let is_in_round = clock.phase == Phase::Turn;
        if !is_in_round {
            (clock.cursor, clock.order_end) = (encounter.order, encounter.order);
        }
        if !is_timed {
            (clock.round, clock.turns) = (i64::from(is_in_round), 0);
        }
        words[encounter.order..clock.cursor].fill(0);
        words[clock.order_end..encounter.words.len()].fill(0);
        for &holder in self.game.units.iter().chain([&Unit::NONE]) {
            if !is_in_round {
                Unit::LATE_IN.set(words, holder, 0);
            }
            for (index, (_, rules)) in encounter.rules.effects.iter().enumerate() {
                let effect = encounter.rules.layout.effect(holder, Key(index));
                Effect::TICKED_IN.set(words, effect, 0);
                if Effect::STACKS.get(words, effect) == 0 {
                    Effect::SOURCE.set(words, effect, Unit::NONE);
                    Effect::NEXT.set(words, effect, Effect::NONE);
                    (0..rules.numbers.len()).for_each(|number| Effect::number(number).set(words, effect, 0.0));
                }
            }
        }
    }

    /// The error of a step, without the round, which a state does not know.
    fn explain_untimed(&mut self, stop: crate::script::Stop) -> Error {
        let error = self.error(stop);
        let error = self.game.scenario_fault.take().into_iter().fold(error, |error, span| error.at(&span));
        let names: Vec<String> = self.game.involved.iter().map(|&unit| self.name(unit)).collect();
        if names.is_empty() { error } else { error.note(format!("with {}", names.join(" and "))) }
    }
}
