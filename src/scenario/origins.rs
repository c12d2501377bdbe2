//! Every merged value, with the place that it came from.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::Loaded;
use crate::battle::TIES;
use crate::content::Genre;
use crate::content::node::{Node, Value};
use crate::content::table::Row;
use crate::diagnostic::Span;
use crate::text::name_key;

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
