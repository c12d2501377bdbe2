//! Where a sweep's curves break, by more than the noise of all its cells together could explain.

use serde::Serialize;

use super::Settings;
use super::sweep::{Cell, Sweep};
use crate::battle::HitsToWin;
use crate::stats::z_among;

/// A smaller step is of no interest, however sure.
const LEAST_JUMP: f64 = 0.01;
/// A larger step needs no curve around it to be a jump.
const CLIFF: f64 = 0.5;
/// A jump is this many times steeper than the curve around it.
const STEEPER: f64 = 2.0;
/// How many steps on each side show the curve's own slope.
const NEIGHBOURS: usize = 2;
/// Exact odds are this far from a threshold that they lie on, by rounding.
const ROUNDING: f64 = 1e-9;

/// How a curve breaks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Break {
    /// The win rate goes from clearly on one side of a threshold to clearly on the other.
    Crossing {
        /// The win rate that is crossed.
        threshold: f64,
        /// Where, by interpolation.
        at: f64,
        /// On each side.
        win_rates: [f64; 2],
    },
    /// The win rate moves far more in one step than in those around it.
    Jump {
        /// On each side.
        win_rates: [f64; 2],
    },
    /// The hits that one unit needs to fell another change.
    Hits {
        /// The unit that strikes.
        attacker: String,
        /// The unit that is struck.
        defender: String,
        /// On each side. `None` is never.
        hits: [Option<u64>; 2],
    },
}

/// A place where a sweep's curve breaks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakpoint {
    /// How it breaks.
    #[serde(flatten)]
    pub what: Break,
    /// The values on each side of it.
    pub between: [f64; 2],
    /// The values of the sweep's other axes.
    pub values: Settings,
}

/// A point of a curve.
#[derive(Clone, Copy)]
struct Point {
    x: f64,
    rate: f64,
    /// Wide enough to hold for every point at once.
    bounds: [f64; 2],
}

type Found = (Break, [f64; 2]);

pub(super) fn find(sweep: &Sweep) -> Vec<Breakpoint> {
    let (z, team, mut breakpoints) = (z_among(sweep.cells.len()), sweep.team(), Vec::new());
    for strand in sweep.strands() {
        let cells: Vec<(f64, &Cell)> = strand.cells.iter().filter_map(|(x, cell)| Some((x.number()?, *cell))).collect();
        let point = |&(x, cell): &(f64, &Cell)| Point {
            x,
            rate: cell.measure.teams[team].win_rate,
            bounds: cell.measure.win_rate_at(z, team),
        };
        let points: Vec<Point> = cells.iter().map(point).collect();
        let crossings = sweep.outline.thresholds.iter().flat_map(|&threshold| crossings(&points, threshold));
        let found = crossings.chain(jumps(&points)).chain(hits(&cells));
        breakpoints.extend(found.map(|(what, between)| Breakpoint { what, between, values: strand.others.clone() }));
    }
    breakpoints
}

fn crossings(points: &[Point], threshold: f64) -> Vec<Found> {
    let side = |point: &Point| match point.bounds {
        [low, _] if low > threshold + ROUNDING => Some(true),
        [_, high] if high < threshold - ROUNDING => Some(false),
        _ => None,
    };
    let clear: Vec<(usize, bool)> =
        points.iter().enumerate().filter_map(|(at, point)| Some((at, side(point)?))).collect();
    let crossing = |pair: &[(usize, bool)]| {
        let ([(first, was_above), (last, _)], stretch) = ([pair[0], pair[1]], &points[pair[0].0..=pair[1].0]);
        let step = stretch.windows(2).find(|step| (step[1].rate > threshold) != was_above)?;
        let at = step[0].x + (step[1].x - step[0].x) * (threshold - step[0].rate) / (step[1].rate - step[0].rate);
        let ends = [points[first], points[last]];
        Some((Break::Crossing { threshold, at, win_rates: ends.map(|end| end.rate) }, ends.map(|end| end.x)))
    };
    clear.windows(2).filter(|pair| pair[0].1 != pair[1].1).filter_map(crossing).collect()
}

fn jumps(points: &[Point]) -> Vec<Found> {
    let slopes: Vec<f64> =
        points.windows(2).map(|step| (step[1].rate - step[0].rate).abs() / (step[1].x - step[0].x)).collect();
    let jump = |(at, step): (usize, &[Point])| {
        let near = at.saturating_sub(NEIGHBOURS)..slopes.len().min(at + NEIGHBOURS + 1);
        let mut around: Vec<f64> = near.filter(|&other| other != at).map(|other| slopes[other]).collect();
        around.sort_by(f64::total_cmp);
        let trend = around.get(around.len() / 2).map_or(CLIFF, |slope| slope * (step[1].x - step[0].x));
        let [lower, higher] = if step[0].rate < step[1].rate { [step[0], step[1]] } else { [step[1], step[0]] };
        let (size, noise) =
            (higher.rate - lower.rate, (lower.bounds[1] - lower.rate).hypot(higher.rate - higher.bounds[0]));
        let found = (Break::Jump { win_rates: [step[0].rate, step[1].rate] }, [step[0].x, step[1].x]);
        (size >= LEAST_JUMP && size - noise > (STEEPER * trend).min(CLIFF) && !is_bend(points, at)).then_some(found)
    };
    points.windows(2).enumerate().filter_map(jump).collect()
}

/// Whether the step after a point could be a smooth curve going on from the step next to it.
fn is_bend(points: &[Point], at: usize) -> bool {
    let (from, to) = (points[at], points[at + 1]);
    let sides = [
        at.checked_sub(1).map(|before| [points[before], from, to]),
        points.get(at + 2).map(|&after| [after, to, from]),
    ];
    // At an end, nothing shows that the curve does not go on getting steeper.
    let may_steepen = sides.iter().any(Option::is_none) && (to.rate - from.rate).abs() <= CLIFF;
    let steeper = if may_steepen { STEEPER * STEEPER } else { STEEPER };
    sides.into_iter().flatten().any(|side| !stands_out(side, steeper))
}

/// Whether the step from `shared` to `far` is `steeper` times that from `near` to `shared`, and
/// steeper than it beyond the noise of all three.
fn stands_out([near, shared, far]: [Point; 3], steeper: f64) -> bool {
    let (widths, way) = ((far.x - shared.x) / (shared.x - near.x), (far.rate - shared.rate).signum());
    let is_steeper = |scale: fn(f64) -> f64| {
        let [near, shared, far] = [near, shared, far].map(|point| way * scale(point.rate));
        far - shared > steeper * widths * (shared - near)
    };
    // How far each rate may be out, in the direction that would make the step stand out less.
    let doubt = |point: Point, toward: f64| (point.bounds[usize::from(toward > 0.0)] - point.rate).abs();
    let noise = doubt(far, -way).hypot((1.0 + widths) * doubt(shared, way)).hypot(widths * doubt(near, -way));
    let excess = way * (far.rate - shared.rate - widths * (shared.rate - near.rate));
    // A rate has to flatten toward 0 and 1. On the scale of this angle, it does not.
    excess > noise && is_steeper(|rate| rate) && is_steeper(|rate| libm::asin(rate.clamp(0.0, 1.0).sqrt()))
}

fn hits(cells: &[(f64, &Cell)]) -> Vec<Found> {
    let mut found = Vec::new();
    for mut before in cells.iter().take(1).flat_map(|(_, first)| &first.hits_to_win) {
        for step in cells.windows(2) {
            let differs = |after: &&HitsToWin| match before.bounds.zip(after.bounds) {
                Some((old, new)) => old[1] < new[0] || new[1] < old[0],
                None => before.hits != after.hits,
            };
            if let Some(after) =
                step[1].1.hits_to_win.iter().find(|after| after.attacker == before.attacker).filter(differs)
            {
                let (attacker, defender) = (after.attacker.clone(), after.defender.clone());
                found.push((
                    Break::Hits { attacker, defender, hits: [before.hits, after.hits] },
                    [step[0].0, step[1].0],
                ));
                before = after;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::stats::wilson_at;

    const TRIALS: u64 = 400;
    const POINTS: u64 = 30;

    /// Each point has dice of its own, which is the hardest case.
    fn sampled(seed: u64, truth: impl Fn(f64) -> f64) -> Vec<Point> {
        let point = |place: u64| {
            let (x, mut dice) = (place as f64, Dice::new(seed, place));
            let wins = (0..TRIALS).filter(|_| dice.chance(truth(x))).count() as u64;
            Point { x, rate: wins as f64 / TRIALS as f64, bounds: wilson_at(z_among(POINTS as usize), wins, TRIALS) }
        };
        (0..POINTS).map(point).collect()
    }

    #[test]
    fn a_flat_curve_on_the_threshold_has_no_breakpoint() {
        for seed in 0..100 {
            let points = sampled(seed, |_| 0.5);
            assert_eq!((crossings(&points, 0.5), jumps(&points)), (vec![], vec![]), "seed {seed}");
        }
    }

    #[test]
    fn a_slope_crosses_once_and_never_jumps() {
        for seed in 0..30 {
            let points = sampled(seed, |x| 0.05 + 0.03 * x);
            let [(Break::Crossing { at, .. }, [low, high])] = crossings(&points, 0.5)[..] else {
                panic!("seed {seed}")
            };
            assert!(low < 15.0 && 15.0 < high && (low..high).contains(&at));
            assert_eq!(jumps(&points), []);
        }
    }

    #[test]
    fn a_few_points_of_a_smooth_curve_do_not_jump_but_a_cliff_does() {
        let jumps_in = |rates: &[f64]| {
            let point = |(x, &rate): (u8, &f64)| Point { x: x.into(), rate, bounds: [rate; 2] };
            jumps(&(0..).zip(rates).map(point).collect::<Vec<_>>()).len()
        };
        assert_eq!(
            [&[0.46, 0.57][..], &[0.0, 0.46, 0.75, 0.95], &[0.0, 1.0], &[0.0, 1.0, 0.0]].map(jumps_in),
            [0, 0, 1, 2]
        );
    }

    /// Curves of many shapes and speeds, at steps of 1 and 2, none of which moves 60 points in a step.
    #[test]
    fn under_one_smooth_curve_in_a_hundred_shows_a_jump() {
        let shapes: [fn(f64) -> f64; 4] = [
            |t| 1.0 / (1.0 + libm::exp(-4.0 * t)),
            |t| libm::erfc(-1.77 * t) / 2.0,
            |t| libm::exp(-libm::exp(-2.7 * t)),
            |t| 0.9 * libm::exp(-1.6 * t * t),
        ];
        let has_jump = |&seed: &u64| {
            let mut dice = Dice::new(seed, 0);
            let (shape, step) = (shapes[seed as usize % 4], 1 + seed / 4 % 2);
            let (middle, slope) = (dice.uniform(-2.0, 22.0), dice.uniform(0.02, 0.3));
            let (trials, points) = ([400, 10_000, 1_000_000][seed as usize % 3], 20 / step + 1);
            let point = |place: u64| {
                let x = (place * step) as f64;
                let (truth, noise) =
                    (shape(slope * (x - middle)), (0..12).map(|_| dice.uniform(-0.5, 0.5)).sum::<f64>());
                let mean = truth * trials as f64;
                let wins = ((mean + noise * (mean * (1.0 - truth)).sqrt()).round() as u64).min(trials);
                Point {
                    x,
                    rate: wins as f64 / trials as f64,
                    bounds: wilson_at(z_among(points as usize), wins, trials),
                }
            };
            !jumps(&(0..points).map(point).collect::<Vec<_>>()).is_empty()
        };
        let false_jumps = (0..1200).filter(has_jump).count();
        println!("jumps in 1,200 smooth curves: {false_jumps}");
        assert!(false_jumps < 12, "{false_jumps}");
    }

    #[test]
    fn a_step_on_a_slope_is_found_at_the_usual_number_of_trials() {
        let is_found = |&seed: &u64| {
            let point = |place: u64| {
                let (x, mut dice) = (place as f64, Dice::new(seed, place));
                let truth = 0.3 + 0.01 * x + if place > 4 { 0.1 } else { 0.0 };
                let wins = (0..10_000).filter(|_| dice.chance(truth)).count() as u64;
                Point { x, rate: wins as f64 / 10_000.0, bounds: wilson_at(z_among(10), wins, 10_000) }
            };
            jumps(&(0..10).map(point).collect::<Vec<_>>()).iter().map(|(_, between)| *between).eq([[4.0, 5.0]])
        };
        assert_eq!((0..40).filter(is_found).count(), 40);
    }

    #[test]
    fn a_step_is_found_where_it_is() {
        let found = jumps(&sampled(1, |x| if x < 12.0 { 0.1 } else { 0.45 }));
        assert_eq!(found.iter().map(|(_, between)| *between).collect::<Vec<_>>(), [[11.0, 12.0]]);
    }
}
