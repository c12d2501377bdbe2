//! Calls to scripts' own functions: inlined, unless they are recursive.

use super::Lowerer;
use super::builder::Builder;
use super::types::Ty;
use super::value::Value;
use super::variables::{Frame, Mutability};
use crate::script::host::functions::bind;
use crate::script::ir::{self, BlockId, Callee, Class, Exit, Inst, Reg};
use crate::script::linking::library::FunctionId;
use crate::script::runtime::{Flow, Register, Runtime};

const MAX_INLINE_DEPTH: usize = 40;
const MAX_OUTLINED: usize = 32;
/// How often a helper that takes a closure may be met again inside that closure.
const MAX_REENTRIES: usize = 4;

/// A recursive function, compiled for one list of argument types.
pub(super) struct Outlined {
    id: FunctionId,
    /// That of `this` first, if there is one.
    types: Vec<Ty>,
    /// `None` while no path is known to return.
    returns: Option<Ty>,
    pub code: ir::Function,
}

impl<'a> Lowerer<'a> {
    /// `this` is a slot among the locals, which the helper may change.
    pub(super) fn call_helper(&mut self, id: FunctionId, this: Option<usize>, args: Vec<Value>, at: usize) -> Value {
        self.step(at);
        let too_deep = self.spend(Register::DepthLeft);
        let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.too_deep()) });
        self.code.fail_if(too_deep, "too_deep", &failure, &[], self.site(at));
        self.weigh_this(id, this, at);
        // A function of its own cannot reach the variables that a closure shares.
        let mut values = args.iter().chain(this.map(|slot| &self.locals[slot]));
        let shares = values.any(|value| value.ty.facts().last_shared.is_some());
        let (library, outer) = (&self.scripts.library, self.caller);
        if library.is_built_in(id.file) {
            self.caller = Some(self.site(at)).filter(|site| !library.is_built_in(site.file()));
        }
        let result = match self.inlining.iter().filter(|&&outer| outer == id).count() {
            _ if self.is_too_deep(at) => Value::UNKNOWN,
            0 => self.inline(id, this, args),
            _ if !shares => self.call_outlined(id, this, args, at),
            1..=MAX_REENTRIES => self.inline(id, this, args),
            _ => self.interpret(at, "a closure with captures, passed to a recursive function", "use a loop"),
        };
        self.caller = outer;
        self.code.emit(Class::Int, |reg| Inst::Count(reg, Register::DepthLeft, 1));
        self.weigh(&result, at);
        result
    }

    pub(super) fn is_too_deep(&mut self, at: usize) -> bool {
        let is_over = self.inlining.len() > MAX_INLINE_DEPTH || self.outlined.len() > MAX_OUTLINED;
        if is_over {
            self.interpret(
                at,
                "calls nested this deep",
                "use fewer levels of helpers, and no closure that calls itself",
            );
        }
        is_over
    }

    pub(super) fn inline(&mut self, id: FunctionId, this: Option<usize>, args: Vec<Value>) -> Value {
        self.inline_with(id, this, args, |_| {})
    }

    /// `capture` first declares any other variables that the body sees.
    pub(super) fn inline_with(
        &mut self,
        id: FunctionId,
        this: Option<usize>,
        args: Vec<Value>,
        capture: impl FnOnce(&mut Self),
    ) -> Value {
        let (definition, base) = (self.scripts.library.definition(id), self.locals.len());
        let outer = std::mem::replace(&mut self.frame, Frame::new(id, base, this));
        capture(self);
        for (name, value) in definition.params[definition.params.len() - args.len()..].iter().zip(args) {
            self.declare(name, value, Mutability::Free);
        }
        self.shared.visited.insert(id);
        self.inlining.push(id);
        let value = crate::script::limits::with_stack(|| self.lower(&definition.body));
        let value = self.outlive(value, base, definition.at);
        let mut edges = std::mem::take(&mut self.frame.returns);
        edges.extend(self.leave(value));
        let result = self.join(edges, base);
        self.inlining.pop();
        self.frame = outer;
        result
    }

    fn call_outlined(&mut self, id: FunctionId, this: Option<usize>, args: Vec<Value>, at: usize) -> Value {
        let values: Vec<Value> = this.map(|slot| self.locals[slot].clone()).into_iter().chain(args).collect();
        if !self.code.is_live {
            return Value::UNKNOWN;
        }
        let types: Vec<Ty> = values.iter().map(|value| value.ty.clone()).collect();
        let known = self.outlined.iter().position(|outlined| outlined.id == id && outlined.types == types);
        let index = known.unwrap_or_else(|| self.outline(id, this.is_some(), types, at));
        let returns = self.outlined[index].returns.clone();
        let regs: Vec<Reg> = values.into_iter().flat_map(|value| value.regs).collect();
        let (name, site, mark) = (&self.scripts.library.definition(id).name, self.site(at), self.heap_top());
        // The hook itself is function 0.
        let callee = Callee::Function(index + 1);
        let result = self.code.call(name, callee, &regs, returns.clone().unwrap_or(Ty::Unknown), Some(site));
        if returns.is_none() {
            self.code.abandon();
        }
        if !result.ty.is_in_heap() {
            self.free_since(mark);
            return result;
        }
        let limit = self.garbage_limit(mark, mark);
        let collect = |this: &mut Self, slot| {
            this.collect_garbage(mark, slot, &[slot + 1], at);
            this.locals[slot + 1].clone()
        };
        self.with_slots([limit, result], collect).0
    }

    /// Lowers the function afresh until the type that it returns stops widening.
    fn outline(&mut self, id: FunctionId, has_this: bool, types: Vec<Ty>, at: usize) -> usize {
        let (index, findings) = (self.outlined.len(), self.findings.len());
        self.outlined.push(Outlined { id, types: types.clone(), returns: None, code: ir::Function::default() });
        let (caller, locals) = (std::mem::replace(&mut self.code, Builder::new()), std::mem::take(&mut self.locals));
        let variables = std::mem::take(&mut self.frame.variables);
        loop {
            let param = |ty: &Ty| {
                let words: Vec<Reg> = ty.classes().iter().map(|_| self.code.param(BlockId(0), Ty::Int).reg()).collect();
                self.code.typed(ty.clone(), &words)
            };
            let mut args: Vec<Value> = types.iter().map(param).collect();
            let this = if has_this { args.remove(0) } else { Value::UNIT };
            let (result, changed) = self.with_slot(this, |this, slot| this.inline(id, has_this.then_some(slot), args));
            if changed.is_some() {
                self.interpret(at, "a recursive function that changes `this`", "return the new value");
            }
            let assumed = self.outlined[index].returns.clone();
            let returns =
                assumed.iter().chain(self.code.is_live.then_some(&result.ty)).cloned().reduce(|a, b| a.or(&b));
            if returns == assumed || self.nodes_left < 0 {
                let regs = returns.as_ref().map(|ty| self.convert(&result, ty).regs).unwrap_or_default();
                let words = self.code.words(&regs);
                self.code.function.results = returns.map_or(0, |ty| ty.classes().len());
                self.code.exit(Exit::Return(words));
                self.outlined[index].code = std::mem::replace(&mut self.code, caller).function;
                (self.locals, self.frame.variables) = (locals, variables);
                return index;
            }
            self.outlined[index].returns = returns;
            self.outlined.truncate(index + 1);
            self.findings.truncate(findings);
            self.code = Builder::new();
        }
    }
}
