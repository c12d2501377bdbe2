//! What a game needs to run the rules itself.

mod battle;
mod lineup;
mod rulebook;
mod save;

pub use battle::Battle;
pub use lineup::{Lineup, Team, Unit};
pub use rulebook::Rulebook;
pub use save::SavedBattle;

pub use crate::battle::{Effect, MoveView, Prompt, UnitView};
