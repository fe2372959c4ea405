//! The calls that make a handle.
//!
//! | Resource                  | Before model 6.6                | From 6.6 on, followed by `annotateHandle` |
//! | ------------------------- | ------------------------------- | ----------------------------------------- |
//! | Declared, in a shader     | `createHandle`                  | `createHandleFromBinding`                 |
//! | Declared, in a library    | A load and `createHandleForLib` | The same                                  |
//! | From a descriptor heap    |                                 | `createHandleFromHeap`                    |

use dixel_container::psv;
use dixel_ir::{ResourceData, Set};
use dixel_spec::{
    Coded,
    bitcode::BinaryOp,
    ops::{DxOp, Type},
    resource::{Binding, ResourceClass, ResourceKind},
    triple::ShaderModel,
};

use super::{UsedResource, symbols::Symbols};
use crate::{
    low::{Builder, Mark, Module, Ty, Val, View},
    program::Program,
    resource_types::{declared_lengths, texel_component},
};

pub struct Expander<'a, 'ir> {
    program: &'a Program<'ir>,
    resources: &'a mut [UsedResource<'ir>],
    /// By resource of the public IR: its place among the used ones.
    places: Vec<usize>,
    counted_heap_handles: Set<Val>,
    annotates: bool,
    symbols: Symbols,
    structs: Structs,
}

/// The structs that every handle's calls take, once they have been made.
#[derive(Default)]
struct Structs {
    binding: Option<Ty>,
    properties: Option<Ty>,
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
        counted_heap_handles: Set<Val>,
    ) -> Self {
        let mut places = vec![usize::MAX; program.ir.resources.len()];
        for (place, resource) in resources.iter().enumerate() {
            places[resource.source.index()] = place;
        }
        let annotates = program.target.shader_model() >= ShaderModel::V6_6;
        Self {
            program,
            resources,
            places,
            counted_heap_handles,
            annotates,
            symbols: Symbols::default(),
            structs: Structs::default(),
        }
    }

    pub fn expand(&mut self, b: &mut Builder, handle: Val, view: View) {
        let element = Element { index: b.operands(handle)[1], is_non_uniform: b[handle].mark == Mark::NonUniform };
        let Some(source) = view.resource else {
            let bare = from_heap(b, view.ty, element);
            annotate(b, &mut self.structs, bare, view.ty, self.counted_heap_handles.contains(&handle));
            return;
        };
        let resource = &mut self.resources[self.places[source.index()]];
        let bare = if self.program.is_library() {
            let symbol =
                resource.symbol.unwrap_or_else(|| self.symbols.declare(b, self.program, resource, self.annotates));
            resource.symbol = Some(symbol);
            let lengths = declared_lengths(&self.program.ir.resources[source.index()], resource.ty.kind);
            let loaded = load_symbol(b, symbol, resource.record.binding, lengths, element);
            if view.is_lent {
                return;
            }
            call(b, DxOp::CreateHandleForLib, b[loaded].ty, &[loaded])
        } else if self.annotates {
            from_binding(b, &mut self.structs, &resource.record, element)
        } else {
            from_id(b, &resource.record, element)
        };
        if self.annotates {
            annotate(b, &mut self.structs, bare, view.ty, resource.record.has_counter);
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

fn from_binding(b: &mut Builder, structs: &mut Structs, record: &psv::Resource, element: Element) -> Val {
    let binding = record.binding;
    let register = register(b, binding, element.index);
    let fields =
        [b.i32(binding.register()), b.i32(binding.last_register()), b.i32(binding.space()), b.i8(record.class.code())];
    let ty = *structs.binding.get_or_insert_with(|| b.dxil_type(Type::Binding, Ty::VOID));
    let arguments = [b.aggregate(ty, &fields), register, b.i1(element.is_non_uniform)];
    call(b, DxOp::CreateHandleFromBinding, Ty::VOID, &arguments)
}

fn from_heap(b: &mut Builder, ty: ResourceData, element: Element) -> Val {
    let arguments = [element.index, b.i1(ty.kind == ResourceKind::Sampler), b.i1(element.is_non_uniform)];
    call(b, DxOp::CreateHandleFromHeap, Ty::VOID, &arguments)
}

/// `lengths` are the dimensions of an array whose symbol keeps them.
fn load_symbol(b: &mut Builder, symbol: Val, binding: Binding, lengths: Option<&[u32]>, element: Element) -> Val {
    let known = constant_index(b, element.index, binding).or((binding.count() == 1).then_some(0));
    let mut outermost = known.map_or(element.index, |known| b.i32(known));
    let mut path = Vec::new();
    for &length in lengths.unwrap_or_default().iter().skip(1).rev() {
        path.push(b.binary_with(BinaryOp::URem, outermost, length));
        outermost = b.binary_with(BinaryOp::UDiv, outermost, length);
    }
    path.push(outermost);
    path.reverse();
    let address = match known {
        _ if lengths.map_or(binding.count() == 1, <[u32]>::is_empty) => symbol,
        // An unbounded array has no elements, which the validator holds against an instruction but not a constant.
        Some(_) => b.constant_gep(symbol, &path),
        None => b.gep(symbol, &path, if element.is_non_uniform { Mark::NonUniform } else { Mark::None }),
    };
    b.load(address)
}

/// Finishes a handle that another library has lent.
pub fn adopt(b: &mut Builder, lent: Val, ty: ResourceData) -> Val {
    let bare = call(b, DxOp::CreateHandleForLib, b[lent].ty, &[lent]);
    annotate(b, &mut Structs::default(), bare, ty, false)
}

fn annotate(b: &mut Builder, structs: &mut Structs, bare: Val, ty: ResourceData, has_counter: bool) -> Val {
    let words = properties(ty, has_counter).map(|word| b.i32(word));
    let structure = *structs.properties.get_or_insert_with(|| b.dxil_type(Type::Properties, Ty::VOID));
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
