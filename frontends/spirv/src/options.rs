//! What a pipeline tells the reader.

use std::collections::BTreeMap;

use dixel_ir::Span;
use dixel_spec::resource::{Binding, ResourceClass};
use rustc_hash::FxHashMap;

use crate::Neighbour;

/// What a front end that has written the module knows of its source. Each `OpLine` then gives a first and a last token.
#[derive(Default)]
pub struct Tokens {
    /// The lexical blocks of each function, by its id.
    pub blocks: FxHashMap<u32, Vec<Span>>,
    /// Whether it has left a specialisation constant at its default.
    pub has_open_constants: bool,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub entry_point: Option<&'a str>,
    /// The values of specialisation constants, by their ids or names.
    pub overrides: &'a [(String, f64)],
    /// By set, binding and class. Any other resource is at the register of its binding, in the space of its set.
    pub registers: &'a BTreeMap<(u32, u32, ResourceClass), Binding>,
    /// These come first, and share their registers with nothing.
    pub registers_by_name: &'a BTreeMap<(String, ResourceClass), Binding>,
    pub push_constants: Option<Binding>,
    pub flips_y: bool,
    /// How many control points a tessellation control shader reads.
    pub patch_size: Option<u32>,
    pub neighbours: &'a [Neighbour],
    pub clamps_indices: bool,
    pub bounds_loops: bool,
    pub zeroes_workgroup_memory: bool,
    pub describes_source: bool,
    pub tokens: Option<&'a Tokens>,
}
