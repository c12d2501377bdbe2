//! What a simulation found. Serialises to the output of `sim --json`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::fights::{FightSummary, RunHeader, RunTally};
use super::tally::Total;
use super::{Breakdown, Tally};
use crate::content::node::FORMAT;
use crate::scenario::BattleScenario;
use crate::stats::{Distribution, ONE, Samples, margin, wilson};

/// The result of a simulation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub format: u64,
    /// The packs, in load order.
    pub packs: Vec<String>,
    /// Differs whenever the rules do.
    pub rules_hash: String,
    /// The seed of the dice.
    pub seed: u64,
    /// The kind of player of each team that is not left to its formulas.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub players: IndexMap<String, String>,
    /// The battles played.
    pub trials: u64,
    /// Whether the run was stopped early. Such a result cannot be reproduced.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Each team, in listed order.
    pub teams: Vec<TeamSummary>,
    /// The battles that left no team.
    pub draws: u64,
    /// The first of them.
    pub draw_trial: Option<u64>,
    /// The battles that reached the limit on rounds.
    pub timeouts: u64,
    /// The first of them.
    pub timeout_trial: Option<u64>,
    /// The length of a battle in rounds.
    pub rounds: Distribution,
    /// The length of a battle in turns.
    pub turns: Distribution,
    /// Each unit, in listed order, and then each team's summons under their templates.
    pub units: Vec<UnitSummary>,
    /// The figures that scripts keep with `tally`, by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<Figure>,
    /// Where the damage and the healing came from, if the simulation asked.
    #[serde(flatten)]
    pub breakdown: Option<Breakdown>,
    /// A campaign's fights, in order. A battle above is then a whole run, the first team is the party,
    /// and the figures of a fight's units count only the runs that met them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fights: Vec<FightSummary>,
}

/// What scripts have passed to `tally` under one name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// That name.
    pub name: String,
    /// The mean of a battle's total.
    pub mean: f64,
}

/// How one team did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TeamSummary {
    /// Its name.
    pub name: String,
    /// The battles that it won.
    pub wins: u64,
    /// Their share of all battles.
    pub win_rate: f64,
    /// The 95% Wilson interval of that share.
    pub interval: [f64; 2],
    /// The first trial that it won.
    pub sample_trial: Option<u64>,
}

/// How one unit did. A quantity that never came up is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitSummary {
    /// Its name.
    pub name: String,
    /// The name of its team.
    pub team: String,
    /// For a template of summons: how many there were in the mean battle. Their damage in a battle
    /// is then added together, and each counts by itself in the figures after that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summoned: Option<f64>,
    /// The amount of each of its strikes, with overkill. A miss counts as 0.
    pub damage_per_hit: Option<Distribution>,
    /// The HP that others lost to its strikes, moves and effects, without overkill.
    pub damage_per_battle: Distribution,
    /// How often it was alive at the end.
    pub survival: Survival,
    /// Its HP at the end of the battles that it survived.
    pub hp_left: Option<Distribution>,
    /// The round in which it fell, in the battles that it did not survive.
    pub time_to_defeat: Option<Distribution>,
}

/// How often a unit was alive at the end.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Survival {
    /// The 95% Wilson interval of the rate.
    pub interval: [f64; 2],
    /// Of 1 for each battle survived and 0 for each other, so its mean is the rate.
    #[serde(flatten)]
    pub distribution: Distribution,
}

/// All that a summary needs besides its tally.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SummaryHeader {
    packs: Vec<String>,
    rules_hash: String,
    seed: u64,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    players: IndexMap<String, String>,
    pub(super) teams: Vec<String>,
    /// Each with its team.
    pub(super) units: Vec<[String; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) summons: Vec<[String; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    run: Option<RunHeader>,
}

impl SummaryHeader {
    pub fn of(scenario: &BattleScenario) -> Self {
        let prepared = &scenario.prepared;
        Self {
            packs: prepared.rules.packs.clone(),
            rules_hash: prepared.rules.hash().to_owned(),
            seed: scenario.seed(),
            players: prepared.players(),
            teams: prepared.team_names().map(String::from).collect(),
            units: prepared.unit_names().map(|(name, team)| [name.into(), team.into()]).collect(),
            summons: prepared.summon_names().map(|(name, team)| [name.into(), team.into()]).collect(),
            run: RunHeader::of(prepared),
        }
    }
}

impl Summary {
    /// The furthest that any team's interval reaches from its win rate.
    pub fn margin(&self) -> f64 {
        self.teams.iter().map(|team| margin(team.wins, self.trials)).fold(0.0, f64::max)
    }

    /// The tally must have at least one battle.
    pub(crate) fn new(header: &SummaryHeader, tally: &Tally, partial: bool) -> Self {
        let trials = tally.trials();
        let per_battle = |samples: &Samples| samples.summary().expect("every battle adds a sample");
        let teams = header.teams.iter().zip(&tally.wins).map(|(name, wins)| TeamSummary {
            name: name.to_owned(),
            wins: wins.battles,
            win_rate: wins.battles as f64 / trials as f64,
            interval: wilson(wins.battles, trials),
            sample_trial: wins.first_trial(),
        });
        let rows = header.units.iter().chain(&header.summons).zip(&tally.units).enumerate();
        let units = rows.filter(|(_, (_, unit))| unit.dealt.count() > 0).map(|(row, ([name, team], unit))| {
            let (survived, mut dealt) = (unit.hp_left.count(), unit.dealt.clone());
            let met = |run: &RunTally| run.runs_that_met(header.teams.iter().position(|own| own == team)?);
            let trials = tally.run.as_ref().and_then(met).unwrap_or(trials);
            let lives = survived + unit.fell_in.count();
            dealt.record_many(0, trials - unit.dealt.count());
            UnitSummary {
                name: name.to_owned(),
                team: team.to_owned(),
                summoned: (row >= header.units.len()).then(|| lives as f64 / trials as f64),
                damage_per_hit: unit.hits.summary(),
                damage_per_battle: per_battle(&dealt),
                survival: Survival {
                    interval: wilson(survived, lives),
                    distribution: per_battle(&Samples::of_ones(survived, lives)),
                },
                hp_left: unit.hp_left.summary(),
                time_to_defeat: unit.fell_in.summary(),
            }
        });
        let figure = |(name, total): (&String, &Total)| Figure {
            name: name.clone(),
            mean: total.get() as f64 / ONE as f64 / trials as f64,
        };
        Self {
            format: FORMAT,
            packs: header.packs.clone(),
            rules_hash: header.rules_hash.clone(),
            seed: header.seed,
            players: header.players.clone(),
            trials,
            partial,
            teams: teams.collect(),
            draws: tally.draws.battles,
            draw_trial: tally.draws.first_trial(),
            timeouts: tally.timeouts.battles,
            timeout_trial: tally.timeouts.first_trial(),
            rounds: per_battle(&tally.rounds),
            turns: per_battle(&tally.turns),
            units: units.collect(),
            tallies: tally.figures.iter().map(figure).collect(),
            breakdown: Breakdown::new(header, tally),
            fights: tally.run.iter().zip(&header.run).flat_map(|(run, names)| run.summaries(names)).collect(),
        }
    }
}
