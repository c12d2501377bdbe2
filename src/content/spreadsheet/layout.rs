//! What `tables` in a pack.ron says of a table, so that the table itself needs no edit.

use super::grid::{Cell, Row};
use super::{Shape, TABLES, tables_of};
use crate::content::MANIFEST;
use crate::content::lookups::FOLDER;
use crate::content::node::{Name, Node, needs_format_2, unknown};
use crate::content::table::Named;
use crate::diagnostic::{Located, Problems, Result, Span};
use crate::text::same_name;

/// One side of a type chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Attackers,
    Defenders,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// Where pack.ron gives it, if it does.
    pub place: Option<Span>,
    /// The sheet of a workbook that holds the table.
    pub sheet: Option<Name>,
    /// What each heading stands for.
    renamed: Named<Name>,
    ignored: Named<()>,
    skipped: Named<()>,
    /// Rows that are data, though they look like a sum or a heading.
    kept: Named<()>,
    /// Who is down the side of a chart.
    pub(super) rows: Option<Side>,
}

/// Those of one pack.
pub(crate) struct Layouts {
    /// One for each of [`TABLES`] that its format has.
    pub own: Vec<Layout>,
    /// For the tables in `tables/`, which pack.ron calls `tables/NAME`.
    pub lookups: Named<Layout>,
}

impl Layouts {
    pub fn read(tables: Option<&Node>, format: u64) -> Result<Self> {
        let known = tables_of(format);
        let mut layouts = Self { own: vec![Layout::default(); known.len()], lookups: Named::default() };
        for (name, node) in tables.map(Node::entries).transpose()?.into_iter().flatten() {
            let place = TABLES.iter().position(|(table, _)| same_name(table, &name.value));
            let lookup = name.value.split_once('/').filter(|(folder, _)| same_name(folder, FOLDER));
            let error = || unknown("table", name, known.iter().copied());
            match (place, lookup) {
                (Some(place), _) if place < known.len() => layouts.own[place] = Layout::read(node, TABLES[place].1)?,
                (_, Some((_, lookup))) if format >= 2 => {
                    let name = Located { value: lookup.to_owned(), span: name.span.clone() };
                    layouts.lookups.add(&name, Layout::read(node, Shape::Lookup)?)?;
                }
                (None, None) if format >= 2 => {
                    return Err(error().note(format!("one in {FOLDER}/ is called \"{FOLDER}/{}\" here", name.value)));
                }
                (None, None) => return Err(error()),
                _ => return Err(error().help(needs_format_2(&name.value))),
            }
        }
        Ok(layouts)
    }
}

impl Layout {
    fn read(node: &Node, shape: Shape) -> Result<Self> {
        let of_chart: &[&str] = if shape == Shape::Chart { &["rows"] } else { &[] };
        let fields = node.fields(&[&["sheet", "rename", "ignore", "skip", "keep"], of_chart].concat())?;
        let names = |key| -> Result<Named<()>> {
            let mut names = Named::default();
            fields.optional(key, Node::names)?.iter().flatten().try_for_each(|name| names.add(name, ()))?;
            Ok(names)
        };
        let mut renamed = Named::default();
        for (heading, field) in fields.optional("rename", Node::entries)?.into_iter().flatten() {
            renamed.add(heading, field.name()?)?;
        }
        let sides = [("Attackers", Side::Attackers), ("Defenders", Side::Defenders)];
        Ok(Self {
            place: Some(node.span.clone()),
            sheet: fields.optional("sheet", Node::name)?,
            renamed,
            ignored: names("ignore")?,
            skipped: names("skip")?,
            kept: names("keep")?,
            rows: fields.optional("rows", |node| node.choice(&sides))?,
        })
    }

    pub(super) fn new_name(&self, heading: &Cell) -> Option<&Name> {
        self.renamed.get(&on_one_line(heading))
    }

    /// What a column is called, unless it is ignored.
    pub(super) fn heading<'a>(&'a self, heading: &'a Cell) -> Option<&'a str> {
        let name = self.new_name(heading).map_or(&heading.text, |name| &name.value);
        self.ignored.get(&on_one_line(heading)).is_none().then_some(name)
    }

    pub(super) fn skips(&self, name: &Cell) -> bool {
        self.skipped.get(&name.text).is_some()
    }

    pub(super) fn keeps(&self, name: &Cell) -> bool {
        self.kept.get(&name.text).is_some()
    }

    pub(super) fn warn_of_missing_columns(&self, header: &Row, problems: &mut Problems) {
        let headings: Vec<String> = header.cells.iter().map(on_one_line).collect();
        for name in self.renamed.iter().map(|(name, _)| name).chain(self.ignored.iter().map(|(name, _)| name)) {
            if !headings.iter().any(|heading| same_name(heading, &name.value)) {
                problems.warn(unknown("column", name, headings.iter().map(String::as_str)));
            }
        }
    }
}

/// A heading as pack.ron names it: a spreadsheet may wrap it over several lines.
pub(super) fn on_one_line(heading: &Cell) -> String {
    heading.text.replace('\n', " ")
}

/// How to give a table a `setting`, and `when` to.
pub(super) fn advice(when: &str, table: &str, setting: &str) -> String {
    format!("{when}, put `tables: {{\"{table}\": ({setting})}}` in {MANIFEST}")
}
