//! Calls into scripts, and checks on the numbers that come back.

use super::live::{Actor, LiveBattle};
use super::state::Phase;
use crate::battle::rules::handles::Unit;
use crate::battle::rules::hooks::Formula;
use crate::script::{EntryId, Flow, Stop, Word};

impl LiveBattle {
    /// Calls a hook. `units` are those that an error in it should name.
    #[inline(always)]
    pub(crate) fn call_for<T: Word>(&mut self, entry: EntryId, units: [Unit; 2], args: [u64; 3]) -> Flow<T> {
        let [a, b, c] = args;
        self.call(entry, [a, b, c, 0]).map(T::from_word).map_err(|_| self.failed_in(entry, units))
    }

    /// Calls a formula of one unit, with a budget of its own.
    #[inline(always)]
    pub(crate) fn ask<T: Word>(&mut self, formula: Formula, unit: Unit, extra: u64) -> Flow<T> {
        self.begin_action();
        self.call_for(formula.entry(), [unit, Unit::NONE], [unit.word(), extra, 0])
    }

    /// Starts a new budget for scripts. None may be running.
    #[inline(always)]
    pub(crate) fn begin_action(&mut self) {
        self.runtime.refill();
        self.reclaim_lists();
    }

    /// The same, unless a script has asked for what follows, and so pays for it.
    #[inline(always)]
    pub(crate) fn begin_action_unless_nested(&mut self) {
        if !self.runtime.is_nested() {
            self.begin_action();
        }
    }

    /// Runs the scripts in `run` as those of `actor`.
    #[inline(always)]
    pub(crate) fn acting<T>(&mut self, actor: Actor, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.game.actor, actor);
        let result = run(self);
        self.game.actor = outer;
        result
    }

    /// Puts a failure down to a hook and its units, unless one further in has it already.
    #[cold]
    pub(crate) fn failed_in(&mut self, entry: EntryId, units: [Unit; 2]) -> Stop {
        if self.game.involved.is_empty() {
            self.game.involved.extend(units.into_iter().filter(|&unit| unit != Unit::NONE));
            self.game.involved.dedup();
        }
        self.blame(entry)
    }

    /// Checks an amount of HP that a script passed or returned.
    #[inline(always)]
    pub(crate) fn amount(&mut self, what: &str, amount: f64) -> Flow<f64> {
        // As bits, the floats from 0 up to infinity come first.
        if amount.to_bits() < f64::INFINITY.to_bits() { Ok(amount) } else { self.odd_amount(what, amount) }
    }

    #[cold]
    fn odd_amount(&mut self, what: &str, amount: f64) -> Flow<f64> {
        // That is, -0.
        if amount == 0.0 {
            return Ok(0.0);
        }
        let (fault, help) = match amount.is_finite() {
            true => ("cannot be negative", "keep it at 0 or above, as in `max(0.0, amount)`"),
            false => ("must be finite", "look for a division by 0, or the root or logarithm of a negative number"),
        };
        Err(self.runtime.fail_with(format!("{what} {amount}, but an amount {fault}"), help))
    }

    /// Checks a number that a script stores or orders by.
    #[inline(always)]
    pub(crate) fn finite(&mut self, what: &str, value: f64) -> Flow<f64> {
        if value.is_finite() { Ok(value) } else { Err(self.not_finite(what, value)) }
    }

    #[cold]
    fn not_finite(&mut self, what: &str, value: f64) -> Stop {
        self.runtime.fail_with(format!("{what} must be finite, but is {value}"), "look for a division by 0")
    }

    /// Does something for a script that may call more scripts. Such nesting is limited, so hooks
    /// cannot set each other off for ever.
    #[inline(always)]
    pub(crate) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.runtime.enter()?;
        let result = run(self)?;
        self.runtime.leave();
        Ok(result)
    }

    #[inline(always)]
    pub(crate) fn is_setting_up(&self) -> bool {
        self.game.clock.phase == Phase::Setup || self.game.summoning != Unit::NONE
    }

    /// Whether its `setup` is still to finish.
    #[inline(always)]
    pub(crate) fn is_being_set_up(&self, unit: Unit) -> bool {
        (self.game.clock.phase == Phase::Setup && !self.is_veteran(unit)) || self.game.summoning == unit
    }

    /// Refuses something that needs every unit's HP to be settled.
    #[inline(always)]
    pub(crate) fn after_setup(&mut self, what: &str) -> Flow<()> {
        if self.is_setting_up() { Err(self.too_early(what)) } else { Ok(()) }
    }

    #[cold]
    fn too_early(&mut self, what: &str) -> Stop {
        let help = "set `unit.hp` here, give `start_hp` in the scenario, or do it in an effect's `on_enter`";
        self.runtime.fail_with(format!("`{what}` cannot be used during set-up"), help)
    }
}
