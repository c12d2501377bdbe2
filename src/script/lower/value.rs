//! A script's value: its type, and the registers that hold it.

use super::types::Ty;
use crate::script::ir::Reg;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub ty: Ty,
    /// One for each of the type's classes.
    pub regs: Vec<Reg>,
}

impl Value {
    pub const UNKNOWN: Self = Self { ty: Ty::Unknown, regs: Vec::new() };
    pub const NOTHING: Self = Self { ty: Ty::Nothing, regs: Vec::new() };
    pub const UNIT: Self = Self { ty: Ty::Unit, regs: Vec::new() };

    /// A value of one word, unless its type has turned out to be one that has none.
    pub fn new(ty: Ty, reg: Reg) -> Self {
        Self { regs: if ty.can_be_stored() { vec![reg] } else { Vec::new() }, ty }
    }

    pub fn reg(&self) -> Reg {
        self.regs[0]
    }

    pub fn is_unknown(&self) -> bool {
        self.ty == Ty::Unknown
    }
}
