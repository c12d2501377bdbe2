//! Operators, with the results and the errors that Rhai gives.

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::{Binding, bind};
use crate::script::ir::{Class, Comparison, Op, Reg};
use crate::script::runtime::{Flow, Runtime};
use crate::script::syntax::{Expr, Node};

impl<'a> Lowerer<'a> {
    pub(super) fn operator(&mut self, operator: &str, args: &'a [Node], at: usize) -> Value {
        match args {
            [only] => {
                let value = self.operand(only);
                self.unary(operator, &value, at)
            }
            [left, right] if operator != "in" => {
                let (left, right) = self.operands(left, right);
                self.lint_operator(operator, &left, &right, at);
                self.binary(operator, left, right, at)
            }
            _ => {
                let args = self.arguments(args);
                self.call_named("contains", args, &[at, at], at)
            }
        }
    }

    /// In its slow mode, Rhai treats an operator as a call, and so reads a variable on its left last.
    pub(super) fn operands(&mut self, left: &'a Node, right: &'a Node) -> (Value, Value) {
        if matches!(left.kind, Expr::Variable(_)) && self.scripts.uses_slow_operators {
            let right = self.lower(right);
            return (self.lower(left), right);
        }
        (self.lower(left), self.lower(right))
    }

    fn unary(&mut self, operator: &str, value: &Value, at: usize) -> Value {
        let reg = match (operator, &value.ty) {
            (_, Ty::Unknown) => return Value::UNKNOWN,
            ("!", Ty::Bool) => self.code.op(Op::Not, &value.regs),
            ("+", ty) if ty.is_numeric() => return value.clone(),
            ("-", Ty::Number) => return self.split(value, |this, number| this.unary(operator, &number, at)),
            ("-", Ty::Float) => self.code.op(Op::FloatNeg, &value.regs),
            ("-", Ty::Int) => {
                let overflows = self.code.compare(value.reg(), Comparison::Equal, i64::MIN);
                let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.fail("integer overflow")) });
                self.code.fail_if(overflows, &failure, &[], self.site(at));
                let zero = self.code.int(0);
                self.code.op(Op::IntSub, &[zero, value.reg()])
            }
            (_, ty) => {
                return self.type_mistake(
                    at,
                    format!("`{operator}` cannot take {}", ty.describe()),
                    "`!` takes true or false, and `-` a number",
                );
            }
        };
        Value::new(value.ty.clone(), reg)
    }

    pub(super) fn binary(&mut self, operator: &str, left: Value, right: Value, at: usize) -> Value {
        let comparison = comparison(operator);
        let is_equality = matches!(comparison, Some(Comparison::Equal | Comparison::NotEqual));
        let against_unit = |a: &Value, b: &Value| a.ty == Ty::Unit && b.ty.is_scalar();
        if is_equality && (against_unit(&left, &right) || against_unit(&right, &left)) {
            return Value::new(Ty::Bool, self.code.bool(operator == "!="));
        }
        let (left, right) = (self.usable(left, at), self.usable(right, at));
        let (a, b) = (&left.ty, &right.ty);
        let result = match (a, b) {
            (Ty::Unknown, _) | (_, Ty::Unknown) if comparison.is_some() => return self.code.opaque(Ty::Bool),
            (Ty::Unknown, _) | (_, Ty::Unknown) => return Value::UNKNOWN,
            (Ty::Number, Ty::Int | Ty::Number) => {
                return self.split(&left, |this, left| this.binary(operator, left, right.clone(), at));
            }
            (Ty::Int, Ty::Number) => {
                return self.split(&right, |this, right| this.binary(operator, left.clone(), right, at));
            }
            (Ty::Int, Ty::Int) => self.on_ints(operator, [left.reg(), right.reg()], at),
            _ if a.is_numeric() && b.is_numeric() => {
                let floats = [self.code.as_float(&left), self.code.as_float(&right)];
                self.on_floats(operator, floats, at)
            }
            _ if a.is_name() && b.is_name() && is_equality => {
                let regs = self.comparable_names(&left, &right, at);
                self.on_ints(operator, regs, at)
            }
            (Ty::Handle(a), Ty::Handle(b)) if a == b && is_equality => {
                self.on_ints(operator, [left.reg(), right.reg()], at)
            }
            (Ty::Bool, Ty::Bool) if comparison.is_some() => {
                let regs = [&left, &right].map(|value| self.code.cast(value.reg(), Class::Int));
                self.on_ints(operator, regs, at)
            }
            (Ty::Bool, Ty::Bool) => {
                bitwise(operator).map(|op| Value::new(Ty::Bool, self.code.op(op, &[left.reg(), right.reg()])))
            }
            _ if operator == "+" && (a.is_string() || b.is_string()) && !a.is_list() => {
                return self.concatenate(&[left, right], at);
            }
            _ if (a.is_string() && b.is_string())
                || (a.is_list() && (b.is_list() || operator == "+"))
                || (a == b && !a.is_scalar()) =>
            {
                return self.interpret(at, format!("`{operator}` on {}", a.describe()), "use it on numbers");
            }
            _ => None,
        };
        result.unwrap_or_else(|| {
            let help = match operator {
                "^" => "`^` is exclusive or: write `**` for a power",
                ".." | "..=" => "a range takes integers, and stats and params are floats: add `.to_int()`",
                _ if comparison.is_some() => "values of different kinds are never equal, less or greater",
                _ if matches!(a, Ty::Handle(_)) || matches!(b, Ty::Handle(_)) => {
                    "use one of its numbers, as in `unit.hp`"
                }
                _ => "arithmetic takes numbers, and `&` and `|` take two integers or two conditions",
            };
            self.type_mistake(at, format!("`{operator}` cannot take {} and {}", a.describe(), b.describe()), help)
        })
    }

    fn on_ints(&mut self, operator: &str, regs: [Reg; 2], at: usize) -> Option<Value> {
        let site = self.site(at);
        if let Some(comparison) = comparison(operator) {
            return Some(Value::new(Ty::Bool, self.code.op(Op::IntCompare(comparison), &regs)));
        }
        if let Some(op) = bitwise(operator) {
            return Some(Value::new(Ty::Int, self.code.op(op, &regs)));
        }
        let (op, overflows) = match operator {
            ".." | "..=" => {
                return Some(Value { ty: Ty::Range { inclusive: operator == "..=", step: None }, regs: regs.into() });
            }
            "+" => (Op::IntAdd, Some(Op::IntAddOverflows)),
            "-" => (Op::IntSub, Some(Op::IntSubOverflows)),
            "*" => (Op::IntMul, Some(Op::IntMulOverflows)),
            "/" => (Op::IntDiv, None),
            "%" => (Op::IntRem, None),
            _ => return Some(self.code.call_builtin(&rare_int_operator(operator)?, &regs, site)),
        };
        let fails = match overflows {
            Some(overflows) => self.code.op(overflows, &regs),
            None => {
                let tests = [(regs[0], i64::MIN), (regs[1], -1), (regs[1], 0)];
                let [smallest, negating, by_zero] =
                    tests.map(|(reg, constant)| self.code.compare(reg, Comparison::Equal, constant));
                let overflows = self.code.op(Op::And, &[smallest, negating]);
                self.code.op(Op::Or, &[overflows, by_zero])
            }
        };
        let symbol = self.code.int(operator.as_bytes()[0].into());
        let failure = bind!(|runtime: Runtime, x: i64, y: i64, symbol: i64| -> Flow<()> {
            Err(runtime.fail(int_failure(x, y, symbol as u8 as char)))
        });
        self.code.fail_if(fails, &failure, &[regs[0], regs[1], symbol], site);
        Some(Value::new(Ty::Int, self.code.op(op, &regs)))
    }

    fn on_floats(&mut self, operator: &str, regs: [Reg; 2], at: usize) -> Option<Value> {
        let op = match operator {
            "+" => Op::FloatAdd,
            "-" => Op::FloatSub,
            "*" => Op::FloatMul,
            "/" => Op::FloatDiv,
            "%" => {
                return Some(self.code.call_builtin(
                    &bind!(|_: Runtime, x: f64, y: f64| -> f64 { x % y }),
                    &regs,
                    self.site(at),
                ));
            }
            "**" => {
                return Some(self.code.call_builtin(
                    &bind!(|_: Runtime, x: f64, y: f64| -> f64 { libm::pow(x, y) }),
                    &regs,
                    self.site(at),
                ));
            }
            _ => return Some(self.compare_floats(comparison(operator)?, regs, at)),
        };
        Some(Value::new(Ty::Float, self.code.op(op, &regs)))
    }

    /// Rhai compares floats with a tolerance. For values that are clearly apart, which rules out
    /// infinities and NaN, that is the same as comparing them exactly.
    fn compare_floats(&mut self, comparison: Comparison, regs: [Reg; 2], at: usize) -> Value {
        let difference = self.code.op(Op::FloatSub, &regs);
        let [gap, x, y] = [difference, regs[0], regs[1]].map(|reg| self.code.op(Op::FloatAbs, &[reg]));
        let (one, margin) = (self.code.float(1.0), self.code.float(4.0 * f64::EPSILON));
        let scale = self.code.op(Op::FloatAdd, &[y, one]);
        let scale = self.code.op(Op::FloatAdd, &[x, scale]);
        let tolerance = self.code.op(Op::FloatMul, &[scale, margin]);
        let apart = self.code.op(Op::FloatCompare(Comparison::Greater), &[gap, tolerance]);
        self.branch(
            apart,
            |this| Value::new(Ty::Bool, this.code.op(Op::FloatCompare(comparison), &regs)),
            |this| {
                this.code.mark_cold();
                this.code.call_builtin(&tolerant(comparison), &regs, this.site(at))
            },
        )
    }
}

fn comparison(operator: &str) -> Option<Comparison> {
    Some(match operator {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

fn bitwise(operator: &str) -> Option<Op> {
    [("&", Op::And), ("|", Op::Or), ("^", Op::Xor)]
        .into_iter()
        .find(|(symbol, _)| *symbol == operator)
        .map(|(_, op)| op)
}

/// How far `x` is above `y`, relative to their size. As in Rhai, 0 and NaN come out equal.
fn lead(x: f64, y: f64) -> f64 {
    let scale = if x * y == 0.0 { 1.0 } else { x.abs().max(y.abs()) };
    if scale == 0.0 { 0.0 } else { (x - y) / scale }
}

fn tolerant(comparison: Comparison) -> Binding<Runtime> {
    const EPSILON: f64 = f64::EPSILON;
    match comparison {
        Comparison::Equal => bind!(|_: Runtime, x: f64, y: f64| -> bool { lead(x, y).abs() <= EPSILON }),
        Comparison::NotEqual => bind!(|_: Runtime, x: f64, y: f64| -> bool { lead(x, y).abs() > EPSILON }),
        Comparison::Less => bind!(|_: Runtime, x: f64, y: f64| -> bool { lead(y, x) > EPSILON }),
        Comparison::LessOrEqual => bind!(|_: Runtime, x: f64, y: f64| -> bool { lead(y, x) > -EPSILON }),
        Comparison::Greater => bind!(|_: Runtime, x: f64, y: f64| -> bool { lead(x, y) > EPSILON }),
        Comparison::GreaterOrEqual => bind!(|_: Runtime, x: f64, y: f64| -> bool { lead(x, y) > -EPSILON }),
    }
}

/// The message that Rhai gives when an operation on two integers fails.
fn int_failure(x: i64, y: i64, symbol: char) -> String {
    let what = match symbol {
        '+' => "Addition overflow",
        '-' => "Subtraction overflow",
        '*' => "Multiplication overflow",
        '/' if y == 0 => "Division by zero",
        '/' => "Division overflow",
        _ => "Modulo division by zero or overflow",
    };
    format!("{what}: {x} {symbol} {y}")
}

fn rare_int_operator(operator: &str) -> Option<Binding<Runtime>> {
    Some(match operator {
        "**" => bind!(|runtime: Runtime, x: i64, y: i64| -> Flow<i64> {
            let what = if y < 0 { "Integer raised to a negative power" } else { "Exponential overflow" };
            u32::try_from(y)
                .ok()
                .and_then(|y| x.checked_pow(y))
                .ok_or_else(|| runtime.fail(format!("{what}: {x} ** {y}")))
        }),
        "<<" => bind!(|_: Runtime, x: i64, y: i64| -> i64 { shift(x, y >= 0, y.unsigned_abs()) }),
        ">>" => bind!(|_: Runtime, x: i64, y: i64| -> i64 { shift(x, y < 0, y.unsigned_abs()) }),
        _ => return None,
    })
}

fn shift(x: i64, leftwards: bool, places: u64) -> i64 {
    match leftwards {
        true if places < 64 => x << places,
        true => 0,
        false => x >> places.min(63),
    }
}
