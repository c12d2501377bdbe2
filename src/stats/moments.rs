//! Intervals of means and variances, which allow for few samples, skew, and samples that hang together.

use std::ops::{AddAssign, Sub};

use ethnum::U256;

use super::ONE;

/// A sample shows less skew than there is, above all when it has missed the tail.
const SKEW_ALLOWANCE: f64 = 2.0;
/// The third, fourth and sixth moments of the normal distribution, in standard deviations.
const NORMAL_SHAPE: [f64; 3] = [0.0, 3.0, 15.0];

/// The exact sums of some samples.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub(super) count: u64,
    pub(super) sum: u128,
    pub(super) squares: U256,
}

impl AddAssign for Sums {
    fn add_assign(&mut self, more: Self) {
        *self = Self { count: self.count + more.count, sum: self.sum + more.sum, squares: self.squares + more.squares };
    }
}

impl Sub for Sums {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self { count: self.count - part.count, sum: self.sum - part.sum, squares: self.squares - part.squares }
    }
}

impl Sums {
    #[inline]
    pub fn record_many(&mut self, sample: u64, times: u64) {
        if times > 0 {
            let sum = u128::from(sample) * u128::from(times);
            *self += Self { count: times, sum, squares: U256::from(sum) * U256::from(sample) };
        }
    }

    pub fn total(&self) -> f64 {
        self.sum as f64 / ONE as f64
    }

    pub(super) fn mean(&self) -> f64 {
        self.sum as f64 / (self.count as f64 * ONE as f64)
    }

    /// The sample variance. The subtraction is exact, so equal samples give exactly 0.
    pub(super) fn variance(&self) -> f64 {
        if self.count < 2 {
            return 0.0;
        }
        let spread = U256::from(self.count) * self.squares - U256::from(self.sum) * U256::from(self.sum);
        spread.as_f64() / (self.count as f64 * (self.count - 1) as f64 * (ONE * ONE) as f64)
    }
}

/// The quantile of Student's t that matches a normal one, by Wallace's formula.
pub(crate) fn student(z: f64, samples: u64) -> f64 {
    let freedom = (samples.max(2) - 1) as f64;
    let z = z * (8.0 * freedom + 3.0) / (8.0 * freedom + 1.0);
    (freedom * libm::expm1(z * z / freedom)).sqrt()
}

/// The interval of an estimate, from the second and third moments of its error.
///
/// Toward a long tail the error grows with the truth, so on that side the interval reaches as far
/// as would hold the estimate with the error that it would have there, as Wilson's does for a rate.
fn leaning(z: f64, estimate: f64, [second, third]: [f64; 2], samples: u64) -> [f64; 2] {
    if second <= 0.0 {
        return [estimate; 2];
    }
    let t = student(z, samples);
    let (reach, lean) = (t * second.sqrt(), SKEW_ALLOWANCE * t * t * third / second / 2.0);
    let further = lean.abs() + lean.hypot(reach);
    if lean > 0.0 { [estimate - reach, estimate + further] } else { [estimate - further, estimate + reach] }
}

/// Of independent samples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    count: u64,
    mean: f64,
    variance: f64,
    /// The third, fourth and sixth moments about the mean, in standard deviations.
    shape: [f64; 3],
}

impl Moments {
    /// `bins` are values near the samples, each with its count.
    pub(super) fn shaped_like(sums: Sums, bins: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let about = |centre: f64, power: usize| {
            // `powi` may round otherwise on another platform.
            let part = |(value, count): (f64, f64)| std::iter::repeat_n(value - centre, power).product::<f64>() * count;
            bins.clone().map(part).sum::<f64>() / sums.count as f64
        };
        let (centre, variance) = (about(0.0, 1), sums.variance());
        let [second, third, fourth, sixth] = [2, 3, 4, 6].map(|power| about(centre, power));
        // Bins that are wide beside the spread show nothing of its shape.
        let is_fine = second > 0.0 && (0.5..=2.0).contains(&(second / variance));
        let shape = [third / (second * second.sqrt()), fourth / (second * second), sixth / (second * second * second)];
        Self { count: sums.count, mean: sums.mean(), variance, shape: if is_fine { shape } else { NORMAL_SHAPE } }
    }

    /// From the sums of the first three powers of whole numbers. It has no interval of its variance.
    pub fn of_powers(count: u64, powers: [i128; 3]) -> Self {
        let (n, [sum, squares, cubes]) = (ethnum::I256::from(count), powers.map(ethnum::I256::from));
        let second = (n * squares - sum * sum).as_f64();
        let third = (n * n * cubes - 3 * n * sum * squares + 2 * sum * sum * sum).as_f64();
        let skew = if second > 0.0 { third / (second * second.sqrt()) } else { 0.0 };
        let variance = second / (count as f64 * (count.max(2) - 1) as f64);
        Self { count, mean: sum.as_f64() / count as f64, variance, shape: [skew, NORMAL_SHAPE[1], NORMAL_SHAPE[2]] }
    }

    pub fn mean(&self) -> f64 {
        self.mean
    }

    pub fn variance(&self) -> f64 {
        self.variance
    }

    /// As sure as `z` standard deviations on each side are.
    pub fn mean_interval(&self, z: f64) -> [f64; 2] {
        let second = self.variance / self.count as f64;
        leaning(z, self.mean, [second, self.shape[0] * second * (second / self.count as f64).sqrt()], self.count)
    }

    pub fn variance_interval(&self, z: f64) -> [f64; 2] {
        let (n, [_, fourth, sixth]) = (self.count as f64, self.shape);
        // The second term is all that there is when two values are equally likely.
        let second = ((fourth - 1.0).max(0.0) + 2.0 / (n - 1.0).max(1.0)) / n;
        let third = (sixth - 3.0 * fourth + 2.0) / (n * n);
        leaning(z, 1.0, [second, third], self.count).map(|share| share.max(0.0) * self.variance)
    }
}

/// The intervals of the mean and of the variance of samples that may hang together within each of
/// some batches, but not between them. `None` if too few batches have any.
pub(crate) fn between_batches(z: f64, batches: &[Sums]) -> Option<[[f64; 2]; 2]> {
    let (mut all, used) = (Sums::default(), || batches.iter().filter(|batch| batch.count > 0));
    used().for_each(|batch| all += *batch);
    let (mean, variance, total, count) = (all.mean(), all.variance(), all.count as f64, used().count());
    let interval = |estimate: f64, excess: &dyn Fn(&Sums, f64) -> f64| {
        let errors = || used().map(|batch| excess(batch, batch.count as f64) / total);
        let second = errors().map(|error| error * error).sum::<f64>() * count as f64 / (count - 1) as f64;
        leaning(z, estimate, [second, errors().map(|error| error * error * error).sum()], count as u64)
    };
    let squares =
        |batch: &Sums, n: f64| (n - 1.0) * batch.variance() + n * (batch.mean() - mean) * (batch.mean() - mean);
    (count > 2 && variance > 0.0).then(|| {
        let of_mean = interval(mean, &|batch, n| n * (batch.mean() - mean));
        [of_mean, interval(variance, &|batch, n| squares(batch, n) - n * variance * (total - 1.0) / total)]
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Z95;

    #[test]
    fn students_quantiles_are_those_of_the_table() {
        for (samples, t) in [(5, 2.776), (11, 2.228), (32, 2.040), (1_000_000, 1.960)] {
            assert!((student(Z95, samples) / t - 1.0).abs() < 0.005, "{samples}");
        }
    }

    #[test]
    fn an_even_spread_has_the_textbook_interval_and_a_tail_stretches_one_end() {
        // 1 to 5: a mean of 3, with a standard error of √0.5.
        let [low, high] = Moments::of_powers(5, [15, 55, 225]).mean_interval(Z95);
        assert!((low - 1.037).abs() < 0.01 && (high - 4.963).abs() < 0.01, "{low} to {high}");
        // Four 1s among a hundred.
        let [low, high] = Moments::of_powers(100, [4; 3]).mean_interval(Z95);
        assert!(high - 0.04 > 2.0 * (0.04 - low), "{low} to {high}");
        assert_eq!(Moments::of_powers(3, [6, 12, 24]).mean_interval(Z95), [2.0; 2]);
    }
}
