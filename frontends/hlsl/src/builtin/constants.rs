//! The built-in constants and structs.

use crate::types::{Scalar, Ty};

/// The value of a built-in `uint`.
pub fn constant(name: &str) -> Option<u32> {
    Some(match name {
        "RAY_FLAG_NONE" | "RAYTRACING_PIPELINE_FLAG_NONE" | "COMMITTED_NOTHING" | "CANDIDATE_NON_OPAQUE_TRIANGLE" => 0,
        "RAY_FLAG_FORCE_OPAQUE" => 0x1,
        "RAY_FLAG_FORCE_NON_OPAQUE" => 0x2,
        "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => 0x4,
        "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
        "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => 0x10,
        "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => 0x20,
        "RAY_FLAG_CULL_OPAQUE" => 0x40,
        "RAY_FLAG_CULL_NON_OPAQUE" => 0x80,
        "RAY_FLAG_SKIP_TRIANGLES" | "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES" => 0x100,
        "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" | "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => 0x200,
        "RAY_FLAG_FORCE_OMM_2_STATE" | "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS" => 0x400,
        "RAYQUERY_FLAG_NONE" | "HIT_KIND_NONE" | "SAMPLER_FEEDBACK_MIN_MIP" => 0,
        "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => 1,
        "SAMPLER_FEEDBACK_MIP_REGION_USED" => 1,
        "HIT_KIND_TRIANGLE_FRONT_FACE" => 0xfe,
        "HIT_KIND_TRIANGLE_BACK_FACE" => 0xff,
        "COMMITTED_TRIANGLE_HIT" | "CANDIDATE_PROCEDURAL_PRIMITIVE" => 1,
        "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => 2,

        "UAV_MEMORY" | "GROUP_SYNC" => 1,
        "GROUP_SHARED_MEMORY" | "GROUP_SCOPE" => 2,
        "NODE_INPUT_MEMORY" | "DEVICE_SCOPE" => 4,
        "NODE_OUTPUT_MEMORY" | "REORDER_SCOPE" => 8,
        "ALL_MEMORY" => 15,
        _ => match name.strip_prefix("STATE_OBJECT_FLAG_ALLOW_").or(name.strip_prefix("STATE_OBJECT_FLAGS_ALLOW_"))? {
            "LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS" => 1,
            "EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS" => 2,
            "STATE_OBJECT_ADDITIONS" => 4,
            _ => return None,
        },
    })
}

/// The fields of a built-in struct.
pub fn structure(name: &str) -> Option<&'static [(&'static str, Ty)]> {
    const FLOAT2: Ty = Ty::vector(Scalar::Float, 2);
    const FLOAT3: Ty = Ty::vector(Scalar::Float, 3);
    match name {
        "RayDesc" => Some(&[("Origin", FLOAT3), ("TMin", Ty::FLOAT), ("Direction", FLOAT3), ("TMax", Ty::FLOAT)]),
        "BuiltInTriangleIntersectionAttributes" => Some(&[("barycentrics", FLOAT2)]),
        _ => None,
    }
}
