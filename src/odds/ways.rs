//! The ways out of one state, as they are found, sorted by the perfect player's choices on them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::graph::{StateId, Strikes};
use crate::battle::engine::computer::Fork;

/// The ways that have the same choices on them.
#[derive(Default)]
pub(super) struct FoundLeg {
    pub targets: IndexMap<StateId, f64, FxBuildHasher>,
    pub strikes: Vec<Strikes>,
    /// Each further choice by its situation: the first of its options' legs, and how many there are.
    pub forks: IndexMap<u64, (usize, usize), FxBuildHasher>,
}

/// The first leg has the ways with no choice on them.
#[derive(Default)]
pub(super) struct Ways {
    pub legs: Vec<FoundLeg>,
}

impl Ways {
    pub fn clear(&mut self) {
        self.legs.resize_with(1, FoundLeg::default);
        let FoundLeg { targets, strikes, forks } = &mut self.legs[0];
        targets.clear();
        strikes.clear();
        forks.clear();
    }

    /// `strikes` has the row of each attacker, and the amount.
    #[inline]
    pub fn add(&mut self, forks: &[Fork], target: StateId, probability: f64, strikes: &[(usize, f64)]) {
        let mut leg = 0;
        for fork in forks {
            let free = self.legs.len();
            let (first, options) = *self.legs[leg].forks.entry(fork.situation).or_insert((free, fork.options));
            self.legs.resize_with(free.max(first + options), FoundLeg::default);
            leg = first + fork.taken;
        }
        let leg = &mut self.legs[leg];
        *leg.targets.entry(target).or_default() += probability;
        for &(unit, amount) in strikes {
            let moments = [probability, probability * amount, probability * amount * amount];
            match leg.strikes.iter_mut().find(|(striker, _)| *striker == unit) {
                Some((_, sums)) => sums.iter_mut().zip(moments).for_each(|(sum, more)| *sum += more),
                None => leg.strikes.push((unit, moments)),
            }
        }
    }
}
