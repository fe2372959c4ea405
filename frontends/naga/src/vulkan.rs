//! What a module for Vulkan says beyond one for Direct3D.

use dixel_ir::{
    Result, Type, Value, Varying,
    vulkan::{self, Descriptor, ImageFormat, Port, Source},
};
use dixel_spec::semantic::Direction;
use naga::{AddressSpace, Binding, BuiltIn, ImageClass, StorageAccess, StorageFormat, TypeInner};

use crate::{interface::Varyings, translator::Translator};

impl Translator<'_> {
    pub fn is_for_vulkan(&self) -> bool {
        self.target.vulkan().is_some()
    }

    pub fn describe_port(&mut self, varying: Varying, binding: &Binding) {
        let port = match *binding {
            Binding::Location { location, blend_src, per_primitive, .. } => {
                Port { location: Some(location), index: blend_src, is_per_primitive: per_primitive, ..Port::default() }
            }
            Binding::BuiltIn(BuiltIn::Position { invariant }) => Port { is_invariant: invariant, ..Port::default() },
            Binding::BuiltIn(_) => return,
        };
        self.vulkan.ports.insert(varying, port);
    }

    /// A built-in for which Direct3D has neither a semantic nor an operation. `None` for any other.
    pub fn vulkan_built_in(
        &mut self,
        varyings: &mut Varyings,
        direction: Direction,
        built_in: Option<BuiltIn>,
        ty: Type,
    ) -> Result<Option<Varying>> {
        let built_in = match built_in {
            _ if !self.is_for_vulkan() => return Ok(None),
            Some(BuiltIn::DrawIndex) => vulkan::BuiltIn::DrawIndex,
            Some(BuiltIn::NumSubgroups) => vulkan::BuiltIn::NumSubgroups,
            Some(BuiltIn::NumWorkGroups) => vulkan::BuiltIn::NumWorkgroups,
            Some(BuiltIn::PointCoord) => vulkan::BuiltIn::PointCoord,
            Some(BuiltIn::PointSize) => vulkan::BuiltIn::PointSize,
            Some(BuiltIn::SubgroupId) => vulkan::BuiltIn::SubgroupId,
            _ => return Ok(None),
        };
        let varying = self.b.varying(direction, Port::SEMANTIC_OF_BUILT_INS, ty)?;
        self.vulkan.ports.insert(varying, Port { built_in: Some(built_in), ..Port::default() });
        varyings.push(varying);
        Ok(Some(varying))
    }

    pub fn describe_resource(&mut self, resource: Value, space: AddressSpace, ty: &TypeInner) {
        let mut descriptor = Descriptor::default();
        if space == AddressSpace::Immediate {
            descriptor.source = Source::PushConstants;
        }
        if let TypeInner::Image { class: ImageClass::Storage { format, access }, .. } = *ty {
            descriptor.format = Some(image_format(format));
            descriptor.is_never_written = !access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC);
        }
        self.vulkan.describe(resource, descriptor);
    }
}

fn image_format(format: StorageFormat) -> ImageFormat {
    use StorageFormat::*;
    match format {
        R8Unorm => ImageFormat::R8,
        R8Snorm => ImageFormat::R8Snorm,
        R8Uint => ImageFormat::R8ui,
        R8Sint => ImageFormat::R8i,
        R16Unorm => ImageFormat::R16,
        R16Snorm => ImageFormat::R16Snorm,
        R16Uint => ImageFormat::R16ui,
        R16Sint => ImageFormat::R16i,
        R16Float => ImageFormat::R16f,
        R32Uint => ImageFormat::R32ui,
        R32Sint => ImageFormat::R32i,
        R32Float => ImageFormat::R32f,
        R64Uint => ImageFormat::R64ui,
        Rg8Unorm => ImageFormat::Rg8,
        Rg8Snorm => ImageFormat::Rg8Snorm,
        Rg8Uint => ImageFormat::Rg8ui,
        Rg8Sint => ImageFormat::Rg8i,
        Rg16Unorm => ImageFormat::Rg16,
        Rg16Snorm => ImageFormat::Rg16Snorm,
        Rg16Uint => ImageFormat::Rg16ui,
        Rg16Sint => ImageFormat::Rg16i,
        Rg16Float => ImageFormat::Rg16f,
        Rg32Uint => ImageFormat::Rg32ui,
        Rg32Sint => ImageFormat::Rg32i,
        Rg32Float => ImageFormat::Rg32f,
        Rg11b10Ufloat => ImageFormat::R11fG11fB10f,
        Rgb10a2Unorm => ImageFormat::Rgb10A2,
        Rgb10a2Uint => ImageFormat::Rgb10a2ui,
        Rgba8Unorm => ImageFormat::Rgba8,
        Rgba8Snorm => ImageFormat::Rgba8Snorm,
        Rgba8Uint => ImageFormat::Rgba8ui,
        Rgba8Sint => ImageFormat::Rgba8i,
        Rgba16Unorm => ImageFormat::Rgba16,
        Rgba16Snorm => ImageFormat::Rgba16Snorm,
        Rgba16Uint => ImageFormat::Rgba16ui,
        Rgba16Sint => ImageFormat::Rgba16i,
        Rgba16Float => ImageFormat::Rgba16f,
        Rgba32Uint => ImageFormat::Rgba32ui,
        Rgba32Sint => ImageFormat::Rgba32i,
        Rgba32Float => ImageFormat::Rgba32f,
        // SPIR-V has no name for it.
        Bgra8Unorm => ImageFormat::Unknown,
    }
}
