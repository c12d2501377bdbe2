//! The functions that the host calls in a battle's scripts.

use super::handles::{Hit, Move, Team, Unit, Units};
use crate::script::{EntryId, Hook, Type, Word};

const UNIT: (&str, Type) = ("unit", Unit::TYPE);
const MOVE: (&str, Type) = ("move", Move::TYPE);
const UNITS: (&str, Type) = ("units", Units::TYPE);
const HIT: (&str, Type) = ("hit", Hit::TYPE);

/// Declares a table of hooks, and an enum whose values index it. Only packs of the format `since`
/// or later see a hook, and a table lists those of earlier formats first.
macro_rules! hooks {
    ($table:ident, $index:ident: $($variant:ident = $name:literal since $since:literal $params:tt -> $returns:expr, $doc:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $index {
            $($variant),*
        }

        impl $index {
            #[allow(dead_code, reason = "only the effects' hooks are passed by number")]
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        pub(crate) const $table: &[Hook] = &[$(Hook { name: $name, params: &$params, returns: $returns, since: $since, doc: $doc }),*];
    };
}

hooks! { FORMULAS, Formula:
    Setup = "setup" since 1 [UNIT] -> Type::Nothing,
        "Derives the unit's combat values, once. Here, setting `hp` or `max_hp` sets both.";
    Initiative = "initiative" since 1 [UNIT] -> Type::Float,
        "Orders the round, highest first. By default, units act in listed order.";
    ChooseMove = "choose_move" since 1 [UNIT] -> Move::TYPE,
        "The move to use. By default, the first usable one.";
    ChooseTarget = "choose_target" since 1 [UNIT, MOVE] -> Unit::TYPE,
        "The unit to use it on. By default, the first of its targets.";
    Damage = "damage" since 1 [("attacker", Unit::TYPE), ("defender", Unit::TYPE), MOVE] -> Type::Float,
        "The amount of a strike, before effects adjust it. 0 is a miss.";
    CanUse = "can_use" since 2 [UNIT, MOVE] -> Type::Bool,
        "Whether the unit may use the move. By default, true.";
    Targets = "targets" since 2 [UNIT, MOVE] -> Units::TYPE,
        "The units that the move may be used on. By default, those of its `target`.";
    UseMove = "use_move" since 2 [("user", Unit::TYPE), ("target", Unit::TYPE), MOVE] -> Type::Nothing,
        "Plays every move. By default, its `on_use` or else a strike.";
    NextActor = "next_actor" since 2 [("waiting", Units::TYPE)] -> Type::Maybe(Unit::KIND),
        "Any unit on the field to act next, or `()` to end the round. By default, the first that is waiting.";
    RoundEnd = "round_end" since 2 [] -> Type::Nothing,
        "The round's end, before durations count down. By default, `on_round_end` in listed order.";
    ChooseReplacement = "choose_replacement" since 2 [("team", Team::TYPE)] -> Unit::TYPE,
        "The one of `team.reserves` to come in. By default, the first.";
    EnterWave = "enter_wave" since 2 [UNITS] -> Type::Nothing,
        "These have come onto the field together. By default, `on_enter` for each in the order given.";
    FaintWave = "faint_wave" since 2 [UNITS] -> Type::Nothing,
        "These have fainted together. By default, `on_faint` for each in the order given.";
    Rest = "rest" since 2 [UNIT] -> Type::Nothing,
        "Between a campaign's fights, for each unit of the party, the fallen too. By default, nothing.";
}

hooks! { EFFECT_HOOKS, EffectHook:
    Added = "on_added" since 1 [UNIT] -> Type::Nothing,
        "The effect has been added, or added again.";
    Enter = "on_enter" since 1 [UNIT] -> Type::Nothing,
        "The unit has come onto the field, also at the start of the battle or of each fight.";
    RoundStart = "on_round_start" since 1 [UNIT] -> Type::Nothing,
        "A round is starting, and its order is not yet set.";
    TurnStart = "on_turn_start" since 1 [UNIT] -> Type::Nothing,
        "The unit's turn is starting.";
    CanAct = "can_act" since 1 [UNIT] -> Type::Bool,
        "Whether the unit may act. The first `false` stops the turn.";
    DamageDealt = "damage_dealt" since 1 [UNIT, HIT] -> Type::Float,
        "The new amount of the unit's strike.";
    DamageTaken = "damage_taken" since 1 [UNIT, HIT] -> Type::Float,
        "The new amount of a strike on the unit.";
    Hit = "on_hit" since 1 [UNIT, HIT] -> Type::Nothing,
        "The unit's strike has taken HP.";
    Struck = "on_struck" since 1 [UNIT, HIT] -> Type::Nothing,
        "A strike has taken HP from the unit, perhaps its last.";
    Faint = "on_faint" since 1 [UNIT, HIT] -> Type::Nothing,
        "The unit has fainted, by a strike or a direct loss.";
    TurnEnd = "on_turn_end" since 1 [UNIT] -> Type::Nothing,
        "The unit's turn is over, even a stopped one, and the battle goes on.";
    RoundEnd = "on_round_end" since 1 [UNIT] -> Type::Nothing,
        "The round is ending, and durations have not yet counted down.";
    Removed = "on_removed" since 1 [UNIT] -> Type::Nothing,
        "The effect has run out or been removed. Its numbers can still be read.";
    CanUse = "can_use" since 2 [UNIT, MOVE] -> Type::Bool,
        "Whether the unit may use the move. Every effect and the formula must agree.";
    Exit = "on_exit" since 2 [UNIT] -> Type::Nothing,
        "The unit is leaving the field alive, also between a campaign's fights.";
}

pub(crate) const ON_USE: &[Hook] = &[Hook {
    name: "on_use",
    params: &[("user", Unit::TYPE), ("target", Unit::TYPE), MOVE],
    returns: Type::Nothing,
    since: 1,
    doc: "Runs in place of the plain strike.",
}];

const fn curve(params: &'static [(&'static str, Type)]) -> Hook {
    Hook { name: "the curve", params, returns: Type::Float, since: 1, doc: "" }
}

const NUMBER: (&str, Type) = ("number", Type::Float);

/// Any function that `plot` calls, by how many numbers it takes.
pub(crate) const CURVES: &[Hook] = &[curve(&[NUMBER]), curve(&[NUMBER; 2]), curve(&[NUMBER; 3]), curve(&[NUMBER; 4])];

impl Formula {
    /// The formulas are the program's first entries.
    #[inline]
    pub fn entry(self) -> EntryId {
        EntryId(self as u32)
    }
}

/// This stands in a set of hooks for a duration in turns.
pub(crate) const COUNTS_TURNS: u64 = 1 << EFFECT_HOOKS.len();
/// These mark, until it is removed, an effect that landed in a campaign's first set-up: by the
/// party's or the battle's doing, or by the other side's.
pub(crate) const FROM_THE_START: u64 = COUNTS_TURNS << 1;
pub(crate) const FROM_THE_FOE: u64 = FROM_THE_START << 1;

/// The bit in a set of hooks for one of the packs' own. If there are very many, some share one.
pub(crate) fn own_hook_bit(hook: usize) -> u64 {
    const FIRST: u64 = FROM_THE_FOE << 1;
    FIRST << (hook % FIRST.leading_zeros() as usize)
}

impl EffectHook {
    /// Its bit in a set of hooks.
    #[inline]
    pub fn bit(self) -> u64 {
        1 << self as u64
    }
}
