//! Runs git on a repository, whatever the environment says about others. It is only read.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use crate::diagnostic::{Error, Result};

/// A hook sets these for the folder that it starts in, and they mislead git anywhere else.
const WHEREABOUTS: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

pub(super) struct Repository {
    git_dir: PathBuf,
    /// Of the working tree.
    pub root: PathBuf,
}

pub(super) enum Kind {
    File,
    Link,
    /// With its commit.
    Submodule(String),
}

/// One path of a revision.
pub(super) struct Entry {
    pub kind: Kind,
    pub path: PathBuf,
    /// The path as git spells it.
    bytes: Vec<u8>,
}

fn git() -> Command {
    let mut git = Command::new("git");
    WHEREABOUTS.iter().fold(&mut git, Command::env_remove).stdin(Stdio::null());
    git
}

fn run(git: &mut Command) -> Result<Vec<u8>> {
    let output = git
        .output()
        .map_err(|error| Error::new(format!("cannot run git: {error}")).help("install it, or use `--before DIR`"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    let failure = || Error::new(format!("git says: {}", said.lines().next().unwrap_or_default()));
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(failure().help("run this in a repository, and name a commit, branch or tag"))
    }
}

fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The folder that `rev-parse` gives for a flag.
fn folder(mut git: Command, flag: &str) -> Result<PathBuf> {
    let said = run(git.args(["rev-parse", flag]))?;
    Ok(path_of(said.strip_suffix(b"\n").unwrap_or(&said)))
}

fn git_in(folder: &Path) -> Command {
    let mut git = git();
    git.current_dir(folder);
    git
}

pub(super) fn unwritable(error: io::Error) -> Error {
    Error::new(format!("cannot write in {}: {error}", env::temp_dir().display()))
}

impl Repository {
    fn found_by(git: impl Fn() -> Command) -> Result<Self> {
        let (git_dir, root) = (folder(git(), "--absolute-git-dir")?, folder(git(), "--show-toplevel")?);
        Ok(Self { git_dir, root: root.canonicalize().unwrap_or(root) })
    }

    fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path.starts_with(&self.root))
    }

    /// The one that holds a folder or, if that is a submodule of the current folder's, the latter.
    pub fn around(inside: &Path) -> Result<Self> {
        let named = || Self::found_by(|| Command::new("git")).ok().filter(|named| named.holds(inside));
        if let Some(named) = env::var_os("GIT_WORK_TREE").and_then(|_| named()) {
            return Ok(named);
        }
        let nearest = Self::found_by(|| git_in(inside)).or_else(|error| named().ok_or(error))?;
        let is_submodule = || {
            let above = folder(git_in(&nearest.root), "--show-superproject-working-tree");
            above.is_ok_and(|above| !above.as_os_str().is_empty())
        };
        let current =
            (!nearest.holds(Path::new(".")) && is_submodule()).then(|| Self::found_by(|| git_in(Path::new("."))));
        Ok(current.and_then(Result::ok).filter(|current| current.holds(inside)).unwrap_or(nearest))
    }

    /// Where a submodule of a `revision` may be kept: in the working tree, or put away under its name.
    pub fn submodules_at(&self, path: &Path, revision: &str, scratch: &Path) -> Vec<Self> {
        let root = self.root.join(path);
        let checked_out = root.join(".git").exists().then(|| Self::found_by(|| git_in(&root)).ok()).flatten();
        let mut config = self.git(&scratch.join("index"));
        config.args([
            "config",
            "-z",
            "--blob",
            &format!("{revision}:.gitmodules"),
            "--get-regexp",
            r"^submodule\..*\.path$",
        ]);
        let settings = String::from_utf8_lossy(&run(&mut config).unwrap_or_default()).into_owned();
        let names = settings.split('\0').filter_map(|setting| {
            let (key, _) = setting.split_once('\n').filter(|(_, value)| Path::new(value) == path)?;
            key.strip_prefix("submodule.")?.strip_suffix(".path")
        });
        let put_away =
            names.map(|name| Self { git_dir: self.git_dir.join("modules").join(name), root: scratch.into() });
        checked_out.into_iter().chain(put_away).collect()
    }

    fn git(&self, index: &Path) -> Command {
        let mut git = git_in(&self.root);
        git.env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &self.root).env("GIT_INDEX_FILE", index);
        // A split index would leave its other half in the repository.
        git.args(["-c", "core.splitIndex=false"]);
        git
    }

    /// Reads a revision into an `index` of ours, and lists it. No pathspec is used, because the
    /// environment can change what one means.
    pub fn read(&self, revision: &str, index: &Path) -> Result<Vec<Entry>> {
        run(self.git(index).args(["read-tree", "--no-recurse-submodules", "--end-of-options", revision]))?;
        let entry = |line: &[u8]| {
            let (head, path) = line.split_at(line.iter().position(|&byte| byte == b'\t')?);
            let mut head = str::from_utf8(head).ok()?.split(' ');
            let kind = match head.next()? {
                LINK => Kind::Link,
                SUBMODULE => Kind::Submodule(head.next()?.to_owned()),
                _ => Kind::File,
            };
            Some(Entry { kind, path: path_of(&path[1..]), bytes: path[1..].to_vec() })
        };
        Ok(run(self.git(index).args(["ls-files", "-z", "--stage"]))?
            .split(|&byte| byte == 0)
            .filter_map(entry)
            .collect())
    }

    /// Writes some entries of an `index` under a folder.
    pub fn write<'a>(&self, entries: impl Iterator<Item = &'a Entry>, index: &Path, folder: &Path) -> Result<()> {
        let names: Vec<u8> = entries.flat_map(|entry| entry.bytes.iter().copied().chain([0])).collect();
        let file = index.with_file_name("paths");
        let list = fs::write(&file, names).and_then(|()| fs::File::open(&file)).map_err(unwritable)?;
        let prefix = format!("--prefix={}/", folder.display());
        run(self.git(index).args(["checkout-index", "-z", "--stdin", &prefix]).stdin(list)).map(drop)
    }
}
