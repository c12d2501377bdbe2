//! HP: its rounding, its limits, and the ways it comes back.

use super::calls::{Origin, check_after_setup, checked_amount};
use super::event::Event;
use super::live::LiveBattle;
use super::staging::BattleStage;
use super::state::{Status, reads};
use super::strike::hurt;
use crate::battle::rules::data::HP;
use crate::battle::rules::handles::Unit;
use crate::script::{Flow, Val, plain};
use crate::stats::{WHOLE_ORIGIN, WHOLE_REACH, nearest_whole};

pub(crate) const MAX_HP: f64 = 1e12;
const SCALED_MAX_HP: u64 = i64::MAX as u64;
/// In scaled HP. Most decimal halves have no exact float, and must round as if they had.
const SLACK: f64 = 1e-6;

/// How many blows that each take `lost` it needs to take all of some scaled HP, if any number would.
pub(crate) fn hits_needed(scaled: i64, lost: i64) -> Option<u64> {
    (lost > 0).then(|| scaled.cast_unsigned().div_ceil(lost.cast_unsigned()))
}

/// Scaled HP as points.
#[inline(always)]
pub(super) fn points<S: BattleStage>(stage: &S, scaled: Val<S, i64>) -> Val<S, f64> {
    scaled.to_float() / stage.shape().hp_scale as f64
}

/// Points times the scale, plus some slack, and rounded as by [`nearest_whole`] if that is below 2 to the power of
/// [`WHOLE_REACH`]. If not, nor is this.
#[inline(always)]
fn roughly_scaled<S: BattleStage>(stage: &S, points: Val<S, f64>, slack: f64) -> Val<S, u64> {
    (points * stage.shape().hp_scale as f64 + slack + WHOLE_ORIGIN).cast::<u64>() - WHOLE_ORIGIN.to_bits()
}

/// What [`LiveBattle::scaled_loss`] gives, if it is below some unit's HP and the condition holds.
#[inline(always)]
pub(super) fn rough_loss<S: BattleStage>(stage: &S, amount: Val<S, f64>) -> (Val<S, u64>, Val<S, bool>) {
    let loss = roughly_scaled(stage, amount, -SLACK);
    let is_any_hp_in_reach = MAX_HP * (stage.shape().hp_scale as f64) < (1u64 << WHOLE_REACH) as f64;
    (loss, (loss >> WHOLE_REACH).is(0) | is_any_hp_in_reach)
}

/// What [`LiveBattle::scaled`] gives.
#[inline(always)]
fn scaled<S: BattleStage>(stage: &mut S, points: Val<S, f64>) -> Flow<Val<S, i64>> {
    let whole = roughly_scaled(stage, points, SLACK);
    let far_out = |stage: &mut S| {
        stage.seldom();
        plain!(stage, |live: LiveBattle, points: f64| -> i64 { live.scaled(points) })
    };
    stage.either((whole >> WHOLE_REACH).is(0), |_| Ok(whole.cast()), far_out)
}

/// Gives the HP really gained.
#[inline]
pub(crate) fn heal<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>, amount: Val<S, f64>) -> Flow<Val<S, f64>> {
    check_after_setup(stage, true)?;
    let amount = checked_amount(stage, Origin::Heal, amount)?;
    let before = stage.get(unit, Unit::SCALED_HP);
    stage.only_if(before.is_not(0), |stage| {
        let offered = scaled(stage, amount)?;
        let gained = offered.min(stage.get(unit, Unit::SCALED_MAX_HP) - before);
        stage.set(unit, Unit::SCALED_HP, before + gained);
        if stage.shape().is_observed {
            plain!(stage, |live: LiveBattle, unit: Unit, offered: i64, gained: i64| -> () {
                live.report_healing(unit, offered, gained)
            })?;
        }
        Ok(points(stage, gained))
    })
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

    fn report_healing(&mut self, unit: Unit, offered: i64, gained: i64) {
        if offered > 0 || gained != 0 {
            self.count_healing(unit, offered, gained);
        }
        if gained != 0 {
            self.log(|live| {
                let (amount, hp, max_hp) = (live.points(gained), live.hp(unit), live.get(unit, Unit::MAX_HP));
                Event::Heal { target: live.name(unit), amount, hp, max_hp, cause: live.cause() }
            });
        }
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
        let (unit, amount) = (unit.into(), self.points(change.abs()).into());
        if change < 0 { hurt(self, unit, amount) } else { heal(self, unit, amount) }.map(drop)
    }

    /// `unit.max_hp = …`: after set-up, HP above the new maximum is lost.
    pub(crate) fn assign_max_hp(&mut self, unit: Unit, max_hp: f64) -> Flow<()> {
        if self.is_being_set_up(unit) {
            return self.assign_hp(unit, max_hp);
        }
        let before = self.get(unit, Unit::MAX_HP);
        let scaled = self.checked_maximum(unit, max_hp)?;
        let excess = self.get(unit, Unit::SCALED_HP) - scaled;
        hurt(self, unit.into(), self.points(excess.max(0)).into())?;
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
