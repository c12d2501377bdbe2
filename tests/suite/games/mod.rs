//! The built-in packs that are whole games.

mod league;
mod party;
mod warband;
