//! Stats that a unit gives in place of each other, as a pack declares with `instead_of`.

use super::node::Node;
use super::table::{Field, Row, Table};
use crate::diagnostic::Result;
use crate::text::same_name;

/// Each stat, with one that it stands in place of.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExclusiveStats(Vec<(String, String)>);

impl ExclusiveStats {
    pub fn read(stats: &Table) -> Result<Self> {
        let mut pairs = Vec::new();
        for (name, row) in stats.iter() {
            for other in row.optional("instead_of", Node::names)?.unwrap_or_default() {
                pairs.push((name.value.clone(), stats[stats.find("stat", &other)?].0.value.clone()));
            }
        }
        Ok(Self(pairs))
    }

    pub fn stands_for(&self, stat: &str, other: &str) -> bool {
        self.0.iter().any(|(first, second)| same_name(first, stat) && same_name(second, other))
    }

    pub fn clash(&self, stat: &str, other: &str) -> bool {
        self.stands_for(stat, other) || self.stands_for(other, stat)
    }

    /// Sets a field, which drops any that it cannot be given with.
    pub fn lay(&self, row: &mut Row, field: &Field) {
        if !self.0.is_empty() {
            row.retain(|key| !self.clash(key, &field.key.value));
        }
        row.insert(&field.key, field.clone());
    }

    /// Refuses a row that gives both of a pair.
    pub fn check(&self, row: &Row) -> Result<()> {
        match self.0.iter().find_map(|(stat, other)| row.get(stat).zip(row.get(other))) {
            Some((stat, other)) => {
                let message = format!("`{}` is given in place of `{}`, not with it", stat.key.value, other.key.value);
                Err(stat.key.span.error(message).also(&other.key.span, "given here").help("remove one of them"))
            }
            None => Ok(()),
        }
    }
}
