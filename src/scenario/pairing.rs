//! Writes one pair of a round robin as a scenario.

use super::save::quoted;
use super::{Loaded, MatchupsPlan, Options, Subject, argument};
use crate::battle::TeamPlan;
use crate::content::node::place_among;
use crate::content::{Override, Section, Target};
use crate::diagnostic::{Result, Source};
use crate::text::same_name;

fn has_unit(teams: &[TeamPlan], unit: &str) -> bool {
    teams.iter().flat_map(|team| &team.units).any(|(name, _)| same_name(&name.value, unit))
}

/// Whether an override reaches the teams that are `kept` of a scenario's `all`, or the packs.
fn still_applies(target: &Target, all: &[TeamPlan], kept: &[TeamPlan]) -> bool {
    match target.section {
        Section::Units => has_unit(kept, &target.row.value) || !has_unit(all, &target.row.value),
        Section::Teams => {
            let named = target.team_of_units().unwrap_or_else(|| target.row.clone());
            kept.iter().any(|team| same_name(&team.name.value, &named.value))
        }
        _ => true,
    }
}

/// Read from a text, because a scenario is written out from the texts of its fields.
fn teams_of_templates(names: [&str; 2]) -> Result<Vec<TeamPlan>> {
    let [first, second] = names.map(quoted);
    let text = format!("Battle(rules: [\"any\"], units: [(from: {first}), (from: {second})])");
    Ok(Subject::scenario(&Source::new("matchup", text), None)?.written.battle.teams)
}

impl Loaded {
    pub fn pairing(&self, plan: &MatchupsPlan, entrants: [&str; 2], options: &Options) -> Result<String> {
        let all = &self.subject.battle().teams;
        let are_teams = plan.templates.is_empty() && !all.is_empty();
        let own_team = |name: &&str| {
            let place = place_among("team", &argument("entrant", name), all.iter().map(|team| &*team.name.value))?;
            Ok(all[place].clone())
        };
        let teams = if are_teams {
            entrants.iter().map(own_team).collect::<Result<_>>()
        } else {
            teams_of_templates(entrants)
        }?;

        let mut overrides: Vec<Override> = Vec::new();
        for change in self.subject.written.overrides.iter().chain(&options.overrides) {
            let value = change.text.rsplit('=').next().unwrap_or_default();
            for (target, path) in change.targets.iter().zip(change.each_path()) {
                if still_applies(target, all, if are_teams { &teams } else { &[] }) {
                    overrides.push(format!("{path}={value}").parse()?);
                }
            }
        }
        let with = plan.with.clone()?;
        let units = teams.iter().flat_map(|team| &team.units);
        overrides.extend(units.flat_map(|(unit, _)| with.iter().map(|value| value.for_unit(unit))));

        let mut pair = self.clone();
        let written = &mut pair.subject.written;
        written.battle.players.retain(|given| teams.iter().any(|team| given.is_for(&team.name.value)));
        (written.overrides, written.battle.teams) = (overrides, teams);
        (written.battle.fights, written.battle.dice) = (Vec::new(), None);
        let text = pair.with_choices(0, &[], &Options::default());
        // Its first line is a comment about a played game.
        Ok(text.split_once('\n').map_or("", |(_, rest)| rest).to_owned())
    }
}
