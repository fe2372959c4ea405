//! The flags of rays, ray queries and ray-tracing pipelines that need more than ray tracing's first tier.

bitflags::bitflags! {
    /// Among a ray's flags.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct RayFlags: u32 {
        const SKIP_TRIANGLES = 0x100;
        const SKIP_PROCEDURAL_PRIMITIVES = 0x200;
        /// Treats the unknown states of opacity micromaps as known. A query must allow micromaps to have it.
        const FORCE_MICROMAP_2_STATE = 0x400;
    }

    /// The second operand of `allocateRayQuery2`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct QueryFlags: u32 {
        const ALLOW_MICROMAPS = 1;
    }

    /// `D3D12_RAYTRACING_PIPELINE_FLAGS`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct PipelineFlags: u32 {
        const SKIP_TRIANGLES = 0x100;
        const SKIP_PROCEDURAL_PRIMITIVES = 0x200;
        /// From model 6.9.
        const ALLOW_MICROMAPS = 0x400;
    }
}
