//! The methods that call a closure for each item. Each becomes a loop, with the closure inlined.

use std::cell::Cell;

use super::Lowerer;
use super::types::{Field, Ty};
use super::value::Value;
use crate::script::host::functions::bind;
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::linking::methods::WALKS;
use crate::script::runtime::heap::tag;
use crate::script::runtime::{Flow, Runtime, messages};

/// One call of such a method.
#[derive(Clone, Copy)]
struct Walk<'w> {
    name: &'w str,
    /// The list or the map, and the slot that it is in.
    over: &'w Value,
    slot: usize,
    function: &'w Value,
    at: usize,
}

impl Lowerer<'_> {
    /// A method of the list or the map in a slot, if it is one of these and its arguments fit.
    pub(super) fn walk(&mut self, name: &str, slot: usize, rest: &[Value], at: usize) -> Option<Value> {
        let over = &self.locals[slot].clone();
        let (function, extra) = match (name, rest) {
            ("sum", []) if over.ty.is_list() => {
                return Some(self.sum(over, at, &|this, index| this.item(over, index.reg())));
            }
            ("zip", [other, function]) if other.ty.is_list() => (function, Some(other)),
            ("reduce" | "reduce_rev", [function, first]) => (function, Some(first)),
            ("find" | "find_map" | "index_of", [function, start]) if start.ty == Ty::Int => (function, Some(start)),
            (_, [function]) if name != "zip" && WALKS.contains(&name) => (function, None),
            _ => return None,
        };
        let takes_map = matches!(over.ty, Ty::Map(_)) && matches!(name, "map" | "filter" | "retain" | "drain");
        if !function.ty.is_callable() || !(over.ty.is_list() || takes_map) {
            return None;
        }
        self.uses_data = true;
        let (walk, length) = (Walk { name, over, slot, function, at }, self.length(over));
        self.charge(length, at);
        Some(match name {
            "map" | "zip" => self.transform(walk, extra),
            "filter" | "retain" | "drain" => self.sift(walk),
            "reduce" | "reduce_rev" => self.reduce(walk, extra.cloned().unwrap_or(Value::UNIT)),
            "sum" => self.sum(over, at, &|this, index| this.visit(walk, &[], index).0),
            "min_by" | "max_by" => self.best(walk),
            "for_each" => self.visit_all(walk),
            "dedup" => self.dedup(walk),
            "sort" | "sort_by" | "order" | "order_by" => self.sort(walk),
            _ => self.search(walk, extra),
        })
    }

    /// Loops over the indexes, with some values in slots. Gives what those have become.
    fn each_index<const N: usize>(
        &mut self,
        over: &Value,
        at: usize,
        values: [Value; N],
        body: &dyn Fn(&mut Self, usize, &Value),
    ) -> [Value; N] {
        let indexes = self.indexes(over, None);
        let repeat = |this: &mut Self, first| {
            this.for_each(&indexes, &Value::NOTHING, at, &|this, index, _| body(this, first, &index))
        };
        self.with_slots(values, repeat).1
    }

    /// The key at an index of a map.
    fn key_at(&mut self, map: &Value, index: &Value) -> Option<Value> {
        let Ty::Map(shape) = &map.ty else { return None };
        let place = self.slot_index(map, index.reg());
        let parts = [self.code.emit(Class::Int, |reg| Inst::ReadHeap(reg, place, 0)), self.code.int(32)];
        Some(Value::new(shape.keys(), self.code.op(Op::ShiftRight, &parts)))
    }

    /// Calls the function for the item at an index. Gives its value, and the item.
    fn visit(&mut self, walk: Walk<'_>, args: &[Value], index: &Value) -> (Value, Value) {
        let Walk { name, over, function, at, .. } = walk;
        let item = self.item(over, index.reg());
        let (value, changed) = match self.key_at(over, index) {
            Some(key) => self.invoke_for(name, function, &[key], (&item, None), at),
            None => self.invoke_for(name, function, args, (&item, Some(index)), at),
        };
        if changed.is_some() && name != "for_each" {
            self.interpret(
                at,
                format!("a closure of `{name}` that changes `this`"),
                "change the items with `for_each`",
            );
        }
        (self.usable(value, at), changed.unwrap_or(item))
    }

    /// Whether a test gave `true`. To Rhai, anything else is false.
    fn holds(&mut self, value: &Value, walk: Walk<'_>) -> Reg {
        match &value.ty {
            Ty::Bool => value.reg(),
            Ty::Unknown => self.code.opaque(Ty::Bool).reg(),
            ty if ty.members().contains(&Ty::Bool) => {
                let tests = [(0, tag::BOOL), (1, 1)];
                let tests = tests
                    .map(|(part, word)| self.code.compare(value.regs[part], Comparison::Equal, word.cast_signed()));
                self.code.op(Op::And, &tests)
            }
            ty => {
                if self.code.is_live && *ty != Ty::Unit && self.doubts.is_none() {
                    let message = format!("this test gives {}, which `{}` takes as false", ty.describe(), walk.name);
                    self.warn(walk.at, message, "compare it, as in `x > 0`");
                }
                self.code.bool(false)
            }
        }
    }

    /// Adds to the result that is being built in a slot, which for a map is an array of keyed slots.
    fn add_result(&mut self, walk: Walk<'_>, slot: usize, index: &Value, value: &Value) {
        // It is given all its room at once, and so makes no garbage.
        let (allocations, results, room) = (self.allocations, self.locals[slot].clone(), self.length(walk.over));
        self.locals[slot] = match self.key_at(walk.over, index) {
            Some(key) if results.ty.is_list() => {
                let keyed = self.keyed(key.reg(), value);
                let ty = Ty::array(&results.ty.item().or(&value.ty));
                Value::new(ty, self.push_slot(results.reg(), keyed, room, walk.at))
            }
            _ => self.push(&results, value, Some(room), walk.at),
        };
        self.allocations = allocations;
    }

    /// Such a result, once it is whole.
    fn finished(&mut self, walk: Walk<'_>, results: Value) -> Value {
        self.allocations += 1;
        let (Ty::Map(shape), Ty::Array(item)) = (&walk.over.ty, &results.ty) else { return results };
        let ty = shape.with_each(|field| match walk.name {
            "map" if field.ty != Ty::Never => Field { ty: (**item).clone(), ..field },
            _ => Field { is_sure: false, ..field },
        });
        Value::new(ty, results.reg())
    }

    /// An array or a map, with what `change` makes of each item.
    pub(super) fn rebuilt(&mut self, whole: &Value, at: usize, change: &dyn Fn(&mut Self, Value) -> Value) -> Value {
        if let Ty::Map(shape) = &whole.ty
            && shape.is_exact()
        {
            let field = |key| {
                let name = self.name(key);
                let old = self.entry(whole, &name, at);
                (key, change(self, old))
            };
            let fields = shape.fields.keys().map(String::as_str).map(field).collect();
            return self.record(fields, at);
        }
        let (walk, empty) =
            (Walk { name: "map", over: whole, slot: 0, function: &Value::UNIT, at }, self.empty_array());
        let [results] = self.each_index(whole, at, [empty], &|this, results, index| {
            let item = this.item(whole, index.reg());
            let item = change(this, item);
            this.add_result(walk, results, index, &item);
        });
        self.finished(walk, results)
    }

    fn transform(&mut self, walk: Walk<'_>, other: Option<&Value>) -> Value {
        let empty = self.empty_array();
        let [results] = self.each_index(walk.over, walk.at, [empty], &|this, results, index| {
            let mut pair = Vec::new();
            if let Some(other) = other {
                let length = this.length(other);
                let goes_on = this.code.op(Op::IntCompare(Comparison::Less), &[index.reg(), length]);
                this.break_unless(goes_on, &Value::NOTHING);
                pair.extend([walk.over, other].map(|list| this.item(list, index.reg())));
            }
            let (value, _) = this.visit(walk, &pair, index);
            this.weigh(&value, walk.at);
            this.add_result(walk, results, index, &value);
        });
        self.finished(walk, results)
    }

    fn sift(&mut self, walk: Walk<'_>) -> Value {
        let empty = self.empty_array();
        let parts = self.each_index(walk.over, walk.at, [empty.clone(), empty], &|this, passed, index| {
            let (value, item) = this.visit(walk, &[], index);
            let add = |this: &mut Self, slot: usize| {
                if slot == passed || walk.name != "filter" {
                    this.add_result(walk, slot, index, &item);
                }
                Value::NOTHING
            };
            let holds = this.holds(&value, walk);
            this.branch(holds, |this| add(this, passed), |this| add(this, passed + 1));
        });
        let [passed, failed] = parts.map(|part| self.finished(walk, part));
        let (given, kept) = if walk.name == "retain" { (failed, passed) } else { (passed, failed) };
        if walk.name != "filter" {
            self.locals[walk.slot] = kept;
        }
        given
    }

    fn reduce(&mut self, walk: Walk<'_>, first: Value) -> Value {
        let [total] = self.each_index(walk.over, walk.at, [first], &|this, total, index| {
            let mut index = index.clone();
            if walk.name == "reduce_rev" {
                let (length, one) = (this.length(walk.over), this.code.int(1));
                let last = this.code.op(Op::IntSub, &[length, one]);
                index.regs[0] = this.code.op(Op::IntSub, &[last, index.reg()]);
            }
            this.locals[total] = this.visit(walk, &[this.locals[total].clone()], &index).0;
        });
        total
    }

    /// A value that a method needs to be a number.
    fn number_for(&mut self, method: &str, value: &Value, at: usize) -> Value {
        self.split_either(value, at, &|this, value| {
            if value.ty.is_numeric() || value.is_unknown() {
                return value;
            } else if !this.is_excused(std::slice::from_ref(&value)) {
                let help = format!("give it a closure that picks one, as in `list.{method}(|unit| unit.hp)`");
                this.wrong_type(at, format!("`{method}` needs a number, not {}", value.ty.describe()), help);
            }
            this.fail_with(&messages::needs_numbers(method), at)
        })
    }

    fn sum(&mut self, list: &Value, at: usize, term: &dyn Fn(&mut Self, &Value) -> Value) -> Value {
        self.uses_data = true;
        let zero = Value::new(Ty::Int, self.code.int(0));
        let [total] = self.each_index(list, at, [zero], &|this, total, index| {
            let term = term(this, index);
            let term = this.number_for("sum", &term, at);
            this.locals[total] = this.binary("+", this.locals[total].clone(), term, at);
        });
        total
    }

    fn best(&mut self, walk: Walk<'_>) -> Value {
        let start = [Value::UNIT, Value::new(Ty::Float, self.code.float(0.0))];
        let [best, _] = self.each_index(walk.over, walk.at, start, &|this, best, index| {
            let (key, item) = this.visit(walk, &[], index);
            let key = this.number_for(walk.name, &key, walk.at);
            let key = if key.is_unknown() { this.code.opaque(Ty::Float).reg() } else { this.code.as_float(&key) };
            let better = if walk.name == "min_by" { Comparison::Less } else { Comparison::Greater };
            let is_better = this.code.op(Op::FloatCompare(better), &[key, this.locals[best + 1].reg()]);
            let is_first = this.code.compare(index.reg(), Comparison::Equal, 0);
            let leads = this.code.op(Op::Or, &[is_first, is_better]);
            let take = |this: &mut Self| {
                (this.locals[best], this.locals[best + 1]) = (item, Value::new(Ty::Float, key));
                Value::NOTHING
            };
            this.branch(leads, take, |_| Value::NOTHING);
        });
        best
    }

    fn visit_all(&mut self, walk: Walk<'_>) -> Value {
        let (changes_items, empty) = (Cell::new(false), self.empty_array());
        let [rebuilt] = self.each_index(walk.over, walk.at, [empty], &|this, rebuilt, index| {
            let item = this.item(walk.over, index.reg());
            let (_, changed) = this.invoke_for(walk.name, walk.function, &[], (&item, Some(index)), walk.at);
            changes_items.set(changed.is_some());
            changed.into_iter().for_each(|item| this.add_result(walk, rebuilt, index, &item));
        });
        if changes_items.get() {
            self.locals[walk.slot] = self.finished(walk, rebuilt);
        }
        Value::NOTHING
    }

    fn search(&mut self, walk: Walk<'_>, start: Option<&Value>) -> Value {
        let (name, indexes) = (walk.name, self.indexes(walk.over, start));
        let absent = match name {
            "some" | "all" => Value::new(Ty::Bool, self.code.bool(name == "all")),
            "index_of" => Value::new(Ty::Int, self.code.int(-1)),
            _ => Value::UNIT,
        };
        self.for_each(&indexes, &absent, walk.at, &|this, index, _| {
            let (value, item) = this.visit(walk, &[], &index);
            let test = if name == "find_map" { this.is_unit(&value) } else { this.holds(&value, walk) };
            let settles = if matches!(name, "find_map" | "all") { this.code.op(Op::Not, &[test]) } else { test };
            this.break_if(settles, |this| match name {
                "find_map" => this.without_unit(&value),
                "find" => item,
                "index_of" => index.clone(),
                _ => Value::new(Ty::Bool, this.code.bool(name == "some")),
            });
        })
    }

    /// What a comparer says of two items, as true or false.
    fn verdict(&mut self, walk: Walk<'_>, pair: &[Value; 2]) -> Reg {
        let one = self.code.int(1);
        self.charge(one, walk.at);
        let value = self.invoke(walk.name, walk.function, None, pair, walk.at);
        let value = self.usable(value, walk.at);
        let verdict = self.split_either(&value, walk.at, &|this, value| match &value.ty {
            Ty::Bool | Ty::Unknown => value,
            ty if ty.is_numeric() && walk.name != "dedup" => {
                let floats = [this.code.as_float(&value), this.code.float(0.0)];
                Value::new(Ty::Bool, this.code.op(Op::FloatCompare(Comparison::Less), &floats))
            }
            ty => {
                let rule = if walk.name == "dedup" { messages::BAD_SAMENESS } else { messages::BAD_ORDER };
                if *ty != Ty::Unit {
                    this.wrong_type(walk.at, format!("this comparer returns {}", ty.describe()), rule);
                }
                this.fail_with(rule, walk.at)
            }
        });
        self.truth(&verdict, walk.at)
    }

    fn dedup(&mut self, walk: Walk<'_>) -> Value {
        let empty = self.empty_array();
        let [kept] = self.each_index(walk.over, walk.at, [empty], &|this, kept, index| {
            let (item, so_far) = (this.item(walk.over, index.reg()), this.locals[kept].clone());
            let is_later = this.code.compare(index.reg(), Comparison::Greater, 0);
            this.side_path(is_later, |this| {
                let parts = [if so_far.is_unknown() { index.reg() } else { this.length(&so_far) }, this.code.int(1)];
                let last = this.code.op(Op::IntSub, &parts);
                let pair = [this.item(&so_far, last), item.clone()];
                let repeats = this.verdict(walk, &pair);
                let add = |this: &mut Self| {
                    this.add_result(walk, kept, index, &item);
                    Value::NOTHING
                };
                this.branch(repeats, |_| Value::NOTHING, add);
                this.continue_loop()
            });
            this.add_result(walk, kept, index, &item);
        });
        self.locals[walk.slot] = self.finished(walk, kept);
        Value::NOTHING
    }

    fn sort(&mut self, walk: Walk<'_>) -> Value {
        let begin = bind!(|runtime: Runtime, length: u64| -> () { runtime.begin_sort(length as usize) });
        let question = bind!(|runtime: Runtime| -> i64 {
            runtime.sorter().question().map_or(-1, |[late, early]| (late << 32 | early) as i64)
        });
        let answer = bind!(|runtime: Runtime, overtakes: bool| -> () { runtime.sorter().answer(overtakes) });
        let end = bind!(|runtime: Runtime, list: u64| -> Flow<u64> { runtime.end_sort(list) });
        let (at, length) = (walk.at, self.length(walk.over));
        self.run("begin_sort", &begin, &[length], at);
        self.looping(at, &|this| {
            let both = this.run("sort_question", &question, &[], at).reg();
            let goes_on = this.code.compare(both, Comparison::GreaterOrEqual, 0);
            this.break_unless(goes_on, &Value::NOTHING);
            let pair = [(Op::ShiftRight, 32), (Op::And, u32::MAX.into())].map(|(op, operand)| {
                let operands = [both, this.code.int(operand)];
                let index = this.code.op(op, &operands);
                this.item(walk.over, index)
            });
            let overtakes = this.verdict(walk, &pair);
            this.run("sort_answer", &answer, &[overtakes], at);
        });
        let array = self.as_array(walk.over);
        let sorted = Value::new(array.ty.clone(), self.make("end_sort", &end, &array.regs, at));
        if walk.name.starts_with("order") {
            return sorted;
        }
        self.locals[walk.slot] = sorted;
        Value::NOTHING
    }
}
