//! The first step of a battle.

use std::sync::Arc;

use super::data::HP;
use super::event::{Entrant, Event};
use super::fight::{World, reads};
use super::hooks::Formula;
use super::sheet::Sheet;
use super::state::{Phase, Record, Status, Unit};
use crate::script::Flow;

impl World {
    #[inline(never)]
    pub(super) fn set_up(&mut self) -> Flow<()> {
        self.derive_units()?;
        self.game.clock.phase = Phase::RoundStart;
        self.announce();
        let encounter = Arc::clone(&self.game.encounter);
        // Whoever an `on_added` brings on enters with the rest, once every effect is there.
        self.game.arriving.extend(&encounter.units);
        let own = encounter.units.iter().map(|&unit| (unit, &encounter.sheets[unit.index()].1.effects));
        for (holder, effects) in own.chain([(Unit::NONE, &encounter.effects)]) {
            for starting in effects {
                self.begin_action();
                self.add_effect(holder, starting.effect, starting.rounds, starting.stacks)?;
            }
        }
        let words = &self.runtime.memory[..];
        self.game.arriving.retain(|&unit| Unit::STATUS.get(words, unit) == Status::FIELD);
        self.enter_together()?;
        self.ends_here();
        Ok(())
    }

    /// Runs `setup` for each unit, and settles their HP.
    pub(super) fn derive_units(&mut self) -> Flow<()> {
        let encounter = Arc::clone(&self.game.encounter);
        let sheets = || encounter.units.iter().map(|&unit| (unit, &encounter.sheets[unit.index()].1));
        for (unit, sheet) in sheets() {
            self.assign_hp(unit, sheet.stats[HP])?;
            self.set(unit, Unit::PLAYS_LEFT, sheet.plays.len() as i64);
        }
        sheets().try_for_each(|(unit, _)| self.ask(Formula::Setup, unit, 0))?;
        self.forget_results(reads::STATS);
        sheets().try_for_each(|(unit, sheet)| self.settle_hp(unit, sheet))
    }

    fn settle_hp(&mut self, unit: Unit, sheet: &Sheet) -> Flow<()> {
        let max_hp = self.get(unit, Unit::MAX_HP);
        let maximum = self.checked_maximum(unit, max_hp).map_err(|_| {
            if max_hp == sheet.stats[HP] {
                self.game.scenario_fault = Some(sheet.name.span.clone());
            }
            self.failed_in(Formula::Setup.entry(), [unit, Unit::NONE])
        })?;
        self.set_maximum(unit, maximum);
        let start = sheet.start_hp.as_ref().map_or(maximum, |hp| self.ticks(hp.value));
        if let Some(given) = sheet.start_hp.as_ref().filter(|_| !(1..=maximum).contains(&start)) {
            self.game.scenario_fault = Some(given.span.clone());
            let message = format!("`start_hp` must be above 0, and at most the unit's {} HP", self.points(maximum));
            return Err(self.runtime.fail_with(message, "leave it out to start at full HP"));
        }
        self.set(unit, Unit::TICKS, start);
        Ok(())
    }

    /// Fills in the units of the event that the log starts with.
    fn announce(&mut self) {
        let mut log = std::mem::take(&mut self.game.log);
        if let Some(Event::Start { units, .. }) = log.first_mut() {
            let (encounter, chart) = (&self.game.encounter, &self.game.rules.data.chart);
            let entrant = |(&unit, (name, team)): (&Unit, (&str, &str))| Entrant {
                name: name.to_owned(),
                team: team.to_owned(),
                types: encounter.sheets[unit.index()]
                    .1
                    .types
                    .iter()
                    .map(|kind| chart[kind.0].0.value.clone())
                    .collect(),
                hp: self.hp(unit),
                max_hp: self.get(unit, Unit::MAX_HP),
                reserve: !self.is_on_field(unit),
            };
            units.extend(encounter.units.iter().zip(encounter.unit_names()).map(entrant));
        }
        self.game.log = log;
    }
}
