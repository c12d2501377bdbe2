//! The things that scripts hold, and the names that they use, each as one word.

use crate::script::{Kind, Memory, Type, Word, word};

/// Something with a record. The low half of its word is where that record starts.
pub(crate) trait Record: Word {
    #[inline]
    fn start(self) -> usize {
        Memory::start(self.word())
    }

    /// Its place among others of its kind, which is the high half of its word.
    #[inline]
    fn index(self) -> usize {
        (self.word() >> 32) as usize
    }

    #[inline]
    fn at(start: usize, index: usize) -> Self {
        Self::from_word((index as u64) << 32 | start as u64)
    }
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident = $noun:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(u64);

        impl $name {
            pub const KIND: Kind = Kind::new($noun);
        }

        impl Record for $name {}
        word!($name, Type::Handle($name::KIND), $name, |record: $name| record.0);
    )*};
}

records! {
    /// The battle as a whole. Its record is laid out as a unit's is, so that it can carry effects.
    Whole = "battle";
    Team = "team";
    Unit = "unit";
    /// One unit's copy of a move.
    Move = "move";
    /// The place for one effect on one unit, or on the battle. Its index is the effect's.
    Effect = "effect";
    Hit = "hit";
}

pub(crate) const BATTLE: Whole = Whole(0);

/// A list of units in the scratch space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Units(pub u64);
word!(Units, Type::List(Unit::KIND), Units, |list: Units| list.0);

impl Units {
    /// A list that has to be built again.
    pub const STALE: Self = Self(0);
}

/// The domains of names, in the order in which scripts are given them.
pub(crate) const TYPES: usize = 0;
pub(crate) const EFFECTS: usize = 1;
pub(crate) const MOVES: usize = 2;

/// A name from a domain, by its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key<const DOMAIN: usize>(pub usize);
word!(Key<TYPES>, Type::Key(TYPES), |word| Key(word as usize), |key: Self| key.0 as u64);
word!(Key<EFFECTS>, Type::Key(EFFECTS), |word| Key(word as usize), |key: Self| key.0 as u64);
word!(Key<MOVES>, Type::Key(MOVES), |word| Key(word as usize), |key: Self| key.0 as u64);

impl Unit {
    /// No unit. As the holder of an effect, the battle.
    pub const NONE: Self = Self(0);
}

impl Move {
    pub const NONE: Self = Self(0);
}

impl Effect {
    pub const NONE: Self = Self(0);
    /// The rounds left to an effect with no duration.
    pub const FOREVER: i64 = i64::MAX;
}
