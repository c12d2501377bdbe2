//! Replays scenarios against their snapshots, and judges their expectations.

mod owners;
mod recording;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use owners::{Owners, SCENARIOS, home, snapshot_of};
pub use recording::DiffLine;
pub(crate) use recording::Recording;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::files::write_atomically;
use crate::battle::Event;
use crate::diagnostic::{Diagnostic, Error, Problems, Result};
use crate::play::Replay;
use crate::progress::Progress;
use crate::scenario::{Options, Shelf, Subject, WordScenario, is_word_game, scenarios_under};
use crate::sim::{judge, thread_count};
use crate::words::WordEvent;

/// How a game becomes its log. `report/` has the words, and so has the calls that test.
pub(crate) struct Narration {
    /// Gives the last event too.
    pub battle: fn(Replay) -> Result<(Recording, Option<Event>)>,
    pub words: fn(&[WordEvent]) -> Recording,
}

/// How the log of a scenario's first trial stands to its snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snapshot {
    /// They are the same.
    Matches,
    /// The snapshot has been written.
    Blessed,
    /// There is no snapshot.
    Missing,
    /// They differ.
    Differs {
        /// Where they first do, such as "round 2, turn 3".
        moment: String,
        /// How, from a little before that.
        lines: Vec<DiffLine>,
    },
    /// An error among the findings kept them from being compared.
    NotCompared,
}

/// The test of one scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tested {
    /// Its path.
    pub scenario: PathBuf,
    /// The path of its snapshot.
    pub snapshot_file: PathBuf,
    /// How its log stands to that.
    pub snapshot: Snapshot,
    /// Errors, expectations that fail, and those too close to call.
    pub findings: Vec<Diagnostic>,
}

impl Tested {
    /// Whether its log is as its snapshot now has it, and no finding is an error.
    pub fn passed(&self) -> bool {
        matches!(self.snapshot, Snapshot::Matches | Snapshot::Blessed)
            && !self.findings.iter().any(Diagnostic::is_error)
    }
}

/// The tests of some scenarios.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResults {
    /// In the order of their paths.
    pub tests: Vec<Tested>,
    /// The snapshots that no scenario has.
    pub orphaned: Vec<PathBuf>,
    /// Whether it was stopped before the last scenario.
    pub partial: bool,
}

impl Serialize for TestResults {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |path: &PathBuf| path.display().to_string();
        let named =
            |pick: fn(&Tested) -> Option<&PathBuf>| self.tests.iter().filter_map(pick).map(name).collect::<Vec<_>>();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("passed", &named(|test| test.passed().then_some(&test.scenario)))?;
        map.serialize_entry("failed", &named(|test| (!test.passed()).then_some(&test.scenario)))?;
        map.serialize_entry(
            "blessed",
            &named(|test| (test.snapshot == Snapshot::Blessed).then_some(&test.snapshot_file)),
        )?;
        map.serialize_entry("orphaned", &self.orphaned.iter().map(name).collect::<Vec<_>>())?;
        if self.partial {
            map.serialize_entry("partial", &true)?;
        }
        map.end()
    }
}

/// Some scenarios to test. Those that share packs share one reading of them, so find it again after a pack changes.
#[derive(Debug)]
pub struct TestSuite {
    scenarios: Vec<PathBuf>,
    owners: Owners,
    options: Options,
    shelf: Mutex<Shelf>,
    blesses: bool,
    threads: usize,
}

fn or_default(paths: &[PathBuf]) -> Vec<PathBuf> {
    if paths.is_empty() { vec![SCENARIOS.into()] } else { paths.to_vec() }
}

impl TestSuite {
    /// `paths` are scenarios or folders of them, and by default `scenarios`.
    pub fn find(paths: &[PathBuf], options: &Options) -> Result<Self> {
        let scenarios = scenarios_under(&or_default(paths));
        if scenarios.is_empty() {
            return Err(Error::new("found no scenario to test").help("put them in a folder `scenarios`, or name them"));
        }
        let (owners, threads) = (Owners::beside(&scenarios), thread_count(None));
        Ok(Self {
            scenarios,
            owners,
            options: options.clone(),
            shelf: Shelf::new(options).into(),
            blesses: false,
            threads,
        })
    }

    /// What a suite of these `paths` reads besides its packs: they, and the folders of their snapshots.
    pub fn inputs(paths: &[PathBuf]) -> Vec<PathBuf> {
        let mut inputs = or_default(paths);
        inputs.extend(scenarios_under(&inputs).iter().map(|scenario| home(scenario).0));
        inputs.dedup();
        inputs
    }

    /// Writes the snapshots that are missing or differ, or does not.
    #[must_use]
    pub fn blessing(self, blesses: bool) -> Self {
        Self { blesses, ..self }
    }

    /// Uses so many threads, or with `None` one for each core.
    #[must_use]
    pub fn with_threads(self, threads: Option<NonZeroUsize>) -> Self {
        Self { threads: thread_count(threads), ..self }
    }

    /// Those that were found.
    pub fn scenarios(&self) -> &[PathBuf] {
        &self.scenarios
    }

    /// Gathers tests that were run one by one.
    pub fn results(&self, tests: Vec<Tested>) -> TestResults {
        TestResults { partial: tests.len() < self.scenarios.len(), tests, orphaned: self.owners.orphans() }
    }

    pub(crate) fn run_narrated(&self, narration: &Narration, progress: &Progress) -> TestResults {
        progress.plan(self.scenarios.len() as u64);
        let test = |scenario: &PathBuf| {
            let tested = (!progress.is_stopped()).then(|| self.test_narrated(scenario, narration, progress))?;
            progress.advance(1);
            // A stop may be why it could not be compared.
            (tested.snapshot != Snapshot::NotCompared || !progress.is_stopped()).then_some(tested)
        };
        self.results(self.scenarios.iter().map_while(test).collect())
    }

    pub(crate) fn test_narrated(&self, scenario: &Path, narration: &Narration, progress: &Progress) -> Tested {
        let (snapshot_file, mut problems) = (snapshot_of(scenario), Problems::default());
        let recording =
            self.owners.check_alone(scenario).and_then(|()| self.record(scenario, narration, progress, &mut problems));
        let compared = recording.and_then(|recording| self.compare(&recording, scenario, &snapshot_file));
        let snapshot = problems.keep(compared).unwrap_or(Snapshot::NotCompared);
        Tested { scenario: scenario.into(), snapshot_file, snapshot, findings: problems.into_findings() }
    }

    /// Plays the first trial, and judges the scenario's expectations.
    fn record(
        &self,
        path: &Path,
        narration: &Narration,
        progress: &Progress,
        problems: &mut Problems,
    ) -> Result<Recording> {
        if is_word_game(path)? {
            let scenario = WordScenario::load(path, &self.options)?;
            let events: Vec<WordEvent> = scenario.replay(1).collect::<Result<_>>()?;
            let failures = events.last().map(|end| scenario.failed_expectations(end)).unwrap_or_default();
            failures.into_iter().for_each(|failure| problems.error(failure));
            return Ok((narration.words)(&events));
        }
        let loaded = self.shelf.lock().unwrap_or_else(PoisonError::into_inner).load(Subject::read(path)?)?;
        let scenario = loaded.into_scenario()?;
        let (recording, end) = (narration.battle)(scenario.replay(1))?;
        end.map_or(Ok(()), |end| judge(&scenario, &end, self.threads, progress, problems))?;
        Ok(recording)
    }

    fn compare(&self, recording: &Recording, scenario: &Path, file: &Path) -> Result<Snapshot> {
        let old = file.exists().then(|| Recording::read(file)).transpose()?;
        let old = old.as_ref().map(|source| source.text.as_str());
        match old.map(|old| recording.difference(old)) {
            Some(None) => Ok(Snapshot::Matches),
            _ if self.blesses => {
                let text = recording.snapshot(old, &scenario.to_string_lossy().replace('\\', "/"))?;
                write_atomically(file, &text).map(|()| Snapshot::Blessed)
            }
            Some(Some((moment, lines))) => Ok(Snapshot::Differs { moment, lines }),
            None => Ok(Snapshot::Missing),
        }
    }
}
