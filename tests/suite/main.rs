//! The tests that use Turnwright from outside, as one binary so that it links once.

#[cfg(feature = "native")]
mod agreement;
mod battle;
mod breakdown;
mod campaign;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod docs;
mod embedding;
mod format2;
mod games;
#[cfg(feature = "cli")]
mod lab;
mod layout;
#[cfg(feature = "native")]
mod natural;
mod packs;
mod players;
mod project;
mod random;
mod scripts;
#[cfg(feature = "cli")]
mod session;
mod snapshots;
mod tables;
mod words;
#[cfg(feature = "cli")]
mod workbench;
