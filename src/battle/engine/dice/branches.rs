//! Dice that fall every way in turn, for an exact answer in place of a sample.

use super::pooling::{PlainStrike, Pool, Pools};
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::Clock;
use crate::dice::Dice;
use crate::script::{Flow, Stop};

pub(crate) const MAX_WAYS_OF_A_TURN: u64 = 2_000_000;
/// No further die is rolled on a way less likely than this, so dice that explode come to an end.
const NEGLIGIBLE: f64 = 1e-22;

/// Why a way was not played to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The results of a draw cannot be listed.
    Continuous,
    Negligible,
    TooManyWays,
}

struct Draw {
    result: u64,
    results: u64,
    /// The probability of a lower result.
    below: f64,
    /// The probability of this result or a lower one, once that is known.
    up_to: Option<f64>,
    /// If the draw stands for a whole formula.
    pool: Option<Pool>,
}

/// One way for a run of draws to fall. The code that draws is run once for each.
#[derive(Default)]
pub(crate) struct Branches {
    path: Vec<Draw>,
    /// How many draws this run has made.
    pub drawn: usize,
    /// Of the results drawn on this run.
    pub probability: f64,
    pub halt: Option<Halt>,
    /// The strikes of this run: the place of the attacker, and the amount.
    pub strikes: Vec<(usize, f64)>,
    /// Whether any run has had a script ask for the round or the turn.
    pub read_clock: bool,
    /// How many runs have begun.
    pub ways: u64,
    pub pools: Option<Box<Pools>>,
    /// If that is what this run ended with.
    pub plain_strike: Option<PlainStrike>,
}

impl Branches {
    /// How many ways there are at the least: the results of this way's widest draw.
    pub fn widest(&self) -> u64 {
        self.path.iter().map(|draw| draw.results).max().unwrap_or(1)
    }

    /// Moves on to the next way, and gives whether there is one.
    pub fn advance(&mut self) -> bool {
        while let Some(draw) = self.path.last_mut() {
            if draw.result + 1 < draw.results {
                (draw.result, draw.below) = (draw.result + 1, draw.up_to.take().unwrap_or_default());
                return true;
            }
            self.path.pop();
        }
        false
    }

    pub fn begin(&mut self) {
        (self.drawn, self.probability, self.halt, self.plain_strike) = (0, 1.0, None, None);
        self.strikes.clear();
        self.ways += 1;
    }

    /// The pool that the last run had for the draw to come.
    pub fn next_pool(&self) -> Option<&Pool> {
        self.path.get(self.drawn)?.pool.as_ref()
    }

    /// The result that the last draw's pool has after the one that it gave.
    pub fn next_in_pool(&self) -> Option<f64> {
        let draw = self.path.last()?;
        draw.pool.as_ref()?.get(draw.result as usize + 1).map(|(result, _)| *result)
    }

    /// Takes that result with no new run. `before` is the probability of the earlier draws.
    pub fn slide(&mut self, before: f64) {
        self.advance();
        self.ways += 1;
        if let Some(Draw { result, below, up_to, pool: Some(pool), .. }) = self.path.last_mut() {
            self.probability = before * (*up_to.insert(pool[*result as usize].1) - *below);
        }
    }

    /// Notes the pool of the draw just made.
    pub fn keep_pool(&mut self, pool: Pool) {
        self.path[self.drawn - 1].pool.get_or_insert(pool);
    }
}

impl LiveBattle {
    pub(crate) fn branches(&mut self) -> &mut Branches {
        self.game.branches.get_or_insert_default()
    }

    /// Starts the next way, from a state that has `fixed_dice` of the scenario's still to come.
    pub(crate) fn branch_from(&mut self, clock: Clock, words: &[u64], fixed_dice: usize) {
        self.start_from(clock, words, Dice::new(0, 0));
        // One more than there are, so that no draw takes the fast path.
        self.runtime.fixed_dice_left = fixed_dice + 1;
        self.branches().begin();
        if let Some(computers) = &mut self.game.computers {
            computers.forks.clear();
            computers.before_choices = None;
        }
    }

    /// Ends the way. Whoever lists the ways drops the error, or words it.
    pub(crate) fn halt(&mut self, why: Halt) -> Stop {
        self.branches().halt = Some(why);
        self.runtime.fail("the dice were not followed further")
    }

    pub(crate) fn fixed_dice_to_come(&self) -> usize {
        self.runtime.fixed_dice_left - usize::from(self.game.branches.is_some())
    }

    /// One of `0..results`. `up_to` gives the probability of a result no more than its argument.
    pub(crate) fn branch(&mut self, results: u64, up_to: impl Fn(u64) -> f64) -> Flow<u64> {
        let branches = self.branches();
        if branches.probability < NEGLIGIBLE {
            return Err(self.halt(Halt::Negligible));
        }
        if branches.drawn == branches.path.len() {
            branches.path.push(Draw { result: 0, results, below: 0.0, up_to: None, pool: None });
        }
        let draw = &mut branches.path[branches.drawn];
        branches.drawn += 1;
        branches.probability *= *draw.up_to.get_or_insert_with(|| up_to(draw.result)) - draw.below;
        Ok(draw.result)
    }

    /// Readies the machine for another way after one that halted.
    pub(crate) fn drop_way(&mut self, stop: Stop) {
        self.error(stop);
        self.abandon_step();
    }

    /// The clock, for a script. What a battle does next may then depend on how long it has lasted.
    pub(crate) fn read_clock(&mut self) -> &Self {
        if let Some(branches) = &mut self.game.branches {
            branches.read_clock = true;
        }
        self.note_clock_read();
        self
    }
}
