//! Which definition each name means, across the files of a list of packs.

pub(super) mod constants;
pub(super) mod entry;
pub(super) mod library;
pub(super) mod methods;
mod unused;
