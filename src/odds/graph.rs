//! A battle as a Markov chain: its distinct states, and where each leads with what probability.
//!
//! A state's moves are found by playing on from it once for every way that the dice can fall.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::ways::{FoundLeg, Ways};
use crate::battle::engine::dice::branches::{Halt, MAX_WAYS_OF_A_TURN};
use crate::battle::engine::dice::packing::Packer;
use crate::battle::engine::event::Outcome;
use crate::battle::engine::live::{LiveBattle, Reusable};
use crate::battle::engine::prepared::PreparedBattle;
use crate::battle::engine::state::{Clock, Phase};
use crate::battle::rules::handles::Record;
use crate::battle::rules::handles::{Effect, Unit};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::battle::rules::player::Player;
use crate::diagnostic::{Error, Result};
use crate::script::Flow;
use crate::text::count;

const MAX_STATES: usize = 1_000_000;
const MAX_MEGABYTES: usize = 512;
const MAX_WAYS: u64 = 100_000_000;
const STATES_TO_FORECAST: u64 = 8;
const WAYS_TO_FORECAST: u64 = 1_000_000;
/// What a state or a set of weights takes besides its words, with room for the tables to grow.
const OVERHEAD_BYTES: usize = 130;
const CLOCK_WORDS: usize = 8;

pub(crate) type StateId = u32;
pub(crate) type LegId = u32;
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
    forks: Range<u32>,
}

/// Some of the ways out of a state: those with the same choices of the perfect player on them.
pub(crate) struct Leg<'a> {
    pub targets: &'a [StateId],
    /// The bits of their probabilities.
    pub weights: &'a [u64],
    pub strikes: &'a [Strikes],
    /// The further choices, each of which has a leg for each option.
    pub forks: Range<u32>,
}

pub(crate) struct StateGraph {
    live: LiveBattle,
    /// Whether states keep the round and the turn, which they need only if a script reads them.
    is_timed: bool,
    /// A state is its clock, the words that it has grown by, and then what this makes of the others.
    packer: Packer,
    states: Table,
    stages: Vec<Stage>,
    /// For each state, its legs, of which it has none until it is explored. The others follow from the first.
    legs_of: Vec<Range<LegId>>,
    exits: Vec<Exits>,
    /// For each fork, the legs of its options.
    forks: Vec<Range<LegId>>,
    /// Whether a round has no states inside it, which would show the perfect player what is hidden.
    keeps_rounds_whole: bool,
    targets: Vec<StateId>,
    /// Most states share their list of probabilities with many others.
    weights: Table,
    strikes: Vec<Strikes>,
    table_bytes: usize,
    /// Room to work in.
    key: Vec<u64>,
    words: Vec<u64>,
    found: Ways,
}

pub(crate) fn too_large(what: &str) -> Error {
    Error::new(format!("this battle is too large for exact odds: {what}"))
        .help("sample it with `turnwright sim`, whose `--error 0.1%` sets the precision")
}

/// Whether a perfect player may have to choose while another team's choice is waiting to be played.
fn chooses_amid_secrets(prepared: &PreparedBattle) -> bool {
    let has_more_turns = prepared.rules.is_defined(Formula::NextActor);
    let mut perfect = prepared.sides.iter().filter(|side| side.player == Player::Optimal);
    prepared.rules.data.chooses_at_round_start
        && perfect
            .any(|side| has_more_turns || side.units.len() as i64 > side.active || !prepared.summon_kinds.is_empty())
}

impl StateGraph {
    /// Gives the graph, and its state before set-up.
    pub fn new(prepared: &Arc<PreparedBattle>, is_timed: bool) -> (Self, StateId) {
        let mut live = LiveBattle::create(prepared, false);
        // Kept results would make equal states differ.
        live.game.reusable = Reusable { order: None, moves: None, targets: None };
        live.branch_from(prepared.clock, &prepared.words, prepared.fixed_dice.len());
        // States differ least from one just after set-up. Any error there is met again later.
        let base = match live.step() {
            Ok(_) => live.save().words[..prepared.words.len()].to_vec(),
            Err(stop) => {
                live.drop_way(stop);
                prepared.words.clone()
            }
        };
        live.game.branches = None;
        live.branches().pools = live.new_pools(&base);
        live.branch_from(prepared.clock, &prepared.words, prepared.fixed_dice.len());
        live.forget_the_past(is_timed);
        let mut graph = Self {
            live,
            is_timed,
            packer: Packer::new(base, Vec::new()),
            states: Table::default(),
            stages: Vec::new(),
            legs_of: Vec::new(),
            exits: Vec::new(),
            forks: Vec::new(),
            keeps_rounds_whole: chooses_amid_secrets(prepared),
            targets: Vec::new(),
            weights: Table::default(),
            strikes: Vec::new(),
            table_bytes: 0,
            key: Vec::new(),
            words: Vec::new(),
            found: Ways::default(),
        };
        let start = graph.intern_current();
        (graph, start)
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn stage(&self, state: StateId) -> Stage {
        self.stages[state as usize]
    }

    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// Whether a script has read a clock that these states do not keep.
    pub fn needs_timing(&mut self) -> bool {
        !self.is_timed && self.live.branches().read_clock
    }

    /// Forgets every state but these, and numbers them again. A timed state is never met twice.
    pub fn keep_only<'a>(&mut self, kept: impl Iterator<Item = &'a mut StateId>) {
        let (states, stages) = (std::mem::take(&mut self.states), std::mem::take(&mut self.stages));
        (self.exits, self.targets, self.strikes) = (Vec::new(), Vec::new(), Vec::new());
        (self.weights, self.table_bytes, self.legs_of) = (Table::default(), 0, Vec::new());
        for state in kept {
            self.key.clear();
            self.key.extend(&states[*state as usize]);
            *state = self.intern_key(stages[*state as usize]);
        }
    }

    /// The place of the team that has won, if one has, and each unit's row and HP.
    pub fn standing(&mut self, state: StateId) -> (Outcome, Option<usize>, impl Iterator<Item = (usize, f64)>) {
        let (clock, fixed_dice) = self.unpack(state);
        self.live.branch_from(clock, &self.words, fixed_dice);
        let ((outcome, winner), live) = (self.live.outcome(), &self.live);
        (outcome, winner, live.units_met().map(|(unit, hp)| (unit.index(), live.points(hp))))
    }

    /// Finds the exits of those of some states that have none yet, until `is_stopped`.
    pub fn explore(&mut self, states: impl Iterator<Item = StateId>, is_stopped: impl Fn() -> bool) -> Result<()> {
        let new: Vec<StateId> = states.filter(|&state| self.legs_of[state as usize].is_empty()).collect();
        let first_way = self.live.branches().ways;
        for (done, &state) in (1..).zip(&new).take_while(|_| !is_stopped()) {
            self.explore_one(state)?;
            let ways = self.live.branches().ways;
            // Those done so far tell what the rest will take, so a refusal need not wait for them.
            let is_telling = done >= STATES_TO_FORECAST && ways - first_way >= WAYS_TO_FORECAST;
            let to_come = if is_telling { (ways - first_way) / done * (new.len() as u64 - done) } else { 0 };
            if ways + to_come > MAX_WAYS {
                return Err(too_large(&format!("its dice would fall in over {} ways", count(MAX_WAYS))));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn legs_of(&self, state: StateId) -> Range<LegId> {
        self.legs_of[state as usize].clone()
    }

    #[inline]
    pub fn leg(&self, leg: LegId) -> Leg<'_> {
        let Exits { first_target, weights, strikes, forks } = &self.exits[leg as usize];
        let weights = &self.weights[*weights as usize];
        let targets = &self.targets[*first_target as usize..][..weights.len()];
        Leg {
            targets,
            weights,
            strikes: &self.strikes[strikes.start as usize..strikes.end as usize],
            forks: forks.clone(),
        }
    }

    pub fn options(&self, fork: u32) -> Range<LegId> {
        self.forks[fork as usize].clone()
    }

    pub fn fork_count(&self) -> usize {
        self.forks.len()
    }

    fn explore_one(&mut self, state: StateId) -> Result<()> {
        let (clock, fixed_dice) = self.unpack(state);
        let too_many_ways =
            || too_large(&format!("the dice of one turn can fall in over {} ways", count(MAX_WAYS_OF_A_TURN)));
        self.found.clear();
        let mut has_slid = false;
        for way in 1.. {
            let played = if has_slid { Ok(()) } else { self.play_to_next_state(clock, fixed_dice) };
            let target = match (played, self.live.branches().halt) {
                (Ok(()), _) => self.intern_current(),
                (Err(stop), Some(Halt::Negligible)) => {
                    self.live.drop_way(stop);
                    self.key.clear();
                    self.intern_key(Stage::Dropped)
                }
                (Err(_), Some(Halt::TooManyWays)) => return Err(too_many_ways()),
                (Err(stop), _) => return Err(self.live.explain_untimed(stop)),
            };
            self.check_size()?;
            let context = &mut self.live.game;
            let forks = context.computers.as_ref().map_or(&[][..], |computers| &computers.forks);
            let branches = context.branches.get_or_insert_default();
            self.found.add(forks, target, branches.probability, &branches.strikes);
            if branches.widest().max(way) > MAX_WAYS_OF_A_TURN {
                return Err(too_many_ways());
            }
            has_slid = branches.halt.is_none() && !self.keeps_rounds_whole && self.live.slide_to_next_way();
            if !has_slid && !self.live.branches().advance() {
                break;
            }
        }
        self.keep_legs(state);
        Ok(())
    }

    fn keep_legs(&mut self, state: StateId) {
        let first_leg = self.exits.len();
        for FoundLeg { targets, strikes, forks } in &self.found.legs {
            self.key.clear();
            self.key.extend(targets.values().map(|weight| weight.to_bits()));
            let weights = self.weights.get_index_of(&self.key[..]).unwrap_or_else(|| {
                self.table_bytes += 8 * self.key.len() + OVERHEAD_BYTES;
                self.weights.insert_full(self.key[..].into()).0
            });
            self.exits.push(Exits {
                first_target: self.targets.len() as u32,
                weights: weights as u32,
                strikes: span(self.strikes.len(), strikes.len()),
                forks: span(self.forks.len(), forks.len()),
            });
            self.targets.extend(targets.keys());
            self.strikes.extend(strikes);
            self.forks.extend(forks.values().map(|&(first, options)| span(first_leg + first, options)));
        }
        self.legs_of[state as usize] = span(first_leg, self.found.legs.len());
    }

    /// Plays to the end of a step that rolls dice, of the round or of the battle.
    fn play_to_next_state(&mut self, clock: Clock, fixed_dice: usize) -> Flow<()> {
        let live = &mut self.live;
        live.branch_from(clock, &self.words, fixed_dice);
        // A round's end that runs no script needs no state of its own.
        let has_busy_end = live.game.rules.data.format >= 2
            || [EffectHook::RoundEnd, EffectHook::Removed]
                .iter()
                .any(|&hook| live.game.prepared.in_play.has_hook(hook));
        loop {
            live.step()?;
            let Clock { phase, cursor, order_end, .. } = live.game.clock;
            let has_drawn = live.branches().drawn > 0 && !self.keeps_rounds_whole;
            if matches!(phase, Phase::Over | Phase::RoundStart) || (has_drawn && (has_busy_end || cursor < order_end)) {
                live.forget_the_past(self.is_timed);
                return if phase == Phase::Over { live.check_dice_used() } else { Ok(()) };
            }
        }
    }

    fn check_size(&self) -> Result<()> {
        let bytes = self.table_bytes
            + size_of_val(&self.targets[..])
            + size_of_val(&self.strikes[..])
            + size_of_val(&self.exits[..]);
        if self.states.len() > MAX_STATES {
            Err(too_large(&format!("it has over {} states", count(MAX_STATES as u64))))
        } else if bytes > MAX_MEGABYTES << 20 {
            Err(too_large(&format!("its states take over {MAX_MEGABYTES} MB")))
        } else {
            Ok(())
        }
    }

    fn intern_current(&mut self) -> StateId {
        let Clock { phase, round, turns, cursor, order_end, teams_left, fielded, has_vacancy, timed_effects, .. } =
            self.live.game.clock;
        let Clock { size, order, order_room, winner, has_news, last_summon, .. } = self.live.game.clock;
        let pair = |low: u64, high: u64| low | high << 32;
        self.key.clear();
        self.key.extend([
            pair(phase as u64 | u64::from(has_vacancy) << 8 | u64::from(has_news) << 9, round as u64),
            turns as u64,
            pair(cursor as u64, order_end as u64),
            pair(teams_left as u64, fielded as u64),
            pair(timed_effects as u64, self.live.fixed_dice_to_come() as u64),
            pair(size as u64, winner.map_or(0, |team| u64::from(team) + 1)),
            pair(order as u64, order_room as u64),
            last_summon,
        ]);
        self.key.extend(&self.live.runtime.memory[self.live.game.prepared.words.len()..size]);
        self.packer.pack(&self.live.runtime.memory, &mut self.key);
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
            self.legs_of.push(0..0);
            self.states.insert_full(self.key[..].into()).0
        }) as StateId
    }

    /// Puts a state's words in `words`, and gives its clock and its fixed dice to come.
    fn unpack(&mut self, state: StateId) -> (Clock, usize) {
        let (head, rest) = self.states[state as usize].split_at(CLOCK_WORDS);
        let [low, high] = [0, 32].map(|shift| move |word: usize| i64::from((head[word] >> shift) as u32));
        let (grown, packed) = rest.split_at(low(5) as usize - self.live.game.prepared.words.len());
        self.packer.unpack(packed, &mut self.words);
        self.words.extend(grown);
        let clock = Clock {
            size: low(5) as usize,
            winner: (high(5) as u32).checked_sub(1),
            order: low(6) as usize,
            order_room: high(6) as usize,
            last_summon: head[7],
            has_news: low(0) >> 9 != 0,
            turns_in_round: 0,
            phase: Phase::ALL[low(0) as u8 as usize],
            has_vacancy: low(0) >> 8 & 1 != 0,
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

fn span(start: usize, length: usize) -> Range<u32> {
    start as u32..(start + length) as u32
}

impl LiveBattle {
    /// Clears what tells how the battle came here but has no bearing on how it goes on.
    fn forget_the_past(&mut self, is_timed: bool) {
        self.forget_lists();
        let (clock, words, prepared) = (&mut self.game.clock, &mut self.runtime.memory[..], &self.game.prepared);
        let is_in_round = clock.phase == Phase::Turn;
        if !is_in_round {
            (clock.cursor, clock.order_end) = (clock.order, clock.order);
        }
        if !is_timed {
            (clock.round, clock.turns) = (i64::from(is_in_round), 0);
        }
        words[clock.order..clock.cursor].fill(0);
        words[clock.order_end..clock.order + clock.order_room].fill(0);
        prepared.campaign.iter().for_each(|campaign| campaign.forget_the_past(words, is_timed));
        let of_other_fights = if prepared.campaign.is_some() { &prepared.units[..] } else { &[] };
        for &holder in self.game.units.iter().chain(&prepared.groups).chain(of_other_fights) {
            Unit::FELL_IN.set(words, holder, 0);
            if !is_in_round {
                Unit::DONE_WITH.set(words, holder, 0);
            }
            for &key in &prepared.in_play.effects {
                let (mut effect, rules) = (prepared.in_play.effect(holder, key), &prepared.rules.effects[key.0].1);
                while effect != Effect::NONE {
                    Effect::LANDED_IN.set(words, effect, 0);
                    Effect::TICKED_IN.set(words, effect, 0);
                    if Effect::STACKS.get(words, effect) == 0 {
                        Effect::SOURCE.set(words, effect, Unit::NONE);
                        Effect::NEXT.set(words, effect, Effect::NONE);
                        (0..rules.numbers.len()).for_each(|number| Effect::number(number).set(words, effect, 0.0));
                    }
                    effect = Effect::COPY.get(words, effect);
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
