//! `turnwright test`

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Done, Failure};
use super::progress::with_hints;
use super::scenario::RuleFlags;
use super::watch::repeat;
use crate::Progress;
use crate::lab::{Snapshot, TestSuite, Tested};
use crate::report::testing::{tested_lines, total_lines};
use crate::report::{Line, render};

/// Replay scenarios against their snapshots, and judge their expectations
#[derive(Args)]
#[command(after_help = "Example: turnwright test --bless")]
pub(super) struct Test {
    /// Scenarios, or folders of them [default: scenarios]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the snapshots that are missing or differ
    #[arg(long, conflicts_with = "watch")]
    bless: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Test {
    pub fn execute(&self) -> Done {
        repeat(self.rules.watch, &TestSuite::inputs(&self.paths), &self.rules.options(), |pass| {
            pass.clear(self.json)?;
            self.test_all().map(|()| None)
        })
    }

    fn test_all(&self) -> Done {
        let (suite, mut tests) =
            (TestSuite::find(&self.paths, &self.rules.options())?.blessing(self.bless), Vec::new());
        for scenario in suite.scenarios() {
            let progress = Progress::default();
            let test = with_hints(&progress, || suite.test(scenario, &progress));
            let mut lines = tested_lines(&test);
            if matches!(test.snapshot, Snapshot::Missing | Snapshot::Differs { .. }) {
                let path = output::shell_word(&scenario.to_string_lossy());
                lines.extend([format!("If that is right: turnwright test {path} --bless").into(), Line::default()]);
            }
            self.show(&lines)?;
            output::diagnostics(&test.findings);
            tests.push(test);
        }
        let results = suite.results(tests);
        self.show(&total_lines(&results))?;
        if self.json {
            output::print(&output::json_line(&results)?)?;
        }
        if results.tests.iter().all(Tested::passed) { Ok(()) } else { Err(Failure::Reported) }
    }

    fn show(&self, lines: &[Line]) -> Done {
        if self.json {
            output::message(render(lines, true).trim_end());
            return Ok(());
        }
        output::print(&render(lines, output::is_coloured()))
    }
}
