//! Every read and write of the machine. Each index is masked here, which is what keeps compiled code inside.

use super::{Emitter, machine_type};
use crate::dice;
use crate::script::ir::{Class, Reg};
use crate::script::runtime::Register;
use crate::script::runtime::counts::Counts;
use crate::script::runtime::memory::Memory;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

#[derive(Clone, Copy)]
pub(super) struct Place {
    address: Value,
    offset: i32,
    is_byte: bool,
}

fn stream_offsets() -> [i32; 4] {
    [0, 1, 2, 3].map(|word| (Register::Dice.offset() + word * size_of::<u64>()) as i32)
}

impl Emitter<'_> {
    pub(super) fn place_of(&self, register: Register) -> Place {
        let is_byte = matches!(register, Register::Game { size: 1, .. });
        Place { address: self.machine, offset: register.offset() as i32, is_byte }
    }

    pub(super) fn register(&mut self, register: Register) -> Value {
        self.load(self.place_of(register), Class::Int)
    }

    /// One that no call changes, and so need be read only once.
    fn fixed_register(&mut self, register: Register) -> Value {
        let flags = MemFlagsData::trusted().with_readonly().with_can_move();
        self.out.ins().load(types::I64, flags, self.machine, register.offset() as i32)
    }

    fn word_place(&mut self, first: Value, index: Value, words_past: usize) -> Place {
        let bytes = self.out.ins().ishl_imm_u(index, 3);
        Place {
            address: self.out.ins().iadd(first, bytes),
            offset: (words_past * size_of::<u64>()) as i32,
            is_byte: false,
        }
    }

    pub(super) fn in_memory(&mut self, index: Reg, offset: usize) -> Place {
        // An offset within the slack can go outside the mask, where it costs nothing.
        let outside = if offset < Memory::SLACK { offset } else { 0 };
        let (first, index) = (self.fixed_register(Register::MemoryAddress), self.get(index));
        let index = self.out.ins().iadd_imm_u(index, (offset - outside) as i64);
        let inside = self.out.ins().band_imm_u(index, Memory::WORDS as i64 - 1);
        self.word_place(first, inside, outside)
    }

    /// Among the words that an address and a mask give.
    pub(super) fn masked(&mut self, [first, mask]: [Value; 2], index: Reg, offset: usize) -> Place {
        let index = self.get(index);
        let index = self.out.ins().iadd_imm_u(index, offset as i64);
        let inside = self.out.ins().band(index, mask);
        self.word_place(first, inside, 0)
    }

    pub(super) fn in_counts(&mut self, index: Reg, offset: usize) -> Place {
        assert!(offset < Counts::SLACK);
        let counts = [Register::CountsAddress, Register::CountsMask].map(|register| self.fixed_register(register));
        Place { offset: (offset * size_of::<u64>()) as i32, ..self.masked(counts, index, 0) }
    }

    pub(super) fn load(&mut self, Place { address, offset, is_byte }: Place, class: Class) -> Value {
        let (ins, flags) = (self.out.ins(), MemFlagsData::trusted());
        match (class, is_byte) {
            (Class::Int, true) => ins.uload8(types::I64, flags, address, offset),
            (Class::Bool, false) => {
                let word = ins.load(types::I64, flags, address, offset);
                self.out.ins().ireduce(types::I8, word)
            }
            _ => ins.load(machine_type(class), flags, address, offset),
        }
    }

    pub(super) fn store(&mut self, Place { address, offset, is_byte }: Place, reg: Reg) {
        let value = match (self.class(reg), is_byte) {
            (Class::Int, true) => self.reinterpret(reg, Class::Bool),
            (Class::Bool, false) => self.reinterpret(reg, Class::Int),
            _ => self.get(reg),
        };
        self.out.ins().store(MemFlagsData::trusted(), value, address, offset);
    }

    /// What [`dice::Dice`] does for its next number.
    pub(super) fn draw(&mut self) -> Value {
        let (flags, machine) = (MemFlagsData::trusted(), self.machine);
        let load = |offset| self.out.ins().load(types::I64, flags, machine, offset);
        let [a, b, c, d] = self.stream.take().unwrap_or_else(|| stream_offsets().map(load));
        let sum = self.out.ins().iadd(a, d);
        let turned = self.out.ins().rotl_imm_u(sum, i64::from(dice::RESULT_TURN));
        let (c, d) = (self.out.ins().bxor(c, a), self.out.ins().bxor(d, b));
        let shifted = self.out.ins().ishl_imm_u(b, i64::from(dice::SHIFT));
        let [first, second, third] = [(a, d), (b, c), (c, shifted)].map(|(x, y)| self.out.ins().bxor(x, y));
        let fourth = self.out.ins().rotl_imm_u(d, i64::from(dice::STATE_TURN));
        self.stream = Some([first, second, third, fourth]);
        self.out.ins().iadd(turned, a)
    }

    pub(super) fn store_stream(&mut self) {
        for (word, offset) in self.stream.take().into_iter().flatten().zip(stream_offsets()) {
            self.out.ins().store(MemFlagsData::trusted(), word, self.machine, offset);
        }
    }
}
