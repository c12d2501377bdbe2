//! Lists from the game, arrays and ranges.

use rhai::Dynamic;

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::bind;
use crate::script::constants::Found;
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::messages;
use crate::script::runtime::{Flow, Runtime};
use crate::script::syntax::{Expr, Node};

const MAX_TUPLE_LENGTH: usize = 32;

impl<'a> Lowerer<'a> {
    pub(super) fn array(&mut self, node: &Node, items: &'a [Node]) -> Value {
        if let Some(constant) = self.constant_value(node) {
            return self.literal(&constant, node.at);
        }
        let values: Vec<Value> = items.iter().map(|item| self.operand(item)).collect();
        let item = values.iter().map(|value| value.ty.clone()).reduce(|all, next| all.or(&next)).unwrap_or(Ty::Unknown);
        if !item.is_scalar() || values.len() > MAX_TUPLE_LENGTH {
            return self.interpret(node.at, "this array", "make it constant, or a short list of one kind of value");
        }
        let regs = values.iter().flat_map(|value| self.convert(value, &item).regs).collect();
        Value { ty: Ty::Tuple { item: Box::new(item), length: values.len() }, regs }
    }

    fn constant_value(&self, node: &Node) -> Option<Dynamic> {
        match &node.kind {
            Expr::Literal(value) => Some(value.clone()),
            Expr::Array(items) => {
                items.iter().map(|item| self.constant_value(item)).collect::<Option<_>>().map(Dynamic::from_array)
            }
            // Arrays are left out: inside another, they could pass the interpreter's limit on size.
            Expr::Variable(name) if self.frame.slot(name).is_none() => match self.constant(name) {
                Found::Value(value) if !value.is_array() => Some(value.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    fn length(&mut self, list: &Value) -> Reg {
        match list.ty {
            Ty::Tuple { length, .. } => self.code.int(length as i64),
            _ => {
                let half = self.code.int(32);
                self.code.op(Op::ShiftRight, &[list.reg(), half])
            }
        }
    }

    /// The item at an index that is known to be in range.
    fn item(&mut self, list: &Value, index: Reg) -> Value {
        match &list.ty {
            Ty::List { item, pooled } => {
                let width = item.classes().len() as i64;
                let stride = self.code.int(width);
                let offset = self.code.op(Op::IntMul, &[index, stride]);
                let start = self.code.op(Op::IntAdd, &[list.reg(), offset]);
                let word = |part| {
                    let part = self.code.int(part);
                    let index = self.code.op(Op::IntAdd, &[start, part]);
                    self.code.emit(Class::Int, |reg| {
                        if *pooled { Inst::ReadPool(reg, index) } else { Inst::ReadMemory(reg, index, 0) }
                    })
                };
                let words: Vec<Reg> = (0..width).map(word).collect();
                let value = self.code.typed((**item).clone(), &words);
                self.code.inherit_spellings(&value, [list].into_iter());
                value
            }
            Ty::Tuple { item, .. } => {
                let width = item.classes().len();
                let mut regs = list.regs[..width].to_vec();
                for (place, candidate) in list.regs.chunks(width).enumerate().skip(1) {
                    let is_here = self.code.compare(index, Comparison::Equal, place as i64);
                    regs.iter_mut()
                        .zip(candidate)
                        .for_each(|(reg, &here)| *reg = self.code.op(Op::Select, &[is_here, here, *reg]));
                }
                Value { ty: (**item).clone(), regs }
            }
            _ => Value::UNKNOWN,
        }
    }

    pub(super) fn index(&mut self, list: &Value, index: &Value, at: usize) -> Value {
        match (&list.ty, &index.ty) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => return Value::UNKNOWN,
            (ty, Ty::Int) if ty.is_list() => {}
            (ty, Ty::Number) if ty.is_list() => return self.split(index, |this, index| this.index(list, &index, at)),
            (ty, found) if ty.is_list() => {
                return self.type_mistake(
                    at,
                    format!("an index must be an integer, not {}", found.describe()),
                    "convert a float with `.to_int()`",
                );
            }
            (ty, _) if ty.is_string() => return self.interpret(at, "indexing text", "compare whole names"),
            (ty, _) => {
                return self.type_mistake(at, format!("{} cannot be indexed", ty.describe()), "only lists take `[…]`");
            }
        }
        let (length, index) = (self.length(list), index.reg());
        let from_end = self.code.compare(index, Comparison::Less, 0);
        let wrapped = self.code.op(Op::IntAdd, &[index, length]);
        let place = self.code.op(Op::Select, &[from_end, wrapped, index]);
        let inside = self.code.op(Op::UnsignedLess, &[place, length]);
        let outside = self.code.op(Op::Not, &[inside]);
        let failure = bind!(|runtime: Runtime, index: i64, length: i64| -> Flow<()> {
            Err(runtime.fail_with(messages::out_of_bounds(index, length as usize), messages::BOUNDS_HELP))
        });
        self.code.fail_if(outside, &failure, &[index, length], self.site(at));
        self.item(list, place)
    }

    /// Lowers a loop that gives `body` each item and its index. Unless it breaks, it gives `finished`.
    pub(super) fn for_each(
        &mut self,
        items: &Value,
        finished: &Value,
        body: impl Fn(&mut Self, Value, Value),
    ) -> Value {
        let slot = self.frame.locals.len();
        let zero = Value::new(Ty::Int, self.code.int(0));
        self.frame.declare("", zero);
        let value = self.looping(|this| {
            let index = this.frame.locals[slot].clone();
            let item = this.next_item(items, index.reg(), finished);
            let one = this.code.int(1);
            this.frame.locals[slot] = Value::new(Ty::Int, this.code.op(Op::IntAdd, &[index.reg(), one]));
            body(this, item, index);
        });
        self.frame.forget_after(slot);
        value
    }

    fn next_item(&mut self, items: &Value, index: Reg, finished: &Value) -> Value {
        if let Ty::Range { step, .. } = items.ty {
            let stride = self.code.int(step.unwrap_or(1));
            let offset = self.code.op(Op::IntMul, &[index, stride]);
            let item = self.code.op(Op::IntAdd, &[items.regs[0], offset]);
            let mut goes_on = self.in_range(items, item);
            if step.is_some() {
                // Rhai stops early where the item after would overflow.
                let overflows = self.code.op(Op::IntAddOverflows, &[item, stride]);
                let fits = self.code.op(Op::Not, &[overflows]);
                goes_on = self.code.op(Op::And, &[goes_on, fits]);
            }
            self.break_unless(goes_on, finished);
            return Value::new(Ty::Int, item);
        }
        let goes_on = if items.is_unknown() {
            self.code.opaque(Ty::Bool).reg()
        } else {
            let length = self.length(items);
            self.code.op(Op::IntCompare(Comparison::Less), &[index, length])
        };
        self.break_unless(goes_on, finished);
        self.item(items, index)
    }

    fn in_range(&mut self, range: &Value, item: Reg) -> Reg {
        let (from, to) = match range.ty {
            Ty::Range { inclusive: true, .. } => (Comparison::GreaterOrEqual, Comparison::LessOrEqual),
            Ty::Range { step: Some(..0), .. } => (Comparison::LessOrEqual, Comparison::Greater),
            _ => (Comparison::GreaterOrEqual, Comparison::Less),
        };
        let tests = [(from, range.regs[0]), (to, range.regs[1])]
            .map(|(test, end)| self.code.op(Op::IntCompare(test), &[item, end]));
        self.code.op(Op::And, &tests)
    }

    /// One of Rhai's own functions, if it is one that compiles.
    pub(super) fn list_function(&mut self, name: &str, args: &[Value], at: usize) -> Option<Value> {
        let all_ints = args.iter().all(|arg| arg.ty == Ty::Int);
        Some(match (name, args) {
            ("len", [list]) if list.ty.is_list() => Value::new(Ty::Int, self.length(list)),
            ("is_empty", [list]) if list.ty.is_list() => {
                let length = self.length(list);
                Value::new(Ty::Bool, self.code.compare(length, Comparison::Equal, 0))
            }
            ("contains", [list, wanted]) if list.ty.is_list() && wanted.ty.is_scalar() => {
                let absent = Value::new(Ty::Bool, self.code.bool(false));
                self.for_each(list, &absent, |this, item, _| {
                    let same = this.binary("==", item, wanted.clone(), at);
                    let same = this.truth(&same, at);
                    let differs = this.code.op(Op::Not, &[same]);
                    this.break_unless(differs, &Value::new(Ty::Bool, same));
                })
            }
            ("contains", [range, item]) if matches!(range.ty, Ty::Range { step: None, .. }) && item.ty == Ty::Int => {
                Value::new(Ty::Bool, self.in_range(range, item.reg()))
            }
            ("contains", [range, item]) if matches!(range.ty, Ty::Range { .. }) && item.ty == Ty::Float => self
                .type_mistake(
                    at,
                    "only an integer can be `in` a range, and this is a float",
                    "compare it, as in `x >= 0 && x < 10`",
                ),
            ("range", [from, to, step @ ..]) if all_ints && step.len() <= 1 => {
                let step = match step {
                    [step] => Some(self.code.known(step.reg()).filter(|&step| step != 0)?.cast_signed()),
                    _ => None,
                };
                Value { ty: Ty::Range { inclusive: false, step }, regs: vec![from.reg(), to.reg()] }
            }
            _ => return None,
        })
    }
}
