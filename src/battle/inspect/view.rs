//! A battle as a player sees it: copies of its state, with everything by name.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::battle::engine::changes::Owner;
use crate::battle::engine::event::StatValue;
use crate::battle::engine::live::LiveBattle;
use crate::battle::engine::prepared::Side;
use crate::battle::engine::state::Field;
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::{self, Move, Record, Team, Unit};
use crate::battle::rules::hooks::COUNTS_TURNS;
use crate::diagnostic::{Error, Result};
use crate::script::Flow;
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
    /// Whether those are its bearer's turns instead.
    pub in_turns: bool,
    /// The unit that added it, if each that does has a copy of its own.
    pub source: Option<String>,
}

impl From<&str> for Effect {
    fn from(name: &str) -> Self {
        Self { name: name.to_owned(), stacks: 1, rounds: None, in_turns: false, source: None }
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
    /// Each declared stat that is no number.
    pub labels: BTreeMap<String, StatValue>,
    /// In the order in which they run.
    pub effects: Vec<Effect>,
}

/// A team as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TeamView {
    /// Its name.
    pub name: String,
    /// Each stat that the packs declare for teams.
    pub stats: BTreeMap<String, StatValue>,
    /// The effects on the team.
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
    /// Each declared stat that is no number.
    pub labels: BTreeMap<String, StatValue>,
    /// Whether it has an `on_use`.
    pub has_script: bool,
    /// The units that it may be aimed at.
    pub targets: Vec<String>,
}

/// What a player sees when a unit has to choose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prompt {
    /// The unit that is asking.
    pub unit: String,
    /// The moves that it may use: never none.
    pub moves: Vec<MoveView>,
    /// Every unit, in listed order.
    pub units: Vec<UnitView>,
    /// The effects on the whole battle.
    pub battle_effects: Vec<Effect>,
    /// Every team, in listed order.
    pub teams: Vec<TeamView>,
}

/// What a player sees when a team has to send in a reserve.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vacancy {
    /// The team that is asking.
    pub team: String,
    /// The units that it may send in: never none.
    pub reserves: Vec<String>,
    /// Every unit, in listed order.
    pub units: Vec<UnitView>,
    /// The effects on the whole battle.
    pub battle_effects: Vec<Effect>,
    /// Every team, in listed order.
    pub teams: Vec<TeamView>,
}

/// What a player chose, by names, which outlive a change of rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub unit: String,
    /// Empty if the unit is a reserve that was sent in.
    #[serde(rename = "move")]
    pub used: String,
    /// With none, `choose_target` picks.
    pub target: Option<String>,
}

impl Choice {
    pub fn is_replacement(&self) -> bool {
        self.used.is_empty()
    }
}

impl Vacancy {
    /// The choice of a reserve by its name, if it can be made.
    pub(crate) fn choice(&self, reserve: &str) -> Result<Choice> {
        let unit = self.reserves.iter().find(|own| same_name(own, reserve)).ok_or_else(|| {
            let known = self.reserves.iter().map(String::as_str);
            Error::new(format!("{} has no reserve `{reserve}`", self.team)).help(suggest(reserve, known))
        })?;
        Ok(Choice { unit: unit.clone(), used: String::new(), target: None })
    }
}

impl Prompt {
    /// The choice of a move and a target by their names, if it can be made.
    pub(crate) fn choice(&self, used: &str, target: Option<&str>) -> Result<Choice> {
        let used = self.moves.iter().find(|own| same_name(&own.name, used)).ok_or_else(|| {
            let own = self.moves.iter().map(|own| own.name.as_str());
            Error::new(format!("{} has no move `{used}` that it can use", self.unit)).help(suggest(used, own))
        })?;
        let aim = |target: &str| match self.units.iter().find(|unit| same_name(&unit.name, target)) {
            Some(unit) if used.targets.contains(&unit.name) => Ok(unit.name.clone()),
            Some(unit) if unit.is_on_field || used.has_script => {
                let error = Error::new(format!("{} cannot be aimed at {}", used.name, unit.name));
                Err(error.help(format!("its targets are: {}", used.targets.join(", "))))
            }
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
                in_turns: self.effect_rules(effect).hook_set & COUNTS_TURNS != 0,
                source: self.source_of_copy(effect),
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
            labels: self.label_views(Owner::Unit(unit)).collect(),
            effects: self.effect_views(unit),
        };
        self.game.units.iter().map(view).collect()
    }

    fn label_views(&self, owner: Owner) -> impl Iterator<Item = (String, StatValue)> {
        let (labels, first) = self.labels_of(owner);
        let words = &self.runtime.memory[first..];
        labels.iter().zip(words).map(|((name, stat), &word)| (name.value.clone(), self.label_value(stat.kind, word)))
    }

    pub(crate) fn team_views(&self) -> Vec<TeamView> {
        let view = |side: &Side| {
            let number = |(stat, name): (usize, &str)| {
                (name.to_owned(), StatValue::Number(self.get(side.record, Team::stat(stat))))
            };
            let numbers = self.game.rules.data.team_stats.names().enumerate().map(number);
            let holder = Some(self.get(side.record, Team::HOLDER)).filter(|&holder| holder != Unit::NONE);
            TeamView {
                name: side.name.clone(),
                stats: numbers.chain(self.label_views(Owner::Team(side.record))).collect(),
                effects: holder.map(|holder| self.effect_views(holder)).unwrap_or_default(),
            }
        };
        self.game.prepared.sides.iter().map(view).collect()
    }

    fn move_view(&mut self, user: Unit, used: Move) -> Flow<MoveView> {
        let targets = self.aimable(user, used)?.into_iter().map(|target| self.name(target)).collect();
        let (data, kind) = (&self.game.rules.data, self.get(used, Move::ATTACK_TYPE));
        let stat = |(stat, name): (usize, &str)| (name.to_owned(), self.get(used, Move::stat(stat)));
        Ok(MoveView {
            name: self.move_name(used),
            r#type: Some(data.chart[kind.0].0.value.clone()).filter(|name| !name.is_empty()),
            stats: data.move_stats.names().enumerate().map(stat).collect(),
            labels: self.label_views(Owner::Move(used)).collect(),
            has_script: self.has_script(used),
            targets,
        })
    }

    pub(crate) fn prompt(&mut self, asked: Unit) -> Flow<Prompt> {
        self.begin_action();
        let usable: Vec<Move> = self.usable_moves(asked, usize::MAX)?.items(&self.runtime.memory).collect();
        Ok(Prompt {
            unit: self.name(asked),
            moves: usable.into_iter().map(|used| self.move_view(asked, used)).collect::<Flow<_>>()?,
            units: self.unit_views(),
            battle_effects: self.effect_views(Unit::NONE),
            teams: self.team_views(),
        })
    }

    pub(crate) fn vacancy(&self, team: usize) -> Vacancy {
        let reserves = self.game.units.iter().filter(|&&unit| self.is_reserve_of(unit, team));
        Vacancy {
            team: self.game.prepared.sides[team].name.clone(),
            reserves: reserves.map(|&unit| self.name(unit)).collect(),
            units: self.unit_views(),
            battle_effects: self.effect_views(Unit::NONE),
            teams: self.team_views(),
        }
    }
}
