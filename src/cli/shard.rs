//! `--shard`, and `turnwright merge`

use std::path::PathBuf;

use clap::Args;

use super::interrupt::stop_on_interrupt;
use super::lab::LabFlags;
use super::output::{self, Done, Failure};
use super::progress::with_progress_bar;
use super::watch::repeat;
use super::{sim, words};
use crate::lab::{MergedAnswer, ShardFile, merge};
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
        let merged = merge(&self.files)?;
        let replay = |trial: u64| merged.replay(trial);
        match &merged.answer {
            MergedAnswer::Sweep(sweep) => {
                repeat(false, &[], &Options::default(), |pass| self.lab.show(&**sweep, self.json, pass))
            }
            MergedAnswer::Sim(summary) if summary.breakdown.is_none() && self.lab.report.is_some() => {
                let error = Error::new("`--report` needs a breakdown, and these shards have none");
                Err(error.help("run every shard with `--breakdown`").into())
            }
            MergedAnswer::Sim(summary) => sim::print(summary, self.json, &self.lab, replay),
            MergedAnswer::Words(_) if self.lab.wants_a_document() => {
                Err(Error::new("`--csv` and `--report` are not for the shards of a word game")
                    .help("use `--json`")
                    .into())
            }
            MergedAnswer::Words(summary) => words::print(summary, self.json, replay),
        }
    }
}

/// Plays a shard's share of a simulation's trials under a progress bar.
pub(super) fn play(share: &dyn Fn(&Progress) -> Result<ShardFile>) -> Result<ShardFile> {
    let progress = stop_on_interrupt();
    with_progress_bar(&progress, "trials", || share(&progress))
}

/// A shard that was stopped is printed, and fails, so that a scheduler runs it again.
pub(super) fn print(shard: ShardFile, [before, after]: [String; 2]) -> Done {
    let shard = shard.with_replay(&before, &after);
    output::print(&output::json_line(&shard)?)?;
    if shard.is_partial() {
        Err(Failure::Input(Error::new("the shard was stopped before its end").help("run it again")))
    } else {
        Ok(())
    }
}
