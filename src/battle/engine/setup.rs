//! The first step of a battle, and of each fight of a campaign.

use std::ops::Range;
use std::sync::Arc;

use super::event::{Entrant, Event};
use super::live::LiveBattle;
use super::state::{Phase, Status, reads};
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::Unit;
use crate::battle::rules::hooks::Formula;
use crate::battle::rules::unit_spec::UnitSpec;
use crate::script::{Flow, Word};

impl LiveBattle {
    #[inline(never)]
    pub(super) fn set_up(&mut self) -> Flow<()> {
        if self.game.computers.is_some() {
            self.check_players()?;
        }
        if self.is_campaign() {
            self.begin_fight()?;
        }
        self.derive_units()?;
        self.game.clock.phase = Phase::RoundStart;
        let prepared = Arc::clone(&self.game.prepared);
        let ([first, second], is_later_fight) = (self.new_sides(), self.fights_won() > 0);
        let units = || prepared.units_of(first.clone()).iter().chain(prepared.units_of(second.clone())).copied();
        if self.game.shape.is_observed {
            units().for_each(|unit| self.count_moves(unit));
        }
        // `start_hp` is a share of the maximum that the starting effects give.
        let waits_for_effects = prepared.in_play.adjusts_max_hp;
        if !waits_for_effects {
            self.announce();
        }
        // Whoever an `on_added` brings on enters with the rest, once every effect is there.
        self.game.arriving.extend(&self.game.units);
        self.game.adds_starting_effects = true;
        if is_later_fight {
            units().try_for_each(|unit| self.take_on_shared_effects(unit))?;
        }
        let own = units().map(|unit| (unit, &prepared.spec(unit).effects));
        let sides = first.clone().chain(second.clone());
        let teams = sides.filter_map(|side| Some((*prepared.groups.get(side)?, &prepared.sides[side].spec.effects)));
        for (holder, effects) in own.chain(teams).chain((!is_later_fight).then_some((Unit::NONE, &prepared.effects))) {
            for starting in effects {
                self.begin_action();
                self.add_effect(holder, starting.effect, starting.rounds, starting.stacks)?;
                self.note_starting_effects(holder);
            }
        }
        self.game.adds_starting_effects = false;
        if waits_for_effects {
            units().try_for_each(|unit| self.apply_start_hp(unit, prepared.spec(unit)))?;
            self.announce();
        }
        if self.is_campaign() {
            self.note_arrival();
        }
        let words = &self.runtime.memory[..];
        self.game.arriving.retain(|&unit| Unit::STATUS.get(words, unit) == Status::FIELD);
        self.enter_together()?;
        self.game.clock.has_news = true;
        self.ends_here().map(drop)
    }

    /// Runs `setup` for each unit that is new, and settles their HP.
    pub(crate) fn derive_units(&mut self) -> Flow<()> {
        let prepared = Arc::clone(&self.game.prepared);
        let [first, second] = self.new_sides().map(|sides| prepared.units_of(sides));
        let specs = || first.iter().chain(second).map(|&unit| (unit, prepared.spec(unit)));
        for (unit, spec) in specs() {
            self.assign_hp(unit, spec.stats[HP])?;
            self.set(unit, Unit::PLAYS_LEFT, spec.plays.len() as i64);
        }
        specs()
            .try_for_each(|(unit, _)| self.ask(Formula::Setup, unit, 0).map(|()| self.note_starting_effects(unit)))?;
        self.forget_results(reads::STATS);
        specs().try_for_each(|(unit, spec)| {
            self.settle_hp(unit, spec)?;
            if prepared.in_play.adjusts_max_hp { Ok(()) } else { self.apply_start_hp(unit, spec) }
        })
    }

    /// The same for a unit that has just joined.
    pub(super) fn set_up_summon(&mut self, unit: Unit, spec: &UnitSpec) -> Flow<()> {
        self.game.summoning = unit;
        self.assign_hp(unit, spec.stats[HP])?;
        self.call_for::<()>(Formula::Setup.entry(), [unit, Unit::NONE], [unit.word(), 0, 0])?;
        self.settle_hp(unit, spec)?;
        self.game.summoning = Unit::NONE;
        self.forget_results(reads::STATS);
        Ok(())
    }

    fn settle_hp(&mut self, unit: Unit, spec: &UnitSpec) -> Flow<()> {
        let max_hp = self.get(unit, Unit::MAX_HP);
        let maximum = self.checked_maximum(unit, max_hp).map_err(|_| {
            if max_hp == spec.stats[HP] {
                self.game.scenario_fault = Some(spec.name.span.clone());
            }
            self.failed_in(Formula::Setup.entry(), [unit, Unit::NONE])
        })?;
        self.set(unit, self.base(HP), self.points(maximum));
        // `setup` may have added an effect.
        let maximum = if self.game.prepared.in_play.adjusts_max_hp { self.adjusted_maximum(unit)? } else { maximum };
        self.set_maximum(unit, maximum);
        self.set(unit, Unit::SCALED_HP, maximum);
        Ok(())
    }

    fn apply_start_hp(&mut self, unit: Unit, spec: &UnitSpec) -> Flow<()> {
        let Some(given) = spec.start_hp.as_ref().filter(|_| self.get(unit, Unit::SCALED_HP) > 0) else { return Ok(()) };
        let (start, maximum) = (self.scaled(given.value), self.get(unit, Unit::SCALED_MAX_HP));
        if !(1..=maximum).contains(&start) {
            self.game.scenario_fault = Some(given.span.clone());
            let message = format!("`start_hp` must be above 0, and at most the unit's {} HP", self.points(maximum));
            return Err(self.runtime.fail_with(message, "leave it out to start at full HP"));
        }
        self.set(unit, Unit::SCALED_HP, start);
        Ok(())
    }

    /// Fills in the units of the events that the log and the fight start with.
    fn announce(&mut self) {
        if self.game.log.is_empty() {
            return;
        }
        let mut log = std::mem::take(&mut self.game.log);
        let (prepared, chart) = (&self.game.prepared, &self.game.rules.data.chart);
        let entrants = |sides: Range<usize>| {
            prepared.units_of(sides).iter().map(|&unit| Entrant {
                name: self.name(unit),
                team: self.team_name(self.get(unit, Unit::TEAM)),
                types: match self.is_veteran(unit) {
                    true => self.type_names(unit),
                    false => prepared.spec(unit).types.iter().map(|kind| chart[kind.0].0.value.clone()).collect(),
                },
                hp: self.hp(unit),
                max_hp: self.get(unit, Unit::MAX_HP),
                reserve: !self.is_on_field(unit) && (self.is_alive(unit) || !self.is_campaign()),
            })
        };
        let [first, second] = self.sides_on_stage();
        if let Some(Event::Start { units, .. }) = log.first_mut().filter(|_| self.fights_won() == 0) {
            *units = entrants(first.clone()).collect();
        }
        let is_fight = |event: &&mut Event| matches!(event, Event::FightStart { .. });
        if let Some(Event::FightStart { units, .. }) = log.iter_mut().rfind(is_fight) {
            *units = entrants(first).chain(entrants(second)).collect();
        }
        self.game.log = log;
    }
}
