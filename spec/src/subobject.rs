//! Parts of a ray-tracing pipeline that a library can carry.

use crate::root_signature::RootSignature;

coded_enum! {
    /// The geometry that a hit group handles.
    #[non_exhaustive]
    HitGroupKind {
        Triangles = 0 "triangles",
        Procedural = 1 "procedural",
    }
}

/// A part of a ray-tracing pipeline, as in `D3D12_STATE_SUBOBJECT`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subobject {
    /// Flags for the whole state object.
    StateObjectConfig {
        /// `D3D12_STATE_OBJECT_FLAGS`.
        flags: u32,
    },
    /// The root signature shared by all shaders.
    GlobalRootSignature(RootSignature),
    /// The root signature of shader records. Its `LOCAL` flag is set for you.
    LocalRootSignature(RootSignature),
    /// Ties a subobject to the shaders that it applies to.
    Association {
        /// The subobject's name.
        subobject: String,
        /// The names of shaders and hit groups; none for a default association.
        exports: Vec<String>,
    },
    /// Size limits of what shaders pass to each other.
    ShaderConfig {
        /// The largest payload.
        max_payload_bytes: u32,
        /// The largest hit attributes.
        max_attribute_bytes: u32,
    },
    /// Limits of the pipeline.
    PipelineConfig {
        /// How deeply rays may trace rays.
        max_recursion: u32,
        /// `D3D12_RAYTRACING_PIPELINE_FLAGS`, which need ray-tracing tier 1.1.
        flags: Option<u32>,
    },
    /// The shaders that handle one kind of geometry. An empty name means no shader.
    HitGroup {
        /// The geometry.
        kind: HitGroupKind,
        /// The any-hit shader's name.
        any_hit: String,
        /// The closest-hit shader's name.
        closest_hit: String,
        /// The intersection shader's name.
        intersection: String,
    },
}
