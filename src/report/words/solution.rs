//! What the solver found, in words.

use crate::report::{BOLD, DIM, GOOD, Line, WARY};
use crate::text::plural;
use crate::words::{Objective, Solution};

/// Writes "15 guesses" or "13 to 15 guesses".
pub(crate) fn bounds(at_least: u32, at_most: u32, objective: Objective) -> String {
    let most = plural(at_most.into(), objective.noun());
    if at_least == at_most { most } else { format!("{at_least} to {most}") }
}

/// `position` says what was solved, and `only_word` is the one word that fits it, if so.
pub(crate) fn solution_text(solution: &Solution, objective: Objective, position: &str, only_word: &str) -> Vec<Line> {
    let cost = Line::styled(BOLD, bounds(solution.at_least, solution.value, objective));
    let (verdict, guess) = match solution.proven {
        true => (Line::styled(GOOD, "proven"), "Best guess: "),
        false => (Line::styled(WARY, "not proven"), "Best guess so far: "),
    };
    let advice = match &solution.first_guess {
        Some(letter) => Line::from(guess) + Line::styled(BOLD, letter),
        None => Line::from("The word is ") + Line::styled(BOLD, only_word),
    };
    vec![Line::styled(DIM, position), cost + " to determine the word, against the best keeper: " + verdict, advice]
}
