//! From a resource, as an operation uses it, to a pointer to its descriptor.

use dixel_ir::{ResourceData, Result, bail, ensure, vulkan::Source};
use dixel_legalise::{Origin, Resource};
use dixel_spec::resource::ResourceKind;
use spirv::{Capability, Decoration, Op};

use super::Emitter;
use crate::{
    builder::{Id, Pointer},
    descriptors::{Owner, Variable, View},
};

/// One descriptor.
#[derive(Clone, Copy)]
pub struct Handle {
    pub owner: Owner,
    variable: Variable,
    /// There is none unless the variable is an array.
    index: Option<Id>,
    /// All that leads from a non-uniform index to an access must say so.
    pub decoration: Option<Decoration>,
}

impl Emitter<'_, '_> {
    pub(super) fn data_of(&self, resource: Resource) -> ResourceData {
        self.job.ir.types.resource(resource.ty).unwrap_or_else(|| unreachable!("the verifier demands a resource"))
    }

    pub(super) fn owner_of(&self, resource: Resource) -> Result<Owner> {
        let id = match self.program.origin(resource) {
            Some(Origin::Declared(id)) => id,
            Some(Origin::Heap { .. }) => return Ok(Owner::Heap(resource.ty)),
            _ => bail!(
                Resource,
                "this resource must come from the same declaration or heap, whichever way the code goes"
            ),
        };
        let declared = &self.job.ir.resources[id.index()];
        let Some(count) = self.job.flattened_count(id) else { return Ok(Owner::Declared(id)) };
        match self.program.as_u32(self.plan.resolve(self.program, resource.index)) {
            Some(index) => Ok(Owner::Element(id, index.min(count - 1))),
            None => bail!(Unsupported, "`{}` is flattened, so it takes only constant indices", declared.name),
        }
    }

    pub(super) fn handle(&mut self, resource: Resource, view: View) -> Result<Handle> {
        let owner = self.owner_of(resource)?;
        let data = self.job.resource_type(owner);
        let is_record = self.job.descriptor(owner).source == Source::ShaderRecord;
        let is_ray_stage = dixel_spec::triple::Stages::RAY_TRACING.contains(self.shader.stage());
        ensure!(!is_record || is_ray_stage, Stage, "only a ray-tracing shader has a shader record");
        self.shader.is_ordered |= data.ordered;
        let variable = self.descriptors.variable(self.job, self.b, owner, view)?;
        let index = variable.is_array.then(|| self.index(resource.index).id);
        let is_computed = variable.is_array && !self.plan.resolve(self.program, resource.index).is_constant();
        let is_non_uniform = is_computed && resource.is_non_uniform;
        if is_non_uniform {
            self.b.require(Capability::ShaderNonUniform);
            non_uniform_indexing(data).into_iter().for_each(|capability| self.b.require(capability));
        }
        Ok(Handle { owner, variable, index, decoration: is_non_uniform.then_some(Decoration::NonUniform) })
    }

    /// A pointer to what some indices lead to in a buffer, which is of type `ty`.
    pub(super) fn point_into(&mut self, handle: Handle, ty: Id, indices: &[Id]) -> Pointer {
        let indices = [handle.index.as_slice(), indices].concat();
        self.b.access(handle.variable.pointer, ty, &indices, handle.decoration)
    }

    pub(super) fn point_to(&mut self, handle: Handle) -> Pointer {
        self.point_into(handle, handle.variable.ty, &[])
    }

    /// The image, sampler or scene itself.
    pub(super) fn load_handle(&mut self, handle: Handle) -> Id {
        let pointer = self.point_to(handle);
        self.b.decorated(Op::Load, handle.variable.ty, &[pointer.id], handle.decoration)
    }
}

fn non_uniform_indexing(data: ResourceData) -> Option<Capability> {
    use Capability::*;
    Some(match data.kind {
        ResourceKind::AccelerationStructure => return None,
        ResourceKind::ConstantBuffer => UniformBufferArrayNonUniformIndexing,
        ResourceKind::RawBuffer | ResourceKind::StructuredBuffer | ResourceKind::TextureBuffer => {
            StorageBufferArrayNonUniformIndexing
        }
        ResourceKind::TypedBuffer if data.writable => StorageTexelBufferArrayNonUniformIndexing,
        ResourceKind::TypedBuffer => UniformTexelBufferArrayNonUniformIndexing,
        _ if data.writable => StorageImageArrayNonUniformIndexing,
        _ => SampledImageArrayNonUniformIndexing,
    })
}
