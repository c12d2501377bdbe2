//! For exact odds: a `damage` formula that only rolls dice counts as one draw, of its distinct
//! results. Those are worked out once for all the states that the formula cannot tell apart.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::{Halt, MAX_WAYS_OF_A_TURN};
use super::packing::Packer;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::reads;
use crate::battle::rules::handles::{Move, Record, Team, Unit};
use crate::battle::rules::hooks::Formula;
use crate::script::{Flow, Footprint, Word};

/// Past this, the pools are forgotten.
const MAX_BYTES: usize = 32 << 20;
const OVERHEAD_BYTES: usize = 100;

/// Each result, with the probability of it or one before it.
pub(crate) type Pool = Arc<[(f64, f64)]>;

/// A turn's own strike between two units that have no hooks. If the target survives, no script
/// runs after it before the next state, and its amount bears on nothing but the target's HP.
#[derive(Clone, Copy)]
pub(crate) struct PlainStrike {
    target: Unit,
    scaled_before: i64,
    probability_before: f64,
}

pub(crate) struct Pools {
    packer: Packer,
    known: FxHashMap<Box<[u64]>, Pool>,
    bytes: usize,
    key: Vec<u64>,
}

impl LiveBattle {
    /// `None` if the formula rolls no dice, or changes something.
    pub(crate) fn new_pools(&self, base: &[u64]) -> Option<Box<Pools>> {
        let (prepared, footprint) =
            (&self.game.prepared, self.game.rules.program.true_footprint(Formula::Damage.entry()));
        let lists = prepared
            .sides
            .iter()
            .flat_map(|side| [Team::ENEMIES, Team::PARTY].map(|list| side.record.start() + list.offset));
        let own = [Some(Unit::ALLIES.offset), (!footprint.overlaps(reads::HEALTH)).then_some(Unit::SCALED_HP.offset)];
        let own = prepared.units.iter().flat_map(|unit| own.into_iter().flatten().map(|offset| unit.start() + offset));
        let packer = Packer::new(base.to_vec(), lists.chain(own).chain(prepared.clock.order..base.len()).collect());
        let only_rolls = footprint.overlaps(Footprint::ACTS) && !footprint.overlaps(Footprint::CHANGES);
        only_rolls.then(|| Pools { packer, known: FxHashMap::default(), bytes: 0, key: Vec::new() }.into())
    }

    #[inline(always)]
    pub(crate) fn call_damage(&mut self, units: [Unit; 2], used: Move) -> Flow<f64> {
        self.call_for(Formula::Damage.entry(), units, [units[0].word(), units[1].word(), used.word()])
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn branch_on_damage(&mut self, attacker: Unit, target: Unit, used: Move) -> Flow<f64> {
        // A pool's key has only the words that the battle started with.
        let is_free = self.fixed_dice_to_come() == 0 && self.game.clock.size == self.game.prepared.words.len();
        let Some(mut pools) = self.branches().pools.take_if(|_| is_free) else {
            return self.call_damage([attacker, target], used);
        };
        let kept = self.branches().next_pool().cloned();
        let pool = kept.map_or_else(|| self.find_pool(&mut pools, [attacker, target], used), Ok);
        self.branches().pools = Some(pools);
        let pool = pool?;
        let is_plain =
            self.hooks(attacker) | self.hooks(target) == 0 && !self.runtime.is_nested() && !self.game.clock.has_news;
        let (scaled_before, probability_before) = (self.get(target, Unit::SCALED_HP), self.branches().probability);
        self.branches().plain_strike = is_plain.then_some(PlainStrike { target, scaled_before, probability_before });
        let result = self.branch(pool.len() as u64, |result| pool[result as usize].1)?;
        let amount = pool[result as usize].0;
        self.branches().keep_pool(pool);
        Ok(amount)
    }

    /// Turns the end of one way into that of the next, if they differ only in a survivor's HP.
    pub(crate) fn slide_to_next_way(&mut self) -> bool {
        let branches = self.branches();
        let Some((strike, amount)) = branches.plain_strike.zip(branches.next_in_pool()) else { return false };
        let scaled =
            if amount > 0.0 && amount.is_finite() { strike.scaled_before - self.scaled_loss(amount) } else { 0 };
        if scaled <= 0 || self.get(strike.target, Unit::SCALED_HP) == 0 {
            return false;
        }
        self.set(strike.target, Unit::SCALED_HP, scaled);
        let branches = self.branches();
        branches.slide(strike.probability_before);
        branches.strikes.iter_mut().rev().take(1).for_each(|(_, last)| *last = amount);
        true
    }

    fn find_pool(&mut self, pools: &mut Pools, units: [Unit; 2], used: Move) -> Flow<Pool> {
        let clock = &self.game.clock;
        pools.key.clear();
        pools.key.extend([units[0].word(), units[1].word(), used.word(), clock.round as u64, clock.turns as u64]);
        pools.packer.pack(&self.runtime.memory, &mut pools.key);
        if let Some(pool) = pools.known.get(&pools.key[..]) {
            return Ok(Arc::clone(pool));
        }
        let outer = std::mem::take(self.branches());
        let pool = self.list_results(units, used);
        let inner = std::mem::replace(self.branches(), outer);
        let branches = self.branches();
        branches.halt = inner.halt.filter(|_| pool.is_err());
        branches.read_clock |= inner.read_clock;
        branches.ways += inner.ways;
        let pool = pool?;
        pools.bytes += size_of_val(&pools.key[..]) + size_of_val(&*pool) + OVERHEAD_BYTES;
        if pools.bytes > MAX_BYTES {
            (pools.known, pools.bytes) = (FxHashMap::default(), 0);
        }
        pools.known.insert(pools.key[..].into(), Arc::clone(&pool));
        Ok(pool)
    }

    /// Runs the formula for every way that its dice can fall.
    fn list_results(&mut self, units: [Unit; 2], used: Move) -> Flow<Pool> {
        let (budget, lists_top) = (self.runtime.budget(), self.game.lists_top);
        let mut results = IndexMap::<u64, f64, FxBuildHasher>::default();
        loop {
            self.branches().begin();
            match (self.call_damage(units, used), self.branches().halt) {
                (Ok(amount), _) => *results.entry(amount.to_bits()).or_default() += self.branches().probability,
                (Err(stop), Some(Halt::Negligible)) => {
                    self.error(stop);
                    self.game.involved.clear();
                }
                (Err(stop), _) => return Err(stop),
            }
            self.runtime.restore_budget(budget);
            if self.game.lists_top != lists_top {
                self.forget_lists();
                self.game.lists_top = lists_top;
            }
            let branches = self.branches();
            if branches.ways.max(branches.widest()) > MAX_WAYS_OF_A_TURN {
                return Err(self.halt(Halt::TooManyWays));
            }
            if !branches.advance() {
                break;
            }
        }
        let mut total = 0.0;
        let running = results.into_iter().map(|(bits, probability)| {
            total += probability;
            (f64::from_bits(bits), total)
        });
        let pool: Pool = running.collect();
        if pool.is_empty() { Err(self.halt(Halt::Negligible)) } else { Ok(pool) }
    }
}
