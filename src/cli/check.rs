//! `turnwright check`

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Done, Failure};
use super::scenario::RuleFlags;
use super::watch::{Pass, repeat};
use crate::lab::check;

/// Find the mistakes in packs and scenarios, without running them
#[derive(Args)]
#[command(after_help = "Example: turnwright check rules/my_mod")]
pub(super) struct Check {
    /// Scenarios, packs, or folders of them [default: everything under this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Check {
    pub fn execute(&self) -> Done {
        let watched = if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() };
        repeat(self.rules.watch, &watched, &self.rules.options(), |pass| self.check(pass).map(|()| None))
    }

    fn check(&self, pass: &Pass<'_>) -> Done {
        let checked = pass.settled(check(&self.paths, &self.rules.options(), pass.progress))?;
        pass.clear(self.json)?;
        output::diagnostics(&checked.findings);
        output::print_answer(&checked, self.json)?;
        if checked.errors() > 0 || (self.strict && checked.warnings() > 0) { Err(Failure::Reported) } else { Ok(()) }
    }
}
