//! A study's own scenario and its further ones, each loaded once.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use super::{Further, Loaded, Subject, Variants};
use crate::content::node::{Name, unknown};
use crate::content::{Section, Target};
use crate::diagnostic::{Provenance, Result};
use crate::text::same_name;

pub(crate) struct Scenarios<'a> {
    own: &'a Variants,
    further: Vec<Arc<Variants>>,
    /// Each one's file without its folder and its ending, where that tells them apart.
    pub names: Vec<String>,
}

fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Variants {
    /// This scenario, which may be `called` something else than its file, and some others.
    pub fn and(&self, further: &[Further], called: Option<&Name>) -> Result<Scenarios<'_>> {
        let loaded: Vec<_> = further.iter().map(|further| self.load_further(further)).collect::<Result<_>>()?;
        let mut all = Scenarios { own: self, further: loaded, names: Vec::new() };
        let files: Vec<String> = all.iter().map(|each| each.loaded.subject.file.clone()).collect();
        for (place, further) in (1..).zip(further) {
            if files[..place].contains(&files[place]) {
                return Err(further.written.span.error("this scenario is given twice").help("give each once"));
            }
        }
        let is_alone = |file: &String| files.iter().filter(|other| same_name(&stem(other), &stem(file))).count() == 1;
        all.names = files.iter().map(|file| if is_alone(file) { stem(file) } else { file.clone() }).collect();
        called.into_iter().for_each(|name| all.names[0].clone_from(&name.value));
        Ok(all)
    }

    fn load_further(&self, further: &Further) -> Result<Arc<Self>> {
        let (path, mut options) = (further.path(), further.options_under(&self.options));
        let key = format!("{} {:?}", path.display(), further.options);
        let mut kept = self.further.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = kept.get(&key) {
            return Ok(Arc::clone(loaded));
        }
        let is_in_file = matches!(further.written.span.source.provenance, Provenance::File(_));
        let subject = Subject::read(&path).map_err(|error| match error.diagnostics()[0].location() {
            None if is_in_file => error.at(&further.written.span),
            _ => error,
        })?;
        // The first scenario has all that the options name, and the others need not.
        let (teams, own) = (&subject.battle().teams, self.battle());
        options.players.retain(|given| teams.iter().any(|team| given.is_for(&team.name.value)));
        let is_here = |target: &Target| match target.section {
            Section::Teams => target.is_of_one_of(teams),
            Section::Units => target.is_of_one_of(teams) || !target.is_of_one_of(&own.teams),
            _ => true,
        };
        options.overrides = options.overrides.iter().filter_map(|change| change.only(is_here)).collect();
        let loaded = Arc::new(Self::new(Loaded::new(subject, &options)?, &options));
        Ok(Arc::clone(kept.entry(key).or_insert(loaded)))
    }
}

impl Scenarios<'_> {
    pub fn get(&self, place: usize) -> &Variants {
        place.checked_sub(1).map_or(self.own, |place| &self.further[place])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Variants> {
        (0..=self.further.len()).map(|place| self.get(place))
    }

    pub fn are_several(&self) -> bool {
        !self.further.is_empty()
    }

    /// The place of one, by its name or its file.
    pub fn find(&self, name: &Name) -> Result<usize> {
        let is_it = |&place: &usize| {
            let mut known = [&self.names[place], &self.get(place).loaded.subject.file].into_iter();
            known.any(|known| same_name(known, &name.value)) || same_name(&self.names[place], &stem(&name.value))
        };
        let found = (0..self.names.len()).find(is_it);
        found.ok_or_else(|| unknown("scenario", name, self.names.iter().map(String::as_str)))
    }
}
