//! Notices saved files, builds new rules from them, and only then swaps.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::{Further, Options, SKIPPED_FOLDERS, Subject, candidates, word_lists_under};
use crate::content::{is_content, is_hidden, nearest_rules};
use crate::diagnostic::{Error, Result};

/// How long files must stay as they are before they are read: a save is several writes.
const SETTLING_TIME: Duration = Duration::from_millis(15);
const MAX_DEPTH: usize = 6;

/// When each file was last changed, and its size.
type Listing = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// The files that some scenarios or packs may be loaded from.
///
/// It compares listings, and takes no events from the system: those stop at a save by rename or
/// a recreated folder, and never come on some network and container mounts.
pub(crate) struct Watch {
    subjects: Vec<PathBuf>,
    /// The folders of packs and the word list that the options name.
    given: Vec<PathBuf>,
    /// The word lists and further scenarios that the scenarios named when they were last read.
    named: Vec<PathBuf>,
    /// As the files were when they were last read.
    read: Listing,
    /// As they have been since some moment, if that is different.
    pending: Option<(Listing, Instant)>,
}

impl Watch {
    /// Make it before the files are first read, so that no change falls between.
    pub fn new(subjects: &[PathBuf], options: &Options) -> Self {
        let given = options.rules.iter().chain(&options.words.dictionary).cloned().collect();
        let named = named_by(subjects);
        let mut watch = Self { subjects: subjects.to_vec(), given, named, read: Listing::new(), pending: None };
        watch.read = watch.listing();
        watch
    }

    fn listing(&self) -> Listing {
        let mut listing = Listing::new();
        for path in self.subjects.iter().flat_map(|subject| candidates(subject)) {
            // A pack's requirements are beside it.
            let is_pack = path.join(crate::content::MANIFEST).is_file();
            let folder = if path.is_dir() && !is_pack { &path } else { path.parent().unwrap_or(&path) };
            list(if is_pack && !folder.as_os_str().is_empty() { folder } else { &path }, 0, &mut listing);
            nearest_rules(folder).iter().for_each(|rules| list(rules, 0, &mut listing));
        }
        self.given.iter().chain(&self.named).for_each(|path| list(path, 0, &mut listing));
        listing
    }

    /// Never waits. Gives something once for each change that has settled: an error if a file was
    /// emptied, which is how one looks in the middle of a slow save.
    pub fn change(&mut self) -> Option<Result<()>> {
        let now = self.listing();
        match self.pending.take() {
            _ if now == self.read => None,
            Some((before, since)) if before == now && since.elapsed() >= SETTLING_TIME => {
                let had_text = |path: &PathBuf| self.read.get(path).is_some_and(|&(_, size)| size > 0);
                let emptied = now
                    .iter()
                    .find(|(path, (_, size))| *size == 0 && had_text(path))
                    .map(|(path, _)| path.display().to_string());
                self.read = now;
                let named = named_by(&self.subjects);
                if named != self.named {
                    self.named = named;
                    self.read = self.listing();
                }
                Some(emptied.map_or(Ok(()), |path| {
                    Err(Error::new(format!("{path} is empty")).help("finish saving it, or delete it"))
                }))
            }
            earlier => {
                self.pending = earlier.filter(|(before, _)| *before == now).or(Some((now, Instant::now())));
                None
            }
        }
    }

    /// What `load` gives, if the files have changed and then stay as they are while it runs.
    pub fn reload<T>(&mut self, load: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let loaded = self.change().map(|change| change.and_then(|()| load()));
        // A save during the load may have mixed two versions. It is the next change anyway.
        loaded.filter(|_| !self.is_stale()).transpose()
    }

    /// The folders that were packs when the files were last read.
    pub fn packs(&self) -> impl Iterator<Item = &Path> {
        self.read.keys().filter(|file| file.ends_with(crate::content::MANIFEST)).filter_map(|file| file.parent())
    }

    /// Whether the files have changed since the last change was given out.
    pub fn is_stale(&self) -> bool {
        self.listing() != self.read
    }
}

fn named_by(subjects: &[PathBuf]) -> Vec<PathBuf> {
    let further = |path: &PathBuf| Some(Subject::read(path).ok()?.study()?.further(None));
    let further: Vec<Further> = subjects.iter().filter_map(further).flatten().collect();
    word_lists_under(subjects).into_iter().chain(further.iter().map(Further::path)).collect()
}

fn list(path: &Path, depth: usize, listing: &mut Listing) {
    let Ok(metadata) = fs::metadata(path) else { return };
    if !metadata.is_dir() {
        if depth == 0 || is_content(path) || path.extension().is_some_and(|extension| extension == "snap") {
            listing.insert(path.to_owned(), (metadata.modified().ok(), metadata.len()));
        }
    } else if depth < MAX_DEPTH {
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        entries
            .filter(|entry| {
                !is_hidden(&entry.file_name().to_string_lossy())
                    && !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name)
            })
            .for_each(|entry| list(&entry.path(), depth + 1, listing));
    }
}
