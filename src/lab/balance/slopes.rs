//! How each figure moves with each value, and the least change that would meet the targets if it went on so.

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions, Variable};

use super::judge::{Judge, outside};
use super::surface::{Figure, Going, Point, Surface};
use crate::scenario::{Gauge, Joint, Knob};

/// A first probe reaches this share of a range to each side.
const FIRST_REACH: f64 = 1.0 / 16.0;
const LEAST_REACH: f64 = 1e-7;
/// A probe's reach changes by at most this factor at a time.
const STRETCH: f64 = 3.0;
/// A slope counts if it is this many standard errors from 0. A probe aims for three times as many.
const CLEAR: f64 = 2.5;
/// Over more than this share of a rate or a length, no curve is taken to be straight.
const STRAIGHT: f64 = 0.25;
/// Where whole numbers are searched for, among so many branches.
const MOST_BRANCHES: u64 = 200;

/// How far to each side each knob is moved to find its slopes: far enough to show through noise and across jumps.
#[derive(Clone)]
pub(super) struct Probes(Vec<f64>);

pub(super) struct Slopes {
    /// For each knob, of each gauge.
    pub of: Vec<Vec<f64>>,
    /// Over what they were found.
    reaches: Vec<f64>,
}

fn least_reach(knob: &Knob) -> f64 {
    knob.range.step.unwrap_or(LEAST_REACH * knob.width())
}

/// The slopes of one knob, and by what factor its reach should change.
fn measured(joint: &Joint<'_>, knob: usize, [low, high]: [&Point; 2], here: &Point) -> (Vec<f64>, f64) {
    let (run, mut strength, mut is_felt) = (high.values[knob] - low.values[knob], 0.0_f64, false);
    let slope = |(place, gauge): (usize, &Gauge)| {
        let (low, high, share) = (low.figures[place], high.figures[place], joint.bearing(knob, gauge));
        let (rise, noise) =
            (high.value - low.value, ((low.error * low.error + high.error * high.error) * share).sqrt());
        let is_clear = rise.abs() > CLEAR * noise + 1e-12;
        let straight = STRAIGHT * if gauge.is_rate() { 1.0 } else { gauge.band[1] };
        let wanted = outside(gauge.band, here.figures[place].value).max(gauge.tolerance()).min(straight);
        if is_clear {
            (strength, is_felt) = (strength.max(rise.abs() / wanted.max(3.0 * CLEAR * noise)), true);
        }
        // In a round robin what one entrant gains the others lose, each too little to be clear.
        if is_clear || (share > 0.0 && joint.is_round_robin) { rise / run } else { 0.0 }
    };
    let slopes: Vec<f64> = joint.gauges.iter().enumerate().map(slope).collect();
    if is_felt { (slopes, (1.0 / strength).clamp(1.0 / STRETCH, STRETCH)) } else { (vec![0.0; slopes.len()], STRETCH) }
}

impl Probes {
    pub fn new(joint: &Joint<'_>) -> Self {
        Self(joint.knobs.iter().map(|knob| (FIRST_REACH * knob.width()).max(least_reach(knob))).collect())
    }

    /// A probe reaches further for as long as it finds nothing, or nothing moves a missed target that it bears on.
    pub fn slopes(&mut self, surface: &mut Surface<'_>, joint: &Joint<'_>, here: &Point, level: u32) -> Going<Slopes> {
        let (knobs, gauges) = (&joint.knobs, &joint.gauges);
        let mut found = Slopes { of: vec![vec![0.0; gauges.len()]; knobs.len()], reaches: self.0.clone() };
        let mut due: Vec<usize> = (0..knobs.len()).filter(|&knob| knobs[knob].width() > 0.0).collect();
        while !due.is_empty() {
            let ends = |&knob: &usize| {
                [-1.0, 1.0]
                    .map(|side| here.with(knob, knobs[knob].snapped(here.values[knob] + side * found.reaches[knob])))
            };
            let probed = surface.read_all(due.iter().flat_map(ends).collect(), level)?;
            for (&knob, ends) in due.iter().zip(probed.chunks(2)) {
                let (slopes, factor) = measured(joint, knob, [&ends[0], &ends[1]], here);
                let next = (found.reaches[knob] * factor).min(knobs[knob].width()).max(least_reach(&knobs[knob]));
                (found.of[knob], self.0[knob]) = (slopes, next);
            }
            let is_stuck = |&place: &usize| {
                let Figure { value, error, .. } = here.figures[place];
                outside(gauges[place].band, value) > CLEAR * error && found.of.iter().all(|slopes| slopes[place] == 0.0)
            };
            let stuck: Vec<usize> = (0..gauges.len()).filter(is_stuck).collect();
            due.retain(|&knob| {
                let could_help = stuck.iter().any(|&place| joint.bearing(knob, &gauges[place]) > 0.0);
                found.reaches[knob] < knobs[knob].width()
                    && (could_help || found.of[knob].iter().all(|slope| *slope == 0.0))
            });
            due.iter().for_each(|&knob| found.reaches[knob] *= STRETCH);
        }
        Ok(found)
    }
}

impl Slopes {
    /// What some values would give.
    pub fn predict(&self, from: &Point, values: Vec<f64>) -> Point {
        let mut figures = from.figures.clone();
        for ((slopes, new), old) in self.of.iter().zip(&values).zip(&from.values).filter(|((_, new), old)| new != old) {
            figures.iter_mut().zip(slopes).for_each(|(figure, slope)| figure.value += slope * (new - old));
        }
        Point { values, figures, level: from.level }
    }

    /// The change that it takes to move a missed figure by one tolerance: the median, each by its strongest knob.
    pub fn going_rate(&self, judge: Judge<'_>, here: &Point) -> Option<f64> {
        let Joint { knobs, gauges, .. } = judge.joint;
        let rate = |place: usize| {
            let rates = knobs.iter().zip(&self.of).filter(|(_, slopes)| slopes[place] != 0.0);
            rates.map(|(knob, slopes)| knob.share_of(gauges[place].tolerance() / slopes[place].abs())).reduce(f64::min)
        };
        let missed = judge.misses(here).enumerate().filter(|(_, miss)| *miss > 0.0);
        let mut rates: Vec<f64> = missed.filter_map(|(place, _)| rate(place)).collect();
        rates.sort_by(f64::total_cmp);
        rates.get(rates.len() / 2).copied()
    }

    /// The best values within `boldness` times the reach of each probe.
    pub fn step(&self, judge: Judge<'_>, from: &Point, boldness: f64) -> Option<Vec<f64>> {
        let joint = judge.joint;
        let moves = self.solve(judge, from, boldness, joint.has_steps());
        let moves = moves.or_else(|| self.solve(judge, from, boldness, false))?;
        let value = |(place, knob): (usize, &Knob)| {
            // A digit is not worth keeping if no figure would notice it.
            let unnoticed = |((gauge, figure), slope): ((&Gauge, &Figure), &f64)| {
                figure.finest_error.clamp(gauge.tolerance() / 20.0, gauge.tolerance() / 6.0) / slope.abs()
            };
            let grains = joint.gauges.iter().zip(&from.figures).zip(&self.of[place]).map(unnoticed);
            match moves[place] {
                0.0 => from.values[place],
                by => knob.rounded(from.values[place] + by, grains.fold(knob.width() / 100.0, f64::min)),
            }
        };
        Some(joint.knobs.iter().enumerate().map(value).collect())
    }

    /// How far to move each knob, by a linear program whose cost is the judge's.
    fn solve(&self, judge: Judge<'_>, from: &Point, boldness: f64, keeps_steps: bool) -> Option<Vec<f64>> {
        let joint = judge.joint;
        let (mut problem, free) = (Problem::new(OptimizationDirection::Minimize), (0.0, f64::INFINITY));
        let mut moves = Vec::<(Variable, f64)>::new();
        for (((knob, &value), &reach), slopes) in joint.knobs.iter().zip(&from.values).zip(&self.reaches).zip(&self.of)
        {
            let unit = knob.range.step.unwrap_or(reach).max(f64::MIN_POSITIVE);
            let most =
                if slopes.iter().all(|slope| *slope == 0.0) { 0.0 } else { (boldness * reach).max(least_reach(knob)) };
            let [down, up] = [-most, most].map(|by| (knob.snapped(value + by) - value) / unit);
            let by = match knob.range.step {
                Some(_) if keeps_steps => problem.add_integer_var(0.0, (down.round(), up.round())),
                _ => problem.add_var(0.0, (down, up)),
            };
            let change = problem.add_var(knob.share_of(unit), free);
            let so_far = if judge.minds_change { (value - knob.start()) / unit } else { 0.0 };
            for sign in [-1.0, 1.0] {
                problem.add_constraint([(change, 1.0), (by, -sign)], ComparisonOp::Ge, sign * so_far);
            }
            moves.push((by, unit));
        }
        // Steps land where they must, so they can only aim to pass.
        let is_stepped = joint.knobs.iter().all(|knob| knob.range.step.is_some());
        let (caution, worst) =
            (if is_stepped { judge.caution } else { judge.caution.aiming() }, problem.add_var(judge.price, free));
        for (place, (gauge, &figure)) in joint.gauges.iter().zip(&from.figures).enumerate() {
            let miss = problem.add_var(judge.price, free);
            problem.add_constraint([(worst, 1.0), (miss, -1.0)], ComparisonOp::Ge, 0.0);
            for (end, sign) in caution.with_leeway(1.0).band(gauge, figure).into_iter().zip([1.0, -1.0]) {
                let scale = sign / gauge.tolerance();
                let rises = moves.iter().zip(&self.of).map(|(&(by, unit), slopes)| (by, scale * slopes[place] * unit));
                let rises = rises.filter(|(_, rise)| rise.abs() > 1e-9);
                problem.add_constraint(rises.chain([(miss, 1.0)]), ComparisonOp::Ge, scale * (end - figure.value));
            }
        }
        let mut options = SolveOptions::default();
        options.node_limit = Some(MOST_BRANCHES);
        let solution = problem.solve_with(options).ok()?.into_solution().ok()?;
        let by = |(by, unit)| Some(solution.var_value(by)).filter(|by| by.abs() > 1e-9).unwrap_or(0.0) * unit;
        Some(moves.into_iter().map(by).collect())
    }
}
