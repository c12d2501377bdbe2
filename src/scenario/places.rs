//! The number that a path names, and where in the user's files it is or would go.

use super::{Loaded, Variants, team_paths};
use crate::content::node::{Name, Value};
use crate::content::rewrite::Place;
use crate::content::table::{Field, Row, Table};
use crate::content::{ExclusiveStats, Section, Target};
use crate::diagnostic::{Error, Provenance, Result, Span};
use crate::text::same_name;

/// Why a place cannot be written to, if it cannot.
fn refusal(span: &Span, is_override: bool) -> Option<Error> {
    let (message, help) = match &span.source.provenance {
        Provenance::BuiltIn => (
            "this value is built in, and cannot be written to",
            "copy the pack with `turnwright new --copy PACK`, or work on a scenario file of your own",
        ),
        Provenance::Memory => ("this value is in memory, and cannot be written to", "load its pack from a folder"),
        provenance if is_override || matches!(provenance, Provenance::Given) => {
            ("this value is set by an override", "remove the override, or leave out `--write`")
        }
        Provenance::File(path) if !path.is_file() => {
            ("this value came down a pipe, and cannot be written to", "save the scenario as a file")
        }
        _ => return None,
    };
    Some(span.error(message).help(help))
}

fn refusal_of_field(field: &Field) -> Option<Error> {
    // One in a scenario's `set` has the same place for its path and its value.
    refusal(&field.node.span, field.key.span.range == field.node.span.range)
}

impl Loaded {
    /// The rows that a path sets a field of: one, or each unit of a team.
    pub fn owners<'a>(&'a self, target: &'a Target) -> Result<Vec<(&'a Name, &'a Row)>> {
        let (content, battle) = (&self.content, self.subject.battle());
        let among = |noun, table: &'a Table| table.find(noun, &target.row).map(|place| &table[place]);
        let mut units = battle.teams.iter().flat_map(|team| &team.units);
        let (name, row) = match target.section {
            Section::Params => {
                return content.params.find("param", &target.row).map(|_| vec![(&target.row, &content.params)]);
            }
            Section::Teams => return team_paths::owners(target, battle),
            Section::Types => among("type", &content.types)?,
            Section::Templates => among("template", &content.units)?,
            Section::Moves => among("move", &content.moves)?,
            Section::Effects => among("row of `effects`", &content.effects)?,
            Section::Tables => {
                content.find_lookup_row(&target.row).map(|(table, row)| &content.lookups[table].1[row])?
            }
            Section::Units => match units.find(|(name, _)| same_name(&name.value, &target.row.value)) {
                Some(own) => own,
                None => among("unit", &content.units)?,
            },
        };
        Ok(vec![(name, row)])
    }

    /// Where files that can be changed give a path's number, or have room for it.
    pub fn places_to_write(&self, target: &Target) -> Result<Vec<Place>> {
        self.owners(target)?.into_iter().map(|(name, row)| self.place_in(name, row, target)).collect()
    }

    fn place_in(&self, name: &Name, row: &Row, target: &Target) -> Result<Place> {
        let key = &target.field.key.value;
        if let Some(field) = row.get(key) {
            refusal_of_field(field).map_or(Ok(()), Err)?;
            if !matches!(field.node.value, Value::Number(_)) {
                return Err(field.node.span.error("only a number can be written over").help("change this by hand"));
            }
            return Ok(Place::of_number(&self.content, &field.node.span));
        }
        let exclusive = ExclusiveStats::read(&self.content.stats)?;
        if let Some(other) = row.fields().find(|other| exclusive.clash(&other.key.value, key)) {
            let error = other.key.span.error(format!("`{key}` cannot be given with `{}`", other.key.value));
            return Err(error.help(format!("change `{}` instead, or replace it by hand", other.key.value)));
        }
        let is_of_team = target.section == Section::Teams && target.team_of_units().is_none();
        if is_of_team && self.subject.battle().teams.iter().any(|team| team.is_implied) {
            let error = name.span.error(format!("a unit on its own has nowhere to give its team's `{key}`"));
            return Err(error.help("list it under `teams`"));
        }
        // A mod may have a row for what a built-in pack defines.
        let patched = || row.fields().find(|field| refusal_of_field(field).is_none()).map(|field| &field.node.span);
        let anchor = refusal(&name.span, false).map_or(Ok(&name.span), |refusal| patched().ok_or(refusal))?;
        Ok(Place::in_row(&self.content, anchor, &name.value, key))
    }
}

impl Variants {
    /// The number that a path has now: its own, a template's, a default, or one that `setup` works out.
    pub fn number_at(&self, target: &Target) -> Option<f64> {
        let (content, data, key) = (&self.loaded.content, &self.loaded.rules.data, &target.field.key.value);
        let (name, row) = *self.loaded.owners(target).ok()?.first()?;
        let is_of_unit =
            matches!(target.section, Section::Units | Section::Templates) || target.team_of_units().is_some();
        if let Some(field) = if is_of_unit { content.inherited(row, key) } else { row.get(key) } {
            return field.node.number().ok().map(|number| number.value);
        }
        let worked_out = || {
            let scenario = self.with(Vec::new()).ok()?.scenario;
            let profile =
                scenario.prepared.profiles(scenario.seed()).ok()?.into_iter().find(|it| it.name == name.value)?;
            profile.stats.iter().find(|stat| same_name(&stat.name, key)).map(|stat| stat.value)
        };
        let is_implied = || content.stats.get(key).is_some_and(|stat| stat.get("default").is_none());
        match target.section {
            _ if is_of_unit && is_implied() && target.is_of_one_of(&self.battle().teams) => worked_out(),
            _ if is_of_unit => data.stats.get(key)?.default,
            Section::Moves => data.move_stats.get(key)?.default,
            Section::Teams => data.team_stats.get(key)?.default,
            Section::Types => Some(1.0),
            Section::Effects => Some(0.0),
            _ => None,
        }
    }
}
