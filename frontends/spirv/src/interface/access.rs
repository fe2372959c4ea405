//! Reading and writing through a pointer to an input or output.

use dixel_ir::{Building, Result, Type, Value, bail, ensure};
use dixel_spec::{semantic::Interpolation, triple::Stage};
use spirv::BuiltIn;

use super::{Leaf, POINT_SIZE, Port, Slot, Tree};
use crate::{
    binary::Id,
    entry::Shader,
    module::Definition,
    pointers::{Index, Pointer},
    reader::Reader,
};

/// Where within its pixel an input is interpolated.
#[derive(Clone, Copy)]
pub enum Interpolant {
    Centroid,
    Sample(Value),
    /// In sixteenths of a pixel.
    Offset(Value),
}

impl Reader<'_> {
    #[inline]
    fn tree(&self, variable: Id) -> Result<Tree> {
        let Some(tree) = &self.shader.interface.trees[self.module.variable_number(variable)?] else {
            bail!("{variable} is not in the entry point's interface")
        };
        Ok(tree.clone())
    }

    pub fn read_port(&mut self, variable: Id, pointer: &Pointer, at: Option<Interpolant>) -> Result<Value> {
        let (tree, whole) = (self.tree(variable)?, pointer.whole);
        ensure!(!tree.is_output || self.shader.stage != Stage::Mesh, "a mesh shader cannot read its outputs");
        if !tree.is_arrayed {
            return self.read_part(&tree.port, whole, &pointer.path, None, at);
        }
        let ty = self.module.part(whole, None)?;
        if let [vertex, path @ ..] = &pointer.path[..] {
            let vertex = self.index(*vertex)?;
            return self.read_vertex(&tree.port, ty, path, vertex, at);
        }
        // An array may be longer than the patch.
        let has_patch = matches!(self.shader.stage, Stage::Hull | Stage::Domain) && !tree.is_output;
        let last = if has_patch { self.patch_size()?.saturating_sub(1) } else { u32::MAX };
        let whole_type = self.ty(whole)?;
        let vertices = (0..self.module.part_count(whole)?.unwrap_or(0))
            .map(|it| self.read_vertex(&tree.port, ty, &[], it.min(last).into(), at));
        let vertices = vertices.collect::<Result<Vec<_>>>()?;
        self.b.construct(whole_type, &vertices)
    }

    /// A pixel shader's vertex must be a constant in DXIL.
    fn read_vertex(
        &mut self,
        port: &Port,
        ty: Id,
        path: &[Index],
        vertex: Value,
        at: Option<Interpolant>,
    ) -> Result<Value> {
        if self.shader.stage != Stage::Pixel || vertex.as_u32().is_some() {
            return self.read_part(port, ty, path, Some(vertex), at);
        }
        let first = self.read_part(port, ty, path, Some(0u32.into()), at)?;
        (1..3u32).try_fold(first, |earlier, corner| {
            let (is_it, own) =
                (self.b.equal(vertex, corner)?, self.read_part(port, ty, path, Some(corner.into()), at)?);
            self.b.select(is_it, own, earlier)
        })
    }

    fn read_part(
        &mut self,
        port: &Port,
        ty: Id,
        path: &[Index],
        vertex: Option<Value>,
        at: Option<Interpolant>,
    ) -> Result<Value> {
        let module = self.module;
        let mut value = match (port, path) {
            (Port::Parts(parts), [Index::Constant(index), rest @ ..])
                if let Some(part) = parts.get(*index as usize) =>
            {
                return self.read_part(part, module.part(ty, Some(*index))?, rest, vertex, at);
            }
            (Port::Parts(parts), _) => {
                let part = |(part, index)| self.read_part(part, module.part(ty, Some(index))?, &[], vertex, at);
                let parts = parts.iter().zip(0..).map(part).collect::<Result<Vec<_>>>()?;
                self.construct(ty, &parts)?
            }
            (&Port::Leaf(Leaf::Slot { slot, row, first }), _) => {
                let (whole, number) = (self.read_slot(slot, row, vertex, at)?, module.number(ty)?);
                let components = [0, 1, 2, 3].map(|index| first + index);
                let is_whole = first == 0 && self.b.shape(whole)?.rows == number.shape.rows;
                let own =
                    if is_whole { whole } else { self.b.swizzle(whole, &components[..number.shape.rows.into()])? };
                self.fitted(own, number)?
            }
            (&Port::Leaf(Leaf::Words { slot, first }), _) => {
                let whole = self.read_slot(slot, None, vertex, at)?;
                let (words, own) = (self.b.swizzle(whole, &[first, first + 1])?, self.ty(ty)?);
                self.b.bitcast(own, words)?
            }
            (&Port::Leaf(Leaf::Special(built_in)), _) => self.read_built_in(built_in, ty)?,
            (Port::Leaf(Leaf::Nothing), _) => self.ty(ty).and_then(|ty| self.b.zero(ty))?,
        };
        let mut ty = ty;
        for &index in path {
            let index = self.index_into(ty, index)?;
            value = self.b.extract(value, index)?;
            ty = module.part(ty, index.as_u32())?;
        }
        Ok(value)
    }

    pub(super) fn read_slot(
        &mut self,
        slot: usize,
        row: Option<u32>,
        vertex: Option<Value>,
        at: Option<Interpolant>,
    ) -> Result<Value> {
        let row = row.map(Value::from);
        if let Some(shadow) = self.shadow(slot)? {
            let (is_of_patch, phase) = (self.is_of_patch(slot), self.shader.phase);
            if self.shader.stage == Stage::Hull {
                self.note_control_output(is_of_patch, false)?;
            }
            // Before a barrier, an invocation can only have seen its own control point.
            if is_of_patch || !phase.is_after_barrier || phase.patch_loop.is_none() {
                return row.map_or(Ok(shadow), |row| self.b.access(shadow, row)).and_then(|place| self.b.load(place));
            }
        }
        let Slot { element, is_dropped, .. } = &self.shader.interface.slots[slot];
        ensure!(!is_dropped, Signature, "the control shader does not write {}", element.name);
        // A flat input is the same all over its primitive, and DXIL cannot interpolate one.
        let at = at.filter(|_| element.interpolation != Some(Interpolation::Flat));
        let varying = self.varying(slot)?;
        match at {
            None if row.is_none() && vertex.is_none() && !self.is_stepped() => {
                let earlier = self.shader.interface.slots[slot].last_read.filter(|&value| self.b.sees(value));
                let value = earlier.map_or_else(|| self.b.read(varying), Ok)?;
                Ok(*self.shader.interface.slots[slot].last_read.insert(value))
            }
            None => self.b.read_at(varying, row, vertex),
            Some(Interpolant::Centroid) => self.b.read_at_centroid(varying, row),
            Some(Interpolant::Sample(sample)) => self.b.read_at_sample(varying, sample, row),
            Some(Interpolant::Offset(offset)) => self.b.read_at_offset(varying, offset, row),
        }
    }

    /// Writes an output at once if this store is all that the shader does with it. Tells whether it has.
    pub fn write_at_only_store(&mut self, variable: Id, value: Value) -> Result<bool> {
        let Definition::Variable(number) = self.module.definition(variable) else { return Ok(false) };
        let Shader { stage, interface, .. } = &*self.shader;
        let Some(Tree { port: Port::Leaf(Leaf::Slot { slot, row: None, first: 0 }), is_output: true, .. }) =
            interface.trees[number as usize]
        else {
            return Ok(false);
        };
        let Slot { ref element, is_dropped, .. } = interface.slots[slot];
        let is_whole = !is_dropped && element.rows.is_none() && self.b.type_of(value) == Some(element.row.ty());
        let is_only_use = self.shader.mentions_of(number as usize).len() == 1
            && self.module.variables[number as usize].initializer.is_none();
        let writes_once = matches!(stage, Stage::Vertex | Stage::Domain | Stage::Pixel);
        if !(is_whole && is_only_use && writes_once && self.always_runs()) || self.is_stepped() {
            return Ok(false);
        }
        self.shader.interface.slots[slot].is_written = true;
        self.write_row(slot, value, None, None).map(|()| true)
    }

    pub fn write_port(&mut self, variable: Id, pointer: &Pointer, value: Value) -> Result<()> {
        let tree = self.tree(variable)?;
        ensure!(tree.is_output, "an input cannot be written");
        match (tree.is_arrayed, &pointer.path[..]) {
            (false, path) => self.write_part(&tree.port, pointer.whole, path, None, value),
            (true, [vertex, path @ ..]) => {
                let vertex = self.index(*vertex)?;
                self.write_part(&tree.port, self.module.part(pointer.whole, None)?, path, Some(vertex), value)
            }
            (true, []) => {
                ensure!(
                    self.shader.stage == Stage::Mesh,
                    Unsupported,
                    "an invocation writes only its own control point"
                );
                (0..self.module.part_count(pointer.whole)?.unwrap_or(0)).try_for_each(|vertex| {
                    let own = self.b.extract(value, vertex)?;
                    self.write_part(&tree.port, self.module.part(pointer.whole, None)?, &[], Some(vertex.into()), own)
                })
            }
        }
    }

    fn write_part(&mut self, port: &Port, ty: Id, path: &[Index], vertex: Option<Value>, value: Value) -> Result<()> {
        let module = self.module;
        match (port, path) {
            (Port::Parts(parts), []) => parts.iter().zip(0..).try_for_each(|(part, index)| {
                let own = self.b.extract(value, index)?;
                self.write_part(part, module.part(ty, Some(index))?, &[], vertex, own)
            }),
            (Port::Parts(parts), &[Index::Constant(index), ref rest @ ..]) => match parts.get(index as usize) {
                Some(part) => self.write_part(part, module.part(ty, Some(index))?, rest, vertex, value),
                None => Ok(()),
            },
            (&Port::Leaf(Leaf::Slot { slot, row, first }), [] | [Index::Constant(_)]) => {
                let component = if let &[Index::Constant(component)] = path { component } else { 0 };
                self.write_slot(slot, row, first.saturating_add(component), vertex, value)
            }
            (Port::Parts(_) | Port::Leaf(Leaf::Slot { .. }), [index, rest @ ..]) => {
                let index = self.index(*index)?;
                (0..module.part_count(ty)?.unwrap_or(0)).try_for_each(|each| {
                    let (is_it, path) = (self.b.equal(index, each)?, [&[Index::Constant(each)], rest].concat());
                    self.when(is_it, |it| it.write_part(port, ty, &path, vertex, value))
                })
            }
            (&Port::Leaf(Leaf::Words { slot, first }), _) => {
                let words = self.b.bitcast(Type::U32.vector(2), value)?;
                self.write_slot(slot, None, first, vertex, words)
            }
            (&Port::Leaf(Leaf::Special(built_in)), _) => match (built_in, vertex) {
                (BuiltIn::PointSize, _) => {
                    self.drop_point_size(value);
                    Ok(())
                }
                (BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT, Some(primitive)) => {
                    self.write_indices(primitive, ty, path, value)
                }
                _ => bail!(Unsupported, "Direct3D has no output for the built-in {built_in:?}"),
            },
            (Port::Leaf(Leaf::Nothing), _) => Ok(()),
        }
    }

    fn write_slot(
        &mut self,
        slot: usize,
        row: Option<u32>,
        first: u32,
        vertex: Option<Value>,
        value: Value,
    ) -> Result<()> {
        if self.shader.stage == Stage::Hull {
            self.note_control_output(self.is_of_patch(slot), true)?;
        }
        if self.shader.interface.slots[slot].element.name == POINT_SIZE {
            self.drop_point_size(value);
        }
        let Slot { ref element, is_dropped, .. } = self.shader.interface.slots[slot];
        let (shape, direction, is_position) = (element.row, element.direction, element.name == "SV_Position");
        let staged_index = vertex.filter(|_| self.shader.interface.staging.is_some() && !is_dropped);
        if staged_index.is_some() && self.shader.interface.slots[slot].shadow.is_none() {
            self.shader.interface.slots[slot].shadow = Some(self.staged_array("staged", shape.ty(), direction)?);
        }
        let is_first_use = self.shader.interface.slots[slot].shadow.is_none();
        let (value, shadow) = (self.b.cast(value, shape.scalar)?, self.shadow(slot)?);
        // A mesh's components that are never stored here are not written.
        let place = match (shadow, row) {
            (Some(array), _) if let Some(index) = staged_index => self.staged_element(array, index, direction)?,
            (Some(shadow), Some(row)) => self.b.access(shadow, row)?,
            (Some(shadow), None) => shadow,
            (None, _) => self.b.variable(shape.ty())?,
        };
        let count = self.b.shape(value)?.scalars();
        if count == shape.scalars() {
            self.b.store(place, value)?;
            if is_first_use && shadow == Some(place) && self.always_runs() && !self.is_stepped() {
                self.shader.interface.slots[slot].is_set_first = true;
            }
        }
        for index in (0..count).filter(|_| count != shape.scalars()) {
            let (target, component) =
                (self.b.access(place, first.saturating_add(index))?, self.b.swizzle(value, &[index])?);
            self.b.store(target, component)?;
        }
        if shadow.is_some() || is_dropped {
            return Ok(());
        }
        if is_position && self.flips_position() && (first..first + count).contains(&1) {
            let y = self.b.access(place, 1)?;
            self.b.load(y).and_then(|old| self.b.neg(old)).and_then(|flipped| self.b.store(y, flipped))?;
        }
        self.b.load(place).and_then(|whole| self.write_row(slot, whole, row, vertex))
    }
}
