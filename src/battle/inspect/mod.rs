//! Ways to look at a battle that do not change how it goes.

pub(super) mod evaluate;
pub(super) mod explain;
pub(super) mod identity;
pub(super) mod profiles;
mod ties;
pub(super) mod view;
