//! The entrants of a round robin, and the battle of each pair.

use super::{MAX_CELLS, MatchupsPlan, UnitValue, Variants, enlist};
use crate::battle::{BattlePlan, TeamPlan, TeamPlayer};
use crate::content::Override;
use crate::diagnostic::{Error, Result};

pub(crate) struct RoundRobin {
    pub entrants: Vec<TeamPlan>,
    with: Vec<UnitValue>,
}

impl RoundRobin {
    /// With no templates named, the entrants are the scenario's teams, unless it `wants_templates`.
    pub fn new(variants: &Variants, plan: &MatchupsPlan, wants_templates: bool) -> Result<Self> {
        let (mut battle, content) = (variants.battle().clone(), &variants.loaded.content);
        let wants_all = plan.templates.iter().any(|name| name.value == "*");
        if wants_all || ((wants_templates || battle.teams.is_empty()) && plan.templates.is_empty()) {
            battle.teams = content.templates().map(TeamPlan::of_template).collect();
        } else if !plan.templates.is_empty() {
            battle.teams.clear();
            enlist(&mut battle, &content.units, &plan.templates)?;
        }
        let many = battle.teams.len();
        if many < 2 {
            let error = Error::new("a round robin needs two entrants");
            return Err(error.help("name a scenario, or two or more templates"));
        }
        if many * (many - 1) > MAX_CELLS {
            let error = Error::new(format!("{many} entrants are too many for a round robin"));
            return Err(error.help("choose some with `--templates`"));
        }
        let (with, names) = (plan.with.clone()?, battle.teams.iter().map(|team| team.name.value.as_str()));
        battle.players.iter().try_for_each(|given| given.check(names.clone()))?;
        Ok(Self { entrants: battle.teams, with })
    }

    pub fn names(&self) -> Vec<String> {
        self.entrants.iter().map(|team| team.name.value.clone()).collect()
    }

    /// Each pair once, the earlier first.
    pub fn pairs(entrants: usize) -> Vec<[usize; 2]> {
        (0..entrants).flat_map(|a| (a + 1..entrants).map(move |b| [a, b])).collect()
    }

    /// The battle of two entrants in this order, and what every unit is given.
    pub fn battle(&self, variants: &Variants, listed: [usize; 2]) -> (BattlePlan, Vec<Override>) {
        let (own, teams): (_, Vec<TeamPlan>) =
            (variants.battle(), listed.map(|place| self.entrants[place].clone()).into());
        let units = teams.iter().flat_map(|team| &team.units);
        let given = units.flat_map(|(unit, _)| self.with.iter().map(|value| value.for_unit(unit))).collect();
        let is_here = |given: &&TeamPlayer| teams.iter().any(|team| given.is_for(&team.name.value));
        let (players, effects) = (own.players.iter().filter(is_here).cloned().collect(), own.effects.clone());
        (BattlePlan { teams, fights: Vec::new(), effects, players, dice: None, curve: None, ..*own }, given)
    }

    /// For a note on an error.
    pub fn describe(&self, listed: [usize; 2]) -> String {
        let [first, second] = listed.map(|place| &self.entrants[place].name.value);
        format!("in the battle of {first} and {second}")
    }
}
