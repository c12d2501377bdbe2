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

// What only the command line uses is left over without it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod balance;
mod battle;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod content;
mod diagnostic;
mod dice;
mod duel;
mod embed;
mod lab;
mod reload;
mod report;
mod scenario;
mod script;
mod shard;
mod source;
mod stats;
mod text;
mod words;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;

pub use balance::{Chances, Odds, TeamOdds, UnitOdds};
pub use balance::{HardWord, Progress, Simulation, Summary, Survival, TeamSummary, UnitSummary, WordSummary};
pub use battle::{Entrant, Event, Outcome, Replay};
pub use content::Override;
pub use diagnostic::{Diagnostic, Error, Result};
pub use duel::{Monster, Verdict, duel};
pub use embed::*;
pub use reload::Reloader;
pub use scenario::{BattleScenario, Options, WordOptions, WordScenario};
pub use script::Engine;
pub use stats::{Bar, Distribution, Percentiles};
pub use words::{
    Answer, Dictionary, Objective, Reply, Solution, Until, WordEvent, WordGame, WordList, WordOutcome, WordSetup,
};
