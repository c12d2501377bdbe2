//! Snapshot files in insta's format, and how a log differs from one.

use std::sync::Arc;

use similar::{ChangeTag, TextDiff};

use super::{BAD, DIM, GOOD, Line, Narrator, render};
use crate::battle::Event;
use crate::content::node::check_format;
use crate::diagnostic::Result;
use crate::source::Source;
use crate::text::plural;

const CONTEXT_LINES: usize = 3;
const MAX_DIFF_LINES: usize = 24;

/// A game's log, line by line, each with the moment that it belongs to.
#[derive(Default)]
pub(crate) struct Recording(Vec<(String, String)>);

/// A snapshot's header, with its two `---` lines, and its body.
fn split(snapshot: &str) -> (&str, &str) {
    let is_rule = |line: &str| line.trim_end() == "---";
    let mut lines = snapshot.split_inclusive('\n');
    let has_header = lines.next().is_some_and(is_rule) && lines.any(is_rule);
    snapshot.split_at(if has_header { snapshot.len() - lines.map(str::len).sum::<usize>() } else { 0 })
}

impl Recording {
    /// Refuses a snapshot whose header has a `format` newer than this build's.
    pub fn check_format(snapshot: &Arc<Source>) -> Result<()> {
        let mut header = split(&snapshot.text).0.lines().zip(1..);
        let Some((version, line)) = header.find_map(|(text, line)| Some((text.strip_prefix("format:")?, line))) else {
            return Ok(());
        };
        let place = snapshot.token_at(snapshot.offset(line, 1)).whole_line();
        let unclear = |_| place.error("`format` must be a whole number").help("remove this line");
        check_format("snapshot", version.trim().parse().map_err(unclear)?).map_err(|error| error.at(&place))
    }

    pub fn new(events: &[Event]) -> Self {
        let (mut narrator, mut recording) = (Narrator::default(), Self::default());
        let (mut moment, mut round) = ("the set-up".to_owned(), 0);
        for event in events {
            match event {
                Event::Round { round: next } => (moment, round) = (format!("round {next}"), *next),
                Event::Turn { turn, .. } => moment = format!("round {round}, turn {turn}"),
                _ => {}
            }
            recording.add(&narrator.tell(event), &moment);
        }
        recording
    }

    pub(super) fn add(&mut self, lines: &[Line], moment: &str) {
        self.0.extend(render(lines, false).lines().map(|line| (line.to_owned(), moment.to_owned())));
    }

    /// The file to write. It keeps the header of the `old` one.
    pub fn snapshot(&self, old: Option<&str>, scenario: &str) -> String {
        let header = old.map(|old| split(old).0).filter(|header| !header.is_empty());
        let header = header.map_or_else(|| format!("---\nsource: {scenario:?}\n---\n"), str::to_owned);
        self.0.iter().fold(header, |file, (line, _)| file + line.as_str() + "\n")
    }

    /// Where the log first differs from a snapshot, and the diff from there. As in insta, the ends
    /// of lines and of the file make no difference.
    pub fn difference(&self, snapshot: &str) -> Option<(String, Vec<Line>)> {
        let old: Vec<&str> = split(snapshot).1.trim_end().lines().map(str::trim_end).collect();
        let new: Vec<&str> = self.0.iter().map(|(line, _)| line.as_str()).collect();
        let first = (0..old.len().max(new.len())).find(|&line| old.get(line) != new.get(line))?;
        let start = first.saturating_sub(CONTEXT_LINES);
        let [old_part, new_part] = [&old, &new].map(|lines| &lines[start..lines.len().min(first + MAX_DIFF_LINES / 2)]);
        let diff = TextDiff::from_slices(old_part, new_part);
        let changes = diff.iter_all_changes().map(|change| match change.tag() {
            ChangeTag::Equal => Line::styled(DIM, format!("  {}", change.value())),
            ChangeTag::Delete => Line::styled(BAD, format!("- {}", change.value())),
            ChangeTag::Insert => Line::styled(GOOD, format!("+ {}", change.value())),
        });
        let mut lines: Vec<Line> = changes.collect();
        if old.len().max(new.len()) > first + MAX_DIFF_LINES / 2 {
            let [old_end, new_end] = [&old, &new].map(|lines| lines.last().copied().unwrap_or_default());
            lines.push(Line::styled(
                DIM,
                format!(
                    "  … {} more, ending:",
                    plural(new.len().saturating_sub(first + MAX_DIFF_LINES / 2) as u64, "line")
                ),
            ));
            lines.extend(
                [Line::styled(BAD, format!("- {old_end}")), Line::styled(GOOD, format!("+ {new_end}"))]
                    .into_iter()
                    .filter(|_| old_end != new_end),
            );
            lines.extend((old_end == new_end).then(|| Line::styled(DIM, format!("  {new_end}"))));
        }
        Some((self.0.get(first).or(self.0.last()).map(|(_, moment)| moment.clone()).unwrap_or_default(), lines))
    }
}
