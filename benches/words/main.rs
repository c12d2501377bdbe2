//! Solves every length of Debian's `wamerican`, and prints the table in docs/words.md.
//!
//! With `--check`, it times nothing: it holds that table's values to the solver, and the solver to
//! its own guesser, played against every word.

use std::time::Instant;
use std::{env, fs, process};

use turnwright::{Dictionary, Objective, Options, Progress, Simulation, WordList, WordScenario, WordSummary};

const DEBIAN_LIST: &str = "/usr/share/dict/american-english";
const PAGE: &str = include_str!("../../docs/words.md");
const GREEDY: [&str; 3] = ["most_frequent", "smallest_largest_family", "entropy"];
const OBJECTIVES: [Objective; 2] = [Objective::Guesses, Objective::Misses];
/// The lengths at which `--check` also plays every word.
const PLAYED_LENGTHS: [usize; 4] = [3, 5, 10, 12];

fn scenario(dictionary: &Dictionary, fields: &str, every_word: bool) -> WordScenario {
    let words: Vec<&str> = dictionary.words().collect();
    let text = format!("Words(rules: [\"hangman\"], dictionary: {words:?}, until: Determined, {fields})");
    let mut options = Options::default();
    options.words.every_word = every_word;
    WordScenario::parse("benchmark", &text, &options).unwrap_or_else(|error| panic!("{error}"))
}

/// A guesser that rolls no dice does as badly against the best keeper as on its worst word.
fn on_every_word(dictionary: &Dictionary, guesser: &str, objective: Objective) -> WordSummary {
    let scenario = scenario(dictionary, &format!("guesser: {guesser}, objective: {objective:?}"), true);
    Simulation::default().run_words(&scenario, &Progress::default()).unwrap()
}

/// The seconds that this thread has run, where the system tells. Other programs do not add to them.
fn processor_time() -> Option<f64> {
    let nanoseconds: f64 = fs::read_to_string("/proc/thread-self/schedstat").ok()?.split(' ').next()?.parse().ok()?;
    Some(nanoseconds / 1e9)
}

/// The proven value, and the seconds that it took.
fn solve(dictionary: &Dictionary, objective: Objective) -> (u32, f64) {
    let (began, before) = (Instant::now(), processor_time());
    let solution = dictionary.solve(objective, u64::MAX);
    assert!(solution.proven);
    let spent = processor_time().zip(before).map(|(now, before)| now - before);
    (solution.value, spent.unwrap_or(began.elapsed().as_secs_f64()))
}

/// The start of a length's row, as far as it is the same on every machine.
fn row(dictionary: &Dictionary, [guesses, misses]: [u32; 2]) -> String {
    format!("| {} | {} | {guesses} | {misses} |", dictionary.length(), dictionary.words().len())
}

fn check(dictionaries: &[Dictionary]) {
    for dictionary in dictionaries {
        let values = OBJECTIVES.map(|objective| solve(dictionary, objective).0);
        let row = row(dictionary, values);
        assert!(PAGE.contains(&format!("\n{row}")), "docs/words.md has no row {row}");
        if PLAYED_LENGTHS.contains(&dictionary.length()) {
            let [guesses, misses] = OBJECTIVES.map(|objective| on_every_word(dictionary, "optimal", objective));
            assert_eq!([guesses.guesses.max, misses.misses.max], values.map(f64::from), "{row}");
        }
    }
    println!("The table of {} lengths is proven.", dictionaries.len());
}

fn publish(dictionaries: &[Dictionary]) {
    let solved: Vec<_> = dictionaries.iter().map(|words| OBJECTIVES.map(|objective| solve(words, objective))).collect();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("not known").trim();
    println!("| Length | Words | Guesses | Misses | `{}` | Seconds |", GREEDY.join("` | `"));
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (dictionary, [guesses, misses]) in dictionaries.iter().zip(solved) {
        let worst = GREEDY.map(|guesser| on_every_word(dictionary, guesser, Objective::Guesses));
        let worst = worst.map(|summary| format!("{} / {}", summary.guesses.max, summary.misses.max)).join(" | ");
        println!("{} {worst} | {:.1} / {:.1} |", row(dictionary, [guesses.0, misses.0]), guesses.1, misses.1);
    }
    println!("\nPeak memory while solving: {peak}");

    let largest = dictionaries.iter().max_by_key(|dictionary| dictionary.words().len()).unwrap();
    let scenario = scenario(largest, "keeper: largest_family, guesses: [\"e\"]", false);
    let answer = |_| {
        let began = Instant::now();
        assert_eq!(scenario.replay(1).map(Result::unwrap).count(), 3);
        began.elapsed()
    };
    let mut times: Vec<_> = (0..101).map(answer).collect();
    times.sort();
    println!("A largest-family answer on {} words: {:.2?}", largest.words().len(), times[times.len() / 2]);
}

fn main() {
    let path = env::var("TURNWRIGHT_ENGLISH").unwrap_or(DEBIAN_LIST.into());
    let is_check = env::args().any(|argument| argument == "--check");
    let Ok(text) = fs::read_to_string(&path) else {
        eprintln!("skipped: there is no {path}. Install `wamerican`, or name its list in TURNWRIGHT_ENGLISH.");
        process::exit(is_check.into());
    };
    let list = WordList::new(text.lines().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())));
    let dictionaries: Vec<Dictionary> = list.lengths().map(|length| list.dictionary(length).unwrap()).collect();
    if is_check { check(&dictionaries) } else { publish(&dictionaries) }
}
