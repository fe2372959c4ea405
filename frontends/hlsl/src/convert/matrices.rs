//! The parts of matrices that do not lie row by row, or that DXC looks for in the wrong place.

use std::rc::Rc;

use dixel_ir::{Result, Value};

use super::{
    Converter,
    place::{Home, Place, Step},
    types::numeric_type,
};
use crate::{
    builtin::Method,
    modifiers::Modifiers,
    symbol::sym,
    token::Orientation,
    tree::{ExprId, ExprKind, Storage},
    types::{Numeric, Shape, Ty},
};

/// A row whose components are scattered over a matrix. Each is a place of its own, since other threads may be writing
/// those between them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Row {
    matrix: Place,
    index: Value,
    /// Where the components lie: by this order in a matrix that has the other. `None` if the row is a column.
    misread_as: Option<Orientation>,
}

impl Row {
    /// The row that is a column of `transposed`.
    pub fn column_of(transposed: Place, index: Value) -> Home {
        Home::Row(Rc::new(Self { matrix: transposed, index, misread_as: None }))
    }

    pub fn list_values<'a>(&'a mut self, values: &mut Vec<&'a mut Value>) {
        self.matrix.list_values(values);
        values.push(&mut self.index);
    }
}

impl Converter<'_> {
    pub(super) fn component_of_row(&mut self, row: &Row, column: Value) -> Result<Place> {
        let matrix = self.number(row.matrix.ty)?;
        let (vector, rows) = matrix.elements().unwrap_or((matrix, 1));
        let columns = vector.count();
        let [major, minor] = match row.misread_as {
            Some(Orientation::ColumnMajor) if rows != columns => {
                let position = self.stepped(Some(row.index), column, rows)?;
                self.divided(position, columns)?
            }
            Some(Orientation::RowMajor) if rows != columns => {
                let column = self.unsigned(column)?;
                let position = self.stepped(Some(column), row.index, columns)?;
                let [quotient, remainder] = self.divided(position, rows)?;
                [remainder, quotient]
            }
            _ => [column, row.index],
        };
        let vector = self.part(row.matrix.clone(), Step::Index(major), vector.into())?;
        self.part(vector, Step::Index(minor), Ty::scalar(matrix.scalar))
    }

    /// The quotient and the remainder.
    fn divided(&mut self, value: Value, divisor: u32) -> Result<[Value; 2]> {
        Ok(match value.as_u32() {
            Some(known) => [(known / divisor).into(), (known % divisor).into()],
            None => [self.b.div(value, divisor)?, self.b.rem(value, divisor)?],
        })
    }

    pub(super) fn load_row(&mut self, row: &Row, ty: Numeric) -> Result<Value> {
        let scalars = (0..ty.count())
            .map(|column| self.component_of_row(row, column.into()).and_then(|component| self.load(&component)));
        let scalars = scalars.collect::<Result<Vec<_>>>()?;
        self.b.construct(numeric_type(ty), &scalars)
    }

    pub(super) fn store_row(&mut self, row: &Row, ty: Numeric, value: Value) -> Result<()> {
        (0..ty.count()).try_for_each(|column| {
            let component = self.component_of_row(row, column.into())?;
            self.scalar_of(value, ty.shape, column).and_then(|scalar| self.store(&component, scalar))
        })
    }

    /// The row or swizzle that DXC finds in the matrix `source`, whose place is `whole`.
    pub(super) fn part_of_matrix(&mut self, source: ExprId, mut whole: Place, step: Step, ty: Ty) -> Result<Place> {
        let (program, matrix) = (self.program, self.number(whole.ty)?);
        let root = program.root(source);
        match (program[root].kind, whole.home.clone(), step) {
            // These faults are those of DXC's way to DXIL.
            _ if self.is_for_vulkan() => {}
            (ExprKind::Index(..), Home::Buffer(address), _) if matrix.scalar.bytes() == 2 && matrix.count() > 1 => {
                self.warn_of_fault("this steps through a 16-bit matrix by 4 bytes; copy the whole matrix instead");
                whole.home = Home::Buffer(self.respaced(address, matrix, 4)?);
            }
            (ExprKind::Method(Method::Load, list), Home::Value(value), _)
                if root != source && matrix.count() > 1 && self.is_raw_buffer(program[list][0]) =>
            {
                self.warn_of_fault("this gives the matrix's first component; load the matrix by itself instead");
                let first = self.scalar_of(value, matrix.shape, 0)?;
                whole.home = Home::Value(self.splat(first, matrix)?);
            }
            (.., Step::Index(index)) if self.loses_orientation(source) => {
                self.warn_of_fault("this index ignores the matrix's orientation; use `_m00` and its like instead");
                let misread_as = Some(self.layouts.default_orientation());
                let row = Row { matrix: whole, index: self.unsigned(index)?, misread_as };
                return Ok(Place::new(ty, Home::Row(Rc::new(row))));
            }
            _ => {}
        }
        self.part(whole, step, ty)
    }

    fn is_raw_buffer(&self, resource: ExprId) -> bool {
        let family = self.types.family(self.program[resource].ty);
        family.is_some_and(|family| family.kind == dixel_spec::resource::ResourceKind::RawBuffer)
    }

    /// Whether `[]` takes a matrix to have the default orientation, which it has not. DXC drops the orientation with
    /// the qualifiers that its type has inside an `out` parameter, or in groupshared memory outside arrays.
    fn loses_orientation(&self, matrix: ExprId) -> bool {
        let program = self.program;
        let is_unusual = program[matrix].ty.numeric().is_some_and(|it| {
            matches!(it.shape, Shape::Matrix(2.., 2..))
                && it.orientation.is_some_and(|own| own != self.layouts.default_orientation())
        });
        let mut path = std::iter::successors(Some(matrix), |&part| program.container(part));
        is_unusual
            && match program[program.root(matrix)].kind {
                ExprKind::Local(id) => {
                    let local = &program.locals[id];
                    local.modifiers.contains(Modifiers::OUT) && local.name != sym::THIS && local.ty.is_aggregate()
                }
                ExprKind::Global(id) => {
                    program.globals[id].storage == Storage::Shared
                        && !path.any(|part| matches!(program[part].kind, ExprKind::Index(..)))
                }
                _ => false,
            }
    }

    /// The type by which `Store` lays out a value. An operator hands on the orientation of its first matrix.
    pub(super) fn stored_type(&self, value: ExprId) -> Ty {
        let program = self.program;
        let is_splat = |operand: ExprId| matches!(program[operand].kind, ExprKind::Convert(source) if self.types.census(program[source].ty).leaves == 1);
        let Ty::Numeric(matrix @ Numeric { shape: Shape::Matrix(..), .. }) = program[value].ty else {
            return program[value].ty;
        };
        let operands = std::iter::successors(Some(value), |&result| match program[result].kind {
            ExprKind::Binary(op, left, right) if !op.gives_bool() => Some(if is_splat(left) { right } else { left }),
            ExprKind::Unary(_, operand) | ExprKind::Comma(_, operand) => Some(operand),
            ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => Some(target),
            _ => None,
        });
        let source = program[operands.last().unwrap_or(value)];
        let orientation = match source.kind {
            ExprKind::Conditional(..) | ExprKind::Select(..) | ExprKind::Intrinsic(..) => None,
            // Only the members of a buffer's element keep theirs.
            ExprKind::Index(resource, _) if self.types.family(program[resource].ty).is_some() => None,
            ExprKind::Method(..) => None,
            _ => source.ty.numeric().and_then(|it| it.orientation),
        };
        Numeric { orientation, ..matrix }.into()
    }
}
