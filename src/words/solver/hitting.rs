//! Hitting sets: the fewest letters such that every word, or all but one, has one of them.

use super::meter::{Halt, Meter};
use crate::words::lexicon::LetterId;

/// Letters as bits. Past 64 of them, several share a bit, which can only make a hitting set smaller.
pub(super) type LetterSet = u64;

pub(super) fn bit(letter: LetterId) -> LetterSet {
    1 << (letter % LetterSet::BITS)
}

fn members(mut set: LetterSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// The letter with the most weight, when each word gives its letters `weight`.
fn heaviest(words: &[LetterSet], weight: impl Fn(LetterSet) -> u32) -> LetterSet {
    let (mut weights, mut all) = ([0u32; LetterSet::BITS as usize], 0);
    for &word in words {
        let weight = weight(word);
        members(word).for_each(|letter| weights[letter] += weight);
        all |= word;
    }
    members(all).max_by_key(|&letter| weights[letter]).map_or(0, |letter| 1 << letter)
}

/// A hitting set that may not be the smallest. It may leave `spare` words out.
pub(super) fn greedy(words: &[LetterSet], spare: usize) -> LetterSet {
    let (mut left, mut chosen) = (words.to_vec(), 0);
    while left.len() > spare {
        let letter = heaviest(&left, |_| 1);
        left.retain(|word| word & letter == 0);
        chosen |= letter;
    }
    chosen
}

/// A hitting set of at most `size` letters, if there is one. The words are those of `stack` from
/// `start` on, and are taken off it.
pub(super) fn within(
    stack: &mut Vec<LetterSet>,
    start: usize,
    size: u32,
    spare: usize,
    meter: &mut Meter<'_>,
) -> Result<Option<LetterSet>, Halt> {
    let found = loop {
        meter.tick()?;
        let words = &stack[start..];
        if words.len() <= spare {
            break Some(0);
        }
        // A word whose letters have all been ruled out must be spared.
        let lost = words.iter().filter(|&&word| word == 0).count();
        if lost > spare || size == 0 || disjoint(words) > size as usize + spare {
            break None;
        }
        let forced =
            words.iter().filter(|word| lost == spare && word.is_power_of_two()).fold(0, |all, word| all | word);
        // The fewer letters a word has left, the more it matters to hit it now.
        let chosen = if forced == 0 { heaviest(words, |word| 256 >> (2 * word.count_ones().min(4))) } else { forced };
        let end = stack.len();
        if let Some(size) = size.checked_sub(chosen.count_ones()) {
            for place in start..end {
                if stack[place] & chosen == 0 {
                    stack.push(stack[place]);
                }
            }
            if let Some(rest) = within(stack, end, size, spare, meter)? {
                break Some(rest | chosen);
            }
        }
        if forced != 0 {
            break None;
        }
        stack[start..].iter_mut().for_each(|word| *word &= !chosen);
    };
    stack.truncate(start);
    Ok(found)
}

/// How many words, at least, share no letter with each other. Each needs a letter of its own.
fn disjoint(words: &[LetterSet]) -> usize {
    let (mut used, mut count) = (0, 0);
    for sizes in [0..=1, 2..=2, 3..=LetterSet::BITS] {
        for &word in words {
            if word & used == 0 && sizes.contains(&word.count_ones()) {
                (used, count) = (used | word, count + 1);
            }
        }
    }
    count
}
