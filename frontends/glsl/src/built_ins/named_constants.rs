//! The constants whose names start with `gl_`.

use dixel_preprocessor::token::Span;

use crate::{
    constants::Atom,
    expressions::{Expr, Form},
    types::Base,
};

const UNSIGNED: [(&str, u32); 20] = [
    ("gl_RayFlagsNone", 0),
    ("gl_RayFlagsOpaque", 1),
    ("gl_RayFlagsNoOpaque", 2),
    ("gl_RayFlagsTerminateOnFirstHit", 4),
    ("gl_RayFlagsSkipClosestHitShader", 8),
    ("gl_RayFlagsCullBackFacingTriangles", 16),
    ("gl_RayFlagsCullFrontFacingTriangles", 32),
    ("gl_RayFlagsCullOpaque", 64),
    ("gl_RayFlagsCullNoOpaque", 128),
    ("gl_RayFlagsSkipTriangles", 256),
    ("gl_RayFlagsSkipAABB", 512),
    ("gl_HitKindFrontFacingTriangle", 254),
    ("gl_HitKindBackFacingTriangle", 255),
    ("gl_RayQueryCandidateIntersection", 0),
    ("gl_RayQueryCommittedIntersection", 1),
    ("gl_RayQueryCommittedIntersectionNone", 0),
    ("gl_RayQueryCommittedIntersectionTriangle", 1),
    ("gl_RayQueryCommittedIntersectionGenerated", 2),
    ("gl_RayQueryCandidateIntersectionTriangle", 0),
    ("gl_RayQueryCandidateIntersectionAABB", 1),
];

const SIGNED: [(&str, i32); 22] = [
    ("gl_ScopeDevice", 1),
    ("gl_ScopeWorkgroup", 2),
    ("gl_ScopeSubgroup", 3),
    ("gl_ScopeInvocation", 4),
    ("gl_ScopeQueueFamily", 5),
    ("gl_ScopeShaderCall", 6),
    ("gl_SemanticsRelaxed", 0),
    ("gl_SemanticsAcquire", 0x2),
    ("gl_SemanticsRelease", 0x4),
    ("gl_SemanticsAcquireRelease", 0x8),
    ("gl_SemanticsMakeAvailable", 0x2000),
    ("gl_SemanticsMakeVisible", 0x4000),
    ("gl_SemanticsVolatile", 0x8000),
    ("gl_StorageSemanticsNone", 0),
    ("gl_StorageSemanticsBuffer", 0x40),
    ("gl_StorageSemanticsShared", 0x100),
    ("gl_StorageSemanticsImage", 0x800),
    ("gl_StorageSemanticsOutput", 0x1000),
    ("gl_ShadingRateFlag2VerticalPixels", 1),
    ("gl_ShadingRateFlag4VerticalPixels", 2),
    ("gl_ShadingRateFlag2HorizontalPixels", 4),
    ("gl_ShadingRateFlag4HorizontalPixels", 8),
];

/// Those that Direct3D fixes. The others depend on the device.
const LIMITS: [(&str, i32); 25] = [
    ("gl_MaxPatchVertices", 32),
    ("gl_MaxTessGenLevel", 64),
    ("gl_MaxClipDistances", 8),
    ("gl_MaxCullDistances", 8),
    ("gl_MaxCombinedClipAndCullDistances", 8),
    ("gl_MaxDrawBuffers", 8),
    ("gl_MaxVertexAttribs", 32),
    ("gl_MaxViewports", 16),
    ("gl_MaxSamples", 32),
    ("gl_MinProgramTexelOffset", -8),
    ("gl_MaxProgramTexelOffset", 7),
    ("gl_MaxVaryingVectors", 32),
    ("gl_MaxVaryingComponents", 128),
    ("gl_MaxVertexOutputComponents", 128),
    ("gl_MaxTessControlInputComponents", 128),
    ("gl_MaxTessControlOutputComponents", 128),
    ("gl_MaxTessControlTotalOutputComponents", 3968),
    ("gl_MaxTessPatchComponents", 128),
    ("gl_MaxTessEvaluationInputComponents", 128),
    ("gl_MaxTessEvaluationOutputComponents", 128),
    ("gl_MaxGeometryInputComponents", 128),
    ("gl_MaxGeometryOutputComponents", 128),
    ("gl_MaxGeometryOutputVertices", 1024),
    ("gl_MaxGeometryTotalOutputComponents", 1024),
    ("gl_MaxFragmentInputComponents", 128),
];

pub fn extent(base: Base, axes: [u32; 3], span: Span) -> Expr {
    Expr { ty: base.vector(3).into(), form: Form::Constant(axes.map(|axis| Atom::Integer(axis.into())).into()), span }
}

/// `name` is without its vendor.
pub fn find(name: &str, span: Span) -> Option<Expr> {
    match name {
        "gl_MaxComputeWorkGroupCount" => Some(extent(Base::Int, [65_535; 3], span)),
        "gl_MaxComputeWorkGroupSize" => Some(extent(Base::Int, [1024, 1024, 64], span)),
        _ if let Some(row) = UNSIGNED.iter().find(|row| row.0 == name) => Some(Expr::integer(Base::Uint, row.1, span)),
        _ => SIGNED.iter().chain(&LIMITS).find(|row| row.0 == name).map(|row| Expr::integer(Base::Int, row.1, span)),
    }
}
