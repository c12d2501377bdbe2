//! Numbers that a game keeps from one run to the next, where specialised code can reach them.

/// A power of two long, and then some slack, so that compiled code stays inside by masking an index. The system hands out only the
/// pages that are touched.
pub(crate) struct Counts {
    words: Box<[u64]>,
    pub(super) address: usize,
    pub(super) mask: usize,
}

impl Counts {
    /// An offset below this is inside, from any index.
    pub const SLACK: usize = 1 << 10;

    pub fn zeros(least: usize) -> Self {
        let length = least.next_power_of_two();
        let mut words = vec![0; length + Self::SLACK].into_boxed_slice();
        Self { address: words.as_mut_ptr().expose_provenance(), mask: length - 1, words }
    }
}

impl std::ops::Deref for Counts {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words
    }
}

impl std::ops::DerefMut for Counts {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }
}
