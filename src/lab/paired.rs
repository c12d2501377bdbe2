//! Two versions of a battle on the same dice, so that what they share cancels out.

use serde::Serialize;

use super::Workers;
use super::measure::Estimate;
use crate::diagnostic::Result;
use crate::scenario::Variant;
use crate::sim::{Battles, TrialWorker, play_with, stopped_too_soon};
use crate::stats::{Moments, Z95, paired_interval};

/// A figure in two versions.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// In the earlier.
    pub before: Estimate,
    /// In the later.
    pub after: Estimate,
    /// The difference, on the same dice.
    pub change: Estimate,
}

/// A team in two versions.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TeamShift {
    /// Its name.
    pub name: String,
    /// How often it wins.
    #[serde(flatten)]
    pub win_rate: Shift,
}

/// Two versions of one battle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Each team, in listed order.
    pub teams: Vec<TeamShift>,
    /// The mean length.
    pub rounds: Shift,
    /// The trials that end another way. `None` for exact odds.
    pub flipped: Option<u64>,
    /// The first of them.
    pub flipped_trial: Option<u64>,
}

#[derive(Clone, Default)]
struct PairTally {
    pairs: u64,
    /// For each team: the pairs in which it wins before only, after only, and both times.
    wins: Vec<[u64; 3]>,
    flipped: u64,
    first_flip: Option<u64>,
    /// The sums of the first three powers of the rounds: before, after, and their difference.
    rounds: [[i128; 3]; 3],
}

impl PairTally {
    fn merged(mut self, other: Self) -> Self {
        self.pairs += other.pairs;
        self.flipped += other.flipped;
        self.first_flip = self.first_flip.into_iter().chain(other.first_flip).min();
        self.wins.as_flattened_mut().iter_mut().zip(other.wins.as_flattened()).for_each(|(own, more)| *own += more);
        self.rounds.as_flattened_mut().iter_mut().zip(other.rounds.as_flattened()).for_each(|(own, more)| *own += more);
        self
    }
}

struct Pair<'a> {
    workers: Workers<'a>,
    sides: [(&'a Variant, Battles<'a>); 2],
    tally: PairTally,
}

impl TrialWorker for Pair<'_> {
    type Tally = PairTally;

    fn play(&mut self, trial: u64) -> Result<()> {
        let [before, after] = self.sides.each_mut().map(|(variant, battles)| -> Result<_> {
            let ending = battles.fight(trial).map_err(|error| self.workers.blame(error.in_trial(trial), variant))?;
            Ok(ending.map(|ending| (ending, i128::from(battles.rounds()))))
        });
        let Some(((before, rounds_before), (after, rounds_after))) = before?.zip(after?) else { return Ok(()) };
        let tally = &mut self.tally;
        tally.pairs += 1;
        for (sums, rounds) in tally.rounds.iter_mut().zip([rounds_before, rounds_after, rounds_after - rounds_before]) {
            *sums = [sums[0] + rounds, sums[1] + rounds * rounds, sums[2] + rounds * rounds * rounds];
        }
        if before == after {
            before.1.into_iter().for_each(|team| tally.wins[team][2] += 1);
        } else {
            tally.flipped += 1;
            tally.first_flip.get_or_insert(trial);
            before.1.into_iter().for_each(|team| tally.wins[team][0] += 1);
            after.1.into_iter().for_each(|team| tally.wins[team][1] += 1);
        }
        Ok(())
    }

    fn into_tally(self) -> PairTally {
        self.tally
    }
}

impl Workers<'_> {
    /// The versions must have the same teams and seed. With no `trials`, compares their exact odds.
    pub(super) fn compare(&self, versions: [&Variant; 2], trials: Option<u64>) -> Result<Comparison> {
        let Some(trials) = trials else { return self.compare_exactly(versions) };
        let names = || versions[1].scenario.prepared.team_names();
        let empty = PairTally { wins: vec![[0; 3]; names().count()], ..PairTally::default() };
        let new_pair = || Pair {
            workers: *self,
            sides: versions.map(|variant| (variant, Battles::new(&variant.scenario, self.progress))),
            tally: empty.clone(),
        };
        let tallies = play_with(new_pair, 1..trials + 1, self.threads, self.progress)?;
        let PairTally { pairs, wins, flipped, first_flip, rounds } = tallies.into_iter().fold(empty, PairTally::merged);
        if pairs == 0 {
            return Err(stopped_too_soon());
        }
        let teams = names().zip(wins).map(|(name, [lost, gained, kept])| {
            let value = (gained as f64 - lost as f64) / pairs as f64;
            let change = Estimate { value, interval: paired_interval(gained, lost, pairs) };
            let [before, after] = [lost, gained].map(|own| Estimate::rate(own + kept, pairs));
            TeamShift { name: name.into(), win_rate: Shift { before, after, change } }
        });
        let [before, after, change] = rounds.map(|powers| {
            let moments = Moments::of_powers(pairs, powers);
            Estimate { value: moments.mean(), interval: moments.mean_interval(Z95) }
        });
        let rounds = Shift { before, after, change };
        Ok(Comparison { teams: teams.collect(), rounds, flipped: Some(flipped), flipped_trial: first_flip })
    }

    fn compare_exactly(&self, [before, after]: [&Variant; 2]) -> Result<Comparison> {
        /// Two orders of adding the same probabilities differ by less.
        const ROUNDING: f64 = 1e-11;
        let shift = |before: f64, after: f64| {
            let change = Some(after - before).filter(|change| change.abs() > ROUNDING).unwrap_or_default();
            let [before, after, change] = [before, after, change].map(Estimate::exact);
            Shift { before, after, change }
        };
        let (before, after) = (self.odds(before)?, self.odds(after)?);
        let teams = before.teams.iter().zip(after.teams);
        let teams =
            teams.map(|(old, new)| TeamShift { win_rate: shift(old.probability, new.probability), name: new.name });
        let rounds = shift(before.rounds.mean, after.rounds.mean);
        Ok(Comparison { teams: teams.collect(), rounds, flipped: None, flipped_trial: None })
    }
}
