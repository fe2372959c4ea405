//! What Vulkan needs to know of a module, and Direct3D does not.
//!
//! A front end states this when its target is Vulkan. All of it is optional: a resource without a [`Descriptor`] is
//! bound by its register, a buffer without a [`Block`] is an array of words, and a varying without a [`Port`] takes the
//! next location. The text form does not hold it.

use std::sync::Arc;

use dixel_spec::resource::{Binding, ResourceClass};
pub use spirv::{BuiltIn, Capability, ExecutionMode, ImageFormat, SourceLanguage};

use crate::{Builder, ConstantId, Function, Map, Numeric, Operand, ResourceId, Span, Value, Varying};

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub language: Option<SourceLanguage>,
    /// In the source's order. Those that the code never mentions are among them, since they take up bindings too.
    pub declarations: Vec<Declaration>,
    pub descriptors: Map<ResourceId, Descriptor>,
    pub ports: Map<Varying, Port>,
    /// The constants that a pipeline can specialise, each with its id.
    pub constant_ids: Vec<(ConstantId, u32)>,
    /// Beyond those that follow from an entry point's pipeline.
    pub modes: Vec<(Function, ExecutionMode)>,
    /// Whether 32-bit floats keep their infinities, NaNs and the signs of their zeros.
    pub keeps_special_floats: bool,
    /// Whether these are declared though the code does not use them.
    pub keeps_unused_inputs: bool,
    pub keeps_unused_resources: bool,
    /// Beyond those that follow from the code.
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

id! {
    DeclarationId;
}

/// A variable of the source that needs a binding.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub class: ResourceClass,
    /// Its count is that of all the resources in the variable.
    pub register: Binding,
    /// These two take the place of the register's number and space.
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub counter_binding: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Plain,
    /// A buffer whose counter is bound whether or not it is used.
    Counted,
    /// A struct, or an array of them. Each resource in it has a binding of its own.
    Aggregate,
    /// HLSL's `$Globals`.
    Globals,
}

impl Declaration {
    pub fn new(class: ResourceClass, register: Binding, span: Span) -> Self {
        Self { kind: DeclarationKind::Plain, class, register, binding: None, set: None, counter_binding: None, span }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Descriptor {
    pub source: Source,
    pub block: Option<Block>,
    /// Tells an array of one from a single resource.
    pub is_array: bool,
    /// Vulkan has no such arrays, so it must be flattened.
    pub has_several_dimensions: bool,
    pub format: Option<ImageFormat>,
    /// Makes a texture an input attachment.
    pub attachment_index: Option<u32>,
    /// Whether a texture, and the sampler that has its binding, are one combined image sampler.
    pub is_combined: bool,
    /// For a storage image, which the IR knows only as writable.
    pub is_never_written: bool,
}

/// Where a pipeline puts a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// At the binding that its own register gives.
    #[default]
    Register,
    /// This many bindings after the first of a declaration.
    Declared(DeclarationId, u32),
    /// It is the descriptor heap, seen as an array of one type.
    Heap,
    PushConstants,
    ShaderRecord,
}

/// The type of a buffer.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    /// A struct, or the element of a structured buffer.
    pub contents: Layout,
    /// From one element of a structured buffer to the next.
    pub stride: u32,
}

/// A type, and where its parts lie. It must agree with the placements by which the code reads the buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A scalar or vector.
    Numbers(Numeric),
    /// Of floats, with at least two rows and columns. `stride` lies between the vectors in which it is stored.
    Matrix {
        ty: Numeric,
        stride: u32,
        is_by_rows: bool,
    },
    Array {
        element: Arc<Layout>,
        length: u32,
        stride: u32,
    },
    Struct(Arc<Struct>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    pub offset: u32,
    pub layout: Layout,
}

impl Struct {
    /// The member that a byte would belong to, and its position. Members may lie in any order.
    pub fn member_at(&self, offset: u32) -> Option<(u32, &Member)> {
        let candidates = (0..).zip(&self.members).filter(|(_, it)| it.offset <= offset && !it.layout.is_empty());
        candidates.max_by_key(|(_, member)| member.offset)
    }
}

impl Layout {
    /// Whether it holds no numbers.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Numbers(_) | Self::Matrix { .. } => false,
            Self::Array { element, .. } => element.is_empty(),
            Self::Struct(declared) => declared.members.iter().all(|member| member.layout.is_empty()),
        }
    }

    /// Whether the byte at `offset` is in an array of this stride, with at least `count` elements from there on.
    pub fn has_run(&self, offset: u32, wanted_stride: u32, count: u32) -> bool {
        match *self {
            Self::Numbers(_) | Self::Matrix { .. } => false,
            Self::Array { ref element, length, stride } => {
                let Some(index) = offset.checked_div(stride) else { return false };
                let is_run = stride == wanted_stride && index.saturating_add(count) <= length;
                is_run || element.has_run(offset % stride, wanted_stride, count)
            }
            Self::Struct(ref declared) => declared
                .member_at(offset)
                .is_some_and(|(_, member)| member.layout.has_run(offset - member.offset, wanted_stride, count)),
        }
    }
}

/// What is known of a varying beyond its semantic.
#[derive(Clone, Debug, Default)]
pub struct Port {
    /// The semantic, as the source spells it. It names the variable, and some locations go by its order.
    pub spelling: Option<String>,
    pub location: Option<u32>,
    /// Which source of dual-source blending it is.
    pub index: Option<u32>,
    /// Takes the place of the semantic.
    pub built_in: Option<BuiltIn>,
    /// Whether its rows are the vectors of one matrix.
    pub is_matrix: bool,
    pub is_invariant: bool,
    /// For a pixel shader's input.
    pub is_per_primitive: bool,
}

impl Port {
    /// For a varying that has no semantic of its own.
    pub const SEMANTIC_OF_BUILT_INS: &str = "BUILT_IN";
}

impl Interface {
    pub fn declare(&mut self, declaration: Declaration) -> DeclarationId {
        self.declarations.push(declaration);
        DeclarationId::at(self.declarations.len() - 1)
    }

    /// `resource` is a declared one.
    pub fn describe(&mut self, resource: Value, descriptor: Descriptor) {
        if let Operand::Resource(id) = resource.operand() {
            self.descriptors.insert(id, descriptor);
        }
    }

    /// All that decides the output, as text.
    pub(crate) fn canonical(&self) -> String {
        let mut placeless = self.clone();
        placeless.declarations.iter_mut().for_each(|declaration| declaration.span = Span::Nowhere);
        let descriptors = std::mem::take(&mut placeless.descriptors);
        let ports = std::mem::take(&mut placeless.ports);
        format!("{placeless:?} {:?} {:?}", Vec::from_iter(descriptors.iter()), Vec::from_iter(ports.iter()))
    }
}

impl Builder {
    /// Without the feature `spirv-out` no target is Vulkan, so there is nothing to keep.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "spirv-out"), allow(unused_variables))]
    pub fn set_vulkan_interface(&mut self, interface: Interface) {
        #[cfg(feature = "spirv-out")]
        self.contents.vulkan.replace(interface.into());
    }
}
