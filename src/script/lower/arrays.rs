//! Making arrays, and the methods that change them or take no closure.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::{Binding, bind};
use crate::script::ir::{Op, Reg};
use crate::script::runtime::heap::Slot;
use crate::script::runtime::{Flow, Runtime};
use crate::script::syntax::tree::Node;

/// A literal of up to this many numbers, names or handles costs no more than a step does.
const SHORT_LITERAL: usize = 32;

impl<'a> Lowerer<'a> {
    /// Calls Rust code. If that can fail, the failure is put at `at`.
    pub(super) fn run(&mut self, name: &str, builtin: &Binding<Runtime>, args: &[Reg], at: usize) -> Value {
        self.code.call_builtin(name, builtin, args, self.site(at))
    }

    /// The same, for code that takes room in the heap. Gives the word of what it made.
    pub(super) fn make(&mut self, name: &str, builtin: &Binding<Runtime>, args: &[Reg], at: usize) -> Reg {
        self.allocations += 1;
        self.run(name, builtin, args, at).reg()
    }

    pub(super) fn empty_array(&mut self) -> Value {
        Value::new(Ty::array(&Ty::Never), self.code.int(0))
    }

    pub(super) fn array(&mut self, node: &Node, items: &'a [Node]) -> Value {
        if let Some(constant) = self.written_value(node) {
            return self.literal(&constant, node.at);
        }
        let values: Vec<Value> = items.iter().map(|item| self.operand(item)).collect();
        let item = values.iter().fold(Ty::Never, |all, value| all.or(&value.ty));
        self.uses_data |= !item.is_scalar() || values.len() > SHORT_LITERAL;
        let array = Value::new(Ty::array(&item), self.words_of_array(&values, node.at));
        self.code.inherit_spellings(&array, values.iter().filter(|value| value.ty == Ty::Name));
        self.usable(array, node.at)
    }

    /// The word of a new array.
    pub(super) fn words_of_array(&mut self, values: &[Value], at: usize) -> Reg {
        let slots: Vec<[Reg; 2]> = values.iter().map(|value| self.pack(value)).collect();
        self.list_of_slots(&slots, at)
    }

    pub(super) fn list_of_slots(&mut self, slots: &[[Reg; 2]], at: usize) -> Reg {
        let empty = self.code.int(0);
        (0..slots.len()).rev().zip(slots).fold(empty, |list, (to_come, &slot)| {
            let room = self.code.int(to_come as i64);
            self.push_slot(list, slot, room, at)
        })
    }

    pub(super) fn push_slot(&mut self, list: Reg, [tag, word]: [Reg; 2], room: Reg, at: usize) -> Reg {
        let push = bind!(|runtime: Runtime, list: u64, tag: u64, word: u64, room: u64| -> Flow<u64> {
            runtime.push(list, Slot { tag, word }, room as usize)
        });
        self.make("push", &push, &[list, tag, word, room], at)
    }

    /// A list as an array in the heap.
    pub(super) fn as_array(&mut self, list: &Value) -> Value {
        let Ty::List(kind) = list.ty else { return list.clone() };
        let tag = self.tag_of(&Ty::Handle(kind));
        let copy = bind!(|runtime: Runtime, list: u64, tag: u64| -> Flow<u64> { runtime.array_of_handles(list, tag) });
        let args = [list.reg(), self.code.word(tag)];
        Value::new(
            list.ty.as_item(),
            self.make("to_array", &copy, &args, self.scripts.library.definition(self.frame.function).at),
        )
    }

    /// An array with this word, which may hold what a list does and `more` besides.
    fn array_with(&mut self, list: &Value, more: &Value, word: Reg, at: usize) -> Value {
        self.uses_data = true;
        let array = Value::new(Ty::array(&list.ty.item().or(&more.ty)), word);
        self.code.inherit_spellings(&array, [list].into_iter().chain(Some(more).filter(|more| more.ty == Ty::Name)));
        self.usable(array, at)
    }

    /// `room` is how many more items are likely to follow.
    pub(super) fn push(&mut self, list: &Value, item: &Value, room: Option<Reg>, at: usize) -> Value {
        if !list.ty.is_list() {
            return Value::UNKNOWN;
        }
        let (array, slot) = (self.as_array(list), self.pack(item));
        let room = room.unwrap_or_else(|| self.code.int(3));
        let word = self.push_slot(array.reg(), slot, room, at);
        self.array_with(list, item, word, at)
    }

    pub(super) fn join_arrays(&mut self, first: &Value, second: &Value, at: usize) -> Value {
        self.uses_data = true;
        let words = [first, second].map(|list| self.as_array(list).reg());
        let join =
            bind!(|runtime: Runtime, first: u64, second: u64| -> Flow<u64> { runtime.concatenate(first, second) });
        let joined =
            Value::new(Ty::array(&first.ty.item().or(&second.ty.item())), self.make("concatenate", &join, &words, at));
        self.code.inherit_spellings(&joined, [first, second].into_iter());
        self.usable(joined, at)
    }

    pub(super) fn set_item(&mut self, list: &Value, index: Reg, item: &Value, at: usize) -> Value {
        let set = bind!(|runtime: Runtime, list: u64, index: i64, tag: u64, word: u64| -> Flow<u64> {
            runtime.set_item(list, index, Slot { tag, word })
        });
        self.with_item("set_item", &set, list, index, item, at)
    }

    fn with_item(
        &mut self,
        name: &str,
        put: &Binding<Runtime>,
        list: &Value,
        index: Reg,
        item: &Value,
        at: usize,
    ) -> Value {
        let (array, [tag, word]) = (self.as_array(list), self.pack(item));
        let word = self.make(name, put, &[array.reg(), index, tag, word], at);
        self.array_with(list, item, word, at)
    }

    /// An array's item, or else `()`. An index before the first item may count as the first.
    fn item_if_any(&mut self, array: &Value, index: Reg, keeps_within: bool, at: usize) -> Value {
        let find = bind!(|runtime: Runtime, list: u64, index: i64, keeps_within: bool| -> u64 {
            runtime.find_item(list, index, keeps_within)
        });
        let args = [array.reg(), index, self.code.bool(keeps_within)];
        let place = self.run("find_item", &find, &args, at).reg();
        self.read_slot(&array.ty.item().or(&Ty::Unit), place, 0)
    }

    /// A method of the list in a slot, if it is one of these and its arguments fit.
    pub(super) fn array_function(&mut self, name: &str, slot: usize, rest: &[Value], at: usize) -> Option<Value> {
        let list = Some(self.locals[slot].clone()).filter(|list| list.ty.is_list())?;
        let types: Vec<&Ty> = rest.iter().map(|arg| &arg.ty).collect();
        // What Rust code makes of the array, with the same types of items.
        let remade = |this: &mut Self, name: &str, builtin: Binding<Runtime>, more: &[Reg]| {
            let array = this.as_array(&list);
            let remade = Value::new(array.ty.clone(), this.make(name, &builtin, &[&array.regs, more].concat(), at));
            this.code.inherit_spellings(&remade, [&list].into_iter());
            remade
        };
        let extract = |this: &mut Self, from: Reg, count: Reg| {
            let extract = bind!(|runtime: Runtime, list: u64, from: i64, count: i64| -> u64 {
                runtime.extract(list, from, count)
            });
            remade(this, "extract", extract, &[from, count])
        };
        let (value, changed) = match (name, &types[..]) {
            ("push", [_]) => (Value::NOTHING, Some(self.push(&list, &rest[0], None, at))),
            ("append", [more]) if more.is_list() => (Value::NOTHING, Some(self.join_arrays(&list, &rest[0], at))),
            ("clear", []) => (Value::NOTHING, Some(self.empty_array())),
            ("insert", [Ty::Int, _]) => {
                let insert = bind!(|runtime: Runtime, list: u64, index: i64, tag: u64, word: u64| -> Flow<u64> {
                    runtime.insert_item(list, index, Slot { tag, word })
                });
                (Value::NOTHING, Some(self.with_item("insert", &insert, &list, rest[0].reg(), &rest[1], at)))
            }
            ("get", [Ty::Int]) => {
                let array = self.as_array(&list);
                (self.item_if_any(&array, rest[0].reg(), true, at), None)
            }
            ("pop" | "shift", []) | ("remove", [Ty::Int]) => {
                let index = rest.first().map_or_else(|| self.code.int(if name == "pop" { -1 } else { 0 }), Value::reg);
                let array = self.as_array(&list);
                let remove =
                    bind!(|runtime: Runtime, list: u64, index: i64| -> Flow<u64> { runtime.remove_item(list, index) });
                (self.item_if_any(&array, index, false, at), Some(remade(self, "remove", remove, &[index])))
            }
            ("reverse", []) => {
                let reverse = bind!(|runtime: Runtime, list: u64| -> Flow<u64> { runtime.reverse(list) });
                (Value::NOTHING, Some(remade(self, name, reverse, &[])))
            }
            ("truncate", [Ty::Int]) => {
                let zero = self.code.int(0);
                (Value::NOTHING, Some(extract(self, zero, rest[0].reg())))
            }
            ("extract", [Ty::Int] | [Ty::Int, Ty::Int]) => {
                let count = rest.get(1).map_or_else(|| self.code.int(i64::MAX), Value::reg);
                (extract(self, rest[0].reg(), count), None)
            }
            ("extract", [Ty::Range { inclusive, step: None }]) => {
                let [from, count] = self.start_and_count(&rest[0], *inclusive);
                (extract(self, from, count), None)
            }
            ("sort" | "sort_desc" | "order" | "order_desc", []) => {
                if matches!(list.ty.item(), Ty::Handle(_) | Ty::Map(_) | Ty::Array(_)) {
                    self.uses_data = true;
                    let message = format!("`{name}` cannot tell by itself how to order {}", list.ty.item().describe());
                    self.wrong_type(at, message, "give `sort` a comparer, such as |a, b| a.hp - b.hp");
                }
                let sort = bind!(|runtime: Runtime, list: u64, descending: bool| -> Flow<u64> {
                    runtime.sort(list, descending)
                });
                let descending = self.code.bool(name.ends_with("_desc"));
                let sorted = remade(self, "sort", sort, &[descending]);
                if name.starts_with("sort") { (Value::NOTHING, Some(sorted)) } else { (sorted, None) }
            }
            _ => return None,
        };
        self.uses_data = true;
        changed.into_iter().for_each(|changed| self.locals[slot] = changed);
        Some(value)
    }

    /// What Rhai makes of a range, as a part of an array.
    fn start_and_count(&mut self, range: &Value, inclusive: bool) -> [Reg; 2] {
        let [zero, most, extra] = [0, i64::MAX - i64::from(inclusive), inclusive.into()].map(|int| self.code.int(int));
        let start = self.code.op(Op::IntMax, &[range.regs[0], zero]);
        let end = self.code.op(Op::IntMax, &[range.regs[1], start]);
        let end = self.code.op(Op::IntMin, &[end, most]);
        let span = self.code.op(Op::IntSub, &[end, start]);
        [start, self.code.op(Op::IntAdd, &[span, extra])]
    }
}
