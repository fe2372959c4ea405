//! Pointers, as a variable and the indices that lead into it. They are followed anew at each load and store.

use dixel_ir::{Operand, Result, Scalar, Value, bail, ensure};
use spirv::{Decoration, Op, StorageClass};

use crate::{
    binary::{Id, Inst},
    module::Definition,
    reader::{Reader, Term},
    types::Ty,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Index {
    Constant(u32),
    Computed(Id),
    /// A computed one that has no id here, such as what a call has passed.
    Parameter(Value),
}

pub type Path = smallvec::SmallVec<[Index; 2]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    /// A pointer of the IR, to a function's variable.
    Local(Value),
    Global(Id),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Pointer {
    pub root: Root,
    /// The type of what the root points to.
    pub whole: Id,
    pub path: Path,
    pub pointee: Id,
    /// Whether the descriptor that it leads through may differ between invocations.
    pub is_non_uniform: bool,
    /// The coordinates, if it points to a texel of the image that the path leads to.
    pub texel: Option<Index>,
}

/// A position among the reader's pointers.
#[derive(Clone, Copy)]
pub struct PointerId(u32);

impl Pointer {
    pub fn to(root: Root, whole: Id) -> Self {
        Self { root, whole, path: Path::new(), pointee: whole, is_non_uniform: false, texel: None }
    }
}

impl Clone for Pointer {
    /// A `SmallVec` would clone its items one by one.
    #[inline]
    fn clone(&self) -> Self {
        Self { path: Path::from_slice(&self.path), ..*self }
    }
}

/// What stands behind a pointer in Direct3D.
pub enum Home {
    Memory,
    Buffer(Id),
    Port(Id),
    Descriptor(Id),
}

impl Reader<'_> {
    #[inline(always)]
    pub fn pointer(&mut self, id: Id) -> Result<Pointer> {
        match (self.module.definition(id), self.local(id)?.term) {
            (Definition::Variable(_), _) => Ok(Pointer::to(Root::Global(id), self.module.variable(id)?.pointee)),
            (_, Term::Pointer(kept)) => Ok(self.pointer_at(kept).clone()),
            _ => bail!(Unsupported, "a pointer must lead to one variable, which is known before the shader runs"),
        }
    }

    pub fn pointer_term(&mut self, pointer: Pointer) -> Term {
        self.pointers.push(pointer);
        Term::Pointer(PointerId(self.pointers.len() as u32 - 1))
    }

    #[inline]
    pub fn define_pointer(&mut self, inst: &Inst, pointer: Pointer) -> Result<()> {
        let term = self.pointer_term(pointer);
        self.define(inst, term)
    }

    pub fn pointer_at(&self, id: PointerId) -> &Pointer {
        &self.pointers[id.0 as usize]
    }

    pub fn home(&self, pointer: &Pointer) -> Result<Home> {
        use StorageClass::*;
        let Root::Global(id) = pointer.root else { return Ok(Home::Memory) };
        Ok(match self.module.variable(id)?.class {
            Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR => Home::Buffer(id),
            Input | Output => Home::Port(id),
            UniformConstant => Home::Descriptor(id),
            _ => Home::Memory,
        })
    }

    #[inline(never)]
    pub fn access_chain(&mut self, inst: &Inst) -> Result<()> {
        let mut pointer = self.pointer(inst.id(2)?)?;
        for id in inst.ids(3) {
            let constant =
                matches!(self.module.definition(id), Definition::Constant(_)).then(|| self.module.integer(id));
            let constant = constant.transpose()?;
            pointer.pointee = self.module.part(pointer.pointee, constant)?;
            pointer.path.push(constant.map_or(Index::Computed(id), Index::Constant));
            pointer.is_non_uniform |= self.module.has(id, Decoration::NonUniform);
        }
        pointer.is_non_uniform |= self.module.has(inst.id(1)?, Decoration::NonUniform);
        self.define_pointer(inst, pointer)
    }

    /// As a `u32`.
    pub fn index(&mut self, index: Index) -> Result<Value> {
        match index {
            Index::Constant(index) => Ok(index.into()),
            Index::Computed(id) => self.word(id),
            Index::Parameter(value) => Ok(value),
        }
    }

    /// An index into a type, which the IR will take even if it is a constant that lies outside.
    pub fn index_into(&mut self, ty: Id, index: Index) -> Result<Value> {
        let (value, count) = (self.index(index)?, self.module.part_count(ty)?);
        match (value.as_u32(), count) {
            (Some(constant), Some(count)) => Ok(constant.min(count.saturating_sub(1)).into()),
            (None, Some(count)) if self.options.clamps_indices => self.b.min(value, count.saturating_sub(1)),
            _ => Ok(value),
        }
    }

    /// The IR's pointer, for one whose home is memory.
    pub fn address(&mut self, pointer: &Pointer) -> Result<Value> {
        let mut address = match pointer.root {
            Root::Local(address) => address,
            Root::Global(id) => self.global(id)?,
        };
        let mut ty = pointer.whole;
        for &index in &pointer.path {
            let index = self.index_into(ty, index)?;
            address = self.b.access(address, index)?;
            ty = self.module.part(ty, index.as_u32())?;
        }
        Ok(address)
    }

    #[inline(never)]
    pub fn load(&mut self, inst: &Inst) -> Result<()> {
        // Most loads are of a whole variable of the function.
        if let Term::Held(value) = self.local(inst.id(2)?)?.term {
            return self.define_value(inst, value);
        }
        if let Some(address) = self.whole_local(inst.id(2)?) {
            return self.b.load(address).and_then(|value| self.define_value(inst, value));
        }
        let mut pointer = self.pointer(inst.id(2)?)?;
        pointer.is_non_uniform |= self.module.has(inst.id(1)?, Decoration::NonUniform);
        match self.home(&pointer)? {
            Home::Descriptor(variable) => {
                self.load_descriptor(variable, pointer).and_then(|term| self.define(inst, term))
            }
            _ => self.read(&pointer).and_then(|value| self.define_value(inst, value)),
        }
    }

    pub fn whole_local(&self, id: Id) -> Option<Value> {
        let Term::Pointer(kept) = self.locals.get(id.index())?.term else { return None };
        let pointer = self.pointer_at(kept);
        if let (Root::Local(address), true) = (pointer.root, pointer.path.is_empty()) { Some(address) } else { None }
    }

    pub fn read(&mut self, pointer: &Pointer) -> Result<Value> {
        match self.home(pointer)? {
            Home::Memory => self.address(pointer).and_then(|address| self.b.load(address)),
            Home::Buffer(variable) => self.locate(variable, pointer).and_then(|place| self.read_buffer(&place)),
            Home::Port(variable) => self.read_port(variable, pointer, None),
            Home::Descriptor(_) => {
                bail!(Unsupported, "a descriptor cannot be copied, and Vulkan has no loose uniforms")
            }
        }
    }

    pub fn write(&mut self, pointer: &Pointer, value: Value) -> Result<()> {
        match self.home(pointer)? {
            Home::Memory => self.address(pointer).and_then(|address| self.b.store(address, value)),
            Home::Buffer(variable) => self.locate(variable, pointer).and_then(|place| self.write_buffer(&place, value)),
            Home::Port(variable) => self.write_port(variable, pointer, value),
            Home::Descriptor(_) => bail!("a descriptor cannot be written"),
        }
    }

    #[inline(never)]
    pub fn store(&mut self, inst: &Inst) -> Result<()> {
        if self.shader.tables.held_by(inst.id(0)?).is_some() {
            return Ok(());
        }
        if let Some(position) = self.shader.needless_stores.iter().position(|&offset| offset == inst.offset) {
            self.shader.needless_stores.swap_remove(position);
            return Ok(());
        }
        let value = match inst.op {
            Op::CopyMemory => self.pointer(inst.id(1)?).and_then(|source| self.read(&source))?,
            _ => self.operand(inst, 1)?,
        };
        match self.whole_local(inst.id(0)?) {
            Some(address) => self.b.store(address, value),
            None if self.hold(inst.id(0)?, value)? => Ok(()),
            None if self.write_at_only_store(inst.id(0)?, value)? => Ok(()),
            None => self.pointer(inst.id(0)?).and_then(|pointer| self.write(&pointer, value)),
        }
    }

    pub fn initialize(&mut self, address: Value, ty: Id, initializer: Option<Id>) -> Result<()> {
        match (initializer, self.module.ty(self.module.innermost(ty))?) {
            (Some(id), _) => self.value(id).and_then(|value| self.b.store(address, value)),
            (None, Ty::RayQuery) => {
                ensure!(ty == self.module.innermost(ty), Unsupported, "an array of ray queries is not supported");
                self.b.ray_query(0u32).and_then(|query| self.b.store(address, query))
            }
            (None, _) => self.b.clear(address, None),
        }
    }

    /// `base + index * stride`, where `None` stands for zero.
    pub fn advanced(&mut self, base: Option<Value>, index: Value, stride: u32) -> Result<Value> {
        let scaled = if stride == 1 { index } else { self.b.mul(index, stride)? };
        base.map_or(Ok(scaled), |base| self.b.add(base, scaled))
    }
}

/// Whether a value is this constant float.
pub fn is_float(value: Value, number: f32) -> bool {
    matches!(value.operand(), Operand::Literal(it) if it.scalar == Scalar::F32 && it.bits() == number.to_bits().into())
}
