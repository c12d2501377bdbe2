//! Snapshot files in insta's format, and how a log differs from one.

use std::path::Path;
use std::sync::Arc;

use similar::{ChangeTag, TextDiff};

use crate::content::node::check_format;
use crate::diagnostic::{Error, Result, Source};
use crate::text::is_control;

const CONTEXT_LINES: usize = 3;
const MAX_DIFF_LINES: usize = 24;

/// The most that a snapshot may hold, and so the most of a log that is kept.
const MAX_BYTES: u64 = 16 << 20;

/// One line of how a log differs from its snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiffLine {
    /// Both have it.
    Same(String),
    /// Only the snapshot has it.
    Removed(String),
    /// Only the log has it.
    Added(String),
    /// The log has so many more lines, of which only the last follows.
    Skipped(u64),
}

/// A game's log, with the moment that each line belongs to.
#[derive(Default)]
pub(crate) struct Recording {
    text: String,
    lines: usize,
    /// Each with the number of lines before it.
    moments: Vec<(usize, String)>,
}

/// The lines that count. As in insta, the ends of lines and of the file make no difference.
fn compared_lines(log: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    log.trim_end().lines().map(str::trim_end)
}

/// A string in YAML, which insta reads a header as. Rust's own escapes are not YAML's.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if is_control(c) || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}') => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn too_long(moment: &str) -> Error {
    Error::new(format!("the log passes {} MB in {moment}, which is too long for a snapshot", MAX_BYTES >> 20))
        .help("lower `max_rounds`, or see why the battle does not end with `turnwright run`")
}

/// A snapshot's header, with its two `---` lines, and its body.
fn split(snapshot: &str) -> (&str, &str) {
    let is_rule = |line: &str| line.trim_end() == "---";
    let mut lines = snapshot.split_inclusive('\n');
    let has_header = lines.next().is_some_and(is_rule) && lines.any(is_rule);
    snapshot.split_at(if has_header { snapshot.len() - lines.map(str::len).sum::<usize>() } else { 0 })
}

impl Recording {
    /// Refuses a snapshot whose header has a `format` newer than this build's.
    fn check_format(snapshot: &Arc<Source>) -> Result<()> {
        let mut header = split(&snapshot.text).0.lines().zip(1..);
        let Some((version, line)) = header.find_map(|(text, line)| Some((text.strip_prefix("format:")?, line))) else {
            return Ok(());
        };
        let place = snapshot.token_at(snapshot.offset(line, 1)).whole_line();
        let unclear = |_| place.error("`format` must be a whole number").help("remove this line");
        check_format("snapshot", version.trim().parse().map_err(unclear)?).map_err(|error| error.at(&place))
    }

    /// Reads a snapshot, unless it is too long or of a newer format.
    pub fn read(file: &Path) -> Result<Arc<Source>> {
        let snapshot = Source::read_up_to(file, MAX_BYTES, "remove it, and lower the scenario's `max_rounds`")?;
        Self::check_format(&snapshot).map(|()| snapshot)
    }

    /// Adds the lines of one event.
    pub fn add(&mut self, text: &str, moment: &str) {
        if !text.is_empty() && self.moments.last().is_none_or(|(_, last)| last != moment) {
            self.moments.push((self.lines, moment.to_owned()));
        }
        self.lines += text.matches('\n').count();
        self.text += text;
    }

    /// Refuses a log that has grown past what a snapshot could hold.
    pub fn check_length(&self, moment: &str) -> Result<()> {
        if self.text.len() as u64 > MAX_BYTES { Err(too_long(moment)) } else { Ok(()) }
    }

    fn moment_of(&self, line: usize) -> &str {
        self.moments.iter().rfind(|(before, _)| *before <= line).map_or("", |(_, moment)| moment)
    }

    /// The file to write. It keeps the header of the `old` one.
    pub fn snapshot(&self, old: Option<&str>, scenario: &str) -> Result<String> {
        let header = old.map(|old| split(old).0.trim_end()).filter(|header| !header.is_empty());
        let header = header.map_or_else(|| format!("---\nsource: {}\n---", quoted(scenario)), str::to_owned);
        let file = format!("{header}\n{}", self.text);
        if file.len() as u64 > MAX_BYTES { Err(too_long(self.moment_of(self.lines))) } else { Ok(file) }
    }

    /// Where the log first differs from a snapshot, and the diff from there.
    pub fn difference(&self, snapshot: &str) -> Option<(String, Vec<DiffLine>)> {
        let logs = [split(snapshot).1, &self.text].map(compared_lines);
        let [old_length, new_length] = logs.clone().map(Iterator::count);
        let first = logs[0].clone().zip(logs[1].clone()).take_while(|(old, new)| old == new).count();
        if first == old_length.max(new_length) {
            return None;
        }
        let (start, end) = (first.saturating_sub(CONTEXT_LINES), first + MAX_DIFF_LINES / 2);
        let [old_part, new_part] = logs.clone().map(|lines| lines.take(end).skip(start).collect::<Vec<_>>());
        let diff = TextDiff::from_slices(&old_part, &new_part);
        let changes = diff.iter_all_changes().map(|change| match change.tag() {
            ChangeTag::Equal => DiffLine::Same(change.value().into()),
            ChangeTag::Delete => DiffLine::Removed(change.value().into()),
            ChangeTag::Insert => DiffLine::Added(change.value().into()),
        });
        let mut lines: Vec<DiffLine> = changes.collect();
        if old_length.max(new_length) > end {
            let [old_end, new_end] = logs.map(|mut lines| lines.next_back().unwrap_or_default().to_owned());
            lines.push(DiffLine::Skipped(new_length.saturating_sub(end) as u64));
            if old_end == new_end {
                lines.push(DiffLine::Same(new_end));
            } else {
                lines.extend([DiffLine::Removed(old_end), DiffLine::Added(new_end)]);
            }
        }
        Some((self.moment_of(first).to_owned(), lines))
    }
}
