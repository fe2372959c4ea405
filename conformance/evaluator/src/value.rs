//! What an instruction gives.

use std::{fmt, rc::Rc};

use dixel_spec::resource::{ResourceClass, ResourceKind};
use dixel_validator_shim::module::GlobalId;

use crate::{
    machine::{Result, unsupported},
    number::{Doubt, Number},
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
    /// One that a library leaves to its linker or its caller.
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

#[derive(Clone, Debug)]
pub struct Handle {
    pub descriptor: Descriptor,
    /// Unknown for a heap's resource until it is annotated.
    pub kind: Option<ResourceKind>,
    pub stride: u32,
    pub is_coherent: bool,
    pub doubt: Doubt,
}

impl Handle {
    pub fn plain(descriptor: Descriptor, doubt: Doubt) -> Self {
        Self { descriptor, kind: None, stride: 0, is_coherent: false, doubt }
    }
}
