//! Writes a played game or a study as a scenario that repeats it.

use super::{Loaded, Options, Study};
use crate::battle::{Choice, TIES, TeamPlan};
use crate::content::node::Name;
use crate::content::table::Row;

/// As RON, whose escapes are Rust's.
pub(super) fn quoted(text: &str) -> String {
    format!("{text:?}")
}

pub(super) fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

/// The fields that the file gives something of this name, each after a comma.
fn written_fields(name: &Name, row: &Row) -> String {
    let is_copied = |key: &Name| !["name", "plays"].contains(&key.value.to_lowercase().as_str());
    // What an override has set is no part of the file, and goes into `set`.
    let own = row.iter().filter(|(key, field)| {
        is_copied(key)
            && field.node.span.source.name == name.span.source.name
            && field.key.span.range != field.node.span.range
    });
    own.map(|(key, field)| format!(", {}: {}", key.value, field.node.span.text())).collect()
}

fn team(team: &TeamPlan, choices: &[Choice]) -> String {
    let mut fields = team.active.map(|active| format!(", active: {active}")).unwrap_or_default();
    fields += &written_fields(&team.name, &team.fields);
    if !team.replacements.is_empty() {
        fields += &format!(", replacements: {}", list(team.replacements.iter().map(|name| quoted(&name.value))));
    }
    let units: String = team.units.iter().map(|(name, row)| unit(name, row, choices)).collect();
    format!("        (name: {}{fields}, units: [\n{units}        ]),\n", quoted(&team.name.value))
}

fn unit(name: &Name, row: &Row, choices: &[Choice]) -> String {
    let fields = written_fields(name, row);
    let fixed =
        row.get("plays").into_iter().flat_map(|plays| plays.node.one_or_many()).map(|play| play.span.text().to_owned());
    let chosen = choices.iter().filter(|choice| choice.unit == name.value).map(|choice| match &choice.target {
        Some(target) => format!("(move: {}, target: {})", quoted(&choice.used), quoted(target)),
        None => quoted(&choice.used),
    });
    let plays: Vec<String> = fixed.chain(chosen).collect();
    let plays = if plays.is_empty() { String::new() } else { format!(", plays: {}", list(plays.into_iter())) };
    format!("            (name: {}{fields}{plays}),\n", quoted(&name.value))
}

impl Loaded {
    /// The scenario with the seed, mods and overrides that it was loaded with, and the choices as
    /// its units' `plays`.
    pub fn with_choices(&self, choices: &[Choice], options: &Options) -> String {
        self.written_out("A played game.", choices, options) + ")\n"
    }

    /// The same, with a study in place of the choices. It is laid over the scenario's own.
    pub fn with_study(&self, study: &Study, options: &Options) -> String {
        let study = study.to_ron(self.subject.study());
        format!("{}    study: {study},\n)\n", self.written_out("A saved study.", &[], options))
    }

    /// All but the closing bracket.
    fn written_out(&self, comment: &str, choices: &[Choice], options: &Options) -> String {
        let written = &self.subject.written;
        let packs = list(self.rules.packs.iter().map(|pack| quoted(pack)));
        let mut text = format!(
            "// {comment}\nBattle(\n    rules: {packs},\n    seed: {},\n    max_rounds: {},\n",
            written.seed, written.battle.max_rounds
        );
        let overrides: Vec<String> =
            written.overrides.iter().chain(&options.overrides).map(|change| quoted(&change.text)).collect();
        let copied = [("effects", &written.battle.effects), ("dice", &written.battle.dice)];
        let copied = copied.into_iter().filter_map(|(key, node)| Some((key, node.as_ref()?.span.text().to_owned())));
        for (key, value) in copied.chain((!overrides.is_empty()).then(|| ("set", list(overrides.into_iter())))) {
            text += &format!("    {key}: {value},\n");
        }
        if let Some((ties, _)) = TIES.iter().find(|(_, is_random)| Some(*is_random) == written.battle.has_random_ties) {
            text += &format!("    ties: {ties},\n");
        }
        let teams = &written.battle.teams;
        // Written as teams, these would have to give the stats that have no default.
        if teams.iter().all(|team| team.is_implied) && !self.content.team_stats.is_empty() {
            let units = teams.iter().flat_map(|team| &team.units).map(|(name, row)| unit(name, row, choices));
            return format!("{text}    units: [\n{}    ],\n", units.collect::<String>());
        }
        format!("{text}    teams: [\n{}    ],\n", teams.iter().map(|it| team(it, choices)).collect::<String>())
    }
}
