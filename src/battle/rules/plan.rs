//! A battle as a scenario gives it, before any rules have checked it.

use std::ops::Range;

use super::player::TeamPlayer;
use crate::content::node::{Name, Node};
use crate::content::table::Row;

pub(crate) const MAX_UNITS: usize = 10_000;
/// What `ties` may be, each with whether ties are then drawn.
pub(crate) const TIES: [(&str, bool); 2] = [("Listed", false), ("Random", true)];

/// A team as a scenario gives it.
#[derive(Clone)]
pub(crate) struct TeamPlan {
    pub name: Name,
    /// How many units it fields at once.
    pub active: Option<usize>,
    pub units: Vec<(Name, Row)>,
    /// Its stats and its effects.
    pub fields: Row,
    /// The reserves that are to come in, in order.
    pub replacements: Vec<Name>,
    /// Whether it was made for a unit on its own, which had nowhere to give a team's stats.
    pub is_implied: bool,
}

impl TeamPlan {
    /// The team of a unit on its own, under the unit's name.
    pub fn of_unit(name: Name, row: Row) -> Self {
        let (fields, replacements) = Default::default();
        Self { name: name.clone(), active: None, units: vec![(name, row)], fields, replacements, is_implied: true }
    }
}

/// One step of a campaign.
#[derive(Clone)]
pub(crate) struct FightPlan {
    pub name: Name,
    /// The places of the teams that the party may meet there.
    pub sides: Range<usize>,
    /// One for each of those, if the fight is drawn.
    pub weights: Vec<f64>,
}

impl FightPlan {
    pub fn is_drawn(&self) -> bool {
        !self.weights.is_empty()
    }

    /// All that it says, for a hash or a comparison.
    pub fn describe(&self) -> String {
        let draw = if self.is_drawn() { format!(", drawn with weights {:?}", self.weights) } else { String::new() };
        format!("{}{draw}", self.name.value)
    }
}

/// A battle as a scenario gives it.
#[derive(Clone)]
pub(crate) struct BattlePlan {
    pub teams: Vec<TeamPlan>,
    /// With any, it is a campaign: the first team meets the others one at a time.
    pub fights: Vec<FightPlan>,
    pub max_rounds: u64,
    /// In place of the packs' `ties`.
    pub has_random_ties: Option<bool>,
    /// The effects on the whole battle.
    pub effects: Option<Node>,
    /// The results of the first draws.
    pub dice: Option<Node>,
    /// A later one replaces an earlier.
    pub players: Vec<TeamPlayer>,
    /// A team that may not use one of the rules' moves, both by their places.
    pub forbidden: Option<(usize, usize)>,
    /// A function of numbers that the host is to call by itself, and how many it takes.
    pub curve: Option<(Name, usize)>,
}
