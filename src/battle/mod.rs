//! The battle. Imports point down this list:
//!
//! - `inspect` looks at a battle: views, `explain` and `eval`.
//! - `api` is what scripts may call.
//! - `engine` is the state and the one turn loop.
//! - `rules` turns packs into tables and bound hooks.

mod api;
pub(crate) mod engine;
mod inspect;
pub(crate) mod rules;

pub(crate) use api::reference;
pub(crate) use engine::detail::Detail;
pub use engine::event::{Entrant, Event, Outcome, StatValue};
pub(crate) use engine::live::Rules;
pub(crate) use engine::prepared::PreparedBattle;
pub(crate) use engine::trial::Ending;
pub use inspect::evaluate::{Evaluation, FormulaValue, Possibility};
pub use inspect::explain::Moment;
pub(crate) use inspect::explain::{Explanation, Happening};
pub(crate) use inspect::identity::state_hash;
pub use inspect::profiles::HitsToWin;
pub(crate) use inspect::profiles::{Profile, UnitStat};
pub(crate) use inspect::view::Choice;
pub use inspect::view::{Effect, MoveView, Prompt, TeamView, UnitView, Vacancy};
pub(crate) use rules::data::PLAIN_ATTACK;
pub(crate) use rules::plan::{BattlePlan, FightPlan, MAX_UNITS, TIES, TeamPlan};
pub use rules::player::{Player, TeamPlayer};
pub(crate) use rules::team_spec::TeamSpec;
pub(crate) use rules::unit_spec::MAX_ROUNDS;
