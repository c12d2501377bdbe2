//! Where values move win rates in jumps, a roster may fit its band only at some overall strength. Strengthening the
//! weakest entrant again and again goes through every strength, each as even as it can be; so does weakening the
//! strongest. Moving one that misses toward the middle passes its miss on, until it comes to one with room to spare.

use super::search::Search;
use super::slopes::Slopes;
use super::surface::{Going, Point};

/// For each entrant, there are so many rungs up and down, and then so many toward the middle.
const RUNGS: [usize; 2] = [8, 40];
/// A rung moves a win rate by a share of the tolerance that is drawn between these, or by one step if that is more.
const RISE: [f64; 2] = [0.1, 0.7];
/// So many of the best rungs are read as finely as the values in hand.
const FINALISTS: usize = 9;

impl Search<'_> {
    /// Reads rungs at `level`, until one meets the targets or the surface's work comes to its `end`.
    pub fn climb_ladders(&mut self, here: Point, level: u32, end: u64) -> Going<Point> {
        let (slopes, foot) = (self.slopes(&here)?, self.surface.read(here.values.clone(), level)?);
        let [up_and_down, inward] = RUNGS.map(|rungs| rungs * self.joint.gauges.len());
        let ladders = (0..up_and_down).map(|turn| turn % 2).chain(std::iter::repeat_n(2, inward));
        let (mut tops, mut rungs) = ([foot.clone(), foot.clone(), foot], Vec::new());
        for ladder in ladders {
            let top = &mut tops[ladder];
            let mut places = Vec::from_iter(0..top.figures.len());
            places.sort_by(|&a, &b| top.figures[a].value.total_cmp(&top.figures[b].value));
            let entrant = match ladder {
                0 => places.first(),
                1 => places.last(),
                _ => {
                    let misses: Vec<f64> = self.judge.misses(top).collect();
                    places.retain(|&place| misses[place] > 0.0);
                    places.get(self.dice.roll(places.len() as u64) as usize)
                }
            };
            let Some(values) = entrant.and_then(|&entrant| self.next_rung(top, &slopes, entrant)) else { continue };
            *top = self.surface.read(values, level)?;
            rungs.push((self.judge.cost(top), top.values.clone()));
            if self.surface.work >= end || (level == here.level && self.judge.miss(top) == 0.0) {
                break;
            }
        }
        rungs.sort_by(|a, b| a.0.total_cmp(&b.0));
        rungs.dedup();
        let finalists = rungs.into_iter().take(FINALISTS).map(|(_, values)| values).collect();
        Ok(self.challenge(&here, finalists)?.unwrap_or(here))
    }

    /// Moves an entrant toward a half by the finest of its own knobs, if any can go further.
    fn next_rung(&mut self, top: &Point, slopes: &Slopes, entrant: usize) -> Option<Vec<f64>> {
        let (gauge, way) = (&self.joint.gauges[entrant], 0.5 - top.figures[entrant].value);
        let rise = self.dice.uniform(RISE[0], RISE[1]) * gauge.tolerance();
        let moved = |place: usize| {
            let (knob, slope, value) = (&self.joint.knobs[place], slopes.of[place][entrant], top.values[place]);
            let length = (rise / slope.abs()).max(knob.range.step.unwrap_or(0.0)).min(knob.width());
            let moved = knob.rounded(value + length.copysign(way * slope), length / 2.0);
            let is_own = slope != 0.0 && self.joint.bearing(place, gauge) == 1.0;
            (is_own && moved != value).then(|| (knob.share_of(length), place, moved))
        };
        let (_, place, value) = (0..top.values.len()).filter_map(moved).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(top.with(place, value))
    }
}
