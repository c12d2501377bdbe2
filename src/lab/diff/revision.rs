//! The rules and scenarios of a git revision, in a temporary folder.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::git::{Entry, Kind, Repository, unwritable};
use super::temporary::{TemporaryFolder, uninterrupted};
use crate::content::{Content, Pack, is_content};
use crate::diagnostic::{Error, Result};

pub(super) struct Revision {
    name: String,
    folder: TemporaryFolder,
    /// Of the working tree, and of the revision's copy of it.
    root: PathBuf,
    tree: PathBuf,
    /// The submodules whose commits are not to be had, by their paths from the root.
    missing: Vec<PathBuf>,
}

/// With its `..` worked out, though it may lead to nothing.
fn tidied(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
        tidy
    })
}

fn make_link(target: &Path, link: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    return if target.is_file() {
        std::os::windows::fs::symlink_file(target, link)
    } else {
        std::os::windows::fs::symlink_dir(target, link)
    };
}

/// Where a pack is, unless it is built in.
fn folder_on_disk(pack: &Pack) -> Option<&Path> {
    Some(Path::new(&pack.version.span.source.name)).filter(|manifest| manifest.is_file())?.parent()
}

impl Revision {
    /// Of the repository that holds `inside`.
    pub fn check_out(name: &str, inside: &Path) -> Result<Self> {
        let (repository, folder) = (Repository::around(inside)?, TemporaryFolder::new().map_err(unwritable)?);
        let tree = folder.path().canonicalize().map_err(unwritable)?.join("tree");
        let mut revision = Self { name: name.into(), folder, root: repository.root.clone(), tree, missing: Vec::new() };
        uninterrupted(|| {
            // The search for the nearest `rules/` must not leave the revision.
            fs::create_dir(revision.folder.path().join("rules")).map_err(unwritable)?;
            revision.copy(&repository, name, Path::new(""))
        })?;
        Ok(revision)
    }

    /// Copies what rules may be made of, from a repository that lies at `place` in the tree.
    fn copy(&mut self, repository: &Repository, commit: &str, place: &Path) -> Result<()> {
        let (index, target) = (self.folder.path().join("index"), self.folder.path().join("tree").join(place));
        let entries = repository.read(commit, &index)?;
        let is_link = |entry: &&Entry| matches!(entry.kind, Kind::Link);
        repository.write(entries.iter().filter(is_link), &index, &target)?;
        let links = entries.iter().filter(is_link).map(|link| self.repoint(&place.join(&link.path)));
        let linked: Vec<Option<PathBuf>> = links.collect::<std::io::Result<_>>().map_err(unwritable)?;
        let is_wanted = |entry: &&Entry| is_content(&entry.path) || linked.contains(&Some(place.join(&entry.path)));
        repository.write(
            entries.iter().filter(|entry| matches!(entry.kind, Kind::File)).filter(is_wanted),
            &index,
            &target,
        )?;
        for Entry { kind, path, .. } in &entries {
            if let Kind::Submodule(own_commit) = kind {
                let homes = repository.submodules_at(path, commit, self.folder.path());
                match homes.iter().find(|home| home.read(own_commit, &index).is_ok()) {
                    Some(home) => self.copy(home, own_commit, &place.join(path))?,
                    None => self.missing.push(place.join(path)),
                }
            }
        }
        Ok(())
    }

    /// Makes a link lead where it would in the working tree: to the revision's own copy, whose path
    /// from the root this gives, or else out of the repository.
    fn repoint(&self, link: &Path) -> std::io::Result<Option<PathBuf>> {
        let copy = self.tree.join(link);
        // Where git makes no links, it is a plain file.
        let Ok(written) = fs::read_link(&copy) else { return Ok(None) };
        let meant = tidied(&self.root.join(link).with_file_name("").join(written));
        let real = meant.canonicalize().ok().filter(|_| !meant.starts_with(&self.root)).unwrap_or(meant);
        let inner = real.strip_prefix(&self.root).ok();
        fs::remove_file(&copy).or_else(|_| fs::remove_dir(&copy))?;
        make_link(&inner.map_or_else(|| real.clone(), |inner| self.tree.join(inner)), &copy)?;
        Ok(inner.map(Path::to_owned))
    }

    /// Where a path of the working tree is in the revision, whether or not anything is there.
    pub fn place_of(&self, path: &Path) -> Option<PathBuf> {
        let in_tree = |full: PathBuf| Some(self.tree.join(full.strip_prefix(&self.root).ok()?));
        let here = Path::new(".").canonicalize().ok()?;
        // A link on the way may have led somewhere else then.
        let as_written = in_tree(tidied(&here.join(path))).filter(|place| place.exists());
        let real = here.join(path).canonicalize().ok()?;
        as_written.or_else(|| in_tree(real))
    }

    /// The same for a folder, which is made if the revision lacks it.
    pub fn folder_of(&self, path: &Path) -> PathBuf {
        let make = |folder: &PathBuf| uninterrupted(|| fs::create_dir_all(folder)).is_ok();
        self.place_of(path).filter(make).unwrap_or_else(|| path.to_owned())
    }

    /// Refuses a path of the working tree that lies in a submodule which the revision needs and lacks.
    pub fn check_has(&self, path: &Path) -> Result<()> {
        self.place_of(path).map_or(Ok(()), |place| self.check_fetched(&place))
    }

    fn check_fetched(&self, place: &Path) -> Result<()> {
        self.missing.iter().find(|submodule| place.starts_with(self.tree.join(submodule))).map_or(Ok(()), |submodule| {
            let message =
                format!("the submodule {} lacks the commit that {} has it at", submodule.display(), self.name);
            Err(Error::new(message).help("run `git submodule update --init`, and `git fetch` inside it"))
        })
    }

    /// The same for every pack of the working tree's version.
    pub fn check_has_packs(&self, later: &Content) -> Result<()> {
        later.packs.iter().filter_map(folder_on_disk).try_for_each(|pack| self.check_has(pack))
    }

    /// Refuses a built-in pack that was loaded only because the revision's own is out of reach: for
    /// a `scenario` of the working tree, with the revision's folders of packs that were `given`.
    pub fn check_built_ins(&self, earlier: &Content, scenario: &Path, given: &[PathBuf]) -> Result<()> {
        let near = self.place_of(scenario.parent().unwrap_or(scenario)).unwrap_or_default();
        let above = near.ancestors().take_while(|folder| folder.starts_with(&self.tree));
        let folders: Vec<PathBuf> = given.iter().cloned().chain(above.map(|folder| folder.join("rules"))).collect();
        let built_in = earlier.packs.iter().filter(|pack| folder_on_disk(pack).is_none());
        for place in built_in.flat_map(|pack| folders.iter().map(|folder| folder.join(&pack.name))) {
            self.check_fetched(&place)?;
            if let Some(link) = place.ancestors().take(2).find(|link| link.is_symlink() && !link.exists()) {
                let link = link.strip_prefix(&self.tree).unwrap_or(link).display();
                let error = Error::new(format!(
                    "in {}, {link} is a link to nothing, and a built-in pack would stand in",
                    self.name
                ));
                return Err(error.help("restore what it leads to, or use `--before DIR`"));
            }
        }
        Ok(())
    }

    /// Refuses to compare a pack of the user's with a built-in one, unless it is in a folder that
    /// was `named` as the later version. Gives the folder of each pack that is not the revision's.
    pub fn vet(&self, [earlier, later]: [&Content; 2], named: Option<&Path>) -> Result<Vec<PathBuf>> {
        let (mut outside, revision) = (Vec::new(), &self.name);
        for old in earlier.packs.iter() {
            let new = later.packs.iter().find(|new| new.name == old.name).map(folder_on_disk);
            match (folder_on_disk(old), new) {
                (None, Some(Some(own))) if named.is_none_or(|named| !own.starts_with(named)) => {
                    let (name, home) = (&old.name, own.parent().unwrap_or(own).display());
                    let error = Error::new(format!(
                        "{revision} has no {}, and `{name}` would be the built-in pack",
                        own.display()
                    ));
                    return Err(error.help(format!(
                        "name a revision that has it or, to compare with the built-in pack, add `--after {home}`"
                    )));
                }
                (Some(_), Some(None)) => {
                    let error = Error::new(format!(
                        "{revision} has its own `{}`, and now it would be the built-in pack",
                        old.name
                    ));
                    return Err(error.help("put the pack back, or give its new folder with `--after DIR`"));
                }
                (Some(folder), _) => {
                    outside.extend(folder.canonicalize().ok().filter(|real| !real.starts_with(&self.tree)));
                }
                (None, _) => {}
            }
        }
        Ok(outside)
    }
}
