//! Each number that bears on a battle, with where it comes from and how far it may go.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::Lab;
use crate::battle::PreparedBattle;
use crate::battle::rules::data::NO_MOVE;
use crate::battle::rules::stats::Stat;
use crate::content::Content;
use crate::content::node::{Name, Node};
use crate::content::table::{Field, Named, Row};
use crate::diagnostic::{Provenance, Result};

/// What a knob belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KnobKind {
    /// The packs' params.
    Param,
    /// A team.
    Team,
    /// A unit, or a template that one is made from.
    Unit,
    /// A move.
    Move,
    /// An effect that is a row of a table.
    Effect,
    /// The type chart.
    Chart,
    /// A table that scripts look values up in.
    Table,
}

/// Where a knob's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KnobSource {
    /// A text file, which it can be written to.
    File,
    /// A cell of a workbook.
    Workbook,
    /// A file that is inside the program.
    BuiltIn,
    /// An override, as in a scenario's `set`.
    Override,
    /// Nothing gives it, so it has its default.
    Default,
}

/// One number that an override can set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Knob {
    /// As an override writes it. A value that a unit takes from a template has the template's path.
    pub path: String,
    /// What it belongs to.
    pub kind: KnobKind,
    /// The name of that: the unit, the move, the attacking type or the table. Empty for a param.
    pub owner: String,
    /// In a table, the key of its row.
    pub row: Option<String>,
    /// The stat, the param, the defending type or the column.
    pub field: String,
    /// What it is now.
    pub value: f64,
    /// The least that the packs allow.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// The whole that it is a share of. Its owner's shares of that must add up to 1.
    pub share_of: Option<String>,
    /// Whether it can bear on the battle. One that cannot is of a template or a move, for a round robin.
    pub is_in_play: bool,
    /// Where it comes from.
    pub source: KnobSource,
    /// The name of the file that gives it.
    pub file: Option<String>,
    /// The line there, counted from 1.
    pub line: Option<usize>,
    /// In a workbook, its sheet and its cell.
    pub cell: Option<String>,
}

/// What can be changed about a battle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Knobs {
    /// Those of the params, the tables, and the teams, units, moves, effects and types that can come into play. Then
    /// those of the other templates and moves.
    pub numbers: Vec<Knob>,
    /// Each team and its kind of player, in listed order.
    pub players: Vec<(String, String)>,
    /// The templates that can come into play.
    pub templates_in_play: Vec<String>,
    /// Every template of the packs.
    pub templates: Vec<String>,
    /// Each `STAT=VALUE` that every unit gives and no template does, which a round robin of templates needs too.
    pub common_values: Vec<String>,
}

impl Knob {
    fn with_default(kind: KnobKind, section: &str, owner: &str, field: &str, value: f64) -> Self {
        let path = if kind == KnobKind::Param { vec![section, field] } else { vec![section, owner, field] }.join(".");
        let (owner, field, source) = (owner.to_owned(), field.to_owned(), KnobSource::Default);
        let (row, min, max, share_of, file, line, cell) = Default::default();
        Self { path, kind, owner, row, field, value, min, max, share_of, is_in_play: true, source, file, line, cell }
    }

    /// `None` unless the field holds a number.
    fn given(kind: KnobKind, section: &str, owner: &str, field: &Field) -> Option<Self> {
        Self::named(kind, section, owner, &field.key.value, field)
    }

    /// The same, under the `name` that its pack declares, which a table may spell otherwise.
    fn named(kind: KnobKind, section: &str, owner: &str, name: &str, field: &Field) -> Option<Self> {
        let (value, span) = (field.node.number().ok()?.value, &field.node.span);
        let source = match span.source.provenance {
            // One in a scenario's `set` has the same place for its path and its value.
            Provenance::File(_) | Provenance::BuiltIn if field.key.span.range == span.range => KnobSource::Override,
            Provenance::File(_) => KnobSource::File,
            Provenance::Sheet { .. } => KnobSource::Workbook,
            Provenance::BuiltIn | Provenance::Memory => KnobSource::BuiltIn,
            Provenance::Given | Provenance::Code => KnobSource::Override,
        };
        let (file, line, cell) = (Some(span.source.name.clone()), Some(span.line()), span.cell());
        Some(Self { source, file, line, cell, ..Self::with_default(kind, section, owner, name, value) })
    }

    fn within(self, stat: &Stat) -> Self {
        let [min, max] = stat.limits().map(|limit| Some(limit).filter(|limit| limit.abs() < f64::MAX / 2.0));
        Self { min, max, share_of: stat.share_of.clone(), ..self }
    }
}

/// A row that gives values, with the section and the name in its paths.
type Giver<'a> = (&'static str, &'a str, &'a Row);

struct Finder<'a> {
    content: &'a Content,
    prepared: &'a PreparedBattle,
    knobs: Vec<Knob>,
}

impl<'a> Finder<'a> {
    /// Each of the `givers` is laid over those after it. A default goes with the one at `home`.
    fn add_stats(&mut self, kind: KnobKind, stats: &Named<Stat>, givers: &[Giver<'_>], home: usize) {
        let exclusive = &self.prepared.rules.data.exclusive;
        for (name, stat) in stats.iter().filter(|(_, stat)| !stat.is_derived) {
            let place = givers.iter().position(|(.., row)| row.get(&name.value).is_some());
            let mut above = givers[..place.unwrap_or(givers.len())].iter().flat_map(|(.., row)| row.names());
            if kind == KnobKind::Unit && above.any(|other| exclusive.clash(other, &name.value)) {
                continue;
            }
            let (section, owner, row) = givers[place.unwrap_or(home)];
            let default = stat.default.filter(|value| stat.share_of.is_none() && *value >= stat.limits()[0]);
            let knob = match row.get(&name.value) {
                Some(field) => Knob::named(kind, section, owner, &name.value, field),
                None => default.map(|value| Knob::with_default(kind, section, owner, &name.value, value)),
            };
            self.knobs.extend(knob.map(|knob| knob.within(stat)));
        }
    }

    /// Gives the name of the first template among its rows.
    fn add_unit(&mut self, own: Giver<'a>) -> Option<String> {
        let template_of = |(.., row): &Giver<'a>| {
            let from = row.optional("from", Node::name).ok()??;
            let (name, row) = &self.content.units[self.content.units.place(&from.value)?];
            Some(("templates", name.value.as_str(), row))
        };
        // A summon that is made from itself is an error only once it is summoned.
        let givers: Vec<_> = std::iter::successors(Some(own), template_of).take(self.content.units.len() + 1).collect();
        let home = givers.iter().position(|(section, ..)| *section == "templates");
        self.add_stats(KnobKind::Unit, &self.prepared.rules.data.stats, &givers, home.unwrap_or(0));
        self.knobs.extend(own.2.get("start_hp").and_then(|field| Knob::given(KnobKind::Unit, own.0, own.1, field)));
        home.map(|home| givers[home].1.to_owned())
    }

    fn add_row(&mut self, kind: KnobKind, section: &str, owner: &str, row: &Row) {
        self.knobs.extend(row.fields().filter_map(|field| Knob::given(kind, section, owner, field)));
    }

    fn add_moves_and_effects(&mut self) {
        let (rules, in_play) = (&self.prepared.rules, &self.prepared.in_play);
        for &place in in_play.moves.iter().filter(|&&place| place != NO_MOVE) {
            let name = rules.data.moves[place].0.value.as_str();
            if let Some(row) = self.content.moves.get(name) {
                self.add_stats(KnobKind::Move, &rules.data.move_stats, &[("moves", name, row)], 0);
            }
        }
        for effect in &in_play.effects {
            let name = &rules.effects[effect.0].0.value;
            self.content
                .effects
                .get(name)
                .into_iter()
                .for_each(|row| self.add_row(KnobKind::Effect, "effects", name, row));
        }
    }

    /// A script may ask for any entry, so all that are written count. A pair that is not counts if it can meet.
    fn add_chart(&mut self) {
        let (prepared, data) = (self.prepared, &self.prepared.rules.data);
        let summons = prepared.summon_kinds.iter().filter_map(|kind| kind.spec.as_ref().ok());
        let specs = prepared.specs.iter().map(|(_, spec)| spec).chain(summons);
        let defenders: BTreeSet<usize> = specs.flat_map(|spec| &spec.types).map(|kind| kind.0).collect();
        let of_moves = prepared.in_play.moves.iter().filter_map(|&used| Some(data.moves[used].1.kind?.0));
        let attackers: BTreeSet<usize> = of_moves.chain(defenders.iter().copied()).collect();
        for (name, row) in self.content.types.iter() {
            self.add_row(KnobKind::Chart, "types", &name.value, row);
            if data.chart.place(&name.value).is_some_and(|place| attackers.contains(&place)) {
                let unwritten =
                    defenders.iter().map(|&place| &data.chart[place].0.value).filter(|it| row.get(it).is_none());
                self.knobs
                    .extend(unwritten.map(|it| Knob::with_default(KnobKind::Chart, "types", &name.value, it, 1.0)));
            }
        }
    }

    fn add_the_rest(&mut self) {
        let (content, in_play) = (self.content, self.knobs.len());
        for (name, row) in content.units.iter() {
            self.add_unit(("templates", &name.value, row));
        }
        for (name, row) in content.moves.iter() {
            self.add_stats(KnobKind::Move, &self.prepared.rules.data.move_stats, &[("moves", &name.value, row)], 0);
        }
        self.knobs[in_play..].iter_mut().for_each(|knob| knob.is_in_play = false);
    }

    fn add_tables(&mut self) {
        for (table, rows) in self.content.lookups.iter() {
            for (key, row) in rows.iter() {
                let owner = format!("{}.{}", table.value, key.value);
                let cells = row.fields().filter_map(|field| Knob::given(KnobKind::Table, "tables", &owner, field));
                let named = |knob| Knob { owner: table.value.clone(), row: Some(key.value.clone()), ..knob };
                self.knobs.extend(cells.map(named));
            }
        }
    }
}

fn common_values(units: &[&(Name, Row)], content: &Content) -> Vec<String> {
    let number = |row: &Row, stat: &str| Some(row.get(stat)?.node.number().ok()?.value);
    let common = |stat: &str| {
        let value = number(&units.first()?.1, stat)?;
        let is_common = units.iter().all(|(_, row)| number(row, stat) == Some(value))
            && content.units.iter().all(|(_, template)| template.get(stat).is_none());
        is_common.then(|| format!("{stat}={value}"))
    };
    content.stats.names().filter_map(common).collect()
}

impl Lab {
    /// The numbers and the players that bear on the battle.
    pub fn knobs(&self) -> Result<Knobs> {
        let (scenario, content) = (self.scenario()?, &*self.variants.loaded.content);
        let (prepared, teams) = (&*scenario.prepared, &self.variants.battle().teams);
        let mut finder = Finder { content, prepared, knobs: Vec::new() };
        let mut templates_in_play = Vec::new();
        finder.add_row(KnobKind::Param, "params", "", &content.params);
        for team in teams {
            let givers = [("teams", team.name.value.as_str(), &team.fields)];
            finder.add_stats(KnobKind::Team, &prepared.rules.data.team_stats, &givers, 0);
            let units = team.units.iter().map(|(name, row)| ("units", name.value.as_str(), row));
            templates_in_play.extend(units.filter_map(|unit| finder.add_unit(unit)));
        }
        for (name, row) in prepared.in_play.templates.iter().map(|&place| &content.units[place]) {
            templates_in_play.extend(finder.add_unit(("templates", &name.value, row)));
        }
        finder.add_moves_and_effects();
        finder.add_chart();
        finder.add_tables();
        finder.add_the_rest();

        let (mut numbers, mut paths, mut names) = (finder.knobs, HashSet::new(), HashSet::new());
        numbers.retain(|knob| paths.insert(knob.path.clone()));
        templates_in_play.retain(|name| names.insert(name.clone()));
        Ok(Knobs {
            numbers,
            players: prepared.sides.iter().map(|side| (side.name.clone(), side.player.to_string())).collect(),
            templates_in_play,
            templates: content.templates().map(|name| name.value.clone()).collect(),
            common_values: common_values(&teams.iter().flat_map(|team| &team.units).collect::<Vec<_>>(), content),
        })
    }
}
