//! Adding and removing effects, running their hooks, and counting them down.

use super::event::Event;
use super::live::{Actor, LiveBattle};
use crate::battle::rules::effects::EffectRules;
use crate::battle::rules::handles::{EFFECTS, Effect, Key, Record, Unit};
use crate::battle::rules::hooks::EffectHook;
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

    /// Has `run` call a hook of each effect that a unit has now and still has when its turn comes,
    /// until `run` gives false.
    #[inline(always)]
    pub(crate) fn each_effect(
        &mut self,
        unit: Unit,
        hook: EffectHook,
        run: impl Copy + Fn(&mut Self, Effect, EntryId) -> Flow<bool>,
    ) -> Flow<()> {
        if !self.has_hook(unit, hook) {
            return Ok(());
        }
        if self.get(unit, Unit::CROWDED_HOOKS).cast_unsigned() & hook.bit() != 0 {
            return self.each_of_several(unit, hook, run);
        }
        let mut effect = self.get(unit, Unit::FIRST_EFFECT);
        while self.hooks_of(effect) & hook.bit() == 0 {
            effect = self.get(effect, Effect::NEXT);
        }
        self.run_hook(unit, effect, hook, run).map(drop)
    }

    #[inline(never)]
    fn each_of_several(
        &mut self,
        unit: Unit,
        hook: EffectHook,
        run: impl Copy + Fn(&mut Self, Effect, EntryId) -> Flow<bool>,
    ) -> Flow<()> {
        let first = self.game.due.len();
        self.gather(unit, hook);
        if self.has_hook(Unit::NONE, hook) {
            self.gather(Unit::NONE, hook);
            let priority = |effect: &Effect| self.game.rules.effects[effect.index()].1.priority;
            self.game.due[first..].sort_by(|a, b| priority(b).total_cmp(&priority(a)));
        }
        for place in first..self.game.due.len() {
            let effect = self.game.due[place];
            if self.get(effect, Effect::STACKS) > 0 && !self.run_hook(unit, effect, hook, run)? {
                break;
            }
        }
        self.game.due.truncate(first);
        Ok(())
    }

    /// Puts a holder's effects that have a hook on top of those that are due.
    #[inline]
    fn gather(&mut self, holder: Unit, hook: EffectHook) {
        let mut effect = self.get(holder, Unit::FIRST_EFFECT);
        while effect != Effect::NONE {
            if self.hooks_of(effect) & hook.bit() != 0 {
                self.game.due.push(effect);
            }
            effect = self.get(effect, Effect::NEXT);
        }
    }

    #[inline(always)]
    pub(crate) fn run_hook(
        &mut self,
        unit: Unit,
        effect: Effect,
        hook: EffectHook,
        run: impl Fn(&mut Self, Effect, EntryId) -> Flow<bool>,
    ) -> Flow<bool> {
        let Some(entry) = self.effect_rules(effect).hook(hook) else { return Ok(true) };
        let outer = std::mem::replace(&mut self.game.actor, Actor { unit, effect });
        let goes_on = run(self, effect, entry)?;
        self.game.actor = outer;
        Ok(goes_on)
    }

    #[inline(always)]
    fn hooks_of(&self, effect: Effect) -> u64 {
        self.get(effect, Effect::HOOKS).cast_unsigned()
    }

    /// Runs a hook that takes only the unit, for each of its effects.
    pub(crate) fn trigger(&mut self, unit: Unit, hook: EffectHook) -> Flow<()> {
        self.each_effect(unit, hook, |live, effect, entry| {
            live.call_for::<()>(entry, [unit, Unit::NONE], [effect.word(), unit.word(), 0])?;
            Ok(live.is_on_field(unit))
        })
    }

    /// The same, with a budget of its own, if the unit is on the field.
    pub(crate) fn trigger_on_field(&mut self, unit: Unit, hook: EffectHook) -> Flow<()> {
        self.begin_action();
        if self.is_on_field(unit) { self.trigger(unit, hook) } else { Ok(()) }
    }

    pub(crate) fn trigger_for_all(&mut self, hook: EffectHook) -> Flow<()> {
        (0..self.unit_count()).try_for_each(|index| self.trigger_on_field(self.unit(index), hook))
    }

    #[inline]
    fn call_hook(&mut self, unit: Unit, effect: Effect, entry: EntryId) -> Flow<()> {
        let args = [effect.word(), unit.word(), 0];
        self.acting(Actor { unit, effect }, |live| live.call_for(entry, [unit, Unit::NONE], args))
    }

    /// Runs a hook of one effect: for its unit or, if it is the battle's, for each on the field.
    fn notify(&mut self, effect: Effect, entry: EntryId) -> Flow<()> {
        let holder = self.get(effect, Effect::HOLDER);
        self.nested(|live| {
            if holder != Unit::NONE {
                return live.call_hook(holder, effect, entry);
            }
            for index in 0..live.unit_count() {
                if live.is_on_field(live.unit(index)) {
                    live.call_hook(live.unit(index), effect, entry)?;
                }
            }
            Ok(())
        })
    }

    /// `add_effect` with a duration from a script.
    #[inline]
    pub(crate) fn add_effect_for(&mut self, holder: Unit, key: Key<EFFECTS>, rounds: f64) -> Flow<()> {
        let whole = rounds as i64;
        if whole < 0 || whole as f64 != rounds {
            let message = format!("an effect cannot last {rounds} rounds");
            return Err(self.runtime.fail_with(message, "give a whole number, 0 or more: round it with `floor`"));
        }
        self.add_effect(holder, key, whole, 1)
    }

    pub(crate) fn add_effect(&mut self, holder: Unit, key: Key<EFFECTS>, rounds: i64, stacks: i64) -> Flow<()> {
        if rounds == 0 || (holder != Unit::NONE && !self.is_alive(holder)) {
            return Ok(());
        }
        let effect = self.effect(holder, key);
        if self.get(effect, Effect::HOOKS) == Effect::UNREACHED {
            return Err(self.runtime.fail_with("the battle has no room for this effect", "write its name out in full"));
        }
        let (had, had_rounds) = (self.get(effect, Effect::STACKS), self.get(effect, Effect::ROUNDS_LEFT));
        let rounds = if had == 0 { rounds } else { rounds.max(had_rounds) };
        let was_timed = had > 0 && had_rounds != Effect::FOREVER;
        self.game.clock.timed_effects += i64::from(rounds != Effect::FOREVER) - i64::from(was_timed);
        let rules = self.effect_rules(effect);
        let (stacks, on_added, adjusts_stats) =
            ((had + stacks).min(rules.max_stacks), rules.hook(EffectHook::Added), rules.adjusts_stats());
        self.set(effect, Effect::SOURCE, self.responsible(holder));
        self.set(effect, Effect::STACKS, stacks);
        self.set(effect, Effect::ROUNDS_LEFT, rounds);
        if had == 0 {
            self.attach(holder, effect);
        }
        self.log(|live| Event::Effect {
            target: live.name_if_any(holder),
            effect: live.effect_name(effect),
            stacks: stacks.cast_unsigned(),
            rounds: (rounds != Effect::FOREVER).then_some(rounds.cast_unsigned()),
        });
        if adjusts_stats {
            self.refresh_stats(holder, effect)?;
        }
        on_added.map_or(Ok(()), |entry| self.notify(effect, entry))
    }

    /// Links an effect in after those of the same or a higher priority.
    #[inline]
    fn attach(&mut self, holder: Unit, effect: Effect) {
        let rules = &self.game.rules.effects[effect.index()].1;
        for (index, &start) in rules.numbers.iter().enumerate() {
            Effect::number(index).set(&mut self.runtime.memory, effect, start);
        }
        let (priority, hook_set) = (rules.priority, rules.hook_set);
        let before = self.effects_on(holder).take_while(|&other| self.effect_rules(other).priority >= priority).last();
        let next = self.link_after(holder, before, effect);
        self.set(effect, Effect::NEXT, next);
        self.set(effect, Effect::IS_PRESENT, true);
        self.refresh_hooks(holder);
        if self.game.ticking_unit != Unit::NONE && hook_set & EffectHook::RoundEnd.bit() != 0 {
            self.tick_late(holder, effect);
        }
    }

    /// Makes `next` follow `before`, or come first, and gives the effect that did until now.
    #[inline]
    fn link_after(&mut self, holder: Unit, before: Option<Effect>, next: Effect) -> Effect {
        let link =
            before.map_or(holder.start() + Unit::FIRST_EFFECT.offset, |before| before.start() + Effect::NEXT.offset);
        Effect::from_word(std::mem::replace(&mut self.runtime.memory[link], next.word()))
    }

    #[inline]
    fn refresh_hooks(&mut self, holder: Unit) {
        self.refresh_own_hooks(holder);
        if holder == Unit::NONE {
            (0..self.unit_count()).for_each(|index| self.refresh_own_hooks(self.unit(index)));
        }
    }

    #[inline(always)]
    fn refresh_own_hooks(&mut self, holder: Unit) {
        let shared = if holder == Unit::NONE { 0 } else { self.hooks(Unit::NONE) };
        let own = self.effects_on(holder).map(|effect| self.hooks_of(effect));
        let (hooks, crowded) = own.fold((shared, shared), |(hooks, crowded), own| (hooks | own, crowded | hooks & own));
        self.set(holder, Unit::HOOKS, hooks.cast_signed());
        self.set(holder, Unit::CROWDED_HOOKS, crowded.cast_signed());
    }

    pub(crate) fn remove_effect(&mut self, effect: Effect) -> Flow<()> {
        if self.get(effect, Effect::STACKS) == 0 {
            return Ok(());
        }
        let holder = self.get(effect, Effect::HOLDER);
        self.game.clock.timed_effects -= i64::from(self.get(effect, Effect::ROUNDS_LEFT) != Effect::FOREVER);
        self.set(effect, Effect::STACKS, 0);
        self.set(effect, Effect::ROUNDS_LEFT, 0);
        let before = self.effects_on(holder).take_while(|&other| other != effect).last();
        self.link_after(holder, before, self.get(effect, Effect::NEXT));
        self.set(effect, Effect::IS_PRESENT, false);
        self.refresh_hooks(holder);
        self.log(|live| Event::EffectEnd { target: live.name_if_any(holder), effect: live.effect_name(effect) });
        if self.effect_rules(effect).adjusts_stats() {
            self.refresh_stats(holder, effect)?;
        }
        self.effect_rules(effect).hook(EffectHook::Removed).map_or(Ok(()), |entry| self.notify(effect, entry))
    }

    /// `this.stacks = …`, up to the effect's limit. At 0 the effect is removed.
    pub(crate) fn assign_stacks(&mut self, effect: Effect, stacks: f64) -> Flow<()> {
        if stacks.fract() != 0.0 {
            return Err(self
                .runtime
                .fail_with(format!("an effect cannot have {stacks} stacks"), "round it with `floor`"));
        }
        if stacks <= 0.0 || self.get(effect, Effect::STACKS) == 0 {
            return self.remove_effect(effect);
        }
        self.set(effect, Effect::STACKS, (stacks as i64).min(self.effect_rules(effect).max_stacks));
        self.refresh_stats(self.get(effect, Effect::HOLDER), effect)
    }
}
