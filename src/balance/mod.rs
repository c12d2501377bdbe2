//! Many battles, one answer.

mod runner;
mod sim;
mod summary;

pub use runner::Progress;
pub use sim::Simulation;
pub use summary::{Summary, Survival, TeamSummary, UnitSummary};
