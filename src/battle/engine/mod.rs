//! A battle's state, and the one turn loop that changes it.

mod calls;
mod choice;
pub(crate) mod detail;
pub(crate) mod dice;
mod effects;
pub(crate) mod event;
pub(crate) mod health;
mod in_play;
pub(crate) mod ledger;
pub(crate) mod live;
pub(crate) mod players;
pub(crate) mod prepared;
mod roster;
mod round_end;
mod setup;
pub(crate) mod state;
mod stats;
mod strike;
pub(crate) mod trial;
mod turns;
