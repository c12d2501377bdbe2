//! Adds effects to their holders, and removes them.

use super::event::Event;
use super::live::LiveBattle;
use crate::battle::rules::handles::{EFFECTS, Effect, Key, List, Record, Team, Unit};
use crate::battle::rules::hooks::{COUNTS_TURNS, EffectHook, FROM_THE_FOE, FROM_THE_START};
use crate::script::{Flow, Word};

impl LiveBattle {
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
        let can_bear = self.get(holder, Unit::SCALED_HP) > 0 || self.is_group(holder) || self.is_being_set_up(holder);
        if rounds == 0 || !can_bear {
            return Ok(());
        }
        let (mut effect, source) = (self.effect(holder, key), self.responsible(holder));
        if self.get(effect, Effect::HOOKS) == Effect::UNREACHED {
            return Err(self.runtime.fail_with("the battle has no room for this effect", "write its name out in full"));
        }
        if self.effect_rules(effect).is_per_source {
            effect = self.copy_for(effect, source)?;
        }
        let (had, had_rounds) = (self.get(effect, Effect::STACKS), self.get(effect, Effect::ROUNDS_LEFT));
        if rounds >= had_rounds {
            self.set(effect, Effect::LANDED_IN, self.game.clock.turns);
        }
        let rounds = if had == 0 { rounds } else { rounds.max(had_rounds) };
        let was_timed = had > 0 && had_rounds != Effect::FOREVER;
        self.game.clock.timed_effects += i64::from(rounds != Effect::FOREVER) - i64::from(was_timed);
        let rules = self.effect_rules(effect);
        let (stacks, on_added, adjusts_stats) =
            ((had + stacks).min(rules.max_stacks), rules.hook(EffectHook::Added), rules.adjusts_stats());
        self.set(effect, Effect::SOURCE, source);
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
            in_turns: rounds != Effect::FOREVER && live.hooks_of(effect) & COUNTS_TURNS != 0,
            team: live.team_name_if_any(holder),
            source: live.source_of_copy(effect),
        });
        if adjusts_stats {
            self.refresh_stats(holder, effect)?;
        }
        on_added.map_or(Ok(()), |entry| self.notify(effect, entry))
    }

    /// The records for one effect on one holder, from the first.
    pub(crate) fn copies(&self, first: Effect) -> impl Iterator<Item = Effect> {
        std::iter::successors(Some(first), |&copy| {
            Some(self.get(copy, Effect::COPY)).filter(|&next| next != Effect::NONE)
        })
    }

    /// The source's own copy, or else a free record.
    #[inline(never)]
    fn copy_for(&mut self, first: Effect, source: Unit) -> Flow<Effect> {
        let is_free = |copy: &Effect| self.get(*copy, Effect::STACKS) == 0;
        let own = self.copies(first).find(|copy| !is_free(copy) && self.get(*copy, Effect::SOURCE) == source);
        if let Some(copy) = own.or_else(|| self.copies(first).find(is_free)) {
            return Ok(copy);
        }
        let copy = Effect::at(self.allocate(Effect::WORDS + self.effect_rules(first).numbers.len())?, first.index());
        let (holder, last) = (self.get(first, Effect::HOLDER), self.copies(first).last().unwrap_or(first));
        self.game.prepared.write_effect(&mut self.runtime.memory, copy, holder);
        self.set(last, Effect::COPY, copy);
        Ok(copy)
    }

    /// Who added it, if each who does has a copy.
    pub(crate) fn source_of_copy(&self, effect: Effect) -> Option<String> {
        self.name_if_any(self.get(effect, Effect::SOURCE)).filter(|_| self.effect_rules(effect).is_per_source)
    }

    #[inline]
    fn note_presence(&mut self, holder: Unit, effect: Effect) {
        let first = self.effect(holder, Key(effect.index()));
        let is_present = self.copies(first).any(|copy| self.get(copy, Effect::STACKS) > 0);
        self.set(first, Effect::IS_PRESENT, is_present);
    }

    /// Of all its copies.
    pub(crate) fn stacks(&self, holder: Unit, key: Key<EFFECTS>) -> i64 {
        self.copies(self.effect(holder, key)).map(|copy| self.get(copy, Effect::STACKS)).sum()
    }

    pub(crate) fn remove_every_copy(&mut self, holder: Unit, key: Key<EFFECTS>) -> Flow<()> {
        let mut copy = self.effect(holder, key);
        while copy != Effect::NONE {
            self.remove_effect(copy)?;
            copy = self.get(copy, Effect::COPY);
        }
        Ok(())
    }

    /// The effects that a holder carries now, for a script.
    pub(crate) fn list_effects(&mut self, holder: Unit) -> Flow<List<Effect>> {
        let (mut list, mut effect) =
            (self.reserve_list(self.effects_on(holder).count())?, self.get(holder, Unit::FIRST_EFFECT));
        while effect != Effect::NONE {
            self.push_to(&mut list, effect);
            effect = self.get(effect, Effect::NEXT);
        }
        Ok(list)
    }

    /// Brings a summon under the effects that its team and the battle have.
    pub(super) fn take_on_shared_effects(&mut self, unit: Unit) -> Flow<()> {
        self.refresh_own_hooks(unit);
        for holder in self.holders_for(unit).skip(1) {
            let mut effect = self.get(holder, Unit::FIRST_EFFECT);
            while effect != Effect::NONE {
                self.refresh_stats_of(unit, effect)?;
                effect = self.get(effect, Effect::NEXT);
            }
        }
        Ok(())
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
        self.note_presence(holder, effect);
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
        if self.is_group(holder) {
            self.members(holder).for_each(|place| self.refresh_own_hooks(self.unit(place)));
        }
    }

    #[inline(always)]
    fn refresh_own_hooks(&mut self, holder: Unit) {
        let add = |(hooks, crowded), (own, own_crowded): (u64, u64)| (hooks | own, crowded | own_crowded | hooks & own);
        let of_group = |group| (self.hooks(group), self.get(group, Unit::CROWDED_HOOKS).cast_unsigned());
        let shared = match self.get(self.get(holder, Unit::TEAM), Team::HOLDER) {
            _ if self.is_group(holder) => (0, 0),
            Unit::NONE => of_group(Unit::NONE),
            team => add(of_group(team), of_group(Unit::NONE)),
        };
        let (hooks, crowded) = self.effects_on(holder).map(|effect| (self.hooks_of(effect), 0)).fold(shared, add);
        self.set(holder, Unit::HOOKS, hooks.cast_signed());
        self.set(holder, Unit::CROWDED_HOOKS, crowded.cast_signed());
    }

    pub(crate) fn remove_effect(&mut self, effect: Effect) -> Flow<()> {
        if self.get(effect, Effect::STACKS) == 0 {
            return Ok(());
        }
        self.take_off(effect)?;
        self.effect_rules(effect).hook(EffectHook::Removed).map_or(Ok(()), |entry| self.notify(effect, entry))
    }

    /// Unlinks an effect that is present, with no event and no change to any stat.
    #[inline(always)]
    pub(super) fn detach(&mut self, holder: Unit, effect: Effect) {
        self.set(effect, Effect::HOOKS, (self.hooks_of(effect) & !(FROM_THE_START | FROM_THE_FOE)).cast_signed());
        self.game.clock.timed_effects -= i64::from(self.get(effect, Effect::ROUNDS_LEFT) != Effect::FOREVER);
        self.set(effect, Effect::STACKS, 0);
        self.set(effect, Effect::ROUNDS_LEFT, 0);
        let before = self.effects_on(holder).take_while(|&other| other != effect).last();
        self.link_after(holder, before, self.get(effect, Effect::NEXT));
        self.note_presence(holder, effect);
        self.refresh_hooks(holder);
    }

    /// Removes an effect that is present, without its `on_removed`.
    #[inline(always)]
    pub(super) fn take_off(&mut self, effect: Effect) -> Flow<()> {
        let holder = self.get(effect, Effect::HOLDER);
        self.detach(holder, effect);
        self.log(|live| Event::EffectEnd {
            target: live.name_if_any(holder),
            effect: live.effect_name(effect),
            team: live.team_name_if_any(holder),
            source: live.source_of_copy(effect),
        });
        if self.effect_rules(effect).adjusts_stats() {
            self.refresh_stats(holder, effect)?;
        }
        Ok(())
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
