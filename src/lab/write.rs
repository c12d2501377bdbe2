//! Writes numbers into the files that the old ones came from.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::files::replace_together;
use super::study::SAME_KIND;
use super::{Balance, Lab};
use crate::content::rewrite::{Place, rewrite};
use crate::content::{Override, Setting};
use crate::diagnostic::{Error, Provenance, Result};
use crate::scenario::{Joint, Loaded, Study, StudyPlan, TuneQuestion, argument};
use crate::text::same_name;

/// The numbers in files that a tuned value would replace.
pub struct Destinations(Vec<Destination>);

/// A place in a file, and the path that led there.
#[derive(Clone)]
pub(super) struct Destination {
    path: String,
    place: Place,
    /// The paths that it inherits its number from, if it has none of its own.
    inherits: Vec<String>,
}

/// One number that was written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Replaced {
    /// The name of its file.
    pub file: String,
    /// Its line, counted from 1. For a number that was added, the line on which its row was named.
    pub line: usize,
    /// What was written there. It is empty if the number was added.
    pub before: String,
    /// The number that is there now.
    pub after: f64,
    /// Its path, as `--set` takes it.
    pub path: String,
}

/// As `units.csv:4: 10 → 12`.
impl fmt::Display for Replaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = if self.before.is_empty() { "nothing" } else { &self.before };
        write!(f, "{}:{}: {before} → {}", self.file, self.line, self.after)
    }
}

impl Lab {
    /// Finds where the values that a question varies are written. Ask before tuning, so that a refusal comes at once.
    pub fn destinations(&self, question: &TuneQuestion) -> Result<Destinations> {
        let plan = match self.plan(&Study::Tune(question.clone()))? {
            StudyPlan::Tune(plan) => plan,
            StudyPlan::Balance(plan) => {
                return Destination::all_in(&Joint::new(&self.variants, &plan)?).map(Destinations);
            }
            _ => unreachable!("{SAME_KIND}"),
        };
        if let Some(axis) = plan.along.first() {
            return Err(axis.span.error("a fitted curve has no one number to write").help("leave out `--write`"));
        }
        let all = Destination::all_of(&self.variants.loaded, &plan.paths)?;
        if let Some((row, key)) = all.iter().find_map(|it| it.place.missing.as_ref()) {
            let error = plan.paths.targets[0].row.span.error(format!("`{row}` has no `{key}` of its own to write to"));
            let help = format!("add `{key}` to it, or tune what the value comes from, as with `templates.NAME.{key}`");
            return Err(error.help(help));
        }
        Ok(Destinations(all))
    }

    /// Writes each number where its path's value came from, so that the files then mean what `--set` would have made
    /// of them. Either every file changes or none does, and every other byte stays.
    ///
    /// A value that is inherited or left to its default is added to the row that the path names: as a field in RON,
    /// or in its empty cell. These are refused: a value that the rules do not allow, one that is built in, overridden
    /// or in a workbook, a table with no column for it, and a file that has changed since the lab was opened.
    /// The lab does not see what it has written, so open it again.
    ///
    /// ```no_run
    /// # use turnwright::{Options, lab::Lab};
    /// let lab = Lab::open("fight.ron", &Options::default())?;
    /// for replaced in lab.write_values([("templates.Ogre.hp", 120.0), ("params.crit_chance", 0.1)])? {
    ///     println!("{replaced}");
    /// }
    /// # Ok::<(), turnwright::Error>(())
    /// ```
    pub fn write_values(&self, values: impl IntoIterator<Item = (impl AsRef<str>, f64)>) -> Result<Vec<Replaced>> {
        let (mut changes, mut numbers) = (Vec::new(), Vec::new());
        for (path, value) in values {
            let path = argument("path", path.as_ref());
            if !value.is_finite() {
                return Err(path.span.error(format!("{value} is not a finite number")).help("give one like 12 or 0.5"));
            }
            let paths = Override::of_paths(&path.value, &crate::content::split_paths(&path.value), &path.span)?;
            numbers.extend(Destination::all_of(&self.variants.loaded, &paths)?.into_iter().map(|it| (it, value)));
            changes.push(paths.with(&Setting::Number(value)));
        }
        self.variants.allow(changes)?;
        write_all(&numbers)
    }
}

impl fmt::Debug for Destinations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|it| &it.place.span)).finish()
    }
}

impl Destinations {
    /// Puts a value in each place, and leaves every other byte. No file is written unless all can be rewritten.
    pub fn write(&self, value: f64) -> Result<Vec<Replaced>> {
        write_all(&self.0.iter().map(|it| (it.clone(), value)).collect::<Vec<_>>())
    }

    /// Puts each value that a tuning of several has changed in its own place, all or none, as [`Lab::write_values`]
    /// does. One that is to stay is written too, if it would otherwise inherit a change.
    pub fn write_changes(&self, balance: &Balance) -> Result<Vec<Replaced>> {
        let is_changed = |path: &String| balance.changed().any(|(changed, _)| same_name(changed, path));
        let due = self.0.iter().filter(|it| is_changed(&it.path) || it.inherits.iter().any(is_changed));
        write_all(&due.filter_map(|it| Some((it.clone(), *balance.values.get(&it.path)?))).collect::<Vec<_>>())
    }
}

impl Destination {
    pub fn all_of(loaded: &Loaded, paths: &Override) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (target, path) in paths.targets.iter().zip(paths.each_path()) {
            let (key, owners) = (&target.field.key.value, loaded.owners(target)?);
            for (place, (_, row)) in loaded.places_to_write(target)?.into_iter().zip(owners) {
                let parents = loaded.content.lineage(row).filter(|_| place.missing.is_some());
                let paths = |name: &str| ["templates", "units"].map(|section| format!("{section}.{name}.{key}"));
                let inherits = parents.flat_map(|(name, _)| paths(&name.value)).collect();
                all.push(Self { path: path.clone(), place, inherits });
            }
        }
        Ok(all)
    }

    /// Those of every knob, in each scenario that has it.
    fn all_in(joint: &Joint<'_>) -> Result<Vec<Self>> {
        let (scenarios, mut all) = (&joint.scenarios, Vec::new());
        for (knob, place) in
            joint.knobs.iter().flat_map(|knob| (0..scenarios.names.len()).map(move |place| (knob, place)))
        {
            let Some(paths) = knob.paths_in(scenarios, place) else { continue };
            let own = Self::all_of(&scenarios.get(place).loaded, &paths)?.into_iter();
            all.extend(own.map(|it| Self { path: knob.label(&it.path, scenarios), ..it }));
        }
        Ok(all)
    }

    /// The same for every name of one file.
    fn file(&self) -> Option<PathBuf> {
        let Provenance::File(path) = &self.place.span.source.provenance else { return None };
        Some(path.canonicalize().unwrap_or_else(|_| path.clone()))
    }
}

pub(super) fn write_all(numbers: &[(Destination, f64)]) -> Result<Vec<Replaced>> {
    let mut files = BTreeMap::<PathBuf, BTreeMap<_, &(Destination, f64)>>::new();
    for number @ (destination, value) in numbers {
        let file = destination.file().ok_or_else(|| by_hand(destination, numbers))?;
        let (first, other) = *files.entry(file).or_default().entry(destination.place.order()).or_insert(number);
        if other != value {
            let message = format!("this number cannot be both {other} and {value}");
            let help = format!("`{}` and `{}` both lead here: give only one", first.path, destination.path);
            return Err(destination.place.span.error(message).help(help));
        }
    }
    let rewritten = files.iter().map(|(path, numbers)| {
        let numbers: Vec<_> = numbers.values().map(|(destination, value)| (&destination.place, *value)).collect();
        Ok((path.as_path(), rewrite(path, &numbers)?))
    });
    replace_together(&rewritten.collect::<Result<Vec<_>>>()?)?;
    let replaced = |(Destination { path, place, .. }, value): &(Destination, f64)| Replaced {
        file: place.span.source.name.clone(),
        line: place.span.line(),
        before: if place.missing.is_some() { String::new() } else { place.span.text().into() },
        after: *value,
        path: path.clone(),
    };
    Ok(files.values().flat_map(BTreeMap::values).map(|number| replaced(number)).collect())
}

/// A workbook has formulas and formats that writing it could lose. It is refused only after a search, so that the
/// message has the values.
fn by_hand(cell: &Destination, numbers: &[(Destination, f64)]) -> Error {
    let describe = |(Destination { place, .. }, value): &(Destination, f64)| {
        let (span, file) = (&place.span, &place.span.source.name);
        match (&place.missing, span.cell()) {
            (Some((row, field)), _) => format!("{value} as the `{field}` of `{row}` in {file}"),
            (None, Some(cell)) => format!("{value} in {cell} of {file}"),
            (None, None) => format!("{value} in {span}"),
        }
    };
    let mut places: Vec<String> = numbers.iter().map(describe).collect();
    places.dedup();
    let error = cell.place.span.error("`--write` leaves a workbook alone, so nothing was written");
    error.help(format!("put {}", places.join(", and ")))
}
