//! The body of a function, with value numbering.
//!
//! An instruction without effects is reused if an equal one dominates it. Control flow is structured, so that needs
//! no dominator tree: each arm, case and loop body is a scope, and a result is available until its scope closes.

use spirv::{Decoration, Op, StorageClass};

use super::{Builder, Id, Pointer, Section, Word, interner::Interner};

#[derive(Clone, Copy)]
struct ScopeId(u32);

/// A word of the body that can be changed later.
#[derive(Clone, Copy)]
pub struct Slot(usize);

/// How long the body was at some time.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark(usize);

#[derive(Default)]
pub struct Code {
    /// The variables, and what else must come first.
    prologue: Section,
    body: Section,
    /// `None` after a terminator.
    block: Option<Id>,
    available: Interner<(Id, ScopeId)>,
    /// By scope.
    is_open: Vec<bool>,
    /// The open ones, with the innermost last.
    scopes: Vec<ScopeId>,
    /// Counts the points at which memory may have changed. Equal loads are one only between two of them.
    epoch: u32,
    /// The operands of an `OpLine` that waits for an instruction to apply to.
    line: Option<[u32; 3]>,
    is_precise: bool,
}

/// What, beyond its operands, decides whether a result may be reused.
#[derive(Clone, Copy)]
enum Variant {
    Plain,
    Decorated(Decoration),
    Epoch(u32),
}

impl Builder {
    /// Gives the label of the first block.
    pub fn begin_function(&mut self) -> Id {
        let label = self.id();
        let Code { prologue, body, block, available, is_open, scopes, epoch, line, is_precise } = &mut self.code;
        prologue.clear();
        body.clear();
        *block = Some(label);
        available.clear();
        is_open.clear();
        scopes.clear();
        *epoch = 0;
        *line = None;
        *is_precise = false;
        self.interface.clear();
        self.open_scope();
        label
    }

    pub fn end_function(&mut self, function: Id, first_label: Id) {
        let void = self.plain_type(Op::TypeVoid, &[]);
        let ty = self.plain_type(Op::TypeFunction, &words![void]);
        let functions = &mut self.sections.functions;
        functions.push(Op::Function, &words![void, function, spirv::FunctionControl::NONE.bits(), ty]);
        functions.push(Op::Label, &[first_label]);
        functions.append(&self.code.prologue);
        functions.append(&self.code.body);
        functions.push(Op::FunctionEnd, &[0; 0]);
    }

    pub fn local(&mut self, ty: Id) -> Pointer {
        let class = StorageClass::Function;
        let pointer_type = self.pointer_type(class, ty);
        let id = self.id();
        self.code.prologue.push(Op::Variable, &words![pointer_type, id, class]);
        Pointer { id, class }
    }

    /// Puts an instruction before all code. No variable may be made afterwards.
    pub fn prepend(&mut self, op: Op) {
        self.code.prologue.push(op, &[0; 0]);
    }

    pub fn open_scope(&mut self) {
        self.code.scopes.push(ScopeId(self.code.is_open.len() as u32));
        self.code.is_open.push(true);
    }

    pub fn close_scope(&mut self) {
        let Some(ScopeId(scope)) = self.code.scopes.pop() else { unreachable!("scopes nest") };
        self.code.is_open[scope as usize] = false;
    }

    /// Notes that memory may hold something else from here on.
    pub fn clobber(&mut self) {
        self.code.epoch += 1;
    }

    pub fn set_line(&mut self, file: Id, line: u32, column: u32) {
        self.code.line = Some(words![file, line, column]);
    }

    /// Whether the float arithmetic that follows must be computed as written.
    pub fn set_precise(&mut self, is_precise: bool) {
        self.code.is_precise = is_precise;
    }

    pub fn is_precise(&self) -> bool {
        self.code.is_precise
    }

    /// `None` if control cannot get here.
    pub fn block(&self) -> Option<Id> {
        self.code.block
    }

    pub fn begin_block(&mut self, label: Id) {
        debug_assert!(self.code.block.is_none(), "the last block has no terminator");
        self.code.body.push(Op::Label, &[label]);
        self.code.block = Some(label);
    }

    /// A merge instruction and the terminator after it, or a terminator alone.
    pub fn end_block(&mut self, merge: Option<(Op, &[u32])>, op: Op, operands: &[u32]) {
        self.write_line();
        if let Some((op, operands)) = merge {
            self.code.body.push(op, operands);
        }
        self.code.body.push(op, operands);
        self.code.block = None;
    }

    pub fn branch(&mut self, target: Id) {
        self.code.body.push(Op::Branch, &[target]);
        self.code.block = None;
    }

    /// Starts code that runs only where a condition holds. Gives the label for [`Self::end_guarded`].
    pub fn begin_guarded(&mut self, condition: Id) -> Id {
        let [guarded, merge] = [self.id(), self.id()];
        let header = words![merge, spirv::SelectionControl::NONE.bits()];
        self.end_block(Some((Op::SelectionMerge, &header)), Op::BranchConditional, &words![condition, guarded, merge]);
        self.begin_block(guarded);
        self.open_scope();
        merge
    }

    pub fn end_guarded(&mut self, merge: Id) {
        self.close_scope();
        if self.code.block.is_some() {
            self.branch(merge);
        }
        self.begin_block(merge);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.code.body.words().len())
    }

    /// Takes back a block that has nothing in it yet, and that started at `mark`.
    pub fn drop_empty_block(&mut self, mark: Mark) {
        self.code.body.words_mut().truncate(mark.0);
        self.code.block = None;
    }

    /// The word that lies this far from the end. The last is at distance one.
    pub fn slot(&self, distance: usize) -> Slot {
        Slot(self.code.body.words().len() - distance)
    }

    pub fn patch(&mut self, slot: Slot, id: Id) {
        self.code.body.words_mut()[slot.0] = id.word();
    }

    fn write_line(&mut self) {
        if let Some(line) = self.code.line.take() {
            self.code.body.push(Op::Line, &line);
        }
    }

    /// An instruction without a result.
    pub fn effect(&mut self, op: Op, operands: &[impl Word]) {
        self.write_line();
        self.code.body.push(op, operands);
    }

    /// An instruction whose result is never reused.
    pub fn fresh(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        if op != Op::Phi {
            self.write_line();
        }
        let id = self.id();
        self.code.body.push_parts(op, &words![ty, id], operands);
        id
    }

    /// An instruction whose operands alone decide its result.
    pub fn pure(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        self.numbered(op, ty, operands, Variant::Plain)
    }

    pub fn decorated(&mut self, op: Op, ty: Id, operands: &[impl Word], decoration: Option<Decoration>) -> Id {
        self.numbered(op, ty, operands, decoration.map_or(Variant::Plain, Variant::Decorated))
    }

    /// An instruction whose result also depends on what writable memory holds.
    pub fn reading(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        self.numbered(op, ty, operands, Variant::Epoch(self.code.epoch))
    }

    fn numbered(&mut self, op: Op, ty: Id, operands: &[impl Word], variant: Variant) -> Id {
        let [kind, detail] = match variant {
            Variant::Plain => [0, 0],
            Variant::Decorated(decoration) => words![1, decoration],
            Variant::Epoch(epoch) => [2, epoch],
        };
        let key = words![op, ty, kind, detail].into_iter().chain(operands.iter().map(|operand| operand.word()));
        if let Some((known, ScopeId(scope))) = self.code.available.find(key)
            && self.code.is_open[scope as usize]
        {
            return known;
        }
        let id = self.fresh(op, ty, operands);
        let Some(&scope) = self.code.scopes.last() else { unreachable!("a function is a scope") };
        self.code.available.insert((id, scope));
        if let Variant::Decorated(decoration) = variant {
            self.decorate(id, decoration, &[]);
        }
        id
    }

    /// A pointer to a part of what `base` points to.
    pub fn access(&mut self, base: Pointer, ty: Id, indices: &[Id], decoration: Option<Decoration>) -> Pointer {
        if indices.is_empty() {
            return base;
        }
        let pointer_type = self.pointer_type(base.class, ty);
        let operands = [&[base.id], indices].concat();
        Pointer { id: self.decorated(Op::AccessChain, pointer_type, &operands, decoration), ..base }
    }

    pub fn store(&mut self, pointer: Pointer, value: Id) {
        self.effect(Op::Store, &[pointer.id, value]);
        self.clobber();
    }
}
