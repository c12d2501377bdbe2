//! The balance lab: questions that take many simulations, and no knowledge of any pack.
//!
//! Each answer serialises to its command's JSON.

mod batches;
pub(crate) mod breakpoints;
pub(crate) mod builds;
pub(crate) mod changes;
#[cfg(all(test, feature = "native"))]
mod coverage;
pub(crate) mod diff;
pub(crate) mod matchups;
pub(crate) mod measure;
pub(crate) mod paired;
pub(crate) mod plot;
pub(crate) mod shards;
mod stats_of;
pub(crate) mod sweep;
pub(crate) mod tune;
pub(crate) mod weights;

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::content::node::FORMAT;
use crate::content::{Override, Setting, split_paths};
use crate::diagnostic::{Error, Result};
use crate::odds::{self, Odds};
use crate::progress::Progress;
use crate::scenario::{Variant, Variants};
use crate::sim;
use crate::sim::Tally;

/// Writes the command that replays a trial with some changes.
pub(crate) type Replayer<'a> = &'a (dyn Fn(u64, &[Override]) -> String + Sync);

/// What every study runs with.
#[derive(Clone, Copy)]
pub(crate) struct Lab<'a> {
    pub threads: usize,
    /// Counts battles or, for exact odds, cells.
    pub progress: &'a Progress,
    pub replay: Option<Replayer<'a>>,
}

/// What an answer rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Basis {
    pub format: u64,
    pub packs: Vec<String>,
    pub rules_hash: String,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

/// The value of each path in a cell.
pub(crate) type Settings = IndexMap<String, Setting>;

/// Paths that move together are listed one by one.
fn settings(changes: &[Override], values: Vec<Setting>) -> Settings {
    let pairs = changes.iter().zip(values);
    pairs
        .flat_map(|(change, value)| {
            split_paths(change.paths()).into_iter().map(move |path| (path.trim().into(), value.clone()))
        })
        .collect()
}

impl Lab<'_> {
    fn basis(&self, variants: &Variants) -> Basis {
        let (rules, seed) = (&variants.loaded.rules, variants.loaded.seed());
        let (packs, rules_hash) = (rules.packs.clone(), rules.hash.clone());
        Basis { format: FORMAT, packs, rules_hash, seed, partial: self.progress.is_stopped() }
    }

    /// Does the jobs `0..jobs`, each in a lab with its share of the threads.
    fn each<T: Send>(&self, jobs: usize, job: impl Fn(usize, Lab<'_>) -> Result<T> + Sync) -> Result<Vec<T>> {
        sim::each(jobs, self.threads, self.progress, |index, threads| job(index, Lab { threads, ..*self }))
    }

    /// The same for jobs that can each use only one thread.
    fn each_alone<T: Send>(&self, jobs: usize, job: impl Fn(usize, Lab<'_>) -> Result<T> + Sync) -> Result<Vec<T>> {
        sim::each_alone(jobs, self.threads, self.progress, |index| job(index, Lab { threads: 1, ..*self }))
    }

    fn play(&self, variant: &Variant, trials: Range<u64>) -> Result<Tally> {
        let played = sim::play(&variant.scenario, trials, self.threads, self.progress);
        let tally = played.map_err(|error| self.blame(error, variant))?;
        if tally.trials() == 0 { Err(sim::stopped_too_soon()) } else { Ok(tally) }
    }

    fn odds(&self, variant: &Variant) -> Result<Odds> {
        let odds = odds::odds(&variant.scenario, self.progress, &Progress::default());
        odds.inspect(|_| self.progress.advance(1)).map_err(|error| self.blame(error, variant))
    }

    /// Adds to an error the cell that it came from.
    fn blame(&self, error: Error, variant: &Variant) -> Error {
        match self.replay.filter(|_| error.trial().is_some()) {
            Some(replay) => error.with_replay(|trial| replay(trial, &variant.changes)),
            None => variant.changes.iter().fold(error, |error, change| error.note(format!("with {}", change.text))),
        }
    }
}
