//! What is particular to a type chart: its labels, and which side attacks.

use super::advice_on_row;
use super::columns::Columns;
use super::grid::{Cell, Grid};
use super::layout::{Side, advice};
use crate::content::node::{Entry, Name, Node};
use crate::content::table::Named;
use crate::diagnostic::{Error, Result};
use crate::text::same_name;

/// The side that a word names.
fn side_named(word: &str) -> Option<Side> {
    let starts = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    if ["att", "atk"].contains(&word) || starts(&["attack", "offens", "offenc"]) {
        Some(Side::Attackers)
    } else {
        (word == "def" || starts(&["defend", "defens", "defenc", "target"])).then_some(Side::Defenders)
    }
}

/// The first side that a label names, and whether an arrow or a word after that points along the top.
fn first_side(label: &Cell) -> Option<(Side, bool)> {
    let text = label.text.to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic());
    let (word, side) = words.find_map(|word| Some((word, side_named(word)?)))?;
    let after =
        text[word.as_ptr().addr() - text.as_ptr().addr() + word.len()..].trim_start_matches([' ', ':', '(', '\n']);
    let after = after.trim_start_matches("types").trim_start_matches("type").trim_start_matches([' ', ':', '(', '-']);
    let is_on_top = after.starts_with(['→', '⇒', '➡', '▶', '►', '>'])
        || ["col", "across", "top"].iter().any(|it| after.starts_with(it));
    Some((side, is_on_top))
}

/// The column of the rows' names, and how many columns before it are labels.
pub(super) fn name_column(grid: &Grid) -> (usize, usize) {
    let first = grid.body.iter().filter_map(|row| Some(row.all_filled().next()?.0)).min().unwrap_or_default();
    let is_label = |cell: &Cell| first_side(cell).is_some();
    let mut beside = grid.body.iter().filter_map(|row| row.filled(first + 1)).peekable();
    let has_names_beside = beside.peek().is_some() && beside.all(Cell::is_word);
    let labelled = || grid.body.iter().filter_map(|row| row.filled(first)).all(is_label);
    if has_names_beside && (grid.header.filled(first + 1).is_none_or(is_label) || labelled()) {
        return (first + 1, first + 1);
    }
    (
        first,
        if grid.header.all_filled().take_while(|(place, _)| *place < first).all(|(_, it)| is_label(it)) {
            first
        } else {
            0
        },
    )
}

/// A warning, if a label says that the defenders are down the side.
pub(super) fn doubt_of_sides(grid: &Grid, key: usize) -> Option<Error> {
    let beside = grid.body.iter().flat_map(|row| row.all_filled().take_while(|(place, _)| *place < key));
    let corner = grid.header.all_filled().take_while(|(place, _)| *place <= key);
    let above = grid.title.iter().flat_map(|row| row.all_filled());
    // The label nearest to the names decides. Over the other names, a label is about those.
    let mut labels = beside.chain(corner).chain(above.filter(|(place, _)| *place > key));
    let (label, rows_defend) = labels.find_map(|(place, label)| {
        let (side, is_on_top) = first_side(label)?;
        Some((label, (side == Side::Defenders) != (is_on_top || place > key)))
    })?;
    let message = format!(
        "`{}` says that the sides are the other way round, but each row is read as an attacker",
        label.text.replace('\n', " ")
    );
    let help = advice("if each row is a defender", "types", "rows: Defenders");
    rows_defend.then(|| label.span.error(message).help(help).note("`rows: Attackers` says that it is right as it is"))
}

/// A warning for each of the rows with only a name that no column has too, as a footnote is.
pub(super) fn doubts_of_strays(bare: Vec<Name>, columns: &Columns) -> impl Iterator<Item = Error> {
    let is_stray = |name: &Name| columns.fields().all(|(_, heading)| !same_name(&heading.value, &name.value));
    bare.into_iter().filter(is_stray).map(|name| {
        let message = format!("the row `{}` has only a name, and makes a new type", name.value);
        name.span.error(message).help(advice_on_row("types", &name.value, true))
    })
}

/// A record for every type, with what it does to the others.
pub(super) fn by_attacker(mut rows: Vec<Entry>, columns: &Columns, side: Side) -> Result<Vec<Entry>> {
    let mut types = Named::<Vec<Entry>>::default();
    let headings = || columns.fields().map(|(_, name)| name);
    match side {
        Side::Attackers => {
            // A defender exists even if no cell of its column is filled in.
            rows.iter().for_each(|(name, _)| drop(types.insert(name, Vec::new())));
            for defender in headings().filter(|name| types.get(&name.value).is_none()) {
                rows.push((defender.clone(), Node::record(defender.span.clone(), None, Vec::new())?));
            }
            Ok(rows)
        }
        Side::Defenders => {
            headings().for_each(|name| drop(types.insert(name, Vec::new())));
            for (defender, row) in &rows {
                types.entry(defender);
                for (attacker, multiplier) in row.entries()? {
                    types.entry(attacker).push((defender.clone(), multiplier.clone()));
                }
            }
            let record = |(name, row): &(Name, Vec<Entry>)| {
                Ok((name.clone(), Node::record(name.span.clone(), None, row.clone())?))
            };
            types.iter().map(record).collect()
        }
    }
}
