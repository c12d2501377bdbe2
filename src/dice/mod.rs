//! The host's only source of chance.
//!
//! Every draw takes exactly one number from the stream, and a larger number gives a larger
//! result. Stored seeds depend on all of this: the tests pin it.

mod best_of;

pub(crate) use best_of::BestOf;

/// The stream is xoshiro256++, seeded by SplitMix64. It is written out here as compiled code must do the same.
pub(crate) const RESULT_TURN: u32 = 23;
pub(crate) const SHIFT: u32 = 17;
pub(crate) const STATE_TURN: u32 = 45;
const SEED_STEP: u64 = 0x9E37_79B9_7F4A_7C15;
/// The furthest from 0 that the bound of a roll may be, which keeps every result exact as a float.
pub(crate) const MAX_BOUND: i64 = 1 << 53;
/// A fraction is a number without its lowest bits, times the unit.
pub(crate) const SPARE_BITS: u32 = 11;
pub(crate) const FRACTION_UNIT: f64 = 1.0 / (1u64 << 53) as f64;

/// The dice of one trial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dice {
    stream: [u64; 4],
    key: u64,
}

impl Dice {
    pub const STREAM_OFFSET: usize = std::mem::offset_of!(Self, stream);

    /// The dice for one trial of a seed, independent of every other trial.
    #[inline(always)]
    pub fn new(seed: u64, trial: u64) -> Self {
        let key = scramble(scramble(seed).wrapping_add(trial));
        let word = |steps: u64| scramble(key.wrapping_add(SEED_STEP.wrapping_mul(steps)));
        Self { stream: [word(1), word(2), word(3), word(4)], key }
    }

    /// Tells one trial from another, and says nothing of how far its dice have got.
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    fn number(&mut self) -> u64 {
        let [a, b, c, d] = self.stream;
        self.stream = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << SHIFT, (d ^ b).rotate_left(STATE_TURN)];
        a.wrapping_add(d).rotate_left(RESULT_TURN).wrapping_add(a)
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        fraction(self.number()) < probability
    }

    /// One of `0..sides`.
    #[inline]
    pub fn roll(&mut self, sides: u64) -> u64 {
        ((u128::from(self.number()) * u128::from(sides)) >> 64) as u64
    }

    /// The best of `times` rolls of `0..sides`.
    #[inline]
    pub fn roll_best(&mut self, sides: u64, times: f64, best_of: &mut BestOf) -> u64 {
        best_of.roll(self.number(), sides, times)
    }

    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * fraction(self.number())
    }
}

/// A number of the stream as one from 0 up to, but not including, 1.
#[inline]
fn fraction(number: u64) -> f64 {
    (number >> SPARE_BITS) as i64 as f64 * FRACTION_UNIT
}

/// SplitMix64's output function: neighbouring inputs give unrelated outputs.
#[inline]
pub(crate) fn scramble(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAWS: u64 = 100_000;

    /// How often the first draw of a trial satisfies `event`.
    fn frequency(event: impl Fn(&mut Dice) -> bool) -> f64 {
        (1..=DRAWS).filter(|&trial| event(&mut Dice::new(7, trial))).count() as f64 / DRAWS as f64
    }

    /// The expected values come from a separate implementation of SplitMix64 and xoshiro256++.
    #[test]
    fn streams_are_pinned() {
        let mut dice = Dice::new(1, 1);
        assert_eq!(dice.number(), 15_214_791_934_562_887_077);
        assert_eq!(dice.roll(1000), 854);
        assert_eq!(dice.uniform(0.0, 1.0), 0.7049295157300793);
        assert_eq!(dice.roll_best(1000, 2.5, &mut BestOf::default()), 888);
        assert_eq!(Dice::new(u64::MAX, 1_000_000).number(), 17_515_142_840_757_338_826);
    }

    #[test]
    fn certain_outcomes_still_draw() {
        let (mut certain, mut rolled) = (Dice::new(1, 1), Dice::new(1, 1));
        assert!(certain.chance(1.0));
        assert!(!certain.chance(0.0));
        rolled.roll(6);
        rolled.roll(1);
        assert_eq!(certain, rolled);
    }

    #[test]
    fn draws_follow_their_distributions() {
        assert!((frequency(|dice| dice.chance(0.3)) - 0.3).abs() < 0.006);
        for face in 0..6 {
            assert!((frequency(|dice| dice.roll(6) == face) - 1.0 / 6.0).abs() < 0.006);
            let at_most = ((face + 1) as f64 / 6.0).powf(2.5);
            assert!((frequency(|dice| dice.roll_best(6, 2.5, &mut BestOf::default()) <= face) - at_most).abs() < 0.006);
        }
    }
}
