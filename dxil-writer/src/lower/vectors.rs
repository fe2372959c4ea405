//! Putting composites together and taking them apart, and linear algebra.

use dixel_ir::{Numeric, Operand, Scalar, Type, op::Op};
use dixel_spec::{
    bitcode::{BinaryOp, Predicate},
    ops::DxOp,
};

use super::{Lowerer, Step, numeric};
use crate::low::{Run, Ty, Val};

impl Lowerer<'_> {
    /// Where the scalars of a member or element start within a composite.
    fn offset_of(&self, composite: Type, index: u32) -> u32 {
        let types = &self.ir.types;
        match types.elements(composite) {
            Some((element, length)) => index.min(length - 1) * types.scalars(element),
            None => types.member_start(composite, index).0,
        }
    }

    pub(super) fn extract(&mut self, ty: Type, operands: &[Operand]) -> Run {
        let (whole, len) = (self.run(operands[0]), self.ir.types.scalars(ty));
        if let Some(known) = self.known_index(operands[1]) {
            return whole.part(self.offset_of(self.ir.type_of(operands[0]), known), len);
        }
        let (index, start) = (self.scalar(operands[1]), self.s.pool.len() as u32);
        self.push_each(len, |lowerer, offset| {
            lowerer.with_list(|lowerer, candidates| {
                candidates.extend(lowerer.scalars(whole)[offset as usize..].iter().step_by(len as usize));
                lowerer.pick(index, candidates).unwrap_or_else(|| lowerer.pick_from_copy(index, candidates))
            })
        });
        Run { start, len }
    }

    #[inline]
    pub(super) fn known_index(&self, index: Operand) -> Option<u32> {
        match index {
            Operand::Inst(id) => self.b.as_u32(self.at(self.s.results[id.index()], 0)),
            literal => literal.as_u32(),
        }
    }

    pub(super) fn construct(&mut self, ty: Type, parts: &[Operand]) {
        let start = self.s.pool.len();
        for &part in parts {
            // Looking a literal up pushes it already.
            match (self.run(part), part) {
                (run @ Run { len: 1, .. }, Operand::Inst(_)) => self.push(self.at(run, 0)),
                (run, Operand::Inst(_)) => self.s.pool.extend_from_within(run.range()),
                _ => {}
            }
        }
        self.s.pool.resize(start + self.ir.types.scalars(ty) as usize, self.s.pool[start]);
    }

    pub(super) fn swizzle(&mut self, operands: &[Operand]) -> Run {
        let vector = self.run(operands[0]);
        self.pushed(|lowerer| {
            operands[1..]
                .iter()
                .for_each(|component| lowerer.push(lowerer.at(vector, component.as_u32().unwrap_or(0))));
        })
    }

    pub(super) fn compose(&mut self, step: &Step) {
        let (len, [a, b, c, ..]) = (self.ir.types.scalars(step.ty), step.runs);
        match step.op {
            Op::Zero => {
                self.ir.types.for_each_scalar(step.ty, &mut |scalar| self.s.pool.push(self.b.number(Ty::of(scalar), 0)))
            }
            Op::Insert => {
                let index = self.at(b, 0);
                let known = self.b.as_u32(index).map(|known| self.offset_of(step.ty, known));
                self.push_each(len, |lowerer, offset| match known {
                    Some(start) if (start..start + c.len).contains(&offset) => lowerer.at(c, offset - start),
                    Some(_) => lowerer.at(a, offset),
                    None => {
                        let is_hit = lowerer.b.compare_with(Predicate::Eq, index, offset / c.len);
                        lowerer.b.select(is_hit, lowerer.at(c, offset % c.len), lowerer.at(a, offset))
                    }
                });
            }
            Op::Select => self.push_each(len, |lowerer, index| {
                lowerer.b.select(lowerer.at(a, index.min(a.len - 1)), lowerer.at(b, index), lowerer.at(c, index))
            }),
            _ => {
                let Numeric { rows, columns, .. } = numeric(step.ty);
                let (rows, columns) = (u32::from(rows), u32::from(columns));
                self.push_each(len, |lowerer, index| lowerer.at(a, index % rows * columns + index / rows));
            }
        }
    }

    fn sum_of_products(&mut self, scalar: Scalar, pairs: impl IntoIterator<Item = (Val, Val)>) -> Val {
        let mad = super::plain::by_kind(scalar, DxOp::FMad, DxOp::IMad, DxOp::UMad);
        let sum = pairs.into_iter().fold(None, |sum, (a, b)| match sum {
            None => Some(self.b.mul(a, b)),
            Some(sum) => Some(self.b.call_on(mad, &[a, b, sum])),
        });
        sum.unwrap_or_else(|| self.b.number(Ty::of(scalar), 0))
    }

    fn dot(&mut self, scalar: Scalar, a: Run, b: Run) -> Val {
        let (mut both, length) = ([self.at(a, 0); 8], a.len as usize);
        both[..length].copy_from_slice(self.scalars(a));
        both[length..2 * length].copy_from_slice(self.scalars(b));
        match (scalar, length) {
            (Scalar::F16 | Scalar::F32, 2..) => {
                self.b.call_on([DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][length - 2], &both[..2 * length])
            }
            _ => self.sum_of_products(scalar, (0..length).map(|index| (both[index], both[length + index]))),
        }
    }

    /// The determinant of the rows and columns whose bits are set. Equal minors are shared as they are built.
    fn minor(&mut self, matrix: Run, size: u32, rows: u32, columns: u32) -> Val {
        let column = columns.trailing_zeros();
        let mut total = None;
        for (term, row) in (0..size).filter(|row| rows >> row & 1 != 0).enumerate() {
            let mut product = self.at(matrix, column * size + row);
            if columns.count_ones() > 1 {
                let rest = self.minor(matrix, size, rows & !(1 << row), columns & !(1 << column));
                product = self.b.mul(product, rest);
            }
            let op = if term % 2 == 0 { BinaryOp::Add } else { BinaryOp::Sub };
            total = Some(total.map_or(product, |total| self.b.binary(op, total, product)));
        }
        let ty = self.b[self.at(matrix, 0)].ty;
        total.unwrap_or_else(|| self.b.nearest(ty, 1.0))
    }

    fn invert(&mut self, matrix: Run, size: u32) {
        let all = (1 << size) - 1;
        let determinant = self.minor(matrix, size, all, all);
        let ty = self.b[determinant].ty;
        let one = self.b.nearest(ty, 1.0);
        let scale = self.b.binary(BinaryOp::Div, one, determinant);
        self.push_each(matrix.len, |lowerer, index| {
            let (column, row) = (index / size, index % size);
            let minor = lowerer.minor(matrix, size, all & !(1 << column), all & !(1 << row));
            let scale = if (column + row) % 2 == 0 { scale } else { lowerer.b.neg(scale) };
            lowerer.b.mul(minor, scale)
        });
    }

    fn multiply_matrices(&mut self, step: &Step) {
        let (left, right, [a, b, ..]) = (self.numeric(step.operands[0]), self.numeric(step.operands[1]), step.runs);
        let (height, inner) = (if left.is_matrix() { left.rows.into() } else { 1 }, u32::from(right.rows));
        self.push_each(self.ir.types.scalars(step.ty), |lowerer, index| {
            let (column, row) = (index / height, index % height);
            let pairs = [0, 1, 2, 3]
                .map(|k: u32| k.min(inner - 1))
                .map(|k| (lowerer.at(a, k * height + row), lowerer.at(b, column * inner + k)));
            lowerer.sum_of_products(left.scalar, pairs.into_iter().take(inner as usize))
        });
    }

    fn refract(&mut self, scalar: Scalar, [incident, normal, eta]: [Run; 3]) {
        let (cosine, eta) = (self.dot(scalar, incident, normal), self.at(eta, 0));
        let (b, ty) = (&mut *self.b, Ty::of(scalar));
        let (zero, one) = (b.nearest(ty, 0.0), b.nearest(ty, 1.0));
        let (cosine_squared, eta_squared) = (b.mul(cosine, cosine), b.mul(eta, eta));
        let sine_squared = b.sub(one, cosine_squared);
        let bent = b.mul(eta_squared, sine_squared);
        let k = b.sub(one, bent);
        let (enters, root, along) =
            (b.compare(Predicate::FloatGe, k, zero), b.call_on(DxOp::Sqrt, &[k]), b.mul(eta, cosine));
        let along = b.add(along, root);
        self.push_each(incident.len, |lowerer, index| {
            let (incident, normal, b) = (lowerer.at(incident, index), lowerer.at(normal, index), &mut *lowerer.b);
            let (forward, back) = (b.mul(eta, incident), b.mul(along, normal));
            let direction = b.sub(forward, back);
            b.select(enters, direction, zero)
        });
    }

    /// Lowers an operation in which components affect each other. `false` if `step` is none.
    pub(super) fn algebra(&mut self, step: &Step) -> bool {
        let (Numeric { scalar, rows, .. }, [a, b, c, ..]) = (self.numeric(step.operands[0]), step.runs);
        let all_rows = (1 << rows) - 1;
        match step.op {
            Op::All | Op::Any => {
                let op = if step.op == Op::All { BinaryOp::And } else { BinaryOp::Or };
                self.push_each(1, |it, _| {
                    (1..a.len).fold(it.at(a, 0), |all, index| it.b.binary(op, all, it.at(a, index)))
                });
            }
            Op::Dot => self.push_each(1, |lowerer, _| lowerer.dot(scalar, a, b)),
            Op::Length if a.len == 1 => {
                self.push_each(1, |lowerer, _| lowerer.b.call_on(DxOp::FAbs, &[lowerer.at(a, 0)]))
            }
            Op::Length => self.push_each(1, |lowerer, _| {
                let squared = lowerer.dot(scalar, a, a);
                lowerer.b.call_on(DxOp::Sqrt, &[squared])
            }),
            Op::Normalize => {
                let squared = self.dot(scalar, a, a);
                let scale = self.b.call_on(DxOp::Rsqrt, &[squared]);
                self.push_each(a.len, |lowerer, index| lowerer.b.mul(lowerer.at(a, index), scale));
            }
            Op::Cross => self.push_each(3, |it, index| {
                let (next, last) = ((index + 1) % 3, (index + 2) % 3);
                let (forward, back) =
                    (it.b.mul(it.at(a, next), it.at(b, last)), it.b.mul(it.at(a, last), it.at(b, next)));
                it.b.sub(forward, back)
            }),
            Op::Reflect => {
                let cosine = self.dot(scalar, a, b);
                let twice = self.b.binary_with(BinaryOp::Mul, cosine, 2);
                self.push_each(a.len, |lowerer, index| {
                    let along = lowerer.b.mul(lowerer.at(b, index), twice);
                    lowerer.b.sub(lowerer.at(a, index), along)
                });
            }
            Op::Refract => self.refract(scalar, [a, b, c]),
            Op::MatrixMultiply => self.multiply_matrices(step),
            Op::Determinant => self.push_each(1, |lowerer, _| lowerer.minor(a, rows.into(), all_rows, all_rows)),
            Op::Inverse => self.invert(a, rows.into()),
            _ => return false,
        }
        true
    }
}
