//! What a stat holds, which decides how its column is read.

use super::table::Row;
use crate::diagnostic::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum StatKind {
    #[default]
    Number,
    Flag,
    Text,
    Unit,
}

impl StatKind {
    pub fn read(declaration: &Row) -> Result<Self> {
        let kinds = [("Number", Self::Number), ("Flag", Self::Flag), ("Text", Self::Text), ("Unit", Self::Unit)];
        declaration.optional("kind", |node| node.choice(&kinds)).map(Option::unwrap_or_default)
    }

    /// For use before the rules are checked. A mistaken kind counts as text, which takes anything until it is reported.
    pub fn of(declaration: &Row) -> Self {
        Self::read(declaration).unwrap_or(Self::Text)
    }
}
