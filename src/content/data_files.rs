//! Lays a pack's types, units, moves and effects over those before it, from whichever kind of file holds them.

use std::sync::Arc;

use super::folder::Spreadsheet;
use super::lookups::lookup_in;
use super::node::{Name, Node, unknown};
use super::spreadsheet::{Grid, Holds, Reader, Shape, TABLES, Workbook, advice_on_row, tables_of};
use super::table::{Named, Row, Table};
use super::{Content, Laying, MANIFEST, Pack, StatKind, read_by_format_2, ron};
use crate::diagnostic::{Error, Located, Result, Source};
use crate::text::{nearest, same_name};

/// The kinds of file that can hold a table. RON and CSV are both read. Of the others, only the first is, and only
/// if neither of those is there: a table is often kept beside the workbook that it was exported from.
pub(super) const TABLE_EXTENSIONS: [&str; 5] = ["ron", "csv", "xlsx", "ods", "tsv"];
/// More are not worth keeping, as no more are shown.
const MAX_SKIPPED_ROWS: usize = 100;

/// The place among [`TABLES`] of the one that a file of a pack holds, and its place among [`TABLE_EXTENSIONS`].
pub(super) fn table_in(path: &str, format: u64) -> Option<(usize, usize)> {
    let (stem, extension) = path.split_once('.')?;
    let table = tables_of(format).iter().position(|name| name.eq_ignore_ascii_case(stem))?;
    Some((table, TABLE_EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension))?))
}

pub(super) fn ignored(what: &str, winner: &str) -> Error {
    Error::new(format!("{what} is ignored, because {winner} is there too"))
        .help(format!("to have it read, move {winner} out of the pack"))
}

impl Content {
    /// The templates that stand for units, which the heading of a section in a table does not.
    pub fn templates(&self) -> impl Iterator<Item = &Name> {
        self.units.iter().map(|(name, _)| name).filter(|name| !self.is_heading(name))
    }

    pub fn is_heading(&self, template: &Name) -> bool {
        self.headings.get(&template.value).is_some()
    }

    fn reader(&self, table: usize, laying: &Laying<'_>) -> Arc<Reader> {
        let layout = laying.packs[laying.pack].layouts.own[table].clone();
        let (table, shape) = TABLES[table];
        let (own, stats): (&[&str], _) = match table {
            "units" => (&["hp", "from", "type", "moves", "effects"], &self.stats),
            "moves" => (&["power", "priority", "type"], &self.move_stats),
            "effects" => (&["max_hp"], &self.stats),
            _ => (&[], &Table::default()),
        };
        let newer: &[(&str, Holds)] = match table {
            "units" | "effects" => &[("tags", Holds::Names)],
            "moves" => &[("tags", Holds::Names), ("target", Holds::Text)],
            _ => &[],
        };
        let (mut fields, mut holds, mut withheld) = (Named::default(), Named::default(), Vec::new());
        let nowhere = Source::new("", "").whole();
        let located = |name: &str| Located { value: name.to_owned(), span: nowhere.clone() };
        for name in own {
            fields.insert(&located(name), None);
        }
        // A format 1 pack may have a stat of such a name.
        for &(name, content) in newer.iter().filter(|(name, _)| stats.get(name).is_none()) {
            if laying.format() >= 2 {
                fields.insert(&located(name), None);
                holds.insert(&located(name), content);
            } else {
                withheld.push(name);
            }
        }
        for (name, stat) in stats.iter() {
            let kind = StatKind::of(stat);
            if table == "effects" && (kind != StatKind::Number || same_name(&name.value, "hp")) {
                continue;
            }
            if kind != StatKind::Number {
                holds.insert(name, if kind == StatKind::Flag { Holds::Flag } else { Holds::Text });
            }
            fields.insert(name, stat.optional("max", Node::number).ok().flatten().map(|max| max.value));
        }
        Arc::new(Reader {
            table: table.to_owned(),
            shape,
            layout,
            fields,
            holds,
            withheld,
            checks_columns: laying.checks_columns,
        })
    }

    /// A pack's RON or CSV file, as [`table_in`] has found it.
    pub(super) fn lay_data_file(
        &mut self,
        (table, extension): (usize, usize),
        source: &Arc<Source>,
        laying: &mut Laying<'_>,
    ) -> Result<()> {
        if TABLE_EXTENSIONS[extension] == "ron" {
            return self.lay_rows(TABLES[table].0, &ron::parse(source)?, laying);
        }
        let reader = self.reader(table, laying);
        self.lay_grid(&reader.grid_of_text(source)?, reader, laying)
    }

    /// The tables that a pack has in workbooks and in TSV. A file that gives none is not opened.
    pub(super) fn lay_spreadsheets(&mut self, laying: &mut Laying<'_>) -> Result<()> {
        let pack = &laying.packs[laying.pack];
        let named = pack.workbook.as_ref().map(|name| named_workbook(pack, name)).transpose()?;
        let mut workbook = named.map(Workbook::open).transpose()?;
        let mut own_files: Vec<_> =
            pack.spreadsheets.iter().map(|(path, file)| (table_in(path, pack.format), path, file)).collect();
        own_files.retain(|(_, _, file)| named.is_none_or(|named| !std::ptr::eq(named, *file)));
        own_files.sort_by_key(|(table, ..)| *table);
        let mut found_sheet = false;
        for (table, layout) in pack.layouts.own.iter().enumerate() {
            let reader = self.reader(table, laying);
            let texts = || {
                pack.files.iter().filter(|(path, _)| table_in(path, pack.format).is_some_and(|(its, _)| its == table))
            };
            let mut winner = texts().next().map(|(_, source)| source.name.clone());
            let mut grid = None;
            if let Some(workbook) = &mut workbook
                && let Some(sheet) = laying.problems.keep(reader.sheet_in(workbook)).flatten()
            {
                found_sheet = true;
                let what = format!("the sheet `{sheet}` of {}", workbook.name());
                match &winner {
                    Some(winner) => laying.problems.warn(ignored(&what, winner)),
                    None => (grid, winner) = (reader.grid_of_sheet(workbook, &sheet).transpose(), Some(what)),
                }
            }
            for (_, _, file) in own_files.iter().filter(|(its, ..)| its.is_some_and(|(its, _)| its == table)) {
                match &winner {
                    Some(winner) => laying.problems.warn(ignored(&file.name(), winner)),
                    None => (grid, winner) = (Some(grid_of_file(&reader, file, laying)), Some(file.name())),
                }
            }
            if let (Some(place), None) = (&layout.place, &grid)
                && !texts().any(|(path, _)| path.to_ascii_lowercase().ends_with(".csv"))
            {
                let warning = place.error(format!("this has no effect, as no spreadsheet gives `{}`", reader.table));
                laying.problems.warn(warning.help("remove it, or add the table to the pack"));
            }
            let laid = grid.map(|grid| self.lay_grid(&grid?, reader, laying));
            laying.problems.keep(laid.transpose());
        }
        if let (Some(workbook), Some(name)) = (&workbook, &pack.workbook) {
            check_sheet_names(workbook, name, found_sheet, laying)?;
        }
        for (_, path, file) in
            own_files.iter().filter(|(table, path, _)| table.is_none() && lookup_in(path, pack.format).is_none())
        {
            laying.problems.warn(unused_spreadsheet(path, file, pack.format));
        }
        Ok(())
    }

    fn lay_grid(&mut self, grid: &Grid, reader: Arc<Reader>, laying: &mut Laying<'_>) -> Result<()> {
        let reading = reader.read(grid, laying.problems)?;
        if reader.shape == Shape::Chart {
            self.refuse_removed_types(
                reading.columns.iter().filter(|name| reading.row_names.get(&name.value).is_none()),
            )?;
        }
        self.lay_rows(&reader.table, &reading.rows, laying)?;
        self.row_remarks.extend(reading.skipped);
        self.row_remarks.truncate(MAX_SKIPPED_ROWS);
        laying.bare_rows.extend(reading.bare.into_iter().map(|name| (reader.table.clone(), name)));
        self.readers.push((Arc::clone(&reading.rows.span.source), reader));
        Ok(())
    }

    /// One of [`TABLES`].
    pub(super) fn table_mut(&mut self, name: &str) -> &mut Table {
        match name {
            "types" => &mut self.types,
            "units" => &mut self.units,
            "moves" => &mut self.moves,
            _ => &mut self.effects,
        }
    }

    fn lay_rows(&mut self, name: &str, rows: &Node, laying: &mut Laying<'_>) -> Result<()> {
        self.remove_rows(name, rows, laying)?;
        laying.table(name, self.table_mut(name), rows)?;
        if name == "types" {
            let defenders: Vec<Name> =
                self.types.iter().flat_map(|(_, row)| row.iter()).map(|(key, _)| key.clone()).collect();
            self.refuse_removed_types(defenders.iter())?;
            for defender in &defenders {
                self.types.entry(defender);
            }
        }
        Ok(())
    }

    /// Of the rows that had only a name, takes for headings those that no pack has filled in and that cannot fight.
    ///
    /// They stay among the templates, so that a unit may still be `from` one.
    pub(super) fn find_headings(&mut self, bare_rows: &[(String, Name)]) {
        let is_set = |stat: &Row, key| stat.optional(key, Node::truth).ok().flatten() == Some(true);
        let is_required = |stat: &Row| {
            StatKind::of(stat) == StatKind::Number
                && stat.get("default").is_none()
                && !is_set(stat, "optional")
                && !is_set(stat, "derived")
        };
        let needs_stats = self.stats.iter().any(|(_, stat)| is_required(stat));
        let mut scripted = Named::default();
        for script in self.scripts.iter().filter(|script| script.folder == Some("moves")) {
            scripted.insert(&script.name, ());
        }
        for (table, name) in bare_rows {
            let is_empty = |table: &Table| table.get(&name.value).is_some_and(|row| row.is_empty());
            let (what, is_read) = match table.as_str() {
                "units" if is_empty(&self.units) && needs_stats => {
                    self.headings.insert(name, ());
                    ("is skipped as the heading of a section, because it has only a name", false)
                }
                "units" if is_empty(&self.units) => ("has only a name, so it is a unit with every default", true),
                "moves" if is_empty(&self.moves) && scripted.get(&name.value).is_none() => {
                    ("has only a name, so it is a move with every default", true)
                }
                "effects" if is_empty(&self.effects) => ("has only a name, so it is an effect that adds nothing", true),
                _ => continue,
            };
            if self.row_remarks.len() < MAX_SKIPPED_ROWS {
                let remark = name.span.error(format!("the row `{}` {what}", name.value));
                self.row_remarks.push(remark.help(advice_on_row(table, &name.value, is_read)));
            }
        }
    }
}

pub(super) fn grid_of_file(reader: &Reader, file: &Spreadsheet, laying: &mut Laying<'_>) -> Result<Grid> {
    if is_workbook(&file.name()) {
        return reader.grid_of_workbook(&mut Workbook::open(file)?, laying.problems);
    }
    reader.grid_of_text(&file.text()?)
}

fn is_workbook(path: &str) -> bool {
    [".xlsx", ".ods"].iter().any(|extension| path.to_ascii_lowercase().ends_with(extension))
}

pub(super) fn named_workbook<'a>(pack: &'a Pack, name: &Name) -> Result<&'a Spreadsheet> {
    let wanted = name.value.trim_start_matches("./").replace('\\', "/");
    let workbooks = || pack.spreadsheets.iter().filter(|(path, _)| is_workbook(path));
    let found = workbooks()
        .find(|(path, _)| **path == wanted)
        .or_else(|| workbooks().find(|(path, _)| same_name(path, &wanted)));
    found.map(|(_, file)| file).ok_or_else(|| {
        unknown("workbook", name, workbooks().map(|(path, _)| path.as_str()))
            .note("it must be an .xlsx or an .ods file inside the pack's folder")
    })
}

/// Sheets of other names are the designer's own, unless none is a table or one is a slip away from it.
fn check_sheet_names(workbook: &Workbook, name: &Name, found_sheet: bool, laying: &mut Laying<'_>) -> Result<()> {
    let (sheets, tables) = (workbook.sheets(), tables_of(laying.format()));
    let how = |table: &str, sheet: &str| format!("put `tables: {{{table:?}: (sheet: {sheet:?})}}` in {MANIFEST}");
    if !found_sheet {
        let error = name.span.error(format!("this workbook has no sheet called {}", tables.join(" or ")));
        let help = format!("rename a sheet, or {}", how("units", sheets.first().map_or("SHEET", |sheet| sheet)));
        return Err(error.help(help).note(format!("its sheets are: {}", sheets.join(", "))));
    }
    let layouts = &laying.packs[laying.pack].layouts.own;
    let is_chosen = |sheet: &str| layouts.iter().flat_map(|it| &it.sheet).any(|chosen| same_name(&chosen.value, sheet));
    for (table, _) in tables.into_iter().zip(layouts).filter(|(_, layout)| layout.sheet.is_none()) {
        let near = nearest(table, sheets.iter().map(|sheet| sheet.trim()).filter(|sheet| !is_chosen(sheet)));
        // `Notes` is two slips from `moves`.
        if let Some(near) = near.filter(|near| strsim::osa_distance(&near.to_lowercase(), table) == 1) {
            let warning = name.span.error(format!("the sheet `{near}` is not used"));
            laying.problems.warn(warning.help(format!("call it `{table}`, or {}", how(table, near))));
        }
    }
    Ok(())
}

fn unused_spreadsheet(path: &str, file: &Spreadsheet, format: u64) -> Error {
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    let help = match nearest(stem, tables_of(format)) {
        _ if !TABLE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)) => {
            "to have it read, save it as .xlsx or .ods".to_owned()
        }
        Some(table) => format!("did you mean `{table}.{extension}`?"),
        None if is_workbook(path) => {
            format!("if its sheets are the pack's tables, put `workbook: {path:?}` in {MANIFEST}")
        }
        None if format >= 2 => {
            "a pack's tables are called types, units, moves and effects, or are in tables/".to_owned()
        }
        None => "a pack's tables are called types, units and moves".to_owned(),
    };
    Error::new(format!("{} is not used", file.name())).help(help).help_if(read_by_format_2(path))
}
