//! `teams.TEAM.STAT`, and `teams.TEAM.units.STAT` for that stat of all its units. `teams.TEAM.player` is who plays it.

use crate::battle::{BattlePlan, Player, TeamPlan, TeamPlayer};
use crate::content::node::{Name, place_among};
use crate::content::table::{Field, Row};
use crate::content::{Content, ExclusiveStats, Section, Target};
use crate::diagnostic::Result;
use crate::text::same_name;

impl Target {
    /// Whether it names one of these teams, or one of their units.
    pub(super) fn is_of_one_of(&self, teams: &[TeamPlan]) -> bool {
        let (team, mut units) = (self.team_of_units(), teams.iter().flat_map(|team| &team.units));
        let is_named = |name: &Name| same_name(&name.value, &team.as_ref().unwrap_or(&self.row).value);
        match self.section {
            Section::Teams => teams.iter().any(|team| is_named(&team.name)),
            Section::Units => units.any(|(name, _)| is_named(name)),
            _ => false,
        }
    }
}

fn place_of_team(target: &Target, battle: &BattlePlan) -> Result<usize> {
    let names = battle.teams.iter().map(|team| team.name.value.as_str());
    place_among("team", target.team_of_units().as_ref().unwrap_or(&target.row), names)
}

pub(super) fn names_player(target: &Target, content: &Content) -> bool {
    target.may_name_player() && content.team_stats.get(&target.field.key.value).is_none()
}

pub(super) fn seat_player(target: &Target, battle: &mut BattlePlan) -> Result<()> {
    let kind = target.field.node.text()?;
    battle.players.push(TeamPlayer { team: target.row.clone(), player: Player::parse(&kind.value, &kind.span)? });
    Ok(())
}

pub(super) fn apply(target: &Target, field: &Field, battle: &mut BattlePlan, content: &Content) -> Result<()> {
    let place = place_of_team(target, battle)?;
    let team = &mut battle.teams[place];
    if target.team_of_units().is_some() {
        let exclusive = ExclusiveStats::read(&content.stats)?;
        team.units.iter_mut().for_each(|(_, row)| exclusive.lay(row, field));
    } else {
        place_among("stat of a team", &field.key, content.team_stats.names().chain(["effects"]))?;
        team.fields.insert(&field.key, field.clone());
    }
    Ok(())
}

/// The team or the units whose field the path names, each with its own fields.
pub(super) fn owners<'a>(target: &Target, battle: &'a BattlePlan) -> Result<Vec<(&'a Name, &'a Row)>> {
    let team = &battle.teams[place_of_team(target, battle)?];
    Ok(match target.team_of_units() {
        Some(_) => team.units.iter().map(|(name, row)| (name, row)).collect(),
        None => vec![(&team.name, &team.fields)],
    })
}
