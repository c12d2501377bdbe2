//! The pack's keepers and guessers, and those of mods.

use turnwright::{Objective, WordEvent, WordGame, WordScenario};

use super::{GUESSERS_CASE, KEEPERS_CASE, Played, letters, random_words, simulate};
use crate::project::{Project, assert_mentions};

const KEEPERS: [&str; 5] = ["honest", "largest_family", "prefer_misses", "difficulty", "optimal"];
const RANDOM_GUESSER: &str = "fn guess(game) { let all = game.choices; all[roll(0, all.len() - 1)].letter }";

fn game(words: &[impl std::fmt::Debug], fields: &str) -> Project {
    Project::word_game(&format!("dictionary: {words:?}, until: Determined, {fields}"))
}

fn play(words: &[impl std::fmt::Debug], fields: &str) -> Played {
    Played::new(&game(words, fields).word_scenario(), 1)
}

#[test]
fn whatever_a_keeper_does_some_word_fits_every_answer() {
    let wild = [
        "families[roll(0, families.len() - 1)]",
        "best(families, |family| -family.size)",
        "best(families, |family| if family.contains(game.secret) { 0 } else { uniform(1, 2) })",
        "families.reverse(); families += families; families[game.guesses % families.len()]",
    ];
    for seed in 0..36 {
        let words = random_words(seed, 25, 2 + seed as usize % 4, &letters(7));
        let keeper = KEEPERS.get(seed as usize % 9).unwrap_or(&"wild");
        let fields =
            format!("dictionary: {words:?}, keeper: {keeper}, guesses: [\"z\", \"a\", \"A\"], guesser: random");
        let project = Project::word_game(&fields)
            .rule("keepers/wild.rhai", format!("fn pick(families, game) {{ {} }}", wild[seed as usize % 4]))
            .rule("guessers/random.rhai", RANDOM_GUESSER);
        let scenario = project.word_scenario();
        for Played { answers, word } in (1..=8).map(|trial| Played::new(&scenario, trial)) {
            assert!(words.contains(&word));
            let mut guessed = String::new();
            for answer in &answers {
                guessed += &answer.letter;
                let shown = word.chars().map(|letter| if guessed.contains(letter) { letter } else { '_' });
                assert_eq!(answer.pattern.replace(' ', ""), String::from_iter(shown), "{fields}");
                assert_eq!(answer.misses.contains(&answer.letter), !word.contains(&answer.letter), "{fields}");
            }
            assert_eq!(answers.last().unwrap().pattern.replace(' ', ""), word);
        }
    }
}

#[test]
fn the_optimal_keeper_forces_three_guesses_where_the_largest_family_falls_in_two() {
    let can_fall_in_two = |keeper: &str| {
        let pairs = "ablpswy".chars().flat_map(|first| "ablpswy".chars().map(move |second| [first, second]));
        pairs
            .map(|pair| play(&KEEPERS_CASE, &format!("keeper: {keeper}, guesses: {pair:?}")))
            .any(|played| played.answers.last().unwrap().words_left == Some(1))
    };
    assert_eq!([can_fall_in_two("largest_family"), can_fall_in_two("optimal")], [true, false]);
}

#[test]
fn the_optimal_guesser_needs_two_where_the_smallest_largest_family_needs_three() {
    let guesses = |guesser| play(&GUESSERS_CASE, &format!("keeper: optimal, guesser: {guesser}")).answers.len();
    assert_eq!([guesses("optimal"), guesses("smallest_largest_family")], [2, 3]);
}

#[test]
fn the_optimal_policies_meet_at_the_solvers_value() {
    for (seed, objective) in (0..16).zip([Objective::Guesses, Objective::Misses].into_iter().cycle()) {
        let words = random_words(seed, 30, 3, &letters(9));
        let scenario = |sides: &str, every_word| {
            let mut project = game(&words, &format!("objective: {objective:?}, {sides}"));
            project.options.words.every_word = every_word;
            project.rule("guessers/random.rhai", RANDOM_GUESSER).word_scenario()
        };
        let costs = |scenario: &WordScenario, trials| {
            let summary = simulate(scenario, trials, 1);
            if objective == Objective::Guesses { summary.guesses } else { summary.misses }
        };
        let on_every_word = scenario("guesser: optimal", true);
        let value = f64::from(on_every_word.dictionary().unwrap().solve(objective, u64::MAX).value);
        assert_eq!(costs(&on_every_word, None).max, value);
        assert_eq!(costs(&scenario("keeper: optimal, guesser: optimal", false), Some(1)).max, value);
        assert!(costs(&scenario("keeper: optimal, guesser: random", false), Some(10)).min >= value);
    }
}

#[test]
fn each_greedy_policy_does_what_its_name_says() {
    let words = ["cat", "hat", "rat", "dog"];
    let first = |fields: &str| play(&words, fields).answers.swap_remove(0).pattern;
    assert_eq!(first(r#"keeper: largest_family, guesses: ["a"]"#), "_ a _");
    assert_eq!(first(r#"keeper: prefer_misses, guesses: ["a"]"#), "_ _ _");
    assert_eq!(first(r#"keeper: honest, secret: "rat", guesses: ["r"]"#), "r _ _");

    // `a` is in five words and splits them 5 + 1; `b` splits them 2 + 2 + 2; `c`, 1 + 1 + 1 + 3.
    let words = ["abcd", "abec", "acbf", "agbh", "aijk", "lmno"];
    let guess = |guesser| play(&words, &format!("guesser: {guesser}")).answers.swap_remove(0).letter;
    assert_eq!(["most_frequent", "smallest_largest_family", "entropy"].map(guess), ["a", "b", "c"]);
}

#[test]
fn difficulty_runs_from_honest_to_the_largest_family() {
    let misses = |keeper: &str, difficulty: f64| {
        let project = Project::word_game(&format!("length: 3, keeper: {keeper}, guesser: most_frequent"));
        simulate(&project.set(&format!("params.difficulty={difficulty}")).word_scenario(), Some(40), 1).misses
    };
    assert_eq!(misses("difficulty", 0.0), misses("honest", 0.0));
    assert_eq!(misses("difficulty", 1.0), misses("largest_family", 0.0));
    assert!(misses("difficulty", 0.0).mean < misses("difficulty", 1.0).mean);
}

#[test]
fn a_trial_is_the_same_game_alone_after_others_and_on_any_thread() {
    let words = random_words(5, 12, 4, &letters(9));
    let sides = KEEPERS.iter().flat_map(|keeper| ["optimal", "random"].map(|guesser| (keeper, guesser)));
    for (keeper, guesser) in sides {
        let fields = format!("keeper: {keeper}, guesser: {guesser}, max_misses: 2, set: [\"params.solver_nodes=4\"]");
        let project = game(&words, &fields).rule("guessers/random.rhai", RANDOM_GUESSER);
        let summary = simulate(&project.word_scenario(), Some(32), 1);
        assert_eq!(summary, simulate(&project.word_scenario(), Some(32), 3), "{fields}");
        let scenario = project.word_scenario();
        let alone: Vec<Played> = (1..=32).rev().map(|trial| Played::new(&scenario, trial)).collect();
        let guesses: usize = alone.iter().map(|played| played.answers.len()).sum();
        assert_eq!(summary.guesses.mean, guesses as f64 / 32.0, "{fields}");
        for hard in &summary.hardest {
            assert_eq!(alone.iter().filter(|played| played.word == hard.word).count() as u64, hard.games, "{fields}");
            assert_eq!(alone[32 - hard.sample_trial as usize].word, hard.word, "{fields}");
        }
    }
}

#[test]
fn the_optimal_policies_say_when_their_nodes_run_out() {
    let project = Project::word_game("length: 12, keeper: optimal, guesser: optimal");
    let unproven = |scenario: &WordScenario| {
        let events = scenario.replay(1).filter(|event| matches!(event, Ok(WordEvent::Unproven { .. })));
        (events.count(), simulate(scenario, Some(3), 1).unproven)
    };
    assert_eq!(unproven(&project.word_scenario()), (0, 0));
    let starved = project.set("params.solver_nodes=0").word_scenario();
    assert!(matches!(unproven(&starved), (2.., 3)));
    assert_mentions(&starved.log(1).unwrap(), &["The guesser's 0 nodes ran out", "The keeper's 0 nodes", "Revealed"]);
}

#[test]
fn scripts_see_the_game_as_the_library_does() {
    let keeper = "fn pick(families, game) {\n\
        for f in families { say(`${game.letter}: ${f.pattern} ${f.size} ${f.hit} ${f.contains(\"Hat\")}`); }\n\
        families[0] }";
    let guesser = "fn guess(game) {\n\
        say(`${game.pattern} ${game.length} ${game.size} ${game.guesses} ${game.misses} ${game.has_guessed('X')}`);\n\
        'O' }";
    let project = game(&["cat", "hat", "hot"], r#"keeper: k, guesser: g, guesses: ["x", "t"], max_misses: 2"#);
    let scenario = project.rule("keepers/k.rhai", keeper).rule("guessers/g.rhai", guesser).word_scenario();
    let seen = ["_ _ t 3 3 2 1 true", "o: _ _ t 2 false true", "o: _ o t 1 true false", "Lost after 3 guesses"];
    assert_mentions(&scenario.log(1).unwrap(), &seen);
    let played = Played::new(&scenario, 1);
    let mut library = WordGame::with_dictionary(&played.word, scenario.dictionary().unwrap()).unwrap();
    assert_eq!(played.answers, ["x", "t", "o"].map(|letter| library.guess(letter).unwrap()));
    assert_eq!(played.letters(), "xto");
}

#[test]
fn a_broken_policy_is_an_error_at_its_line() {
    for (file, script, message) in [
        ("guessers/p.rhai", "fn guess(game) {\ngame.secret }", "has no `secret`"),
        ("guessers/p.rhai", "fn guess(game) {\n[game].map(|g| g.secret)[0] }", "secret"),
        ("guessers/p.rhai", "\nfn guess(game) { \"z\" }", "`z` has been guessed already"),
        ("guessers/p.rhai", "\nfn guess(game) { \"ab\" }", "must return one letter"),
        ("guessers/p.rhai", "\nfn guess(game) { 5 }", "must return text"),
        ("guessers/p.rhai", "\nfn gess(game) { \"a\" }", "did you mean `guess`?"),
        ("guessers/p.rhai", "\nlet seen = 0;\nfn guess(game) { \"a\" }", "keeps nothing"),
        ("guessers/p.rhai", "fn guess(game) {\ngame.solve(-1).letter }", "cannot search -1 nodes"),
        ("keepers/p.rhai", "\nfn pick(families, game) { \"cat\" }", "must return a family"),
        ("keepers/p.rhai", "\nfn pick(families, game) { families.find(|f| false) }", "returned nothing"),
        ("keepers/p.rhai", "fn pick(families, game) {\nfamilies[0].size = 9; families[0] }", "cannot be changed"),
        ("keepers/p.rhai", "fn pick(families, game) {\nfamilies[roll(0, 0.5)] }", "floor"),
        ("keepers/p.rhai", "fn pick(families, game) {\nfamilies[params.dificulty] }", "did you mean `difficulty`?"),
    ] {
        let sides = if file.starts_with('k') { "keeper: p, guesser: entropy" } else { "guesser: p" };
        assert_mentions(&game(&["cat", "hat"], sides).rule(file, script).word_error(), &[message, "p.rhai:2"]);
    }
}

#[test]
fn a_policy_cannot_search_for_ever() {
    let endless = "fn guess(game) {\nloop { game.solve(10000); } }";
    let error = Project::word_game("length: 6, guesser: p").rule("guessers/p.rhai", endless).word_error();
    assert_mentions(&error, &["one move searched more than 200,000,000 nodes", "p.rhai:2"]);
}

#[test]
fn a_mod_replaces_a_policy_or_the_starter_list_and_the_two_games_ignore_each_others_packs() {
    let project = Project::word_game(r#"keeper: largest_family, guesses: ["a"]"#)
        .rule("keepers/largest_family.rhai", "fn pick(families, game) { best(families, |family| -family.size) }")
        .rule("words.txt", "cat\nhat\ndog")
        .with_mod("tactics");
    assert_eq!(Played::new(&project.word_scenario(), 1).word, "dog");
    assert_eq!(Project::new().with_mod("hangman").play().end()["winner"], "A");
}
