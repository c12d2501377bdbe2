//! Writes a tuned value into the files that the old one came from.

use std::fmt;
use std::sync::Arc;

use super::SAME_KIND;
use crate::content::rewrite::Rewrite;
use crate::diagnostic::{Error, Provenance, Result, Span};
use crate::lab::Lab;
use crate::lab::files::write_atomically;
use crate::scenario::{Loaded, Study, StudyPlan, TunePlan, TuneQuestion};

/// The numbers in files that a tuned value would replace.
pub struct Destinations(Vec<Rewrite>);

/// One number that was replaced.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replaced {
    /// The name of its file.
    pub file: String,
    /// Its line, counted from 1.
    pub line: usize,
    /// What was written there.
    pub before: String,
}

impl Lab {
    /// Finds where the values that a question varies are written. Ask before tuning, so that a refusal comes at once.
    pub fn destinations(&self, question: &TuneQuestion) -> Result<Destinations> {
        let StudyPlan::Tune(plan) = self.plan(&Study::Tune(question.clone()))? else { unreachable!("{SAME_KIND}") };
        Destinations::of(&self.variants.loaded, &plan)
    }
}

impl fmt::Debug for Destinations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.places()).finish()
    }
}

impl Destinations {
    fn of(loaded: &Loaded, plan: &TunePlan) -> Result<Self> {
        if let Some(axis) = plan.along.first() {
            return Err(axis.span.error("a fitted curve has no one number to write").help("leave out `--write`"));
        }
        let mut places: Vec<Span> = plan
            .paths
            .targets
            .iter()
            .map(|target| loaded.places_to_write(target))
            .collect::<Result<Vec<_>>>()?
            .concat();
        places.sort_by_key(|place| (place.source.name.clone(), Arc::as_ptr(&place.source)));
        let files = places.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source));
        Ok(Self(files.map(|places| Rewrite::new(&loaded.content, places)).collect()))
    }

    fn places(&self) -> impl Iterator<Item = &Span> {
        self.0.iter().flat_map(Rewrite::places)
    }

    /// Puts a value in each place, and leaves every other byte. No file is written unless all can be rewritten.
    pub fn write(&self, value: f64) -> Result<Vec<Replaced>> {
        let mut files = Vec::new();
        for rewrite in &self.0 {
            let place = &rewrite.places()[0];
            let Provenance::File(path) = &place.source.provenance else { return Err(self.by_hand(place, value)) };
            files.push((path, rewrite.with_value(path, value)?));
        }
        files.iter().try_for_each(|(path, bytes)| write_atomically(path, bytes))?;
        let replaced = |place: &Span| Replaced {
            file: place.source.name.clone(),
            line: place.line(),
            before: place.text().into(),
        };
        Ok(self.places().map(replaced).collect())
    }

    /// A workbook has formulas and formats that writing it could lose. It is refused only after the search, so that
    /// the message has the value.
    fn by_hand(&self, cell: &Span, value: f64) -> Error {
        let describe = |place: &Span| match place.cell() {
            Some(cell) => format!("{cell} of {}", place.source.name),
            None => place.to_string(),
        };
        let places: Vec<String> = self.places().map(describe).collect();
        cell.error("`--write` leaves a workbook alone, so nothing was written")
            .help(format!("put {value} in {}", places.join(", and in ")))
    }
}
