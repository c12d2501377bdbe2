//! The tests that use Turnwright from outside, as one binary so that it links once.

#[cfg(feature = "native")]
mod agreement;
mod bad_input;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "native")]
mod compiler;
mod dice;
#[cfg(feature = "cli")]
mod docs;
mod duel;
mod effects;
mod layering;
mod project;
mod sandbox;
mod simulation;
mod snapshots;
mod turn_loop;
