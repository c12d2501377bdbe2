//! The first step of a battle.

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
        self.derive_units()?;
        self.game.clock.phase = Phase::RoundStart;
        let prepared = Arc::clone(&self.game.prepared);
        if self.game.is_observed {
            prepared.units.iter().for_each(|&unit| self.count_moves(unit));
        }
        // `start_hp` is a share of the maximum that the starting effects give.
        let waits_for_effects = prepared.in_play.adjusts_max_hp;
        if !waits_for_effects {
            self.announce();
        }
        // Whoever an `on_added` brings on enters with the rest, once every effect is there.
        self.game.arriving.extend(&prepared.units);
        let own = prepared.units.iter().map(|&unit| (unit, &prepared.spec(unit).effects));
        let teams = prepared.groups.iter().copied().zip(prepared.sides.iter().map(|side| &side.spec.effects));
        for (holder, effects) in own.chain(teams).chain([(Unit::NONE, &prepared.effects)]) {
            for starting in effects {
                self.begin_action();
                self.add_effect(holder, starting.effect, starting.rounds, starting.stacks)?;
            }
        }
        if waits_for_effects {
            prepared.units.iter().try_for_each(|&unit| self.apply_start_hp(unit, prepared.spec(unit)))?;
            self.announce();
        }
        let words = &self.runtime.memory[..];
        self.game.arriving.retain(|&unit| Unit::STATUS.get(words, unit) == Status::FIELD);
        self.enter_together()?;
        self.game.clock.has_news = true;
        self.ends_here().map(drop)
    }

    /// Runs `setup` for each unit, and settles their HP.
    pub(crate) fn derive_units(&mut self) -> Flow<()> {
        let prepared = Arc::clone(&self.game.prepared);
        let specs = || prepared.units.iter().map(|&unit| (unit, prepared.spec(unit)));
        for (unit, spec) in specs() {
            self.assign_hp(unit, spec.stats[HP])?;
            self.set(unit, Unit::PLAYS_LEFT, spec.plays.len() as i64);
        }
        specs().try_for_each(|(unit, _)| self.ask(Formula::Setup, unit, 0))?;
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

    /// Fills in the units of the event that the log starts with.
    fn announce(&mut self) {
        let mut log = std::mem::take(&mut self.game.log);
        if let Some(Event::Start { units, .. }) = log.first_mut() {
            let (prepared, chart) = (&self.game.prepared, &self.game.rules.data.chart);
            let entrant = |(&unit, (name, team)): (&Unit, (&str, &str))| Entrant {
                name: name.to_owned(),
                team: team.to_owned(),
                types: prepared.spec(unit).types.iter().map(|kind| chart[kind.0].0.value.clone()).collect(),
                hp: self.hp(unit),
                max_hp: self.get(unit, Unit::MAX_HP),
                reserve: !self.is_on_field(unit),
            };
            units.clear();
            units.extend(prepared.units.iter().zip(prepared.unit_names()).map(entrant));
        }
        self.game.log = log;
    }
}
