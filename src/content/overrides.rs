//! `--set PATH=VALUE`: the last layer over the packs and the scenario.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::node::{Name, Node, Value};
use super::table::Field;
use crate::diagnostic::{Located, Source, Span};
use crate::text::{nearest, same_name, suggest};

/// What the first part of a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Params,
    /// One of the scenario's, or else a template.
    Units,
    Templates,
    Types,
    Moves,
    /// A team of the scenario, or all its units.
    Teams,
    Tables,
    Effects,
}

const SECTIONS: [(&str, Section, &str); 8] = [
    ("params", Section::Params, "params.NAME"),
    ("units", Section::Units, "units.UNIT.STAT"),
    ("templates", Section::Templates, "templates.TEMPLATE.STAT"),
    ("types", Section::Types, "types.ATTACKER.DEFENDER"),
    ("moves", Section::Moves, "moves.MOVE.FIELD"),
    ("teams", Section::Teams, "teams.TEAM.STAT"),
    ("tables", Section::Tables, "tables.TABLE.KEY.COLUMN"),
    ("effects", Section::Effects, "effects.EFFECT.STAT"),
];

/// The fields of units and moves that always take a name.
const NAMING_FIELDS: [&str; 4] = ["from", "type", "moves", "effects"];

/// What a path is set to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Setting {
    Number(f64),
    Name(String),
}

impl Setting {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// A value to use in place of the one in the files, parsed from `PATH=VALUE`.
///
/// Paths look like `params.NAME`, `units.UNIT.STAT`, `templates.TEMPLATE.STAT`,
/// `types.ATTACKER.DEFENDER` and
/// `moves.MOVE.FIELD`. Several may be joined by commas, and a name may have commas in it. The value is a number or, for `from`,
/// `type`, `moves` and `effects`, a name.
///
/// Format 2 adds `teams.TEAM.STAT`, `teams.TEAM.units.STAT`, `tables.TABLE.KEY.COLUMN` and `effects.EFFECT.STAT`,
/// and flags and text as values.
#[derive(Clone, Debug)]
pub struct Override {
    pub(crate) targets: Vec<Target>,
    pub(crate) text: String,
    paths: String,
}

impl Override {
    /// Reads one from a file, where its errors then point.
    pub(crate) fn read(node: &Node) -> crate::Result<Self> {
        Self::parse_at(&node.text()?.value, &node.span)
    }

    /// Every error in it, now or when it is applied, points at `place`.
    pub(crate) fn parse_at(text: &str, place: &Span) -> crate::Result<Self> {
        let mut change: Self = text.parse().map_err(|error: crate::Error| error.at(place))?;
        for Target { row, field, .. } in &mut change.targets {
            for span in [&mut row.span, &mut field.key.span, &mut field.node.span] {
                *span = place.clone();
            }
        }
        Ok(change)
    }

    /// Sets one field of a unit, whatever characters its name has.
    pub(crate) fn of_unit(unit: &Name, key: &str, setting: &Setting) -> Self {
        let node = Node { span: unit.span.clone(), value: Value::Absent };
        let field = Field { key: node.located(key.to_owned()), node, layer: None };
        let targets = vec![Target { section: Section::Units, row: unit.clone(), field }];
        Self { targets, text: String::new(), paths: format!("units.{}.{key}", unit.value) }.with(setting)
    }

    /// The same, from `FIELD=VALUE`.
    pub(crate) fn parse_for(unit: &Name, field: &Located<String>) -> crate::Result<Self> {
        let mut change = Self::parse_at(&format!("units.UNIT.{}", field.value), &field.span)?;
        change.targets.iter_mut().for_each(|target| target.row = unit.clone());
        Ok(Self { text: format!("units.{}.{}", unit.value, field.value), ..change })
    }

    /// The paths, as they were written.
    pub(crate) fn paths(&self) -> &str {
        &self.paths
    }

    /// The same paths, set to something else.
    pub(crate) fn with(&self, setting: &Setting) -> Self {
        let mut targets = self.targets.clone();
        for target in &mut targets {
            target.field.node.value = match setting {
                Setting::Number(number) => Value::Number(*number),
                Setting::Name(name) => Value::Text(name.clone()),
            };
        }
        Self { targets, text: format!("{}={setting}", self.paths), paths: self.paths.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub section: Section,
    /// The unit, type or move. For a param, the same as the field's key.
    pub row: Name,
    pub field: Field,
}

impl Target {
    pub fn has_path_of(&self, other: &Self) -> bool {
        self.section == other.section
            && same_name(&self.row.value, &other.row.value)
            && same_name(&self.field.key.value, &other.field.key.value)
    }

    pub fn takes_name(&self) -> bool {
        (matches!(self.section, Section::Units | Section::Templates | Section::Moves) || self.team_of_units().is_some())
            && NAMING_FIELDS.iter().any(|key| same_name(key, &self.field.key.value))
    }
}

/// Each of the paths that commas join. A comma that no path follows is part of a name.
pub(crate) fn split_paths(paths: &str) -> Vec<&str> {
    let sections = SECTIONS.map(|(name, ..)| name);
    let is_whole = |path: &str| path.matches('.').count() >= if path.trim().starts_with("params.") { 1 } else { 2 };
    let (mut split, mut start) = (Vec::new(), 0);
    for (comma, _) in paths.match_indices(',') {
        let (before, after) = (&paths[start..comma], &paths[comma + 1..]);
        let first = after.split('.').next().unwrap_or_default().trim();
        // A misspelt section starts a path too, so that the error is about it.
        let starts_path = match is_whole(before) {
            true => after.trim().is_empty() || nearest(first, sections).is_some(),
            false => sections.contains(&first) && is_whole(after),
        };
        if starts_path {
            split.push(before);
            start = comma + 1;
        }
    }
    split.push(&paths[start..]);
    split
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
        let node = Node { span: name(value).span, value: Value::Absent };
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
        let change = Self {
            text: text.to_owned(),
            paths: paths.trim().to_owned(),
            targets: split_paths(paths).into_iter().map(target).collect::<Result<_, _>>()?,
        };
        let setting = match value.trim().parse().ok().filter(|number: &f64| number.is_finite()) {
            _ if change.targets.iter().all(Target::takes_name) => Setting::Name(value.trim().to_owned()),
            Some(number) => Setting::Number(number),
            None if change.may_take_word(value) => Setting::Name(value.trim().to_owned()),
            None => return Err(invalid(format!("`{value}` is not a number: write it like 12 or 0.5"))),
        };
        Ok(Self { text: text.to_owned(), ..change.with(&setting) })
    }
}
