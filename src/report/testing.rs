//! The logs that snapshots hold, and how tests went.

use std::path::Path;

use super::{BAD, BOLD, DIM, GOOD, Line, Narrator, WARY, render, words};
use crate::battle::Event;
use crate::diagnostic::Result;
use crate::lab::{DiffLine, Narration, Recording, Snapshot, TestResults, TestSuite, Tested};
use crate::play::Replay;
use crate::progress::Progress;
use crate::text::plural;

const NARRATION: Narration = Narration { battle: record_battle, words: words::recording };

impl TestSuite {
    /// Tests every scenario. `progress` counts them, and the trials that their expectations take.
    pub fn run(&self, progress: &Progress) -> TestResults {
        self.run_narrated(&NARRATION, progress)
    }

    /// Tests one of [`Self::scenarios`]. `progress` counts trials, and a stop fails the test.
    pub fn test(&self, scenario: &Path, progress: &Progress) -> Tested {
        self.test_narrated(scenario, &NARRATION, progress)
    }
}

/// Plays a battle no further than a snapshot could hold.
fn record_battle(events: Replay) -> Result<(Recording, Option<Event>)> {
    let (mut narrator, mut recording) = (Narrator::default(), Recording::default());
    let (mut moment, mut round, mut last) = ("the set-up".to_owned(), 0, None);
    let mut fight = String::new();
    for event in events {
        let event = last.insert(event?);
        match event {
            Event::FightStart { fight: number, .. } => {
                (moment, fight) = (format!("the set-up of fight {number}"), format!("fight {number}, "));
            }
            Event::Rest { after } => moment = format!("the rest after fight {after}"),
            Event::Round { round: next } => (moment, round) = (format!("{fight}round {next}"), *next),
            Event::Turn { turn, .. } => moment = format!("{fight}round {round}, turn {turn}"),
            _ => {}
        }
        recording.add(&render(&narrator.tell(event), false), &moment);
        recording.check_length(&moment)?;
    }
    Ok((recording, last))
}

fn diff_line(line: &DiffLine) -> Line {
    match line {
        DiffLine::Same(text) => Line::styled(DIM, format!("  {text}")),
        DiffLine::Removed(text) => Line::styled(BAD, format!("- {text}")),
        DiffLine::Added(text) => Line::styled(GOOD, format!("+ {text}")),
        DiffLine::Skipped(lines) => Line::styled(DIM, format!("  … {} more, ending:", plural(*lines, "line"))),
    }
}

/// The verdict, and how the log differs.
pub(crate) fn tested_lines(test: &Tested) -> Vec<Line> {
    let verdict = if test.passed() { Line::styled(GOOD, "ok    ") } else { Line::styled(BAD.bold(), "FAIL  ") };
    let (mut lines, file) = (vec![verdict + test.scenario.to_string_lossy()], test.snapshot_file.display());
    match &test.snapshot {
        Snapshot::Differs { moment, lines: diff } => {
            lines.push(format!("The log differs from {file} in {moment}:").into());
            lines.extend(diff.iter().map(diff_line));
        }
        Snapshot::Missing => lines.push(format!("There is no {file}. Look at the log with `turnwright run`.").into()),
        Snapshot::Matches | Snapshot::Blessed | Snapshot::NotCompared => {}
    }
    lines
}

pub(super) fn totals(results: &TestResults) -> String {
    let passed = results.tests.iter().filter(|test| test.passed()).count();
    format!("{passed} passed, {} failed", results.tests.len() - passed)
}

pub(crate) fn total_lines(results: &TestResults) -> Vec<Line> {
    let note = |word: &str, path: &Path| Line::styled(WARY, word) + path.to_string_lossy();
    let blessed = results.tests.iter().filter(|test| test.snapshot == Snapshot::Blessed);
    let written = blessed.map(|test| note("wrote ", &test.snapshot_file));
    let orphaned = results.orphaned.iter().map(|path| note("orphaned, with no scenario: ", path));
    written.chain(orphaned).chain([Line::styled(BOLD, totals(results))]).collect()
}
