//! Finds the packs and scenarios under some paths, and every mistake in them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::words::check_words;
use super::{Loaded, Options, Shelf, Subject, Variants};
use crate::battle::PreparedBattle;
use crate::content::{Genre, MANIFEST};
use crate::diagnostic::{Diagnostic, Error, Problems, Result, Source};
use crate::progress::Progress;
use crate::script::Engine;

const MAX_DEPTH: usize = 6;
pub(crate) const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

/// The mistakes in some packs and scenarios. Serialises to the output of `check --json`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// How many packs were checked.
    pub packs: u64,
    /// How many scenarios were.
    pub scenarios: u64,
    /// Errors and warnings, by file and line.
    pub findings: Vec<Diagnostic>,
    /// Whether it was stopped before the last of them.
    pub partial: bool,
}

impl Checked {
    /// How many of the findings are errors.
    pub fn errors(&self) -> u64 {
        self.findings.iter().filter(|finding| finding.is_error()).count() as u64
    }

    /// How many are warnings.
    pub fn warnings(&self) -> u64 {
        self.findings.len() as u64 - self.errors()
    }
}

impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let finding = |finding: &Diagnostic| {
            let (file, line) = finding.location().unzip();
            let severity = if finding.is_error() { "error" } else { "warning" };
            json!({"severity": severity, "file": file, "line": line, "message": finding.message(), "help": finding.help()})
        };
        let mut json = json!({
            "packs": self.packs,
            "scenarios": self.scenarios,
            "errors": self.errors(),
            "warnings": self.warnings(),
            "findings": self.findings.iter().map(finding).collect::<Vec<_>>(),
        });
        if self.partial {
            json["partial"] = true.into();
        }
        json.serialize(serializer)
    }
}

#[derive(Default)]
struct Found {
    packs: Vec<PathBuf>,
    /// Files, or names that are neither a file nor a folder.
    others: Vec<PathBuf>,
}

impl Found {
    fn add(&mut self, path: &Path) {
        let is_pack = |folder: &&Path| folder.join(MANIFEST).is_file();
        // A file in a pack stands for that pack.
        match path.ancestors().take(if path.exists() && !is_scenario(path) { 3 } else { 0 }).find(is_pack) {
            Some(pack) => self.packs.push(if pack.as_os_str().is_empty() { ".".into() } else { pack.to_owned() }),
            None if path.is_dir() => self.search(path, 0),
            None => self.others.push(path.to_owned()),
        }
    }

    fn search(&mut self, folder: &Path, depth: usize) {
        let mut paths: Vec<PathBuf> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths.iter().map(|path| path.strip_prefix(".").unwrap_or(path)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name) {
                continue;
            }
            if path.join(MANIFEST).is_file() || (path.is_dir() && folder.ends_with("rules")) {
                self.packs.push(path.to_owned());
            } else if path.is_dir() && !path.is_symlink() && depth < MAX_DEPTH {
                self.search(path, depth + 1);
            } else if is_scenario(path) {
                self.others.push(path.to_owned());
            }
        }
    }
}

/// A project may keep other RON files, which are none of our business.
fn is_scenario(path: &Path) -> bool {
    let is_ron = path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    let is_filed = path.ancestors().any(|folder| folder.ends_with("scenarios"));
    is_ron
        && (is_filed
            || Source::read(path)
                .is_ok_and(|source| ["Battle(", "Campaign(", "Words("].iter().any(|label| source.text.contains(label))))
}

/// The scenarios among some paths, and in any that are folders.
pub(crate) fn scenarios_under(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Found::default();
    for path in paths {
        match super::candidates(path).find(|candidate| candidate.exists()) {
            Some(folder) if folder.is_dir() => found.search(&folder, 0),
            file => found.others.push(file.unwrap_or_else(|| path.clone())),
        }
    }
    found.others
}

/// Finds the mistakes in scenarios, packs and folders of them, without running them. With no `paths`, it checks
/// all that is under the current folder. `progress` counts packs and scenarios.
pub fn check(paths: &[PathBuf], options: &Options, progress: &Progress) -> Result<Checked> {
    let mut found = Found::default();
    if paths.is_empty() {
        found.add(Path::new("."));
    }
    paths.iter().for_each(|path| found.add(path));
    if found.packs.is_empty() && found.others.is_empty() {
        return Err(
            Error::new("found no pack and no scenario to check").help("name one, or start one with `turnwright new`")
        );
    }
    let (mut report, mut problems, mut seen) = (Checked::default(), Problems::default(), HashSet::new());
    let mut shelf = Shelf::new(options);
    let mut check_one = |subject: Result<Subject>, seen: &mut HashSet<PathBuf>| {
        let is_pack =
            subject.as_ref().is_ok_and(|subject| subject.battle().teams.is_empty() && subject.written.words.is_none());
        let mut own = Problems::default();
        own.is_checking = true;
        let checked = subject.and_then(|subject| check_subject(subject, options, &mut shelf, seen, &mut own));
        own.keep(checked);
        problems.take_all(own);
        is_pack
    };
    found.packs.dedup();
    let planned = (found.others.len() + found.packs.len()) as u64;
    progress.plan(planned);
    for path in found.others.iter().take_while(|_| !progress.is_stopped()) {
        let is_pack = check_one(Subject::find(path), &mut seen);
        *(if is_pack { &mut report.packs } else { &mut report.scenarios }) += 1;
        progress.advance(1);
    }
    for pack in found.packs.iter().take_while(|_| !progress.is_stopped()) {
        report.packs += 1;
        // One that a scenario loads has been checked there, over the packs that it is meant for.
        if !pack.join(MANIFEST).canonicalize().is_ok_and(|manifest| seen.contains(&manifest)) {
            check_one(Ok(Subject::pack_at(pack)), &mut HashSet::new());
        }
        progress.advance(1);
    }
    Ok(Checked { findings: problems.into_findings(), partial: report.packs + report.scenarios < planned, ..report })
}

/// Adds to `seen` the manifest of each pack that the subject loads.
fn check_subject(
    mut subject: Subject,
    options: &Options,
    shelf: &mut Shelf,
    seen: &mut HashSet<PathBuf>,
    problems: &mut Problems,
) -> Result<()> {
    let content = shelf.merge(&mut subject, problems)?;
    seen.extend(content.packs.iter().filter_map(|pack| Path::new(&pack.version.span.source.name).canonicalize().ok()));
    content.row_remarks.iter().for_each(|remark| problems.warn(remark.clone()));
    if subject.written.words.is_some() {
        return check_words(&mut subject, &content, options, problems);
    }
    if subject.battle().teams.is_empty() && (0..content.packs.len()).any(|pack| content.is_made_for(pack, Genre::Words))
    {
        check_words(&mut subject, &content, options, problems)?;
    }
    problems.wants_fallbacks = options.engine == Engine::Auto;
    let rules = shelf.bind(&content, subject.battle(), problems)?;
    if !subject.battle().teams.is_empty() {
        let prepared = std::sync::Arc::new(PreparedBattle::new(&rules, subject.battle(), problems)?);
        // A unit's HP is known only after `setup`. A study may give what that needs.
        if subject.study().is_none() {
            prepared.profiles(options.seed.unwrap_or(subject.written.seed))?;
        }
    }
    let Some(plan) = subject.study().map(|study| study.plan(None, false, &subject.battle().teams)).transpose()? else {
        return Ok(());
    };
    Variants::new(Loaded { subject, content, rules, problems: Problems::default() }, options).check(&plan)
}
