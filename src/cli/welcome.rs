//! `turnwright`, with no command: how to start.

use super::output::{self, Done};
use crate::report::{BOLD, Line, render, table};
use crate::scenario::shipped;

const FIRST_SCENARIO: &str = "duel";
const FIRST_STEPS: [(&str, &str); 5] = [
    ("turnwright serve", "balance a game in the browser"),
    ("turnwright run SCENARIO", "watch one battle"),
    ("turnwright sim SCENARIO", "play 100,000, and see who wins"),
    ("turnwright new NAME", "start a game of your own"),
    ("turnwright --help", "every command and flag"),
];

pub(super) fn print() -> Done {
    let row = |(name, what): (&str, &str)| vec![Line::default(), Line::styled(BOLD, name), what.into()];
    // A scenario's first line is a comment that says what it shows.
    let scenarios =
        shipped().map(|(name, text)| (name, text.lines().next().unwrap_or_default().trim_start_matches(['/', ' '])));
    let example = FIRST_SCENARIO;
    let sections = [
        vec!["Turnwright: a rules engine and balance lab for turn-based games.".into()],
        table("<<<", FIRST_STEPS.map(row).into()),
        vec!["SCENARIO is a .ron file, or one of these, which work from any folder:".into()],
        table("<<<", scenarios.map(row).collect()),
        vec![Line::from("To start: ") + Line::styled(BOLD, format!("turnwright run {example}"))],
    ];
    output::print(&render(&sections.join(&Line::default()), output::is_coloured()))
}
