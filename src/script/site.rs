//! A place in a script.

/// A place in a script, in one word: the file's number and a byte offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site(pub u64);

impl Site {
    pub fn new(file: usize, offset: usize) -> Self {
        Self((file as u64) << 32 | offset as u64)
    }

    pub fn file(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn offset(self) -> usize {
        self.0 as u32 as usize
    }
}
