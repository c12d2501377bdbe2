//! `--set PATH=VALUE`: the last layer over the packs and the scenario.

use std::str::FromStr;

use super::node::{Name, Node, Value};
use super::table::Field;
use crate::source::{Located, Source};
use crate::text::suggest;

/// What the first part of a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Params,
    Units,
    Types,
    Moves,
}

const SECTIONS: [(&str, Section, &str); 4] = [
    ("params", Section::Params, "params.NAME"),
    ("units", Section::Units, "units.UNIT.STAT"),
    ("types", Section::Types, "types.ATTACKER.DEFENDER"),
    ("moves", Section::Moves, "moves.MOVE.FIELD"),
];

/// A number to use in place of the one in the files, parsed from `PATH=VALUE`.
///
/// Paths look like `params.NAME`, `units.UNIT.STAT`, `types.ATTACKER.DEFENDER` and
/// `moves.MOVE.FIELD`. Several may be joined by commas.
#[derive(Clone, Debug)]
pub struct Override {
    pub(crate) targets: Vec<Target>,
    pub(crate) text: String,
}

impl Override {
    /// Reads one from a file, where its errors then point.
    pub(crate) fn read(node: &Node) -> crate::Result<Self> {
        let mut change: Self = node.text()?.value.parse().map_err(|error: crate::Error| error.at(&node.span))?;
        for Target { row, field, .. } in &mut change.targets {
            for span in [&mut row.span, &mut field.key.span, &mut field.node.span] {
                *span = node.span.clone();
            }
        }
        Ok(change)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub section: Section,
    /// The unit, type or move. For a param, the same as the field's key.
    pub row: Name,
    pub field: Field,
}

impl FromStr for Override {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let source = Source::new("--set", text);
        let invalid = |message: String| source.whole().error(message);
        let name = |part: &str| {
            let start = part.trim().as_ptr().addr() - text.as_ptr().addr();
            Located { value: part.trim().to_owned(), span: source.span(start..start + part.trim().len()) }
        };
        let (paths, value) =
            text.rsplit_once('=').ok_or_else(|| invalid("expected PATH=VALUE, as in units.A.hp=12".into()))?;
        let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| invalid(format!("`{value}` is not a number: write it like 12 or 0.5")))?;
        let node = Node { span: name(value).span, value: Value::Number(number) };
        let target = |path: &str| {
            let (first, rest) = path.split_once('.').unwrap_or((path, &path[path.len()..]));
            let Some(&(_, section, shape)) = SECTIONS.iter().find(|(name, ..)| *name == first.trim()) else {
                let fix = suggest(first, SECTIONS.map(|(name, ..)| name));
                return Err(invalid(format!("a path cannot start with `{first}`: {fix}")));
            };
            let parts = if section == Section::Params { Some((rest, rest)) } else { rest.rsplit_once('.') };
            let parts = parts.filter(|(row, key)| !row.is_empty() && !key.is_empty());
            let (row, key) = parts.ok_or_else(|| invalid(format!("expected {shape}, found `{path}`")))?;
            Ok(Target { section, row: name(row), field: Field { key: name(key), node: node.clone(), layer: None } })
        };
        Ok(Self { text: text.to_owned(), targets: paths.split(',').map(target).collect::<Result<_, _>>()? })
    }
}
