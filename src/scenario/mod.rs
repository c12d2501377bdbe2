//! A scenario file becomes a game that is ready to play.

mod locate;
mod plan;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use locate::shipped;
pub(crate) use plan::read as read_plan;

use crate::battle::{BattlePlan, Encounter, Replay, Rules};
use crate::content::node::{Name, unknown};
use crate::content::{Content, Override, SearchPath, Section, ron};
use crate::diagnostic::{Diagnostic, Problems, Result};
use crate::script::Engine;
use crate::source::{Located, Source};
use crate::text::same_name;

/// What to change about a scenario as it is loaded. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Folders of packs, searched first.
    pub rules: Vec<PathBuf>,
    /// Packs to load after the scenario's own.
    pub mods: Vec<String>,
    /// Numbers to use in place of those in the files.
    pub overrides: Vec<Override>,
    /// The seed, in place of the scenario's.
    pub seed: Option<u64>,
    /// How scripts are run.
    pub engine: Engine,
}

/// A battle with its rules loaded, checked and compiled. Cheap to clone and to share.
#[derive(Clone)]
pub struct BattleScenario {
    pub(crate) encounter: Arc<Encounter>,
    seed: u64,
    warnings: Arc<[Diagnostic]>,
}

impl BattleScenario {
    /// Loads a scenario from a file, or one of the shipped ones by its name.
    ///
    /// Packs are looked up in [`Options::rules`], then in the nearest `rules/` beside or above the
    /// file, and then among the built-in ones.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (source, folder) = locate::read(path.as_ref())?;
        Self::from_source(&source, Some(&folder), options)
    }

    /// Reads a scenario from its text. Errors call it `name`.
    ///
    /// Packs are looked up in [`Options::rules`], and then among the built-in ones.
    pub fn parse(name: &str, text: &str, options: &Options) -> Result<Self> {
        Self::from_source(&Source::decode(name.to_owned(), text.as_bytes())?, None, options)
    }

    fn from_source(source: &Arc<Source>, folder: Option<&Path>, options: &Options) -> Result<Self> {
        let plan::Written { packs, seed, mut battle } = plan::read(&ron::parse(source)?)?;
        let mut problems = Problems::default();
        let content = load_content(packs, folder, Some(&mut battle), options, &mut problems)?;
        let rules = Arc::new(Rules::load(&content, options.engine, &mut problems)?);
        let encounter = Arc::new(Encounter::new(&rules, &battle, &mut problems)?);
        Ok(Self { encounter, seed: options.seed.unwrap_or(seed), warnings: problems.into_warnings().into() })
    }

    /// Plays one trial, counted from 1. It is the same battle as that trial of a simulation.
    pub fn replay(&self, trial: u64) -> Replay {
        Replay::new(&self.encounter, self.seed, trial)
    }

    /// The seed of the dice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Why each hook that [`Engine::Auto`] left to the interpreter could not be compiled.
    pub fn fallbacks(&self) -> &[Diagnostic] {
        self.encounter.rules.fallbacks()
    }
}

/// A name that was given on the command line, after `flag`.
pub(crate) fn argument(flag: &str, name: &str) -> Name {
    Located { value: name.to_owned(), span: Source::new(flag, name).whole() }
}

/// Merges the packs and the mods, and applies the overrides to them or to the battle's own units.
pub(crate) fn load_content(
    mut packs: Vec<Name>,
    folder: Option<&Path>,
    mut battle: Option<&mut BattlePlan>,
    options: &Options,
    problems: &mut Problems,
) -> Result<Content> {
    packs.extend(options.mods.iter().map(|name| argument("--mod", name)));
    let mut content = Content::load(&packs, &SearchPath::new(&options.rules, folder)?, problems)?;
    for target in options.overrides.iter().flat_map(|change| &change.targets) {
        let mut units: Vec<_> =
            battle.iter_mut().flat_map(|battle| &mut battle.teams).flat_map(|team| &mut team.units).collect();
        match units.iter_mut().find(|(name, _)| same_name(&name.value, &target.row.value)) {
            Some((_, row)) if target.section == Section::Units => {
                drop(row.insert(&target.field.key, target.field.clone()))
            }
            None if target.section == Section::Units && content.units.get(&target.row.value).is_none() => {
                let known = units.iter().map(|(name, _)| name.value.as_str()).chain(content.units.names());
                return Err(unknown("unit", &target.row, known));
            }
            _ => content.set(target)?,
        }
    }
    Ok(content)
}
