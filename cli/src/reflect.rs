//! `dixel reflect`. One description is printed as JSON or as an outline.

use std::path::Path;

use dixel::{
    ir::Binding,
    pack::Pack,
    reflection::{
        BoundResource, ConstantBuffer, Export, Features, InstructionCounts, Node, NodeId, NodePort, Reflection,
        SignatureEntry, StageState, Texel, Variable, VariableType,
    },
    root_signature::{DescriptorRange, RootParameter, RootParameterKind, RootSignature, StaticSampler},
};
use serde_json::{Value, json};

use crate::{Failure, files, outline::outline};

pub fn describe(path: &Path, as_json: bool) -> Result<String, Failure> {
    let bytes = files::read_compiled(path)?;
    let description = match bytes.starts_with(dixel_container::pack::MAGIC) {
        true => pack(&bytes),
        false => dixel::reflect(&bytes).map(|it| whole(&it)),
    };
    let description = description.map_err(|error| Failure::in_file(path, error))?;
    if as_json {
        return Ok(format!("{description:#}\n"));
    }
    let mut lines = Vec::new();
    outline(&description, 0, &mut lines);
    Ok(lines.join("\n") + "\n")
}

fn pack(bytes: &[u8]) -> dixel::Result<Value> {
    let pack = Pack::read(bytes)?;
    let entries = pack.entries().map(|entry| {
        let shader =
            dixel::reflect(entry.container()?).map_err(|error| error.reworded(|it| format!("{entry}: {it}")))?;
        let permutation: Value = entry.permutation().collect();
        Ok(json!({ "name": entry.name(), "permutation": permutation, "shader": whole(&shader) }))
    });
    Ok(json!({ "entries": entries.collect::<dixel::Result<Value>>()? }))
}

fn each<T>(items: &[T], describe: impl Fn(&T) -> Value) -> Value {
    items.iter().map(describe).collect()
}

fn whole(it: &Reflection) -> Value {
    json!({
        "stage": it.stage.to_string(),
        "shader_model": it.shader_model.to_string(),
        "signed": it.is_signed,
        "creator": it.creator,
        "entry_point": it.entry_point,
        "threads": it.threads,
        "state": state(&it.state),
        "features": features(it.features),
        "feature_bits": it.features.bits(),
        "inputs": each(&it.inputs, signature_entry),
        "outputs": each(&it.outputs, signature_entry),
        "patch_or_primitive": each(&it.patch_or_primitive, signature_entry),
        "resources": each(&it.resources, resource),
        "constant_buffers": each(&it.constant_buffers, constant_buffer),
        "root_signature": it.root_signature.as_ref().map(root_signature),
        "exports": each(&it.exports, export),
        "subobjects": it.subobjects,
        "instructions": it.instructions.map(instructions),
    })
}

fn features(features: Features) -> Value {
    features.names().collect()
}

/// A switch is null unless it is on, which keeps it out of the outline.
fn switch(is_on: bool) -> Value {
    is_on.then_some(true).into()
}

fn letters(mask: u8) -> String {
    "xyzw".chars().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0).map(|(_, letter)| letter).collect()
}

fn signature_entry(it: &SignatureEntry) -> Value {
    json!({
        "semantic": it.semantic,
        "index": it.index,
        "register": it.register,
        "mask": letters(it.mask),
        "used_mask": it.used_mask.map(letters),
        "type": it.component_type,
        "minimum_precision": it.is_minimum_precision,
        "system_value": it.system_value,
        "stream": it.stream,
        "element": it.element,
    })
}

fn length(count: u32) -> Value {
    if count == Binding::UNBOUNDED { "unbounded".into() } else { count.into() }
}

/// Adds a binding's fields to an object.
fn bound(mut object: Value, binding: Binding) -> Value {
    object["space"] = binding.space().into();
    object["register"] = binding.register().into();
    object["count"] = length(binding.count());
    object
}

fn resource(it: &BoundResource) -> Value {
    json!({
        "name": it.name,
        "class": it.class.to_string(),
        "kind": it.kind.map(|kind| kind.to_string()),
        "space": it.binding.space(),
        "register": it.binding.register(),
        "count": length(it.binding.count()),
        "dimensions": each(&it.dimensions, |&count| length(count)),
        "texel": it.texel.map(texel),
        "samples": it.samples,
        "bytes": it.bytes,
        "stride": it.stride,
        "element": it.element.as_ref().map(variable),
        "feedback": it.feedback.map(|kind| kind.to_string()),
        "counter": switch(it.has_counter),
        "comparison": switch(it.is_comparison),
        "globally_coherent": switch(it.is_globally_coherent),
        "reorder_coherent": switch(it.is_reorder_coherent),
        "rasterizer_ordered": switch(it.is_rasterizer_ordered),
    })
}

/// As HLSL spells it: `unorm float4`.
fn texel(it: Texel) -> String {
    let format = match (it.is_unorm, it.is_snorm) {
        (true, _) => "unorm ",
        (_, true) => "snorm ",
        _ => "",
    };
    let length = if it.components == 1 { String::new() } else { it.components.to_string() };
    format!("{format}{}{length}", it.scalar)
}

fn constant_buffer(it: &ConstantBuffer) -> Value {
    json!({ "name": it.name, "resource": it.resource, "bytes": it.bytes, "variables": each(&it.variables, variable) })
}

fn variable(it: &Variable) -> Value {
    let (scalar, rows, columns) = match it.ty {
        VariableType::Scalar(scalar) => (Some(scalar), None, None),
        VariableType::Vector(scalar, length) => (Some(scalar), None, Some(length)),
        VariableType::Matrix { scalar, rows, columns } => (Some(scalar), Some(rows), Some(columns)),
        _ => (None, None, None),
    };
    json!({
        "name": it.name,
        "offset": it.offset,
        "bytes": it.bytes,
        "type": it.type_name,
        "scalar": scalar.map(|scalar| scalar.to_string()),
        "rows": rows,
        "columns": columns,
        "dimensions": it.dimensions,
        "array_stride": it.array_stride,
        "matrix_stride": it.matrix_stride,
        "row_major": switch(it.is_row_major),
        "used": it.is_used,
        "members": each(&it.members, variable),
        "bit_fields": each(&it.bit_fields, |it| json!({ "name": it.name, "shift": it.shift, "width": it.width })),
    })
}

fn export(it: &Export) -> Value {
    json!({
        "name": it.name,
        "symbol": it.symbol,
        "stage": it.stage.map(|stage| stage.to_string()),
        "first_model": it.first_model.to_string(),
        "payload_bytes": it.payload_bytes,
        "attribute_bytes": it.attribute_bytes,
        "features": features(it.features),
        "resources": it.resources,
        "threads": it.threads,
        "state": state(&it.state),
    })
}

fn state(it: &StageState) -> Value {
    match *it {
        StageState::Pixel { early_depth_stencil, .. } => json!({ "early_depth_stencil": early_depth_stencil }),
        StageState::Geometry { input, input_vertices, output, max_vertices, instances, .. } => json!({
            "input": input.map(|input| input.to_string()),
            "input_vertices": input_vertices,
            "output": output.to_string(),
            "max_vertices": max_vertices,
            "instances": instances,
        }),
        StageState::Hull { input_points, output_points, domain, partitioning, output, .. } => json!({
            "input_points": input_points,
            "output_points": output_points,
            "domain": domain.to_string(),
            "partitioning": partitioning.to_string(),
            "output": output.to_string(),
        }),
        StageState::Domain { input_points, domain, .. } => {
            json!({ "input_points": input_points, "domain": domain.to_string() })
        }
        StageState::Mesh { topology, max_vertices, max_primitives, payload_bytes, .. } => json!({
            "topology": topology.to_string(),
            "max_vertices": max_vertices,
            "max_primitives": max_primitives,
            "payload_bytes": payload_bytes,
        }),
        StageState::Amplification { payload_bytes, .. } => json!({ "payload_bytes": payload_bytes }),
        StageState::Node(ref it) => node(it),
        _ => Value::Null,
    }
}

fn node(it: &Node) -> Value {
    json!({
        "launch": it.launch.to_string(),
        "id": node_id(&it.id),
        "program_entry": it.is_program_entry,
        "local_root_table_index": it.local_root_table_index,
        "shares_input_of": it.shares_input_of.as_ref().map(node_id),
        "dispatch_grid": it.dispatch_grid,
        "max_dispatch_grid": it.max_dispatch_grid,
        "max_recursion_depth": it.max_recursion_depth,
        "input": it.input.as_ref().map(node_port),
        "outputs": each(&it.outputs, node_port),
    })
}

fn node_id(it: &NodeId) -> Value {
    json!({ "name": it.name, "index": it.index })
}

fn node_port(it: &NodePort) -> Value {
    json!({
        "kind": it.kind,
        "record_bytes": it.record_bytes,
        "record_alignment": it.record_alignment,
        "grid_offset": it.grid_offset,
        "max_records": it.max_records,
        "target": it.target.as_ref().map(node_id),
        "shares_budget_with": it.shares_budget_with,
        "array_length": it.array_length.map(length),
        "sparse": switch(it.allows_sparse_nodes),
    })
}

fn instructions(it: InstructionCounts) -> Value {
    json!({
        "total": it.total,
        "floats": it.floats,
        "ints": it.ints,
        "uints": it.uints,
        "branches": it.branches,
        "array_accesses": it.array_accesses,
        "array_bytes": it.array_bytes,
        "samples": it.samples,
        "compared_samples": it.compared_samples,
        "biased_samples": it.biased_samples,
        "gradient_samples": it.gradient_samples,
        "resource_loads": it.resource_loads,
        "resource_stores": it.resource_stores,
        "atomics": it.atomics,
        "barriers": it.barriers,
        "emits": it.emits,
        "cuts": it.cuts,
    })
}

fn root_signature(it: &RootSignature) -> Value {
    json!({
        "version": it.version.to_string(),
        "flags": it.flags.bits(),
        "parameters": each(&it.parameters, root_parameter),
        "samplers": each(&it.samplers, static_sampler),
    })
}

fn root_parameter(it: &RootParameter) -> Value {
    let mut object = match it.kind {
        RootParameterKind::Table(ref ranges) => json!({
            "kind": "table",
            "ranges": each(ranges, descriptor_range),
        }),
        RootParameterKind::Constants(binding, values) => {
            bound(json!({ "kind": "constants", "values": values }), binding)
        }
        RootParameterKind::Descriptor(class, binding, flags) => {
            bound(json!({ "kind": class.to_string(), "flags": flags.bits() }), binding)
        }
        _ => json!({ "kind": "unknown" }),
    };
    object["visibility"] = it.visibility.to_string().into();
    object
}

fn descriptor_range(it: &DescriptorRange) -> Value {
    bound(json!({ "class": it.class.to_string(), "flags": it.flags.bits(), "offset": it.offset }), it.binding)
}

fn static_sampler(it: &StaticSampler) -> Value {
    let state = json!({
        "visibility": it.visibility.to_string(),
        "filter": it.filter.to_string(),
        "reduction": it.reduction.to_string(),
        "address": it.address.map(|mode| mode.to_string()),
        "mip_bias": it.mip_bias,
        "max_anisotropy": it.max_anisotropy,
        "comparison": it.comparison.to_string(),
        "border": it.border.to_string(),
        "min_level": it.min_level,
        "max_level": it.max_level,
    });
    bound(state, it.binding)
}
