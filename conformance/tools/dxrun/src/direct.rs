//! SPIR-V that runs as it is, but for the numbers of its sets and bindings.

use std::ffi::CString;

use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stage};
use spirv::{Decoration, Dim, ExecutionModel, Op, StorageClass};

use crate::{
    Result,
    job::Register,
    module::{Id, Module, Variable, text},
    translate::{Interface, Shader, Slot, VertexInput},
    varyings,
};

/// HLSL's classes of registers would collide, so they are told apart by shifts of these many bindings.
const SHIFT: u32 = 1000;

pub fn stage(module: &Module) -> Result<(Stage, CString)> {
    let entry = module.all(Op::EntryPoint).next().ok_or("the module has no entry point")?;
    let stage = match ExecutionModel::from_u32(entry.operands[0]) {
        Some(ExecutionModel::Vertex) => Stage::VERTEX,
        Some(ExecutionModel::TessellationControl) => Stage::TESSELLATION_CONTROL,
        Some(ExecutionModel::TessellationEvaluation) => Stage::TESSELLATION_EVALUATION,
        Some(ExecutionModel::Geometry) => Stage::GEOMETRY,
        Some(ExecutionModel::TaskEXT) => Stage::TASK_EXT,
        Some(ExecutionModel::MeshEXT) => Stage::MESH_EXT,
        Some(ExecutionModel::Fragment) => Stage::FRAGMENT,
        Some(ExecutionModel::GLCompute) => Stage::COMPUTE,
        Some(ExecutionModel::RayGenerationKHR) => Stage::RAYGEN_KHR,
        Some(ExecutionModel::IntersectionKHR) => Stage::INTERSECTION_KHR,
        Some(ExecutionModel::AnyHitKHR) => Stage::ANY_HIT_KHR,
        Some(ExecutionModel::ClosestHitKHR) => Stage::CLOSEST_HIT_KHR,
        Some(ExecutionModel::MissKHR) => Stage::MISS_KHR,
        Some(ExecutionModel::CallableKHR) => Stage::CALLABLE_KHR,
        other => return Err(format!("the stage {other:?} does not run").into()),
    };
    Ok((stage, CString::new(text(&entry.operands[2..]))?))
}

/// The resources that the code uses.
pub fn resources(module: &Module) -> Vec<Variable> {
    let mentioned = module.mentioned();
    let is_resource = |it: &Variable| module.decoration(it.id, Decoration::Binding).is_some();
    module.variables().filter(|it| mentioned.contains(&it.id) && is_resource(it)).collect()
}

/// The type of one descriptor of a variable, without the sampler if it is combined with one.
pub fn element(module: &Module, variable: &Variable) -> Result<Id> {
    let element = module.array(variable.ty)?.map_or(variable.ty, |(element, _)| element);
    Ok(if let (Op::TypeSampledImage, &[image]) = module.ty(element) { image } else { element })
}

fn image(operands: &[u32], is_combined: bool) -> Result<(char, Type, vk::ImageViewType)> {
    use vk::ImageViewType as View;
    let &[_, dim, _, arrayed, _, sampled, ..] = operands else { return Err("an image is cut short".into()) };
    let (class, texture, texels) = match sampled {
        2 => ('u', Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER),
        _ if is_combined => ('t', Type::COMBINED_IMAGE_SAMPLER, Type::UNIFORM_TEXEL_BUFFER),
        _ => ('t', Type::SAMPLED_IMAGE, Type::UNIFORM_TEXEL_BUFFER),
    };
    let views = match Dim::from_u32(dim) {
        Some(Dim::DimBuffer) => return Ok((class, texels, View::TYPE_1D)),
        Some(Dim::Dim1D) => [View::TYPE_1D, View::TYPE_1D_ARRAY],
        Some(Dim::Dim2D) => [View::TYPE_2D, View::TYPE_2D_ARRAY],
        Some(Dim::Dim3D) => [View::TYPE_3D; 2],
        Some(Dim::DimCube) => [View::CUBE, View::CUBE_ARRAY],
        // lavapipe reads the descriptor at the fragment's place, and never asks whether the pass has it.
        Some(Dim::DimSubpassData) => return Ok(('t', Type::INPUT_ATTACHMENT, View::TYPE_2D)),
        other => return Err(format!("an image of the kind {other:?} is not supported").into()),
    };
    Ok((class, texture, views[usize::from(arrayed != 0)]))
}

pub fn slot(module: &Module, variable: &Variable) -> Result<Slot> {
    let name = module.name(variable.id);
    if let Some(owner) = name.strip_prefix("counter.var.") {
        let owner = module.variables().find(|it| module.name(it.id) == owner).ok_or("a counter has no buffer")?;
        return Ok(Slot { is_counter: true, ..slot(module, &owner)? });
    }
    let (outer, count) = module.array(variable.ty)?.unwrap_or((variable.ty, Some(1)));
    let ty = element(module, variable)?;
    let unviewed = |class, descriptor| (class, descriptor, vk::ImageViewType::TYPE_2D);
    let (class, descriptor, view) = match module.ty(ty) {
        (Op::TypeImage, operands) => image(operands, ty != outer)?,
        (Op::TypeSampler, _) => unviewed('s', Type::SAMPLER),
        (Op::TypeStruct, members)
            if variable.class == StorageClass::StorageBuffer
                || module.decoration(ty, Decoration::BufferBlock).is_some() =>
        {
            let is_kept = |member| module.member_decoration(ty, member, Decoration::NonWritable).is_some();
            let is_read_only = module.decoration(variable.id, Decoration::NonWritable).is_some()
                || (0..members.len() as u32).all(is_kept);
            unviewed(if is_read_only { 't' } else { 'u' }, Type::STORAGE_BUFFER)
        }
        (Op::TypeStruct, _) => unviewed('b', Type::UNIFORM_BUFFER),
        (Op::TypeAccelerationStructureKHR, _) => unviewed('t', Type::ACCELERATION_STRUCTURE_KHR),
        (op, _) => return Err(format!("{op:?} is no resource").into()),
    };
    let number = |decoration| module.decoration(variable.id, decoration).unwrap_or(0);
    let (binding, set) = (number(Decoration::Binding), number(Decoration::DescriptorSet));
    let (first, space) = match ['t', 'u', 's'].get((binding / SHIFT).wrapping_sub(1) as usize) {
        _ if name.ends_with("DescriptorHeap") => (Register { class: 'h', index: 0 }, 0),
        Some(&class) => (Register { class, index: binding % SHIFT }, set),
        None => (Register { class, index: binding }, set),
    };
    let is_multisampled = matches!(module.ty(ty), (Op::TypeImage, [_, _, _, _, 1, ..]));
    Ok(Slot { first, space, count, descriptor, view, is_multisampled, is_counter: false })
}

/// DXC names an input after its semantic.
fn vertex_input(module: &Module, input: &varyings::Varying) -> VertexInput {
    let (name, location) = (module.name(input.variable), input.location);
    let full = name.strip_prefix("in.var.").unwrap_or_default();
    let semantic = full.trim_end_matches(|it: char| it.is_ascii_digit());
    let row = location - module.decoration(input.variable, Decoration::Location).unwrap_or(location);
    let index = full[semantic.len()..].parse().unwrap_or(0) + row;
    VertexInput { semantic: semantic.into(), index, location, is_located: true }
}

pub fn load(words: &[u32], interface: &mut Interface) -> Result<Shader> {
    let module = Module::new(words)?;
    let (stage, entry) = stage(&module)?;
    let mut spirv = words.to_vec();
    for variable in resources(&module) {
        for (decoration, number) in [(Decoration::DescriptorSet, 0), (Decoration::Binding, interface.slots.len())] {
            let stated = module.decorating(variable.id, decoration).ok_or("a resource has no set")?;
            spirv[stated.at + 2] = number as u32;
        }
        interface.slots.push(slot(&module, &variable)?);
    }
    interface.has_push_constants |= module.variables().any(|it| it.class == StorageClass::PushConstant);
    if stage == Stage::VERTEX {
        let (inputs, mentioned) = (varyings::of(&module, StorageClass::Input)?, module.mentioned());
        interface.inputs.extend(
            inputs.iter().filter(|input| mentioned.contains(&input.variable)).map(|input| vertex_input(&module, input)),
        );
    }
    Ok(Shader { stage, entry, spirv })
}
