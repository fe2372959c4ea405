//! What a job must give a SPIR-V module, for a caller that makes one up.

use ash::vk::{DescriptorType as Type, ImageViewType as View, ShaderStageFlags as Stage};
use serde_json::{Value, json};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ImageFormat, Op, StorageClass};

use crate::{
    Result, direct,
    job::Scalar,
    module::{Id, Module, Variable},
    run::{PUSH_CONSTANTS, SHADER_RECORD},
    samples, varyings,
};

/// The elements of a runtime array: one for each invocation of the largest group.
const OPEN_LENGTH: u32 = 1024;

/// They need state of a pipeline that jobs cannot describe, or an extension that lavapipe lacks.
const UNSUPPORTED: [Capability; 5] = [
    Capability::FragmentBarycentricKHR,
    Capability::FragmentShadingRateKHR,
    Capability::SparseResidency,
    Capability::RayTracingNV,
    Capability::ShaderViewportIndexLayerEXT,
];

/// How the matrices in a member lie.
#[derive(Clone, Copy, Default)]
struct Matrices {
    stride: u32,
    is_row_major: bool,
}

/// Notes for each word of `ty` whether it is part of a float.
fn mark(module: &Module, ty: Id, start: u32, matrices: Matrices, is_float: &mut Vec<bool>) -> Result<()> {
    if let Some((element, length)) = module.array(ty)? {
        let stride = module.decoration(ty, Decoration::ArrayStride).ok_or("an array has no stride")?;
        let mut indices = 0..length.unwrap_or(OPEN_LENGTH);
        return indices.try_for_each(|index| mark(module, element, start + index * stride, matrices, is_float));
    }
    let mut run = |element, start: u32, length: u32| {
        let scalar = varyings::scalar(module, element)?;
        let words = start as usize / 4..(start as usize + length as usize * scalar.bytes()).div_ceil(4);
        is_float.resize(is_float.len().max(words.end), false);
        is_float[words].fill(matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64));
        Ok(())
    };
    match module.ty(ty) {
        (Op::TypeStruct, members) => (0..).zip(members).try_for_each(|(member, &member_type)| {
            let decoration = |decoration| module.member_decoration(ty, member, decoration);
            let stride = decoration(Decoration::MatrixStride).unwrap_or(0);
            let matrices = Matrices { stride, is_row_major: decoration(Decoration::RowMajor).is_some() };
            mark(module, member_type, start + decoration(Decoration::Offset).unwrap_or(0), matrices, is_float)
        }),
        (Op::TypeMatrix, &[column, columns]) => {
            let [element, rows] = module.ty(column).1.try_into()?;
            let (lines, length) = if matrices.is_row_major { (rows, columns) } else { (columns, rows) };
            (0..lines).try_for_each(|line| run(element, start + line * matrices.stride, length))
        }
        (Op::TypeVector, &[element, length]) => run(element, start, length),
        _ => run(ty, start, 1),
    }
}

/// A letter for each word: `f` for a float, and `i` for an integer or padding.
fn words(module: &Module, ty: Id) -> Result<String> {
    let mut is_float = Vec::new();
    mark(module, ty, 0, Matrices::default(), &mut is_float)?;
    Ok(is_float.into_iter().map(|is_float| if is_float { 'f' } else { 'i' }).collect())
}

fn texel(module: &Module, image: &[u32], compares: bool) -> Result<(Scalar, u32)> {
    use ImageFormat::*;
    let scalar = varyings::scalar(module, image[0])?;
    Ok(match ImageFormat::from_u32(image[6]) {
        Some(Unknown) if compares && image[2] == 1 => (Scalar::Depth32, 1),
        Some(Unknown | Rgba32f | Rgba32i | Rgba32ui) => (scalar, 4),
        Some(Rg32f | Rg32i | Rg32ui) => (scalar, 2),
        Some(R32f | R32i | R32ui) => (scalar, 1),
        Some(Rgba16f) => (Scalar::F16, 4),
        Some(Rgba8) => (Scalar::Unorm8, 4),
        format => return Err(format!("the format {format:?} is not supported").into()),
    })
}

fn resource(module: &Module, variable: &Variable) -> Result<Value> {
    let (slot, ty) = (direct::slot(module, variable)?, direct::element(module, variable)?);
    let mut needs = json!({"register": slot.first.to_string(), "space": slot.space, "count": slot.count});
    match module.ty(ty) {
        (Op::TypeAccelerationStructureKHR, _) => needs["is_scene"] = json!(true),
        (Op::TypeStruct, _) => needs["words"] = json!(words(module, ty)?),
        (Op::TypeImage, image) => {
            let comparisons = [Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, Op::ImageDrefGather];
            let compares = module.instructions.iter().any(|it| comparisons.contains(&it.op));
            let (scalar, channels) = texel(module, image, compares)?;
            needs["type"] = json!(scalar);
            needs["channels"] = json!(channels);
            needs["samples"] = json!(if slot.is_multisampled { samples::COUNT } else { 1 });
            needs["is_combined"] = json!(slot.descriptor == Type::COMBINED_IMAGE_SAMPLER);
            needs["shape"] = json!(match (slot.descriptor, slot.view) {
                (Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER, _) => "buffer",
                (_, View::TYPE_1D) => "1d",
                (_, View::TYPE_1D_ARRAY) => "1d_array",
                (_, View::TYPE_2D) => "2d",
                (_, View::TYPE_3D) => "3d",
                _ => "2d_array",
            });
        }
        _ => {}
    }
    Ok(needs)
}

/// What a geometry shader reads, as a job names it.
fn topology(module: &Module) -> Option<&'static str> {
    module.all(Op::ExecutionMode).find_map(|it| match ExecutionMode::from_u32(it.operands[1])? {
        ExecutionMode::InputPoints => Some("points"),
        ExecutionMode::InputLines => Some("lines"),
        ExecutionMode::InputLinesAdjacency => Some("lines_adjacency"),
        ExecutionMode::Triangles => Some("triangles"),
        ExecutionMode::InputTrianglesAdjacency => Some("triangles_adjacency"),
        _ => None,
    })
}

fn output_vertices(module: &Module) -> Option<u32> {
    let stated = module.all(Op::ExecutionMode).find(|it| it.operands[1] == ExecutionMode::OutputVertices as u32);
    stated.map(|it| it.operands[2])
}

fn has_built_in(module: &Module, built_in: BuiltIn) -> bool {
    module.variables().any(|it| module.decoration(it.id, Decoration::BuiltIn) == Some(built_in as u32))
}

/// Whether a shader can tell the samples of a pixel apart.
fn heeds_samples(module: &Module) -> bool {
    let is_for_samples = |capability| {
        matches!(
            Capability::from_u32(capability),
            Some(Capability::SampleRateShading | Capability::InterpolationFunction)
        )
    };
    module.all(Op::Capability).any(|it| is_for_samples(it.operands[0]))
        || has_built_in(module, BuiltIn::SampleMask)
        || module.variables().any(|it| module.decoration(it.id, Decoration::Centroid).is_some())
}

pub fn of(module: &Module) -> Result<Value> {
    let (stage, _) = direct::stage(module)?;
    let mut capabilities = module.all(Op::Capability).filter_map(|it| Capability::from_u32(it.operands[0]));
    if let Some(capability) = capabilities.find(|capability| UNSUPPORTED.contains(capability)) {
        return Err(format!("{capability:?} is not supported").into());
    }
    let mut resources = direct::resources(module).iter().map(|it| resource(module, it)).collect::<Result<Vec<_>>>()?;
    for variable in module.variables() {
        let (register, space) = match variable.class {
            StorageClass::PushConstant => PUSH_CONSTANTS,
            StorageClass::ShaderRecordBufferKHR => SHADER_RECORD,
            _ => continue,
        };
        let words = words(module, variable.ty)?;
        resources.push(json!({"register": register.to_string(), "space": space, "count": 1, "words": words}));
    }
    let [inputs, outputs] = [StorageClass::Input, StorageClass::Output].map(|class| varyings::of(module, class));
    let mentioned = module.mentioned();
    let written = Vec::from_iter(outputs?.into_iter().filter(|output| mentioned.contains(&output.variable)));
    Ok(json!({
        "stage": format!("{stage:?}"),
        "topology": topology(module).filter(|_| stage == Stage::GEOMETRY),
        "output_vertices": output_vertices(module),
        "samples": if stage == Stage::FRAGMENT && heeds_samples(module) { samples::COUNT } else { 1 },
        "has_views": has_built_in(module, BuiltIn::ViewIndex),
        "resources": resources,
        "inputs": inputs?,
        "outputs": written,
    }))
}
