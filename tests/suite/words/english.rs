//! Debian's `wamerican` 2020.12.07. The benchmark checks the whole table.

use turnwright::{Objective, WordList};

#[test]
#[ignore = "needs TURNWRIGHT_ENGLISH, the word list of Debian's `wamerican`"]
fn debians_list_loads_as_it_is_and_its_small_words_have_the_known_values() {
    let path = std::env::var_os("TURNWRIGHT_ENGLISH").expect("TURNWRIGHT_ENGLISH is set");
    let text = std::fs::read_to_string(&path).unwrap();
    let possessives = text.lines().filter(|word| word.contains('\'')).count() as u64;
    let whole = WordList::load(path).unwrap();
    assert_eq!(whole.skipped(), possessives);
    assert!(whole.dictionary(6).unwrap().words().any(|word| word == "éclair"));

    let small = WordList::new(text.lines().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())));
    for (length, words, values) in [(3, 665, [15, 14]), (5, 4667, [15, 12]), (10, 7387, [7, 4]), (12, 3199, [5, 3])] {
        let dictionary = small.dictionary(length).unwrap();
        let solved = [Objective::Guesses, Objective::Misses].map(|objective| dictionary.solve(objective, u64::MAX));
        assert_eq!((dictionary.words().len(), solved.map(|solution| solution.value)), (words, values));
    }
}
