//! Many battles, one answer.

mod expectations;
mod runner;
mod sim;
mod summary;

pub(crate) use expectations::judge;
pub use runner::Progress;
pub use sim::Simulation;
pub use summary::{Summary, Survival, TeamSummary, UnitSummary};
