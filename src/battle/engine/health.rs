//! HP: its rounding, its limits, and the ways it comes back.

use super::event::Event;
use super::live::LiveBattle;
use super::state::{Status, reads};
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::Unit;
use crate::script::Flow;
use crate::stats::nearest_whole;

pub(crate) const MAX_HP: f64 = 1e12;
const SCALED_MAX_HP: u64 = i64::MAX as u64;
/// In scaled HP. Most decimal halves have no exact float, and must round as if they had.
const SLACK: f64 = 1e-6;

/// How many blows that each take `lost` it needs to take all of some scaled HP, if any number would.
pub(crate) fn hits_needed(scaled: i64, lost: i64) -> Option<u64> {
    (lost > 0).then(|| scaled.cast_unsigned().div_ceil(lost.cast_unsigned()))
}

impl LiveBattle {
    /// Scaled HP as points.
    #[inline]
    pub(crate) fn points(&self, scaled: i64) -> f64 {
        scaled as f64 / self.game.hp_scale
    }

    /// Points as scaled HP. A half rounds up, and what is below 0 gives 0.
    #[inline]
    pub(crate) fn scaled(&self, points: f64) -> i64 {
        nearest_whole(points * self.game.hp_scale + SLACK, SCALED_MAX_HP).cast_signed()
    }

    /// The scaled HP that an amount takes. A half rounds down, so that what is left rounds up.
    #[inline]
    pub(crate) fn scaled_loss(&self, amount: f64) -> i64 {
        nearest_whole(amount * self.game.hp_scale - SLACK, SCALED_MAX_HP).cast_signed()
    }

    pub(crate) fn hp(&self, unit: Unit) -> f64 {
        self.points(self.get(unit, Unit::SCALED_HP))
    }

    /// Gives the HP really gained.
    #[inline(always)]
    pub(crate) fn heal(&mut self, unit: Unit, amount: f64) -> Flow<f64> {
        self.after_setup("heal")?;
        let amount = self.amount("`heal` was given", amount)?;
        let before = self.get(unit, Unit::SCALED_HP);
        let offered = self.scaled(amount);
        let gained = offered.min(self.get(unit, Unit::SCALED_MAX_HP) - before);
        if before == 0 || gained == 0 {
            if self.game.is_observed && before > 0 && offered > 0 {
                self.count_healing(unit, offered, 0);
            }
            return Ok(0.0);
        }
        self.set(unit, Unit::SCALED_HP, before + gained);
        let amount = self.points(gained);
        let count = move |live: &mut Self| live.count_healing(unit, offered, gained);
        self.count_and_log(count, move |live| {
            let (hp, max_hp) = (live.hp(unit), live.get(unit, Unit::MAX_HP));
            Event::Heal { target: live.name(unit), amount, hp, max_hp, cause: live.cause() }
        });
        Ok(amount)
    }

    /// `unit.hp = …`: after set-up, a direct loss or a heal of the difference.
    pub(crate) fn assign_hp(&mut self, unit: Unit, hp: f64) -> Flow<()> {
        let hp = self.finite("`hp`", hp)?;
        if self.is_being_set_up(unit) {
            self.set(unit, Unit::SCALED_HP, self.scaled(hp) - self.scaled(-hp));
            self.set(unit, Unit::MAX_HP, hp);
            return Ok(());
        }
        let change = self.scaled(hp.clamp(0.0, MAX_HP)) - self.get(unit, Unit::SCALED_HP);
        if change < 0 { self.hurt(unit, self.points(-change)) } else { self.heal(unit, self.points(change)) }.map(drop)
    }

    /// `unit.max_hp = …`: after set-up, HP above the new maximum is lost.
    pub(crate) fn assign_max_hp(&mut self, unit: Unit, max_hp: f64) -> Flow<()> {
        if self.is_being_set_up(unit) {
            return self.assign_hp(unit, max_hp);
        }
        let before = self.get(unit, Unit::MAX_HP);
        let scaled = self.checked_maximum(unit, max_hp)?;
        let excess = self.get(unit, Unit::SCALED_HP) - scaled;
        self.hurt(unit, self.points(excess.max(0)))?;
        self.set_maximum(unit, scaled);
        self.set_base(unit, HP, self.points(scaled));
        self.report_maximum(unit, before);
        Ok(())
    }

    fn report_maximum(&mut self, unit: Unit, before: f64) {
        self.forget_results(reads::STATS);
        let value = self.get(unit, Unit::MAX_HP);
        if value != before {
            self.log(|live| Event::Stat { unit: live.name(unit), stat: "max_hp".into(), before, value });
        }
    }

    /// Under its effects, which cannot take all of it.
    pub(super) fn adjusted_maximum(&mut self, unit: Unit) -> Flow<i64> {
        let max_hp = self.adjusted(unit, HP)?;
        self.checked_maximum(unit, max_hp.max(self.points(1)))
    }

    /// A gain raises HP by as much. A loss only caps it, and is not damage.
    pub(super) fn refresh_maximum(&mut self, unit: Unit) -> Flow<()> {
        if self.is_being_set_up(unit) {
            return Ok(());
        }
        let (before, hp) = (self.get(unit, Unit::SCALED_MAX_HP), self.get(unit, Unit::SCALED_HP));
        let maximum = self.adjusted_maximum(unit)?;
        let gain = if hp > 0 { (maximum - before).max(0) } else { 0 };
        self.set(unit, Unit::SCALED_HP, (hp + gain).min(maximum));
        self.set_maximum(unit, maximum);
        self.report_maximum(unit, self.points(before));
        Ok(())
    }

    pub(crate) fn set_maximum(&mut self, unit: Unit, scaled: i64) {
        self.set(unit, Unit::SCALED_MAX_HP, scaled);
        self.set(unit, Unit::MAX_HP, self.points(scaled));
    }

    pub(crate) fn checked_maximum(&mut self, unit: Unit, max_hp: f64) -> Flow<i64> {
        let scaled = self.scaled(max_hp);
        if scaled > 0 && max_hp <= MAX_HP {
            return Ok(scaled);
        }
        let message = format!("{} would have a maximum of {max_hp} HP", self.name(unit));
        Err(self.runtime.fail_with(
            message,
            format!(
                "HP must be from {} to {MAX_HP:e}: give the unit `hp`, or set `unit.hp` in `setup`",
                self.points(1)
            ),
        ))
    }

    /// Brings a fainted unit back: onto the field if its team has a place there, and else into
    /// reserve. Gives whether it did.
    pub(crate) fn revive(&mut self, unit: Unit, hp: f64) -> Flow<bool> {
        let hp = self.amount("`revive` was given", hp)?;
        let scaled = self.scaled(hp).min(self.get(unit, Unit::SCALED_MAX_HP));
        match self.get(unit, Unit::STATUS) {
            Status::FALLING => Err(self
                .runtime
                .fail_with(format!("{} has not fainted yet", self.name(unit)), "revive it in `on_faint`, or later")),
            Status::FAINTED if scaled > 0 => {
                self.set(unit, Unit::SCALED_HP, scaled);
                let count = |live: &mut Self| live.count_healing(unit, live.scaled(hp), scaled);
                self.count_and_log(count, |live| Event::Revive {
                    unit: live.name(unit),
                    hp: live.points(scaled),
                    max_hp: live.get(unit, Unit::MAX_HP),
                });
                self.return_to_life(unit).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}
