//! `ID3D12ShaderReflection`.

use std::ffi::CString;

use dixel::{
    Stage,
    reflection::{Reflection, SignatureEntry, StageState},
};

use super::{
    c_string, codes,
    descs::{ShaderDesc, SignatureParameterDesc},
    resources::Resources,
};
use crate::com::{Bool, Class, HResult, Interface, Out, Status, interface};

const FEATURE_LEVEL_12_0: u32 = 0xc000;

pub struct Shader {
    desc: ShaderDesc,
    _creator: CString,
    resources: Resources,
    inputs: Signature,
    outputs: Signature,
    patch_constants: Signature,
    geometry_input: u32,
    threads: [u32; 3],
    requirements: u64,
}

impl Class for Shader {
    const INTERFACES: &[Interface] = &[interface![SHADER_REFLECTION;
        |shader: &Self, out: Out<ShaderDesc>| out.or(HResult::POINTER)?.put(shader.desc),
        |shader: &Self, index: u32| shader.resources.buffer(Some(index as usize)),
        |shader: &Self, name| shader.resources.buffer_named(name),
        |shader: &Self, index: u32, out| shader.resources.binding(Some(index as usize), out),
        |shader: &Self, index, out| shader.inputs.parameter(index, out),
        |shader: &Self, index, out| shader.outputs.parameter(index, out),
        |shader: &Self, index, out| shader.patch_constants.parameter(index, out),
        |shader: &Self, name| shader.resources.variable_named(name),
        |shader: &Self, name, out| shader.resources.binding_named(name, out),
        Self::uncounted,
        Self::uncounted,
        Self::uncounted,
        Self::uncounted,
        |shader: &Self| shader.geometry_input,
        // As in DXC, no shader is said to run for each sample.
        |_: &Self| Bool::from(false),
        Self::uncounted,
        |_: &Self, level: Out<u32>| level.or(HResult::POINTER)?.put(FEATURE_LEVEL_12_0),
        Self::thread_group_size,
        |shader: &Self| shader.requirements,
    ]];
}

impl Shader {
    pub fn new(shader: &Reflection) -> Self {
        let (creator, resources) = (c_string(shader.creator.as_deref().unwrap_or_default()), Resources::new(shader));
        let counts = shader.instructions.unwrap_or_default();
        let desc = ShaderDesc {
            version: codes::version(shader.stage, shader.shader_model),
            creator: creator.as_c_str().into(),
            constant_buffers: resources.buffers.len() as u32,
            bound_resources: shader.resources.len() as u32,
            input_parameters: shader.inputs.len() as u32,
            output_parameters: shader.outputs.len() as u32,
            patch_constant_parameters: shader.patch_or_primitive.len() as u32,
            instruction_count: counts.total,
            temp_array_count: counts.array_bytes,
            texture_normal_instructions: counts.samples,
            texture_load_instructions: counts.resource_loads,
            texture_comp_instructions: counts.compared_samples,
            texture_bias_instructions: counts.biased_samples,
            texture_gradient_instructions: counts.gradient_samples,
            float_instruction_count: counts.floats,
            int_instruction_count: counts.ints,
            uint_instruction_count: counts.uints,
            dynamic_flow_control_count: counts.branches,
            array_instruction_count: counts.array_accesses,
            cut_instruction_count: counts.cuts,
            emit_instruction_count: counts.emits,
            barrier_instructions: counts.barriers,
            interlocked_instructions: counts.atomics,
            texture_store_instructions: counts.resource_stores,
            ..stage_desc(&shader.state)
        };
        Self {
            desc,
            _creator: creator,
            resources,
            inputs: Signature::new(&shader.inputs, |used| used),
            outputs: Signature::new(&shader.outputs, never_written),
            patch_constants: Signature::new(&shader.patch_or_primitive, never_written),
            geometry_input: if shader.stage == Stage::Geometry { desc.input_primitive } else { 0 },
            threads: shader.threads.unwrap_or_default(),
            requirements: codes::requirements(shader.features, &shader.state),
        }
    }

    /// What only older bytecode had: moves, conversions, bitwise instructions and interface slots.
    fn uncounted(&self) -> u32 {
        0
    }

    fn thread_group_size(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
        [x, y, z].iter().zip(self.threads).for_each(|(out, count)| out.set(count));
        self.threads.into_iter().fold(1, u32::saturating_mul)
    }
}

/// The fields that only some stages have. dixel's enums have Direct3D's numbers.
fn stage_desc(state: &StageState) -> ShaderDesc {
    let rest = ShaderDesc::default();
    match *state {
        StageState::Geometry { input, input_vertices, output, max_vertices, instances, .. } => ShaderDesc {
            gs_output_topology: output as u32,
            gs_max_output_vertex_count: max_vertices,
            input_primitive: input.map_or(codes::patch(input_vertices), |input| input as u32),
            gs_instance_count: instances,
            ..rest
        },
        StageState::Hull { input_points, output_points, domain, partitioning, output, .. } => ShaderDesc {
            input_primitive: codes::patch(input_points),
            control_points: output_points,
            hs_output_primitive: output as u32,
            hs_partitioning: partitioning as u32,
            tessellator_domain: domain as u32,
            ..rest
        },
        StageState::Domain { input_points, domain, .. } => {
            ShaderDesc { control_points: input_points, tessellator_domain: domain as u32, ..rest }
        }
        _ => rest,
    }
}

fn never_written(used: u8) -> u8 {
    !used & 0xf
}

/// Rows in the order of their declarations.
struct Signature(Vec<(CString, SignatureParameterDesc)>);

impl Signature {
    fn new(rows: &[SignatureEntry], read_write_mask: fn(u8) -> u8) -> Self {
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|row| row.element);
        let parameter = |row: &SignatureEntry| {
            let is_system_value = row.semantic.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
            let name =
                if is_system_value { c_string(&row.semantic.to_ascii_uppercase()) } else { c_string(&row.semantic) };
            let (component_type, min_precision) = codes::component(row.component_type);
            let desc = SignatureParameterDesc {
                semantic_name: name.as_c_str().into(),
                semantic_index: row.index,
                register: row.register.unwrap_or(u32::MAX),
                system_value_type: codes::system_value(row.system_value),
                component_type,
                mask: row.mask,
                read_write_mask: read_write_mask(row.used_mask.unwrap_or(row.mask)),
                stream: row.stream,
                min_precision,
            };
            (name, desc)
        };
        Self(rows.into_iter().map(parameter).collect())
    }

    fn parameter(&self, index: u32, out: Out<SignatureParameterDesc>) -> Status {
        let row = self.0.get(index as usize).ok_or(HResult::INVALID_ARGUMENT)?;
        out.or(HResult::INVALID_ARGUMENT)?.put(row.1)
    }
}
