//! Changes numbers in a data file, and leaves every other byte as it is.
//!
//! The place of a number and the way to spell it come from the reader of its file, and that reader
//! then reads the result. Nothing is given out unless those numbers, and nothing else, have changed.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::node::{Node, Value};
use super::spreadsheet::Reader;
use super::{Content, ron};
use crate::diagnostic::{Error, MAX_FILE_BYTES, Problems, Result, Source, Span, read_bytes};
use crate::text::Decoded;

/// A text to put in place of a stretch of a loaded file.
pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// Some numbers in one file.
pub(crate) struct Rewrite {
    /// In order, and each once.
    places: Vec<Span>,
    /// With none, the file is RON.
    reader: Option<Arc<Reader>>,
}

impl Rewrite {
    /// The `places`, of which there is at least one, are all in the same file.
    pub fn new(content: &Content, places: &[Span]) -> Self {
        let reader = content.readers.iter().find(|(source, _)| Arc::ptr_eq(source, &places[0].source));
        let mut places = places.to_vec();
        places.sort_by_key(|place| place.range.start);
        places.dedup_by_key(|place| place.range.start);
        Self { places, reader: reader.map(|(_, reader)| Arc::clone(reader)) }
    }

    pub fn places(&self) -> &[Span] {
        &self.places
    }

    /// What the file at `path` should hold, for each of the places to give `value`.
    pub fn with_value(&self, path: &Path, value: f64) -> Result<Vec<u8>> {
        let (loaded, bytes) = (&self.places[0].source, read_bytes(path, MAX_FILE_BYTES, "run it again")?);
        let now = Source::decode(loaded.name.clone(), &bytes)?;
        // RON is read with one more line end.
        if !loaded.text.strip_prefix(&now.text).is_some_and(|rest| ["", "\n"].contains(&rest)) {
            return Err(Error::new(format!("{} has changed since it was read", loaded.name)).help("run it again"));
        }
        let (before, file) = (self.read(&now)?, Decoded::new(&bytes));
        for edits in self.edits(&now, value)? {
            let mut text = file.text.clone().into_owned();
            for edit in edits.iter().rev() {
                text.replace_range(with_own_line_ends(&edit.range, &file.text), &edit.text);
            }
            let bytes = file.encode(&text);
            let after = Source::decode(loaded.name.clone(), &bytes).and_then(|written| self.read(&written));
            if after.is_ok_and(|after| self.count_changes(&before, &after, value) == Some(self.places.len())) {
                return Ok(bytes);
            }
        }
        let refusal =
            self.places[0].error(format!("writing {value} here would change how the rest of the file is read"));
        Err(refusal.help("nothing was written: change it by hand, and run `turnwright check`"))
    }

    fn read(&self, source: &Arc<Source>) -> Result<Node> {
        match &self.reader {
            Some(reader) => Ok(reader.read(&reader.grid_of_text(source)?, &mut Problems::default())?.rows),
            None => ron::parse(source),
        }
    }

    /// Ways to write the value at every place, the plainest first.
    fn edits(&self, source: &Arc<Source>, value: f64) -> Result<Vec<Vec<Edit>>> {
        let Some(reader) = &self.reader else {
            let edit = |place: &Span| Edit { range: place.range.clone(), text: value.to_string() };
            return Ok(vec![self.places.iter().map(edit).collect()]);
        };
        let grid = reader.grid_of_text(source)?;
        let reading = reader.read(&grid, &mut Problems::default())?;
        let edits =
            |shows_mark| self.places.iter().map(|place| reading.edit(&grid, place, value, shows_mark)).collect();
        Ok([false, true].into_iter().filter_map(edits).collect())
    }

    /// How many of the places hold `value` in `after`, or nothing if anything else differs.
    fn count_changes(&self, before: &Node, after: &Node, value: f64) -> Option<usize> {
        let count = |(before, after)| self.count_changes(before, after, value);
        match (&before.value, &after.value) {
            (Value::Number(_), Value::Number(new)) if self.places.iter().any(|it| it.range == before.span.range) => {
                (*new == value).then_some(1)
            }
            (Value::Absent, Value::Absent) => Some(0),
            (Value::Number(old), Value::Number(new)) if old == new => Some(0),
            (Value::Text(old), Value::Text(new)) if old == new => Some(0),
            (Value::List(old), Value::List(new)) if old.len() == new.len() => old.iter().zip(new).map(count).sum(),
            (Value::Record { label, entries: old }, Value::Record { label: new_label, entries: new })
                if label == new_label
                    && old.iter().map(|(key, _)| &key.value).eq(new.iter().map(|(key, _)| &key.value)) =>
            {
                old.iter().zip(new).map(|((_, old), (_, new))| count((old, new))).sum()
            }
            _ => None,
        }
    }
}

/// A range of the loaded text, in which every line ends in `\n`, as a range of the text that was saved.
fn with_own_line_ends(range: &Range<usize>, saved: &str) -> Range<usize> {
    let moved = |offset: usize| {
        let pairs = saved.match_indices("\r\n").enumerate();
        offset + pairs.take_while(|(earlier, (at, _))| at - earlier < offset).count()
    };
    moved(range.start)..moved(range.end)
}
