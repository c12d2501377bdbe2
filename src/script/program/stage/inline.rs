//! Writes a hook's IR into staged code, with the game's twins in place of its calls.

use super::emitter::{Emitter, Symbol};
use super::{Shaped, Stage, Val};
use crate::script::ir::{BlockId, Callee, Class, Exit, Function, Inst, Op, Reg};
use crate::script::linking::entry::EntryId;
use crate::script::program::machine::Machine;
use crate::script::runtime::{Flow, LOCATE, Register};
use crate::script::site::Site;
use crate::script::types::{MAX_ARGS, Word};

/// The IR of hooks that one function may take in, which bounds the time to compile it.
pub(super) const ROOM: usize = 3000;
/// A larger hook gains too little for each copy of it.
const LARGEST_HOOK: usize = 400;

/// One copy of a hook, as it is being written.
struct Copy<'a, 's> {
    source: &'s Function,
    values: Vec<Symbol<'a>>,
    blocks: Vec<Option<BlockId>>,
    /// Blocks that have been jumped to, but not yet written.
    pending: Vec<(BlockId, i64)>,
    /// What the helpers that it is in have done to the limit on nesting. Only other code needs that stored.
    nesting: i64,
    /// The result, if only one block gives it.
    only_result: Option<Symbol<'a>>,
    /// These take the result, and the site of a failure.
    after: BlockId,
    failure: BlockId,
}

impl<'a> Copy<'a, '_> {
    fn class(&self, reg: Reg) -> Class {
        self.source.classes[reg.0 as usize]
    }

    fn get(&self, regs: &[Reg]) -> Vec<Symbol<'a>> {
        regs.iter().map(|reg| self.values[reg.0 as usize]).collect()
    }
}

impl<'a, G: Shaped> Emitter<'a, G> {
    pub(super) fn hook(&mut self, entry: EntryId, args: [Val<Self, u64>; 3]) -> Flow<Symbol<'a>> {
        let [a, b, c] = args.map(Self::give);
        let unit = self.program.routines[entry.0 as usize].code.as_ref().filter(|unit| unit.functions.len() == 1);
        if let Some(unit) = unit.filter(|unit| unit.size() <= LARGEST_HOOK.min(self.room)) {
            self.room -= unit.size();
            return self.inline(&unit.functions[0], [a, b, c, Symbol::Known(0)]);
        }
        let args = [a, b, c, Symbol::Known(entry.0.into())].map(Val::new);
        self.run::<Flow<u64>>(Machine::call_last, &args).map(Self::give)
    }

    /// The function must call no other of its unit.
    pub(in crate::script::program) fn inline(
        &mut self,
        source: &Function,
        args: [Symbol<'a>; MAX_ARGS],
    ) -> Flow<Symbol<'a>> {
        let (after, failure, outer) = (self.new_block(), self.new_block(), self.failure);
        let (result, site) = (self.param(after, Class::Int), self.param(failure, Class::Int));
        let returns = source.blocks.iter().filter(|block| matches!(block.exit, Exit::Return(_))).count();
        let only_result = (returns == 1).then_some(result);
        let (values, blocks) = (vec![Symbol::Known(0); source.classes.len()], vec![None; source.blocks.len()]);
        let mut copy = Copy { source, values, blocks, pending: Vec::new(), nesting: 0, only_result, after, failure };
        source.blocks[0].params.iter().zip(args).for_each(|(param, arg)| copy.values[param.0 as usize] = arg);
        self.write_block(&mut copy, BlockId(0))?;
        // A block is written only after one that jumps to it, so every register is set before its uses.
        while let Some((id, nesting)) = copy.pending.pop() {
            copy.nesting = nesting;
            self.enter(self.block(&mut copy, id));
            self.write_block(&mut copy, id)?;
        }
        self.enter(failure);
        self.seldom();
        self.call_as_is(Callee::Builtin(LOCATE), &[site]);
        self.leave(Exit::Jump(outer, Vec::new()));
        self.enter(after);
        Ok(copy.only_result.unwrap_or(result))
    }

    fn block(&self, copy: &mut Copy<'a, '_>, id: BlockId) -> BlockId {
        if let Some(block) = copy.blocks[id.0] {
            return block;
        }
        let block = self.new_block();
        for &param in &copy.source.blocks[id.0].params {
            copy.values[param.0 as usize] = self.param(block, copy.class(param));
        }
        copy.blocks[id.0] = Some(block);
        copy.pending.push((id, copy.nesting));
        block
    }

    fn regs(&self, copy: &Copy<'a, '_>, regs: &[Reg]) -> Vec<Reg> {
        regs.iter().map(|&reg| copy.values[reg.0 as usize].reg(self.code, copy.class(reg))).collect()
    }

    fn failing_at(&self, failure: BlockId, site: Site) -> Exit {
        Exit::Jump(failure, vec![Symbol::Known(site.0).reg(self.code, Class::Int)])
    }

    fn write_block(&mut self, copy: &mut Copy<'a, '_>, id: BlockId) -> Flow<()> {
        let source = &copy.source.blocks[id.0];
        if source.is_cold {
            self.seldom();
        }
        source.insts.iter().try_for_each(|inst| self.write_inst(copy, inst))?;
        let exit = match &source.exit {
            Exit::None => Exit::None,
            Exit::Jump(target, args) => {
                let args = self.regs(copy, args);
                Exit::Jump(self.block(copy, *target), args)
            }
            &Exit::Branch(condition, yes, no) => match copy.values[condition.0 as usize] {
                Symbol::Known(holds) => Exit::Jump(self.block(copy, if holds != 0 { yes } else { no }), Vec::new()),
                Symbol::In(_, condition) => {
                    let no = self.block(copy, no);
                    Exit::Branch(condition, self.block(copy, yes), no)
                }
            },
            Exit::Return(words) => {
                copy.only_result = copy.only_result.and(copy.get(words).pop());
                Exit::Jump(copy.after, self.regs(copy, words))
            }
            Exit::Fail(site) => self.failing_at(copy.failure, *site),
        };
        self.leave(exit);
        Ok(())
    }

    fn write_inst(&mut self, copy: &mut Copy<'a, '_>, inst: &Inst) -> Flow<()> {
        let (reg, value) = match inst {
            &Inst::Const(reg, word) => (reg, Symbol::Known(word)),
            // Specialised code runs only with free dice.
            &Inst::Read(reg, Register::FixedDiceLeft) => (reg, Symbol::Known(0)),
            &Inst::Read(reg, Register::DepthLeft) => (reg, Self::give(self.depth_left(copy.nesting))),
            &Inst::Count(reg, Register::DepthLeft, change) => {
                copy.nesting += change;
                (reg, Self::give(self.depth_left(copy.nesting)))
            }
            Inst::Op(reg, Op::Reinterpret, args) => (*reg, Self::reinterpret(copy.get(args)[0], copy.class(*reg))),
            Inst::Op(reg, op, args) if let Some(value) = folded(*op, &copy.get(args), copy.class(args[0])) => {
                (*reg, value)
            }
            Inst::Call { results, callee, args, site, .. } => {
                let result = self.write_call(copy, *callee, &copy.get(args), *site)?;
                let Some(&reg) = results.first() else { return Ok(()) };
                (reg, result)
            }
            _ => {
                let mut inst = inst.clone();
                let (set, read) = inst.registers();
                read.copy_from_slice(&self.regs(copy, read));
                let Some(&reg) = set.first() else {
                    self.code.borrow_mut().push(inst);
                    return Ok(());
                };
                let with_result = |result| {
                    inst.registers().0[0] = result;
                    inst
                };
                (reg, self.emit(copy.class(reg), with_result))
            }
        };
        copy.values[reg.0 as usize] = value;
        Ok(())
    }

    fn write_call(
        &mut self,
        copy: &Copy<'a, '_>,
        callee: Callee,
        args: &[Symbol<'a>],
        site: Option<Site>,
    ) -> Flow<Symbol<'a>> {
        let result = match callee {
            Callee::Game(index) if let Some(twin) = self.program.twins.get(&index) => {
                let args = std::array::from_fn(|place| args.get(place).copied().unwrap_or(Symbol::Known(0)));
                let site = Symbol::Known(site.map_or(0, |site| site.0));
                let locate = |this: &mut Self| {
                    this.call_as_is(Callee::Builtin(LOCATE), &[site]);
                };
                return self.on_failure(|this| this.nesting(copy.nesting, |this| twin(this, args)), locate);
            }
            Callee::Game(_) => self.nesting(copy.nesting, |this| this.call_out(callee, args)),
            _ => self.call_as_is(callee, args),
        };
        site.into_iter().for_each(|site| self.leave_if_failed(|this| this.failing_at(copy.failure, site)));
        Ok(result)
    }
}

/// The result of an operation, if it needs no instruction. Cranelift folds the rest, but takes out no branch.
fn folded<'a>(op: Op, operands: &[Symbol<'a>], class: Class) -> Option<Symbol<'a>> {
    Some(Symbol::Known(match (op, operands) {
        (Op::Same, _) => return Some(operands[0]),
        (Op::IntSub, &[Symbol::Known(a), Symbol::Known(b)]) => a.wrapping_sub(b),
        (Op::Not, &[Symbol::Known(holds)]) => holds ^ 1,
        (Op::IntCompare(comparison), &[Symbol::Known(a), Symbol::Known(b)]) => {
            comparison.exactly(a.cast_signed(), b.cast_signed()).word()
        }
        _ => return Symbol::settled(op, operands, class),
    }))
}
