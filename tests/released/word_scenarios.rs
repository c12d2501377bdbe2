//! Word games that scripts play: their events and their simulation.

use std::path::PathBuf;

use serde_json::{Value, json};
use turnwright::{
    Answer, Diagnostic, Dictionary, Distribution, HardWord, Objective, Options, Progress, Result, Simulation,
    WordEvent, WordOptions, WordOutcome, WordScenario, WordSetup, WordSummary,
};

use crate::support::{assert_json, own_mod, write};

#[test]
fn signatures() {
    let _: fn(&'static str, &Options) -> Result<WordScenario> = WordScenario::load;
    let _: fn(PathBuf, &Options) -> Result<WordScenario> = WordScenario::load;
    let _: fn(&str, &str, &Options) -> Result<WordScenario> = WordScenario::parse;
    // A replay may outlive its scenario.
    let _: fn(&WordScenario, u64) -> Box<dyn Iterator<Item = Result<WordEvent>>> =
        |scenario, trial| Box::new(scenario.replay(trial));
    let _: fn(&WordScenario, u64) -> Result<String> = WordScenario::log;
    let _: fn(&WordScenario) -> Option<&Dictionary> = WordScenario::dictionary;
    let _: fn(&WordScenario) -> &[Diagnostic] = WordScenario::warnings;
    let _: fn(&Simulation, &WordScenario, &Progress) -> Result<WordSummary> = Simulation::run_words;

    // Unlike the enum, its variants are exhaustive, and a program may build them.
    let _: fn(WordSetup, u64) -> WordEvent = |setup, trial| WordEvent::Start { setup, trial };
    let _: fn(Answer) -> WordEvent = WordEvent::Guess;
    let _: fn(String, String) -> WordEvent = |guess, message| WordEvent::Refused { guess, message };
    let _: fn(&'static str, u64) -> WordEvent = |side, nodes| WordEvent::Unproven { side, nodes };
    let _: fn(String) -> WordEvent = |text| WordEvent::Say { text };
    let _: fn(WordOutcome, String, u32, u32) -> WordEvent =
        |outcome, word, guesses, misses| WordEvent::End { outcome, word, guesses, misses };

    let options = WordOptions::default();
    fields!(options => dictionary: Option<PathBuf>, length: Option<usize>, secret: Option<String>, every_word: bool);
    fields!(options => keeper: Option<String>, guesser: Option<String>);
    assert_eq!((options.dictionary, options.length, options.every_word), (None, None, false));
    assert_eq!([options.secret, options.keeper, options.guesser], [None, None, None]);
}

/// An event's fields, which its JSON must have too. A later variant gives `None`.
fn read(event: &WordEvent) -> Option<Value> {
    let read = match event {
        WordEvent::Start { setup, trial } => {
            assert_json(event, json!(setup));
            json!({"event": "start", "trial": trial})
        }
        WordEvent::Guess(answer) => {
            assert_json(event, json!(answer));
            json!({"event": "guess", "letter": answer.letter, "result": answer.result})
        }
        WordEvent::Refused { guess, message } => json!({"event": "refused", "guess": guess, "message": message}),
        WordEvent::Unproven { side, nodes } => json!({"event": "unproven", "side": side, "nodes": nodes}),
        WordEvent::Say { text } => json!({"event": "say", "text": text}),
        WordEvent::End { outcome, word, guesses, misses } => {
            json!({"event": "end", "outcome": outcome, "word": word, "guesses": guesses, "misses": misses})
        }
        _ => return None,
    };
    assert_json(event, read.clone());
    Some(read)
}

fn events(scenario: &WordScenario) -> Vec<Value> {
    scenario.replay(1).filter_map(|event| read(&event.unwrap())).collect()
}

#[test]
fn a_built_in_game_is_revealed_and_logged() {
    let scenario = WordScenario::load("banana", &Options::default()).unwrap();
    let end = WordEvent::End { outcome: WordOutcome::Revealed, word: "banana".to_owned(), guesses: 4, misses: 1 };
    assert_eq!(scenario.replay(1).last().unwrap().unwrap(), end);
    assert!(scenario.warnings().is_empty() && scenario.log(1).unwrap().contains("banana"));
}

#[test]
fn listed_guesses_are_answered_or_refused_until_they_run_out() {
    let text = r#"Words(rules: ["hangman"], dictionary: ["cat", "dog"], secret: "cat", guesses: ["t", "12", "z"])"#;
    let mut options = Options::default();
    options.words.secret = Some("dog".to_owned());
    let expected = json!([
        {"event": "start", "trial": 1},
        {"event": "guess", "letter": "t", "result": "miss"},
        {"event": "refused", "guess": "12"},
        {"event": "guess", "letter": "z", "result": "miss"},
        {"event": "end", "outcome": "unfinished", "word": "dog", "guesses": 2, "misses": 2},
    ]);
    assert_json(&events(&WordScenario::parse("game", text, &options).unwrap()), expected);
    let unproven = read(&WordEvent::Unproven { side: "keeper", nodes: 9 });
    assert_json(&unproven, json!({"event": "unproven", "side": "keeper", "nodes": 9}));
}

#[test]
fn a_simulation_plays_every_word_once() {
    let guesser = r#"fn guess(game) { say("Hmm"); if game.guesses == 0 { "d" } else { "t" } }"#;
    let (folder, mut options) = own_mod("hangman", &[("guessers/plain.rhai", guesser)]);
    write(folder.path(), "list.txt", "ash\ncat\ndog\nhorse\nit's\n");
    options.words.dictionary = Some(folder.path().join("list.txt"));
    (options.words.length, options.words.every_word) = (Some(3), true);
    (options.words.keeper, options.words.guesser) = (Some("honest".to_owned()), Some("plain".to_owned()));
    let text = r#"Words(rules: ["hangman"], seed: 4, until: Determined, max_misses: 5)"#;
    let scenario = WordScenario::parse("game", text, &options).unwrap();
    assert_eq!(scenario.dictionary().unwrap().words().len(), 3);
    assert!(events(&scenario).contains(&json!({"event": "say", "text": "Hmm"})));

    let summary = Simulation::default().run_words(&scenario, &Progress::default()).unwrap();
    json_fields!(summary => trials: u64, revealed: u64, determined: u64, lost: u64, unfinished: u64, unproven: u64);
    json_fields!(summary => guesses: Distribution, misses: Distribution, hardest: Vec<HardWord>);
    fields!(summary => setup: WordSetup, partial: bool);
    let (setup, hardest) = (&summary.setup, &summary.hardest[0]);
    json_fields!(hardest => word: String, games: u64, guesses: f64, misses: f64, sample_trial: u64);
    json_fields!(setup => format: u64, packs: Vec<String>, rules_hash: String, seed: u64, length: usize);
    json_fields!(setup => words: Option<usize>, skipped: u64, keeper: Option<String>, guesser: Option<String>);
    json_fields!(setup => objective: Objective, max_misses: Option<u32>);
    assert!(setup.format >= 1 && !summary.partial);
    assert_eq!(&serde_json::from_value::<WordSetup>(json!(setup)).unwrap(), setup);
    assert_json(&summary, json!(setup));

    // `d` settles dog. The others miss it, and `t` then hits cat and misses ash.
    let expected = json!({
        "packs": ["hangman", "own"], "seed": 4, "length": 3, "words": 3, "skipped": 1,
        "keeper": "honest", "guesser": "plain", "objective": "guesses", "max_misses": 5,
        "trials": 3, "revealed": 0, "determined": 3, "lost": 0, "unfinished": 0, "unproven": 0,
        "guesses": {"mean": 5.0 / 3.0, "min": 1, "max": 2}, "misses": {"mean": 1, "variance": 1},
    });
    assert_json(&summary, expected);
    assert_json(hardest, json!({"word": "ash", "games": 1, "guesses": 2, "misses": 2, "sample_trial": 1}));
}
