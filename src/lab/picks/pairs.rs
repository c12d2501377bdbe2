//! What two members gain from each other: the mean win rate with both, less that with each alone, plus that with
//! neither. It is 0 if each adds the same whoever else is picked.

use std::collections::BTreeMap;

use super::subsets::{Subsets, in_order};
use crate::diagnostic::Result;
use crate::dice::Dice;
use crate::lab::race::{Race, Runner, shuffle};
use crate::stats::{Z95, around, student, z_among};

/// After a search, so many pairs are measured, each in so many line-ups.
const PROBED_PAIRS: usize = 10;
const COMPANIES: usize = 32;

pub(super) struct Gain {
    pub pair: [usize; 2],
    /// The mean win rate with both, and with just one.
    pub rates: [f64; 2],
    pub value: f64,
    pub interval: [f64; 2],
    /// Whether it is beyond the noise of all the pairs that were measured.
    pub is_clear: bool,
}

impl Gain {
    /// The `means` are with both, with each alone and with neither. `widened` turns a normal quantile into that of the
    /// gain's error.
    fn new(pair: [usize; 2], means: [f64; 4], variance: f64, pairs: usize, widened: impl Fn(f64) -> f64) -> Self {
        let (value, rates) = (contrast(means), [means[0], means[1].midpoint(means[2])]);
        let is_clear = value.abs() > widened(z_among(pairs)) * variance.sqrt();
        Self { pair, rates, value, interval: around(widened(Z95), value, variance, 1), is_clear }
    }
}

fn contrast([both, first, second, neither]: [f64; 4]) -> f64 {
    both - first - second + neither
}

fn pairs_in(entry: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    entry.iter().enumerate().flat_map(|(slot, &first)| entry[slot + 1..].iter().map(move |&second| [first, second]))
}

impl Subsets {
    /// With fewer picked or left out, no pair can be both together and absent.
    pub fn have_pairs(self) -> bool {
        self.picked >= 2 && self.pool - self.picked >= 2
    }
}

/// From runners that are all the candidates, after their first trials, which no result has chosen.
pub(super) fn among_all(runners: &[Runner], subsets: Subsets) -> Vec<Gain> {
    // Each is a count, a sum of win rates and a sum of their variances.
    let (mut all, mut with, mut with_both) = ([0.0; 3], vec![[0.0; 3]; subsets.pool], BTreeMap::new());
    for runner in runners {
        let own = [1.0, runner.rate(), runner.variance()];
        let add = |sums: &mut [f64; 3]| sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        add(&mut all);
        runner.entry.iter().for_each(|&member| add(&mut with[member]));
        pairs_in(&runner.entry).for_each(|pair| add(with_both.entry(pair).or_default()));
    }
    let gain = |(&pair @ [a, b], &both): (&[usize; 2], &[f64; 3])| {
        let only = |member: usize| [0, 1, 2].map(|part| with[member][part] - both[part]);
        let neither = [0, 1, 2].map(|part| all[part] - with[a][part] - with[b][part] + both[part]);
        let groups = [both, only(a), only(b), neither];
        let variance = groups.iter().map(|[count, _, variances]| variances / (count * count)).sum();
        Gain::new(pair, groups.map(|[count, rates, _]| rates / count), variance, with_both.len(), |z| z)
    };
    with_both.iter().map(gain).collect()
}

/// A search meets few line-ups with any one pair, and those by choice. So the pairs that are most often among the
/// `good` are played afresh: in random company, and with a stand-in for one, for the other and for both.
pub(super) fn by_trial(race: &mut Race<'_>, good: usize, subsets: Subsets, seed: u64) -> Result<Vec<Gain>> {
    let mut counts = indexmap::IndexMap::<[usize; 2], usize>::new();
    race.runners[..good]
        .iter()
        .flat_map(|runner| pairs_in(&runner.entry))
        .for_each(|it| *counts.entry(it).or_default() += 1);
    counts.sort_by(|_, a, _, b| b.cmp(a));
    counts.truncate(PROBED_PAIRS);
    let (mut dice, mut heats) = (Dice::new(seed, 1), Vec::new());
    for &[a, b] in counts.keys().flat_map(|pair| [pair; COMPANIES]) {
        let mut others: Vec<usize> = (0..subsets.pool).filter(|place| ![a, b].contains(place)).collect();
        shuffle(&mut others, &mut dice);
        let ([x, y], company) = ([others[0], others[1]], &others[2..subsets.picked]);
        for two in [[a, b], [a, y], [x, b], [x, y]] {
            let runner = race.newcomer(in_order(company.iter().copied().chain(two)), race.runners.len() + heats.len());
            heats.push((runner, 0..race.trials[0].min(race.trials[1]).div_ceil(2)));
        }
    }
    let played = race.play(&heats)?;
    let gain = |(&pair, played): (&[usize; 2], &[Runner])| {
        let (fours, count) = (played.chunks(4).map(|four| [0, 1, 2, 3].map(|at| four[at].rate())), COMPANIES as f64);
        let means = [0, 1, 2, 3].map(|at| fours.clone().map(|four| four[at]).sum::<f64>() / count);
        let spread =
            fours.map(|four| contrast(four) - contrast(means)).map(|off| off * off).sum::<f64>() / (count - 1.0);
        let of_dice = played.iter().map(Runner::variance).sum::<f64>() / count;
        Gain::new(pair, means, spread.max(of_dice) / count, counts.len(), |z| student(z, COMPANIES as u64))
    };
    Ok(counts.keys().zip(played.chunks_exact(4 * COMPANIES)).map(gain).collect())
}
