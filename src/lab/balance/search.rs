//! Walks from today's values to the targets by their slopes: on few trials at first, and on more as it closes in.

use super::judge::{COST_OF_MISS, Caution, Judge};
use super::slopes::{Probes, Slopes};
use super::surface::{Going, Point, Surface};
use crate::dice::Dice;
use crate::scenario::{BalancePlan, Joint, Knob};

/// Slopes are never read more finely than at this level.
const LEVEL_OF_SLOPES: u32 = 2;
/// The most readings of a walk: at the finest level, at the next, and at the coarsest or any other.
const MOST_READINGS: [usize; 3] = [5, 14, 72];
/// A miss of this many tolerances, beyond noise, is one that no finer reading will mend.
const HOPELESS: f64 = 3.0;
/// A step that lands off is corrected so many times before a shorter one is tried.
const CORRECTIONS: usize = 2;
/// How many times its probes' reach a step may go: at least, at first and at most.
const BOLDNESS: [f64; 3] = [0.1, 4.0, 64.0];
/// Raising every entrant of a round robin alike changes little, so a step that pays any price for a smaller miss
/// drifts that way on noise. It first offers these multiples of the going rate.
const OFFERS: [f64; 2] = [3.0, 20.0];
/// A step that would save less than this share of the change or of the miss is not worth its trials.
const WORTHWHILE: f64 = 0.01;
/// So many times at most, a search that is stuck tries new starts.
const ESCAPES: usize = 3;

/// How far a walk's next step may go, and how many more it may try.
struct Pace {
    boldness: f64,
    readings: usize,
}

pub(super) struct Search<'a> {
    pub surface: Surface<'a>,
    pub joint: &'a Joint<'a>,
    pub plan: &'a BalancePlan,
    pub judge: Judge<'a>,
    pub probes: Probes,
    pub dice: Dice,
    /// What a stop would leave.
    pub best: Option<Point>,
}

impl<'a> Search<'a> {
    pub fn new(surface: Surface<'a>, joint: &'a Joint<'a>, plan: &'a BalancePlan) -> Self {
        let caution = if joint.is_round_robin { Caution::PASS_OF_A_ROUND_ROBIN } else { Caution::PASS };
        let (judge, dice) = (
            Judge { joint, caution, minds_change: true, price: COST_OF_MISS },
            Dice::new(joint.scenarios.get(0).loaded.seed(), 0),
        );
        Self { surface, joint, plan, judge, probes: Probes::new(joint), dice, best: None }
    }

    /// Today's values, roughly read.
    pub fn start(&mut self) -> Going<Point> {
        let here = self.surface.read(self.joint.knobs.iter().map(Knob::start).collect(), self.surface.coarsest())?;
        self.note(&here);
        self.surface.fit_trials(&here)?;
        Ok(here)
    }

    pub fn run(&mut self, mut here: Point) -> Going<Point> {
        let (mut level, mut escapes) = (self.surface.coarsest(), 0);
        loop {
            here = self.surface.read(here.values, level)?;
            here = self.walk(here)?;
            if self.is_stuck(&here) || (level == 0 && self.joint.has_steps()) {
                let swept = self.sweep(here.clone())?;
                here = if swept.values == here.values { here } else { self.walk(swept)? };
            }
            while self.is_stuck(&here) && escapes < ESCAPES {
                (here, escapes) = (self.escape(here, escapes)?, escapes + 1);
                // The next is kept for a finer level, if that could show more.
                if here.has_dice() || !self.joint.is_round_robin {
                    break;
                }
            }
            if level == 0 || (level == 1 && self.joint.is_round_robin && self.is_hopeless(&here)) {
                return self.trim(here);
            }
            self.surface.fit_trials(&here)?;
            level = (level - 1).min(self.surface.coarsest());
        }
    }

    pub fn is_stuck(&self, here: &Point) -> bool {
        self.judge.miss(here) > self.judge.noise(here)
    }

    pub fn is_hopeless(&self, here: &Point) -> bool {
        self.judge.miss(here) > HOPELESS + 3.0 * self.judge.noise(here)
    }

    /// Goes on from an answer that fresh trials did not bear out, with twice the trials.
    pub fn think_again(&mut self, values: Vec<f64>) -> Going<Point> {
        (self.surface.boost, self.judge.caution) = (self.surface.boost * 2, self.judge.caution.warier());
        let here = self.surface.read(values, 0)?;
        self.best = None;
        let here = self.walk(here)?;
        if self.judge.miss(&here) > 0.0 { self.sweep(here) } else { Ok(here) }
    }

    pub fn note(&mut self, point: &Point) {
        let judge = Judge { minds_change: true, ..self.judge };
        let is_better = |best: &Point| (point.level, judge.cost(point)) < (best.level, judge.cost(best));
        if self.best.as_ref().is_none_or(is_better) {
            self.best = Some(point.clone());
        }
    }

    pub fn slopes(&mut self, here: &Point) -> Going<Slopes> {
        let level = here.level.max(LEVEL_OF_SLOPES.min(self.surface.coarsest().saturating_sub(1)));
        self.probes.slopes(&mut self.surface, self.joint, here, level)
    }

    /// Takes steps at one level for as long as they help.
    pub fn walk(&mut self, mut here: Point) -> Going<Point> {
        let fineness = if here.level >= self.surface.coarsest() { 2 } else { here.level.min(2) };
        let mut pace = Pace { boldness: BOLDNESS[1], readings: MOST_READINGS[fineness as usize] };
        self.note(&here);
        while pace.readings > 0 && self.judge.cost(&here) > 0.0 {
            let slopes = self.slopes(&here)?;
            let Some(next) = self.haggle(&here, &slopes, &mut pace)? else { break };
            here = next;
            self.note(&here);
        }
        Ok(here)
    }

    /// One step, at the lowest price for a miss that gives one.
    fn haggle(&mut self, here: &Point, slopes: &Slopes, pace: &mut Pace) -> Going<Option<Point>> {
        let rate = slopes.going_rate(self.judge, here).filter(|_| self.joint.is_round_robin);
        let offers = rate.into_iter().flat_map(|rate| OFFERS.map(|times| (times * rate).min(COST_OF_MISS)));
        let boldness = pace.boldness;
        for price in offers.chain([COST_OF_MISS]) {
            pace.boldness = boldness;
            if let Some(next) = self.stride(Judge { price, ..self.judge }, here, slopes, pace)? {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// One step that lowers the cost, made shorter until it does.
    fn stride(
        &mut self,
        judge: Judge<'_>,
        here: &Point,
        slopes: &Slopes,
        Pace { boldness, readings }: &mut Pace,
    ) -> Going<Option<Point>> {
        let (miss, change) = (judge.miss(here), judge.change(&here.values));
        let is_worthwhile = |hoped: &Point| {
            let gain = miss - judge.miss(hoped);
            gain > (judge.noise(here) / 2.0).max(WORTHWHILE * miss).min(miss / 2.0)
                || (gain >= 0.0 && judge.change(&hoped.values) < (1.0 - WORTHWHILE) * change)
        };
        while *boldness >= BOLDNESS[0] {
            let mut from = here.clone();
            for tries in 0..=CORRECTIONS {
                let hoped = slopes.step(judge, &from, *boldness).map(|values| slopes.predict(&from, values));
                match hoped.filter(is_worthwhile) {
                    Some(hoped) if *readings > 0 => from = self.surface.read(hoped.values, here.level)?,
                    None if tries > 0 => break,
                    _ => return Ok(None),
                }
                *readings -= 1;
                if [judge, self.judge].iter().all(|judge| judge.cost(&from) < judge.cost(here)) {
                    *boldness = (*boldness * if tries == 0 { 2.0 } else { 1.0 }).min(BOLDNESS[2]);
                    return Ok(Some(from));
                }
            }
            *boldness /= 4.0;
        }
        Ok(None)
    }
}
