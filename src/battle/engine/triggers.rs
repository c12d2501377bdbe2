//! Runs one of the host's hooks for a unit, in each of the effects that have it.

use super::calls::{Origin, begin_action, blaming, checked_amount};
use super::detail::Detail;
use super::live::LiveBattle;
use super::shape::Runner;
use super::staging::{BattleStage, slot};
use crate::battle::rules::handles::{Effect, Hit, Record, Team, Unit};
use crate::battle::rules::hooks::EffectHook;
use crate::script::{EntryId, Flow, Val, Word, plain};

/// With more effects than this that have a hook, specialised code does not tell them apart.
const MOST_TOLD_APART: usize = 8;

/// What a hook is run for.
struct Occasion<S: BattleStage> {
    unit: Val<S, Unit>,
    hook: EffectHook,
    /// The hit or the move that it is given, if any.
    subject: Val<S, u64>,
    /// The unit at the other end of a hit.
    other: Val<S, Unit>,
}

impl<S: BattleStage> Clone for Occasion<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: BattleStage> Copy for Occasion<S> {}

/// Runs a hook of each effect that a unit has now and still has when its turn comes, until one forbids what it
/// is asked or takes the unit off the field. Gives that one.
#[inline(always)]
pub(super) fn each_effect<S: BattleStage>(
    stage: &mut S,
    unit: Val<S, Unit>,
    hook: EffectHook,
    subject: Val<S, u64>,
    other: Val<S, Unit>,
) -> Flow<Val<S, Effect>> {
    let has_hook = stage.has_any_hook(unit, hook.bit());
    stage.only_if(
        has_hook,
        #[inline(always)]
        |stage| run_all(stage, Occasion { unit, hook, subject, other }),
    )
}

/// Specialised code has a branch for each effect that may be the only one to run, with its hook in place.
#[inline(always)]
fn run_all<S: BattleStage>(stage: &mut S, occasion: Occasion<S>) -> Flow<Val<S, Effect>> {
    if !S::SPECIALISES {
        return run_due(stage, occasion);
    }
    let runners = stage.shape().runners(occasion.unit.known(), occasion.hook);
    if runners.len() > MOST_TOLD_APART {
        return run_due(stage, occasion);
    }
    let is_crowded = stage.get(occasion.unit, Unit::CROWDED_HOOKS).cast::<u64>().has_any(occasion.hook.bit());
    run_one_of(stage, &runners, is_crowded, occasion)
}

#[inline(always)]
fn run_due<S: BattleStage>(
    stage: &mut S,
    Occasion { unit, hook, subject, other }: Occasion<S>,
) -> Flow<Val<S, Effect>> {
    let hook = hook as usize;
    plain!(stage, |live: LiveBattle, unit: Unit, hook: usize, subject: u64, other: Unit| -> Flow<Effect> {
        live.run_due(unit, EffectHook::ALL[hook], subject, other)
    })
}

fn run_one_of<S: BattleStage>(
    stage: &mut S,
    runners: &[Runner],
    is_crowded: Val<S, bool>,
    occasion: Occasion<S>,
) -> Flow<Val<S, Effect>> {
    let [runner, others @ ..] = runners else {
        stage.seldom();
        return run_due(stage, occasion);
    };
    let effect = likely_record(stage, occasion.unit, runner);
    let is_alone = stage.only_if(!is_crowded, |stage| Ok(stage.get(effect, Effect::STACKS).is_not(0)))?;
    let run = |stage: &mut S| Ok(run_hook(stage, effect, runner.entry, occasion)?.select(Effect::NONE.into(), effect));
    stage.either(is_alone, run, |stage| run_one_of(stage, others, is_crowded, occasion))
}

/// The record of an effect on a unit if it is there, and else perhaps that on its team or on the battle.
fn likely_record<S: BattleStage>(stage: &S, unit: Val<S, Unit>, runner: &Runner) -> Val<S, Effect> {
    let first = Effect::at(runner.start as usize, runner.effect);
    let on = |holder: Val<S, Unit>| ((holder.cast::<u64>() & u64::from(u32::MAX)) + first.word()).cast::<Effect>();
    let or_else = |own: Val<S, Effect>, other| stage.get(own, Effect::STACKS).is_not(0).select(own, other);
    match (runner.is_shared, stage.shape().teams_carry_effects) {
        (false, _) => on(unit),
        (true, false) => or_else(on(unit), first.into()),
        (true, true) => {
            or_else(on(unit), or_else(on(stage.get(stage.get(unit, Unit::TEAM), Team::HOLDER)), first.into()))
        }
    }
}

/// Runs an effect's hook, which is `entry`. Gives whether those of others may follow.
#[inline(always)]
fn run_hook<S: BattleStage>(
    stage: &mut S,
    effect: Val<S, Effect>,
    entry: EntryId,
    occasion: Occasion<S>,
) -> Flow<Val<S, bool>> {
    stage.setting(slot::ActingUnit, occasion.unit, |stage| {
        stage.setting(slot::ActingEffect, effect, |stage| run_entry(stage, effect, entry, occasion))
    })
}

#[inline]
fn run_entry<S: BattleStage>(
    stage: &mut S,
    effect: Val<S, Effect>,
    entry: EntryId,
    Occasion { unit, hook, subject, other }: Occasion<S>,
) -> Flow<Val<S, bool>> {
    let args = [effect.cast(), unit.cast(), subject];
    let units = if hook == EffectHook::DamageTaken { [other, unit] } else { [unit, other] };
    if hook == EffectHook::RoundEnd {
        // A script that has asked for this pays for it.
        let is_own_action = !stage.is_nested();
        stage.when(is_own_action, begin_action)?;
        let round = stage.read(slot::Round);
        stage.set(effect, Effect::TICKED_IN, round);
    }
    blaming(stage, entry, units, |stage| {
        let result: Val<S, u64> = stage.call_entry(entry, args)?;
        let origin = match hook {
            EffectHook::DamageDealt => Origin::DamageDealt,
            EffectHook::DamageTaken => Origin::DamageTaken,
            EffectHook::CanAct | EffectHook::CanUse => return Ok(result.is_not(0)),
            EffectHook::Hit | EffectHook::Struck | EffectHook::Faint => return Ok(true.into()),
            _ => return Ok(stage.is_on_field(unit)),
        };
        let (hit, amount) = (subject.cast::<Hit>(), checked_amount(stage, origin, result.cast())?);
        if let Some(live) = stage.logged() {
            live.note_adjustment(effect.now(), entry, live.get(hit.now(), Hit::AMOUNT), amount.now());
        }
        stage.set(hit, Hit::AMOUNT, amount);
        Ok(true.into())
    })
}

/// Runs a hook that takes only the unit, for each of its effects.
#[inline]
pub(super) fn trigger<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>, hook: EffectHook) -> Flow<()> {
    each_effect(stage, unit, hook, 0.into(), Unit::NONE.into()).map(drop)
}

/// The same, with a budget of its own, if the unit is on the field.
#[inline]
pub(super) fn trigger_on_field<S: BattleStage>(stage: &mut S, unit: Val<S, Unit>, hook: EffectHook) -> Flow<()> {
    begin_action(stage)?;
    let is_there = stage.is_on_field(unit);
    stage.when(is_there, |stage| trigger(stage, unit, hook))
}

impl LiveBattle {
    /// Gives whether the hooks of others may follow.
    pub(super) fn run_hook(
        &mut self,
        unit: Unit,
        effect: Effect,
        hook: EffectHook,
        subject: u64,
        other: Unit,
    ) -> Flow<bool> {
        let Some(entry) = self.effect_rules(effect).hook(hook) else { return Ok(true) };
        let occasion = Occasion { unit: unit.into(), hook, subject: subject.into(), other: other.into() };
        run_hook(self, effect.into(), entry, occasion).map(Val::now)
    }

    #[inline(always)]
    fn first_own_with(&self, unit: Unit, hook: EffectHook) -> Option<Effect> {
        self.effects_on(unit).find(|&effect| self.hooks_of(effect) & hook.bit() != 0)
    }

    fn run_due(&mut self, unit: Unit, hook: EffectHook, subject: u64, other: Unit) -> Flow<Effect> {
        if self.get(unit, Unit::CROWDED_HOOKS).cast_unsigned() & hook.bit() == 0
            && let Some(only) = self.first_own_with(unit, hook)
        {
            return Ok(if self.run_hook(unit, only, hook, subject, other)? { Effect::NONE } else { only });
        }
        let (first, mut stopper) = (self.game.due.len(), Effect::NONE);
        self.gather(unit, hook.bit());
        for place in first..self.game.due.len() {
            let effect = self.game.due[place];
            if self.get(effect, Effect::STACKS) > 0 && !self.run_hook(unit, effect, hook, subject, other)? {
                stopper = effect;
                break;
            }
        }
        self.game.due.truncate(first);
        Ok(stopper)
    }

    #[cold]
    fn note_adjustment(&mut self, effect: Effect, entry: EntryId, before: f64, after: f64) {
        if before != after && self.game.details.is_some() {
            let (site, effect) = (self.game.rules.program.site(entry), self.effect_name(effect));
            self.game.note(site, Detail::Adjustment { effect, before, after });
        }
    }
}
