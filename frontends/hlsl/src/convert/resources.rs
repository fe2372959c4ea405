//! Resources as values, resources inside uniform structs, and texels.
//!
//! `globallycoherent` is no part of a value's type in the IR, since HLSL lets it come and go. An entry of a heap is just
//! its index until it is given a type.

use std::rc::Rc;

use dixel_ir::{Result, Type, Value, bail, ensure, limits::LAYOUT_PARTS};
use dixel_spec::{resource::ResourceKind, rows::ROW_BYTES};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Converter,
    buffers::Uniform,
    place::{Home, Place},
};
use crate::{
    layout::Rules,
    tree::{ExprId, ExprKind, GlobalId, Program},
    types::{Numeric, ObjectKind, Shape, Ty},
};

/// A declared resource, or a place in an array of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reference {
    declared: Value,
    index: Option<Value>,
}

impl Reference {
    pub fn to(declared: Value) -> Self {
        Self { declared, index: None }
    }

    pub fn list_values<'a>(&'a mut self, values: &mut Vec<&'a mut Value>) {
        values.extend(&mut self.index);
    }
}

/// A uniform struct that holds resources, or an array of them. Each resource is declared on its own, as `s.1.u`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub global: GlobalId,
    pub name: String,
    /// By class, the registers that the variable takes before this part.
    pub skipped: [u32; 4],
    /// Whether a computed index has led here, so that only the numbers can be reached.
    pub is_computed: bool,
    pub numbers: Option<Uniform>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texel {
    pub resource: Value,
    pub coordinates: Value,
    pub level: Option<Value>,
    pub sample: Option<Value>,
    pub offset: Option<Value>,
}

impl Texel {
    pub fn list_values<'a>(&'a mut self, values: &mut Vec<&'a mut Value>) {
        let Self { resource, coordinates, level, sample, offset } = self;
        values.extend([resource, coordinates]);
        values.extend([level, sample, offset].into_iter().flatten());
    }
}

impl Converter<'_> {
    /// A resource as one of type `ty`, which differs from its own at most in being coherent.
    fn retyped(&mut self, resource: Value, ty: Type) -> Result<Value> {
        if self.b.type_of(resource) == Some(ty) { Ok(resource) } else { self.b.convert(ty, resource) }
    }

    fn element_of(&mut self, Reference { declared, index }: Reference) -> Result<Value> {
        index.map_or(Ok(declared), |index| self.b.element(declared, index))
    }

    pub(super) fn reference_value(&mut self, reference: Reference, ty: Ty) -> Result<Value> {
        self.check_is_packed_as_its_type(reference.declared)?;
        let (resource, ty) = (self.element_of(reference)?, self.ty(ty)?);
        self.retyped(resource, ty)
    }

    pub(super) fn heap_entry(&mut self, index: ExprId) -> Result<Value> {
        let value = self.value(index)?;
        self.unsigned(value)
    }

    /// A resource as another type. One from the heap that starts out `globallycoherent` stays so wherever it goes.
    pub(super) fn convert_resource(&mut self, value: Value, from: Ty, to: Ty) -> Result<Value> {
        let is_from_heap = self.types.as_object(from).is_some_and(|it| matches!(it.kind, ObjectKind::HeapEntry { .. }));
        if !is_from_heap || self.types.family(to).is_none() {
            return Ok(value);
        }
        let resource = match self.is_for_vulkan() {
            true => self.heap_of(to).and_then(|heap| self.b.element(heap, value))?,
            false => self.b.heap_handle(self.resource_type(to)?, value)?,
        };
        let ty = self.ty(to)?;
        self.retyped(resource, ty)
    }

    /// The element of type `ty` in an array of resources.
    pub(super) fn resource_at(&mut self, array: Reference, ty: Ty, index: Value) -> Result<Reference> {
        let stride = self.types.innermost(ty).1.unwrap_or(1);
        Ok(Reference { index: Some(self.stepped(array.index, index, stride)?), ..array })
    }

    /// The resource that an expression gives, as the IR's operations take it.
    pub(super) fn handle(&mut self, id: ExprId) -> Result<Value> {
        let place = self.place(id)?;
        match place.home {
            Home::Resource(reference) => self.element_of(reference),
            _ => {
                let (resource, ty) = (self.load(&place)?, self.b.handle_type(self.resource_type(place.ty)?)?);
                self.retyped(resource, ty)
            }
        }
    }

    /// By class, the registers that a type takes.
    fn registers_in(&self, ty: Ty) -> [u32; 4] {
        let ((element, count), mut registers) = (self.types.innermost(ty), [0u32; 4]);
        match (element, self.types.family(element)) {
            (_, Some(family)) => registers[family.class() as usize] = 1,
            (Ty::Struct(id), _) => registers = self.registers_before(id, usize::MAX),
            _ => {}
        }
        registers.map(|own| own.saturating_mul(count.unwrap_or(1)))
    }

    fn registers_before(&self, id: crate::types::StructId, member: usize) -> [u32; 4] {
        let members = self.types.structs[id].members().take(member).filter(|it| self.types.census(it.ty).has_objects);
        members.fold([0; 4], |total, member| sum(total, self.registers_in(member.ty)))
    }

    pub(super) fn bundle_member(&mut self, bundle: &Bundle, whole: Ty, member: u32, ty: Ty) -> Result<Place> {
        let Ty::Struct(id) = whole else { bail!("`{}` has no fields", self.types.display(whole)) };
        let field = self.types.structs[id].members().nth(member as usize);
        let name = format!("{}.{}", bundle.name, field.map_or("", |field| self.types.field_name(field, self.symbols)));
        let skipped = sum(bundle.skipped, self.registers_before(id, member as usize));
        let offset = self.layouts.of_struct(id, Rules::Rows).offsets[member as usize];
        let numbers = bundle.numbers.map(|start| Uniform { offset: start.offset.saturating_add(offset), ..start });
        self.bundled(Bundle { name, skipped, numbers, ..*bundle }, ty)
    }

    pub(super) fn bundle_element(&mut self, bundle: &Bundle, index: Value, ty: Ty) -> Result<Place> {
        let is_computed = bundle.is_computed || index.as_u32().is_none();
        let known = index.as_u32().unwrap_or(0);
        let skipped = sum(bundle.skipped, self.registers_in(ty).map(|each| each.saturating_mul(known)));
        let rows_each = self.array_stride(ty, Rules::Rows) / ROW_BYTES;
        let mut numbers = bundle.numbers;
        if let Some(numbers) = &mut numbers {
            numbers.rows = Some(self.stepped(numbers.rows, index, rows_each)?);
        }
        self.bundled(
            Bundle { global: bundle.global, name: format!("{}.{known}", bundle.name), skipped, is_computed, numbers },
            ty,
        )
    }

    /// Declares every resource in a uniform struct. Otherwise each is declared when code first names it.
    pub(super) fn declare_bundled(&mut self, place: &Place) -> Result<()> {
        let (Home::Bundle(bundle), types) = (&place.home, self.types) else { return Ok(()) };
        let count = types.census(place.ty).leaves;
        ensure!(count <= LAYOUT_PARTS, Limit, "`{}` has more than {LAYOUT_PARTS} resources", bundle.name);
        let parts: Result<Vec<_>> = match (place.ty, types.elements(place.ty)) {
            (Ty::Struct(id), _) => {
                let members = types.structs[id].members().zip(0..);
                members.map(|(member, position)| self.bundle_member(bundle, place.ty, position, member.ty)).collect()
            }
            (_, Some((element, Some(length)))) => {
                (0..length).map(|index| self.bundle_element(bundle, index.into(), element)).collect()
            }
            _ => return Ok(()),
        };
        parts?.iter().try_for_each(|part| self.nested(|this| this.declare_bundled(part)))
    }

    /// Whether each element of an array of resources in a uniform struct or a block is a resource of its own. It is in
    /// DXC, which allows only constant indices. Here an array that is used in any other way stays whole.
    pub(super) fn is_split(&mut self, global: GlobalId, ty: Ty) -> bool {
        let is_bounded_array = matches!(ty, Ty::Array(_)) && self.types.innermost(ty).1.is_some();
        is_bounded_array && self.split_globals.get_or_insert_with(|| split_globals(self.program)).contains(&global)
    }

    fn bundled(&mut self, part: Bundle, ty: Ty) -> Result<Place> {
        let family = self
            .types
            .family(self.types.innermost(ty).0)
            .filter(|_| self.is_for_vulkan() || !self.is_split(part.global, ty));
        let home = match (family, self.bundled.get(&part.name)) {
            (Some(_), _) if part.is_computed => {
                bail!("a resource in an array of uniform structs takes only a literal index")
            }
            (Some(_), Some(&declared)) => Home::Resource(Reference::to(declared)),
            (Some(family), None) => {
                let registers = &self.program.globals[part.global].registers;
                let declared =
                    self.declare_resource(&part.name, ty, registers, part.skipped[family.class() as usize])?;
                match self.is_for_vulkan() {
                    true => self.describe_for_vulkan(
                        declared,
                        ty,
                        part.global,
                        part.skipped.into_iter().fold(0, u32::saturating_add),
                    )?,
                    false => self.describe_resource(declared, &part.name, ty, None)?,
                }
                self.bundled.insert(part.name, declared);
                Home::Resource(Reference::to(declared))
            }
            _ if self.types.census(ty).has_objects => Home::Bundle(Rc::new(part)),
            _ if let Some(numbers) = part.numbers => return self.uniform(ty, numbers),
            _ => Home::Empty,
        };
        Ok(Place { ty, home })
    }

    /// As in DXC's DXIL, the matrices that a structured buffer holds directly have the default orientation.
    pub(super) fn structured_element(&self, element: Ty) -> Ty {
        element
            .numeric()
            .filter(|_| !self.is_for_vulkan())
            .map_or(element, |numeric| Numeric { orientation: None, ..numeric }.into())
    }

    /// The element of a structured buffer, or the texel of a typed resource. `plane` is a level or a sample.
    pub(super) fn resource_element(
        &mut self,
        resource: Value,
        ty: Ty,
        index: Value,
        plane: Option<Value>,
    ) -> Result<Place> {
        let (object, family) = self.resource_of(ty)?;
        if family.kind == ResourceKind::StructuredBuffer {
            let element = self.structured_element(object.element);
            return self.in_buffer(element, resource, 0u32.into(), Some(index), family.is_writable());
        }
        let (level, sample) =
            if family.kind.is_multisampled() { (None, plane.or(Some(0u32.into()))) } else { (plane, None) };
        let texel = Texel { resource, coordinates: index, level, sample, offset: None };
        Ok(Place::new(object.element, Home::Texel(Box::new(texel))))
    }

    /// A typed resource's element from the vector that was read.
    pub(super) fn element_of_texel(&mut self, texel: Value, element: Ty) -> Result<Value> {
        let stored = self.texel_of(element)?;
        match element.numeric() {
            Some(matrix @ Numeric { shape: Shape::Matrix(..), .. }) => {
                let numbers = self.convert_numbers(texel, stored, stored.of(matrix.scalar))?;
                self.of_vectors(&[numbers], matrix)
            }
            _ => self.convert(texel, stored.into(), element),
        }
    }

    pub(super) fn load_texel(&mut self, texel: Texel, element: Ty) -> Result<Value> {
        let loaded = self.b.texel_load(texel.resource, texel.coordinates, texel.level, texel.sample, texel.offset)?;
        self.last_load = Some(loaded);
        self.element_of_texel(loaded, element)
    }

    pub(super) fn store_texel(&mut self, texel: Texel, element: Ty, value: Value) -> Result<()> {
        let stored = self.texel_of(element)?;
        let value = match element.numeric() {
            Some(matrix @ Numeric { shape: Shape::Matrix(..), .. }) => {
                let (oriented, flat) = (self.oriented(value, matrix)?, stored.of(matrix.scalar));
                let numbers = self.b.construct(super::types::numeric_type(flat), &[oriented])?;
                self.convert_numbers(numbers, flat, stored)?
            }
            _ => self.convert(value, element, stored.into())?,
        };
        self.b.texel_store(texel.resource, texel.coordinates, value, texel.sample)
    }
}

/// The globals whose arrays of resources are named only to be indexed by a constant.
fn split_globals(program: &Program) -> FxHashSet<GlobalId> {
    let owner = |id: ExprId| {
        let holds_resources = program[id].ty.is_aggregate() && program.types.census(program[id].ty).has_objects;
        match holds_resources.then(|| program[program.root(id)].kind)? {
            ExprKind::Global(global) => Some(global),
            _ => None,
        }
    };
    let mut other_uses = FxHashMap::<GlobalId, i32>::default();
    for (id, expr) in program.exprs.iter() {
        if let Some(global) = owner(id) {
            *other_uses.entry(global).or_default() += 1;
        }
        let whole = match expr.kind {
            ExprKind::Index(whole, index) if matches!(program[index].kind, ExprKind::Constant(_)) => whole,
            ExprKind::Field(whole, _) => whole,
            _ => continue,
        };
        if let Some(global) = owner(whole) {
            *other_uses.entry(global).or_default() -= 1;
        }
    }
    other_uses.into_iter().filter(|&(_, count)| count == 0).map(|(global, _)| global).collect()
}

fn sum(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    std::array::from_fn(|class| a[class].saturating_add(b[class]))
}
