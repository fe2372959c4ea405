//! Atomics, on resources, shared memory and records.

use dixel_ir::{Result, ensure, op::Op};
use dixel_legalise::Place;
use dixel_spec::{
    bitcode::{AtomicOp, CastOp},
    ops::DxOp,
    triple::ShaderModel,
};

use super::{Arguments, Lowerer, Step, convert::reinterpret, numeric};
use crate::low::{self, Ty};

impl Lowerer<'_> {
    pub(super) fn atomic(&mut self, step: &Step) -> Result<()> {
        let (scalar, model) = (numeric(step.ty).scalar, self.target.shader_model());
        let name = step.op.name();
        ensure!(
            scalar.bits() < 64 || model >= ShaderModel::V6_6,
            Target,
            "a 64-bit `{name}` needs shader model 6.6, not {model}"
        );
        let (ty, signed) = (Ty::integer(scalar.bits()), scalar.is_signed());
        // LLVM's operator for groupshared memory, and DXIL's for resources.
        let operator = match step.op {
            Op::AtomicAdd => Some((AtomicOp::Add, 0)),
            Op::AtomicAnd => Some((AtomicOp::And, 1)),
            Op::AtomicOr => Some((AtomicOp::Or, 2)),
            Op::AtomicXor => Some((AtomicOp::Xor, 3)),
            Op::AtomicMin => Some(if signed { (AtomicOp::SMin, 4) } else { (AtomicOp::UMin, 6) }),
            Op::AtomicMax => Some(if signed { (AtomicOp::SMax, 5) } else { (AtomicOp::UMax, 7) }),
            Op::AtomicExchange => Some((AtomicOp::Exchange, 8)),
            _ => None,
        };
        let values = self.flattened(step);
        let values = reinterpret(self.b, &values, ty);
        let before = match self.program[step.place(0)] {
            Place::Resource { resource, coordinates: given } => {
                let handle = self.handle(resource);
                let mut coordinates = [self.b.undef(Ty::I32); 3];
                for (coordinate, &given) in coordinates.iter_mut().zip(self.program.scalars(given)) {
                    *coordinate = self.value(given);
                }
                let code = operator.map(|(_, code)| self.b.i32(code));
                let arguments: Arguments = [handle].into_iter().chain(code).chain(coordinates).chain(values).collect();
                self.b.call(
                    if code.is_some() { DxOp::AtomicBinOp } else { DxOp::AtomicCompareExchange },
                    ty,
                    &arguments,
                )
            }
            _ => {
                let address = self.address(step.place(0));
                let (_, space) = self.b.types.pointee(self.b[address].ty);
                let as_integer = self.b.types.pointer(ty, space);
                let operands: Arguments =
                    [self.b.cast(CastOp::Bitcast, address, as_integer)].into_iter().chain(values).collect();
                self.s.forwarding.forget_shared();
                if let Some((op, _)) = operator {
                    self.b.effect(low::Op::Atomic(op), ty, &operands)
                } else {
                    let pair = self.b.types.structure(&[], &[ty, Ty::I1]);
                    let outcome = self.b.effect(low::Op::CompareExchange, pair, &operands);
                    self.b.extract(outcome, 0)
                }
            }
        };
        self.push_each(1, |lowerer, _| lowerer.b.cast(CastOp::Bitcast, before, Ty::of(scalar)));
        Ok(())
    }
}
