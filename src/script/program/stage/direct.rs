//! The stage that does each thing at once.

use super::{Outcome, Shaped, Slot, Space, Stage, Val};
use crate::script::ir::{Class, Op};
use crate::script::linking::entry::EntryId;
use crate::script::program::machine::Machine;
use crate::script::runtime::memory::Memory;
use crate::script::runtime::{Flow, Stop};
use crate::script::types::{Code, Word};

impl<G: Shaped> Stage for Machine<G> {
    type Game = G;
    type Raw = u64;
    const SPECIALISES: bool = false;

    #[inline(always)]
    fn constant(word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn known(word: u64) -> Option<u64> {
        Some(word)
    }

    #[inline(always)]
    fn operate<const N: usize>(_: Op, operands: [(u64, Class); N], result: fn([u64; N]) -> u64) -> u64 {
        let mut words = [0; N];
        let mut place = 0;
        // An iterator would make unoptimised builds crawl.
        while place < N {
            words[place] = operands[place].0;
            place += 1;
        }
        result(words)
    }

    #[inline(always)]
    fn reinterpret(word: u64, _: Class) -> u64 {
        word
    }

    #[inline(always)]
    fn shape(&self) -> &G::Shape {
        self.game.shape()
    }

    #[inline(always)]
    fn live(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    #[inline(always)]
    fn load<T: Word>(&self, space: Space, index: Val<Self, u64>, offset: usize) -> Val<Self, T> {
        Val::new(match space {
            Space::Memory => self.runtime.memory[Memory::start(index.0) + offset],
            Space::Counts => self.runtime.counts[index.0 as usize + offset],
        })
    }

    #[inline(always)]
    fn store<T: Word>(&mut self, space: Space, index: Val<Self, u64>, offset: usize, value: Val<Self, T>) {
        match space {
            Space::Memory => self.runtime.memory[Memory::start(index.0) + offset] = value.0,
            Space::Counts => self.runtime.counts[index.0 as usize + offset] = value.0,
        }
    }

    #[inline(always)]
    fn read<P: Slot<G>>(&self, _: P) -> Val<Self, P::Value> {
        P::get(self).into()
    }

    #[inline(always)]
    fn write<P: Slot<G>>(&mut self, _: P, value: Val<Self, P::Value>) {
        *P::of(self) = value.now();
    }

    #[inline(always)]
    fn setting<P: Slot<G>, T>(
        &mut self,
        _: P,
        value: Val<Self, P::Value>,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let outer = std::mem::replace(P::of(self), value.now());
        let result = body(self)?;
        *P::of(self) = outer;
        Ok(result)
    }

    #[inline(always)]
    fn raising<P: Slot<G, Value = i64>, T>(
        &mut self,
        _: P,
        by: i64,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        *P::of(self) += by;
        let result = body(self)?;
        *P::of(self) -= by;
        Ok(result)
    }

    #[inline(always)]
    fn either<T: Word>(
        &mut self,
        condition: Val<Self, bool>,
        yes: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
        no: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>> {
        if condition.0 != 0 { yes(self) } else { no(self) }
    }

    #[inline(always)]
    fn repeat<T: Word>(
        &mut self,
        mut value: Val<Self, T>,
        goes_on: impl Fn(&mut Self, Val<Self, T>) -> Flow<Val<Self, bool>>,
        body: impl Fn(&mut Self, Val<Self, T>) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>> {
        while goes_on(self, value)?.0 != 0 {
            value = body(self, value)?;
        }
        Ok(value)
    }

    #[inline(always)]
    fn seldom(&mut self) {
        std::hint::cold_path();
    }

    #[inline(always)]
    fn run<R: Outcome>(&mut self, code: Code<Self>, args: &[Val<Self, u64>]) -> Flow<Val<Self, R::Value>> {
        let arg = |place: usize| if place < args.len() { args[place].0 } else { 0 };
        let result = code(self, arg(0), arg(1), arg(2), arg(3));
        if R::CAN_FAIL {
            self.runtime.status()?;
        }
        if R::CAN_SUCCEED { Ok(Val::new(result)) } else { Err(Stop) }
    }

    #[inline(always)]
    fn call_entry<T: Word>(&mut self, entry: EntryId, [a, b, c]: [Val<Self, u64>; 3]) -> Flow<Val<Self, T>> {
        Ok(T::from_word(self.call(entry, [a.0, b.0, c.0, 0])?).into())
    }

    #[inline(always)]
    fn on_failure<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>, after: impl FnOnce(&mut Self)) -> Flow<T> {
        let result = body(self);
        if result.is_err() {
            self.seldom();
            after(self);
        }
        result
    }

    #[inline(always)]
    fn refill(&mut self) {
        self.runtime.refill();
    }

    #[inline(always)]
    fn is_nested(&self) -> Val<Self, bool> {
        self.runtime.is_nested().into()
    }
}
