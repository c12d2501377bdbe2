//! The best of several rolls, from one number of the stream.
//!
//! The formula takes a logarithm and an exponential. Most stretches of the stream's numbers give one
//! face throughout, so that face is remembered, and the result is the formula's to the bit.

use super::fraction;

const STRETCH_BITS: u32 = 11;
/// With more sides, too many stretches would have two faces.
const MAX_SIDES: u64 = 512;
const MAX_TABLES: usize = 12;
/// Far more than the formula, or its inverse, can be out by rounding.
const MARGIN: f64 = 1e-9;
const STRETCHES: usize = 1 << STRETCH_BITS;
const MIXED: u16 = u16::MAX;

struct Table {
    sides: u64,
    times: f64,
    faces: Box<[u16; STRETCHES]>,
}

/// Remembers the first few kinds of roll that it is asked for.
#[derive(Default)]
pub(crate) struct BestOf(Vec<Table>);

/// Inverts P(result < k) = (k / sides)^times.
fn face(number: u64, sides: u64, times: f64) -> u64 {
    let best = libm::exp(libm::log(fraction(number)) / times);
    ((best * sides as f64) as u64).min(sides - 1)
}

impl Table {
    fn new(sides: u64, times: f64) -> Self {
        // The place among the stretches, a little before or after, at which a face begins.
        let start = |face: u64, margin: f64| {
            (libm::pow(face as f64 / sides as f64 * (1.0 + margin), times) + margin) * STRETCHES as f64
        };
        let mut faces = Box::new([MIXED; STRETCHES]);
        for face in 0..sides {
            let first = if face == 0 { 0 } else { start(face, MARGIN).ceil() as usize };
            let end = if face + 1 == sides { STRETCHES } else { start(face + 1, -MARGIN) as usize };
            faces.get_mut(first..end).unwrap_or_default().fill(face as u16);
        }
        Self { sides, times, faces }
    }
}

impl BestOf {
    /// The best of `times` rolls of `0..sides`.
    #[inline]
    pub fn roll(&mut self, number: u64, sides: u64, times: f64) -> u64 {
        let table = self.0.iter().find(|table| table.times.to_bits() == times.to_bits() && table.sides == sides);
        match table.map(|table| table.faces[(number >> (64 - STRETCH_BITS)) as usize]) {
            Some(known) if known != MIXED => known.into(),
            found => self.work_out(number, sides, times, found.is_none()),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, number: u64, sides: u64, times: f64, is_new: bool) -> u64 {
        if is_new && self.0.len() < MAX_TABLES && sides <= MAX_SIDES {
            self.0.push(Table::new(sides, times));
        }
        face(number, sides, times)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn a_remembered_face_is_the_formulas() {
        let mut dice = Dice::new(5, 1);
        let kinds = [1, 2, 64, 512, 513]
            .into_iter()
            .flat_map(|sides| [1e-300, 1e-9, 0.7, 1.0, 2.0, 7.3, 1e9, 1e300].map(|times| (sides, times)));
        for (sides, times) in kinds {
            let mut best_of = BestOf::default();
            for stretch in 0..STRETCHES as u64 {
                // The ends of a stretch are where a face would be wrong.
                let (number, within) =
                    (stretch << (64 - STRETCH_BITS) | dice.number() >> STRETCH_BITS, u64::MAX >> STRETCH_BITS);
                for number in [number, number & !within, number | within] {
                    assert_eq!(best_of.roll(number, sides, times), face(number, sides, times), "{sides} {times}");
                }
            }
        }
        assert!(Table::new(64, 2.0).faces.iter().filter(|&&face| face == MIXED).count() < 130);
    }
}
