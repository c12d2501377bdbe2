//! Data as users wrote it: a tree in which every value knows its place in a file.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::diagnostic::{Error, Located, Result, Span};
use crate::text::{self, name_key, same_name, suggest};

/// The version of the file formats that results are written in, and that a file has unless it says.
pub(crate) const FORMAT: u64 = 1;
/// The newest version that this build reads.
pub(crate) const NEWEST_FORMAT: u64 = 2;
const MAX_NAME_LENGTH: usize = 100;
/// In one file. Each takes far more memory than its text does.
pub(super) const MAX_VALUES: usize = 500_000;

pub(crate) type Name = Located<String>;
pub(crate) type Entry = (Name, Node);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// `None`: as if the field had been left out.
    Absent,
    Number(f64),
    /// A string, or a bare word.
    Text(String),
    List(Vec<Node>),
    /// A struct or a map. `label` is the word before a struct's bracket.
    Record {
        label: Option<String>,
        entries: Vec<Entry>,
    },
}

impl Node {
    /// A record, unless a key is repeated.
    pub fn record(span: Span, label: Option<String>, entries: Vec<Entry>) -> Result<Self> {
        let mut seen = HashMap::new();
        for (key, _) in &entries {
            if let Some(first) = seen.insert(name_key(&key.value), &key.span) {
                return Err(given_twice(key, first));
            }
        }
        Ok(Self { span, value: Value::Record { label, entries } })
    }

    pub fn located<T>(&self, value: T) -> Located<T> {
        Located { value, span: self.span.clone() }
    }

    fn expected(&self, what: &str) -> Error {
        let found = match &self.value {
            Value::Absent => "nothing".to_owned(),
            Value::Number(_) => "a number".to_owned(),
            Value::Text(text) => format!("the text `{text}`"),
            Value::List(_) => "a list".to_owned(),
            Value::Record { .. } => "a set of fields".to_owned(),
        };
        self.span.error(format!("expected {what}, found {found}"))
    }

    pub fn number(&self) -> Result<Located<f64>> {
        match &self.value {
            Value::Number(number) => Ok(self.located(*number)),
            Value::Text(text) if text.trim().parse::<f64>().is_ok_and(f64::is_finite) => {
                Err(self.expected("a number").help("remove the quotes"))
            }
            _ => Err(self.expected("a number").help("write it like 12 or 0.5")),
        }
    }

    /// A whole number, written with or without a decimal point.
    pub fn whole(&self, what: &str, allowed: RangeInclusive<u64>) -> Result<u64> {
        let number = self.number()?.value;
        let written = self.span.text();
        let exact = written.replace('_', "").parse::<u64>().ok().or_else(|| ron::from_str(written).ok());
        let rounded = (number.fract() == 0.0 && (0.0..=9e15).contains(&number)).then_some(number as u64);
        exact.or(rounded).filter(|whole| allowed.contains(whole)).ok_or_else(|| {
            let (low, high) = (allowed.start(), text::count(*allowed.end()));
            self.span.error(format!("`{what}` must be a whole number from {low} to {high}"))
        })
    }

    pub fn text(&self) -> Result<Located<String>> {
        match &self.value {
            Value::Text(text) => Ok(self.located(text.clone())),
            Value::Absent => Err(self.expected("text").help("leave it out, or write the text in double quotes")),
            _ => Err(self.expected("text").help("put it in double quotes")),
        }
    }

    /// Text that names something: trimmed, not empty and not too long to print.
    pub fn name(&self) -> Result<Name> {
        let name = self.text()?.value.trim().to_owned();
        if name.is_empty() || name.chars().count() > MAX_NAME_LENGTH {
            return Err(self.span.error(format!("a name must have from 1 to {MAX_NAME_LENGTH} characters")));
        }
        Ok(self.located(name))
    }

    /// A list of names, or one name alone.
    pub fn names(&self) -> Result<Vec<Name>> {
        self.one_or_many().iter().map(Self::name).collect()
    }

    pub fn one_or_many(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn truth(&self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false)])
    }

    /// The value paired with the word that was written.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.name()?.value;
        let chosen = choices.iter().find(|(name, _)| same_name(name, &word));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let known = choices.iter().map(|(name, _)| *name);
            self.span.error(format!("`{word}` is not allowed here")).help(suggest(&word, known))
        })
    }

    pub fn list(&self) -> Result<&[Node]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.expected("a list").help("write it in square brackets: [a, b]")),
        }
    }

    /// The entries of a record that may have any keys.
    pub fn entries(&self) -> Result<impl Iterator<Item = &Entry> + Clone> {
        match &self.value {
            Value::Record { entries, .. } => {
                Ok(entries.iter().filter(|(_, node)| !matches!(node.value, Value::Absent)))
            }
            _ => Err(self.expected("a set of fields").help("write (field: value) or {\"name\": value}")),
        }
    }

    /// The keys of a record whose value is `None`.
    pub fn absent_keys(&self) -> impl Iterator<Item = &Name> {
        let entries = if let Value::Record { entries, .. } = &self.value { &entries[..] } else { &[] };
        entries.iter().filter(|(_, node)| matches!(node.value, Value::Absent)).map(|(key, _)| key)
    }

    /// The entries of a record that may have only the `known` keys.
    pub fn fields(&self, known: &[&str]) -> Result<Fields<'_>> {
        let entries: Vec<&Entry> = self.entries()?.collect();
        match entries.iter().find(|(key, _)| !known.iter().any(|name| same_name(name, &key.value))) {
            Some((key, _)) => Err(unknown("field", key, known.iter().copied())),
            None => Ok(Fields { span: &self.span, entries }),
        }
    }

    /// The version that a whole file says it has, if this build reads it.
    pub fn format(&self) -> Result<u64> {
        let Some((_, node)) = self.entries()?.find(|(key, _)| same_name(&key.value, "format")) else {
            return Ok(FORMAT);
        };
        let format = node.whole("format", 1..=u32::MAX.into())?;
        check_format("file", format).map(|()| format).map_err(|error| error.at(&node.span))
    }

    /// The fields of a whole file, written as `Label(…)`, in a format that this build reads.
    pub fn document(&self, label: &str, known: &[&str]) -> Result<Fields<'_>> {
        // First, because a newer format may differ in anything else.
        self.format()?;
        match &self.value {
            Value::Record { label: Some(found), .. } if !same_name(found, label) => {
                let start = self.span.source.token_at(self.span.range.start);
                Err(start.error(format!("expected `{label}(…)`, found `{found}(…)`")))
            }
            _ => self.fields(&[known, &["format"]].concat()),
        }
    }
}

/// The fields of a record, all of them known.
pub(crate) struct Fields<'a> {
    span: &'a Span,
    entries: Vec<&'a Entry>,
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|(name, _)| same_name(&name.value, key)).map(|(_, node)| node)
    }

    /// Reads a field that may be left out.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn required(&self, key: &str, example: &str) -> Result<&'a Node> {
        let missing = || self.span.error(format!("`{key}` is missing")).help(format!("add `{key}: {example}`"));
        self.get(key).ok_or_else(missing)
    }
}

/// Refuses a `noun` that a newer build has written.
pub(crate) fn check_format(noun: &str, version: u64) -> Result<()> {
    if version <= NEWEST_FORMAT {
        return Ok(());
    }
    let message = format!("this {noun} has format {version}, and this build reads up to {NEWEST_FORMAT}");
    Err(Error::new(message).help("install a newer Turnwright"))
}

/// The help for something that a format 1 pack cannot have.
pub(crate) fn needs_format_2(what: &str) -> String {
    format!("to use `{what}`, write `format: 2` in the pack's pack.ron")
}

/// The error for a field that only format 2 knows.
pub(crate) fn field_of_format_2(key: &Name) -> Error {
    unknown("field", key, []).help(needs_format_2(&key.value))
}

/// The error for the first value past [`MAX_VALUES`].
pub(super) fn too_many_values(place: &Span) -> Error {
    let message = format!("a file may have at most {} values", text::count(MAX_VALUES as u64));
    place.error(message).help("split it among several packs")
}

/// The place of a name among the `known` ones, whatever its case.
pub(crate) fn place_among<'a>(noun: &str, name: &Name, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    known.clone().position(|other| same_name(other, &name.value)).ok_or_else(|| unknown(noun, name, known))
}

/// The error for a name that is none of the `known` ones.
pub(crate) fn unknown<'a>(noun: &str, name: &Name, known: impl IntoIterator<Item = &'a str>) -> Error {
    name.span.error(format!("unknown {noun} `{}`", name.value)).help(suggest(&name.value, known)).of_unknown_name()
}

pub(crate) fn given_twice(name: &Name, first: &Span) -> Error {
    let message = format!("`{}` is given twice", name.value);
    name.span.error(message).also(first, "first given here").help("remove or rename one of them")
}
