//! Where a battle's draws come from: the seed, the scenario's fixed results, or every way in turn.

pub(crate) mod branches;
pub(crate) mod packing;
mod pooling;
pub(crate) mod rolls;
