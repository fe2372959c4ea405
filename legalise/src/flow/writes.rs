//! What a loop may write, which is what it needs phis for. It is read off the IR before the body is walked.
//!
//! It goes by leaves, so that a loop which writes one member of a struct leaves the others as they are. A call writes
//! what its callee writes through its parameters.

use std::ops::Range;

use dixel_ir::{self as ir, Contents, Function, Run, heap_sort, op::Op};

use super::globals::WrittenGlobals;
use crate::walk::Walker;

/// With more written parts than this, a function counts as writing all that its parameters point to.
const MAX_PARTS: usize = 64;

/// Some leaves of what a variable, global or parameter points to.
#[derive(Clone, PartialEq)]
struct Part<Root> {
    root: Root,
    leaves: Range<u32>,
}

/// What functions write through their parameters, which are named by position, and to globals.
#[derive(Default)]
pub struct Writes {
    /// By function, as far as any has been asked for.
    of_function: Vec<Run>,
    parts: Vec<Part<usize>>,
    globals: WrittenGlobals,
    pending: Vec<Part<ir::Operand>>,
}

impl Writes {
    pub fn clear(&mut self) {
        self.of_function.clear();
        self.parts.clear();
        self.globals.clear();
    }

    /// Functions call only earlier ones, so going in order needs no recursion.
    fn summarise_up_to(&mut self, ir: &Contents, last: Function) {
        for function in &ir.functions[self.of_function.len().min(last.index() + 1)..=last.index()] {
            let start = self.parts.len();
            let pointers = function.parameters.iter().enumerate().filter_map(|(root, &ty)| {
                let (pointee, _) = ir.types.pointee(ty)?;
                Some(Part { root, leaves: 0..ir.types.leaves(pointee) })
            });
            let has_pointers = pointers.clone().next().is_some();
            if has_pointers && (function.is_imported() || function.is_outlined || !self.summarise_body(ir, function)) {
                self.parts.truncate(start);
                self.parts.extend(pointers);
            }
            self.of_function.push(Run::between(start, self.parts.len()));
        }
    }

    /// `false` if there are too many parts.
    fn summarise_body(&mut self, ir: &Contents, function: &ir::FunctionData) -> bool {
        let start = self.parts.len();
        for inst in ir.insts[function.insts.clone()].iter().filter(|inst| may_write(inst.op)) {
            self.list_parts(ir, inst);
            for Part { root, leaves } in self.pending.drain(..) {
                let ir::Operand::Inst(root) = root else { continue };
                let part = Part { root: root.index() - function.insts.start, leaves };
                if part.root < function.parameters.len() && !self.parts[start..].contains(&part) {
                    self.parts.push(part);
                }
            }
            if self.parts.len() - start > MAX_PARTS {
                return false;
            }
        }
        true
    }

    /// Adds what an instruction writes through its operands to `pending`. A callee must have its summary.
    #[inline]
    fn list_parts(&mut self, ir: &Contents, inst: &ir::Inst) {
        match (inst.op, ir.operands(inst)) {
            (Op::Call, &[ir::Operand::Function(callee), ref arguments @ ..]) => {
                for written in &self.parts[self.of_function[callee.index()].range()] {
                    let Part { root, leaves } = part_behind(ir, arguments[written.root]);
                    let leaves = leaves.start + written.leaves.start..leaves.start + written.leaves.end;
                    self.pending.push(Part { root, leaves });
                }
            }
            _ => self.pending.extend(ir.written_pointers(inst).map(|pointer| part_behind(ir, pointer))),
        }
    }
}

/// Whether an operation may write through a pointer.
fn may_write(op: Op) -> bool {
    matches!(op, Op::Store | Op::Copy) || op.lends_for_writing()
}

fn part_behind(ir: &Contents, mut pointer: ir::Operand) -> Part<ir::Operand> {
    let pointee = |pointer| ir.types.pointee(ir.type_of(pointer)).map_or(ir::Type::VOID, |(pointee, _)| pointee);
    let count = ir.types.leaves(pointee(pointer));
    let mut first = 0;
    while let ir::Operand::Inst(id) = pointer
        && let access @ ir::Inst { op: Op::Access, .. } = &ir.insts[id.index()]
        && let &[outer, index] = ir.operands(access)
    {
        if let (Some(_), Some(member)) = (ir.types.members(pointee(outer)), index.as_u32()) {
            first += ir.types.member_start(pointee(outer), member).1;
        }
        pointer = outer;
    }
    Part { root: pointer, leaves: first..first + count }
}

impl Walker<'_> {
    /// Of the variables from outside the loop that starts here, lists the slots that it may write in the scratch
    /// list, and adds the arrays to the program's.
    pub(super) fn list_what_loop_writes(&mut self) {
        let ir = self.ir;
        let start = self.now.cursor.next;
        self.kept.scratch.slots.clear();
        for (position, _) in self.rest_of_region() {
            let inst = &ir.insts[position];
            self.kept.work += 1;
            if !may_write(inst.op) {
                continue;
            }
            if let &[ir::Operand::Function(callee), ..] = ir.operands(inst) {
                self.kept.writes.summarise_up_to(ir, callee);
                let Writes { globals, pending, .. } = &mut self.kept.writes;
                for global in globals.of(ir, callee) {
                    pending.push(part_behind(ir, ir::Operand::Global(global)));
                }
            }
            self.kept.writes.list_parts(ir, inst);
            while let Some(Part { root, leaves }) = self.kept.writes.pending.pop() {
                let is_from_outside = !matches!(root, ir::Operand::Inst(id) if id.index() >= start);
                if is_from_outside {
                    self.list_written_leaves(self.pointer(root), leaves);
                }
            }
        }
        let slots = &mut self.kept.scratch.slots;
        self.kept.work += slots.len();
        heap_sort(slots);
        slots.dedup();
    }
}
