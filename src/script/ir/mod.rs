//! A small typed form of scripts, between the syntax tree and machine code.
//!
//! Every register is assigned once. Where paths meet, a block takes parameters.
#![cfg_attr(not(feature = "native"), allow(dead_code))]

pub(super) mod compare;
pub(super) mod compiled;
mod print;
mod threading;
mod tidy;

use super::runtime::{Register, Runtime};
use super::site::Site;
use super::types::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockId(pub usize);

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Bool,
    Int,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// An operation with no effect but its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Same,
    /// The same word, in the result's class.
    Reinterpret,
    /// The second operand if the first is true, and otherwise the third.
    Select,
    Not,
    And,
    Or,
    Xor,
    /// These three wrap around.
    IntAdd,
    IntSub,
    IntMul,
    IntAddOverflows,
    IntSubOverflows,
    IntMulOverflows,
    /// These two must not be given a divisor of 0, or overflow.
    IntDiv,
    IntRem,
    IntMin,
    IntMax,
    /// These two take their operands as unsigned. The second gives the upper word of the product.
    ShiftRight,
    MulHigh,
    IntCompare(Comparison),
    UnsignedLess,
    IntToFloat,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatNeg,
    FloatAbs,
    /// These two give the second operand when the operands are equal or unordered.
    FloatMin,
    FloatMax,
    FloatFloor,
    FloatCeil,
    FloatTrunc,
    FloatSqrt,
    /// Exact, unlike Rhai's comparisons.
    FloatCompare(Comparison),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    /// The game's code of this number.
    Game(usize),
    Builtin(Code<Runtime>),
    /// Another function of the same [`Unit`].
    Function(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum Inst {
    Const(Reg, u64),
    Op(Reg, Op, Vec<Reg>),
    /// Reads the game's memory at an index, plus an offset.
    ReadMemory(Reg, Reg, usize),
    /// Takes an index and a value.
    WriteMemory([Reg; 2], usize),
    /// The same two for the game's counts.
    ReadCount(Reg, Reg, usize),
    WriteCount([Reg; 2], usize),
    /// Takes the next number from the dice.
    Draw(Reg),
    Read(Reg, Register),
    Write(Register, Reg),
    /// Reads the heap at an index, plus an offset.
    ReadHeap(Reg, Reg, usize),
    /// Adds to one of the runtime's counters, and gives its new value.
    Count(Reg, Register, i64),
    /// Arguments and results are whole words. A call with a site can fail, which ends the function.
    Call {
        results: Vec<Reg>,
        /// Only for printing.
        name: Box<str>,
        callee: Callee,
        args: Vec<Reg>,
        site: Option<Site>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Exit {
    /// Never reached.
    #[default]
    None,
    Jump(BlockId, Vec<Reg>),
    /// To the first block if true.
    Branch(Reg, BlockId, BlockId),
    Return(Vec<Reg>),
    /// Ends the function after a failure at this site.
    Fail(Site),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub params: Vec<Reg>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// Seldom reached, so best kept out of the way.
    pub is_cold: bool,
}

/// Starts at its first block, whose parameters are the function's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub classes: Vec<Class>,
    pub blocks: Vec<Block>,
    /// How many words it returns.
    pub results: usize,
}

/// A hook, which is the first function, and the recursive helpers that it calls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unit {
    pub functions: Vec<Function>,
}

impl Unit {
    /// Its instructions and blocks, which is what the time to compile it depends on.
    pub fn size(&self) -> usize {
        self.functions.iter().flat_map(|function| &function.blocks).map(|block| 1 + block.insts.len()).sum()
    }
}
