//! Reads, lists and validates DXIL containers.
//!
//! This crate is internal to `dixel` and promises no stable API.
