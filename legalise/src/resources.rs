//! Resources as values.
//!
//! A resource is two scalars: its [`Origin`], and its index there. They go through variables, structs, selects and
//! phis like any others. No GPU can choose between origins at run time, so where an operation uses a resource, the
//! first scalar must be the same whichever way it came. The index may be anything.

use dixel_ir::{self as ir, ResourceId, Result, Run, Set, Type, bail, ensure, op::Op};

use crate::{Origin, Position, Program, Resource, Value, ValueData, walk::Walker};

/// The most phis and selects that one resource is followed back through.
const MAX_CHOICES: usize = 1 << 12;

impl Program {
    /// `None` if it depends on the path taken, which is an error unless the use is dead.
    #[inline]
    pub fn origin(&self, resource: Resource) -> Option<Origin> {
        if let ValueData::Origin(origin) = self.data(resource.origin) {
            Some(origin)
        } else {
            self.sole_origin(resource.origin)
        }
    }

    /// The one origin that flows into a value, apart from what was never written.
    pub(crate) fn sole_origin(&self, value: Value) -> Option<Origin> {
        let (mut pending, mut seen, mut sole) = (vec![value], Set::default(), None);
        while let Some(value) = pending.pop().map(|value| self.resolve(value)) {
            match self.data(value) {
                ValueData::Origin(origin) if *sole.get_or_insert(origin) == origin => {}
                ValueData::Unset(_) => {}
                ValueData::Computed(number) if seen.len() < MAX_CHOICES => {
                    if seen.insert(number) {
                        pending.extend(self.choices(value, Position::at(0))?.into_iter().flatten());
                    }
                }
                _ => return None,
            }
        }
        sole
    }
}

impl Walker<'_> {
    pub fn resource(&mut self, origin: Origin, index: Value) -> Run {
        let origin = self.now.program.constants.origin(origin);
        self.now.program.add_values(&[origin, index])
    }

    pub fn use_resource(&mut self, resource: ir::Operand) -> Resource {
        if let ir::Operand::Resource(id) = resource {
            let (ty, origin) =
                (self.ir.resources[id.index()].ty, self.now.program.constants.origin(Origin::Declared(id)));
            return Resource { ty, origin, index: Value::ZERO, is_non_uniform: false };
        }
        let scalars = self.scalars(resource);
        self.use_scalars_as(self.ir.type_of(resource), scalars)
    }

    pub fn use_scalars_as(&mut self, ty: Type, scalars: Run) -> Resource {
        let (origin, index) = (self.at(scalars, 0), self.at(scalars, 1));
        if !origin.is_constant() {
            self.now.wanted_constants.push(origin);
        }
        Resource { ty, origin, index, is_non_uniform: false }
    }

    /// An element of a declared array, or an entry of a heap.
    pub fn indexed_resource(&mut self, inst: &ir::Inst, operands: &[ir::Operand]) -> Run {
        let (origin, index) = match *operands {
            [ir::Operand::Resource(id), index] => (Origin::Declared(id), index),
            _ => (self.heap(inst.ty), operands[0]),
        };
        let is_non_uniform = matches!(inst.op, Op::NonUniformElement | Op::NonUniformHeapHandle);
        let index = self.index_of_resource(index, is_non_uniform);
        self.resource(origin, index)
    }

    fn heap(&self, ty: Type) -> Origin {
        let ty = self.ir.types.resource(ty);
        Origin::Heap {
            is_coherent: ty.is_some_and(|ty| ty.coherent),
            is_reorder_coherent: ty.is_some_and(|ty| ty.reorder_coherent),
        }
    }

    fn index_of_resource(&mut self, index: ir::Operand, is_non_uniform: bool) -> Value {
        if !is_non_uniform {
            return self.scalar(index);
        }
        let marked = self.operation(Op::NonUniform, self.ir.type_of(index), &[index]);
        self.at(marked, 0)
    }

    #[cold]
    pub fn numbered_resource(&mut self, ty: Type, operands: &[ir::Operand]) -> Result<Run> {
        let number = self.scalar(operands[0]);
        let flag = self.scalar(operands[2]);
        let index = self.index_of_resource(operands[1], self.now.program.as_u32(flag) != Some(0));
        match self.now.program.as_u32(number).filter(|_| !number.is_unset()) {
            Some(number) => Ok(self.resource(self.origin_of_number(number, ty)?, index)),
            None => {
                let unknown = self.unknown();
                Ok(self.now.program.add_values(&[unknown, index]))
            }
        }
    }

    fn origin_of_number(&self, number: u32, ty: Type) -> Result<Origin> {
        if number == ResourceId::HEAP {
            return Ok(self.heap(ty));
        }
        let Some(resource) = self.ir.resources.get(number as usize) else {
            bail!(Resource, "no resource has the number {number}")
        };
        if let (Some(declared), Some(wanted)) = (self.ir.types.resource(resource.ty), self.ir.types.resource(ty)) {
            ensure!(declared.converts_to(wanted), Resource, "`{}` is a {declared}, not a {wanted}", resource.name);
        }
        Ok(Origin::Declared(ResourceId::at(number as usize)))
    }
}
