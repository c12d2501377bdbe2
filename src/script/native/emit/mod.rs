//! Translates one IR function into Cranelift's.

mod places;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{
    self as clif, BlockArg, FuncRef, InstBuilder, MemFlagsData, SigRef, StackSlot, StackSlotData, StackSlotKind,
    TrapCode, Value, types,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};

use super::signature;
use crate::script::ir::{BlockId, Callee, Class, Comparison, Exit, Function, Inst, Op, Reg};
use crate::script::runtime::{LOCATE, Register};
use crate::script::site::Site;
use crate::script::types::MAX_ARGS;

struct Emitter<'a> {
    source: &'a Function,
    /// The address of each piece of the game's code.
    game: &'a [usize],
    out: FunctionBuilder<'a>,
    machine: Value,
    /// Holds it too, for calls. A value that calls take in a set register would be kept in none between them.
    machine_slot: StackSlot,
    /// The dice's stream, while it is yet to be stored.
    stream: Option<[Value; 4]>,
    host_signature: SigRef,
    functions: Vec<FuncRef>,
    values: Vec<Option<Value>>,
    blocks: Vec<Option<clif::Block>>,
    /// Blocks that have been jumped to, but not yet written.
    pending: Vec<BlockId>,
    /// Takes the site of a failure, and returns.
    failure: clif::Block,
}

pub(super) fn function(
    source: &Function,
    target: &mut clif::Function,
    scratch: &mut FunctionBuilderContext,
    module: &mut JITModule,
    unit: &[FuncId],
    game: &[usize],
) {
    let functions = unit.iter().map(|&id| module.declare_func_in_func(id, target)).collect();
    let mut out = FunctionBuilder::new(target, scratch);
    let host_signature = out.import_signature(signature(module.isa().default_call_conv(), MAX_ARGS, 1));
    let (entry, failure) = (out.create_block(), out.create_block());
    out.append_block_params_for_function_params(entry);
    out.switch_to_block(entry);
    let params = out.block_params(entry).to_vec();
    let machine_slot = out.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
    out.ins().stack_store(types::I64, params[0], machine_slot, 0);
    let (values, blocks) = (vec![None; source.classes.len()], vec![None; source.blocks.len()]);
    let mut emitter = Emitter {
        source,
        game,
        out,
        machine: params[0],
        machine_slot,
        stream: None,
        host_signature,
        functions,
        values,
        blocks,
        pending: Vec::new(),
        failure,
    };
    let site = emitter.out.append_block_param(failure, types::I64);
    let first = emitter.block(BlockId(0));
    emitter.out.ins().jump(first, &params[1..].iter().copied().map(BlockArg::Value).collect::<Vec<_>>());
    // A block is written only after one that jumps to it, so every register is set before its uses.
    while let Some(id) = emitter.pending.pop() {
        emitter.write_block(id);
    }
    emitter.write_failure(site);
    emitter.out.seal_all_blocks();
    emitter.out.finalize(module.target_config());
}

fn machine_type(class: Class) -> clif::Type {
    match class {
        Class::Bool => types::I8,
        Class::Int => types::I64,
        Class::Float => types::F64,
    }
}

impl Emitter<'_> {
    fn class(&self, reg: Reg) -> Class {
        self.source.classes[reg.0 as usize]
    }

    fn get(&self, reg: Reg) -> Value {
        self.values[reg.0 as usize].expect("a register is set before it is used")
    }

    fn get_all(&self, regs: &[Reg]) -> Vec<Value> {
        regs.iter().map(|&reg| self.get(reg)).collect()
    }

    fn set(&mut self, reg: Reg, value: Value) {
        self.values[reg.0 as usize] = Some(value);
    }

    fn word(&mut self, word: u64) -> Value {
        self.out.ins().iconst(types::I64, word.cast_signed())
    }

    fn block(&mut self, id: BlockId) -> clif::Block {
        if let Some(block) = self.blocks[id.0] {
            return block;
        }
        let block = self.out.create_block();
        for &param in &self.source.blocks[id.0].params {
            let value = self.out.append_block_param(block, machine_type(self.class(param)));
            self.set(param, value);
        }
        if self.source.blocks[id.0].is_cold {
            self.out.set_cold_block(block);
        }
        self.blocks[id.0] = Some(block);
        self.pending.push(id);
        block
    }

    fn write_block(&mut self, id: BlockId) {
        let (block, source) = (self.block(id), &self.source.blocks[id.0]);
        self.out.switch_to_block(block);
        source.insts.iter().for_each(|inst| self.inst(inst));
        self.store_stream();
        match &source.exit {
            Exit::None => self.out.ins().trap(TrapCode::unwrap_user(1)),
            Exit::Jump(target, args) => {
                let (target, args) = (self.block(*target), self.get_all(args));
                self.out.ins().jump(target, &args.into_iter().map(BlockArg::Value).collect::<Vec<_>>())
            }
            Exit::Branch(condition, yes, no) => {
                let (condition, no, yes) = (self.get(*condition), self.block(*no), self.block(*yes));
                self.out.ins().brif(condition, yes, &[], no, &[])
            }
            Exit::Return(words) => {
                let words = self.get_all(words);
                self.out.ins().return_(&words)
            }
            Exit::Fail(site) => {
                let site = self.word(site.0);
                self.out.ins().jump(self.failure, &[BlockArg::Value(site)])
            }
        };
    }

    fn write_failure(&mut self, site: Value) {
        self.out.set_cold_block(self.failure);
        self.out.switch_to_block(self.failure);
        self.call_address(LOCATE as usize, vec![site]);
        let results = vec![self.word(0); self.source.results];
        self.out.ins().return_(&results);
    }

    fn inst(&mut self, inst: &Inst) {
        let (reg, value) = match *inst {
            Inst::Const(reg, word) => match self.class(reg) {
                Class::Float => (reg, self.out.ins().f64const(clif::immediates::Ieee64::with_bits(word))),
                class => (reg, self.out.ins().iconst(machine_type(class), word.cast_signed())),
            },
            Inst::Op(reg, Op::Reinterpret, ref args) => (reg, self.reinterpret(args[0], self.class(reg))),
            Inst::Op(reg, op, ref args) => (reg, self.op(op, &self.get_all(args))),
            Inst::ReadMemory(reg, index, offset) => {
                let place = self.in_memory(index, offset);
                (reg, self.load(place, self.class(reg)))
            }
            Inst::WriteMemory([index, value], offset) => {
                let place = self.in_memory(index, offset);
                return self.store(place, value);
            }
            Inst::ReadCount(reg, index, offset) => {
                let place = self.in_counts(index, offset);
                (reg, self.load(place, self.class(reg)))
            }
            Inst::WriteCount([index, value], offset) => {
                let place = self.in_counts(index, offset);
                return self.store(place, value);
            }
            Inst::ReadHeap(reg, index, offset) => {
                let heap = [Register::HeapAddress, Register::HeapMask].map(|register| self.register(register));
                let place = self.masked(heap, index, offset);
                (reg, self.load(place, self.class(reg)))
            }
            Inst::Write(register, reg) => return self.store(self.place_of(register), reg),
            Inst::Draw(reg) => (reg, self.draw()),
            Inst::Read(reg, register) => (reg, self.load(self.place_of(register), self.class(reg))),
            Inst::Count(reg, counter, change) => {
                let old = self.register(counter);
                let new = self.out.ins().iadd_imm_s(old, change);
                self.set(reg, new);
                return self.store(self.place_of(counter), reg);
            }
            Inst::Call { ref results, callee, ref args, site, .. } => return self.call(results, callee, args, site),
        };
        self.set(reg, value);
    }

    fn call_address(&mut self, address: usize, mut args: Vec<Value>) -> clif::Inst {
        args.resize(MAX_ARGS, self.word(0));
        args.insert(0, self.out.ins().stack_load(types::I64, types::I64, self.machine_slot, 0));
        let address = self.word(address as u64);
        self.out.ins().call_indirect(self.host_signature, address, &args)
    }

    fn call(&mut self, results: &[Reg], callee: Callee, args: &[Reg], site: Option<Site>) {
        self.store_stream();
        let args = self.get_all(args);
        let call = match callee {
            Callee::Game(index) => self.call_address(self.game[index], args),
            Callee::Builtin(code) => self.call_address(code as usize, args),
            Callee::Function(index) => self.out.ins().call(self.functions[index], &[vec![self.machine], args].concat()),
        };
        for (&reg, value) in results.iter().zip(self.out.inst_results(call).to_vec()) {
            self.set(reg, value);
        }
        if let Some(site) = site {
            let (failed, site, next) = (self.register(Register::Failed), self.word(site.0), self.out.create_block());
            self.out.ins().brif(failed, self.failure, &[BlockArg::Value(site)], next, &[]);
            self.out.switch_to_block(next);
        }
    }

    fn reinterpret(&mut self, reg: Reg, to: Class) -> Value {
        let (value, from) = (self.get(reg), self.class(reg));
        match (from, to) {
            (Class::Bool, _) => self.out.ins().uextend(types::I64, value),
            (_, Class::Bool) => self.out.ins().ireduce(types::I8, value),
            _ => self.out.ins().bitcast(machine_type(to), MemFlagsData::new(), value),
        }
    }

    fn op(&mut self, op: Op, args: &[Value]) -> Value {
        let (a, b) = (args[0], *args.get(1).unwrap_or(&args[0]));
        let ins = self.out.ins();
        match op {
            Op::Same | Op::Reinterpret => a,
            Op::Select => ins.select(a, b, args[2]),
            Op::Not => ins.icmp_imm_u(IntCC::Equal, a, 0),
            Op::And => ins.band(a, b),
            Op::Or => ins.bor(a, b),
            Op::Xor => ins.bxor(a, b),
            Op::IntAdd => ins.iadd(a, b),
            Op::IntSub => ins.isub(a, b),
            Op::IntMul => ins.imul(a, b),
            Op::IntAddOverflows => ins.sadd_overflow(a, b).1,
            Op::IntSubOverflows => ins.ssub_overflow(a, b).1,
            Op::IntMulOverflows => ins.smul_overflow(a, b).1,
            Op::IntDiv => ins.sdiv(a, b),
            Op::IntRem => ins.srem(a, b),
            Op::IntMin => ins.smin(a, b),
            Op::IntMax => ins.smax(a, b),
            Op::ShiftRight => ins.ushr(a, b),
            Op::MulHigh => ins.umulhi(a, b),
            Op::IntCompare(comparison) => ins.icmp(conditions(comparison).0, a, b),
            Op::UnsignedLess => ins.icmp(IntCC::UnsignedLessThan, a, b),
            Op::IntToFloat => ins.fcvt_from_sint(types::F64, a),
            Op::FloatAdd => ins.fadd(a, b),
            Op::FloatSub => ins.fsub(a, b),
            Op::FloatMul => ins.fmul(a, b),
            Op::FloatDiv => ins.fdiv(a, b),
            Op::FloatNeg => ins.fneg(a),
            Op::FloatAbs => ins.fabs(a),
            Op::FloatMin | Op::FloatMax => {
                let (low, high) = if op == Op::FloatMin { (a, b) } else { (b, a) };
                let first_wins = ins.fcmp(FloatCC::LessThan, low, high);
                self.out.ins().select(first_wins, a, b)
            }
            Op::FloatFloor => ins.floor(a),
            Op::FloatCeil => ins.ceil(a),
            Op::FloatTrunc => ins.trunc(a),
            Op::FloatSqrt => ins.sqrt(a),
            Op::FloatCompare(comparison) => ins.fcmp(conditions(comparison).1, a, b),
        }
    }
}

fn conditions(comparison: Comparison) -> (IntCC, FloatCC) {
    match comparison {
        Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
        Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
        Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Comparison::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Comparison::GreaterOrEqual => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
    }
}
