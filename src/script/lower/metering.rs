//! Counting steps and work as the interpreter does, and giving back room in the heap.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::bind;
use crate::script::ir::{Class, Comparison, Inst, Op, Reg};
use crate::script::limits::{MAX_ARRAY_ITEMS, MAX_MAP_ITEMS, Size};
use crate::script::linking::library::FunctionId;
use crate::script::runtime::heap::{GARBAGE_WORDS, Slot};
use crate::script::runtime::{Flow, Register, Runtime};

impl Lowerer<'_> {
    pub(super) fn step(&mut self, at: usize) {
        let exhausted = self.spend(Register::StepsLeft);
        let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.out_of_steps()) });
        self.code.fail_if(exhausted, "out_of_steps", &failure, &[], self.site(at));
    }

    /// Takes one from a counter, and gives whether that was one too many.
    pub(super) fn spend(&mut self, counter: Register) -> Reg {
        let left = self.code.emit(Class::Int, |reg| Inst::Count(reg, counter, -1));
        self.code.compare(left, Comparison::Less, 0)
    }

    pub(super) fn charge(&mut self, amount: Reg, at: usize) {
        if !self.counts_work || self.code.known(amount) == Some(0) {
            return;
        }
        let had = self.code.emit(Class::Int, |reg| Inst::Read(reg, Register::WorkLeft));
        let left = self.code.op(Op::IntSub, &[had, amount]);
        self.code.push(Inst::Write(Register::WorkLeft, left));
        let exhausted = self.code.compare(left, Comparison::Less, 0);
        let failure = bind!(|runtime: Runtime| -> Flow<()> { runtime.work(0) });
        self.code.fail_if(exhausted, "out_of_work", &failure, &[], self.site(at));
    }

    /// Counts one use of a value.
    pub(super) fn weigh(&mut self, value: &Value, at: usize) {
        self.uses_data |= value.ty.members().contains(&Ty::Text);
        if self.uses_data && value.ty == Ty::MIXED {
            self.usable(value.clone(), at);
        }
        if !self.counts_work {
            return;
        }
        let known = value.ty.fixed_size().or_else(|| self.code.sizes.get(&value.reg()).copied());
        let amount = if let Some(size) = known.filter(|size| size.is_allowed()) {
            self.code.int(size.total() as i64)
        } else if let Some(item) = value.ty.item().fixed_size().filter(|_| value.ty.is_list()) {
            let most = MAX_MAP_ITEMS.checked_div(item.entries).unwrap_or(MAX_ARRAY_ITEMS);
            let factors = [self.length(value), self.code.int(item.total() as i64 + 1)];
            let is_over = self.code.compare(factors[0], Comparison::Greater, most as i64);
            let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.too_large()) });
            self.code.fail_if(is_over, "too_large", &failure, &[], self.site(at));
            self.code.op(Op::IntMul, &factors)
        } else {
            let weigh = bind!(|runtime: Runtime, tag: u64, word: u64| -> Flow<()> {
                let mut size = Size::default();
                runtime.measure(Slot { tag, word }, &mut size);
                runtime.weigh(size)
            });
            let parts = self.pack(value);
            self.run("weigh", &weigh, &parts, at);
            return;
        };
        self.charge(amount, at);
    }

    /// Counts a use of `this`, which is no variable, if the function has any.
    pub(super) fn weigh_this(&mut self, id: FunctionId, this: Option<usize>, at: usize) {
        if let Some(slot) = this.filter(|_| self.scripts.library.definition(id).uses_this) {
            self.weigh(&self.locals[slot].clone(), at);
        }
    }

    pub(super) fn heap_top(&mut self) -> Reg {
        self.code.emit(Class::Int, |reg| Inst::Read(reg, Register::HeapTop))
    }

    pub(super) fn free_since(&mut self, mark: Reg) {
        self.code.push(Inst::Write(Register::HeapTop, mark));
    }

    /// Where the heap's top may get to before what lies above `mark` is collected. It leaves as much
    /// room again as is in use, so that collecting costs no more than filling it did.
    pub(super) fn garbage_limit(&mut self, mark: Reg, top: Reg) -> Value {
        let (used, room) = (self.code.op(Op::IntSub, &[top, mark]), self.code.int(GARBAGE_WORDS));
        let room = self.code.op(Op::IntAdd, &[used, room]);
        Value::new(Ty::Int, self.code.op(Op::IntAdd, &[top, room]))
    }

    /// If the heap has passed the limit that is in a slot, frees all that was made since `mark` but
    /// for the values in the slots `kept`.
    pub(super) fn collect_garbage(&mut self, mark: Reg, limit: usize, kept: &[usize], at: usize) {
        let top = self.heap_top();
        let is_due = self.code.op(Op::IntCompare(Comparison::Greater), &[top, self.locals[limit].reg()]);
        let collect = |this: &mut Self| {
            this.code.mark_cold();
            let values: Vec<Value> = kept.iter().map(|&slot| this.locals[slot].clone()).collect();
            let array = this.words_of_array(&values, at);
            let collect =
                bind!(|runtime: Runtime, mark: u64, kept: u64| -> Flow<u64> { runtime.collect(mark as usize, kept) });
            let array = this.run("collect", &collect, &[mark, array], at).reg();
            for (place, (&slot, value)) in kept.iter().zip(values).enumerate() {
                this.locals[slot] = this.read_slot(&value.ty, array, place * Slot::WORDS);
            }
            let top = this.heap_top();
            this.locals[limit] = this.garbage_limit(mark, top);
            Value::NOTHING
        };
        self.branch(is_due, collect, |_| Value::NOTHING);
    }
}
