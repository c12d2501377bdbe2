//! Many battles, one answer.

mod battles;
mod expectations;
mod odds;
mod runner;
mod sim;
mod summary;
mod words;

pub(crate) use battles::{Battles, stopped_too_soon};
pub(crate) use expectations::judge;
pub(crate) use odds::odds;
pub use odds::{Chances, Odds, TeamOdds, UnitOdds};
pub use runner::Progress;
pub(crate) use runner::{Player, each, each_alone, play as play_with, thread_count};
pub use sim::Simulation;
pub(crate) use sim::play;
pub(crate) use summary::Cast;
pub use summary::{Summary, Survival, TeamSummary, UnitSummary};
pub(crate) use words::play_words;
pub use words::{HardWord, WordSummary};
