//! Resource handles. Each is one instruction here, which `bind` expands.

use dixel_ir::{Map, ResourceData, ResourceId, Type};
use dixel_legalise::{Origin, Position, Resource, Value};
use dixel_spec::resource::ResourceClass;

use super::Lowerer;
use crate::{
    bind,
    low::{self, Block, Val, View},
};

#[derive(Default)]
pub struct Handles {
    /// Values read from constant buffers, each with its buffer and an offset within its variable.
    pub reads: Vec<(Val, ResourceId, u32)>,
    /// By resource: the handle of its first element, if this function has made it.
    first_elements: Vec<Option<Val>>,
    /// The entries of `first_elements` to take back, since a library's function uses few of its resources.
    with_first_element: Vec<ResourceId>,
    later_elements: Map<(ResourceId, u32), Val>,
    /// The loads of handles that other libraries have lent, each with its block.
    lent: Map<Position, Block>,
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
        self.lent.clear();
    }
}

impl Lowerer<'_> {
    pub(super) fn resource_type(&self, ty: Type) -> ResourceData {
        self.ir.types.resource(ty).unwrap_or_else(|| unreachable!("the verifier demands a resource"))
    }

    pub(super) fn handle(&mut self, resource: Resource) -> Val {
        let index = self.value(resource.index);
        let known = self.b.as_u32(index);
        let is_non_uniform = resource.is_non_uniform && known.is_none();
        match self.program.origin(resource) {
            Some(Origin::Declared(id)) => match (known, self.ir.resources[id.index()].binding.count() - 1) {
                (_, 0) => self.known_element(id, 0),
                (Some(known), last) => self.known_element(id, known.min(last)),
                (None, _) => self.b.handle(self.view_of(id), index, is_non_uniform),
            },
            Some(Origin::Heap { is_coherent, is_reorder_coherent }) => {
                let mut ty = self.resource_type(resource.ty);
                if ty.class() == ResourceClass::Uav {
                    ty.coherent |= is_coherent;
                    ty.reorder_coherent |= is_reorder_coherent;
                }
                self.b.handle(View { resource: None, ty, is_lent: false }, index, is_non_uniform)
            }
            Some(Origin::Linked(loaded)) => {
                let lent = self.lent_handle(loaded);
                let ty = self.resource_type(resource.ty);
                bind::adopt(self.b, lent, ty)
            }
            None => self.unknown_handle(),
        }
    }

    fn unknown_handle(&mut self) -> Val {
        let handle = self.b.types.handle();
        self.b.effect(low::Op::Unknown, handle, &[])
    }

    /// A resource as another library takes it.
    pub(super) fn lend_handle(&mut self, resource: Resource) -> Val {
        match self.program.origin(resource) {
            Some(Origin::Declared(id)) => {
                let index = self.value(resource.index);
                self.b.handle(View { is_lent: true, ..self.view_of(id) }, index, resource.is_non_uniform)
            }
            Some(Origin::Linked(loaded)) => self.lent_handle(loaded),
            _ => self.handle(resource),
        }
    }

    pub(super) fn note_lent_handle(&mut self, load: Position) {
        self.s.handles.lent.insert(load, self.b.current());
    }

    /// A variable that is unset on other paths may lead to a load that does not dominate.
    fn lent_handle(&mut self, loaded: Value) -> Val {
        let block = self.program.producer(loaded).and_then(|(load, ..)| self.s.handles.lent.get(&load));
        if block.is_some_and(|&block| self.b.dominates_current(block)) {
            self.value(loaded)
        } else {
            self.unknown_handle()
        }
    }

    /// A handle with a constant index is made once, at the start of the function.
    fn known_element(&mut self, id: ResourceId, index: u32) -> Val {
        let handles = &self.s.handles;
        let known = if index == 0 {
            handles.first_elements[id.index()]
        } else {
            handles.later_elements.get(&(id, index)).copied()
        };
        if let Some(handle) = known {
            return handle;
        }
        let handle = self.b.hoisted_handle(self.view_of(id), index);
        let handles = &mut self.s.handles;
        if index == 0 {
            handles.first_elements[id.index()] = Some(handle);
            handles.with_first_element.push(id);
        } else {
            handles.later_elements.insert((id, index), handle);
        }
        handle
    }

    fn view_of(&self, id: ResourceId) -> View {
        View { resource: Some(id), ty: self.resource_type(self.ir.resources[id.index()].ty), is_lent: false }
    }
}
