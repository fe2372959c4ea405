//! Calls of intrinsics.

use dixel_ir::{Operand, Result, Space, Type, Value, bail, op::Op};
use dixel_spec::triple::ShaderModel;

use super::{
    Converter,
    expressions::NOTHING,
    place::{Home, Place},
    ports::Interpolant,
    types::numeric_type,
};
use crate::{
    builtin::Action,
    token::Span,
    tree::ExprId,
    types::{Numeric, Scalar, Shape, Ty},
};

impl Converter<'_> {
    pub(super) fn intrinsic(&mut self, action: Action, arguments: &[ExprId], ty: Ty, span: Span) -> Result<Value> {
        self.at(span);
        match (action, arguments) {
            (Action::Atomic(op), &[target, ref operands @ ..]) => self.atomic(op, operands, |this| this.place(target)),
            (Action::Interpolate(op), &[input, ref rest @ ..]) => {
                let (place, operands) = (self.place(input)?, self.values(rest)?);
                self.at(span);
                let value = self.interpolate(&place, Interpolant { op, operand: operands.first().copied() })?;
                self.convert(value, place.ty, ty)
            }
            (Action::Barrier, &[subject, semantics]) => self.barrier(subject, semantics).map(|()| NOTHING),
            (
                Action::TraceRay
                | Action::ReportHit
                | Action::CallShader
                | Action::TraceHit
                | Action::MissHit
                | Action::HitFromQuery
                | Action::InvokeHit
                | Action::Reorder,
                _,
            ) => self.ray_intrinsic(action, arguments),
            (Action::DispatchMesh, &[ref counts @ .., payload]) => self.dispatch_mesh(counts, payload),
            (Action::Frexp | Action::Modf | Action::SinCos | Action::SplitDouble, &[input, ref outputs @ ..]) => {
                let (operand, generic) = (self.values(&[input])?[0], self.number(self.program[input].ty)?);
                let ([first, second], given) = self.split(action, operand, generic)?;
                self.give(outputs[0], first, given.into())?;
                outputs.get(1).map_or(Ok(()), |&output| self.give(output, second, given.into())).map(|()| second)
            }
            (Action::ProcessFactors(_) | Action::ProcessIsoline, _) => {
                self.process_factors(action, arguments).map(|()| NOTHING)
            }
            _ => {
                let operands = self.values(arguments)?;
                self.computed(action, &operands, arguments, ty)
            }
        }
    }

    /// An intrinsic that takes nothing but values.
    fn computed(&mut self, action: Action, operands: &[Value], arguments: &[ExprId], ty: Ty) -> Result<Value> {
        let type_of = |this: &Self, position: usize| this.number(this.program[arguments[position]].ty);
        match (action, operands) {
            (Action::Op(Op::Fmod), _) => {
                self.by_rows(operands, self.number(ty)?, |this, rows, _| this.op(Op::Fmod, rows))
            }
            (Action::Op(Op::Sign), &[x]) => {
                let sign = self.b.sign(x)?;
                self.convert(sign, self.program[arguments[0]].ty, ty)
            }
            (Action::Op(op @ (Op::QuadAny | Op::QuadAll)), &[x]) if self.target.shader_model() < ShaderModel::V6_7 => {
                self.quad_vote(if op == Op::QuadAny { Op::Or } else { Op::And }, x)
            }
            (Action::Op(op @ (Op::IsNan | Op::IsInf | Op::IsFinite)), &[x])
                if !self.target.has_model(ShaderModel::V6_9) =>
            {
                let from = type_of(self, 0)?;
                let wide = self.convert_numbers(x, from, from.of(Scalar::Float))?;
                self.op(op, &[wide])
            }
            (Action::Op(op), _) => self.op(op, operands),
            (Action::Accumulate(op), &[a, b, sum]) => self.op(op, &[sum, a, b]),
            (Action::Transposed(op), _) => self.op(op, operands).and_then(|matrix| self.b.transpose(matrix)),
            (Action::NonUniform, &[index]) if index.as_u32().is_some() => Ok(index),
            (Action::NonUniform, &[index]) => self.b.non_uniform(index),
            (Action::IsMapped, &[status]) => self.b.convert(Type::BOOL, status),
            (Action::IsHelperLane, _) => match self.helper_flag {
                Some(flag) => self.b.load(flag),
                None => self.b.is_helper_lane(),
            },
            (Action::Bitcast, _) => {
                self.by_rows(operands, self.number(ty)?, |this, rows, row| this.b.bitcast(numeric_type(row), rows[0]))
            }
            (Action::Unpack, &[packed]) => self.b.unpack_4x8(numeric_type(self.number(ty)?), packed),
            (Action::Clip, &[x]) => {
                let zero = self.constant(0.0, type_of(self, 0)?)?;
                let is_negative = self.b.less(x, zero)?;
                self.b.any(is_negative).and_then(|any| self.discard_if(any)).map(|()| NOTHING)
            }
            (Action::Mul, &[a, b]) => self.product([a, b], [type_of(self, 0)?, type_of(self, 1)?], self.number(ty)?),
            _ => self.formula(action, operands, arguments, self.number(ty)?),
        }
    }

    fn product(&mut self, [a, b]: [Value; 2], [left, right]: [Numeric; 2], result: Numeric) -> Result<Value> {
        match (left.shape, right.shape, result.shape) {
            (Shape::Vector(_), Shape::Vector(_), Shape::Scalar) => self.b.dot(a, b),
            _ => self.b.matrix_multiply(b, a),
        }
    }

    /// Before model 6.7, from the values of the other three lanes.
    fn quad_vote(&mut self, combine: Op, x: Value) -> Result<Value> {
        let own = self.b.convert(Type::U32, x)?;
        let votes =
            [Op::QuadAcrossX, Op::QuadAcrossY, Op::QuadAcrossDiagonal].into_iter().try_fold(own, |votes, across| {
                let other = self.op(across, &[own])?;
                self.op(combine, &[votes, other])
            })?;
        self.b.convert(Type::BOOL, votes)
    }

    /// The operands are the values, and then the argument for the old value if there is one. As in DXC, the values are
    /// evaluated before the target.
    pub(super) fn atomic(
        &mut self,
        op: Op,
        operands: &[ExprId],
        target: impl FnOnce(&mut Self) -> Result<Place>,
    ) -> Result<Value> {
        let (inputs, output) = operands.split_at(1 + usize::from(op == Op::AtomicCompareExchange));
        let span = self.span;
        let values = self.values(inputs)?;
        let target = target(self)?;
        self.at(span);
        let scalar = self.number(target.ty)?.shaped(Shape::Scalar);
        let target = self.component(target, 0)?;
        let pointer = match target.home {
            Home::Pointer(pointer, Space::Shared | Space::Record) => pointer,
            Home::Buffer(address) => address.pointer,
            _ if let Home::Texel(texel) = &target.whole().home => {
                self.b.atomic_pointer(numeric_type(scalar), texel.resource, texel.coordinates, None)?
            }
            _ => bail!("an atomic operation needs a groupshared variable, or a part of a writable resource or record"),
        };
        let old = self.op(op, &[&[pointer], &*values].concat())?;
        output.iter().try_for_each(|&output| self.give(output, old, scalar.into())).map(|()| NOTHING)
    }

    fn barrier(&mut self, subject: ExprId, semantics: ExprId) -> Result<()> {
        let Some(semantics) = self.values(&[semantics])?[0].as_u32() else {
            bail!("a barrier's flags must be constants")
        };
        if self.types.family(self.program[subject].ty).is_some() {
            let resource = self.handle(subject)?;
            return self.b.resource_barrier(resource, semantics);
        }
        if self.types.node_kind(self.program[subject].ty).is_some() {
            let records = self.values(&[subject])?[0];
            return self.b.record_barrier(records, semantics);
        }
        match self.values(&[subject])?[0].as_u32() {
            Some(memory) => self.b.memory_barrier(memory, semantics),
            None => bail!("a barrier's flags must be constants"),
        }
    }

    fn dispatch_mesh(&mut self, counts: &[ExprId], payload: ExprId) -> Result<Value> {
        let counts = self.values(counts)?;
        let groups = self.b.construct(numeric_type(Numeric::new(Scalar::Uint, Shape::Vector(3))), &counts)?;
        let is_variable =
            matches!(self.program[payload].kind, crate::tree::ExprKind::Global(_) | crate::tree::ExprKind::Local(_));
        match is_variable.then(|| self.place(payload)).transpose()?.map(|place| place.home) {
            Some(Home::Pointer(shared, Space::Shared) | Home::Payload(shared, Space::Shared))
                if matches!(shared.operand(), Operand::Global(_)) =>
            {
                self.op(Op::DispatchMesh, &[groups, shared])
            }
            _ => self.with_payload(payload, false, |this, payload| this.op(Op::DispatchMesh, &[groups, payload])),
        }
    }
}
