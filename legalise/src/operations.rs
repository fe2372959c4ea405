//! Appending operations.

use dixel_ir::{
    self as ir, Run, Type,
    op::{Nature, Op},
};

use crate::{Kind, Operand, Operation, Value, state::Meaning, walk::Walker};

impl Walker<'_> {
    /// An operation that needs nothing decided but its operands.
    pub fn operation(&mut self, op: Op, ty: Type, operands: &[ir::Operand]) -> Run {
        let first = self.now.program.operands.len();
        for &operand in operands {
            // The common cases are built where they go, which spares the processor a stall.
            if let ir::Operand::Inst(id) = operand
                && let Meaning::Scalars(ty, scalars) = self.kept.meanings[id.index()]
                && ty.numeric().is_some()
            {
                self.now.program.operands.push(Operand::Value { ty, scalars });
            } else if let ir::Operand::Literal(literal) = operand {
                let scalars = self.literal(literal);
                self.now.program.operands.push(Operand::Value { ty: literal.scalar.ty(), scalars });
            } else if let ir::Operand::Varying(varying) = operand {
                self.now.program.operands.push(Operand::Varying(varying));
            } else if operand == ir::Operand::Absent {
                self.now.program.operands.push(Operand::Absent);
            } else {
                let legal = self.operand(operand);
                self.now.program.operands.push(legal);
            }
        }
        self.complete(op, ty, first)
    }

    /// Its address may take instructions, which must be appended before its own operands are.
    pub fn atomic(&mut self, op: Op, ty: Type, operands: &[ir::Operand]) -> Run {
        let mut legal = [Operand::Absent; 3];
        for (legal, &operand) in legal.iter_mut().zip(operands) {
            *legal = self.operand(operand);
        }
        self.emit(op, ty, &legal[..operands.len()])
    }

    pub fn operand(&mut self, operand: ir::Operand) -> Operand {
        match operand {
            ir::Operand::Inst(id) => {
                let ty = self.ir.insts[id.index()].ty;
                match self.kept.meanings[id.index()] {
                    Meaning::Scalars(_, scalars) if self.ir.types.resource(ty).is_none() => {
                        Operand::Value { ty, scalars }
                    }
                    Meaning::Scalars(..) => Operand::Resource(self.use_resource(operand)),
                    Meaning::Pointer(pointer) => Operand::Place(self.place(pointer, 1)),
                }
            }
            ir::Operand::Literal(_) | ir::Operand::Constant(_) => {
                Operand::Value { ty: self.ir.type_of(operand), scalars: self.scalars(operand) }
            }
            ir::Operand::Absent => Operand::Absent,
            ir::Operand::Resource(_) => Operand::Resource(self.use_resource(operand)),
            ir::Operand::Global(_) => Operand::Place(self.place(self.pointer(operand), 1)),
            ir::Operand::Varying(varying) => Operand::Varying(varying),
            ir::Operand::Function(function) => Operand::Function(function),
            ir::Operand::Placement(_) => unreachable!("only a pointer is made of a placement"),
        }
    }

    /// A value that has taken several reads has the status of the last. Constant buffers are always mapped.
    #[cold]
    pub fn is_mapped(&mut self, loaded: ir::Operand) -> Run {
        let scalars = self.scalars(loaded);
        let program = &self.now.program;
        let has_status = |&(_, read, _): &(_, &Operation, _)| {
            self.ir.types.resource(program.operands_of(read)[0].ty()).is_some_and(|source| !source.kind.has_rows())
        };
        match program.scalars(scalars).iter().rev().find_map(|&value| program.producer(value)).filter(has_status) {
            Some((read, ..)) => self.emit(Op::IsMapped, Type::BOOL, &[Operand::Status(read)]),
            None => self.now.program.add_value(Value::TRUE),
        }
    }

    /// An operation that legalising itself calls for.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Run {
        let first = self.now.program.operands.len();
        self.now.program.operands.extend_from_slice(operands);
        self.complete(op, ty, first)
    }

    /// Arithmetic on two indices, or a comparison of them.
    pub fn on_indices(&mut self, op: Op, left: Value, right: Value) -> Value {
        let operands = [left, right].map(|index| self.scalar_operand(Type::U32, index));
        let ty = if op == Op::Equal { Type::BOOL } else { Type::U32 };
        let result = self.emit(op, ty, &operands);
        self.at(result, 0)
    }

    /// `index * scale + rest`.
    pub fn scaled_sum(&mut self, index: Value, scale: u32, rest: Value) -> Value {
        let scale = self.now.program.constants.word(scale);
        let scaled = self.on_indices(Op::Mul, index, scale);
        self.on_indices(Op::Add, scaled, rest)
    }

    /// Folds or appends the operation whose operands are the last, from `first` on.
    #[inline(always)]
    fn complete(&mut self, op: Op, ty: Type, first: usize) -> Run {
        let operands = Run::between(first, self.now.program.operands.len());
        let count = self.ir.types.scalars(ty);
        let cost = if !op.nature().is_arithmetic() {
            self.note_operation(op, operands);
            self.cost_of_access(op, count, operands)
        } else if self.may_fold(op, ty, operands) {
            return self.fold(op, ty, operands);
        } else {
            cost_of_arithmetic(op, count)
        };
        let result = self.append_operation(op, ty, operands, count, cost);
        let program = &mut self.now.program;
        let start = program.values.len();
        for component in 0..count {
            program.values.push(result.plus(component));
        }
        program.values_since(start)
    }

    /// Gives the first of its `count` results.
    #[inline(always)]
    pub fn append_operation(&mut self, op: Op, ty: Type, operands: Run, count: u32, cost: u32) -> Value {
        self.now.cursor.has_non_uniform_values |= op == Op::NonUniform;
        let result = self.now.program.add_results(count);
        let operation = Operation { op, ty, operands, result, is_precise: self.is_precise, precise_results: 0 };
        self.append(Kind::Operation(operation), cost);
        result
    }

    /// As [`cost_of_arithmetic`], for any other operation.
    #[inline(always)]
    fn cost_of_access(&self, op: Op, count: u32, operands: Run) -> u32 {
        match op {
            Op::BufferLoad | Op::TexelLoad | Op::Sample | Op::Gather => count + 1,
            Op::Store | Op::Write => {
                let program = &self.now.program;
                let stored = program.scalars_of(program.operands[operands.range()][1]).len() as u32;
                if op == Op::Store { 2 * stored } else { stored }
            }
            Op::Load => 2 * count,
            _ => count.max(1),
        }
    }

    /// Notes what the rest of the walk must know of an operation that is about to be appended.
    fn note_operation(&mut self, op: Op, operands: Run) {
        let position = self.now.program.next_position();
        match op.nature() {
            Nature::Wave => self.now.cursor.last_wave_operation = Some(position),
            Nature::Write => self.now.cursor.last_write = Some(position),
            _ => {}
        }
        let operand = |walker: &Self, index: usize| walker.now.program.operands[operands.range()][index];
        match op {
            Op::TexelLoad | Op::Sample => {
                self.now.cursor.texel_accesses += 1;
                if self.options.needs_constant_offsets {
                    self.want_constants(operand(self, if op == Op::Sample { 3 } else { 4 }));
                }
            }
            Op::TexelStore | Op::Gather | Op::GatherRaw => self.now.cursor.texel_accesses += 1,
            Op::Write => {
                if let (true, Operand::Value { scalars, .. }) = (self.is_precise, operand(self, 1)) {
                    self.want_precise(scalars);
                }
            }
            Op::IgnoreHit | Op::AcceptHit => {
                self.now.cursor.is_open = false;
                self.now.cursor.is_skipping = true;
            }
            _ => {}
        }
    }

    fn want_constants(&mut self, operand: Operand) {
        let computed = self.now.program.scalars_of(operand).iter().filter(|value| !value.is_constant());
        self.now.wanted_constants.extend(computed);
    }
}

/// About how many scalar instructions an operation becomes, if `count` of its results are used.
#[inline]
pub fn cost_of_arithmetic(op: Op, count: u32) -> u32 {
    match op {
        Op::MatrixMultiply => 4 * count,
        Op::Lerp | Op::Pow => 3 * count,
        _ => count,
    }
}
