//! Capabilities, and the extensions and versions that they need.

use dixel_ir::{Result, ensure};
use spirv::{Capability, Op};

use super::{Builder, Section};
use crate::Options;

#[derive(Default)]
pub struct Requirements {
    capabilities: Vec<Capability>,
    extensions: Vec<String>,
    /// How many of the capabilities and extensions have been found to be available.
    checked: [usize; 2],
}

/// The extension that brings a capability, and the minor version of SPIR-V from which none is needed.
fn extension_of(capability: Capability) -> Option<(&'static str, Option<u32>)> {
    use Capability::*;
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(3)),
        MultiView => ("SPV_KHR_multiview", Some(3)),
        DeviceGroup => ("SPV_KHR_device_group", Some(3)),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(3)),
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve => ("SPV_KHR_float_controls", Some(4)),
        RuntimeDescriptorArray | ShaderNonUniform => ("SPV_EXT_descriptor_indexing", Some(5)),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", Some(6)),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", None),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", None)
        }
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", None),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", None),
        RayTracingKHR => ("SPV_KHR_ray_tracing", None),
        RayQueryKHR => ("SPV_KHR_ray_query", None),
        QuadControlKHR => ("SPV_KHR_quad_control", None),
        _ => return None,
    })
}

/// The least minor version of SPIR-V with which a capability can be had, and a word for the user.
fn first_version(capability: Capability) -> Option<(u32, &'static str)> {
    match capability {
        Capability::GroupNonUniform => Some((3, "wave operations need `-fspv-target-env=vulkan1.1` or later")),
        Capability::RayTracingKHR => Some((4, "ray tracing needs `-fspv-target-env=vulkan1.1spirv1.4` or later")),
        Capability::MeshShadingEXT => Some((4, "mesh shading needs `-fspv-target-env=vulkan1.1spirv1.4` or later")),
        _ => None,
    }
}

impl Requirements {
    pub fn write(&self, section: &mut Section) {
        self.capabilities.iter().for_each(|&capability| section.push(Op::Capability, &[capability]));
        self.extensions.iter().for_each(|name| section.push_with_text(Op::Extension, &[], name, &[]));
    }
}

impl Builder {
    pub fn require(&mut self, capability: Capability) {
        if self.has_capability(capability) {
            return;
        }
        self.requirements.capabilities.push(capability);
        if let Some((name, core_from)) = extension_of(capability)
            && !core_from.is_some_and(|minor| self.has_version(minor))
        {
            self.require_extension(name);
        }
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        self.requirements.capabilities.contains(&capability)
    }

    pub fn require_extension(&mut self, name: &str) {
        if !self.requirements.extensions.iter().any(|known| known == name) {
            self.requirements.extensions.push(name.to_owned());
        }
    }

    /// Checks that the target has what has been required since the last time.
    #[inline]
    pub fn check_requirements(&mut self, options: &Options) -> Result<()> {
        let Requirements { capabilities, extensions, checked } = &self.requirements;
        for (minor, advice) in capabilities[checked[0]..].iter().filter_map(|&it| first_version(it)) {
            ensure!(self.has_version(minor), Target, "{advice}");
        }
        for name in &extensions[checked[1]..] {
            ensure!(options.allows(name), Target, "this needs {name}, which no `-fspv-extension` allows");
        }
        self.requirements.checked = [capabilities.len(), extensions.len()];
        Ok(())
    }
}
