//! Writes one IR function, block by block.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::Binding;
use crate::script::ir::{Block, BlockId, Callee, Class, Comparison, Exit, Function, Inst, Op, Reg};
use crate::script::limits::Size;
use crate::script::runtime::Runtime;
use crate::script::runtime::heap::tag;
use crate::script::site::Site;
use crate::script::types::Word;

pub(crate) struct Builder {
    pub function: Function,
    pub block: BlockId,
    /// False after a `return` or a `throw`. What follows is still checked, but never runs.
    pub is_live: bool,
    /// The word in each register that holds a constant.
    constants: Vec<Option<u64>>,
    /// For a name or a constant list of them: the written names that it may hold, by number.
    pub spellings: HashMap<Reg, Rc<[u64]>>,
    /// Those of the constants.
    pub sizes: HashMap<Reg, Size>,
    /// The conditions that types alone decide.
    settled: HashSet<Reg>,
    /// The integers that are known not to be negative.
    naturals: HashSet<Reg>,
    /// For an integer that is the word of a float or a condition: that.
    origins: HashMap<Reg, Reg>,
}

/// A point that a [`Builder`] can go back to.
pub(super) struct Mark {
    block: BlockId,
    is_live: bool,
    is_cold: bool,
    insts: usize,
    blocks: usize,
}

impl Builder {
    pub fn new() -> Self {
        let function = Function { blocks: vec![Block::default()], ..Function::default() };
        let (constants, spellings, sizes, settled, naturals, origins) = Default::default();
        Self { function, block: BlockId(0), is_live: true, constants, spellings, sizes, settled, naturals, origins }
    }

    pub(super) fn mark(&self) -> Mark {
        let (block, blocks) = (self.block, &self.function.blocks);
        Mark {
            block,
            is_live: self.is_live,
            is_cold: blocks[block.0].is_cold,
            insts: blocks[block.0].insts.len(),
            blocks: blocks.len(),
        }
    }

    pub(super) fn rewind(&mut self, mark: &Mark) {
        self.function.blocks.truncate(mark.blocks);
        self.function.blocks[mark.block.0].insts.truncate(mark.insts);
        self.function.blocks[mark.block.0].is_cold = mark.is_cold;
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

    /// Ends this block with a branch, and goes on where it is true. Returns where it is false, and
    /// whether that can be reached.
    pub fn fork(&mut self, condition: Reg) -> (BlockId, bool) {
        let (yes, no, verdict) = (self.new_block(), self.new_block(), self.verdict(condition));
        self.exit(
            verdict
                .map_or(Exit::Branch(condition, yes, no), |holds| Exit::Jump(if holds { yes } else { no }, Vec::new())),
        );
        let otherwise = (no, self.is_live && verdict != Some(true));
        self.resume(yes, self.is_live && verdict != Some(false));
        otherwise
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
    pub(super) fn inherit_spellings<'a>(&mut self, value: &Value, sources: impl Iterator<Item = &'a Value>) {
        let known = sources.filter_map(|source| self.spellings.get(source.regs.last()?));
        let names: BTreeSet<u64> = known.flat_map(|names| names.iter().copied()).collect();
        if let Some(&reg) = value.regs.last().filter(|_| !names.is_empty()) {
            self.spellings.insert(reg, names.into_iter().collect());
        }
    }

    pub fn new_param(&mut self, block: BlockId, class: Class) -> Reg {
        let reg = self.new_reg(class);
        self.function.blocks[block.0].params.push(reg);
        reg
    }

    /// Adds the parameters that carry a value into a block.
    pub(super) fn param(&mut self, block: BlockId, ty: Ty) -> Value {
        Value { regs: ty.classes().into_iter().map(|class| self.new_param(block, class)).collect(), ty }
    }

    /// A value of a known type, in code that is only being checked.
    pub(super) fn opaque(&mut self, ty: Ty) -> Value {
        Value { regs: ty.classes().into_iter().map(|class| self.new_reg(class)).collect(), ty }
    }

    pub fn emit(&mut self, class: Class, inst: impl FnOnce(Reg) -> Inst) -> Reg {
        let reg = self.new_reg(class);
        self.push(inst(reg));
        reg
    }

    pub fn push(&mut self, inst: Inst) {
        self.function.blocks[self.block.0].insts.push(inst);
    }

    pub fn constant(&mut self, class: Class, word: u64) -> Reg {
        let reg = self.emit(class, |reg| Inst::Const(reg, word));
        self.constants[reg.0 as usize] = Some(word);
        reg
    }

    pub fn int(&mut self, value: i64) -> Reg {
        self.constant(Class::Int, value.word())
    }

    pub fn word(&mut self, word: u64) -> Reg {
        self.constant(Class::Int, word)
    }

    /// A condition that types alone decide. What it rules out is checked, but never runs.
    pub fn settled(&mut self, value: bool) -> Reg {
        let reg = self.bool(value);
        self.settled.insert(reg);
        reg
    }

    fn verdict(&self, condition: Reg) -> Option<bool> {
        self.known(condition).filter(|_| self.settled.contains(&condition)).map(bool::from_word)
    }

    pub fn mark_natural(&mut self, reg: Reg) {
        self.naturals.insert(reg);
    }

    pub fn is_natural(&self, reg: Reg) -> bool {
        self.naturals.contains(&reg) || self.known(reg).is_some_and(|word| word.cast_signed() >= 0)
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
            Op::Not if let Some(verdict) = self.verdict(args[0]) => return self.settled(!verdict),
            Op::Select => self.class(args[1]),
            Op::IntToFloat => Class::Float,
            IntCompare(_) | FloatCompare(_) | UnsignedLess | IntAddOverflows | IntSubOverflows | IntMulOverflows => {
                Class::Bool
            }
            _ => self.class(args[0]),
        };
        let reg = self.emit(class, |reg| Inst::Op(reg, op, args.to_vec()));
        let naturals = args.iter().filter(|&&arg| self.is_natural(arg)).count();
        let is_natural = match op {
            Op::IntAdd | Op::IntMul | Op::IntDiv | Op::IntRem | Op::IntMin => naturals == args.len(),
            Op::IntMax => naturals > 0,
            _ => op == Op::ShiftRight,
        };
        self.naturals.extend(is_natural.then_some(reg));
        reg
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
            None if let Some(&origin) = self.origins.get(&reg).filter(|&&origin| self.class(origin) == class) => origin,
            None => {
                let result = self.emit(class, |result| Inst::Op(result, Op::Reinterpret, vec![reg]));
                self.origins.extend((class == Class::Int).then_some((result, reg)));
                result
            }
        }
    }

    pub fn words(&mut self, regs: &[Reg]) -> Vec<Reg> {
        regs.iter().map(|&reg| self.cast(reg, Class::Int)).collect()
    }

    /// The value that whole words stand for.
    pub(super) fn typed(&mut self, ty: Ty, words: &[Reg]) -> Value {
        Value { regs: words.iter().zip(ty.classes()).map(|(&word, class)| self.cast(word, class)).collect(), ty }
    }

    pub(super) fn call(&mut self, name: &str, callee: Callee, args: &[Reg], returns: Ty, site: Option<Site>) -> Value {
        let args = self.words(args);
        let results: Vec<Reg> = returns.classes().iter().map(|_| self.new_reg(Class::Int)).collect();
        self.push(Inst::Call { results: results.clone(), name: name.into(), callee, args, site });
        self.typed(returns, &results)
    }

    /// Calls Rust code. If that can fail, the failure is put at `site`.
    pub(super) fn call_builtin(&mut self, name: &str, builtin: &Binding<Runtime>, args: &[Reg], site: Site) -> Value {
        self.call(name, Callee::Builtin(builtin.code), args, builtin.returns.into(), builtin.can_fail.then_some(site))
    }

    /// Calls Rust code that always fails.
    pub(super) fn fail(&mut self, name: &str, failure: &Binding<Runtime>, args: &[Reg], site: Site) {
        self.mark_cold();
        self.call(name, Callee::Builtin(failure.code), args, Ty::Nothing, None);
        self.exit(Exit::Fail(site));
    }

    pub(super) fn fail_if(&mut self, condition: Reg, name: &str, failure: &Binding<Runtime>, args: &[Reg], site: Site) {
        let (otherwise, is_live) = self.fork(condition);
        self.fail(name, failure, args, site);
        self.resume(otherwise, is_live);
    }

    /// A numeric value as a float.
    pub(super) fn as_float(&mut self, value: &Value) -> Reg {
        match value.ty {
            Ty::Int if let Some(word) = self.known(value.reg()) => self.float(word.cast_signed() as f64),
            Ty::Int => self.op(Op::IntToFloat, &value.regs),
            Ty::Number => {
                let (float, int) = (self.cast(value.regs[1], Class::Float), self.op(Op::IntToFloat, &value.regs[1..]));
                let is_float = self.compare(value.regs[0], Comparison::Equal, tag::FLOAT.cast_signed());
                self.op(Op::Select, &[is_float, float, int])
            }
            _ => value.reg(),
        }
    }
}
