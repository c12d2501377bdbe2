//! Reads `Battle(…)` or `Campaign(…)`, as far as that needs no rules.

use super::expect::Expectations;
use super::words::plan::{self as words, WordPlan};
use super::{Study, campaign};
use crate::battle::{BattlePlan, MAX_ROUNDS, MAX_UNITS, TIES, TeamPlan, TeamPlayer};
use crate::content::Override;
use crate::content::node::{Fields, Name, Node, unknown};
use crate::content::table::{Named, Row};
use crate::diagnostic::Result;
use crate::text::{count, nearest, same_name};

const FIELDS: [&str; 12] =
    ["rules", "seed", "max_rounds", "ties", "teams", "units", "effects", "dice", "set", "players", "expect", "study"];
/// Any other field of a team is for the rules to check.
const TEAM_FIELDS: [&str; 4] = ["name", "active", "units", "replacements"];
const DEFAULT_SEED: u64 = 1;
const DEFAULT_MAX_ROUNDS: u64 = 10_000;

#[derive(Clone)]
pub(super) struct Written {
    pub packs: Vec<Name>,
    pub seed: u64,
    pub battle: BattlePlan,
    pub overrides: Vec<Override>,
    pub expectations: Expectations,
    pub study: Option<Study>,
    /// A word game, in which case the battle has no units.
    pub words: Option<WordPlan>,
}

impl Written {
    /// Packs alone, with no units.
    pub fn of_packs(packs: Vec<Name>) -> Self {
        Self {
            packs,
            seed: DEFAULT_SEED,
            overrides: Vec::new(),
            expectations: Expectations::default(),
            words: None,
            study: None,
            battle: BattlePlan {
                teams: Vec::new(),
                fights: Vec::new(),
                max_rounds: DEFAULT_MAX_ROUNDS,
                has_random_ties: None,
                effects: None,
                dice: None,
                players: Vec::new(),
                forbidden: None,
                curve: None,
            },
        }
    }
}

pub(super) fn read(document: &Node) -> Result<Written> {
    if words::is_words(document) {
        return words::read(document);
    }
    let is_campaign = campaign::is_campaign(document);
    let (label, known) = if is_campaign { (campaign::LABEL, &campaign::FIELDS) } else { ("Battle", &FIELDS) };
    let fields = document.document(label, known)?;
    let rules = fields.required("rules", "[\"a_pack\"]")?;
    let packs = rules.names()?;
    if packs.is_empty() {
        return Err(rules.span.error("a battle needs at least one pack").help("list the packs that hold its rules"));
    }
    let (mut teams, fights) = if is_campaign { campaign::read(&fields)? } else { (sides(&fields)?, Vec::new()) };
    number_namesakes(&mut teams, fields.get("units").is_some());
    if is_campaign {
        campaign::number_units_that_recur(&mut teams)?;
    }
    if let Some((extra, _)) = teams.iter().flat_map(|team| &team.units).nth(MAX_UNITS) {
        return Err(extra.span.error(format!("a battle may have at most {} units", count(MAX_UNITS as u64))));
    }
    let mut names = Named::default();
    teams.iter().try_for_each(|team| names.add(&team.name, ()))?;
    let seed = fields.optional("seed", |node| node.whole("seed", 0..=u64::MAX))?.unwrap_or(DEFAULT_SEED);
    let max_rounds =
        fields.optional("max_rounds", |node| node.whole("max_rounds", 1..=MAX_ROUNDS))?.unwrap_or(DEFAULT_MAX_ROUNDS);
    let overrides =
        fields.optional("set", |list| list.one_or_many().iter().map(Override::read).collect())?.unwrap_or_default();
    let expectations = fields.optional("expect", |node| Expectations::read(node, &teams))?.unwrap_or_default();
    let battle = BattlePlan {
        teams,
        fights,
        max_rounds,
        has_random_ties: fields.optional("ties", |node| node.choice(&TIES))?,
        effects: fields.get("effects").cloned(),
        dice: fields.get("dice").cloned(),
        players: fields
            .get("players")
            .into_iter()
            .flat_map(Node::one_or_many)
            .map(TeamPlayer::read)
            .collect::<Result<_>>()?,
        forbidden: None,
        curve: None,
    };
    Ok(Written {
        packs,
        seed,
        battle,
        overrides,
        expectations,
        study: fields.optional("study", Study::read)?,
        words: None,
    })
}

fn sides(fields: &Fields<'_>) -> Result<Vec<TeamPlan>> {
    let (list, teams): (_, Result<Vec<TeamPlan>>) = match (fields.get("teams"), fields.get("units")) {
        (Some(teams), Some(units)) => {
            let error =
                units.span.error("a battle has `teams` or `units`, not both").also(&teams.span, "`teams` is here");
            return Err(error.help("move the units into a team"));
        }
        (None, Some(units)) => (units, units.list()?.iter().map(lone_unit).collect()),
        _ => {
            let teams = fields.required("teams", "[(name: \"Red\", units: […]), …]")?;
            (teams, teams.list()?.iter().map(|node| team(node, None)).collect())
        }
    };
    let teams = teams?;
    if teams.len() < 2 {
        return Err(list.span.error("a battle needs at least two sides").help("add an opponent"));
    }
    Ok(teams)
}

/// Units with no name of their own that share a template become "NAME 1", "NAME 2" and so on.
fn number_namesakes(teams: &mut [TeamPlan], are_own_teams: bool) {
    // For each template: how many such units there are, and how many have been numbered.
    let mut counts = Named::<(u32, u32)>::default();
    for (name, _) in teams.iter().flat_map(|team| &team.units).filter(|(_, row)| row.get("name").is_none()) {
        counts.entry(name).0 += 1;
    }
    for team in teams {
        for (name, _) in team.units.iter_mut().filter(|(_, row)| row.get("name").is_none()) {
            if let (2.., numbered) = counts.entry(name) {
                *numbered += 1;
                name.value = format!("{} {numbered}", name.value);
            }
            if are_own_teams {
                team.name = name.clone();
            }
        }
    }
}

/// It needs no `name` if there is one for the `unnamed`.
pub(super) fn team(node: &Node, unnamed: Option<&str>) -> Result<TeamPlan> {
    let is_fixed = |key: &str| TEAM_FIELDS.iter().any(|field| same_name(field, key));
    let mut own = Row::read(node, None)?;
    // A required field is more likely misspelt than missing.
    let required = ["name", "units"].into_iter().skip(usize::from(unnamed.is_some()));
    let missing: Vec<&str> = required.filter(|key| own.get(key).is_none()).collect();
    own.retain(|key| !is_fixed(key));
    if let Some((key, _)) = own.iter().find(|(key, _)| nearest(&key.value, missing.iter().copied()).is_some()) {
        return Err(unknown("field", key, missing));
    }
    let fields = node.fields(&TEAM_FIELDS.into_iter().chain(own.names()).collect::<Vec<_>>())?;
    let list = fields.required("units", "[(name: \"A\", …)]")?;
    let units: Vec<_> = list.list()?.iter().map(unit).collect::<Result<_>>()?;
    if units.is_empty() {
        return Err(list.span.error("a team needs at least one unit").help("add a unit, or remove the team"));
    }
    let active = fields.optional("active", |node| node.whole("active", 1..=MAX_UNITS as u64))?;
    Ok(TeamPlan {
        name: match unnamed.filter(|_| fields.get("name").is_none()) {
            Some(name) => node.located(name.to_owned()),
            None => fields.required("name", "\"Red\"")?.name()?,
        },
        active: active.map(|active| active as usize),
        units,
        fields: own,
        replacements: fields.optional("replacements", Node::names)?.unwrap_or_default(),
        is_implied: false,
    })
}

fn lone_unit(node: &Node) -> Result<TeamPlan> {
    unit(node).map(|(name, row)| TeamPlan::of_unit(name, row))
}

/// A unit with no name takes that of its template.
fn unit(node: &Node) -> Result<(Name, Row)> {
    let row = Row::read(node, None)?;
    let name = row
        .get("name")
        .or(row.get("from"))
        .ok_or_else(|| node.span.error("this unit has no `name`").help("add `name: \"A\"`"))?;
    Ok((name.node.name()?, row))
}
