//! The fields that format 2 adds to rows, which a format 1 pack may not give, or may have as stats.

use super::data::Data;
use super::stats::Stat;
use crate::content::node::{Node, field_of_format_2, unknown};
use crate::content::table::{Named, Row};
use crate::diagnostic::{Problems, Result};
use crate::text::same_name;

impl Data {
    /// Refuses each field that is neither `known`, nor `newer` and written where format 2 holds.
    pub(super) fn check_fields<'a>(
        &self,
        row: &Row,
        known: impl Iterator<Item = &'a str> + Clone,
        newer: &[&'a str],
    ) -> Result<()> {
        let mut problems = Problems::default();
        for field in row.fields().filter(|field| !known.clone().any(|name| same_name(name, &field.key.value))) {
            let is_newer = newer.iter().any(|name| same_name(name, &field.key.value));
            match (is_newer, field.layer.map_or(self.format, |pack| self.pack_formats[pack]) >= 2) {
                (true, true) => {}
                (true, false) => problems.error(field_of_format_2(&field.key)),
                (false, true) => {
                    problems.error(unknown("field", &field.key, known.clone().chain(newer.iter().copied())))
                }
                (false, false) => problems.error(unknown("field", &field.key, known.clone())),
            }
        }
        problems.check()
    }

    /// Reads a field of format 2, unless one of the `stats` has its name.
    pub(super) fn newer_field<T>(
        &self,
        row: &Row,
        key: &str,
        stats: &Named<Stat>,
        read: impl FnOnce(&Node) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.format < 2 || stats.get(key).is_some() { Ok(None) } else { row.optional(key, read) }
    }

    /// Each once, under its first spelling.
    pub(super) fn tags(&self, row: &Row, stats: &Named<Stat>) -> Result<Vec<String>> {
        let mut tags = Named::<()>::default();
        for tag in self.newer_field(row, "tags", stats, Node::names)?.iter().flatten() {
            tags.entry(tag);
        }
        Ok(tags.names().map(str::to_owned).collect())
    }
}
