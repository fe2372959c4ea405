//! The resources that the code uses, and their numbers.

use dixel_container::psv;
use dixel_ir::{Error, ResourceData, ResourceId, Result};
use dixel_spec::{
    ops::DxOp,
    resource::{ResourceClass, ResourceKind},
    triple::ShaderModel,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FunctionFacts, registers};
use crate::{
    low::{Module, Op, Val},
    lower::{Handles, bind_constant, properties_constant},
    program::Program,
    resource_types::misplaced,
};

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
    let mut used = Vec::with_capacity(functions.iter().map(|function| function.resources.len()).sum());
    used.extend(functions.iter().flat_map(|function| &function.resources));
    // DXC makes texture buffers of constant buffers, so they come after the other views.
    let kind = |source: ResourceId| ir.types.resource(ir.resources[source.index()].ty).map(|ty| ty.kind);
    used.sort_unstable_by_key(|&source| (kind(source) == Some(ResourceKind::TextureBuffer), source));
    used.dedup();
    let mut resources = Vec::with_capacity(used.len());
    for class in ResourceClass::AS_LISTED {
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
                has_counter: false,
                globally_coherent: ty.coherent,
                rasterizer_ordered: ty.ordered,
                uses_atomic_int64: functions.iter().any(|function| function.with_atomic_int64.contains(&source)),
            };
            UsedResource { source, ty, record }
        }));
    }

    registers::assign(program, &mut resources)?;
    // A library that is yet to be linked may lose one of the two.
    if program.target.shader_model() != ShaderModel::OFFLINE_LIBRARY {
        check_overlaps(program, &resources)?;
    }
    resources.iter().try_for_each(|resource| check_layout(program, resource))?;
    let counted = find_counters(program, functions, &mut resources, module, handles)?;
    patch_calls(program, functions, &resources, &counted, module, handles);
    Ok(resources)
}

pub(super) fn blame(program: &Program, resource: &UsedResource, problem: impl std::fmt::Display) -> Error {
    let psv::Resource { name, binding, class, .. } = resource.record;
    Error::new(format_args!("`{name}` at {} {problem}", binding.display(class)))
        .at(program.ir.resources[resource.source.index()].span)
}

fn check_layout(program: &Program, &UsedResource { source, ty, record }: &UsedResource) -> Result<()> {
    let declared = &program.ir.resources[source.index()];
    let Some(description) = declared.description.as_ref().filter(|_| ty.kind.has_rows() && program.keeps_names())
    else {
        return Ok(());
    };
    misplaced(&mut description.fields(record.name), ty.bytes, program.target).map_or(Ok(()), |member| {
        let message =
            format!("`{}` overlaps another member of `{}`, ends past it, or should start a row", member, record.name);
        Err(Error::new(message).at(declared.span))
    })
}

fn check_overlaps(program: &Program, resources: &[UsedResource]) -> Result<()> {
    let mut by_register: Vec<_> = resources.iter().collect();
    by_register.retain(|it| !it.record.binding.is_automatic());
    by_register.sort_unstable_by_key(|UsedResource { record, .. }| {
        (record.class, record.binding.space(), record.binding.register(), record.id)
    });
    let overlap = by_register.windows(2).find(|pair| {
        pair[0].record.class == pair[1].record.class && pair[0].record.binding.overlaps(pair[1].record.binding)
    });
    overlap.map_or(Ok(()), |pair| Err(blame(program, pair[1], format_args!("overlaps `{}`", pair[0].record.name))))
}

/// Marks the buffers whose counter is used, and gives the handles through which one is.
fn find_counters(
    program: &Program,
    functions: &[FunctionFacts],
    resources: &mut [UsedResource],
    module: &Module,
    handles: &Handles,
) -> Result<FxHashSet<Val>> {
    let (mut counted, mut steps) = (FxHashSet::default(), FxHashMap::default());
    let calls =
        functions.iter().filter(|function| function.updates_counters).flat_map(|function| module.calls(function.value));
    for (call, _) in calls.filter(|&(_, op)| op == DxOp::BufferUpdateCounter) {
        let &[handle, step] = module.arguments(call) else { continue };
        counted.insert(handle);
        let source = handles.of_value.get(handle).and_then(|handle| handle.resource);
        let Some(buffer) = resources.iter_mut().find(|resource| Some(resource.source) == source) else { continue };
        buffer.record.has_counter = true;
        if buffer.ty.coherent {
            return Err(blame(program, buffer, "is globally coherent, so it cannot have a counter"));
        }
        if *steps.entry(buffer.source).or_insert(step) != step && !program.is_library() {
            return Err(blame(program, buffer, "has its counter both incremented and decremented"));
        }
    }
    Ok(counted)
}

/// Tells handles what has only now been settled, and keeps constant rows inside their buffer, as the validator demands.
fn patch_calls(
    program: &Program,
    functions: &[FunctionFacts],
    resources: &[UsedResource],
    counted: &FxHashSet<Val>,
    module: &mut Module,
    handles: &Handles,
) {
    /// Where a call's arguments start among its operands.
    const FIRST: usize = 2;
    let mut by_source = vec![None; program.ir.resources.len()];
    resources.iter().for_each(|resource| by_source[resource.source.index()] = Some(resource));
    for (function, position) in functions.iter().flat_map(|it| (0..it.length).map(|position| (it.value, position))) {
        let call = module.body(function)[position];
        let Op::Call(op @ (DxOp::CreateHandle | DxOp::AnnotateHandle | DxOp::CBufferLoadLegacy)) = module[call].op
        else {
            continue;
        };
        if op == DxOp::CBufferLoadLegacy {
            let &[buffer, row] = module.arguments(call) else { continue };
            let rows = handles.of_value.get(buffer).map_or(0, |handle| handle.ty.bytes.div_ceil(16));
            if module.as_u32(row).is_some_and(|row| row >= rows) {
                let zero = module.i32(0);
                module.patch(call, FIRST + 1, zero);
            }
            continue;
        }
        let Some(handle) = handles.of_value.get(call) else { continue };
        let resource = handle.resource.and_then(|source| by_source[source.index()]);
        if op == DxOp::AnnotateHandle && resource.map_or(counted.contains(&call), |it| it.record.has_counter) {
            let properties = properties_constant(module, handle.ty, true);
            module.patch(call, FIRST + 1, properties);
        }
        let Some(&UsedResource { source, record, .. }) = resource.filter(|_| !program.is_library()) else { continue };
        let is_automatic = program.ir.resources[source.index()].binding.is_automatic();
        let (creation, register_at) = if op == DxOp::CreateHandle {
            let range = module.i32(record.id);
            module.patch(call, FIRST + 1, range);
            (call, FIRST + 2)
        } else {
            let creation = module.arguments(call)[0];
            if is_automatic {
                let bind = bind_constant(module, record.binding, record.class);
                module.patch(creation, FIRST, bind);
            }
            (creation, FIRST + 1)
        };
        if is_automatic {
            let index = module.operands(creation)[register_at];
            let (user, position, added) =
                module.as_u32(index).map_or((index, 1, 0), |known| (creation, register_at, known));
            let register = module.i32(record.binding.register().saturating_add(added));
            module.patch(user, position, register);
        }
    }
}
