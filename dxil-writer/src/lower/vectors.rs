//! Putting composites together and taking them apart.

use dixel_ir::{Numeric, Operand, Type, op::Op};
use dixel_spec::bitcode::Predicate;

use super::{Lowerer, Step, numeric};
use crate::low::{Run, Ty};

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
}
