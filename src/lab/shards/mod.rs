//! One machine's share of a simulation or a sweep, as a file that `merge` reads.

mod merge;

pub(crate) use merge::{Merged, merge};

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
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| [1, shard.index, shard.count, MAX_SHARDS].is_sorted())
            .ok_or("write I/N, as in 3/8: I counts from 1 to N, and N is at most a million")
    }
}

impl Shard {
    /// Its run of a simulation's trials, which may be empty.
    pub fn trials(self, total: u64) -> Range<u64> {
        let end_of = |index: u64| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64 + 1;
        end_of(self.index - 1)..end_of(self.index)
    }

    /// Cells are dealt in turn, so that slow stretches of a sweep are shared out.
    pub fn has_cell(self, place: usize) -> bool {
        place as u64 % self.count == self.index - 1
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    Sim { cast: SummaryHeader, trials: u64, tally: Box<Tally> },
    Words { setup: WordSetup, trials: u64, tally: WordTally },
    Sweep { outline: Outline, cells: Vec<Cell> },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub place: Shard,
    /// A hash of the scenario.
    pub scenario: String,
    /// The command that replays a trial, before and after its number.
    pub replay: [String; 2],
    pub work: Work,
}

/// Serialises to the output of `--shard`.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShardFile {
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

    pub fn into_file(self, partial: bool) -> ShardFile {
        ShardFile { format: FORMAT, partial, checksum: self.checksum(), shard: self }
    }
}
