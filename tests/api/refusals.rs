//! What DXIL forbids is an error that names the cause, rather than a container that the validator refuses.

use dixel::Compiler;

use crate::{assert_refused, compile};

const START: &str = "dix 1
resource @out: raw_buffer(writable) = binding(register: 0)
resource @image: texture_2d(f32) = binding(register: 0)
resource @plain: sampler = binding(register: 0)
";
const COMPUTE: &str = "compute(threads: [4, 1, 1])";

fn shader(declarations: &str, body: &str, entry: &str) -> String {
    format!("{START}{declarations}\nfn @main()\n{}\nend\nentry @main = {entry}", body.replace("; ", "\n"))
}

#[test]
fn operations_name_their_stage_and_lowest_model() {
    let sample = "%uv: f32x2 = zero; %r = sample @image, @plain, %uv";
    for (body, entry, profile, message) in [
        ("%r = is_helper_lane", "pixel()", "ps_6_5", "`is_helper_lane` needs shader model 6.6, not 6.5"),
        (
            "%r = view_id",
            COMPUTE,
            "cs_6_8",
            "`view_id` is not available in a compute shader; from shader model 6.1, these stages have it: pixel, vertex",
        ),
        (sample, "vertex()", "vs_6_0", "`sample` is not available in a vertex shader"),
        (sample, COMPUTE, "cs_6_5", "takes derivatives, which outside a pixel shader needs shader model 6.6"),
        (sample, "compute(threads: [3, 1, 1])", "cs_6_6", "do not divide into quads"),
        (
            "shared_barrier_sync; %r = add 1, 1",
            "pixel()",
            "ps_6_0",
            "`shared_barrier_sync` is not available in a pixel shader",
        ),
        (
            "%h: raw_buffer = heap_handle 0; %r = size %h",
            COMPUTE,
            "cs_6_5",
            "a descriptor heap, which needs shader model 6.6",
        ),
        (
            "%p: pointer(u64, resource) = atomic_pointer @out, 0; %r = atomic_add %p, 1_u64",
            COMPUTE,
            "cs_6_5",
            "a 64-bit `atomic_add` needs shader model 6.6",
        ),
        (
            "%at: i32x2 = construct 9_i32; %r = texel_load @image, %at, offset: %at",
            COMPUTE,
            "cs_6_0",
            "an offset of 9, outside -8 to 7",
        ),
        ("%r: u16 = bitcast 1.0_f16", COMPUTE, "cs_6_2", "needs native 16-bit types"),
    ] {
        let text = shader("", &format!("{body}; buffer_store @out, 0, %r"), entry);
        let error = compile(&text, profile).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert!(body.contains(&text[error.span().unwrap()]), "{}", error.render("it", &text));
    }
}

#[test]
fn code_that_never_runs_or_is_never_used_is_not_judged() {
    let text = shader("", "%unused = view_id; if false; discard_if true; end", COMPUTE);
    assert_eq!(dixel::reflect(&compile(&text, "cs_6_0").unwrap()).unwrap().features.bits(), 0);
}

#[test]
fn derivatives_in_a_thread_group_bring_validator_1_8() {
    let text = shader("", "%uv: f32x2 = zero; %r = sample @image, @plain, %uv; buffer_store @out, 0, %r", COMPUTE);
    // From validator 1.8 on, PSV0 holds the entry point's name as plain text.
    let holds_name = |container: Vec<u8>| container.windows(6).any(|bytes| bytes == b"\0main\0");
    assert!(holds_name(compile(&text, "cs_6_6").unwrap()));
    assert!(!holds_name(compile(&shader("", "", COMPUTE), "cs_6_6").unwrap()));
    let target =
        "cs_6_6".parse::<dixel::Target>().unwrap().with_validator_version(dixel::ValidatorVersion::V1_7).unwrap();
    assert_refused(
        dixel::Compiler::new().compile(&text.parse().unwrap(), None, target),
        "needs validator version 1.8, not 1.7",
    );
}

#[test]
fn structure() {
    let mesh = "mesh(threads: [1, 1, 1], topology: line, max_vertices: 2, max_primitives: 1)";
    let position = "output @position: f32x4 = semantic(\"SV_Position\")";
    for (declarations, body, entry, profile, message) in [
        (
            "",
            "if true; %x = add 1, 1; end; %y = neg %x",
            COMPUTE,
            "cs_6_0",
            "made in a region or function that has ended",
        ),
        (
            "",
            "loop; if true; continue; end; %x = add 1, 1; continuing; %y = neg %x; end",
            COMPUTE,
            "cs_6_0",
            "that has ended",
        ),
        ("", "call @main", COMPUTE, "cs_6_0", "DXIL has no recursion"),
        ("fn @f() -> u32\nif true\nreturn 1\nend\nend", "", COMPUTE, "cs_6_0", "can end without returning a value"),
        ("", "switch 1; case 1; case 2, 1; end", COMPUTE, "cs_6_0", "has case 1 already"),
        ("", "loop; buffer_store @out, 0, 1; end", COMPUTE, "cs_6_0", "never stops"),
        (
            "shared @big: array(f32, 8193)",
            "%p = access @big, 0; %x = load %p; buffer_store @out, 0, %x",
            COMPUTE,
            "cs_6_0",
            "32772 bytes of groupshared memory",
        ),
        (
            "shared @word: u32",
            "%x = load @word; buffer_store @out, 0, %x",
            "pixel()",
            "ps_6_0",
            "which a pixel shader lacks",
        ),
        ("", "", "compute(threads: [64, 64, 1])", "cs_6_0", "from 1 to 1024, not 4096"),
        ("", "", "compute(threads: [4, 1, 1], wave_size: [8, 32])", "cs_6_7", "needs shader model 6.8"),
        ("", "", COMPUTE, "ps_6_0", "there is no pixel entry point; the module has `main` (compute)"),
        (position, "", "vertex(varyings: [@position])", "vs_6_0", "never writes its output SV_Position"),
        (position, "%p: f32x4 = zero; write @position, %p", "vertex()", "vs_6_0", "not among the varyings of `main`"),
        ("", "", "pixel(helper_lanes_in_waves)", "ps_6_6", "need shader model 6.7, not 6.6"),
        ("", "", "vertex(helper_lanes_in_waves)", "vs_6_7", "only a pixel shader has helper lanes"),
        (
            "output @t: array(f32, 2) = semantic(\"SV_Target\")",
            "",
            "pixel(varyings: [@t])",
            "ps_6_0",
            "cannot be an array",
        ),
        (
            "input @b: array(f32x3, 2) = semantic(\"SV_Barycentrics\")",
            "",
            "pixel(varyings: [@b])",
            "ps_6_1",
            "cannot be an array",
        ),
        (
            "input @p: f32 = semantic(\"P\")\npatch_constant @f: array(f32, 2) = semantic(\"SV_TessFactor\")",
            "%x = read @p, vertex: 0",
            "domain(domain: isoline, input_points: 0, varyings: [@p, @f])",
            "ds_6_0",
            "declares no vertex or primitive that could have P",
        ),
        (position, "", "pixel(varyings: [@position])", "ps_6_0", "SV_Position cannot be a pixel shader's output"),
        (
            "input @p: f32x4 = semantic(\"SV_Position\")\noutput @d: f32 = semantic(\"SV_DepthLessEqual\")",
            "write @d, 0.5",
            "pixel(varyings: [@p, @d])",
            "ps_6_0",
            "must read SV_Position at the centroid",
        ),
        (
            "input @n: u32 = semantic(\"N\", interpolation: linear)",
            "",
            "pixel(varyings: [@n])",
            "ps_6_0",
            "cannot have linear interpolation",
        ),
        (
            "input @a: array(f32, 2) = semantic(\"A\")\ninput @b: f32 = semantic(\"a1\")",
            "",
            "pixel(varyings: [@a, @b])",
            "ps_6_0",
            "has a1 twice",
        ),
        ("", "%line: u32x2 = zero; write_indices 0, %line", mesh, "ms_6_5", "must pass `set_mesh_counts` first"),
        ("fn @\"dx.op\"()\nend\nexport @\"dx.op\"", "", COMPUTE, "lib_6_3", "cannot hold `.` or `@`"),
        ("", "", "amplification(threads: [1, 1, 1])", "as_6_5", "must reach `dispatch_mesh`"),
        (
            "resource @twin: raw_buffer(writable) = binding(register: 0)",
            "buffer_store @out, 0, 1; buffer_store @twin, 0, 1",
            COMPUTE,
            "cs_6_0",
            "`twin` at u0, space0 overlaps `out`",
        ),
        (
            "resource @twin: raw_buffer(writable) = binding(register: 0)",
            "buffer_store @out, 0, 1; buffer_store @twin, 0, 1",
            COMPUTE,
            "lib_6_3",
            "`twin` at u0, space0 overlaps `out`",
        ),
    ] {
        assert_refused(compile(&shader(declarations, body, entry), profile), message);
    }
}

#[test]
fn a_root_signature_must_cover_each_binding() {
    let body = "%at: u32x2 = zero; %r = texel_load @image, %at; buffer_store @out, 0, %r";
    let with = |parameters: &str| {
        compile(&shader("", body, &format!("pixel(root: root_signature(version: 1.0, {parameters}))")), "ps_6_0")
    };
    assert!(with("parameters: [uav(register: 0), table(ranges: [srv(register: 0)], visibility: pixel)]").is_ok());
    for (parameters, message) in [
        ("parameters: [uav(register: 0)]", "`image` at t0, space0 is not in the root signature"),
        (
            "parameters: [uav(register: 0, visibility: vertex), table(ranges: [srv(register: 0)])]",
            "`out` at u0, space0 is not in",
        ),
        ("parameters: [uav(register: 0), srv(register: 0)]", "`image` at t0, space0 needs a descriptor table"),
        (
            "flags: 0x20, parameters: [table(ranges: [srv(register: 0), uav(register: 0)])]",
            "denies pixel shaders access",
        ),
        ("parameters: [uav(register: 1), table(ranges: [uav(register: 0, count: 2)])]", "provides u0, space0 twice"),
        ("parameters: [uav(register: 0, flags: 2)]", "need root signature 1.1"),
    ] {
        assert_refused(with(parameters), message);
    }
}

#[test]
fn a_library_dispatches_each_struct_from_one_kind_of_memory() {
    let stage = "amplification(threads: [1, 1, 1])";
    let other = format!(
        "struct $Work = [u32]\nshared @work: $Work\nfn @other()\n%n: u32x3 = zero\ndispatch_mesh %n, @work\nend\nentry @other = {stage}"
    );
    let text =
        shader(&other, "%n: u32x3 = zero; %work: pointer($Work, local) = variable; dispatch_mesh %n, %work", stage);
    assert!(Compiler::new().compile(&text.parse().unwrap(), Some("main"), "as_6_5".parse().unwrap()).is_ok());
    assert_refused(compile(&text, "lib_6_5"), "from both groupshared and local memory");
}
