//! Reading the game's lists, arrays and ranges, and looping over them.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::bind;
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::runtime::heap::Slot;
use crate::script::runtime::{Flow, Runtime, messages};
use crate::script::syntax::tree::Link;

impl Lowerer<'_> {
    /// Of a list or a map.
    pub(super) fn length(&mut self, list: &Value) -> Reg {
        if let Some(word) = self.code.known(list.reg()) {
            return self.code.word(word >> 32);
        }
        let half = self.code.int(32);
        self.code.op(Op::ShiftRight, &[list.reg(), half])
    }

    /// Where in the heap an array's or a map's slot starts.
    pub(super) fn slot_index(&mut self, list: &Value, index: Reg) -> Reg {
        let words = self.code.int(Slot::WORDS as i64);
        let offset = self.code.op(Op::IntMul, &[index, words]);
        self.code.op(Op::IntAdd, &[list.reg(), offset])
    }

    /// The item of a list or a map, at an index that is known to be in range.
    pub(super) fn item(&mut self, list: &Value, index: Reg) -> Value {
        let value = match &list.ty {
            Ty::List(kind) => {
                let index = self.code.op(Op::IntAdd, &[list.reg(), index]);
                Value::new(Ty::Handle(*kind), self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, index, 0)))
            }
            Ty::Array(item) => {
                let index = self.slot_index(list, index);
                self.read_slot(item, index, 0)
            }
            Ty::Map(shape) => {
                let index = self.slot_index(list, index);
                self.read_slot(&shape.values(), index, 0)
            }
            _ => Value::UNKNOWN,
        };
        self.code.inherit_spellings(&value, [list].into_iter());
        value
    }

    /// The index has no tag.
    pub(super) fn index(&mut self, owner: &Value, index: &Value, link: &Link) -> Value {
        let (at, operands, found) = (link.at, [owner.clone(), index.clone()], index.ty.describe());
        let (at, message, help) = match (&owner.ty, &index.ty) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => return Value::UNKNOWN,
            (ty, Ty::Int) if ty.is_list() => return self.checked_item(owner, index.reg(), at),
            (Ty::Map(_), ty) if ty.is_text() => return self.entry(owner, index, at),
            (ty, Ty::Int) if ty.is_text() => return self.borrow_value("$0[$1]", &operands, &Ty::Char, at),
            (ty, Ty::Range { .. }) if ty.is_text() => return self.borrow_value("$0[$1]", &operands, &Ty::Text, at),
            (Ty::Map(_), _) => {
                (at, format!("a map's key must be text, not {found}"), "use a name, such as `unit.name`")
            }
            (ty, Ty::Range { .. }) if ty.is_list() => {
                (at, "an index cannot be a range".into(), "write `extract(range)`")
            }
            (ty, _) if ty.is_list() || ty.is_text() => {
                (at, format!("an index must be an integer, not {found}"), "convert a float with `.to_int()`")
            }
            (ty, _) => {
                (link.operator_at, format!("{} cannot be indexed", ty.describe()), "only lists and maps take `[…]`")
            }
        };
        if matches!(owner.ty, Ty::Int | Ty::Number) {
            self.wrong_type(at, message, help);
            return self.interpret(at, "indexing a number", help);
        }
        self.fails("$0[$1]", &operands, at, message, help)
    }

    fn checked_item(&mut self, list: &Value, index: Reg, at: usize) -> Value {
        let length = self.length(list);
        let place = self.counted_from_start(index, length);
        let inside = self.code.op(Op::UnsignedLess, &[place, length]);
        let outside = self.code.op(Op::Not, &[inside]);
        let failure = bind!(|runtime: Runtime, index: i64, length: i64| -> Flow<()> {
            Err(runtime.fail_with(messages::out_of_bounds(index, length as usize), messages::BOUNDS_HELP))
        });
        self.code.fail_if(outside, "out_of_bounds", &failure, &[index, length], self.site(at));
        self.item(list, place)
    }

    fn counted_from_start(&mut self, index: Reg, length: Reg) -> Reg {
        if self.code.known(index).is_some_and(|index| index.cast_signed() >= 0) {
            return index;
        }
        let from_end = self.code.compare(index, Comparison::Less, 0);
        let wrapped = self.code.op(Op::IntAdd, &[index, length]);
        self.code.op(Op::Select, &[from_end, wrapped, index])
    }

    /// The indexes of a list or a map, from `start` on.
    pub(super) fn indexes(&mut self, list: &Value, start: Option<&Value>) -> Value {
        let (zero, length) = (self.code.int(0), self.length(list));
        let start = start.map_or(zero, |start| {
            let start = self.counted_from_start(start.reg(), length);
            self.code.op(Op::IntMax, &[start, zero])
        });
        Value { ty: Ty::Range { inclusive: false, step: None }, regs: vec![start, length] }
    }

    /// Lowers a loop that gives `body` each item and its count. Unless it breaks, it gives `finished`.
    pub(super) fn for_each(
        &mut self,
        items: &Value,
        finished: &Value,
        at: usize,
        body: &dyn Fn(&mut Self, Value, Value),
    ) -> Value {
        let zero = Value::new(Ty::Int, self.code.int(0));
        let repeat = |this: &mut Self, slot: usize| {
            this.looping(at, &|this| {
                let index = this.locals[slot].clone();
                this.code.mark_natural(index.reg());
                let item = this.next_item(items, index.reg(), finished);
                let one = this.code.int(1);
                this.locals[slot] = Value::new(Ty::Int, this.code.op(Op::IntAdd, &[index.reg(), one]));
                body(this, item, index);
            })
        };
        self.with_slots([zero], repeat).0
    }

    fn next_item(&mut self, items: &Value, index: Reg, finished: &Value) -> Value {
        if let Ty::Range { step, .. } = items.ty {
            let stride = self.code.int(step.unwrap_or(1));
            let offset = if step.is_some() { self.code.op(Op::IntMul, &[index, stride]) } else { index };
            let starts_at_zero = self.code.known(items.regs[0]) == Some(0);
            let item = if starts_at_zero { offset } else { self.code.op(Op::IntAdd, &[items.regs[0], offset]) };
            let mut goes_on = match items.ty {
                Ty::Range { inclusive: false, step: None } => {
                    self.code.op(Op::IntCompare(Comparison::Less), &[item, items.regs[1]])
                }
                _ => self.in_range(items, item),
            };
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

    /// One of Rhai's functions that only read a list or a range, or that make a range.
    pub(super) fn list_function(&mut self, name: &str, first: &Value, rest: &[Value], at: usize) -> Option<Value> {
        let is_list = first.ty.is_list();
        let are_ints = |args: &[Value]| args.iter().all(|arg| arg.ty == Ty::Int);
        Some(match (name, rest) {
            ("start" | "end", []) if matches!(first.ty, Ty::Range { step: None, .. }) => {
                Value::new(Ty::Int, first.regs[usize::from(name == "end")])
            }
            ("len", []) if is_list => Value::new(Ty::Int, self.length(first)),
            ("is_empty", []) if is_list => {
                let length = self.length(first);
                Value::new(Ty::Bool, self.code.compare(length, Comparison::Equal, 0))
            }
            ("contains", [wanted]) if is_list => {
                let index = self.index_of(first, wanted, None, at);
                if index.is_unknown() {
                    return Some(index);
                }
                Value::new(Ty::Bool, self.code.compare(index.reg(), Comparison::GreaterOrEqual, 0))
            }
            ("index_of", [wanted, start @ ..])
                if is_list && start.len() <= 1 && are_ints(start) && !wanted.ty.facts().has_function =>
            {
                self.index_of(first, wanted, start.first(), at)
            }
            ("contains", [item]) if matches!(first.ty, Ty::Range { step: None, .. }) && item.ty == Ty::Int => {
                Value::new(Ty::Bool, self.in_range(first, item.reg()))
            }
            ("contains", [item]) if matches!(first.ty, Ty::Range { .. }) && item.ty == Ty::Float => self.fails(
                "$0.contains($1)",
                &[first.clone(), item.clone()],
                at,
                "only an integer can be `in` a range, and this is a float",
                "compare it, as in `x >= 0 && x < 10`",
            ),
            ("range", [to, step @ ..]) if first.ty == Ty::Int && are_ints(rest) && step.len() <= 1 => {
                let step = match step {
                    [step] => Some(self.code.known(step.reg()).filter(|&step| step != 0)?.cast_signed()),
                    _ => None,
                };
                Value { ty: Ty::Range { inclusive: false, step }, regs: vec![first.reg(), to.reg()] }
            }
            _ => return None,
        })
    }

    fn index_of(&mut self, list: &Value, wanted: &Value, start: Option<&Value>, at: usize) -> Value {
        let (indexes, absent) = (self.indexes(list, start), Value::new(Ty::Int, self.code.int(-1)));
        self.for_each(&indexes, &absent, at, &|this, index, _| {
            let item = this.item(list, index.reg());
            let same = this.binary("==", item, wanted.clone(), at);
            let same = this.truth(&same, at);
            this.break_if(same, |_| index.clone());
        })
    }
}
