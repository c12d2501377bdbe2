//! `teams.TEAM.STAT`, and `teams.TEAM.units.STAT` for that stat of all its units.

use crate::battle::BattlePlan;
use crate::content::node::{Name, place_among};
use crate::content::table::{Field, Row};
use crate::content::{Content, ExclusiveStats, Target};
use crate::diagnostic::Result;

fn place_of_team(target: &Target, battle: &BattlePlan) -> Result<usize> {
    let names = battle.teams.iter().map(|team| team.name.value.as_str());
    place_among("team", target.team_of_units().as_ref().unwrap_or(&target.row), names)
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
