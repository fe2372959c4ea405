//! The resources that a shader binds.

use dixel_container::reflection as records;
use dixel_spec::resource::{Binding, FeedbackKind, ResourceClass, ResourceKind};

use super::{ScalarType, Variable};

/// A resource and its registers. The fields after [`Self::binding`] are [decoded](super).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoundResource {
    /// Its name, if that was not stripped. Decoded outside libraries.
    pub name: Option<String>,
    /// The kind of register.
    pub class: ResourceClass,
    /// Its shape. That of a texture or typed buffer is decoded before validator version 1.6.
    pub kind: Option<ResourceKind>,
    /// The registers.
    pub binding: Binding,
    /// The lengths of an array of resources, from the outside in. The first is [`Binding::UNBOUNDED`] if it is not stated.
    pub dimensions: Vec<u32>,
    /// What the shader takes the texels of a texture or typed buffer to be.
    pub texel: Option<Texel>,
    /// How many samples a multisampled texture has, if it says.
    pub samples: Option<u32>,
    /// A constant buffer's size, in whole rows of 16 bytes.
    pub bytes: Option<u32>,
    /// The bytes from one element of a structured buffer to the next.
    pub stride: Option<u32>,
    /// A structured buffer's element, called `$Element`, if that was not stripped.
    pub element: Option<Variable>,
    /// What a feedback texture records.
    pub feedback: Option<FeedbackKind>,
    /// Whether it is a structured buffer whose view needs a counter.
    pub has_counter: bool,
    /// Whether it is a sampler that compares depths.
    pub is_comparison: bool,
    /// Whether its barriers reach other thread groups.
    pub is_globally_coherent: bool,
    /// Whether its writes are seen after threads are reordered.
    pub is_reorder_coherent: bool,
    /// Whether its accesses are in the order of primitives.
    pub is_rasterizer_ordered: bool,
}

impl BoundResource {
    pub(super) fn of_record(record: records::BoundResource) -> Self {
        Self {
            name: record.name,
            class: record.class,
            kind: record.kind,
            binding: record.binding,
            dimensions: Vec::new(),
            texel: None,
            samples: None,
            bytes: None,
            stride: None,
            element: None,
            feedback: None,
            has_counter: false,
            is_comparison: false,
            is_globally_coherent: false,
            is_reorder_coherent: false,
            is_rasterizer_ordered: false,
        }
    }
}

/// The `T` of a `Texture2D<T>` or the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texel {
    /// The type of its components. DXIL records a `bool` as a `uint`, and an `int64_t` as a `uint64_t`.
    pub scalar: ScalarType,
    /// How many components it has, from 1 to 4.
    pub components: u32,
    /// Whether it is declared `unorm`.
    pub is_unorm: bool,
    /// Whether it is declared `snorm`.
    pub is_snorm: bool,
}
