//! Exact probability, from a battle whose dice fall every way in turn.

mod flow;
mod graph;
mod optimal;
mod ways;

pub(crate) use flow::odds;
pub use flow::{Chances, Odds, TeamOdds, UnitOdds};
