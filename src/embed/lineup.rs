//! Who fights, given in code. It becomes the tree that a scenario's file does, and so has the same checks.

use crate::battle::Effect;
use crate::content::node::{Node, Value};
use crate::diagnostic::{Problems, Result};
use crate::source::Source;

#[derive(Clone, Debug)]
enum Given {
    Number(f64),
    Whole(u64),
    Text(String),
    List(Vec<Given>),
    Record(Fields),
}

#[derive(Clone, Debug)]
struct Fields {
    /// What errors call it, in place of a file's name.
    owner: String,
    values: Vec<(String, Given)>,
}

impl Fields {
    fn named(noun: &str, name: &str) -> Self {
        Self { owner: format!("{noun} {name}"), values: Vec::new() }.with("name", Given::Text(name.to_owned()))
    }

    fn with(mut self, key: &str, value: Given) -> Self {
        self.values.push((key.to_owned(), value));
        self
    }

    fn with_names(self, key: &str, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(key, Given::List(names.into_iter().map(|name| Given::Text(name.into())).collect()))
    }

    fn with_effects(self, effects: impl IntoIterator<Item = impl Into<Effect>>) -> Self {
        let record = |Effect { name, stacks, rounds }| {
            let mut fields = Self::named("effect", &name).with("stacks", Given::Whole(stacks));
            fields.values.extend(rounds.map(|rounds| ("rounds".to_owned(), Given::Whole(rounds))));
            Given::Record(fields)
        };
        self.with("effects", Given::List(effects.into_iter().map(Into::into).map(record).collect()))
    }

    fn node(&self) -> Result<Node> {
        let entry = |(key, value): &(String, Given)| {
            let node = value.node(&self.owner, key)?;
            let name = Node { span: Source::new(&self.owner, key).whole(), value: Value::Text(key.clone()) };
            Ok((name.name()?, node))
        };
        Node::record(Source::new(&self.owner, &self.owner).whole(), None, Problems::all(self.values.iter().map(entry))?)
    }
}

impl Given {
    /// Its place is a line of its own, `key: value`, for errors to quote.
    fn node(&self, owner: &str, key: &str) -> Result<Node> {
        let (shown, value) = match self {
            Self::Number(number) => (number.to_string(), Value::Number(*number)),
            Self::Whole(whole) => (whole.to_string(), Value::Number(*whole as f64)),
            Self::Text(text) => (format!("{text:?}"), Value::Text(text.clone())),
            Self::List(items) => {
                ("[…]".to_owned(), Value::List(Problems::all(items.iter().map(|item| item.node(owner, key)))?))
            }
            Self::Record(fields) => return fields.node(),
        };
        let line = Source::new(owner, format!("{key}: {shown}"));
        let span = line.span(line.text.len() - shown.len()..line.text.len());
        match value {
            Value::Number(number) if !number.is_finite() => Err(span.error("this is not a finite number")),
            value => Ok(Node { span, value }),
        }
    }
}

/// A unit for a [`Team`]. Its methods are the fields of a scenario's unit, each to be given once.
#[derive(Clone, Debug)]
#[must_use]
pub struct Unit(Fields);

impl Unit {
    /// The name must be unique in its battle.
    pub fn new(name: &str) -> Self {
        Self(Fields::named("unit", name))
    }

    /// Starts from one of the packs' templates, whose fields the others replace.
    pub fn template(self, name: &str) -> Self {
        Self(self.0.with("from", Given::Text(name.to_owned())))
    }

    /// Gives a stat that the packs declare.
    pub fn stat(self, name: &str, value: f64) -> Self {
        Self(self.0.with(name, Given::Number(value)))
    }

    /// Its types.
    pub fn types(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(self.0.with_names("type", names))
    }

    /// Its moves. By default it has one plain attack, of its first type.
    pub fn moves(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(self.0.with_names("moves", names))
    }

    /// The effects that it starts with: names, or the [`Effect`]s that it had in another battle.
    pub fn effects(self, effects: impl IntoIterator<Item = impl Into<Effect>>) -> Self {
        Self(self.0.with_effects(effects))
    }

    /// The HP that it starts with. By default its maximum.
    pub fn start_hp(self, hp: f64) -> Self {
        self.stat("start_hp", hp)
    }
}

/// One side of a [`Lineup`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Team(Fields);

impl Team {
    /// Ties in initiative go to the unit listed first, and reserves come in in this order.
    pub fn new(name: &str, units: impl IntoIterator<Item = Unit>) -> Self {
        let units = units.into_iter().map(|unit| Given::Record(unit.0)).collect();
        Self(Fields::named("team", name).with("units", Given::List(units)))
    }

    /// How many units it fields at once. By default the packs' `active`, or else all.
    pub fn active(self, units: usize) -> Self {
        Self(self.0.with("active", Given::Whole(units as u64)))
    }
}

/// Who fights. [`Rulebook::scenario`](super::Rulebook::scenario) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Lineup(Fields);

impl Lineup {
    /// Two teams or more.
    pub fn new(teams: impl IntoIterator<Item = Team>) -> Self {
        let teams = teams.into_iter().map(|team| Given::Record(team.0)).collect();
        Self(Fields { owner: "line-up".to_owned(), values: Vec::new() }.with("teams", Given::List(teams)))
    }

    /// The seed of the dice. By default 1.
    pub fn seed(self, seed: u64) -> Self {
        Self(self.0.with("seed", Given::Whole(seed)))
    }

    /// The rounds after which the battle is a timeout. By default 10,000.
    pub fn max_rounds(self, rounds: u64) -> Self {
        Self(self.0.with("max_rounds", Given::Whole(rounds)))
    }

    /// The effects on the whole battle from the start.
    pub fn effects(self, effects: impl IntoIterator<Item = impl Into<Effect>>) -> Self {
        Self(self.0.with_effects(effects))
    }

    pub(super) fn document(&self, pack: &str) -> Result<Node> {
        self.0.clone().with_names("rules", [pack]).node()
    }
}
