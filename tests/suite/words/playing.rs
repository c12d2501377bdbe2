//! `play`, on either side of a word game.

use std::io::Write;
use std::process::Stdio;

use crate::project::{Project, assert_mentions};

const RHYMES: &str = r#"dictionary: ["bat", "cat", "hat", "hot"], keeper: largest_family, guesser: most_frequent"#;

/// The log and the messages of a game that must end well.
fn play(project: &Project, flags: &str, input: &str) -> [String; 2] {
    let mut command = project.command(&format!("play fight.ron {flags}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}", texts[1]);
    texts
}

#[test]
fn a_guesser_loses_nothing_by_a_slip_a_repeat_or_an_undo() {
    let project = Project::word_game(r#"secret: "quiz", max_misses: 3"#);
    let [log, messages] = play(&project, "", "q\r\nzz\n\n\u{1b}[2J\nx\nX\ny\nundo\nU\ni\nz\n");
    assert_mentions(&log, &["a repeat", "Revealed after 5 guesses and 1 miss: the word is quiz."]);
    assert_mentions(&messages, &["Refused: `zz` is not one letter", "`\\u{1b}[2J`"]);
}

#[test]
fn a_hint_is_the_solvers_move_for_either_side() {
    let project = Project::word_game(&format!("dictionary: {:?}, guesses: [\"y\"]", super::KEEPERS_CASE));
    let [_, messages] = play(&project, "--side keeper --secret lap", "?\n");
    let word = messages.split_once("Hint: answer from ").unwrap().1;
    assert!(word[..3].ends_with('y') && word.contains("in 2 guesses"), "the smaller family is harder: {word}");
    let project = project.words(&format!("dictionary: {:?}", super::GUESSERS_CASE));
    assert_mentions(&play(&project, "", "hint\n")[1], &["Hint: guess f", "in 2 guesses"]);
}

#[test]
fn a_keeper_answers_with_words_or_patterns_and_cannot_cheat() {
    let project = Project::word_game(RHYMES);
    let [log, messages] = play(&project, "--side keeper", "a__\n_a_\nhot\nrat\ncat\n-\n\n\n\n");
    assert_mentions(&log, &["1  a  hit   _ a _", "2  b  miss", "3  c  miss", "the word is hat."]);
    let refusals =
        ["no word of the dictionary answers `a` with `a _ _`", "`hot` contradicts guess 1: `a`", "`rat` is not in"];
    assert_mentions(&messages, &refusals);
}

#[test]
fn a_saved_game_replays_with_the_same_answers() {
    let project = Project::word_game(r#"dictionary: "w.txt", keeper: difficulty, until: Determined"#)
        .file("w.txt", "bat\ncat\nhat\nhot\nrat");
    let [log, _] = play(&project, "--seed 4 --json --save saved/game.ron", "b\nh\n");
    let replayed = project.stdout("run saved/game.ron --json");
    assert_eq!(log.lines().skip(1).collect::<Vec<_>>(), replayed.lines().skip(1).collect::<Vec<_>>());
}

#[cfg(unix)]
#[test]
fn in_a_terminal_an_edit_replays_the_guesses_under_the_new_keeper() {
    let project = Project::word_game(RHYMES);
    let mut command = project.command("play fight.ron");
    command.env("NO_COLOR", "1");
    let mut session = crate::session::Session::in_terminal(command);
    session.until("> ");
    session.type_line("a");
    session.until("hit   _ a _");
    let _project = project.rule("keepers/largest_family.rhai", "fn pick(families, game) { families[0] }");
    session.until("The rules have changed");
    session.until("miss  _ _ _");
    session.type_line("quit");
    session.until("the word is hot");
    assert_eq!(session.status(), Some(0));
}
