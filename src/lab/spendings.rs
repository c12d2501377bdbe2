//! The ways to spend a budget of points: each stat gets a whole number of steps, within its limits.

use super::race::{Entry, Space};
use crate::battle::UnitStat;
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::scenario::Interval;
use crate::text::count;

const SLACK: f64 = 1e-9;
const MOST_STEPS: u32 = 1_000_000_000;
/// A search moves 1 step from one stat to another, or this many times as many, and so on.
const STRIDE: usize = 4;

pub(super) struct Spendings {
    scale: Interval,
    steps: usize,
    /// The fewest and the most steps of each stat.
    limits: Vec<[usize; 2]>,
}

impl Spendings {
    pub fn new(stats: &[&UnitStat], budget: f64, step: f64) -> Result<Self> {
        let steps = (budget / step).round();
        if steps > MOST_STEPS.into() {
            let error = Error::new(format!("a budget may have at most {} steps", count(MOST_STEPS.into())));
            return Err(error.help("take a larger `--step`"));
        }
        let limits = |stat: &&UnitStat| {
            let least = (stat.limits[0].max(0.0) / step).ceil().max(f64::from(stat.limits[0] > 0.0));
            [least, (stat.limits[1] / step + SLACK).floor().min(steps)]
        };
        let limits: Vec<[f64; 2]> = stats.iter().map(limits).collect();
        let [least, most] = [0, 1].map(|end| limits.iter().map(|own| own[end]).sum::<f64>());
        let fits = (least..=most).contains(&steps) && limits.iter().all(|[least, most]| least <= most);
        if !fits || (budget / step - steps).abs() >= SLACK {
            let names: Vec<&str> = stats.iter().map(|stat| stat.name.as_str()).collect();
            let error =
                Error::new(format!("{budget} points cannot be spent on {} in steps of {step}", names.join(", ")));
            return Err(error.help("give a `--budget` that is a multiple of `--step`, and within the stats' limits"));
        }
        let limits = limits.into_iter().map(|ends| ends.map(|end| end as usize)).collect();
        Ok(Self { scale: Interval { low: 0.0, high: budget, step: Some(step) }, steps: steps as usize, limits })
    }

    /// The fewest and the most steps that the stat after those of `way` can have.
    fn room_after(&self, way: &[usize]) -> [usize; 2] {
        let ([least, most], rest) = (self.limits[way.len()], &self.limits[way.len() + 1..]);
        let [rest_least, rest_most] =
            [0, 1].map(|end| rest.iter().fold(0, |sum: usize, own| sum.saturating_add(own[end])));
        let left = self.steps - way.iter().sum::<usize>();
        [least.max(left.saturating_sub(rest_most)), most.min(left - rest_least)]
    }

    /// Every one, unless there are more than `limit`.
    pub fn all(&self, limit: usize) -> Option<Vec<Entry>> {
        let longer = |way: &Entry| {
            let (way, [first, last]) = (way.clone(), self.room_after(way));
            (first..=last).map(move |own| [&way[..], &[own]].concat())
        };
        self.limits.iter().try_fold(vec![Entry::new()], |ways, _| {
            Some(ways.iter().flat_map(longer).take(limit + 1).collect::<Vec<_>>()).filter(|ways| ways.len() <= limit)
        })
    }

    pub fn values(&self, entry: &[usize]) -> Vec<f64> {
        entry.iter().map(|&steps| self.scale.after(steps as f64)).collect()
    }
}

impl Space for Spendings {
    fn random(&self, dice: &mut Dice) -> Entry {
        let mut way = Entry::new();
        for others in (0..self.limits.len()).rev() {
            // The shortest of so many cuts of what is left, which favours no stat.
            let share = (0..others).map(|_| dice.uniform(0.0, 1.0)).fold(1.0, f64::min);
            let ([first, last], left) = (self.room_after(&way), self.steps - way.iter().sum::<usize>());
            way.push(((share * (left + 1) as f64) as usize).clamp(first, last));
        }
        way
    }

    fn neighbours(&self, entry: &[usize]) -> Vec<Entry> {
        let (stats, mut found) = (0..entry.len(), Vec::new());
        for (from, to) in stats.clone().flat_map(|from| stats.clone().map(move |to| (from, to))) {
            let most = (entry[from] - self.limits[from][0]).min(self.limits[to][1] - entry[to]);
            let strides = std::iter::successors(Some(1), |steps: &usize| steps.checked_mul(STRIDE));
            for steps in
                strides.take_while(|&steps| steps < most).chain([most]).filter(|&steps| steps > 0 && from != to)
            {
                let mut moved = entry.to_vec();
                (moved[from], moved[to]) = (entry[from] - steps, entry[to] + steps);
                found.push(moved);
            }
        }
        found
    }
}
