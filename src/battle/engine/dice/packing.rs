//! Short keys for a battle's words, few of which ever change.

/// A key holds only the words that have been seen to vary, so equal words give equal keys whenever
/// they are packed.
pub(crate) struct Packer {
    base: Vec<u64>,
    /// The words last packed.
    last: Vec<u64>,
    /// In the order in which they were first seen to vary.
    varying: Vec<usize>,
    /// The places that make no difference to a key.
    ignored: Vec<usize>,
}

impl Packer {
    pub fn new(base: Vec<u64>, ignored: Vec<usize>) -> Self {
        Self { last: base.clone(), base, varying: Vec::new(), ignored }
    }

    /// Adds to a key. `memory` starts with the words.
    #[inline]
    pub fn pack(&mut self, memory: &[u64], key: &mut Vec<u64>) {
        let words = &memory[..self.base.len()];
        self.varying.iter().chain(&self.ignored).for_each(|&place| self.last[place] = words[place]);
        if words != self.last {
            self.varying.extend((0..words.len()).filter(|&place| words[place] != self.last[place]));
            self.last.copy_from_slice(words);
        }
        let used = self.varying.iter().rposition(|&place| words[place] != self.base[place]).map_or(0, |last| last + 1);
        key.extend(self.varying[..used].iter().map(|&place| words[place]));
    }

    pub fn unpack(&self, key: &[u64], words: &mut Vec<u64>) {
        words.clone_from(&self.base);
        self.varying.iter().zip(key).for_each(|(&place, &word)| words[place] = word);
    }
}

#[cfg(test)]
mod tests {
    use super::Packer;

    #[test]
    fn a_key_stays_the_same_as_more_words_vary() {
        let mut packer = Packer::new(vec![1, 2, 3, 4], vec![1]);
        let keys = [[1, 2, 3, 9], [7, 2, 3, 4], [1, 5, 3, 9], [1, 2, 3, 4]].map(|words| {
            let mut key = Vec::new();
            packer.pack(&words, &mut key);
            key
        });
        assert_eq!(keys, [vec![9], vec![4, 7], vec![9], vec![]]);
        let mut words = Vec::new();
        packer.unpack(&keys[1], &mut words);
        assert_eq!(words, [7, 2, 3, 4]);
    }
}
