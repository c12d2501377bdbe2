//! Stats during a battle. Each has a base, which effects adjust without ever changing it.

use super::event::Event;
use super::live::{LiveBattle, reads};
use super::state::Field;
use crate::battle::rules::handles::{Effect, Move, Record, Unit};
use crate::script::Flow;

impl LiveBattle {
    fn base(&self, stat: usize) -> Field<Unit, f64> {
        Field::at(self.game.layout.base_stats + stat)
    }

    /// What the effects on a unit and on the battle add to a stat, and then multiply it by.
    fn adjustment(&self, unit: Unit, stat: usize) -> (f64, f64) {
        let (mut sum, mut product) = (0.0, 1.0);
        for effect in self.effects_on(unit).chain(self.effects_on(Unit::NONE)) {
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
        if !self.is_setting_up() {
            self.log(|live| Event::Stat {
                unit: live.name(unit),
                stat: live.game.rules.data.stats[stat].0.value.clone(),
                before,
                value,
            });
        }
    }

    /// `unit.STAT = …`. The stat then reads as `value`, and its base is what comes to that.
    pub(crate) fn assign_stat(&mut self, unit: Unit, stat: usize, value: f64) -> Flow<()> {
        let value = self.finite("a stat", value)?;
        let (sum, product) =
            if self.game.prepared.in_play.adjusts_stats { self.adjustment(unit, stat) } else { (0.0, 1.0) };
        let base = value / product - sum;
        if base.is_finite() {
            self.set(unit, self.base(stat), base);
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

    /// Works out again, from their bases, the stats that an effect adjusts.
    pub(crate) fn refresh_stats(&mut self, holder: Unit, effect: Effect) -> Flow<()> {
        let units = if holder == Unit::NONE { 0..self.unit_count() } else { holder.index()..holder.index() + 1 };
        for index in units {
            let (unit, mut place) = (self.unit(index), 0);
            while let Some(stat) = self.effect_rules(effect).adjusted_stat(place) {
                place += 1;
                let (sum, product) = self.adjustment(unit, stat);
                let value =
                    self.finite("a stat under its effects", (self.get(unit, self.base(stat)) + sum) * product)?;
                self.show_stat(unit, stat, value);
            }
        }
        Ok(())
    }
}
