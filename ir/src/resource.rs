//! The types of buffers, textures and samplers.

use std::fmt;

use dixel_spec::resource::{FeedbackKind, ResourceClass, ResourceKind};

use crate::{Numeric, Result, Scalar, Type, ensure};

/// The type of a buffer, texture, sampler or acceleration structure. It is read-only unless made [writable].
///
/// [writable]: Self::writable
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType(pub(crate) ResourceData);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceData {
    pub kind: ResourceKind,
    /// Void unless the kind is typed.
    pub texel: Type,
    /// A constant or texture buffer's size, or a structured buffer's stride.
    pub bytes: u32,
    /// How many samples a multisampled texture is declared to have, or zero.
    pub samples: u8,
    /// What the address of a structured buffer's first element is a multiple of.
    pub alignment: u8,
    /// What a feedback texture records.
    pub feedback: Option<FeedbackKind>,
    pub writable: bool,
    pub coherent: bool,
    pub reorder_coherent: bool,
    pub ordered: bool,
    pub comparison: bool,
    pub unorm: bool,
    pub snorm: bool,
}

impl ResourceType {
    #[doc(hidden)]
    pub fn data(self) -> ResourceData {
        self.0
    }

    pub(crate) const fn new(kind: ResourceKind, texel: Type, bytes: u32) -> Self {
        Self(ResourceData {
            kind,
            texel,
            bytes,
            writable: false,
            coherent: false,
            reorder_coherent: false,
            feedback: None,
            ordered: false,
            samples: 0,
            alignment: 1,
            comparison: false,
            unorm: false,
            snorm: false,
        })
    }

    /// A constant buffer of this many bytes.
    pub const fn constant_buffer(bytes: u32) -> Self {
        Self::new(ResourceKind::ConstantBuffer, Type::VOID, bytes)
    }

    /// HLSL's `tbuffer`: this many bytes, laid out as a constant buffer but bound as a texture.
    pub const fn texture_buffer(bytes: u32) -> Self {
        Self::new(ResourceKind::TextureBuffer, Type::VOID, bytes)
    }

    /// A buffer addressed in bytes.
    pub const fn raw_buffer() -> Self {
        Self::new(ResourceKind::RawBuffer, Type::VOID, 0)
    }

    /// A buffer of elements that lie `stride` bytes apart.
    pub const fn structured_buffer(stride: u32) -> Self {
        Self::new(ResourceKind::StructuredBuffer, Type::VOID, stride)
    }

    /// A texture or typed buffer, whose texels the shader sees as a scalar or vector type.
    pub const fn typed(kind: ResourceKind, texel: Type) -> Self {
        Self::new(kind, texel, 0)
    }

    /// A texture of one of the two feedback kinds, which records what sampling another would touch.
    pub const fn feedback(kind: ResourceKind, feedback: FeedbackKind) -> Self {
        Self(ResourceData { feedback: Some(feedback), ..Self::new(kind, Type::VOID, 0).writable().0 })
    }

    /// A sampler.
    pub const fn sampler() -> Self {
        Self::new(ResourceKind::Sampler, Type::VOID, 0)
    }

    /// A sampler that compares depths.
    pub const fn comparison_sampler() -> Self {
        Self(ResourceData { comparison: true, ..Self::sampler().0 })
    }

    /// A scene for ray tracing.
    pub const fn acceleration_structure() -> Self {
        Self::new(ResourceKind::AccelerationStructure, Type::VOID, 0)
    }

    #[doc(hidden)]
    pub fn class(self) -> ResourceClass {
        self.0.class()
    }

    /// Makes it an unordered access view.
    pub const fn writable(self) -> Self {
        Self(ResourceData { writable: true, ..self.0 })
    }

    /// Makes it writable, with barriers that reach other thread groups.
    pub const fn globally_coherent(self) -> Self {
        Self(ResourceData { coherent: true, ..self.writable().0 })
    }

    /// Makes it writable, with barriers that reach across the points at which threads are reordered. It needs model 6.9.
    pub const fn reorder_coherent(self) -> Self {
        Self(ResourceData { reorder_coherent: true, ..self.writable().0 })
    }

    /// Makes it writable, with accesses in the order of primitives.
    pub const fn rasterizer_ordered(self) -> Self {
        Self(ResourceData { ordered: true, ..self.writable().0 })
    }

    /// Declares how many samples a multisampled texture has, up to 128.
    pub const fn with_samples(self, samples: u32) -> Self {
        Self(ResourceData { samples: if samples > 128 { u8::MAX } else { samples as u8 }, ..self.0 })
    }

    /// Promises the driver that a structured buffer's elements are aligned to 1, 2, 4 or 8 bytes.
    pub const fn with_alignment(self, bytes: u32) -> Self {
        Self(ResourceData { alignment: if bytes > 8 { u8::MAX } else { bytes as u8 }, ..self.0 })
    }

    /// Declares that float texels are stored in an unsigned normalised format.
    pub const fn unorm(self) -> Self {
        Self(ResourceData { unorm: true, snorm: false, ..self.0 })
    }

    /// Declares that float texels are stored in a signed normalised format.
    pub const fn snorm(self) -> Self {
        Self(ResourceData { snorm: true, unorm: false, ..self.0 })
    }
}

impl ResourceData {
    pub fn class(self) -> ResourceClass {
        match self.kind {
            ResourceKind::ConstantBuffer => ResourceClass::Cbv,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if self.writable => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        }
    }

    /// The texel of a typed resource; `u32` for the others.
    pub fn texel(self) -> Numeric {
        self.texel.numeric().unwrap_or(Numeric { scalar: Scalar::U32, rows: 1, columns: 0 })
    }

    /// Whether the two differ in nothing but how coherent they are.
    pub fn converts_to(self, other: Self) -> bool {
        Self { coherent: other.coherent, reorder_coherent: other.reorder_coherent, ..self } == other
    }

    /// Each switch, with its name in the text form.
    pub(crate) fn switches(&mut self) -> [(&'static str, &mut bool); 7] {
        [
            ("writable", &mut self.writable),
            ("globally_coherent", &mut self.coherent),
            ("reorder_coherent", &mut self.reorder_coherent),
            ("rasterizer_ordered", &mut self.ordered),
            ("comparison", &mut self.comparison),
            ("unorm", &mut self.unorm),
            ("snorm", &mut self.snorm),
        ]
    }

    pub(crate) fn check(self) -> Result<()> {
        use ResourceKind::*;
        let Self { kind, bytes, .. } = self;
        match kind {
            FeedbackTexture2D | FeedbackTexture2DArray => {
                ensure!(self.writable && !self.ordered, "a feedback texture is writable, and not rasterizer ordered")
            }
            ConstantBuffer | TextureBuffer => {
                ensure!(bytes <= 65536, "a constant or texture buffer holds at most 65536 bytes, not {bytes}")
            }
            StructuredBuffer => {
                let fits = (1..=2048).contains(&bytes) && bytes % 2 == 0;
                ensure!(fits, "a structured buffer's stride is even and from 2 to 2048 bytes, not {bytes}");
            }
            _ => {}
        }
        ensure!(
            kind.is_feedback() == self.feedback.is_some(),
            "feedback textures, and no others, say what they record"
        );
        let is_aligned = self.alignment.is_power_of_two() && bytes.is_multiple_of(self.alignment.into());
        ensure!(is_aligned, "an alignment is 1, 2, 4 or 8 bytes, and divides the stride");
        ensure!(self.alignment == 1 || kind == StructuredBuffer, "only a structured buffer has an alignment");
        ensure!(kind.is_typed() == (self.texel != Type::VOID), "only textures and typed buffers have a texel type");
        let fits = |texel: Numeric| {
            texel.scalar != Scalar::Bool
                && !texel.is_matrix()
                && !texel.is_long()
                && texel.scalars() * texel.scalar.bits() <= 128
        };
        ensure!(
            !kind.is_typed() || self.texel.numeric().is_some_and(fits),
            "a texel is up to four numbers in 16 bytes"
        );
        let can_write =
            !kind.is_cube() && !matches!(kind, ConstantBuffer | TextureBuffer | Sampler | AccelerationStructure);
        ensure!(can_write || !self.writable, "a {kind} cannot be writable");
        ensure!(
            self.writable || !(self.coherent || self.reorder_coherent || self.ordered),
            "this {kind} must be writable"
        );
        ensure!(self.samples <= 128, "a texture has at most 128 samples");
        ensure!(self.samples == 0 || kind.is_multisampled(), "a {kind} has no samples");
        ensure!(!(self.ordered && kind.is_multisampled()), "a {kind} cannot be rasterizer ordered");
        ensure!(!self.comparison || kind == Sampler, "only a sampler compares");
        let is_float = matches!(self.texel().scalar, Scalar::F16 | Scalar::F32);
        ensure!(is_float || !(self.unorm || self.snorm), "only f16 and f32 texels can be normalised");
        ensure!(!(self.unorm && self.snorm), "texels are either unorm or snorm");
        Ok(())
    }
}

impl fmt::Display for ResourceData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut arguments: Vec<_> = self.texel.numeric().iter().map(Numeric::to_string).collect();
        if self.kind.has_rows() || self.kind == ResourceKind::StructuredBuffer {
            arguments.push(self.bytes.to_string());
        }
        arguments.extend({ *self }.switches().into_iter().filter(|(_, on)| **on).map(|(name, _)| name.to_owned()));
        arguments.extend(self.feedback.map(|feedback| format!("records: {feedback}")));
        arguments.extend((self.samples != 0).then(|| format!("samples: {}", self.samples)));
        arguments.extend((self.alignment != 1).then(|| format!("alignment: {}", self.alignment)));
        if arguments.is_empty() { self.kind.fmt(f) } else { write!(f, "{}({})", self.kind, arguments.join(", ")) }
    }
}
