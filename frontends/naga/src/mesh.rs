//! The ends of task and mesh shaders, where their results leave workgroup memory.

use dixel_ir::{Building, Pipeline, Result, Scalar, Value, bail};
use dixel_spec::{pipeline::MeshTopology, semantic::Direction};
use naga::{BuiltIn, Handle, MeshOutputTopology};

use crate::{
    TaskDispatchLimits,
    interface::{self, Varyings},
    translator::{Term, Translator},
};

impl Translator<'_> {
    pub fn dispatch_meshes(&mut self, mut groups: Value) -> Result<Pipeline> {
        let Some(payload) = self.entry().task_payload else { bail!("a task shader needs a payload") };
        self.b.shared_barrier_sync()?;
        if let Some(limits) = self.options.task_dispatch_limits {
            let (fits, none) = (self.fits_limits(groups, limits)?, self.b.like(groups, 0)?);
            groups = self.b.select(fits, groups, none)?;
        }
        self.task_payload(payload).and_then(|payload| self.b.dispatch_mesh(groups, payload))?;
        Ok(Pipeline::Amplification { threads: self.entry().workgroup_size })
    }

    /// Divides the total by the sides, since multiplying them would need 64-bit integers.
    fn fits_limits(&mut self, groups: Value, limits: TaskDispatchLimits) -> Result<Value> {
        let (longest, one) = (self.b.like(groups, limits.per_dimension)?, self.b.like(groups, 1)?);
        let b = &mut self.b;
        let (sides_fit, sides) = (b.less_equal(groups, longest).and_then(|each| b.all(each))?, b.max(groups, one)?);
        let room = (0..3).try_fold(limits.total.into(), |room: Value, axis| {
            b.extract(sides, axis).and_then(|side| b.div(room, side))
        })?;
        self.b.cast(room, Scalar::Bool).and_then(|total_fits| self.b.and(sides_fit, total_fits))
    }

    pub fn write_mesh(&mut self, varyings: &mut Varyings) -> Result<Pipeline> {
        let Some(mesh) = &self.entry().mesh_info else { bail!("a mesh shader needs an output variable") };
        let topology = match mesh.topology {
            MeshOutputTopology::Points => bail!("Direct3D 12 has no meshes of points"),
            MeshOutputTopology::Lines => MeshTopology::Line,
            MeshOutputTopology::Triangles => MeshTopology::Triangle,
        };
        self.b.shared_barrier_sync()?;
        let output = mesh.output_variable;
        let mut count = |built_in, most: u32| {
            let stated = self.mesh_member(output, built_in).and_then(|pointer| self.b.load(pointer))?;
            self.b.min(stated, most)
        };
        let (vertices, primitives) =
            (count(BuiltIn::VertexCount, mesh.max_vertices)?, count(BuiltIn::PrimitiveCount, mesh.max_primitives)?);
        self.b.set_mesh_counts(vertices, primitives)?;

        let first = self.b.thread_index_in_group()?;
        for (array, count, ty, direction) in [
            (BuiltIn::Vertices, vertices, mesh.vertex_output_type, Direction::Output),
            (BuiltIn::Primitives, primitives, mesh.primitive_output_type, Direction::Primitive),
        ] {
            let (array, mut members) = (self.mesh_member(output, array)?, interface::members(self.module, 0, ty, None));
            interface::sort(&mut members);
            self.for_each(first, count, self.invocations(), |it, index| {
                let item = it.b.access(array, index).and_then(|pointer| it.b.load(pointer))?;
                members.iter().try_for_each(|member| {
                    match (it.b.extract(item, member.field.unwrap_or(0))?, member.built_in()) {
                        (corners, Some(BuiltIn::LineIndices | BuiltIn::TriangleIndices)) => {
                            it.write_corners(index, corners, vertices)
                        }
                        (value, _) => it.write_output(varyings, direction, member, value, Some(index)),
                    }
                })
            })?;
        }
        Ok(Pipeline::Mesh {
            threads: self.entry().workgroup_size,
            topology,
            max_vertices: mesh.max_vertices,
            max_primitives: mesh.max_primitives,
        })
    }

    fn mesh_member(&mut self, output: Handle<naga::GlobalVariable>, built_in: BuiltIn) -> Result<Value> {
        let members = interface::members(self.module, 0, self.module.global_variables[output].ty, None);
        match (
            self.global(output)?,
            members.iter().find(|member| member.built_in() == Some(built_in)).and_then(|member| member.field),
        ) {
            (Term::Value(pointer), Some(field)) => self.b.access(pointer, field),
            _ => bail!("the mesh's output variable lacks its {built_in:?}"),
        }
    }

    fn write_corners(&mut self, primitive: Value, mut corners: Value, vertices: Value) -> Result<()> {
        if self.options.mesh_shader_primitive_indices_clamp {
            let last = self.b.max(vertices, 1u32).and_then(|count| self.b.sub(count, 1u32))?;
            corners = self.b.spread(last, self.b.shape(corners)?).and_then(|last| self.b.min(corners, last))?;
        }
        self.b.write_indices(primitive, corners)
    }
}
