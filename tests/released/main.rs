//! Programs that use every public item of the first release, written against commit 2a1069f.
//!
//! These files are never edited. If one stops compiling or passing, so does a user's program: mend
//! the library. They leave it free to reword messages, and to add packs, formats, keys and variants
//! of enums that are not exhaustive.

#![allow(deprecated, reason = "a deprecated item must still work")]
#![allow(clippy::type_complexity, reason = "signatures are spelt out to pin them")]

#[macro_use]
mod support;

#[cfg(feature = "cli")]
mod cli;
mod duel;
mod embedding;
mod errors;
mod events;
mod odds;
mod reloading;
mod scenarios;
mod simulation;
mod traits;
mod word_game;
mod word_scenarios;
