//! One team's table of moves and effects, as both the terminal and the page show it.

use super::{Side, cause_of, total, unit_of};
use crate::lab::Estimate;
use crate::report::document::{Cell, Scale, Table};
use crate::sim::{BreakdownRow, CauseKind};

const COLUMNS: [(&str, Scale); 7] = [
    ("uses", Scale::Plain),
    ("damage", Scale::Plain),
    ("share", Scale::Rate),
    ("per use", Scale::Plain),
    ("friendly fire", Scale::Plain),
    ("healing", Scale::Plain),
    ("overheal", Scale::Rate),
];

pub(super) struct SheetRow {
    pub label: String,
    /// Whether it is a unit's total, which that unit's causes follow.
    pub is_unit: bool,
    /// Of the team's damage.
    pub share: f64,
    /// For each column. One with nothing to say is left blank.
    pub figures: Vec<Option<f64>>,
}

pub(super) struct Sheet {
    pub columns: Vec<(&'static str, Scale)>,
    pub rows: Vec<SheetRow>,
}

/// The sum of some rows. Only a single cause has `uses`.
fn summed(label: String, rows: &[BreakdownRow], uses: Option<f64>, teams_damage: f64) -> SheetRow {
    let some = |value: f64| Some(value).filter(|value| *value > 0.0 && value.is_finite());
    let (damage, friendly) = (total(rows, |row| row.damage), total(rows, |row| row.friendly_damage));
    let (healing, overhealing) = (total(rows, |row| row.healing), total(rows, |row| row.overhealing));
    let share = some(damage / teams_damage);
    let per_use = uses.and_then(|uses| some(damage / uses));
    let overheal = some(overhealing / (healing + overhealing));
    let figures = vec![uses, some(damage), share, per_use, some(friendly), some(healing), overheal];
    SheetRow { label, is_unit: uses.is_none(), share: share.unwrap_or(0.0), figures }
}

impl Sheet {
    /// Leaves out the columns that are all zero.
    pub fn of(side: Side<'_>) -> Self {
        let (damage, mut rows) = (total(side.rows, |row| row.damage), Vec::new());
        for own in side.units() {
            rows.extend(unit_of(&own[0]).map(|name| summed(name, own, None, damage)));
            rows.extend(own.iter().map(|row| {
                let label = cause_of(row).to_owned() + if row.kind == CauseKind::Effect { " (effect)" } else { "" };
                summed(label, std::slice::from_ref(row), Some(row.uses), damage)
            }));
        }
        let mut columns = COLUMNS.to_vec();
        // The uses stay, because a 0 there is worth seeing.
        for column in (1..columns.len()).rev() {
            if rows.iter().all(|row| row.figures[column].is_none()) {
                columns.remove(column);
                for row in &mut rows {
                    row.figures.remove(column);
                }
            }
        }
        Self { columns, rows }
    }

    pub fn table(&self) -> Table {
        let row = |row: &SheetRow| {
            let mut cells = vec![Cell::Empty; 2];
            cells[usize::from(!row.is_unit)] = Cell::text(&row.label);
            cells.extend(row.figures.iter().zip(&self.columns).map(|(figure, (_, scale))| {
                figure.map_or(Cell::Empty, |value| Cell::Estimate(Estimate::exact(value), *scale))
            }));
            cells
        };
        let headings = ["unit", "cause"].into_iter().chain(self.columns.iter().map(|(name, _)| *name));
        Table::new(headings, self.rows.iter().map(row))
    }
}
