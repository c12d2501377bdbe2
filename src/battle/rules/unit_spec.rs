//! One unit as a scenario or a template describes it.

use super::data::{Data, PLAIN_ATTACK, read_numbers};
use super::effects::EffectRules;
use super::handles::{EFFECTS, Effect, Key, MOVES, TYPES};
use super::labels::{Label, read_labels};
use super::limits::MAX_TEMPLATE_DEPTH;
use super::stats::check_shares;
use crate::content::node::{Name, Node, Value, place_among};
use crate::content::table::{Named, Row, Table};
use crate::diagnostic::{Located, Problems, Result};

const TEMPLATE_FIELDS: [&str; 4] = ["from", "type", "moves", "effects"];
const SCENARIO_FIELDS: [&str; 3] = ["name", "start_hp", "plays"];
/// The longest duration of an effect, and of a battle.
pub(crate) const MAX_ROUNDS: u64 = 10_000_000;

/// An effect that is there from the start.
#[derive(Clone)]
pub(crate) struct StartingEffect {
    pub effect: Key<EFFECTS>,
    pub rounds: i64,
    pub stacks: i64,
}

/// A choice that the scenario makes for a unit.
#[derive(Clone)]
pub(crate) struct Play {
    pub used: Located<Key<MOVES>>,
    pub target: Option<Name>,
}

#[derive(Clone)]
pub(crate) struct UnitSpec {
    pub name: Name,
    /// Its `from`, as the pack spells it.
    pub template: Option<String>,
    pub stats: Vec<f64>,
    pub labels: Vec<Label>,
    pub tags: Vec<String>,
    /// For each stat: whether the unit or its template gives it.
    pub is_given: Vec<bool>,
    pub types: Vec<Key<TYPES>>,
    pub moves: Vec<Key<MOVES>>,
    pub effects: Vec<StartingEffect>,
    pub start_hp: Option<Located<f64>>,
    pub plays: Vec<Play>,
}

impl UnitSpec {
    pub fn read(name: &Name, row: &Row, templates: &Table, data: &Data, effects: &Named<EffectRules>) -> Result<Self> {
        let mut problems = Problems::default();
        // A misspelt stat would also be reported as missing.
        let known = template_fields(data).chain(SCENARIO_FIELDS);
        let owner = problems.keep(data.check_fields(row, known, &["tags"])).map(|()| name);
        let merged = problems.keep(with_templates(row, templates, data));
        let (owner, row) = (owner.filter(|_| merged.is_some()), merged.as_ref().unwrap_or(row));
        let mut spec = Self::from_row(name, row, owner, data, effects, &mut problems);
        let from = row.optional("from", Node::name).ok().flatten();
        spec.template =
            from.and_then(|from| templates.place(&from.value)).map(|place| templates[place].0.value.clone());
        spec.start_hp = problems.keep(row.optional("start_hp", start_hp)).flatten();
        let plays = row.optional("plays", |plays| Play::read_all(plays, Some(&spec.moves), data));
        spec.plays = problems.keep(plays).flatten().unwrap_or_default();
        problems.check().map(|()| spec)
    }

    /// A template may leave out what the units made from it will give.
    pub fn check_template(
        name: &Name,
        row: &Row,
        templates: &Table,
        data: &Data,
        effects: &Named<EffectRules>,
    ) -> Result<()> {
        let mut problems = Problems::default();
        problems.keep(data.check_fields(row, template_fields(data), &["tags"]));
        let merged = problems.keep(with_templates(row, templates, data));
        Self::from_row(name, merged.as_ref().unwrap_or(row), None, data, effects, &mut problems);
        problems.check()
    }

    /// With an `owner`, every stat that has no default must be given.
    fn from_row(
        name: &Name,
        row: &Row,
        owner: Option<&Name>,
        data: &Data,
        effects: &Named<EffectRules>,
        problems: &mut Problems,
    ) -> Self {
        let [types, moves] =
            ["type", "moves"].map(|key| problems.keep(row.optional(key, Node::names)).flatten().unwrap_or_default());
        let mut distinct = Named::default();
        problems.keep(types.iter().try_for_each(|kind| distinct.add(kind, ())));
        let moves = Problems::all(moves.iter().map(|name| data.moves.find("move", name).map(Key)));
        let mut moves = problems.keep(moves).unwrap_or_default();
        if moves.is_empty() {
            moves.extend(data.moves.place(PLAIN_ATTACK).map(Key));
        }
        let stats = problems.keep(read_numbers(&data.stats, row, owner)).unwrap_or_default();
        problems.keep(check_shares(&data.stats, row, &stats));
        Self {
            name: name.clone(),
            template: None,
            stats,
            labels: problems.keep(read_labels(&data.labels, row)).unwrap_or_default(),
            tags: problems.keep(data.tags(row, &data.stats)).unwrap_or_default(),
            is_given: data.stats.names().map(|stat| row.get(stat).is_some()).collect(),
            types: types.iter().filter_map(|kind| problems.keep(data.kind(kind))).collect(),
            moves,
            effects: problems
                .keep(row.optional("effects", |list| starting_effects(list, effects)))
                .flatten()
                .unwrap_or_default(),
            start_hp: None,
            plays: Vec::new(),
        }
    }
}

fn template_fields(data: &Data) -> impl Iterator<Item = &str> + Clone {
    data.stats.names().chain(data.labels.names()).chain(TEMPLATE_FIELDS)
}

impl Play {
    /// Unless a script can teach it one, each move must be among a unit's `own`, if those are known.
    pub fn read_all(list: &Node, own: Option<&[Key<MOVES>]>, data: &Data) -> Result<Vec<Self>> {
        let read = |play: &Node| {
            let (name, target) = match play.value {
                Value::Record { .. } => {
                    let fields = play.fields(&["move", "target"])?;
                    (fields.required("move", "\"attack\"")?.name()?, fields.optional("target", Node::name)?)
                }
                _ => (play.name()?, None),
            };
            if let Some(own) = own.filter(|_| !data.can_learn && data.moves.removal("move", &name).is_none()) {
                place_among("move of this unit", &name, own.iter().map(|key| data.moves[key.0].0.value.as_str()))?;
            }
            Ok(Self { used: Located { value: Key(data.moves.find("move", &name)?), span: name.span }, target })
        };
        list.list()?.iter().map(read).collect()
    }
}

/// Its upper limit is known only after `setup`.
fn start_hp(node: &Node) -> Result<Located<f64>> {
    let fainted = || node.span.error("`start_hp` must be above 0").help("leave it out to start at full HP");
    Some(node.number()?).filter(|hp| hp.value > 0.0).ok_or_else(fainted)
}

/// The row laid over the template that it is `from`, and that one over its own.
fn with_templates(row: &Row, templates: &Table, data: &Data) -> Result<Row> {
    data.exclusive.check(row)?;
    let mut chain = vec![row];
    let mut seen = Vec::new();
    while let Some(from) = chain[chain.len() - 1].optional("from", Node::name)? {
        let place = templates.find("template", &from)?;
        if seen.contains(&place) {
            return Err(from.span.error(format!("`{}` is made from itself", from.value)).help("remove one `from`"));
        }
        if seen.len() == MAX_TEMPLATE_DEPTH {
            let error =
                from.span.error(format!("templates are made from each other more than {MAX_TEMPLATE_DEPTH} deep"));
            return Err(error.help("make this one from a template nearer the first"));
        }
        seen.push(place);
        chain.push(&templates[place].1);
    }
    let mut merged = Row::default();
    chain.into_iter().rev().flat_map(Row::fields).for_each(|field| data.exclusive.lay(&mut merged, field));
    Ok(merged)
}

pub(crate) fn starting_effects(list: &Node, known: &Named<EffectRules>) -> Result<Vec<StartingEffect>> {
    let read = |item: &Node| {
        let (name, rounds, stacks) = match item.value {
            Value::Record { .. } => {
                let fields = item.fields(&["name", "rounds", "stacks"])?;
                let count =
                    |key, least| fields.optional(key, |node| node.whole(key, least..=MAX_ROUNDS).map(u64::cast_signed));
                (fields.required("name", "\"an_effect\"")?.name()?, count("rounds", 0)?, count("stacks", 1)?)
            }
            _ => (item.name()?, None, None),
        };
        let effect = known.find("effect", &name)?;
        // 0 until the effect's constants are known, as when templates are first checked.
        let limit = known[effect].1.max_stacks;
        if limit > 0 && stacks.is_some_and(|stacks| stacks > limit) {
            return Err(item
                .span
                .error(format!("`{}` stacks up to {limit}", name.value))
                .help("lower `stacks`, or raise the effect's MAX_STACKS"));
        }
        Ok(StartingEffect {
            effect: Key(effect),
            rounds: rounds.unwrap_or(Effect::FOREVER),
            stacks: stacks.unwrap_or(1),
        })
    };
    Problems::all(list.one_or_many().iter().map(read))
}
