//! The one call that writes any answer in any format.

use super::answers::Reportable;
use crate::lab::{
    Balance, Builds, Checked, Diff, Evaluated, Explained, Matchups, MoveWeights, Picks, Plot, RuleValues, StudyAnswer,
    Sweep, TestResults, Tuning, Units, Weights,
};
use crate::odds::Odds;
use crate::sim::Summary;

/// A way to write an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// What the command prints.
    Text,
    /// The same, with a terminal's colours.
    ColouredText,
    /// Its data, for a spreadsheet.
    Csv,
    /// For a pull request.
    Markdown,
    /// One page with charts, which needs no network.
    Html,
}

/// An answer of the lab that can be written for people.
pub trait Report {
    /// Writes it.
    fn render(&self, format: Format) -> String;
}

fn render(answer: &dyn Reportable, format: Format) -> String {
    match format {
        Format::Text => answer.text(false),
        Format::ColouredText => answer.text(true),
        Format::Csv => answer.finished_document().to_csv().expect("every row is as long as the headings"),
        Format::Markdown => answer.finished_document().to_markdown(),
        Format::Html => answer.finished_document().to_html().expect("a page's figures are plain data"),
    }
}

macro_rules! reports {
    ($($answer:ty),+) => {$(
        impl Report for $answer {
            fn render(&self, format: Format) -> String {
                render(self, format)
            }
        }
    )+};
}

reports!(Sweep, Matchups, Builds, Weights, MoveWeights, Tuning, StudyAnswer, Odds, Units, Plot, Diff);
reports!(Picks, Balance, Evaluated, Explained, RuleValues, Checked, TestResults, Summary);
