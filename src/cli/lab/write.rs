//! `tune --write`

use std::sync::Arc;

use crate::cli::output;
use crate::content::rewrite::Rewrite;
use crate::diagnostic::{Provenance, Span};
use crate::scenario::{Loaded, TunePlan};
use crate::text::printable;
use crate::{Error, Result};

/// The numbers to replace, file by file. They are found before the search, so that a refusal comes at once.
pub(super) struct Destinations(Vec<Rewrite>);

impl Destinations {
    pub fn of(loaded: &Loaded, plan: &TunePlan) -> Result<Self> {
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

    /// No file is written unless all can be rewritten.
    pub fn write(&self, value: f64) -> Result<()> {
        let mut files = Vec::new();
        for rewrite in &self.0 {
            let place = &rewrite.places()[0];
            let Provenance::File(path) = &place.source.provenance else { return Err(self.by_hand(place, value)) };
            files.push((path, rewrite.with_value(path, value)?));
        }
        files.iter().try_for_each(|(path, bytes)| output::write_atomically(path, bytes))?;
        self.places()
            .for_each(|place| output::message(&printable(&format!("Wrote {place}: {} → {value}", place.text()))));
        Ok(())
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
