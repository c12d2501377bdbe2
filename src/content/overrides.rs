//! `--set PATH=VALUE`: the last layer over the packs and the scenario.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::node::{Name, Node, Value};
use super::table::Field;
use crate::diagnostic::{Error, Located, Result, Source, Span};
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
const NO_VALUE: &str = "expected PATH=VALUE, as in units.A.hp=12";

/// What a path is set to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Setting {
    /// A number.
    Number(f64),
    /// The name of a template, a type, a move or an effect.
    Name(String),
}

impl Setting {
    /// The number, unless it is a name.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl From<f64> for Setting {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Setting {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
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
    each_path: Vec<String>,
}

/// As `PATH=VALUE`.
impl std::fmt::Display for Override {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Override {
    /// Reads one from a file, where its errors then point.
    pub(crate) fn read(node: &Node) -> Result<Self> {
        let change: Result<Self> = node.text()?.value.parse();
        Ok(change.map_err(|error| error.at(&node.span))?.at(&node.span))
    }

    /// Makes every error in applying it point at `place`.
    pub(crate) fn at(mut self, place: &Span) -> Self {
        for Target { row, field, .. } in &mut self.targets {
            for span in [&mut row.span, &mut field.key.span, &mut field.node.span] {
                *span = place.clone();
            }
        }
        self
    }

    /// Some paths with no value yet, which are `joined` so when written together.
    pub(crate) fn of_paths(joined: &str, paths: &[&str], place: &Span) -> Result<Self> {
        let name = |part: &str| Located { value: part.trim().to_owned(), span: place.clone() };
        Self::unset(joined, paths, &name, place, place)
    }

    /// `name` gives a part of a path its place. `whole` is blamed for a bad path, and `value` for a bad value.
    fn unset(joined: &str, paths: &[&str], name: &dyn Fn(&str) -> Name, whole: &Span, value: &Span) -> Result<Self> {
        let target = |path: &&str| {
            let (first, rest) = path.split_once('.').unwrap_or((path, &path[path.len()..]));
            let Some(&(_, section, shape)) = SECTIONS.iter().find(|(name, ..)| *name == first.trim()) else {
                let fix = suggest(first, SECTIONS.map(|(name, ..)| name));
                return Err(whole.error(format!("a path cannot start with `{first}`: {fix}")));
            };
            let parts = if section == Section::Params { Some((rest, rest)) } else { rest.rsplit_once('.') };
            let parts = parts.filter(|(row, key)| !row.is_empty() && !key.is_empty());
            let (row, key) = parts.ok_or_else(|| whole.error(format!("expected {shape}, found `{path}`")))?;
            let node = Node { span: value.clone(), value: Value::Absent };
            Ok(Target { section, row: name(row), field: Field { key: name(key), node, layer: None } })
        };
        Ok(Self {
            targets: paths.iter().map(target).collect::<Result<_>>()?,
            text: String::new(),
            paths: joined.trim().to_owned(),
            each_path: paths.iter().map(|path| path.trim().to_owned()).collect(),
        })
    }

    /// Sets one field of a unit, whatever characters its name has.
    pub(crate) fn of_unit(unit: &Name, key: &str, setting: &Setting) -> Self {
        Self::of_unit_field(unit, &Located { value: key.to_owned(), span: unit.span.clone() }, setting)
    }

    /// The same, where errors in the field point at `key`.
    pub(crate) fn of_unit_field(unit: &Name, key: &Name, setting: &Setting) -> Self {
        let node = Node { span: key.span.clone(), value: Value::Absent };
        let field = Field { key: key.clone(), node, layer: None };
        let targets = vec![Target { section: Section::Units, row: unit.clone(), field }];
        let path = format!("units.{}.{}", unit.value, key.value);
        Self { targets, text: String::new(), each_path: vec![path.clone()], paths: path }.with(setting)
    }

    /// Reads `FIELD=VALUE`, for a unit that is yet to be named.
    pub(crate) fn parse_unit_field(text: &Located<String>) -> Result<(Name, Setting)> {
        let (key, value) = text.value.rsplit_once('=').ok_or_else(|| text.span.error(NO_VALUE))?;
        let key = Located { value: key.trim().to_owned(), span: text.span.clone() };
        let may_be_word = Self::of_unit_field(&key, &key, &0.0.into()).may_take_word(value);
        let setting = parse_setting(value, is_naming_field(&key.value), may_be_word, &text.span)?;
        Ok((key, setting))
    }

    pub(crate) fn takes_name(&self) -> bool {
        self.targets.iter().all(Target::takes_name)
    }

    pub(crate) fn each_path(&self) -> &[String] {
        &self.each_path
    }

    /// The paths, as they were written.
    pub(crate) fn paths(&self) -> &str {
        &self.paths
    }

    /// The same, with only the paths that it `keeps`, if it keeps any.
    pub(crate) fn only(&self, keeps: impl Fn(&Target) -> bool) -> Option<Self> {
        let kept = self.targets.iter().zip(&self.each_path).filter(|(target, _)| keeps(target));
        let (targets, each_path): (Vec<_>, Vec<_>) = kept.map(|(target, path)| (target.clone(), path.clone())).unzip();
        if targets.is_empty() {
            return None;
        }
        let paths = each_path.join(",");
        let text = self.text.rsplit_once('=').map(|(_, value)| format!("{paths}={value}")).unwrap_or_default();
        Some(Self { targets, text, paths, each_path })
    }

    /// The same paths, with a `name` in place of each row that is `blank`.
    pub(crate) fn naming(&self, blank: &str, name: &str) -> Self {
        let mut named = self.clone();
        for (target, path) in named.targets.iter_mut().zip(&mut named.each_path).filter(|(it, _)| it.row.value == blank)
        {
            (target.row.value, *path) = (name.to_owned(), path.replacen(blank, name, 1));
        }
        Self { paths: named.each_path.join(","), ..named }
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
        Self {
            targets,
            text: format!("{}={setting}", self.paths),
            paths: self.paths.clone(),
            each_path: self.each_path.clone(),
        }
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

    /// Whether it is `teams.TEAM.player`.
    pub fn may_name_player(&self) -> bool {
        self.section == Section::Teams && self.team_of_units().is_none() && same_name(&self.field.key.value, "player")
    }

    fn takes_name(&self) -> bool {
        self.may_name_player()
            || (matches!(self.section, Section::Units | Section::Templates | Section::Moves)
                || self.team_of_units().is_some())
                && is_naming_field(&self.field.key.value)
    }
}

fn is_naming_field(key: &str) -> bool {
    NAMING_FIELDS.iter().any(|naming| same_name(naming, key))
}

fn parse_setting(value: &str, takes_name: bool, may_be_word: bool, place: &Span) -> Result<Setting> {
    match value.trim().parse().ok().filter(|number: &f64| number.is_finite()) {
        _ if takes_name => Ok(Setting::Name(value.trim().to_owned())),
        Some(number) => Ok(Setting::Number(number)),
        None if may_be_word => Ok(Setting::Name(value.trim().to_owned())),
        None => Err(place.error(format!("`{value}` is not a number: write it like 12 or 0.5"))),
    }
}

/// Whether a text begins as a path does.
pub(crate) fn starts_path(text: &str) -> bool {
    text.split_once('.').is_some_and(|(first, _)| SECTIONS.iter().any(|(name, ..)| *name == first.trim()))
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
        let is_new_path = match is_whole(before) {
            true => after.trim().is_empty() || nearest(first, sections).is_some(),
            false => sections.contains(&first) && is_whole(after),
        };
        if is_new_path {
            split.push(before);
            start = comma + 1;
        }
    }
    split.push(&paths[start..]);
    split
}

impl FromStr for Override {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let source = Source::new("--set", text);
        let name = |part: &str| {
            let start = part.trim().as_ptr().addr() - text.as_ptr().addr();
            Located { value: part.trim().to_owned(), span: source.span(start..start + part.trim().len()) }
        };
        let (paths, value) = text.rsplit_once('=').ok_or_else(|| source.whole().error(NO_VALUE))?;
        let change = Self::unset(paths, &split_paths(paths), &name, &source.whole(), &name(value).span)?;
        let setting = parse_setting(value, change.takes_name(), change.may_take_word(value), &source.whole())?;
        Ok(Self { text: text.to_owned(), ..change.with(&setting) })
    }
}
