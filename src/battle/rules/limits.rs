//! How much a battle's packs may declare between them.

use crate::content::Content;
use crate::content::node::Name;
use crate::diagnostic::Result;
use crate::text::count;

const MAX_TEMPLATES: usize = 50_000;
const MAX_MOVES: usize = 50_000;
const MAX_PARAMS: usize = 50_000;
pub(crate) const MAX_EFFECTS: usize = 2000;
/// Every unit has room for each of these.
const MAX_TYPES: usize = 500;
const MAX_STATS: usize = 500;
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
    ] {
        within(limit, plural, table.iter().map(|(name, _)| name))?;
    }
    within(MAX_PARAMS, "params", content.params.iter().map(|(name, _)| name))?;
    let effects = content.scripts.iter().filter(|script| script.folder == Some("effects"));
    within(MAX_EFFECTS, "effects", effects.map(|script| &script.name))
}
