//! The battle: its state, its turn loop, its events, and what its scripts may call.

mod api;
mod branches;
mod calls;
mod choice;
mod data;
mod effects;
mod encounter;
mod evaluate;
mod event;
mod fight;
mod health;
mod hooks;
mod numbers;
mod reference;
mod rolls;
mod roster;
mod round_end;
mod rules;
mod runner;
mod setup;
mod sheet;
mod state;
mod stats;
mod strike;
mod tally;
mod turns;

pub(crate) use data::PLAIN_ATTACK;
pub(crate) use encounter::{BattlePlan, Encounter, MAX_UNITS, TeamPlan};
pub(crate) use evaluate::{Answer, Evaluation};
pub use event::{Entrant, Event, Outcome};
pub(crate) use reference::reference;
pub(crate) use rules::Rules;
pub use runner::Replay;
pub(crate) use runner::Trials;
pub(crate) use sheet::MAX_ROUNDS;
pub(crate) use tally::Tally;
