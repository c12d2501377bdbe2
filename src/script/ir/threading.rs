//! Takes out the step of passing a condition to a block that only branches on it, as `a && b` does.

use super::{Block, BlockId, Class, Exit, Function, Inst, Op, Reg};

impl Function {
    /// Has each jump to such a block do the branching itself. Gives whether there was one.
    pub(super) fn skip_settled_branches(&mut self) -> bool {
        let (mut uses, mut constants) = (vec![0u32; self.classes.len()], vec![None; self.classes.len()]);
        for Block { insts, exit, .. } in &mut self.blocks {
            for inst in insts {
                if let Inst::Const(reg, word) = *inst {
                    constants[reg.0 as usize] = Some(word);
                }
                inst.registers().1.iter().for_each(|reg| uses[reg.0 as usize] += 1);
            }
            exit.reads().iter().for_each(|reg| uses[reg.0 as usize] += 1);
        }
        let is_private = |reg: Reg| uses[reg.0 as usize] == 1;
        let ways = |block: &Block| match (&block.params[..], &block.insts[..], &block.exit) {
            (&[param], _, _) if self.classes[param.0 as usize] != Class::Bool || !is_private(param) => None,
            (&[param], [], &Exit::Branch(condition, yes, no)) if condition == param => Some([yes, no]),
            (&[param], [Inst::Op(opposite, Op::Not, of)], &Exit::Branch(condition, yes, no)) => {
                (of[0] == param && condition == *opposite && is_private(condition)).then_some([no, yes])
            }
            _ => None,
        };
        let ways: Vec<Option<[BlockId; 2]>> = self.blocks.iter().map(ways).collect();
        let mut has_skipped = false;
        for block in &mut self.blocks {
            if let Exit::Jump(target, args) = &block.exit
                && let Some([yes, no]) = ways[target.0]
            {
                block.exit = match constants[args[0].0 as usize] {
                    Some(holds) => Exit::Jump(if holds != 0 { yes } else { no }, Vec::new()),
                    None => Exit::Branch(args[0], yes, no),
                };
                has_skipped = true;
            }
        }
        has_skipped
    }
}
