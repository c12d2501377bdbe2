//! Stats during a battle. Each has a base, which effects adjust without ever changing it.

use super::calls::{Origin, check_finite};
use super::event::Event;
use super::live::LiveBattle;
use super::staging::{BattleStage, slot};
use super::state::{Field, Phase, reads};
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::{Effect, Move, Unit};
use crate::script::{Flow, Val, plain};

/// `unit.STAT = …`. The stat then reads as `value`.
#[inline]
pub(crate) fn assign_stat<S: BattleStage>(
    stage: &mut S,
    unit: Val<S, Unit>,
    stat: usize,
    value: Val<S, f64>,
) -> Flow<()> {
    check_finite(stage, Origin::Stat, value)?;
    if stage.shape().adjusts[stat] {
        return plain!(stage, |live: LiveBattle, unit: Unit, stat: usize, value: f64| -> Flow<()> {
            live.assign_adjusted_stat(unit, stat, value)
        })
        .map(drop);
    }
    stage.set(unit, Field::at(stage.shape().base_stats + stat), value);
    show_stat(stage, unit, stat, value)
}

#[inline(always)]
fn show_stat<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>, stat: usize, value: Val<S, f64>) -> Flow<()> {
    let field = Field::at(stage.shape().stats + stat);
    let before: Val<S, f64> = stage.get(unit, field);
    stage.set(unit, field, value);
    if let Some(live) = stage.logged() {
        live.report_stat(unit.now(), stat, before.now(), value.now());
    }
    if stage.shape().choices_read_stats {
        let forget = |stage: &mut S| plain!(stage, |live: LiveBattle| -> () { live.forget_results(reads::STATS) });
        stage.when(before.is_not(value), |stage| forget(stage).map(drop))?;
    } else if stage.shape().order_reads_stats {
        let holds = stage.read(slot::OrderHolds) & before.is(value);
        stage.write(slot::OrderHolds, holds);
    }
    Ok(())
}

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

    #[cold]
    fn report_stat(&mut self, unit: Unit, stat: usize, before: f64, value: f64) {
        let is_silent = self.is_being_set_up(unit) || self.game.rules.data.stats[stat].1.is_silent;
        if before.to_bits() != value.to_bits() && !is_silent {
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

    fn assign_adjusted_stat(&mut self, unit: Unit, stat: usize, value: f64) -> Flow<()> {
        if self.set_base(unit, stat, value) {
            return show_stat(self, unit.into(), stat, value.into());
        }
        // An effect holds the stat at 0, so the change waits in the base.
        let base = self.finite("a stat", self.get(unit, self.base(stat)) + value)?;
        self.set(unit, self.base(stat), base);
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
                show_stat(self, unit.into(), stat, value.into())?;
            }
        }
        Ok(())
    }
}
