//! `tables/NAME.csv`: the tables that scripts look values up in.

use std::sync::Arc;

use super::data_files::{TABLE_EXTENSIONS, grid_of_file, ignored};
use super::folder::Spreadsheet;
use super::node::{Name, given_twice, unknown};
use super::spreadsheet::Reader;
use super::table::{Field, Named};
use super::{Content, Laying};
use crate::diagnostic::{Error, Located, Result, Source};
use crate::text::{count, name_key};

pub(super) const FOLDER: &str = "tables";
const MAX_LOOKUPS: usize = 1000;

/// The name of the table that a file of a pack holds, and its place among [`TABLE_EXTENSIONS`].
pub(super) fn lookup_in(path: &str, format: u64) -> Option<(&str, usize)> {
    let (folder, file) = path.split_once('/')?;
    let (name, extension) = file.rsplit_once('.')?;
    let extension = TABLE_EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension))?;
    let is_lookup = folder.eq_ignore_ascii_case(FOLDER) && !name.contains('/') && TABLE_EXTENSIONS[extension] != "ron";
    (format >= 2 && is_lookup).then_some((name, extension))
}

/// The key of the row that a number heads.
pub(super) fn number_key(number: f64) -> String {
    (number + 0.0).to_string()
}

#[derive(Clone, Copy)]
enum File<'a> {
    Csv(&'a Arc<Source>),
    Other(&'a Spreadsheet),
}

impl File<'_> {
    fn name(self) -> String {
        match self {
            Self::Csv(source) => source.name.clone(),
            Self::Other(file) => file.name(),
        }
    }
}

impl Content {
    pub(super) fn lay_lookups(&mut self, laying: &mut Laying<'_>) {
        let pack = &laying.packs[laying.pack];
        let named = pack.workbook.as_ref().and_then(|name| super::data_files::named_workbook(pack, name).ok());
        let others = pack.spreadsheets.iter().filter(|(_, file)| named.is_none_or(|named| !std::ptr::eq(named, *file)));
        let texts = pack.files.iter().map(|(path, source)| (path, File::Csv(source)));
        let files = texts.chain(others.map(|(path, file)| (path, File::Other(file))));
        let mut files: Vec<_> = files.filter_map(|(path, file)| Some((lookup_in(path, pack.format)?, file))).collect();
        files.sort_by_cached_key(|((name, extension), _)| (name_key(name), *extension));
        let mut read = Named::<(usize, String)>::default();
        for ((name, extension), file) in files {
            let name = Located { value: name.to_owned(), span: Source::new(file.name(), "").whole() };
            match read.place(&name.value).map(|place| &read[place]) {
                Some((first, (kind, _))) if *kind == extension => {
                    laying.problems.error(given_twice(&name, &first.span))
                }
                Some((_, (_, winner))) => laying.problems.warn(ignored(&file.name(), winner)),
                None => {
                    let laid = self.lay_lookup(&name.value, file, laying);
                    laying.problems.keep(laid);
                    read.insert(&name, (extension, file.name()));
                }
            }
        }
        for (name, _) in pack.layouts.lookups.iter().filter(|(name, _)| read.get(&name.value).is_none()) {
            laying.problems.warn(unknown("table", name, read.names()));
        }
    }

    fn lay_lookup(&mut self, name: &str, file: File<'_>, laying: &mut Laying<'_>) -> Result<()> {
        if name.contains(['.', '=']) {
            let error = Error::new(format!("{} has a name that no path could give", file.name()));
            return Err(error.help("rename it, with no `.` or `=` before its extension"));
        }
        if self.lookups.len() == MAX_LOOKUPS && self.lookups.get(name).is_none() {
            let most = count(MAX_LOOKUPS as u64);
            let error = Error::new(format!("{} is one too many: packs may have at most {most} tables", file.name()));
            return Err(error.help("load only the packs that this battle needs"));
        }
        let layout = laying.packs[laying.pack].layouts.lookups.get(name).cloned().unwrap_or_default();
        let reader = Arc::new(Reader::of_lookup(format!("{FOLDER}/{name}"), layout));
        let grid = match file {
            File::Csv(source) => reader.grid_of_text(source)?,
            File::Other(file) => grid_of_file(&reader, file, laying)?,
        };
        let reading = reader.read(&grid, laying.problems)?;
        let source = &reading.rows.span.source;
        let name = Located { value: name.to_owned(), span: source.token_at(0) };
        let columns = self.lookup_columns.entry(&name);
        for column in &reading.columns {
            columns.entry(column);
        }
        self.readers.push((Arc::clone(source), reader));
        laying.table(&format!("{FOLDER}.{}", name.value), self.lookups.entry(&name), &reading.rows)
    }

    /// The places of the table and the row that `TABLE.KEY` names.
    pub fn find_lookup_row(&self, path: &Name) -> Result<(usize, usize)> {
        let part = |text: String| Located { value: text, span: path.span.clone() };
        let (table, key) = path.value.split_once('.').unwrap_or((&path.value, ""));
        let table = self.lookups.find("table", &part(table.trim().to_owned()))?;
        let number = key.trim().parse().ok().filter(|number: &f64| number.is_finite());
        Ok((table, self.lookups[table].1.find("row", &part(number.map_or_else(|| key.trim().to_owned(), number_key)))?))
    }

    /// Changes one cell, in a row and a column that exist.
    pub(super) fn set_cell(&mut self, path: &Name, field: &Field) -> Result<()> {
        let (table, row) = self.find_lookup_row(path)?;
        self.lookup_columns[table].1.find("column", &field.key)?;
        let (name, rows) = &self.lookups[table];
        let (name, key) = (name.clone(), rows[row].0.clone());
        self.lookups.entry(&name).entry(&key).insert(&field.key, field.clone());
        Ok(())
    }
}
