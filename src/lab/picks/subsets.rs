//! The ways to pick so many of a pool. Each is a list of places in it, in order.

use crate::dice::Dice;
use crate::lab::race::{Entry, Space, shuffle};

#[derive(Clone, Copy)]
pub(super) struct Subsets {
    pub pool: usize,
    pub picked: usize,
}

impl Subsets {
    /// How many there are, or the largest `u64`.
    pub fn count(self) -> u64 {
        let fewer = self.picked.min(self.pool - self.picked) as u128;
        let next =
            |ways: u64, taken: u128| u64::try_from(u128::from(ways) * (self.pool as u128 - taken) / (taken + 1)).ok();
        (0..fewer).try_fold(1, next).unwrap_or(u64::MAX)
    }

    pub fn all(self) -> impl Iterator<Item = Entry> {
        std::iter::successors(Some(Vec::from_iter(0..self.picked)), move |last| {
            let moved = (0..self.picked).rfind(|&slot| last[slot] < self.pool - self.picked + slot)?;
            Some(last[..moved].iter().copied().chain(last[moved] + 1..).take(self.picked).collect())
        })
    }
}

pub(super) fn in_order(places: impl IntoIterator<Item = usize>) -> Entry {
    let mut entry = Vec::from_iter(places);
    entry.sort_unstable();
    entry
}

impl Space for Subsets {
    fn random(&self, dice: &mut Dice) -> Entry {
        let mut places = Vec::from_iter(0..self.pool);
        shuffle(&mut places, dice);
        in_order(places.into_iter().take(self.picked))
    }

    /// One member is swapped for one that was left out.
    fn neighbours(&self, entry: &[usize]) -> Vec<Entry> {
        let left_out = (0..self.pool).filter(|place| entry.binary_search(place).is_err());
        let swapped = |new: usize, old: usize| in_order(entry.iter().map(|&own| if own == old { new } else { own }));
        left_out.flat_map(|new| entry.iter().map(move |&old| swapped(new, old))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_the_bit_patterns_with_so_many_ones() {
        for (pool, picked) in (1..8).flat_map(|pool| (1..=pool).map(move |picked| (pool, picked))) {
            let subsets = Subsets { pool, picked };
            let found = in_order(subsets.all().map(|entry| entry.iter().map(|place| 1 << place).sum()));
            let expected: Vec<usize> =
                (0..1_usize << pool).filter(|bits| bits.count_ones() as usize == picked).collect();
            assert_eq!((subsets.count(), found), (expected.len() as u64, expected));
        }
        assert_eq!([(40, 5), (200, 100)].map(|(pool, picked)| Subsets { pool, picked }.count()), [658_008, u64::MAX]);
    }
}
