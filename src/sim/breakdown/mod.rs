//! Which moves and effects a simulation's damage and healing came from.

mod counting;
mod tally;

use std::cmp::Reverse;
use std::collections::HashMap;

pub(super) use counting::CountedOpening;
use serde::Serialize;
pub(crate) use tally::BreakdownTally;
use tally::UnitTotals;

use super::{SummaryHeader, Tally};
use crate::battle::engine::timeline::{Reading, round_of};

/// What each unit did with each move and effect, and how HP went. Its keys serialise among the summary's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// By team, then by unit, and then from the most damage down. Rows with no unit come last.
    #[serde(rename = "breakdown")]
    pub rows: Vec<BreakdownRow>,
    /// In the same order of units, from the largest share down.
    pub uptime: Vec<Uptime>,
    /// Mean HP as the battle goes on.
    pub hp_by_round: HpByRound,
    /// A summary leaves out `tallies` if it has none, but with a breakdown the key is always there.
    #[serde(rename = "tallies", skip_serializing_if = "Option::is_none")]
    no_tallies: Option<[(); 0]>,
}

/// What one unit did through one cause. Each figure is the mean for a battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BreakdownRow {
    /// Who is credited, if anyone. Summons go under their template.
    pub unit: Option<String>,
    /// That unit's team.
    pub team: Option<String>,
    /// Whether the row is for summons.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_summon: bool,
    /// The name of the move or the effect. `None` for a formula.
    pub cause: Option<String>,
    /// Which of those it is.
    pub kind: CauseKind,
    /// For a move, the turns spent on it. Otherwise, the times that it struck, hurt or healed.
    pub uses: f64,
    /// The HP that enemies really lost or, with no unit, that anyone did.
    pub damage: f64,
    /// The HP that the unit itself and its allies lost.
    pub friendly_damage: f64,
    /// The HP that anyone really gained, revivals included.
    pub healing: f64,
    /// The healing that was lost to its target's maximum.
    pub overhealing: f64,
}

/// What the cause of a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CauseKind {
    /// A move, with any effect of the same name.
    Move,
    /// An effect.
    Effect,
    /// A formula such as `round_end`, with no move or effect under way.
    Formula,
}

/// How much of the time a unit was under an effect: its own, its team's or the battle's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Uptime {
    /// Its name, or the template of summons.
    pub unit: String,
    /// Its team.
    pub team: String,
    /// Whether the row is for summons.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_summon: bool,
    /// The name of the effect.
    pub effect: String,
    /// The share of its turns that it began with the effect.
    pub share: f64,
}

/// Mean HP after some rounds, over all battles. One that has ended counts with the HP that it ended with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HpByRound {
    /// 0 for the set-up, each round to 64, and then 16 to each doubling, as far as the longest battle.
    pub rounds: Vec<u64>,
    /// For each of those, the share of battles that went on after it.
    pub going: Vec<f64>,
    /// Each team, with its reserves and summons.
    pub teams: Vec<HpCurve>,
    /// Each of the scenario's units, if there are at most 64.
    pub units: Vec<HpCurve>,
}

/// The mean HP of a team or a unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HpCurve {
    /// Its name.
    pub name: String,
    /// For each of [`HpByRound::rounds`].
    pub hp: Vec<f64>,
}

/// Whom some totals are credited to.
struct Credited<'a> {
    /// A unit's, and its team's.
    names: Option<&'a [String; 2]>,
    is_summon: bool,
    totals: &'a UnitTotals,
}

impl Credited<'_> {
    fn rows(&self, trials: f64, hp_scale: f64) -> Vec<BreakdownRow> {
        let mut causes: Vec<_> = self.totals.causes.iter().collect();
        causes
            .sort_by_key(|(name, totals)| Reverse((totals.amounts, totals.kind_and_uses(name).map(|(_, uses)| uses))));
        let rows = causes.into_iter().filter_map(|(name, totals)| {
            let (kind, uses) = totals.kind_and_uses(name)?;
            let [damage, friendly_damage, healing, overhealing] =
                totals.amounts.map(|total| total as f64 / (hp_scale * trials));
            Some(BreakdownRow {
                unit: self.names.map(|[unit, _]| unit.clone()),
                team: self.names.map(|[_, team]| team.clone()),
                is_summon: self.is_summon,
                cause: (kind != CauseKind::Formula).then(|| name.clone()),
                kind,
                uses: uses as f64 / trials,
                damage,
                friendly_damage,
                healing,
                overhealing,
            })
        });
        rows.collect()
    }

    fn uptime(&self) -> Vec<Uptime> {
        let Some([unit, team]) = self.names else { return Vec::new() };
        let mut borne: Vec<_> = self.totals.causes.iter().filter(|(_, totals)| totals.turns_under > 0).collect();
        borne.sort_by_key(|(_, totals)| Reverse(totals.turns_under));
        let rows = borne.into_iter().map(|(effect, totals)| Uptime {
            unit: unit.clone(),
            team: team.clone(),
            is_summon: self.is_summon,
            effect: effect.clone(),
            share: totals.turns_under as f64 / self.totals.turns as f64,
        });
        rows.collect()
    }
}

impl Breakdown {
    /// `None` if the tally was kept without one.
    pub(super) fn new(header: &SummaryHeader, tally: &Tally) -> Option<Self> {
        let counted = tally.breakdown.as_ref()?;
        let team_places: HashMap<&String, usize> = header.teams.iter().zip(0..).collect();
        let mut credited: Vec<Credited<'_>> = Vec::new();
        for (&row, totals) in &counted.units {
            let summon = row.checked_sub(header.units.len()).and_then(|row| header.summons.get(row));
            credited.push(Credited { names: header.units.get(row).or(summon), is_summon: summon.is_some(), totals });
        }
        credited.sort_by_key(|own| own.names.map_or(usize::MAX, |[_, team]| team_places[team]));
        let (trials, hp_scale) = (tally.trials() as f64, counted.hp_scale as f64);
        let last_round = tally.rounds.summary()?.max as u64;
        Some(Self {
            rows: credited.iter().flat_map(|own| own.rows(trials, hp_scale)).collect(),
            uptime: credited.iter().flat_map(Credited::uptime).collect(),
            hp_by_round: HpByRound::new(header, counted, last_round),
            no_tallies: tally.figures.is_empty().then_some([]),
        })
    }
}

impl HpByRound {
    fn new(header: &SummaryHeader, counted: &BreakdownTally, last_round: u64) -> Self {
        let readings: Vec<Reading> = counted.timeline.readings().collect();
        let curve = |name: &String, columns: &[usize]| {
            let total = |reading: &Reading| columns.iter().map(|&column| reading.hp[column]).sum::<u128>() as f64;
            let mean = |reading| total(reading) / (counted.hp_scale as f64 * reading.battles as f64);
            HpCurve { name: name.clone(), hp: readings.iter().map(mean).collect() }
        };
        let followed = || header.units.iter().take(counted.timeline.followed).enumerate();
        let teams = header.teams.iter().enumerate().map(|(place, team)| {
            let own = followed().filter(|(_, [_, own])| own == team).map(|(column, _)| column);
            curve(team, &own.chain([counted.timeline.followed + place]).collect::<Vec<_>>())
        });
        Self {
            rounds: (0..readings.len()).map(|reading| round_of(reading).min(last_round)).collect(),
            going: readings.iter().map(|reading| reading.going as f64 / reading.battles as f64).collect(),
            teams: teams.collect(),
            units: followed().map(|(column, [unit, _])| curve(unit, &[column])).collect(),
        }
    }
}
