//! The types of the values that cross between scripts and the host, one word each.

/// The most arguments that a hook or a host function takes, counting `this`.
pub(crate) const MAX_ARGS: usize = 4;

/// Arguments as they cross between scripts and the host: one word each, the unused ones 0.
pub(crate) type Args = [u64; MAX_ARGS];

/// The one signature of host functions and compiled hooks.
pub(crate) type Code<C> = extern "C" fn(&mut C, u64, u64, u64, u64) -> u64;

/// A kind of thing that scripts hold by handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub noun: &'static str,
    /// A variant other than 0 has properties of its own, on top of those of variant 0.
    pub variant: u32,
}

impl Kind {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, variant: 0 }
    }

    pub fn is_a(self, other: Self) -> bool {
        self == other || Self::new(self.noun) == other
    }
}

/// The type of a value that crosses between scripts and the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Nothing,
    Bool,
    Int,
    /// As a parameter, it also takes an integer.
    Float,
    /// A string to scripts; a [`NameId`] from the host, and a [`NameArg`] to it.
    Name,
    /// A string to scripts; its place in the [`Domain`] of this number to the host.
    Key(usize),
    /// Any string, which the host reads and makes through the [`Runtime`]. Never compiled.
    Text,
    Handle(Kind),
    /// A handle, or `()`, whose word is 0.
    Maybe(Kind),
    List(Kind),
    /// Only as a host function's result.
    Datum,
    /// What `emit` and `fold` pass on, which keeps its own type.
    Any,
}

impl Type {
    pub fn kind(self) -> Option<Kind> {
        if let Self::Handle(kind) | Self::Maybe(kind) | Self::List(kind) = self { Some(kind) } else { None }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Bool => "true or false".into(),
            Self::Int => "an integer".into(),
            Self::Float => "a number".into(),
            Self::Name | Self::Key(_) => "a name".into(),
            Self::Text => "text".into(),
            Self::Handle(kind) if kind.noun.starts_with(['a', 'e', 'i', 'o']) => format!("an {}", kind.noun),
            Self::Handle(kind) => format!("a {}", kind.noun),
            Self::Maybe(kind) => format!("{} or `()`", Self::Handle(kind).describe()),
            Self::Datum => "a number, a name, or true or false".into(),
            Self::Any => "a value".into(),
            Self::List(kind) if let Some(stem) = kind.noun.strip_suffix('y') => format!("a list of {stem}ies"),
            Self::List(kind) => format!("a list of {}s", kind.noun),
        }
    }
}

/// A Rust type that stands for a script [`Type`].
pub(crate) trait Word: Copy {
    const TYPE: Type;
    fn from_word(word: u64) -> Self;
    fn word(self) -> u64;
}

/// Implements [`Word`] for a type, given its conversions.
macro_rules! word {
    ($rust:ty, $script:expr, $from:expr, $into:expr) => {
        impl $crate::script::Word for $rust {
            const TYPE: $crate::script::Type = $script;

            #[inline]
            fn from_word(word: u64) -> Self {
                ($from)(word)
            }

            #[inline]
            fn word(self) -> u64 {
                ($into)(self)
            }
        }
    };
}
pub(crate) use word;

word!((), Type::Nothing, |_| (), |()| 0);
word!(bool, Type::Bool, |word| word != 0, u64::from);
word!(i64, Type::Int, u64::cast_signed, i64::cast_unsigned);
word!(u64, Type::Int, std::convert::identity, std::convert::identity);
word!(usize, Type::Int, |word| word as usize, |place| place as u64);
word!(f64, Type::Float, f64::from_bits, f64::to_bits);
word!(Text, Type::Text, Text, |text: Text| text.0);

/// A string that the [`Runtime`] holds until the next call to the host.
#[derive(Clone, Copy)]
pub(crate) struct Text(pub(crate) u64);

/// A handle, or `()` if its word is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Maybe<T>(pub T);

impl<T: Word> Word for Maybe<T> {
    const TYPE: Type = match T::TYPE {
        Type::Handle(kind) => Type::Maybe(kind),
        _ => panic!("only a handle can be missing"),
    };

    #[inline]
    fn from_word(word: u64) -> Self {
        Self(T::from_word(word))
    }

    #[inline]
    fn word(self) -> u64 {
        self.0.word()
    }
}

/// Any string that a script passes, which the [`Runtime`] holds until the host's function returns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NameArg(pub(super) u64);
word!(NameArg, Type::Name, NameArg, |name: NameArg| name.0);

/// A name's number in the [`Vocabulary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NameId(pub u64);
word!(NameId, Type::Name, NameId, |name: NameId| name.0);

/// A number, a name or a flag. The last two are kept in the low half of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Datum(pub u64);
word!(Datum, Type::Datum, Datum, |datum: Datum| datum.0);

impl Datum {
    /// The high halves that mark them.
    pub(super) const NAME: u64 = 0xFFF9_0000;
    pub(super) const FLAG: u64 = 0xFFFA_0000;

    /// It must be finite.
    pub fn number(number: f64) -> Self {
        Self(number.to_bits())
    }

    pub fn name(number: u64) -> Self {
        Self(Self::NAME << 32 | number)
    }

    pub fn flag(flag: bool) -> Self {
        Self(Self::FLAG << 32 | u64::from(flag))
    }

    /// Its type, and its word as a value of that type.
    pub(super) fn opened(self) -> (Type, u64) {
        match self.0 >> 32 {
            Self::NAME => (Type::Name, u64::from(self.0 as u32)),
            Self::FLAG => (Type::Bool, u64::from(self.0 as u32)),
            _ => (Type::Float, self.0),
        }
    }
}

/// A function that the host calls and scripts define.
#[derive(Debug)]
pub(crate) struct Hook {
    pub name: &'static str,
    pub params: &'static [(&'static str, Type)],
    pub returns: Type,
    /// The first format of packs that sees it.
    pub since: u64,
    /// Its line in the reference.
    pub doc: &'static str,
}

impl Hook {
    pub(super) fn is(&self, name: &str, arity: usize) -> bool {
        self.name == name && self.params.len() == arity
    }

    pub fn signature(&self) -> String {
        let params: Vec<&str> = self.params.iter().map(|(name, _)| *name).collect();
        format!("{}({})", self.name, params.join(", "))
    }
}
