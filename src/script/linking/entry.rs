//! The functions that the host calls.

use super::library::{FunctionId, Library};
use crate::script::types::{Hook, Kind, Type};

/// A function that the host calls.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub function: FunctionId,
    pub hook: &'static Hook,
    pub this: Option<Kind>,
}

/// Stands for any hook of a pack's own, whose types are those of each call.
static OWN: Hook = Hook { name: "", params: &[], returns: Type::Any, since: 2, doc: "" };

impl Entry {
    pub(in crate::script) fn own(function: FunctionId, this: Kind) -> Self {
        Self { function, hook: &OWN, this: Some(this) }
    }

    pub(in crate::script) fn is_own(&self) -> bool {
        std::ptr::eq(self.hook, &OWN)
    }

    pub(in crate::script) fn name<'a>(&self, library: &'a Library) -> &'a str {
        if self.is_own() { &library.definition(self.function).name } else { self.hook.name }
    }
}

/// An [`Entry`], by its place in the list that the program was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EntryId(pub u32);
