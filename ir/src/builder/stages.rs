use dixel_spec::payload::PayloadAccess;

use super::{Builder, optional};
use crate::{Operand, Result, Space, Type, Value, Varying, ensure, op::Op};

fn operand(varying: Varying) -> Value {
    Value::unowned(Operand::Varying(varying))
}

/// Stage inputs and outputs, payloads, and shaders that start shaders.
impl Builder {
    /// Reads an input or patch constant that is no array.
    pub fn read(&mut self, varying: Varying) -> Result<Value> {
        self.read_at(varying, None, None)
    }

    /// Reads a varying. An array needs `row`.
    ///
    /// `vertex` is the vertex or control point in a geometry, hull or domain shader, where a patch-constant function
    /// may also read outputs. In a pixel shader it is a constant vertex of the triangle, for a flat input.
    pub fn read_at(&mut self, varying: Varying, row: Option<Value>, vertex: Option<Value>) -> Result<Value> {
        self.push(Op::Read, Type::VOID, &[operand(varying), optional(row), optional(vertex)])
    }

    /// Writes an output or patch constant that is no array.
    pub fn write(&mut self, varying: Varying, value: impl Into<Value>) -> Result<()> {
        self.write_at(varying, value, None, None)
    }

    /// Writes a varying. An array needs `row`, and a mesh shader needs the `vertex` or primitive.
    pub fn write_at(
        &mut self,
        varying: Varying,
        value: impl Into<Value>,
        row: Option<Value>,
        vertex: Option<Value>,
    ) -> Result<()> {
        self.effect(Op::Write, &[operand(varying), value.into(), optional(row), optional(vertex)])
    }

    /// Interpolates an input at the centre of the covered samples.
    pub fn read_at_centroid(&mut self, varying: Varying, row: Option<Value>) -> Result<Value> {
        self.push(Op::ReadAtCentroid, Type::VOID, &[operand(varying), optional(row)])
    }

    /// Interpolates an input at a sample.
    pub fn read_at_sample(&mut self, varying: Varying, sample: impl Into<Value>, row: Option<Value>) -> Result<Value> {
        self.push(Op::ReadAtSample, Type::VOID, &[operand(varying), sample.into(), optional(row)])
    }

    /// Interpolates an input at two integers' sixteenths of a pixel from its centre.
    pub fn read_at_offset(&mut self, varying: Varying, offset: Value, row: Option<Value>) -> Result<Value> {
        self.push(Op::ReadAtOffset, Type::VOID, &[operand(varying), offset, optional(row)])
    }

    /// Gives a mesh's line or triangle its two or three `u32` vertices.
    pub fn write_indices(&mut self, primitive: impl Into<Value>, indices: Value) -> Result<()> {
        self.effect(Op::WriteIndices, &[primitive.into(), indices])
    }

    /// A pointer to the struct that a mesh shader was dispatched with.
    pub fn mesh_payload(&mut self, ty: Type) -> Result<Value> {
        let pointer = self.pointer_type(ty, Space::Payload)?;
        self.push(Op::MeshPayload, pointer, &[])
    }

    /// Starts three `u32` of mesh groups. `payload` points to a struct: a local one, or a whole groupshared variable.
    pub fn dispatch_mesh(&mut self, groups: Value, payload: Value) -> Result<()> {
        self.effect(Op::DispatchMesh, &[groups, payload])
    }

    /// Says which stages read and write each member of a ray payload. A library has that from model 6.6 on.
    #[doc(hidden)]
    pub fn qualify_payload(&mut self, ty: Type, access: Vec<PayloadAccess>) -> Result<()> {
        let fits = self.contents.types.members(ty).is_some_and(|members| members.len() == access.len());
        ensure!(fits, "a payload is a struct, and has qualifiers for each member");
        self.contents.payloads.push((ty, access));
        Ok(())
    }

    /// HLSL's `TraceRay`. `payload` points to a local struct.
    #[allow(clippy::too_many_arguments, reason = "the operands are DXIL's")]
    pub fn trace_ray(
        &mut self,
        scene: Value,
        flags: impl Into<Value>,
        mask: impl Into<Value>,
        hit_group_offset: impl Into<Value>,
        hit_group_stride: impl Into<Value>,
        miss_index: impl Into<Value>,
        origin: Value,
        t_min: impl Into<Value>,
        direction: Value,
        t_max: impl Into<Value>,
        payload: Value,
    ) -> Result<()> {
        let selection =
            [flags.into(), mask.into(), hit_group_offset.into(), hit_group_stride.into(), miss_index.into()];
        let ray = [origin, t_min.into(), direction, t_max.into()];
        self.effect(Op::TraceRay, &[&[scene], &selection[..], &ray, &[payload]].concat())
    }

    /// Reports a hit at distance `t`, with a pointer to a local struct of attributes. Tells whether it was accepted.
    pub fn report_hit(&mut self, t: impl Into<Value>, kind: impl Into<Value>, attributes: Value) -> Result<Value> {
        self.push(Op::ReportHit, Type::VOID, &[t.into(), kind.into(), attributes])
    }

    /// Runs a callable shader on a pointer to a local struct.
    pub fn call_shader(&mut self, index: impl Into<Value>, parameter: Value) -> Result<()> {
        self.effect(Op::CallShader, &[index.into(), parameter])
    }
}
