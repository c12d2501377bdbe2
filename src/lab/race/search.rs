//! Enters only some candidates, where there are too many to try: a random sample, and then the neighbours of the best.

use std::collections::HashSet;

use super::{Entry, PODIUM, Race};
use crate::diagnostic::Result;
use crate::dice::Dice;

/// The sample takes this share of the limit, and no more than so many.
const SAMPLE: (usize, usize) = (4, 400);
/// A search plays many more candidates than a race, and so each this many times less at first.
const HASTE: u64 = 4;
/// A leader has this many times its first trials before its neighbours are tried, so that luck does not steer.
const PROOF: u64 = 9;
/// With fewer, the first trials would show nothing.
const FEWEST_TRIALS: u64 = 8;

/// All the candidates that there could be.
pub(in crate::lab) trait Space {
    fn random(&self, dice: &mut Dice) -> Entry;
    /// Those that one small change makes of it.
    fn neighbours(&self, entry: &[usize]) -> Vec<Entry>;
}

impl Race<'_> {
    /// Ends when every neighbour of the leaders has been tried, or `limit` candidates in all.
    pub fn search(&mut self, space: &dyn Space, limit: usize, seed: u64) -> Result<()> {
        self.trials[0] = (self.trials[0] / HASTE).max(FEWEST_TRIALS);
        let (mut dice, mut seen, mut explored) = (Dice::new(seed, 0), HashSet::new(), HashSet::new());
        let sample = (0..limit.div_ceil(SAMPLE.0).min(SAMPLE.1)).map(|_| space.random(&mut dice));
        self.enter(sample.filter(|entry| seen.insert(entry.clone())))?;
        let proof = (self.trials[0] * PROOF).min(self.trials[1]);
        while !self.workers.progress.is_stopped() && self.runners.len() < limit {
            let mut leaders = self.order();
            leaders.truncate(PODIUM);
            let unproved: Vec<usize> = leaders.iter().copied().filter(|&at| self.runners[at].trials < proof).collect();
            if !unproved.is_empty() {
                self.advance(&unproved)?;
                continue;
            }
            let Some(leader) = leaders.into_iter().find(|&place| explored.insert(place)) else { break };
            let mut neighbours = space.neighbours(&self.runners[leader].entry);
            neighbours.retain(|entry| !seen.contains(entry));
            // One leader may not use up what is left: it is come back to if it still leads.
            let room = (limit - self.runners.len()).min(limit.div_ceil(2 * SAMPLE.0));
            if neighbours.len() > room {
                explored.remove(&leader);
                shuffle(&mut neighbours, &mut dice);
            }
            self.enter(neighbours.into_iter().take(room).filter(|entry| seen.insert(entry.clone())))?;
        }
        Ok(())
    }
}

pub(in crate::lab) fn shuffle<T>(items: &mut [T], dice: &mut Dice) {
    (1..items.len()).rev().for_each(|last| items.swap(last, dice.roll(last as u64 + 1) as usize));
}
