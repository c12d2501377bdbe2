//! The commonest draws, compiled in place. Any case that is not plain goes to the game's own code.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::dice;
use crate::script::host::functions::Draw;
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::runtime::Register;

impl Lowerer<'_> {
    pub(super) fn draw(&mut self, draw: Draw, args: &[Reg], at: usize, call: impl FnOnce(&mut Self) -> Value) -> Value {
        let fixed = self.code.emit(Class::Int, |reg| Inst::Read(reg, Register::FixedDiceLeft));
        let mut tests = vec![self.code.compare(fixed, Comparison::Equal, 0)];
        let known: Option<Vec<u64>> = args.iter().map(|&arg| self.code.known(arg)).collect();
        let limit = dice::MAX_BOUND;
        if let (Draw::Chance, Some(p)) = (draw, self.code.known(args[0]).map(f64::from_bits))
            && !(0.0..=1.0).contains(&p)
        {
            self.warn(at, format!("{p} is no probability, so this fails whenever it runs"), "write 0.3 for 30%");
        }
        match (draw, known.as_deref()) {
            // As bits, the floats from 0 to 1 come first.
            (Draw::Chance, Some(&[p])) if p <= 1f64.to_bits() => {}
            (Draw::Chance, _) => {
                let bits = [self.code.cast(args[0], Class::Int), self.code.constant(Class::Int, 1f64.to_bits() + 1)];
                tests.push(self.code.op(Op::UnsignedLess, &bits));
            }
            (Draw::Roll, Some(&[lo, hi])) if [-limit, lo.cast_signed(), hi.cast_signed(), limit].is_sorted() => {}
            (Draw::Roll, _) => tests.extend([
                self.code.compare(args[0], Comparison::GreaterOrEqual, -limit),
                self.code.op(Op::IntCompare(Comparison::LessOrEqual), args),
                self.code.compare(args[1], Comparison::LessOrEqual, limit),
            ]),
        }
        let is_plain = tests[1..].iter().fold(tests[0], |all, &test| self.code.op(Op::And, &[all, test]));
        let otherwise = |this: &mut Self| {
            this.code.mark_cold();
            call(this)
        };
        self.branch(is_plain, |this| this.plain_draw(draw, args), otherwise)
    }

    /// What [`dice::Dice`] does with its next number.
    fn plain_draw(&mut self, draw: Draw, args: &[Reg]) -> Value {
        let number = self.code.emit(Class::Int, Inst::Draw);
        match draw {
            Draw::Chance if let Some(p) = self.code.known(args[0]).map(f64::from_bits).filter(|&p| p < 1.0) => {
                let least_to_fail = self.code.word(((p / dice::FRACTION_UNIT).ceil() as u64) << dice::SPARE_BITS);
                Value::new(Ty::Bool, self.code.op(Op::UnsignedLess, &[number, least_to_fail]))
            }
            Draw::Chance => {
                let (spare, unit) = (self.code.int(dice::SPARE_BITS.into()), self.code.float(dice::FRACTION_UNIT));
                let units = self.code.op(Op::ShiftRight, &[number, spare]);
                let units = self.code.op(Op::IntToFloat, &[units]);
                let fraction = self.code.op(Op::FloatMul, &[units, unit]);
                Value::new(Ty::Bool, self.code.op(Op::FloatCompare(Comparison::Less), &[fraction, args[0]]))
            }
            Draw::Roll => {
                let (span, one) = (self.code.op(Op::IntSub, &[args[1], args[0]]), self.code.int(1));
                let sides = self.code.op(Op::IntAdd, &[span, one]);
                let face = self.code.op(Op::MulHigh, &[number, sides]);
                Value::new(Ty::Int, self.code.op(Op::IntAdd, &[args[0], face]))
            }
        }
    }
}
