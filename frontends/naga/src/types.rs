//! naga's types as dixel's.

use dixel_ir::{ResourceType, Result, Scalar, Space, Type, bail, ensure};
use dixel_spec::resource::ResourceKind;
use naga::{AddressSpace, ArraySize, Handle, ImageClass, ImageDimension, ScalarKind, StorageFormat, TypeInner};

use crate::translator::{Translator, name_or};

impl Translator<'_> {
    pub fn scalar(&self, scalar: naga::Scalar) -> Result<Scalar> {
        let is_narrow = scalar.width == 2;
        ensure!(
            !is_narrow || self.target.has_native_16bit_types(),
            Target,
            "16-bit types need `-enable-16bit-types`, from shader model 6.2"
        );
        let [narrow, plain, wide] = match scalar.kind {
            ScalarKind::Bool => return Ok(Scalar::Bool),
            ScalarKind::Sint => [Scalar::I16, Scalar::I32, Scalar::I64],
            ScalarKind::Uint => [Scalar::U16, Scalar::U32, Scalar::U64],
            ScalarKind::Float => [Scalar::F16, Scalar::F32, Scalar::F64],
            ScalarKind::AbstractInt | ScalarKind::AbstractFloat => bail!("an abstract number is left in the module"),
        };
        match scalar.width {
            2 => Ok(narrow),
            4 => Ok(plain),
            8 => Ok(wide),
            width => bail!("DXIL has no numbers of {width} bytes"),
        }
    }

    pub fn ty(&mut self, handle: Handle<naga::Type>) -> Result<Type> {
        if let Some(known) = self.types[handle.index()] {
            return Ok(known);
        }
        let naga::Type { name, inner } = &self.module.types[handle];
        let ty = self.ty_of(inner, name.as_deref())?;
        self.types[handle.index()] = Some(ty);
        Ok(ty)
    }

    pub fn ty_of(&mut self, inner: &TypeInner, name: Option<&str>) -> Result<Type> {
        match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => Ok(self.scalar(scalar)?.ty()),
            TypeInner::Vector { size, scalar } => Ok(self.scalar(scalar)?.ty().vector(size.into())),
            TypeInner::Matrix { columns, rows, scalar } => {
                Ok(self.scalar(scalar)?.ty().matrix(columns.into(), rows.into()))
            }
            TypeInner::Pointer { base, space } => {
                let pointee = self.ty(base)?;
                self.b.pointer_type(pointee, self.space(space)?)
            }
            TypeInner::ValuePointer { size, scalar, space } => {
                let pointee = self.scalar(scalar)?.ty().vector(size.map_or(1, u32::from));
                self.b.pointer_type(pointee, self.space(space)?)
            }
            TypeInner::Array { base, size, .. } => {
                let element = self.ty(base)?;
                self.b.array_type(element, length(size)?)
            }
            TypeInner::Struct { ref members, .. } => {
                let members = members.iter().map(|member| self.ty(member.ty)).collect::<Result<Vec<_>>>()?;
                self.b.struct_type(&name_or(name, "struct"), &members)
            }
            TypeInner::Image { .. } | TypeInner::Sampler { .. } | TypeInner::AccelerationStructure { .. } => {
                self.b.handle_type(resource_type(inner)?)
            }
            TypeInner::RayQuery { .. } => Ok(Type::RAY_QUERY),
            TypeInner::BindingArray { .. } => {
                bail!("a binding array cannot be passed or stored; pass one of its elements")
            }
            TypeInner::CooperativeMatrix { .. } => bail!("shader models up to 6.8 have no cooperative matrices"),
            TypeInner::HitObject => bail!("shader models up to 6.8 have no hit objects"),
        }
    }

    fn space(&self, space: AddressSpace) -> Result<Space> {
        match space {
            AddressSpace::Function | AddressSpace::Private => Ok(Space::Local),
            AddressSpace::TaskPayload if self.has_stage(naga::ShaderStage::Mesh) => Ok(Space::Payload),
            AddressSpace::WorkGroup | AddressSpace::TaskPayload => Ok(Space::Shared),
            AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Handle | AddressSpace::Immediate => {
                bail!("a pointer into a buffer cannot be passed to a function")
            }
            AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => bail!("{}", crate::rays::NO_PIPELINES),
        }
    }
}

pub fn length(size: ArraySize) -> Result<u32> {
    match size {
        ArraySize::Constant(length) => Ok(length.get()),
        ArraySize::Pending(_) => bail!("an array's length depends on an override that has no value"),
        ArraySize::Dynamic => bail!("an array with no length cannot be used as a whole"),
    }
}

pub fn resource_type(inner: &TypeInner) -> Result<ResourceType> {
    use ResourceKind::*;
    let (dim, arrayed, class) = match *inner {
        TypeInner::Image { dim, arrayed, class } => (dim, arrayed, class),
        TypeInner::Sampler { comparison: true } => return Ok(ResourceType::comparison_sampler()),
        TypeInner::Sampler { comparison: false } => return Ok(ResourceType::sampler()),
        TypeInner::AccelerationStructure { .. } => return Ok(ResourceType::acceleration_structure()),
        _ => bail!("expected a texture, sampler or acceleration structure"),
    };
    let kind = match dim {
        ImageDimension::D1 => [Texture1D, Texture1DArray],
        ImageDimension::D2 if class.is_multisampled() => [Texture2DMs, Texture2DMsArray],
        ImageDimension::D2 => [Texture2D, Texture2DArray],
        ImageDimension::D3 => [Texture3D, Texture3D],
        ImageDimension::Cube => [TextureCube, TextureCubeArray],
    }[usize::from(arrayed)];
    Ok(match class {
        ImageClass::Sampled { kind: ScalarKind::Sint, .. } => ResourceType::typed(kind, Type::I32.vector(4)),
        ImageClass::Sampled { kind: ScalarKind::Uint, .. } => ResourceType::typed(kind, Type::U32.vector(4)),
        ImageClass::Sampled { .. } => ResourceType::typed(kind, Type::F32.vector(4)),
        ImageClass::Depth { .. } => ResourceType::typed(kind, Type::F32),
        ImageClass::Storage { format, .. } => storage_type(kind, format).writable(),
        ImageClass::External => bail!("an array of external textures is not supported"),
    })
}

/// A format with one channel has a scalar texel, which every device can load.
fn storage_type(kind: ResourceKind, format: StorageFormat) -> ResourceType {
    use StorageFormat::*;
    let texel = |scalar: Type| ResourceType::typed(kind, scalar.vector(if has_one_channel(format) { 1 } else { 4 }));
    match format {
        R16Float | R32Float | Rg16Float | Rg32Float | Rg11b10Ufloat | Rgba16Float | Rgba32Float => texel(Type::F32),
        R8Unorm | R16Unorm | Rg8Unorm | Rg16Unorm | Rgba8Unorm | Bgra8Unorm | Rgba16Unorm | Rgb10a2Unorm => {
            texel(Type::F32).unorm()
        }
        R8Snorm | R16Snorm | Rg8Snorm | Rg16Snorm | Rgba8Snorm | Rgba16Snorm => texel(Type::F32).snorm(),
        R8Uint | R16Uint | R32Uint | Rg8Uint | Rg16Uint | Rg32Uint | Rgba8Uint | Rgba16Uint | Rgba32Uint
        | Rgb10a2Uint => texel(Type::U32),
        R8Sint | R16Sint | R32Sint | Rg8Sint | Rg16Sint | Rg32Sint | Rgba8Sint | Rgba16Sint | Rgba32Sint => {
            texel(Type::I32)
        }
        R64Uint => texel(Type::U64),
    }
}

pub fn has_one_channel(format: StorageFormat) -> bool {
    use StorageFormat::*;
    matches!(
        format,
        R8Unorm
            | R8Snorm
            | R8Uint
            | R8Sint
            | R16Unorm
            | R16Snorm
            | R16Uint
            | R16Sint
            | R16Float
            | R32Uint
            | R32Sint
            | R32Float
            | R64Uint
    )
}
