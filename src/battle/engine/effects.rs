//! Finds the effects on a unit, its team and the battle, and runs the hooks that are no part of a turn's course.

use super::live::{Actor, LiveBattle};
use super::staging::BattleStage;
use crate::battle::rules::effects::EffectRules;
use crate::battle::rules::handles::{EFFECTS, Effect, Key, Record, Team, Unit};
use crate::battle::rules::hooks::{EffectHook, own_hook_bit};
use crate::script::{EntryId, Flow, Word};

impl LiveBattle {
    /// The place for an effect on a unit, or on the battle.
    #[inline]
    pub(crate) fn effect(&self, holder: Unit, key: Key<EFFECTS>) -> Effect {
        self.game.prepared.in_play.effect(holder, key)
    }

    #[inline]
    pub(crate) fn effect_rules(&self, effect: Effect) -> &EffectRules {
        &self.game.rules.effects[effect.index()].1
    }

    #[inline]
    pub(crate) fn hooks(&self, holder: Unit) -> u64 {
        self.get(holder, Unit::HOOKS).cast_unsigned()
    }

    #[inline]
    pub(crate) fn has_hook(&self, holder: Unit, hook: EffectHook) -> bool {
        self.hooks(holder) & hook.bit() != 0
    }

    /// The effects on a unit, or on the battle, in the order in which they run.
    #[inline]
    pub(crate) fn effects_on(&self, holder: Unit) -> impl Iterator<Item = Effect> {
        let some = |effect| Some(effect).filter(|&effect| effect != Effect::NONE);
        std::iter::successors(some(self.get(holder, Unit::FIRST_EFFECT)), move |&effect| {
            some(self.get(effect, Effect::NEXT))
        })
    }

    /// Those whose effects run for a unit, in order: itself, its team and the battle.
    #[inline]
    pub(crate) fn holders_for(&self, unit: Unit) -> impl Iterator<Item = Unit> + use<> {
        let team = self.get(self.get(unit, Unit::TEAM), Team::HOLDER);
        [unit].into_iter().chain((team != Unit::NONE).then_some(team)).chain([Unit::NONE])
    }

    /// Puts on top of those that are due the effects that run for a unit and have one of some `hooks`,
    /// in the order in which they run.
    #[inline]
    pub(super) fn gather(&mut self, unit: Unit, hooks: u64) {
        let (first, mut is_shared) = (self.game.due.len(), false);
        for holder in self.holders_for(unit) {
            let mut effect =
                if self.hooks(holder) & hooks == 0 { Effect::NONE } else { self.get(holder, Unit::FIRST_EFFECT) };
            while effect != Effect::NONE {
                if self.hooks_of(effect) & hooks != 0 {
                    self.game.due.push(effect);
                    is_shared |= holder != unit;
                }
                effect = self.get(effect, Effect::NEXT);
            }
        }
        if is_shared && self.game.due.len() > first + 1 {
            let priority = |effect: &Effect| self.game.rules.effects[effect.index()].1.priority;
            self.game.due[first..].sort_by(|a, b| priority(b).total_cmp(&priority(a)));
        }
    }

    /// Runs a hook of the packs' own, for each of a unit's effects that has it.
    pub(crate) fn emit(&mut self, unit: Unit, call: i64, hook: usize) -> Flow<()> {
        let first = self.game.due.len();
        self.gather(unit, own_hook_bit(hook));
        for place in first..self.game.due.len() {
            let effect = self.game.due[place];
            let Some(entry) = self.own_entry(call, effect.index()) else { continue };
            if self.get(effect, Effect::STACKS) > 0 {
                let run = |live: &mut Self| live.call_own(call, entry, effect.word(), unit.word());
                let done = self.acting(Actor { unit, effect }, run);
                done.map_err(|_| self.failed_in(entry, [unit, Unit::NONE]))?;
            }
        }
        self.game.due.truncate(first);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn hooks_of(&self, effect: Effect) -> u64 {
        self.get(effect, Effect::HOOKS).cast_unsigned()
    }

    #[inline]
    fn call_hook(&mut self, unit: Unit, effect: Effect, entry: EntryId) -> Flow<()> {
        let args = [effect.word(), unit.word(), 0];
        self.acting(Actor { unit, effect }, |live| live.call_for(entry, [unit, Unit::NONE], args))
    }

    /// Runs a hook of one effect: for its unit or, if it is a team's or the battle's, for each of those on the field.
    pub(super) fn notify(&mut self, effect: Effect, entry: EntryId) -> Flow<()> {
        let holder = self.get(effect, Effect::HOLDER);
        self.nested(|live| {
            if !live.is_group(holder) {
                return live.call_hook(holder, effect, entry);
            }
            live.each_unit(|live, unit| {
                let unit = unit.now();
                let is_due = live.is_on_field(unit) && live.members(holder).contains(&live.place(unit));
                if is_due { live.call_hook(unit, effect, entry) } else { Ok(()) }
            })
        })
    }
}
