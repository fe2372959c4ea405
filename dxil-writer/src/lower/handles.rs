//! Resource handles, in the three ways that shader models make them.

use dixel_ir::{Operand, ResourceData, ResourceId, Result, bail, ensure, op::Op};
use dixel_spec::{
    Coded,
    bitcode::BinaryOp,
    ops::DxOp,
    resource::{Binding, ComponentType, ResourceClass, ResourceKind},
    triple::{ShaderModel, Stage},
};
use rustc_hash::FxHashMap;

use super::{Lowerer, Step};
use crate::{
    low::{self, AddressSpace, Block, Mark, Module, Ty, Val, ValueMap},
    resource_types::symbol_type,
    signature::component_type,
};

#[derive(Clone, Copy)]
pub struct Handle {
    /// `None` for one from a descriptor heap.
    pub resource: Option<ResourceId>,
    pub ty: ResourceData,
    /// The validator cannot trace an element of a library's array back to its resource.
    pub is_traceable: bool,
}

#[derive(Default)]
pub struct Handles {
    /// What each handle that operations use stands for.
    pub of_value: ValueMap<Handle>,
    /// The globals through which a library reaches its resources.
    pub symbols: FxHashMap<ResourceId, Val>,
    /// Values read from constant buffers, each with its buffer and an offset within its variable.
    pub reads: Vec<(Val, ResourceId, u32)>,
    /// The registers of automatic arrays' computed elements, in which the first register is yet to be put.
    sums: FxHashMap<(ResourceId, Val, Block), Val>,
    /// By resource: the handle of its first element, if this function has made it.
    first_elements: Vec<Option<Val>>,
    later_elements: FxHashMap<(ResourceId, u32), Val>,
}

impl Handles {
    pub(super) fn clear(&mut self) {
        self.of_value.clear();
        self.symbols.clear();
        self.reads.clear();
    }

    pub(super) fn begin_function(&mut self, resources: usize) {
        self.first_elements.clear();
        self.first_elements.resize(resources, None);
        self.later_elements.clear();
        self.sums.clear();
    }
}

impl Handle {
    /// The texel's components as the format has them: 64-bit ones are pairs of words, and the validator knows
    /// normalised ones only at 32 bits.
    pub fn component_type(ty: ResourceData) -> ComponentType {
        match (ty.texel().scalar, ty.unorm, ty.snorm) {
            (_, true, _) => ComponentType::UnormF32,
            (_, _, true) => ComponentType::SnormF32,
            (scalar, ..) if scalar.bits() == 64 => ComponentType::U32,
            (scalar, ..) => component_type(scalar),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn resource_type(&self, handle: Operand) -> ResourceData {
        self.ir
            .types
            .resource(self.ir.type_of(handle))
            .unwrap_or_else(|| unreachable!("the verifier demands a resource"))
    }

    pub(super) fn indexed_handle(&mut self, step: &Step) {
        let is_non_uniform = matches!(step.op, Op::NonUniformElement | Op::NonUniformHeapHandle);
        let handle = match (step.operands[0], self.ir.types.resource(step.ty)) {
            (Operand::Resource(id), _) => self.bound_handle(id, Some((self.at(step.runs[1], 0), is_non_uniform))),
            (_, Some(ty)) => self.heap_handle(ty, self.at(step.runs[0], 0), is_non_uniform),
            _ => unreachable!("the verifier demands a resource"),
        };
        self.push(handle);
    }

    pub(super) fn numbered_handle(&mut self, step: &Step) -> Result<()> {
        let (number, index) = (self.at(step.runs[0], 0), self.at(step.runs[1], 0));
        let is_non_uniform = self.b.as_bits(self.at(step.runs[2], 0)) != Some(0) && self.b.as_bits(index).is_none();
        let ty = self.ir.types.resource(step.ty).unwrap_or_else(|| unreachable!("the verifier demands a resource"));
        let handle = match self.b.as_u32(number).filter(|_| !self.b.is_unset(number)) {
            None => {
                self.cursor.wanted_constants += 1;
                let handle = self.b.types.handle();
                self.b.effect(low::Op::Unknown, handle, &[])
            }
            Some(u32::MAX) => self.heap_handle(ty, index, is_non_uniform),
            Some(number) if number as usize >= self.ir.resources.len() => bail!("no resource has the number {number}"),
            Some(number) => {
                let (id, resource) = (ResourceId::at(number as usize), &self.ir.resources[number as usize]);
                let declared = self.resource_type(Operand::Resource(id));
                let fits = ResourceData { coherent: declared.coherent, ..ty } == declared;
                ensure!(fits, "`{}` is a {declared}, not a {ty}", resource.name);
                self.bound_handle(id, Some((index, is_non_uniform)))
            }
        };
        self.push(handle);
        Ok(())
    }

    fn heap_handle(&mut self, ty: ResourceData, index: Val, is_non_uniform: bool) -> Val {
        let arguments = [index, self.b.i1(ty.kind == ResourceKind::Sampler), self.b.i1(is_non_uniform)];
        let raw = self.b.call(DxOp::CreateHandleFromHeap, Ty::VOID, &arguments);
        let handle = annotate(self.b, raw, ty);
        self.s.handles.of_value.insert(handle, Handle { resource: None, ty, is_traceable: false });
        handle
    }

    /// The handle of a declared resource. One with a constant index is made once, at the start of the function.
    pub(super) fn bound_handle(&mut self, id: ResourceId, element: Option<(Val, bool)>) -> Val {
        let last = self.ir.resources[id.index()].binding.count() - 1;
        let known = element
            .filter(|_| last > 0)
            .map_or(Some(0), |(index, _)| self.b.as_u32(index))
            .map(|known| known.min(last));
        match (known, element) {
            (None, Some((index, is_non_uniform))) => self.create_handle(id, index, is_non_uniform),
            (None | Some(0), _) => self.s.handles.first_elements[id.index()].unwrap_or_else(|| {
                let handle = self.hoisted_handle(id, 0);
                *self.s.handles.first_elements[id.index()].insert(handle)
            }),
            (Some(index), _) => self.s.handles.later_elements.get(&(id, index)).copied().unwrap_or_else(|| {
                let handle = self.hoisted_handle(id, index);
                *self.s.handles.later_elements.entry((id, index)).or_insert(handle)
            }),
        }
    }

    fn hoisted_handle(&mut self, id: ResourceId, index: u32) -> Val {
        let (index, start) = (self.b.i32(index), self.b.begin_hoisting());
        let handle = self.create_handle(id, index, false);
        self.b.end_hoisting(start);
        handle
    }

    fn create_handle(&mut self, id: ResourceId, index: Val, is_non_uniform: bool) -> Val {
        let (ty, binding) = (self.resource_type(Operand::Resource(id)), self.ir.resources[id.index()].binding);
        let is_annotated = self.target.shader_model() >= ShaderModel::V6_6;
        let raw = if self.target.stage() == Stage::Library {
            self.library_handle(id, index, is_non_uniform, is_annotated)
        } else {
            let b = &mut *self.b;
            // Ranges and automatic registers get their real numbers once it is known which resources are used.
            let register = match b.as_u32(index) {
                _ if !binding.is_automatic() => b.binary_with(BinaryOp::Add, index, binding.register()),
                Some(_) => index,
                None => {
                    let zero = b.i32(0);
                    *self
                        .s
                        .handles
                        .sums
                        .entry((id, index, b.current()))
                        .or_insert_with(|| b.effect(low::Op::Binary(BinaryOp::Add), Ty::I32, &[index, zero]))
                }
            };
            let is_non_uniform = b.i1(is_non_uniform);
            if is_annotated {
                let binding = if binding.is_automatic() { Binding::automatic(id.index() as u32) } else { binding };
                let bind = bind_constant(b, binding, ty.class());
                b.call(DxOp::CreateHandleFromBinding, Ty::VOID, &[bind, register, is_non_uniform])
            } else {
                let (class, range) = (b.i8(ty.class().code()), b.i32(id.index() as u32));
                b.call(DxOp::CreateHandle, Ty::VOID, &[class, range, register, is_non_uniform])
            }
        };
        let handle = if is_annotated { annotate(self.b, raw, ty) } else { raw };
        let is_traceable = self.target.stage() != Stage::Library || binding.count() == 1;
        self.s.handles.of_value.insert(handle, Handle { resource: Some(id), ty, is_traceable });
        handle
    }

    fn library_handle(&mut self, id: ResourceId, index: Val, is_non_uniform: bool, is_annotated: bool) -> Val {
        let (ty, resource) = (self.resource_type(Operand::Resource(id)), &self.ir.resources[id.index()]);
        let b = &mut *self.b;
        let symbol = *self.s.handles.symbols.entry(id).or_insert_with(|| {
            let whole = match (is_annotated.then(|| b.types.handle()), resource.binding.count()) {
                (None, _) => symbol_type(b, self.target, resource, ty),
                (Some(handle), 1) => handle,
                (Some(handle), count) => b.types.array(handle, if count == Binding::UNBOUNDED { 0 } else { count }),
            };
            let name = b.symbols.format(format_args!("\u{1}?{}@@3U{}@@A", resource.name, id.index()));
            b.add_global(name, whole, AddressSpace::Default, None)
        });
        let address = match b.as_u32(index) {
            _ if resource.binding.count() == 1 => symbol,
            // An unbounded array has no elements, which the validator holds against an instruction only.
            Some(_) => b.constant_element(symbol, index),
            None => b.gep(symbol, &[index], if is_non_uniform { Mark::NonUniform } else { Mark::None }),
        };
        let loaded = b.load(address);
        b.call_on(DxOp::CreateHandleForLib, &[loaded])
    }
}

fn annotate(b: &mut low::Builder, raw: Val, ty: ResourceData) -> Val {
    let properties = properties_constant(b, ty, false);
    b.call(DxOp::AnnotateHandle, Ty::VOID, &[raw, properties])
}

pub fn bind_constant(module: &mut Module, binding: Binding, class: ResourceClass) -> Val {
    let [first, last, space] =
        [binding.register(), binding.last_register(), binding.space()].map(|field| module.i32(field));
    let (class, ty) =
        (module.i8(class.code()), module.types.structure("dx.types.ResBind", &[Ty::I32, Ty::I32, Ty::I32, Ty::I8]));
    module.aggregate(ty, &[first, last, space, class])
}

pub fn properties_constant(module: &mut Module, ty: ResourceData, has_counter: bool) -> Val {
    let traits = [ty.class() == ResourceClass::Uav, ty.ordered, ty.coherent, ty.comparison || has_counter];
    let shape = ty.kind.code() | ty.alignment.ilog2() << 8;
    let basic = traits.into_iter().zip(12..).fold(shape, |word, (is_set, bit)| word | u32::from(is_set) << bit);
    // A 64-bit number counts as one component, though its format has two.
    let texel = Handle::component_type(ty).code() | ty.texel().scalars() << 8 | u32::from(ty.samples) << 16;
    let words = [basic, if ty.kind.is_typed() { texel } else { ty.bytes }].map(|word| module.i32(word));
    let properties = module.types.structure("dx.types.ResourceProperties", &[Ty::I32; 2]);
    module.aggregate(properties, &words)
}
