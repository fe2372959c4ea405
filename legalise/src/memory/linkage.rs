//! Memory that other code sees: the parameters of the function itself, payloads, records, and the arguments of
//! calls that stay.

use dixel_ir::{self as ir, Form, Result, Run, Type, op::Op};

use super::Pointer;
use crate::{Operand, Origin, Value, Whole, state::Meaning, walk::Walker};

impl Walker<'_> {
    pub fn parameter(&mut self, position: u32, ty: Type, form: Form) -> Meaning {
        if let Some((ty, _)) = self.ir.types.pointee(ty) {
            return Meaning::Pointer(self.new_whole(Whole::Parameter { position, ty, form }));
        }
        let position = self.scalar_operand(Type::U32, Value::count(position));
        Meaning::Scalars(ty, self.emit(Op::Parameter, ty, &[position]))
    }

    /// An operation that hands pointers to other code. That needs wholes, so anything else is copied to one and back.
    pub fn lend_pointers(&mut self, op: Op, ty: Type, operands: &[ir::Operand]) -> Result<Run> {
        let mut legal = std::mem::take(&mut self.kept.scratch.operands);
        let mut copies = std::mem::take(&mut self.kept.scratch.lent);
        legal.clear();
        copies.clear();
        for (position, &operand) in operands.iter().enumerate() {
            let Some((pointee, _)) = self.ir.types.pointee(self.ir.type_of(operand)) else {
                legal.push(self.operand(operand));
                continue;
            };
            let original = self.pointer(operand);
            let form = match operands[0] {
                ir::Operand::Function(callee) => self.ir.function(callee).form.parameter(position - 1),
                _ => Form::Plain,
            };
            let mut lent = original;
            if !self.can_lend(original, form) {
                let copy = if op == Op::Call { Whole::Argument(pointee, form) } else { Whole::Payload(pointee) };
                lent = self.new_whole(copy);
                if op != Op::HitAttributes {
                    self.copy(lent, original, pointee)?;
                }
                copies.push((original, lent, pointee));
            }
            legal.push(Operand::Place(self.place(lent, 1)));
        }
        let result = self.emit(op, ty, &legal);
        if op.lends_for_writing() {
            for &(original, lent, pointee) in &copies {
                self.copy(original, lent, pointee)?;
            }
        }
        self.kept.scratch.operands = legal;
        self.kept.scratch.lent = copies;
        Ok(result)
    }

    fn can_lend(&self, pointer: Pointer, wanted: Form) -> bool {
        let Pointer::Whole { whole, path: Run { len: 0, .. } } = pointer else { return false };
        !matches!(self.now.program[whole], Whole::Parameter { form, .. } if form != wanted || self.is_for_vulkan())
    }

    /// Calls `visit` with a place for each part of a whole that is no array or struct.
    fn for_each_place(&mut self, pointer: Pointer, ty: Type, visit: &mut dyn FnMut(&mut Self, Operand, Type)) {
        let types = &self.ir.types;
        match types.other(ty) {
            Some(&ir::TypeData::Array(element, length)) => {
                for index in 0..length {
                    let part = self.step(pointer, ty, index);
                    self.for_each_place(part, element, visit);
                }
            }
            Some(ir::TypeData::Struct(_, members)) => {
                for (index, &member) in (0..).zip(members) {
                    let part = self.step(pointer, ty, index);
                    self.for_each_place(part, member, visit);
                }
            }
            _ => {
                let place = Operand::Place(self.place(pointer, 1));
                visit(self, place, ty);
            }
        }
    }

    pub(super) fn load_from_whole(&mut self, pointer: Pointer, ty: Type, results: &mut Vec<Value>) {
        self.for_each_place(pointer, ty, &mut |walker, place, ty| {
            let mut loaded = walker.emit(Op::Load, ty, &[place]);
            if walker.ir.types.resource(ty).is_some() {
                loaded = walker.resource(Origin::Linked(walker.at(loaded, 0)), Value::ZERO);
            }
            results.extend_from_slice(walker.now.program.scalars(loaded));
        });
    }

    pub(super) fn store_to_whole(&mut self, pointer: Pointer, ty: Type, value: Run) {
        let mut next = 0;
        self.for_each_place(pointer, ty, &mut |walker, place, ty| {
            let scalars = value.part(next, walker.ir.types.scalars(ty));
            next += scalars.len;
            let stored = match walker.ir.types.resource(ty) {
                // What is lent only to be written holds no resource yet.
                Some(_) if walker.at(scalars, 0).is_unset() => return,
                Some(_) => Operand::Resource(walker.use_scalars_as(ty, scalars)),
                None => Operand::Value { ty, scalars },
            };
            walker.emit(Op::Store, Type::VOID, &[place, stored]);
        });
    }
}
