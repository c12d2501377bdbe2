//! `Words(…)` files, right and wrong.

use super::{Played, simulate};
use crate::project::{Project, assert_mentions};

#[test]
fn each_mistake_names_its_line_and_a_fix() {
    for (fields, parts) in [
        (r#"secret: "ice cream", guesses: []"#, ["is not a word", "letters alone"]),
        (r#"secret: "cat", length: 4, guesses: []"#, ["does not have 4 letters", "leave one of them out"]),
        (r#"secret: "cow", dictionary: ["cat"], guesses: []"#, ["not in the dictionary", "add it"]),
        (r#"dictionary: "nowhere.txt""#, ["there is no file", "from the scenario's folder"]),
        ("length: 20, guesser: entropy", ["no word of 20 letters", "3, 4, 5"]),
        ("length: 0", ["`length` must be", "from 1 to 64"]),
        ("length: 5, keeper: honset", ["unknown keeper", "did you mean `honest`?"]),
        ("length: 5, guesser: honest", ["unknown guesser", "choose from: entropy"]),
        ("length: 5, until: Determind", ["not allowed here", "did you mean `Determined`?"]),
        ("length: 5, max_misses: 0", ["`max_misses` must be", "from 1"]),
        ("lenght: 5", ["unknown field", "did you mean `length`?"]),
        (r#"secret: "cat", guesses: "cat""#, ["expected a list", "square brackets"]),
    ] {
        let error = Project::word_game(fields).word_error();
        assert_mentions(&error, &[parts[0], parts[1], "fight.ron:2"]);
    }
    assert_mentions(&Project::word_game("guesser: entropy").word_error(), &["length of the word", "3, 4, 5"]);
    assert_mentions(&Project::word_game("length: 5").word_error(), &["nobody guesses", "fight.ron:1"]);
    assert_mentions(&Project::new().word_error(), &["this is a battle"]);
    assert_mentions(&Project::word_game("length: 5").refusal(), &["this is a word game"]);
}

#[test]
fn a_listed_guess_that_is_no_letter_is_refused_and_the_game_goes_on() {
    let scenario = Project::word_game(r#"secret: "ox", max_misses: 1, guesses: ["1", "\u{1b}[2J", "o", "x", "z"]"#);
    let scenario = scenario.word_scenario();
    let log = scenario.log(1).unwrap();
    assert_mentions(&log, &["Refused: `1` is not one letter", "`\\u{1b}[2J`", "Revealed after 2 guesses and 0 misses"]);
    assert_eq!(scenario.warnings().len(), 2);
}

#[test]
fn a_guesser_does_not_learn_a_fixed_secret_from_the_lack_of_a_list() {
    let opening = |secret: &str| {
        let scenario = Project::word_game(&format!("secret: {secret:?}, guesser: most_frequent")).word_scenario();
        let played = Played::new(&scenario, 1);
        assert_eq!(played.word, secret);
        played.answers[0].letter.clone()
    };
    assert_eq!([opening("banana"), opening("zythum")], ["e", "e"]);
}

#[test]
fn every_word_is_played_once_and_the_hardest_come_first() {
    // The guesser tries b, c and then h, so these take 1, 2, 3 and 3 guesses.
    let fields = r#"dictionary: ["rat", "hat", "cat", "bat"], keeper: honest, guesser: entropy, until: Determined"#;
    let mut project = Project::word_game(fields);
    project.options.words.every_word = true;
    let summary = simulate(&project.word_scenario(), None, 2);
    assert_eq!((summary.trials, summary.determined, summary.guesses.mean, summary.misses.mean), (4, 4, 2.25, 1.5));
    let hardest: Vec<_> = summary.hardest.iter().map(|hard| (hard.word.as_str(), hard.sample_trial)).collect();
    assert_eq!(hardest, [("rat", 4), ("hat", 3), ("cat", 2), ("bat", 1)]);
}

#[test]
fn an_honest_keeper_is_dealt_each_word_equally_often() {
    let project = Project::word_game(r#"dictionary: ["ab", "cd", "ef"], keeper: honest, guesser: entropy"#);
    let summary = simulate(&project.word_scenario(), Some(30_000), 1);
    assert!(summary.hardest.len() == 3 && summary.hardest.iter().all(|hard| hard.games.abs_diff(10_000) < 300));
}
