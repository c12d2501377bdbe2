//! The tables that scripts look values up in.

use std::collections::HashMap;

use crate::content::node::{Node, Value};
use crate::content::table::{Named, Table};
use crate::text::same_name;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Number(f64),
    Text(String),
    Flag(bool),
}

impl Cell {
    fn read(node: &Node) -> Option<Self> {
        match &node.value {
            Value::Number(number) => Some(Self::Number(*number)),
            Value::Text(text) if same_name(text, "true") => Some(Self::Flag(true)),
            Value::Text(text) if same_name(text, "false") => Some(Self::Flag(false)),
            Value::Text(text) => Some(Self::Text(text.clone())),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LookupTable {
    /// All but that of the keys.
    pub columns: Named<()>,
    /// Row by row. An empty cell has nothing.
    pub cells: Vec<Option<Cell>>,
    rows: Named<()>,
    /// The row of each key, as it is spelt.
    spellings: HashMap<String, usize>,
    /// The keys that are numbers, from the least, each with its row.
    numbers: Vec<(f64, usize)>,
}

fn number_in(key: &str) -> Option<f64> {
    key.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl LookupTable {
    pub(super) fn new(table: &Table, columns: &Named<()>) -> Self {
        let (mut rows, mut cells) = (Named::default(), vec![None; table.len() * columns.len()]);
        for (place, (key, row)) in table.iter().enumerate() {
            rows.insert(key, ());
            for (column, field) in row.fields().filter_map(|field| Some((columns.place(&field.key.value)?, field))) {
                cells[place * columns.len() + column] = Cell::read(&field.node);
            }
        }
        let mut numbers: Vec<_> =
            table.names().zip(0..).filter_map(|(key, row)| Some((number_in(key)?, row))).collect();
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let spellings = table.names().map(str::to_owned).zip(0..).collect();
        Self { columns: columns.clone(), cells, rows, spellings, numbers }
    }

    pub fn row_of_number(&self, key: f64) -> Option<usize> {
        let at = |place: usize| self.numbers.get(place).filter(|(number, _)| *number == key).map(|&(_, row)| row);
        // Most tables count up in ones.
        at((key - self.numbers.first()?.0) as usize)
            .or_else(|| at(self.numbers.partition_point(|(number, _)| *number < key)))
    }

    /// Whatever its case. A number in text finds that number's row.
    pub fn row_of_name(&self, key: &str) -> Option<usize> {
        self.spellings
            .get(key)
            .copied()
            .or_else(|| self.rows.place(key))
            .or_else(|| self.row_of_number(number_in(key)?))
    }

    pub fn row_names(&self) -> impl Iterator<Item = &str> {
        self.rows.names()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::ron;
    use crate::diagnostic::Source;

    #[test]
    fn rows_are_found_by_number_or_by_name() {
        let text = r#"{"2": (a: 1), "Boss": (a: true), "1": (), "7.5": (a: "x"), "0": ()}"#;
        let rows = Table::read_rows(&ron::parse(&Source::new("", text)).unwrap(), None).unwrap();
        let mut columns = Named::default();
        columns.insert(&rows[0].1[0].0, ());
        let table = LookupTable::new(&rows, &columns);
        let by_number = [2.0, 1.0, 7.5, -0.0, 3.0, 1.5, -4.0, f64::NAN].map(|key| table.row_of_number(key));
        assert_eq!(by_number, [Some(0), Some(2), Some(3), Some(4), None, None, None, None]);
        assert_eq!(["bOSS", "2", "2.0", "x"].map(|key| table.row_of_name(key)), [Some(1), Some(0), Some(0), None]);
        assert_eq!(table.cells[..3], [Some(Cell::Number(1.0)), Some(Cell::Flag(true)), None]);
    }
}
