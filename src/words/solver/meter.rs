//! Counts the nodes of a search, and halts it.

use super::Bounds;

/// How many nodes pass between two calls of the observer.
const OBSERVED_EVERY: u64 = 256;

/// The search has used up its nodes, or has been told to stop.
pub(super) struct Halt;

pub(super) struct Meter<'a> {
    pub bounds: Bounds,
    /// The count at which the question in hand is put aside.
    pub limit: u64,
    pub is_stopped: bool,
    observer: &'a mut dyn FnMut(&Bounds) -> bool,
}

impl<'a> Meter<'a> {
    pub fn new(bounds: Bounds, limit: u64, observer: &'a mut dyn FnMut(&Bounds) -> bool) -> Self {
        Self { bounds, limit, is_stopped: false, observer }
    }

    #[inline]
    pub fn tick(&mut self) -> Result<(), Halt> {
        if self.bounds.nodes >= self.limit || self.is_stopped {
            return Err(Halt);
        }
        self.bounds.nodes += 1;
        if self.bounds.nodes.is_multiple_of(OBSERVED_EVERY) {
            self.is_stopped = !(self.observer)(&self.bounds);
        }
        Ok(())
    }
}
