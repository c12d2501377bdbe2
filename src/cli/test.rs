//! `turnwright test`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::output::{self, Done, Failure};
use super::progress::with_hints;
use super::scenario::RuleFlags;
use super::snapshots::{Owners, SCENARIOS, home, snapshot_of};
use super::watch::repeat;
use crate::diagnostic::Problems;
use crate::report::{BAD, BOLD, GOOD, Line, Recording, WARY, recording, render};
use crate::scenario::{is_word_game, scenarios_under};
use crate::sim::judge;
use crate::{BattleScenario, Error, Progress, Result, WordEvent, WordScenario};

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

#[derive(Default, Serialize)]
struct Report {
    passed: Vec<String>,
    failed: Vec<String>,
    blessed: Vec<String>,
    orphaned: Vec<String>,
}

impl Test {
    pub fn execute(&self) -> Done {
        let paths = if self.paths.is_empty() { vec![PathBuf::from(SCENARIOS)] } else { self.paths.clone() };
        let snapshots = scenarios_under(&paths).into_iter().map(|scenario| home(&scenario).0);
        let mut watched: Vec<PathBuf> = paths.iter().cloned().chain(snapshots).collect();
        watched.dedup();
        repeat(self.rules.watch, &watched, &self.rules.options(), |pass| {
            pass.clear(self.json)?;
            self.test_all(&paths).map(|()| None)
        })
    }

    fn test_all(&self, paths: &[PathBuf]) -> Done {
        let scenarios = scenarios_under(paths);
        if scenarios.is_empty() {
            return Err(Error::new("found no scenario to test")
                .help("put them in a folder `scenarios`, or name them")
                .into());
        }
        let (mut report, owners) = (Report::default(), Owners::beside(&scenarios));
        for scenario in &scenarios {
            let (name, mut problems) = (scenario.display().to_string(), Problems::default());
            let tested =
                owners.check_alone(scenario).and_then(|()| self.test_one(scenario, &mut report, &mut problems));
            let diff = problems.keep(tested).unwrap_or_default();
            let findings = problems.into_findings();
            let failed = !diff.is_empty() || findings.iter().any(|finding| finding.is_error());
            let verdict = if failed { Line::styled(BAD.bold(), "FAIL  ") } else { Line::styled(GOOD, "ok    ") };
            self.show(&[vec![verdict + &name], diff].concat())?;
            output::diagnostics(&findings);
            if failed { &mut report.failed } else { &mut report.passed }.push(name);
        }
        report.orphaned = owners.orphans();
        let notes =
            |word: &str, paths: &[String]| paths.iter().map(|path| Line::styled(WARY, word) + path).collect::<Vec<_>>();
        let total = Line::styled(BOLD, format!("{} passed, {} failed", report.passed.len(), report.failed.len()));
        self.show(
            &[notes("wrote ", &report.blessed), notes("orphaned, with no scenario: ", &report.orphaned), vec![total]]
                .concat(),
        )?;
        if self.json {
            output::print(&output::json_line(&report)?)?;
        }
        if report.failed.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    fn show(&self, lines: &[Line]) -> Done {
        if self.json {
            output::message(render(lines, true).trim_end());
            return Ok(());
        }
        output::print(&render(lines, output::is_coloured()))
    }

    /// Plays the first trial, and judges the scenario's expectations.
    fn record(&self, path: &Path, problems: &mut Problems) -> Result<Recording> {
        if is_word_game(path)? {
            let scenario = WordScenario::load(path, &self.rules.options())?;
            let events: Vec<WordEvent> = scenario.replay(1).collect::<Result<_>>()?;
            let failures = events.last().map(|end| scenario.failed_expectations(end)).unwrap_or_default();
            failures.into_iter().for_each(|failure| problems.error(failure));
            return Ok(recording(&events));
        }
        let scenario = BattleScenario::load(path, &self.rules.options())?;
        let (recording, end) = Recording::of_battle(scenario.replay(1))?;
        let progress = Progress::default();
        end.map_or(Ok(()), |end| with_hints(&progress, || judge(&scenario, &end, &progress, problems)))?;
        Ok(recording)
    }

    /// Gives how the log differs from its snapshot, which is nothing if it passes.
    fn test_one(&self, path: &Path, report: &mut Report, problems: &mut Problems) -> Result<Vec<Line>> {
        let (recording, file) = (self.record(path, problems)?, snapshot_of(path));
        let old = file.exists().then(|| Recording::read(&file)).transpose()?;
        let old = old.as_ref().map(|source| source.text.as_str());
        let accept =
            format!("If that is right: turnwright test {} --bless", output::shell_word(&path.to_string_lossy()));
        let diff = match old.map(|old| recording.difference(old)) {
            Some(None) => return Ok(Vec::new()),
            Some(Some((moment, diff))) => {
                [vec![format!("The log differs from {} in {moment}:", file.display()).into()], diff].concat()
            }
            None => vec![format!("There is no {}. Look at the log with `turnwright run`.", file.display()).into()],
        };
        if !self.bless {
            return Ok([diff, vec![accept.into(), Line::default()]].concat());
        }
        output::write_atomically(&file, &recording.snapshot(old, &path.to_string_lossy().replace('\\', "/"))?)?;
        report.blessed.push(file.display().to_string());
        Ok(Vec::new())
    }
}
