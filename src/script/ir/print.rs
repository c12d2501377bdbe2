//! The IR as text. Constants are written where they are used.

use std::collections::HashMap;

use super::{Block, Class, Exit, Function, Inst, Reg, Unit};
use crate::script::site::Site;

impl Unit {
    /// `place` names where a failure is put.
    pub fn print(&self, place: &dyn Fn(Site) -> String) -> String {
        let function = |(index, function): (usize, &Function)| {
            let heading = if index == 0 { String::new() } else { format!("function {index}:\n") };
            Printer::new(function, place).lines().fold(heading, |text, line| text + line.as_str() + "\n")
        };
        self.functions.iter().enumerate().map(function).collect()
    }
}

struct Printer<'a> {
    function: &'a Function,
    constants: HashMap<Reg, u64>,
    place: &'a dyn Fn(Site) -> String,
}

impl<'a> Printer<'a> {
    fn new(function: &'a Function, place: &'a dyn Fn(Site) -> String) -> Self {
        let constant = |inst: &Inst| if let Inst::Const(reg, word) = *inst { Some((reg, word)) } else { None };
        let constants = function.blocks.iter().flat_map(|block| &block.insts).filter_map(constant).collect();
        Self { function, constants, place }
    }

    fn reg(&self, reg: Reg) -> String {
        match (self.constants.get(&reg), self.function.classes[reg.0 as usize]) {
            (None, Class::Int) => format!("i{}", reg.0),
            (None, Class::Float) => format!("f{}", reg.0),
            (None, Class::Bool) => format!("b{}", reg.0),
            (Some(&word), Class::Float) => format!("{:?}", f64::from_bits(word)),
            (Some(&word), Class::Bool) => (word != 0).to_string(),
            (Some(&word), Class::Int) if i32::try_from(word.cast_signed()).is_ok() => word.cast_signed().to_string(),
            (Some(&word), Class::Int) => format!("{word:#x}"),
        }
    }

    fn regs(&self, regs: &[Reg]) -> String {
        regs.iter().map(|&reg| self.reg(reg)).collect::<Vec<_>>().join(", ")
    }

    fn label(&self, block: usize, regs: &[Reg]) -> String {
        if regs.is_empty() { format!("block{block}") } else { format!("block{block}({})", self.regs(regs)) }
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.function.blocks.iter().enumerate().flat_map(|(index, Block { params, insts, exit, is_cold })| {
            let heading = format!("{}:{}", self.label(index, params), if *is_cold { " cold" } else { "" });
            let body = insts.iter().filter_map(|inst| self.inst(inst)).chain([self.exit(exit)]);
            [heading].into_iter().chain(body.map(|line| format!("    {line}")))
        })
    }

    fn inst(&self, inst: &Inst) -> Option<String> {
        let (reg, text) = match inst {
            Inst::Const(..) => return None,
            Inst::Op(reg, op, args) => (reg, format!("{op:?} {}", self.regs(args))),
            Inst::ReadMemory(reg, index, offset) => (reg, format!("memory[{} + {offset}]", self.reg(*index))),
            Inst::ReadHeap(reg, index, offset) => (reg, format!("heap[{} + {offset}]", self.reg(*index))),
            Inst::ReadCount(reg, index, offset) => (reg, format!("counts[{} + {offset}]", self.reg(*index))),
            &Inst::WriteMemory([index, value], offset) => {
                return Some(format!("memory[{} + {offset}] = {}", self.reg(index), self.reg(value)));
            }
            &Inst::WriteCount([index, value], offset) => {
                return Some(format!("counts[{} + {offset}] = {}", self.reg(index), self.reg(value)));
            }
            Inst::Draw(reg) => (reg, "draw".to_owned()),
            Inst::Read(reg, register) => (reg, format!("{register:?}")),
            Inst::Count(reg, register, change) => (reg, format!("{register:?} += {change}")),
            Inst::Write(register, reg) => return Some(format!("{register:?} = {}", self.reg(*reg))),
            Inst::Call { results, name, args, site, .. } => {
                let assigned = if results.is_empty() { String::new() } else { format!("{} = ", self.regs(results)) };
                let failure = site.map(|site| format!(" or fail at {}", (self.place)(site))).unwrap_or_default();
                return Some(format!("{assigned}call {name}({}){failure}", self.regs(args)));
            }
        };
        Some(format!("{} = {text}", self.reg(*reg)))
    }

    fn exit(&self, exit: &Exit) -> String {
        match exit {
            Exit::None => "unreachable".to_owned(),
            Exit::Jump(target, args) => format!("jump {}", self.label(target.0, args)),
            Exit::Branch(condition, yes, no) => {
                format!("if {} block{} else block{}", self.reg(*condition), yes.0, no.0)
            }
            Exit::Return(words) => format!("return {}", self.regs(words)),
            Exit::Fail(site) => format!("fail at {}", (self.place)(*site)),
        }
    }
}
