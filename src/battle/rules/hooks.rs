//! The functions that the host calls in a battle's scripts.

use super::handles::{Hit, Move, Unit};
use crate::script::{EntryId, Hook, Type, Word};

const UNIT: (&str, Type) = ("unit", Unit::TYPE);
const MOVE: (&str, Type) = ("move", Move::TYPE);
const HIT: (&str, Type) = ("hit", Hit::TYPE);

/// Declares a table of hooks, and an enum whose values index it.
macro_rules! hooks {
    ($table:ident, $index:ident: $($variant:ident = $name:literal $params:tt -> $returns:expr, $doc:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $index {
            $($variant),*
        }

        pub(crate) const $table: &[Hook] = &[$(Hook { name: $name, params: &$params, returns: $returns, since: 1, doc: $doc }),*];
    };
}

hooks! { FORMULAS, Formula:
    Setup = "setup" [UNIT] -> Type::Nothing,
        "Derives the unit's combat values, once. Here, setting `hp` or `max_hp` sets both.";
    Initiative = "initiative" [UNIT] -> Type::Float,
        "Orders the round, highest first. By default, units act in listed order.";
    ChooseMove = "choose_move" [UNIT] -> Move::TYPE,
        "The move to use. By default, the first.";
    ChooseTarget = "choose_target" [UNIT, MOVE] -> Unit::TYPE,
        "The unit to use it on. By default, the first enemy.";
    Damage = "damage" [("attacker", Unit::TYPE), ("defender", Unit::TYPE), MOVE] -> Type::Float,
        "The amount of a strike, before effects adjust it. 0 is a miss.";
}

hooks! { EFFECT_HOOKS, EffectHook:
    Added = "on_added" [UNIT] -> Type::Nothing,
        "The effect has been added, or added again.";
    Enter = "on_enter" [UNIT] -> Type::Nothing,
        "The unit has come onto the field, also at the start of the battle.";
    RoundStart = "on_round_start" [UNIT] -> Type::Nothing,
        "A round is starting, and its order is not yet set.";
    TurnStart = "on_turn_start" [UNIT] -> Type::Nothing,
        "The unit's turn is starting.";
    CanAct = "can_act" [UNIT] -> Type::Bool,
        "Whether the unit may act. The first `false` stops the turn.";
    DamageDealt = "damage_dealt" [UNIT, HIT] -> Type::Float,
        "The new amount of the unit's strike.";
    DamageTaken = "damage_taken" [UNIT, HIT] -> Type::Float,
        "The new amount of a strike on the unit.";
    Hit = "on_hit" [UNIT, HIT] -> Type::Nothing,
        "The unit's strike has taken HP.";
    Struck = "on_struck" [UNIT, HIT] -> Type::Nothing,
        "A strike has taken HP from the unit, perhaps its last.";
    Faint = "on_faint" [UNIT, HIT] -> Type::Nothing,
        "The unit has fainted, by a strike or a direct loss.";
    TurnEnd = "on_turn_end" [UNIT] -> Type::Nothing,
        "The unit's turn is over, even a stopped one, and the battle goes on.";
    RoundEnd = "on_round_end" [UNIT] -> Type::Nothing,
        "The round is ending, and durations have not yet counted down.";
    Removed = "on_removed" [UNIT] -> Type::Nothing,
        "The effect has run out or been removed. Its numbers can still be read.";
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

impl EffectHook {
    /// Its bit in a set of hooks.
    #[inline]
    pub fn bit(self) -> u64 {
        1 << self as u64
    }
}
