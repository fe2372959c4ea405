//! Semantics: what a signature element means at each place where it may stand.

use crate::{Coded, triple::Stage};

coded_enum! {
    /// The semantics that can stand in a signature, as metadata and PSV0 number them.
    SemanticKind {
        Arbitrary = 0 "",
        VertexId = 1 "SV_VertexID",
        InstanceId = 2 "SV_InstanceID",
        Position = 3 "SV_Position",
        RenderTargetArrayIndex = 4 "SV_RenderTargetArrayIndex",
        ViewportArrayIndex = 5 "SV_ViewportArrayIndex",
        ClipDistance = 6 "SV_ClipDistance",
        CullDistance = 7 "SV_CullDistance",
        PrimitiveId = 10 "SV_PrimitiveID",
        SampleIndex = 12 "SV_SampleIndex",
        IsFrontFace = 13 "SV_IsFrontFace",
        Coverage = 14 "SV_Coverage",
        Target = 16 "SV_Target",
        Depth = 17 "SV_Depth",
        DepthLessEqual = 18 "SV_DepthLessEqual",
        DepthGreaterEqual = 19 "SV_DepthGreaterEqual",
        StencilRef = 20 "SV_StencilRef",
        TessFactor = 25 "SV_TessFactor",
        InsideTessFactor = 26 "SV_InsideTessFactor",
        Barycentrics = 28 "SV_Barycentrics",
        ShadingRate = 29 "SV_ShadingRate",
        CullPrimitive = 30 "SV_CullPrimitive",
    }
}

coded_enum! {
    /// The range that a float is declared to keep to: from 0 or from -1, up to 1.
    Normalization {
        Unsigned = 0 "unorm",
        Signed = 1 "snorm",
    }
}

coded_enum! {
    /// How a value is interpolated across a primitive.
    #[non_exhaustive]
    Interpolation {
        Flat = 1 "flat",
        Perspective = 2 "perspective",
        PerspectiveCentroid = 3 "perspective_centroid",
        Linear = 4 "linear",
        LinearCentroid = 5 "linear_centroid",
        PerspectiveSample = 6 "perspective_sample",
        LinearSample = 7 "linear_sample",
    }
}

coded_enum! {
    /// Which of an entry point's signatures a varying belongs to.
    #[non_exhaustive]
    Direction {
        Input = 0 "input",
        Output = 1 "output",
        /// Written by a hull shader's patch-constant function, read by a domain shader.
        PatchConstant = 2 "patch_constant",
        /// A mesh shader's per-primitive output.
        Primitive = 3 "primitive",
    }
}

/// How an element is given its place in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Arbitrary,
    /// To the right of arbitrary elements in its row.
    System,
    /// To the right of all others in its row.
    Generated,
    ClipCull,
    TessFactor,
    /// In the row of its semantic index.
    Target,
    /// Listed without a register.
    Unpacked,
    /// Listed without a register, and read through an operation of its own.
    Shadow,
}

impl SemanticKind {
    /// Semantics ignore case. `None` for a name in the reserved `SV_` range that no signature holds.
    pub fn of(name: &str) -> Option<Self> {
        if !name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Some(Self::Arbitrary);
        }
        // Most shaders have only these, and spell them as the table does.
        let usual = [Self::Position, Self::Target].into_iter().find(|kind| kind.name() == name);
        usual.or_else(|| Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name)))
    }

    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }

    /// How this semantic is packed in one signature of a stage, or `None` if it may not stand there.
    pub fn packing(self, stage: Stage, direction: Direction) -> Option<Packing> {
        use Direction::*;
        use Packing as P;
        use SemanticKind::*;
        use Stage::*;
        let rasterizer_value = matches!(self, Position | RenderTargetArrayIndex | ViewportArrayIndex);
        let distance = matches!(self, ClipDistance | CullDistance);
        Some(match (stage, direction, self) {
            (Pixel, Output, Target) => P::Target,
            (Pixel, Output, Coverage | Depth | DepthLessEqual | DepthGreaterEqual | StencilRef) => P::Unpacked,
            (Pixel, Output, _) => return None,
            (Vertex, Input, VertexId | InstanceId) => P::System,
            (Hull | Domain, PatchConstant, TessFactor | InsideTessFactor) => P::TessFactor,
            (Vertex, Input, _) | (Hull | Domain, PatchConstant, _) => {
                return (self == Arbitrary || rasterizer_value || distance).then_some(P::Arbitrary);
            }
            (Mesh, Output | Primitive, Arbitrary) => P::Arbitrary,
            (Mesh, Output, Position) => P::System,
            (Mesh, Output, ClipDistance | CullDistance) => P::ClipCull,
            (Mesh, Primitive, RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveId | ShadingRate) => P::System,
            (Mesh, Primitive, CullPrimitive) => P::Unpacked,
            (Geometry, Input, PrimitiveId) | (Pixel, Input, SampleIndex) => P::Shadow,
            (Geometry, Output, PrimitiveId | IsFrontFace) | (Pixel, Input, PrimitiveId | IsFrontFace) => P::Generated,
            (Pixel, Input, Barycentrics) => P::Unpacked,
            (Pixel | Vertex | Geometry | Hull | Domain, Input | Output, _) => match self {
                Arbitrary | InstanceId => P::Arbitrary,
                _ if rasterizer_value || self == ShadingRate => P::System,
                _ if distance => P::ClipCull,
                _ => return None,
            },
            _ => return None,
        })
    }
}
