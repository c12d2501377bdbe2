//! The simplest use of the engine: two monsters in, a winner out.
//!
//! This is the only Rust that names anything in a pack.

use std::sync::{Arc, LazyLock};

use crate::battle::{Encounter, MAX_ROUNDS, Rules, Trials};
use crate::diagnostic::{Error, Problems, Result};
use crate::scenario::{Loaded, Options, Subject};
use crate::source::Source;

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
    static RULES: LazyLock<Result<Arc<Rules>>> =
        LazyLock::new(|| Ok(Loaded::new(Subject::pack(PACK, None), &Options::default())?.rules));
    // The monsters go by their places, so that they can have any names, even the same.
    let [one, two] =
        [("first", first), ("second", second)].map(|(place, Monster { hp, atk, def, spd, r#type, .. })| {
            format!("(name: {place:?}, hp: {hp:?}, atk: {atk:?}, def: {def:?}, spd: {spd:?}, type: {type:?})")
        });
    let text = format!("Battle(rules: [{PACK:?}], max_rounds: {MAX_ROUNDS}, units: [\n{one},\n{two},\n])");
    let subject = Subject::scenario(&Source::new("duel", text), None)?;
    let encounter = Arc::new(Encounter::new(&RULES.clone()?, subject.battle(), &mut Problems::default())?);
    match Trials::new(&encounter, 1).play(1, &|_| true)? {
        Some((_, Some(team))) => Ok(Verdict::Winner([first, second][team].name.clone())),
        Some((crate::Outcome::Draw, None)) => Ok(Verdict::Draw),
        _ => Err(Error::new("the duel did not end").help("give the monsters less HP, or more attack")),
    }
}
