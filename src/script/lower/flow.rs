//! Paths that part and meet again, and the types of the variables where they meet.

use super::Lowerer;
use super::types::Ty;
use super::value::Value;
use crate::script::ir::{BlockId, Exit, Reg};
use crate::script::site::Site;

/// How many ways of entering one loop are remembered.
const KEPT_WIDENINGS: usize = 4;

/// A path that has been left open, to be joined with others.
pub(super) struct Edge {
    block: BlockId,
    locals: Vec<Value>,
    value: Value,
}

pub(super) struct LoopEdges {
    /// How many of the locals outlast the loop.
    pub depth: usize,
    breaks: Vec<Edge>,
    continues: Vec<Edge>,
}

/// What a loop made of the types that it was entered with. Without it, loops inside one another
/// would each be lowered twice for every time that the outer one is.
pub(super) struct Widening {
    entered: Vec<Ty>,
    widened: Vec<Option<Ty>>,
}

impl Lowerer<'_> {
    /// Ends the current path, and returns it unless it could never run.
    pub(super) fn leave(&mut self, value: Value) -> Option<Edge> {
        let edge = self.code.is_live.then(|| Edge { block: self.code.block, locals: self.locals.clone(), value });
        self.code.abandon();
        edge
    }

    /// Goes on from wherever the edges meet, with their first `depth` variables.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>, depth: usize) -> Value {
        self.forget_after(depth);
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
        self.locals = self.take_params(target, &first.locals, &widened);
        edges.iter().for_each(|edge| self.jump(edge, target, &widened));
        for (slot, local) in self.locals.iter().enumerate().filter(|(slot, _)| widened[*slot].is_some()) {
            self.code.inherit_spellings(local, edges.iter().map(|edge| &edge.locals[slot]));
        }
        self.code.resume(target, true);
        self.locals.pop().unwrap_or(Value::UNKNOWN)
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

    /// Lowers `then` where the condition holds, and leaves that path open.
    pub(super) fn side_path(&mut self, condition: Reg, then: impl FnOnce(&mut Self) -> Value) -> Option<Edge> {
        let locals = self.locals.clone();
        let (otherwise, is_live) = self.code.fork(condition);
        let value = then(self);
        let edge = self.leave(value);
        self.forget_after(locals.len());
        self.locals = locals;
        self.code.resume(otherwise, is_live);
        edge
    }

    pub(super) fn branch(
        &mut self,
        condition: Reg,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let depth = self.locals.len();
        let first = self.side_path(condition, then);
        let value = otherwise(self);
        let second = self.leave(value);
        self.join(first.into_iter().chain(second).collect(), depth)
    }

    /// Repeats `body` until it breaks. The body is lowered afresh until the types of the
    /// variables that it changes stop widening.
    pub(super) fn looping(&mut self, at: usize, body: &dyn Fn(&mut Self)) -> Value {
        let (depth, heap) = (self.locals.len(), self.heap_top());
        let limit = self.garbage_limit(heap, heap);
        self.locals.push(limit);
        let (before, is_live) = (self.locals.clone(), self.code.is_live);
        let (mark, findings, returns) = (self.code.mark(), self.findings.len(), self.frame.returns.len());
        let doubts = self.doubts.as_ref().map_or(0, Vec::len);
        let entered: Vec<Ty> = before.iter().map(|local| local.ty.clone()).collect();
        let site = Site::new(self.frame.function.file, at);
        let known = self.widenings.get(&site).into_iter().flatten().find(|known| known.entered == entered);
        let mut widened = known.map_or_else(|| vec![None; before.len()], |known| known.widened.clone());
        loop {
            let entry = Edge { block: self.code.block, locals: before.clone(), value: Value::NOTHING };
            let header = self.code.new_block();
            self.jump(&entry, header, &widened);
            self.code.resume(header, is_live);
            self.locals = self.take_params(header, &before, &widened);
            let (breaks, continues) = self.round(&before, heap, at, body);
            let wider = widen(&before, &widened, &continues);
            if wider == widened || self.nodes_left < 0 {
                continues.iter().for_each(|edge| self.jump(edge, header, &widened));
                if is_live {
                    let kept = self.widenings.entry(site).or_default();
                    kept.truncate(KEPT_WIDENINGS - 1);
                    kept.insert(0, Widening { entered, widened });
                }
                return self.join(breaks, depth);
            }
            widened = wider;
            self.code.rewind(&mark);
            self.findings.truncate(findings);
            self.doubts.iter_mut().for_each(|found| found.truncate(doubts));
            self.frame.returns.truncate(returns);
        }
    }

    /// Lowers a loop's body once, and gives the paths that leave the loop and those that go round.
    fn round(&mut self, before: &[Value], heap: Reg, at: usize, body: &dyn Fn(&mut Self)) -> (Vec<Edge>, Vec<Edge>) {
        let (depth, allocations) = (before.len(), self.allocations);
        self.frame.loops.push(LoopEdges { depth, breaks: Vec::new(), continues: Vec::new() });
        body(self);
        self.continue_loop();
        self.forget_after(depth);
        let Some(LoopEdges { breaks, continues, .. }) = self.frame.loops.pop() else { return Default::default() };
        if self.allocations == allocations || continues.is_empty() {
            return (breaks, continues);
        }
        self.join(continues, depth);
        let is_new = |slot: &usize| self.locals[*slot].ty.is_in_heap() && self.locals[*slot] != before[*slot];
        self.collect_garbage(heap, depth - 1, &(0..depth).filter(is_new).collect::<Vec<_>>(), at);
        (breaks, self.leave(Value::NOTHING).into_iter().collect())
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

    pub(super) fn break_if(&mut self, condition: Reg, value: impl FnOnce(&mut Self) -> Value) {
        self.side_path(condition, |this| {
            let value = value(this);
            this.break_loop(value)
        });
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
