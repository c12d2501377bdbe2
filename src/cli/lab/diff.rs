//! `turnwright diff`

use std::path::PathBuf;

use clap::Args;

use super::{LabFlags, given, work};
use crate::cli::interrupt;
use crate::cli::output::{self, Done};
use crate::cli::scenario::RuleFlags;
use crate::cli::sim::parse_trials;
use crate::cli::watch::repeat;
use crate::lab::{DiffQuestion, LeftOut, Objection};
use crate::report::document::Scale;
use crate::scenario::parse_share;
use crate::text::printable;
use crate::{Error, Options, Result};

/// Compare two versions of the rules over a set of scenarios, on the same seeds
#[derive(Args)]
#[command(after_help = "--mod and --set apply to the later version only.

Examples:
  turnwright diff --git HEAD --markdown --fail-over 2%
  turnwright diff poison duel --mod lucky")]
pub(in crate::cli) struct Diff {
    /// Scenarios, or folders of them [default: scenarios]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The earlier version is this git revision
    #[arg(long, value_name = "REV", conflicts_with = "before")]
    git: Option<String>,
    /// The earlier version has the packs in this folder
    #[arg(long, value_name = "DIR")]
    before: Option<PathBuf>,
    /// The later version has the packs in this folder [default: the usual ones]
    #[arg(long, value_name = "DIR")]
    after: Option<PathBuf>,
    /// How many pairs of battles to play for each scenario
    #[arg(long, value_name = "N", value_parser = parse_trials, default_value = "100000")]
    trials: u64,
    /// Use exact odds in place of sampling
    #[arg(long, conflicts_with = "trials")]
    exact: bool,
    /// Fail if a win rate moves by more than this and more than noise, as in 2%
    #[arg(long, value_name = "MARGIN", value_parser = parse_threshold)]
    fail_over: Option<f64>,
    /// Use this seed in place of the scenarios'
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    markdown: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lab: LabFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

fn parse_threshold(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("give a change from 0 to below 100%, as in 2% or 0.02")
}

impl Diff {
    fn question(&self, options: &Options) -> DiffQuestion {
        let question = DiffQuestion::new(&self.paths, options).threads(self.lab.threads);
        let question = if self.exact { question.exact() } else { question.trials(self.trials) };
        let question = given(question, self.before.as_deref(), DiffQuestion::before);
        let question = given(question, self.after.as_deref(), DiffQuestion::after);
        let question = given(question, self.git.as_deref(), DiffQuestion::revision);
        given(question, self.fail_over, DiffQuestion::fail_over)
    }

    pub fn execute(&self) -> Done {
        // Before a revision is copied, so that Ctrl-C removes the copy.
        if self.git.is_some() {
            interrupt::listen();
        }
        let options = Options { seed: self.seed, ..self.rules.options() };
        let versions = self.question(&options).open()?;
        let watched = Options { rules: versions.folders().to_vec(), ..options };
        repeat(self.rules.watch, versions.paths(), &watched, |pass| {
            let loaded = pass.settled(versions.load())?;
            self.print_notes(&loaded.left_out, &loaded.outside_packs);
            let noun = if self.exact { "versions" } else { "pairs" };
            let diff = work(pass, noun, |progress| versions.compare(loaded, progress))?;
            let headline = self.lab.show_as(&diff, self.json, self.markdown, pass)?;
            diff.objection.map_or(Ok(headline), |objection| Err(self.failure(objection).into()))
        })
    }

    fn print_notes(&self, left_out: &[LeftOut], outside_packs: &[PathBuf]) {
        let note = |text: String| output::message(&printable(&format!("note: {text}")));
        for LeftOut { scenario, reason } in left_out {
            note(format!("{scenario} is left out: {reason}"));
        }
        let revision = self.git.as_deref().unwrap_or_default();
        for pack in outside_packs {
            note(format!("{} is outside the repository, so {revision} is given it as it is now", pack.display()));
        }
    }

    fn failure(&self, objection: Objection) -> Error {
        match objection {
            Objection::Moved { scenario, change } => {
                let (change, limit) =
                    (Scale::Points.write(change), Scale::Rate.write(self.fail_over.unwrap_or_default()));
                Error::new(format!("{scenario} moved by {change} points, past the limit of {limit}"))
            }
            Objection::Unfinished => Error::new("stopped before every scenario was compared"),
        }
    }
}
