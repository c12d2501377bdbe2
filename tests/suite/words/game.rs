//! The rules, through the library and with no scripts.

use turnwright::{Objective, Reply, Until, WordGame, WordList, WordOutcome};

use crate::project::assert_mentions;

fn after(secret: &str, guesses: &[&str]) -> WordGame {
    let mut game = WordGame::new(secret).unwrap();
    guesses.iter().for_each(|guess| drop(game.guess(guess).unwrap()));
    game
}

#[test]
fn a_hit_shows_every_place_and_misses_keep_their_order() {
    let mut game = after("banana", &["z", "c"]);
    let answer = game.guess("a").unwrap();
    assert_eq!((answer.result, answer.pattern.as_str(), answer.repeat), (Reply::Hit, "_ a _ a _ a", false));
    assert_eq!(game.guess("x").unwrap().misses, ["z", "c", "x"]);
    assert_eq!(game.outcome(), None);
    assert_eq!(after("banana", &["n", "b", "a"]).outcome(), Some(WordOutcome::Revealed));
}

#[test]
fn a_repeated_wrong_letter_costs_no_second_life() {
    let mut game = after("cat", &["x"]).max_misses(Some(2));
    let again = game.guess("X").unwrap();
    assert_eq!((again.result, again.repeat, again.misses.len(), game.outcome()), (Reply::Miss, true, 1, None));
    game.guess("y").unwrap();
    assert_eq!(game.outcome(), Some(WordOutcome::Lost));
    assert_mentions(&game.guess("c").unwrap_err().to_string(), &["the game is over"]);
}

#[test]
fn a_capital_and_its_small_letter_are_one() {
    assert_eq!(after("Alabama", &["a"]).pattern(), "a _ a _ a _ a");
    assert_eq!(after("alabama", &["A"]).pattern(), "a _ a _ a _ a");
    assert_eq!(after("ΣΟΦΟΣ", &["ς"]).pattern(), "σ _ _ _ σ");
    assert_eq!(after("İzmir", &["i"]).pattern(), "i _ _ i _");
}

#[test]
fn accented_letters_can_be_guessed_in_either_normal_form() {
    for (secret, guess) in [("été", "e\u{301}"), ("e\u{301}te\u{301}", "É"), ("ÉTÉ", "é")] {
        assert_eq!(after(secret, &["e", guess]).pattern(), "é _ é");
    }
    // No single character stands for this letter.
    assert_eq!(after("ọ̀rọ̀", &["o\u{300}\u{323}"]).pattern(), "ọ̀ _ ọ̀");
}

#[test]
fn anything_but_one_letter_is_refused_and_costs_nothing() {
    let mut game = after("cat", &[]).max_misses(Some(1));
    for guess in ["", " ", "ab", "1", "?", "_", "\u{301}", "\u{1b}", "a b"] {
        assert_mentions(&game.guess(guess).unwrap_err().to_string(), &["is not one letter"]);
    }
    assert_eq!((game.misses().count(), game.outcome()), (0, None));
}

#[test]
fn the_secret_changes_only_to_a_word_that_fits() {
    let mut game = after("banana", &["x", "b"]);
    game.change_secret("BOTTLE").unwrap();
    assert_eq!(game.guess("t").unwrap().pattern, "b _ t t _ _");
    for (word, reason) in [
        ("buxton", "guess 1: `x` was a miss"),
        ("kettle", "guess 2: `b` was a hit at exactly `b _ _ _ _ _`"),
        ("buttet", "guess 3: `t`"),
        ("bottles", "does not have 6 letters"),
        ("bott1e", "`1` is not a letter"),
    ] {
        assert_mentions(&game.change_secret(word).unwrap_err().to_string(), &[reason]);
    }
    assert_eq!(game.secret(), "bottle");
}

#[test]
fn a_revealed_letter_rules_out_words_that_hide_it_too() {
    let dictionary = WordList::new(["tent", "tend", "teal", "bend"]).dictionary(4).unwrap();
    let mut game = WordGame::with_dictionary("teal", &dictionary).unwrap().until(Until::Determined).max_misses(Some(1));
    game.guess("t").unwrap();
    assert_eq!(game.candidates().collect::<Vec<_>>(), ["teal", "tend"]);
    assert_mentions(&game.change_secret("team").unwrap_err().to_string(), &["not in the dictionary"]);
    assert_eq!(game.solve(Objective::Guesses, 100).unwrap().value, 1);
    assert_eq!(game.guess("d").unwrap().words_left, Some(1));
    assert_eq!(game.outcome(), Some(WordOutcome::Determined), "even by the last miss allowed");
}
