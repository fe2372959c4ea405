//! Memory that other code sees: the parameters of the function itself, payloads, and the arguments of imports.

use dixel_ir::{self as ir, Result, Run, Type, op::Op};

use super::Pointer;
use crate::{Operand, Value, Whole, state::Meaning, walk::Walker};

impl Walker<'_> {
    pub fn parameter(&mut self, position: u32, ty: Type) -> Meaning {
        if self.ir.types.pointee(ty).is_some() {
            return Meaning::Pointer(self.new_whole(Whole::Parameter(position)));
        }
        let position = self.scalar_operand(Type::U32, Value::count(position));
        Meaning::Scalars(self.emit(Op::Parameter, ty, &[position]))
    }

    /// An operation that hands pointers to other code. That needs wholes, so anything else is copied to one and back.
    pub fn lend_pointers(&mut self, op: Op, ty: Type, operands: &[ir::Operand]) -> Result<Run> {
        let mut legal = std::mem::take(&mut self.kept.scratch.operands);
        let mut copies = std::mem::take(&mut self.kept.scratch.lent);
        legal.clear();
        copies.clear();
        for &operand in operands {
            let Some((pointee, _)) = self.ir.types.pointee(self.ir.type_of(operand)) else {
                legal.push(self.operand(operand));
                continue;
            };
            let original = self.pointer(operand);
            let mut lent = original;
            if !matches!(original, Pointer::Whole { path: Run { len: 0, .. }, .. }) {
                lent = self.new_whole(if op == Op::Call { Whole::Argument(pointee) } else { Whole::Payload(pointee) });
                self.copy(lent, original, pointee)?;
                copies.push((original, lent, pointee));
            }
            legal.push(Operand::Place(self.place(lent, 1)));
        }
        let result = self.emit(op, ty, &legal);
        if matches!(op, Op::Call | Op::TraceRay | Op::CallShader) {
            for &(original, lent, pointee) in &copies {
                self.copy(original, lent, pointee)?;
            }
        }
        self.kept.scratch.operands = legal;
        self.kept.scratch.lent = copies;
        Ok(result)
    }
}
