//! Variables that have one binding. A register holds one resource, so they must share it.

use std::borrow::Cow;

use dixel_ir::{ResourceType, Result};
use dixel_spec::{
    resource::{Binding, ResourceClass},
    triple::Stage,
};
use smallvec::SmallVec;
use spirv::Decoration;

use crate::{
    binary::Id,
    module::Module,
    reader::{Few, Reader},
    types::Ty,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BindPoint {
    pub set: u32,
    pub binding: u32,
}

#[derive(Default)]
pub struct BindPoints {
    /// Sorted by their bind points.
    variables: SmallVec<[(BindPoint, Id); 8]>,
    has_any_twice: bool,
}

impl BindPoints {
    pub fn of(module: &Module, variables: &[Id]) -> Self {
        let mut variables = SmallVec::from_iter(variables.iter().filter_map(|&id| Some((module.bind_point(id)?, id))));
        variables.sort_unstable();
        let has_any_twice = variables.array_windows().any(|[(one, _), (next, _)]| one == next);
        Self { variables, has_any_twice }
    }

    fn variables_at(&self, bind_point: BindPoint) -> impl Iterator<Item = Id> {
        let first = self.variables.partition_point(|&(own, _)| own < bind_point);
        self.variables[first..].iter().take_while(move |&&(own, _)| own == bind_point).map(|&(_, id)| id)
    }
}

/// A resource or an array of them, before it has a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Need {
    pub ty: ResourceType,
    pub count: u32,
}

impl Module<'_> {
    /// `None` unless the variable states its binding.
    fn bind_point(&self, variable: Id) -> Option<BindPoint> {
        let binding = self.decoration(variable, None, Decoration::Binding)?;
        Some(BindPoint { set: self.decoration(variable, None, Decoration::DescriptorSet).unwrap_or(0), binding })
    }

    /// The variable's own, or else its block's.
    pub fn resource_name(&self, variable: Id) -> Option<Cow<'_, str>> {
        self.name(variable, None).or_else(|| self.name(self.innermost(self.variable(variable).ok()?.pointee), None))
    }

    pub fn descriptor_count(&self, variable: Id) -> Result<u32> {
        let (mut element, mut count) = (self.variable(variable)?.pointee, Some(1u32));
        while let &Ty::Array(inner, length) = self.ty(element)? {
            count = count.zip(length).map(|(outer, inner)| outer.saturating_mul(inner));
            element = inner;
        }
        Ok(count.unwrap_or(Binding::UNBOUNDED))
    }
}

impl Reader<'_> {
    pub fn register_by_name(&self, variable: Id, class: ResourceClass) -> Option<Binding> {
        let registers = self.options.registers_by_name;
        if registers.is_empty() {
            return None;
        }
        registers.get(&(self.module.resource_name(variable)?.into_owned(), class)).copied()
    }

    /// The bind point at which a variable may share a resource. Vulkan needs no sharing, and no other descriptor is also an
    /// input attachment.
    pub fn shared_bind_point(&self, variable: Id, class: ResourceClass) -> Option<BindPoint> {
        // The shaders of a library share their resources too.
        if !self.shader.bind_points.has_any_twice && self.target.stage() != Stage::Library {
            return None;
        }
        let is_apart = self.is_for_vulkan()
            || self.module.has(variable, Decoration::InputAttachmentIndex)
            || self.register_by_name(variable, class).is_some();
        self.module.bind_point(variable).filter(|_| !is_apart)
    }

    /// The resource that serves a buffer, and every other of its class that the shader uses at its binding.
    pub fn shared_buffer(&self, variable: Id) -> Result<Need> {
        let module = self.module;
        let mut need = Need { ty: self.buffer_type(variable)?, count: module.descriptor_count(variable)? };
        let class = need.ty.class();
        let Some(bind_point) = self.shared_bind_point(variable, class) else { return Ok(need) };
        let others: Few<_> = self.shader.bind_points.variables_at(bind_point).filter(|&id| id != variable).collect();
        for other in others {
            if !matches!(module.ty(module.innermost(module.variable(other)?.pointee))?, Ty::Struct(_)) {
                continue;
            }
            let theirs = self.buffer_type(other)?;
            if theirs.class() != class || self.shared_bind_point(other, class).is_none() {
                continue;
            }
            need.count = need.count.max(module.descriptor_count(other)?);
            need.ty = std::cmp::max_by_key(need.ty, theirs, |ty| (ty.data().bytes, ty.data().coherent));
        }
        Ok(need)
    }
}
