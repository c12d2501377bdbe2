//! Finds a pack's folder, on disk or in memory, and reads its files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::in_memory::{BUILT_IN, Bytes, PackFiles};
use super::node::{Name, unknown};
use crate::diagnostic::{Error, MAX_FILE_BYTES, Provenance, Result, Source, check_size, join_as_stored, read_bytes};
use crate::text::look_the_same;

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
pub(super) enum Spreadsheet {
    /// `root` is the pack's folder, with no links in it.
    OnDisk {
        path: PathBuf,
        root: PathBuf,
    },
    InMemory {
        name: String,
        bytes: Bytes,
    },
}

impl Spreadsheet {
    pub fn name(&self) -> String {
        match self {
            Self::OnDisk { path, .. } => path.display().to_string(),
            Self::InMemory { name, .. } => name.clone(),
        }
    }

    pub fn text(&self) -> Result<Arc<Source>> {
        match self {
            Self::OnDisk { path, root } => check_inside(path, root).and_then(|()| Source::read(path)),
            Self::InMemory { name, bytes } => Source::in_memory(name.clone(), bytes, Provenance::Memory),
        }
    }

    /// `fix` is the help for a file that is too large.
    pub fn bytes(&self, fix: &str) -> Result<Vec<u8>> {
        match self {
            Self::OnDisk { path, root } => {
                check_inside(path, root).and_then(|()| read_bytes(path, MAX_FILE_BYTES, fix))
            }
            Self::InMemory { name, bytes } => check_size(name, bytes, MAX_FILE_BYTES, fix).map(|()| bytes.to_vec()),
        }
    }
}

/// Where packs are looked up, in order, before the built-in ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchPath {
    given: Vec<PathBuf>,
    in_memory: PackFiles,
    nearest: Option<PathBuf>,
}

impl PartialEq for SearchPath {
    fn eq(&self, other: &Self) -> bool {
        self.given == other.given && self.in_memory.is_clone_of(&other.in_memory) && self.nearest == other.nearest
    }
}

impl SearchPath {
    /// The `given` folders, then the packs `in_memory`, then the nearest `rules/` in or above `near`.
    pub fn new(given: &[PathBuf], in_memory: &PackFiles, near: Option<&Path>) -> Result<Self> {
        if let Some(missing) = given.iter().find(|folder| !folder.is_dir()) {
            let error = Error::new(format!("{} is not a folder", missing.display()));
            return Err(error.help("`--rules` takes a folder that has packs in it"));
        }
        Ok(Self { given: given.to_vec(), in_memory: in_memory.clone(), nearest: near.and_then(nearest_rules) })
    }

    pub(super) fn read(&self, name: &Name) -> Result<Folder> {
        if name.value.contains(['/', '\\', ':']) || name.value.starts_with('.') {
            let error = name.span.error(format!("`{}` is a path, not a pack's name", name.value));
            return Err(error.help("give the folder's name alone, and its parent folder with `--rules`"));
        }
        let on_disk = |folders: &[PathBuf]| {
            let mut folders = folders.iter().map(|folder| join_as_stored(folder, &name.value));
            folders.find(|path| path.is_dir()).map(|folder| read_from_disk(&folder, name))
        };
        on_disk(&self.given)
            .or_else(|| read_from_memory(&self.in_memory, name, "", &Provenance::Memory))
            .or_else(|| on_disk(self.nearest.as_slice()))
            .or_else(|| read_from_memory(&BUILT_IN, name, "built-in/", &Provenance::BuiltIn))
            .unwrap_or_else(|| Err(self.not_found(name)))
    }

    fn not_found(&self, name: &Name) -> Error {
        let folders = || self.given.iter().chain(&self.nearest);
        let listings = folders().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let on_disk = listings.map(|entry| entry.path()).filter(|path| path.join(MANIFEST).is_file());
        let on_disk: Vec<String> = on_disk.map(|path| file_name(&path)).collect();
        let manifests = self.in_memory.files().chain(BUILT_IN.files()).filter(|(_, path, _)| *path == MANIFEST);
        let in_memory = self.in_memory.files().take(1).map(|_| "memory".to_owned());
        let places = folders().map(|folder| folder.display().to_string()).chain(in_memory);
        let places: String = places.map(|place| format!("in {place} and ")).collect();
        unknown("pack", name, on_disk.iter().map(String::as_str).chain(manifests.map(|(pack, ..)| pack)))
            .note(format!("looked {places}among the built-in packs"))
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
            found.spreadsheets.insert(format!("{prefix}{name}"), Spreadsheet::OnDisk { path, root: root.to_owned() });
        }
    }
    Ok(())
}

fn read_from_disk(folder: &Path, name: &Name) -> Result<Folder> {
    if !folder.join(MANIFEST).is_file() {
        let error = name.span.error(format!("{} has no {MANIFEST}", folder.display()));
        return Err(error.help(format!("add a {MANIFEST} that holds `Pack(version: \"1.0.0\")`")));
    }
    let (root, mut found) = (folder.canonicalize().map_err(|error| unreadable(folder, &error))?, Folder::default());
    read_folder(&root, folder, "", &mut found).map(|()| found)
}

/// `None` if there is no such pack. Messages put `prefix` before each file's path.
fn read_from_memory(packs: &PackFiles, name: &Name, prefix: &str, from: &Provenance) -> Option<Result<Folder>> {
    let mut own = packs.files().filter(|(pack, ..)| look_the_same(pack, &name.value)).peekable();
    own.peek()?;
    let mut seen = own.filter(|(_, path, _)| path.matches('/').count() <= MAX_DEPTH && !path.split('/').any(is_hidden));
    Some(seen.try_fold(Folder::default(), |mut found, (pack, path, bytes)| {
        let name = format!("{prefix}{pack}/{path}");
        if is_text(Path::new(path)) {
            found.files.insert(path.to_owned(), Source::in_memory(name, bytes, from.clone())?);
        } else if is_spreadsheet(Path::new(path)) {
            found.spreadsheets.insert(path.to_owned(), Spreadsheet::InMemory { name, bytes: Arc::clone(bytes) });
        }
        Ok(found)
    }))
}
