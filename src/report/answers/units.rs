//! Each unit's values, as `setup` leaves them and as it fights with them.

use super::{Reportable, plain, rules};
use crate::lab::{Estimate, HitsToWin, UnitStats, Units};
use crate::report::document::{Cell, Document, Figure, Table};
use crate::text::plural;

impl Reportable for Units {
    fn document(&self) -> Document {
        let sources = vec![rules(&self.packs, &self.rules_hash)];
        let mut document = Document { title: "Units after set-up".into(), sources, ..Document::default() };
        let stats = || self.units.iter().take(1).flat_map(|unit| unit.stats.keys());
        let changed: Vec<&String> =
            stats().filter(|stat| self.units.iter().any(|unit| unit.with_effects.contains_key(*stat))).collect();
        let row = |unit: &UnitStats| {
            let in_battle = changed.iter().map(|stat| unit.with_effects.get(*stat).unwrap_or(&unit.stats[*stat]));
            [Cell::text(&unit.name)]
                .into_iter()
                .chain(unit.stats.values().chain(in_battle).copied().map(Cell::Number))
                .collect()
        };
        let columns = stats().cloned().chain(changed.iter().map(|stat| format!("{stat} with effects")));
        document.data = Table::new(["name".to_owned()].into_iter().chain(columns), self.units.iter().map(row));
        let mut show = |title: &str, value: fn(&UnitStats, &String) -> Option<f64>| {
            let row = |stat: &String| {
                let cell = |unit| value(unit, stat).map_or(Cell::Empty, |value| plain(Estimate::exact(value)));
                [Cell::text(stat)].into_iter().chain(self.units.iter().map(cell)).collect()
            };
            let rows = stats().filter(|stat| self.units.iter().any(|unit| value(unit, stat).is_some())).map(row);
            let table = Table::new([""].into_iter().chain(self.units.iter().map(|unit| unit.name.as_str())), rows);
            if !table.rows.is_empty() {
                document.show(title, Figure::Table(table));
            }
        };
        show("Given", |unit, stat| {
            Some(unit.stats[stat]).filter(|&value| value != 0.0 && !unit.derived.contains(stat))
        });
        show("Derived", |unit, stat| unit.derived.contains(stat).then(|| unit.stats[stat]));
        show("With starting effects", |unit, stat| unit.with_effects.get(stat).copied());
        let sentence = |HitsToWin { attacker, defender, hits, .. }: &HitsToWin| match hits {
            Some(hits) => format!("{attacker} fells {defender} in {} of mean damage.", plural(*hits, "hit")),
            None => format!("{attacker}'s first move does {defender} no damage."),
        };
        document.findings = self.hits_to_win.iter().map(sentence).collect();
        document
    }
}
