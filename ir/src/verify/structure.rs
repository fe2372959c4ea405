//! The typing of control flow, variables, composites and stage operations.

use dixel_spec::semantic::Direction;

use super::Check;
use crate::{Numeric, Operand, Result, Scalar, Space, Type, Value, VaryingData, bail, ensure, op::Op};

impl Check<'_> {
    #[inline(always)]
    pub(super) fn structure(&self) -> Result<Type> {
        let types = &self.contents.types;
        match self.op {
            Op::Parameter => bail!("parameters come with their function"),
            Op::Else | Op::Continuing | Op::Default | Op::End | Op::Break | Op::Continue => {}
            Op::Loop => {
                ensure!([Value::ABSENT, true.into()].contains(&self.operands[0]), "`bounded` is `true` or left out")
            }
            Op::If => self.exact(0, Type::BOOL)?,
            Op::Switch => self.index(0)?,
            Op::Case => {
                let is_constant = |value: &Value| value.as_u32().is_some();
                ensure!(
                    !self.operands.is_empty() && self.operands.iter().all(is_constant),
                    "it takes constant integers"
                );
            }
            Op::Return => match self.contents.functions.last().map_or(Type::VOID, |function| function.result) {
                Type::VOID => self.absent(0)?,
                result => self.exact(0, result)?,
            },
            Op::Call => return self.call(),
            Op::Variable => return self.given_pointer(Space::Local).map(|_| self.given),
            Op::Load => match self.pointer(0)? {
                (_, Space::Resource) => bail!("an atomic pointer is for atomic operations only"),
                (pointee, _) => return Ok(pointee),
            },
            Op::Store => match self.pointer(0)? {
                (pointee, Space::Local | Space::Shared | Space::Buffer | Space::Record) => self.exact(1, pointee)?,
                _ => return self.mismatch(0, "a local or shared pointer, or one into a writable buffer"),
            },
            Op::Copy => match (self.pointer(0)?, self.pointer(1)?) {
                ((_, Space::Payload | Space::Resource | Space::ReadOnlyBuffer), _) => {
                    return self.mismatch(0, "a local or shared pointer, or one into a writable buffer");
                }
                (_, (_, Space::Resource)) => bail!("an atomic pointer is for atomic operations only"),
                ((to, _), (from, _)) => {
                    ensure!(to == from, "it cannot copy {} to {}", self.display(from), self.display(to))
                }
            },
            Op::Zero => return types.check_data(self.given).map(|()| self.given),
            Op::Construct => return self.construct().map(|()| self.given),
            Op::Extract => return self.element(self.ty(0), 1),
            Op::Insert => return self.exact(2, self.element(self.ty(0), 1)?).map(|()| self.ty(0)),
            Op::Swizzle => {
                let (vector, length) = (self.numeric(0)?, self.operands.len() - 1);
                ensure!(!vector.is_matrix() && (1..=4).contains(&length), "it takes a vector and 1 to 4 components");
                (1..=length).try_for_each(|index| self.below(index, vector.rows.into()).map(drop))?;
                return Ok(vector.scalar.ty().vector(length as u32));
            }
            Op::Select => {
                types.check_data(self.ty(1))?;
                self.exact(2, self.ty(1))?;
                if self.ty(0) != Type::BOOL {
                    self.exact(0, self.ty(1).numeric().map_or(Type::BOOL, |numeric| numeric.of(Scalar::Bool)))?;
                }
                return Ok(self.ty(1));
            }
            Op::Convert | Op::Bitcast | Op::Unpack4x8 => return self.conversion().map(|()| self.given),
            Op::MatrixMultiply => return self.matrix_multiply(),
            Op::Transpose => match self.numeric(0)? {
                Numeric { scalar, rows, columns: columns @ 1.. } => {
                    return Ok(scalar.ty().matrix(rows.into(), columns.into()));
                }
                _ => return self.mismatch(0, "a matrix"),
            },
            Op::Read | Op::Write | Op::ReadAtCentroid | Op::ReadAtSample | Op::ReadAtOffset => return self.varying(),
            Op::WriteIndices => {
                self.index(0)?;
                if self.ty(1) != Type::U32.vector(2) {
                    self.exact(1, Type::U32.vector(3))?;
                }
            }
            Op::MeshPayload => {
                ensure!(types.members(self.given_pointer(Space::Payload)?).is_some(), "a payload is a struct");
                return Ok(self.given);
            }
            Op::DispatchMesh => {
                self.exact(0, Type::U32.vector(3))?;
                let is_global = matches!(self.operand(1), Operand::Global(_));
                let space = if is_global { self.pointer(1)?.1 } else { Space::Local };
                self.struct_pointer(1, space)?;
            }
            Op::TraceRay | Op::TraceHit => {
                self.scene(0)?;
                (1..6).try_for_each(|index| self.index(index))?;
                (6..10)
                    .zip([3, 1, 3, 1])
                    .try_for_each(|(index, length)| self.exact(index, Type::F32.vector(length)))?;
                self.struct_pointer(10, Space::Local)?;
                if self.op == Op::TraceHit {
                    return Ok(Type::HIT_OBJECT);
                }
            }
            Op::HitFromQuery => {
                self.exact(0, Type::RAY_QUERY)?;
                self.index_if(1, self.has(2))?;
                self.optional(2, |index| self.struct_pointer(index, Space::Local))?;
                return Ok(Type::HIT_OBJECT);
            }
            Op::InvokeHit | Op::HitAttributes => {
                self.exact(0, Type::HIT_OBJECT)?;
                self.struct_pointer(1, Space::Local)?;
            }
            Op::OutputAt
            | Op::OutputIsValid
            | Op::AllocateRecords
            | Op::AllocateGroupRecords
            | Op::CountOutputs
            | Op::CountGroupOutputs
            | Op::Record
            | Op::RecordCount
            | Op::CompleteRecords
            | Op::FinishSharing
            | Op::RecordBarrier => return self.node_operation(),
            Op::ReportHit => {
                self.exact(0, Type::F32)?;
                self.index(1)?;
                return self.struct_pointer(2, Space::Local).map(|()| Type::BOOL);
            }
            Op::CallShader => self.index(0).and_then(|()| self.struct_pointer(1, Space::Local))?,
            _ => return self.resource_operation(),
        }
        Ok(Type::VOID)
    }

    pub(super) fn given_pointer(&self, space: Space) -> Result<Type> {
        match self.contents.types.pointee(self.given) {
            Some((pointee, given)) if given == space => Ok(pointee),
            _ => bail!("it gives a pointer(…, {}), not {}", Space::NAMES[space as usize].1, self.display(self.given)),
        }
    }

    fn struct_pointer(&self, index: usize, space: Space) -> Result<()> {
        match self.pointer(index)? {
            (pointee, given) if given == space && self.contents.types.members(pointee).is_some() => {
                self.contents.types.check_numbers(pointee)
            }
            _ => self.mismatch(index, "a pointer to a local struct"),
        }
    }

    /// The type that the operand at `index` picks from a composite.
    pub(super) fn element(&self, composite: Type, index: usize) -> Result<Type> {
        let types = &self.contents.types;
        if let Some((element, length)) = types.elements(composite) {
            return self.bounded_index(index, length).map(|()| element);
        }
        let Some(members) = types.members(composite) else { bail!("{} has no elements", self.display(composite)) };
        Ok(members[self.below(index, members.len() as u32)? as usize])
    }

    #[inline]
    pub(super) fn bounded_index(&self, index: usize, length: u32) -> Result<()> {
        if self.operands[index].as_u32().is_some() { self.below(index, length).map(drop) } else { self.index(index) }
    }

    fn call(&self) -> Result<Type> {
        let Operand::Function(id) = self.operand(0) else { return self.mismatch(0, "a function") };
        let callee = self.contents.function(id);
        ensure!(
            id.index() + 1 < self.contents.functions.len(),
            "`{}` calls itself, and DXIL has no recursion",
            callee.name
        );
        let (wanted, given) = (callee.parameters.len(), self.operands.len() - 1);
        ensure!(wanted == given, "`{}` takes {wanted} arguments, not {given}", callee.name);
        callee.parameters.iter().enumerate().try_for_each(|(index, &ty)| self.exact(index + 1, ty))?;
        Ok(callee.result)
    }

    fn construct(&self) -> Result<()> {
        let (types, count) = (&self.contents.types, self.operands.len());
        types.check_data(self.given)?;
        let name = || self.display(self.given);
        if let Some(whole) = self.given.numeric() {
            let mut scalars = 0;
            for index in 0..count {
                let part = self.numeric(index)?;
                if part.scalar != whole.scalar {
                    return Err(self.wrong_type(index, part.of(whole.scalar)));
                }
                scalars += part.scalars();
            }
            ensure!(
                scalars == whole.scalars() || scalars == 1,
                "{} has {} scalars, not {scalars}",
                name(),
                whole.scalars()
            );
        } else if let Some((element, length)) = types.elements(self.given) {
            ensure!(count == length as usize, "{} has {length} elements, not {count}", name());
            (0..count).try_for_each(|index| self.exact(index, element))?;
        } else if let Some(members) = types.members(self.given) {
            ensure!(count == members.len(), "{} has {} members, not {count}", name(), members.len());
            members.iter().enumerate().try_for_each(|(index, &member)| self.exact(index, member))?;
        }
        Ok(())
    }

    fn conversion(&self) -> Result<()> {
        if let [Some(from), Some(to)] = [self.ty(0), self.given].map(|ty| self.contents.types.resource(ty)) {
            let fits = self.op == Op::Convert && from.converts_to(to);
            ensure!(fits, "it cannot make {to} of {from}");
            return Ok(());
        }
        let from = self.numeric(0)?;
        let has_bits = |ty: Numeric| ty.scalar != Scalar::Bool && !ty.is_matrix();
        let bits = |ty: Numeric| ty.scalars() * ty.scalar.bits();
        let fits = self.given.numeric().is_some_and(|to| match self.op {
            Op::Convert => from.of(to.scalar) == to.ty(),
            Op::Bitcast => has_bits(from) && has_bits(to) && bits(from) == bits(to),
            _ => from.ty() == Type::U32 && has_bits(to) && to.rows == 4 && to.scalar.is_integer() && bits(to) <= 128,
        });
        ensure!(fits, "it cannot make {} of {from}", self.display(self.given));
        Ok(())
    }

    fn matrix_multiply(&self) -> Result<Type> {
        let (left, right) = (self.numeric(0)?, self.numeric(1)?);
        let inner = if left.is_matrix() { left.columns.into() } else { left.rows };
        let fits = left.scalar == right.scalar && left.scalar != Scalar::Bool && inner == right.rows;
        ensure!(fits && (left.is_matrix() || right.is_matrix()), "it cannot multiply {left} by {right}");
        Ok(if left.is_matrix() {
            Numeric { rows: left.rows, ..right }
        } else {
            Numeric { rows: right.columns.into(), ..left }
        }
        .ty())
    }

    fn varying(&self) -> Result<Type> {
        let Operand::Varying(id) = self.operand(0) else { return self.mismatch(0, "a stage input or output") };
        let VaryingData { direction, row, rows, .. } = self.contents.varyings[id.index()];
        let row_index = self.op.info().required();
        match rows {
            Some(rows) => self.bounded_index(row_index, rows.into())?,
            None => self.absent(row_index)?,
        }
        match self.op {
            Op::Read => self.optional(2, |index| self.index(index))?,
            Op::Write => {
                ensure!(direction != Direction::Input, "an input cannot be written");
                self.exact(1, row.ty())?;
                return self.optional(3, |index| self.index(index)).map(|()| Type::VOID);
            }
            _ => {
                ensure!(direction == Direction::Input && row.scalar.is_float(), "only a float input is interpolated");
                if self.op != Op::ReadAtCentroid {
                    self.integers(1, if self.op == Op::ReadAtOffset { 2 } else { 1 })?;
                }
            }
        }
        Ok(row.ty())
    }
}
