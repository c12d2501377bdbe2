//! Where everything about a battle is kept: one flat run of words, and a [`Clock`].
//!
//! Flat state is reset by one copy, hashes and serialises as it is, and can be read by compiled
//! scripts without a call. It holds the battle's own record, then the records of the teams, the
//! units and their moves, then the order of the round, and then whatever the battle adds as it goes,
//! such as summons. Scratch space follows it.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::battle::rules::data::Data;
use crate::battle::rules::handles::{Effect, Hit, Key, List, MOVES, Move, Record, TYPES, Team, Unit, Units};
use crate::battle::rules::plan::MAX_UNITS;
use crate::script::{Memory, Type, Word, word};

/// What the results of scripts can depend on, besides the dice.
pub(crate) mod reads {
    use crate::script::Footprint;

    /// The stats of units and moves, and maximum HP.
    pub const STATS: Footprint = Footprint(1);
    /// Who is on the field, in reserve or fainted.
    pub const ROSTER: Footprint = Footprint(2);
    /// What changes too often to be worth tracking: HP, effects and the round.
    pub const PROGRESS: Footprint = Footprint(4);
    /// The part of that which is HP.
    pub const HEALTH: Footprint = Footprint(8);
    /// These two mark what a script does, because a line-up must make room for it.
    pub const SETS_TEXT: Footprint = Footprint(16);
    pub const COPIES: Footprint = Footprint(32);
    /// All that adding an effect to a team or the battle does.
    pub const ADDS_SHARED: Footprint = SHARES.with(Footprint::ACTS).with(Footprint::CHANGES);
    pub const SHARES: Footprint = Footprint(64);
}

/// What the next step of the battle is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Phase {
    #[default]
    Setup,
    RoundStart,
    Turn,
    RoundEnd,
    Over,
    /// A campaign's party has won a fight, and has another to come.
    Rest,
}

impl Phase {
    pub const ALL: [Self; 6] = [Self::Setup, Self::RoundStart, Self::Turn, Self::RoundEnd, Self::Over, Self::Rest];
}
word!(Phase, Type::Int, |word| Phase::ALL[word as usize], |phase| phase as u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Status(u64);
word!(Status, Type::Int, Status, |status: Status| status.0);

impl Status {
    pub const RESERVE: Self = Self(0);
    pub const FIELD: Self = Self(1);
    /// At 0 HP, with `on_faint` still to run.
    pub const FALLING: Self = Self(2);
    pub const FAINTED: Self = Self(3);
    /// No unit, but the holder of a team's effects or the battle's.
    pub const GROUP: Self = Self(4);
    /// In a campaign, out of the listed order: its fight has not begun, or is over.
    pub const WAITING: Self = Self(5);
    pub const DEPARTED: Self = Self(6);
}

/// A value of type `T` in each record of kind `R`.
pub(crate) struct Field<R, T> {
    pub offset: usize,
    types: PhantomData<(R, T)>,
}

impl<R, T> Clone for Field<R, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, T> Copy for Field<R, T> {}

impl<R: Record, T: Word> Field<R, T> {
    #[inline]
    pub const fn at(offset: usize) -> Self {
        Self { offset, types: PhantomData }
    }

    #[inline(always)]
    pub fn get(&self, words: &[u64], record: R) -> T {
        T::from_word(words[record.start() + self.offset])
    }

    #[inline(always)]
    pub fn set(&self, words: &mut [u64], record: R, value: T) {
        words[record.start() + self.offset] = value.word();
    }
}

/// Declares fields one after the other, and a constant for where they end.
macro_rules! fields {
    ($record:ident from $offset:expr, until $end:ident; $(#[$doc:meta])* $name:ident: $ty:ty, $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Field<$record, $ty> = Field::at($offset);
        fields!($record from $offset + 1, until $end; $($rest)*);
    };
    ($record:ident from $offset:expr, until $end:ident;) => {
        pub const $end: usize = $offset;
    };
}

impl Unit {
    fields! { Unit from 0, until WORDS;
        /// The set of hooks that its effects have, its team's and the battle's included.
        HOOKS: i64,
        /// Its effects are linked in the order in which they run.
        FIRST_EFFECT: Effect,
        /// The hooks that more than one of those effects may have.
        CROWDED_HOOKS: i64,
        STATUS: Status,
        /// HP times ten for each of the pack's decimals, which makes it a whole number.
        SCALED_HP: i64,
        SCALED_MAX_HP: i64,
        MAX_HP: f64,
        NAME: i64,
        FIRST_TYPE: Key<TYPES>,
        TEAM: Team,
        MOVES: List<Move>,
        /// In the listed order.
        PLACE: u64,
        /// The last round in which `next_actor` chose it.
        DONE_WITH: i64,
        /// The round in which it last fainted.
        FELL_IN: u64,
        /// These two are kept only if a script reads them.
        POSITION_AT_FAINT: i64,
        LAST_MOVE: Move,
        /// The last that it summoned. For a summon, the one that anyone summoned before it.
        LAST_SUMMON: Unit,
        EARLIER_SUMMON: Unit,
        /// What it chose at the start of the round, in a pack where units do.
        INTENDED_MOVE: Move,
        INTENDED_TARGET: Unit,
        /// How many of the choices that the scenario fixes for it are still to come.
        PLAYS_LEFT: i64,
        /// The rest are caches: the last results of formulas, while those cannot have changed.
        KNOWN_MOVE: Move,
        KNOWN_TARGET: Unit,
        KNOWN_TARGET_FOR: Move,
        /// Links the units that know a target, so that forgetting need not visit the others.
        NEXT_AIMING: Unit,
        ALLIES: Units,
        /// Whether its turn is a plain strike with the known move on the known target.
        IS_ROUTINE: bool,
    }
}

/// Where the battle as a whole has got to. With the words, this is all of its state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub phase: Phase,
    /// In a campaign, these two count through the whole run.
    pub round: i64,
    pub turns: i64,
    /// How many words the state has.
    pub size: usize,
    /// Where the order of the round starts, and how many units it has room for.
    pub order: usize,
    pub order_room: usize,
    /// The word that holds the next unit to act, and the word after the last. They are equal
    /// whenever no turn is due.
    pub cursor: usize,
    pub order_end: usize,
    /// Whether the order will do for the next round too.
    pub order_holds: bool,
    /// The teams that have a living unit.
    pub teams_left: i64,
    pub fielded: i64,
    /// The place of the team that a script has declared the winner.
    pub winner: Option<u32>,
    /// Whether a unit has come, gone or reached 0 HP, or a team has won, since the end was last checked.
    pub has_news: bool,
    /// The turns that `next_actor` has given out in this round.
    pub turns_in_round: u32,
    /// The word of the latest summon.
    pub last_summon: u64,
    /// Whether a reserve may be due to come in.
    pub has_vacancy: bool,
    /// How many effects have a duration.
    pub timed_effects: i64,
    /// Whether any unit has its allies cached.
    pub has_ally_lists: bool,
    /// The word of the first unit that knows a target.
    pub first_aiming: u64,
}

impl Clock {
    #[inline]
    pub fn end(&mut self) {
        (self.phase, self.cursor) = (Phase::Over, self.order_end);
    }
}

impl Team {
    fields! { Team from 0, until WORDS;
        LIVING: i64,
        FIELDED: i64,
        /// The places of its units in the listed order.
        FIRST: u64,
        END: u64,
        NAME: u64,
        /// What carries its effects, if the rules are of format 2.
        HOLDER: Unit,
        /// How many of the replacements that the scenario fixes for it are still to come.
        REPLACEMENTS_LEFT: i64,
        /// Caches.
        ENEMIES: Units,
        PARTY: Units,
    }

    /// Its other stats follow its numbers.
    pub const fn stat(index: usize) -> Field<Self, f64> {
        Field::at(Self::WORDS + index)
    }
}

impl Move {
    fields! { Move from 0, until WORDS;
        NAME: Key<MOVES>,
        ATTACK_TYPE: Key<TYPES>,
    }

    pub const fn stat(index: usize) -> Field<Self, f64> {
        Field::at(Self::WORDS + index)
    }
}

impl Effect {
    fields! { Effect from 0, until WORDS;
        HOLDER: Unit,
        /// The set of the hooks that it has.
        HOOKS: i64,
        /// Whether it or any copy of it is.
        IS_PRESENT: bool,
        /// 0 while the effect is absent.
        STACKS: i64,
        ROUNDS_LEFT: i64,
        /// The unit that added it.
        SOURCE: Unit,
        NEXT: Effect,
        /// The last round at whose end it ticked.
        TICKED_IN: i64,
        /// The turn in which its duration began.
        LANDED_IN: i64,
        /// The next record for the same effect on the same holder, from another source.
        COPY: Effect,
    }

    /// The hooks of the record that stands for every effect which cannot come into play.
    pub const UNREACHED: i64 = -1;

    pub const fn number(index: usize) -> Field<Self, f64> {
        Field::at(Self::WORDS + index)
    }
}

impl Hit {
    fields! { Hit from 0, until WORDS;
        ATTACKER: Unit,
        TARGET: Unit,
        MOVE: Move,
        AMOUNT: f64,
        /// In scaled HP.
        LOST: i64,
        IS_STRIKE: bool,
    }
}

/// The rest of the memory is scratch space.
pub(crate) const MAX_STATE_WORDS: usize = Memory::WORDS / 2;

/// Where scripts find the start of each effect's record in its holder's. It is no part of the state.
pub(crate) const EFFECT_STARTS: usize = Memory::WORDS - crate::battle::rules::limits::MAX_EFFECTS;

/// Below that, the same for the params that a study varies.
pub(crate) const OPEN_PARAMS: usize = EFFECT_STARTS - MAX_OPEN_PARAMS;
pub(crate) const MAX_OPEN_PARAMS: usize = 256;

/// The listed order for staged code, with no unit after the last.
pub(crate) const LISTED_ORDER: usize = OPEN_PARAMS - 2 * MAX_UNITS;

/// Holds a list of one item for as long as a script takes to read it. Scratch space ends here.
pub(crate) const LIST_HEAD: usize = LISTED_ORDER - 1;

/// Where the parts of a unit's record start that depend on the rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// Each stat as scripts see it.
    pub stats: usize,
    /// Each stat before effects adjust it.
    pub base_stats: usize,
    /// For each type, the multiplier of attacks on the unit.
    pub effectiveness: usize,
    pub has_type: usize,
    /// The stats that are no numbers.
    pub labels: usize,
    /// The records of the effects come last, because which there are depends on the line-up.
    pub effects: usize,
}

impl Layout {
    pub fn new(data: &Data) -> Self {
        let (stats, types, mut end) = (data.stats.len(), data.chart.len(), Unit::WORDS);
        let mut take = |words: usize| {
            end += words;
            end - words
        };
        Self {
            stats: take(stats),
            base_stats: take(stats),
            effectiveness: take(types),
            has_type: take(types),
            labels: take(data.labels.len()),
            effects: take(0),
        }
    }
}

/// A strike or a direct loss.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    /// For a direct loss: whoever answers for it, if anyone.
    pub attacker: Unit,
    pub target: Unit,
    /// [`Move::NONE`] for a direct loss.
    pub used: Move,
    pub amount: f64,
    /// In scaled HP.
    pub lost: i64,
}
