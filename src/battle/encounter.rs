//! Teams under a set of rules: everything that stays the same from one trial to the next.

use std::ops::Range;
use std::sync::Arc;

use super::cast::Cast;
use super::data::{NO_MOVE, NO_TYPE};
use super::rolls::FixedDie;
use super::rules::Rules;
use super::sheet::{Sheet, StartingEffect, starting_effects};
use super::state::{Clock, Effect, Field, Key, MOVES, Move, Record, Status, TYPES, Team, Unit};
use crate::content::node::{Name, Node};
use crate::content::table::{Named, Row};
use crate::diagnostic::{Problems, Result};
use crate::script::{Memory, Vocabulary, Word, list_word};

pub(crate) const MAX_UNITS: usize = 10_000;
/// The rest of the memory is scratch space.
const MAX_STATE_WORDS: usize = Memory::WORDS / 2;

/// A team as a scenario gives it.
#[derive(Clone)]
pub(crate) struct TeamPlan {
    pub name: Name,
    /// How many units it fields at once.
    pub active: Option<usize>,
    pub units: Vec<(Name, Row)>,
}

/// A battle as a scenario gives it.
#[derive(Clone)]
pub(crate) struct BattlePlan {
    pub teams: Vec<TeamPlan>,
    pub max_rounds: u64,
    /// The effects on the whole battle.
    pub effects: Option<Node>,
    /// The results of the first draws.
    pub dice: Option<Node>,
    /// A function of numbers that the host is to call by itself, and how many it takes.
    pub curve: Option<(Name, usize)>,
}

pub(super) struct Side {
    pub name: String,
    pub record: Team,
    pub active: i64,
    /// Its places among the units.
    pub units: Range<usize>,
}

pub(crate) struct Encounter {
    pub rules: Arc<Rules>,
    pub(super) cast: Cast,
    pub(super) sides: Vec<Side>,
    pub(super) sheets: Named<Sheet>,
    pub(super) units: Vec<Unit>,
    pub(super) effects: Vec<StartingEffect>,
    pub(super) fixed_dice: Vec<FixedDie>,
    pub(super) max_rounds: i64,
    pub(super) vocabulary: Arc<Vocabulary>,
    /// The state before set-up.
    pub(super) words: Vec<u64>,
    pub(super) clock: Clock,
    /// The move of a direct loss.
    pub(super) no_move: Move,
    /// Where the order of the round starts.
    pub(super) order: usize,
}

impl Encounter {
    pub fn new(rules: &Arc<Rules>, plan: &BattlePlan, problems: &mut Problems) -> Result<Self> {
        if let Some(missing) = &rules.lacks {
            return Err(missing.clone());
        }
        let mut encounter = Self {
            rules: Arc::clone(rules),
            cast: Cast::default(),
            sides: Vec::new(),
            sheets: Named::default(),
            units: Vec::new(),
            effects: plan
                .effects
                .as_ref()
                .and_then(|list| problems.keep(starting_effects(list, &rules.effects)))
                .unwrap_or_default(),
            fixed_dice: plan.dice.as_ref().and_then(|list| problems.keep(FixedDie::read_all(list))).unwrap_or_default(),
            max_rounds: plan.max_rounds.cast_signed(),
            vocabulary: Arc::new(rules.program.vocabulary.clone()),
            words: Vec::new(),
            clock: Clock::default(),
            no_move: Move::NONE,
            order: 0,
        };
        for (name, row) in plan.teams.iter().flat_map(|team| &team.units) {
            if let Some(sheet) = problems.keep(Sheet::read(name, row, &rules.templates, &rules.data, &rules.effects)) {
                problems.keep(encounter.sheets.add(name, sheet));
            }
        }
        problems.check()?;
        encounter.cast = Cast::new(rules, &encounter.sheets, &encounter.effects);
        encounter.check_size()?;
        for target in
            encounter.sheets.iter().flat_map(|(_, sheet)| &sheet.plays).filter_map(|play| play.target.as_ref())
        {
            encounter.sheets.find("unit", target)?;
        }
        encounter.lay_out(plan);
        rules.program.prepare(&encounter.cast.entries).map(|()| encounter)
    }

    fn check_size(&self) -> Result<()> {
        // A move also takes a word in the list of its unit, and a unit one in the order.
        let move_words = Move::WORDS + self.rules.data.move_stats.len() + 1;
        let mut words = self.cast.holder_words + move_words;
        for (name, sheet) in self.sheets.iter() {
            words += self.cast.holder_words + Team::WORDS + 1 + sheet.moves.len() * move_words;
            if words > MAX_STATE_WORDS {
                let message = format!("the battle's state would pass the limit of {} MB", MAX_STATE_WORDS >> 17);
                return Err(name.span.error(message).help("use fewer units, or packs with fewer effects and types"));
            }
        }
        Ok(())
    }

    fn allocate<R: Record>(&mut self, words: usize, index: usize) -> R {
        self.words.resize(self.words.len() + words, 0);
        R::at(self.words.len() - words, index)
    }

    fn lay_out(&mut self, plan: &BattlePlan) {
        self.words = vec![0; self.cast.holder_words];
        self.lay_out_effects(Unit::NONE);
        self.no_move = self.lay_out_move(Key(NO_MOVE), &[]);
        for (index, team) in plan.teams.iter().enumerate() {
            let record = self.allocate(Team::WORDS, index);
            let (first, size) = (self.units.len(), team.units.len());
            let active = team.active.or(self.rules.data.active).map_or(size, |active| active.min(size));
            for place in 0..size {
                self.lay_out_unit(record, if place < active { Status::FIELD } else { Status::RESERVE });
            }
            Team::LIVING.set(&mut self.words, record, size as i64);
            Team::FIELDED.set(&mut self.words, record, active as i64);
            self.sides.push(Side {
                name: team.name.value.clone(),
                record,
                active: active as i64,
                units: first..first + size,
            });
        }
        self.clock.teams_left = self.sides.len() as i64;
        self.clock.fielded = self.sides.iter().map(|side| side.active).sum();
        self.order = self.words.len();
        self.words.resize(self.order + self.units.len(), 0);
    }

    fn lay_out_unit(&mut self, team: Team, status: Status) {
        let (rules, index) = (Arc::clone(&self.rules), self.units.len());
        let layout = &rules.layout;
        let unit: Unit = self.allocate(self.cast.holder_words, index);
        self.units.push(unit);
        self.lay_out_effects(unit);
        let (types, keys) = (self.sheets[index].1.types.clone(), self.sheets[index].1.moves.clone());
        let moves: Vec<u64> = keys.into_iter().map(|key| self.lay_out_move(key, &types).word()).collect();
        let list = list_word(self.words.len(), moves.len());
        self.words.extend(moves);

        let (words, sheet) = (&mut self.words[..], &self.sheets[index].1);
        Unit::STATUS.set(words, unit, status);
        Unit::FIRST_TYPE.set(words, unit, types.first().copied().unwrap_or(NO_TYPE));
        Unit::TEAM.set(words, unit, team);
        Unit::MOVES.set(words, unit, list.cast_signed());
        Unit::NAME.set(words, unit, Arc::make_mut(&mut self.vocabulary).intern(&sheet.name.value).cast_signed());
        for (stat, &value) in sheet.stats.iter().enumerate() {
            Field::at(layout.stats + stat).set(words, unit, value);
            Field::at(layout.base_stats + stat).set(words, unit, value);
        }
        for kind in (0..rules.data.chart.len()).map(Key) {
            Field::at(layout.effectiveness + kind.0).set(words, unit, rules.data.effectiveness(kind, &types));
            Field::at(layout.has_type + kind.0).set(words, unit, types.contains(&kind));
        }
    }

    fn lay_out_effects(&mut self, holder: Unit) {
        if self.cast.effects.len() < self.rules.effects.len() {
            let unreached = Effect::at(holder.start() + self.rules.layout.effects, 0);
            Effect::HOOKS.set(&mut self.words, unreached, Effect::UNREACHED);
        }
        for &effect in &self.cast.effects {
            let record = self.cast.effect(holder, effect);
            Effect::HOLDER.set(&mut self.words, record, holder);
            Effect::HOOKS.set(&mut self.words, record, self.rules.effects[effect.0].1.hook_set.cast_signed());
        }
    }

    fn lay_out_move(&mut self, key: Key<MOVES>, user_types: &[Key<TYPES>]) -> Move {
        let data = self.rules.data.moves[key.0].1.clone();
        let record = self.allocate(Move::WORDS + data.stats.len(), key.0);
        Move::NAME.set(&mut self.words, record, key);
        Move::ATTACK_TYPE.set(&mut self.words, record, data.kind.or(user_types.first().copied()).unwrap_or(NO_TYPE));
        for (stat, &value) in data.stats.iter().enumerate() {
            Move::stat(stat).set(&mut self.words, record, value);
        }
        record
    }

    pub fn max_rounds(&self) -> u64 {
        self.max_rounds.cast_unsigned()
    }

    pub fn team_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.sides.iter().map(|side| side.name.as_str())
    }

    /// Each unit's name, and that of its team.
    pub fn unit_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sides.iter().flat_map(|side| {
            self.sheets[side.units.clone()].iter().map(|(name, _)| (name.value.as_str(), side.name.as_str()))
        })
    }
}
