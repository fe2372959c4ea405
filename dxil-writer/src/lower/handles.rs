//! Resource handles, in the three ways that shader models make them.

use dixel_ir::{Operand, ResourceData, ResourceId, Scalar, op::Op};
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
    low::{AddressSpace, Mark, Module, Ty, Val},
    signature::component_type,
};

#[derive(Clone, Copy)]
pub struct Handle {
    /// `None` for one from a descriptor heap.
    pub resource: Option<ResourceId>,
    pub ty: ResourceData,
}

#[derive(Default)]
pub struct Handles {
    /// What each handle that operations use stands for.
    pub of_value: FxHashMap<Val, Handle>,
    /// The globals through which a library reaches its resources.
    pub symbols: FxHashMap<ResourceId, Val>,
    hoisted: FxHashMap<(ResourceId, u32), Val>,
}

impl Handles {
    pub(super) fn clear(&mut self) {
        self.of_value.clear();
        self.symbols.clear();
    }

    pub(super) fn begin_function(&mut self) {
        self.hoisted.clear();
    }
}

impl Handle {
    /// The texel's components as the format has them: 64-bit ones are pairs of words.
    pub fn component_type(ty: ResourceData) -> ComponentType {
        match (ty.texel().scalar, ty.unorm, ty.snorm) {
            (Scalar::F16, true, _) => ComponentType::UnormF16,
            (Scalar::F16, _, true) => ComponentType::SnormF16,
            (_, true, _) => ComponentType::UnormF32,
            (_, _, true) => ComponentType::SnormF32,
            (scalar, ..) if scalar.bits() == 64 => ComponentType::U32,
            (scalar, ..) => component_type(scalar),
        }
    }
}

/// The struct that stands for a resource, or the array of them.
pub fn resource_symbol_type(module: &mut Module, ty: ResourceData, binding: Binding) -> Ty {
    let single = resource_struct(module, ty);
    match binding.count() {
        1 => single,
        Binding::UNBOUNDED => module.types.array(single, 0),
        count => module.types.array(single, count),
    }
}

/// The format gives these names no meaning. They are HLSL's, for the sake of tools that show them.
fn resource_struct(module: &mut Module, ty: ResourceData) -> Ty {
    use ResourceKind::*;
    let access = if ty.ordered {
        "RasterizerOrdered"
    } else if ty.writable {
        "RW"
    } else {
        ""
    };
    let (name, member) = match ty.kind {
        Sampler if ty.comparison => ("struct.SamplerComparisonState".to_owned(), Ty::I32),
        Sampler => ("struct.SamplerState".to_owned(), Ty::I32),
        AccelerationStructure => ("struct.RaytracingAccelerationStructure".to_owned(), Ty::I32),
        RawBuffer => (format!("struct.{access}ByteAddressBuffer"), Ty::I32),
        ConstantBuffer => {
            let row = module.types.vector(Ty::I32, 4);
            (format!("cbuffer.{}", ty.bytes), module.types.array(row, ty.bytes.div_ceil(16).max(1)))
        }
        StructuredBuffer => {
            let word = if ty.bytes.is_multiple_of(4) { Ty::I32 } else { Ty::I16 };
            (
                format!("class.{access}StructuredBuffer.{}", ty.bytes),
                module.types.array(word, ty.bytes * 8 / word.bits()),
            )
        }
        kind => {
            let shapes = ["1D", "2D", "2DMS", "3D", "Cube", "1DArray", "2DArray", "2DMSArray", "CubeArray"];
            let shape = shapes.get(kind as usize - 1).map_or("Buffer".to_owned(), |shape| format!("Texture{shape}"));
            let texel = ty.texel();
            (format!("class.{access}{shape}<{texel}>"), module.types.vector(Ty::of(texel.scalar), texel.rows.into()))
        }
    };
    module.types.structure(&name, &[member])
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
            (_, Some(ty)) => {
                let arguments =
                    [self.at(step.runs[0], 0), self.b.i1(ty.kind == ResourceKind::Sampler), self.b.i1(is_non_uniform)];
                let raw = self.b.call(DxOp::CreateHandleFromHeap, Ty::VOID, &arguments);
                let handle = annotate(self.b, raw, ty);
                self.s.handles.of_value.insert(handle, Handle { resource: None, ty });
                handle
            }
            _ => unreachable!("the verifier demands a resource"),
        };
        self.push(handle);
    }

    /// The handle of a declared resource. One with a constant index is made once, at the start of the function.
    pub(super) fn bound_handle(&mut self, id: ResourceId, element: Option<(Val, bool)>) -> Val {
        let last = self.ir.resources[id.index()].binding.count() - 1;
        let known = element.map_or(Some(0), |(index, _)| self.b.as_u32(index)).map(|known| known.min(last));
        match (known, element) {
            (None, Some((index, is_non_uniform))) => self.create_handle(id, index, is_non_uniform),
            _ => {
                let key = (id, known.unwrap_or(0));
                self.s.handles.hoisted.get(&key).copied().unwrap_or_else(|| {
                    let (index, start) = (self.b.i32(key.1), self.b.begin_hoisting());
                    let handle = self.create_handle(id, index, false);
                    self.b.end_hoisting(start);
                    self.s.handles.hoisted.insert(key, handle);
                    handle
                })
            }
        }
    }

    fn create_handle(&mut self, id: ResourceId, index: Val, is_non_uniform: bool) -> Val {
        let (ty, binding) = (self.resource_type(Operand::Resource(id)), self.ir.resources[id.index()].binding);
        let is_annotated = self.target.shader_model() >= ShaderModel::V6_6;
        let raw = if self.target.stage() == Stage::Library {
            self.library_handle(id, index, is_non_uniform, is_annotated)
        } else {
            let b = &mut *self.b;
            let (class, register) = (b.i8(ty.class().code()), b.binary_with(BinaryOp::Add, index, binding.register()));
            let is_non_uniform = b.i1(is_non_uniform);
            if is_annotated {
                let [first, last, space] =
                    [binding.register(), binding.last_register(), binding.space()].map(|field| b.i32(field));
                let bind = b.types.structure("dx.types.ResBind", &[Ty::I32, Ty::I32, Ty::I32, Ty::I8]);
                let bind = b.aggregate(bind, &[first, last, space, class]);
                b.call(DxOp::CreateHandleFromBinding, Ty::VOID, &[bind, register, is_non_uniform])
            } else {
                // The range gets its real number once it is known which resources are used.
                let range = b.i32(id.index() as u32);
                b.call(DxOp::CreateHandle, Ty::VOID, &[class, range, register, is_non_uniform])
            }
        };
        let handle = if is_annotated { annotate(self.b, raw, ty) } else { raw };
        self.s.handles.of_value.insert(handle, Handle { resource: Some(id), ty });
        handle
    }

    fn library_handle(&mut self, id: ResourceId, index: Val, is_non_uniform: bool, is_annotated: bool) -> Val {
        let (ty, resource) = (self.resource_type(Operand::Resource(id)), &self.ir.resources[id.index()]);
        let b = &mut *self.b;
        let symbol = *self.s.handles.symbols.entry(id).or_insert_with(|| {
            let symbol_type = match (is_annotated.then(|| b.types.handle()), resource.binding.count()) {
                (None, _) => resource_symbol_type(b, ty, resource.binding),
                (Some(handle), 1) => handle,
                (Some(handle), count) => b.types.array(handle, if count == Binding::UNBOUNDED { 0 } else { count }),
            };
            b.add_global(
                format!("\u{1}?{}@@3U{}@@A", resource.name, id.index()),
                symbol_type,
                AddressSpace::Default,
                None,
            )
        });
        let path = if resource.binding.count() == 1 { &[][..] } else { &[index] };
        let address = b.gep(symbol, path, if is_non_uniform { Mark::NonUniform } else { Mark::None });
        let loaded = b.load(address);
        b.call_on(DxOp::CreateHandleForLib, &[loaded])
    }
}

fn annotate(b: &mut crate::low::Builder, raw: Val, ty: ResourceData) -> Val {
    let traits = [ty.class() == ResourceClass::Uav, ty.ordered, ty.coherent, ty.comparison || ty.counter];
    let basic =
        traits.into_iter().zip(12..).fold(ty.kind.code(), |word, (is_set, bit)| word | u32::from(is_set) << bit);
    let components = u32::from(ty.texel().rows) * ty.texel().scalar.bits().div_ceil(32);
    let detail = if ty.kind.is_typed() { Handle::component_type(ty).code() | components << 8 } else { ty.bytes };
    let (words, properties) =
        ([b.i32(basic), b.i32(detail)], b.types.structure("dx.types.ResourceProperties", &[Ty::I32; 2]));
    let properties = b.aggregate(properties, &words);
    b.call(DxOp::AnnotateHandle, Ty::VOID, &[raw, properties])
}
