//! Linear algebra.

use dixel_ir::{Numeric, Scalar, op::Op};
use dixel_spec::{
    bitcode::{BinaryOp, Predicate},
    ops::DxOp,
};

use super::{Arguments, Lowerer, Step};
use crate::low::{Run, Ty, Val};

fn multiply_add(scalar: Scalar) -> DxOp {
    super::plain::by_kind(scalar, DxOp::FMad, DxOp::IMad, DxOp::UMad)
}

impl Lowerer<'_> {
    fn sum_of_products(&mut self, scalar: Scalar, pairs: impl IntoIterator<Item = (Val, Val)>) -> Val {
        let mad = multiply_add(scalar);
        let sum = pairs.into_iter().fold(None, |sum, (a, b)| match sum {
            None => Some(self.b.mul(a, b)),
            Some(sum) => Some(self.b.call_on(mad, &[a, b, sum])),
        });
        sum.unwrap_or_else(|| self.b.number(Ty::of(scalar), 0))
    }

    fn dot(&mut self, scalar: Scalar, a: Run, b: Run) -> Val {
        if let (Scalar::F16 | Scalar::F32, 2..=4) = (scalar, a.len) {
            let both: Arguments = self.scalars(a).iter().chain(self.scalars(b)).copied().collect();
            return self.b.call_on([DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][a.len as usize - 2], &both);
        }
        self.with_list(|lowerer, both| {
            both.extend(lowerer.scalars(a).iter().chain(lowerer.scalars(b)));
            let (a, b) = both.split_at(a.len as usize);
            lowerer.sum_of_products(scalar, a.iter().copied().zip(b.iter().copied()))
        })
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
        let (left, right, [a, b, ..]) = (step.numeric(0), step.numeric(1), step.runs);
        let (height, inner) = (if left.is_matrix() { left.rows.into() } else { 1 }, u32::from(right.rows));
        let (mad, ty) = (multiply_add(left.scalar), self.b[self.at(a, 0)].ty);
        for column in 0..b.len / inner {
            for row in 0..height {
                let factors = |lowerer: &Self, k| (lowerer.at(a, k * height + row), lowerer.at(b, column * inner + k));
                let (x, y) = factors(self, 0);
                let mut sum = self.b.mul(x, y);
                for k in 1..inner {
                    let (x, y) = factors(self, k);
                    sum = self.b.call_shared_if(true, mad, ty, &[x, y, sum]);
                }
                self.push(sum);
            }
        }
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

    /// Lowers an operation in which components affect each other.
    pub(super) fn algebra(&mut self, step: &Step) {
        let (Numeric { scalar, rows, .. }, [a, b, c, ..]) = (step.numeric(0), step.runs);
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
            Op::Determinant => {
                let all_rows = (1 << rows) - 1;
                self.push_each(1, |lowerer, _| lowerer.minor(a, rows.into(), all_rows, all_rows))
            }
            Op::Inverse => self.invert(a, rows.into()),
            op => unreachable!("`{}` has no lowering", op.name()),
        }
    }
}
