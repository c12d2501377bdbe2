//! The project's rules and scenarios, which are all the files that the workbench may touch.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use super::locked;
use super::problem::{Problem, Result};
use crate::lab::{TextFile, built_in_scenarios, files_named_by};

pub(super) const RULES: &str = "rules";
pub(super) const SCENARIOS: &str = "scenarios";
const MANIFEST: &str = "pack.ron";
const TEXT_EXTENSIONS: [&str; 5] = ["ron", "rhai", "csv", "tsv", "txt"];
const MAX_DEPTH: usize = 8;
const MAX_FILES: usize = 50_000;

/// As for `--watch`, listings are compared, because the system's events never come on some mounts.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A save is several writes.
const SETTLING_TIME: Duration = Duration::from_millis(30);
const LONGEST_WATCH: Duration = Duration::from_secs(25);

pub(super) struct Project {
    /// With no links in it. It is the current folder, and every other path is from there.
    pub root: PathBuf,
    /// The scenario that was named at the start.
    pub first_scenario: Option<String>,
    /// The folders that are the project's, with all that is in them.
    trees: BTreeSet<PathBuf>,
    /// The folders in which only the scenarios are.
    shared: BTreeSet<PathBuf>,
    /// The scenarios that have been seen there. One stays a scenario, however badly it is then edited.
    loose: Mutex<BTreeSet<PathBuf>>,
}

/// The project's files at one moment.
#[derive(Default, Hash)]
pub(super) struct Listing {
    /// When each was changed, and its size.
    files: BTreeMap<String, (Option<SystemTime>, u64)>,
    /// The links that lead out of the project.
    pub strays: BTreeSet<String>,
}

impl Listing {
    /// Differs whenever a file does.
    pub fn stamp(&self) -> String {
        digest(self)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }
}

pub(super) fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub(super) fn stray_link(name: &str) -> Problem {
    let message = format!("{name} is a link that leads out of the project's rules and scenarios");
    Problem::new(message, "the workbench does not follow it: replace the link with a copy")
}

fn name_of(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether it only goes down, and through nothing hidden.
fn is_plain(path: &Path) -> bool {
    let is_shown = |name: &str| !name.starts_with(['.', '~', '#']) && !name.contains([':', '\\', '\0']);
    path.components().all(|part| matches!(part, Component::Normal(name) if name.to_str().is_some_and(is_shown)))
}

fn has_packs(folder: &Path) -> bool {
    fs::read_dir(folder.join(RULES)).into_iter().flatten().flatten().any(|pack| pack.path().join(MANIFEST).is_file())
}

impl Project {
    /// Finds the project that a folder or a scenario is in, and makes its folder the current one.
    pub fn enter(path: &Path) -> Result<Self> {
        let unusable = |error| Problem::new(format!("cannot open {}: {error}", path.display()), "");
        let name = path.to_string_lossy();
        let guesses = [path.to_owned(), format!("{name}.ron").into(), format!("{SCENARIOS}/{name}.ron").into()];
        let file = guesses.into_iter().find(|guess| guess.is_file()).filter(|_| !path.is_dir());
        let is_built_in = !path.exists() && built_in_scenarios().iter().any(|(own, _)| *own == name);
        let start = match &file {
            Some(file) => Path::new(".").join(file.parent().unwrap_or(file)),
            None if is_built_in => ".".into(),
            None if path.is_dir() => path.to_owned(),
            None => {
                let help = "give a project's folder, a scenario, or nothing for this folder";
                return Err(Problem::new(format!("there is no folder or scenario {name}"), help));
            }
        };
        let start = start.canonicalize().map_err(unusable)?;
        // As the other commands do, it takes the nearest rules in or above the folder.
        let root =
            (start.ancestors().find(|&folder| has_packs(folder) || folder == start && folder.join(RULES).exists()))
                .or_else(|| start.parent().filter(|_| start.ends_with(SCENARIOS)))
                .unwrap_or(&start);
        if start == root && start.join(MANIFEST).is_file() {
            let help = "move it into a project's rules/ folder, and serve the project";
            return Err(Problem::new(format!("{name} is a pack, and is in no project"), help));
        }
        std::env::set_current_dir(root).map_err(unusable)?;
        let inner = start.strip_prefix(root).unwrap_or(&start).to_owned();
        let named = file.and_then(|file| Some(name_of(&inner.join(file.file_name()?))));
        Ok(Self {
            first_scenario: named.or(is_built_in.then(|| name.into_owned())),
            trees: [RULES.into(), SCENARIOS.into(), inner.join(SCENARIOS)].into(),
            shared: [PathBuf::new(), inner].into(),
            root: root.to_owned(),
            loose: Mutex::default(),
        })
    }

    fn is_in_tree(&self, path: &Path) -> bool {
        is_plain(path) && self.trees.iter().any(|tree| path.starts_with(tree))
    }

    /// A project may keep other RON files beside its scenarios, which are none of our business.
    fn is_loose_scenario(&self, path: &Path) -> bool {
        let is_labelled = |text: String| ["Battle(", "Campaign(", "Words("].iter().any(|label| text.contains(label));
        let is_scenario = || {
            let mut seen = locked(&self.loose);
            seen.contains(path)
                || TextFile::read(path).is_ok_and(|file| is_labelled(file.text())) && seen.insert(path.to_owned())
        };
        is_plain(path)
            && has_extension(path, &["ron"])
            && path.parent().is_some_and(|folder| self.shared.contains(folder))
            && self.real(path).is_some_and(|real| real.is_file())
            && is_scenario()
    }

    /// Where a path leads once its links are followed, if that is inside the project's folder. It need not exist.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        let present = path.ancestors().find(|above| above.symlink_metadata().is_ok()).unwrap_or(Path::new(""));
        let mut real = self.root.join(present).canonicalize().ok()?.strip_prefix(&self.root).ok()?.to_owned();
        real.extend(path.strip_prefix(present).ok()?);
        Some(real)
    }

    fn owns(&self, path: &Path) -> bool {
        self.is_in_tree(path) || self.is_loose_scenario(path)
    }

    /// The path of a text file among the rules and scenarios, which need not be there yet.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let is_allowed = |path: &Path| has_extension(path, &TEXT_EXTENSIONS) && self.owns(path);
        let path = Path::new(name);
        if !is_allowed(path) {
            let help = "the workbench opens only .rhai, .ron, .csv, .tsv and .txt files in rules/ and scenarios/";
            return Err(Problem::new(format!("{name} is not a text file of the project's rules or scenarios"), help));
        }
        match self.real(path).filter(|real| is_allowed(real)) {
            Some(real) if real.exists() && !real.is_file() => Err(Problem::new(format!("{name} is not a file"), "")),
            Some(_) => Ok(path.to_owned()),
            None => Err(stray_link(name)),
        }
    }

    /// The built-in scenarios whose names no file of the project has taken.
    pub fn built_in_scenarios(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_free = |name: &str| {
            let guesses = [name.to_owned(), format!("{name}.ron"), format!("{SCENARIOS}/{name}.ron")];
            guesses.iter().map(Path::new).all(|guess| !guess.exists() || guess.is_dir())
        };
        built_in_scenarios().into_iter().filter(move |(name, _)| is_free(name))
    }

    pub fn scenarios<'a>(&'a self, listing: &'a Listing) -> impl Iterator<Item = &'a str> {
        listing.names().filter(|name| {
            let path = Path::new(name);
            has_extension(path, &["ron"]) && !path.iter().any(|part| part == RULES) && self.file(name).is_ok()
        })
    }

    /// Refuses a scenario unless it is built in or the project's own, with every file that it names.
    pub fn check_scenario(&self, name: &str) -> Result<()> {
        if self.built_in_scenarios().any(|(own, _)| own == name) {
            return Ok(());
        }
        let is_own = |real: PathBuf| self.owns(&real) || (is_plain(&real) && has_extension(&real, &["txt"]));
        let mut named = files_named_by(&self.file(name)?).into_iter();
        let Some(outside) = named.find(|file| !self.real(file).is_some_and(is_own)) else { return Ok(()) };
        let help = "the workbench reads nothing else: copy that file into scenarios/, or use the command line";
        Err(Problem::new(format!("{name} names {}, which is outside the project", outside.display()), help))
    }

    pub fn listing(&self) -> Listing {
        let mut listing = Listing::default();
        self.trees.iter().for_each(|tree| self.list(tree, 0, &mut listing));
        let beside = self.shared.iter().flat_map(|folder| entries(folder));
        beside
            .filter(|path| has_extension(path, &["ron", "txt"]))
            .for_each(|path| self.list(&path, MAX_DEPTH, &mut listing));
        // The library would find these rules before the project's.
        let nearer = self.shared.iter().flat_map(|folder| folder.ancestors()).map(|folder| folder.join(RULES));
        nearer.filter(|rules| rules.is_symlink()).for_each(|rules| self.list(&rules, MAX_DEPTH, &mut listing));
        listing
    }

    fn list(&self, path: &Path, depth: usize, listing: &mut Listing) {
        if path.is_symlink() && !self.real(path).is_some_and(|real| self.owns(&real)) {
            // Beside the project's own folders, only a link in a scenario's place matters.
            listing.strays.extend((!has_extension(path, &["txt"]) || self.is_in_tree(path)).then(|| name_of(path)));
            return;
        }
        let Ok(metadata) = fs::metadata(path) else { return };
        if metadata.is_file() {
            listing.files.insert(name_of(path), (metadata.modified().ok(), metadata.len()));
        } else if depth < MAX_DEPTH && listing.files.len() < MAX_FILES {
            // A link that leads back up would be followed for ever.
            let leads_up = path.is_symlink() && self.real(path).is_some_and(|real| path.starts_with(real));
            entries(path).filter(|_| !leads_up).for_each(|inner| self.list(&inner, depth + 1, listing));
        }
    }

    /// Waits until the files have changed from the `known` stamp and settled, or a good while has passed.
    pub fn next_stamp(&self, known: &str) -> String {
        let (began, mut before) = (Instant::now(), known.to_owned());
        loop {
            let looked = Instant::now();
            let stamp = self.listing().stamp();
            if (stamp != known && stamp == before) || began.elapsed() > LONGEST_WATCH {
                return stamp;
            }
            // However many files there are, looking at them takes a small share of one core.
            let rest = (looked.elapsed() * 100).clamp(LOOK_EVERY, 8 * LOOK_EVERY);
            std::thread::sleep(if stamp == known { rest } else { SETTLING_TIME });
            before = stamp;
        }
    }
}

/// What is in a folder and not hidden.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|it| it.file_name());
    names.filter(|name| !name.to_string_lossy().starts_with(['.', '~', '#'])).map(move |name| folder.join(name))
}
