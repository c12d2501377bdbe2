//! Plays trials in fixed batches, and keeps each unit's strikes apart by batch.
//!
//! The strikes of one battle may hang together, as under a rage or a stat rolled in `setup`. Those
//! of different batches cannot, so how batches differ shows how sure a mean is.

use super::Workers;
use crate::diagnostic::Result;
use crate::scenario::Variant;
use crate::sim::{Battles, Tally, TrialWorker, play_with, stopped_too_soon};
use crate::stats::Sums;

const BATCHES: usize = 32;

/// For each unit, the sums of its strikes in each batch.
pub(super) type Batches = Vec<[Sums; BATCHES]>;

struct Batched<'a> {
    battles: Battles<'a>,
    size: u64,
    /// A thread's trials only rise, so each batch is open once.
    open: usize,
    last_of_open: u64,
    batches: Batches,
}

impl Batched<'_> {
    #[cold]
    fn close(&mut self) {
        for (batches, all) in self.batches.iter_mut().zip(self.battles.hit_sums()) {
            batches[self.open] = batches[..self.open].iter().fold(all, |rest, earlier| rest - *earlier);
        }
    }
}

impl TrialWorker for Batched<'_> {
    type Tally = (Tally, Batches);

    #[inline]
    fn play(&mut self, trial: u64) -> Result<()> {
        if trial > self.last_of_open {
            self.close();
            self.open = ((trial - 1) / self.size) as usize;
            self.last_of_open = trial.next_multiple_of(self.size);
        }
        self.battles.play(trial)
    }

    fn into_tally(mut self) -> Self::Tally {
        self.close();
        (self.battles.into_tally(), self.batches)
    }
}

impl Workers<'_> {
    /// Plays the first so many `trials`.
    pub(super) fn play_in_batches(&self, variant: &Variant, trials: u64) -> Result<(Tally, Batches)> {
        let (mut total, size) = (Tally::new(&variant.scenario.prepared), trials.div_ceil(BATCHES as u64));
        let mut all = vec![[Sums::default(); BATCHES]; total.units.len()];
        let new_worker = || {
            let battles = Battles::new(&variant.scenario, self.progress);
            Batched { battles, size, open: 0, last_of_open: size, batches: all.clone() }
        };
        let played = play_with(new_worker, 1..trials + 1, self.threads, self.progress);
        for (tally, batches) in played.map_err(|error| self.blame(error, variant))? {
            total.merge(&tally);
            all.as_flattened_mut().iter_mut().zip(batches.as_flattened()).for_each(|(sums, more)| *sums += *more);
        }
        if total.trials() == 0 { Err(stopped_too_soon()) } else { Ok((total, all)) }
    }
}
