//! Ranks candidates by playing them, with the trials going where the order is in doubt.

mod search;

use std::ops::Range;

pub(super) use search::{Space, shuffle};

use super::Workers;
use super::measure::Estimate;
use crate::diagnostic::Result;
use crate::scenario::Variant;
use crate::sim::Tally;
use crate::stats::{Z95, mean_of_rates, wilson_at};

/// How many candidates at an end of the ranking are worth being sure of.
pub(crate) const PODIUM: usize = 5;
pub(super) const FIRST_TRIALS: u64 = 200;
/// A candidate leaves the race, or counts as beaten, on intervals of this many standard deviations.
pub(super) const Z: f64 = 3.0;
const GROWTH: u64 = 3;
/// An interval this narrow leaves no doubt worth more trials.
const NARROW: f64 = 0.005;

/// What sets one candidate apart: the steps that each stat has, or the places of what is picked.
pub(super) type Entry = Vec<usize>;

/// Makes an entry's battle for one of the fights, and gives the place of its team there.
type Staging<'a> = &'a (dyn Fn(&[usize], usize) -> Result<(Variant, usize)> + Sync);

#[derive(Clone)]
pub(super) struct Runner {
    pub entry: Entry,
    /// In each fight.
    pub trials: u64,
    wins: Vec<u64>,
    /// The HP that its team had left, less that of the others, in all its battles.
    lead: f64,
    /// Runners in different lanes have different dice.
    lane: u64,
    /// Whether its figures are from other trials than those that ranked it.
    pub is_confirmed: bool,
}

impl Runner {
    pub fn against(&self, z: f64) -> impl Iterator<Item = (f64, [f64; 2])> {
        self.wins.iter().map(move |&wins| (wins as f64 / self.trials as f64, wilson_at(z, wins, self.trials)))
    }

    pub fn rate(&self) -> f64 {
        mean_of_rates(self.against(Z95)).0
    }

    /// Its mean win rate, and that in each fight.
    pub fn estimates(&self) -> (Estimate, Vec<Estimate>) {
        let estimate = |(value, interval)| Estimate { value, interval };
        (estimate(mean_of_rates(self.against(Z95))), self.against(Z95).map(estimate).collect())
    }

    /// The variance of its mean win rate, which two more wins and losses keep from being 0.
    pub fn variance(&self) -> f64 {
        let trials = self.trials as f64;
        let rates = self.wins.iter().map(|&wins| (wins as f64 + 2.0) / (trials + 4.0));
        rates.map(|rate| rate * (1.0 - rate) / trials).sum::<f64>() / (self.wins.len() * self.wins.len()) as f64
    }
}

/// Which part of the ranking matters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stakes {
    /// The best and the worst. All have the same dice, and none is dropped while it is in doubt.
    BothEnds,
    /// The best. Each has dice of its own, each round takes a third as many on, and HP breaks ties.
    TheBest,
}

pub(super) struct Race<'a> {
    pub workers: Workers<'a>,
    pub stage: Staging<'a>,
    pub stakes: Stakes,
    pub fights: usize,
    /// The trials that a runner gets in each fight: at first, and at most.
    pub trials: [u64; 2],
    pub runners: Vec<Runner>,
    pub battles: u64,
}

fn lead_in(tally: &Tally, variant: &Variant, team: usize) -> f64 {
    let own = &variant.scenario.prepared.sides[team].units;
    let listed = tally.units.iter().take(variant.scenario.prepared.specs.len()).enumerate();
    listed.map(|(place, unit)| unit.hp_left.sums().total() * if own.contains(&place) { 1.0 } else { -1.0 }).sum()
}

impl Race<'_> {
    pub fn newcomer(&self, entry: Entry, lane: usize) -> Runner {
        let lane = if self.stakes == Stakes::TheBest { lane as u64 } else { 0 };
        Runner { entry, trials: 0, wins: vec![0; self.fights], lead: 0.0, lane, is_confirmed: false }
    }

    /// Gives each its first trials. Those that a stop cuts short are left out.
    pub fn enter(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        let first = self.runners.len();
        for entry in entries {
            self.runners.push(self.newcomer(entry, self.runners.len()));
        }
        self.advance(&Vec::from_iter(first..self.runners.len()))?;
        self.runners.retain(|runner| runner.trials > 0);
        Ok(())
    }

    /// Each runner after some more of its trials, as far as a stop allows. Those from the most on are fresh.
    pub fn play(&mut self, heats: &[(Runner, Range<u64>)]) -> Result<Vec<Runner>> {
        let (fights, most, stage) = (self.fights as u64, self.trials[1], self.stage);
        let battles = |heats: &[(Runner, Range<u64>)]| -> u64 {
            heats.iter().map(|(_, trials)| (trials.end - trials.start) * fights).sum()
        };
        self.workers.progress.plan_more(battles(heats));
        let heat = |job: usize, workers: Workers<'_>| {
            let (mut runner, Range { start, end }) = heats[job].clone();
            for fight in 0..fights {
                let (variant, team) = stage(&runner.entry, fight as usize)?;
                // Each fight has trials of its own, so that the errors of the mean are independent.
                let first = ((2 * runner.lane + start / most) * fights + fight) * most + start % most + 1;
                let tally = workers.play(&variant, first..first + end - start)?;
                runner.wins[fight as usize] += tally.wins[team].battles;
                runner.lead += lead_in(&tally, &variant, team);
            }
            runner.trials += end - start;
            Ok(runner)
        };
        let finished = self.workers.each(heats.len(), &heat)?;
        self.battles += battles(&heats[..finished.len()]);
        Ok(finished)
    }

    /// Gives some runners their next round of trials.
    fn advance(&mut self, places: &[usize]) -> Result<()> {
        let [first, most] = self.trials;
        let heat = |runner: &Runner| (runner.clone(), runner.trials..(runner.trials * GROWTH).max(first).min(most));
        let heats: Vec<_> = places.iter().map(|&place| heat(&self.runners[place])).collect();
        self.play(&heats)?.into_iter().zip(places).for_each(|(runner, &place)| self.runners[place] = runner);
        Ok(())
    }

    /// The places of the runners, the best first.
    fn order(&self) -> Vec<usize> {
        let lead =
            |runner: &Runner| if self.stakes == Stakes::TheBest { runner.lead / runner.trials as f64 } else { 0.0 };
        let keys: Vec<_> = self.runners.iter().map(|runner| (runner.rate(), lead(runner))).collect();
        let mut order = Vec::from_iter(0..keys.len());
        order.sort_by(|&a, &b| keys[b].0.total_cmp(&keys[a].0).then(keys[b].1.total_cmp(&keys[a].1)));
        order
    }

    /// Those of a `field` that could still be at an end that matters, and are not yet told apart.
    fn in_doubt(&self, mut field: Vec<usize>) -> Vec<usize> {
        let bounds: Vec<[f64; 2]> = self.runners.iter().map(|runner| mean_of_rates(runner.against(Z)).1).collect();
        let [lows, highs] = [0, 1].map(|end| {
            let mut ends: Vec<f64> = bounds.iter().map(|bounds| bounds[end]).collect();
            ends.sort_by(f64::total_cmp);
            ends
        });
        let podium = PODIUM.min(bounds.len());
        field.retain(|&place| {
            let [low, high] = bounds[place];
            let overlaps = lows.partition_point(|&other| other <= high) - highs.partition_point(|&other| other < low);
            let contends =
                high >= lows[lows.len() - podium] || (self.stakes == Stakes::BothEnds && low <= highs[podium - 1]);
            contends && overlaps > 1 && high - low > NARROW && self.runners[place].trials < self.trials[1]
        });
        field
    }

    /// Plays rounds until no doubt is worth more trials, and puts the best first.
    pub fn settle(&mut self) -> Result<()> {
        let mut room = self.runners.len();
        while !self.workers.progress.is_stopped() {
            room = (room / GROWTH as usize).max(PODIUM);
            let racing = self.in_doubt(match self.stakes {
                Stakes::BothEnds => (0..self.runners.len()).collect(),
                Stakes::TheBest => self.order().into_iter().take(room).collect(),
            });
            if racing.is_empty() {
                break;
            }
            self.advance(&racing)?;
        }
        self.runners = self.order().into_iter().map(|place| self.runners[place].clone()).collect();
        Ok(())
    }

    /// Plays some runners again on fresh trials, because those that ranked them flatter the best and wrong the worst.
    pub fn confirm(&mut self, places: &[usize]) -> Result<()> {
        let most = self.trials[1];
        let heat = |&place: &usize| {
            let ranked = &self.runners[place];
            let trials = match (self.stakes, place) {
                (Stakes::BothEnds, _) => ranked.trials,
                (Stakes::TheBest, 0) => most,
                (Stakes::TheBest, _) => ranked.trials.min((most / PODIUM as u64).max(self.trials[0])),
            };
            let unplayed = self.newcomer(ranked.entry.clone(), ranked.lane as usize);
            (Runner { is_confirmed: true, ..unplayed }, most..most + trials)
        };
        let heats: Vec<_> = places.iter().map(heat).collect();
        self.play(&heats)?.into_iter().zip(places).for_each(|(runner, &place)| self.runners[place] = runner);
        Ok(())
    }
}
