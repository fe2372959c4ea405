//! `dixel reflect`. One description is printed as JSON or as an outline.

use std::path::Path;

use dixel::{
    ir::Binding,
    pack::Pack,
    reflection::{BoundResource, ConstantBuffer, Export, Features, Reflection, SignatureEntry, Variable},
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
        "entry_point": it.entry_point,
        "threads": it.threads,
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
    })
}

fn features(features: Features) -> Value {
    features.names().collect()
}

fn signature_entry(it: &SignatureEntry) -> Value {
    let mask: String =
        "xyzw".chars().enumerate().filter(|(bit, _)| it.mask >> bit & 1 != 0).map(|(_, letter)| letter).collect();
    json!({
        "semantic": it.semantic,
        "index": it.index,
        "register": it.register,
        "mask": mask,
        "type": it.component_type,
        "minimum_precision": it.is_minimum_precision,
        "system_value": it.system_value,
        "stream": it.stream,
    })
}

/// Adds a binding's fields to an object.
fn bound(mut object: Value, binding: Binding) -> Value {
    object["space"] = binding.space().into();
    object["register"] = binding.register().into();
    object["count"] = if binding.count() == Binding::UNBOUNDED { "unbounded".into() } else { binding.count().into() };
    object
}

fn resource(it: &BoundResource) -> Value {
    bound(
        json!({ "name": it.name, "class": it.class.to_string(), "kind": it.kind.map(|kind| kind.to_string()) }),
        it.binding,
    )
}

fn constant_buffer(it: &ConstantBuffer) -> Value {
    json!({ "name": it.name, "bytes": it.bytes, "variables": each(&it.variables, variable) })
}

fn variable(it: &Variable) -> Value {
    json!({
        "name": it.name,
        "offset": it.offset,
        "type": it.type_name,
        "dimensions": it.dimensions,
        "row_major": it.is_row_major.then_some(true),
        "used": it.is_used,
        "members": each(&it.members, variable),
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
