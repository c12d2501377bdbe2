//! HP: its rounding, its limits, and the ways it comes back.

use super::event::Event;
use super::fight::{World, reads};
use super::state::{Status, Unit};
use crate::script::Flow;
use crate::stats::nearest_whole;

pub(super) const MAX_HP: f64 = 1e12;
const MAX_TICKS: u64 = i64::MAX as u64;
/// In ticks. Most decimal halves have no exact float, and must round as if they had.
const SLACK: f64 = 1e-6;

/// How many blows that each take `lost` ticks it needs to take them all, if any number would.
pub(super) fn hits_needed(ticks: i64, lost: i64) -> Option<u64> {
    (lost > 0).then(|| ticks.cast_unsigned().div_ceil(lost.cast_unsigned()))
}

impl World {
    /// Ticks as HP.
    #[inline]
    pub(super) fn points(&self, ticks: i64) -> f64 {
        ticks as f64 / self.game.hp_scale
    }

    /// HP as ticks. A half rounds up, and what is below 0 gives 0.
    #[inline]
    pub(super) fn ticks(&self, points: f64) -> i64 {
        nearest_whole(points * self.game.hp_scale + SLACK, MAX_TICKS).cast_signed()
    }

    /// The ticks that an amount takes. A half rounds down, so that what is left rounds up.
    #[inline]
    pub(super) fn ticks_lost(&self, amount: f64) -> i64 {
        nearest_whole(amount * self.game.hp_scale - SLACK, MAX_TICKS).cast_signed()
    }

    pub(super) fn hp(&self, unit: Unit) -> f64 {
        self.points(self.get(unit, Unit::TICKS))
    }

    /// Gives the HP really gained.
    #[inline(always)]
    pub(super) fn heal(&mut self, unit: Unit, amount: f64) -> Flow<f64> {
        self.after_setup("heal")?;
        let amount = self.amount("`heal` was given", amount)?;
        let before = self.get(unit, Unit::TICKS);
        let gained = self.ticks(amount).min(self.get(unit, Unit::MAX_TICKS) - before);
        if before == 0 || gained == 0 {
            return Ok(0.0);
        }
        self.set(unit, Unit::TICKS, before + gained);
        let amount = self.points(gained);
        self.log(move |world| {
            let (hp, max_hp) = (world.hp(unit), world.get(unit, Unit::MAX_HP));
            Event::Heal { target: world.name(unit), amount, hp, max_hp, cause: world.cause() }
        });
        Ok(amount)
    }

    /// `unit.hp = …`: after set-up, a direct loss or a heal of the difference.
    pub(super) fn assign_hp(&mut self, unit: Unit, hp: f64) -> Flow<()> {
        let hp = self.finite("`hp`", hp)?;
        if self.is_setting_up() {
            self.set(unit, Unit::TICKS, self.ticks(hp) - self.ticks(-hp));
            self.set(unit, Unit::MAX_HP, hp);
            return Ok(());
        }
        let change = self.ticks(hp.clamp(0.0, MAX_HP)) - self.get(unit, Unit::TICKS);
        if change < 0 { self.hurt(unit, self.points(-change)) } else { self.heal(unit, self.points(change)) }.map(drop)
    }

    /// `unit.max_hp = …`: after set-up, HP above the new maximum is lost.
    pub(super) fn assign_max_hp(&mut self, unit: Unit, max_hp: f64) -> Flow<()> {
        if self.is_setting_up() {
            return self.assign_hp(unit, max_hp);
        }
        let before = self.get(unit, Unit::MAX_HP);
        let ticks = self.checked_maximum(unit, max_hp)?;
        let excess = self.get(unit, Unit::TICKS) - ticks;
        self.hurt(unit, self.points(excess.max(0)))?;
        self.set_maximum(unit, ticks);
        self.forget_results(reads::STATS);
        let value = self.points(ticks);
        if value != before {
            self.log(|world| Event::Stat { unit: world.name(unit), stat: "max_hp".into(), before, value });
        }
        Ok(())
    }

    pub(super) fn set_maximum(&mut self, unit: Unit, ticks: i64) {
        self.set(unit, Unit::MAX_TICKS, ticks);
        self.set(unit, Unit::MAX_HP, self.points(ticks));
    }

    pub(super) fn checked_maximum(&mut self, unit: Unit, max_hp: f64) -> Flow<i64> {
        let ticks = self.ticks(max_hp);
        if ticks > 0 && max_hp <= MAX_HP {
            return Ok(ticks);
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
    pub(super) fn revive(&mut self, unit: Unit, hp: f64) -> Flow<bool> {
        let hp = self.amount("`revive` was given", hp)?;
        let ticks = self.ticks(hp).min(self.get(unit, Unit::MAX_TICKS));
        match self.get(unit, Unit::STATUS) {
            Status::FALLING => Err(self
                .runtime
                .fail_with(format!("{} has not fainted yet", self.name(unit)), "revive it in `on_faint`, or later")),
            Status::FAINTED if ticks > 0 => {
                self.set(unit, Unit::TICKS, ticks);
                self.log(|world| Event::Revive {
                    unit: world.name(unit),
                    hp: world.points(ticks),
                    max_hp: world.get(unit, Unit::MAX_HP),
                });
                self.return_to_life(unit).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}
