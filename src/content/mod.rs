//! Finds packs, lays them over each other, and remembers where each value came from.

mod fingerprint;
mod folder;
pub(crate) mod node;
mod overrides;
mod pack;
pub(crate) mod ron;
pub(crate) mod table;

use std::sync::Arc;

pub(crate) use folder::SearchPath;
pub use overrides::Override;
pub(crate) use overrides::{Section, Target};
pub(crate) use pack::Pack;

use crate::diagnostic::{Error, Problems, Result};
use crate::source::{Located, Source};
use crate::text::nearest;
use node::{Name, Node};
use table::{Field, Row, Table};

const DATA_FILES: [&str; 3] = ["types.ron", "units.ron", "moves.ron"];
const SCRIPT_FOLDERS: [&str; 4] = ["effects", "moves", "keepers", "guessers"];
const SETTINGS: [&str; 2] = ["hp_decimals", "choose_at"];

/// A script in a pack.
pub(crate) struct ScriptFile {
    pub pack: usize,
    /// The folder inside the pack, or `None` at its top.
    pub folder: Option<&'static str>,
    /// The file's name without its extension.
    pub name: Name,
    pub source: Arc<Source>,
}

/// Everything that a list of packs says, merged.
#[derive(Default)]
pub(crate) struct Content {
    pub packs: Vec<Pack>,
    pub scripts: Vec<ScriptFile>,
    pub settings: Row,
    pub params: Row,
    pub stats: Table,
    pub move_stats: Table,
    /// A row for every type, also those mentioned only as defenders.
    pub types: Table,
    pub units: Table,
    pub moves: Table,
}

impl Content {
    pub fn load(names: &[Name], search: &SearchPath, problems: &mut Problems) -> Result<Self> {
        let mut content = Self::default();
        let packs = pack::load_in_order(names, search)?;
        for (index, pack) in packs.iter().enumerate() {
            problems.keep(content.lay_manifest(pack, index));
            for (path, source) in &pack.files {
                let laid = content.lay_file(path, source, index, problems);
                problems.keep(laid);
            }
        }
        content.packs = packs;
        problems.check()?;
        Ok(content)
    }

    fn lay_manifest(&mut self, pack: &Pack, index: usize) -> Result<()> {
        let manifest = pack.manifest()?;
        for (key, node) in SETTINGS.into_iter().filter_map(|key| Some((key, manifest.get(key)?))) {
            let key = node.located(key.to_owned());
            self.settings.insert(&key.clone(), Field { key, node: node.clone(), layer: Some(index) });
        }
        if let Some(params) = manifest.get("params") {
            self.params.patch(&Row::read(params, Some(index))?);
        }
        for (key, table) in [("stats", &mut self.stats), ("move_stats", &mut self.move_stats)] {
            manifest.optional(key, |rows| lay_rows(table, rows, index))?;
        }
        Ok(())
    }

    fn lay_file(&mut self, path: &str, source: &Arc<Source>, pack: usize, problems: &mut Problems) -> Result<()> {
        let lowered = path.to_ascii_lowercase();
        let table = match lowered.as_str() {
            "types.ron" => &mut self.types,
            "units.ron" => &mut self.units,
            "moves.ron" => &mut self.moves,
            _ => {
                match script_file(path, source, pack) {
                    Some(script) => self.add_script(script),
                    None => problems.warn(unused(&lowered, source)),
                }
                return Ok(());
            }
        };
        lay_rows(table, &ron::parse(source)?, pack)?;
        let defenders: Vec<Name> =
            self.types.iter().flat_map(|(_, row)| row.iter()).map(|(key, _)| key.clone()).collect();
        for defender in &defenders {
            self.types.entry(defender);
        }
        Ok(())
    }

    fn add_script(&mut self, script: ScriptFile) {
        if script.folder == Some("moves") {
            self.moves.entry(&script.name);
        }
        self.scripts.push(script);
    }

    /// Changes one number in a row that exists.
    pub fn set(&mut self, target: &Target) -> Result<()> {
        let Target { section, row, field } = target;
        let (noun, table) = match section {
            Section::Params => {
                self.params.find("param", row)?;
                self.params.insert(row, field.clone());
                return Ok(());
            }
            Section::Types => {
                self.types.find("type", &field.key)?;
                ("type", &mut self.types)
            }
            Section::Units => ("unit", &mut self.units),
            Section::Moves => ("move", &mut self.moves),
        };
        table.find(noun, row)?;
        table.entry(row).insert(&field.key, field.clone());
        Ok(())
    }

    fn tables(&self) -> [(&'static str, &Table); 5] {
        let Self { stats, move_stats, types, units, moves, .. } = self;
        [("stats", stats), ("move_stats", move_stats), ("types", types), ("units", units), ("moves", moves)]
    }
}

fn lay_rows(table: &mut Table, rows: &Node, pack: usize) -> Result<()> {
    for (name, row) in Table::read_rows(rows, Some(pack))?.iter() {
        table.entry(name).patch(row);
    }
    Ok(())
}

fn script_file(path: &str, source: &Arc<Source>, pack: usize) -> Option<ScriptFile> {
    let (stem, _) = path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("rhai"))?;
    let (folder, name) = match stem.rsplit_once('/') {
        Some((folder, name)) => (Some(*SCRIPT_FOLDERS.iter().find(|known| known.eq_ignore_ascii_case(folder))?), name),
        None => (None, stem),
    };
    let name = Located { value: name.to_owned(), span: source.token_at(0) };
    Some(ScriptFile { pack, folder, name, source: Arc::clone(source) })
}

fn unused(path: &str, source: &Source) -> Error {
    let near = match path.split_once('/') {
        Some((folder, _)) => nearest(folder, SCRIPT_FOLDERS).filter(|near| *near != folder),
        None => nearest(path, DATA_FILES),
    };
    let (files, folders) = (DATA_FILES.join(", "), SCRIPT_FOLDERS.join("/, "));
    let layout = format!("a pack holds {files}, and .rhai files at its top or in {folders}/");
    Error::new(format!("{} is not used", source.name))
        .help(near.map_or(layout, |near| format!("did you mean `{near}`?")))
}
