//! One team's own stats and effects, as a scenario describes them.

use super::data::{Data, read_numbers};
use super::effects::EffectRules;
use super::labels::{Label, read_labels};
use super::plan::TeamPlan;
use super::stats::check_shares;
use super::unit_spec::{Play, StartingEffect, starting_effects};
use crate::content::node::{field_of_format_2, place_among};
use crate::content::table::Named;
use crate::diagnostic::{Located, Problems, Result};

#[derive(Clone)]
pub(crate) struct TeamSpec {
    pub stats: Vec<f64>,
    pub labels: Vec<Label>,
    pub effects: Vec<StartingEffect>,
    /// The choices that the scenario fixes for its summons, by their names.
    pub summon_plays: Named<Vec<Play>>,
}

impl TeamSpec {
    pub fn read(team: &TeamPlan, data: &Data, effects: &Named<EffectRules>) -> Result<Self> {
        // First, because a misspelt stat would also be reported as missing.
        Self::check_names(team, data)?;
        let (row, mut problems) = (&team.fields, Problems::default());
        let owner = (!team.is_implied).then_some(&team.name);
        let stats = problems.keep(read_numbers(&data.team_stats, row, owner)).unwrap_or_default();
        problems.keep(check_shares(&data.team_stats, row, &stats));
        let labels = problems.keep(read_labels(&data.team_labels, row)).unwrap_or_default();
        let effects = problems.keep(row.optional("effects", |list| starting_effects(list, effects)));
        let mut summon_plays = Named::default();
        for (name, plays) in problems
            .keep(row.get("plays").map(|field| field.node.entries()).transpose())
            .flatten()
            .into_iter()
            .flatten()
        {
            summon_plays.insert(name, problems.keep(Play::read_all(plays, None, data)).unwrap_or_default());
        }
        problems.check().map(|()| Self { summon_plays, stats, labels, effects: effects.flatten().unwrap_or_default() })
    }

    /// Refuses a field that the team cannot have, and a replacement that is none of its units.
    pub fn check_names(team: &TeamPlan, data: &Data) -> Result<()> {
        let known =
            ["name", "active", "units"].into_iter().chain(data.team_stats.names()).chain(data.team_labels.names());
        data.check_fields(&team.fields, known, &["effects", "replacements", "plays"])?;
        if let Some(first) = team.replacements.first().filter(|_| data.format < 2) {
            return Err(field_of_format_2(&Located { value: "replacements".to_owned(), span: first.span.clone() }));
        }
        // Which summons there can be is known only once the line-up is.
        let (units, named) = (team.units.iter().map(|(name, _)| name.value.as_str()), team.replacements.iter());
        Problems::all(
            named.filter(|_| !data.can_summon).map(|name| place_among("unit of this team", name, units.clone())),
        )
        .map(drop)
    }
}
