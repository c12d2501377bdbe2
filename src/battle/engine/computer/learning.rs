//! What a search learns, as it goes, of the choices after the one in hand.
//!
//! Playouts that only follow the formulas judge a move by what a poor player would make of it. So
//! each later choice is learnt by its situation, which many playouts share. HP is taken at four
//! grains: a fine one starts from what the coarser has found, and overrules it as it gains samples.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::situation::GRAINS;

/// The samples that a coarser grain's value counts for.
const BORROWED: f64 = 2.0;
/// How much of a playout's luck is passed back through each choice. The rest is what is known already.
const LUCK_KEPT: f64 = 0.85;
/// 64 MB of them.
const MAX_CELLS: usize = 1 << 22;

/// One option in one situation.
#[derive(Clone, Copy, Default)]
struct Cell {
    samples: f64,
    value: f64,
}

/// A choice in the playout in hand.
#[derive(Clone, Copy)]
struct Visit {
    team: usize,
    /// Where each grain's cells start.
    cells: [usize; GRAINS],
    options: usize,
    taken: usize,
}

#[derive(Default)]
pub(super) struct Learning {
    situations: FxHashMap<u64, usize>,
    cells: Vec<Cell>,
    path: Vec<Visit>,
    /// What a little-tried option gains.
    pub curiosity: f64,
}

impl Learning {
    pub fn clear(&mut self) {
        self.situations.clear();
        self.cells.clear();
        self.path.clear();
    }

    /// Option 0 is to leave it to the formulas, and is tried first. Also gives whether the situation is new even at its coarsest.
    pub fn choose(
        &mut self,
        team: usize,
        situations: [u64; GRAINS],
        options: usize,
        forced: Option<usize>,
    ) -> (usize, bool) {
        if self.cells.len() > MAX_CELLS {
            return (0, true);
        }
        let cells = situations.map(|situation| match self.situations.entry(situation) {
            Entry::Occupied(known) if known.get() + options <= self.cells.len() => *known.get(),
            entry => {
                self.cells.resize(self.cells.len() + options, Cell::default());
                *entry.insert_entry(self.cells.len() - options).get()
            }
        });
        let mut visit = Visit { team, cells, options, taken: forced.unwrap_or(0) };
        let samples = self.cells[cells[0]].samples;
        if forced.is_none() {
            let mut best = f64::MIN;
            for option in 0..options {
                let Cell { samples, value } = self.estimate(&visit, option);
                let promise = if samples == 0.0 { f64::MAX } else { value + self.curiosity / samples.sqrt() };
                if promise > best {
                    (best, visit.taken) = (promise, option);
                }
            }
        }
        self.path.push(visit);
        (visit.taken, samples == 0.0)
    }

    #[inline]
    fn estimate(&self, visit: &Visit, option: usize) -> Cell {
        let mut known = self.cells[visit.cells[0] + option];
        if known.samples == 0.0 {
            return known;
        }
        for &cells in &visit.cells[1..] {
            let (own, borrowed) = (self.cells[cells + option], known.samples.min(BORROWED));
            let samples = own.samples + borrowed;
            known = Cell { samples, value: (own.value * own.samples + known.value * borrowed) / samples };
        }
        known
    }

    /// Learns from each team's score in the playout, and turns those into what they would have been with
    /// the best choices known, and with less luck.
    pub fn finish(&mut self, scores: &mut [f64]) {
        while let Some(visit) = self.path.pop() {
            let score = &mut scores[visit.team];
            for cells in visit.cells {
                let cell = &mut self.cells[cells + visit.taken];
                cell.samples += 1.0;
                // Later samples come from better play, and count for more.
                cell.value += (*score - cell.value) * 2.0 / (cell.samples + 1.0);
            }
            let (mut best, mut taken) = (f64::MIN, 0.0);
            for option in 0..visit.options {
                let Cell { samples, value } = self.estimate(&visit, option);
                best = if samples > 0.0 { best.max(value) } else { best };
                taken = if option == visit.taken { value } else { taken };
            }
            *score = best + LUCK_KEPT * (*score - taken);
        }
    }
}
