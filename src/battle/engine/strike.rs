//! Strikes and direct losses.

use super::calls::{Origin, blaming, check_after_setup, checked_amount};
use super::event::Event;
use super::faints::resolve_faints;
use super::health::{points, rough_loss};
use super::ledger::count_in_ledger;
use super::live::LiveBattle;
use super::staging::{BattleStage, slot};
use super::state::{Blow, Field};
use super::triggers::each_effect;
use crate::battle::rules::handles::{Effect, Hit, Move, Record, Unit};
use crate::battle::rules::hooks::{EffectHook, Formula};
use crate::script::{Flow, Val, plain};

/// A [`Blow`] in staged code.
pub(super) struct StagedBlow<S: BattleStage> {
    pub attacker: Val<S, Unit>,
    pub target: Val<S, Unit>,
    pub used: Val<S, Move>,
    pub amount: Val<S, f64>,
    pub lost: Val<S, i64>,
}

impl<S: BattleStage> Clone for StagedBlow<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: BattleStage> Copy for StagedBlow<S> {}

impl From<Blow> for StagedBlow<LiveBattle> {
    fn from(Blow { attacker, target, used, amount, lost }: Blow) -> Self {
        Self {
            attacker: attacker.into(),
            target: target.into(),
            used: used.into(),
            amount: amount.into(),
            lost: lost.into(),
        }
    }
}

/// Gives the scaled HP that the target lost. Any `on_faint` is left to the caller, or to the turn's end.
#[inline]
pub(super) fn strike<S: BattleStage>(
    stage: &mut S,
    attacker: Val<S, Unit>,
    target: Val<S, Unit>,
    used: Val<S, Move>,
) -> Flow<Val<S, i64>> {
    stage.raising(slot::FaintsWait, 1, |stage| {
        let blow =
            StagedBlow { attacker, target, used, amount: damage(stage, attacker, target, used)?, lost: 0.into() };
        let blow = StagedBlow { amount: adjusted(stage, blow)?, ..blow };
        let blow = StagedBlow { lost: land::<S, true>(stage, blow)?, ..blow };
        stage.when(blow.lost.is_above(0), |stage| react(stage, blow))?;
        Ok(blow.lost)
    })
}

#[inline(always)]
fn damage<S: BattleStage>(
    stage: &mut S,
    attacker: Val<S, Unit>,
    target: Val<S, Unit>,
    used: Val<S, Move>,
) -> Flow<Val<S, f64>> {
    let formula = Formula::Damage.entry();
    blaming(stage, formula, [attacker, target], |stage| {
        let amount = match stage.live().filter(|live| live.game.branches.is_some()) {
            Some(live) => live.branch_on_damage(attacker.now(), target.now(), used.now())?.into(),
            None => stage.call_entry(formula, [attacker.cast(), target.cast(), used.cast()])?,
        };
        checked_amount(stage, Origin::Damage, amount)
    })
}

/// Runs a hook of the attacker's effects and then one of the target's, if either has any. Gives the hit's
/// amount after them.
#[inline(always)]
fn on_both_sides<S: BattleStage>(
    stage: &mut S,
    blow: StagedBlow<S>,
    [own, other]: [EffectHook; 2],
) -> Flow<Val<S, f64>> {
    let has_hooks = stage.has_any_hook(blow.attacker, own.bit()) | stage.has_any_hook(blow.target, other.bit());
    let run = |stage: &mut S| {
        with_hit(stage, blow, |stage, hit| {
            each_effect(stage, blow.attacker, own, hit.cast(), blow.target)?;
            each_effect(stage, blow.target, other, hit.cast(), blow.attacker)?;
            Ok(stage.get(hit, Hit::AMOUNT))
        })
    };
    stage.either(has_hooks, run, |_| Ok(blow.amount))
}

#[inline(always)]
fn adjusted<S: BattleStage>(stage: &mut S, blow: StagedBlow<S>) -> Flow<Val<S, f64>> {
    on_both_sides(stage, blow, [EffectHook::DamageDealt, EffectHook::DamageTaken])
}

#[inline(always)]
fn react<S: BattleStage>(stage: &mut S, blow: StagedBlow<S>) -> Flow<()> {
    on_both_sides(stage, blow, [EffectHook::Hit, EffectHook::Struck]).map(drop)
}

/// Lets scripts see a blow while `body` runs.
#[inline(always)]
pub(super) fn with_hit<S: BattleStage, T>(
    stage: &mut S,
    blow: StagedBlow<S>,
    body: impl FnOnce(&mut S, Val<S, Hit>) -> Flow<T>,
) -> Flow<T> {
    let hit = stage.read(slot::NextHit).cast();
    stage.set(hit, Hit::ATTACKER, blow.attacker);
    stage.set(hit, Hit::TARGET, blow.target);
    stage.set(hit, Hit::MOVE, blow.used);
    stage.set(hit, Hit::AMOUNT, blow.amount);
    stage.set(hit, Hit::LOST, blow.lost);
    stage.set(hit, Hit::IS_STRIKE, true);
    stage.raising(slot::NextHit, Hit::WORDS as i64, |stage| body(stage, hit))
}

/// Takes HP with no formula and no reactions, and gives what was lost.
#[inline]
pub(crate) fn hurt<S: BattleStage>(stage: &mut S, target: Val<S, Unit>, amount: Val<S, f64>) -> Flow<Val<S, f64>> {
    check_after_setup(stage, false)?;
    let amount = checked_amount(stage, Origin::Hurt, amount)?;
    stage.only_if(amount.is_not(0.0), |stage| {
        let (attacker, used) = (responsible(stage, target), Move::NONE.into());
        let lost = land::<S, false>(stage, StagedBlow { attacker, target, used, amount, lost: 0.into() })?;
        resolve_faints(stage)?;
        Ok(points(stage, lost))
    })
}

/// Who answers for what the running script does to `target`. What an effect does to the unit
/// that it runs for is down to whoever added it.
#[inline(always)]
pub(super) fn responsible<S: BattleStage>(stage: &S, target: Val<S, Unit>) -> Val<S, Unit> {
    let (unit, effect) = (stage.read(slot::ActingUnit), stage.read(slot::ActingEffect));
    (effect.is_not(Effect::NONE) & unit.is(target)).select(stage.get(effect, Effect::SOURCE), unit)
}

/// Takes the blow's amount from its target, and reports it. Gives the scaled HP that was lost.
#[inline(always)]
fn land<S: BattleStage, const IS_STRIKE: bool>(stage: &mut S, blow: StagedBlow<S>) -> Flow<Val<S, i64>> {
    let StagedBlow { attacker, target, used, amount, .. } = blow;
    let before = stage.get(target, Unit::SCALED_HP);
    if stage.shape().is_observed {
        stage.if_ever(before.is(0), |stage| {
            plain!(stage, |live: LiveBattle, attacker: Unit, used: Move| -> () { live.count_idle_blow(attacker, used) })
        })?;
    }
    stage.only_if(before.is_not(0), |stage| {
        let (loss, is_exact) = rough_loss(stage, amount);
        let take_all = |stage: &mut S| {
            stage.seldom();
            plain!(stage, |live: LiveBattle, attacker: Unit, target: Unit, used: Move, amount: f64| -> i64 {
                live.heavy_loss(attacker, target, used, amount)
            })
        };
        let lost = stage.either(loss.is_below(before.cast()) & is_exact, |_| Ok(loss.cast()), take_all)?;
        stage.set(target, Unit::SCALED_HP, before - lost);
        if stage.shape().has_ledger {
            count_in_ledger(stage, StagedBlow { lost, ..blow }, IS_STRIKE)?;
        } else if let Some(branches) = stage.live().and_then(|live| live.game.branches.as_mut()).filter(|_| IS_STRIKE) {
            branches.strikes.push((attacker.now().index(), amount.now()));
        }
        if stage.shape().is_observed {
            plain!(stage, |live: LiveBattle, attacker: Unit, target: Unit, used: Move, lost: i64| -> () {
                live.count_blow(attacker, target, used, lost)
            })?;
        }
        if let Some(live) = stage.logged() {
            let blow = Blow {
                attacker: attacker.now(),
                target: target.now(),
                used: used.now(),
                amount: amount.now(),
                lost: lost.now(),
            };
            live.log(|live| live.damage_event(&blow));
        }
        Ok(lost)
    })
}

impl LiveBattle {
    /// A strike that a script asks for. Only a unit on the field strikes, or is struck.
    pub(crate) fn scripted_strike(&mut self, attacker: Unit, target: Unit, used: Move) -> Flow<f64> {
        self.after_setup("strike")?;
        let stands = self.is_on_field(attacker) && self.is_on_field(target);
        let land = |live: &mut Self| {
            let lost = strike(live, attacker.into(), target.into(), used.into())?;
            live.resolve_faints().map(|()| lost.now())
        };
        let lost = self.nested(|live| if stands { land(live) } else { Ok(0) })?;
        Ok(self.points(lost))
    }

    /// The scaled HP that a blow is about to take, which may be all.
    fn heavy_loss(&mut self, attacker: Unit, target: Unit, used: Move, amount: f64) -> i64 {
        let before = self.get(target, Unit::SCALED_HP);
        let lost = self.scaled_loss(amount).min(before);
        if lost == before {
            self.fell(Blow { attacker, target, used, amount, lost });
        }
        lost
    }

    fn damage_event(&self, blow: &Blow) -> Event {
        let kind = (blow.used != Move::NONE).then(|| self.get(blow.used, Move::ATTACK_TYPE));
        let rules = &self.game.rules;
        Event::Damage {
            source: kind.map(|_| self.name(blow.attacker)),
            target: self.name(blow.target),
            amount: blow.amount,
            hp: self.hp(blow.target),
            max_hp: self.get(blow.target, Unit::MAX_HP),
            lost: self.points(blow.lost),
            r#move: kind.map(|_| self.move_name(blow.used)),
            r#type: kind.map(|kind| rules.data.chart[kind.0].0.value.clone()).filter(|name| !name.is_empty()),
            effectiveness: kind.map(|kind| self.get(blow.target, Field::at(self.game.layout.effectiveness + kind.0))),
            cause: self.cause().filter(|_| kind.is_none()),
            by: self.name_if_any(blow.attacker).filter(|_| kind.is_none()),
        }
    }
}
