//! `turnwright new`

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, DirEntry, include_dir};

use super::output::{self, Done};
use crate::content::{built_in_files, nearest_rules};
use crate::scenario::argument;
use crate::text::printable;
use crate::{Error, Result};

static PROJECT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates/project");
static MOD: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates/mod");
/// Stands for the new name, in the templates' paths and text.
const PLACEHOLDER: &str = "NAME";

/// Start a project or a mod, or copy a built-in pack out to edit
#[derive(Args)]
#[command(
    after_help = "Examples:\n  turnwright new my_game\n  turnwright new my_mod --mod\n  turnwright new --copy PACK"
)]
pub(super) struct New {
    /// The new project's folder, or the new pack's name
    #[arg(required_unless_present = "copy")]
    name: Option<PathBuf>,
    /// Add a mod to the nearest rules/, with a scenario that uses it
    #[arg(long = "mod", conflicts_with = "copy")]
    is_mod: bool,
    /// Copy a built-in pack to the nearest rules/. Under its own name, it takes the built-in one's place
    #[arg(long, value_name = "PACK")]
    copy: Option<String>,
}

impl New {
    pub fn execute(&self) -> Done {
        let given = self.name.clone().unwrap_or_else(|| self.copy.clone().unwrap_or_default().into());
        let is_project = self.copy.is_none() && !self.is_mod;
        let name = pack_name(&given, is_project)?;
        let here = nearest_rules(Path::new(".")).and_then(|rules| Some(rules.parent()?.to_owned())).unwrap_or_default();
        let root = if is_project { given } else { here };
        let pack = root.join("rules").join(&name);
        let scenario = output::shell_word(&root.join(format!("scenarios/{name}.ron")).to_string_lossy());
        let (files, next) = match &self.copy {
            Some(original) => {
                let files = built_in_files(&argument("--copy", original))?;
                (
                    files.into_iter().map(|(path, source)| (pack.join(path), source.text.clone())).collect(),
                    format!("turnwright rules {name}"),
                )
            }
            None if self.is_mod => (fill_in(&MOD, &root, &name), format!("turnwright run {scenario}")),
            None => (fill_in(&PROJECT, &root, &name), format!("turnwright sim {scenario}")),
        };
        if let Some(taken) =
            [&pack].into_iter().chain(files.iter().map(|(path, _)| path)).find(|path| path.symlink_metadata().is_ok())
        {
            return Err(Error::new(format!("{} is already there", taken.display()))
                .help("choose another name: nothing was written")
                .into());
        }
        let mut report = String::new();
        for (path, text) in &files {
            // None of these was there, and half a pack would stand in the way of trying again.
            output::write_atomically(path, text).inspect_err(|_| {
                files.iter().for_each(|(path, _)| drop(fs::remove_file(path)));
                drop(fs::remove_dir_all(&pack));
            })?;
            report += &format!("wrote {}\n", printable(&path.display().to_string()));
        }
        output::print(&format!("{report}\nNext: {}\n", printable(&next)))
    }
}

/// A project's pack is named after its folder, as nearly as a pack can be.
fn pack_name(given: &Path, is_project: bool) -> Result<String> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let folder = std::path::absolute(given).ok().filter(|_| is_project);
    let name = folder.and_then(|folder| Some(folder.file_name()?.to_string_lossy().replace(|c| !is_plain(c), "_")));
    let name = name.unwrap_or_else(|| given.display().to_string());
    if name.is_empty() || !name.chars().all(is_plain) {
        return Err(Error::new(format!("`{name}` cannot be the name of a pack")).help("use letters, digits, _ and -"));
    }
    Ok(name)
}

fn fill_in(template: &Dir<'_>, root: &Path, name: &str) -> Vec<(PathBuf, String)> {
    let files = |entry: &DirEntry<'_>| match entry {
        DirEntry::Dir(inner) => fill_in(inner, root, name),
        DirEntry::File(file) => {
            let [path, text] = [file.path().to_string_lossy(), String::from_utf8_lossy(file.contents())]
                .map(|text| text.replace(PLACEHOLDER, name));
            vec![(root.join(path), text)]
        }
    };
    template.entries().iter().flat_map(files).collect()
}
