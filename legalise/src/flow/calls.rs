//! Inlining calls.

use dixel_ir::{self as ir, Function, InstId, Result, Run, Type, op::Op};

use super::Frame;
use crate::{JoinId, Operand, Value, composites::for_each_piece, ssa::Slot, state::Meaning, walk::Walker};

#[derive(Clone, Copy)]
pub struct Call {
    /// There is none for the function that is being legalised.
    site: Option<InstId>,
    result_type: Type,
    /// How many frames there are, with its own.
    pub depth: usize,
    pub exit: JoinId,
    result: Slot,
    /// Holds whether a loop or switch was left by a return.
    pub is_returning: Slot,
    was_precise: bool,
}

impl Walker<'_> {
    pub(super) fn begin_call(&mut self, inst: &ir::Inst, operands: &[ir::Operand]) -> Result<()> {
        let ir::Operand::Function(function) = operands[0] else { unreachable!("the verifier demands a function") };
        let callee = self.ir.function(function);
        if callee.is_imported() || (callee.is_outlined && self.options.is_library) {
            let result = self.lend_pointers(Op::Call, inst.ty, operands)?;
            self.kept.meanings[self.source.index()] = Meaning::Scalars(inst.ty, result);
            return Ok(());
        }
        for (parameter, &argument) in callee.insts.clone().zip(&operands[1..]) {
            self.kept.meanings[parameter] = self.meaning(argument);
        }
        self.enter(function, Some(self.source));
        Ok(())
    }

    /// Goes into a function whose parameters have their meanings.
    pub fn enter(&mut self, function: Function, site: Option<InstId>) {
        let data = self.ir.function(function);
        let is_returning = self.now.ssa.add_slots(1, Value::FALSE);
        for_each_piece(&self.ir.types, data.result, |piece| {
            self.now.ssa.add_slots(piece.numeric().scalars(), Value::unset_piece(piece));
        });
        let call = Call {
            site,
            result_type: data.result,
            depth: self.now.regions.frames.len() + 1,
            exit: self.open_join(None),
            result: is_returning.plus(1),
            is_returning,
            was_precise: self.now.cursor.is_in_precise_call,
        };
        self.now.regions.frames.push(Frame::Call);
        self.now.regions.calls.push(call);
        self.now.cursor.is_in_precise_call = self.is_precise;
        self.now.cursor.next = data.insts.start + data.parameters.len();
        if self.traces() {
            self.enter_frame(function, site);
        }
    }

    pub(super) fn current_call(&self) -> Call {
        *self.now.regions.calls.last().unwrap_or_else(|| unreachable!("the outermost frame is a call"))
    }

    pub(super) fn return_(&mut self, value: ir::Operand) -> Result<()> {
        let scalars = self.scalars(value);
        if self.is_precise {
            self.want_precise(scalars);
        }
        let result = self.current_call().result;
        self.now.ssa.set_all(result, self.now.program.scalars(scalars));
        self.leave_function()
    }

    pub(super) fn end_call(&mut self) -> Result<()> {
        let call = self.current_call();
        self.pop_frame();
        self.now.regions.calls.pop();
        self.merge_if_parted(call.exit)?;
        self.now.cursor.is_in_precise_call = call.was_precise;
        if self.traces() {
            self.now.trace.leave(self.now.program.next_position());
        }
        let result = self.read_slots(call.result, self.ir.types.scalars(call.result_type));
        match call.site {
            Some(site) => {
                self.kept.meanings[site.index()] = Meaning::Scalars(call.result_type, result);
                self.now.cursor.next = site.index() + 1;
            }
            None => self.end_function(call.result_type, result),
        }
        Ok(())
    }

    fn end_function(&mut self, ty: Type, scalars: Run) {
        if self.now.cursor.is_open {
            let value = if ty == Type::VOID { Operand::Absent } else { Operand::Value { ty, scalars } };
            self.emit(Op::Return, Type::VOID, &[value]);
        }
    }
}
