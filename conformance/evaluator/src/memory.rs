//! Variables, as runs of scalars.

use dixel_validator_shim::module::{GROUPSHARED, GlobalId, Module, Type, TypeId, ValueId};

use crate::{
    machine::{Machine, Result, unsupported},
    number::Doubt,
    program::is_handle,
    value::{Object, Pointer, Value},
    world::Format,
};

#[derive(Clone, Copy)]
struct Layout {
    scalars: u64,
    bytes: u64,
    alignment: u64,
    is_leaf: bool,
}

/// By type.
pub struct Layouts(Vec<Layout>);

impl Layouts {
    pub fn new(module: &Module) -> Self {
        let mut layouts = Self(Vec::new());
        for ty in (0..module.types.len()).map(TypeId::new) {
            layouts.0.push(layouts.measure(module, ty));
        }
        layouts
    }

    fn measure(&self, module: &Module, ty: TypeId) -> Layout {
        let leaf = |bytes| Layout { scalars: 1, bytes, alignment: bytes, is_leaf: true };
        match module[ty] {
            ref number if number.bits() != 0 => {
                leaf(module.alignments.of(number).max(number.bits().div_ceil(8).into()))
            }
            Type::Array { element, length } | Type::Vector { element, length } => {
                let Layout { scalars, bytes, alignment, .. } = self.0[element.index()];
                let [scalars, bytes] = [scalars, bytes].map(|each| each.saturating_mul(length));
                Layout { scalars, bytes, alignment, is_leaf: false }
            }
            Type::Struct { ref fields, .. } if !is_handle(module, ty) => {
                let mut whole = Layout { scalars: 0, bytes: 0, alignment: 1, is_leaf: false };
                for field in fields.iter().map(|field| self.0[field.index()]) {
                    whole.scalars += field.scalars;
                    whole.bytes = whole.bytes.next_multiple_of(field.alignment) + field.bytes;
                    whole.alignment = whole.alignment.max(field.alignment);
                }
                Layout { bytes: whole.bytes.next_multiple_of(whole.alignment), ..whole }
            }
            _ => leaf(4),
        }
    }

    pub fn is_leaf(&self, ty: TypeId) -> bool {
        self.0[ty.index()].is_leaf
    }

    pub fn scalars(&self, ty: TypeId) -> i64 {
        self.0[ty.index()].scalars as i64
    }

    /// The byte offset and the format of each scalar. A handle has no format.
    pub fn leaves(&self, module: &Module, ty: TypeId) -> Vec<(u64, Option<Format>)> {
        if self.is_leaf(ty) {
            return vec![(0, Format::of(&module[ty]))];
        }
        let mut leaves = Vec::new();
        let mut start = 0u64;
        for member in (0..).map_while(|index| module[ty].member(index)) {
            let layout = self.0[member.index()];
            start = start.next_multiple_of(layout.alignment);
            leaves.extend(self.leaves(module, member).into_iter().map(|(offset, format)| (start + offset, format)));
            start += layout.bytes;
        }
        leaves
    }

    /// `getelementptr`. The operands start with the value of `base`.
    pub fn element_pointer(&self, module: &Module, base: ValueId, operands: &[Value]) -> Result<Value> {
        let mut pointer = operands[0].pointer()?;
        let mut ty = module[base].ty;
        for index in &operands[1..] {
            let index = index.number()?;
            pointer.doubt = pointer.doubt.max(index.doubt());
            match module[ty] {
                Type::Struct { ref fields, .. } => {
                    let (earlier, rest) = fields.split_at(index.bits as usize);
                    pointer.offset += earlier.iter().map(|&field| self.scalars(field)).sum::<i64>();
                    ty = rest[0];
                }
                Type::Pointer { pointee: element, .. } | Type::Array { element, .. } | Type::Vector { element, .. } => {
                    pointer.offset =
                        pointer.offset.saturating_add(index.signed().saturating_mul(self.scalars(element)));
                    ty = element;
                }
                _ => return unsupported("an index into a scalar"),
            }
        }
        Ok(Value::Pointer(pointer))
    }
}

impl Machine<'_> {
    pub fn allocate(&mut self, contents: &Value) -> Pointer {
        let mut cells = Vec::new();
        contents.flatten(&mut cells);
        self.thread.locals.push(cells);
        Pointer::to(Object::Local(self.thread.locals.len() - 1))
    }

    /// The scalars from a pointer on, if they all lie within its variable.
    pub fn cells(&mut self, pointer: Pointer, count: usize) -> Option<&mut [Value]> {
        let program = self.program;
        let all = match pointer.object {
            Object::Record(_) => return None,
            Object::Local(index) => &mut self.thread.locals[index],
            Object::Global(id) => {
                let global = &program.module[id];
                let is_shared = global.space == GROUPSHARED || global.is_constant;
                let owner = if is_shared { &mut self.shared } else { &mut self.thread.statics };
                owner.entry(id).or_insert_with(|| {
                    let mut cells = Vec::new();
                    match global.initializer {
                        Some(value) => program.constants[value.index()].flatten(&mut cells),
                        None => program.undefined(global.contents).flatten(&mut cells),
                    }
                    cells
                })
            }
        };
        all.get_mut(usize::try_from(pointer.offset).ok()?..)?.get_mut(..count)
    }

    pub fn load(&mut self, pointer: Pointer, ty: TypeId) -> Value {
        let program = self.program;
        if let Object::Record(record) = pointer.object {
            return self.load_from_record(record, pointer, ty);
        }
        if let Object::Global(global) = pointer.object
            && let Some(handle) = self.resource_in(global, pointer, ty)
        {
            return handle;
        }
        let Some(cells) = self.cells(pointer, program.layouts.scalars(ty) as usize) else {
            return program.undefined(ty);
        };
        let mut cells = cells.iter().cloned();
        program.assemble(ty, &mut |_| cells.next().unwrap_or(Value::Nothing)).doubted(pointer.doubt)
    }

    /// In a library, a resource is loaded from a variable.
    fn resource_in(&self, global: GlobalId, pointer: Pointer, ty: TypeId) -> Option<Value> {
        let resource = self.program.shader.all_resources().find(|resource| resource.global == Some(global))?;
        let index = pointer.offset / self.program.layouts.scalars(ty).max(1);
        Some(self.declared_handle(resource, index as u32, pointer.doubt))
    }

    pub fn store(&mut self, pointer: Pointer, value: &Value) {
        self.effects.depend_on(pointer.doubt);
        let mut scalars = Vec::new();
        value.flatten(&mut scalars);
        if let Object::Record(record) = pointer.object {
            return self.store_to_record(record, pointer, &scalars);
        }
        match self.cells(pointer, scalars.len()) {
            Some(cells) => cells.swap_with_slice(&mut scalars),
            None => self.effects.depend_on(Doubt::Undefined),
        }
    }
}
