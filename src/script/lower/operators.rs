//! Operators, with the results and the errors that Rhai gives.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::{Binding, bind};
use crate::script::ir::compare::OPERATORS;
use crate::script::ir::{Class, Comparison, Op, Reg};
use crate::script::runtime::messages::int_failure;
use crate::script::runtime::{Flow, Runtime};
use crate::script::syntax::tree::{Expr, Node};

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
                let values = self.arguments(args);
                self.call_function("contains", args, values, at)
            }
        }
    }

    /// In its slow mode, Rhai treats an operator as a call, and so reads a variable on its left last.
    pub(super) fn operands(&mut self, left: &'a Node, right: &'a Node) -> (Value, Value) {
        if matches!(left.kind, Expr::Variable(_) | Expr::This) && self.scripts.uses_slow_operators {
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
            (_, ty) if ty.is_tagged() => {
                return self.split(value, at, &|this, number| this.unary(operator, &number, at));
            }
            ("-", Ty::Float) => self.code.op(Op::FloatNeg, &value.regs),
            ("-", Ty::Int) => {
                let overflows = self.code.compare(value.reg(), Comparison::Equal, i64::MIN);
                let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.fail("integer overflow")) });
                self.code.fail_if(overflows, "overflow", &failure, &[], self.site(at));
                let zero = self.code.int(0);
                self.code.op(Op::IntSub, &[zero, value.reg()])
            }
            (_, ty) => {
                return self.fails(
                    &format!("{operator}$0"),
                    std::slice::from_ref(value),
                    at,
                    format!("`{operator}` cannot take {}", ty.describe()),
                    "`!` takes true or false, and `-` a number",
                );
            }
        };
        Value::new(value.ty.clone(), reg)
    }

    pub(super) fn binary(&mut self, operator: &str, left: Value, right: Value, at: usize) -> Value {
        let comparison = Comparison::written_as(operator);
        let (left, right) = (self.usable(left, at), self.usable(right, at));
        let (a, b) = (&left.ty, &right.ty);
        if let Some(comparison) =
            comparison.filter(|comparison| comparison.is_equality() && (*a == Ty::Unit || *b == Ty::Unit))
        {
            let is_unit = self.is_unit(if *a == Ty::Unit { &right } else { &left });
            return Value::new(
                Ty::Bool,
                if comparison == Comparison::Equal { is_unit } else { self.code.op(Op::Not, &[is_unit]) },
            );
        }
        let splits = |one: &Ty, other: &Ty| {
            one.is_either() || (*one == Ty::Number && (matches!(other, Ty::Int | Ty::Number) || other.is_unit()))
        };
        let result = match (a, b) {
            (Ty::Unknown, _) | (_, Ty::Unknown) if comparison.is_some() => return self.code.opaque(Ty::Bool),
            (Ty::Unknown, _) | (_, Ty::Unknown) => return Value::UNKNOWN,
            _ if splits(a, b) => {
                return self.split(&left, at, &|this, left| this.binary(operator, left, right.clone(), at));
            }
            _ if splits(b, a) => {
                return self.split(&right, at, &|this, right| this.binary(operator, left.clone(), right, at));
            }
            (Ty::Int, Ty::Int) => self.on_ints(operator, [left.reg(), right.reg()], at),
            _ if a.is_numeric() && b.is_numeric() => {
                let floats = [self.code.as_float(&left), self.code.as_float(&right)];
                self.on_floats(operator, floats, at)
            }
            _ if let Some(comparison) = comparison => self.compare_others(operator, comparison, [&left, &right], at),
            _ => self.on_others(operator, &left, &right, at),
        };
        result.unwrap_or_else(|| {
            let help = match operator {
                "^" => "`^` is exclusive or: write `**` for a power",
                ".." | "..=" => "a range takes integers, and stats and params are floats: add `.to_int()`",
                _ if matches!(a, Ty::Handle(_)) || matches!(b, Ty::Handle(_)) => {
                    "use one of its numbers, as in `unit.hp`"
                }
                "+" if a.is_list() => "put the item in a list, as in `list + [item]`, or use `push`",
                _ => "arithmetic takes numbers, and `&` and `|` take two integers or two conditions",
            };
            self.uses_data |= a.is_list() || (a.is_text() && b.is_text());
            let line = format!("$0 {operator} $1");
            self.fails(&line, &[left.clone(), right.clone()], at, cannot_take(operator, a, b), help)
        })
    }

    /// Compares two values that are not both numbers. `None` if Rhai cannot.
    fn compare_others(
        &mut self,
        operator: &str,
        comparison: Comparison,
        both: [&Value; 2],
        at: usize,
    ) -> Option<Value> {
        let ([a, b], is_equality) = (both.map(|value| &value.ty), comparison.is_equality());
        let is_written = |ty: &Ty| ty.is_text() || *ty == Ty::Char;
        let are_collections = (a.is_list() && b.is_list()) || matches!((a, b), (Ty::Map(_), Ty::Map(_)));
        let holds = match (a, b) {
            _ if a.is_text() && b.is_text() => return Some(self.compare_text(comparison, both, at)),
            (Ty::Bool, Ty::Bool) | (Ty::Char, Ty::Char) => {
                let regs = both.map(|value| self.code.cast(value.reg(), Class::Int));
                return self.on_ints(operator, regs, at);
            }
            (Ty::Handle(a), Ty::Handle(b)) if a == b && is_equality => {
                return self.on_ints(operator, both.map(Value::reg), at);
            }
            _ if (is_written(a) && is_written(b)) || (are_collections && is_equality) => {
                return Some(self.borrow_value(&format!("$0 {operator} $1"), &both.map(Value::clone), &Ty::Bool, at));
            }
            (Ty::Range { .. }, Ty::Range { .. }) => {
                return Some(self.interpret(at, "comparing ranges", "compare their ends"));
            }
            (Ty::Handle(_), Ty::Handle(_)) if !is_equality => return None,
            (Ty::Function(_), Ty::Function(_)) => return None,
            _ if are_collections => return None,
            _ if a.is_unit() && b.is_unit() => comparison == Comparison::Equal,
            _ => {
                if !self.is_excused(&both.map(Value::clone)) {
                    self.wrong_type(
                        at,
                        cannot_take(operator, a, b),
                        "values of different kinds are never equal, less or greater",
                    );
                }
                comparison == Comparison::NotEqual
            }
        };
        Some(Value::new(Ty::Bool, self.code.bool(holds)))
    }

    /// Any other operator, on two values that are not both numbers. `None` if Rhai has none.
    fn on_others(&mut self, operator: &str, left: &Value, right: &Value, at: usize) -> Option<Value> {
        let both = [left.clone(), right.clone()];
        Some(match (operator, &left.ty, &right.ty) {
            (_, Ty::Bool, Ty::Bool) => {
                Value::new(Ty::Bool, self.code.op(bitwise(operator)?, &[left.reg(), right.reg()]))
            }
            ("+", Ty::Char, Ty::Char) => self.concatenate(&both, at),
            ("+", a, b) if a.is_text() || b.is_text() => self.concatenate(&both, at),
            ("+", a, b) if a.is_list() && b.is_list() => self.join_arrays(left, right, at),
            ("+", Ty::Map(_), Ty::Map(_)) => self.merge(left, right, at),
            ("-", a, b) if a.is_text() && (b.is_text() || *b == Ty::Char) => {
                self.borrow_value("$0 - $1", &both, &Ty::Text, at)
            }
            (".." | "..=", a, Ty::Int) if a.is_unit() => {
                let ends = [self.code.int(0), right.reg()];
                self.on_ints(operator, ends, at)?
            }
            (".." | "..=", Ty::Int, b) if b.is_unit() => {
                let ends = [left.reg(), self.code.int(i64::MAX)];
                self.on_ints(operator, ends, at)?
            }
            _ => return None,
        })
    }

    fn on_ints(&mut self, operator: &str, regs: [Reg; 2], at: usize) -> Option<Value> {
        let site = self.site(at);
        if let Some(comparison) = Comparison::written_as(operator) {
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
            _ => return Some(self.run(operator, &rare_int_operator(operator)?, &regs, at)),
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
        self.code.fail_if(fails, "overflow", &failure, &[regs[0], regs[1], symbol], site);
        Some(Value::new(Ty::Int, self.code.op(op, &regs)))
    }

    fn on_floats(&mut self, operator: &str, regs: [Reg; 2], at: usize) -> Option<Value> {
        let op = match operator {
            "+" => Op::FloatAdd,
            "-" => Op::FloatSub,
            "*" => Op::FloatMul,
            "/" => Op::FloatDiv,
            "%" => return Some(self.run(operator, &bind!(|_: Runtime, x: f64, y: f64| -> f64 { x % y }), &regs, at)),
            "**" => {
                let power = bind!(|_: Runtime, x: f64, y: f64| -> f64 { libm::pow(x, y) });
                return Some(self.run(operator, &power, &regs, at));
            }
            _ => return Some(self.compare_floats(Comparison::written_as(operator)?, regs, at)),
        };
        Some(Value::new(Ty::Float, self.code.op(op, &regs)))
    }

    /// Floats compare with a tolerance. For values that are equal or clearly apart, which rules out
    /// infinities and NaN, that is the same as comparing them exactly.
    fn compare_floats(&mut self, comparison: Comparison, regs: [Reg; 2], at: usize) -> Value {
        for (order, x, y) in [(comparison, regs[0], regs[1]), (comparison.mirrored(), regs[1], regs[0])] {
            if let Some(bound) = self.code.known(y).and_then(|y| order.exact_bound(f64::from_bits(y))) {
                let bound = self.code.float(bound);
                return Value::new(Ty::Bool, self.code.op(Op::FloatCompare(order), &[x, bound]));
            }
        }
        let difference = self.code.op(Op::FloatSub, &regs);
        // Squares take fewer instructions than sizes do.
        let [gap, x, y] = [difference, regs[0], regs[1]].map(|reg| self.code.op(Op::FloatMul, &[reg, reg]));
        let (one, margin) = (self.code.float(1.0), self.code.float(64.0 * f64::EPSILON * f64::EPSILON));
        let scale = self.code.op(Op::FloatAdd, &[y, one]);
        let scale = self.code.op(Op::FloatAdd, &[x, scale]);
        let tolerance = self.code.op(Op::FloatMul, &[scale, margin]);
        let apart = self.code.op(Op::FloatCompare(Comparison::Greater), &[gap, tolerance]);
        let is_plain = self.branch(
            apart,
            |this| Value::new(Ty::Bool, this.code.bool(true)),
            |this| Value::new(Ty::Bool, this.code.op(Op::FloatCompare(Comparison::Equal), &regs)),
        );
        let is_plain = self.truth(&is_plain, at);
        self.branch(
            is_plain,
            |this| Value::new(Ty::Bool, this.code.op(Op::FloatCompare(comparison), &regs)),
            |this| {
                this.code.mark_cold();
                let tolerant = bind!(|_: Runtime, x: f64, y: f64, operator: u64| -> bool {
                    OPERATORS[operator as usize].1.of_floats(x, y)
                });
                let operator = OPERATORS.iter().position(|(_, other)| *other == comparison).unwrap_or_default();
                let args = [regs[0], regs[1], this.code.int(operator as i64)];
                this.run("compare_closely", &tolerant, &args, at)
            },
        )
    }
}

fn cannot_take(operator: &str, a: &Ty, b: &Ty) -> String {
    format!("`{operator}` cannot take {} and {}", a.describe(), b.describe())
}

fn bitwise(operator: &str) -> Option<Op> {
    [("&", Op::And), ("|", Op::Or), ("^", Op::Xor)]
        .into_iter()
        .find(|(symbol, _)| *symbol == operator)
        .map(|(_, op)| op)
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
