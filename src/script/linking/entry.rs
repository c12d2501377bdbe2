//! The functions that the host calls.

use super::library::FunctionId;
use crate::script::types::{Hook, Kind};

/// A function that the host calls.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub function: FunctionId,
    pub hook: &'static Hook,
    pub this: Option<Kind>,
}

/// An [`Entry`], by its place in the list that the program was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EntryId(pub u32);
