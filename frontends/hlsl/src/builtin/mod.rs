//! What HLSL declares by itself, as tables.

mod constants;
mod dx;
mod functions;
mod methods;

pub use constants::{constant, structure};
pub use dx::DxFunction;
pub use functions::{Action, Class, Intrinsic, Pattern, Tessellation, intrinsic};
pub use methods::{Level, Method, method};

use dixel_spec::resource::ResourceKind;

use crate::arena::Few;
use crate::types::Ty;

#[derive(Clone, Copy, Debug)]
pub enum Parameter {
    In(Ty),
    Out(Ty),
    /// Memory that the operation changes where it is.
    Place,
    Struct {
        is_written: bool,
    },
    Sampler {
        compares: Option<bool>,
    },
    /// One that can be sampled, with any element.
    Texture(ResourceKind),
    Scene,
    Ray,
    Query,
    /// Checked by the operation itself.
    Any,
}

/// One form of an intrinsic or method.
#[derive(Clone, Debug)]
pub struct Signature {
    pub parameters: Few<Parameter>,
    /// How many of the last parameters may be left out.
    pub optional: usize,
    pub result: Ty,
}
