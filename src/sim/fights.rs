//! What a simulation keeps of a campaign's fights, and what it makes of that.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::tally::Total;
use crate::battle::PreparedBattle;
use crate::battle::engine::live::LiveBattle;
use crate::battle::rules::data::HP;
use crate::stats::ONE;

/// How one fight of a campaign went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FightSummary {
    /// Its name.
    pub name: String,
    /// The runs that got as far as this fight.
    pub reached: u64,
    /// Those in which the party won it.
    pub won: u64,
    /// What the party had left as it entered, unless no run got there.
    pub party: Option<PartyLeft>,
    /// If the fight is drawn, the same for each of its options.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<FightSummary>,
}

/// The party as it enters a fight, after any rest. Each figure is a mean over the runs that got there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartyLeft {
    /// Its units, added together.
    #[serde(flatten)]
    pub total: Supplies,
    /// Each number that the packs declare for teams.
    pub team_stats: IndexMap<String, f64>,
    /// Each of its units by name, in listed order.
    pub units: IndexMap<String, Supplies>,
}

/// What a unit has left, or several have together.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Supplies {
    /// The fallen count as 0.
    pub hp: f64,
    /// That as a share of the maximum.
    pub hp_share: f64,
    /// How many are alive.
    pub standing: f64,
    /// Each stat that ever differs from one fight to another, unless it is declared `logged: false`.
    pub stats: IndexMap<String, f64>,
}

/// The names that go with a [`RunTally`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunHeader {
    /// Each with the names of its options, if it is drawn.
    fights: Vec<(String, Vec<String>)>,
    units: Vec<String>,
    /// `None` for one that is never shown.
    stats: Vec<Option<String>>,
    team_stats: Vec<String>,
}

impl RunHeader {
    pub fn of(prepared: &PreparedBattle) -> Option<Self> {
        let (data, fights) = (&prepared.rules.data, &prepared.campaign.as_ref()?.fights);
        let fights = fights.iter().map(|fight| {
            let options = prepared.sides[fight.sides.clone()].iter().filter(|_| fight.is_drawn());
            (fight.name.value.clone(), options.map(|side| side.name.clone()).collect())
        });
        let stats = data.stats.iter().enumerate();
        Some(Self {
            fights: fights.collect(),
            units: prepared.unit_names().take(prepared.party_units().len()).map(|(name, _)| name.into()).collect(),
            stats: stats
                .map(|(place, (name, stat))| (place != HP && !stat.is_silent).then(|| name.value.clone()))
                .collect(),
            team_stats: data.team_stats.names().map(String::from).collect(),
        })
    }
}

/// Sums over the runs that met one side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Meetings {
    reached: u64,
    won: u64,
    /// In millionths: the team's stats, and then for each unit its [`HEALTH`] and its stats.
    sums: Vec<Total>,
}

/// A unit's HP, its maximum, and 1 if it is alive.
const HEALTH: usize = 3;

impl Meetings {
    fn merge(&mut self, other: &Self) {
        self.reached += other.reached;
        self.won += other.won;
        self.sums.resize(self.sums.len().max(other.sums.len()), Total::default());
        self.sums.iter_mut().zip(&other.sums).for_each(|(own, more)| own.add(more.get()));
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunTally {
    /// For each side but the party.
    sides: Vec<Meetings>,
    /// For each stat, whether a unit has ever entered a fight with another value than it began with.
    has_changed: Vec<bool>,
}

/// Past 64 bits, it counts as the most that they hold.
fn millionths(value: f64) -> i128 {
    i128::from((value * ONE as f64).round() as i64)
}

impl RunTally {
    pub fn new(prepared: &PreparedBattle) -> Option<Self> {
        prepared.campaign.as_ref().map(|_| Self {
            sides: vec![Meetings::default(); prepared.sides.len() - 1],
            has_changed: vec![false; prepared.rules.data.stats.len()],
        })
    }

    /// Counts a run that has ended. `sample_scale` turns scaled HP into millionths.
    pub fn record(&mut self, live: &LiveBattle, sample_scale: u64) {
        let Some(first) = live.arrivals().next() else { return };
        for (fight, arrival) in live.arrivals().enumerate() {
            let meetings = &mut self.sides[arrival.foe() - 1];
            meetings.reached += 1;
            meetings.won += u64::from(fight < live.fights_won());
            let mut place = 0;
            let mut add = |value: i128| {
                meetings.sums.resize(meetings.sums.len().max(place + 1), Total::default());
                meetings.sums[place].add(value);
                place += 1;
            };
            arrival.team_stats().map(millionths).for_each(&mut add);
            for (([hp, max_hp], stats), (_, at_first)) in arrival.units().zip(first.units()) {
                let health: [u64; HEALTH] = [hp * sample_scale, max_hp * sample_scale, u64::from(hp > 0) * ONE];
                health.into_iter().map(i128::from).for_each(&mut add);
                for ((value, at_first), has_changed) in stats.zip(at_first).zip(&mut self.has_changed) {
                    add(millionths(value));
                    *has_changed |= value != at_first && millionths(value) != millionths(at_first);
                }
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.sides.iter_mut().zip(&other.sides).for_each(|(own, other)| own.merge(other));
        self.has_changed.iter_mut().zip(&other.has_changed).for_each(|(own, other)| *own |= other);
    }

    /// The runs that met a side, unless that is the party.
    pub fn runs_that_met(&self, side: usize) -> Option<u64> {
        Some(self.sides.get(side.checked_sub(1)?)?.reached)
    }

    pub fn summaries(&self, header: &RunHeader) -> Vec<FightSummary> {
        let mut later = &self.sides[..];
        let fight = |(name, options): &(String, Vec<String>)| {
            let (own, mut whole) = (later.split_off(..options.len().max(1)).unwrap_or_default(), Meetings::default());
            own.iter().for_each(|option| whole.merge(option));
            let options = options.iter().zip(own).map(|(name, option)| self.summary(header, name, option));
            FightSummary { options: options.collect(), ..self.summary(header, name, &whole) }
        };
        header.fights.iter().map(fight).collect()
    }

    fn summary(&self, header: &RunHeader, name: &str, Meetings { reached, won, sums }: &Meetings) -> FightSummary {
        let mean = |sum: i128| sum as f64 / ONE as f64 / *reached as f64;
        let party = sums.split_at_checked(header.team_stats.len()).filter(|_| *reached > 0).map(|(team, units)| {
            let width = HEALTH + header.stats.len();
            let supplies = |units: &[Total]| {
                let sum = |place: usize| units.iter().skip(place).step_by(width).map(|sum| sum.get()).sum::<i128>();
                let shown =
                    header.stats.iter().zip(&self.has_changed).enumerate().filter(|(_, (_, changed))| **changed);
                Supplies {
                    hp: mean(sum(0)),
                    hp_share: sum(0) as f64 / sum(1) as f64,
                    standing: mean(sum(2)),
                    stats: shown
                        .filter_map(|(stat, (name, _))| Some((name.clone()?, mean(sum(HEALTH + stat)))))
                        .collect(),
                }
            };
            PartyLeft {
                total: supplies(units),
                team_stats: header.team_stats.iter().cloned().zip(team.iter().map(|sum| mean(sum.get()))).collect(),
                units: header.units.iter().cloned().zip(units.chunks(width).map(supplies)).collect(),
            }
        });
        FightSummary { name: name.to_owned(), reached: *reached, won: *won, party, options: Vec::new() }
    }
}
