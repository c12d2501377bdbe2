//! The checks on what a script asks of the dice, which every game shares.

use super::{Flow, Runtime, Stop};
use crate::dice::MAX_BOUND;

/// How far outside 0 to 1 a sum of probabilities can stray by rounding.
const ROUNDING: f64 = 1e-9;

impl Runtime {
    pub fn check_chance(&mut self, p: f64) -> Flow<()> {
        if (-ROUNDING..=1.0 + ROUNDING).contains(&p) {
            return Ok(());
        }
        let help = "write 0.3 for 30%, and keep a sum in range with `clamp(p, 0, 1)`";
        Err(self.fail_with(format!("`chance` takes a probability from 0 to 1, but was given {p}"), help))
    }

    #[inline]
    pub fn roll_bound(&mut self, bound: f64) -> Flow<i64> {
        let whole = bound as i64;
        if whole as f64 == bound { Ok(whole) } else { Err(self.bad_bound(bound)) }
    }

    #[cold]
    fn bad_bound(&mut self, bound: f64) -> Stop {
        self.fail_with(
            format!("the bounds of a roll must be whole numbers, but one is {bound}"),
            "round it with `floor`, or use `uniform`",
        )
    }

    #[inline]
    pub fn check_roll(&mut self, lo: i64, hi: i64, times: Option<f64>) -> Flow<()> {
        let is_bad = lo > hi
            || lo < -MAX_BOUND
            || hi > MAX_BOUND
            || times.is_some_and(|times| !(times > 0.0 && times.is_finite()));
        if is_bad { Err(self.bad_roll(lo, hi, times)) } else { Ok(()) }
    }

    #[cold]
    fn bad_roll(&mut self, lo: i64, hi: i64, times: Option<f64>) -> Stop {
        match times {
            _ if lo > hi => self.fail_with(format!("cannot roll from {lo} up to {hi}"), "put the lower bound first"),
            Some(times) if lo >= -MAX_BOUND && hi <= MAX_BOUND => {
                self.fail_with(format!("cannot take the best of {times} rolls"), "`times` must be above 0")
            }
            _ => self.fail_with(format!("cannot roll from {lo} to {hi}"), "the bounds must be within 2 ** 53 of 0"),
        }
    }

    /// One roll, or the best of `times`, that has passed its check.
    #[inline]
    pub fn draw_roll(&mut self, lo: i64, hi: i64, times: Option<f64>) -> i64 {
        let sides = (hi - lo + 1).cast_unsigned();
        let face = match times {
            Some(times) => self.dice.roll_best(sides, times, &mut self.best_of),
            None => self.dice.roll(sides),
        };
        lo + face.cast_signed()
    }

    #[inline]
    pub fn check_uniform(&mut self, lo: f64, hi: f64) -> Flow<()> {
        if (0.0..f64::INFINITY).contains(&(hi - lo)) {
            return Ok(());
        }
        Err(self.fail_with(format!("cannot draw from {lo} up to {hi}"), "give two finite numbers, the lower first"))
    }
}
