//! Word games through the binary.

use serde_json::{Value, json};

use super::KEEPERS_CASE;
use crate::project::{Project, assert_mentions, shipped, stem};
use crate::session::Session;

const IDLE: &str = "Watching for a save";

#[test]
fn run_prints_the_events_of_the_interface() {
    let fields = r#"secret: "banana", guesses: ["a", "x", "X"]"#;
    let stdout = Project::word_game(fields).stdout("run fight --json --engine native");
    let events: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let guess = |letter, result, misses: &[&str], repeat| json!({"event": "guess", "letter": letter, "result": result, "pattern": "_ a _ a _ a", "misses": misses, "repeat": repeat});
    let end = json!({"event": "end", "outcome": "unfinished", "word": "banana", "guesses": 2, "misses": 1});
    let guesses = [guess("a", "hit", &[], false), guess("x", "miss", &["x"], false), guess("x", "miss", &["x"], true)];
    assert_eq!(events[1..], [&guesses[..], &[end]].concat());
}

#[test]
fn shipped_word_games_run_by_name_in_an_empty_folder() {
    for path in shipped("Words") {
        assert_mentions(&Project::empty().stdout(&format!("run {}", stem(&path))), &["the word is"]);
    }
}

#[test]
fn sim_prints_the_same_bytes_on_any_threads_and_a_command_that_replays_its_hardest_word() {
    let (nowhere, sim) = (Project::empty(), "sim hangman --length 11 --keeper difficulty --seed 3 --trials 60");
    let json = nowhere.stdout(&format!("{sim} --json --threads 1"));
    assert_eq!(json, nowhere.stdout(&format!("{sim} --json --threads 3")));
    let hardest = serde_json::from_str::<Value>(&json).unwrap()["hardest"][0]["word"].take();
    let report = nowhere.stdout(sim);
    let replay = report.lines().last().unwrap().strip_prefix("Watch the hardest: turnwright ").unwrap();
    assert_mentions(&nowhere.stdout(replay), &[&format!("the word is {}.", hardest.as_str().unwrap())]);
}

#[test]
fn a_script_error_in_sim_says_how_to_replay_it() {
    let project = Project::word_game(r#"dictionary: ["ab", "cd", "ef"], guesser: entropy"#)
        .rule("keepers/k.rhai", "fn pick(families, game) {\nif game.secret == \"cd\" { throw \"no\"; } families[0] }");
    let output = project.run("sim fight --keeper k --every-word");
    assert_eq!(output.status, 1);
    assert_mentions(&output.stderr, &["k.rhai:2", "turnwright run fight --trial ", " --keeper k --every-word"]);
}

#[test]
fn solve_starts_from_the_beginning_or_from_a_position() {
    let project = Project::empty().file("w.txt", KEEPERS_CASE.join("\r\n") + "\nit's\nhorse");
    let solve = |flags: &str| {
        let solved = project.json(&format!("solve --dictionary w.txt --json {flags}"));
        assert_eq!((&solved["proven"], &solved["skipped"]), (&json!(true), &json!(1)));
        [solved["words"].clone(), solved["value"].clone(), solved["first_guess"].is_string().into()]
    };
    assert_eq!(solve("--length 3"), [json!(7), json!(3), json!(true)]);
    assert_eq!(solve("--pattern '_ A _'"), [json!(4), json!(2), json!(true)], "`baa` hides an `a` too");
    assert_eq!(solve("--pattern .a. --misses y --objective misses"), [json!(2), json!(0), json!(true)]);
    assert_eq!(solve("--length 3 --misses p,y"), [json!(1), json!(0), json!(false)]);
    for (flags, message) in [
        ("", "3, 5"),
        ("--length 4", "3, 5"),
        ("--pattern _a1", "`1` is not a letter"),
        ("--pattern _a_ --length 5", "does not have 5 places"),
        ("--pattern _a_ --misses a", "`a` is in the pattern"),
        ("--pattern zz_", "no word fits `z z _`"),
    ] {
        let output = project.run(&format!("solve --dictionary w.txt {flags}"));
        assert!(output.status == 1 && output.stderr.contains(message), "{flags}: {}", output.stderr);
    }
    assert_eq!(project.run("solve --dictionary w.txt --length 3 --time-limit soon").status, 2);
}

#[test]
fn solve_cut_short_gives_true_bounds_and_says_that_they_are_not_proven() {
    let nowhere = Project::empty();
    let value = nowhere.json("solve hangman --json")["value"].as_u64();
    for (limit, partial) in [("--time-limit 0", json!(true)), ("--nodes 50", Value::Null)] {
        let cut = nowhere.json(&format!("solve hangman --json {limit}"));
        assert!([cut["at_least"].as_u64(), value, cut["value"].as_u64()].is_sorted(), "{cut}");
        assert_eq!((&cut["proven"], &cut["partial"], cut["first_guess"].is_string()), (&json!(false), &partial, true));
    }
    assert_mentions(&nowhere.stdout("solve hangman --nodes 50"), &["not proven", "Best guess so far"]);
}

#[test]
fn each_games_flags_are_refused_by_the_other() {
    for line in [
        "run duel --keeper honest",
        "play duel --side keeper",
        "play hangman --team A",
        "explain hangman",
        "odds banana",
    ] {
        let output = Project::empty().run(line);
        assert!(output.status == 1 && output.stderr.contains("help: "), "{line}: {}", output.stderr);
    }
}

#[test]
fn check_finds_a_policys_mistake_with_or_without_a_scenario() {
    let project = Project::word_game("length: 5");
    assert_mentions(&project.stdout("check --strict"), &["1 pack and 1 scenario: 0 errors, 0 warnings"]);
    let project = project.rule("keepers/k.rhai", "fn pick(families, game) {\nbest(families, |f| f.sise) }");
    for line in ["check", "check rules/test"] {
        let output = project.run(line);
        assert_eq!(output.status, 1);
        assert_mentions(&output.stderr, &["k.rhai:2", "did you mean `size`?"]);
    }
}

#[test]
fn test_holds_a_word_game_to_its_snapshot_and_its_expectations() {
    let scenario =
        |secret| format!(r#"Words(rules: ["hangman"], secret: {secret:?}, guesses: ["a", "t"], expect: (misses: 0))"#);
    let project = Project::empty().file("scenarios/w.ron", scenario("cat"));
    assert_eq!([project.run("test").status, project.run("test --bless").status, project.run("test").status], [1, 0, 0]);
    let output = project.file("scenarios/w.ron", scenario("cab")).run("test");
    assert_mentions(&output.stdout, &["FAIL", "in guess 2", "+   2  t  miss"]);
    assert_mentions(&output.stderr, &["expected 0, but it is 1"]);
}

#[test]
fn watch_follows_the_dictionary_also_after_the_scenario_names_another() {
    let fields = |list: &str| format!("dictionary: {list:?}, keeper: largest_family, guesser: entropy");
    for (command, word) in [("run", "the word is "), ("sim --trials 2", "\n  "), ("solve", "The word is ")] {
        let project = Project::word_game(&fields("a.txt")).file("a.txt", "cat").file("lists/b", "owl");
        let mut session = Session::piped(project.command(&format!("{command} fight.ron --watch")));
        let mut sees = |wanted: &str| assert_mentions(&session.until(IDLE), &[&format!("{word}{wanted}")]);
        sees("cat");
        let project = project.file("a.txt", "horse");
        sees("horse");
        let project = project.words(&fields("lists/b"));
        sees("owl");
        let _project = project.file("lists/b", "mouse");
        sees("mouse");
    }
}

#[cfg(unix)]
#[test]
fn a_scenario_can_come_down_a_pipe() {
    let nowhere = Project::empty();
    let mut session = Session::piped(nowhere.command("run /dev/stdin"));
    session.type_line(r#"Words(rules: ["hangman"], secret: "a", guesses: ["a"])"#);
    assert_eq!(session.status(), Some(0));
    session.until("Revealed after 1 guess");
}
