//! A ray-tracing library that renders how far away the scene is.

mod support;

use dixel::ir::{
    Binding, Builder, EntryPoint, HitGroupKind, Pipeline, ResourceKind, ResourceType, Space, Subobject, Type,
};

fn main() -> support::Outcome {
    let mut b = Builder::new();
    let scene = b.resource("scene", ResourceType::acceleration_structure(), Binding::new(0, 0))?;
    let image =
        b.resource("depths", ResourceType::typed(ResourceKind::Texture2D, Type::F32).writable(), Binding::new(0, 0))?;
    let (payload, attributes) =
        (b.struct_type("Depth", &[Type::F32])?, b.struct_type("Barycentrics", &[Type::F32.vector(2)])?);
    let parameters = [b.pointer_type(payload, Space::Local)?, b.pointer_type(attributes, Space::Local)?];

    let generate = b.begin_function("generate", &[], Type::VOID)?;
    let index = b.ray_index()?;
    let origin = b.convert(Type::F32.vector(3), index)?;
    let forward = b.construct(Type::F32.vector(3), &[0f32, 0.0, 1.0].map(Into::into))?;
    let result = b.variable(payload)?;
    b.trace_ray(scene, 0, 0xff, 0, 1, 0, origin, 0f32, forward, 1000f32, result)?;
    let depth = b.access(result, 0).and_then(|member| b.load(member))?;
    let pixel = b.swizzle(index, &[0, 1])?;
    b.texel_store(image, pixel, depth, None)?;
    b.end()?;
    b.entry_point(EntryPoint::new(generate, Pipeline::RayGeneration))?;

    // On a miss, the current distance is the ray's end.
    for (name, pipeline, parameters) in
        [("hit", Pipeline::ClosestHit, &parameters[..]), ("miss", Pipeline::Miss, &parameters[..1])]
    {
        let function = b.begin_function(name, parameters, Type::VOID)?;
        let (depth, distance) = (b.access(b.parameter(0)?, 0)?, b.ray_t_current()?);
        b.store(depth, distance)?;
        b.end()?;
        b.entry_point(EntryPoint::new(function, pipeline))?;
    }

    let (any_hit, closest_hit, intersection) = (String::new(), "hit".to_owned(), String::new());
    b.subobject(
        "triangles",
        Subobject::HitGroup { kind: HitGroupKind::Triangles, any_hit, closest_hit, intersection },
    )?;
    b.subobject("sizes", Subobject::ShaderConfig { max_payload_bytes: 4, max_attribute_bytes: 8 })?;
    b.subobject("pipeline", Subobject::PipelineConfig { max_recursion: 1, flags: None })?;
    support::save("ray_tracing", &b.finish()?, "lib_6_3")
}
