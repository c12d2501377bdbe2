//! Who fights, given in code. It becomes the tree that a scenario's file does, and so has the same checks.

use crate::battle::{Effect, Player, TeamPlayer};
use crate::content::node::{Node, Value};
use crate::diagnostic::{Problems, Provenance, Result, Source, Span};

#[derive(Clone, Debug)]
enum Given {
    Number(f64),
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
        let record = |Effect { name, stacks, rounds, .. }| {
            let mut fields = Self::named("effect", &name).with("stacks", Given::Number(stacks as f64));
            fields.values.extend(rounds.map(|rounds| ("rounds".to_owned(), Given::Number(rounds as f64))));
            Given::Record(fields)
        };
        self.with("effects", Given::List(effects.into_iter().map(Into::into).map(record).collect()))
    }

    /// What errors point at: a field of this, or with no `key` all of it.
    fn place(&self, key: &str) -> Span {
        Source::with_provenance(self.owner.clone(), key.to_owned(), Provenance::Code).whole()
    }

    fn node(&self) -> Result<Node> {
        let entry = |(key, value): &(String, Given)| {
            let span = self.place(key);
            Ok((Node { span: span.clone(), value: Value::Text(key.clone()) }.name()?, value.node(&span)?))
        };
        Node::record(self.place(""), None, Problems::all(self.values.iter().map(entry))?)
    }
}

impl Given {
    fn node(&self, span: &Span) -> Result<Node> {
        let value = match self {
            Self::Number(number) if number.is_finite() => Value::Number(*number),
            Self::Number(number) => return Err(span.error(format!("{number} is not a finite number"))),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(items) => Value::List(Problems::all(items.iter().map(|item| item.node(span)))?),
            Self::Record(fields) => return fields.node(),
        };
        Ok(Node { span: span.clone(), value })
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

    /// Gives a stat of the kind `Flag`.
    pub fn flag(self, name: &str, value: bool) -> Self {
        self.text(name, &value.to_string())
    }

    /// Gives a stat of the kind `Text`.
    pub fn text(self, name: &str, value: &str) -> Self {
        Self(self.0.with(name, Given::Text(value.to_owned())))
    }

    /// Its tags, under format 2 packs.
    pub fn tags(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(self.0.with_names("tags", names))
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
        Self(self.0.with("active", Given::Number(units as f64)))
    }

    /// Gives one of the packs' `team_stats`.
    pub fn stat(self, name: &str, value: f64) -> Self {
        Self(self.0.with(name, Given::Number(value)))
    }

    /// Gives one of the kind `Flag`.
    pub fn flag(self, name: &str, value: bool) -> Self {
        self.text(name, &value.to_string())
    }

    /// Gives one of the kind `Text`.
    pub fn text(self, name: &str, value: &str) -> Self {
        Self(self.0.with(name, Given::Text(value.to_owned())))
    }

    /// The effects that the team starts with, under format 2 packs.
    pub fn effects(self, effects: impl IntoIterator<Item = impl Into<Effect>>) -> Self {
        Self(self.0.with_effects(effects))
    }
}

/// Who fights. [`Rulebook::scenario`](super::Rulebook::scenario) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Lineup {
    fields: Fields,
    pub(super) seed: Option<u64>,
    pub(super) players: Vec<TeamPlayer>,
}

impl Lineup {
    /// Two teams or more.
    pub fn new(teams: impl IntoIterator<Item = Team>) -> Self {
        let teams = teams.into_iter().map(|team| Given::Record(team.0)).collect();
        let fields = Fields { owner: "line-up".to_owned(), values: Vec::new() };
        Self { fields: fields.with("teams", Given::List(teams)), seed: None, players: Vec::new() }
    }

    /// The seed of the dice. By default 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Who chooses for a team, when it is not among a [`Battle`](super::Battle)'s players. By default its formulas.
    pub fn player(mut self, team: &str, player: Player) -> Self {
        self.players.push(TeamPlayer::new(team, player));
        self
    }

    /// The rounds after which the battle is a timeout. By default 10,000.
    pub fn max_rounds(self, rounds: u64) -> Self {
        Self { fields: self.fields.with("max_rounds", Given::Number(rounds as f64)), ..self }
    }

    /// Whether ties in the order are drawn afresh each round. By default as the packs' `ties` says.
    pub fn random_ties(self, are_random: bool) -> Self {
        let ties = if are_random { "Random" } else { "Listed" };
        Self { fields: self.fields.with("ties", Given::Text(ties.to_owned())), ..self }
    }

    /// The effects on the whole battle from the start.
    pub fn effects(self, effects: impl IntoIterator<Item = impl Into<Effect>>) -> Self {
        Self { fields: self.fields.with_effects(effects), ..self }
    }

    pub(super) fn document(&self, pack: &str) -> Result<Node> {
        self.fields.clone().with_names("rules", [pack]).node()
    }
}
