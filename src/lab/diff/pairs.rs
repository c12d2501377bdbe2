//! Loads each scenario in two versions, and makes sure that they are the two that were meant.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::impact::{LeftOut, ScenarioPair};
use super::revision::Revision;
use crate::diagnostic::{Error, Result};
use crate::scenario::{Options, Shelf, Subject, Variants, is_word_game, scenarios_under};

/// A scenario is read from the revision too, if that has it.
pub(super) fn load(
    paths: &[PathBuf],
    revision: Option<&Revision>,
    [before, after]: [&Options; 2],
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<ScenarioPair>> {
    let (mut found, mut first_misfit) = (Vec::new(), None);
    let [mut earlier_shelf, mut later_shelf] = [before, after].map(Shelf::new);
    let mut unchanged_shelf = Shelf::new(&Options { overrides: Vec::new(), players: Vec::new(), ..after.clone() });
    let mut leave_out =
        |name: &str, reason: &str| left_out.push(LeftOut { scenario: name.into(), reason: reason.into() });
    for path in scenarios_under(paths).into_iter().filter(|path| !is_word_game(path).unwrap_or_default()) {
        let name = path.with_extension("").display().to_string().replace('\\', "/");
        let load = |shelf: &mut Shelf| shelf.load(Subject::read(&path)?);
        let later = match load(&mut later_shelf) {
            Ok(later) => Variants::new(later, after),
            // Among several, a scenario need not have everything that is set.
            Err(error) if error.is_unknown_name() && load(&mut unchanged_shelf).is_ok() => {
                leave_out(&name, error.diagnostics()[0].message());
                first_misfit.get_or_insert(error);
                continue;
            }
            Err(error) => return Err(error.note(format!("in {name}"))),
        };
        if let Some(revision) = revision {
            revision.check_has(&path).and_then(|()| revision.check_has_packs(&later.loaded.content))?;
        }
        let old_file = revision.and_then(|revision| revision.place_of(&path)).filter(|file| file.is_file());
        let earlier = Subject::read(old_file.as_deref().unwrap_or(&path)).and_then(|mut subject| {
            if let Some(revision) = revision.filter(|_| old_file.is_none()) {
                subject.near = subject.near.map(|near| revision.folder_of(&near));
            }
            earlier_shelf.load(subject)
        });
        match earlier {
            Ok(earlier) => {
                revision.map_or(Ok(()), |revision| revision.check_built_ins(&earlier.content, &path, &before.rules))?;
                found.push(ScenarioPair { name, versions: [Variants::new(earlier, before), later] });
            }
            Err(_) if revision.is_some() && old_file.is_none() => {
                leave_out(&name, "it is new, and needs the new rules")
            }
            Err(error) => return Err(error.note(format!("in the earlier version of {name}"))),
        }
    }
    let none = || Error::new("found no battle to compare").help("name some scenarios, or a folder of them");
    if found.is_empty() { Err(first_misfit.unwrap_or_else(none)) } else { Ok(found) }
}

/// Makes sure that the earlier packs are the revision's own, or gives the folders of those that are not.
pub(super) fn vet(revision: &Revision, scenarios: &[ScenarioPair], named: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut outside = BTreeSet::new();
    for ScenarioPair { name, versions } in scenarios {
        let vetted = revision.vet(versions.each_ref().map(|version| &*version.loaded.content), named);
        outside.extend(vetted.map_err(|error| error.note(format!("in {name}")))?);
    }
    Ok(outside.into_iter().collect())
}

/// Refuses a folder of packs that no scenario takes any from, which would compare the rules with themselves.
pub(super) fn check_used(folder: &Path, scenarios: &[ScenarioPair], version: usize) -> Result<()> {
    let mut packs = scenarios.iter().flat_map(|scenario| scenario.versions[version].loaded.content.packs.iter());
    let unused = || {
        Error::new(format!("no scenario uses a pack in {}", folder.display()))
            .help("a pack's folder must have the name that scenarios give it")
    };
    if packs.any(|pack| Path::new(&pack.version.span.source.name).starts_with(folder)) { Ok(()) } else { Err(unused()) }
}
