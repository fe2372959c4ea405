//! The resources that the code uses: their numbers, and whether their registers are free and provided.

use dixel_container::psv;
use dixel_ir::{Error, ResourceData, ResourceId, Result, ensure};
use dixel_spec::{
    flags::ShaderFlags,
    ops::DxOp,
    resource::{ResourceClass, ResourceKind},
    root_signature::{RootFlags, RootSignature, Visibility, stage_access},
    triple::Stage,
};
use rustc_hash::FxHashMap;

use super::FunctionFacts;
use crate::{low::Module, lower::Handles, program::Program};

pub struct UsedResource<'a> {
    pub source: ResourceId,
    pub ty: ResourceData,
    pub record: psv::Resource<'a>,
}

pub fn number<'a>(
    program: &Program<'a>,
    functions: &[FunctionFacts],
    module: &mut Module,
    handles: &Handles,
) -> Result<Vec<UsedResource<'a>>> {
    let ir = program.ir;
    let mut used: Vec<_> = functions.iter().flat_map(|function| &function.resources).copied().collect();
    used.sort_unstable();
    used.dedup();
    let mut resources = Vec::with_capacity(used.len());
    for class in [ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav] {
        let typed =
            used.iter().filter_map(|&source| Some((source, ir.types.resource(ir.resources[source.index()].ty)?)));
        resources.extend(typed.filter(|(_, ty)| ty.class() == class).zip(0..).map(|((source, ty), id)| {
            let declared = &ir.resources[source.index()];
            let record = psv::Resource {
                name: &declared.name,
                class,
                kind: ty.kind,
                id,
                binding: declared.binding,
                has_counter: ty.counter,
                globally_coherent: ty.coherent,
                rasterizer_ordered: ty.ordered,
                uses_atomic_int64: functions.iter().any(|function| function.with_atomic_int64.contains(&source)),
            };
            UsedResource { source, ty, record }
        }));
    }

    // Shaders of one library may be bound by different local root signatures.
    if !program.is_library() {
        check_overlaps(program, &resources)?;
    }
    patch_calls(program, functions, &resources, module, handles)?;
    Ok(resources)
}

fn blame(program: &Program, resource: &UsedResource, problem: impl std::fmt::Display) -> Error {
    let psv::Resource { name, binding, class, .. } = resource.record;
    Error::new(format_args!("`{name}` at {} {problem}", binding.display(class)))
        .at(program.ir.resources[resource.source.index()].span)
}

fn check_overlaps(program: &Program, resources: &[UsedResource]) -> Result<()> {
    let mut by_register: Vec<_> = resources.iter().collect();
    by_register
        .sort_by_key(|UsedResource { record, .. }| (record.class, record.binding.space(), record.binding.register()));
    let overlap = by_register.windows(2).find(|pair| {
        pair[0].record.class == pair[1].record.class && pair[0].record.binding.overlaps(pair[1].record.binding)
    });
    overlap.map_or(Ok(()), |pair| Err(blame(program, pair[1], format_args!("overlaps `{}`", pair[0].record.name))))
}

pub fn check_coverage(
    program: &Program,
    signature: &RootSignature,
    resources: &[UsedResource],
    flags: ShaderFlags,
) -> Result<()> {
    let stage = program.target.stage();
    let ((visibility, denial), provided) = (stage_access(stage), signature.provided());
    ensure!(!signature.flags.contains(RootFlags::LOCAL), "a local root signature belongs in a library, as a subobject");
    for (needs, allows, heap) in [
        (ShaderFlags::RESOURCE_HEAP, RootFlags::RESOURCE_HEAP, "resource"),
        (ShaderFlags::SAMPLER_HEAP, RootFlags::SAMPLER_HEAP, "sampler"),
    ] {
        ensure!(
            !flags.contains(needs) || signature.flags.contains(allows),
            "the root signature does not allow indexing the {heap} heap"
        );
    }
    for resource in resources {
        let psv::Resource { class, binding, kind, has_counter, .. } = resource.record;
        let covering = provided.iter().find(|range| {
            (range.visibility == Visibility::All || range.visibility == visibility)
                && (range.class, range.binding.space()) == (class, binding.space())
                && range.binding.register() <= binding.register()
                && binding.last_register() <= range.binding.last_register()
        });
        let needs_descriptor = kind.is_typed() || has_counter;
        match covering {
            None => {
                return Err(blame(
                    program,
                    resource,
                    format_args!("is not in the root signature for a {stage} shader"),
                ));
            }
            Some(_) if signature.flags.intersects(denial) => {
                return Err(blame(
                    program,
                    resource,
                    format_args!("is used, but the root signature denies {stage} shaders access"),
                ));
            }
            Some(range) if range.by_address && needs_descriptor => {
                return Err(blame(
                    program,
                    resource,
                    "needs a descriptor table, but the root signature has a root descriptor",
                ));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// Gives handles their range's number, and keeps constant rows inside their buffer, as the validator demands.
fn patch_calls(
    program: &Program,
    functions: &[FunctionFacts],
    resources: &[UsedResource],
    module: &mut Module,
    handles: &Handles,
) -> Result<()> {
    let by_source: FxHashMap<_, _> = resources.iter().map(|resource| (resource.source, resource)).collect();
    let (mut patches, mut counter_steps) = (Vec::new(), FxHashMap::default());
    for (call, op) in functions.iter().flat_map(|function| module.calls(function.value)) {
        let arguments = module.arguments(call);
        let resource = |handle| by_source.get(&handles.of_value.get(&handle)?.resource?).copied();
        match op {
            DxOp::CreateHandle => patches.extend(resource(call).map(|resource| (call, resource.record.id))),
            DxOp::CBufferLoadLegacy => {
                let rows = handles.of_value.get(&arguments[0]).map_or(0, |handle| handle.ty.bytes.div_ceil(16));
                patches.extend(module.as_u32(arguments[1]).filter(|&row| row >= rows).map(|_| (call, 0)));
            }
            DxOp::BufferUpdateCounter => {
                let Some(buffer) =
                    resource(arguments[0]).filter(|buffer| buffer.ty.kind == ResourceKind::StructuredBuffer)
                else {
                    continue;
                };
                if *counter_steps.entry(buffer.source).or_insert(arguments[1]) != arguments[1]
                    && program.target.stage() != Stage::Library
                {
                    return Err(blame(program, buffer, "has its counter both incremented and decremented"));
                }
            }
            _ => {}
        }
    }
    patches.into_iter().for_each(|(call, number)| module.replace_argument(call, 1, number));
    Ok(())
}
