//! Changes and adds numbers in a data file, and leaves every other byte as it is.
//!
//! The place of a number and the way to spell it come from the reader of its file, and that reader
//! then reads the result. Nothing is given out unless those numbers, and nothing else, have changed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::node::{Node, Value};
use super::spreadsheet::Reader;
use super::{Content, ron};
use crate::diagnostic::{Error, MAX_FILE_BYTES, Problems, Result, Source, Span, read_bytes};
use crate::text::{Decoded, name_key};

/// A text to put in place of a stretch of a loaded file.
pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// Where a number is in a file, or where it would go.
#[derive(Clone)]
pub(crate) struct Place {
    /// The number. If there is none: the name of its row, or another of that row's values.
    pub span: Span,
    /// The row and the field, if the row does not give it.
    pub missing: Option<(String, String)>,
    /// With none, the file is RON.
    reader: Option<Arc<Reader>>,
}

impl Place {
    pub fn of_number(content: &Content, span: &Span) -> Self {
        let reader = content.readers.iter().find(|(source, _)| Arc::ptr_eq(source, &span.source));
        Self { span: span.clone(), missing: None, reader: reader.map(|(_, reader)| Arc::clone(reader)) }
    }

    pub fn in_row(content: &Content, anchor: &Span, row: &str, field: &str) -> Self {
        Self { missing: Some((row.into(), field.into())), ..Self::of_number(content, anchor) }
    }

    /// Tells it from the other places of its file, and sorts as they stand there.
    pub fn order(&self) -> (usize, Option<String>) {
        (self.span.range.start, self.missing.as_ref().map(|(_, field)| name_key(field)))
    }

    fn read(&self, source: &Arc<Source>) -> Result<Node> {
        match &self.reader {
            Some(reader) => Ok(reader.read(&reader.grid_of_text(source)?, &mut Problems::default())?.rows),
            None => ron::parse(source),
        }
    }

    fn no_room(&self, value: f64) -> Error {
        let Some((row, field)) = &self.missing else { return self.would_disturb(value) };
        let help = match self.reader {
            Some(_) => format!("nothing was written: give the table a column `{field}`"),
            None => format!("nothing was written: add `{field}: {value}` by hand"),
        };
        self.span.error(format!("`{row}` has no `{field}` of its own, and nowhere to put one")).help(help)
    }

    fn would_disturb(&self, value: f64) -> Error {
        let refusal = self.span.error(format!("writing {value} here would change how the rest of the file is read"));
        refusal.help("nothing was written: change it by hand, and run `turnwright check`")
    }
}

/// What a file holds now, and what it should hold.
pub(crate) struct Rewritten {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Each node of a file, by the keys and the places in lists that lead to it.
type Outline<'a> = BTreeMap<Vec<String>, &'a Node>;

/// What a node says, apart from the nodes in it.
#[derive(PartialEq)]
enum Gist<'a> {
    Number(f64),
    Text(&'a str),
    Absent,
    List,
    Record(Option<&'a str>),
}

fn outline(root: &Node) -> Outline<'_> {
    let (mut all, mut waiting) = (Outline::new(), vec![(Vec::new(), root)]);
    while let Some((path, node)) = waiting.pop() {
        let under = |step: String| [&path[..], &[step]].concat();
        match &node.value {
            Value::List(items) => waiting.extend((0..).zip(items).map(|(at, item)| (under(format!("{at}")), item))),
            Value::Record { entries, .. } => {
                waiting.extend(entries.iter().map(|(key, item)| (under(name_key(&key.value)), item)));
            }
            _ => {}
        }
        all.insert(path, node);
    }
    all
}

fn gists<'a>(outline: &Outline<'a>) -> BTreeMap<Vec<String>, Gist<'a>> {
    let gist = |node: &'a Node| match &node.value {
        Value::Number(number) => Gist::Number(*number),
        Value::Text(text) => Gist::Text(text),
        Value::Absent => Gist::Absent,
        Value::List(_) => Gist::List,
        Value::Record { label, .. } => Gist::Record(label.as_deref()),
    };
    outline.iter().map(|(path, node)| (path.clone(), gist(node))).collect()
}

/// A number on its way into a file.
struct Located<'a> {
    place: &'a Place,
    value: f64,
    path: Vec<String>,
    /// The number, or the row that lacks it.
    node: &'a Node,
}

fn locate<'a>(outline: &Outline<'a>, place: &'a Place, value: f64) -> Option<Located<'a>> {
    let is_here = |span: &Span| span.range == place.span.range;
    let Some((_, field)) = &place.missing else {
        let (path, node) = outline.iter().find(|(_, it)| matches!(it.value, Value::Number(_)) && is_here(&it.span))?;
        return Some(Located { place, value, path: path.clone(), node });
    };
    let row = outline.iter().find_map(|(path, node)| {
        let Value::Record { entries, .. } = &node.value else { return None };
        entries.iter().find_map(|(key, item)| match &item.value {
            Value::Record { .. } if is_here(&key.span) || is_here(&item.span) => {
                Some([&path[..], &[name_key(&key.value)]].concat())
            }
            _ => is_here(&item.span).then(|| path.clone()),
        })
    })?;
    Some(Located { place, value, node: outline.get(&row)?, path: [row, vec![name_key(field)]].concat() })
}

/// Adds a field after the last of a record or, if not `at_end`, before the first.
fn add_to_record(record: &Node, field: &str, value: f64, at_end: bool) -> Option<Edit> {
    let Value::Record { entries, .. } = &record.value else { return None };
    if let Some((_, none)) = entries.iter().find(|(key, _)| name_key(&key.value) == name_key(field)) {
        return Some(Edit { range: none.span.range.clone(), text: value.to_string() });
    }
    let (file, opening) = (&record.span.source.text, record.span.range.start + record.span.text().find(['(', '{'])?);
    let entry =
        if file[opening..].starts_with('{') { format!("{field:?}: {value}") } else { format!("{field}: {value}") };
    let (at, text) = match entries.last() {
        None => (opening + 1, entry),
        Some(_) if !at_end => (opening + 1, format!("{entry}, ")),
        Some((key, last)) => {
            let (line, end) = (key.span.whole_line().range, last.span.range.end);
            let (indent, rest) = (&file[line.start..key.span.range.start], file[end..].lines().next()?);
            let after_comma = rest.strip_prefix(',').map(str::trim);
            match indent.trim().is_empty() && after_comma.is_some_and(|it| it.is_empty() || it.starts_with("//")) {
                true => (end + rest.len(), format!("\n{indent}{entry},")),
                false => (end, format!(", {entry}")),
            }
        }
    };
    Some(Edit { range: at..at, text })
}

/// Ways to write every number, the plainest first.
fn ways(source: &Arc<Source>, numbers: &[Located<'_>]) -> Result<Vec<Vec<Edit>>> {
    let table = numbers[0].place.reader.as_ref().map(|reader| -> Result<_> {
        let grid = reader.grid_of_text(source)?;
        Ok((reader.read(&grid, &mut Problems::default())?, grid))
    });
    let table = table.transpose()?;
    let edit = |&Located { place, value, node, .. }: &Located<'_>, is_plain: bool| {
        let edit = match (&table, &place.missing) {
            (None, None) => Some(Edit { range: node.span.range.clone(), text: value.to_string() }),
            (None, Some((_, field))) => add_to_record(node, field, value, is_plain),
            (Some((reading, grid)), None) => reading.edit(grid, &node.span, value, !is_plain),
            (Some((reading, grid)), Some((_, field))) => reading.fill(grid, &node.span, field, value, !is_plain),
        };
        edit.ok_or_else(|| place.no_room(value))
    };
    [true, false].into_iter().map(|is_plain| numbers.iter().map(|number| edit(number, is_plain)).collect()).collect()
}

/// Puts numbers, of which there is at least one, in their places in the file at `path`.
pub(crate) fn rewrite(path: &Path, numbers: &[(&Place, f64)]) -> Result<Rewritten> {
    let (first, before) = (numbers[0].0, read_bytes(path, MAX_FILE_BYTES, "run it again")?);
    let decode = |bytes: &[u8]| Source::decode(first.span.source.name.clone(), bytes);
    let now = decode(&before)?;
    // RON is read with one more line end.
    let is_as_read =
        |place: &Place| place.span.source.text.strip_prefix(&now.text).is_some_and(|it| ["", "\n"].contains(&it));
    if !numbers.iter().all(|(place, _)| is_as_read(place)) {
        return Err(Error::new(format!("{} has changed since it was read", now.name)).help("run it again"));
    }
    let (tree, file) = (first.read(&now)?, Decoded::new(&before));
    let old = outline(&tree);
    let located = numbers.iter().map(|&(place, value)| locate(&old, place, value).ok_or_else(|| place.no_room(value)));
    let located: Vec<Located<'_>> = located.collect::<Result<_>>()?;
    let mut expected = gists(&old);
    expected.extend(located.iter().map(|number| (number.path.clone(), Gist::Number(number.value))));
    for edits in ways(&now, &located)? {
        let after = file.encode(&edited(&file.text, edits));
        if decode(&after).and_then(|written| first.read(&written)).is_ok_and(|new| gists(&outline(&new)) == expected) {
            return Ok(Rewritten { before, after });
        }
    }
    // Two fields for one row each lean on how it ended before the other.
    if let [one, rest @ ..] = &located[..]
        && !rest.is_empty()
        && let Some(after) = one_by_one(one.place, &before, &located)
        && decode(&after).and_then(|written| first.read(&written)).is_ok_and(|new| gists(&outline(&new)) == expected)
    {
        return Ok(Rewritten { before, after });
    }
    Err(first.would_disturb(numbers[0].1))
}

/// Reads the file again after each number.
fn one_by_one(first: &Place, before: &[u8], numbers: &[Located<'_>]) -> Option<Vec<u8>> {
    numbers.iter().try_fold(before.to_vec(), |bytes, number| {
        let (source, file) = (Source::decode(String::new(), &bytes).ok()?, Decoded::new(&bytes));
        let tree = first.read(&source).ok()?;
        let depth = number.path.len() - usize::from(number.place.missing.is_some());
        let node = *outline(&tree).get(&number.path[..depth])?;
        let edits = ways(&source, &[Located { node, path: Vec::new(), ..*number }]).ok()?.swap_remove(0);
        Some(file.encode(&edited(&file.text, edits)))
    })
}

/// Makes edits of the loaded text, in which every line ends in `\n`, in the text that was `saved`.
fn edited(saved: &str, mut edits: Vec<Edit>) -> String {
    let pairs: Vec<usize> = (0..).zip(saved.match_indices("\r\n")).map(|(earlier, (at, _))| at - earlier).collect();
    let moved = |offset: usize| offset + pairs.partition_point(|&at| at < offset);
    let line_end = if pairs.is_empty() { if saved.contains('\r') { "\r" } else { "\n" } } else { "\r\n" };
    edits.sort_by_key(|edit| edit.range.start);
    let mut text = saved.to_owned();
    for Edit { range, text: new } in edits.iter().rev() {
        text.replace_range(moved(range.start)..moved(range.end), &new.replace('\n', line_end));
    }
    text
}
