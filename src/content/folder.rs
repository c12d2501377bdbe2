//! Finds a pack's folder, on disk or in the binary, and reads its files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::node::{Name, unknown};
use crate::diagnostic::{Error, Result};
use crate::source::{Source, join_as_stored};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");

pub(crate) const MANIFEST: &str = "pack.ron";
pub(crate) const WORD_LIST: &str = "words.txt";
const EXTENSIONS: [&str; 3] = ["ron", "rhai", "csv"];
/// The first three can be read. The others are noticed, so that they can be pointed out.
const SPREADSHEET_EXTENSIONS: [&str; 8] = ["xlsx", "ods", "tsv", "xls", "xlsm", "xlsb", "fods", "numbers"];
/// Deeper than any file belongs, so that a misplaced one is noticed.
const MAX_DEPTH: usize = 2;

/// A pack's files by their path inside it, with `/` between folders. Sorted, so that the order
/// of a directory listing never matters.
pub(crate) type Files = BTreeMap<String, Arc<Source>>;

/// The same for its workbooks and TSV files.
pub(super) type Spreadsheets = BTreeMap<String, Spreadsheet>;

#[derive(Default)]
pub(super) struct Folder {
    pub files: Files,
    pub spreadsheets: Spreadsheets,
}

/// A file that is not opened until it is known to hold a table, so that any other does no harm.
#[derive(Clone)]
pub(super) struct Spreadsheet {
    path: PathBuf,
    /// The pack's folder, with no links in it.
    root: PathBuf,
}

impl Spreadsheet {
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn path(&self) -> Result<&Path> {
        check_inside(&self.path, &self.root).map(|()| &*self.path)
    }
}

/// The folders in which packs are looked up, before the built-in ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchPath {
    folders: Vec<PathBuf>,
}

impl SearchPath {
    /// The `given` folders, then the nearest `rules/` in or above `near`.
    pub fn new(given: &[PathBuf], near: Option<&Path>) -> Result<Self> {
        if let Some(missing) = given.iter().find(|folder| !folder.is_dir()) {
            let error = Error::new(format!("{} is not a folder", missing.display()));
            return Err(error.help("`--rules` takes a folder that has packs in it"));
        }
        Ok(Self { folders: given.iter().cloned().chain(near.and_then(nearest_rules)).collect() })
    }

    pub(super) fn read(&self, name: &Name) -> Result<Folder> {
        if name.value.contains(['/', '\\', ':']) || name.value.starts_with('.') {
            let error = name.span.error(format!("`{}` is a path, not a pack's name", name.value));
            return Err(error.help("give the folder's name alone, and its parent folder with `--rules`"));
        }
        let on_disk = self.folders.iter().map(|folder| join_as_stored(folder, &name.value)).find(|path| path.is_dir());
        let mut found = Folder::default();
        match (on_disk, BUILT_IN.get_dir(&name.value)) {
            (Some(folder), _) => {
                if !folder.join(MANIFEST).is_file() {
                    let error = name.span.error(format!("{} has no {MANIFEST}", folder.display()));
                    return Err(error.help(format!("add a {MANIFEST} that holds `Pack(version: \"1.0.0\")`")));
                }
                let root = folder.canonicalize().map_err(|error| unreadable(&folder, &error))?;
                read_folder(&root, &folder, "", &mut found)?;
            }
            (None, Some(folder)) => read_built_in(folder, "", &mut found.files)?,
            (None, None) => return Err(self.not_found(name)),
        }
        Ok(found)
    }

    fn not_found(&self, name: &Name) -> Error {
        let listings = self.folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let on_disk = listings.map(|entry| entry.path()).filter(|path| path.join(MANIFEST).is_file());
        let paths = on_disk.chain(BUILT_IN.dirs().map(|folder| folder.path().to_owned()));
        let known: Vec<String> = paths.map(|path| file_name(&path)).collect();
        let places: String = self.folders.iter().map(|folder| format!("in {} and ", folder.display())).collect();
        unknown("pack", name, known.iter().map(String::as_str)).note(format!("looked {places}among the built-in packs"))
    }
}

/// The files of a built-in pack.
pub(crate) fn built_in_files(name: &Name) -> Result<Files> {
    SearchPath::default().read(name).map(|folder| folder.files)
}

/// The nearest folder called `rules`, in or above `start`.
pub(crate) fn nearest_rules(start: &Path) -> Option<PathBuf> {
    let start = if start.as_os_str().is_empty() { Path::new(".") } else { start }.canonicalize().ok()?;
    let found = start.ancestors().map(|folder| folder.join("rules")).find(|rules| rules.is_dir())?;
    // Messages read better with a short path.
    let relative = Path::new(".").canonicalize().ok().and_then(|here| Some(found.strip_prefix(here).ok()?.to_owned()));
    Some(relative.filter(|path| !path.as_os_str().is_empty()).unwrap_or(found))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Hidden files are editors' and file managers' own, as are the locks `~$units.xlsx` and `.~lock.units.ods#`.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '~', '#'])
}

/// Whether a pack may be read from such a file.
pub(crate) fn is_content(path: &Path) -> bool {
    is_text(path) || is_spreadsheet(path)
}

fn is_spreadsheet(path: &Path) -> bool {
    path.extension().is_some_and(|own| SPREADSHEET_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Also a file that an editor has saved as `NAME.rhai.txt`, so that it can be pointed out.
fn is_text(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    name == WORD_LIST
        || name.trim_end_matches(".txt").rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::new(format!("cannot read {}: {error}", path.display()))
}

fn check_inside(path: &Path, root: &Path) -> Result<()> {
    if path.canonicalize().map_err(|error| unreadable(path, &error))?.starts_with(root) {
        return Ok(());
    }
    let error = Error::new(format!("{} is a link to somewhere outside its pack", path.display()));
    Err(error.help("replace the link with a copy"))
}

fn read_folder(root: &Path, folder: &Path, prefix: &str, found: &mut Folder) -> Result<()> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|error| unreadable(folder, &error))?;
    paths.sort();
    for path in paths {
        let name = file_name(&path);
        let descends = path.is_dir() && prefix.matches('/').count() < MAX_DEPTH;
        if is_hidden(&name) {
            continue;
        }
        // Its folder has been checked, so only a link can lead out.
        if (descends || is_text(&path)) && path.is_symlink() {
            check_inside(&path, root)?;
        }
        if descends {
            read_folder(root, &path, &format!("{prefix}{name}/"), found)?;
        } else if is_text(&path) && path.is_file() {
            found.files.insert(format!("{prefix}{name}"), Source::read(&path)?);
        } else if is_spreadsheet(&path) && (path.is_file() || !path.exists()) {
            found.spreadsheets.insert(format!("{prefix}{name}"), Spreadsheet { path, root: root.to_owned() });
        }
    }
    Ok(())
}

fn read_built_in(folder: &Dir<'_>, prefix: &str, files: &mut Files) -> Result<()> {
    for file in folder.files().filter(|file| is_text(file.path()) && !is_hidden(&file_name(file.path()))) {
        let source = Source::built_in(&file.path().to_string_lossy(), file.contents())?;
        files.insert(format!("{prefix}{}", file_name(file.path())), source);
    }
    folder.dirs().try_for_each(|inner| read_built_in(inner, &format!("{prefix}{}/", file_name(inner.path())), files))
}
