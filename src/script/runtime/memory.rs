//! The game's state, as scripts read it.

/// The words that scripts read directly.
///
/// A handle is a word whose low half is an index into them; the game may use the high half.
/// A list is a word with an index in its low half and a length in its high half.
///
/// Its size is fixed, so that an index needs a mask and no other check. The system hands out only
/// the pages that are touched.
pub(crate) struct Memory {
    words: Box<[u64; Self::WORDS + Self::SLACK]>,
    pub(super) address: usize,
}

impl Memory {
    /// A power of two.
    pub const WORDS: usize = 1 << 22;
    /// A field this close to the start of its record is inside, wherever that record starts.
    pub const SLACK: usize = 1 << 10;

    pub(super) fn new() -> Self {
        let mut words: Box<[u64; Self::WORDS + Self::SLACK]> =
            vec![0; Self::WORDS + Self::SLACK].try_into().expect("the lengths are equal");
        Self { address: words.as_mut_ptr().expose_provenance(), words }
    }

    /// The index that a handle, or a list, starts at.
    #[inline(always)]
    pub fn start(word: u64) -> usize {
        word as usize & (Self::WORDS - 1)
    }

    /// Reads as compiled code does.
    #[inline(always)]
    pub(crate) fn read(&self, index: u64) -> u64 {
        self.words[Self::start(index)]
    }
}

impl std::ops::Deref for Memory {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words[..]
    }
}

impl std::ops::DerefMut for Memory {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[..]
    }
}

/// The word for the list of `length` words that starts at `start`.
#[inline]
pub(crate) fn list_word(start: usize, length: usize) -> u64 {
    (length as u64) << 32 | start as u64
}
