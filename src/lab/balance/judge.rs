//! How good a set of values is: first how far it misses the targets, and then how much it changes.

use super::surface::{Figure, Point};
use crate::scenario::{Gauge, Joint};

/// What a miss of one tolerance costs in the end, where moving a value across its whole range costs 1.
pub(super) const COST_OF_MISS: f64 = 100.0;
/// Any miss counts for this much more, so that no target is left missed by a hair.
const LEAST_MISS: f64 = 0.05;
/// What rounding can make of a figure that is on the edge of its band.
const ROUNDING: f64 = 1e-9;

/// How a band is narrowed so that fresh trials will still find a figure in it, and widened for a rough reading.
#[derive(Clone, Copy)]
pub(super) struct Caution {
    /// In standard errors of the finest level.
    errors: f64,
    /// The least and the most that that may come to, as shares of the tolerance.
    shares: [f64; 2],
    /// In the standard errors that a reading has beyond those that are `trusted`.
    leeway: f64,
    /// A reading with up to this many times the error of the finest is taken at its word.
    trusted: f64,
}

impl Caution {
    /// What a figure must be within.
    pub const PASS: Self = Self { errors: 2.0, shares: [0.0, 0.5], leeway: 2.0, trusted: 1.0 };
    /// Its finest readings cost so much that most of the work is better done a level above.
    pub const PASS_OF_A_ROUND_ROBIN: Self = Self { trusted: 2.0, ..Self::PASS };

    /// What a step aims for, so as to pass even if it lands a little off.
    pub fn aiming(self) -> Self {
        Self { errors: self.errors + 1.0, shares: [0.05, self.shares[1] + 0.25], ..self }
    }

    /// After fresh trials have found a figure outside.
    pub fn warier(self) -> Self {
        Self { errors: 2.6, shares: [0.0, 0.6], ..self }
    }

    pub fn with_leeway(self, leeway: f64) -> Self {
        Self { leeway, ..self }
    }

    /// For dropping only those that could not pass.
    pub fn lenient(self) -> Self {
        Self { leeway: 4.0, trusted: 1.0, ..self }
    }

    pub fn band(self, gauge: &Gauge, figure: Figure) -> [f64; 2] {
        let [least, most] = self.shares.map(|share| share * gauge.tolerance());
        let margin = (self.errors * figure.finest_error).clamp(least, most);
        let margin = margin - self.leeway * (figure.error - self.trusted * figure.finest_error).max(0.0);
        // No rate can stray past 0 or 1.
        let [low, high] = gauge.band;
        [if low > 0.0 { low + margin } else { low }, if high < 1.0 || !gauge.is_rate() { high - margin } else { high }]
    }
}

/// How far a value is outside a band.
pub(super) fn outside([low, high]: [f64; 2], value: f64) -> f64 {
    Some((low - value).max(value - high)).filter(|distance| *distance > ROUNDING).unwrap_or(0.0)
}

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub joint: &'a Joint<'a>,
    pub caution: Caution,
    /// Whether change counts at all. From a new start, it would only lead back to where the search was stuck.
    pub minds_change: bool,
    /// What a miss of one tolerance costs.
    pub price: f64,
}

impl Judge<'_> {
    /// The sum of each value's move, as a share of its range.
    pub fn change(self, values: &[f64]) -> f64 {
        let moves =
            self.joint.knobs.iter().zip(values).map(|(knob, value)| knob.share_of((value - knob.start()).abs()));
        if self.minds_change { moves.sum() } else { 0.0 }
    }

    /// Of each gauge, in tolerances.
    pub fn misses(self, point: &Point) -> impl Iterator<Item = f64> {
        let miss = move |(gauge, &figure): (&Gauge, &Figure)| {
            outside(self.caution.band(gauge, figure), figure.value) / gauge.tolerance()
        };
        self.joint.gauges.iter().zip(&point.figures).map(miss)
    }

    /// The worst miss counts twice, so that targets that pull against each other meet in the middle.
    pub fn miss(self, point: &Point) -> f64 {
        let missed = self.misses(point).filter(|miss| *miss > 0.0);
        missed.map(|miss| miss + LEAST_MISS).sum::<f64>() + self.misses(point).fold(0.0, f64::max)
    }

    /// The standard error of that.
    pub fn noise(self, point: &Point) -> f64 {
        let each = self.joint.gauges.iter().zip(&point.figures).zip(self.misses(point));
        let errors = each.filter(|(_, miss)| *miss > 0.0).map(|((gauge, figure), _)| figure.error / gauge.tolerance());
        errors.map(|error| error * error).sum::<f64>().sqrt()
    }

    pub fn cost(self, point: &Point) -> f64 {
        self.price * self.miss(point) + self.change(&point.values)
    }

    /// Whether some values, which `miss` by so much, do so clearly less than those held, or no more and with less change.
    pub fn prefers(self, miss: f64, values: &[f64], held: &Point) -> bool {
        // Every value of a round robin matters, and a change to one leaves most of its battles as they were.
        let (gain, noise) = (self.miss(held) - miss, if self.joint.is_round_robin { 0.0 } else { self.noise(held) });
        let is_less_change = self.change(values) < self.change(&held.values) - ROUNDING;
        gain > 3.0 * noise + ROUNDING || (miss == 0.0 && gain > 0.0) || (is_less_change && gain >= -noise / 2.0)
    }
}
