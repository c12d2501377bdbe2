//! The word game's results as text.

mod log;
mod sim;
#[cfg(feature = "cli")]
mod solution;

#[cfg(feature = "cli")]
pub(crate) use log::WordNarrator;
pub(crate) use log::recording;
#[cfg(feature = "cli")]
pub(crate) use sim::word_summary_text;
#[cfg(feature = "cli")]
pub(crate) use solution::{bounds, solution_text};

use crate::text::plural;
use crate::words::WordSetup;

/// The words and the two sides, in one line.
fn sides(setup: &WordSetup) -> String {
    let parts = [
        Some(plural(setup.length as u64, "letter")),
        setup.words.map(|words| plural(words as u64, "word")),
        setup.keeper.as_ref().map(|name| format!("keeper {name}")),
        setup.guesser.as_ref().map(|name| format!("guesser {name}")),
        setup.max_misses.map(|limit| format!("lost at {}", plural(limit.into(), "miss"))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
