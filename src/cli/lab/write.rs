//! `tune --write`

use std::fs;
use std::path::Path;

use crate::cli::output;
use crate::content::rewrite::with_numbers;
use crate::scenario::{Loaded, TunePlan};
use crate::source::Span;
use crate::text::printable;
use crate::{Error, Result};

/// The numbers to replace, found before the search so that a refusal comes at once.
pub(super) struct Destinations(Vec<Span>);

impl Destinations {
    pub fn of(loaded: &Loaded, plan: &TunePlan) -> Result<Self> {
        if let Some(axis) = plan.along.first() {
            return Err(axis.span.error("a fitted curve has no one number to write").help("leave out `--write`"));
        }
        let mut places: Vec<Span> =
            plan.paths.targets.iter().map(|target| loaded.place_to_write(target)).collect::<Result<_>>()?;
        places.sort_by(|a, b| a.source.name.cmp(&b.source.name));
        Ok(Self(places))
    }

    /// No file is written unless all can be rewritten.
    pub fn write(&self, value: f64) -> Result<()> {
        let rewritten = |places: &'_ [Span]| {
            let name = places[0].source.name.clone();
            let bytes = fs::read(&name).map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
            Ok((name, with_numbers(&bytes, places.iter().collect(), value)?))
        };
        let files: Vec<_> =
            self.0.chunk_by(|a, b| a.source.name == b.source.name).map(rewritten).collect::<Result<_>>()?;
        files.iter().try_for_each(|(name, bytes)| output::write_atomically(Path::new(name), bytes))?;
        self.0
            .iter()
            .for_each(|place| output::message(&printable(&format!("Wrote {place}: {} → {value}", place.text()))));
        Ok(())
    }
}
