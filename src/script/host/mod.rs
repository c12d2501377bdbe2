//! The functions that scripts may call and do not define.

pub(super) mod functions;
pub(super) mod maths;
pub(super) mod own;
