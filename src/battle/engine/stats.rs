//! Stats during a battle. Each has a base, which effects adjust without ever changing it.

use super::event::Event;
use super::live::LiveBattle;
use super::state::{Field, Phase, reads};
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::{Effect, Move, Unit};
use crate::script::Flow;

impl LiveBattle {
    pub(crate) fn base(&self, stat: usize) -> Field<Unit, f64> {
        Field::at(self.game.layout.base_stats + stat)
    }

    /// What the effects on a unit, its team and the battle add to a stat, and then multiply it by.
    fn adjustment(&self, unit: Unit, stat: usize) -> (f64, f64) {
        let (mut sum, mut product) = (0.0, 1.0);
        // What a summon's `setup` gives are its bases, as for a unit that was there before those effects.
        let is_new = unit == self.game.summoning || (self.game.clock.phase == Phase::Setup && self.is_latecomer(unit));
        let holders = self.holders_for(unit).take(if is_new { 1 } else { 3 });
        for effect in holders.flat_map(|holder| self.effects_on(holder)) {
            let (rules, stacks) = (self.effect_rules(effect), self.get(effect, Effect::STACKS) as f64);
            let for_stat = |(place, _): &&(usize, f64)| *place == stat;
            rules.adds.iter().filter(for_stat).for_each(|(_, amount)| sum += amount * stacks);
            for &(_, factor) in rules.multiplies.iter().filter(for_stat) {
                product *= if stacks == 1.0 { factor } else { libm::pow(factor, stacks) };
            }
        }
        (sum, product)
    }

    fn show_stat(&mut self, unit: Unit, stat: usize, value: f64) {
        let field = || Field::<Unit, f64>::at(self.game.layout.stats + stat);
        let (before, field) = (self.get(unit, field()), field());
        if before.to_bits() == value.to_bits() {
            return;
        }
        self.set(unit, field, value);
        self.forget_results(reads::STATS);
        if !self.is_being_set_up(unit) && !self.game.rules.data.stats[stat].1.is_silent {
            self.log(|live| Event::Stat {
                unit: live.name(unit),
                stat: live.game.rules.data.stats[stat].0.value.clone(),
                before,
                value,
            });
        }
    }

    /// Sets the base to what comes to `value` under the unit's effects, and gives whether any does.
    #[inline]
    pub(super) fn set_base(&mut self, unit: Unit, stat: usize, value: f64) -> bool {
        let (sum, product) =
            if self.game.prepared.in_play.adjusts[stat] { self.adjustment(unit, stat) } else { (0.0, 1.0) };
        let base = value / product - sum;
        if base.is_finite() {
            self.set(unit, self.base(stat), base);
        }
        base.is_finite()
    }

    /// `unit.STAT = …`. The stat then reads as `value`.
    pub(crate) fn assign_stat(&mut self, unit: Unit, stat: usize, value: f64) -> Flow<()> {
        let value = self.finite("a stat", value)?;
        if self.set_base(unit, stat, value) {
            self.show_stat(unit, stat, value);
        } else {
            // An effect holds the stat at 0, so the change waits in the base.
            let base = self.finite("a stat", self.get(unit, self.base(stat)) + value)?;
            self.set(unit, self.base(stat), base);
        }
        Ok(())
    }

    pub(crate) fn assign_move_stat(&mut self, used: Move, stat: usize, value: f64) -> Flow<()> {
        let value = self.finite("a move's stat", value)?;
        self.set(used, Move::stat(stat), value);
        self.forget_results(reads::STATS);
        Ok(())
    }

    pub(super) fn adjusted(&mut self, unit: Unit, stat: usize) -> Flow<f64> {
        let (sum, product) = self.adjustment(unit, stat);
        self.finite("a stat under its effects", (self.get(unit, self.base(stat)) + sum) * product)
    }

    /// Works out again, from their bases, the stats that an effect adjusts.
    pub(super) fn refresh_stats(&mut self, holder: Unit, effect: Effect) -> Flow<()> {
        self.members(holder).try_for_each(|place| self.refresh_stats_of(self.unit(place), effect))
    }

    pub(super) fn refresh_stats_of(&mut self, unit: Unit, effect: Effect) -> Flow<()> {
        let mut place = 0;
        while let Some(stat) = self.effect_rules(effect).adjusted_stat(place) {
            place += 1;
            if stat == HP {
                self.refresh_maximum(unit)?;
            } else {
                let value = self.adjusted(unit, stat)?;
                self.show_stat(unit, stat, value);
            }
        }
        Ok(())
    }
}
