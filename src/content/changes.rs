//! What an override may set, and setting it in the packs' data.

use super::node::{Name, Value};
use super::table::Field;
use super::{Content, ExclusiveStats, Override, Section, StatKind, Target};
use crate::diagnostic::{Error, Located, Result};
use crate::text::same_name;

/// No pack can make one of these a flag or a text.
const WORDLESS_FIELDS: [&str; 6] = ["hp", "start_hp", "power", "priority", "name", "plays"];

impl Override {
    /// Whether only the rules can say that this value, which is no number, is a mistake.
    pub(crate) fn may_take_word(&self, value: &str) -> bool {
        value.contains(char::is_alphabetic) && self.targets.iter().all(Target::may_take_word)
    }
}

impl Target {
    /// The team, in `teams.TEAM.units.STAT`.
    pub fn team_of_units(&self) -> Option<Name> {
        let (team, last) = self.row.value.rsplit_once('.').filter(|_| self.section == Section::Teams)?;
        same_name(last.trim(), "units").then(|| Located { value: team.trim().to_owned(), span: self.row.span.clone() })
    }

    fn may_take_word(&self) -> bool {
        let key = &self.field.key.value;
        match self.section {
            Section::Params | Section::Types => false,
            Section::Effects => same_name(key, "tags"),
            Section::Tables => true,
            Section::Teams if self.team_of_units().is_none() => true,
            _ => !WORDLESS_FIELDS.iter().any(|field| same_name(field, key)),
        }
    }

    fn not_a_number(&self, word: &str) -> Error {
        let span = &self.field.node.span;
        let error = span.error(format!("`{word}` is not a number: write it like 12 or 0.5"));
        error.note(format!("`{}` holds a number", self.field.key.value)).of_usage_if(span.source.name == "--set")
    }
}

impl Content {
    /// What the path holds, if a stat's declaration or a cell's value says.
    fn kind_at(&self, target: &Target) -> Option<StatKind> {
        let key = &target.field.key.value;
        let stats = match target.section {
            Section::Params | Section::Types => return None,
            Section::Tables => {
                let (table, row) = self.find_lookup_row(&target.row).ok()?;
                let cell = self.lookups[table].1[row].1.get(key)?;
                return matches!(cell.node.value, Value::Number(_)).then_some(StatKind::Number);
            }
            Section::Moves => &self.move_stats,
            Section::Teams if target.team_of_units().is_none() => &self.team_stats,
            _ => &self.stats,
        };
        stats.get(key).map(StatKind::of)
    }

    /// The field that an override gives, if the packs' format has its path.
    pub fn field_for(&self, target: &Target) -> Result<Field> {
        if self.format() < 2 && matches!(target.section, Section::Teams | Section::Tables | Section::Effects) {
            let error = target.row.span.error("this path is not there under format 1 packs");
            return Err(error.help("write `format: 2` in the pack's pack.ron"));
        }
        self.field_in_any_format(target)
    }

    /// On a command line, nothing but the rules tells text from a number.
    pub fn field_in_any_format(&self, target: &Target) -> Result<Field> {
        let mut field = target.field.clone();
        match (self.kind_at(target), &field.node.value) {
            (Some(StatKind::Number), Value::Text(word)) => return Err(target.not_a_number(word)),
            (Some(StatKind::Text), Value::Number(number)) => field.node.value = Value::Text(number.to_string()),
            _ => {}
        }
        Ok(field)
    }

    /// Changes one value in a row that exists.
    pub fn set(&mut self, section: Section, row: &Name, field: &Field) -> Result<()> {
        let exclusive = if matches!(section, Section::Units | Section::Templates) {
            ExclusiveStats::read(&self.stats)?
        } else {
            ExclusiveStats::default()
        };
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
            Section::Templates => ("template", &mut self.units),
            Section::Moves => ("move", &mut self.moves),
            Section::Effects => ("row of `effects`", &mut self.effects),
            Section::Tables => return self.set_cell(row, field),
            Section::Teams => return Err(row.span.error("teams belong to a scenario, not to a pack")),
        };
        table.find(noun, row)?;
        exclusive.lay(table.entry(row), field);
        Ok(())
    }
}
