//! The operations that hand work and payloads to other shaders.

use dixel_ir::{Pipeline, Result, Type, ensure, op::Op};
use dixel_spec::{
    ops::DxOp,
    pipeline::{MeshTopology, TessellatorDomain},
};

use super::{Arguments, Lowerer, Step};
use crate::{low::Ty, signature::Which};

impl Lowerer<'_> {
    pub(super) fn stage_operation(&mut self, step: &Step) -> Result<()> {
        let (mut arguments, pipeline) = (self.flattened(step), self.unit.pipeline());
        match step.op {
            Op::EmitVertex | Op::EndStrip => {
                let stream = self.b.as_u32(self.at(step.runs[0], 0)).unwrap_or(0);
                let outputs = &self.unit.signatures[Which::Outputs];
                // A shader without any output has the first stream.
                let exists =
                    outputs.iter().any(|it| u32::from(it.stream) == stream) || (stream == 0 && outputs.is_empty());
                ensure!(exists, Signature, "no output is in stream {stream}");
                let stream = self.b.i8(stream);
                self.b.call(
                    if step.op == Op::EmitVertex { DxOp::EmitStream } else { DxOp::CutStream },
                    Ty::VOID,
                    &[stream],
                );
            }
            Op::DomainLocation => {
                let is_triangle =
                    matches!(pipeline, Some(Pipeline::Domain { domain: TessellatorDomain::Triangle, .. }));
                self.components(step, DxOp::DomainLocation, 2 + u32::from(is_triangle));
                self.push_each((!is_triangle).into(), |lowerer, _| lowerer.b.number(Ty::F32, 0));
            }
            Op::WriteIndices => {
                self.check_mesh_is_sized()?;
                if let Some(Pipeline::Mesh { topology, .. }) = pipeline {
                    let corners = if topology == MeshTopology::Line { 2 } else { 3 };
                    ensure!(step.runs[1].len == corners, Signature, "a {topology} has {corners} indices");
                }
                arguments.extend((arguments.len() < 4).then(|| self.b.i32(0)));
                self.b.call(DxOp::EmitIndices, Ty::VOID, &arguments);
            }
            Op::DispatchMesh => {
                self.note_mesh_call(step.op)?;
                self.call_with_payload(DxOp::DispatchMesh, step, arguments);
                self.check_payload_space()?;
            }
            Op::TraceRay => self.call_with_payload(DxOp::TraceRay, step, arguments),
            Op::TraceHit => self.call_with_payload(DxOp::HitObjectTraceRay, step, arguments),
            Op::InvokeHit => self.call_with_payload(DxOp::HitObjectInvoke, step, arguments),
            Op::HitAttributes => self.call_with_payload(DxOp::HitObjectAttributes, step, arguments),
            Op::HitFromQuery if arguments.len() == 1 => {
                self.push_each(1, |lowerer, _| lowerer.b.call(DxOp::HitObjectFromRayQuery, Ty::VOID, &arguments))
            }
            Op::HitFromQuery => self.call_with_payload(DxOp::HitObjectFromRayQueryWithAttrs, step, arguments),
            Op::ReportHit => self.call_with_payload(DxOp::ReportHit, step, arguments),
            _ => self.call_with_payload(DxOp::CallShader, step, arguments),
        }
        Ok(())
    }

    /// The operation that has just been called is named after its payload's struct, but not after its address space.
    fn check_payload_space(&self) -> Result<()> {
        let symbol = self.b.symbol(self.b.operands(self.b.body[self.b.body.len() - 1])[0]);
        let namesakes = self.b.functions.iter().filter(|function| self.b.symbols[function.name] == *symbol);
        ensure!(
            namesakes.count() == 1,
            Unsupported,
            "one library cannot dispatch a struct from both groupshared and local memory"
        );
        Ok(())
    }

    /// Calls an operation whose last operand points to a struct.
    fn call_with_payload(&mut self, op: DxOp, step: &Step, mut arguments: Arguments) {
        let payload = self.address(step.place(step.operands.len() - 1));
        arguments.push(payload);
        let overload = self.b[payload].ty;
        let result = self.b.call(op, overload, &arguments);
        if step.ty != Type::VOID {
            self.push(result);
        }
    }
}
