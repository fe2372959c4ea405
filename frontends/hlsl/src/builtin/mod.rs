//! What HLSL declares by itself, as tables.

mod constants;
mod functions;
mod methods;

pub use constants::{constant, structure};
pub use functions::{Action, Class, Intrinsic, Pattern, Tessellation, intrinsic};
pub use methods::{Level, Method, method};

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
    Scene,
    Ray,
    /// Checked by the operation itself.
    Any,
}

/// One form of an intrinsic or method.
#[derive(Clone, Debug)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// How many of the last parameters may be left out.
    pub optional: usize,
    pub result: Ty,
}
