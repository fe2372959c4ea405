//! Mesh shaders that set their counts or indices in more ways than Direct3D allows.
//!
//! DXIL has one call for the counts, and every path to a write of an output must pass it. Vulkan lets each branch have its
//! own, or one invocation make it. It also lets a primitive's indices be written one by one. Such a shader is *staged*: it
//! builds its mesh in workgroup memory, and the whole group copies that out at the end.

use dixel_ir::{Building, Crew, Result, Scalar, Type, Value, ensure};
use dixel_spec::{pipeline::MeshTopology, semantic::Direction};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use crate::{
    binary::{Id, Inst},
    module::{Entry, Module},
    pointers::Index,
    reader::Reader,
};

const COUNTS: Type = Type::U32.vector(2);

/// Pointers to workgroup memory. The other outputs are in their slots' shadows.
#[derive(Clone, Copy)]
pub struct Staging {
    /// Of vertices, and of primitives.
    counts: Value,
    indices: Value,
}

impl<'a> Module<'a> {
    fn picks_one_index(&self, inst: &Inst) -> bool {
        let (Op::AccessChain | Op::InBoundsAccessChain, &[base, _primitive, _corner]) = (inst.op, inst.rest(2)) else {
            return false;
        };
        let built_in = self.decoration(Id(base), None, Decoration::BuiltIn).and_then(BuiltIn::from_u32);
        matches!(built_in, Some(BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT))
    }

    fn needs_staging(&self, entry: &Entry) -> Result<bool> {
        let (mut sites, mut parts_indices) = (Vec::new(), false);
        self.for_each_reached(entry.function, |function, body| {
            for position in body.insts {
                sites.extend((self.insts[position].op == Op::SetMeshOutputsEXT).then_some((function, position)));
                parts_indices |= self.picks_one_index(&self.insts[position]);
            }
        })?;
        if parts_indices {
            return Ok(true);
        }
        let [(function, site)] = sites[..] else { return Ok(sites.len() > 1) };
        let body = self.function(function)?.insts;
        let (before, after) = (&self.insts[body.start..site], &self.insts[site..body.end]);
        let Some(merge) = innermost_merge(before) else { return Ok(false) };
        let is_output = |id| self.variable(id).is_ok_and(|variable| variable.class == StorageClass::Output);
        let may_write =
            |inst: &Inst<'a>| inst.op == Op::FunctionCall || self.possible_pointers(inst).iter().any(is_output);
        Ok(after.iter().skip_while(|inst| (inst.op, inst.ids(0).next()) != (Op::Label, Some(merge))).any(may_write))
    }
}

/// The end of the innermost construct that is open after the first instructions of a function.
fn innermost_merge(insts: &[Inst]) -> Option<Id> {
    let mut open = Vec::new();
    for inst in insts {
        match inst.op {
            Op::SelectionMerge | Op::LoopMerge => open.extend(inst.ids(0).next()),
            Op::Label if open.last().copied() == inst.ids(0).next() => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}

impl Reader<'_> {
    #[cold]
    pub fn plan_mesh(&mut self, entry: &Entry) -> Result<()> {
        if self.module.needs_staging(entry)? {
            let corners = if self.shader.modes.topology == Some(MeshTopology::Line) { 2 } else { 3 };
            let indices = self.staged_array("indices", Type::U32.vector(corners), Direction::Primitive)?;
            let counts = self.b.shared_variable("counts", COUNTS)?;
            self.shader.interface.staging = Some(Staging { counts, indices });
        }
        Ok(())
    }

    /// How many vertices or primitives the mesh can have.
    fn capacity(&self, direction: Direction) -> u32 {
        let modes = &self.shader.modes;
        let stated = if direction == Direction::Primitive { modes.primitives } else { modes.vertices };
        stated.unwrap_or(1).max(1)
    }

    pub(super) fn staged_array(&mut self, name: &str, element: Type, direction: Direction) -> Result<Value> {
        let ty = self.b.array_type(element, self.capacity(direction))?;
        self.b.shared_variable(name, ty)
    }

    pub(super) fn staged_element(&mut self, array: Value, index: Value, direction: Direction) -> Result<Value> {
        let last = self.capacity(direction) - 1;
        let index = self.b.min(index, last)?;
        self.b.access(array, index)
    }

    /// A shader that never sets them has no mesh. Gives whether there are any.
    pub fn clear_staged_counts(&mut self) -> Result<bool> {
        let Some(Staging { counts, .. }) = self.shader.interface.staging else { return Ok(false) };
        let crew = self.crew()?;
        self.b.clear(counts, Some(crew))?;
        Ok(true)
    }

    pub fn set_mesh_counts(&mut self, vertices: Value, primitives: Value) -> Result<()> {
        let Some(Staging { counts, .. }) = self.shader.interface.staging else {
            return self.b.set_mesh_counts(vertices, primitives);
        };
        let both = self.b.construct(COUNTS, &[vertices, primitives])?;
        self.b.store(counts, both)
    }

    /// `path` leads from a primitive's indices to one of them, or is empty.
    pub(super) fn write_indices(&mut self, primitive: Value, ty: Id, path: &[Index], value: Value) -> Result<()> {
        let value = self.b.cast(value, Scalar::U32)?;
        let Some(Staging { indices, .. }) = self.shader.interface.staging else {
            ensure!(path.is_empty(), Unsupported, "a pointer to a primitive's indices must be written all at once");
            return self.b.write_indices(primitive, value);
        };
        let mut place = self.staged_element(indices, primitive, Direction::Primitive)?;
        for &corner in path {
            place = self.index_into(ty, corner).and_then(|corner| self.b.access(place, corner))?;
        }
        self.b.store(place, value)
    }

    pub fn write_staged_mesh(&mut self) -> Result<()> {
        let Some(Staging { counts, indices }) = self.shader.interface.staging else { return Ok(()) };
        self.b.shared_barrier_sync()?;
        let counts = self.b.load(counts)?;
        let (vertices, primitives) = (self.b.extract(counts, 0)?, self.b.extract(counts, 1)?);
        self.b.set_mesh_counts(vertices, primitives)?;

        let Crew { index, size } = self.crew()?;
        self.for_each(index, vertices, size, |it, vertex| it.copy_staged(Direction::Output, vertex))?;
        self.for_each(index, primitives, size, |it, primitive| {
            let place = it.staged_element(indices, primitive, Direction::Primitive)?;
            let corners = it.b.load(place)?;
            it.b.write_indices(primitive, corners)?;
            it.copy_staged(Direction::Primitive, primitive)
        })
    }

    /// Writes the outputs of one vertex or primitive.
    fn copy_staged(&mut self, direction: Direction, index: Value) -> Result<()> {
        for slot in self.shader.interface.in_order(self.shader.stage, |_| true) {
            let own = &self.shader.interface.slots[slot];
            let Some(array) = own.shadow.filter(|_| own.element.direction == direction) else { continue };
            let place = self.staged_element(array, index, direction)?;
            let value = self.b.load(place)?;
            self.write_row(slot, value, None, Some(index))?;
        }
        Ok(())
    }
}
