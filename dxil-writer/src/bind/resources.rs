//! The resources that the code uses: their ids, their counters, and whether they can be bound as declared.

use std::fmt::Display;

use dixel_container::psv;
use dixel_ir::{Code, Error, Map, ResourceData, ResourceId, Result, Set, heap_sort};
use dixel_spec::{
    ops::{DxOp, Operand},
    resource::{Binding, ResourceClass, ResourceKind},
    triple::ShaderModel,
};

use crate::{
    low::{Builder, Module, Ty, Val},
    program::Program,
    resource_types::misplaced,
};

pub struct UsedResource<'a> {
    pub source: ResourceId,
    /// As declared. A handle's view of it may differ in coherence.
    pub ty: ResourceData,
    pub record: psv::Resource<'a>,
    /// The global through which a library reaches it.
    pub symbol: Option<Val>,
    /// The struct that stands for it in metadata, or the array of them. It is void until binding ends.
    pub symbol_type: Ty,
}

impl UsedResource<'_> {
    pub fn blame(&self, program: &Program, problem: impl Display) -> Error {
        let psv::Resource { name, binding, class, .. } = self.record;
        Error::of(Code::Resource, format_args!("`{name}` at {} {problem}", binding.display(class)))
            .at(program.ir.resources[self.source.index()].span)
    }
}

/// Lists the used resources by class, and numbers those of each class in the order of their declarations.
pub fn number<'a>(program: &Program<'a>, module: &Module) -> Vec<UsedResource<'a>> {
    let ir = program.ir;
    let type_of = |source: ResourceId| {
        let ty = ir.types.resource(ir.resources[source.index()].ty);
        ty.unwrap_or_else(|| unreachable!("a resource has a resource's type"))
    };
    let mut used = Vec::with_capacity(ir.resources.len());
    for source in module.live_views().filter_map(|view| view.resource) {
        let ty = type_of(source);
        // DXC makes texture buffers of constant buffers, so they come after the other views.
        used.push((ty.kind == ResourceKind::TextureBuffer, source, ty.class()));
    }
    heap_sort(&mut used);
    used.dedup();

    let mut resources = Vec::with_capacity(used.len());
    for class in ResourceClass::AS_LISTED {
        let members = used.iter().filter(|&&(.., its_class)| its_class == class);
        for (&(_, source, _), id) in members.zip(0..) {
            let ty = type_of(source);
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
                reorder_coherent: ty.reorder_coherent,
                uses_atomic_int64: false,
            };
            resources.push(UsedResource { source, ty, record, symbol: None, symbol_type: Ty::VOID });
        }
    }
    resources
}

pub fn check(program: &Program, resources: &[UsedResource]) -> Result<()> {
    // A library that is yet to be linked may lose one of two that overlap.
    if resources.len() > 1 && program.target.shader_model() != ShaderModel::OFFLINE_LIBRARY {
        check_overlaps(program, resources)?;
    }
    resources.iter().try_for_each(|resource| check_layout(program, resource))
}

fn check_overlaps(program: &Program, resources: &[UsedResource]) -> Result<()> {
    let mut by_register = Vec::with_capacity(resources.len());
    for (position, UsedResource { record, .. }) in resources.iter().enumerate() {
        if !record.binding.is_automatic() {
            by_register.push((record.class, record.binding.space(), record.binding.register(), position));
        }
    }
    heap_sort(&mut by_register);
    for &[(.., earlier), (.., later)] in by_register.array_windows() {
        let (earlier, later) = (&resources[earlier].record, &resources[later]);
        if earlier.class == later.record.class && earlier.binding.overlaps(later.record.binding) {
            return Err(overlap(program, earlier, later));
        }
    }
    Ok(())
}

/// An array has one binding in Vulkan, so its overlap here comes as a surprise.
#[cold]
fn overlap(program: &Program, earlier: &psv::Resource, later: &UsedResource) -> Error {
    let error = later.blame(program, format_args!("overlaps `{}`", earlier.name));
    let Some(array) = [earlier, &later.record].into_iter().find(|it| it.binding.count() > 1) else { return error };
    let error = match array.binding.count() {
        Binding::UNBOUNDED => error.with_note(format_args!("`{}` takes the rest of its space", array.name)),
        count => error.with_note(format_args!("`{}` takes {count} registers", array.name)),
    };
    error.with_note("in GLSL and SPIR-V, `--register` moves a resource")
}

fn check_layout(program: &Program, &UsedResource { source, ty, record, .. }: &UsedResource) -> Result<()> {
    let declared = &program.ir.resources[source.index()];
    if let Some(description) = &declared.description
        && ty.kind.has_rows()
        && program.keeps_names()
        && let Some(member) = misplaced(&mut description.fields(record.name), ty.bytes, program.target)
    {
        let message =
            format!("`{member}` overlaps another member of `{}`, ends past it, or should start a row", record.name);
        return Err(Error::of(Code::Resource, message).at(declared.span));
    }
    Ok(())
}

/// Marks the declared buffers whose counter is used, and gives the handles from a heap whose counter is.
pub fn find_counters(
    program: &Program,
    functions: &[Val],
    resources: &mut [UsedResource],
    module: &Builder,
) -> Result<Set<Val>> {
    let mut from_heap = Set::default();
    if !module.has_called(DxOp::BufferUpdateCounter) {
        return Ok(from_heap);
    }
    let mut steps = Map::default();
    let calls = functions.iter().flat_map(|&function| module.calls(function));
    for (call, _) in calls.filter(|&(_, op)| op == DxOp::BufferUpdateCounter) {
        let handle = module.argument(call, Operand::Resource);
        let step = module.argument(call, Operand::Step);
        let source = module.view(handle).and_then(|view| view.resource);
        let Some(buffer) = resources.iter_mut().find(|resource| Some(resource.source) == source) else {
            from_heap.insert(handle);
            continue;
        };
        buffer.record.has_counter = true;
        if buffer.ty.coherent {
            return Err(buffer.blame(program, "is globally coherent, so it cannot have a counter"));
        }
        let first_step = *steps.get_or_insert_with(buffer.source, || step);
        if step != first_step && !program.is_library() {
            return Err(buffer.blame(program, "has its counter both incremented and decremented"));
        }
    }
    Ok(from_heap)
}
