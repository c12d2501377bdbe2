//! Closures and functions as values. Each is inlined where it is called.

use super::Lowerer;
use super::types::{Callable, Capture, Ty};
use super::value::Value;
use super::variables::{Mutability, Variable};
use crate::script::linking::library::FunctionId;
use crate::script::linking::methods::{self, Passing};
use crate::script::runtime::heap::Slot;
use crate::script::syntax::tree::Definition;

impl<'a> Lowerer<'a> {
    pub(super) fn closure(&mut self, index: usize) -> Value {
        let file = self.frame.function.file;
        let closure = &self.scripts.library.files[file].script.closures[index];
        self.uses_data = true;
        // Rhai uses each variable once to share it, and once to hand it over.
        for (name, at) in closure.captures.iter().chain(&closure.captures) {
            self.variable(name, *at);
        }
        let capture = |(name, _): &(String, usize)| {
            let shared = |Variable { slot, mutability, .. }| Capture::Shared { slot, mutability };
            self.frame.find(name).map_or(Capture::Outer, shared)
        };
        let ty =
            Ty::function(FunctionId { file, index: closure.function }, closure.captures.iter().map(capture).collect());
        Value::new(ty, self.code.int(0))
    }

    pub(super) fn helper_as_value(&mut self, id: FunctionId) -> Value {
        self.uses_data = true;
        Value::new(Ty::function(id, Vec::new()), self.code.int(0))
    }

    /// A value that is to outlast the locals from `depth` on. A closure takes their values with it.
    pub(super) fn outlive(&mut self, value: Value, depth: usize, at: usize) -> Value {
        match &value.ty {
            ty if ty.facts().last_shared < Some(depth) => value,
            Ty::Either(_) => self.split(&value, at, &|this, member| this.outlive(member, depth, at)),
            _ if self.is_too_large(at) => Value::UNKNOWN,
            Ty::Function(callable) => {
                let (mut held, mut had) = (Vec::new(), self.held(callable, &value).into_iter());
                let mut captures = callable.captures.clone();
                for capture in &mut captures {
                    let kept = match *capture {
                        Capture::Held(_) => had.next().unwrap_or(Value::UNKNOWN),
                        Capture::Shared { slot, .. } if slot >= depth => self.locals[slot].clone(),
                        _ => continue,
                    };
                    held.push(self.outlive(kept, depth, at));
                    *capture = Capture::Held(held[held.len() - 1].ty.as_item());
                }
                Value::new(Ty::function(callable.function, captures), self.words_of_array(&held, at))
            }
            _ => self.rebuilt(&value, at, &|this, item| this.outlive(item, depth, at)),
        }
    }

    fn held(&mut self, callable: &Callable, closure: &Value) -> Vec<Value> {
        let types = callable.captures.iter().filter_map(Capture::held).enumerate();
        types.map(|(place, ty)| self.read_slot(ty, closure.reg(), place * Slot::WORDS)).collect()
    }

    /// Where only the interpreter knows what becomes of a closure, it may change what it shares.
    pub(super) fn lose_track(&mut self, values: &[Value]) {
        for member in values.iter().flat_map(|value| value.ty.members()) {
            let Ty::Function(callable) = member else { continue };
            for capture in &callable.captures {
                if let Capture::Shared { slot, mutability: Mutability::Free } = *capture {
                    self.locals[slot] = Value::UNKNOWN;
                }
            }
        }
    }

    /// Lowers `then` for each function that a value may be.
    fn for_each_callable(
        &mut self,
        function: &Value,
        at: usize,
        then: &dyn Fn(&mut Self, &Callable, &'a Definition, &Value) -> Value,
    ) -> Value {
        self.split_either(function, at, &|this, function| match &function.ty {
            Ty::Function(callable) => {
                then(this, callable, this.scripts.library.definition(callable.function), &function)
            }
            Ty::Unknown => Value::UNKNOWN,
            other => {
                if !this.is_excused(std::slice::from_ref(&function)) {
                    this.wrong_type(at, format!("{} cannot be called", other.describe()), methods::NOT_CALLABLE);
                }
                this.fail_with(methods::NOT_CALLABLE, at)
            }
        })
    }

    /// `method` is what calls it, for an error. `this` is a slot among the locals.
    pub(super) fn invoke(
        &mut self,
        method: &str,
        function: &Value,
        this: Option<usize>,
        args: &[Value],
        at: usize,
    ) -> Value {
        self.for_each_callable(function, at, &|lowerer, callable, definition, function| {
            let (id, params) = (callable.function, definition.params.len() - definition.captures);
            let mut args = args.to_vec();
            if !definition.is_closure && !definition.uses_this && args.len() + 1 == params {
                args.splice(..0, this.map(|slot| lowerer.locals[slot].clone()));
            }
            let this = this.filter(|_| definition.uses_this);
            if args.len() != params {
                return lowerer.wrong_parameters(method, params, at);
            } else if !definition.is_closure {
                return lowerer.call_helper(id, this, args, at);
            } else if lowerer.is_too_deep(at) {
                return Value::UNKNOWN;
            }
            let mut held = lowerer.held(callable, function).into_iter();
            let value = lowerer.inline_with(id, this, args, |inner| {
                let captures = || definition.params.iter().zip(&callable.captures);
                for (name, capture) in captures() {
                    if let Capture::Shared { slot, mutability } = *capture {
                        inner.frame.variables.push(Variable { name, slot, mutability });
                    }
                }
                for ((name, _), value) in captures().filter(|(_, capture)| capture.held().is_some()).zip(&mut held) {
                    inner.declare(name, value, Mutability::Held);
                }
            });
            lowerer.weigh_this(id, this, at);
            value
        })
    }

    /// Calls a function for an item, after any other `args`. Also gives the item, if that changed it.
    pub(super) fn invoke_for(
        &mut self,
        method: &str,
        function: &Value,
        args: &[Value],
        (item, index): (&Value, Option<&Value>),
        at: usize,
    ) -> (Value, Option<Value>) {
        self.with_slot(item.clone(), |this, slot| {
            this.for_each_callable(function, at, &|this, _, definition, function| {
                let params = definition.params.len() - definition.captures;
                let is_plain_helper = !definition.is_closure && !definition.uses_this;
                let passing = Passing::choose(method, params.checked_sub(args.len()), is_plain_helper);
                let Some(passing) = passing.filter(|passing| !passing.index || index.is_some()) else {
                    return this.wrong_parameters(method, params, at);
                };
                if method == "for_each" && passing.index && !passing.item && !definition.uses_this {
                    let help =
                        "the item is `this`, as in `list.for_each(|| this.heal(1))`; or write `for item in list { … }`";
                    this.warn(at, "`for_each` passes its closure the index, and not the item", help);
                }
                let more = [passing.item.then_some(item), index.filter(|_| passing.index)];
                let args: Vec<Value> = args.iter().chain(more.into_iter().flatten()).cloned().collect();
                this.invoke(method, function, (!passing.item && method != "zip").then_some(slot), &args, at)
            })
        })
    }

    fn wrong_parameters(&mut self, method: &str, params: usize, at: usize) -> Value {
        let message = methods::wrong_parameters(method, params);
        let help = match method {
            methods::CALL => "pass one value for each of its parameters",
            _ => "the script reference says what each method passes",
        };
        self.wrong_type(at, &message, help);
        self.fail_with(&message, at)
    }
}
