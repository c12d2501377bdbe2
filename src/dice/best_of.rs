//! The best of several rolls, from one number of the stream.
//!
//! The formula takes a logarithm and an exponential. Most stretches of the stream's numbers give one
//! face throughout, so that face is remembered, and the result is the formula's to the bit.

use super::fraction;

const STRETCH_BITS: u32 = 11;
/// With more sides, too many stretches would have two faces.
const MAX_SIDES: u64 = 512;
const MAX_TABLES: usize = 12;
/// Far more than the formula can be out by rounding.
const MARGIN: f64 = 1e-9;
const UNKNOWN: u16 = u16::MAX;
const MIXED: u16 = u16::MAX - 1;

struct Table {
    sides: u64,
    times: f64,
    faces: Box<[u16; 1 << STRETCH_BITS]>,
}

/// Remembers the first few kinds of roll that it is asked for.
#[derive(Default)]
pub(crate) struct BestOf(Vec<Table>);

/// Inverts P(result < k) = (k / sides)^times. `scale` is 1, but for finding bounds.
fn face(number: u64, sides: u64, times: f64, scale: f64) -> u64 {
    let best = libm::exp(libm::log(fraction(number)) / times);
    ((best * sides as f64 * scale) as u64).min(sides - 1)
}

impl BestOf {
    /// The best of `times` rolls of `0..sides`.
    #[inline]
    pub fn roll(&mut self, number: u64, sides: u64, times: f64) -> u64 {
        let table = self.0.iter().find(|table| table.times.to_bits() == times.to_bits() && table.sides == sides);
        match table.map(|table| table.faces[(number >> (64 - STRETCH_BITS)) as usize]) {
            Some(known) if known < MIXED => known.into(),
            _ => self.work_out(number, sides, times),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, number: u64, sides: u64, times: f64) -> u64 {
        let (has_room, stretch) =
            (self.0.len() < MAX_TABLES && sides <= MAX_SIDES, (number >> (64 - STRETCH_BITS)) as usize);
        match self.0.iter_mut().find(|table| table.times == times && table.sides == sides) {
            Some(table) if table.faces[stretch] == UNKNOWN => {
                let within = u64::MAX >> STRETCH_BITS;
                let (least, most) = (
                    face(number & !within, sides, times, 1.0 - MARGIN),
                    face(number | within, sides, times, 1.0 + MARGIN),
                );
                table.faces[stretch] = if least == most { least as u16 } else { MIXED };
            }
            None if has_room => self.0.push(Table { sides, times, faces: Box::new([UNKNOWN; _]) }),
            _ => {}
        }
        face(number, sides, times, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn a_remembered_face_is_the_formulas() {
        let (mut best_of, mut dice) = (BestOf::default(), Dice::new(5, 1));
        let kinds =
            [1, 2, 64, 512, 513].into_iter().flat_map(|sides| [1e-9, 1.0, 2.0, 7.3].map(|times| (sides, times)));
        for (sides, times) in kinds {
            for _ in 0..8000 {
                // The ends of a stretch are where a face would be wrong.
                let (number, within) = (dice.number(), u64::MAX >> STRETCH_BITS);
                for number in [number, number & !within, number | within] {
                    assert_eq!(best_of.roll(number, sides, times), face(number, sides, times, 1.0), "{sides} {times}");
                }
            }
        }
        assert!(best_of.0[9].faces.iter().filter(|&&face| face < MIXED).count() > 1800);
    }
}
