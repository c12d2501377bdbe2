//! Writes a played game or a study as a scenario that repeats it.

use std::collections::BTreeSet;

use super::{Loaded, Options};
use crate::battle::{Choice, FightPlan, TIES, TeamPlan};
use crate::content::StatKind;
use crate::content::node::Name;
use crate::content::node::Node;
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

/// `choices` are the team's own. `implied` are the stats that a team of one unit need not give.
fn team(team: &TeamPlan, choices: &[Choice], implied: &str) -> String {
    let mut fields = team.active.map(|active| format!(", active: {active}")).unwrap_or_default();
    fields += &if team.is_implied { implied.to_owned() } else { written_fields(&team.name, &team.fields) };
    let sent_in = choices.iter().filter(|choice| choice.is_replacement()).map(|choice| &choice.unit);
    let replacements: Vec<String> =
        team.replacements.iter().map(|name| &name.value).chain(sent_in).map(|name| quoted(name)).collect();
    if !replacements.is_empty() {
        fields += &format!(", replacements: {}", list(replacements.into_iter()));
    }
    let fixed = || team.fields.get("plays").into_iter().flat_map(|plays| plays.node.entries()).flatten();
    let is_summon =
        |choice: &&Choice| !choice.is_replacement() && team.units.iter().all(|(name, _)| name.value != choice.unit);
    let summons: BTreeSet<&String> = fixed()
        .map(|(name, _)| &name.value)
        .chain(choices.iter().filter(is_summon).map(|choice| &choice.unit))
        .collect();
    if !summons.is_empty() {
        let own = |name: &String| fixed().find(|(other, _)| other.value == *name).map(|(_, plays)| plays);
        let entries = summons
            .into_iter()
            .map(|name| format!("{}: {}", quoted(name), list(plays(name, own(name), choices).into_iter())));
        fields += &format!(", plays: {{{}}}", entries.collect::<Vec<_>>().join(", "));
    }
    let units: String = team.units.iter().map(|(name, row)| unit(name, row, choices)).collect();
    format!("(name: {}{fields}, units: [\n{units}        ])", quoted(&team.name.value))
}

/// `teams` are the party and then every fight's side, each as it is written.
fn campaign(teams: &[String], fights: &[FightPlan]) -> String {
    let fight = |fight: &FightPlan| {
        let sides = &teams[fight.sides.clone()];
        if !fight.is_drawn() {
            return lines(sides);
        }
        let option = |(side, weight): (&String, &f64)| format!("(weight: {weight:?}, {}", &side[1..]);
        let options: Vec<String> = sides.iter().zip(&fight.weights).map(option).collect();
        let options: String = lines(&options).lines().map(|line| format!("    {line}\n")).collect();
        lines(&[format!("(name: {}, one_of: [\n{options}        ])", quoted(&fight.name.value))])
    };
    let party = teams[0].replace("\n    ", "\n");
    format!("    party: {party},\n    fights: [\n{}    ],\n", fights.iter().map(fight).collect::<String>())
}

fn lines(teams: &[String]) -> String {
    teams.iter().map(|team| format!("        {team},\n")).collect()
}

/// Those that were `fixed` for a unit already, and then those chosen for it.
fn plays(unit: &str, fixed: Option<&Node>, choices: &[Choice]) -> Vec<String> {
    let fixed = fixed.into_iter().flat_map(Node::one_or_many).map(|play| play.span.text().to_owned());
    let chosen = choices.iter().filter(|choice| choice.unit == unit && !choice.is_replacement()).map(|choice| {
        match &choice.target {
            Some(target) => format!("(move: {}, target: {})", quoted(&choice.used), quoted(target)),
            None => quoted(&choice.used),
        }
    });
    fixed.chain(chosen).collect()
}

fn unit(name: &Name, row: &Row, choices: &[Choice]) -> String {
    let fields = written_fields(name, row);
    let plays = plays(&name.value, row.get("plays").map(|plays| &plays.node), choices);
    let plays = if plays.is_empty() { String::new() } else { format!(", plays: {}", list(plays.into_iter())) };
    format!("            (name: {}{fields}{plays}),\n", quoted(&name.value))
}

impl Loaded {
    /// The scenario with the seed, mods and overrides that it was loaded with, and the choices that
    /// were made for one team as its `plays` and `replacements`.
    pub fn with_choices(&self, team: usize, choices: &[Choice], options: &Options) -> String {
        self.written_out("A played game.", (team, choices), options) + ")\n"
    }

    /// The same, with a `study` in RON in place of the choices.
    pub fn with_study(&self, study: &str, options: &Options) -> String {
        format!("{}    study: {study},\n)\n", self.written_out("A saved study.", (0, &[]), options))
    }

    /// All but the closing bracket.
    fn written_out(&self, comment: &str, (player, choices): (usize, &[Choice]), options: &Options) -> String {
        let written = &self.subject.written;
        let packs = list(self.rules.packs.iter().map(|pack| quoted(pack)));
        let label = if written.battle.fights.is_empty() { "Battle" } else { super::campaign::LABEL };
        let mut text = format!(
            "// {comment}\n{label}(\n    rules: {packs},\n    seed: {},\n    max_rounds: {},\n",
            written.seed, written.battle.max_rounds
        );
        let overrides: Vec<String> =
            written.overrides.iter().chain(&options.overrides).map(|change| quoted(&change.text)).collect();
        let copied = [("effects", &written.battle.effects), ("dice", &written.battle.dice)];
        let copied = copied.into_iter().filter_map(|(key, node)| Some((key, node.as_ref()?.span.text().to_owned())));
        for (key, value) in copied.chain((!overrides.is_empty()).then(|| ("set", list(overrides.into_iter())))) {
            text += &format!("    {key}: {value},\n");
        }
        if !written.battle.players.is_empty() {
            text += &format!(
                "    players: {},\n",
                list(written.battle.players.iter().map(|given| quoted(&given.to_string())))
            );
        }
        if let Some((ties, _)) = TIES.iter().find(|(_, is_random)| Some(*is_random) == written.battle.has_random_ties) {
            text += &format!("    ties: {ties},\n");
        }
        let is_needed = |stat: &&(Name, Row)| {
            stat.1.get("default").is_none() && StatKind::read(&stat.1).is_ok_and(|kind| kind == StatKind::Number)
        };
        let implied: String =
            self.content.team_stats.iter().filter(is_needed).map(|(name, _)| format!(", {}: 0", name.value)).collect();
        let teams = written.battle.teams.iter().enumerate();
        let teams: Vec<String> =
            teams.map(|(place, own)| team(own, if place == player { choices } else { &[] }, &implied)).collect();
        match &written.battle.fights[..] {
            [] => format!("{text}    teams: [\n{}    ],\n", lines(&teams)),
            fights => text + campaign(&teams, fights).as_str(),
        }
    }
}
