//! Many trials, shared among threads and summed up.

mod battles;
mod breakdown;
mod expectations;
mod fights;
mod simulation;
mod summary;
mod tally;
mod threads;
mod trials;
mod words;

pub(crate) use battles::{Battles, stopped_too_soon};
pub use breakdown::{Breakdown, BreakdownRow, CauseKind, HpByRound, HpCurve, Uptime};
pub(crate) use expectations::judge;
pub use fights::{FightSummary, PartyLeft, Supplies};
pub use simulation::Simulation;
pub(crate) use simulation::play;
pub(crate) use summary::SummaryHeader;
pub use summary::{Figure, Summary, Survival, TeamSummary, UnitSummary};
pub(crate) use tally::Tally;
pub(crate) use threads::{TrialWorker, each, play as play_with, share_threads, thread_count};
pub(crate) use trials::Trials;
pub(crate) use words::play_words;
pub use words::{HardWord, WordSummary};
