//! What is noted of the functions as they are read, so that only translating them needs to visit every instruction.

use std::ops::Range;

use dixel_ir::{Result, bail};
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    module::{Definition, Module, blame},
    variables::{Block, LocalVariable, Usage},
};

/// A pointer to a global variable, among the operands of an instruction.
#[derive(Clone, Copy)]
pub struct Mention {
    pub position: u32,
    /// How many variables are declared before it.
    pub variable: u32,
}

/// A place in the module's instructions, and in each list of the outline.
#[derive(Clone, Copy)]
struct Mark {
    inst: u32,
    landmark: u32,
    mention: u32,
}

#[derive(Default)]
pub struct Outline {
    functions: Vec<Range<Mark>>,
    /// The positions of the labels, merges, terminators and calls.
    landmarks: Vec<u32>,
    mentions: Vec<Mention>,
    locals: Vec<LocalVariable>,
    /// The function that is being read.
    open: Option<(Id, Mark)>,
    labels: u32,
    /// How many of those come before the function that is being read.
    earlier_labels: u32,
}

/// A function's part of the outline.
pub struct Body<'a> {
    /// The positions of its instructions, from `OpFunction` to before `OpFunctionEnd`.
    pub insts: Range<usize>,
    pub landmarks: &'a [u32],
    pub mentions: &'a [Mention],
}

impl Outline {
    pub fn clear(&mut self) {
        let Self { functions, landmarks, mentions, locals, open, labels, earlier_labels } = self;
        functions.clear();
        landmarks.clear();
        mentions.clear();
        locals.clear();
        (*open, *labels, *earlier_labels) = Default::default();
    }

    pub fn is_in_function(&self) -> bool {
        self.open.is_some()
    }

    fn current_block(&self) -> Block {
        if self.labels == self.earlier_labels + 1 { Block::First } else { Block::Later(self.labels) }
    }

    fn mark(&self, position: u32) -> Mark {
        Mark { inst: position, landmark: self.landmarks.len() as u32, mention: self.mentions.len() as u32 }
    }
}

/// Whether it is among the operations on composites or numbers, which are half of most functions.
fn takes_only_values(op: Op) -> bool {
    let is_within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    is_within(Op::VectorExtractDynamic, Op::CompositeInsert) || is_within(Op::SNegate, Op::FwidthCoarse)
}

#[inline]
pub fn is_terminator(op: Op) -> bool {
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

impl Module<'_> {
    #[inline(never)]
    pub fn outline_functions(&mut self, insts: &[Inst]) -> Result<()> {
        for (inst, position) in insts[self.first_function..].iter().zip(self.first_function as u32..) {
            if !takes_only_values(inst.op) {
                self.outline(inst, position).map_err(|error| blame(inst, error))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn outline(&mut self, inst: &Inst, position: u32) -> Result<()> {
        match inst.op {
            Op::Function if self.outline.is_in_function() => bail!("a function starts inside another"),
            Op::Function => {
                self.outline.open = Some((inst.id(1)?, self.outline.mark(position)));
                self.outline.earlier_labels = self.outline.labels;
            }
            Op::Variable => {
                self.define(inst.id(1)?, Definition::Local(self.outline.locals.len() as u32))?;
                self.outline.locals.push(LocalVariable { position, usage: Usage::Unused });
            }
            Op::FunctionEnd => {
                let Some((id, start)) = self.outline.open.take() else { return Ok(()) };
                self.define(id, Definition::Function(self.outline.functions.len() as u32))?;
                self.outline.functions.push(start..self.outline.mark(position));
            }
            Op::Label => {
                self.define(inst.id(0)?, Definition::Label(self.outline.labels))?;
                self.outline.labels += 1;
                self.outline.landmarks.push(position);
            }
            Op::SelectionMerge | Op::LoopMerge | Op::FunctionCall => self.outline.landmarks.push(position),
            op if is_terminator(op) => self.outline.landmarks.push(position),
            _ => {}
        }
        for id in self.possible_pointers(inst).iter() {
            match self.definition(id) {
                Definition::Variable(variable) => self.outline.mentions.push(Mention { position, variable }),
                Definition::Local(index) => {
                    let block = self.outline.current_block();
                    let usage = &mut self.outline.locals[index as usize].usage;
                    *usage = usage.with(id, inst, block);
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn local_variable(&self, id: Id) -> Result<LocalVariable> {
        let Definition::Local(index) = self.definition(id) else { bail!("{id} is no variable of a function") };
        Ok(self.outline.locals[index as usize])
    }

    pub fn function(&self, id: Id) -> Result<Body<'_>> {
        let Definition::Function(index) = self.definition(id) else { bail!("{id} is no function") };
        let Range { start, end } = self.outline.functions[index as usize];
        Ok(Body {
            insts: start.inst as usize..end.inst as usize,
            landmarks: &self.outline.landmarks[start.landmark as usize..end.landmark as usize],
            mentions: &self.outline.mentions[start.mention as usize..end.mention as usize],
        })
    }
}
