//! What effects do as time passes: tick, count down and run out.

use super::live::LiveBattle;
use super::state::{Phase, Status};
use crate::battle::rules::handles::{Effect, Record, Unit};
use crate::battle::rules::hooks::{COUNTS_TURNS, EffectHook};
use crate::script::{EntryId, Flow, Word};

impl LiveBattle {
    /// Runs `on_round_end` for every unit on the field.
    #[inline(always)]
    pub(crate) fn tick_effects(&mut self) -> Flow<()> {
        self.game.ticking_size = self.game.clock.size;
        let mut place = 0;
        while let Some(&unit) = self.game.units.get(place) {
            if self.has_hook(unit, EffectHook::RoundEnd)
                && self.is_on_field(unit)
                && unit.start() < self.game.ticking_size
            {
                self.game.ticking_unit = unit;
                self.each_effect(
                    unit,
                    EffectHook::RoundEnd,
                    #[inline(always)]
                    move |live, effect, entry| live.tick(unit, effect, entry),
                )?;
                // A summon may have moved it.
                place = self.place(unit);
            }
            place += 1;
        }
        if !self.game.late_ticks.is_empty() {
            self.run_late_ticks()?;
        }
        self.game.ticking_unit = Unit::NONE;
        Ok(())
    }

    /// What `round_end` does by default.
    #[inline(never)]
    pub(crate) fn run_on_round_end(&mut self) -> Flow<()> {
        if self.game.clock.phase != Phase::RoundEnd || self.game.ticking_unit != Unit::NONE {
            return Err(self.runtime.fail_with("`round_end` can run only at a round's end", "leave it to the host"));
        }
        self.nested(Self::tick_effects)
    }

    /// Gives whether the unit is still on the field.
    #[inline(always)]
    fn tick(&mut self, unit: Unit, effect: Effect, entry: EntryId) -> Flow<bool> {
        self.begin_action_unless_nested();
        self.set(effect, Effect::TICKED_IN, self.game.clock.round);
        self.call_for::<()>(entry, [unit, Unit::NONE], [effect.word(), unit.word(), 0])?;
        Ok(self.is_on_field(unit))
    }

    /// An effect that lands during the round's end, on a unit that has had its ticks, still ticks
    /// in that round: once, after the rest.
    #[cold]
    pub(crate) fn tick_late(&mut self, holder: Unit, effect: Effect) {
        if self.get(effect, Effect::TICKED_IN) == self.game.clock.round {
            return;
        }
        let last = self.place(self.game.ticking_unit);
        for &unit in self.members(holder).take_while(|&place| place <= last).map(|place| &self.game.units[place]) {
            if unit.start() < self.game.ticking_size && !self.game.late_ticks.contains(&(unit, effect)) {
                self.game.late_ticks.push((unit, effect));
            }
        }
    }

    #[cold]
    fn run_late_ticks(&mut self) -> Flow<()> {
        self.game.ticking_unit = self.unit(self.unit_count() - 1);
        let mut next = 0;
        while let Some(&(unit, effect)) = self.game.late_ticks.get(next) {
            next += 1;
            let has_ticked = self.get(effect, Effect::HOLDER) == unit
                && self.get(effect, Effect::TICKED_IN) == self.game.clock.round;
            if !has_ticked && self.is_on_field(unit) && self.get(effect, Effect::STACKS) > 0 {
                self.run_hook(
                    unit,
                    effect,
                    EffectHook::RoundEnd,
                    #[inline(always)]
                    move |live, effect, entry| live.tick(unit, effect, entry),
                )?;
            }
        }
        self.game.late_ticks.clear();
        Ok(())
    }

    /// Takes a round from each duration in rounds on the field, and then removes what has run out.
    #[inline(always)]
    pub(super) fn count_down(&mut self) -> Flow<()> {
        self.settle_faints()?;
        let (words, run_out) = (&mut self.runtime.memory[..], &mut self.game.due);
        for &unit in &self.game.units {
            if Unit::STATUS.get(words, unit) == Status::FIELD {
                count_down_on(unit, None, words, run_out);
            }
        }
        for &holder in &self.game.prepared.groups {
            count_down_on(holder, None, words, run_out);
        }
        self.remove_run_out()
    }

    /// The same for the durations in turns that a unit's turn counts for.
    pub(super) fn count_down_turn(&mut self, unit: Unit) -> Flow<()> {
        for holder in self.holders_for(unit).skip(usize::from(!self.is_alive(unit))) {
            count_down_on(holder, Some(self.game.clock.turns), &mut self.runtime.memory, &mut self.game.due);
        }
        self.remove_run_out()
    }

    #[inline(always)]
    fn remove_run_out(&mut self) -> Flow<()> {
        for place in 0..self.game.due.len() {
            let effect = self.game.due[place];
            // Another's `on_removed` may have renewed it.
            if self.get(effect, Effect::ROUNDS_LEFT) == 0 {
                self.begin_action();
                self.remove_effect(effect)?;
            }
        }
        self.game.due.clear();
        Ok(())
    }
}

/// Counts the `turn` that has ended, unless the effect landed in it, or with none the round.
#[inline(always)]
fn count_down_on(holder: Unit, turn: Option<i64>, words: &mut [u64], run_out: &mut Vec<Effect>) {
    let mut effect = Unit::FIRST_EFFECT.get(words, holder);
    while effect != Effect::NONE {
        let rounds = Effect::ROUNDS_LEFT.get(words, effect);
        if rounds != Effect::FOREVER
            && (Effect::HOOKS.get(words, effect).cast_unsigned() & COUNTS_TURNS != 0) == turn.is_some()
            && turn != Some(Effect::LANDED_IN.get(words, effect))
        {
            Effect::ROUNDS_LEFT.set(words, effect, rounds - 1);
            if rounds == 1 {
                run_out.push(effect);
            }
        }
        effect = Effect::NEXT.get(words, effect);
    }
}
