//! `turnwright rules`

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Done};
use super::scenario::RuleFlags;
use super::watch::{Pass, repeat};
use crate::lab::{Lab, Listing};
use crate::report::{Line, render};

/// Show the merged rules, and the file that each value comes from
#[derive(Args)]
#[command(after_help = "Example: turnwright rules critical --only params")]
pub(super) struct Rules {
    /// A scenario or a pack, by its path or its name
    #[arg(value_name = "SCENARIO|PACK")]
    subject: PathBuf,
    /// Show only the paths that start with this
    #[arg(long, value_name = "PATH")]
    only: Option<String>,
    /// Show instead what each hook of this name compiles to
    #[arg(long, value_name = "HOOK", conflicts_with_all = ["only", "json"])]
    ir: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Rules {
    pub fn execute(&self) -> Done {
        repeat(self.rules.watch, std::slice::from_ref(&self.subject), &self.rules.options(), |pass| {
            self.show(pass).map(|()| None)
        })
    }

    fn show(&self, pass: &Pass<'_>) -> Done {
        let lab = pass.settled(Lab::open(&self.subject, &self.rules.options()))?;
        pass.clear(self.json)?;
        if let Some(hook) = &self.ir {
            return show_ir(&lab, hook);
        }
        let values = lab.rules(self.only.as_deref().unwrap_or_default())?;
        output::diagnostics(lab.warnings());
        output::print_answer(&values, self.json)
    }
}

fn show_ir(lab: &Lab, hook: &str) -> Done {
    output::diagnostics(&[lab.warnings(), lab.fallbacks()].concat());
    let text = |Listing { file, line, code }| format!("{hook} at {file}:{line}\n{code}");
    let texts: Vec<String> = lab.listings(hook)?.into_iter().map(text).collect();
    output::print(&render(&texts.join("\n").lines().map(Line::from).collect::<Vec<_>>(), false))
}
