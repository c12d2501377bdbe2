//! How much a battle's packs may declare between them.

use std::iter::repeat_n;

use crate::content::Content;
use crate::content::node::Name;
use crate::content::table::Named;
use crate::diagnostic::Result;
use crate::text::count;

const MAX_TEMPLATES: usize = 50_000;
const MAX_MOVES: usize = 50_000;
const MAX_PARAMS: usize = 50_000;
pub(crate) const MAX_EFFECTS: usize = 2000;
/// Every unit has room for each of these.
const MAX_TYPES: usize = 500;
const MAX_STATS: usize = 500;
const MAX_HOOKS: usize = 500;
/// In all lookup tables. An empty one takes as much room as any.
const MAX_CELLS: usize = 2_000_000;
/// Templates that are each `from` the next.
pub(crate) const MAX_TEMPLATE_DEPTH: usize = 32;

fn within<'a>(limit: usize, plural: &str, mut names: impl Iterator<Item = &'a Name>) -> Result<()> {
    names.nth(limit).map_or(Ok(()), |extra| {
        let error = extra.span.error(format!("a battle's packs may have at most {} {plural}", count(limit as u64)));
        Err(error.help("load only the packs that this battle needs"))
    })
}

pub(crate) fn check_counts(content: &Content) -> Result<()> {
    for (limit, plural, table) in [
        (MAX_TEMPLATES, "templates", &content.units),
        (MAX_MOVES, "moves", &content.moves),
        (MAX_TYPES, "types", &content.types),
        (MAX_STATS, "stats", &content.stats),
        (MAX_STATS, "stats of moves", &content.move_stats),
        (MAX_STATS, "stats of teams", &content.team_stats),
    ] {
        within(limit, plural, table.iter().map(|(name, _)| name))?;
    }
    within(MAX_PARAMS, "params", content.params.iter().map(|(name, _)| name))?;
    let effects = content.scripts.iter().filter(|script| script.folder == Some("effects"));
    let mut scripted = Named::<()>::default();
    effects.clone().for_each(|script| *scripted.entry(&script.name) = ());
    let rows = content.effects.iter().map(|(name, _)| name).filter(|name| scripted.get(&name.value).is_none());
    within(MAX_EFFECTS, "effects", effects.map(|script| &script.name).chain(rows))?;
    within(MAX_HOOKS, "hooks of their own", content.hooks.iter())?;
    let tables = content.lookups.iter().zip(content.lookup_columns.iter());
    let cells =
        tables.flat_map(|((_, rows), (_, columns))| rows.iter().flat_map(|(key, _)| repeat_n(key, columns.len())));
    within(MAX_CELLS, "cells in their tables, with the empty ones", cells)
}
