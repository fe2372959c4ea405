//! The structs of `d3d12shader.h`.

use std::ffi::CStr;

use crate::com::Bool;

/// The address of a string that the reflection holds, or null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text(usize);

impl From<&CStr> for Text {
    fn from(text: &CStr) -> Self {
        Self(text.as_ptr().expose_provenance())
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ShaderDesc {
    pub version: u32,
    pub creator: Text,
    pub flags: u32,
    pub constant_buffers: u32,
    pub bound_resources: u32,
    pub input_parameters: u32,
    pub output_parameters: u32,
    pub instruction_count: u32,
    pub temp_register_count: u32,
    pub temp_array_count: u32,
    pub def_count: u32,
    pub dcl_count: u32,
    pub texture_normal_instructions: u32,
    pub texture_load_instructions: u32,
    pub texture_comp_instructions: u32,
    pub texture_bias_instructions: u32,
    pub texture_gradient_instructions: u32,
    pub float_instruction_count: u32,
    pub int_instruction_count: u32,
    pub uint_instruction_count: u32,
    pub static_flow_control_count: u32,
    pub dynamic_flow_control_count: u32,
    pub macro_instruction_count: u32,
    pub array_instruction_count: u32,
    pub cut_instruction_count: u32,
    pub emit_instruction_count: u32,
    pub gs_output_topology: u32,
    pub gs_max_output_vertex_count: u32,
    pub input_primitive: u32,
    pub patch_constant_parameters: u32,
    pub gs_instance_count: u32,
    pub control_points: u32,
    pub hs_output_primitive: u32,
    pub hs_partitioning: u32,
    pub tessellator_domain: u32,
    pub barrier_instructions: u32,
    pub interlocked_instructions: u32,
    pub texture_store_instructions: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct SignatureParameterDesc {
    pub semantic_name: Text,
    pub semantic_index: u32,
    pub register: u32,
    pub system_value_type: u32,
    pub component_type: u32,
    pub mask: u8,
    pub read_write_mask: u8,
    pub stream: u32,
    pub min_precision: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct InputBindDesc {
    pub name: Text,
    pub input_type: u32,
    pub bind_point: u32,
    pub bind_count: u32,
    pub flags: u32,
    pub return_type: u32,
    pub dimension: u32,
    pub num_samples: u32,
    pub space: u32,
    pub id: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BufferDesc {
    pub name: Text,
    pub buffer_type: u32,
    pub variables: u32,
    pub size: u32,
    pub flags: u32,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VariableDesc {
    pub name: Text,
    pub start_offset: u32,
    pub size: u32,
    pub flags: u32,
    pub default_value: usize,
    pub start_texture: u32,
    pub texture_size: u32,
    pub start_sampler: u32,
    pub sampler_size: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TypeDesc {
    pub class: u32,
    pub variable_type: u32,
    pub rows: u32,
    pub columns: u32,
    pub elements: u32,
    pub members: u32,
    pub offset: u32,
    pub name: Text,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LibraryDesc {
    pub creator: Text,
    pub flags: u32,
    pub function_count: u32,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct FunctionDesc {
    pub version: u32,
    pub creator: Text,
    pub flags: u32,
    pub constant_buffers: u32,
    pub bound_resources: u32,
    /// From `InstructionCount` to `BitwiseInstructionCount`, which DXC leaves zero.
    pub counts: [u32; 21],
    pub min_feature_level: u32,
    pub required_feature_flags: u64,
    pub name: Text,
    pub function_parameter_count: i32,
    pub has_return: Bool,
    pub has_10_level_9_vertex_shader: Bool,
    pub has_10_level_9_pixel_shader: Bool,
}
