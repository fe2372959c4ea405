//! The calls that make a handle.
//!
//! | Resource                  | Before model 6.6                | From 6.6 on, followed by `annotateHandle` |
//! | ------------------------- | ------------------------------- | ----------------------------------------- |
//! | Declared, in a shader     | `createHandle`                  | `createHandleFromBinding`                 |
//! | Declared, in a library    | A load and `createHandleForLib` | The same                                  |
//! | From a descriptor heap    |                                 | `createHandleFromHeap`                    |

use dixel_container::psv;
use dixel_ir::ResourceData;
use dixel_spec::{
    Coded,
    bitcode::BinaryOp,
    ops::{DxOp, Type},
    resource::{Binding, ResourceClass, ResourceKind},
    triple::ShaderModel,
};
use rustc_hash::FxHashSet;

use super::UsedResource;
use crate::{
    low::{AddressSpace, Builder, Mark, Module, Ty, Val, View},
    program::Program,
    resource_types::{symbol_type, texel_component},
};

pub struct Expander<'a, 'ir> {
    program: &'a Program<'ir>,
    resources: &'a mut [UsedResource<'ir>],
    /// By resource of the public IR: its place among the used ones.
    places: Vec<usize>,
    counted_heap_handles: FxHashSet<Val>,
    annotates: bool,
}

/// Which resource of an array or heap a handle is for.
#[derive(Clone, Copy)]
struct Element {
    index: Val,
    is_non_uniform: bool,
}

impl<'a, 'ir> Expander<'a, 'ir> {
    pub fn new(
        program: &'a Program<'ir>,
        resources: &'a mut [UsedResource<'ir>],
        counted_heap_handles: FxHashSet<Val>,
    ) -> Self {
        let mut places = vec![usize::MAX; program.ir.resources.len()];
        for (place, resource) in resources.iter().enumerate() {
            places[resource.source.index()] = place;
        }
        let annotates = program.target.shader_model() >= ShaderModel::V6_6;
        Self { program, resources, places, counted_heap_handles, annotates }
    }

    pub fn expand(&mut self, b: &mut Builder, handle: Val, view: View) {
        let element = Element { index: b.operands(handle)[1], is_non_uniform: b[handle].mark == Mark::NonUniform };
        let Some(source) = view.resource else {
            let bare = from_heap(b, view.ty, element);
            annotate(b, bare, view.ty, self.counted_heap_handles.contains(&handle));
            return;
        };
        let resource = &mut self.resources[self.places[source.index()]];
        let bare = if self.program.is_library() {
            let symbol = resource.symbol.unwrap_or_else(|| declare_symbol(b, self.program, resource, self.annotates));
            resource.symbol = Some(symbol);
            let loaded = load_symbol(b, symbol, resource.record.binding, element);
            if view.is_lent {
                return;
            }
            call(b, DxOp::CreateHandleForLib, b[loaded].ty, &[loaded])
        } else if self.annotates {
            from_binding(b, &resource.record, element)
        } else {
            from_id(b, &resource.record, element)
        };
        if self.annotates {
            annotate(b, bare, view.ty, resource.record.has_counter);
        }
    }
}

/// Handles went through CSE before they were expanded, so their calls skip it.
fn call(b: &mut Builder, op: DxOp, overload: Ty, arguments: &[Val]) -> Val {
    b.call_shared_if(false, op, overload, arguments)
}

/// An index that is a constant, kept within the array as the validator demands.
fn constant_index(module: &Module, index: Val, binding: Binding) -> Option<u32> {
    module.as_u32(index).map(|known| known.min(binding.count() - 1))
}

fn register(b: &mut Builder, binding: Binding, index: Val) -> Val {
    match constant_index(b, index, binding) {
        Some(known) => b.i32(binding.register().saturating_add(known)),
        None => b.binary_with(BinaryOp::Add, index, binding.register()),
    }
}

fn from_id(b: &mut Builder, record: &psv::Resource, element: Element) -> Val {
    let register = register(b, record.binding, element.index);
    let arguments = [b.i8(record.class.code()), b.i32(record.id), register, b.i1(element.is_non_uniform)];
    call(b, DxOp::CreateHandle, Ty::VOID, &arguments)
}

fn from_binding(b: &mut Builder, record: &psv::Resource, element: Element) -> Val {
    let binding = record.binding;
    let register = register(b, binding, element.index);
    let fields =
        [b.i32(binding.register()), b.i32(binding.last_register()), b.i32(binding.space()), b.i8(record.class.code())];
    let ty = b.dxil_type(Type::Binding, Ty::VOID);
    let arguments = [b.aggregate(ty, &fields), register, b.i1(element.is_non_uniform)];
    call(b, DxOp::CreateHandleFromBinding, Ty::VOID, &arguments)
}

fn from_heap(b: &mut Builder, ty: ResourceData, element: Element) -> Val {
    let arguments = [element.index, b.i1(ty.kind == ResourceKind::Sampler), b.i1(element.is_non_uniform)];
    call(b, DxOp::CreateHandleFromHeap, Ty::VOID, &arguments)
}

fn load_symbol(b: &mut Builder, symbol: Val, binding: Binding, element: Element) -> Val {
    let address = match constant_index(b, element.index, binding) {
        _ if binding.count() == 1 => symbol,
        // An unbounded array has no elements, which the validator holds against an instruction but not a constant.
        Some(known) => {
            let index = b.i32(known);
            b.constant_element(symbol, index)
        }
        None => b.gep(symbol, &[element.index], if element.is_non_uniform { Mark::NonUniform } else { Mark::None }),
    };
    b.load(address)
}

/// Finishes a handle that another library has lent.
pub fn adopt(b: &mut Builder, lent: Val, ty: ResourceData) -> Val {
    let bare = call(b, DxOp::CreateHandleForLib, b[lent].ty, &[lent]);
    annotate(b, bare, ty, false)
}

/// The global through which a library reaches a resource.
fn declare_symbol(module: &mut Module, program: &Program, resource: &UsedResource, holds_handles: bool) -> Val {
    let declared = &program.ir.resources[resource.source.index()];
    let ty = if holds_handles {
        let handle = module.types.handle();
        match declared.binding.count() {
            1 => handle,
            Binding::UNBOUNDED => module.types.array(handle, 0),
            count => module.types.array(handle, count),
        }
    } else {
        symbol_type(module, program.target, declared, resource.ty)
    };
    let name = module.symbols.format(format_args!("\u{1}?{}@@3U{}@@A", declared.name, resource.source.index()));
    module.add_global(name, ty, AddressSpace::Default, None)
}

fn annotate(b: &mut Builder, bare: Val, ty: ResourceData, has_counter: bool) -> Val {
    let words = properties(ty, has_counter).map(|word| b.i32(word));
    let structure = b.dxil_type(Type::Properties, Ty::VOID);
    let arguments = [bare, b.aggregate(structure, &words)];
    call(b, DxOp::AnnotateHandle, Ty::VOID, &arguments)
}

/// The two words of `dx.types.ResourceProperties`.
fn properties(ty: ResourceData, has_counter: bool) -> [u32; 2] {
    let basics = ty.kind.code()
        | ty.alignment.ilog2() << 8
        | u32::from(ty.class() == ResourceClass::Uav) << 12
        | u32::from(ty.ordered) << 13
        | u32::from(ty.coherent) << 14
        | u32::from(ty.comparison || has_counter) << 15
        | u32::from(ty.reorder_coherent) << 16;
    if !ty.kind.is_typed() {
        return [basics, ty.feedback.map_or(ty.bytes, Coded::code)];
    }
    // A 64-bit number counts as one component, though its format has two.
    [basics, texel_component(ty).code() | ty.texel().scalars() << 8 | u32::from(ty.samples) << 16]
}
