//! Takes out of a function what cannot run and what nothing uses, and joins blocks that always
//! follow one another.

use super::{Block, BlockId, Class, Exit, Function, Inst, Op, Reg};
use crate::script::runtime::Register;

impl Inst {
    /// The registers that it sets, and those that it reads.
    pub fn registers(&mut self) -> (&mut [Reg], &mut [Reg]) {
        use std::slice::from_mut as one;
        match self {
            Self::Const(reg, _) | Self::Read(reg, _) | Self::Count(reg, ..) | Self::Draw(reg) => (one(reg), &mut []),
            Self::Op(reg, _, args) => (one(reg), args),
            Self::ReadMemory(reg, index, _) | Self::ReadHeap(reg, index, _) | Self::ReadCount(reg, index, _) => {
                (one(reg), one(index))
            }
            Self::Write(_, reg) => (&mut [], one(reg)),
            Self::WriteMemory(regs, _) | Self::WriteCount(regs, _) => (&mut [], regs),
            Self::Call { results, args, .. } => (results, args),
        }
    }

    fn has_effect(&self) -> bool {
        matches!(
            self,
            Self::Write(..)
                | Self::WriteMemory(..)
                | Self::WriteCount(..)
                | Self::Count(..)
                | Self::Draw(_)
                | Self::Call { .. }
        )
    }
}

impl Exit {
    pub(super) fn targets(&mut self) -> Vec<&mut BlockId> {
        match self {
            Self::Jump(target, _) => vec![target],
            Self::Branch(_, yes, no) => vec![yes, no],
            _ => Vec::new(),
        }
    }

    pub(super) fn reads(&mut self) -> &mut [Reg] {
        match self {
            Self::Jump(_, regs) | Self::Return(regs) => regs,
            Self::Branch(condition, ..) => std::slice::from_mut(condition),
            _ => &mut [],
        }
    }
}

impl Function {
    pub fn tidied(mut self) -> Self {
        self.keep_reachable();
        self.drop_unused();
        self.join_blocks();
        self.drop_copies();
        while self.skip_settled_branches() {
            self.keep_reachable();
            self.drop_unused();
            self.join_blocks();
            self.drop_copies();
        }
        self.drop_idle_depth();
        self.keep_reachable();
        self.spread_cold();
        self.renumber();
        self
    }

    /// Also numbers the blocks so that each comes after one that leads to it.
    fn keep_reachable(&mut self) {
        let mut places = vec![None; self.blocks.len()];
        let (mut pending, mut kept) = (vec![0], Vec::new());
        while let Some(old) = pending.pop() {
            if places[old].is_none() {
                places[old] = Some(kept.len());
                let mut block = std::mem::take(&mut self.blocks[old]);
                pending.extend(block.exit.targets().iter().rev().map(|target| target.0));
                kept.push(block);
            }
        }
        for target in kept.iter_mut().flat_map(|block| block.exit.targets()) {
            target.0 = places[target.0].unwrap_or_default();
        }
        self.blocks = kept;
    }

    fn drop_unused(&mut self) {
        let params: Vec<Vec<Reg>> = self.blocks.iter().map(|block| block.params.clone()).collect();
        let (mut sources, mut needed) = (vec![Vec::new(); self.classes.len()], params[0].clone());
        for Block { insts, exit, .. } in &mut self.blocks {
            for inst in insts {
                let has_effect = inst.has_effect();
                let (set, read) = inst.registers();
                if has_effect { needed.extend(&*read) } else { sources[set[0].0 as usize].extend(&*read) }
            }
            match exit {
                Exit::Jump(target, args) => {
                    params[target.0].iter().zip(args).for_each(|(param, arg)| sources[param.0 as usize].push(*arg));
                }
                other => needed.extend(&*other.reads()),
            }
        }
        let mut is_used = vec![false; self.classes.len()];
        while let Some(Reg(reg)) = needed.pop() {
            is_used[reg as usize] = true;
            needed.append(&mut sources[reg as usize]);
        }
        let is_used = |reg: &Reg| is_used[reg.0 as usize];
        for block in &mut self.blocks {
            block.params.retain(is_used);
            block.insts.retain_mut(|inst| inst.has_effect() || is_used(&inst.registers().0[0]));
            if let Exit::Jump(target, args) = &mut block.exit {
                let mut params = params[target.0].iter();
                args.retain(|_| params.next().is_some_and(is_used));
            }
        }
    }

    fn join_blocks(&mut self) {
        let mut entries = vec![0; self.blocks.len()];
        self.blocks.iter_mut().flat_map(|block| block.exit.targets()).for_each(|target| entries[target.0] += 1);
        for place in 0..self.blocks.len() {
            while let Exit::Jump(BlockId(next), args) = &self.blocks[place].exit
                && entries[*next] == 1
                && *next > place
            {
                let (next, args) = (*next, args.clone());
                let Block { params, insts, exit, is_cold } = std::mem::take(&mut self.blocks[next]);
                let block = &mut self.blocks[place];
                block
                    .insts
                    .extend(params.into_iter().zip(args).map(|(param, arg)| Inst::Op(param, Op::Same, vec![arg])));
                block.insts.extend(insts);
                (block.exit, block.is_cold) = (exit, block.is_cold || is_cold);
            }
        }
    }

    /// Uses each register in place of any that is only the same as it.
    fn drop_copies(&mut self) {
        let mut originals: Vec<Reg> = (0..self.classes.len() as u32).map(Reg).collect();
        // A block comes after those that set its registers.
        for Block { insts, exit, .. } in &mut self.blocks {
            insts.retain_mut(|inst| {
                inst.registers().1.iter_mut().for_each(|reg| *reg = originals[reg.0 as usize]);
                let Inst::Op(copy, Op::Same, of) = inst else { return true };
                originals[copy.0 as usize] = of[0];
                false
            });
            exit.reads().iter_mut().for_each(|reg| *reg = originals[reg.0 as usize]);
        }
    }

    /// An inlined helper that calls nothing need only check that there is depth left for it.
    fn drop_idle_depth(&mut self) {
        let uses_depth = |inst: &Inst| matches!(inst, Inst::Call { .. } | Inst::Count(_, Register::DepthLeft, _));
        let mut entries = vec![0; self.blocks.len()];
        self.blocks.iter_mut().flat_map(|block| block.exit.targets()).for_each(|target| entries[target.0] += 1);
        for place in 0..self.blocks.len() {
            let Exit::Branch(_, BlockId(too_deep), BlockId(body)) = self.blocks[place].exit else { continue };
            let (Some(enter), Some(leave)) = (
                self.blocks[place].insts.iter().rposition(uses_depth),
                self.blocks[body].insts.iter().position(uses_depth),
            ) else {
                continue;
            };
            if let Inst::Count(left, _, -1) = self.blocks[place].insts[enter]
                && matches!(self.blocks[body].insts[leave], Inst::Count(_, _, 1))
                && matches!(self.blocks[too_deep].exit, Exit::Fail(_))
                && entries[body] == 1
            {
                let [had, one] = [0, 1].map(|more| Reg(self.classes.len() as u32 + more));
                self.classes.extend([Class::Int; 2]);
                let read = [
                    Inst::Read(had, Register::DepthLeft),
                    Inst::Const(one, 1),
                    Inst::Op(left, Op::IntSub, vec![had, one]),
                ];
                self.blocks[place].insts.splice(enter..=enter, read);
                self.blocks[body].insts.remove(leave);
            }
        }
    }

    /// What only cold blocks lead to is cold too.
    fn spread_cold(&mut self) {
        let (mut is_warm, mut pending) = (vec![false; self.blocks.len()], vec![0]);
        while let Some(place) = pending.pop() {
            if !self.blocks[place].is_cold && !std::mem::replace(&mut is_warm[place], true) {
                pending.extend(self.blocks[place].exit.targets().iter().map(|target| target.0));
            }
        }
        self.blocks.iter_mut().zip(is_warm).for_each(|(block, is_warm)| block.is_cold = !is_warm);
    }

    /// Numbers the registers in the order in which they appear.
    fn renumber(&mut self) {
        let (mut numbers, mut classes) = (vec![None; self.classes.len()], Vec::new());
        let mut renumber = |reg: &mut Reg| {
            *reg = *numbers[reg.0 as usize].get_or_insert_with(|| {
                classes.push(self.classes[reg.0 as usize]);
                Reg(classes.len() as u32 - 1)
            });
        };
        for Block { params, insts, exit, .. } in &mut self.blocks {
            params.iter_mut().for_each(&mut renumber);
            for (set, read) in insts.iter_mut().map(Inst::registers) {
                read.iter_mut().chain(set).for_each(&mut renumber);
            }
            exit.reads().iter_mut().for_each(&mut renumber);
        }
        self.classes = classes;
    }
}
