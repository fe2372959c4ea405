//! Appending to blocks. A pure instruction is not appended if an equal one dominates it.
//!
//! Invariant: `dominators` holds the blocks that dominate the current one, by depth. So dominance is one comparison.

use std::ops::{Deref, DerefMut};

use super::{
    Inst, Mark, Module, Op, Run, Ty, Val,
    calls::Callees,
    cse::{Available, Digest, Expressions},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(u32);

/// How freely the instructions that are being built may be simplified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Even in ways that change a NaN or a rounding.
    Relaxed,
    /// Something precise depends on them.
    Inherited,
    /// The source marks them precise.
    Stated,
}

struct BlockData {
    label: Val,
    dominator: Block,
    /// How many blocks dominate it strictly.
    depth: u32,
}

pub struct Builder {
    module: Module,
    /// Instructions that go to the start of the current function, whenever they are made.
    prologue: Vec<Val>,
    pub body: Vec<Val>,
    pub(super) has_handles_in_body: bool,
    blocks: Vec<BlockData>,
    /// The path through the dominator tree from the entry to the current block.
    dominators: Vec<Block>,
    expressions: Expressions,
    pub(super) callees: Callees,
    pub precision: Precision,
    /// The size of the thread group, if it is known.
    pub threads: Option<[u32; 3]>,
    /// Whether operations can tell what kind of number a 16-bit float is.
    pub classifies_halves: bool,
    /// That of the current function.
    pub mesh_payload: Option<Ty>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            module: Module::default(),
            prologue: Vec::new(),
            body: Vec::new(),
            has_handles_in_body: false,
            blocks: Vec::new(),
            dominators: Vec::new(),
            expressions: Expressions::default(),
            callees: Callees::default(),
            precision: Precision::Relaxed,
            threads: None,
            classifies_halves: false,
            mesh_payload: None,
        }
    }
}

impl Deref for Builder {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Builder {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

/// Functions and blocks.
impl Builder {
    pub fn clear(&mut self) {
        self.module.clear();
        self.blocks.clear();
        self.callees.clear();
        self.expressions.begin_module();
    }

    pub fn begin_function(&mut self) {
        self.mesh_payload = None;
        self.prologue.clear();
        self.body.clear();
        self.has_handles_in_body = false;
        self.expressions.begin_function();
        let (label, entry) = (self.new_label(), Block(self.blocks.len() as u32));
        self.blocks.push(BlockData { label, dominator: entry, depth: 0 });
        self.dominators.clear();
        self.dominators.push(entry);
        self.prologue.push(label);
    }

    pub fn end_function(&mut self, function: Val) {
        let Module { insts, code, functions, .. } = &mut self.module;
        // As in DXC's output, variables come straight after the entry's label.
        let (start, is_first) = (code.len(), |value: &&Val| matches!(insts[value.index()].op, Op::Label | Op::Alloca));
        code.extend(self.prologue.iter().filter(is_first).chain(self.prologue.iter().filter(|value| !is_first(value))));
        code.extend_from_slice(&self.body);
        let function = &mut functions[insts[function.index()].position()];
        function.mesh_payload = self.mesh_payload;
        function.body = Run::between(start, code.len());
        function.handles_end = if self.has_handles_in_body { function.body.len } else { self.prologue.len() as u32 };
    }

    pub fn new_label(&mut self) -> Val {
        self.module.add_leaf(Op::Label, Ty::VOID, [0; 2])
    }

    pub fn begin_block(&mut self, label: Val, dominator: Block) {
        let block = Block(self.blocks.len() as u32);
        self.blocks.push(BlockData { label, dominator, depth: self.data(dominator).depth + 1 });
        self.body.push(label);
        self.resume(block);
    }

    /// Makes `block` the one that instructions belong to.
    pub fn resume(&mut self, block: Block) {
        self.dominators.resize(self.data(block).depth as usize + 1, block);
        let mut step = block;
        loop {
            let BlockData { dominator, depth, .. } = *self.data(step);
            self.dominators[depth as usize] = step;
            if self.dominates_current(dominator) {
                break;
            }
            step = dominator;
        }
    }

    fn data(&self, block: Block) -> &BlockData {
        &self.blocks[block.0 as usize]
    }

    pub fn current(&self) -> Block {
        self.dominators[self.dominators.len() - 1]
    }

    pub fn label(&self, block: Block) -> Val {
        self.data(block).label
    }

    pub fn dominator(&self, block: Block) -> Block {
        self.data(block).dominator
    }

    pub fn dominates_current(&self, block: Block) -> bool {
        self.dominators.get(self.data(block).depth as usize) == Some(&block)
    }

    /// The nearest block that dominates them all. Going by neighbours keeps the steps few, however deep the blocks lie.
    pub fn common_dominator(&self, first: Block, rest: impl Iterator<Item = Block>) -> Block {
        let of_neighbours = rest.scan(first, |last, next| Some(self.meet(std::mem::replace(last, next), next)));
        of_neighbours.min_by_key(|&block| self.data(block).depth).unwrap_or(first)
    }

    fn meet(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let deeper = if self.data(a).depth > self.data(b).depth { &mut a } else { &mut b };
            *deeper = self.dominator(*deeper);
        }
        a
    }

    /// What `build` makes goes to the start of the function. It must use no other instructions.
    pub fn hoisted(&mut self, build: impl FnOnce(&mut Self) -> Val) -> Val {
        let start = self.body.len();
        self.dominators.push(self.dominators[0]);
        let value = build(self);
        self.dominators.pop();
        self.prologue.extend(self.body.drain(start..));
        value
    }
}

/// Instructions.
impl Builder {
    /// Appends instructions of a finished function, unchanged.
    pub(super) fn repeat_code(&mut self, run: Run) {
        self.body.extend_from_slice(&self.module.code[run.range()]);
    }

    /// Appends an instruction that is never shared.
    #[inline(never)]
    pub fn effect(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Val {
        let payload = self.module.store_operands(operands);
        self.append(op, Mark::None, ty, payload)
    }

    #[inline(always)]
    fn append(&mut self, op: Op, mark: Mark, ty: Ty, payload: [u32; 2]) -> Val {
        let value = self.module.add(op, mark, ty, payload);
        self.body.push(value);
        value
    }

    /// Appends an instruction that depends on its operands alone, unless an equal one dominates.
    #[inline(never)]
    pub fn pure(&mut self, op: Op, mark: Mark, ty: Ty, operands: &[Val]) -> Val {
        self.share(op, mark, ty, operands)
    }

    /// [`Self::pure`] in line, for the commonest instructions.
    #[inline(always)]
    pub(super) fn share(&mut self, op: Op, mark: Mark, ty: Ty, operands: &[Val]) -> Val {
        let payload = self.module.store_operands(operands);
        self.finish(op, mark, ty, payload, Some(Digest::new(op, operands[0], &operands[1..])))
    }

    /// Appends the instruction whose operands were the last to be stored. It has a digest if it is pure.
    #[inline(always)]
    pub(super) fn finish(&mut self, op: Op, mark: Mark, ty: Ty, payload: [u32; 2], digest: Option<Digest>) -> Val {
        if let Some(digest) = digest {
            let next = self.next_available();
            if !self.expressions.list(digest, next)
                && let Some(known) = self.reuse(&Inst { op, mark, ty, payload }, digest)
            {
                return known;
            }
        }
        self.append(op, mark, ty, payload)
    }

    #[inline]
    fn next_available(&self) -> Available {
        Available { value: Val(self.module.insts.len() as u32), block: self.current() }
    }

    /// An equal instruction that dominates. If there is none, the next value takes its place.
    #[inline(never)]
    fn reuse(&mut self, wanted: &Inst, digest: Digest) -> Option<Val> {
        let next = self.next_available();
        let Self { module, expressions, blocks, dominators, .. } = self;
        let entry = expressions.entry(digest, wanted, next, module.tables());
        let Available { value, block } = *entry;
        if value == next.value || dominators.get(blocks[block.0 as usize].depth as usize) != Some(&block) {
            *entry = next;
            return None;
        }
        module.operands.truncate(wanted.payload[0] as usize);
        // It now stands for both, so it is precise if either is.
        if wanted.mark != Mark::Fast && !module[value].mark.is_attached() {
            module.set_mark(value, wanted.mark);
        }
        Some(value)
    }
}
