//! Answers as text for people, by [`Report`]. The JSON is an answer's own `Serialize`.

pub(crate) mod answers;
#[cfg(feature = "cli")]
mod board;
mod breakdown;
mod campaign;
pub(crate) mod document;
pub(crate) mod eval;
mod explain;
mod format;
mod log;
mod scenes;
mod sim;
mod table;
pub(crate) mod testing;
mod words;

use anstyle::{AnsiColor, Style};
#[cfg(feature = "cli")]
pub(crate) use board::{move_board, unit_label, vacancy_board};
pub use format::{Format, Report};
pub(crate) use log::Narrator;
pub use scenes::Scene;
#[cfg(feature = "cli")]
pub(crate) use sim::{comparison, summary_text};
pub(crate) use table::table;
#[cfg(feature = "cli")]
pub(crate) use words::{WordNarrator, bounds, solution_text, word_summary_text};

use crate::text::printable;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const WARY: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

/// A colour for each team, starting again after the last.
fn team_style(index: usize) -> Style {
    use AnsiColor::{Blue, Cyan, Green, Magenta, Yellow};
    [Cyan, Magenta, Yellow, Blue, Green][index % 5].on_default().bold()
}

/// Text in styles. Control characters are spelt out as they go in, so users' text stays text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line(Vec<(Style, String)>);

impl Line {
    pub fn styled(style: Style, text: impl AsRef<str>) -> Self {
        Self(vec![(style, printable(text.as_ref()).into_owned())])
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| unicode_width::UnicodeWidthStr::width(text.as_str())).sum()
    }

    /// With no style, indent or padding.
    pub fn words(&self) -> String {
        let plain: String = self.0.iter().map(|(_, text)| text.as_str()).collect();
        plain.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Adds spaces up to a column, and at least `gap` of them.
    fn padded(self, column: usize, gap: usize) -> Self {
        let spaces = column.saturating_sub(self.width()).max(gap);
        self + " ".repeat(spaces)
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::styled(Style::new(), text)
    }
}

impl<T: Into<Line>> std::ops::Add<T> for Line {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

/// Joins lines, each with a line end, with or without terminal colours.
pub(crate) fn render(lines: &[Line], coloured: bool) -> String {
    let mut text = String::new();
    for line in lines {
        for (style, part) in &line.0 {
            text += &if coloured && !style.is_plain() { format!("{style}{part}{style:#}") } else { part.clone() };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// How a game ended, from the lines of its last event, to be set beside how it ended before.
#[cfg(feature = "cli")]
pub(crate) fn ending(lines: &[Line]) -> String {
    lines.last().map(Line::words).unwrap_or_default().trim_end_matches('.').to_owned()
}

/// A value of the rules, as a person would write it.
pub(crate) fn shown(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        serde_json::Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
