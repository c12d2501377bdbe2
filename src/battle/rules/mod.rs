//! Packs become tables and bound hooks. Nothing here changes once it is loaded, or knows of a battle in progress.

pub(crate) mod bound;
pub(crate) mod data;
pub(crate) mod effects;
pub(crate) mod handles;
pub(crate) mod hooks;
pub(crate) mod limits;
mod linking;
pub(crate) mod plan;
mod stats;
pub(crate) mod unit_spec;
