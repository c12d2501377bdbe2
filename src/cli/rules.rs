//! `turnwright rules`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{self, Done};
use super::scenario::RuleFlags;
use super::watch::{Pass, repeat};
use crate::Error;
use crate::report::{BOLD, DIM, Line, render, shown, table};
use crate::scenario::{Loaded, Origin, Subject};
use crate::text::{name_key, suggest};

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
        let loaded =
            pass.settled(Subject::find(&self.subject).and_then(|subject| Loaded::new(subject, &self.rules.options())))?;
        pass.clear(self.json)?;
        if let Some(hook) = &self.ir {
            return show_ir(loaded, hook);
        }
        let mut origins = loaded.origins();
        let prefix = name_key(self.only.as_deref().unwrap_or_default());
        let is_wanted = |origin: &Origin| name_key(&origin.path).starts_with(&prefix);
        if !origins.iter().any(is_wanted) {
            let sections = origins.iter().filter_map(|origin| origin.path.split('.').next());
            return Err(Error::new(format!("no path starts with `{prefix}`")).help(suggest(&prefix, sections)).into());
        }
        origins.retain(is_wanted);
        let hash = loaded.rules.hash.clone();
        output::diagnostics(&loaded.problems.into_warnings());
        if self.json {
            let entry = |Origin { path, value, span }: &Origin| json!({"path": path, "value": value, "file": span.source.name, "line": span.line()});
            return output::print(&output::json_line(
                &json!({"rules_hash": hash, "values": origins.iter().map(entry).collect::<Vec<_>>()}),
            )?);
        }
        let section = |origin: &Origin| origin.path.split('.').next().map(str::to_owned);
        let row = |origin: &Origin| {
            vec![
                Line::from(&origin.path),
                Line::styled(BOLD, shown(&origin.value)),
                Line::styled(DIM, origin.span.to_string()),
            ]
        };
        let sections =
            origins.chunk_by(|a, b| section(a) == section(b)).map(|part| table("<<<", part.iter().map(row).collect()));
        let heading = vec![Line::styled(BOLD, format!("Rules {hash}"))];
        output::print(&render(
            &[heading].into_iter().chain(sections).collect::<Vec<_>>().join(&Line::default()),
            output::is_coloured(),
        ))
    }
}

fn show_ir(loaded: Loaded, hook: &str) -> Done {
    let listings: Vec<_> = loaded.rules.listings().collect();
    output::diagnostics(&[&loaded.problems.into_warnings(), loaded.rules.fallbacks()].concat());
    let wanted = listings.iter().filter(|(name, ..)| *name == hook);
    let texts: Vec<String> = wanted.map(|(name, span, code)| format!("{name} at {span}\n{code}")).collect();
    if texts.is_empty() {
        let help = suggest(hook, listings.iter().map(|(name, ..)| *name));
        return Err(Error::new(format!("no hook called `{hook}` compiles here")).help(help).into());
    }
    output::print(&render(&texts.join("\n").lines().map(Line::from).collect::<Vec<_>>(), false))
}
