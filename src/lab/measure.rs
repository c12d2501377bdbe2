//! What the lab keeps of one battle, whether it was sampled or worked out exactly.

use serde::{Deserialize, Serialize};

use super::Workers;
use super::batches::Batches;
use crate::diagnostic::Result;
use crate::odds::{Chances, Odds};
use crate::scenario::{BattleScenario, Variant};
use crate::sim::Tally;
use crate::stats::{Samples, Sums, Z95, between_batches, wilson, wilson_at};

const MAX_BARS: f64 = 40.0;
/// An exact histogram leaves out this much of its tail.
const TAIL: f64 = 1e-4;

/// A figure and its 95% interval. An exact figure is both ends of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The lower end, and the upper.
    pub interval: [f64; 2],
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, interval: [value; 2] }
    }

    pub(crate) fn rate(successes: u64, trials: u64) -> Self {
        Self { value: successes as f64 / trials.max(1) as f64, interval: wilson(successes, trials) }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        let [a, b] = self.interval.map(|end| end * factor);
        Self { value: self.value * factor + 0.0, interval: [a.min(b), a.max(b)] }
    }

    /// Whether it could be 0 for all that the trials show.
    pub(crate) fn is_noise(&self) -> bool {
        self.interval[0] <= 0.0 && 0.0 <= self.interval[1]
    }
}

/// One team's part of a battle, with the keys that `sim` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TeamRate {
    /// Its name.
    pub name: String,
    /// `None` for exact odds.
    pub wins: Option<u64>,
    /// From 0 to 1.
    pub win_rate: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// The first trial that it wins.
    pub sample_trial: Option<u64>,
}

impl TeamRate {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate { value: self.win_rate, interval: self.interval }
    }
}

/// Bars of one width, from `low` up. A weight is a count or a probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Histogram {
    /// Where the first bar starts.
    pub low: f64,
    /// Of each bar.
    pub width: f64,
    /// The height of each bar.
    pub weights: Vec<f64>,
}

impl Histogram {
    pub(crate) fn of(chances: &Chances) -> Option<Self> {
        let mut left: f64 = chances.outcomes.iter().map(|(_, probability)| probability).sum();
        let is_shown = |(_, probability): &&(f64, f64)| {
            left -= probability;
            left + probability > TAIL
        };
        let shown: Vec<(f64, f64)> = chances.outcomes.iter().take_while(is_shown).copied().collect();
        let (low, high) = (shown.first()?.0.floor(), shown.last()?.0);
        let width = ((high - low + 1.0) / MAX_BARS).ceil();
        let mut weights = vec![0.0; ((high - low) / width) as usize + 1];
        shown.iter().for_each(|(value, probability)| weights[((value - low) / width) as usize] += probability);
        Some(Self { low, width, weights })
    }
}

/// How one quantity varies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// Its mean.
    pub mean: f64,
    /// Of the mean.
    pub interval: [f64; 2],
    /// Its variance.
    pub variance: f64,
    /// Of the variance.
    pub variance_interval: [f64; 2],
    /// Its shape, where that is known.
    pub histogram: Option<Histogram>,
}

impl Spread {
    /// With `batches`, the intervals also hold if the samples within each hang together.
    fn sampled(samples: &Samples, batches: &[Sums]) -> Option<Self> {
        let (found, moments) = (samples.summary()?, samples.moments());
        let (first, weights) = (found.histogram.first()?, found.histogram.iter().map(|bar| bar.count as f64).collect());
        let apart = [moments.mean_interval(Z95), moments.variance_interval(Z95)];
        let together = between_batches(Z95, batches).unwrap_or(apart);
        let [interval, variance_interval] =
            [0, 1].map(|of| [apart[of][0].min(together[of][0]).max(0.0), apart[of][1].max(together[of][1])]);
        Some(Self {
            mean: found.mean,
            interval,
            variance: found.variance,
            variance_interval,
            histogram: Some(Histogram { low: first.low, width: first.high - first.low, weights }),
        })
    }

    fn exact(mean: f64, variance: f64, histogram: Option<Histogram>) -> Self {
        Self { mean, interval: [mean; 2], variance, variance_interval: [variance; 2], histogram }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        Estimate { value: self.mean, interval: self.interval }
    }

    pub(crate) fn variance_estimate(&self) -> Estimate {
        Estimate { value: self.variance, interval: self.variance_interval }
    }
}

/// One unit's part of a battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnitMeasure {
    /// Its name.
    pub name: String,
    /// The name of its team.
    pub team: String,
    /// The amount of its strikes, if it makes any.
    pub damage_per_hit: Option<Spread>,
}

/// How one battle goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measure {
    /// `None` for exact odds.
    pub trials: Option<u64>,
    /// Each team, in listed order.
    pub teams: Vec<TeamRate>,
    /// How often no team is left.
    pub draw_rate: Estimate,
    /// How often it reaches the limit on rounds.
    pub timeout_rate: Estimate,
    /// Its length.
    pub rounds: Spread,
    /// Each unit, in listed order.
    pub units: Vec<UnitMeasure>,
}

impl Measure {
    /// The tally must have at least one battle. With no `batches`, strikes are taken as independent.
    pub(super) fn sampled(scenario: &BattleScenario, tally: &Tally, batches: &Batches) -> Self {
        let (prepared, trials) = (&scenario.prepared, tally.trials());
        let teams = prepared.team_names().zip(&tally.wins).map(|(name, wins)| {
            let Estimate { value: win_rate, interval } = Estimate::rate(wins.battles, trials);
            TeamRate {
                name: name.into(),
                wins: Some(wins.battles),
                win_rate,
                interval,
                sample_trial: wins.first_trial(),
            }
        });
        let units =
            prepared.unit_names().zip(&tally.units).enumerate().map(|(place, ((name, team), unit))| UnitMeasure {
                name: name.into(),
                team: team.into(),
                damage_per_hit: Spread::sampled(&unit.hits, batches.get(place).map_or(&[], |own| own)),
            });
        Self {
            trials: Some(trials),
            teams: teams.collect(),
            draw_rate: Estimate::rate(tally.draws.battles, trials),
            timeout_rate: Estimate::rate(tally.timeouts.battles, trials),
            rounds: Spread::sampled(&tally.rounds, &[]).expect("every battle has a length"),
            units: units.collect(),
        }
    }

    pub(crate) fn exact(odds: Odds) -> Self {
        let teams = odds.teams.into_iter().map(|team| TeamRate {
            name: team.name,
            wins: None,
            win_rate: team.probability,
            interval: [team.probability; 2],
            sample_trial: None,
        });
        let units = odds.units.into_iter().map(|unit| UnitMeasure {
            name: unit.name,
            team: unit.team,
            damage_per_hit: unit
                .damage_mean
                .zip(unit.damage_variance)
                .map(|(mean, variance)| Spread::exact(mean, variance, None)),
        });
        Self {
            trials: None,
            teams: teams.collect(),
            draw_rate: Estimate::exact(odds.draw),
            timeout_rate: Estimate::exact(odds.timeout),
            rounds: Spread::exact(odds.rounds.mean, odds.rounds.variance, Histogram::of(&odds.rounds)),
            units: units.collect(),
        }
    }

    /// The interval of a team's win rate, `z` standard deviations wide on each side.
    pub(crate) fn win_rate_at(&self, z: f64, team: usize) -> [f64; 2] {
        let team = &self.teams[team];
        team.wins.zip(self.trials).map_or(team.interval, |(wins, trials)| wilson_at(z, wins, trials))
    }
}

impl Workers<'_> {
    /// From the first so many `trials` or, with none, exactly.
    pub(super) fn measure(&self, variant: &Variant, trials: Option<u64>) -> Result<Measure> {
        match trials {
            Some(trials) => {
                let (tally, batches) = self.play_in_batches(variant, trials)?;
                Ok(Measure::sampled(&variant.scenario, &tally, &batches))
            }
            None => self.odds(variant).map(Measure::exact),
        }
    }
}
