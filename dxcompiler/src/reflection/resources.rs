//! The bindings and buffers that a shader has, or that a library's functions share.

use std::{ffi::CString, sync::Arc};

use dixel::{
    ir::{Binding, ResourceClass, ResourceKind},
    reflection::{BoundResource, Reflection},
};

use super::{
    buffers::{Buffer, invalid_buffer, invalid_variable},
    c_string, codes,
    descs::InputBindDesc,
};
use crate::com::{Face, HResult, NarrowStr, Object, Out, Status};

#[derive(Default)]
pub struct Resources {
    bindings: Vec<(CString, InputBindDesc)>,
    /// Each with its resource's position: constant buffers, then those of UAVs, then those of SRVs.
    pub buffers: Vec<(usize, Arc<Object<Buffer>>)>,
}

impl Resources {
    pub fn new(shader: &Reflection) -> Self {
        let mut all = Self::default();
        for class in shader.resources.chunk_by(|one, next| one.class == next.class) {
            all.bindings.extend(class.iter().zip(0..).map(|(resource, id)| binding(resource, id)));
        }
        for class in [ResourceClass::Cbv, ResourceClass::Uav, ResourceClass::Srv] {
            let positions = (0..shader.resources.len()).filter(|&position| shader.resources[position].class == class);
            all.buffers
                .extend(positions.filter_map(|position| Some((position, Buffer::of_resource(shader, position)?))));
        }
        all
    }

    pub fn binding(&self, position: Option<usize>, out: Out<InputBindDesc>) -> Status {
        let binding = position.and_then(|position| self.bindings.get(position)).ok_or(HResult::INVALID_ARGUMENT)?;
        out.or(HResult::INVALID_ARGUMENT)?.put(binding.1)
    }

    pub fn binding_named(&self, name: NarrowStr, out: Out<InputBindDesc>) -> Status {
        let name = name.get().ok_or(HResult::INVALID_ARGUMENT)?;
        let position = self.bindings.iter().position(|binding| *binding.0 == *name).ok_or(HResult::NOT_FOUND)?;
        self.binding(Some(position), out)
    }

    pub fn buffer(&self, place: Option<usize>) -> *const Face {
        place.and_then(|place| self.buffers.get(place)).map_or(invalid_buffer(), |buffer| buffer.1.face())
    }

    pub fn buffer_named(&self, name: NarrowStr) -> *const Face {
        self.buffer(self.buffers.iter().position(|buffer| Some(buffer.1.name.as_c_str()) == name.get()))
    }

    pub fn variable_named(&self, name: NarrowStr) -> *const Face {
        self.buffers.iter().find_map(|buffer| buffer.1.variable(name.get()?)).unwrap_or(invalid_variable())
    }
}

fn binding(resource: &BoundResource, id: u32) -> (CString, InputBindDesc) {
    let name = c_string(resource.name.as_deref().unwrap_or_default());
    let (kind, binding) = (resource.kind.unwrap_or(ResourceKind::Texture2D), resource.binding);
    let is_uncounted = binding.count() == Binding::UNBOUNDED && resource.class != ResourceClass::Cbv;
    let has_no_samples =
        kind.has_rows() || kind.is_multisampled() || matches!(kind, ResourceKind::RawBuffer | ResourceKind::Sampler);
    let more_components = resource.texel.map_or(0, |texel| texel.components.saturating_sub(1));
    let desc = InputBindDesc {
        name: name.as_c_str().into(),
        input_type: codes::input_type(resource, kind),
        bind_point: binding.register(),
        bind_count: if is_uncounted { 0 } else { binding.count() },
        flags: u32::from(kind.has_rows()) | u32::from(resource.is_comparison) << 1 | more_components << 2,
        return_type: codes::return_type(resource, kind),
        dimension: codes::dimension(kind),
        num_samples: resource.samples.or(resource.stride).unwrap_or(if has_no_samples { 0 } else { u32::MAX }),
        space: binding.space(),
        id,
    };
    (name, desc)
}
