//! A hull and a domain shader that divide each triangle evenly and push the new vertices onto the unit sphere.

mod support;

use dixel::ir::{Builder, Direction, EntryPoint, Partitioning, Pipeline, TessellatorDomain, TessellatorOutput, Type};

fn main() -> support::Outcome {
    let mut b = Builder::new();
    let (point, three_floats) = (Type::F32.vector(3), b.array_type(Type::F32, 3)?);
    let given = b.varying(Direction::Input, "POINT", point)?;
    let passed = b.varying(Direction::Output, "POINT", point)?;
    let edges = b.varying(Direction::PatchConstant, "SV_TessFactor", three_floats)?;
    let inside = b.varying(Direction::PatchConstant, "SV_InsideTessFactor", Type::F32)?;
    let position = b.varying(Direction::Output, "SV_Position", Type::F32.vector(4))?;

    let patch_constants = b.begin_function("factors", &[], Type::VOID)?;
    for edge in 0..3 {
        b.write_at(edges, 8f32, Some(edge.into()), None)?;
    }
    b.write(inside, 8f32)?;
    b.end()?;

    let hull = b.begin_function("hull", &[], Type::VOID)?;
    let id = b.control_point_id()?;
    let corner = b.read_at(given, None, Some(id))?;
    b.write(passed, corner)?;
    b.end()?;

    let domain_shader = b.begin_function("domain", &[], Type::VOID)?;
    let corners = (0..3).map(|corner| b.read_at(given, None, Some(corner.into()))).collect::<Result<Vec<_>, _>>()?;
    let (corners, weights) = (b.construct(Type::F32.matrix(3, 3), &corners)?, b.domain_location()?);
    let flat = b.matrix_multiply(corners, weights)?;
    let round = b.normalize(flat)?;
    let clip = b.construct(Type::F32.vector(4), &[round, 1f32.into()])?;
    b.write(position, clip)?;
    b.end()?;

    let domain = TessellatorDomain::Triangle;
    let division = Pipeline::Hull {
        patch_constants,
        input_points: 3,
        output_points: 3,
        domain,
        partitioning: Partitioning::Integer,
        output: TessellatorOutput::TriangleCw,
        max_factor: 8.0,
    };
    b.entry_point(EntryPoint::new(hull, division).with_varyings([given, passed, edges, inside]))?;
    let placement = Pipeline::Domain { domain, input_points: 3 };
    b.entry_point(EntryPoint::new(domain_shader, placement).with_varyings([given, edges, inside, position]))?;

    let module = b.finish()?;
    support::save("hull", &module, "hs_6_0")?;
    support::save("domain", &module, "ds_6_0")
}
