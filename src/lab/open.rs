//! The way in: a scenario or a pack, loaded to be asked about.

use std::num::NonZeroUsize;
use std::path::Path;

use super::workers::{Replayer, Workers};
use crate::content::Override;
use crate::diagnostic::{Diagnostic, Error, Result, Source};
use crate::odds::Odds;
use crate::progress::Progress;
use crate::scenario::{BattleScenario, Loaded, Options, Subject, Variants};
use crate::sim::thread_count;

/// A scenario or a pack with its rules loaded, ready for questions. It does not see later changes to their files.
pub struct Lab {
    pub(super) name: String,
    pub(crate) variants: Variants,
    pub(crate) options: Options,
    pub(super) threads: usize,
    replay: Option<Box<Replayer>>,
    warnings: Vec<Diagnostic>,
}

impl Lab {
    /// Loads a pack's folder, a scenario's file, a scenario by its name, or else a pack by its name.
    ///
    /// Packs are looked up as for [`BattleScenario::load`].
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::new(path.as_ref(), Subject::find(path.as_ref())?, options)
    }

    /// The same, for what must be a battle's scenario.
    pub fn open_battle(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::new(path.as_ref(), Subject::read(path.as_ref())?, options)
    }

    /// Reads a scenario from its text. Errors call it `name`.
    pub fn parse(name: &str, text: &str, options: &Options) -> Result<Self> {
        let source = Source::decode(name.to_owned(), text.as_bytes())?;
        Self::new(Path::new(name), Subject::scenario(&source, None)?, options)
    }

    fn new(name: &Path, subject: Subject, options: &Options) -> Result<Self> {
        let loaded = Loaded::new(subject, options)?;
        Ok(Self {
            name: name.display().to_string(),
            warnings: loaded.problems.clone().into_warnings(),
            variants: Variants::new(loaded, options),
            options: options.clone(),
            threads: thread_count(None),
            replay: None,
        })
    }

    /// Uses so many threads, or with `None` one for each core. No answer depends on it.
    #[must_use]
    pub fn with_threads(self, threads: Option<NonZeroUsize>) -> Self {
        Self { threads: thread_count(threads), ..self }
    }

    /// Lets an error in a study say how to see it again. `describe` is given the trial, and what the study had changed.
    #[must_use]
    pub fn with_replay(self, describe: impl Fn(u64, &[Override]) -> String + Send + Sync + 'static) -> Self {
        Self { replay: Some(Box::new(describe)), ..self }
    }

    /// What the rules allow, but probably do not mean.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Why each hook that was left to the interpreter could not be compiled.
    pub fn fallbacks(&self) -> &[Diagnostic] {
        self.variants.loaded.rules.fallbacks()
    }

    /// The battle as it stands, to replay or to simulate. A pack has none.
    pub fn scenario(&self) -> Result<BattleScenario> {
        self.scenario_of(&self.variants)
    }

    pub(crate) fn scenario_of(&self, variants: &Variants) -> Result<BattleScenario> {
        if variants.battle().teams.is_empty() {
            return Err(Error::new(format!("{} has no battle", self.name)).help("name a scenario that has units"));
        }
        variants.scenario(variants.battle())
    }

    /// Works out exact probabilities. `progress` counts thousandths of probability.
    pub fn odds(&self, progress: &Progress) -> Result<Odds> {
        self.scenario()?.odds_with(progress)
    }

    /// A warning, if the order of the list and not the rules decides who acts first. It looks at a few trials, and
    /// at no more than `trials`.
    pub fn tie_in_initiative(&self, trials: Option<u64>) -> Option<Diagnostic> {
        // Some scenarios are whole only with a study's values.
        let scenario = self.scenario().ok()?;
        scenario.prepared.tie_in_initiative(scenario.seed(), trials.unwrap_or(u64::MAX))?.into_warnings().pop()
    }

    pub(super) fn workers<'a>(&'a self, progress: &'a Progress) -> Workers<'a> {
        Workers { threads: self.threads, progress, replay: self.replay.as_deref() }
    }
}

impl std::fmt::Debug for Lab {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lab").field("name", &self.name).finish_non_exhaustive()
    }
}
