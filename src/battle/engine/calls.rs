//! Calls into scripts, and checks on the numbers that come back.

use super::live::{Actor, LiveBattle};
use super::staging::{BattleStage, slot};
use super::state::Phase;
use crate::battle::rules::handles::Unit;
use crate::battle::rules::hooks::Formula;
use crate::script::{EntryId, Flow, Stop, Val, Word, plain};

/// Puts any failure of `body` down to a hook and its units.
#[inline(always)]
pub(super) fn blaming<S: BattleStage, T>(
    stage: &mut S,
    entry: EntryId,
    [first, second]: [Val<S, Unit>; 2],
    body: impl FnOnce(&mut S) -> Flow<T>,
) -> Flow<T> {
    let entry = u64::from(entry.0);
    stage.on_failure(body, |stage| {
        let _still_failed = plain!(stage, |live: LiveBattle, entry: u64, first: Unit, second: Unit| -> Stop {
            live.failed_in(EntryId(entry as u32), [first, second])
        });
    })
}

/// Starts a new budget for scripts. None may be running.
#[inline(always)]
pub(super) fn begin_action<S: BattleStage>(stage: &mut S) -> Flow<()> {
    stage.refill();
    let is_due = stage.read(slot::HasManyLists);
    stage.if_ever(is_due, |stage| plain!(stage, |live: LiveBattle| -> () { live.reclaim_lists() }))
}

/// Where a number came from, for an error to say.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Damage,
    DamageDealt,
    DamageTaken,
    Hurt,
    Heal,
    Stat,
    EffectNumber,
}

impl Origin {
    const WORDS: [&str; 7] = [
        "`damage` returned",
        "`damage_dealt` returned",
        "`damage_taken` returned",
        "`hurt` was given",
        "`heal` was given",
        "a stat",
        "an effect's number",
    ];
}

/// Checks an amount of HP that a script passed or returned.
#[inline(always)]
pub(super) fn checked_amount<S: BattleStage>(stage: &mut S, origin: Origin, amount: Val<S, f64>) -> Flow<Val<S, f64>> {
    let origin = origin as usize;
    let odd = |stage: &mut S| {
        stage.seldom();
        plain!(stage, |live: LiveBattle, origin: usize, amount: f64| -> Flow<f64> {
            live.amount(Origin::WORDS[origin], amount)
        })
    };
    stage.either(amount.is_plain_amount(), |_| Ok(amount), odd)
}

/// Checks a number that a script stores.
#[inline(always)]
pub(crate) fn check_finite<S: BattleStage>(stage: &mut S, origin: Origin, value: Val<S, f64>) -> Flow<()> {
    let origin = origin as usize;
    stage.if_ever(!value.is_finite(), |stage| {
        plain!(stage, |live: LiveBattle, origin: usize, value: f64| -> Stop {
            live.not_finite(Origin::WORDS[origin], value)
        })
    })
}

/// Refuses a `hurt` or a `heal` during set-up, as each needs every unit's HP to be settled.
#[inline(always)]
pub(super) fn check_after_setup<S: BattleStage>(stage: &mut S, is_heal: bool) -> Flow<()> {
    let is_early = stage.read(slot::CurrentPhase).is(Phase::Setup)
        | (stage.read(slot::Summoning).is_not(Unit::NONE) & stage.shape().can_summon);
    stage.if_ever(is_early, |stage| {
        plain!(stage, |live: LiveBattle, is_heal: bool| -> Stop {
            live.too_early(if is_heal { "heal" } else { "hurt" })
        })
    })
}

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

    #[inline(always)]
    pub(crate) fn begin_action(&mut self) {
        let _cannot_fail = begin_action(self);
    }

    /// Starts a new budget, unless a script has asked for what follows, and so pays for it.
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

    /// Checks an amount of HP, and turns -0 into 0.
    pub(crate) fn amount(&mut self, what: &str, amount: f64) -> Flow<f64> {
        if amount >= 0.0 && amount.is_finite() {
            return Ok(amount.abs());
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
