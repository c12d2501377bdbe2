//! Writes one IR function, block by block.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::value::{Ty, Value};
use crate::script::api::{Binding, Word};
use crate::script::ir::{Block, BlockId, Callee, Class, Comparison, Exit, Function, Inst, Op, Reg};
use crate::script::runtime::{Runtime, Site};

pub(super) struct Builder {
    pub function: Function,
    pub block: BlockId,
    /// False after a `return` or a `throw`. What follows is still checked, but never runs.
    pub is_live: bool,
    /// The word in each register that holds a constant.
    constants: Vec<Option<u64>>,
    /// For a name or a constant list of them: the written names that it may hold, by number.
    pub spellings: HashMap<Reg, Rc<[u64]>>,
}

/// A point that a [`Builder`] can go back to.
pub(super) struct Mark {
    block: BlockId,
    is_live: bool,
    insts: usize,
    blocks: usize,
}

impl Builder {
    pub fn new() -> Self {
        let function = Function { blocks: vec![Block::default()], ..Function::default() };
        Self { function, block: BlockId(0), is_live: true, constants: Vec::new(), spellings: HashMap::new() }
    }

    pub fn mark(&self) -> Mark {
        let (block, blocks) = (self.block, &self.function.blocks);
        Mark { block, is_live: self.is_live, insts: blocks[block.0].insts.len(), blocks: blocks.len() }
    }

    pub fn rewind(&mut self, mark: &Mark) {
        self.function.blocks.truncate(mark.blocks);
        self.function.blocks[mark.block.0].insts.truncate(mark.insts);
        self.resume(mark.block, mark.is_live);
        self.exit(Exit::None);
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        BlockId(self.function.blocks.len() - 1)
    }

    pub fn resume(&mut self, block: BlockId, is_live: bool) {
        (self.block, self.is_live) = (block, is_live);
    }

    /// Moves on to a block that nothing reaches.
    pub fn abandon(&mut self) {
        let block = self.new_block();
        self.resume(block, false);
    }

    pub fn exit(&mut self, exit: Exit) {
        self.function.blocks[self.block.0].exit = exit;
    }

    pub fn mark_cold(&mut self) {
        self.function.blocks[self.block.0].is_cold = true;
    }

    /// Ends this block with a branch, goes on where it is true, and returns where it is false.
    pub fn fork(&mut self, condition: Reg) -> BlockId {
        let (yes, no) = (self.new_block(), self.new_block());
        self.exit(Exit::Branch(condition, yes, no));
        self.block = yes;
        no
    }

    fn new_reg(&mut self, class: Class) -> Reg {
        self.function.classes.push(class);
        self.constants.push(None);
        Reg(self.constants.len() as u32 - 1)
    }

    pub fn class(&self, reg: Reg) -> Class {
        self.function.classes[reg.0 as usize]
    }

    pub fn known(&self, reg: Reg) -> Option<u64> {
        self.constants[reg.0 as usize]
    }

    /// Records that a value may be any of some others, for the sake of checking names.
    pub fn inherit_spellings<'a>(&mut self, value: &Value, sources: impl Iterator<Item = &'a Value>) {
        let known = sources.filter_map(|source| self.spellings.get(source.regs.first()?));
        let names: BTreeSet<u64> = known.flat_map(|names| names.iter().copied()).collect();
        if let Some(&reg) = value.regs.first().filter(|_| !names.is_empty()) {
            self.spellings.insert(reg, names.into_iter().collect());
        }
    }

    /// Adds the parameters that carry a value into a block.
    pub fn param(&mut self, block: BlockId, ty: Ty) -> Value {
        let regs: Vec<Reg> = ty.classes().into_iter().map(|class| self.new_reg(class)).collect();
        self.function.blocks[block.0].params.extend(&regs);
        Value { ty, regs }
    }

    /// A value of a known type, in code that is only being checked.
    pub fn opaque(&mut self, ty: Ty) -> Value {
        Value { regs: ty.classes().into_iter().map(|class| self.new_reg(class)).collect(), ty }
    }

    pub fn emit(&mut self, class: Class, inst: impl FnOnce(Reg) -> Inst) -> Reg {
        let reg = self.new_reg(class);
        self.function.blocks[self.block.0].insts.push(inst(reg));
        reg
    }

    pub fn constant(&mut self, class: Class, word: u64) -> Reg {
        let reg = self.emit(class, |reg| Inst::Const(reg, word));
        self.constants[reg.0 as usize] = Some(word);
        reg
    }

    pub fn int(&mut self, value: i64) -> Reg {
        self.constant(Class::Int, value.word())
    }

    pub fn float(&mut self, value: f64) -> Reg {
        self.constant(Class::Float, value.word())
    }

    pub fn bool(&mut self, value: bool) -> Reg {
        self.constant(Class::Bool, value.word())
    }

    pub fn op(&mut self, op: Op, args: &[Reg]) -> Reg {
        use Op::{FloatCompare, IntAddOverflows, IntCompare, IntMulOverflows, IntSubOverflows, UnsignedLess};
        let class = match op {
            Op::Select => self.class(args[1]),
            Op::IntToFloat => Class::Float,
            IntCompare(_) | FloatCompare(_) | UnsignedLess | IntAddOverflows | IntSubOverflows | IntMulOverflows => {
                Class::Bool
            }
            _ => self.class(args[0]),
        };
        self.emit(class, |reg| Inst::Op(reg, op, args.to_vec()))
    }

    /// Compares an integer with a constant.
    pub fn compare(&mut self, reg: Reg, comparison: Comparison, constant: i64) -> Reg {
        let constant = self.int(constant);
        self.op(Op::IntCompare(comparison), &[reg, constant])
    }

    /// The same word in another class.
    pub fn cast(&mut self, reg: Reg, class: Class) -> Reg {
        match self.known(reg) {
            _ if self.class(reg) == class => reg,
            Some(word) => self.constant(class, word),
            None => self.emit(class, |result| Inst::Op(result, Op::Reinterpret, vec![reg])),
        }
    }

    pub fn words(&mut self, regs: &[Reg]) -> Vec<Reg> {
        regs.iter().map(|&reg| self.cast(reg, Class::Int)).collect()
    }

    /// The value that whole words stand for.
    pub fn typed(&mut self, ty: Ty, words: &[Reg]) -> Value {
        Value { regs: words.iter().zip(ty.classes()).map(|(&word, class)| self.cast(word, class)).collect(), ty }
    }

    pub fn call(&mut self, callee: Callee, args: &[Reg], returns: Ty, site: Option<Site>) -> Value {
        let args = self.words(args);
        let results: Vec<Reg> = returns.classes().iter().map(|_| self.new_reg(Class::Int)).collect();
        self.function.blocks[self.block.0].insts.push(Inst::Call { results: results.clone(), callee, args, site });
        self.typed(returns, &results)
    }

    /// Calls Rust code. If that can fail, the failure is put at `site`.
    pub fn call_builtin(&mut self, builtin: &Binding<Runtime>, args: &[Reg], site: Site) -> Value {
        self.call(Callee::Builtin(builtin.code), args, builtin.returns.into(), builtin.can_fail.then_some(site))
    }

    /// Calls Rust code that always fails.
    pub fn fail(&mut self, failure: &Binding<Runtime>, args: &[Reg], site: Site) {
        self.mark_cold();
        self.call(Callee::Builtin(failure.code), args, Ty::Nothing, None);
        self.exit(Exit::Fail(site));
    }

    pub fn fail_if(&mut self, condition: Reg, failure: &Binding<Runtime>, args: &[Reg], site: Site) {
        let otherwise = self.fork(condition);
        self.fail(failure, args, site);
        self.block = otherwise;
    }

    /// A numeric value as a float.
    pub fn as_float(&mut self, value: &Value) -> Reg {
        match value.ty {
            Ty::Int if let Some(word) = self.known(value.reg()) => self.float(word.cast_signed() as f64),
            Ty::Int => self.op(Op::IntToFloat, &value.regs),
            Ty::Number => {
                let (float, int) = (self.cast(value.regs[1], Class::Float), self.op(Op::IntToFloat, &value.regs[1..]));
                self.op(Op::Select, &[value.regs[0], float, int])
            }
            _ => value.reg(),
        }
    }
}
