//! One unit as a scenario or a template describes it.

use super::data::{Data, PLAIN_ATTACK, read_numbers};
use super::rules::{EffectRules, Rules};
use super::state::{EFFECTS, Effect, Key, MOVES, TYPES};
use crate::content::node::{Name, Node, Value, given_twice, unknown};
use crate::content::table::{Named, Row, Table};
use crate::diagnostic::Result;
use crate::source::Located;
use crate::text::same_name;

const TEMPLATE_FIELDS: [&str; 4] = ["from", "type", "moves", "effects"];
const SCENARIO_FIELDS: [&str; 3] = ["name", "start_hp", "plays"];
/// The longest duration of an effect, and of a battle.
pub(crate) const MAX_ROUNDS: u64 = 10_000_000;

/// An effect that is there from the start.
#[derive(Clone)]
pub(super) struct StartingEffect {
    pub effect: Key<EFFECTS>,
    pub rounds: i64,
    pub stacks: i64,
}

/// A choice that the scenario makes for a unit.
pub(super) struct Play {
    /// The place of the move among the unit's own.
    pub slot: usize,
    pub target: Option<Name>,
}

pub(super) struct Sheet {
    pub name: Name,
    pub stats: Vec<f64>,
    pub types: Vec<Key<TYPES>>,
    pub moves: Vec<Key<MOVES>>,
    pub effects: Vec<StartingEffect>,
    pub start_hp: Option<Located<f64>>,
    pub plays: Vec<Play>,
}

impl Sheet {
    pub fn read(name: &Name, row: &Row, rules: &Rules) -> Result<Self> {
        let data = &rules.data;
        row.allow_only("field", data.stats.names().chain(TEMPLATE_FIELDS).chain(SCENARIO_FIELDS))?;
        let row = with_templates(row, &rules.templates)?;
        let mut sheet = Self::from_row(name, &row, true, data, &rules.effects)?;
        sheet.start_hp = row.optional("start_hp", Node::number)?;
        sheet.plays = row
            .optional("plays", |plays| plays.list()?.iter().map(|play| sheet.play(play, data)).collect())?
            .unwrap_or_default();
        Ok(sheet)
    }

    /// A template may leave out what the units made from it will give.
    pub fn check_template(
        name: &Name,
        row: &Row,
        templates: &Table,
        data: &Data,
        effects: &Named<EffectRules>,
    ) -> Result<()> {
        row.allow_only("field", data.stats.names().chain(TEMPLATE_FIELDS))?;
        Self::from_row(name, &with_templates(row, templates)?, false, data, effects).map(drop)
    }

    fn from_row(name: &Name, row: &Row, complete: bool, data: &Data, effects: &Named<EffectRules>) -> Result<Self> {
        let names = |key| row.optional(key, Node::names).map(Option::unwrap_or_default);
        let (types, moves) = (names("type")?, names("moves")?);
        for (place, kind) in types.iter().enumerate() {
            if let Some(first) = types[..place].iter().find(|earlier| same_name(&earlier.value, &kind.value)) {
                return Err(given_twice(kind, &first.span));
            }
        }
        let mut moves: Vec<_> =
            moves.iter().map(|name| data.moves.find("move", name).map(Key)).collect::<Result<_>>()?;
        if moves.is_empty() {
            moves.extend(data.moves.place(PLAIN_ATTACK).map(Key));
        }
        Ok(Self {
            name: name.clone(),
            stats: read_numbers(&data.stats, row, complete.then_some(name))?,
            types: types.iter().map(|kind| data.kind(kind)).collect::<Result<_>>()?,
            moves,
            effects: row.optional("effects", |list| starting_effects(list, effects))?.unwrap_or_default(),
            start_hp: None,
            plays: Vec::new(),
        })
    }

    fn play(&self, play: &Node, data: &Data) -> Result<Play> {
        let (name, target) = match play.value {
            Value::Record { .. } => {
                let fields = play.fields(&["move", "target"])?;
                (fields.required("move", "\"attack\"")?.name()?, fields.optional("target", Node::name)?)
            }
            _ => (play.name()?, None),
        };
        let own = || self.moves.iter().map(|key| data.moves[key.0].0.value.as_str());
        let slot = own().position(|known| same_name(known, &name.value));
        Ok(Play { slot: slot.ok_or_else(|| unknown("move of this unit", &name, own()))?, target })
    }
}

/// The row laid over the template that it is `from`, and that one over its own.
fn with_templates(row: &Row, templates: &Table) -> Result<Row> {
    let mut chain = vec![row];
    let mut seen = Vec::new();
    while let Some(from) = chain[chain.len() - 1].optional("from", Node::name)? {
        let place = templates.find("template", &from)?;
        if seen.contains(&place) {
            return Err(from.span.error(format!("`{}` is made from itself", from.value)).help("remove one `from`"));
        }
        seen.push(place);
        chain.push(&templates[place].1);
    }
    let mut merged = Row::default();
    chain.into_iter().rev().for_each(|layer| drop(merged.patch(layer)));
    Ok(merged)
}

pub(super) fn starting_effects(list: &Node, known: &Named<EffectRules>) -> Result<Vec<StartingEffect>> {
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
    list.one_or_many().iter().map(read).collect()
}
