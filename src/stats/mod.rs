//! Statistics kept in integers, so that tallies merge to the same bytes in any order.

mod intervals;
mod moments;

use ethnum::U256;
pub(crate) use intervals::*;
pub(crate) use moments::{Moments, Sums, between_batches, student};
use serde::{Deserialize, Serialize};

/// Samples are whole numbers of millionths.
pub(crate) const ONE: u64 = 1_000_000;
/// A larger sample counts as this one.
pub(crate) const MAX_SAMPLE: u64 = 1_000_000_000_000 * ONE;

/// Bins grow with the value, 128 to each doubling. Adding this first keeps them few near zero.
const BIN_ORIGIN: u64 = 1 << 16;
const BIN_SHIFT: u32 = 52 - 7;
const HISTOGRAM_BARS: u64 = 18;

/// A non-negative number as a sample.
#[inline(always)]
pub(crate) fn sample(value: f64) -> u64 {
    nearest_whole(value * ONE as f64, MAX_SAMPLE)
}

/// For 2 to the power of the reach on either side of this origin, floats are exactly the integers.
pub(crate) const WHOLE_ORIGIN: f64 = (3u64 << WHOLE_REACH) as f64;
pub(crate) const WHOLE_REACH: u64 = 51;

/// Rounds a number above -0.5 to the nearest integer, a half to the even one, and at most to
/// `limit`, which must be over 2^52. Faster than a cast.
#[inline(always)]
pub(crate) fn nearest_whole(value: f64, limit: u64) -> u64 {
    #[cold]
    fn far_out(value: f64, limit: u64) -> u64 {
        (value.round_ties_even() as u64).min(limit)
    }
    let whole = (value + WHOLE_ORIGIN).to_bits().wrapping_sub(WHOLE_ORIGIN.to_bits());
    if whole >> WHOLE_REACH == 0 { whole } else { far_out(value, limit) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 3]", into = "[u64; 3]")]
struct Bin {
    count: u64,
    /// Stands for the whole bin, so that a percentile is always a value that occurred.
    largest: u64,
    /// Further samples equal to `largest`, not yet in any count or sum. Most games deal few
    /// distinct amounts, so most samples need only this.
    repeats: u64,
}

impl From<[u64; 3]> for Bin {
    fn from([count, largest, repeats]: [u64; 3]) -> Self {
        Self { count, largest, repeats }
    }
}

impl From<Bin> for [u64; 3] {
    fn from(Bin { count, largest, repeats }: Bin) -> Self {
        [count, largest, repeats]
    }
}

/// The running tally of one quantity. Its size depends on the range of the samples, not on their number.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Samples {
    sum: u128,
    squares: u128,
    square_carries: u64,
    smallest: u64,
    /// From the lowest bin that has been used, which is `first_bin`, to the highest.
    bins: Vec<Bin>,
    first_bin: usize,
}

impl Default for Samples {
    fn default() -> Self {
        Self { sum: 0, squares: 0, square_carries: 0, smallest: u64::MAX, bins: Vec::new(), first_bin: 0 }
    }
}

#[inline]
fn bin_of(sample: u64) -> usize {
    let bits = |value: u64| (value as i64 as f64).to_bits() >> BIN_SHIFT;
    (bits(sample + BIN_ORIGIN) - bits(BIN_ORIGIN)) as usize
}

impl Samples {
    /// Adds a sample of at most [`MAX_SAMPLE`].
    #[inline(always)]
    pub fn record(&mut self, sample: u64) {
        match self.bins.get_mut(bin_of(sample).wrapping_sub(self.first_bin)) {
            Some(bin) if bin.largest == sample => bin.repeats += 1,
            _ => self.record_other(sample),
        }
    }

    #[inline(never)]
    fn record_other(&mut self, sample: u64) {
        let index = bin_of(sample);
        if self.bins.get(index.wrapping_sub(self.first_bin)).is_none_or(|bin| bin.largest < sample) {
            self.raise(index, sample);
        }
        self.sum += u128::from(sample);
        self.add_squares(u128::from(sample) * u128::from(sample));
        self.smallest = self.smallest.min(sample);
        self.bins[index - self.first_bin].count += 1;
    }

    #[cold]
    fn raise(&mut self, index: usize, largest: u64) {
        let old = *self.grow(index);
        self.add_repeats(old);
        self.bins[index - self.first_bin] = Bin { count: old.count + old.repeats, largest, repeats: 0 };
    }

    /// Adds a bin's repeats to the sums.
    fn add_repeats(&mut self, Bin { largest, repeats, .. }: Bin) {
        if repeats > 0 {
            let sum = u128::from(largest) * u128::from(repeats);
            let (carries, squares) = (U256::from(sum) * U256::from(largest)).into_words();
            self.sum += sum;
            self.add_squares(squares);
            self.square_carries += carries as u64;
            self.smallest = self.smallest.min(largest);
        }
    }

    /// Adds a sample many times over.
    pub fn record_many(&mut self, sample: u64, times: u64) {
        self.take_in(bin_of(sample), Bin { count: 0, largest: sample, repeats: times });
    }

    /// Adds the samples of another tally's bin, of which only the repeats are not in the sums.
    fn take_in(&mut self, index: usize, theirs: Bin) {
        if theirs.count + theirs.repeats > 0 {
            let largest = self.grow(index).largest.max(theirs.largest);
            self.raise(index, largest);
            self.add_repeats(theirs);
            self.bins[index - self.first_bin].count += theirs.count + theirs.repeats;
        }
    }

    /// The tally of `ones` samples of 1 among `total`, the rest being 0.
    pub fn of_ones(ones: u64, total: u64) -> Self {
        let mut samples = Self::default();
        samples.record_many(0, total - ones);
        samples.record_many(ONE, ones);
        samples
    }

    #[inline]
    fn add_squares(&mut self, squares: u128) {
        let (total, carried) = self.squares.overflowing_add(squares);
        self.squares = total;
        self.square_carries += u64::from(carried);
    }

    #[cold]
    fn grow(&mut self, index: usize) -> &mut Bin {
        if self.bins.is_empty() {
            self.first_bin = index;
        } else if index < self.first_bin {
            self.bins.splice(..0, std::iter::repeat_n(Bin::default(), self.first_bin - index));
            self.first_bin = index;
        }
        self.bins.resize(self.bins.len().max(index + 1 - self.first_bin), Bin::default());
        &mut self.bins[index - self.first_bin]
    }

    pub fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        self.add_squares(other.squares);
        self.square_carries += other.square_carries;
        self.smallest = self.smallest.min(other.smallest);
        other.bins.iter().enumerate().for_each(|(index, &theirs)| self.take_in(other.first_bin + index, theirs));
    }

    pub fn count(&self) -> u64 {
        self.bins.iter().map(|bin| bin.count + bin.repeats).sum()
    }

    /// The figures that describe the samples, or `None` if there are none.
    pub fn summary(&self) -> Option<Distribution> {
        // Merging takes in the repeats.
        let mut settled = Self::default();
        settled.merge(self);
        settled.describe()
    }

    /// The count, the sum and the squares of all that has been recorded.
    pub fn sums(&self) -> Sums {
        let squares = U256::from_words(self.square_carries.into(), self.squares);
        let mut sums = Sums { count: self.bins.iter().map(|bin| bin.count).sum(), sum: self.sum, squares };
        self.bins.iter().for_each(|bin| sums.record_many(bin.largest, bin.repeats));
        sums
    }

    /// The mean and the variance are exact, and the shape is the bins'.
    pub fn moments(&self) -> Moments {
        let bins = self.bins.iter().map(|bin| (value(bin.largest), (bin.count + bin.repeats) as f64));
        Moments::shaped_like(self.sums(), bins)
    }

    fn describe(&self) -> Option<Distribution> {
        let bins: Vec<Bin> = self.bins.iter().copied().filter(|bin| bin.count > 0).collect();
        let largest = bins.last()?.largest;
        let (count, sums) = (self.count(), self.sums());
        let percentile = |percent: u128| {
            let rank = (u128::from(count) * percent).div_ceil(100);
            let mut seen = 0;
            let reached = bins.iter().find(|bin| {
                seen += u128::from(bin.count);
                seen >= rank
            });
            value(reached.map_or(largest, |bin| bin.largest))
        };
        let [p5, p25, p50, p75, p95, p99] = [5, 25, 50, 75, 95, 99].map(percentile);
        Some(Distribution {
            count,
            mean: sums.mean(),
            variance: sums.variance(),
            min: value(self.smallest),
            max: value(largest),
            percentiles: Percentiles { p5, p25, p50, p75, p95, p99 },
            histogram: histogram(&bins, self.smallest, largest),
        })
    }
}

fn value(sample: u64) -> f64 {
    sample as f64 / ONE as f64
}

/// Regroups the fine bins into a few bars of one round width.
fn histogram(bins: &[Bin], smallest: u64, largest: u64) -> Vec<Bar> {
    // Bars narrower than the step between the values would show gaps that mean nothing.
    let values = || bins.iter().map(|bin| bin.largest).chain([smallest]);
    let steps = [ONE, ONE / 2, ONE / 10, ONE / 100];
    let step = steps.into_iter().find(|step| values().all(|value| value % step == 0)).unwrap_or(1);
    let round_widths = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let fits = |width: &u64| width.is_multiple_of(step) && largest / width - smallest / width < HISTOGRAM_BARS;
    let width = round_widths.into_iter().find(fits).unwrap_or(MAX_SAMPLE);
    let first = smallest / width;
    let bar = |index: u64| Bar { low: value(index * width), high: value((index + 1) * width), count: 0 };
    let mut bars: Vec<Bar> = (first..=largest / width).map(bar).collect();
    for bin in bins {
        bars[(bin.largest / width - first) as usize].count += bin.count;
    }
    bars
}

/// How one quantity varied over a simulation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The number of samples.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// Their sample variance.
    pub variance: f64,
    /// The smallest sample.
    pub min: f64,
    /// The largest sample.
    pub max: f64,
    /// Nearest-rank percentiles.
    pub percentiles: Percentiles,
    /// Bars of equal width, from the smallest sample to the largest.
    pub histogram: Vec<Bar>,
}

/// Values that a given share of the samples do not exceed, to within 0.8%.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Percentiles {
    /// The 5th percentile.
    pub p5: f64,
    /// The lower quartile.
    pub p25: f64,
    /// The median.
    pub p50: f64,
    /// The upper quartile.
    pub p75: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bar {
    /// Where the bar starts, included.
    pub low: f64,
    /// Where it ends, not included.
    pub high: f64,
    /// The samples in it.
    pub count: u64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    fn tally(values: impl IntoIterator<Item = f64>) -> Samples {
        let mut samples = Samples::default();
        values.into_iter().for_each(|value| samples.record(sample(value)));
        samples
    }

    #[test]
    fn a_small_set_by_hand() {
        let summary = tally([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]).summary().unwrap();
        assert_eq!((summary.count, summary.mean, summary.variance), (8, 5.0, 32.0 / 7.0));
        assert_eq!((summary.min, summary.max), (2.0, 9.0));
        let Percentiles { p5, p25, p50, p75, p95, .. } = summary.percentiles;
        assert_eq!([p5, p25, p50, p75, p95], [2.0, 4.0, 4.0, 5.0, 9.0]);
        let bars: Vec<u64> = summary.histogram.iter().map(|bar| bar.count).collect();
        assert_eq!(bars, [1, 0, 3, 2, 0, 1, 0, 1]);
    }

    #[test]
    fn equal_samples_have_no_variance_however_large() {
        for value in [0.0, 0.1, 4.5, 1e12, f64::MAX] {
            assert_eq!(tally([value; 1000]).summary().unwrap().variance, 0.0);
        }
    }

    #[test]
    fn merging_in_any_order_gives_the_same_tally() {
        let mut dice = Dice::new(3, 1);
        let values: Vec<f64> = (0..3000)
            .map(|n| if n % 2 == 0 { dice.uniform(0.0, 1e6).powi(2) } else { 1e11 + dice.roll(3) as f64 })
            .collect();
        let mut merged = Samples::default();
        values.chunks(700).rev().for_each(|part| merged.merge(&tally(part.iter().copied())));
        assert_eq!(merged.summary(), tally(values).summary());
    }

    #[test]
    fn percentiles_are_within_the_stated_error() {
        let summary = tally((1..=100_000).map(|n| f64::from(n) / 100.0)).summary().unwrap();
        let Percentiles { p5, p50, p99, .. } = summary.percentiles;
        for (found, exact) in [(p5, 50.0), (p50, 500.0), (p99, 990.0)] {
            assert!((exact..=exact * 1.008).contains(&found), "{found} for {exact}");
        }
    }

    #[test]
    fn counted_ones_equal_recorded_ones() {
        assert_eq!(Samples::of_ones(2, 3).summary(), tally([1.0, 0.0, 1.0]).summary());
        assert_eq!(Samples::of_ones(0, 2).summary(), tally([0.0, 0.0]).summary());
    }

    #[test]
    fn rounding_agrees_with_the_standard_library() {
        for value in [0.0, -1e-6, 0.5, 1.5, 2.499, -7.6, 2e15 + 0.75, 3e15, 1e18, -1e18, 1e300, f64::INFINITY, f64::NAN]
        {
            assert_eq!(nearest_whole(value, MAX_SAMPLE), (value.round_ties_even() as u64).min(MAX_SAMPLE), "{value}");
        }
    }
}
