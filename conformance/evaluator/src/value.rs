//! What an instruction gives.

use std::{fmt, rc::Rc};

use dixel_spec::resource::{ResourceClass, ResourceKind};
use dixel_validator_shim::module::GlobalId;

use crate::{
    machine::{Result, unsupported},
    number::{Doubt, Number},
    real::Real,
};

#[derive(Clone, Debug)]
pub enum Value {
    /// An undefined pointer or handle, or no result.
    Nothing,
    Number(Number),
    Pointer(Pointer),
    Handle(Rc<Handle>),
    /// A vector, an array or a struct.
    Aggregate(Rc<[Value]>),
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<Handle> for Value {
    fn from(handle: Handle) -> Self {
        Self::Handle(handle.into())
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Self::Aggregate(members.into_iter().map(Into::into).collect())
    }
}

impl Value {
    pub fn number(&self) -> Result<Number> {
        if let Self::Number(number) = *self { Ok(number) } else { unsupported("an operand is no number") }
    }

    pub fn pointer(&self) -> Result<Pointer> {
        if let Self::Pointer(pointer) = *self { Ok(pointer) } else { unsupported("an operand is no pointer") }
    }

    pub fn members(&self) -> Result<&[Value]> {
        if let Self::Aggregate(members) = self { Ok(members) } else { unsupported("an operand is no aggregate") }
    }

    /// Appends its scalars.
    pub fn flatten(&self, leaves: &mut Vec<Value>) {
        match self {
            Self::Aggregate(members) => members.iter().for_each(|member| member.flatten(leaves)),
            leaf => leaves.push(leaf.clone()),
        }
    }

    pub fn doubted(self, doubt: Doubt) -> Self {
        match self {
            _ if doubt == Doubt::None => self,
            Self::Number(number) => number.doubted(doubt).into(),
            Self::Pointer(pointer) => Self::Pointer(Pointer { doubt: pointer.doubt.max(doubt), ..pointer }),
            Self::Handle(handle) => Self::Handle(Handle { doubt: handle.doubt.max(doubt), ..(*handle).clone() }.into()),
            Self::Aggregate(members) => members.iter().map(|member| member.clone().doubted(doubt)).collect(),
            Self::Nothing => self,
        }
    }
}

/// A variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Global(GlobalId),
    /// One of the thread's own, in the order in which they were made.
    Local(usize),
    /// A node's record, in the order in which the thread took pointers to them.
    Record(usize),
}

/// Memory is counted in scalars, so a cast of a pointer changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub object: Object,
    pub offset: i64,
    pub doubt: Doubt,
}

impl Pointer {
    pub fn to(object: Object) -> Self {
        Self { object, offset: 0, doubt: Doubt::None }
    }
}

/// A resource, as the application knows it. Unlike its id, this is the same for both compilers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Descriptor {
    Register {
        class: ResourceClass,
        space: u32,
        register: u32,
    },
    Heap {
        is_sampler: bool,
        index: u32,
    },
    /// One that a library leaves to its linker or its caller, or that is no resource.
    Unbound {
        name: Rc<str>,
        index: u32,
    },
}

impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register { class, space, register } => {
                write!(f, "{}{register} space{space}", class.register_letter())
            }
            Self::Heap { is_sampler: true, index } => write!(f, "SamplerDescriptorHeap[{index}]"),
            Self::Heap { is_sampler: false, index } => write!(f, "ResourceDescriptorHeap[{index}]"),
            Self::Unbound { name, index } => write!(f, "{name}[{index}]"),
        }
    }
}

/// Who is promised to see a resource's writes, from the weakest promise to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coherence {
    Group,
    Reorder,
    Global,
}

impl Coherence {
    pub fn new(is_global: bool, spans_reordering: bool) -> Self {
        match (is_global, spans_reordering) {
            (true, _) => Self::Global,
            (_, true) => Self::Reorder,
            _ => Self::Group,
        }
    }
}

/// Stands for a resource, a node's output or records, or a hit object.
#[derive(Clone, Debug)]
pub struct Handle {
    pub descriptor: Descriptor,
    /// Unknown for a heap's resource until it is annotated.
    pub kind: Option<ResourceKind>,
    pub stride: u32,
    pub coherence: Coherence,
    /// What a node's handle is annotated with.
    pub node_flags: u32,
    /// The floats that a hit object was made of. Rounding may change them, so they are no part of its descriptor.
    pub floats: Vec<Real>,
    pub doubt: Doubt,
}

impl Handle {
    pub fn plain(descriptor: Descriptor, doubt: Doubt) -> Self {
        Self {
            descriptor,
            kind: None,
            stride: 0,
            coherence: Coherence::Group,
            node_flags: 0,
            floats: Vec::new(),
            doubt,
        }
    }

    pub fn named(name: impl fmt::Display, index: u32) -> Self {
        Self::plain(Descriptor::Unbound { name: name.to_string().into(), index }, Doubt::None)
    }
}
