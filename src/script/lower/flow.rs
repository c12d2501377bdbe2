//! Paths that part and meet again, and the types of the variables where they meet.

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::ir::{BlockId, Class, Exit, Reg};

/// A path that has been left open, to be joined with others.
pub(super) struct Edge {
    block: BlockId,
    locals: Vec<Value>,
    value: Value,
}

#[derive(Default)]
pub(super) struct LoopEdges {
    breaks: Vec<Edge>,
    continues: Vec<Edge>,
}

impl Lowerer<'_> {
    /// Ends the current path, and returns it unless it could never run.
    pub(super) fn leave(&mut self, value: Value) -> Option<Edge> {
        let edge = self.code.is_live.then(|| Edge { block: self.code.block, locals: self.frame.locals.clone(), value });
        self.code.abandon();
        edge
    }

    /// Goes on from wherever the edges meet, with their first `depth` variables.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>, depth: usize) -> Value {
        self.frame.forget_after(depth);
        // The value rides along as one more variable.
        for edge in &mut edges {
            edge.locals.truncate(depth);
            edge.locals.push(edge.value.clone());
        }
        let Some(first) = edges.first() else {
            self.code.abandon();
            return Value::UNKNOWN;
        };
        let widened = widen(&first.locals, &vec![None; depth + 1], &edges);
        let target = self.code.new_block();
        self.frame.locals = self.take_params(target, &first.locals, &widened);
        edges.iter().for_each(|edge| self.jump(edge, target, &widened));
        for (slot, local) in self.frame.locals.iter().enumerate().filter(|(slot, _)| widened[*slot].is_some()) {
            self.code.inherit_spellings(local, edges.iter().map(|edge| &edge.locals[slot]));
        }
        self.code.resume(target, true);
        self.frame.locals.pop().unwrap_or(Value::UNKNOWN)
    }

    /// The variables as a block sees them: those with a widened type come in as its parameters.
    fn take_params(&mut self, block: BlockId, locals: &[Value], widened: &[Option<Ty>]) -> Vec<Value> {
        let value = |(local, ty): (&Value, &Option<Ty>)| {
            ty.clone().map_or_else(|| local.clone(), |ty| self.code.param(block, ty))
        };
        locals.iter().zip(widened).map(value).collect()
    }

    fn jump(&mut self, edge: &Edge, target: BlockId, widened: &[Option<Ty>]) {
        self.code.block = edge.block;
        let passed = edge.locals.iter().zip(widened).filter_map(|(local, ty)| Some((local, ty.as_ref()?)));
        let args = passed.flat_map(|(local, ty)| self.convert(local, ty).regs).collect();
        self.code.exit(Exit::Jump(target, args));
    }

    /// The same value under a type that [`Ty::or`] made from its own.
    pub(super) fn convert(&mut self, value: &Value, wider: &Ty) -> Value {
        let regs = match (&value.ty, wider) {
            (Ty::Int | Ty::Float, Ty::Number) => {
                vec![self.code.bool(value.ty == Ty::Float), self.code.cast(value.reg(), Class::Int)]
            }
            (Ty::Key(_), Ty::Name) => vec![self.as_name(value)],
            _ if value.ty == *wider => value.regs.clone(),
            _ => Vec::new(),
        };
        Value { ty: wider.clone(), regs }
    }

    /// Lowers `then` where the condition holds, and leaves that path open.
    pub(super) fn side_path(&mut self, condition: Reg, then: impl FnOnce(&mut Self) -> Value) -> Option<Edge> {
        let (locals, is_live) = (self.frame.locals.clone(), self.code.is_live);
        let otherwise = self.code.fork(condition);
        let value = then(self);
        let edge = self.leave(value);
        self.frame.names.truncate(locals.len());
        self.frame.locals = locals;
        self.code.resume(otherwise, is_live);
        edge
    }

    pub(super) fn branch(
        &mut self,
        condition: Reg,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let depth = self.frame.locals.len();
        let first = self.side_path(condition, then);
        let value = otherwise(self);
        let second = self.leave(value);
        self.join(first.into_iter().chain(second).collect(), depth)
    }

    /// Lowers `then` once for a [`Ty::Number`] that is a float, and once for one that is an integer.
    pub(super) fn split(&mut self, number: &Value, then: impl Fn(&mut Self, Value) -> Value) -> Value {
        let was_speculative = std::mem::replace(&mut self.is_speculative, true);
        let case = |this: &mut Self, ty| {
            let value = this.code.typed(ty, &number.regs[1..]);
            then(this, value)
        };
        let value = self.branch(number.regs[0], |this| case(this, Ty::Float), |this| case(this, Ty::Int));
        self.is_speculative = was_speculative;
        value
    }

    /// Repeats `body` until it breaks. The body is lowered afresh until the types of the
    /// variables that it changes stop widening.
    pub(super) fn looping(&mut self, body: impl Fn(&mut Self)) -> Value {
        let before = self.frame.locals.clone();
        let (mark, findings, returns) = (self.code.mark(), self.findings.len(), self.frame.returns.len());
        let mut widened = vec![None; before.len()];
        loop {
            let is_live = self.code.is_live;
            let entry = Edge { block: self.code.block, locals: before.clone(), value: Value::NOTHING };
            let header = self.code.new_block();
            self.jump(&entry, header, &widened);
            self.code.resume(header, is_live);
            self.frame.locals = self.take_params(header, &before, &widened);
            self.frame.loops.push(LoopEdges::default());
            body(self);
            self.continue_loop();
            self.frame.forget_after(before.len());
            let LoopEdges { breaks, continues } = self.frame.loops.pop().unwrap_or_default();
            let wider = widen(&before, &widened, &continues);
            if wider == widened {
                continues.iter().for_each(|edge| self.jump(edge, header, &widened));
                return self.join(breaks, before.len());
            }
            widened = wider;
            self.code.rewind(&mark);
            self.findings.truncate(findings);
            self.frame.returns.truncate(returns);
        }
    }

    pub(super) fn break_loop(&mut self, value: Value) -> Value {
        let edge = self.leave(value);
        self.frame.loops.iter_mut().last().into_iter().zip(edge).for_each(|(inner, edge)| inner.breaks.push(edge));
        Value::UNKNOWN
    }

    pub(super) fn continue_loop(&mut self) -> Value {
        let edge = self.leave(Value::NOTHING);
        self.frame.loops.iter_mut().last().into_iter().zip(edge).for_each(|(inner, edge)| inner.continues.push(edge));
        Value::UNKNOWN
    }

    pub(super) fn break_unless(&mut self, condition: Reg, value: &Value) {
        self.branch(condition, |_| Value::NOTHING, |this| this.break_loop(value.clone()));
    }

    /// How many paths have left through a `return`, a `break` or a `continue` so far.
    pub(super) fn jumps(&self) -> usize {
        self.frame.returns.len()
            + self.frame.loops.iter().map(|edges| edges.breaks.len() + edges.continues.len()).sum::<usize>()
    }
}

/// For each variable that differs on some edge from its `base`, or is already `widened`: a type
/// that holds all its values.
fn widen(base: &[Value], widened: &[Option<Ty>], edges: &[Edge]) -> Vec<Option<Ty>> {
    let slot_type = |(slot, (base, widened)): (usize, (&Value, &Option<Ty>))| {
        let values = || edges.iter().map(|edge| &edge.locals[slot]);
        let start = widened.clone().or_else(|| values().any(|value| value != base).then(|| base.ty.clone()))?;
        Some(values().fold(start, |ty, value| ty.or(&value.ty)))
    };
    base.iter().zip(widened).enumerate().map(slot_type).collect()
}
