//! Writes a draft to the files that its values came from, and copies a built-in game out.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::outline::{built_in_packs, built_in_text};
use crate::lab::{Knob, KnobSource, TextFile, amend_scenario, built_in_pack};
use crate::workbench::problem::{Problem, Result};
use crate::workbench::project::{RULES, SCENARIOS};
use crate::workbench::session::{Session, Setup, nearest_rules, parsed};
use crate::{Override, TeamPlayer};

#[derive(Deserialize)]
pub(in crate::workbench) struct Draft {
    scenario: String,
    numbers: Vec<Change>,
    /// Each is `TEAM=KIND`.
    players: Vec<String>,
    /// Whether every number goes in the scenario's own `set`, and the packs are left alone.
    is_local: bool,
}

#[derive(Deserialize)]
struct Change {
    path: String,
    value: f64,
    /// What the page took the saved value to be.
    was: f64,
}

fn overrides<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Result<Vec<Override>> {
    parsed(&changes.into_iter().map(|Change { path, value, .. }| format!("{path}={value}")).collect::<Vec<_>>())
}

fn in_workbook(knob: &Knob, value: f64) -> Problem {
    let [file, cell] = [&knob.file, &knob.cell].map(|name| name.as_deref().unwrap_or_default());
    let message = format!("{} is in a workbook, whose formulas and formats a save could lose", knob.path);
    Problem::new(message, &format!("nothing was written: put {value} in {cell} of {file}"))
}

/// Gives the names of the files that were written.
pub(super) fn save(session: &Session, draft: &Draft) -> Result<Json> {
    let _writing = session.begin_writing();
    let lab =
        session.load(&Setup { scenario: draft.scenario.clone(), ..Setup::default() }, &session.project.listing())?;
    let (knobs, players) = (lab.knobs()?.numbers, parsed::<TeamPlayer>(&draft.players)?);
    let (mut in_files, mut in_scenario) = (Vec::new(), Vec::new());
    for change in &draft.numbers {
        let Some(knob) = knobs.iter().find(|knob| knob.path == change.path && knob.value == change.was) else {
            let message = format!("{} has changed in its file since this draft was made", change.path);
            return Err(Problem::new(message, "nothing was written: choose which value to keep"));
        };
        match knob.source {
            _ if draft.is_local => in_scenario.push(change),
            KnobSource::Override => in_scenario.push(change),
            KnobSource::Workbook => return Err(in_workbook(knob, change.value)),
            _ => in_files.push(change),
        }
    }
    lab.varied(&overrides(&draft.numbers)?, &players)?;

    let set = overrides(in_scenario)?;
    let amended = || -> Result<(TextFile, String)> {
        let file = TextFile::read(session.project.file(&draft.scenario)?)?;
        let text = amend_scenario(&draft.scenario, &file.text(), &set, &players)?;
        Ok((file, text))
    };
    let amends = !(set.is_empty() && players.is_empty());
    // It is tried first so that a refusal writes nothing, and again because the numbers may be in the same file.
    amends.then(amended).transpose()?;
    let replaced = lab.write_values(in_files.iter().map(|change| (&change.path, change.value)))?;
    let mut files: Vec<String> = replaced.into_iter().map(|number| number.file).collect();
    if amends {
        let (file, text) = amended()?;
        file.write(&text)?;
        files.push(draft.scenario.clone());
    }
    files.sort();
    files.dedup();
    Ok(json!(files))
}

/// Copies whatever a scenario has that is built in: itself, and its packs. Gives its name afterwards.
pub(super) fn copy_out(session: &Session, scenario: &str) -> Result<Json> {
    let _writing = session.begin_writing();
    let lab = session.load(&Setup { scenario: scenario.to_owned(), ..Setup::default() }, &session.project.listing())?;
    let own_text = built_in_text(scenario);
    let name = if own_text.is_some() { format!("{SCENARIOS}/{scenario}.ron") } else { scenario.to_owned() };
    let rules = nearest_rules(&name).map_or(RULES.into(), |rules| rules.to_string_lossy().replace('\\', "/"));
    let mut files = Vec::from_iter(own_text.map(|text| (name.clone(), text)));
    for pack in built_in_packs(&lab)? {
        files.extend(built_in_pack(&pack)?.into_iter().map(|(path, text)| (format!("{rules}/{pack}/{path}"), text)));
    }
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| session.project.file(name)).collect::<Result<_>>()?;
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Problem::new(format!("{} is already there", taken.display()), "nothing was written"));
    }
    // None of these was there, and half a pack would hide the built-in one.
    let undo = |path: &PathBuf| {
        drop(fs::remove_file(path));
        path.ancestors().skip(1).for_each(|folder| drop(fs::remove_dir(folder)));
    };
    for (path, (_, text)) in paths.iter().zip(&files) {
        TextFile::new(path).write(text).inspect_err(|_| paths.iter().for_each(undo))?;
    }
    Ok(json!({"scenario": name, "files": files.iter().map(|(name, _)| name).collect::<Vec<_>>()}))
}
