//! A function's blocks, and the values that pass between them.

use std::ops::Range;

use dixel_ir::{Result, Value, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    module::{Definition, Module},
    reader::{Reader, Term},
};

pub struct Block<'a> {
    /// The positions of its instructions, but for the label, the merge and the terminator.
    pub code: Range<usize>,
    pub merge: Option<Inst<'a>>,
    pub terminator: Inst<'a>,
    /// The phis of other blocks that it gives values, each with its value.
    pub outgoing: Vec<(Id, Id)>,
    pub is_visited: bool,
    /// Whether a branch to it has been translated.
    pub is_reached: bool,
}

#[derive(Default)]
pub struct Blocks<'a> {
    pub first: Option<Id>,
    by_label: FxHashMap<Id, Block<'a>>,
    /// The variable that each phi's value arrives in.
    pub arrivals: FxHashMap<Id, Value>,
}

impl<'a> Blocks<'a> {
    pub fn get(&self, label: Id) -> Result<&Block<'a>> {
        if let Some(block) = self.by_label.get(&label) {
            Ok(block)
        } else {
            bail!("{label} is no block of this function")
        }
    }

    pub fn get_mut(&mut self, label: Id) -> Result<&mut Block<'a>> {
        if let Some(block) = self.by_label.get_mut(&label) {
            Ok(block)
        } else {
            bail!("{label} is no block of this function")
        }
    }
}

impl Module<'_> {
    /// The type and the id of an instruction's result. No other instruction starts with a type.
    #[inline]
    pub fn result_of(&self, inst: Inst) -> Option<(Id, Id)> {
        let [ty, id, ..] = *inst.operands else { return None };
        matches!(self.definition(Id(ty)), Definition::Type(_)).then_some((Id(ty), Id(id)))
    }
}

fn is_terminator(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Branch
            | BranchConditional
            | Switch
            | Return
            | ReturnValue
            | Kill
            | Unreachable
            | TerminateInvocation
            | IgnoreIntersectionKHR
            | TerminateRayKHR
            | EmitMeshTasksEXT
    )
}

impl<'a> Reader<'a> {
    /// Takes back what an earlier version of a function has made of its ids.
    pub fn forget(&mut self, body: Range<usize>) {
        let results = self.module.insts[body].iter().filter_map(|&inst| self.module.result_of(inst));
        for (_, id) in results {
            if let Some(local) = self.locals.get_mut(id.index()) {
                (local.term, local.carrier) = (Term::None, None);
            }
        }
    }

    pub fn find_blocks(&mut self, body: Range<usize>) -> Result<Blocks<'a>> {
        let (insts, mut blocks) = (&self.module.insts, Blocks::default());
        let (mut order, mut open, mut merge) = (Vec::new(), None, None);
        for position in body {
            let inst = insts[position];
            match (inst.op, open) {
                (Op::Label, None) => open = Some((inst.id(0)?, position + 1)),
                (Op::Label, Some((label, _))) => bail!("block {label} has no end"),
                (Op::SelectionMerge | Op::LoopMerge, _) => merge = Some(inst),
                (op, Some((label, start))) if is_terminator(op) => {
                    let (code, merge, outgoing) = (start..position, merge.take(), Vec::new());
                    blocks.by_label.insert(
                        label,
                        Block { code, merge, terminator: inst, outgoing, is_visited: false, is_reached: false },
                    );
                    order.push(label);
                    open = None;
                }
                _ => {}
            }
        }
        ensure!(open.is_none(), "a function's last block has no end");
        ensure!(!order.is_empty(), Unsupported, "a function has no body");
        blocks.first = order.first().copied();
        if order.len() > 1 {
            self.carry(&mut blocks, &order)?;
        }
        Ok(blocks)
    }

    /// Declares a variable for each phi, and for each value that another block uses.
    ///
    /// Every word of an instruction counts as a use, so that no grammar is needed. A literal that is taken for an id costs
    /// only a variable that is never read.
    fn carry(&mut self, blocks: &mut Blocks, order: &[Id]) -> Result<()> {
        let module = self.module;
        let (mut homes, mut phis) = (FxHashMap::default(), Vec::new());
        // What the first block makes is seen everywhere.
        for &label in &order[1..] {
            for &inst in &module.insts[blocks.get(label)?.code.clone()] {
                homes.extend(module.result_of(inst).map(|(_, id)| (id, (label, inst))));
                phis.extend(Some(inst).filter(|inst| inst.op == Op::Phi));
            }
        }
        for phi in phis {
            self.current = Some(phi);
            let arrival = self.ty(phi.id(0)?).and_then(|ty| self.b.variable(ty))?;
            blocks.arrivals.insert(phi.id(1)?, arrival);
            for &[value, source] in phi.rest(2).as_chunks().0 {
                blocks.get_mut(Id(source))?.outgoing.push((phi.id(1)?, Id(value)));
            }
        }
        let mut crossing = Vec::new();
        for &label in order {
            let block = blocks.get(label)?;
            let code = module.insts[block.code.start..=block.code.end].iter().filter(|inst| inst.op != Op::Phi);
            let uses = code.flat_map(|inst| inst.ids(0)).chain(block.outgoing.iter().map(|&(_, value)| value));
            crossing.extend(uses.filter(|id| homes.get(id).is_some_and(|&(home, _)| home != label)));
        }
        let mut seen = FxHashSet::default();
        while let Some(id) = crossing.pop() {
            let Some(&(_, inst)) = homes.get(&id).filter(|_| seen.insert(id)) else { continue };
            // A pointer or a descriptor is followed where it is used, and needs its indices there.
            if module.declared(inst.id(0)?)?.is_symbolic {
                crossing.extend(inst.ids(2));
            } else if let Ok(ty) = self.ty(inst.id(0)?)
                && ty != dixel_ir::Type::VOID
            {
                self.local(id)?.carrier = Some(self.b.variable(ty)?);
            }
        }
        Ok(())
    }
}
