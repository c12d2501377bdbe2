//! What a game needs to run the rules itself.

mod battle;
mod duel;
mod lineup;
mod reloader;
mod rulebook;
mod save;

pub use battle::{Battle, Hint};
pub use duel::{Monster, Verdict, duel};
pub use lineup::{Lineup, Team, Unit};
pub use reloader::Reloader;
pub use rulebook::Rulebook;
pub use save::SavedBattle;

pub use crate::battle::{Effect, MoveView, Prompt, TeamView, UnitView, Vacancy};
