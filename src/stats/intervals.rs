//! Intervals of rates, and how wide one must be to hold among many.

/// The standard normal quantile for a two-sided 95% interval.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// The 95% Wilson interval for a proportion.
pub(crate) fn wilson(successes: u64, trials: u64) -> [f64; 2] {
    wilson_at(Z95, successes, trials)
}

/// The same, `z` standard deviations wide on each side.
pub(crate) fn wilson_at(z: f64, successes: u64, trials: u64) -> [f64; 2] {
    if trials == 0 {
        return [0.0, 1.0];
    }
    let n = trials as f64;
    let rate = successes as f64 / n;
    let widening = z * z / n;
    let centre = (rate + widening / 2.0) / (1.0 + widening);
    let half = z * (rate * (1.0 - rate) / n + widening / (4.0 * n)).sqrt() / (1.0 + widening);
    let low = if successes == 0 { 0.0 } else { centre - half };
    let high = if successes == trials { 1.0 } else { centre + half };
    [low, high]
}

/// The furthest that the Wilson interval reaches from the rate.
pub(crate) fn margin(successes: u64, trials: u64) -> f64 {
    let ([low, high], rate) = (wilson(successes, trials), successes as f64 / trials as f64);
    (rate - low).max(high - rate)
}

/// How many standard deviations a difference must be, for none of so many `comparisons` to show
/// one by chance more than once in a hundred studies. From the normal tail's bound, e^(-z²/2) / 2.
pub(crate) fn z_among(comparisons: usize) -> f64 {
    (2.0 * libm::log(100.0 * comparisons.max(1) as f64)).sqrt()
}

/// The interval of a mean, `z` standard errors wide on each side.
pub(crate) fn around(z: f64, mean: f64, variance: f64, samples: u64) -> [f64; 2] {
    let reach = z * (variance / samples.max(1) as f64).sqrt();
    [mean - reach, mean + reach]
}

/// The mean of independent rates, each with its interval, and its own interval by MOVER.
pub(crate) fn mean_of_rates(rates: impl Iterator<Item = (f64, [f64; 2])>) -> (f64, [f64; 2]) {
    let (mut count, mut sum, mut down, mut up) = (0.0, 0.0, 0.0, 0.0);
    for (rate, [low, high]) in rates {
        (count, sum, down, up) = (count + 1.0, sum + rate, down + (rate - low).powi(2), up + (high - rate).powi(2));
    }
    (sum / count, [((sum - down.sqrt()) / count).max(0.0), ((sum + up.sqrt()) / count).min(1.0)])
}

/// The 95% interval of the change in a rate between paired trials, by Bonett and Price.
pub(crate) fn paired_interval(gained: u64, lost: u64, pairs: u64) -> [f64; 2] {
    let (gained, lost, pairs) = (gained as f64 + 1.0, lost as f64 + 1.0, pairs as f64 + 2.0);
    let reach = Z95 * (gained + lost - (gained - lost).powi(2) / pairs).sqrt();
    [((gained - lost - reach) / pairs).max(-1.0), ((gained - lost + reach) / pairs).min(1.0)]
}

/// How many standard deviations wide each interval of a ranking must be, for that of whichever of
/// so many `entrants` comes first, or last, to hold 95 times in 100 even if they are all equal.
pub(crate) fn z_for_ranking(entrants: usize) -> f64 {
    let (tail, mut ends) = (0.05 / entrants.max(2) as f64, [Z95, 10.0]);
    for _ in 0..60 {
        let middle = ends[0].midpoint(ends[1]);
        ends[usize::from(libm::erfc(middle / std::f64::consts::SQRT_2) / 2.0 <= tail)] = middle;
    }
    ends[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn a_ranking_is_widened_as_the_normal_table_says() {
        for (entrants, z) in [(2, 1.960), (5, 2.326), (50, 3.090)] {
            assert!((z_for_ranking(entrants) - z).abs() < 1e-3, "{entrants}");
        }
    }

    /// How many of a thousand intervals hold the truth. 950 are expected, give or take 7.
    fn coverage(truth: f64, interval: impl Fn(&mut Dice) -> [f64; 2]) -> usize {
        (0..1000)
            .map(|trial| interval(&mut Dice::new(11, trial)))
            .filter(|[low, high]| (*low..=*high).contains(&truth))
            .count()
    }

    #[test]
    fn a_mean_of_rates_and_a_paired_change_are_covered_95_times_in_100() {
        let rate = |dice: &mut Dice, p: f64| {
            let wins = (0..200).filter(|_| dice.chance(p)).count() as u64;
            (wins as f64 / 200.0, wilson(wins, 200))
        };
        let mean = coverage(0.5, |dice| mean_of_rates([0.1, 0.6, 0.8].into_iter().map(|p| rate(dice, p))).1);
        let paired = coverage(0.06, |dice| {
            let draws: Vec<f64> = (0..400).map(|_| dice.uniform(0.0, 1.0)).collect();
            let [gained, lost] =
                [0.0..0.1, 0.1..0.14].map(|part| draws.iter().filter(|draw| part.contains(*draw)).count() as u64);
            paired_interval(gained, lost, 400)
        });
        assert!((930..=970).contains(&mean) && (930..=970).contains(&paired), "{mean} and {paired}");
    }

    #[test]
    fn wilson_interval_by_hand() {
        let [low, high] = wilson(50, 100);
        assert!((low - 0.403_831_5).abs() < 1e-6 && (high - 0.596_168_5).abs() < 1e-6);
        let [low, high] = wilson(10, 10);
        assert!((low - 0.722_467_2).abs() < 1e-6 && high == 1.0);
    }
}
