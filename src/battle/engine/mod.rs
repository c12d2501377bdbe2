//! A battle's state, and the one turn loop that changes it.
//!
//! The loop's hot path is free functions that take a [`staging::BattleStage`], so that it can be compiled with the
//! hooks. The rest is methods of [`live::LiveBattle`], which the hot path calls with `plain!`.

pub(crate) mod accounts;
pub(crate) mod calls;
pub(crate) mod campaign;
pub(crate) mod changes;
mod choice;
pub(crate) mod computer;
pub(crate) mod credit;
pub(crate) mod detail;
pub(crate) mod dice;
mod effect_lists;
mod effects;
mod ending;
mod entering;
pub(crate) mod event;
mod faints;
mod fights;
pub(crate) mod health;
mod in_play;
pub(crate) mod ledger;
pub(crate) mod legal;
pub(crate) mod live;
mod order;
pub(crate) mod players;
pub(crate) mod prepared;
mod records;
mod rest;
mod roster;
mod round_end;
mod setup;
mod shape;
mod specialised;
pub(crate) mod staging;
pub(crate) mod state;
pub(crate) mod stats;
pub(crate) mod strike;
mod summons;
pub(crate) mod timeline;
pub(crate) mod trial;
mod triggers;
mod turns;
mod using;
