//! Inlining calls, and returning from them.

use dixel_ir::{Function, InstId, Operand, Result};

use super::{Call, Frame};
use crate::{
    low::Ty,
    lower::{Lowerer, Run, ssa::Slot},
};

impl Lowerer<'_> {
    pub(super) fn begin_call(&mut self, site: InstId, operands: &[Operand]) -> Result<()> {
        let Operand::Function(function) = operands[0] else { return Ok(()) };
        if self.ir.function(function).is_imported() {
            self.s.results[site.index()] = self.call_import(function, &operands[1..])?;
            return Ok(());
        }
        let first = self.ir.function(function).insts.start;
        for (index, &argument) in operands[1..].iter().enumerate() {
            self.s.results[first + index] = self.run(argument);
        }
        self.enter(function, Some(site));
        Ok(())
    }

    /// Goes into a function whose parameters have their values, and gives the slots of its result.
    pub(in crate::lower) fn enter(&mut self, function: Function, site: Option<InstId>) -> Slot {
        let (data, result) = (self.ir.function(function), self.s.ssa.next_slot());
        self.ir.types.for_each_scalar(data.result, &mut |scalar| {
            self.s.ssa.add_slots(1, self.b.unset(Ty::of(scalar)));
        });
        let was_precise = std::mem::replace(&mut self.cursor.precise, self.b.precise);
        let is_returning = self.s.ssa.add_slots(1, self.b.i1(false));
        let exit = self.new_join();
        self.s.frames.push(Frame::Call(Call { site, function, exit, result, is_returning, was_precise }));
        self.cursor.next = data.insts.start + data.parameters.len();
        result
    }

    /// The innermost call's depth among the frames, and its slots.
    fn current_call(&self) -> (usize, Slot, Slot) {
        let mut frames = self.s.frames.iter().enumerate().rev();
        let found = frames.find_map(|(depth, frame)| {
            if let Frame::Call(call) = frame { Some((depth, call.result, call.is_returning)) } else { None }
        });
        found.unwrap_or_else(|| unreachable!("the outermost frame is a call"))
    }

    pub(super) fn return_(&mut self, value: Operand) -> Result<()> {
        let (run, (_, result, _)) = (self.run(value), self.current_call());
        self.note_if_precise(run);
        (0..run.len).for_each(|index| self.s.ssa.set(result.plus(index), self.s.pool[(run.start + index) as usize]));
        self.leave_function()
    }

    fn leave_function(&mut self) -> Result<()> {
        let (depth, _, is_returning) = self.current_call();
        let inner = &self.s.frames[depth + 1..];
        if inner.iter().any(|frame| matches!(frame, Frame::Loop(_) | Frame::Switch(_))) {
            self.s.ssa.set(is_returning, self.b.i1(true));
            return self.break_(true);
        }
        let is_last = inner.is_empty();
        self.leave_to(depth, |lowerer, frame| {
            if let (Frame::Call(call), false) = (frame, is_last) {
                call.exit = lowerer.jump(call.exit);
            }
        });
        Ok(())
    }

    pub(super) fn go_on_returning(&mut self, has_return: bool) -> Result<()> {
        if has_return && self.cursor.is_open {
            let (.., is_returning) = self.current_call();
            self.leave_if(self.s.ssa.get(is_returning), Self::leave_function)?;
            self.s.ssa.set(is_returning, self.b.i1(false));
        }
        Ok(())
    }

    pub(super) fn end_call(&mut self, call: &Call) -> Result<()> {
        if call.exit.edge_count > 0 {
            let exit = self.jump(call.exit);
            self.merge(exit, None)?;
        }
        self.cursor.precise = call.was_precise;
        if let Some(site) = call.site {
            let len = self.ir.types.scalars(self.ir.function(call.function).result);
            self.s.results[site.index()] = Run { start: self.s.pool.len() as u32, len };
            self.push_each(len, |lowerer, index| lowerer.b.resolve(lowerer.s.ssa.get(call.result.plus(index))));
            self.cursor.next = site.index() + 1;
        }
        Ok(())
    }
}
