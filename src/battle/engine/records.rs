//! Writes the records of a battle: those that it starts with, and any unit or move that it gains.

use std::sync::Arc;

use super::prepared::PreparedBattle;
use super::state::{Field, Status};
use crate::battle::rules::data::{NO_MOVE, NO_TYPE};
use crate::battle::rules::handles::{Effect, Key, List, MOVES, Move, Record, TYPES, Team, Unit};
use crate::battle::rules::labels::Label;
use crate::battle::rules::unit_spec::UnitSpec;
use crate::script::Word;

impl PreparedBattle {
    pub(super) fn move_words(&self) -> usize {
        Move::WORDS + self.rules.data.move_stats.len() + self.rules.data.move_labels.len()
    }

    pub(super) fn team_words(&self) -> usize {
        Team::WORDS + self.rules.data.team_stats.len() + self.rules.data.team_labels.len()
    }

    /// With its moves, and its list of them.
    pub(super) fn unit_words(&self, spec: &UnitSpec) -> usize {
        self.in_play.holder_words + spec.moves.len() * (self.move_words() + 1)
    }

    pub(super) fn lay_out(&mut self) {
        self.intern_names();
        let mut words = Vec::new();
        let allocate = |words: &mut Vec<u64>, more: usize| {
            words.resize(words.len() + more, 0);
            words.len() - more
        };
        allocate(&mut words, self.in_play.holder_words);
        self.write_group(&mut words, Unit::NONE);
        self.no_move = Move::at(allocate(&mut words, self.move_words()), NO_MOVE);
        self.write_move(&mut words, self.no_move, None);
        for index in 0..self.sides.len() {
            let team = Team::at(allocate(&mut words, self.team_words()), index);
            self.sides[index].record = team;
            self.write_team(&mut words, team);
            if self.rules.data.format >= 2 {
                let holder = Unit::at(allocate(&mut words, self.in_play.holder_words), 0);
                self.write_group(&mut words, holder);
                Unit::TEAM.set(&mut words, holder, team);
                Team::HOLDER.set(&mut words, team, holder);
                self.groups.push(holder);
            }
            for (own_place, place) in (0..).zip(self.sides[index].units.clone()) {
                let spec = &self.specs[place].1;
                let unit = Unit::at(allocate(&mut words, self.unit_words(spec)), place);
                self.write_unit(&mut words, unit, spec, team, self.name_word(&spec.name.value));
                let is_fielded = own_place < self.sides[index].active;
                Unit::STATUS.set(&mut words, unit, if is_fielded { Status::FIELD } else { Status::RESERVE });
                Unit::PLACE.set(&mut words, unit, place as u64);
                self.units.push(unit);
            }
        }
        self.groups.push(Unit::NONE);
        self.summon_counts = allocate(&mut words, self.summon_kinds.len());
        self.campaign.iter_mut().for_each(|campaign| campaign.start = allocate(&mut words, campaign.words()));
        self.clock.teams_left = self.sides.len() as i64;
        self.clock.fielded = self.sides.iter().map(|side| side.active).sum();
        (self.clock.order, self.clock.order_room) = (allocate(&mut words, self.units.len()), self.units.len());
        (self.clock.size, self.words) = (words.len(), words);
        if self.campaign.is_some() {
            self.hold_back_fights();
        }
    }

    /// Gives a word to each name that a record may hold.
    fn intern_names(&mut self) {
        let (vocabulary, data) = (Arc::make_mut(&mut self.vocabulary), &self.rules.data);
        let summons = self.summon_kinds.iter().flat_map(|kind| &kind.spec);
        let specs = || self.specs.iter().map(|(_, spec)| spec).chain(summons.clone());
        let of_moves = self.in_play.moves.iter().flat_map(|&used| &data.moves[used].1.labels);
        let of_teams = self.sides.iter().flat_map(|side| &side.spec.labels);
        let texts = specs().flat_map(|spec| &spec.labels).chain(of_moves).chain(of_teams).filter_map(Label::text);
        let names = specs().flat_map(|spec| [spec.name.value.as_str(), spec.template.as_deref().unwrap_or_default()]);
        for name in names.chain(texts).chain(self.sides.iter().map(|side| side.name.as_str())) {
            vocabulary.intern(name);
        }
    }

    pub(crate) fn name_word(&self, name: &str) -> u64 {
        self.vocabulary.number(name).expect("every name that a record may hold has been interned")
    }

    fn write_labels(&self, words: &mut [u64], labels: &[Label]) {
        for (word, label) in words.iter_mut().zip(labels) {
            *word = match label {
                Label::Flag(flag) => flag.word(),
                Label::Text(text) => self.name_word(text),
                Label::Unit => Unit::NONE.word(),
            };
        }
    }

    fn write_team(&self, words: &mut [u64], team: Team) {
        let side = &self.sides[team.index()];
        Team::LIVING.set(words, team, side.units.len() as i64);
        Team::FIELDED.set(words, team, side.active);
        Team::FIRST.set(words, team, side.units.start as u64);
        Team::END.set(words, team, side.units.end as u64);
        Team::NAME.set(words, team, self.name_word(&side.name));
        Team::REPLACEMENTS_LEFT.set(words, team, side.replacements.len() as i64);
        side.spec.stats.iter().enumerate().for_each(|(stat, &value)| Team::stat(stat).set(words, team, value));
        self.write_labels(&mut words[team.start() + Team::WORDS + side.spec.stats.len()..], &side.spec.labels);
    }

    fn write_group(&self, words: &mut [u64], holder: Unit) {
        Unit::STATUS.set(words, holder, Status::GROUP);
        self.write_effects(words, holder);
    }

    /// Its words must be 0. Its status and its place are left to the caller.
    pub(super) fn write_unit(&self, words: &mut [u64], unit: Unit, spec: &UnitSpec, team: Team, name: u64) {
        self.write_effects(words, unit);
        let first_move = unit.start() + self.in_play.holder_words;
        let list = List::new(first_move + spec.moves.len() * self.move_words(), spec.moves.len());
        for (slot, key) in spec.moves.iter().enumerate() {
            let used = Move::at(first_move + slot * self.move_words(), key.0);
            self.write_move(words, used, spec.types.first().copied());
            words[list.start() + slot] = used.word();
        }
        Unit::MOVES.set(words, unit, list);
        Unit::TEAM.set(words, unit, team);
        Unit::NAME.set(words, unit, name.cast_signed());
        for (stat, &value) in spec.stats.iter().enumerate() {
            Field::at(self.layout.stats + stat).set(words, unit, value);
            Field::at(self.layout.base_stats + stat).set(words, unit, value);
        }
        self.write_labels(&mut words[unit.start() + self.layout.labels..], &spec.labels);
        self.write_types(words, unit, &spec.types);
    }

    pub(super) fn write_types(&self, words: &mut [u64], unit: Unit, types: &[Key<TYPES>]) {
        Unit::FIRST_TYPE.set(words, unit, types.first().copied().unwrap_or(NO_TYPE));
        for kind in (0..self.rules.data.chart.len()).map(Key) {
            Field::at(self.layout.effectiveness + kind.0).set(words, unit, self.rules.data.effectiveness(kind, types));
            Field::at(self.layout.has_type + kind.0).set(words, unit, types.contains(&kind));
        }
    }

    fn write_effects(&self, words: &mut [u64], holder: Unit) {
        if self.in_play.effects.len() < self.rules.effects.len() {
            Effect::HOOKS.set(words, Effect::at(holder.start() + self.layout.effects, 0), Effect::UNREACHED);
        }
        for &effect in &self.in_play.effects {
            self.write_effect(words, self.in_play.effect(holder, effect), holder);
        }
    }

    pub(super) fn write_effect(&self, words: &mut [u64], effect: Effect, holder: Unit) {
        Effect::HOLDER.set(words, effect, holder);
        Effect::HOOKS.set(words, effect, self.rules.effects[effect.index()].1.hook_set.cast_signed());
    }

    pub(super) fn write_move(&self, words: &mut [u64], used: Move, users_type: Option<Key<TYPES>>) {
        let data = &self.rules.data.moves[used.index()].1;
        Move::NAME.set(words, used, Key::<MOVES>(used.index()));
        Move::ATTACK_TYPE.set(words, used, data.kind.or(users_type).unwrap_or(NO_TYPE));
        data.stats.iter().enumerate().for_each(|(stat, &value)| Move::stat(stat).set(words, used, value));
        self.write_labels(&mut words[used.start() + Move::WORDS + data.stats.len()..], &data.labels);
    }
}
