//! Packs, their requirements, and the order they load in.

use std::collections::BTreeSet;
use std::sync::Arc;

use semver::{Version, VersionReq};

use super::folder::{Files, Folder, MANIFEST, SearchPath, Spreadsheets};
use super::node::{Fields, Name, Node, field_of_format_2};
use super::ron;
use super::spreadsheet::Layouts;
use crate::diagnostic::{Located, Result};
use crate::text::{count, look_the_same, same_name};

const MANIFEST_FIELDS: [&str; 12] = [
    "version",
    "description",
    "requires",
    "offers",
    "stats",
    "move_stats",
    "params",
    "hp_decimals",
    "choose_at",
    "active",
    "workbook",
    "tables",
];
const FORMAT_2_FIELDS: [&str; 5] = ["ties", "replace", "faints", "team_stats", "hooks"];
const MAX_REQUIREMENT_DEPTH: usize = 200;
const MAX_PACKS: usize = 1000;
/// In all the packs of one load.
const MAX_FILES: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Pack {
    pub name: String,
    pub version: Located<Version>,
    pub format: u64,
    /// Functions that later packs may call and replace.
    pub offers: Vec<Name>,
    pub files: Files,
    pub(super) spreadsheets: Spreadsheets,
    /// The one among those whose sheets are its tables.
    pub(super) workbook: Option<Name>,
    pub(super) layouts: Arc<Layouts>,
    /// The places in the load order of all that it requires, directly or not.
    pub builds_on: BTreeSet<usize>,
    requires: Vec<(Name, Located<VersionReq>)>,
    manifest: Node,
}

impl Pack {
    fn read(name: &Name, search: &SearchPath) -> Result<Self> {
        let Folder { mut files, spreadsheets } = search.read(name)?;
        let missing = || name.span.error(format!("the pack `{}` has no {MANIFEST}", name.value));
        let manifest = ron::parse(&files.remove(MANIFEST).ok_or_else(missing)?)?;
        let (format, fields) = (manifest.format()?, manifest_fields(&manifest)?);
        let version = fields.required("version", "\"1.0.0\"")?;
        let version = parsed(version, "a version", "write three numbers in quotes, as in \"1.0.0\"")?;
        fields.optional("description", Node::text)?;
        let offers = fields.optional("offers", Node::names)?.unwrap_or_default();
        let mut requires = Vec::new();
        for (name, range) in fields.optional("requires", Node::entries)?.into_iter().flatten() {
            let range = parsed(range, "a range of versions", "write \"*\", \"^1.2\" or \">=1.0, <3\"")?;
            requires.push((name.clone(), range));
        }
        let (workbook, layouts) =
            (fields.optional("workbook", Node::text)?, Layouts::read(fields.get("tables"), format)?.into());
        Ok(Self {
            name: name.value.clone(),
            version,
            format,
            offers,
            files,
            spreadsheets,
            workbook,
            layouts,
            builds_on: BTreeSet::new(),
            requires,
            manifest,
        })
    }

    pub fn manifest(&self) -> Result<Fields<'_>> {
        manifest_fields(&self.manifest)
    }
}

fn manifest_fields(manifest: &Node) -> Result<Fields<'_>> {
    if manifest.format()? >= 2 {
        return manifest.document("Pack", &[&MANIFEST_FIELDS[..], &FORMAT_2_FIELDS].concat());
    }
    match manifest.entries()?.find(|(key, _)| FORMAT_2_FIELDS.iter().any(|new| same_name(new, &key.value))) {
        Some((key, _)) => Err(field_of_format_2(key)),
        None => manifest.document("Pack", &MANIFEST_FIELDS),
    }
}

fn parsed<T: std::str::FromStr>(node: &Node, what: &str, help: &str) -> Result<Located<T>> {
    let value = node.text().ok().and_then(|text| text.value.trim().parse().ok());
    value.map(|value| node.located(value)).ok_or_else(|| node.span.error(format!("this is not {what}")).help(help))
}

/// Reads the named packs in order, each after its requirements, and each once.
pub(crate) fn load_in_order(names: &[Name], search: &SearchPath) -> Result<Vec<Pack>> {
    let mut loaded = Vec::new();
    for name in names {
        load(name, search, &mut Vec::new(), &mut loaded)?;
    }
    Ok(loaded)
}

/// Returns the pack's place in `loaded`. `waiting` holds the packs whose requirements led here.
fn load(name: &Name, search: &SearchPath, waiting: &mut Vec<String>, loaded: &mut Vec<Pack>) -> Result<usize> {
    if let Some(index) = loaded.iter().position(|pack| look_the_same(&pack.name, &name.value)) {
        return Ok(index);
    }
    if let Some(start) = waiting.iter().position(|other| look_the_same(other, &name.value)) {
        let circle = format!("{} → {}", waiting[start..].join(" → "), name.value);
        let error = name.span.error(format!("circular requirement: {circle}"));
        return Err(error.help("remove one of them, or move what they share into a pack that both require"));
    }
    if waiting.len() >= MAX_REQUIREMENT_DEPTH {
        return Err(name.span.error(format!("requirements are nested more than {MAX_REQUIREMENT_DEPTH} deep")));
    }
    let mut pack = Pack::read(name, search)?;
    waiting.push(pack.name.clone());
    for (required, range) in &pack.requires {
        let index = load(required, search, waiting, loaded)?;
        pack.builds_on.extend(loaded[index].builds_on.iter().chain([&index]));
        let found = &loaded[index].version;
        // Semver's `*` leaves out pre-releases, but to a modder it means any version.
        if range.value != VersionReq::STAR && !range.value.matches(&found.value) {
            let (name, required) = (&pack.name, &required.value);
            let message = format!("`{name}` requires `{required}` {}, but its version is {}", range.value, found.value);
            let error = range.span.error(message).also(&found.span, "the version that was found");
            return Err(error.help("use a version that fits, or widen the range"));
        }
    }
    waiting.pop();
    let files: usize = loaded.iter().chain([&pack]).map(|pack| pack.files.len() + 1).sum();
    for (total, limit, plural) in [(loaded.len() + 1, MAX_PACKS, "packs"), (files, MAX_FILES, "files of packs")] {
        if total > limit {
            let error = name.span.error(format!("at most {} {plural} can be loaded together", count(limit as u64)));
            return Err(error.help("leave out the packs that are not needed"));
        }
    }
    loaded.push(pack);
    Ok(loaded.len() - 1)
}
