//! Readies the units that `eval` names.

use super::Variants;
use crate::battle::{BattlePlan, Evaluation, TeamPlan};
use crate::content::node::{Name, Value, unknown};
use crate::content::table::{Row, Table};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::same_name;

impl TeamPlan {
    /// One unit of a template, under its name.
    pub(crate) fn of_template(name: &Name) -> Self {
        Self::of_unit(name.clone(), Row::from_template(name))
    }
}

/// A name that is not one of the battle's units is a template, which joins as a team of its own.
pub(crate) fn enlist(battle: &mut BattlePlan, templates: &Table, units: &[Name]) -> Result<()> {
    for name in units {
        let present = || battle.teams.iter().flat_map(|team| &team.units).map(|(name, _)| name.value.as_str());
        if !present().any(|unit| same_name(unit, &name.value)) {
            let place = templates.place(&name.value).ok_or_else(|| {
                templates
                    .removal("template", name)
                    .unwrap_or_else(|| unknown("unit", name, present().chain(templates.names())))
            })?;
            battle.teams.push(TeamPlan::of_template(&templates[place].0));
        }
    }
    Ok(())
}

/// Of a campaign's sides, keeps the party and the fights that these units are in, or else the first.
fn keep_fights_of(units: &[Name], teams: &mut Vec<TeamPlan>) {
    let is_named = |(name, _): &(Name, Row)| units.iter().any(|unit| same_name(&unit.value, &name.value));
    let (named, others): (Vec<_>, Vec<_>) = teams.drain(1..).partition(|fight| fight.units.iter().any(is_named));
    teams.extend(others.into_iter().take(usize::from(named.is_empty())).chain(named));
}

pub(crate) fn evaluate(
    variants: &Variants,
    formula: &Name,
    units: &[Name],
    used: Option<&Name>,
) -> Result<(Evaluation, Vec<Diagnostic>)> {
    let mut battle = BattlePlan { dice: None, players: Vec::new(), ..variants.battle().clone() };
    if !std::mem::take(&mut battle.fights).is_empty() {
        keep_fights_of(units, &mut battle.teams);
    }
    enlist(&mut battle, &variants.loaded.content.units, units)?;
    let mut rows = battle.teams.iter_mut().flat_map(|team| &mut team.units);
    if let Some(used) = used
        && let Some((_, row)) =
            rows.find(|(name, _)| units.first().is_some_and(|user| same_name(&user.value, &name.value)))
    {
        row.set_name("moves", used);
        if let Some(plays) = row.get_mut("plays") {
            plays.node.value = Value::List(Vec::new());
        }
    }
    let scenario = variants.scenario(&battle)?;
    Ok((scenario.prepared.evaluate(formula, units, scenario.seed)?, scenario.warnings().to_vec()))
}
