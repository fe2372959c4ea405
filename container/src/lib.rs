//! DXBC containers: their parts, written and read, and their digest.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod bytes;
#[cfg(feature = "debug-info")]
pub mod debug;
pub mod digest;
mod file;
mod md5;
pub mod pack;
pub mod program;
pub mod psv;
pub mod rdat;
pub mod reflection;
pub mod root_signature;
pub mod signature;

pub use bytes::ContainerError;
pub use file::{Assembler, Container, PartName};
