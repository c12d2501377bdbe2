//! The dice as scripts call them, and the results that a scenario fixes.

use super::branches::Halt;
use crate::battle::engine::live::LiveBattle;
use crate::battle::rules::plan::FightPlan;
use crate::content::node::{Node, Value};
use crate::diagnostic::{Located, Result};
use crate::script::Flow;

#[derive(Clone, Copy)]
pub(crate) enum Face {
    Truth(bool),
    Number(f64),
}

/// The result of one draw.
pub(crate) type FixedDie = Located<Face>;

impl FixedDie {
    pub(crate) fn read_all(list: &Node) -> Result<Vec<Self>> {
        let read = |node: &Node| match node.value {
            Value::Number(number) => Ok(node.located(Face::Number(number))),
            _ => node.truth().map(|truth| node.located(Face::Truth(truth))),
        };
        list.list()?.iter().map(read).collect()
    }
}

impl LiveBattle {
    /// The next fixed result, which `accept` must find possible for the draw that `call` names.
    #[cold]
    fn fixed<T>(&mut self, call: String, accept: impl FnOnce(Face) -> Option<T>) -> Flow<T> {
        let dice = &self.game.prepared.fixed_dice;
        let place = dice.len() - self.fixed_dice_to_come();
        let die = dice[place].clone();
        self.runtime.fixed_dice_left -= 1;
        accept(die.value).ok_or_else(|| {
            let message = format!(
                "`{call}` cannot give {}, which is draw {} of the `dice` at {}",
                die.span.text(),
                place + 1,
                die.span
            );
            self.runtime.fail_with(
                message,
                "list one result for each draw, in order: true or false for `chance`, and a number for a roll",
            )
        })
    }

    #[inline]
    pub(crate) fn chance(&mut self, p: f64) -> Flow<bool> {
        // As bits, the floats from 0 to 1 come first.
        if p.to_bits() <= 1f64.to_bits() && self.runtime.fixed_dice_left == 0 {
            Ok(self.runtime.dice.chance(p))
        } else {
            self.odd_chance(p)
        }
    }

    #[cold]
    fn odd_chance(&mut self, p: f64) -> Flow<bool> {
        self.runtime.check_chance(p)?;
        if self.runtime.fixed_dice_left > 0 { self.fixed_chance(p) } else { Ok(self.runtime.dice.chance(p)) }
    }

    #[cold]
    fn fixed_chance(&mut self, p: f64) -> Flow<bool> {
        if self.fixed_dice_to_come() == 0 {
            return Ok(p >= 1.0 || (p > 0.0 && self.branch(2, |result| [1.0 - p, 1.0][result as usize])? == 1));
        }
        self.fixed(format!("chance({p})"), |face| match face {
            Face::Truth(truth) if (truth && p > 0.0) || (!truth && p < 1.0) => Some(truth),
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn roll_floats(&mut self, lo: f64, hi: f64, times: Option<f64>) -> Flow<i64> {
        let (lo, hi) = (self.runtime.roll_bound(lo)?, self.runtime.roll_bound(hi)?);
        self.roll(lo, hi, times)
    }

    /// One roll, or the best of `times`.
    #[inline]
    pub(crate) fn roll(&mut self, lo: i64, hi: i64, times: Option<f64>) -> Flow<i64> {
        self.runtime.check_roll(lo, hi, times)?;
        if self.runtime.fixed_dice_left > 0 {
            return self.fixed_roll(lo, hi, times.unwrap_or(1.0));
        }
        Ok(self.runtime.draw_roll(lo, hi, times))
    }

    #[cold]
    fn fixed_roll(&mut self, lo: i64, hi: i64, times: f64) -> Flow<i64> {
        if self.fixed_dice_to_come() == 0 {
            let sides = (hi - lo + 1).cast_unsigned();
            let face = self.branch(sides, |face| libm::pow((face + 1) as f64 / sides as f64, times))?;
            return Ok(lo + face.cast_signed());
        }
        self.fixed(format!("roll({lo}, {hi})"), |face| match face {
            Face::Number(number) if number.fract() == 0.0 => {
                Some(number as i64).filter(|face| (lo..=hi).contains(face))
            }
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn uniform(&mut self, lo: f64, hi: f64) -> Flow<f64> {
        self.runtime.check_uniform(lo, hi)?;
        if self.runtime.fixed_dice_left == 0 {
            Ok(self.runtime.dice.uniform(lo, hi))
        } else {
            self.fixed_uniform(lo, hi)
        }
    }

    #[cold]
    fn fixed_uniform(&mut self, lo: f64, hi: f64) -> Flow<f64> {
        if self.fixed_dice_to_come() > 0 {
            return self.fixed(format!("uniform({lo}, {hi})"), |face| match face {
                Face::Number(number) if (lo..=hi).contains(&number) => Some(number),
                _ => None,
            });
        }
        if lo == hi {
            return Ok(lo);
        }
        self.branches().halt = Some(Halt::Continuous);
        let substitute = format!("{lo:?} + roll(0, 20) * {}", crate::text::number((hi - lo) / 20.0, 9));
        Err(self.runtime.fail_with(
            "exact odds need draws with a few results, and `uniform` has endless ones",
            format!("draw in steps, as in `{substitute}`, or use `turnwright sim`"),
        ))
    }

    /// The place of one of a fight's options, by their weights. A fixed result counts them from 1.
    pub(crate) fn draw_fight(&mut self, FightPlan { name, weights, .. }: &FightPlan) -> Flow<usize> {
        let up_to = |option: usize| weights[..=option].iter().sum::<f64>();
        let (last, total) = (weights.len() - 1, up_to(weights.len() - 1));
        if self.runtime.fixed_dice_left == 0 {
            let mut left = self.runtime.dice.uniform(0.0, total);
            let is_drawn = |weight: &f64| {
                left -= weight;
                left < 0.0
            };
            return Ok(weights.iter().position(is_drawn).unwrap_or(last));
        }
        if self.fixed_dice_to_come() == 0 {
            return self.branch(weights.len() as u64, |option| up_to(option as usize) / total).map(|way| way as usize);
        }
        let die = &self.game.prepared.fixed_dice[self.game.prepared.fixed_dice.len() - self.fixed_dice_to_come()];
        self.runtime.fixed_dice_left -= 1;
        match die.value {
            Face::Number(number) if let Some(option) = (0..=last).find(|option| (option + 1) as f64 == number) => {
                Ok(option)
            }
            _ => {
                self.game.scenario_fault = Some(die.span.clone());
                let message = format!("the draw of the fight `{}` cannot give {}", name.value, die.span.text());
                Err(self.runtime.fail_with(message, format!("give the number of an option, from 1 to {}", last + 1)))
            }
        }
    }

    /// Fixed results that a battle never drew mean that it is not the one they were written for.
    #[inline]
    pub(crate) fn check_dice_used(&mut self) -> Flow<()> {
        if self.runtime.fixed_dice_left == 0 { Ok(()) } else { self.dice_left_over() }
    }

    #[cold]
    fn dice_left_over(&mut self) -> Flow<()> {
        let (dice, left) = (&self.game.prepared.fixed_dice, self.fixed_dice_to_come());
        if left == 0 {
            return Ok(());
        }
        self.game.scenario_fault = Some(dice[dice.len() - left].span.clone());
        let message = format!("the battle ended with {left} of the fixed dice left over");
        let help = "the fight has gone another way: look at the log, or remove the results from here on";
        Err(self.runtime.fail_with(message, help))
    }
}
