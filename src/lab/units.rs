//! Each unit's values, as `setup` leaves them and as it fights with them.

use indexmap::IndexMap;
use serde::Serialize;

use super::Lab;
use crate::battle::HitsToWin;
use crate::diagnostic::Result;

/// One unit's values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnitStats {
    /// Its name.
    pub name: String,
    /// The name of its team.
    pub team: String,
    /// After `setup`.
    pub stats: IndexMap<String, f64>,
    /// The stats that `setup` changed.
    pub derived: Vec<String>,
    /// The stats that starting effects changed, as the battle opens.
    pub with_effects: IndexMap<String, f64>,
}

/// The units of a battle, before it starts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Units {
    /// The packs, in load order.
    pub packs: Vec<String>,
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// In listed order.
    pub units: Vec<UnitStats>,
    /// For the first unit of each team.
    pub hits_to_win: Vec<HitsToWin>,
}

impl Lab {
    /// Each unit's values, given and derived.
    pub fn units(&self) -> Result<Units> {
        let scenario = self.scenario()?;
        let (prepared, seed) = (&scenario.prepared, scenario.seed());
        let units = prepared.profiles(seed)?.into_iter().zip(prepared.opening_stats(seed)?);
        let units = units.map(|(profile, opening)| UnitStats {
            with_effects: (profile.stats.iter().zip(opening))
                .filter(|(stat, value)| stat.value != *value)
                .map(|(stat, value)| (stat.name.clone(), value))
                .collect(),
            derived: profile
                .stats
                .iter()
                .filter(|stat| stat.value != stat.written)
                .map(|stat| stat.name.clone())
                .collect(),
            stats: profile.stats.into_iter().map(|stat| (stat.name, stat.value)).collect(),
            name: profile.name,
            team: profile.team,
        });
        let (packs, rules_hash) = (prepared.rules.packs.clone(), prepared.rules.hash().to_owned());
        Ok(Units { packs, rules_hash, units: units.collect(), hits_to_win: prepared.hits_to_win(seed) })
    }
}
