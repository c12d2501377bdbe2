//! Variables and `this`: where each is kept, reading it, and assigning to it.

use super::Lowerer;
use super::chains::Write;
use super::flow::{Edge, LoopEdges};
use super::value::Value;
use crate::script::linking::library::FunctionId;
use crate::script::syntax::tree::{Expr, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mutability {
    Free,
    Constant,
    /// A closure's copy of a variable that has gone out of scope.
    Held,
}

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// Its place among the locals.
    pub slot: usize,
    pub mutability: Mutability,
}

/// The function or closure whose body is being walked.
pub(super) struct Frame<'a> {
    pub function: FunctionId,
    /// The first of the locals that are its own.
    pub base: usize,
    pub this: Option<usize>,
    /// A closure's start with those that it shares.
    pub variables: Vec<Variable<'a>>,
    pub loops: Vec<LoopEdges>,
    pub returns: Vec<Edge>,
}

impl<'a> Frame<'a> {
    pub fn new(function: FunctionId, base: usize, this: Option<usize>) -> Self {
        Self { function, base, this, variables: Vec::new(), loops: Vec::new(), returns: Vec::new() }
    }

    pub fn find(&self, name: &str) -> Option<Variable<'a>> {
        self.variables.iter().rfind(|variable| variable.name == name).copied()
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn declare(&mut self, name: &'a str, value: Value, mutability: Mutability) {
        self.frame.variables.push(Variable { name, slot: self.locals.len(), mutability });
        self.locals.push(value);
    }

    pub(super) fn forget_after(&mut self, depth: usize) {
        self.locals.truncate(depth);
        while self.frame.variables.pop_if(|variable| variable.slot >= depth).is_some() {}
    }

    /// Keeps values among the locals, with no names, so that `work` can change them on any path. It
    /// is given the slot of the first. Gives its result, and what the values have become.
    pub(super) fn with_slots<const N: usize>(
        &mut self,
        values: [Value; N],
        work: impl FnOnce(&mut Self, usize) -> Value,
    ) -> (Value, [Value; N]) {
        let first = self.locals.len();
        self.locals.extend(values);
        let result = work(self, first);
        let values = std::array::from_fn(|place| self.locals[first + place].clone());
        self.forget_after(first);
        (result, values)
    }

    /// The same for one value, which is given back only if it may have changed.
    pub(super) fn with_slot(
        &mut self,
        value: Value,
        work: impl FnOnce(&mut Self, usize) -> Value,
    ) -> (Value, Option<Value>) {
        let (result, [now]) = self.with_slots([value.clone()], work);
        (result, Some(now).filter(|now| *now != value && self.code.is_live))
    }

    pub(super) fn variable(&mut self, name: &str, at: usize) -> Value {
        let Some(variable) = self.frame.find(name) else { return self.non_local(name, at) };
        let value = self.locals[variable.slot].clone();
        self.weigh(&value, at);
        value
    }

    pub(super) fn this(&mut self, at: usize) -> Value {
        const MESSAGE: &str = "there is no `this` here";
        if let Some(slot) = self.frame.this {
            return self.locals[slot].clone();
        }
        if !self.uses_data {
            let help = "it is the effect in an effect's hooks; to pass it on, call a helper as `this.helper()`";
            return self.mistake(at, MESSAGE, help);
        }
        let help = "a helper has one when called as `x.helper()`. For a closure, keep it first: `let effect = this;`";
        self.slip(at, MESSAGE, help);
        self.after_mistake(at)
    }

    pub(super) fn assign(&mut self, target: &'a Node, operator: Option<&str>, value: &'a Node, at: usize) -> Value {
        let write = Write { operator, value: self.lower(value), at };
        match &target.kind {
            Expr::Chain(root, links) => drop(self.chain(root, links, Some(&write))),
            Expr::Variable(name) | Expr::Global(name)
                if matches!(target.kind, Expr::Global(_)) || self.frame.find(name).is_none() =>
            {
                if !self.non_local(name, target.at).is_unknown() {
                    self.mistake(target.at, format!("`{name}` cannot be changed"), "copy it to a variable with `let`");
                }
            }
            _ => {
                let old = self.lower(target);
                let new = self.written(&write, old);
                self.replace(target, new);
            }
        }
        Value::NOTHING
    }

    /// Gives a new value to what an expression is, if that is a variable or `this`.
    pub(super) fn replace(&mut self, place: &Node, value: Value) {
        let variable = match &place.kind {
            Expr::This => self.frame.this.map(|slot| Variable { name: "this", slot, mutability: Mutability::Free }),
            Expr::Variable(name) if let Some(variable) = self.frame.find(name) => Some(variable),
            Expr::Variable(name) | Expr::Global(name) => {
                Some(Variable { name, slot: 0, mutability: Mutability::Constant })
            }
            _ => None,
        };
        let Some(Variable { name, slot, mutability }) = variable else { return };
        self.uses_data |= matches!(place.kind, Expr::This);
        let fix = "pass the value to the closure as an argument";
        self.locals[slot] = match mutability {
            // It is unknown because it might have been changed.
            Mutability::Constant if value.is_unknown() => return,
            Mutability::Constant => {
                let help = "copy it to a variable with `let`. To keep something between calls, use a stat or an effect's number";
                self.slip(place.at, format!("`{name}` is a constant, and cannot be changed"), help);
                self.after_mistake(place.at);
                return;
            }
            Mutability::Held => {
                self.interpret(place.at, "a closure that changes a variable which it has outlived", fix)
            }
            Mutability::Free if value.ty.facts().last_shared >= Some(slot) => {
                self.interpret(place.at, "a closure kept in a variable older than one that it captures", fix)
            }
            Mutability::Free => value,
        };
    }
}
