//! An amplification shader that starts a mesh shader, which draws one triangle of the size that it is handed.

mod support;

use dixel::ir::{Builder, Direction, EntryPoint, MeshTopology, Pipeline, Type};

fn main() -> support::Outcome {
    let mut b = Builder::new();
    let payload = b.struct_type("Payload", &[Type::F32])?;
    let position = b.varying(Direction::Output, "SV_Position", Type::F32.vector(4))?;
    let material = b.varying(Direction::Primitive, "MATERIAL", Type::U32)?;

    let amplification = b.begin_function("amplification", &[], Type::VOID)?;
    let (handed, contents) = (b.variable(payload)?, b.construct(payload, &[0.5f32.into()])?);
    b.store(handed, contents)?;
    let one_group = b.construct(Type::U32.vector(3), &[1u32.into()])?;
    b.dispatch_mesh(one_group, handed)?;
    b.end()?;
    b.entry_point(EntryPoint::new(amplification, Pipeline::Amplification { threads: [1, 1, 1] }))?;

    let mesh = b.begin_function("mesh", &[], Type::VOID)?;
    b.set_mesh_counts(3, 1)?;
    let handed = b.mesh_payload(payload)?;
    let size = b.access(handed, 0).and_then(|member| b.load(member))?;
    for (vertex, (x, y)) in (0u32..).zip([(-1f32, -1f32), (0.0, 1.0), (1.0, -1.0)]) {
        let (x, y) = (b.mul(size, x)?, b.mul(size, y)?);
        let corner = b.construct(Type::F32.vector(4), &[x, y, 0f32.into(), 1f32.into()])?;
        b.write_at(position, corner, None, Some(vertex.into()))?;
    }
    let corners = b.construct(Type::U32.vector(3), &[0u32, 1, 2].map(Into::into))?;
    b.write_indices(0, corners)?;
    b.write_at(material, 7u32, None, Some(0.into()))?;
    b.end()?;
    let pipeline =
        Pipeline::Mesh { threads: [1, 1, 1], topology: MeshTopology::Triangle, max_vertices: 3, max_primitives: 1 };
    b.entry_point(EntryPoint::new(mesh, pipeline).with_varyings([position, material]))?;

    let module = b.finish()?;
    support::save("amplification", &module, "as_6_5")?;
    support::save("mesh", &module, "ms_6_5")
}
