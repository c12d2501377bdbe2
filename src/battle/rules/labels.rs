//! The stats that are not numbers: flags, texts and units.

use crate::content::node::{Name, Node, Value};
use crate::content::table::{Named, Row};
use crate::diagnostic::{Problems, Result};
use crate::text::same_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LabelKind {
    Flag,
    Text,
    Unit,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Label {
    Flag(bool),
    Text(String),
    /// No unit: only a script can give one.
    Unit,
}

#[derive(Clone, Debug)]
pub(crate) struct LabelStat {
    pub kind: LabelKind,
    pub default: Label,
    /// Whether its changes are left out of the log.
    pub is_silent: bool,
}

impl Label {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl LabelKind {
    fn read(self, stat: &Name, node: &Node) -> Result<Label> {
        match (self, &node.value) {
            (Self::Flag, Value::Text(_)) => node.truth().map(Label::Flag),
            (Self::Flag, _) => Err(node.span.error(format!("`{}` is a flag", stat.value)).help("write true or false")),
            (Self::Text, _) => node.text().map(|text| Label::Text(text.value)),
            (Self::Unit, _) => {
                let error = node.span.error(format!("`{}` cannot be given, because it holds a unit", stat.value));
                Err(error.help("leave it out: it starts as (), and a script sets it"))
            }
        }
    }
}

impl LabelStat {
    pub fn read(name: &Name, kind: LabelKind, declaration: &Row) -> Result<Self> {
        let is_allowed = |key: &Name| ["kind", "default", "logged"].iter().any(|known| same_name(known, &key.value));
        if let Some(field) = declaration.fields().find(|field| !is_allowed(&field.key)) {
            let error = field.key.span.error(format!("a stat of the kind {kind:?} has no `{}`", field.key.value));
            return Err(error.help("remove it: only a Number has more than `kind`, `default` and `logged`"));
        }
        let default = declaration.optional("default", |node| kind.read(name, node))?.unwrap_or(match kind {
            LabelKind::Flag => Label::Flag(false),
            LabelKind::Text => Label::Text(String::new()),
            LabelKind::Unit => Label::Unit,
        });
        Ok(Self { kind, default, is_silent: declaration.optional("logged", Node::truth)? == Some(false) })
    }
}

/// The value of each stat in a row.
pub(super) fn read_labels(stats: &Named<LabelStat>, row: &Row) -> Result<Vec<Label>> {
    Problems::all(stats.iter().map(|(name, stat)| {
        let given = row.optional(&name.value, |node| stat.kind.read(name, node))?;
        Ok(given.unwrap_or_else(|| stat.default.clone()))
    }))
}
