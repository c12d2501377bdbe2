//! The simplest use of the engine: two monsters in, a winner out.
//!
//! This is the only Rust that names anything in a pack.

use std::sync::LazyLock;

use super::lineup::{Lineup, Team, Unit};
use super::rulebook::Rulebook;
use crate::battle::MAX_ROUNDS;
use crate::battle::Outcome;
use crate::diagnostic::{Error, Result};
use crate::scenario::Options;
use crate::sim::Trials;

const PACK: &str = "monsters";

/// A unit of the built-in pack `monsters`.
#[derive(Clone, Debug, PartialEq)]
pub struct Monster {
    /// What to call it.
    pub name: String,
    /// Hit points, above 0.
    pub hp: f64,
    /// Attack, at least 0.
    pub atk: f64,
    /// Defence, at least 0.
    pub def: f64,
    /// Speed, at least 0. The faster monster acts first, or on a tie the first.
    pub spd: f64,
    /// One of the pack's types.
    pub r#type: String,
}

/// How a [`duel`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The monster of this name won.
    Winner(String),
    /// Neither was left standing.
    Draw,
}

/// Fights two monsters under the built-in pack `monsters`.
///
/// Fails if a stat or a type is not one that the pack allows, or if the fight is still going on
/// after ten million rounds.
pub fn duel(first: &Monster, second: &Monster) -> Result<Verdict> {
    static RULES: LazyLock<Result<Rulebook>> = LazyLock::new(|| Rulebook::load(&[PACK], &Options::default()));

    // The monsters go by their places, so that they can have any names, even the same.
    let teams = [("first", first), ("second", second)].map(|(place, monster)| {
        let stats = [("hp", monster.hp), ("atk", monster.atk), ("def", monster.def), ("spd", monster.spd)];
        let unit = stats.into_iter().fold(Unit::new(place), |unit, (stat, value)| unit.stat(stat, value));
        Team::new(place, [unit.types([&monster.r#type])])
    });
    let scenario = RULES.as_ref().map_err(Error::clone)?.scenario(&Lineup::new(teams).max_rounds(MAX_ROUNDS))?;
    match Trials::new(&scenario.prepared, 1).play(1, &|_| true)? {
        Some((_, Some(team))) => Ok(Verdict::Winner([first, second][team].name.clone())),
        Some((Outcome::Draw, None)) => Ok(Verdict::Draw),
        _ => Err(Error::new("the duel did not end").help("give the monsters less HP, or more attack")),
    }
}
