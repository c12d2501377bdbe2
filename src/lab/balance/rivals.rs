//! What slopes cannot find, among jumps, plateaus and whole numbers: other values, tried against those in hand.

use super::judge::outside;
use super::search::Search;
use super::slopes::{Probes, Slopes};
use super::surface::{Figure, Going, Point};
use crate::scenario::Knob;

/// A scan takes so many even steps across a range, and then halves the step so many times around the value in hand.
const SCAN: (u32, u32) = (8, 4);
const MOST_SWEEPS: usize = 8;
/// A new start is the best of so many drawn at random.
const DRAWS: usize = 12;
/// In a round robin, it moves so many values by up to this share of their ranges.
const KICKED: f64 = 3.0;
const KICK: f64 = 0.1;
/// How many rough readings the first escape may cost, and how long a list of all the values may be: with sampling,
/// with exact odds, and where a team searches.
const EFFORT: [[usize; 2]; 3] = [[160, 1000], [200, 400], [30, 30]];
/// A value is taken back toward today's by the whole way, by half of it, and so on so many times: where its slopes
/// have already found the edge of a band, and where figures may jump.
const RETREATS: [u32; 2] = [0, 5];
/// A round of that is followed by another if it took back this share of the change.
const WORTH_ANOTHER_ROUND: f64 = 0.02;
/// Two values in steps are traded against each other by up to so many steps, in so many of the likeliest ways.
const TRADES: (i32, usize) = (3, 24);
/// A figure whose error is under this share of its tolerance may well move in jumps.
const STEADY: f64 = 0.02;

impl Search<'_> {
    fn effort(&self) -> [usize; 2] {
        EFFORT[if self.plan.has_search { 2 } else { usize::from(self.plan.trials.is_none()) }]
    }

    /// The best of some rivals, if it beats what is `held`. Each is read more finely for as long as it could.
    pub fn challenge(&mut self, held: &Point, mut rivals: Vec<Vec<f64>>) -> Going<Option<Point>> {
        let (judge, mut read) = (self.judge, Vec::new());
        rivals.retain(|rival| *rival != held.values);
        for level in (held.level..=self.surface.coarsest().max(held.level)).rev() {
            read = self.surface.read_all(rivals, level)?;
            let [mut lenient, mut strict] = [judge; 2];
            if level > held.level {
                (lenient.caution, strict.caution) = (judge.caution.lenient(), judge.caution.with_leeway(0.0));
                self.sharpen(&mut read, held, level)?;
            }
            let room = if judge.miss(held) > 0.0 { read.len().div_ceil(3) } else { read.len() };
            read.retain(|rival| judge.prefers(lenient.miss(rival), &rival.values, held));
            read.sort_by(|a, b| strict.cost(a).total_cmp(&strict.cost(b)));
            rivals = read.iter().take(room).map(|rival| rival.values.clone()).collect();
        }
        Ok(read.into_iter().next().inspect(|winner| self.note(winner)))
    }

    /// A figure that shares most of its battles with the one `held` is that, and the little by which they differ.
    fn sharpen(&mut self, rivals: &mut [Point], held: &Point, level: u32) -> Going<()> {
        if !self.joint.is_round_robin || rivals.is_empty() {
            return Ok(());
        }
        let rough = self.surface.read(held.values.clone(), level)?;
        for rival in rivals {
            let changed: Vec<usize> =
                (0..held.values.len()).filter(|&at| rival.values[at] != held.values[at]).collect();
            for (place, (gauge, figure)) in self.joint.gauges.iter().zip(&mut rival.figures).enumerate() {
                let share: f64 = changed.iter().map(|&knob| self.joint.bearing(knob, gauge)).sum();
                if share < 0.5 {
                    let (fine, rise) = (held.figures[place], figure.value - rough.figures[place].value);
                    let error = fine.finest_error + figure.error * (2.0 * share).sqrt();
                    *figure = Figure { value: fine.value + rise, error, ..fine };
                }
            }
        }
        Ok(())
    }

    /// Whether a knob bears on all the battles of a figure that misses.
    fn is_lever(&self, knob: usize, here: &Point) -> bool {
        let mut gauges = self.joint.gauges.iter().zip(self.judge.misses(here));
        gauges.any(|(gauge, miss)| miss > 0.0 && self.joint.bearing(knob, gauge) == 1.0)
    }

    /// Scans each knob's range in turn, until the targets are met or nothing helps.
    pub fn sweep(&mut self, mut here: Point) -> Going<Point> {
        for _ in 0..MOST_SWEEPS {
            let before = here.clone();
            for (place, knob) in self.joint.knobs.iter().enumerate() {
                if self.judge.miss(&here) == 0.0 {
                    return Ok(here);
                }
                if here.level < self.surface.coarsest() && !self.is_lever(place, &here) {
                    continue;
                }
                let rivals = scanned(knob, here.values[place]).into_iter().map(|value| here.with(place, value));
                here = self.challenge(&here, rivals.collect())?.unwrap_or(here);
            }
            if self.judge.miss(&here) >= self.judge.miss(&before) {
                break;
            }
        }
        Ok(here)
    }

    /// Looks for a way out from values that miss, by new starts. It tries less hard the more `earlier` escapes there were.
    pub fn escape(&mut self, mut here: Point, earlier: usize) -> Going<Point> {
        let end = self.surface.work + (self.effort()[0] / (earlier + 1)) as u64 * self.surface.work_of_a_reading();
        let (coarsest, probes) = (self.surface.coarsest(), self.probes.clone());
        // A round robin is often stuck by small misses, which a rough reading would not see.
        let is_close = self.joint.is_round_robin && here.has_dice() && !self.is_hopeless(&here);
        let level = here.level.max(if is_close { coarsest.min(1) } else { coarsest });
        if self.joint.is_round_robin {
            here = self.climb_ladders(here, level, end)?;
        }
        for turn in 0..self.effort()[0] {
            if !self.is_stuck(&here) || self.surface.work >= end {
                break;
            }
            let draws = (0..if self.joint.is_round_robin { 1 } else { DRAWS })
                .map(|_| self.new_start(&here, turn + 2 * earlier))
                .collect();
            let drawn = self.surface.read_all(draws, coarsest.max(level))?.into_iter();
            let Some(start) = drawn.min_by(|a, b| self.judge.miss(a).total_cmp(&self.judge.miss(b))) else { break };
            (self.probes, self.judge.minds_change) = (Probes::new(self.joint), false);
            let reached = self.descend(start, level);
            self.judge.minds_change = true;
            let reached = reached?;
            if let Some(better) = self.challenge(&here, vec![reached.values])? {
                here = self.walk(better)?;
            }
        }
        self.probes = probes;
        Ok(here)
    }

    /// Walks at each level down to this one, and then scans.
    fn descend(&mut self, start: Point, level: u32) -> Going<Point> {
        let mut here = self.walk(start)?;
        for finer in (level..here.level).rev() {
            here = self.surface.read(here.values, finer)?;
            here = self.walk(here)?;
        }
        self.sweep(here)
    }

    /// Anywhere at all. In a round robin that is seldom even, so there a few are moved or, further each turn, all.
    fn new_start(&mut self, here: &Point, turn: usize) -> Vec<f64> {
        let furthest = (KICK * (turn + 1) as f64 / 2.0).min(0.5);
        let (shift, few) = (self.dice.uniform(-furthest, furthest), KICKED / self.joint.knobs.len() as f64);
        let value = |(knob, &value): (&Knob, &f64)| {
            let drawn = match (self.joint.is_round_robin, turn % 2) {
                (false, _) => self.dice.uniform(knob.range.low, knob.range.high),
                (true, 1) => value + shift * knob.width(),
                (true, _) if self.dice.chance(few) => value + self.dice.uniform(-KICK, KICK) * knob.width(),
                (true, _) => return value,
            };
            knob.rounded(drawn, knob.width() / 200.0)
        };
        self.joint.knobs.iter().zip(&here.values).map(value).collect()
    }

    /// Takes back whatever change the targets do not need.
    pub fn trim(&mut self, mut here: Point) -> Going<Point> {
        if self.judge.cost(&here) == 0.0 {
            return Ok(here);
        }
        let slopes = self.slopes(&here)?;
        for _ in 0..MOST_SWEEPS {
            let before = self.judge.change(&here.values);
            for (place, knob) in self.joint.knobs.iter().enumerate() {
                let is_smooth = self.is_smooth(&slopes.of[place], &here);
                let values = retreats(knob, here.values[place], RETREATS[usize::from(!is_smooth)]);
                let mut rivals: Vec<_> = values.map(|value| here.with(place, value)).collect();
                rivals.retain(|rival| !is_smooth || self.is_likely(&slopes, &here, rival));
                here = self.challenge(&here, rivals)?.unwrap_or(here);
            }
            here = self.challenge(&here, self.trades(&slopes, &here))?.unwrap_or(here);
            if self.judge.change(&here.values) >= (1.0 - WORTH_ANOTHER_ROUND) * before {
                break;
            }
        }
        self.try_all(here)
    }

    /// Whether the figure that a knob moves most has dice to smooth it.
    fn is_smooth(&self, slopes: &[f64], here: &Point) -> bool {
        let each = self.joint.gauges.iter().zip(slopes).zip(&here.figures).filter(|((_, slope), _)| **slope != 0.0);
        let each =
            each.map(|((gauge, slope), figure)| [slope.abs(), figure.finest_error].map(|it| it / gauge.tolerance()));
        each.max_by(|a, b| a[0].total_cmp(&b[0])).is_some_and(|[_, error]| error >= STEADY)
    }

    /// Whether some values would do no worse, if each figure moved only half as far as its slopes say.
    fn is_likely(&self, slopes: &Slopes, here: &Point, values: &[f64]) -> bool {
        let hoped = slopes.predict(here, values.to_vec());
        self.joint.gauges.iter().zip(&here.figures).zip(hoped.figures).all(|((gauge, &now), hoped)| {
            let band = self.judge.caution.band(gauge, now);
            outside(band, now.value.midpoint(hoped.value)) <= outside(band, now.value) + now.error / 2.0
        })
    }

    /// Some steps of one knob back toward today's value, and some of another to make up for them.
    fn trades(&self, slopes: &Slopes, here: &Point) -> Vec<Vec<f64>> {
        let (judge, knobs) = (self.judge, &self.joint.knobs);
        let moves = |place: usize| {
            let (knob, value) = (&knobs[place], here.values[place]);
            let moved =
                move |step: f64| (-TRADES.0..=TRADES.0).map(move |by| knob.snapped(value + f64::from(by) * step));
            knob.range
                .step
                .into_iter()
                .flat_map(moved)
                .filter(move |moved| *moved != value)
                .map(move |moved| (place, moved))
        };
        let all: Vec<(usize, f64)> = (0..knobs.len()).flat_map(moves).collect();
        let saving = |&(place, value): &(usize, f64)| {
            let knob = &knobs[place];
            knob.share_of((here.values[place] - knob.start()).abs() - (value - knob.start()).abs())
        };
        let mut found = Vec::new();
        for (at, first) in all.iter().enumerate() {
            for second in all[at..].iter().filter(|second| second.0 != first.0 && saving(first) + saving(second) > 1e-9)
            {
                let mut values = here.with(first.0, first.1);
                values[second.0] = second.1;
                if self.is_likely(slopes, here, &values) {
                    found.push((judge.cost(&slopes.predict(here, values.clone())), values));
                }
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().take(TRADES.1).map(|(_, values)| values).collect()
    }

    /// Where every value is in steps and few sets of them could be better, tries each, the least change first.
    fn try_all(&mut self, mut here: Point) -> Going<Point> {
        let (judge, limit) = (self.judge, self.effort()[1]);
        let most = if judge.miss(&here) > 0.0 { f64::INFINITY } else { judge.change(&here.values) - 1e-9 };
        let mut all = vec![Vec::new()];
        for knob in &self.joint.knobs {
            let Some(step) = knob.range.step else { return Ok(here) };
            let reach = (most * knob.width() / step).min(knob.range.steps()).min(limit as f64) as i32;
            let mut values: Vec<f64> =
                (-reach..=reach).map(|by| knob.snapped(knob.start() + f64::from(by) * step)).collect();
            values.dedup();
            let longer =
                all.iter().flat_map(|first: &Vec<f64>| values.iter().map(|value| [&first[..], &[*value]].concat()));
            all = longer.filter(|values| judge.change(values) < most).take(limit + 1).collect();
            if all.len() > limit {
                return Ok(here);
            }
        }
        all.sort_by(|a, b| judge.change(a).total_cmp(&judge.change(b)));
        for some in all.chunks(DRAWS) {
            let could_win = |rival: &&Vec<f64>| judge.prefers(0.0, rival, &here);
            here = self.challenge(&here, some.iter().filter(could_win).cloned().collect())?.unwrap_or(here);
        }
        Ok(here)
    }
}

fn scanned(knob: &Knob, value: f64) -> Vec<f64> {
    let stride = knob.width() / f64::from(SCAN.0);
    let across = (0..=SCAN.0).map(|steps| knob.rounded(knob.range.low + f64::from(steps) * stride, stride / 10.0));
    let near = (1..=SCAN.1).map(|halvings| stride / f64::from(1 << halvings)).chain(knob.range.step);
    let near = near.flat_map(|by| [-by, by].map(|by| knob.rounded(value + by, by.abs() / 4.0)));
    let mut values: Vec<f64> = across.chain(near).chain([knob.start()]).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

fn retreats(knob: &Knob, value: f64, halvings: u32) -> impl Iterator<Item = f64> {
    let way = knob.start() - value;
    let lengths = (0..=halvings).map(move |halvings| way.abs() / f64::from(1 << halvings));
    let lengths = lengths.chain(knob.range.step).filter(move |length| *length <= way.abs() && way != 0.0);
    lengths.map(move |length| knob.rounded(value + length.copysign(way), (length / 2.0).max(way.abs() / 100.0)))
}
