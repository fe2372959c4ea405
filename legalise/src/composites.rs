//! Putting composites together and taking them apart. With constant indices this only moves scalars about.

use dixel_ir::{self as ir, Literal, Numeric, Piece, Result, Run, Scalar, Type, TypeData, Types, op::Op};

use crate::{Operand, Value, walk::Walker};

impl Walker<'_> {
    /// Where the `count` scalars of a member or element start among the `total` of a composite.
    #[inline]
    fn offset_of(&self, composite: Type, total: u32, index: u32, count: u32) -> u32 {
        let types = &self.ir.types;
        if composite.numeric().is_none() && types.members(composite).is_some() {
            return types.member_start(composite, index).0;
        }
        // What a constant index past the end reaches is unspecified, so the last element will do.
        index.saturating_mul(count).min(total - count)
    }

    #[inline]
    pub fn extract(&mut self, ty: Type, operands: &[ir::Operand]) -> Result<Run> {
        let (composite, whole) = self.typed_scalars(operands[0]);
        let index = match operands[1].as_u32() {
            Some(literal) => literal,
            None => {
                let index = self.scalar(operands[1]);
                let Some(known) = self.now.program.as_u32(index) else {
                    return self.extract_computed(whole, index, ty);
                };
                known
            }
        };
        let count = self.ir.types.scalars(ty);
        Ok(whole.part(self.offset_of(composite, whole.len, index, count), count))
    }

    pub fn construct(&mut self, ty: Type, parts: &[ir::Operand]) -> Run {
        let start = self.now.program.values.len();
        for &part in parts {
            if let ir::Operand::Literal(literal) = part {
                self.literal(literal);
                continue;
            }
            // The scalars of any other constant, or of a declared resource, are pushed by asking for them.
            let scalars = self.scalars(part);
            match (part, scalars.len) {
                (ir::Operand::Inst(_), 1) => _ = self.now.program.add_value(self.at(scalars, 0)),
                (ir::Operand::Inst(_), _) => self.now.program.values.extend_from_within(scalars.range()),
                _ => {}
            }
        }
        let program = &mut self.now.program;
        let splat = program.values[start];
        program.values.resize(start + self.ir.types.scalars(ty) as usize, splat);
        program.values_since(start)
    }

    pub fn swizzle(&mut self, operands: &[ir::Operand]) -> Run {
        let vector = self.scalars(operands[0]);
        let start = self.now.program.values.len();
        for component in &operands[1..] {
            let value = self.at(vector, component.as_u32().unwrap_or(0));
            self.now.program.values.push(value);
        }
        self.now.program.values_since(start)
    }

    pub fn zero(&mut self, ty: Type) -> Run {
        let program = &mut self.now.program;
        let start = program.values.len();
        let element = if let Some(&TypeData::Array(element, _)) = self.ir.types.other(ty) { element } else { ty };
        for_each_piece(&self.ir.types, element, |piece| {
            let part = piece.numeric();
            let zero = match piece {
                Piece::Object(_) => Value::unset_piece(piece),
                _ => program.constants.number(Literal::from_bits(part.scalar, 0)),
            };
            program.values.extend(std::iter::repeat_n(zero, part.scalars() as usize));
        });
        // An array's other elements are copies of its first.
        let end = start + self.ir.types.scalars(ty) as usize;
        while program.values.len() < end {
            let count = (program.values.len() - start).min(end - program.values.len());
            program.values.extend_from_within(start..start + count);
        }
        program.values_since(start)
    }

    pub fn transpose(&mut self, ty: Type, matrix: ir::Operand) -> Run {
        let matrix = self.scalars(matrix);
        let rows = ty.numeric().map_or(1, |numeric| u32::from(numeric.rows));
        let columns = matrix.len / rows;
        let start = self.now.program.values.len();
        for index in 0..matrix.len {
            let value = self.at(matrix, index % rows * columns + index / rows);
            self.now.program.values.push(value);
        }
        self.now.program.values_since(start)
    }

    pub fn insert(&mut self, ty: Type, operands: &[ir::Operand]) -> Run {
        let whole = self.scalars(operands[0]);
        let index = self.scalar(operands[1]);
        let element = self.scalars(operands[2]);
        if let Some(known) = self.now.program.as_u32(index) {
            let offset = self.offset_of(ty, whole.len, known, element.len) as usize;
            let program = &mut self.now.program;
            let start = program.values.len();
            program.values.extend_from_within(whole.range());
            program.values.copy_within(element.range(), start + offset);
            return program.values_since(start);
        }
        let element_type = self.ir.type_of(operands[2]);
        self.collected(|walker, results| {
            for position in 0..whole.len / element.len {
                let is_hit = walker.on_indices(Op::Equal, index, Value::count(position));
                let is_hit = walker.now.program.add_value(is_hit);
                let old = whole.part(position * element.len, element.len);
                let new = walker.select(element_type, is_hit, element, old);
                results.extend_from_slice(walker.now.program.scalars(new));
            }
        })
    }

    /// Chooses by one condition, or by one for each component.
    pub fn select(&mut self, ty: Type, conditions: Run, if_true: Run, if_false: Run) -> Run {
        let mut chosen = std::mem::take(&mut self.kept.scratch.chosen);
        chosen.clear();
        self.ir.types.for_each_piece(ty, &mut |piece| {
            let part = piece.numeric();
            let own = |run: Run| run.part(chosen.len() as u32, part.scalars());
            let conditions = if conditions.len > 1 { own(conditions) } else { conditions };
            let [if_true, if_false] = [if_true, if_false].map(own);
            let picked = self.select_part(part, conditions, if_true, if_false);
            chosen.extend_from_slice(&picked[..part.scalars() as usize]);
        });
        let run = self.now.program.add_values(&chosen);
        self.kept.scratch.chosen = chosen;
        run
    }

    fn select_part(&mut self, ty: Numeric, mut conditions: Run, if_true: Run, if_false: Run) -> [Value; 16] {
        let count = ty.scalars();
        if conditions.len < count {
            let splat = [self.at(conditions, 0); 16];
            conditions = self.now.program.add_values(&splat[..count as usize]);
        }
        let program = &mut self.now.program;
        let result = Value::computed(program.computed_count());
        let mut chosen = [Value::ZERO; 16];
        let mut unknown = 0;
        for component in 0..count {
            let [condition, if_true, if_false] =
                [conditions, if_true, if_false].map(|it| program.scalars(it)[component as usize]);
            let known = known_choice(condition, if_true, if_false);
            unknown += u32::from(known.is_none());
            chosen[component as usize] = known.unwrap_or(result.plus(component));
        }
        if unknown > 0 {
            let first = program.operands.len();
            program.operands.push(Operand::Value { ty: ty.of(Scalar::Bool), scalars: conditions });
            program.operands.extend([if_true, if_false].map(|scalars| Operand::Value { ty: ty.ty(), scalars }));
            let operands = Run::between(first, program.operands.len());
            self.append_operation(Op::Select, ty.ty(), operands, count, unknown);
        }
        chosen
    }

    /// `if_hit` where `index` is `position`, and otherwise `if_missed`.
    pub fn select_at(&mut self, scalar: Scalar, index: Value, position: u32, [if_hit, if_missed]: [Value; 2]) -> Value {
        let is_hit = self.on_indices(Op::Equal, index, Value::count(position));
        let [is_hit, if_hit, if_missed] = [is_hit, if_hit, if_missed].map(|value| self.now.program.add_value(value));
        self.select_part(Numeric { scalar, rows: 1, columns: 0 }, is_hit, if_hit, if_missed)[0]
    }
}

/// As [`Types::for_each_piece`], with a long vector in one piece.
#[inline]
pub fn for_each_piece(types: &Types, ty: Type, mut visit: impl FnMut(Piece)) {
    match ty.numeric() {
        Some(numeric) => visit(Piece::Numbers(numeric)),
        None if ty == Type::VOID => {}
        None => types.for_each_piece(ty, &mut visit),
    }
}

fn known_choice(condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
    if condition.is_constant() {
        Some(if condition == Value::TRUE { if_true } else { if_false })
    } else if if_true == if_false || if_false.is_unset() {
        Some(if_true)
    } else {
        if_true.is_unset().then_some(if_false)
    }
}
