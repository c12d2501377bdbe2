//! Every merged value, with the place that it came from.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{Loaded, team_paths};
use crate::battle::TIES;
use crate::content::node::{Node, Value};
use crate::content::table::Row;
use crate::content::{Genre, Section, Target};
use crate::diagnostic::{Provenance, Result, Span};
use crate::text::{name_key, same_name};

pub(crate) struct Origin {
    /// As `--set` writes it, where that can set it.
    pub path: String,
    pub value: Json,
    pub span: Span,
}

fn json(node: &Node) -> Json {
    match &node.value {
        Value::Absent => Json::Null,
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Record { entries, .. } => entries.iter().map(|(key, node)| (key.value.clone(), json(node))).collect(),
    }
}

fn fields(prefix: String, row: &Row) -> impl Iterator<Item = Origin> {
    row.iter().map(move |(key, field)| Origin {
        path: format!("{prefix}.{}", key.value),
        value: json(&field.node),
        span: field.node.span.clone(),
    })
}

impl Loaded {
    /// What the scenario says of the battle as a whole.
    pub fn battle_settings(&self) -> Vec<(String, Json)> {
        let battle = self.subject.battle();
        let lists = [("effects", &battle.effects), ("dice", &battle.dice)]
            .map(|(key, node)| (key.into(), node.as_ref().map(json).into()));
        let teams = battle.teams.iter().map(|team| (format!("teams.{}.active", team.name.value), team.active.into()));
        let replacements = battle.teams.iter().filter(|team| !team.replacements.is_empty()).map(|team| {
            let names = team.replacements.iter().map(|name| name.value.as_str());
            (format!("teams.{}.replacements", team.name.value), names.collect())
        });
        let ties = TIES.iter().filter(|(_, is_random)| Some(*is_random) == battle.has_random_ties);
        let fights = (1..).zip(&battle.fights).map(|(number, own)| (format!("fights.{number}"), own.describe().into()));
        let newer = replacements.chain(ties.map(|&(ties, _)| ("ties".into(), ties.into()))).chain(fights);
        [("max_rounds".into(), battle.max_rounds.into())].into_iter().chain(lists).chain(teams).chain(newer).collect()
    }

    /// Where files that can be changed give this very value: one place, or one for each unit of a team.
    pub fn places_to_write(&self, target: &Target) -> Result<Vec<Span>> {
        let row = &target.row.value;
        let mut units = self.subject.battle().teams.iter().flat_map(|team| &team.units);
        let fields = match target.section {
            Section::Params => Some(&self.content.params),
            Section::Types => self.content.types.get(row),
            Section::Templates => self.content.units.get(row),
            Section::Moves => self.content.moves.get(row),
            Section::Effects => self.content.effects.get(row),
            Section::Tables => {
                let (table, row) = self.content.find_lookup_row(&target.row)?;
                Some(&self.content.lookups[table].1[row].1)
            }
            Section::Teams => {
                let owners = team_paths::owners(target, self.subject.battle())?.into_iter();
                return owners.map(|(name, own)| Self::place_among(Some(own), &name.value, target)).collect();
            }
            Section::Units => {
                units.find(|(name, _)| same_name(&name.value, row)).map(|(_, own)| own).or(self.content.units.get(row))
            }
        };
        Self::place_among(fields, row, target).map(|place| vec![place])
    }

    /// `fields` are those of `row`.
    fn place_among(fields: Option<&Row>, row: &str, target: &Target) -> Result<Span> {
        let key = &target.field.key.value;
        let Some(field) = fields.and_then(|fields| fields.get(key)) else {
            let error = target.row.span.error(format!("`{row}` has no `{key}` of its own to write to"));
            return Err(error.help(format!(
                "add `{key}` to it, or tune what the value comes from, as with `templates.NAME.{key}`"
            )));
        };
        let span = &field.node.span;
        // One in a scenario's `set` has the same place for its path and its value.
        let is_override = field.key.span.range == span.range;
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
            _ => return Ok(span.clone()),
        };
        Err(span.error(message).help(help))
    }

    pub fn origins(&self) -> Vec<Origin> {
        let content = &self.content;
        let origin = |path: String, value: &str, span: &Span| Origin { path, value: value.into(), span: span.clone() };
        let mut origins: Vec<Origin> = content
            .packs
            .iter()
            .map(|pack| origin(format!("packs.{}", pack.name), &pack.version.value.to_string(), &pack.version.span))
            .collect();
        for pack in content.packs.iter().filter(|pack| pack.format >= 2) {
            let path = format!("packs.{}.format", pack.name);
            origins.push(Origin { path, value: pack.format.into(), span: pack.version.span.clone() });
        }
        origins.extend(fields("settings".into(), &content.settings).chain(fields("params".into(), &content.params)));
        origins
            .extend(content.hooks.iter().map(|hook| origin(format!("hooks.{}", hook.value), "declared", &hook.span)));
        let tables = content.tables().map(|(section, table)| (section.to_owned(), table));
        for (section, table) in tables.into_iter().chain(content.format_2_tables()) {
            for (name, row) in table.iter().filter(|(name, _)| section != "units" || !content.is_heading(name)) {
                let path = format!("{section}.{}", name.value);
                origins.extend(row.is_empty().then(|| origin(path.clone(), "", &name.span)));
                origins.extend(fields(path, row));
            }
        }
        if !content.is_only_for(Genre::Words) {
            origins
                .extend(self.rules.scripts_in_force().into_iter().map(|(path, role, span)| origin(path, &role, &span)));
        }
        let mut policies = BTreeMap::new();
        for script in content.scripts_for(Genre::Words) {
            let path = script.folder.map(|folder| format!("{folder}.{}", name_key(&script.name.value)));
            policies.extend(path.map(|path| (path, &script.name.span)));
        }
        origins.extend(policies.into_iter().map(|(path, span)| origin(path, "in force", span)));
        for (name, row) in self.subject.battle().teams.iter().flat_map(|team| &team.units) {
            origins.extend(fields(format!("units.{}", name.value), row).filter(|field| !field.path.ends_with(".name")));
        }
        for team in &self.subject.battle().teams {
            origins.extend(fields(format!("teams.{}", team.name.value), &team.fields));
        }
        origins
    }
}
