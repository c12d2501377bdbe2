//! Effects that are a row of a table, and only add to stats.

use super::data::{Data, HP};
use crate::content::table::{Field, Row};
use crate::diagnostic::{Problems, Result};
use crate::text::same_name;

#[derive(Clone, Debug, Default)]
pub(crate) struct EffectRow {
    /// By place among the stats, in that order. That of `hp` stands for `max_hp`.
    pub adds: Vec<(usize, f64)>,
    pub tags: Vec<String>,
}

impl EffectRow {
    pub(super) fn read(row: &Row, data: &Data) -> Result<Self> {
        Problems::all(row.fields().map(|field| refuse_unaddable(field, data)))?;
        let columns = data.stats.names().enumerate().map(|(place, name)| if place == HP { "max_hp" } else { name });
        row.allow_only("field", columns.clone().chain(["tags"]))?;
        let given = columns.enumerate().filter_map(|(place, name)| Some((place, &row.get(name)?.node)));
        let adds = Problems::all(given.map(|(place, node)| Ok((place, node.number()?.value))))?;
        Ok(Self { adds, tags: data.tags(row, &data.stats)? })
    }
}

fn refuse_unaddable(Field { key, .. }: &Field, data: &Data) -> Result<()> {
    let help = match &key.value {
        name if same_name(name, "hp") => "an effect adds to the maximum: write `max_hp`",
        name if data.labels.get(name).is_some() => "it is not a number: set it in an effect's script",
        _ => return Ok(()),
    };
    Err(key.span.error(format!("an effect cannot add to `{}`", key.value)).help(help))
}
