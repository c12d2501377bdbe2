//! Finds a scenario: a file, or one that ships in the binary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use include_dir::{Dir, include_dir};

use crate::diagnostic::{Error, Result, Source};
use crate::text::nearest;

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// The name and the text of each shipped scenario.
pub(crate) fn shipped() -> impl Iterator<Item = (&'static str, &'static str)> {
    SHIPPED.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".ron")?, file.contents_utf8()?)))
}

pub(super) fn bare_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| !name.contains(['/', '\\', '.']))
}

/// The files that a path or a bare name may mean, in order.
pub(crate) fn candidates(path: &Path) -> impl Iterator<Item = PathBuf> {
    let guesses = |name| [PathBuf::from(format!("{name}.ron")), Path::new("scenarios").join(format!("{name}.ron"))];
    [path.to_owned()].into_iter().chain(bare_name(path).into_iter().flat_map(guesses))
}

/// A command reads its scenario once to see which game it is, so what came down a pipe is kept.
fn read_file(file: &Path) -> Result<Arc<Source>> {
    static PIPED: Mutex<BTreeMap<PathBuf, Result<Arc<Source>>>> = Mutex::new(BTreeMap::new());
    if file.is_file() {
        return Source::read(file);
    }
    let mut piped = PIPED.lock().unwrap_or_else(PoisonError::into_inner);
    piped.entry(file.to_owned()).or_insert_with(|| Source::read(file)).clone()
}

/// Reads a scenario, and gives the folder from which to look for its packs.
///
/// A bare name means `NAME.ron`, then `scenarios/NAME.ron`, then the shipped one.
pub(super) fn read(path: &Path) -> Result<(Arc<Source>, PathBuf)> {
    let bare = bare_name(path);
    if let Some(file) = candidates(path).find(|candidate| candidate.exists() && !candidate.is_dir()) {
        return Ok((read_file(&file)?, file.parent().unwrap_or(Path::new("")).to_owned()));
    }
    if let Some((name, text)) = shipped().find(|(name, _)| bare == Some(name)) {
        return Ok((Source::built_in(&format!("{name}.ron"), text.as_bytes())?, PathBuf::new()));
    }
    if path.is_dir() {
        return Err(Error::new(format!("{} is a folder", path.display())).help("name one scenario file in it"));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let help = match nearest(&stem, shipped().map(|(name, _)| name)) {
        Some(name) => format!("did you mean the shipped scenario `{name}`?"),
        None => {
            "give the path of a .ron file, or the name of a shipped scenario: `turnwright` alone lists them".to_owned()
        }
    };
    Err(Error::new(format!("there is no scenario {}", path.display())).help(help))
}
