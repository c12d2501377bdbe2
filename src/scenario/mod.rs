//! A scenario file becomes a game that is ready to play.

pub(crate) mod amend;
mod assemble;
mod axis;
mod campaign;
mod check;
mod evaluate;
mod expect;
mod joint;
mod knobs;
mod line_ups;
mod load;
mod locate;
mod origins;
mod pairing;
mod places;
mod plan;
mod round_robin;
mod save;
mod several;
mod shelf;
mod study;
mod team_paths;
mod variants;
pub(crate) mod watch;
mod words;

pub use axis::Axis;
pub(crate) use axis::{Grid, Interval, MAX_CELLS, Values};
pub use check::{Checked, check};
pub(crate) use check::{SKIPPED_FOLDERS, scenarios_under};
pub(crate) use evaluate::{enlist, evaluate};
pub(crate) use expect::Range;
pub(crate) use joint::{Gauge, Joint};
pub(crate) use knobs::Knob;
pub(crate) use line_ups::{Fight, LineUps};
pub(crate) use load::{Loaded, Subject, argument};
pub(crate) use locate::{candidates, shipped};
pub(crate) use origins::Origin;
pub(crate) use round_robin::RoundRobin;
pub(crate) use several::Scenarios;
pub(crate) use shelf::Shelf;
pub(crate) use study::{
    Aims, BalancePlan, BuildsPlan, DEFAULT_LIMIT, Further, MOST_TUNING_TRIALS, MatchupsPlan, MovesPlan, PicksPlan,
    SEARCH_TRIALS, StudyPlan, SweepPlan, TunePlan, WeightsPlan, parse_share,
};
pub use study::{
    BuildsQuestion, Goal, MatchupsQuestion, MovesQuestion, Pickable, Rate, Study, SweepQuestion, Tolerance,
    TuneQuestion, UnitValue, WeightsQuestion,
};
pub(crate) use variants::{Variant, Variants};
pub use words::{WordOptions, WordScenario};
pub(crate) use words::{is_word_game, word_lists_under};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::battle::{PreparedBattle, TeamPlayer};
use crate::content::{Override, PackFiles};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::script::{Engine, Mode};

/// What to change about a scenario as it is loaded. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Folders of packs, searched first.
    pub rules: Vec<PathBuf>,
    /// Packs in memory, searched next.
    pub packs: PackFiles,
    /// Packs to load after the scenario's own.
    pub mods: Vec<String>,
    /// Numbers to use in place of those in the files.
    pub overrides: Vec<Override>,
    /// Who plays each team, over the scenario's `players`. A team that neither names is left to its formulas.
    pub players: Vec<TeamPlayer>,
    /// The seed, in place of the scenario's.
    pub seed: Option<u64>,
    /// How scripts are run.
    pub engine: Engine,
    /// What to change about a word game. A battle ignores it.
    pub words: WordOptions,
    /// Whether the interpreter can show its working.
    pub(crate) traces: bool,
}

impl Options {
    fn mode(&self) -> Mode {
        Mode { engine: self.engine, traces: self.traces }
    }
}

/// A battle or a campaign with its rules loaded, checked and compiled. Cheap to clone and to share.
#[derive(Clone)]
pub struct BattleScenario {
    pub(crate) prepared: Arc<PreparedBattle>,
    pub(crate) expectations: Arc<expect::Expectations>,
    seed: u64,
    warnings: Arc<[Diagnostic]>,
}

impl BattleScenario {
    /// Loads a scenario from a file, or one of the shipped ones by its name.
    ///
    /// Packs are looked up in [`Options::rules`] and [`Options::packs`], then in the nearest `rules/` beside or above the
    /// file, and then among the built-in ones.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Loaded::new(Subject::read(path.as_ref())?, options)?.into_scenario()
    }

    /// Reads a scenario from its text. Errors call it `name`.
    ///
    /// Packs are looked up in [`Options::rules`] and [`Options::packs`], and then among the built-in ones.
    pub fn parse(name: &str, text: &str, options: &Options) -> Result<Self> {
        let source = Source::decode(name.to_owned(), text.as_bytes())?;
        Loaded::new(Subject::scenario(&source, None)?, options)?.into_scenario()
    }

    /// The seed of the dice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Why each hook that [`Engine::Auto`] left to the interpreter could not be compiled.
    pub fn fallbacks(&self) -> &[Diagnostic] {
        self.prepared.rules.fallbacks()
    }
}
