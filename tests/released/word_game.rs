//! Word lists, a game played by hand, and the solver.

use std::path::PathBuf;

use serde_json::json;
use turnwright::{Answer, Dictionary, Objective, Reply, Result, Solution, Until, WordGame, WordList, WordOutcome};

use crate::support::{assert_json, write};

/// Only `a` tells all three apart, and it may miss. No letter is in all of them.
fn dictionary() -> Dictionary {
    WordList::new(["cat", "ash", "dog"]).dictionary(3).unwrap()
}

#[test]
fn signatures() {
    let _: fn(&'static str) -> Result<WordList> = WordList::load;
    let _: fn(PathBuf) -> Result<WordList> = WordList::load;
    let _: fn(Vec<String>) -> WordList = WordList::new;
    let _: fn(&WordList) -> u64 = WordList::skipped;
    let _: fn(&WordList) -> Vec<usize> = |list| list.lengths().collect();
    let _: fn(&WordList, usize) -> Result<Dictionary> = WordList::dictionary;

    let _: fn(&Dictionary) -> usize = Dictionary::length;
    let _: fn(&Dictionary) -> Box<dyn ExactSizeIterator<Item = &str> + '_> = |words| Box::new(words.words());
    let _: fn(&Dictionary, Objective, u64) -> Solution = Dictionary::solve;

    let _: fn(&str) -> Result<WordGame> = WordGame::new;
    let _: fn(&str, &Dictionary) -> Result<WordGame> = WordGame::with_dictionary;
    let _: fn(WordGame, Until) -> WordGame = WordGame::until;
    let _: fn(WordGame, Option<u32>) -> WordGame = WordGame::max_misses;
    let _: fn(&mut WordGame, &str) -> Result<Answer> = WordGame::guess;
    let _: fn(&mut WordGame, &str) -> Result<()> = WordGame::change_secret;
    let _: fn(&WordGame) -> &str = WordGame::secret;
    let _: fn(&WordGame) -> String = WordGame::pattern;
    let _: fn(&WordGame) -> Vec<&str> = |game| game.misses().collect();
    let _: fn(&WordGame) -> Vec<&str> = |game| game.candidates().collect();
    let _: fn(&WordGame) -> Option<WordOutcome> = WordGame::outcome;
    let _: fn(&WordGame, Objective, u64) -> Option<Solution> = WordGame::solve;
}

#[test]
fn the_enums_are_exhaustive() {
    for (reply, json) in [(Reply::Hit, "hit"), (Reply::Miss, "miss")] {
        let (Reply::Hit | Reply::Miss) = reply;
        assert_json(&reply, json!(json));
    }
    for (objective, json) in [(Objective::Guesses, "guesses"), (Objective::Misses, "misses")] {
        let (Objective::Guesses | Objective::Misses) = objective;
        assert_json(&objective, json!(json));
        assert_eq!(serde_json::from_value::<Objective>(json!(json)).unwrap(), objective);
    }
    let outcomes = [WordOutcome::Revealed, WordOutcome::Determined, WordOutcome::Lost, WordOutcome::Unfinished];
    let (WordOutcome::Revealed | WordOutcome::Determined | WordOutcome::Lost | WordOutcome::Unfinished) = outcomes[0];
    assert_json(&outcomes, json!(["revealed", "determined", "lost", "unfinished"]));
    let (Until::Revealed | Until::Determined) = Until::default();
    assert_eq!((Until::default(), Objective::default()), (Until::Revealed, Objective::Guesses));
}

#[test]
fn a_list_keeps_each_word_once_in_small_letters() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "words.txt", "dog\nCat\ncat\nit's\nhorse\n");
    let list = WordList::load(folder.path().join("words.txt")).unwrap();
    assert_eq!((list.lengths().collect::<Vec<_>>(), list.skipped()), (vec![3, 5], 1));
    let short = list.dictionary(3).unwrap();
    assert_eq!((short.length(), short.words().collect::<Vec<_>>()), (3, vec!["cat", "dog"]));
    assert!(list.dictionary(4).is_err());
}

#[test]
fn the_keeper_may_take_any_word_that_fits() {
    let mut game = WordGame::new("banana").unwrap();
    let hit = game.guess("A").unwrap();
    json_fields!(hit => letter: String, result: Reply, pattern: String, misses: Vec<String>, repeat: bool);
    assert_json(&hit, json!({"letter": "a", "result": "hit", "pattern": "_ a _ a _ a", "misses": [], "repeat": false}));
    assert_eq!((hit.words_left, game.guess("x").unwrap().result), (None, Reply::Miss));
    assert!(game.guess("x").unwrap().repeat && game.guess("xy").is_err());
    assert_eq!((game.pattern().as_str(), game.misses().collect::<Vec<_>>()), ("_ a _ a _ a", vec!["x"]));

    game.change_secret("papaya").unwrap();
    assert!(game.change_secret("carrot").is_err());
    assert_eq!((game.secret(), game.outcome(), game.solve(Objective::Guesses, 1)), ("papaya", None, None));
    game.guess("p").unwrap();
    game.guess("y").unwrap();
    assert_eq!(game.outcome(), Some(WordOutcome::Revealed));
}

#[test]
fn a_dictionary_narrows_until_the_word_is_determined_or_the_game_is_lost() {
    assert!(WordGame::with_dictionary("cow", &dictionary()).is_err());
    let mut game = WordGame::with_dictionary("cat", &dictionary()).unwrap().until(Until::Determined);
    let mut strict = game.clone().max_misses(Some(1));
    strict.guess("z").unwrap();
    assert_eq!(strict.outcome(), Some(WordOutcome::Lost));

    let miss = game.guess("d").unwrap();
    json_fields!(miss => words_left: Option<usize>);
    assert_eq!((miss.words_left, game.candidates().collect::<Vec<_>>()), (Some(2), vec!["ash", "cat"]));
    assert_eq!(game.solve(Objective::Misses, 10_000).unwrap().value, 0);
    game.guess("t").unwrap();
    assert_eq!(game.outcome(), Some(WordOutcome::Determined));
}

#[test]
fn the_solver_finds_the_one_letter_that_tells_the_words_apart() {
    let solution = dictionary().solve(Objective::Guesses, 10_000);
    json_fields!(solution => value: u32, proven: bool, at_least: u32, first_guess: Option<String>, nodes: u64);
    assert_json(&solution, json!({"value": 1, "proven": true, "at_least": 1, "first_guess": "a"}));
    assert_eq!(dictionary().solve(Objective::Misses, 10_000).value, 1);
}
