//! Why a target is missed, by the slopes at the nearest values.

use indexmap::IndexMap;

use super::judge::outside;
use super::slopes::Slopes;
use super::surface::Point;
use crate::lab::Miss;
use crate::scenario::Joint;

#[derive(Default)]
pub(super) struct Obstacles {
    /// Two gauges, and the knobs that help one only by harming the other.
    pub conflicts: IndexMap<[usize; 2], Vec<usize>>,
    /// The missed gauges that no other stands in the way of.
    pub alone: IndexMap<usize, Miss>,
}

impl Obstacles {
    pub fn at(joint: &Joint<'_>, here: &Point, slopes: &Slopes, missed: impl Iterator<Item = usize>) -> Self {
        let (mut found, gauges) = (Self::default(), &joint.gauges);
        for own in missed {
            let (band, now) = (gauges[own].band, here.figures[own].value);
            let (mut is_opposed, mut could_reach) = (false, false);
            // Every entrant of a round robin has a small say in every other's win rate.
            let is_lever = |place: usize| {
                let (all, own) = (&slopes.of[place], slopes.of[place][own].abs());
                own > 0.0 && (!joint.is_round_robin || all.iter().all(|slope| slope.abs() <= 2.0 * own))
            };
            for (place, knob) in joint.knobs.iter().enumerate().filter(|(place, _)| is_lever(*place)) {
                let by = (band[0].midpoint(band[1]) - now) / slopes.of[place][own];
                let by = by.abs().max(knob.range.step.unwrap_or(0.0)).copysign(by);
                let hoped = slopes.predict(here, here.with(place, knob.snapped(here.values[place] + by)));
                let harm = |other: usize| {
                    let [after, before] = [&hoped, here].map(|at| outside(gauges[other].band, at.figures[other].value));
                    (after - before - here.figures[other].error) / gauges[other].tolerance()
                };
                let rise = (hoped.figures[own].value - now).abs();
                could_reach |= rise >= outside(band, now) && rise > 0.0;
                let others = (0..gauges.len()).filter(|&other| other != own && harm(other) > 0.0);
                if let Some(other) = others.max_by(|&a, &b| harm(a).total_cmp(&harm(b))) {
                    let knobs = found.conflicts.entry([own.min(other), own.max(other)]).or_default();
                    knobs.extend(Some(place).filter(|place| !knobs.contains(place)));
                    is_opposed = true;
                }
            }
            if !is_opposed {
                found.alone.insert(own, if could_reach { Miss::InsideJump } else { Miss::OutOfReach });
            }
        }
        found
    }
}
