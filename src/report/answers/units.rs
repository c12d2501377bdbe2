//! Each unit's values, as `setup` leaves them.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Answer, plain, rules};
use crate::battle::HitsToWin;
use crate::diagnostic::Result;
use crate::lab::measure::Estimate;
use crate::report::document::{Cell, Document, Figure, Table};
use crate::scenario::BattleScenario;
use crate::text::plural;

#[derive(Serialize)]
struct Unit {
    name: String,
    team: String,
    stats: IndexMap<String, f64>,
    /// The stats that `setup` changed.
    derived: Vec<String>,
}

/// Serialises to the output of `units --json`.
#[derive(Serialize)]
pub(crate) struct Units {
    packs: Vec<String>,
    rules_hash: String,
    units: Vec<Unit>,
    hits_to_win: Vec<HitsToWin>,
}

impl Units {
    pub fn of(scenario: &BattleScenario) -> Result<Self> {
        let (encounter, seed) = (&scenario.encounter, scenario.seed());
        let units = encounter.profiles(seed)?.into_iter().map(|profile| Unit {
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
        let (packs, rules_hash) = (encounter.rules.packs.clone(), encounter.rules.hash.clone());
        Ok(Self { packs, rules_hash, units: units.collect(), hits_to_win: encounter.hits_to_win(seed) })
    }
}

impl Answer for Units {
    fn document(&self) -> Document {
        let sources = vec![rules(&self.packs, &self.rules_hash)];
        let mut document = Document { title: "Units after set-up".into(), sources, ..Document::default() };
        let stats = || self.units.iter().take(1).flat_map(|unit| unit.stats.keys());
        let row = |unit: &Unit| {
            [Cell::text(&unit.name)].into_iter().chain(unit.stats.values().copied().map(Cell::Number)).collect()
        };
        document.data = Table::new(["name"].into_iter().chain(stats().map(String::as_str)), self.units.iter().map(row));
        for (title, is_derived) in [("Given", false), ("Derived", true)] {
            let value = |unit: &Unit, stat: &String| {
                let value = Some(unit.stats[stat]).filter(|&value| value != 0.0 || is_derived);
                value
                    .filter(|_| unit.derived.contains(stat) == is_derived)
                    .map_or(Cell::Empty, |value| plain(Estimate::exact(value)))
            };
            let row = |stat: &String| {
                [Cell::text(stat)].into_iter().chain(self.units.iter().map(|unit| value(unit, stat))).collect()
            };
            let rows =
                stats().map(row).filter(|row: &Vec<Cell>| !row[1..].iter().all(|cell| matches!(cell, Cell::Empty)));
            let table = Table::new([""].into_iter().chain(self.units.iter().map(|unit| unit.name.as_str())), rows);
            if !table.rows.is_empty() {
                document.show(title, Figure::Table(table));
            }
        }
        let sentence = |HitsToWin { attacker, defender, hits, .. }: &HitsToWin| match hits {
            Some(hits) => format!("{attacker} fells {defender} in {} of mean damage.", plural(*hits, "hit")),
            None => format!("{attacker}'s first move does {defender} no damage."),
        };
        document.findings = self.hits_to_win.iter().map(sentence).collect();
        document
    }
}
