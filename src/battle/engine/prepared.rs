//! Teams under a set of rules: everything that stays the same from one trial to the next.

use std::ops::Range;
use std::sync::Arc;

use super::dice::rolls::FixedDie;
use super::in_play::InPlay;
use super::live::Rules;
use super::state::{Clock, Field, Layout, Status};
use crate::battle::rules::data::{NO_MOVE, NO_TYPE};
use crate::battle::rules::handles::{Effect, Key, MOVES, Move, Record, TYPES, Team, Unit};
use crate::battle::rules::plan::BattlePlan;
use crate::battle::rules::team_spec::TeamSpec;
use crate::battle::rules::unit_spec::{StartingEffect, UnitSpec, starting_effects};
use crate::content::table::Named;
use crate::diagnostic::{Problems, Result};
use crate::script::{Memory, Vocabulary, Word, list_word};
/// The rest of the memory is scratch space.
const MAX_STATE_WORDS: usize = Memory::WORDS / 2;

pub(crate) struct Side {
    pub name: String,
    pub record: Team,
    pub active: i64,
    /// Its places among the units.
    pub units: Range<usize>,
}

/// A line-up that has passed its checks, with the state that each trial starts from.
pub(crate) struct PreparedBattle {
    pub rules: Arc<Rules>,
    pub(crate) layout: Layout,
    pub(crate) in_play: InPlay,
    pub(crate) sides: Vec<Side>,
    pub(crate) specs: Named<UnitSpec>,
    pub(crate) units: Vec<Unit>,
    pub(crate) effects: Vec<StartingEffect>,
    pub(crate) fixed_dice: Vec<FixedDie>,
    pub(crate) max_rounds: i64,
    pub(crate) vocabulary: Arc<Vocabulary>,
    /// The state before set-up.
    pub(crate) words: Vec<u64>,
    pub(crate) clock: Clock,
    /// The move of a direct loss.
    pub(crate) no_move: Move,
    /// Where the order of the round starts.
    pub(crate) order: usize,
}

impl PreparedBattle {
    pub fn new(rules: &Arc<Rules>, plan: &BattlePlan, problems: &mut Problems) -> Result<Self> {
        if let Some(missing) = &rules.lacks {
            return Err(missing.clone());
        }
        let mut prepared = Self {
            rules: Arc::clone(rules),
            layout: Layout::new(&rules.data),
            in_play: InPlay::default(),
            sides: Vec::new(),
            specs: Named::default(),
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
            if let Some(spec) = problems.keep(UnitSpec::read(name, row, &rules.templates, &rules.data, &rules.effects))
            {
                problems.keep(prepared.specs.add(name, spec));
            }
        }
        problems.keep(Problems::all(plan.teams.iter().map(|team| TeamSpec::read(team, &rules.data, &rules.effects))));
        problems.check()?;
        prepared.in_play = InPlay::new(rules, &prepared.specs, &prepared.effects);
        prepared.check_size()?;
        for target in prepared.specs.iter().flat_map(|(_, spec)| &spec.plays).filter_map(|play| play.target.as_ref()) {
            prepared.specs.find("unit", target)?;
        }
        prepared.lay_out(plan);
        rules.program.prepare(&prepared.in_play.entries).map(|()| prepared)
    }

    fn check_size(&self) -> Result<()> {
        // A move also takes a word in the list of its unit, and a unit one in the order.
        let move_words = Move::WORDS + self.rules.data.move_stats.len() + 1;
        let mut words = self.in_play.holder_words + move_words;
        for (name, spec) in self.specs.iter() {
            words += self.in_play.holder_words + Team::WORDS + 1 + spec.moves.len() * move_words;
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
        self.words = vec![0; self.in_play.holder_words];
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
        let layout = self.layout;
        let unit: Unit = self.allocate(self.in_play.holder_words, index);
        self.units.push(unit);
        self.lay_out_effects(unit);
        let (types, keys) = (self.specs[index].1.types.clone(), self.specs[index].1.moves.clone());
        let moves: Vec<u64> = keys.into_iter().map(|key| self.lay_out_move(key, &types).word()).collect();
        let list = list_word(self.words.len(), moves.len());
        self.words.extend(moves);

        let (words, spec) = (&mut self.words[..], &self.specs[index].1);
        Unit::STATUS.set(words, unit, status);
        Unit::FIRST_TYPE.set(words, unit, types.first().copied().unwrap_or(NO_TYPE));
        Unit::TEAM.set(words, unit, team);
        Unit::MOVES.set(words, unit, list.cast_signed());
        Unit::NAME.set(words, unit, Arc::make_mut(&mut self.vocabulary).intern(&spec.name.value).cast_signed());
        for (stat, &value) in spec.stats.iter().enumerate() {
            Field::at(layout.stats + stat).set(words, unit, value);
            Field::at(layout.base_stats + stat).set(words, unit, value);
        }
        for kind in (0..rules.data.chart.len()).map(Key) {
            Field::at(layout.effectiveness + kind.0).set(words, unit, rules.data.effectiveness(kind, &types));
            Field::at(layout.has_type + kind.0).set(words, unit, types.contains(&kind));
        }
    }

    fn lay_out_effects(&mut self, holder: Unit) {
        if self.in_play.effects.len() < self.rules.effects.len() {
            let unreached = Effect::at(holder.start() + self.layout.effects, 0);
            Effect::HOOKS.set(&mut self.words, unreached, Effect::UNREACHED);
        }
        for &effect in &self.in_play.effects {
            let record = self.in_play.effect(holder, effect);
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
            self.specs[side.units.clone()].iter().map(|(name, _)| (name.value.as_str(), side.name.as_str()))
        })
    }
}
