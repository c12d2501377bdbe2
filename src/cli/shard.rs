//! `--shard`, and `turnwright merge`

use std::ops::Range;
use std::path::PathBuf;

use clap::Args;

use super::interrupt::stop_on_interrupt;
use super::lab::LabFlags;
use super::output::{self, Done, Failure};
use super::progress::with_progress_bar;
use super::watch::repeat;
use super::{sim, words};
use crate::lab::shards::{Merged, Part, Shard, Work, merge};
use crate::{Error, Options, Progress, Result};

/// Put the shards of a `sim` or a `sweep` together, as one run would have printed it
#[derive(Args)]
#[command(after_help = "Example:
  turnwright sim poison --shard 1/2 > a.json
  turnwright sim poison --shard 2/2 > b.json
  turnwright merge a.json b.json")]
pub(super) struct Merge {
    /// What each shard printed, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lab: LabFlags,
}

impl Merge {
    pub fn execute(&self) -> Done {
        let (merged, [before, after]) = merge(&self.files)?;
        let replay = |trial: u64| format!("{before}{trial}{after}");
        match merged {
            Merged::Sweep(sweep) => {
                repeat(false, &[], &Options::default(), |pass| self.lab.show(&*sweep, self.json, pass))
            }
            _ if self.lab.wants_a_document() => {
                Err(Error::new("`--csv` and `--report` are for the shards of a sweep").help("use `--json`").into())
            }
            Merged::Sim(summary) => sim::print(&summary, self.json, replay),
            Merged::Words(summary) => words::print(&summary, self.json, replay),
        }
    }
}

/// Plays a shard's share of a simulation's trials, and gives whether it was stopped.
pub(super) fn play<T>(
    shard: Shard,
    total: u64,
    play: impl FnOnce(Range<u64>, &Progress) -> Result<T>,
) -> Result<(T, bool)> {
    let (progress, trials) = (stop_on_interrupt(), shard.trials(total));
    progress.plan(trials.end - trials.start);
    Ok((with_progress_bar(&progress, "trials", || play(trials, &progress))?, progress.is_stopped()))
}

/// A shard that was stopped is printed, and fails, so that a scheduler runs it again.
pub(super) fn print(place: Shard, scenario: String, replay: impl Fn(u64) -> String, work: Work, partial: bool) -> Done {
    let (command, mark) = (replay(u64::MAX), u64::MAX.to_string());
    let replay = <[&str; 2]>::from(command.split_once(&mark).unwrap_or_default()).map(String::from);
    output::print(&output::json_line(&Part { place, scenario, replay, work }.into_file(partial))?)?;
    if partial {
        Err(Failure::Input(Error::new("the shard was stopped before its end").help("run it again")))
    } else {
        Ok(())
    }
}
