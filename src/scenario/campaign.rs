//! Reads the `party` and the `fights` of a `Campaign(…)`, as the sides of one battle.

use super::plan::team;
use crate::battle::{FightPlan, TeamPlan};
use crate::content::node::{Fields, Name, Node, Value, given_twice, unknown};
use crate::content::table::Named;
use crate::diagnostic::{Problems, Result};
use crate::text::{nearest, same_name};

pub(super) const LABEL: &str = "Campaign";
pub(super) const FIELDS: [&str; 12] =
    ["rules", "seed", "max_rounds", "ties", "party", "fights", "effects", "dice", "set", "players", "expect", "study"];
const MAX_WEIGHT: f64 = 1e12;

/// By its label or, if that is missing or wrong, by its fields, so that the error is about the label.
pub(super) fn is_campaign(document: &Node) -> bool {
    let has = |field: &str| document.entries().is_ok_and(|mut all| all.any(|(key, _)| same_name(&key.value, field)));
    matches!(&document.value, Value::Record { label: Some(label), .. } if same_name(label, LABEL))
        || (has("party") && has("fights"))
}

/// The party and then every fight's side, each with a name of its own, and the fights among them.
pub(super) fn read(fields: &Fields<'_>) -> Result<(Vec<TeamPlan>, Vec<FightPlan>)> {
    let party = fields.required("party", "(name: \"Us\", units: […])")?;
    let list = fields.required("fights", "[(name: \"Gate\", units: […]), …]")?;
    if list.list()?.is_empty() {
        let error = list.span.error("a campaign needs at least one fight");
        return Err(error.help("add one, as in `(name: \"Gate\", units: […])`"));
    }
    let (mut teams, mut fights) = (vec![team(party, Some("Party"))?], Vec::new());
    let read = Problems::all((1..).zip(list.list()?).map(|(number, node)| fight(node, &format!("Fight {number}"))))?;
    for (name, weights, options) in read {
        fights.push(FightPlan { name, sides: teams.len()..teams.len() + options.len(), weights });
        teams.extend(options);
    }
    name_fights(&mut teams, &mut fights)?;
    Ok((teams, fights))
}

/// Its name, its weights if it is drawn, and its sides.
fn fight(node: &Node, unnamed: &str) -> Result<(Name, Vec<f64>, Vec<TeamPlan>)> {
    let key = |wanted: &str| {
        node.entries().into_iter().flatten().map(|(key, _)| key).find(|key| same_name(&key.value, wanted))
    };
    if key("one_of").is_none() {
        let mut keys = node.entries()?.map(|(key, _)| key).filter(|_| key("units").is_none());
        if let Some(misspelt) = keys.find(|key| nearest(&key.value, ["one_of"]).is_some()) {
            return Err(unknown("field", misspelt, ["one_of"]));
        }
        return team(node, Some(unnamed)).map(|side| (side.name.clone(), Vec::new(), vec![side]));
    }
    if let Some(units) = key("units") {
        return Err(units
            .span
            .error("a fight has `units` or `one_of`, not both")
            .help("move the units into an option"));
    }
    let fields = node.fields(&["name", "one_of"])?;
    let name = fields.optional("name", Node::name)?.unwrap_or_else(|| node.located(unnamed.to_owned()));
    let list = fields.required("one_of", "[…]")?;
    if list.list()?.is_empty() {
        let error = list.span.error("`one_of` needs at least one option");
        return Err(error.help("add one, as in `(name: \"Wolves\", weight: 3, units: […])`"));
    }
    let options =
        (1..).zip(list.list()?).map(|(number, node)| option(node, &format!("{}, option {number}", name.value)));
    let (weights, sides) = Problems::all(options)?.into_iter().unzip();
    Ok((name, weights, sides))
}

fn option(node: &Node, unnamed: &str) -> Result<(f64, TeamPlan)> {
    if let Some((key, _)) = node.entries()?.find(|(key, _)| same_name(&key.value, "one_of")) {
        return Err(key.span.error("an option cannot be drawn again").help("list its options beside the others"));
    }
    let has_weight = node.entries()?.any(|(key, _)| same_name(&key.value, "weight"));
    // The rules would take it for a stat of the team, and suggest one of those.
    let is_slip = |key: &&Name| !has_weight && nearest(&key.value, ["weight"]).is_some();
    if let Some(misspelt) = node.entries()?.map(|(key, _)| key).find(is_slip) {
        return Err(unknown("field", misspelt, ["weight"]).note("if it is a stat of the team, give `weight` too"));
    }
    let mut side = team(node, Some(unnamed))?;
    let weight = side.fields.optional("weight", Node::number)?;
    side.fields.retain(|key| !same_name(key, "weight"));
    match weight {
        Some(weight) if !(weight.value > 0.0 && weight.value <= MAX_WEIGHT) => {
            let error = weight.span.error(format!("`weight` must be above 0, and at most {MAX_WEIGHT:e}"));
            Err(error.help("an option of weight 3 comes up three times as often as one with none"))
        }
        _ => Ok((weight.map_or(1.0, |weight| weight.value), side)),
    }
}

/// Fights and options that share a name become "NAME 1", "NAME 2" and so on.
fn name_fights(teams: &mut [TeamPlan], fights: &mut [FightPlan]) -> Result<()> {
    let (party, mut later) = teams.split_first_mut().expect("the party is the first side");
    let mut names: Vec<&mut Name> = Vec::new();
    for fight in fights.iter_mut() {
        let sides = later.split_off_mut(..fight.sides.len()).expect("each fight has its sides");
        names.extend(fight.is_drawn().then_some(&mut fight.name));
        names.extend(sides.iter_mut().map(|side| &mut side.name));
    }
    number_repeats(&mut names);
    let mut taken = Named::default();
    [&mut party.name].into_iter().chain(names).try_for_each(|name| taken.add(name, ()))?;
    for fight in fights.iter_mut().filter(|fight| !fight.is_drawn()) {
        fight.name = teams[fight.sides.start].name.clone();
    }
    Ok(())
}

/// A name that several fights give a unit is numbered through the run, as a template's is.
pub(super) fn number_units_that_recur(teams: &mut [TeamPlan]) -> Result<()> {
    let (party, fights) = teams.split_first_mut().expect("the party is the first side");
    let mut own = Named::default();
    party.units.iter().try_for_each(|(name, _)| own.add(name, name.span.clone()))?;
    for fight in fights.iter() {
        let mut met = Named::default();
        for (name, _) in &fight.units {
            met.add(name, ())?;
            own.get(&name.value).map_or(Ok(()), |first| Err(given_twice(name, first)))?;
        }
    }
    number_repeats(&mut fights.iter_mut().flat_map(|fight| &mut fight.units).map(|(name, _)| name).collect::<Vec<_>>());
    Ok(())
}

fn number_repeats(names: &mut [&mut Name]) {
    // For each name: how often it is given, and how many of those have been numbered.
    let mut counts = Named::<(u32, u32)>::default();
    names.iter().for_each(|name| counts.entry(name).0 += 1);
    for name in names {
        if let (2.., numbered) = counts.entry(name) {
            *numbered += 1;
            name.value = format!("{} {numbered}", name.value);
        }
    }
}
