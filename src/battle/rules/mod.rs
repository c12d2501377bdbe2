//! Packs become tables and bound hooks. Nothing here changes once it is loaded, or knows of a battle in progress.

pub(crate) mod bound;
pub(crate) mod data;
pub(crate) mod effect_rows;
pub(crate) mod effects;
mod fields;
pub(crate) mod handles;
pub(crate) mod hooks;
pub(crate) mod labels;
pub(crate) mod limits;
mod linking;
pub(crate) mod lookup;
mod own_hooks;
pub(crate) mod plan;
pub(crate) mod player;
pub(crate) mod stats;
pub(crate) mod team_spec;
pub(crate) mod unit_spec;
mod varied;
