//! dixel's output for HLSL, held against DXC's by value.

mod corpora;
mod planted;
