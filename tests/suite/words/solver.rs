//! The solver, against a search that takes no shortcut.

use std::collections::{BTreeSet, HashMap};

use turnwright::{Dictionary, Objective, WordList};

use super::{GUESSERS_CASE, KEEPERS_CASE, letters, random_words};

const OBJECTIVES: [Objective; 2] = [Objective::Guesses, Objective::Misses];

/// Plain minimax. A set of words is a set of bits.
struct BruteForce {
    /// For each letter, each of its families among all the words, with what that answer costs.
    splits: HashMap<char, Vec<(u64, u32)>>,
    known: HashMap<u64, u32>,
}

impl BruteForce {
    fn new(words: &[String], objective: Objective) -> Self {
        let split = |letter: char| {
            let mut families = HashMap::<Vec<bool>, u64>::new();
            for (place, word) in words.iter().enumerate() {
                *families.entry(word.chars().map(|own| own == letter).collect()).or_default() |= 1 << place;
            }
            let cost = |places: Vec<bool>| u32::from(objective == Objective::Guesses || !places.contains(&true));
            (letter, families.into_iter().map(|(places, family)| (family, cost(places))).collect())
        };
        Self { splits: words.concat().chars().map(split).collect(), known: HashMap::new() }
    }

    /// Nothing if the letter does not split the words.
    fn after(&mut self, words: u64, letter: char) -> Option<u32> {
        let families = self.splits[&letter].iter().map(|&(family, cost)| (family & words, cost));
        let families: Vec<_> = families.filter(|&(family, _)| family != 0).collect();
        families.iter().filter(|_| families.len() > 1).map(|&(family, cost)| cost + self.value(family)).max()
    }

    fn value(&mut self, words: u64) -> u32 {
        if let Some(&value) = self.known.get(&words) {
            return value;
        }
        let letters: Vec<char> = self.splits.keys().copied().collect();
        let value = letters.into_iter().filter_map(|letter| self.after(words, letter)).min().unwrap_or(0);
        self.known.insert(words, value);
        value
    }
}

fn dictionary(words: &[impl AsRef<str>]) -> Dictionary {
    WordList::new(words).dictionary(words[0].as_ref().chars().count()).unwrap()
}

/// Under any budget the bounds are true, and the guess keeps within the upper one.
fn agrees_with_brute_force(words: &[String]) {
    for objective in OBJECTIVES {
        let (mut brute, all) = (BruteForce::new(words, objective), (1 << words.len()) - 1);
        let value = brute.value(all);
        for nodes in [0, 3, 30, u64::MAX] {
            let solution = dictionary(words).solve(objective, nodes);
            let case = format!("{objective:?} is {value} for {words:?}, but {solution:?}");
            let guess = solution.first_guess.as_ref().map(|letter| letter.parse().unwrap());
            let achieved = guess.map_or(0, |letter| brute.after(all, letter).unwrap());
            assert!([solution.at_least, value, achieved, solution.value].is_sorted(), "{case}");
            assert!(solution.nodes <= nodes && (solution.proven || nodes < u64::MAX), "{case}");
            assert_eq!(solution.proven, solution.at_least == solution.value, "{case}");
        }
    }
}

/// `TURNWRIGHT_CASES=20` tries twenty times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TURNWRIGHT_CASES").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn small_dictionaries_agree_with_brute_force() {
    for seed in seeds(300) {
        let shape = seed as usize;
        agrees_with_brute_force(&random_words(seed, 1 + shape % 13, 1 + shape % 5, &letters(3 + shape % 7)));
    }
}

/// These are large enough for the bound from templates to decide.
#[test]
fn rhyming_dictionaries_agree_with_brute_force() {
    for seed in seeds(60) {
        let shape = seed as usize;
        agrees_with_brute_force(&random_words(seed, 20 + shape % 41, 2 + shape % 4, &letters(8 + shape % 3)));
    }
}

#[test]
fn an_alphabet_of_more_than_64_letters_agrees_with_brute_force() {
    let alphabet: Vec<char> = ('\u{4E00}'..).take(150).collect();
    let dictionaries = seeds(12).map(|seed| random_words(seed, 10, 12, &alphabet));
    let large: Vec<_> = dictionaries.filter(|words| BTreeSet::from_iter(words.concat().chars()).len() > 64).collect();
    assert!(large.len() >= 3);
    large.iter().for_each(|words| agrees_with_brute_force(words));
}

#[test]
fn values_worked_out_by_hand() {
    let values = |words: &[&str]| OBJECTIVES.map(|objective| dictionary(words).solve(objective, u64::MAX).value);
    assert_eq!(values(&["cat"]), [0, 0]);
    assert_eq!(values(&["bat", "cat", "fat", "hat", "mat", "rat"]), [5, 5], "each guess rules out one word");
    assert_eq!(values(&["ab", "ba"]), [1, 0], "a letter in every word cannot miss");
    assert_eq!((values(&KEEPERS_CASE)[0], values(&GUESSERS_CASE)[0]), (3, 2));
}
