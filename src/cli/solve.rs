//! `turnwright solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::interrupt::stop_on_interrupt;
use super::output::{self, Done, Failure};
use super::scenario::RuleFlags;
use super::watch::{Pass, repeat};
use super::words::parse_length;
use crate::content::node::FORMAT;
use crate::report::{DIM, bounds, render, solution_text};
use crate::text::{count, plural};
use crate::words::{Board, Bounds, Side};
use crate::{Diagnostic, Dictionary, Error, Objective, Options, Progress, Result, Solution, WordList, WordScenario};

/// The first line of progress comes after this long, and each later one after as long again as
/// has passed, up to the second.
const FIRST_REPORT: Duration = Duration::from_millis(500);
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

/// Find the fewest guesses that are sure to determine a word, and the letter to guess
#[derive(Args)]
#[command(after_help = "Example: turnwright solve --dictionary words.txt --pattern _a_es --misses ot")]
pub(super) struct Solve {
    /// A word scenario, to take the dictionary, the length and the objective from
    #[arg(required_unless_present = "dictionary")]
    scenario: Option<PathBuf>,
    /// A word list, of one word a line
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// The letters in the word
    #[arg(long, value_name = "N", value_parser = parse_length)]
    length: Option<usize>,
    /// What is known of the word, with _ for each hidden letter
    #[arg(long, allow_hyphen_values = true)]
    pattern: Option<String>,
    /// The letters that have missed
    #[arg(long, value_name = "LETTERS")]
    misses: Option<String>,
    /// What to count [default: guesses]
    #[arg(long, value_enum)]
    objective: Option<Objective>,
    /// Stop after this long, with the bounds that are proven
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Stop after this many nodes, which gives the same bounds on every machine
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a number of seconds, as in 10 or 0.5")
}

/// The words of one length, with what their list or their scenario says about them.
struct Words {
    dictionary: Dictionary,
    objective: Objective,
    skipped: u64,
    warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Solved<'a> {
    format: u64,
    objective: Objective,
    length: usize,
    words: usize,
    skipped: u64,
    #[serde(flatten)]
    solution: &'a Solution,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
}

impl Solve {
    pub fn execute(&self) -> Done {
        let interruptible = (!self.rules.watch).then(stop_on_interrupt);
        let mut options = self.rules.options();
        (options.words.dictionary, options.words.person) = (self.dictionary.clone(), Some(Side::Guesser));
        repeat(self.rules.watch, self.scenario.as_slice(), &options, |pass| {
            self.solve(options.clone(), pass, interruptible.as_deref().unwrap_or(pass.progress))
        })
    }

    fn words(&self, options: &Options) -> Result<Words> {
        let Some(path) = &self.scenario else {
            let list = WordList::load(self.dictionary.clone().unwrap_or_default())?;
            let warnings = list.warning().map(Error::into_warnings).unwrap_or_default();
            let dictionary = list.dictionary_of(options.words.length)?;
            return Ok(Words { dictionary, objective: Objective::default(), skipped: list.skipped(), warnings });
        };
        let scenario = WordScenario::load(path, options)?;
        let (setup, warnings) = (&scenario.contest.setup, scenario.warnings().to_vec());
        let none = || Error::new("this scenario has no dictionary").help("give one with `--dictionary`");
        let dictionary = scenario.dictionary().ok_or_else(none)?.clone();
        Ok(Words { dictionary, objective: setup.objective, skipped: setup.skipped, warnings })
    }

    /// The words that fit the position, and the position in words.
    fn position(&self, mut options: Options) -> Result<(Words, String)> {
        let pattern = self.pattern.as_deref().map(|text| Board::of_pattern(text, self.length)).transpose()?;
        options.words.length = pattern.as_ref().map(|board| board.length).or(self.length);
        let words = self.words(&options)?;
        let board =
            pattern.unwrap_or_else(|| Board::new(words.dictionary.length())).with_misses(self.misses.as_deref())?;
        Ok((Words { dictionary: words.dictionary.narrowed_to(&board)?, ..words }, board.position()))
    }

    fn solve(&self, options: Options, pass: &Pass<'_>, progress: &Progress) -> Result<Option<String>, Failure> {
        let (Words { dictionary, objective, skipped, warnings }, position) = pass.settled(self.position(options))?;
        let (objective, began) = (self.objective.unwrap_or(objective), Instant::now());
        let (mut next_report, mut was_stopped) = (FIRST_REPORT, false);
        let solution = dictionary.solve_observed(objective, self.nodes.unwrap_or(u64::MAX), &mut |known: &Bounds| {
            let elapsed = began.elapsed();
            if elapsed >= next_report {
                next_report = elapsed + elapsed.min(LONGEST_SILENCE);
                let (cost, seconds) = (bounds(known.at_least, known.at_most, objective), elapsed.as_secs_f64());
                output::message(&format!("{DIM}{seconds:.1} s: {cost}, after {} nodes{DIM:#}", count(known.nodes)));
            }
            was_stopped = elapsed >= self.time_limit || progress.is_stopped();
            !was_stopped
        });
        let (solution, seconds) = (pass.settled(Ok(solution))?, began.elapsed().as_secs_f64());
        let (length, words, partial) = (dictionary.length(), dictionary.words().len(), was_stopped && !solution.proven);
        pass.clear(self.json)?;
        output::diagnostics(&warnings);
        output::print(&if self.json {
            output::json_line(&Solved {
                format: FORMAT,
                objective,
                length,
                words,
                skipped,
                solution: &solution,
                partial,
            })?
        } else {
            let position = format!("{position}: {}", plural(words as u64, "word"));
            let only_word = dictionary.words().next().unwrap_or_default();
            render(&solution_text(&solution, objective, &position, only_word), output::is_coloured())
        })?;
        output::message(&format!("{DIM}{} in {seconds:.2} s{DIM:#}", plural(solution.nodes, "node")));
        Ok(Some(bounds(solution.at_least, solution.value, objective)))
    }
}
