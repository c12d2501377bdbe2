//! A battle as a scenario gives it, before any rules have checked it.

use crate::content::node::{Name, Node};
use crate::content::table::Row;

pub(crate) const MAX_UNITS: usize = 10_000;

/// A team as a scenario gives it.
#[derive(Clone)]
pub(crate) struct TeamPlan {
    pub name: Name,
    /// How many units it fields at once.
    pub active: Option<usize>,
    pub units: Vec<(Name, Row)>,
}

/// A battle as a scenario gives it.
#[derive(Clone)]
pub(crate) struct BattlePlan {
    pub teams: Vec<TeamPlan>,
    pub max_rounds: u64,
    /// The effects on the whole battle.
    pub effects: Option<Node>,
    /// The results of the first draws.
    pub dice: Option<Node>,
    /// A function of numbers that the host is to call by itself, and how many it takes.
    pub curve: Option<(Name, usize)>,
}
