//! Compares two versions of the rules: by options, by folders, or with a git revision.

mod changes;
mod git;
mod impact;
mod pairs;
mod revision;
mod temporary;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub use changes::{ScriptChange, ValueChange};
use impact::ScenarioPair;
pub use impact::{Diff, Impact, LeftOut, Objection, Verdict};
use revision::Revision;
pub use temporary::clean_up_and_exit;

use super::Workers;
use crate::content::MANIFEST;
use crate::diagnostic::{Error, Result};
use crate::progress::Progress;
use crate::scenario::{Options, SEARCH_TRIALS};
use crate::sim::{Simulation, thread_count};

const DEFAULT_TRIALS: u64 = 100_000;

/// Two versions of the rules, and the scenarios to compare them over.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct DiffQuestion {
    paths: Vec<PathBuf>,
    options: Options,
    before: Option<PathBuf>,
    after: Option<PathBuf>,
    revision: Option<String>,
    /// `None` for exact odds.
    trials: Option<u64>,
    limit: Option<f64>,
    threads: Option<NonZeroUsize>,
}

impl DiffQuestion {
    /// `paths` are scenarios or folders of them, and by default `scenarios`. The mods and the overrides of `options`
    /// are for the later version only.
    pub fn new(paths: &[PathBuf], options: &Options) -> Self {
        Self {
            paths: if paths.is_empty() { vec!["scenarios".into()] } else { paths.to_vec() },
            options: options.clone(),
            before: None,
            after: None,
            revision: None,
            trials: Some(if options.players.iter().any(|given| given.player.searches()) {
                SEARCH_TRIALS
            } else {
                DEFAULT_TRIALS
            }),
            limit: None,
            threads: None,
        }
    }

    /// The earlier version has the packs in this folder.
    pub fn before(self, folder: &Path) -> Self {
        Self { before: Some(folder.into()), ..self }
    }

    /// The later version has the packs in this folder.
    pub fn after(self, folder: &Path) -> Self {
        Self { after: Some(folder.into()), ..self }
    }

    /// The earlier version is this git revision.
    pub fn revision(self, name: &str) -> Self {
        Self { revision: Some(name.into()), ..self }
    }

    /// Plays so many pairs of battles for each scenario. The default is 100,000.
    pub fn trials(self, trials: u64) -> Self {
        Self { trials: Some(trials), ..self }
    }

    /// Uses exact odds in place of sampling.
    pub fn exact(self) -> Self {
        Self { trials: None, ..self }
    }

    /// Raises a [`Diff::objection`] if a win rate moves by more than this, from 0 to 1, and by more than noise.
    pub fn fail_over(self, limit: f64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Uses so many threads, or with `None` one for each core.
    pub fn threads(self, threads: Option<NonZeroUsize>) -> Self {
        Self { threads, ..self }
    }

    /// Finds the two versions. A git revision is copied to a temporary folder, for as long as they are kept.
    pub fn open(&self) -> Result<Versions> {
        Simulation { trials: self.trials, ..Simulation::default() }.most_trials()?;
        if self.limit.is_some_and(|limit| !(0.0..1.0).contains(&limit)) {
            return Err(Error::new("the limit on a change must be from 0 to below 1"));
        }
        let with_packs = |options: Options, folder: &Option<PathBuf>| -> Result<Options> {
            let first = folder.as_deref().map(packs_in).transpose()?;
            Ok(Options { rules: first.into_iter().chain(options.rules).collect(), ..options })
        };
        let plain = Options { mods: Vec::new(), overrides: Vec::new(), ..self.options.clone() };
        let (mut before, after) = (with_packs(plain, &self.before)?, with_packs(self.options.clone(), &self.after)?);
        let has_files = self.revision.is_some() || self.before.is_some() || self.after.is_some();
        if !has_files && after.mods.is_empty() && after.overrides.is_empty() {
            let help = "give `--git REV`, `--before DIR`, `--mod NAME` or `--set PATH=VALUE`";
            return Err(Error::new("there is only one version of the rules").help(help));
        }
        let folders = [&after.rules[..], &before.rules].concat();
        let inside = self.paths[0].ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let revision = self.revision.as_deref().map(|name| Revision::check_out(name, inside)).transpose()?;
        if let Some(revision) = &revision {
            before.rules = before.rules.iter().map(|folder| revision.folder_of(folder)).collect();
        }
        Ok(Versions { question: self.clone(), options: [before, after], folders, revision })
    }
}

/// A folder of packs, given as itself or as the project that has it.
fn packs_in(folder: &Path) -> Result<PathBuf> {
    let has_packs = |folder: &PathBuf| {
        folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.path().join(MANIFEST).is_file())
    };
    let none = || {
        Error::new(format!("there is no pack in {}", folder.display()))
            .help("name a folder that holds packs, as `rules` does")
    };
    [folder.to_owned(), folder.join("rules")].into_iter().find(has_packs).ok_or_else(none)
}

/// The two versions of a [`DiffQuestion`]. They can be compared again after files have changed.
pub struct Versions {
    question: DiffQuestion,
    /// Before and after.
    options: [Options; 2],
    folders: Vec<PathBuf>,
    revision: Option<Revision>,
}

/// Every scenario in both versions, as their files were at one moment.
pub(crate) struct Loaded {
    pairs: Vec<ScenarioPair>,
    pub left_out: Vec<LeftOut>,
    pub outside_packs: Vec<PathBuf>,
}

impl Versions {
    /// Reads the scenarios, and compares them on the same seeds. `progress` counts pairs of battles or, for exact
    /// odds, versions of scenarios.
    pub fn diff(&self, progress: &Progress) -> Result<Diff> {
        self.compare(self.load()?, progress)
    }

    /// The scenarios, or folders of them, that are read.
    pub fn paths(&self) -> &[PathBuf] {
        &self.question.paths
    }

    /// The folders of packs that were named for either version.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub(crate) fn load(&self) -> Result<Loaded> {
        let (question, mut left_out) = (&self.question, Vec::new());
        let pairs = pairs::load(&question.paths, self.revision.as_ref(), self.options.each_ref(), &mut left_out)?;
        let named = question.after.as_ref().map(|_| self.options[1].rules[0].as_path());
        let outside_packs =
            self.revision.as_ref().map_or(Ok(Vec::new()), |revision| pairs::vet(revision, &pairs, named))?;
        for (version, given) in [&question.before, &question.after].into_iter().enumerate() {
            given.iter().try_for_each(|_| pairs::check_used(&self.options[version].rules[0], &pairs, version))?;
        }
        Ok(Loaded { pairs, left_out, outside_packs })
    }

    pub(crate) fn compare(&self, loaded: Loaded, progress: &Progress) -> Result<Diff> {
        let (Loaded { pairs, left_out, outside_packs }, question) = (loaded, &self.question);
        let diff = Workers { threads: thread_count(question.threads), progress, replay: None }
            .diff(&pairs, question.trials)?;
        Ok(Diff {
            left_out,
            outside_packs,
            objection: question.limit.and_then(|limit| diff.objection_to(limit)),
            ..diff
        })
    }
}

impl std::fmt::Debug for Versions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Versions").field(&self.question).finish()
    }
}
