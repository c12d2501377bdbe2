//! The further scenarios of a study, as it names and saves them.

use std::path::{Component, Path, PathBuf};

use crate::battle::TeamPlayer;
use crate::content::Override;
use crate::content::node::{Name, Node, Value};
use crate::diagnostic::{Provenance, Result};
use crate::scenario::save::{list, quoted};
use crate::scenario::{Options, argument, candidates};

/// A scenario that a study plays beside its own.
#[derive(Clone, Debug)]
pub(crate) struct Further {
    pub written: Name,
    /// What it is loaded with, under the lab's own options.
    pub options: Options,
}

impl Further {
    pub(super) fn given(path: &Path) -> Self {
        Self { written: argument("scenario", &path.to_string_lossy()), options: Options::default() }
    }

    pub(super) fn read(node: &Node) -> Result<Self> {
        if !matches!(node.value, Value::Record { .. }) {
            return Ok(Self { written: node.text()?, options: Options::default() });
        }
        let fields = node.fields(&["file", "mods", "set", "players", "seed"])?;
        let each = |key: &str| fields.get(key).into_iter().flat_map(Node::one_or_many);
        let options = Options {
            mods: each("mods").map(|name| Ok(name.name()?.value)).collect::<Result<_>>()?,
            overrides: each("set").map(Override::read).collect::<Result<_>>()?,
            players: each("players").map(TeamPlayer::read).collect::<Result<_>>()?,
            seed: fields.optional("seed", |seed| seed.whole("seed", 0..=u64::MAX))?,
            ..Options::default()
        };
        Ok(Self { written: fields.required("file", "\"other.ron\"")?.text()?, options })
    }

    /// One that a file names is looked for beside that file, and then among the shipped ones.
    pub fn path(&self) -> PathBuf {
        let written = Path::new(&self.written.value);
        let Provenance::File(study) = &self.written.span.source.provenance else { return written.to_owned() };
        let mut beside = candidates(written).map(|file| study.parent().unwrap_or(Path::new("")).join(file));
        match candidates(written).count() {
            1 => beside.next(),
            _ => beside.find(|file| file.is_file()),
        }
        .unwrap_or_else(|| written.to_owned())
    }

    /// Its own options, and those of the lab over them.
    pub fn options_under(&self, lab: &Options) -> Options {
        let own = &self.options;
        Options {
            mods: [&own.mods[..], &lab.mods].concat(),
            overrides: [&own.overrides[..], &lab.overrides].concat(),
            players: [&own.players[..], &lab.players].concat(),
            seed: lab.seed.or(own.seed),
            ..lab.clone()
        }
    }

    /// The same, for a study that is saved in `folder` with what the `lab` was given.
    pub(super) fn moved(&self, folder: &Path, lab: &Options) -> Self {
        let file = candidates(&self.path()).find(|file| file.is_file());
        let value = file.and_then(|file| relative(&file, folder)).unwrap_or_else(|| self.written.value.clone());
        Self { written: Name { value, span: self.written.span.clone() }, options: self.options_under(lab) }
    }

    pub(super) fn to_ron(&self) -> String {
        let Options { mods, overrides, players, seed, .. } = &self.options;
        let lists = [
            ("mods", mods.clone()),
            ("set", overrides.iter().map(Override::to_string).collect()),
            ("players", players.iter().map(TeamPlayer::to_string).collect()),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let fields = lists.map(|(key, items)| format!(", {key}: {}", list(items.iter().map(|item| quoted(item)))));
        let fields: String = fields.chain(seed.map(|seed| format!(", seed: {seed}"))).collect();
        let file = quoted(&self.written.value);
        if fields.is_empty() { file } else { format!("(file: {file}{fields})") }
    }
}

/// The way from a folder, which need not be there yet, to a file.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let folder = std::path::absolute(Path::new(".").join(folder)).ok()?;
    let (file, folder) = (file.canonicalize().ok()?, folder.canonicalize().unwrap_or(folder));
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    Some(parts.join("/"))
}
