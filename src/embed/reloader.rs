//! A scenario that follows its files.

use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::scenario::watch::Watch;
use crate::scenario::{BattleScenario, Options};

/// A scenario that follows its files, for a game that reloads its rules as they are edited.
///
/// A [`BattleScenario`] never changes, so a battle or a simulation that has started keeps its rules.
pub struct Reloader {
    path: PathBuf,
    options: Options,
    watch: Watch,
    current: BattleScenario,
}

impl Reloader {
    /// Loads a scenario as [`BattleScenario::load`] does, and starts to follow it.
    pub fn new(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let watch = Watch::new(std::slice::from_ref(&path), options);
        Ok(Self { current: BattleScenario::load(&path, options)?, path, options: options.clone(), watch })
    }

    /// The last version that loaded.
    pub fn current(&self) -> &BattleScenario {
        &self.current
    }

    /// Looks for saved files, without waiting: call it a few times a second, or every frame.
    ///
    /// Gives whether there is a new version. A broken save gives its error once, and leaves
    /// [`Self::current`] as it was.
    pub fn poll(&mut self) -> Result<bool> {
        let loaded = self.watch.reload(|| BattleScenario::load(&self.path, &self.options))?;
        Ok(loaded.map(|scenario| self.current = scenario).is_some())
    }
}
