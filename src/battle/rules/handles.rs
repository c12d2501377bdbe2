//! The things that scripts hold, and the names that they use, each as one word.

use std::marker::PhantomData;

use crate::script::{Kind, Memory, Type, Word, list_word, word};

/// Something with a record. The low half of its word is where that record starts.
pub(crate) trait Record: Word {
    const OWN_KIND: Kind;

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

        impl Record for $name {
            const OWN_KIND: Kind = Self::KIND;
        }
        word!($name, Type::Handle($name::KIND), $name, |record: $name| record.0);
    )*};
}

records! {
    /// The battle as a whole. Its record is laid out as a unit's is, so that it can carry effects.
    Whole = "battle";
    Team = "team";
    /// Its index is its row in the statistics, which the summons of one template share.
    Unit = "unit";
    /// One unit's copy of a move.
    Move = "move";
    /// The place for one effect on one unit, or on the battle. Its index is the effect's.
    Effect = "effect";
    Hit = "hit";
}

pub(crate) const BATTLE: Whole = Whole(0);

/// A list of handles in the battle's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct List<R>(u64, PhantomData<R>);

pub(crate) type Units = List<Unit>;

impl<R: Record> Word for List<R> {
    const TYPE: Type = Type::List(R::OWN_KIND);

    #[inline]
    fn from_word(word: u64) -> Self {
        Self(word, PhantomData)
    }

    #[inline]
    fn word(self) -> u64 {
        self.0
    }
}

impl<R: Record> List<R> {
    /// A list that has to be built again.
    pub const STALE: Self = Self(0, PhantomData);

    #[inline]
    pub fn new(start: usize, length: usize) -> Self {
        Self::from_word(list_word(start, length))
    }

    #[inline]
    pub fn start(self) -> usize {
        Memory::start(self.0)
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub fn get(self, words: &[u64], place: usize) -> R {
        R::from_word(words[self.start() + place])
    }

    #[inline]
    pub fn items(self, words: &[u64]) -> impl Iterator<Item = R> {
        words[self.start()..][..self.len()].iter().map(|&word| R::from_word(word))
    }
}

/// The domains of names, in the order in which scripts are given them.
pub(crate) const TYPES: usize = 0;
pub(crate) const EFFECTS: usize = 1;
pub(crate) const MOVES: usize = 2;
pub(crate) const TEMPLATES: usize = 3;
pub(crate) const STATS: usize = 4;
pub(crate) const TABLES: usize = 5;
pub(crate) const COLUMNS: usize = 6;

/// A name from a domain, by its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key<const DOMAIN: usize>(pub usize);
impl<const DOMAIN: usize> Word for Key<DOMAIN> {
    const TYPE: Type = Type::Key(DOMAIN);

    #[inline]
    fn from_word(word: u64) -> Self {
        Self(word as usize)
    }

    #[inline]
    fn word(self) -> u64 {
        self.0 as u64
    }
}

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
