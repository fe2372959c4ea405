//! The numbers of `d3dcommon.h` for what `dixel::reflect` gives.

use dixel::{
    ShaderModel, Stage,
    ir::{ResourceClass, ResourceKind},
    reflection::{BoundResource, Features, ScalarType, StageState},
};

pub fn version(stage: Stage, model: ShaderModel) -> u32 {
    (stage as u32) << 16 | u32::from(model.major()) << 4 | u32::from(model.minor())
}

/// Direct3D gives one bit another meaning than the container does, and hides another.
pub fn requirements(features: Features, state: &StageState) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    const USES_DERIVATIVES: u64 = 1 << 40;
    let is_early = matches!(state, StageState::Pixel { early_depth_stencil: true, .. });
    features.bits() & !(EARLY_DEPTH_STENCIL | USES_DERIVATIVES) | if is_early { EARLY_DEPTH_STENCIL } else { 0 }
}

/// `D3D_PRIMITIVE`, for a patch.
pub fn patch(control_points: u32) -> u32 {
    if control_points == 0 { 0 } else { 7 + control_points }
}

/// `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION`.
pub fn component(name: &str) -> (u32, u32) {
    match name {
        "f32" => (3, 0),
        "f16" => (3, 1),
        "i32" => (2, 0),
        "i16" => (2, 4),
        "u32" => (1, 0),
        "u16" => (1, 5),
        _ => (0, 0),
    }
}

/// `D3D_NAME`. DXC calls both of a line's factors by the first one's name.
pub fn system_value(value: u32) -> u32 {
    const LINE_DETAIL: u32 = 15;
    const LINE_DENSITY: u32 = 16;
    if value == LINE_DENSITY { LINE_DETAIL } else { value }
}

/// `D3D_SHADER_INPUT_TYPE`.
pub fn input_type(resource: &BoundResource, kind: ResourceKind) -> u32 {
    use ResourceKind::*;
    match (kind, resource.class == ResourceClass::Uav) {
        (ConstantBuffer, _) => 0,
        (TextureBuffer, _) => 1,
        (Sampler, _) => 3,
        (StructuredBuffer, false) => 5,
        (StructuredBuffer, true) if resource.has_counter => 11,
        (StructuredBuffer, true) => 6,
        (RawBuffer, is_writable) => 7 + u32::from(is_writable),
        (AccelerationStructure, _) => 12,
        (FeedbackTexture2D | FeedbackTexture2DArray, _) => 13,
        (_, false) => 2,
        (_, true) => 4,
    }
}

/// `D3D_SRV_DIMENSION`.
pub fn dimension(kind: ResourceKind) -> u32 {
    use ResourceKind::*;
    match kind {
        TypedBuffer | StructuredBuffer | RawBuffer => 1,
        Texture1D => 2,
        Texture1DArray => 3,
        Texture2D | FeedbackTexture2D => 4,
        Texture2DArray | FeedbackTexture2DArray => 5,
        Texture2DMs => 6,
        Texture2DMsArray => 7,
        Texture3D => 8,
        TextureCube => 9,
        TextureCubeArray => 10,
        _ => 0,
    }
}

/// `D3D_RESOURCE_RETURN_TYPE`.
pub fn return_type(resource: &BoundResource, kind: ResourceKind) -> u32 {
    use ScalarType::*;
    match resource.texel {
        Some(texel) if texel.is_unorm => 1,
        Some(texel) if texel.is_snorm => 2,
        Some(texel) => match texel.scalar {
            I16 | I32 | MinI16 => 3,
            F16 | F32 | MinF16 => 5,
            _ => 4,
        },
        None if kind == ResourceKind::AccelerationStructure => 3,
        None if kind.has_rows() || kind == ResourceKind::Sampler => 0,
        None => 6,
    }
}

/// `D3D_SHADER_VARIABLE_TYPE`.
pub fn scalar(scalar: ScalarType) -> u32 {
    use ScalarType::*;
    match scalar {
        Bool => 1,
        I32 => 2,
        F32 => 3,
        U32 => 19,
        F64 => 39,
        MinF16 => 54,
        MinI16 => 56,
        MinU16 => 57,
        I16 => 58,
        U16 => 59,
        F16 => 60,
        I64 => 61,
        U64 => 62,
        _ => 0,
    }
}
