//! Units that join a battle while it goes on.

use std::sync::Arc;

use super::event::Event;
use super::live::{Actor, LiveBattle};
use super::prepared::Side;
use super::state::{Phase, Status};
use crate::battle::rules::handles::{Key, Record, TEMPLATES, Team, Unit};
use crate::battle::rules::plan::MAX_UNITS;
use crate::script::{Flow, Word};
use crate::text::count;

impl LiveBattle {
    /// The latest first.
    pub(crate) fn summons(&self) -> impl Iterator<Item = Unit> {
        let some = |unit| Some(unit).filter(|&unit| unit != Unit::NONE);
        let last = Unit::from_word(self.game.clock.last_summon);
        std::iter::successors(some(last), move |&unit| some(self.get(unit, Unit::EARLIER_SUMMON)))
    }

    /// Puts the units of a state that has just been restored in listed order.
    #[inline(never)]
    pub(super) fn list_units(&mut self) {
        let mut units = std::mem::take(&mut self.game.units);
        units.clear();
        let all = self.game.prepared.units.iter().copied().chain(self.summons());
        units.extend(all.filter(|&unit| self.is_on_stage(unit)));
        units.sort_unstable_by_key(|&unit| self.place(unit));
        self.game.units = units;
        self.publish_units(0);
    }

    pub(crate) fn summon_template(&mut self, by: Unit, template: Key<TEMPLATES>, position: Option<f64>) -> Flow<Unit> {
        match self.game.prepared.in_play.templates.binary_search(&template.0) {
            Ok(kind) => self.summon(by, kind, position, None),
            Err(_) => {
                Err(self.runtime.fail_with("the battle has no room for this template", "write its name out in full"))
            }
        }
    }

    /// A new unit, as `original` was listed or summoned.
    pub(crate) fn summon_copy(
        &mut self,
        by: Unit,
        original: Unit,
        position: Option<f64>,
        hp: Option<f64>,
    ) -> Flow<Unit> {
        let prepared = &self.game.prepared;
        let kind = prepared.summon_kind(original).unwrap_or(prepared.in_play.templates.len() + original.index());
        self.summon(by, kind, position, hp)
    }

    /// Gives no unit if the field is full, or if `by` is in no fight.
    fn summon(&mut self, by: Unit, kind: usize, position: Option<f64>, hp: Option<f64>) -> Flow<Unit> {
        self.after_setup("summon")?;
        if self.game.clock.phase == Phase::Rest || !self.is_on_stage(by) {
            return Ok(Unit::NONE);
        }
        let (prepared, team) = (Arc::clone(&self.game.prepared), self.get(by, Unit::TEAM));
        let place = self.place_for_summon(by, position)?;
        let hp = hp.map(|hp| self.amount("`summon_copy` was given", hp)).transpose()?;
        let spec = prepared.summon_kinds[kind].spec.as_ref().map_err(|error| {
            let (name, first) = (&prepared.summon_kinds[kind].name, &error.diagnostics()[0]);
            let help = "a template that is summoned must give every stat that has no default";
            self.runtime.fail_with(format!("{name} cannot be summoned: {}", first.message()), help)
        })?;
        if !self.has_room(team) {
            return Ok(Unit::NONE);
        }
        if self.units_so_far() >= MAX_UNITS {
            let message =
                format!("a battle may have at most {} units, with all that have fallen", count(MAX_UNITS as u64));
            return Err(self.runtime.fail_with(message, "summon less often, or stop at some number of them"));
        }
        let unit = Unit::at(self.allocate(prepared.unit_words(spec))?, prepared.summon_row(team.index(), kind));
        let name = self.name_for_summon(kind);
        prepared.write_unit(&mut self.runtime.memory, unit, spec, team, name);
        self.set(unit, Unit::PLAYS_LEFT, prepared.plays(unit, team, name).len() as i64);
        self.enlist(unit, place);
        self.set(by, Unit::LAST_SUMMON, unit);
        self.nested(|live| {
            live.acting(Actor::NOBODY, |live| {
                live.set_up_summon(unit, spec)?;
                let start = hp.map(|hp| live.scaled(hp).clamp(1, live.get(unit, Unit::SCALED_MAX_HP)));
                start.into_iter().for_each(|start| live.set(unit, Unit::SCALED_HP, start));
                live.count_and_log(|live| live.count_moves(unit), |live| live.summon_event(unit, by));
                live.take_on_shared_effects(unit)?;
                spec.effects.iter().try_for_each(|own| live.add_effect(unit, own.effect, own.rounds, own.stacks))
            })
        })?;
        if self.game.adds_starting_effects {
            self.game.arriving.push(unit);
        } else if self.is_on_field(unit) {
            self.enter_alone(unit)?;
        }
        Ok(unit)
    }

    /// In a campaign, with those of the other fights, so that the numbers for names never run out.
    fn units_so_far(&self) -> usize {
        if self.is_campaign() { self.game.prepared.units.len() + self.summons().count() } else { self.unit_count() }
    }

    /// Where it goes in the listed order: at a position in the party, or after `by` and its earlier summons.
    fn place_for_summon(&mut self, by: Unit, position: Option<f64>) -> Flow<usize> {
        let Some(position) = position else {
            let last = |unit: &Unit| Some(self.get(*unit, Unit::LAST_SUMMON)).filter(|&last| last != Unit::NONE);
            let line = std::iter::successors(Some(by), last);
            return Ok(line.map(|unit| self.place(unit) + 1).max().unwrap_or_default());
        };
        if position < 0.0 || position.fract() != 0.0 {
            let message = format!("a summon cannot stand at position {position}");
            return Err(self.runtime.fail_with(message, "give a whole number: 0 is the first of the party"));
        }
        let own = self.team_places(self.get(by, Unit::TEAM));
        Ok(own.clone().filter(|&place| self.is_on_field(self.unit(place))).nth(position as usize).unwrap_or(own.end))
    }

    /// The first is named as its kind, and later ones are numbered. A name that is taken is passed over.
    fn name_for_summon(&mut self, kind: usize) -> u64 {
        let prepared = &self.game.prepared;
        let ((plain, family), used) = (prepared.summon_kinds[kind].names, prepared.summon_counts + kind);
        loop {
            self.runtime.memory[used] += 1;
            let name = match self.runtime.memory[used] as usize {
                1 => plain,
                number => prepared.vocabulary.numbered(family, number),
            };
            let is_other = |&unit: &Unit| self.get(unit, Unit::NAME).cast_unsigned() != name;
            if self.game.units.iter().all(is_other) && (!self.is_campaign() || prepared.units.iter().all(is_other)) {
                return name;
            }
        }
    }

    /// Puts a new unit on the field, at a place in the listed order.
    fn enlist(&mut self, unit: Unit, place: usize) {
        self.game.units.insert(place, unit);
        self.publish_units(place);
        let (words, context) = (&mut self.runtime.memory[..], &mut self.game);
        (place..).zip(&context.units[place..]).for_each(|(place, &moved)| Unit::PLACE.set(words, moved, place as u64));
        let team = Unit::TEAM.get(words, unit);
        for Side { record, .. } in &context.prepared.sides[team.index()..] {
            Team::END.set(words, *record, Team::END.get(words, *record) + 1);
            Team::FIRST.set(words, *record, Team::FIRST.get(words, *record) + u64::from(*record != team));
        }
        let earlier = Unit::from_word(std::mem::replace(&mut context.clock.last_summon, unit.word()));
        self.set(unit, Unit::EARLIER_SUMMON, earlier);
        self.set(unit, Unit::STATUS, Status::FAINTED);
        self.change_status(unit, Status::FIELD);
    }

    fn summon_event(&self, unit: Unit, by: Unit) -> Event {
        Event::Summon {
            unit: self.name(unit),
            team: self.team_name(self.get(unit, Unit::TEAM)),
            by: self.name(by),
            types: self.type_names(unit),
            hp: self.hp(unit),
            max_hp: self.get(unit, Unit::MAX_HP),
            position: self.position(unit).cast_unsigned(),
        }
    }
}
