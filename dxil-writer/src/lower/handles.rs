//! Resource handles. Each is one instruction here, which `bind` expands.

use dixel_ir::{Operand, ResourceData, ResourceId, Result, bail, ensure, op::Op};
use dixel_spec::resource::ResourceClass;
use rustc_hash::FxHashMap;

use super::{Lowerer, Step};
use crate::low::{self, Val, View};

#[derive(Default)]
pub struct Handles {
    /// Values read from constant buffers, each with its buffer and an offset within its variable.
    pub reads: Vec<(Val, ResourceId, u32)>,
    /// By resource: the handle of its first element, if this function has made it.
    first_elements: Vec<Option<Val>>,
    /// The entries of `first_elements` to take back, since a library's function uses few of its resources.
    with_first_element: Vec<ResourceId>,
    later_elements: FxHashMap<(ResourceId, u32), Val>,
}

impl Handles {
    pub(super) fn begin_module(&mut self, resources: usize) {
        self.reads.clear();
        self.first_elements.clear();
        self.first_elements.resize(resources, None);
        self.with_first_element.clear();
    }

    pub(super) fn begin_function(&mut self) {
        for id in self.with_first_element.drain(..) {
            self.first_elements[id.index()] = None;
        }
        self.later_elements.clear();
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
            Some(ResourceId::HEAP) => self.heap_handle(ty, index, is_non_uniform),
            Some(ResourceId::COHERENT_HEAP) => {
                let coherent = ty.class() == ResourceClass::Uav;
                self.heap_handle(ResourceData { coherent, ..ty }, index, is_non_uniform)
            }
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
        self.b.handle(View { resource: None, ty }, index, is_non_uniform)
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
                self.s.handles.with_first_element.push(id);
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
        let ty = self.resource_type(Operand::Resource(id));
        self.b.handle(View { resource: Some(id), ty }, index, is_non_uniform)
    }
}
