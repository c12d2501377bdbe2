//! A battle as a player sees it: copies of its state, with everything by name.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::state::Field;
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::{self, Key, Move, Record, TYPES, Unit};
use crate::diagnostic::{Error, Result};
use crate::text::{same_name, suggest};

/// An effect on a unit or on the battle. A name alone converts to one stack that stays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// Its name.
    pub name: String,
    /// At least 1.
    pub stacks: u64,
    /// The rounds left. With none, it stays until it is removed.
    pub rounds: Option<u64>,
}

impl From<&str> for Effect {
    fn from(name: &str) -> Self {
        Self { name: name.to_owned(), stacks: 1, rounds: None }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.stacks > 1 {
            write!(f, " ×{}", self.stacks)?;
        }
        self.rounds.map_or(Ok(()), |rounds| write!(f, " ({rounds} left)"))
    }
}

/// A unit as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnitView {
    /// Its name.
    pub name: String,
    /// The place of its team in listed order, from 0.
    pub team: usize,
    /// Its HP, which is 0 once it has fainted.
    pub hp: f64,
    /// The most HP it can have.
    pub max_hp: f64,
    /// Whether it is neither in reserve nor fainted.
    pub is_on_field: bool,
    /// Each declared stat but `hp`, as its effects have adjusted it.
    pub stats: BTreeMap<String, f64>,
    /// In the order in which they run.
    pub effects: Vec<Effect>,
}

/// One of a unit's moves as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveView {
    /// Its name.
    pub name: String,
    /// Its type, if it or its user has one.
    pub r#type: Option<String>,
    /// `power`, `priority`, and each that the packs declare.
    pub stats: BTreeMap<String, f64>,
    /// Whether it does more than strike. Only then may it be aimed at a unit that is off the field.
    pub has_script: bool,
}

/// What a player sees when a unit has to choose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prompt {
    /// The unit that is asking.
    pub unit: String,
    /// Its moves.
    pub moves: Vec<MoveView>,
    /// Every unit, in listed order.
    pub units: Vec<UnitView>,
    /// The effects on the whole battle.
    pub battle_effects: Vec<Effect>,
}

/// What a player chose, by names, which outlive a change of rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub unit: String,
    #[serde(rename = "move")]
    pub used: String,
    /// With none, `choose_target` picks.
    pub target: Option<String>,
}

impl Prompt {
    /// The choice of a move and a target by their names, if it can be made.
    pub(crate) fn choice(&self, used: &str, target: Option<&str>) -> Result<Choice> {
        let used = self.moves.iter().find(|own| same_name(&own.name, used)).ok_or_else(|| {
            let own = self.moves.iter().map(|own| own.name.as_str());
            Error::new(format!("{} has no move `{used}`", self.unit)).help(suggest(used, own))
        })?;
        let aim = |target: &str| match self.units.iter().find(|unit| same_name(&unit.name, target)) {
            Some(unit) if unit.is_on_field || used.has_script => Ok(unit.name.clone()),
            Some(unit) => Err(Error::new(format!("{} is not on the field", unit.name)).help("choose another target")),
            None => {
                let known = self.units.iter().map(|unit| unit.name.as_str());
                Err(Error::new(format!("there is no unit `{target}`")).help(suggest(target, known)))
            }
        };
        Ok(Choice { unit: self.unit.clone(), used: used.name.clone(), target: target.map(aim).transpose()? })
    }
}

impl LiveBattle {
    pub(crate) fn effect_views(&self, holder: Unit) -> Vec<Effect> {
        let view = |effect: handles::Effect| {
            let rounds = self.get(effect, handles::Effect::ROUNDS_LEFT);
            Effect {
                name: self.effect_name(effect),
                stacks: self.get(effect, handles::Effect::STACKS).cast_unsigned(),
                rounds: (rounds != handles::Effect::FOREVER).then_some(rounds.cast_unsigned()),
            }
        };
        self.effects_on(holder).map(view).collect()
    }

    pub(crate) fn unit_views(&self) -> Vec<UnitView> {
        let rules = &self.game.rules;
        let stats = || rules.data.stats.names().enumerate().filter(|(stat, _)| *stat != HP);
        let view = |&unit: &Unit| UnitView {
            name: self.name(unit),
            team: self.get(unit, Unit::TEAM).index(),
            hp: self.hp(unit),
            max_hp: self.get(unit, Unit::MAX_HP),
            is_on_field: self.is_on_field(unit),
            stats: stats()
                .map(|(stat, name)| (name.to_owned(), self.get(unit, Field::at(self.game.layout.stats + stat))))
                .collect(),
            effects: self.effect_views(unit),
        };
        self.game.units.iter().map(view).collect()
    }

    pub(crate) fn prompt(&self, asked: Unit) -> Prompt {
        let data = &self.game.rules.data;
        let named = |kind: Key<TYPES>| Some(data.chart[kind.0].0.value.clone()).filter(|name| !name.is_empty());
        let view = |used: Move| MoveView {
            name: self.move_name(used),
            r#type: named(self.get(used, Move::ATTACK_TYPE)),
            stats: (data.move_stats.names().enumerate())
                .map(|(stat, name)| (name.to_owned(), self.get(used, Move::stat(stat))))
                .collect(),
            has_script: self.has_script(used),
        };
        Prompt {
            unit: self.name(asked),
            moves: self.own_moves(asked).map(view).collect(),
            units: self.unit_views(),
            battle_effects: self.effect_views(Unit::NONE),
        }
    }
}
