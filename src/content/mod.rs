//! Finds packs, lays them over each other, and remembers where each value came from.

mod changes;
pub(crate) mod conflicts;
mod data_files;
mod exclusive;
mod fingerprint;
mod folder;
mod genre;
mod in_memory;
mod lookups;
mod near_misses;
pub(crate) mod node;
mod overrides;
mod pack;
mod removal;
pub(crate) mod rewrite;
pub(crate) mod ron;
mod spreadsheet;
mod stat_kind;
pub(crate) mod table;

pub(crate) use exclusive::ExclusiveStats;
pub(crate) use fingerprint::Hasher;
pub(crate) use folder::{MANIFEST, SearchPath, WORD_LIST, built_in_files, is_content, is_hidden, nearest_rules};
pub(crate) use genre::Genre;
pub use in_memory::PackFiles;
pub use overrides::{Override, Setting};
pub(crate) use overrides::{Section, Target, split_paths, starts_path};
pub(crate) use pack::Pack;
pub(crate) use stat_kind::StatKind;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::diagnostic::{Error, Located, Problems, Result, Source};
use crate::text::{name_key, nearest};
use node::{FORMAT, NEWEST_FORMAT, Name, Node, needs_format_2};
use spreadsheet::{Reader, tables_of};
use table::{Field, Named, Row, Table};

const DATA_FILES: [&str; 6] = ["types.ron", "units.ron", "moves.ron", "types.csv", "units.csv", "moves.csv"];
const SCRIPT_FOLDERS: [&str; 4] = ["effects", "moves", "keepers", "guessers"];
const SETTINGS: [&str; 6] = ["hp_decimals", "choose_at", "active", "ties", "replace", "faints"];

/// A script in a pack.
#[derive(Clone)]
pub(crate) struct ScriptFile {
    pub pack: usize,
    /// The folder inside the pack, or `None` at its top.
    pub folder: Option<&'static str>,
    /// The file's name without its extension.
    pub name: Name,
    pub source: Arc<Source>,
}

/// Everything that a list of packs says, merged. Cheap to clone.
#[derive(Clone, Default)]
pub(crate) struct Content {
    pub packs: Arc<[Pack]>,
    pub scripts: Arc<Vec<ScriptFile>>,
    pub settings: Row,
    pub params: Row,
    pub stats: Table,
    pub move_stats: Table,
    pub team_stats: Table,
    /// The hooks that the packs declare for themselves.
    pub hooks: Vec<Name>,
    /// A row for every type, also those mentioned only as defenders.
    pub types: Table,
    pub units: Table,
    pub moves: Table,
    /// What each effect that is a row adds to stats.
    pub effects: Table,
    /// The tables in `tables/`. A key that is a number is written the shortest way.
    pub lookups: Named<Table>,
    /// The columns of each of those, the empty ones too.
    pub lookup_columns: Named<Named<()>>,
    /// The rows that a format 2 pack was the first to name, by table and key.
    format_2_rows: Arc<HashSet<(String, String)>>,
    /// The word list of the last pack that has one.
    pub words: Option<Arc<Source>>,
    /// What `check` says of the rows of tables that are there for people.
    pub row_remarks: Vec<Error>,
    /// The templates that only head a section of a table.
    headings: Named<()>,
    /// How each table that is not in RON was read.
    readers: Vec<(Arc<Source>, Arc<Reader>)>,
}

/// Some packs by name, and where to look for them.
pub(crate) struct PackQuery {
    pub names: Vec<Name>,
    pub search: SearchPath,
}

impl PackQuery {
    pub fn load(&self, problems: &mut Problems) -> Result<Content> {
        Content::load(&self.names, &self.search, problems)
    }
}

/// Where the names were written makes no difference to what is found.
impl PartialEq for PackQuery {
    fn eq(&self, other: &Self) -> bool {
        self.search == other.search
            && self.names.iter().map(|name| &name.value).eq(other.names.iter().map(|name| &name.value))
    }
}

impl Content {
    fn load(names: &[Name], search: &SearchPath, problems: &mut Problems) -> Result<Self> {
        let mut content = Self::default();
        let packs = pack::load_in_order(names, search)?;
        // A word game never looks at the tables of its packs.
        let checks_columns = !packs.iter().any(|pack| Genre::Words.has_files_in(pack));
        let (bare_rows, scripts, format_2_rows) = Default::default();
        let mut laying = Laying { packs: &packs, pack: 0, problems, checks_columns, bare_rows, scripts, format_2_rows };
        // All of these first, because a table may have a column for a later pack's stat.
        for index in 0..packs.len() {
            laying.pack = index;
            let laid = content.lay_manifest(&mut laying);
            laying.checks_columns &= laying.problems.keep(laid).is_some();
        }
        for (index, pack) in packs.iter().enumerate() {
            laying.pack = index;
            let laid = content.lay_spreadsheets(&mut laying);
            laying.problems.keep(laid);
            content.lay_lookups(&mut laying);
            for (path, source) in &pack.files {
                let laid = content.lay_file(path, source, &mut laying);
                laying.problems.keep(laid);
            }
        }
        content.find_headings(&laying.bare_rows);
        content.format_2_rows = laying.format_2_rows.into();
        content.packs = packs.into();
        content.warn_of_near_misses(problems);
        problems.check()?;
        Ok(content)
    }

    /// The highest of the packs' formats.
    pub fn format(&self) -> u64 {
        self.packs.iter().map(|pack| pack.format).max().unwrap_or(FORMAT)
    }

    /// Whether the pack that first names a row of a table has format 2.
    pub fn is_from_format_2(&self, table: &str, row: &str) -> bool {
        self.format_2_rows.contains(&(table.to_owned(), name_key(row)))
    }

    fn lay_manifest(&mut self, laying: &mut Laying<'_>) -> Result<()> {
        let (manifest, layer) = (laying.packs[laying.pack].manifest()?, Some(laying.pack));
        let mut settings = Row::default();
        for (key, node) in SETTINGS.into_iter().filter_map(|key| Some((key, manifest.get(key)?))) {
            let key = node.located(key.to_owned());
            settings.insert(&key.clone(), Field { key, node: node.clone(), layer });
        }
        laying.row("", &mut self.settings, &settings)?;
        manifest.optional("params", |params| {
            laying.warn_of_nones(params, |_| true);
            laying.row("params.", &mut self.params, &Row::read(params, layer)?)
        })?;
        let hooks = manifest.optional("hooks", Node::names)?.unwrap_or_default();
        let mut declared: HashSet<String> = self.hooks.iter().map(|hook| hook.value.clone()).collect();
        self.hooks.extend(hooks.into_iter().filter(|hook| declared.insert(hook.value.clone())));
        for (key, table) in
            [("stats", &mut self.stats), ("move_stats", &mut self.move_stats), ("team_stats", &mut self.team_stats)]
        {
            manifest.optional(key, |rows| laying.table(key, table, rows))?;
        }
        Ok(())
    }

    fn lay_file(&mut self, path: &str, source: &Arc<Source>, laying: &mut Laying<'_>) -> Result<()> {
        let (lowered, format) = (path.to_ascii_lowercase(), laying.format());
        if lookups::lookup_in(path, format).is_some() {
            return Ok(());
        }
        if let Some(found) = data_files::table_in(path, format) {
            return self.lay_data_file(found, source, laying);
        }
        match script_file(path, source, laying.pack) {
            Some(script) => self.add_script(script, laying),
            None if lowered == WORD_LIST => self.words = Some(Arc::clone(source)),
            None => laying.problems.warn(unused(&lowered, source, format)),
        }
        Ok(())
    }

    fn add_script(&mut self, script: ScriptFile, laying: &mut Laying<'_>) {
        let namesake = laying.scripts.insert((script.folder, name_key(&script.name.value)), self.scripts.len());
        if let (Some(folder), Some(old)) = (script.folder, namesake.map(|place| &self.scripts[place])) {
            if old.pack == script.pack {
                laying.problems.error(node::given_twice(&script.name, &old.name.span));
            }
            let what = format!("`{folder}/{}.rhai`", script.name.value);
            conflicts::warn(
                laying.packs,
                &what,
                (old.pack, &old.name.span),
                (script.pack, &script.name.span),
                laying.problems,
            );
        }
        if script.folder == Some("moves") {
            let allowed = laying.refuse_own_removal(&self.moves, &script.name);
            laying.problems.keep(allowed);
            laying.note_row("moves", &self.moves, &script.name);
            self.moves.entry(&script.name);
        }
        Arc::make_mut(&mut self.scripts).push(script);
    }

    /// The template that a row is `from`, the one that that is from, and so on.
    pub fn lineage<'a>(&'a self, row: &Row) -> impl Iterator<Item = &'a (Name, Row)> + use<'a> {
        let parent = |row: &Row| Some(&self.units[self.units.place(&row.get("from")?.node.name().ok()?.value)?]);
        std::iter::successors(parent(row), move |(_, row)| parent(row)).take(self.units.len())
    }

    /// A field of a unit or a template, which may be its own.
    pub fn inherited<'a>(&'a self, row: &'a Row, key: &str) -> Option<&'a Field> {
        row.get(key).or_else(|| self.lineage(row).find_map(|(_, row)| row.get(key)))
    }

    pub fn tables(&self) -> [(&'static str, &Table); 5] {
        let Self { stats, move_stats, types, units, moves, .. } = self;
        [("stats", stats), ("move_stats", move_stats), ("types", types), ("units", units), ("moves", moves)]
    }

    /// The tables that only format 2 has, each with the start of its paths.
    pub fn format_2_tables(&self) -> impl Iterator<Item = (String, &Table)> {
        let lookups = self.lookups.iter().map(|(name, table)| (format!("tables.{}", name.value), table));
        [("team_stats".to_owned(), &self.team_stats), ("effects".to_owned(), &self.effects)].into_iter().chain(lookups)
    }
}

/// One pack, as it is laid over those before it.
struct Laying<'a> {
    packs: &'a [Pack],
    pack: usize,
    problems: &'a mut Problems,
    /// Whether every stat is known, so that a table's column that is none is a mistake.
    checks_columns: bool,
    /// The rows of tables that have had only a name, each with its table.
    bare_rows: Vec<(String, Name)>,
    /// The place of the last script with each folder and name.
    scripts: HashMap<(Option<&'static str>, String), usize>,
    format_2_rows: HashSet<(String, String)>,
}

impl Laying<'_> {
    fn format(&self) -> u64 {
        self.packs[self.pack].format
    }

    /// Remembers the format of the pack, if it is the first to name this row.
    fn note_row(&mut self, name: &str, table: &Table, row: &Name) {
        if self.format() >= 2 && table.get(&row.value).is_none() {
            self.format_2_rows.insert((name.to_owned(), name_key(&row.value)));
        }
    }

    fn table(&mut self, name: &str, table: &mut Table, rows: &Node) -> Result<()> {
        let patches = Table::read_rows(rows, Some(self.pack))?;
        let removes = self.format() >= 2 && removal::noun_of(name).is_some();
        self.warn_of_nones(rows, |_| !removes);
        for (name, fields) in rows.entries()? {
            self.warn_of_nones(fields, |key| table.get(&name.value).is_some_and(|row| row.get(key).is_some()));
        }
        patches.iter().try_for_each(|(row, patch)| {
            self.refuse_own_removal(table, row)?;
            self.note_row(name, table, row);
            self.row(&format!("{name}.{}.", row.value), table.entry(row), patch)
        })
    }

    /// `None` reads as if nothing were written, where a mod may have meant to remove something.
    fn warn_of_nones(&mut self, record: &Node, matters: impl Fn(&str) -> bool) {
        for key in record.absent_keys().filter(|key| matters(&key.value)) {
            let warning = key.span.error(format!("`None` is ignored, and does not remove `{}`", key.value));
            self.problems.warn(warning.help("give it a value, such as [] for a list, or delete this"));
        }
    }

    fn row(&mut self, prefix: &str, row: &mut Row, patch: &Row) -> Result<()> {
        for (old, new) in row.patch(patch) {
            if old.layer == new.layer {
                // As in both a pack's RON and its CSV.
                return Err(node::given_twice(&new.key, &old.node.span));
            }
            conflicts::warn_of_field(self.packs, prefix, &old, new, self.problems);
        }
        Ok(())
    }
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

/// The help for a file that is not used, if a newer format would read it.
fn read_by_format_2(path: &str) -> Option<String> {
    let is_read =
        data_files::table_in(path, NEWEST_FORMAT).is_some() || lookups::lookup_in(path, NEWEST_FORMAT).is_some();
    is_read.then(|| needs_format_2(path))
}

fn unused(path: &str, source: &Source, format: u64) -> Error {
    let (new_files, new_folders): (&[&str], &[&str]) =
        if format >= 2 { (&["effects.ron", "effects.csv"], &[lookups::FOLDER]) } else { (&[], &[]) };
    let near = match path.split_once('/') {
        Some((folder, _)) => nearest(folder, [&SCRIPT_FOLDERS, new_folders].concat()).filter(|near| *near != folder),
        None => nearest(path, [&DATA_FILES, new_files].concat()),
    };
    let near = path.strip_suffix(".txt").filter(|name| name.contains('.')).or(near);
    let (tables, folders) = (tables_of(format).join(", "), SCRIPT_FOLDERS.join("/, "));
    let kinds = data_files::TABLE_EXTENSIONS.join(", .");
    let lookups = if format >= 2 { "tables/NAME.csv, " } else { "" };
    let layout = format!(
        "a pack holds {tables} (as .{kinds}), {lookups}{WORD_LIST}, and .rhai files at its top or in {folders}/"
    );
    Error::new(format!("{} is not used", source.name))
        .help(near.map_or(layout, |near| format!("did you mean `{near}`?")))
        .help_if(read_by_format_2(path))
}
