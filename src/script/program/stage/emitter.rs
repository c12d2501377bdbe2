//! The stage that writes IR, and leaves out what it can already tell will not run.

use std::cell::RefCell;

use super::{Outcome, Shaped, Slot, Space, Stage, Val};
use crate::script::ir::{BlockId, Callee, Class, Exit, Function, Inst, Op, Reg};
use crate::script::limits::{MAX_DEPTH, MAX_STEPS, MAX_WORK};
use crate::script::linking::entry::EntryId;
use crate::script::lower::Builder;
use crate::script::program::Program;
use crate::script::program::machine::Machine;
use crate::script::runtime::{Flow, Register};
use crate::script::types::{Code, MAX_ARGS, Type, Word};

/// Writes what one of the game's functions does, in place of a call to it. It takes and gives whole words.
pub(crate) type Twin<G> = for<'a> fn(&mut Emitter<'a, G>, [Symbol<'a>; MAX_ARGS]) -> Flow<Symbol<'a>>;

#[derive(Clone, Copy)]
pub(crate) enum Symbol<'a> {
    Known(u64),
    In(&'a RefCell<Builder>, Reg),
}

impl<'a> Symbol<'a> {
    fn code(self) -> Option<&'a RefCell<Builder>> {
        if let Self::In(code, _) = self { Some(code) } else { None }
    }

    /// A constant is written anew at each use, so that it is set on every path to there.
    pub(super) fn reg(self, code: &RefCell<Builder>, class: Class) -> Reg {
        match self {
            Self::Known(word) => code.borrow_mut().constant(class, word),
            Self::In(_, reg) => code.borrow_mut().cast(reg, class),
        }
    }

    /// The operand that is the result, where a constant settles that.
    pub(super) fn settled(op: Op, operands: &[Self], class: Class) -> Option<Self> {
        let all = if class == Class::Bool { 1 } else { u64::MAX };
        match (op, operands) {
            (Op::Select, &[Self::Known(holds), yes, no]) => Some(if holds != 0 { yes } else { no }),
            (Op::And | Op::Or, &[Self::Known(word), other] | &[other, Self::Known(word)])
                if word == 0 || word == all =>
            {
                Some(if (word == 0) == (op == Op::And) { Self::Known(word) } else { other })
            }
            _ => None,
        }
    }
}

/// What a slot is to be while other code can see it.
#[derive(Clone, Copy)]
enum Change<'a> {
    Set(Symbol<'a>, Class),
    Raise(i64),
}

pub(crate) struct Emitter<'a, G> {
    pub(super) code: &'a RefCell<Builder>,
    pub(super) program: &'a Program<G>,
    game: &'a G,
    /// What [`Callee::Game`] counts in: the program's code, and then any that this has come to call.
    callees: &'a mut Vec<Code<Machine<G>>>,
    /// Those that are in force, the innermost last.
    changes: Vec<(Register, Change<'a>)>,
    /// What is left of the limit on nesting as the function starts.
    pub(in crate::script::program) depth_left: Symbol<'a>,
    /// Where a failure goes.
    pub(super) failure: BlockId,
    /// How much more of the IR of hooks may be written in place.
    pub(super) room: usize,
}

impl<'a, G: Shaped> Emitter<'a, G> {
    /// Writes a function that takes and gives whole words, as a hook does.
    pub(in crate::script::program) fn function(
        program: &Program<G>,
        game: &G,
        callees: &mut Vec<Code<Machine<G>>>,
        body: impl for<'e> FnOnce(&mut Emitter<'e, G>, [Symbol<'e>; MAX_ARGS]) -> Flow<Symbol<'e>>,
    ) -> Flow<Function> {
        let code = RefCell::new(Builder::new());
        let (changes, room) = (Vec::new(), super::inline::ROOM);
        let mut emitter = Emitter {
            code: &code,
            program,
            game,
            callees,
            changes,
            depth_left: Symbol::Known(0),
            failure: BlockId(0),
            room,
        };
        emitter.failure = emitter.new_block();
        let params = [(); MAX_ARGS].map(|()| emitter.param(BlockId(0), Class::Int));
        emitter.depth_left = emitter.emit(Class::Int, |reg| Inst::Read(reg, Register::DepthLeft));
        let result = body(&mut emitter, params)?;
        emitter.leave(Exit::Return(vec![result.reg(&code, Class::Int)]));
        emitter.enter(emitter.failure);
        emitter.seldom();
        emitter.leave(Exit::Return(vec![Symbol::Known(0).reg(&code, Class::Int)]));
        Ok(Function { results: 1, ..code.into_inner().function }.tidied())
    }

    /// What a [`Twin`] makes of an argument, and of its result.
    pub fn take<T: Word>(word: Symbol<'a>) -> Val<Self, T> {
        Val::<Self, u64>::new(word).cast()
    }

    pub fn give<T: Word>(value: Val<Self, T>) -> Symbol<'a> {
        value.cast::<u64>().0
    }

    pub(super) fn new_block(&self) -> BlockId {
        self.code.borrow_mut().new_block()
    }

    pub(super) fn param(&self, block: BlockId, class: Class) -> Symbol<'a> {
        Symbol::In(self.code, self.code.borrow_mut().new_param(block, class))
    }

    pub(super) fn enter(&self, block: BlockId) {
        self.code.borrow_mut().resume(block, true);
    }

    pub(super) fn leave(&self, exit: Exit) {
        self.code.borrow_mut().exit(exit);
    }

    pub(super) fn emit(&self, class: Class, inst: impl FnOnce(Reg) -> Inst) -> Symbol<'a> {
        Symbol::In(self.code, self.code.borrow_mut().emit(class, inst))
    }

    fn push(&self, inst: Inst) {
        self.code.borrow_mut().push(inst);
    }

    fn reg<T: Word>(&self, value: Val<Self, T>) -> Reg {
        value.0.reg(self.code, Val::<Self, T>::CLASS)
    }

    /// A block that takes a `T`, and that value.
    fn meeting<T: Word>(&self) -> (BlockId, Val<Self, T>) {
        let block = self.new_block();
        let is_empty = matches!(T::TYPE, Type::Nothing);
        (block, Val::new(if is_empty { Symbol::Known(0) } else { self.param(block, Val::<Self, T>::CLASS) }))
    }

    fn jump<T: Word>(&self, block: BlockId, value: Val<Self, T>) {
        let args = if matches!(T::TYPE, Type::Nothing) { Vec::new() } else { vec![self.reg(value)] };
        self.leave(Exit::Jump(block, args));
    }

    /// Goes on where the condition holds, and gives where it does not.
    fn fork(&self, condition: Val<Self, bool>) -> BlockId {
        let (yes, no) = (self.new_block(), self.new_block());
        self.leave(Exit::Branch(self.reg(condition), yes, no));
        self.enter(yes);
        no
    }

    pub(super) fn leave_if_failed(&mut self, exit: impl FnOnce(&Self) -> Exit) {
        let failed = Val::<Self, u64>::new(self.emit(Class::Int, |reg| Inst::Read(reg, Register::Failed)));
        let next = self.fork(failed.is_not(0));
        self.seldom();
        self.leave(exit(self));
        self.enter(next);
    }

    pub(super) fn call_as_is(&self, callee: Callee, args: &[Symbol<'a>]) -> Symbol<'a> {
        let args = args.iter().map(|arg| arg.reg(self.code, Class::Int)).collect();
        self.emit(Class::Int, |reg| Inst::Call { results: vec![reg], name: "".into(), callee, args, site: None })
    }

    pub(super) fn callee(&mut self, code: Code<Machine<G>>) -> Callee {
        self.callees.push(code);
        Callee::Game(self.callees.len() - 1)
    }

    /// Calls code that may read the game's slots, so they hold what they should meanwhile.
    pub(super) fn call_out(&self, callee: Callee, args: &[Symbol<'a>]) -> Symbol<'a> {
        let apply = |&(register, change): &(Register, Change<'a>)| match change {
            Change::Set(value, class) => {
                let outer = self.emit(class, |reg| Inst::Read(reg, register));
                self.push(Inst::Write(register, value.reg(self.code, class)));
                (register, Change::Set(outer, class))
            }
            Change::Raise(by) => {
                self.emit(Class::Int, |reg| Inst::Count(reg, register, by));
                (register, Change::Raise(-by))
            }
        };
        let undoing: Vec<_> = self.changes.iter().map(apply).collect();
        let result = self.call_as_is(callee, args);
        for change in undoing.iter().rev() {
            apply(change);
        }
        result
    }

    /// What is left of the limit on nesting, this much further in.
    pub(super) fn depth_left(&self, change: i64) -> Val<Self, i64> {
        let raised = |(register, change): &(Register, Change<'_>)| match change {
            Change::Raise(by) if *register == Register::DepthLeft => *by,
            _ => 0,
        };
        Val::new(self.depth_left) + (self.changes.iter().map(raised).sum::<i64>() + change)
    }

    /// Runs `body` with so much more left of that limit, which is 0 or less.
    pub(super) fn nesting<T>(&mut self, change: i64, body: impl FnOnce(&mut Self) -> T) -> T {
        if change == 0 { body(self) } else { self.changing(Register::DepthLeft, Change::Raise(change), body) }
    }

    fn changing<T>(&mut self, register: Register, change: Change<'a>, body: impl FnOnce(&mut Self) -> T) -> T {
        self.changes.push((register, change));
        let result = body(self);
        self.changes.pop();
        result
    }
}

impl<'a, G: Shaped> Stage for Emitter<'a, G> {
    type Game = G;
    type Raw = Symbol<'a>;
    const SPECIALISES: bool = true;

    fn constant(word: u64) -> Symbol<'a> {
        Symbol::Known(word)
    }

    fn known(raw: Symbol<'a>) -> Option<u64> {
        if let Symbol::Known(word) = raw { Some(word) } else { None }
    }

    fn operate<const N: usize>(op: Op, operands: [(Symbol<'a>, Class); N], result: fn([u64; N]) -> u64) -> Symbol<'a> {
        let symbols = operands.map(|(symbol, _)| symbol);
        let Some(code) = symbols.iter().find_map(|symbol| symbol.code()) else {
            return Symbol::Known(result(symbols.map(|symbol| Self::known(symbol).unwrap_or_default())));
        };
        Symbol::settled(op, &symbols, operands[0].1).unwrap_or_else(|| {
            let regs = operands.map(|(symbol, class)| symbol.reg(code, class));
            Symbol::In(code, code.borrow_mut().op(op, &regs))
        })
    }

    fn reinterpret(raw: Symbol<'a>, class: Class) -> Symbol<'a> {
        raw.code().map_or(raw, |code| Symbol::In(code, raw.reg(code, class)))
    }

    fn shape(&self) -> &G::Shape {
        self.game.shape()
    }

    fn live(&mut self) -> Option<&mut Machine<G>> {
        None
    }

    fn load<T: Word>(&self, space: Space, index: Val<Self, u64>, offset: usize) -> Val<Self, T> {
        let index = self.reg(index);
        Val::new(self.emit(Val::<Self, T>::CLASS, |reg| match space {
            Space::Memory => Inst::ReadMemory(reg, index, offset),
            Space::Counts => Inst::ReadCount(reg, index, offset),
        }))
    }

    fn store<T: Word>(&mut self, space: Space, index: Val<Self, u64>, offset: usize, value: Val<Self, T>) {
        let regs = [self.reg(index), self.reg(value)];
        self.push(match space {
            Space::Memory => Inst::WriteMemory(regs, offset),
            Space::Counts => Inst::WriteCount(regs, offset),
        });
    }

    fn read<P: Slot<G>>(&self, _: P) -> Val<Self, P::Value> {
        let stored = self.emit(Val::<Self, P::Value>::CLASS, |reg| Inst::Read(reg, P::REGISTER));
        let changes = self.changes.iter().filter(|(register, _)| *register == P::REGISTER);
        Val::new(changes.fold(stored, |outer, &(_, change)| match change {
            Change::Set(value, _) => value,
            Change::Raise(by) => (Val::<Self, i64>::new(outer) + by).0,
        }))
    }

    fn write<P: Slot<G>>(&mut self, _: P, value: Val<Self, P::Value>) {
        self.push(Inst::Write(P::REGISTER, self.reg(value)));
    }

    fn setting<P: Slot<G>, T>(
        &mut self,
        _: P,
        value: Val<Self, P::Value>,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        self.changing(P::REGISTER, Change::Set(value.0, Val::<Self, P::Value>::CLASS), body)
    }

    fn raising<P: Slot<G, Value = i64>, T>(
        &mut self,
        _: P,
        by: i64,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        self.changing(P::REGISTER, Change::Raise(by), body)
    }

    fn either<T: Word>(
        &mut self,
        condition: Val<Self, bool>,
        yes: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
        no: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>> {
        if let Some(holds) = condition.known() {
            return if holds { yes(self) } else { no(self) };
        }
        let ((after, result), otherwise) = (self.meeting(), self.fork(condition));
        let value = yes(self)?;
        self.jump(after, value);
        self.enter(otherwise);
        let value = no(self)?;
        self.jump(after, value);
        self.enter(after);
        Ok(result)
    }

    fn repeat<T: Word>(
        &mut self,
        first: Val<Self, T>,
        goes_on: impl Fn(&mut Self, Val<Self, T>) -> Flow<Val<Self, bool>>,
        body: impl Fn(&mut Self, Val<Self, T>) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>> {
        let (top, value) = self.meeting();
        self.jump(top, first);
        self.enter(top);
        let condition = goes_on(self, value)?;
        let after = self.fork(condition);
        let next = body(self, value)?;
        self.jump(top, next);
        self.enter(after);
        Ok(value)
    }

    fn seldom(&mut self) {
        self.code.borrow_mut().mark_cold();
    }

    fn run<R: Outcome>(&mut self, code: Code<Machine<G>>, args: &[Val<Self, u64>]) -> Flow<Val<Self, R::Value>> {
        let (callee, args) = (self.callee(code), Vec::from_iter(args.iter().map(|arg| arg.0)));
        if !R::CAN_SUCCEED {
            self.seldom();
            self.call_as_is(callee, &args);
            self.leave(Exit::Jump(self.failure, Vec::new()));
            self.code.borrow_mut().abandon();
            return Ok(Val::new(Symbol::Known(0)));
        }
        let result = self.call_out(callee, &args);
        if R::CAN_FAIL {
            self.leave_if_failed(|this| Exit::Jump(this.failure, Vec::new()));
        }
        Ok(Self::take(result))
    }

    fn call_entry<T: Word>(&mut self, entry: EntryId, [a, b, c]: [Val<Self, u64>; 3]) -> Flow<Val<Self, T>> {
        self.hook(entry, [a, b, c]).map(Self::take)
    }

    fn on_failure<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>, after: impl FnOnce(&mut Self)) -> Flow<T> {
        let (outer, own, next) = (self.failure, self.new_block(), self.new_block());
        self.failure = own;
        let result = body(self)?;
        self.failure = outer;
        self.leave(Exit::Jump(next, Vec::new()));
        self.enter(own);
        self.seldom();
        after(self);
        self.leave(Exit::Jump(outer, Vec::new()));
        self.enter(next);
        Ok(result)
    }

    fn refill(&mut self) {
        for (register, budget) in [(Register::StepsLeft, MAX_STEPS), (Register::WorkLeft, MAX_WORK)] {
            self.push(Inst::Write(register, self.reg(budget.into())));
        }
    }

    fn is_nested(&self) -> Val<Self, bool> {
        self.depth_left(0).is_below(MAX_DEPTH)
    }
}
