use dixel::{
    Compiler,
    naga31::{BindingType, LayoutEntry, Options, Shader},
    reflection::Reflection,
};

use crate::assert_refused;

const PIPELINE: &str = include_str!("../shaders/pipeline.wgsl");

fn compile(source: &str, entry: Option<&str>, profile: &str, options: &Options) -> dixel::Result<Vec<u8>> {
    let target = profile.parse()?;
    Compiler::new().compile(&Shader::from_wgsl(source)?.translate(entry, target, options)?, None, target)
}

fn reflect(entry: &str, profile: &str, options: &Options) -> Reflection {
    dixel::reflect(&compile(PIPELINE, Some(entry), profile, options).unwrap()).unwrap()
}

fn registers(reflection: &Reflection) -> String {
    let each = reflection
        .resources
        .iter()
        .map(|it| format!("{}{}.{}", it.class.register_letter(), it.binding.register(), it.binding.space()));
    let mut all: Vec<_> = each.collect();
    all.sort();
    all.join(" ")
}

#[test]
fn by_default_a_group_is_a_space_and_a_binding_a_register() {
    assert_eq!(registers(&reflect("fragment", "ps_6_0", &Options::default())), "b0.255 b3.0 s0.2 s2.2 t1.2 t3.2");
    assert_eq!(registers(&reflect("compute", "cs_6_0", &Options::default())), "b0.0 b0.255 b1.255 b3.0 t1.0 u2.0 u4.2");
}

#[test]
fn wgpu_counts_registers_through_the_layout() {
    use BindingType::*;
    let entries = |types: &[BindingType]| {
        types.iter().zip(0..).map(|(&ty, binding)| LayoutEntry::new(binding, ty)).collect::<Vec<_>>()
    };
    let storage = |read_only, has_dynamic_offset| Storage { read_only, has_dynamic_offset };
    let first = entries(&[
        Uniform { has_dynamic_offset: true },
        storage(true, false),
        storage(false, true),
        Uniform { has_dynamic_offset: false },
    ]);
    let mut options =
        Options::for_wgpu(&[&first, &[], &entries(&[Sampler, Texture, Sampler, Texture, StorageTexture])], 16);

    // Immediates, then in space 1: the table's uniform, the root descriptor, the offsets and the special constants.
    assert_eq!(registers(&reflect("compute", "cs_6_0", &options)), "b0.0 b1.1 b2.1 b3.1 b4.1 t0.0 u0.0 u1.0");
    assert_eq!(registers(&reflect("fragment", "ps_6_0", &options)), "b0.0 b1.1 s0.0 s2048.0 t1.0 t2.0 t3.0");

    let outputs = |options: &Options| {
        reflect("vertex", "vs_6_0", options)
            .outputs
            .iter()
            .map(|it| format!("{}{}", it.semantic, it.index))
            .collect::<Vec<_>>()
    };
    assert_eq!(outputs(&options), ["LOC0", "LOC2", "LOC1", "SV_Position0"]);
    options.link_to_fragment(Shader::from_wgsl(PIPELINE).unwrap().module(), "fragment").unwrap();
    assert_eq!(outputs(&options), ["LOC1", "LOC2", "SV_Position0"]);

    let narrow = Options::for_wgpu(&[&first[..3]], 16);
    assert_refused(
        compile(PIPELINE, Some("compute"), "cs_6_0", &narrow),
        "no register for `canvas`, binding 4 of group 2",
    );
}

#[test]
fn clip_distances_are_packed_in_fours() {
    let source = "enable clip_distances; struct Out { @builtin(clip_distances) all: array<f32, 7>, @builtin(position) at: vec4f }
        @vertex fn main() -> Out { return Out(); }";
    let outputs = dixel::reflect(&compile(source, None, "vs_6_0", &Options::default()).unwrap()).unwrap().outputs;
    assert_eq!(outputs.iter().map(|it| (it.index, it.mask)).collect::<Vec<_>>(), [(0, 15), (0, 15), (1, 7)]);
}

#[test]
fn with_wgpus_options_a_task_shader_that_asks_for_too_much_dispatches_nothing() {
    let dispatching = |groups: &str| {
        let source = format!(
            "enable wgpu_mesh_shader; var<task_payload> payload: u32;
             @task @payload(payload) @workgroup_size(1) fn main() -> @builtin(mesh_task_size) vec3u {{
                 return vec3({groups});
             }}"
        );
        compile(&source, None, "as_6_5", &Options::for_wgpu(&[], 0)).unwrap()
    };
    let nothing = dispatching("0, 0, 0");
    assert!(["65536, 1, 1", "2048, 1, 2049"].map(dispatching).iter().all(|code| *code == nothing));
    assert!(["65535, 1, 1", "2048, 1, 2048"].map(dispatching).iter().all(|code| *code != nothing));
}

#[test]
fn overrides_are_set_by_name_or_id() {
    let source =
        "override width: u32; @id(7) override height = 2u; @compute @workgroup_size(width, height) fn main() {}";
    let with = |values: &[(&str, f64)]| {
        let mut options = Options::default();
        options.overrides.extend(values.iter().map(|&(name, value)| (name.to_owned(), value)));
        compile(source, None, "cs_6_0", &options).map(|container| dixel::reflect(&container).unwrap().threads.unwrap())
    };
    assert_eq!(with(&[("width", 8.0)]).unwrap(), [8, 2, 1]);
    assert_eq!(with(&[("width", 8.0), ("7", 4.0)]).unwrap(), [8, 4, 1]);
    assert_refused(with(&[]), "width");
    assert_refused(with(&[("width", 8.0), ("depth", 1.0)]), "depth");
}

#[test]
fn errors_point_into_the_source_wherever_they_are_found() {
    let output = "@group(0) @binding(0) var<storage, read_write> out: u32;";
    for (source, profile, message, place) in [
        ("fn main() { let x = 1 + ; }".to_owned(), "cs_6_0", "expected expression", ";"),
        (format!("{output} @compute @workgroup_size(1) fn main() {{ out = 1.5f; }}"), "cs_6_0", "`f32` to `u32`", "out"),
        (format!("enable f16; {output} @compute @workgroup_size(1) fn main() {{ out = u32(f16(out)); }}"), "cs_6_2", "-enable-16bit-types", "f16"),
        ("@group(0) @binding(0) var<storage, read_write> n: atomic<u64>; @compute @workgroup_size(1) fn main() { atomicMax(&n, 1); }".to_owned(),
         "cs_6_0", "needs shader model 6.6", "atomicMax"),
        (format!("{output} @group(0) @binding(1) var t: texture_depth_2d; @group(0) @binding(2) var s: sampler;
            @compute @workgroup_size(1) fn main() {{ out = u32(textureSampleLevel(t, s, vec2(0.0), 0, vec2(9, 0))); }}"), "cs_6_0", "offset of 9", "textureSampleLevel"),
    ] {
        let error = compile(&source, None, profile, &Options::default()).unwrap_err();
        assert!(error.to_string().contains(message) && source[error.span().unwrap()].contains(place), "{}", error.render("it", &source));
    }
}
