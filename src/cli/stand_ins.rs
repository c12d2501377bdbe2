//! Notices when a watched pack has gone, and a built-in one of its name would be loaded unseen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::content::built_in_files;
use crate::scenario::argument;
use crate::scenario::watch::Watch;
use crate::{Diagnostic, Error};

/// The user's packs that have been seen since the watch began.
pub(super) struct OwnPacks(BTreeSet<PathBuf>);

impl OwnPacks {
    pub fn of(watch: &Watch) -> Self {
        Self(watch.packs().map(Path::to_owned).collect())
    }

    /// A warning for each that is gone and has a built-in namesake. Ask after every change.
    pub fn stand_ins(&mut self, watch: &Watch) -> Vec<Diagnostic> {
        let present: BTreeSet<&Path> = watch.packs().collect();
        // One that is moved into a folder beside it, such as `rules/old`, is out of reach there.
        let is_nested =
            |pack: &Path| pack.ancestors().skip(2).any(|above| self.0.iter().any(|own| own.parent() == Some(above)));
        let reachable: Vec<&Path> =
            present.iter().copied().filter(|pack| self.0.contains(*pack) || !is_nested(pack)).collect();
        self.0.extend(reachable.iter().map(|pack| pack.to_path_buf()));
        let is_gone = |own: &&PathBuf| reachable.iter().all(|pack| pack.file_name() != own.file_name());
        let warning = |own: &PathBuf| {
            let name = own.file_name()?.to_string_lossy();
            built_in_files(&argument("pack", &name)).ok()?;
            let message = format!("{} is gone, so `{name}` now means the built-in pack", own.display());
            Some(Error::new(message).help("put it back, or start again to use the built-in one").into_warnings())
        };
        self.0.iter().filter(is_gone).filter_map(warning).flatten().collect()
    }
}
