//! A rules engine and balance lab for turn-based games.
//!
//! The host owns the turn loop, the dice and the state. The rules are Rhai scripts and RON data
//! in packs, compiled to machine code as they load.
//!
//! ```
//! use turnwright::{BattleScenario, Options, Simulation};
//!
//! let scenario = BattleScenario::load("critical", &Options::default())?;
//! let mut simulation = Simulation::default();
//! simulation.trials = Some(1000);
//! let summary = simulation.run(&scenario)?;
//!
//! // Replay the first battle that the first team won.
//! let team = &summary.teams[0];
//! let log = scenario.replay(team.sample_trial.unwrap()).log()?;
//! assert!(log.contains(&format!("{} wins", team.name)));
//! # Ok::<(), turnwright::Error>(())
//! ```

// Some modules have parts that only `play`, `new`, `reference` or `--watch` use.
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod battle;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod content;
mod diagnostic;
mod dice;
mod embed;
pub mod lab;
mod odds;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod play;
mod progress;
pub mod report;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod scenario;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod script;
mod sim;
mod stats;
mod text;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod words;
#[cfg(feature = "cli")]
mod workbench;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;

pub use battle::{Entrant, Event, Outcome, Player, StatValue, TeamPlayer};
pub use content::{Override, PackFiles};
pub use diagnostic::{Diagnostic, Error, Result};
pub use embed::*;
#[doc(hidden)]
pub use include_dir;
pub use odds::{Chances, Odds, TeamOdds, UnitOdds};
pub use play::{Action, Chooser, QuietBattle, Replay};
pub use progress::Progress;
pub use scenario::{BattleScenario, Options, WordOptions, WordScenario};
pub use script::Engine;
pub use sim::{Breakdown, BreakdownRow, CauseKind, HpByRound, HpCurve, Uptime};
pub use sim::{
    FightSummary, Figure, HardWord, PartyLeft, Simulation, Summary, Supplies, Survival, TeamSummary, UnitSummary,
    WordSummary,
};
pub use stats::{Bar, Distribution, Percentiles};
pub use words::{
    Answer, Dictionary, Objective, Reply, Solution, Until, WordEvent, WordGame, WordList, WordOutcome, WordSetup,
};
