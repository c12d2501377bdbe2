//! The tests that use Turnwright from outside, as one binary so that it links once.

#[cfg(feature = "native")]
mod agreement;
mod bad_input;
#[cfg(feature = "cli")]
mod blessing;
mod checks;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod closed_pipes;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "native")]
mod compiler;
mod damage_cases;
mod dice;
#[cfg(feature = "cli")]
mod docs;
mod duel;
mod effects;
mod entering;
#[cfg(feature = "cli")]
mod explaining;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod hostile;
mod known_faults;
#[cfg(feature = "cli")]
mod lab;
mod layering;
#[cfg(feature = "cli")]
mod long_runs;
mod mechanics;
mod mods;
#[cfg(feature = "native")]
mod natural;
#[cfg(feature = "cli")]
mod playing;
mod project;
mod random;
#[cfg(feature = "cli")]
mod regression;
#[cfg(feature = "cli")]
mod rounding;
mod sandbox;
#[cfg(feature = "cli")]
mod session;
#[cfg(feature = "cli")]
mod shards;
mod simulation;
mod snapshots;
mod spreadsheets;
#[cfg(feature = "cli")]
mod stand_ins;
#[cfg(feature = "cli")]
mod starting_hp;
mod studio;
mod tables;
#[cfg(feature = "cli")]
mod ties;
mod turn_loop;
#[cfg(feature = "cli")]
mod watching;
mod words;
