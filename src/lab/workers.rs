//! The threads and the progress that a question is answered with, and what every answer rests on.

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::battle::TeamPlayer;
use crate::content::node::FORMAT;
use crate::content::{Override, Setting};
use crate::diagnostic::{Error, Result};
use crate::odds::{self, Odds};
use crate::progress::Progress;
use crate::scenario::{Variant, Variants};
use crate::sim::{self, Tally};

/// Writes the command that replays a trial with some changes.
pub(super) type Replayer = dyn Fn(u64, &[Override]) -> String + Send + Sync;

/// Does the job of some number.
type Job<'a, T> = &'a (dyn Fn(usize, Workers<'_>) -> Result<T> + Sync);

/// What every study runs with.
#[derive(Clone, Copy)]
pub(super) struct Workers<'a> {
    pub threads: usize,
    /// Counts battles or, for exact odds, cells.
    pub progress: &'a Progress,
    pub replay: Option<&'a Replayer>,
}

/// What an answer rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Basis {
    /// The version of this format.
    pub format: u64,
    /// The packs, in load order.
    pub packs: Vec<String>,
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// The seed of the dice.
    pub seed: u64,
    /// The kind of player of each team that was given one.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub players: IndexMap<String, String>,
    /// Whether the work was stopped early.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

/// The value of each path in a cell.
pub type Settings = IndexMap<String, Setting>;

/// Paths that move together are listed one by one.
pub(super) fn settings(changes: &[Override], values: Vec<Setting>) -> Settings {
    let pairs = changes.iter().zip(values);
    pairs.flat_map(|(change, value)| change.each_path().iter().map(move |path| (path.clone(), value.clone()))).collect()
}

impl Workers<'_> {
    pub fn basis(&self, variants: &Variants) -> Basis {
        let (rules, seed) = (&variants.loaded.rules, variants.loaded.seed());
        let (packs, rules_hash) = (rules.packs.clone(), rules.hash().to_owned());
        Basis {
            format: FORMAT,
            packs,
            rules_hash,
            seed,
            players: TeamPlayer::describe(&variants.battle().players),
            partial: self.progress.is_stopped(),
        }
    }

    /// Does the jobs `0..jobs`, each with its share of the threads.
    pub fn each<T: Send>(&self, jobs: usize, job: Job<'_, T>) -> Result<Vec<T>> {
        let (at_once, threads) = sim::share_threads(jobs, self.threads);
        sim::each(jobs, at_once, self.progress, &|index| job(index, Workers { threads, ..*self }))
    }

    /// The same for jobs that can each use only one thread.
    pub fn each_alone<T: Send>(&self, jobs: usize, job: Job<'_, T>) -> Result<Vec<T>> {
        sim::each(jobs, self.threads, self.progress, &|index| job(index, Workers { threads: 1, ..*self }))
    }

    pub fn play(&self, variant: &Variant, trials: Range<u64>) -> Result<Tally> {
        let played = sim::play(&variant.scenario, trials, self.threads, self.progress);
        let tally = played.map_err(|error| self.blame(error, variant))?;
        if tally.trials() == 0 { Err(sim::stopped_too_soon()) } else { Ok(tally) }
    }

    pub fn odds(&self, variant: &Variant) -> Result<Odds> {
        let odds = odds::odds(&variant.scenario, self.progress, &Progress::default());
        odds.inspect(|_| self.progress.advance(1)).map_err(|error| self.blame(error, variant))
    }

    /// Adds to an error the cell that it came from.
    pub fn blame(&self, error: Error, variant: &Variant) -> Error {
        let error = variant.note.iter().fold(error, |error, note| error.note(note));
        match self.replay.filter(|_| error.trial().is_some() && variant.note.is_none()) {
            Some(replay) => error.with_replay(|trial| replay(trial, &variant.changes)),
            None => variant.changes.iter().fold(error, |error, change| error.note(format!("with {}", change.text))),
        }
    }
}
