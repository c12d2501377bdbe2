//! `turnwright check`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{self, Done, Failure};
use super::scenario::RuleFlags;
use super::watch::{Pass, repeat};
use crate::Diagnostic;
use crate::scenario::check;
use crate::text::plural;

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
        let report = pass.settled(check(&self.paths, &self.rules.options()))?;
        pass.clear(self.json)?;
        let errors = report.findings.iter().filter(|finding| finding.is_error()).count() as u64;
        let warnings = report.findings.len() as u64 - errors;
        output::diagnostics(&report.findings);
        if self.json {
            let findings: Vec<_> = report.findings.iter().map(as_json).collect();
            let (packs, scenarios) = (report.packs, report.scenarios);
            output::print(&output::json_line(
                &json!({"packs": packs, "scenarios": scenarios, "errors": errors, "warnings": warnings, "findings": findings}),
            )?)?;
        } else {
            let [packs, scenarios, errors, warnings] =
                [(report.packs, "pack"), (report.scenarios, "scenario"), (errors, "error"), (warnings, "warning")]
                    .map(|(count, noun)| plural(count, noun));
            output::print(&format!("Checked {packs} and {scenarios}: {errors}, {warnings}.\n"))?;
        }
        if errors > 0 || (self.strict && warnings > 0) { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn as_json(finding: &Diagnostic) -> serde_json::Value {
    let (file, line) = finding.location().unzip();
    let severity = if finding.is_error() { "error" } else { "warning" };
    json!({"severity": severity, "file": file, "line": line, "message": finding.message(), "help": finding.help()})
}
