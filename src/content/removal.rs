//! `None` in place of an entry, by which a format 2 pack removes a template, a move or a type.

use std::collections::HashSet;

use super::node::{Name, Node};
use super::table::Table;
use super::{Content, Laying};
use crate::diagnostic::{Error, Problems, Result, Span};
use crate::text::{name_key, same_name};

/// What a row is called, in a table whose rows can be removed.
pub(super) fn noun_of(table: &str) -> Option<&'static str> {
    [("types", "type"), ("units", "template"), ("moves", "move")]
        .into_iter()
        .find_map(|(name, noun)| (name == table).then_some(noun))
}

fn removed_and_given(removed: &Name, given: &Span) -> Error {
    let error = given.error(format!("`{}` is both given and removed by this pack", removed.value));
    error.also(&removed.span, "removed here").help("delete one of them")
}

impl Laying<'_> {
    /// Only a later pack may define afresh what one removes, so that the order of a pack's files never matters.
    pub(super) fn refuse_own_removal(&self, table: &Table, name: &Name) -> Result<()> {
        let own = &self.packs[self.pack].name;
        let removal = table.removed().iter().find(|(other, pack)| pack == own && same_name(&other.value, &name.value));
        removal.map_or(Ok(()), |(removed, _)| Err(removed_and_given(removed, &name.span)))
    }
}

impl Content {
    pub(super) fn remove_rows(&mut self, table_name: &str, rows: &Node, laying: &mut Laying<'_>) -> Result<()> {
        let names: Vec<Name> = rows.absent_keys().cloned().collect();
        let Some(noun) = noun_of(table_name).filter(|_| laying.format() >= 2 && !names.is_empty()) else {
            return Ok(());
        };
        let (table, layer) = (self.table_mut(table_name), Some(laying.pack));
        Problems::all(names.iter().map(|name| {
            let row = &table[table.find(noun, name)?].1;
            let attackers = if table_name == "types" { &table[..] } else { &[] };
            let column = attackers.iter().filter_map(|(_, row)| row.get(&name.value));
            let own = row.fields().chain(column).find(|field| field.layer == layer);
            own.map_or(Ok(()), |field| Err(removed_and_given(name, &field.node.span)))
        }))?;
        table.remove(&names, &laying.packs[laying.pack].name);
        let keys: HashSet<String> = names.iter().map(|name| name_key(&name.value)).collect();
        laying.format_2_rows.retain(|(table, row)| table != table_name || !keys.contains(row));
        if table_name == "types" {
            let attackers: Vec<Name> = table.iter().map(|(name, _)| name.clone()).collect();
            attackers.iter().for_each(|name| table.entry(name).retain(|defender| !keys.contains(&name_key(defender))));
        } else if table_name == "moves" {
            std::sync::Arc::make_mut(&mut self.scripts)
                .retain(|script| script.folder != Some("moves") || !keys.contains(&name_key(&script.name.value)));
            let places = self.scripts.iter().enumerate();
            laying.scripts =
                places.map(|(place, script)| ((script.folder, name_key(&script.name.value)), place)).collect();
        }
        Ok(())
    }

    /// A removed type comes back only by a row of its own, and not by being named as a defender.
    pub(super) fn refuse_removed_types<'a>(&self, defenders: impl Iterator<Item = &'a Name>) -> Result<()> {
        Problems::all(defenders.filter_map(|name| self.types.removal("type", name)).map(Err::<(), _>)).map(drop)
    }
}
