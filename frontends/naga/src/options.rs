//! What a pipeline tells the front end. Each option means what its namesake in `naga::back::hlsl` means.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use naga::ResourceBinding;

/// A register in its space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Register {
    /// The register space.
    pub space: u32,
    /// The register's number.
    pub register: u32,
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BindTarget {
    /// Its first register. With [`SamplerHeaps`], a sampler's number is its place in its group's index buffer.
    pub register: Register,
    /// The length of a binding array, in place of the shader's.
    pub binding_array_size: Option<u32>,
    /// The place of a storage buffer's dynamic offset among those of its group.
    pub dynamic_storage_buffer_offsets_index: Option<u32>,
    /// Clamps indices into a uniform buffer, for root descriptors, which have no bounds.
    pub restrict_indexing: bool,
}

impl BindTarget {
    /// A plain binding at this register.
    pub fn new(space: u32, register: u32) -> Self {
        Self { register: Register { space, register }, ..Self::default() }
    }
}

/// Samplers are taken from two arrays of 2048, by indices that a structured buffer holds for each group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SamplerHeaps {
    /// The samplers that do not compare.
    pub standard: Register,
    /// The comparison samplers.
    pub comparison: Register,
    /// The index buffer of each group.
    pub index_buffers: BTreeMap<u32, Register>,
}

/// Where the parts of an external texture are bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExternalTextureTarget {
    /// Its three textures.
    pub planes: [Register; 3],
    /// The constant buffer that says how to combine them.
    pub params: Register,
}

/// The most mesh groups that a task shader may dispatch. Asking for more dispatches none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskDispatchLimits {
    /// Along each axis.
    pub per_dimension: u32,
    /// In all.
    pub total: u32,
}

/// Bindings, checks and pipeline state. Start from [`Default`] or [`Options::for_wgpu`], and change fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Where each resource is bound.
    pub binding_map: BTreeMap<ResourceBinding, BindTarget>,
    /// Binds what has no target by its group as the space and its binding as the register, rather than refusing it.
    /// `docs/wgpu.md` lists where the rest goes. On by default.
    pub fake_missing_bindings: bool,
    /// A constant buffer of three words: the first vertex and instance of a draw, or the groups of a dispatch.
    pub special_constants_binding: Option<Register>,
    /// The constant buffer that holds the immediates.
    pub immediates_target: Option<Register>,
    /// Without these, as by default, samplers are bound like other resources.
    pub sampler_heaps: Option<SamplerHeaps>,
    /// For each group, a constant buffer with a word for each dynamic offset of a storage buffer.
    pub dynamic_storage_buffer_offsets_targets: BTreeMap<u32, Register>,
    /// Where each external texture is bound.
    pub external_texture_binding_map: BTreeMap<ResourceBinding, ExternalTextureTarget>,
    /// Zeroes the workgroup memory that the shader uses. On by default.
    pub zero_initialize_workgroup_memory: bool,
    /// Clamps computed indices, except into buffers and binding arrays. On by default.
    pub restrict_indexing: bool,
    /// Ends after 2⁶⁴ rounds every loop that does not plainly count to a bound, so that no driver may assume anything
    /// of an endless one. On by default.
    pub force_loop_bounding: bool,
    /// None by default, and Direct3D's from [`Self::for_wgpu`].
    pub task_dispatch_limits: Option<TaskDispatchLimits>,
    /// Clamps a mesh's indices to its vertices. On by default.
    pub mesh_shader_primitive_indices_clamp: bool,
    /// Ignores ray query operations that are out of order or have invalid arguments. On by default.
    pub ray_query_initialization_tracking: bool,
    /// Whether the pipeline has several samples, which rules out conservative depth.
    pub multisampled: bool,
    /// The locations that the fragment stage reads. A vertex shader then has no other outputs, so that the two link.
    pub fragment_inputs: Option<BTreeSet<u32>>,
    /// The values of pipeline overrides, by their `@id` if they have one and otherwise by name.
    pub overrides: BTreeMap<String, f64>,
    /// Those of the source, if a debugger is to be given them and the names of variables.
    pub(crate) lexical_blocks: Option<Vec<Range<usize>>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            binding_map: BTreeMap::new(),
            fake_missing_bindings: true,
            special_constants_binding: None,
            immediates_target: None,
            sampler_heaps: None,
            dynamic_storage_buffer_offsets_targets: BTreeMap::new(),
            external_texture_binding_map: BTreeMap::new(),
            zero_initialize_workgroup_memory: true,
            restrict_indexing: true,
            force_loop_bounding: true,
            task_dispatch_limits: None,
            mesh_shader_primitive_indices_clamp: true,
            ray_query_initialization_tracking: true,
            multisampled: false,
            fragment_inputs: None,
            overrides: BTreeMap::new(),
            lexical_blocks: None,
        }
    }
}

impl Options {
    /// Asks for the names, types and blocks that a debugger shows. `text` is what the module was read from.
    #[doc(hidden)]
    pub fn describe_source(&mut self, text: &str) {
        self.lexical_blocks = Some(crate::debug::lexical_blocks(text));
    }

    /// Sets [`Self::fragment_inputs`] from a fragment entry point.
    pub fn link_to_fragment(&mut self, module: &naga::Module, entry_point: &str) -> dixel_ir::Result<()> {
        let index = crate::shader::find_entry(module, Some(entry_point), dixel_spec::triple::Stage::Pixel)?;
        let inputs = crate::interface::inputs(module, &module.entry_points[index].function);
        self.fragment_inputs = Some(inputs.iter().filter_map(crate::interface::Member::location).collect());
        Ok(())
    }
}
