//! HLSL to dixel's IR.
//!
//! This crate is internal to `dixel` and promises no stable API.
