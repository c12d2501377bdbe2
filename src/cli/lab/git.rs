//! The rules and scenarios of a git revision, in a temporary folder. The repository is only read.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::{Error, Result};

const CONTENT: [&str; 6] =
    [":(icase)*.ron", ":(icase)*.rhai", ":(icase)*.csv", ":(icase)*.tsv", ":(icase)*.xlsx", ":(icase)*.ods"];

pub(super) struct Revision {
    folder: TempDir,
    /// Of the working tree.
    root: PathBuf,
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

impl Revision {
    /// Of the repository that holds `inside`.
    pub fn check_out(name: &str, inside: &Path) -> Result<Self> {
        let unwritable = |error| Error::new(format!("cannot write in {}: {error}", env::temp_dir().display()));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let root = run(Command::new("git").arg("-C").arg(inside).args(["rev-parse", "--show-toplevel"]))?;
        let root = PathBuf::from(String::from_utf8_lossy(&root).trim_end_matches(['\r', '\n']));
        let git = || {
            let mut git = Command::new("git");
            git.current_dir(&root).env("GIT_INDEX_FILE", folder.path().join("index")).stdin(Stdio::null());
            git
        };
        run(git().args(["read-tree", "--end-of-options", name]))?;
        let list = folder.path().join("list");
        fs::write(&list, run(git().args(["ls-files", "-z", "--"]).args(CONTENT))?).map_err(unwritable)?;
        let (files, prefix) =
            (fs::File::open(&list).map_err(unwritable)?, format!("--prefix={}/tree/", folder.path().display()));
        run(git().args(["checkout-index", "-z", "--stdin", &prefix]).stdin(files))?;
        // The search for the nearest `rules/` must not leave the revision.
        fs::create_dir(folder.path().join("rules")).map_err(unwritable)?;
        Ok(Self { root: root.canonicalize().unwrap_or(root), folder })
    }

    /// Where a path of the working tree is in the revision, whether or not anything is there.
    pub fn place_of(&self, path: &Path) -> Option<PathBuf> {
        let full = Path::new(".").join(path).canonicalize().ok()?;
        Some(self.folder.path().join("tree").join(full.strip_prefix(&self.root).ok()?))
    }

    /// The same for a folder, which is made if the revision lacks it.
    pub fn folder_of(&self, path: &Path) -> PathBuf {
        self.place_of(path).filter(|folder| fs::create_dir_all(folder).is_ok()).unwrap_or_else(|| path.to_owned())
    }
}
