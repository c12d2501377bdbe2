//! One battle, played a step at a time: with a log and choices by name, or with neither.

mod asking;
mod quiet;
mod replay;
mod stepper;

pub use crate::battle::engine::players::{Action, Chooser};
pub(crate) use asking::{Position, places_of_teams};
pub use quiet::QuietBattle;
pub(crate) use replay::Played;
pub use replay::Replay;
pub(crate) use stepper::{Standing, Stepper};
