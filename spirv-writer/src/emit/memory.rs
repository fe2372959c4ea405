//! Local and groupshared arrays, tables of constants, and the memory that other shaders see.

use dixel_ir::{Numeric, Result, Run, Scalar, Type, TypeData, bail, ensure, op::Op as IrOp};
use dixel_legalise::{ArrayId, Place, Value, Whole, WholeId};
use dixel_spec::triple::{Stage, Stages};
use spirv::{Op, StorageClass};

use super::{Emitter, Step, algebra::is_native_matrix};
use crate::builder::{Id, Pointer, Shaped, Val};

/// Some scalars that follow each other in an array.
#[derive(Clone, Copy)]
struct Elements {
    array: ArrayId,
    index: Option<Value>,
    scale: u32,
    offset: u32,
}

impl Emitter<'_, '_> {
    pub(super) fn load(&mut self, step: &Step) -> Result<()> {
        let place = self.program[step.place(0)];
        if is_native_matrix(step.ty) && matches!(place, Place::Part { .. }) {
            let pointer = self.part_of_whole(place, step.ty, None)?;
            let matrix = self.load_from(pointer, step.ty);
            self.define(step, matrix);
            return Ok(());
        }
        let rows = u32::from(step.ty.rows);
        for first in (0..step.ty.scalars()).step_by(rows as usize) {
            let live = Vec::from_iter(self.live_components(step).filter(|it| (first..first + rows).contains(it)));
            if live.len() > 1 && self.has_vector_at(place, first, rows) {
                let (pointer, ty) = self.address(place, step.ty, first, rows)?;
                let vector = self.load_from(pointer, ty);
                self.define_from(step, first, vector);
                continue;
            }
            for component in live {
                let (pointer, ty) = self.address(place, step.ty, component, 1)?;
                let scalar = self.load_from(pointer, ty);
                self.define_from(step, component, scalar);
            }
        }
        Ok(())
    }

    pub(super) fn load_from(&mut self, pointer: Pointer, ty: Numeric) -> Val {
        let type_id = self.b.ty(ty);
        Val { id: self.b.reading(Op::Load, type_id, &[pointer.id]), ty }
    }

    pub(super) fn store(&mut self, step: &Step) -> Result<()> {
        let place = self.program[step.place(0)];
        let stored = step.type_of(1);
        let values = self.program.scalars_of(step.operands[1]);
        let rows = u32::from(stored.rows);
        for first in (0..stored.scalars()).step_by(rows as usize) {
            let width = if self.has_vector_at(place, first, rows) { rows } else { 1 };
            for start in (first..first + rows).step_by(width as usize) {
                let values = &values[start as usize..][..width as usize];
                if values.iter().all(|&value| self.is_unset(value)) {
                    continue;
                }
                let (pointer, ty) = self.address(place, stored, start, width)?;
                let value = self.gather(values, ty.scalar);
                self.b.store(pointer, value.id);
            }
        }
        Ok(())
    }

    /// An array is one of vectors if vectors are what is moved.
    fn width_of(&self, array: ArrayId) -> u32 {
        let width = self.plan.array_width(array);
        if width <= 4 && self.program[array].length.is_multiple_of(width) { width } else { 1 }
    }

    /// Whether `count` scalars of a place, from `first` on, are one vector there.
    fn has_vector_at(&self, place: Place, first: u32, count: u32) -> bool {
        let Place::Elements { array, index, scale, offset } = place else { return true };
        let is_aligned = |scalars: u32| scalars.is_multiple_of(count);
        self.width_of(array) == count && is_aligned(offset + first) && (index.is_none() || is_aligned(scale))
    }

    /// A pointer to `count` scalars of the `ty` at a place, from `first` on, and their type there.
    pub(super) fn address(&mut self, place: Place, ty: Numeric, first: u32, count: u32) -> Result<(Pointer, Numeric)> {
        if let Place::Elements { array, index, scale, offset } = place {
            return self.element(Elements { array, index, scale, offset: offset.wrapping_add(first) }, count);
        }
        Ok((self.part_of_whole(place, ty, Some((first, count)))?, ty.times(count)))
    }

    fn element(
        &mut self,
        Elements { array, index, scale, offset }: Elements,
        count: u32,
    ) -> Result<(Pointer, Numeric)> {
        let variable = self.array(array)?;
        let width = self.width_of(array);
        let path = match index {
            // What a constant index past the end reaches is unspecified, so the last element will do.
            None => [offset.min(self.program[array].length - 1) / width, offset % width].map(|it| self.b.word(it)),
            Some(index) if scale.is_multiple_of(width) => {
                [self.scaled_sum(index, scale / width, offset / width), self.b.word(offset % width)]
            }
            Some(index) => {
                let flat = self.scaled_sum(index, scale, offset);
                let flat = self.b.convert(flat, Scalar::U32);
                [Op::UDiv, Op::UMod].map(|op| self.b.binary_with(op, flat, width.into()))
            }
        };
        let ty = self.program[array].scalar.times(count);
        let type_id = self.b.ty(ty);
        let depth = if count == width { 1 } else { 2 };
        Ok((self.b.access(variable, type_id, &path.map(|it| it.id)[..depth], None), ty))
    }

    /// `index * scale + offset`.
    pub(super) fn scaled_sum(&mut self, index: Value, scale: u32, offset: u32) -> Val {
        let index = self.index(index);
        let scaled = if scale == 1 { index } else { self.b.binary_with(Op::IMul, index, scale.into()) };
        if offset == 0 { scaled } else { self.b.binary_with(Op::IAdd, scaled, offset.into()) }
    }

    fn array(&mut self, id: ArrayId) -> Result<Pointer> {
        if let Some(&known) = self.arrays.get(&id) {
            return Ok(known);
        }
        let array = self.program[id];
        let width = self.width_of(id);
        let element = self.b.ty(array.scalar.times(width));
        let ty = self.b.array_type(element, Some(array.length / width));
        let pointer = match array.shared {
            None => self.b.local(ty),
            Some(global) => {
                let stage = self.shader.stage();
                ensure!(Stages::THREAD_GROUP.contains(stage), Stage, "a {stage} shader has no groupshared memory");
                let pointer = self.b.global(StorageClass::Workgroup, ty, None);
                self.b.name(pointer.id, &self.job.ir.globals[global.index()].name);
                pointer
            }
        };
        Ok(*self.arrays.get_or_insert_with(id, || pointer))
    }

    pub(super) fn look_up(&mut self, table: Run, index: Value, result: Value) {
        let ty = self.plan.scalar_of(self.program, result).single();
        let entries = self.program.scalars(table).iter().map(|&entry| self.gather(&[entry], ty.scalar).id);
        let entries = Vec::from_iter(entries);
        let element = self.b.ty(ty);
        let array = self.b.array_type(element, Some(table.len));
        let contents = self.b.composite_constant(array, &entries);
        let table =
            *self.tables.get_or_insert_with(contents, || self.b.global(StorageClass::Private, array, Some(contents)));
        let index = self.index(index);
        let pointer = self.b.access(table, element, &[index.id], None);
        let entry = self.b.compute(Op::Load, ty, &[pointer.id]);
        self.set_lane(result, entry, 0);
    }

    /// The `ty` at a place in a whole, or of that only some scalars: one of them, or one vector.
    fn part_of_whole(&mut self, place: Place, ty: Numeric, scalars: Option<(u32, u32)>) -> Result<Pointer> {
        let Place::Part { whole, path } = place else {
            unreachable!("only an atomic operation points into a resource")
        };
        let variable = self.whole(whole)?;
        let mut indices = Vec::from_iter(self.program.scalars(path).iter().map(|&index| self.index(index).id));
        let mut pointee = ty;
        if let Some((first, count)) = scalars {
            let rows = u32::from(ty.rows);
            indices.extend(ty.is_matrix().then(|| self.b.word(first / rows).id));
            indices.extend((count < rows).then(|| self.b.word(first % rows).id));
            pointee = ty.times(count);
        }
        let pointee = self.b.ty(pointee);
        Ok(self.b.access(variable, pointee, &indices, None))
    }

    /// Payloads of one class and type share a variable. Each is copied in and out around its one use.
    pub(super) fn whole(&mut self, id: WholeId) -> Result<Pointer> {
        let ir = self.job.ir;
        let (class, ty) = match (self.program[id], self.shader.stage()) {
            (Whole::Parameter { position: 0, ty, .. }, Stage::Callable) => (StorageClass::IncomingCallableDataKHR, ty),
            (Whole::Parameter { position: 0, ty, .. }, _) => (StorageClass::IncomingRayPayloadKHR, ty),
            (Whole::Parameter { ty, .. }, _) => (StorageClass::HitAttributeKHR, ty),
            (Whole::MeshPayload(ty), Stage::Mesh) => (StorageClass::TaskPayloadWorkgroupEXT, ty),
            (Whole::Shared(global), Stage::Amplification)
                if let Some((ty, _)) = ir.types.pointee(ir.globals[global.index()].ty) =>
            {
                (StorageClass::TaskPayloadWorkgroupEXT, ty)
            }
            (Whole::Payload(ty), _) => (self.class_of_payload(id)?, ty),
            (Whole::Argument(..), _) => bail!(Unsupported, "Vulkan links no functions, so this one needs a body"),
            (_, stage) => bail!(Stage, "a {stage} shader cannot have this payload"),
        };
        if let Some(&known) = self.shader.payloads.get(&(class, ty)) {
            return Ok(known);
        }
        let may_be_several = matches!(class, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR);
        let is_first = self.shader.payloads.iter().all(|&((other, _), _)| other != class);
        ensure!(may_be_several || is_first, Unsupported, "in Vulkan a shader has only one type of {class:?}");
        let type_id = self.data_type(ty)?;
        let pointer = self.b.global(class, type_id, None);
        Ok(*self.shader.payloads.get_or_insert_with((class, ty), || pointer))
    }

    /// It goes by the operation that the payload is handed to.
    fn class_of_payload(&self, id: WholeId) -> Result<StorageClass> {
        let Some(&op) = self.plan.receivers.get(&id) else { unreachable!("a payload is made for an operation") };
        Ok(match op {
            IrOp::TraceRay => StorageClass::RayPayloadKHR,
            IrOp::CallShader => StorageClass::CallableDataKHR,
            IrOp::ReportHit => StorageClass::HitAttributeKHR,
            IrOp::DispatchMesh => StorageClass::TaskPayloadWorkgroupEXT,
            _ => bail!(Unsupported, "Vulkan has no counterpart of `{}`", op.name()),
        })
    }

    fn data_type(&mut self, ty: Type) -> Result<Id> {
        let types = &self.job.ir.types;
        Ok(match (ty.numeric(), types.elements(ty), types.other(ty)) {
            (Some(ty), ..) if is_native_matrix(ty) || (!ty.is_matrix() && !ty.is_long()) => self.b.ty(ty),
            (_, Some((element, length)), _) => {
                let element = self.data_type(element)?;
                self.b.array_type(element, Some(length))
            }
            (.., Some(TypeData::Struct(name, members))) => {
                let members = members.iter().map(|&member| self.data_type(member)).collect::<Result<Vec<_>>>()?;
                self.b.struct_type(name, &members, ty.index() as u32)
            }
            _ => bail!(Unsupported, "a payload cannot hold a {}", types.display(ty)),
        })
    }
}
