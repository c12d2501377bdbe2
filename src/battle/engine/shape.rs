//! What the turn loop is specialised on: which hooks and rules are in play, and never a number that a designer varies.

use super::live::Reusable;
use super::prepared::{PreparedBattle, Side};
use super::state::reads;
use crate::battle::rules::handles::{Effect, Unit};
use crate::battle::rules::hooks::{EFFECT_HOOKS, EffectHook, Formula};
use crate::script::{EntryId, Footprint, Word};

/// A line-up with more units than this is not told apart from others of its effects.
const MOST_MEMBERS: usize = 12;

/// With more than this, it is quicker to go through the effects that a unit has than through those that it may.
const MOST_TIMED: usize = 3;

/// An effect in play that has some hook.
#[derive(Clone, Copy, Hash)]
pub(super) struct Runner {
    /// Its place in the rules, and where its record starts in its holder's.
    pub effect: usize,
    pub start: u64,
    pub entry: EntryId,
    /// Whether a team or the battle is likely to carry it.
    pub is_shared: bool,
}

/// One of a few units that are all that the battle will ever have.
#[derive(Hash)]
pub(super) struct Member {
    word: u64,
    /// The effects that can run for it, and the set of their hooks.
    effects: Vec<usize>,
    hook_set: u64,
}

impl Member {
    pub fn unit(&self) -> Unit {
        Unit::from_word(self.word)
    }

    fn all(prepared: &PreparedBattle) -> Vec<Self> {
        let is_fixed = prepared.summon_kinds.is_empty() && prepared.campaign.is_none();
        if !is_fixed || prepared.units.len() > MOST_MEMBERS {
            return Vec::new();
        }
        let places = prepared.sides.iter().flat_map(|side| side.units.clone().map(move |place| (side, place)));
        let member = |(side, place): (&Side, usize)| {
            let starting = prepared.specs[place].1.effects.iter().chain(&side.spec.effects).chain(&prepared.effects);
            let effects =
                Vec::from_iter(starting.map(|own| own.effect.0).chain(prepared.in_play.added.iter().copied()));
            let hook_set = effects.iter().fold(0, |all, &effect| all | prepared.rules.effects[effect].1.hook_set);
            Self { word: prepared.units[place].word(), effects, hook_set }
        };
        places.map(member).collect()
    }
}

#[derive(Hash)]
pub(crate) struct Shape {
    /// By hook.
    runners: [Vec<Runner>; EFFECT_HOOKS.len()],
    /// In listed order. Empty if there are many, or others may come.
    pub(super) members: Vec<Member>,
    /// Where the records start of the effects that may have a duration, if those are few.
    pub(super) timed: Option<Vec<u64>>,
    /// The set of the hooks that any effect in play has.
    hook_set: u64,
    /// For each stat, whether any effect in play adjusts it.
    pub adjusts: Vec<bool>,
    /// Whether a pack has replaced each of these formulas.
    pub asks_next_actor: bool,
    pub asks_round_end: bool,
    pub asks_use_move: bool,
    /// The scaled HP in a whole point.
    pub hp_scale: i64,
    /// Where a unit's record has its stats, and their bases.
    pub stats: usize,
    pub base_stats: usize,
    pub can_summon: bool,
    pub teams_carry_effects: bool,
    /// Whether a change to a stat makes stale a kept order, and a kept move or target.
    pub order_reads_stats: bool,
    pub choices_read_stats: bool,
    /// After a change to either of these, the battle must `forget_specialised`.
    pub has_ledger: bool,
    /// Whether it keeps a log or a breakdown. The turn loop tests only this where both have something to note.
    pub is_observed: bool,
}

impl Shape {
    pub fn new(prepared: &PreparedBattle, reusable: Reusable, keeps_log: bool) -> Self {
        let (rules, in_play) = (&prepared.rules, &prepared.in_play);
        let reads_stats = |kept: Option<Footprint>| kept.is_some_and(|footprint| footprint.overlaps(reads::STATS));
        Self {
            runners: std::array::from_fn(|hook| runners(prepared, hook)),
            members: Member::all(prepared),
            timed: timed(prepared),
            hook_set: in_play.hook_set,
            adjusts: in_play.adjusts.clone(),
            asks_next_actor: rules.is_defined(Formula::NextActor),
            asks_round_end: rules.is_defined(Formula::RoundEnd),
            asks_use_move: rules.is_defined(Formula::UseMove),
            hp_scale: rules.data.hp_scale as i64,
            stats: prepared.layout.stats,
            base_stats: prepared.layout.base_stats,
            can_summon: !prepared.summon_kinds.is_empty(),
            teams_carry_effects: prepared.groups.len() > 1,
            order_reads_stats: reads_stats(reusable.order),
            choices_read_stats: reads_stats(reusable.moves) || reads_stats(reusable.targets),
            has_ledger: false,
            is_observed: keeps_log,
        }
    }

    /// Those of some hooks that are in play.
    #[inline(always)]
    pub fn among(&self, hooks: u64) -> u64 {
        self.hook_set & hooks
    }

    #[inline(always)]
    pub fn has_hook(&self, hook: EffectHook) -> bool {
        self.among(hook.bit()) != 0
    }

    fn member(&self, unit: Option<Unit>) -> Option<&Member> {
        self.members.iter().find(|member| Some(member.unit()) == unit)
    }

    /// Those of some hooks that can run for a unit, or for any.
    pub(super) fn among_those_of(&self, unit: Option<Unit>, hooks: u64) -> u64 {
        self.member(unit).map_or(self.hook_set, |member| member.hook_set) & hooks
    }

    /// The effects that can run a hook for a unit, or for any.
    pub(super) fn runners(&self, unit: Option<Unit>, hook: EffectHook) -> Vec<Runner> {
        let can_run = |runner: &&Runner| self.member(unit).is_none_or(|member| member.effects.contains(&runner.effect));
        self.runners[hook as usize].iter().filter(can_run).copied().collect()
    }
}

fn runners(prepared: &PreparedBattle, hook: usize) -> Vec<Runner> {
    let in_play = &prepared.in_play;
    let runner = |effect: usize| {
        let entry = prepared.rules.effects[effect].1.hooks[hook]?;
        let is_shared = (in_play.shares_effects && in_play.added.contains(&effect))
            || prepared.shared_effects().any(|own| own.effect.0 == effect);
        Some(Runner { effect, start: in_play.effect_starts[effect], entry, is_shared })
    };
    in_play.effects.iter().filter_map(|key| runner(key.0)).collect()
}

fn timed(prepared: &PreparedBattle) -> Option<Vec<u64>> {
    let summons = prepared.summon_kinds.iter().flat_map(|kind| &kind.spec);
    let of_units = prepared.specs.iter().map(|(_, spec)| spec).chain(summons).flat_map(|spec| &spec.effects);
    let starting = of_units.chain(prepared.shared_effects());
    let mut timed = prepared.in_play.added.clone();
    timed.extend(starting.filter(|own| own.rounds != Effect::FOREVER).map(|own| own.effect.0));
    (timed.len() <= MOST_TIMED)
        .then(|| timed.into_iter().map(|effect| prepared.in_play.effect_starts[effect]).collect())
}
