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
    /// A string to scripts; its number in the [`Vocabulary`] to the host.
    Name,
    /// A string to scripts; its place in the [`Domain`] of this number to the host.
    Key(usize),
    /// Any string, which the host reads and makes through the [`Runtime`]. Never compiled.
    Text,
    Handle(Kind),
    List(Kind),
}

impl Type {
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
word!(f64, Type::Float, f64::from_bits, f64::to_bits);
word!(Text, Type::Text, Text, |text: Text| text.0);

/// A string that the [`Runtime`] holds until the next call to the host.
#[derive(Clone, Copy)]
pub(crate) struct Text(pub(crate) u64);

/// A function that the host calls and scripts define.
#[derive(Debug)]
pub(crate) struct Hook {
    pub name: &'static str,
    pub params: &'static [(&'static str, Type)],
    pub returns: Type,
    /// Its line in the reference.
    pub doc: &'static str,
}

impl Hook {
    pub fn signature(&self) -> String {
        let params: Vec<&str> = self.params.iter().map(|(name, _)| *name).collect();
        format!("{}({})", self.name, params.join(", "))
    }
}
