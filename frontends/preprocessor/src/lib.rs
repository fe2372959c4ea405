//! What the front ends of HLSL and GLSL share: the C preprocessor, its tokens and operators, and diagnostics that know the
//! macros and includes that led to a place.
//!
//! This crate is internal to `dixel` and promises no stable API.

pub mod arena;
pub mod limits;
pub mod literal;
pub mod nearest;
pub mod operator;
mod options;
pub mod preprocess;
pub mod report;
pub mod source;
pub mod symbol;
pub mod token;

pub use options::{Options, WarningFlag};
