//! Which snapshot belongs to which scenario.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Error, Result};
use crate::scenario::scenarios_under;

pub(super) const SCENARIOS: &str = "scenarios";
const SNAPSHOTS: &str = "snapshots";

/// The folder `scenarios` that a file is in, or else the file's own.
pub(super) fn home(scenario: &Path) -> (PathBuf, &Path) {
    let folder = scenario.parent().unwrap_or(Path::new(""));
    match scenario.ancestors().find(|folder| folder.ends_with(SCENARIOS)) {
        Some(scenarios) => (scenarios.with_file_name(SNAPSHOTS), scenarios),
        None => (folder.join(SNAPSHOTS), folder),
    }
}

/// `scenarios/a/b.ron` has `snapshots/a__b.snap`.
pub(super) fn snapshot_of(scenario: &Path) -> PathBuf {
    let (snapshots, scenarios) = home(scenario);
    let inner = scenario.strip_prefix(scenarios).unwrap_or(scenario).with_extension("");
    snapshots.join(inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("__") + ".snap")
}

/// Each snapshot's path, with the scenarios that have it, tested or not.
#[derive(Debug)]
pub(super) struct Owners(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Owners {
    /// Of all the scenarios in the folders that these are in.
    pub fn beside(scenarios: &[PathBuf]) -> Self {
        let mut owners = BTreeMap::<_, BTreeSet<_>>::new();
        for (snapshots, folder) in scenarios.iter().map(|scenario| home(scenario)).collect::<BTreeSet<_>>() {
            let files = fs::read_dir(&snapshots).into_iter().flatten().flatten().map(|file| file.path());
            for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "snap")) {
                owners.entry(file).or_default();
            }
            let own_home = snapshots.parent().and_then(real);
            for scenario in scenarios_under(&[Path::new(".").join(folder)]) {
                let snapshot = snapshot_of(&scenario);
                if home(&scenario).0.parent().and_then(real) == own_home {
                    owners
                        .entry(snapshots.join(snapshot.file_name().unwrap_or_default()))
                        .or_default()
                        .insert(scenario);
                }
            }
        }
        Self(owners)
    }

    /// Refuses a scenario whose snapshot another would write over.
    pub fn check_alone(&self, scenario: &Path) -> Result<()> {
        let snapshot = snapshot_of(scenario);
        let mut owners = self.0.get(&snapshot).into_iter().flatten();
        let Some((first, second)) = owners.next().zip(owners.next()) else { return Ok(()) };
        let [first, second, snapshot] = [first, second, &snapshot].map(|path| path.display());
        Err(Error::new(format!("{first} and {second} would both have {snapshot}")).help("rename one of them"))
    }

    /// The snapshots that no scenario has.
    pub fn orphans(&self) -> Vec<PathBuf> {
        self.0.iter().filter(|(_, owners)| owners.is_empty()).map(|(file, _)| file.clone()).collect()
    }
}

fn real(folder: &Path) -> Option<PathBuf> {
    Path::new(".").join(folder).canonicalize().ok()
}
