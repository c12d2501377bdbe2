//! A hook as machine code.

use crate::script::types::Code;

pub(crate) struct Native<C> {
    pub code: Code<C>,
    /// In bytes: the largest frame of its functions, and the most stack that one call can take.
    pub frame: usize,
    pub stack: usize,
}
