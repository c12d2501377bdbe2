//! The hooks that packs declare for themselves, and the types that one is called with.

use crate::script::types::{Kind, Type};
use crate::text::{plural, suggest};

/// The most arguments after the receiver, and after a fold's value.
pub(crate) const MAX_PASSED: usize = 3;

#[derive(Clone)]
pub(crate) struct OwnHooks {
    pub names: Vec<String>,
    pub receiver: Kind,
    pub presence: Option<Presence>,
}

/// Lets compiled code pass over a call that would run nothing.
#[derive(Clone, Copy)]
pub(crate) struct Presence {
    /// One of these words has a hook's bit whenever a call of that hook may run any script. The first is given by its
    /// index, and each other by the offsets that lead to it from the receiver, a handle at a time.
    pub shared: usize,
    pub paths: &'static [&'static [usize]],
    pub bit: fn(usize) -> u64,
}

impl OwnHooks {
    /// The hook's number, or else a message and a fix.
    pub fn find(&self, name: &str) -> Result<usize, (String, String)> {
        self.names.iter().position(|known| known == name).ok_or_else(|| {
            let help = match self.names.is_empty() {
                true => format!("declare it in pack.ron: `hooks: [\"{name}\"]`"),
                false => suggest(name, self.names.iter().map(String::as_str)),
            };
            (format!("unknown hook `{name}`"), help)
        })
    }

    /// The type that a fold keeps to, given that of its first value.
    pub fn folded(&self, first: Type) -> Option<Type> {
        match first {
            Type::Int => Some(Type::Float),
            Type::Nothing => Some(Type::Maybe(self.receiver)),
            // An empty list could not tell which kind it is to hold.
            Type::List(kind) if kind != self.receiver => None,
            other => Some(other),
        }
    }

    /// A message and a fix, for a definition with `found` parameters.
    pub fn wrong_count(&self, hook: usize, is_fold: bool, passed: usize, found: usize) -> (String, String) {
        let (name, first) = (&self.names[hook], [self.receiver.noun, "value"]);
        let params = [&first[..1 + usize::from(is_fold)], &["a", "b", "c"][..passed]].concat();
        let message =
            format!("`{name}` has {}, but is called with {}", plural(found as u64, "parameter"), params.len());
        (message, format!("this call needs `fn {name}({})`: change the one or the other", params.join(", ")))
    }
}

/// One way of calling an own hook. It follows from the values alone, so both engines find the same.
///
/// A name here is any text, and a list is an array in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub hook: usize,
    /// The type of the value, in a fold.
    pub folds: Option<Type>,
    pub passed: [Option<Type>; MAX_PASSED],
}

impl Signature {
    pub fn passed(&self) -> impl Iterator<Item = Type> {
        self.passed.into_iter().flatten()
    }

    pub fn params(&self) -> usize {
        1 + usize::from(self.folds.is_some()) + self.passed().count()
    }
}
