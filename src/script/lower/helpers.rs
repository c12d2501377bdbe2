//! Calls to scripts' own functions: inlined, unless they are recursive.

use super::builder::Builder;
use super::value::{Ty, Value};
use super::{Frame, Lowerer};
use crate::script::api::bind;
use crate::script::ir::{self, BlockId, Callee, Class, Exit, Inst, Reg};
use crate::script::library::FunctionId;
use crate::script::runtime::{Flow, Register, Runtime};

const MAX_INLINE_DEPTH: usize = 40;
const MAX_OUTLINED: usize = 32;
/// As many as every calling convention returns in registers.
const MAX_RESULT_WORDS: usize = 2;

/// A recursive function, compiled for one list of argument types.
pub(super) struct Outlined {
    id: FunctionId,
    /// That of `this` first, if there is one.
    types: Vec<Ty>,
    /// `None` while no path is known to return.
    returns: Option<Ty>,
    pub code: ir::Function,
}

impl Lowerer<'_> {
    pub(super) fn call_helper(&mut self, id: FunctionId, this: Option<Value>, args: Vec<Value>, at: usize) -> Value {
        if self.inlining.len() > MAX_INLINE_DEPTH || self.outlined.len() > MAX_OUTLINED {
            return self.interpret(at, "calls nested this deep", "use fewer levels of helpers");
        }
        self.step(at);
        let too_deep = self.spend(Register::DepthLeft);
        let failure = bind!(|runtime: Runtime| -> Flow<()> { Err(runtime.too_deep()) });
        self.code.fail_if(too_deep, &failure, &[], self.site(at));
        let result = if self.inlining.contains(&id) {
            self.call_outlined(id, this, args, at)
        } else {
            self.inline(id, this, args)
        };
        self.code.emit(Class::Int, |reg| Inst::Count(reg, Register::DepthLeft, 1));
        result
    }

    pub(super) fn inline(&mut self, id: FunctionId, this: Option<Value>, args: Vec<Value>) -> Value {
        let definition = self.scripts.library.definition(id);
        let names = definition.params.iter().map(String::as_str).collect();
        let outer = std::mem::replace(&mut self.frame, Frame::new(id, this, names, args));
        self.shared.visited.insert(id);
        self.inlining.push(id);
        let value = crate::script::with_stack(|| self.lower(&definition.body));
        let mut edges = std::mem::take(&mut self.frame.returns);
        edges.extend(self.leave(value));
        let result = self.join(edges, 0);
        self.inlining.pop();
        self.frame = outer;
        result
    }

    fn call_outlined(&mut self, id: FunctionId, this: Option<Value>, args: Vec<Value>, at: usize) -> Value {
        let has_this = this.is_some();
        let values: Vec<Value> = this.into_iter().chain(args).collect();
        if !self.code.is_live {
            return Value::UNKNOWN;
        }
        let types: Vec<Ty> = values.iter().map(|value| value.ty.clone()).collect();
        let known = self.outlined.iter().position(|outlined| outlined.id == id && outlined.types == types);
        let index = known.unwrap_or_else(|| self.outline(id, has_this, types));
        let returns = self.outlined[index].returns.clone();
        if returns.as_ref().is_some_and(|ty| ty.classes().len() > MAX_RESULT_WORDS) {
            return self.interpret(at, "a recursive function that returns this", "return a number, a name or a unit");
        }
        let regs: Vec<Reg> = values.into_iter().flat_map(|value| value.regs).collect();
        // The hook itself is function 0.
        let result = self.code.call(
            Callee::Function(index + 1),
            &regs,
            returns.clone().unwrap_or(Ty::Unknown),
            Some(self.site(at)),
        );
        if returns.is_none() {
            self.code.abandon();
        }
        result
    }

    /// Lowers the function afresh until the type that it returns stops widening.
    fn outline(&mut self, id: FunctionId, has_this: bool, types: Vec<Ty>) -> usize {
        let (index, findings) = (self.outlined.len(), self.findings.len());
        self.outlined.push(Outlined { id, types: types.clone(), returns: None, code: ir::Function::default() });
        let caller = std::mem::replace(&mut self.code, Builder::new());
        loop {
            let param = |ty: &Ty| {
                let words: Vec<Reg> = ty.classes().iter().map(|_| self.code.param(BlockId(0), Ty::Int).reg()).collect();
                self.code.typed(ty.clone(), &words)
            };
            let mut args: Vec<Value> = types.iter().map(param).collect();
            let this = has_this.then(|| args.remove(0));
            let result = self.inline(id, this, args);
            let assumed = self.outlined[index].returns.clone();
            let returns =
                assumed.iter().chain(self.code.is_live.then_some(&result.ty)).cloned().reduce(|a, b| a.or(&b));
            if returns == assumed {
                let regs = returns.as_ref().map(|ty| self.convert(&result, ty).regs).unwrap_or_default();
                let words = self.code.words(&regs);
                self.code.function.results = returns.map_or(0, |ty| ty.classes().len());
                self.code.exit(Exit::Return(words));
                self.outlined[index].code = std::mem::replace(&mut self.code, caller).function;
                return index;
            }
            self.outlined[index].returns = returns;
            self.outlined.truncate(index + 1);
            self.findings.truncate(findings);
            self.code = Builder::new();
        }
    }
}
