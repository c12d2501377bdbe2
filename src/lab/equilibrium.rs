//! How often each entrant is picked when both sides pick blind and as well as they can: the Nash equilibrium of the
//! game whose payoff is wins less losses.

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};
use serde::Serialize;

use super::Workers;
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::stats::z_among;

/// How many times the game is solved again with fresh noise, and how many of those fall outside an interval at each end.
const REDRAWS: (usize, usize) = (100, 1);
/// A share whose interval is wider than this is unsteady.
const STEADY: f64 = 0.2;
/// Each round of evening out costs as much as solving the game, and only equal entrants need any.
const EVENING_ROUNDS: usize = 24;
/// What the solver's rounding can leave of a 0.
const TINY: f64 = 1e-7;

/// One entrant's part in the best way to pick.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PickRate {
    /// Its name.
    pub name: String,
    /// How often it is picked.
    pub share: f64,
    /// Where that lies 95 times in 100, when the game is solved again with the noise of its trials.
    pub interval: [f64; 2],
    /// How much more often it loses than wins, against an opponent who picks so. It is 0 for any that is picked.
    pub shortfall: f64,
    /// Whether it falls short by more than noise, so that no sensible player would pick it.
    pub never_picked: bool,
    /// Whether noise moves its share by no more than 20 points from end to end.
    pub steady: bool,
}

/// What each row gains against each column.
type Payoffs = Vec<Vec<f64>>;

/// The shares of some entrants that no entrant beats. They are at least as in `floors`.
fn unbeaten(payoffs: &Payoffs, floors: &[(usize, f64)]) -> (Problem, Vec<Variable>) {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let shares: Vec<Variable> = floors.iter().map(|&(_, floor)| problem.add_var(0.0, (floor, 1.0))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for row in payoffs {
        let gains = shares.iter().zip(floors).map(|(&share, &(place, _))| (share, row[place]));
        problem.add_constraint(gains.filter(|(_, gain)| *gain != 0.0), ComparisonOp::Le, 0.0);
    }
    (problem, shares)
}

fn solved(problem: &Problem) -> Option<Solution> {
    problem.solve().ok()?.into_solution().ok()
}

fn any_equilibrium(payoffs: &Payoffs) -> Option<Vec<f64>> {
    let (problem, shares) = unbeaten(payoffs, &Vec::from_iter((0..payoffs.len()).map(|place| (place, 0.0))));
    let solution = solved(&problem)?;
    Some(shares.into_iter().map(|share| tidy(solution.var_value(share))).collect())
}

fn tidy(value: f64) -> f64 {
    if value < TINY { 0.0 } else { (value * 1e12).round() / 1e12 }
}

fn shortfall(row: &[f64], shares: &[f64]) -> f64 {
    tidy(-row.iter().zip(shares).map(|(gain, share)| gain * share).sum::<f64>())
}

/// Of all the equilibria, that whose least share is greatest, then the next least, and so on. So equals share alike,
/// and an entrant gets nothing only if it is in none.
fn evenest_equilibrium(payoffs: &Payoffs) -> Option<Vec<f64>> {
    let mut best = any_equilibrium(payoffs)?;
    let contenders = (0..payoffs.len()).filter(|&place| shortfall(&payoffs[place], &best) == 0.0);
    let mut floors: Vec<(usize, f64)> = contenders.map(|place| (place, 0.0)).collect();
    let mut rising = Vec::from_iter(0..floors.len());
    for _ in 0..EVENING_ROUNDS {
        let (mut problem, shares) = unbeaten(payoffs, &floors);
        let least = problem.add_var(1.0, (0.0, 1.0));
        let hold = |&slot: &usize| problem.add_constraint([(shares[slot], 1.0), (least, -1.0)], ComparisonOp::Ge, 0.0);
        let holds: Vec<_> = rising.iter().map(hold).collect();
        let Some(solution) = solved(&problem).filter(|_| !rising.is_empty()) else { break };
        floors.iter().zip(shares).for_each(|(&(place, _), share)| best[place] = tidy(solution.var_value(share)));
        rising.iter().for_each(|&slot| floors[slot].1 = (solution.var_value(least) - 1e-13).max(0.0));
        let (before, mut holds) = (rising.len(), holds.into_iter());
        rising.retain(|_| holds.next().and_then(|hold| solution.dual(hold)).is_some_and(|price| price.abs() < TINY));
        if rising.len() == before {
            break;
        }
    }
    Some(best)
}

/// A standard normal number, by Box and Muller.
fn normal(dice: &mut Dice) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - dice.uniform(0.0, 1.0))).sqrt();
    radius * libm::cos(dice.uniform(0.0, std::f64::consts::TAU))
}

impl Workers<'_> {
    /// `wins` are those of each row against each column, in so many `trials`.
    pub(super) fn pick_rates(
        &self,
        names: &[String],
        wins: &[Vec<u64>],
        trials: u64,
        seed: u64,
    ) -> Result<Vec<PickRate>> {
        let (places, trials) = (0..names.len(), trials as f64);
        let table = |cell: &dyn Fn(f64, f64) -> f64| -> Payoffs {
            places
                .clone()
                .map(|a| places.clone().map(|b| cell(wins[a][b] as f64, wins[b][a] as f64)).collect())
                .collect()
        };
        let payoffs = table(&|won, lost| (won - lost) / trials);
        // One more win and one more loss keep a short run of wins from looking certain.
        let variances = table(&|won, lost| {
            let (trials, lead) = (trials + 2.0, won - lost);
            (won + lost + 2.0 - lead * lead / trials) / (trials * trials)
        });
        let unsolved =
            || Error::new("the pick rates could not be worked out").help("try another `--seed` or `--trials`");
        let shares = evenest_equilibrium(&payoffs).ok_or_else(unsolved)?;
        let redraw = |job: usize, _: Workers<'_>| {
            let (mut dice, mut noisy) = (Dice::new(seed, job as u64), payoffs.clone());
            for (a, b) in places.clone().flat_map(|a| (0..a).map(move |b| (a, b))) {
                noisy[a][b] += variances[a][b].sqrt() * normal(&mut dice);
                noisy[b][a] = -noisy[a][b];
            }
            Ok(any_equilibrium(&noisy))
        };
        let redrawn: Vec<Vec<f64>> = self.each_alone(REDRAWS.0, &redraw)?.into_iter().flatten().collect();
        let rate = |place: usize| {
            let (share, mut drawn): (_, Vec<f64>) = (shares[place], redrawn.iter().map(|all| all[place]).collect());
            drawn.sort_by(f64::total_cmp);
            let interval = match drawn.len() > REDRAWS.0 / 2 {
                true => [drawn[REDRAWS.1].min(share), drawn[drawn.len() - 1 - REDRAWS.1].max(share)],
                false => [0.0, 1.0],
            };
            let shortfall = shortfall(&payoffs[place], &shares);
            let noise: f64 =
                variances[place].iter().zip(&shares).map(|(variance, share)| variance * share * share).sum();
            let never_picked = interval[1] == 0.0 && shortfall > z_among(names.len()) * noise.sqrt();
            let steady = interval[1] - interval[0] <= STEADY;
            PickRate { name: names[place].clone(), share, interval, shortfall, never_picked, steady }
        };
        Ok(places.clone().map(rate).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From what each gains against each later one.
    fn game(entrants: usize, mut gain: impl FnMut(usize, usize) -> f64) -> Payoffs {
        let mut payoffs = vec![vec![0.0; entrants]; entrants];
        for (a, b) in (0..entrants).flat_map(|a| (a + 1..entrants).map(move |b| (a, b))) {
            payoffs[a][b] = gain(a, b);
            payoffs[b][a] = -payoffs[a][b];
        }
        payoffs
    }

    #[track_caller]
    fn assert_shares(payoffs: &Payoffs, expected: &[f64]) {
        let found = evenest_equilibrium(payoffs).unwrap();
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9), "{found:?}");
    }

    #[test]
    fn in_a_cycle_of_three_each_share_is_as_the_margin_between_the_other_two() {
        assert_shares(&game(3, |a, b| [0.0, 0.1, -0.3, 0.6][a + b]), &[0.6, 0.3, 0.1]);
    }

    #[test]
    fn equals_share_alike() {
        assert_shares(&game(4, |_, _| 0.0), &[0.25; 4]);
        // The first three are the same entrant.
        let margin = |a: usize, b: usize| [0.0, 0.1, -0.3, 0.6][a.saturating_sub(2) + b.saturating_sub(2)];
        assert_shares(&game(5, margin), &[0.2, 0.2, 0.2, 0.3, 0.1]);
    }

    #[test]
    fn nothing_beats_the_mix_and_whatever_is_in_it_breaks_even() {
        for case in 0..60 {
            let mut dice = Dice::new(3, case);
            // Whole payoffs make many ties, and so many equilibria.
            let mut gain = |_, _| if case % 2 == 0 { dice.roll(3) as f64 - 1.0 } else { dice.uniform(-1.0, 1.0) };
            let payoffs = game(2 + case as usize / 5, &mut gain);
            let shares = evenest_equilibrium(&payoffs).unwrap();
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{case}: {shares:?}");
            for (row, share) in payoffs.iter().zip(&shares) {
                let gain: f64 = row.iter().zip(&shares).map(|(gain, share)| gain * share).sum();
                assert!(gain < 1e-6 && (*share == 0.0 || gain > -1e-6), "{case}: {shares:?}");
            }
        }
    }
}
