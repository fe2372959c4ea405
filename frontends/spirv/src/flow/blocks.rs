//! A function's blocks, and the values that pass between them.

use std::ops::Range;

use dixel_ir::{Result, Value, bail, ensure};
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    module::{Definition, Module},
    outline::{Body, is_terminator},
    reader::{Reader, Term},
};

pub struct Block<'a> {
    label: Id,
    /// The positions of its instructions, but for the label, the merge and the terminator.
    pub code: Range<usize>,
    pub merge: Option<&'a Inst<'a>>,
    pub terminator: &'a Inst<'a>,
    /// The phis of other blocks that it gives values, each with its value.
    pub outgoing: Vec<(Id, Id)>,
    /// The step at which it was last translated.
    pub visit: Option<usize>,
    /// Whether a branch to it has been translated.
    pub is_reached: bool,
}

pub struct Blocks<'a> {
    module: &'a Module<'a>,
    all: Vec<Block<'a>>,
    /// The variable that each phi's value arrives in.
    pub arrivals: FxHashMap<Id, Value>,
}

/// By id: the label of the block that makes a value, and the position of its instruction. Those of other functions stay.
pub type Homes = Vec<Option<(Id, u32)>>;

impl<'a> Blocks<'a> {
    pub fn first(&self) -> Option<Id> {
        self.all.first().map(|block| block.label)
    }

    fn position(&self, label: Id) -> Result<usize> {
        let number =
            |label| if let Definition::Label(number) = self.module.definition(label) { Some(number) } else { None };
        match number(label).zip(self.first().and_then(number)) {
            Some((own, first)) if (own.wrapping_sub(first) as usize) < self.all.len() => Ok((own - first) as usize),
            _ => bail!("{label} is no block of this function"),
        }
    }

    pub fn get(&self, label: Id) -> Result<&Block<'a>> {
        self.position(label).map(|position| &self.all[position])
    }

    pub fn get_mut(&mut self, label: Id) -> Result<&mut Block<'a>> {
        self.position(label).map(|position| &mut self.all[position])
    }
}

impl Module<'_> {
    /// The type and the id of an instruction's result. No other instruction starts with a type.
    #[inline]
    pub fn result_of(&self, inst: &Inst) -> Option<(Id, Id)> {
        let [ty, id, ..] = *inst.operands else { return None };
        matches!(self.definition(Id(ty)), Definition::Type(_)).then_some((Id(ty), Id(id)))
    }
}

impl<'a> Reader<'a> {
    /// Takes back what an earlier version of a function has made of its ids.
    pub fn forget(&mut self, body: Range<usize>) {
        let results = self.module.insts[body].iter().filter_map(|inst| self.module.result_of(inst));
        for (_, id) in results {
            if let Some(local) = self.locals.get_mut(id.index()) {
                (local.term, local.carrier) = (Term::None, None);
            }
        }
    }

    pub fn find_blocks(&mut self, body: Body) -> Result<Blocks<'a>> {
        // Each block has a label and a terminator.
        let all = Vec::with_capacity(body.landmarks.len() / 2);
        let mut blocks = Blocks { module: self.module, all, arrivals: FxHashMap::default() };
        let (mut open, mut merge) = (None, None);
        for position in body.landmarks.iter().map(|&position| position as usize) {
            let inst = &self.module.insts[position];
            match (inst.op, open) {
                (Op::Label, None) => open = Some((inst.id(0)?, position + 1)),
                (Op::Label, Some((label, _))) => bail!("block {label} has no end"),
                (Op::SelectionMerge | Op::LoopMerge, _) => merge = Some(inst),
                (op, Some((label, start))) if is_terminator(op) => {
                    let (code, merge, outgoing) = (start..position, merge.take(), Vec::new());
                    let (visit, is_reached) = (None, false);
                    blocks.all.push(Block { label, code, merge, terminator: inst, outgoing, visit, is_reached });
                    open = None;
                }
                _ => {}
            }
        }
        ensure!(open.is_none(), "a function's last block has no end");
        ensure!(!blocks.all.is_empty(), Unsupported, "a function has no body");
        if blocks.all.len() > 1 {
            self.carry(&mut blocks, body.insts)?;
        }
        Ok(blocks)
    }

    /// Declares a variable for each phi, and for each value that another block uses.
    ///
    /// Every word of an instruction counts as a use, so that no grammar is needed. A literal that is taken for an id costs
    /// only a variable that is never read.
    fn carry(&mut self, blocks: &mut Blocks, body: Range<usize>) -> Result<()> {
        let (module, mut phis) = (self.module, Vec::new());
        self.homes.resize(self.locals.len(), None);
        // What the first block makes is seen everywhere.
        for block in &blocks.all[1..] {
            for (position, inst) in block.code.clone().zip(&module.insts[block.code.clone()]) {
                if let Some(home) = module.result_of(inst).and_then(|(_, id)| self.homes.get_mut(id.index())) {
                    *home = Some((block.label, position as u32));
                }
                if inst.op == Op::Phi {
                    phis.push(inst);
                }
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
        for block in &blocks.all[1..] {
            let mut note_use = |id: Id| {
                if matches!(self.homes.get(id.index()), Some(&Some((home, _))) if home != block.label) {
                    crossing.push(id);
                }
            };
            let code = module.insts[block.code.start..=block.code.end].iter().filter(|inst| inst.op != Op::Phi);
            code.for_each(|inst| inst.ids(0).for_each(&mut note_use));
            block.outgoing.iter().for_each(|&(_, value)| note_use(value));
        }
        while let Some(id) = crossing.pop() {
            let is_own = |&mut (_, position): &mut (Id, u32)| body.contains(&(position as usize));
            let Some((_, position)) = self.homes.get_mut(id.index()).and_then(|home| home.take_if(is_own)) else {
                continue;
            };
            let inst = &module.insts[position as usize];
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
