//! Rules with some values changed, which share their scripts and machine code with the original.

use std::sync::{Arc, OnceLock};

use super::bound::BoundRules;
use super::data::Data;
use super::effect_rows::EffectRow;
use super::lookup::LookupTable;
use super::unit_spec::UnitSpec;
use crate::content::Content;
use crate::diagnostic::{Problems, Result};
use crate::script::{Game, read_params};

impl<G: Game> BoundRules<G> {
    /// `content` is that of these rules, after some overrides. Gives `None` if one of them changes what the
    /// scripts were compiled with: a param that is not among the open ones, or the texts in the tables.
    pub fn with_values(&self, content: &Content) -> Result<Option<Self>> {
        let (old, mut problems) = (&self.content, Problems::default());
        let data = self.data.with_values(old, content, &mut problems);
        let mut params = self.data.params.iter().zip(data.params.iter()).enumerate();
        let keeps_params = data.params.is_clone_of(&self.data.params)
            || params
                .all(|(place, (old, new))| old.1.to_bits() == new.1.to_bits() || self.open_params.contains(&place));
        let keeps_texts = data.tables.is_clone_of(&self.data.tables) || data.table_texts().eq(self.data.table_texts());
        if !keeps_params || !keeps_texts {
            return Ok(None);
        }
        let mut effects = self.effects.clone();
        for (place, (name, _)) in content.effects.changed_from(&old.effects) {
            let ([old, new], effect) =
                ([&self.data, &data].map(|data| &data.effect_rows[place].1), effects.entry(name));
            // What the effect's script adds follows what its row does.
            effect.adds.splice(..old.adds.len(), new.adds.iter().copied());
            effect.tags.splice(..old.tags.len(), new.tags.iter().cloned());
        }
        for (_, (name, row)) in content.units.changed_from(&old.units) {
            problems.keep(UnitSpec::check_template(name, row, &content.units, &data, &effects));
        }
        problems.check()?;
        Ok(Some(Self {
            data,
            content: content.clone(),
            effects,
            move_scripts: self.move_scripts.clone(),
            open_params: self.open_params.clone(),
            program: Arc::clone(&self.program),
            lacks: self.lacks.clone(),
            script_files: Arc::clone(&self.script_files),
            curve_parameters: self.curve_parameters.clone(),
            packs: self.packs.clone(),
            hash: OnceLock::new(),
            ..*self
        }))
    }
}

impl Data {
    /// Reads again only the rows that differ.
    fn with_values(&self, old: &Content, new: &Content, problems: &mut Problems) -> Self {
        let mut data = self.clone();
        if !new.params.is_clone_of(&old.params) {
            data.params = read_params(&new.params, problems);
        }
        if !new.types.is_clone_of(&old.types) {
            data.read_chart(new, problems);
        }
        for (_, (name, row)) in new.moves.changed_from(&old.moves) {
            let read = problems.keep(data.read_move(name, row, new));
            read.into_iter().for_each(|read| drop(data.moves.insert(name, read)));
        }
        for (_, (name, row)) in new.effects.changed_from(&old.effects) {
            let read = problems.keep(EffectRow::read(row, &data));
            data.effect_rows.insert(name, read.unwrap_or_default());
        }
        for (place, (name, table)) in new.lookups.changed_from(&old.lookups) {
            data.tables.insert(name, LookupTable::new(table, &new.lookup_columns[place].1));
        }
        data
    }
}
