//! What Direct3D's reflection should say, worked out from `dixel::reflect` alone. The numbers are those of `d3dcommon.h`.

use dixel::{
    ShaderModel, Stage,
    ir::{Binding, ResourceClass, ResourceKind},
    reflection::{BoundResource, Features, Reflection, ScalarType, SignatureEntry, StageState, Variable, VariableType},
};
use dixel_spec::Coded;

use crate::facts::Facts;

pub fn facts(shader: &Reflection) -> Facts {
    let mut facts = Facts::default();
    if shader.stage != Stage::Library {
        add_shader(&mut facts, shader);
        (0..shader.resources.len()).for_each(|resource| add_resource(&mut facts, "", shader, resource));
    }
    for export in &shader.exports {
        let path = format!("function:{}", export.symbol.trim_start_matches('\u{1}'));
        facts.set(&path, "version", version(export.stage.unwrap_or(Stage::Library), shader.shader_model));
        facts.set(&path, "requires", requirements(export.features, &export.state));
        export.resources.iter().for_each(|&resource| add_resource(&mut facts, &format!("{path}/"), shader, resource));
    }
    facts
}

fn version(stage: Stage, model: ShaderModel) -> u32 {
    (stage as u32) << 16 | u32::from(model.major()) << 4 | u32::from(model.minor())
}

/// Direct3D gives one bit another meaning than the container does, and hides another.
fn requirements(features: Features, state: &StageState) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    const USES_DERIVATIVES: u64 = 1 << 40;
    let is_early = matches!(state, StageState::Pixel { early_depth_stencil: true, .. });
    features.bits() & !(EARLY_DEPTH_STENCIL | USES_DERIVATIVES) | if is_early { EARLY_DEPTH_STENCIL } else { 0 }
}

fn add_shader(facts: &mut Facts, shader: &Reflection) {
    const NO_CONTROL_POINTS: u32 = 7;
    let [x, y, z] = shader.threads.unwrap_or_default();
    facts.set("shader:", "version", version(shader.stage, shader.shader_model));
    facts.set("shader:", "requires", requirements(shader.features, &shader.state));
    facts.set("shader:", "threads", format_args!("{x},{y},{z}"));
    let state = match shader.state {
        StageState::Geometry { input, input_vertices, output, max_vertices, instances, .. } => {
            let patch = if input_vertices == 0 { 0 } else { NO_CONTROL_POINTS + input_vertices };
            [output.code(), max_vertices, input.map_or(patch, Coded::code), instances, 0, 0, 0, 0]
        }
        StageState::Hull { input_points, output_points, domain, partitioning, output, .. } => [
            0,
            0,
            NO_CONTROL_POINTS + input_points,
            0,
            output_points,
            output.code(),
            partitioning.code(),
            domain.code(),
        ],
        StageState::Domain { input_points, domain, .. } => [0, 0, 0, 0, input_points, 0, 0, domain.code()],
        _ => [0; 8],
    };
    let fields = "topology vertices primitive instances points output partitioning domain";
    fields.split(' ').zip(state).for_each(|(field, value)| facts.set("shader:", field, value));

    let it = shader.instructions.unwrap();
    let fields = "total floats ints uints branches array_accesses array_bytes samples compared biased gradient loads \
        stores atomics barriers emits cuts";
    #[rustfmt::skip]
    let counts = [
        it.total, it.floats, it.ints, it.uints, it.branches, it.array_accesses, it.array_bytes, it.samples,
        it.compared_samples, it.biased_samples, it.gradient_samples, it.resource_loads, it.resource_stores, it.atomics,
        it.barriers, it.emits, it.cuts,
    ];
    fields.split(' ').zip(counts).for_each(|(field, value)| facts.set("counts:", field, value));

    shader.inputs.iter().for_each(|row| add_row(facts, "input", row, true));
    shader.outputs.iter().for_each(|row| add_row(facts, "output", row, false));
    shader.patch_or_primitive.iter().for_each(|row| add_row(facts, "patch", row, false));
}

fn add_row(facts: &mut Facts, side: &str, row: &SignatureEntry, is_read: bool) {
    const LINE_FACTORS: [u32; 2] = [15, 16];
    let path = format!("{side}:{}/{}/{}", row.semantic.to_ascii_uppercase(), row.index, row.stream);
    let used = row.used_mask.unwrap();
    let (component, precision) = match row.component_type {
        "f32" => (3, 0),
        "f16" => (3, 1),
        "i32" => (2, 0),
        "i16" => (2, 4),
        "u32" => (1, 0),
        "u16" => (1, 5),
        _ => (0, 0),
    };
    facts.set(&path, "register", row.register.unwrap_or(u32::MAX));
    facts.set(&path, "mask", row.mask);
    facts.set(&path, "access", if is_read { used } else { !used & 0xf });
    // Direct3D's interface calls both of a line's factors by the first name.
    facts.set(
        &path,
        "system",
        if LINE_FACTORS.contains(&row.system_value) { LINE_FACTORS[0] } else { row.system_value },
    );
    facts.set(&path, "component", component);
    facts.set(&path, "precision", precision);
}

fn input_type(resource: &BoundResource, kind: ResourceKind) -> u32 {
    use ResourceKind::*;
    match (kind, resource.class == ResourceClass::Uav) {
        (ConstantBuffer, _) => 0,
        (TextureBuffer, _) => 1,
        (Sampler, _) => 3,
        (StructuredBuffer, false) => 5,
        (StructuredBuffer, true) if resource.has_counter => 11,
        (StructuredBuffer, true) => 6,
        (RawBuffer, is_writable) => 7 + u32::from(is_writable),
        (AccelerationStructure, _) => 12,
        (FeedbackTexture2D | FeedbackTexture2DArray, _) => 13,
        (_, false) => 2,
        (_, true) => 4,
    }
}

fn dimension(kind: ResourceKind) -> u32 {
    use ResourceKind::*;
    match kind {
        TypedBuffer | StructuredBuffer | RawBuffer => 1,
        Texture1D => 2,
        Texture1DArray => 3,
        Texture2D | FeedbackTexture2D => 4,
        Texture2DArray | FeedbackTexture2DArray => 5,
        Texture2DMs => 6,
        Texture2DMsArray => 7,
        Texture3D => 8,
        TextureCube => 9,
        TextureCubeArray => 10,
        _ => 0,
    }
}

fn return_type(resource: &BoundResource, kind: ResourceKind) -> u32 {
    use ScalarType::*;
    match resource.texel {
        Some(texel) if texel.is_unorm => 1,
        Some(texel) if texel.is_snorm => 2,
        Some(texel) => match texel.scalar {
            I16 | I32 | MinI16 => 3,
            F16 | F32 | MinF16 => 5,
            _ => 4,
        },
        None if kind == ResourceKind::AccelerationStructure => 3,
        None if kind.has_rows() || kind == ResourceKind::Sampler => 0,
        None => 6,
    }
}

fn add_resource(facts: &mut Facts, prefix: &str, shader: &Reflection, position: usize) {
    let resource = &shader.resources[position];
    let (name, kind, binding) =
        (resource.name.as_deref().unwrap_or_default(), resource.kind.unwrap(), resource.binding);
    let path = format!("{prefix}resource:{name}");
    let is_uncounted = binding.count() == Binding::UNBOUNDED && resource.class != ResourceClass::Cbv;
    let has_no_samples =
        kind.has_rows() || kind.is_multisampled() || matches!(kind, ResourceKind::RawBuffer | ResourceKind::Sampler);
    let samples = resource.samples.or(resource.stride).map_or(if has_no_samples { 0 } else { -1 }, i64::from);
    let components = resource.texel.map_or(0, |texel| texel.components - 1);
    facts.set(&path, "space", binding.space());
    facts.set(&path, "register", binding.register());
    facts.set(&path, "count", if is_uncounted { 0 } else { binding.count() });
    facts.set(&path, "type", input_type(resource, kind));
    facts.set(&path, "returns", return_type(resource, kind));
    facts.set(&path, "dimension", dimension(kind));
    facts.set(&path, "samples", samples);
    facts.set(&path, "flags", u32::from(kind.has_rows()) | u32::from(resource.is_comparison) << 1 | components << 2);

    // Direct3D lists a structured buffer among the constant buffers, with its element as the only variable.
    let count = resource.dimensions.iter().map(|_| "[0]").collect::<String>();
    let (path, ty, bytes, variables) = match shader.constant_buffers.iter().find(|buffer| buffer.resource == position) {
        Some(buffer) => {
            (name.to_owned(), u32::from(kind == ResourceKind::TextureBuffer), buffer.bytes, &buffer.variables[..])
        }
        // It leaves arrays of them out of a library's functions.
        None if resource.element.is_some() && (prefix.is_empty() || count.is_empty()) => {
            (format!("{name}{count}"), 3, resource.stride.unwrap(), resource.element.as_slice())
        }
        None if let Some(bytes) = resource.bytes => (name.to_owned(), 0, bytes, &[][..]),
        None => return,
    };
    let path = format!("{prefix}buffer:{path}");
    facts.set(&path, "type", ty);
    facts.set(&path, "size", bytes);
    for variable in variables {
        let path = format!("{path}/variable:{}", variable.name);
        facts.set(&path, "size", variable.bytes);
        facts.set(&path, "used", u8::from(variable.is_used.unwrap_or(true)));
        add_variable(facts, &path, variable);
        // It shows the contents of an array of constant buffers as an array of one.
        if kind.has_rows() && !resource.dimensions.is_empty() {
            facts.set(&path, "elements", 1);
        }
    }
}

fn scalar_code(scalar: ScalarType) -> u32 {
    use ScalarType::*;
    match scalar {
        Bool => 1,
        I32 => 2,
        F32 => 3,
        U32 => 19,
        F64 => 39,
        MinF16 => 54,
        MinI16 => 56,
        MinU16 => 57,
        I16 => 58,
        U16 => 59,
        F16 => 60,
        I64 => 61,
        U64 => 62,
        _ => panic!("{scalar} has no code"),
    }
}

fn is_empty(variable: &Variable) -> bool {
    variable.ty == VariableType::Struct && variable.members.iter().all(is_empty)
}

fn without_bit_fields(variable: &Variable) -> Variable {
    let mut plain = variable.clone();
    plain.bit_fields.clear();
    plain
}

fn add_variable(facts: &mut Facts, path: &str, variable: &Variable) {
    const BIT_FIELD: u32 = 8;
    let (class, scalar, rows, columns) = match variable.ty {
        VariableType::Scalar(scalar) => (0, Some(scalar), 1, 1),
        VariableType::Vector(scalar, length) => (1, Some(scalar), 1, length),
        VariableType::Matrix { scalar, rows, columns } => {
            (3 - u32::from(variable.is_row_major), Some(scalar), rows, columns)
        }
        _ => (5, None, 1, scalars_in(variable)),
    };
    facts.set(path, "offset", variable.offset);
    facts.set(path, "name", if variable.type_name == "uint" { "dword" } else { &variable.type_name });
    facts.set(path, "class", class);
    facts.set(path, "type", scalar.map_or(0, scalar_code));
    facts.set(path, "rows", rows);
    facts.set(path, "columns", columns);
    facts.set(path, "elements", variable.dimensions.iter().copied().reduce(|outer, inner| outer * inner).unwrap_or(0));
    for member in variable.members.iter().filter(|member| !is_empty(member)) {
        add_variable(facts, &format!("{path}/member:{}", member.name), member);
    }
    for bit_field in &variable.bit_fields {
        let path = format!("{path}/member:{}", bit_field.name);
        add_variable(facts, &path, &without_bit_fields(variable));
        facts.set(&path, "class", BIT_FIELD);
        facts.set(&path, "offset", bit_field.shift);
        facts.set(&path, "columns", bit_field.width);
    }
}

/// In one element of a variable.
fn scalars_in(variable: &Variable) -> u32 {
    match variable.ty {
        VariableType::Scalar(_) => 1,
        VariableType::Vector(_, length) => length,
        VariableType::Matrix { rows, columns, .. } => rows * columns,
        _ => variable.members.iter().map(|it| scalars_in(it) * it.dimensions.iter().product::<u32>()).sum(),
    }
}
