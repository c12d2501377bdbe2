//! One machine's share of a simulation or a sweep, as a file that `merge` reads.

mod merge;
mod share;

pub use merge::{Merged, MergedAnswer, merge};

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::sweep::{Cell, Outline};
use crate::content::Hasher;
use crate::content::node::FORMAT;
use crate::sim::{SummaryHeader, Tally};
use crate::words::{WordSetup, WordTally};

const MAX_SHARDS: u64 = 1_000_000;

/// `I/N`: the I-th of N shares, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        numbers
            .and_then(|(index, count)| Self::new(index, count))
            .ok_or("write I/N, as in 3/8: I counts from 1 to N, and N is at most a million")
    }
}

impl Shard {
    /// `None` unless `index` is from 1 to `count`, and that is at most a million.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        [1, index, count, MAX_SHARDS].is_sorted().then_some(Self { index, count })
    }

    /// Its run of a simulation's trials, which may be empty.
    fn trials(self, total: u64) -> Range<u64> {
        let end_of = |index: u64| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64 + 1;
        end_of(self.index - 1)..end_of(self.index)
    }

    /// Cells are dealt in turn, so that slow stretches of a sweep are shared out.
    fn has_cell(self, place: usize) -> bool {
        place as u64 % self.count == self.index - 1
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Work {
    Sim { cast: SummaryHeader, trials: u64, tally: Box<Tally> },
    Words { setup: WordSetup, trials: u64, tally: WordTally },
    Sweep { outline: Outline, cells: Vec<Cell> },
}

#[derive(Serialize, Deserialize)]
struct Part {
    place: Shard,
    /// A hash of the scenario.
    scenario: String,
    /// The command that replays a trial, before and after its number.
    replay: [String; 2],
    work: Work,
}

/// One share of some work. It serialises to the file that [`merge`] reads.
#[derive(Serialize, Deserialize)]
pub struct ShardFile {
    format: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    shard: Part,
    checksum: String,
}

impl Part {
    fn checksum(&self) -> String {
        let mut hasher = Hasher::default();
        hasher.text(&serde_json::to_string(self).unwrap_or_default());
        hasher.finish()
    }

    fn into_file(self, partial: bool) -> ShardFile {
        ShardFile { format: FORMAT, partial, checksum: self.checksum(), shard: self }
    }
}

impl ShardFile {
    fn new(place: Shard, scenario: String, work: Work, partial: bool) -> Self {
        Part { place, scenario, replay: ["trial ".into(), String::new()], work }.into_file(partial)
    }

    /// Keeps a command that replays a trial, as its words `before` and `after` the trial's number.
    #[must_use]
    pub fn with_replay(self, before: &str, after: &str) -> Self {
        Part { replay: [before, after].map(String::from), ..self.shard }.into_file(self.partial)
    }

    /// Whether it was stopped before its end, so that it cannot be merged.
    pub fn is_partial(&self) -> bool {
        self.partial
    }
}

impl std::fmt::Debug for ShardFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShardFile").field("place", &self.shard.place).finish_non_exhaustive()
    }
}
