//! The editor's files, and the mistakes in them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use diffy::{ConflictStyle, MergeOptions};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::lab::{self, TextFile, built_in_file};
use crate::workbench::command::Command;
use crate::workbench::jobs::Job;
use crate::workbench::problem::{Finding, Problem, Result};
use crate::workbench::project::{Project, RULES, stray_link};
use crate::workbench::session::{Session, stray_packs};

/// A request to save a file holds it twice.
const MAX_EDITED_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
pub(in crate::workbench) struct Edit {
    file: String,
    /// The text that the edit began from.
    base: String,
    text: String,
    /// Whether a file in Windows-1252 is to become UTF-8.
    #[serde(default)]
    converts: bool,
}

fn open(project: &Project, name: &str) -> Result<Option<TextFile>> {
    let path = project.file(name)?;
    Ok(path.exists().then(|| TextFile::read(path)).transpose()?)
}

/// The text is null if there is no such file yet.
pub(super) fn read(project: &Project, name: &str) -> Result<Json> {
    if let Some(text) = built_in_file(name) {
        return Ok(json!({"text": text, "is_built_in": true}));
    }
    let file = open(project, name)?;
    let text = file.as_ref().map(TextFile::text);
    if text.as_ref().is_some_and(|text| text.len() > MAX_EDITED_BYTES) {
        let message = format!("{name} is larger than the editor's limit of {} MB", MAX_EDITED_BYTES >> 20);
        return Err(Problem::new(message, "use another editor: its saves show here"));
    }
    Ok(json!({"text": text, "is_windows_1252": file.is_some_and(|file| file.is_windows_1252())}))
}

/// If the file has changed since the edit began, both changes are kept. Where they touch, nothing is written, and the
/// text comes back with both between markers.
pub(super) fn write(session: &Session, edit: &Edit) -> Result<Json> {
    let _writing = session.begin_writing();
    let file = open(&session.project, &edit.file)?;
    let found = file.as_ref().map_or_else(|| edit.base.clone(), TextFile::text);
    let merged = match found == edit.base || found == edit.text {
        true => Ok(edit.text.clone()),
        false => MergeOptions::new().set_conflict_style(ConflictStyle::Merge).merge(&edit.base, &edit.text, &found),
    };
    Ok(match merged {
        Ok(text) => {
            let file = file.unwrap_or_else(|| TextFile::new(&edit.file));
            if edit.converts { file.in_unicode() } else { file }.write(&text)?;
            json!({"is_written": true, "base": text, "text": text})
        }
        Err(marked) => json!({"is_written": false, "base": found, "text": marked}),
    })
}

/// In a folder with nothing to check, it checks the built-in scenario that is `open`.
pub(super) fn check(project: &Project, open: &str, job: &Job) -> Result<Json> {
    let listing = project.listing();
    let mut findings: Vec<Finding> = listing.strays.iter().flat_map(|link| stray_link(link).findings).collect();
    let mut paths = BTreeSet::<PathBuf>::new();
    for scenario in project.scenarios(&listing) {
        match project.check_scenario(scenario) {
            Ok(()) => drop(paths.insert(scenario.into())),
            Err(problem) => findings.extend(problem.findings),
        }
    }
    // A pack that is checked by itself takes what it requires from beside it, even through a link.
    if stray_packs(&listing).next().is_none() {
        let folders = listing.names().flat_map(|name| Path::new(name).ancestors().skip(1));
        let packs = folders.filter(|folder| folder.parent() == Some(Path::new(RULES)));
        paths.extend(packs.filter(|pack| pack.join("pack.ron").is_file()).map(Path::to_owned));
    }
    let mut command = json!("turnwright check");
    if paths.is_empty() && project.built_in_scenarios().any(|(name, _)| name == open) {
        paths.insert(open.into());
        command = json!(Command::of_file("check", open));
    }
    if !paths.is_empty() {
        let checked = lab::check(&Vec::from_iter(paths), &Session::options(&listing)?, &job.progress)?;
        findings.extend(checked.findings.iter().map(Finding::from));
    }
    Ok(json!({"findings": findings, "command": command}))
}
