//! The one sort of both engines, so that a comparer is asked the same questions in the same order.
//!
//! It is a stable merge sort that its caller drives. The standard library's cannot stop at an
//! error, and may panic on a comparer that contradicts itself.

pub(crate) const UNSORTABLE: &str =
    "only numbers or only names sort by themselves: give `sort` a comparer, such as |a, b| a.hp - b.hp";

#[derive(Default)]
pub(crate) struct Sorter {
    order: Vec<usize>,
    /// The start, the middle and the end of each merge to come, the next one last.
    merges: Vec<[usize; 3]>,
    merged: Vec<usize>,
    /// How many of those came from the second half.
    late: usize,
}

/// An item, to a sort with no comparer.
#[derive(Clone, Copy)]
pub(crate) enum Sortable<'a> {
    Int(i64),
    Float(f64),
    Text(&'a str),
    /// A kind of value, and its place among that kind.
    Ordinal(u64, u64),
    Other,
}

impl Sortable<'_> {
    /// `None` if the two have no order.
    fn is_below(self, other: Self) -> Option<bool> {
        Some(match (self, other) {
            (Self::Int(a), Self::Int(b)) => a < b,
            (Self::Float(a), Self::Float(b)) => a < b,
            (Self::Int(a), Self::Float(b)) => (a as f64) < b,
            (Self::Float(a), Self::Int(b)) => a < b as f64,
            (Self::Text(a), Self::Text(b)) => a < b,
            (Self::Ordinal(kind, a), Self::Ordinal(other, b)) if kind == other => a < b,
            _ => return None,
        })
    }
}

impl Sorter {
    pub fn begin(&mut self, length: usize) {
        self.order.clear();
        self.order.extend(0..length);
        self.merges.clear();
        self.merged.clear();
        self.late = 0;
        self.plan(0, length);
    }

    fn plan(&mut self, start: usize, end: usize) {
        if end - start > 1 {
            let middle = start + (end - start) / 2;
            self.merges.push([start, middle, end]);
            self.plan(middle, end);
            self.plan(start, middle);
        }
    }

    /// The indexes of an item and of one that it may overtake, until all are in order.
    pub fn question(&mut self) -> Option<[usize; 2]> {
        loop {
            let [start, middle, end] = *self.merges.last()?;
            let (early, late) = (start + self.merged.len() - self.late, middle + self.late);
            if early < middle && late < end {
                return Some([self.order[late], self.order[early]]);
            }
            // What is left of the second half is in place already.
            self.merged.extend(&self.order[early..middle]);
            self.order[start..late].copy_from_slice(&self.merged);
            self.merges.pop();
            self.merged.clear();
            self.late = 0;
        }
    }

    pub fn answer(&mut self, overtakes: bool) {
        if let Some(&[start, middle, _]) = self.merges.last() {
            let next = if overtakes { middle + self.late } else { start + self.merged.len() - self.late };
            self.merged.push(self.order[next]);
            self.late += usize::from(overtakes);
        }
    }

    /// The index of each item, in sorted order.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Sorts with no comparer, and gives whether the items allow that.
    pub fn sort<'a>(&mut self, length: usize, descending: bool, item: impl Fn(usize) -> Sortable<'a>) -> bool {
        self.begin(length);
        while let Some([late, early]) = self.question() {
            let (low, high) = if descending { (early, late) } else { (late, early) };
            match item(low).is_below(item(high)) {
                Some(overtakes) => self.answer(overtakes),
                None => return false,
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::{Sortable, Sorter};

    #[test]
    fn it_gives_the_order_of_any_stable_sort() {
        let mut sorter = Sorter::default();
        for length in 0..40 {
            let key = |index: usize| (index * 7 + length) as i64 % 5;
            assert!(sorter.sort(length, false, |index| Sortable::Int(key(index))));
            let mut expected: Vec<usize> = (0..length).collect();
            expected.sort_by_key(|&index| key(index));
            assert_eq!(sorter.order(), expected);
        }
    }
}
